"""Orders by taps in Simultaneous Risk."""

from collections.abc import Iterator, Sequence
from typing import Any

from msgspec.structs import replace

from pbmserv.engine.forms import PASS, WAIT, Draft, Form, Knob, Row, Word
from pbmserv.engine.forms.placing import PlacingDraft
from pbmserv.engine.holdings import held_by, owner_of
from pbmserv.engine.order_sheet import is_word
from pbmserv.engine.orders import Move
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
        if not self._left(order.source):
            return f"every army in {self.name(order.source)} has its orders"
        return _faults(self._view, [order]).get(0, "")

    def knobs(self, index: int) -> Sequence[Knob]:
        order, sent = self.orders[index], self._sent[index]
        if not isinstance(order, Move) or not self._is_own(order.source):
            return []
        most = sent + self._left(order.source)
        return [Knob("Armies", sent or order.count or 0, 1, most, lambda count: replace(order, count=count))]

    def _usual_march(self, source: str, target: str) -> Move:
        """All but one, who keeps the territory. The same route again adds one more."""
        is_again = (source, target) in self._columns.counts
        return Move(source, 1 if is_again else max(self._left(source) - 1, 1), target)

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
