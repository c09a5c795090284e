"""What a mail does to the orders that a seat already has, for the open turn and for later ones."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from pbmserv.club import mending
from pbmserv.club.boards import orders, plans
from pbmserv.club.boards.match import Match
from pbmserv.club.boards.plans import Plan
from pbmserv.engine.notation.deferring import deferred, orders_in
from pbmserv.engine.notation.framing.framed import TOO_FAR, Framed
from pbmserv.engine.notation.framing.manner import UNCLEAR
from pbmserv.engine.order_sheet import REPEATED, Sheet, is_word, revise, withdraws
from pbmserv.engine.orders import Clear, Fault, Pass
from pbmserv.engine.script import Ignored, Line, Refused, Script
from pbmserv.engine.view import View
from pbmserv.notices import ReceiptEffect
from pbmserv.store.columns import to_json
from pbmserv.store.tables import Seat

MOST_ORDERS_A_PLAN = 200

_PLAN_IS_FULL = Fault("plan-full", f"at most {MOST_ORDERS_A_PLAN} orders can wait for one turn")
_NOTHING_TO_UNDO = "no mail of yours has changed your orders in this turn, so there is nothing to take back"
_HAS_RUN = "orders run as they come, and nothing takes back what has run or a die that has been rolled"
_WHICH_TURN = (
    'a line for a later turn was refused, so say which turn this is for; "Turn {}:" above it means now'
)


class Followup(Struct, frozen=True):
    """How orders are taken that answer a receipt, unless they say otherwise."""

    # They replace only the kept orders that are about the same thing.
    mends: bool = False
    # They replace none, as they mend a mail that said ALSO.
    adds: bool = False
    # They must name their turn, as the line to mend was for a later one.
    needs_turn: bool = False
    # The orders that a YES stands for, if any, and how they are taken. `seen` is a digest of the seat's
    # position, and is empty if the receipt refused nothing.
    on_yes: tuple[str, ...] = ()
    yes_manner: mending.YesManner = ""
    seen: str = ""


@dataclass(frozen=True)
class OrdersTaken:
    effect: ReceiptEffect
    # The refused lines, but for those under a later turn's heading, which are in `refused_ahead` by turn.
    refused: tuple[Refused, ...]
    refused_ahead: dict[int, tuple[Refused, ...]]
    # The orders that no longer stand or wait, by turn.
    withdrawn: dict[int, tuple[str, ...]]
    # These two are as they stood before any turn ran.
    view: View
    plans: dict[int, tuple[str, ...]]
    followup: Followup
    # The line that accepted a receipt's mends, if any.
    yes: Ignored | None = None


class _Kept(Struct, frozen=True):
    """All that UNDO brings back. A stored format."""

    sheet: Sheet[str]
    plans: tuple[Plan, ...]


class Revision:
    """One mail's orders for one seat. `answers` is that of the receipt which it answers."""

    def __init__(
        self, match: Match, seat: Seat, framed: Framed[Any], written_at: datetime, answers: Followup
    ) -> None:
        self._match, self._seat, self._framed = match, seat, framed
        self._written_at, self._answers, self._turn = written_at, answers, match.board.turn
        says = framed.manner.says
        self._adds = says == "also" or (answers.adds and not says)
        self._mends = self._adds or says == "mend" or (answers.mends and not says)
        self._refused: tuple[Refused, ...] = ()
        # What was handed to the rules for the open turn.
        self.given: Script[Any] = Script()
        self._yes: Ignored | None = None
        self._refused_ahead: dict[int, tuple[Refused, ...]] = {}
        self._before = self._kept() if match.progress.simultaneous else None

    def take(self, failed_talk: Sequence[Refused]) -> OrdersTaken:
        """Raises PlayError. Failed press counts as a refused line, so the turn waits for it to be mended."""
        match, seat, before = self._match, self._seat, self._before
        if orders.is_overtaken(match, seat, self._written_at) or self._overtakes_plan():
            return self._outcome("older", self._answers)
        orders.require_playing(match, seat)
        script, answers = self._framed.script, self._answers
        if (
            answers.seen
            and self._framed.manner.says not in ("undo", "clear", "instead")
            and (yes := mending.yes_in(script))
        ):
            self._yes = yes
            accepted = mending.accepted(match, seat, script, yes, answers.on_yes, answers.seen)
            if isinstance(accepted, Refused):
                self._refused = (accepted,)
                return self._outcome("nothing", answers)
            script, self._mends, self._adds = accepted, bool(answers.yes_manner), answers.yes_manner == "also"
        if objection := self._objection():
            script = Script(unreadable=(objection,))
        script = replace(script, unreadable=(*script.unreadable, *failed_talk))
        if before is None:
            return self._outcome(self._give(script), self._with_offer(Followup()))
        if any(line.code == UNCLEAR for line in script.unreadable):
            return self._outcome(self._give(script), replace(self._answers, mends=True))
        effect = self._undo(script) if self._framed.manner.says == "undo" else self._revise(script)
        if effect != "nothing" or self._refused or self._refused_ahead:
            seat.before_last_mail = to_json(before)
        return self._outcome(effect, self._with_offer(self._followup(effect)))

    def _overtakes_plan(self) -> bool:
        named = self._plans_named()
        return any(orders.is_older(self._match, self._written_at, plan.written_at) for plan in named)

    def _plans_named(self) -> list[Plan]:
        waiting = self._before.plans if self._before else ()
        return [plan for plan in waiting if plan.turn - self._turn in self._framed.ahead]

    def _objection(self) -> Refused | None:
        """Why none of the mail can be taken, given what the seat has already sent."""
        framed, manner, before = self._framed, self._framed.manner, self._before
        if before is None:
            is_too_late = self._seat.sent_orders and not orders.is_timeless(self._match, framed.script)
            if manner.says in ("undo", "clear") or (manner.says == "instead" and is_too_late):
                return manner.refusal(_HAS_RUN + "; send just what is still to do" * is_too_late)
            return None
        if manner.says == "undo":
            return None if self._seat.before_last_mail else manner.refusal(_NOTHING_TO_UNDO)
        given = orders_in(framed.script)
        line = next((each for each in given if not (isinstance(each, Line) and is_word(each.order))), None)
        if line and self._answers.needs_turn and not framed.names_turn:
            return Refused(line.number, line.text, UNCLEAR, _WHICH_TURN.format(self._turn))
        if line or framed.ahead:
            is_at_stake = bool((line and before.sheet.orders) or self._plans_named())
        else:
            is_at_stake = bool(before.sheet.orders or before.plans)
        return (manner.if_kept if self._mends else manner.if_replaced) if is_at_stake else None

    def _undo(self, script: Script[Any]) -> ReceiptEffect:
        kept = msgspec.json.decode(self._seat.before_last_mail or "", type=_Kept)
        orders.restore(self._match, self._seat, kept.sheet, self._written_at)
        plans.keep(self._seat, kept.plans)
        self._give(script)
        return "undone"

    def _revise(self, script: Script[Any]) -> ReceiptEffect:
        if self._framed.manner.says == "clear":
            script = _cleared(script)
        if any(isinstance(line.order, Clear) for line in script.lines):
            plans.keep(self._seat, ())
        has_planned = [self._plan(self._turn + ahead, each) for ahead, each in self._framed.ahead.items()]
        # A line for a later turn, even one too far off, does not hold up this one.
        too_far = tuple(line for line in script.unreadable if line.code == TOO_FAR)
        script = replace(script, unreadable=tuple(line for line in script.unreadable if line.code != TOO_FAR))
        effect = self._give(self._as_said(script))
        self._refused += too_far
        return "planned" if effect == "nothing" and any(has_planned) else effect

    def _as_said(self, script: Script[Any]) -> Script[Any]:
        """The script as the mail's manner would have it. INSTEAD with a bare PASS leaves no order."""
        said = [line.order for line in script.lines]
        if self._framed.manner.says == "instead" and Pass() in said and all(map(is_word, said)):
            return script if script.unreadable else _cleared(script)
        return replace(script, manner="also") if self._adds else script

    def _give(self, script: Script[Any]) -> ReceiptEffect:
        if self._before and not (script.lines or script.unreadable):
            return "nothing"
        mends = self._mends and self._before is not None
        self.given = orders.settled(self._match, self._seat, script, mends)
        if self._before and not mends and self._withdraws(self.given, self._standing):
            mends = self._mends = True
            self.given = orders.settled(self._match, self._seat, script, mends)
        given = orders.give(self._match, self._seat, self.given, self._written_at, mends)
        self._refused = given.refused
        return given.effect

    @property
    def _standing(self) -> Sequence[Any]:
        return self._match.rules.standing_orders(self._match.state, self._seat.colour)

    def _withdraws(self, script: Script[Any], standing: Sequence[Any]) -> bool:
        return self._framed.manner.says != "instead" and withdraws(script, standing)

    def _plan(self, turn: int, script: Script[Any]) -> bool:
        """Revise a turn's plan by the rules for the open turn's orders. True if any line was taken."""
        waiting = {plan.turn: plan for plan in plans.of(self._seat)}
        old = waiting.pop(turn, None)
        notation = self._match.game.notation
        sheet = plans.sheet_in(old, notation) if old else Sheet()
        mends = self._mends or self._withdraws(script, sheet.orders)
        revised = revise(sheet, self._as_said(deferred(script, notation)), mends, _beyond_a_plan)
        plan = Plan(turn, orders.spell_sheet(self._match.game, revised.state), self._written_at)
        if old and revised.effect in ("nothing", "added"):
            plan = replace(plan, written_at=old.written_at)
        plans.keep(self._seat, [*waiting.values(), *[plan] * bool(plan.lines)])
        if revised.refused:
            self._refused_ahead[turn] = revised.refused
        return revised.effect != "nothing"

    def _followup(self, effect: ReceiptEffect) -> Followup:
        refused = [*self._refused, *(line for lines in self._refused_ahead.values() for line in lines)]
        if not refused:
            return self._answers if effect == "nothing" else Followup()
        # After an INSTEAD that changed nothing, the mended lines are still to replace the old orders.
        mends = not (self._framed.manner.says == "instead" and effect == "nothing")
        adds = self._adds and all(line.code != REPEATED for line in refused)
        is_ahead = self._refused_ahead or any(line.code == TOO_FAR for line in refused)
        return Followup(mends, adds, bool(is_ahead))

    def _with_offer(self, followup: Followup) -> Followup:
        """The followup, with what a YES to the receipt will stand for."""
        if not (self._refused or self._refused_ahead):
            return followup if self.given.lines or self._before else self._answers
        lines = (
            () if self._refused_ahead else mending.as_mended(self.given, self._refused, only_mends=self._adds)
        )
        manner: mending.YesManner = "also" if self._adds else "mend" if self._mends else ""
        return replace(
            followup, on_yes=lines, yes_manner=manner, seen=mending.digest(self._match, self._seat)
        )

    def _kept(self) -> _Kept:
        return _Kept(orders.sheet_of(self._match, self._seat), plans.of(self._seat))

    def _outcome(self, effect: ReceiptEffect, followup: Followup) -> OrdersTaken:
        withdrawn = {}
        if self._before and (self._before.sheet.orders or self._before.plans):
            left = self._by_turn(self._kept())
            for turn, lines in self._by_turn(self._before).items():
                if gone := tuple((Counter(lines) - Counter(left.get(turn, ()))).elements()):
                    withdrawn[turn] = gone
        view, waiting = self._match.view(self._seat), plans.as_told(self._seat)
        return OrdersTaken(
            effect, self._refused, self._refused_ahead, withdrawn, view, waiting, followup, self._yes
        )

    def _by_turn(self, kept: _Kept) -> dict[int, tuple[str, ...]]:
        return {self._turn: kept.sheet.orders} | {plan.turn: plan.lines for plan in kept.plans}


def _cleared(script: Script[Any]) -> Script[Any]:
    return replace(script, lines=(Line(0, "", Clear()), *script.lines))


def _beyond_a_plan(planned: Sequence[Any]) -> dict[int, Fault]:
    return dict.fromkeys(range(MOST_ORDERS_A_PLAN, len(planned)), _PLAN_IS_FULL)
