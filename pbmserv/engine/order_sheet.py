"""A seat's secret orders for a simultaneous turn, and how each mail changes them."""

from collections.abc import Callable, Sequence
from typing import Any, Generic, Protocol, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from pbmserv.engine.orders import Clear, Fault, Move, Order, Pass, Place, Wait
from pbmserv.engine.rules import Effect, StateT, Submitted
from pbmserv.engine.script import Line, OrderT, Refused, Script
from pbmserv.engine.view import PlayerId

KeptT = TypeVar("KeptT", bound=Order)

REPEATED = "repeated"
_WORDS = frozenset({Pass, Wait, Clear})

# Tries orders in the order given, and returns the faults by index. A faulty order uses nothing up.
Check = Callable[[Sequence[KeptT]], dict[int, Fault]]


class Sheet(Struct, Generic[OrderT], frozen=True, omit_defaults=True):
    """A seat's kept orders, all legal together, and whether it is ready. PASS and WAIT are kept as flags."""

    orders: tuple[OrderT, ...] = ()
    sent: bool = False
    passed: bool = False
    waits: bool = False
    had_refusals: bool = False
    # The orders were sent in an earlier turn, and no mail has come since.
    planned: bool = False

    def is_ready(self, unplaced: int = 0) -> bool:
        is_complete = self.passed or not (unplaced or self.planned)
        return self.sent and not self.waits and not self.had_refusals and is_complete


class SheetKeeper(Protocol[StateT]):
    """What UNDO needs of a game that has simultaneous turns. It is asked only during one."""

    def sheet(self, state: StateT, player: PlayerId) -> Sheet[Any]: ...

    def with_sheet(self, state: StateT, player: PlayerId, sheet: Sheet[Any]) -> StateT:
        """Put back a sheet that the player had earlier in this turn, less any order that no longer fits."""


def is_word(order: object) -> bool:
    """Whether this is PASS, WAIT or CLEAR, which are about a seat's orders and not its armies."""
    return type(order) in _WORDS


def withdraws(script: Script[Any], standing: Sequence[Order]) -> bool:
    """Whether a mail takes back one of these orders by a count of zero, and so means the others to stay."""
    subjects = {subject for order in standing for subject in order.subjects}
    orders = (line.order for line in (*script.lines, *script.as_mended))
    return any(_is_idle(order) and not subjects.isdisjoint(order.subjects) for order in orders)


def revise(
    sheet: Sheet[KeptT], script: Script[KeptT], mends: bool, check: Check[KeptT]
) -> Submitted[Sheet[KeptT]]:
    """The sheet after one mail. `check` is never shown PASS, WAIT or CLEAR."""
    words = {type(line.order) for line in script.lines} & _WORDS
    lines = [line for line in script.lines if not (words and is_word(line.order))]
    mends = mends and Clear not in words
    adds = mends and script.manner == "also"
    repeats = [line for line in lines if adds and line.order in sheet.orders]
    lines = [line for line in lines if line not in repeats] if repeats else lines
    orders, any_good, illegal = _merge(sheet.orders if mends else (), lines, check, adds)
    refused = in_line_order(script, [*(_repeated(line, orders, check) for line in repeats), *illegal])

    planned = script.manner == "plan"
    if not any_good and not words:
        kept = replace(
            sheet, had_refusals=sheet.had_refusals or bool(refused), planned=sheet.planned or planned
        )
        return Submitted(kept, "nothing", refused)
    effect: Effect = "added" if adds else "mended" if mends else "replaced"
    if not any_good and Clear not in words:
        effect, orders = "readiness", sheet.orders
    passed = Pass in words or (mends and sheet.passed)
    waits = Wait in words or (mends and sheet.waits and Pass not in words)
    return Submitted(Sheet(orders, True, passed, waits, bool(refused), planned), effect, refused)


def rechecked(sheet: Sheet[KeptT], check: Check[KeptT]) -> Sheet[KeptT]:
    """The sheet after an edit of the board: orders that no longer fit are dropped, as if refused."""
    faults = check(sheet.orders)
    orders = tuple(order for index, order in enumerate(sheet.orders) if index not in faults)
    return replace(sheet, orders=orders, had_refusals=sheet.had_refusals or bool(faults))


def refusal(line: Line[KeptT], fault: Fault) -> Refused:
    return Refused(line.number, line.text, fault.code, fault.reason, fault.mends)


def in_line_order(script: Script[OrderT], illegal: Sequence[Refused]) -> tuple[Refused, ...]:
    """A script's unreadable lines and its illegal ones together."""
    return tuple(sorted((*script.unreadable, *illegal), key=lambda refused: refused.number))


def _merge(
    kept: Sequence[KeptT], lines: Sequence[Line[KeptT]], check: Check[KeptT], adds: bool
) -> tuple[tuple[KeptT, ...], bool, list[Refused]]:
    """The orders that stand, whether any new line is among them, and the refusals.

    A refused line replaces nothing, so the orders that it had pushed out return and the rest are tried again.
    """
    refused: list[Refused] = []
    while True:
        before, after = _surviving(kept, lines, adds)
        orders = [*before, *[line.order for line in lines], *after]
        if not (faults := check(orders)):
            return tuple([order for order in orders if not _is_idle(order)]), bool(lines), refused
        bad = {index - len(before) for index in faults if 0 <= index - len(before) < len(lines)}
        refused += [refusal(lines[index], faults[index + len(before)]) for index in sorted(bad)]
        lines = [line for index, line in enumerate(lines) if index not in bad]
        if not (bad and kept):
            break
    if kept and lines:
        refused += [_displaced(orders[index], fault, lines[0].number) for index, fault in faults.items()]
    good = tuple(order for index, order in enumerate(orders) if index not in faults and not _is_idle(order))
    return good, bool(lines), refused


def _surviving(
    kept: Sequence[KeptT], lines: Sequence[Line[KeptT]], adds: bool
) -> tuple[list[KeptT], list[KeptT]]:
    """The kept orders that go before and after the new ones: an `all` must leave room for a mended line."""
    if not kept:
        return [], []
    # A count of zero takes an order back, even in a mail that adds.
    replacing = [line.order for line in lines if not adds or _is_idle(line.order)]
    subjects = {subject for order in replacing for subject in order.subjects}
    before: list[KeptT] = []
    after: list[KeptT] = []
    for order in kept:
        if subjects.isdisjoint(order.subjects):
            (after if lines and isinstance(order, Move) and order.count is None else before).append(order)
    return before, after


def _repeated(line: Line[KeptT], standing: Sequence[KeptT], check: Check[KeptT]) -> Refused:
    """An added line that stands already, and so may be the same order again or one more like it."""
    order = line.order
    reason = "this order stands already, and counts once; answer with PASS if that is right"
    if isinstance(order, Place | Move) and order.count:
        total = sum(getattr(each, "count", 0) or 0 for each in standing if each.subjects == order.subjects)
        if not check([order, *standing]):
            reason += f", or with {replace(order, count=total + order.count)} to have it once more"
    return Refused(line.number, line.text, REPEATED, reason)


def _displaced(order: Order, fault: Fault, number: int) -> Refused:
    """A kept order that a mend made illegal, as when a set of cards is changed for a poorer one."""
    return Refused(number, str(order), fault.code, f"this earlier order no longer fits: {fault.reason}")


def _is_idle(order: Order) -> bool:
    return isinstance(order, (Place, Move)) and order.count == 0
