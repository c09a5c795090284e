"""Orders by taps in Simultaneous Risk."""

from collections.abc import Iterator, Sequence
from typing import Any

from msgspec.structs import replace

from pbmserv.engine.forms import PASS, WAIT, Draft, Form, Knob, Row, Word
from pbmserv.engine.forms.placing import PlacingDraft
from pbmserv.engine.holdings import held_by, owner_of
from pbmserv.engine.order_sheet import is_word
from pbmserv.engine.orders import Move, Order
from pbmserv.engine.teams import mates_of
from pbmserv.engine.view import Arrow, Names, View
from pbmserv.games.simrisk.rules import turn
from pbmserv.games.simrisk.rules.movement import Columns
from pbmserv.games.simrisk.rules.state import SimOrder
from pbmserv.games.simrisk.rules.views import state_seen


def forms(view: View, orders: Sequence[SimOrder], names: Names, on_trust: bool) -> Draft:
    kind = _Placing if view.progress.phase == "deploy" else _Marching
    return kind(view, orders, names, on_trust)


def _faults(view: View, orders: Sequence[SimOrder]) -> dict[int, str]:
    found = turn.faults(state_seen(view), str(view.seat), orders)
    return {at: fault.reason for at, fault in found.items() if not is_word(orders[at])}


class _Placing(PlacingDraft):
    def faults(self) -> dict[int, str]:
        return _faults(self.view, self.orders)


class _Marching(Draft):
    def __init__(self, view: View, orders: Sequence[SimOrder], names: Names, on_trust: bool) -> None:
        super().__init__(view, orders, names, on_trust)
        self._view, self._board = view, view.board
        self._columns = Columns(self.map, view.board, self.seat)
        # How many each order sends, with `all` worked out.
        self._sent = [self._march(order) if isinstance(order, Move) else 0 for order in orders]
        faults = _faults(view, orders)
        self.rows = [self._row(at)._replace(fault=faults.get(at, "")) for at in range(len(orders))]
        side = (self.seat, *mates_of(view.progress.teams, self.seat))
        arrows = tuple(
            Arrow(
                self.seat, source, target, count, "move" if owner_of(view.board, target) in side else "attack"
            )
            for (source, target), count in self._columns.counts.items()
        )
        self.shown = replace(view, arrows=arrows, battles=(), placed={})

    def forms(self) -> Iterator[Form]:
        prompts = "Tap a territory to march from.", "From {}: tap where they march to."
        sources = held_by(self.map, self._board, self.seat)
        question = self.route(prompts, sources, self.map.borders.__getitem__, self._usual_march)
        yield Form("March", question, is_usual=True, adds_up=True)

    def words(self) -> Sequence[Word]:
        return (WAIT,) if any(self._sent) else (PASS, WAIT)

    def objection(self, order: Any) -> str:
        if not self._left(order.source) and not self._lenders(order.source, order.target):
            return f"every army in {self.name(order.source)} has its orders"
        return _faults(self._view, [order]).get(0, "")

    def knobs(self, index: int) -> Sequence[Knob]:
        order, sent = self.orders[index], self._sent[index]
        if not isinstance(order, Move) or not self._is_own(order.source):
            return []
        left, lent = self._left(order.source), sum(self._lenders(order.source, order.target).values())
        most = sent + left

        def turned(count: int) -> Order:
            return replace(order, count=count)

        going = Knob("Armies", sent or order.count or 0, 1, most + lent, turned, borrows=True)
        staying = Knob("Stay behind", left, 0, most - 1, lambda count: turned(most - count))
        return [going, staying] if lent else [going]

    def make_room(self, orders: list[Order], index: int) -> list[Order]:
        """The largest march from the same place gives way, before the last army leaves it."""
        order = orders[index]
        if not isinstance(order, Move) or order.count is None:
            return orders
        is_new = len(orders) > len(self.orders)
        short = order.count - (0 if is_new else self._sent[index]) - max(self._left(order.source) - 1, 0)
        lenders = self._lenders(order.source, order.target)
        for at in sorted(lenders, key=lenders.__getitem__, reverse=True):
            if (taken := min(short, lenders[at])) > 0:
                lowered = replace(self.orders[at], count=self._sent[at] - taken)
                orders[at + (is_new and at >= index)], short = lowered, short - taken
        return orders

    def _lenders(self, source: str, target: str) -> dict[int, int]:
        """What each counted march from there to elsewhere can spare, by index."""
        return {
            at: sent - 1
            for at, (order, sent) in enumerate(zip(self.orders, self._sent, strict=True))
            if sent > 1 and order.count and order.source == source and order.target != target
        }

    def _usual_march(self, source: str, target: str) -> Move:
        """All but one, who keeps the territory, or else half of another march. Again, it adds one more."""
        if (source, target) in self._columns.counts:
            return Move(source, 1, target)
        half = (max(self._lenders(source, target).values(), default=0) + 1) // 2
        return Move(source, max(self._left(source) - 1, 0) or half or 1, target)

    def _march(self, order: Move) -> int:
        before = self._columns.counts.get((order.source, order.target), 0)
        self._columns.march(order)
        return self._columns.counts.get((order.source, order.target), 0) - before

    def _left(self, code: str) -> int:
        return self._columns.left.get(code, self._board[code].armies)

    def _is_own(self, code: str) -> bool:
        return owner_of(self._board, code) == self.seat

    def _row(self, index: int) -> Row:
        order, sent = self.orders[index], self._sent[index]
        if not isinstance(order, Move):
            return self.word_row(order)
        source = self.name(order.source)
        title = f"{source} → {self.name(order.target)}: {sent or order.count or 0}"
        if not sent:
            return Row(title, warning="no army is left to go")
        if left := self._left(order.source):
            return Row(title, f"{left} {'stays' if left == 1 else 'stay'} behind")
        if any(target == order.source for _, target in self._columns.counts):
            return Row(title, "none stay, but others march in")
        return Row(title, warning=f"this leaves {source} empty, so you lose it")
