"""Plays a draft through on a copy of the seat's own view, with the best of luck in place of dice.

What cannot run even then is not worth offering. Defenders' standing orders are secret, and taken to be none.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Final

from msgspec.structs import replace

from pbmserv.engine.forms import Draft, is_closing
from pbmserv.engine.forms.placing import cards_remark, hand_on_trust
from pbmserv.engine.holdings import owner_of
from pbmserv.engine.orders import Cards, Order, Place
from pbmserv.engine.vetting import RefusalError, SkipError
from pbmserv.engine.view import Names
from pbmserv.games.risk.outlook import faults_of
from pbmserv.games.risk.rules import orders as risk
from pbmserv.games.risk.rules.actions.dispatch import play
from pbmserv.games.risk.rules.combat import Combat, Outcome, tally
from pbmserv.games.risk.rules.events import Event
from pbmserv.games.risk.rules.odds import by_odds
from pbmserv.games.risk.rules.orders import RiskOrder
from pbmserv.games.risk.rules.preview import MOST_BATTLES
from pbmserv.games.risk.rules.state import RiskView, Turn
from pbmserv.games.risk.rules.table import Table
from pbmserv.games.risk.rules.vetting import Vetter
from pbmserv.games.risk.rules.views import state_seen, with_marks

# The share of a mailed preview's work for one battle that all of a draft's get, since each tap asks again.
_EFFORT: Final = 0.25


@dataclass
class Step:
    """One drafted order, the table before it, and what came of it."""

    order: RiskOrder
    before: Table
    fault: str = ""
    skipped: str = ""
    cut: str = ""
    events: Sequence[Event] = field(default_factory=list)
    # It attacks what an earlier order may already have taken.
    is_second_try: bool = False


def with_luck(combat: Combat) -> Outcome:
    """A referee for whom the attacker throws only sixes, and the defender only ones."""
    if combat.rolls is None or combat.bound:
        return Outcome((0, combat.defenders))
    lost, rolls = (0, 0), 0
    while not combat.is_over(lost, rolls):
        throw = combat.throw(lost)
        losses = throw.losses(tally([6] * throw.attack), tally([1] * throw.defence))
        lost, rolls = combat.after(lost, losses), rolls + 1
    return Outcome(lost)


class Rehearsal(Draft):
    def __init__(self, view: RiskView, orders: Sequence[RiskOrder], names: Names, on_trust: bool) -> None:
        super().__init__(view, orders, names, on_trust)
        if on_trust:
            view = replace(view, hand=hand_on_trust(view, orders), hosts=view.progress.alive)
        self.view = view
        turn = view.turn if view.turn and view.turn.player == self.seat else Turn(self.seat, ended=True)
        self.is_his_turn = not turn.ended
        allies = {host: (risk.Ally(self.seat),) for host in view.hosts}
        self._last = Table(replace(state_seen(view), standing=allies), turn)
        faults = faults_of(view, orders, has_unread=False)
        self._odds_left = battles = min(
            sum(isinstance(each, risk.Attacking) for each in orders), MOST_BATTLES
        )
        self._effort = _EFFORT / max(battles, 1)
        self.steps: list[Step] = []
        for at, order in enumerate(orders):
            self.steps.append(step := Step(order, self._last, faults[at].reason if at in faults else ""))
            if not step.fault and not is_closing(order):
                self._last = self._run(step, self._copy(step.before), with_odds=True)
        self.rolls = any(isinstance(step.order, risk.Attacking) and step.events for step in self.steps)
        # The map shows only what is sure: the pieces as they stand before the first battle.
        sure = next(
            (step.before for step in self.steps if isinstance(step.order, risk.Attacking)), self._last
        )
        marked = with_marks(view, [event for step in self.steps for event in step.events])
        board = {code: held for code, held in sure.board.items() if code not in view.unseen}
        self.shown = replace(marked, board=board, navies=tuple(sure.navies.values()), battles=())
        hand = self.table_for(Cards).hands.get(self.seat, ())
        self.remark = cards_remark(self, view, hand) if turn.deploying else ""
        self.is_pressing = not (self.rolls or self.table_for(Place).turn.has_unplaced)

    def goes_before(self, kind: type[Order], other: Order) -> bool:
        """Cards go first and then the deployment, and an attack before whatever would forbid it."""
        if kind is Cards:
            return not isinstance(other, Cards)
        if issubclass(kind, risk.Deploying):
            return not isinstance(other, risk.Deploying | risk.Timeless)
        if issubclass(kind, risk.Attacking) and isinstance(other, risk.Fortify | risk.Transport):
            return True
        return super().goes_before(kind, other)

    def table_for(self, kind: type[Order]) -> Table:
        """The table as a new order of this kind would find it."""
        index = self.index_for(kind, self.orders)
        return self.steps[index].before if index < len(self.steps) else self._last

    def objection(self, order: RiskOrder) -> str:
        return self.objection_on(self.table_for(type(order)), order)

    def objection_on(self, before: Table, order: RiskOrder) -> str:
        vetted, table = self._copy(before), self._copy(before)
        if self.on_trust and isinstance(order, Cards):
            vetted.hands[self.seat] = table.hands[self.seat] = order.cards
        step = Step(order, before)
        try:
            Vetter(vetted, has_unreadable=False)(order)
        except RefusalError as error:
            return error.reason
        self._run(step, table)
        return step.fault or step.skipped or step.cut

    @staticmethod
    def _copy(table: Table) -> Table:
        return Table(replace(table.state(), events=()), table.turn)

    def _run(self, step: Step, table: Table, with_odds: bool = False) -> Table:
        """Run a step's order on a copy of the table, and return the table for the next."""
        order: Any = step.order
        if isinstance(order, risk.Attack | risk.Overrun | risk.Invade):
            step.is_second_try = (
                table.holds(order.target) and owner_of(self.view.board, order.target) != self.seat
            )
            if step.is_second_try:
                table.clear(order.target)
        try:
            referee = self._with_odds if with_odds and not step.is_second_try else with_luck
            step.cut = play(table, order, referee) or ""
        except RefusalError as error:
            step.fault = error.reason
        except SkipError as error:
            step.skipped = str(error)
        else:
            step.events = table.events
            return step.before if step.is_second_try else table
        return step.before

    def _with_odds(self, combat: Combat) -> Outcome:
        self._odds_left -= 1
        # He may roll again, so the odds are those of the whole battle.
        whole = combat if combat.is_overrun else replace(combat, rolls=None)
        odds = by_odds(whole, self._effort).odds if self._odds_left >= 0 else None
        return replace(with_luck(combat), odds=odds)
