"""A seat's secret orders for later turns. They reach the rules, and the log, only when their turn opens."""

from collections.abc import Iterable
from datetime import datetime
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct
from msgspec.structs import replace

from pbmserv.club.boards.match import Match
from pbmserv.engine.notation.deferring import deferred, read_apart
from pbmserv.engine.notation.protocol import Notation
from pbmserv.engine.order_sheet import Sheet
from pbmserv.engine.orders import Pass, Wait
from pbmserv.store.columns import to_json
from pbmserv.store.tables import Seat


class Plan(Struct, frozen=True):
    """The orders that wait for one turn, as canonical lines or as typed. A stored format."""

    turn: int
    sheet: Sheet[str]
    written_at: Annotated[datetime, Meta(tz=True)]

    @property
    def lines(self) -> tuple[str, ...]:
        """Its orders, and PASS and WAIT."""
        sheet = self.sheet
        return (*sheet.orders, *[str(Pass())] * sheet.passed, *[str(Wait())] * sheet.waits)


def of(seat: Seat) -> tuple[Plan, ...]:
    return msgspec.json.decode(seat.plans, type=tuple[Plan, ...]) if seat.plans else ()


def as_told(seat: Seat) -> dict[int, tuple[str, ...]]:
    """The lines of each plan, by turn, for a mail to the seat."""
    return {plan.turn: plan.lines for plan in of(seat)}


def sheet_in(plan: Plan, notation: Notation[Any]) -> Sheet[Any]:
    script = deferred(read_apart(plan.sheet.orders, notation), notation)
    return replace(plan.sheet, orders=tuple(line.order for line in script.lines))


def keep(seat: Seat, plans: Iterable[Plan]) -> None:
    kept = sorted(plans, key=lambda plan: plan.turn)
    seat.plans = to_json(kept) if kept else None


def drop(*seats: Seat) -> None:
    """Forget the seats' plans, and what UNDO would bring back, since that may hold plans too."""
    for seat in seats:
        seat.plans = seat.before_last_mail = None


def take_due(match: Match, seat: Seat) -> Plan | None:
    """Take out the plan for the turn that has just opened, if there is one."""
    waiting, turn = of(seat) if seat.colour in match.progress.alive else (), match.board.turn
    keep(seat, (plan for plan in waiting if plan.turn > turn))
    return next((plan for plan in waiting if plan.turn == turn), None)
