"""Takes a seat's orders and table talk, by whatever way they came, and says what became of them."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from pbmserv.club import budget, mending, press
from pbmserv.club.boards import audit, draws, seating, turns
from pbmserv.club.boards.match import Match
from pbmserv.club.context import PlayError
from pbmserv.club.revising import Followup, OrdersTaken, Revision
from pbmserv.engine.notation.cleaning import shortened
from pbmserv.engine.notation.reading import Reading
from pbmserv.engine.notation.table_talk import TalkRequest
from pbmserv.engine.script import Refused
from pbmserv.prose.words import listed
from pbmserv.store.tables import Seat

MOST_REQUESTS = 20
# Press that is refused so cannot be mended, and must not hold up the orders beside it.
_NO_ROOM = "no-room"
_LONGEST_OFFERED = 300


@dataclass
class Outcome:
    # None for nothing but table talk.
    orders: OrdersTaken | None = None
    # A sentence for each request that was met, and a refusal for each that was not.
    done: list[str] = field(default_factory=list)
    failed: list[Refused] = field(default_factory=list)
    # A sentence for each line that addressed someone, and was not sent. These hold up no turn.
    unsent: list[str] = field(default_factory=list)
    turn_ran: bool = False


@dataclass(frozen=True)
class OrderSubmission:
    match: Match
    seat: Seat
    reading: Reading[Any]
    written_at: datetime
    answers: Followup = field(default_factory=Followup)
    by_page: bool = False

    def take(self, may_run: bool = True) -> Outcome:
        """Carry out the orders and table talk, and run the turn if it is then ready. Raises PlayError."""
        if len(self.reading.requests) > MOST_REQUESTS:
            raise PlayError(f"A mail holds at most {MOST_REQUESTS} press blocks and votes. Nothing was done.")
        outcome, opening = Outcome(), self.match.board.opening
        # Press goes first, since it must leave even if the orders end the game.
        self._carry_out_all(outcome, "press", "endpress")
        self._pass_on_words(outcome)
        if self._is_for_orders():
            outcome.orders = self._give_orders(outcome)
        else:
            audit.record(self.match, self.seat, "talk", audit.Details(by_page=self.by_page))
        self._carry_out_all(outcome, "propose", "accept", "reject")
        self._carry_out_all(outcome, "resign")
        if may_run:
            with budget.never_refused(self.match.context):
                turns.run_if_ready(self.match)
        outcome.turn_ran = opening != self.match.board.opening
        return outcome

    def _is_for_orders(self) -> bool:
        """Whether this is more than table talk. A press block left open may have swallowed orders."""
        reading = self.reading
        accepts_mends = self.answers.seen and mending.yes_in(reading.script)
        return bool(reading.holds_orders or reading.refused or not reading.requests or accepts_mends)

    def _pass_on_words(self, outcome: Outcome) -> None:
        for said in self.reading.requests:
            words = shortened(said.message or "", _LONGEST_OFFERED)
            if said.word == "unsaid":
                outcome.unsent.append(
                    f"Your words to {listed(said.names)} were not sent, and were not read as orders. To send "
                    f"them, write this:\nPRESS {' '.join(said.names)}: {words} ENDPRESS"
                )
            elif said.word == "say":
                try:
                    with budget.action(self.match.context):
                        sent = press.send_press(self.match, self.seat, said.names, said.message or "")
                except PlayError as error:
                    outcome.unsent.append(f"Your words to {listed(said.names)} were not sent. {error}")
                else:
                    outcome.done.append(f'{sent} It said: "{words}"')

    def _give_orders(self, outcome: Outcome) -> OrdersTaken | None:
        revision = Revision(self.match, self.seat, self.reading.framed, self.written_at, self.answers)
        try:
            taken = revision.take([each for each in outcome.failed if each.code != _NO_ROOM])
        except PlayError as error:
            audit.record(self.match, self.seat, "not now", audit.Details(by_page=self.by_page))
            if not (outcome.done or outcome.failed or outcome.unsent):
                raise
            outcome.failed.append(Refused(0, "(your orders)", "not-now", str(error)))
            return None
        refused = [line for line in taken.refused if line not in outcome.failed]
        orders = audit.Orders(revision.given, refused, self.reading.framed.ahead, taken.refused_ahead)
        audit.record_orders(self.match, self.seat, orders, taken.effect, self.by_page)
        if taken.effect != "older":
            outcome.failed = [each for each in outcome.failed if each.code == _NO_ROOM]
        return taken

    def _carry_out_all(self, outcome: Outcome, *words: str) -> None:
        for request in self.reading.requests:
            if request.word in words:
                try:
                    with budget.action(self.match.context):
                        outcome.done.append(self._carry_out(request))
                except PlayError as error:
                    code = _NO_ROOM if isinstance(error, budget.OverBudgetError) else request.word
                    outcome.failed.append(Refused(request.number, shortened(request.text), code, str(error)))

    def _carry_out(self, request: TalkRequest) -> str:
        match, number = self.match, self.match.board.id
        if request.word == "resign":
            if request.names[0] not in (str(number), "board") or self.seat.vacancy:
                raise PlayError(f'To leave this game for good, write "RESIGN {number}".')
            return seating.resign(match, self.seat)
        if request.word == "endpress":
            raise PlayError('No "PRESS name" line stands above this, so nothing was sent to anybody.')
        if request.word != "press":
            return draws.vote(match, self.seat, request.word)
        if request.message is None:
            raise PlayError(
                "This press has no ENDPRESS of its own, so it was not sent, and no order in it was read."
            )
        return press.send_press(match, self.seat, request.names, request.message)
