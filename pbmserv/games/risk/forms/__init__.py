"""Orders by taps in Classic Risk."""

from collections.abc import Iterator, Sequence

from pbmserv.engine.forms import END, PASS_PLACING, Draft, Form, Knob, Row, Word
from pbmserv.engine.forms.placing import PlacingDraft
from pbmserv.engine.orders import Cards, End, Pass, Place, Wait
from pbmserv.engine.view import Names
from pbmserv.games.risk.forms import land, sea, standing
from pbmserv.games.risk.forms.rehearsal import Rehearsal
from pbmserv.games.risk.forms.rows import row_of
from pbmserv.games.risk.outlook import faults_of
from pbmserv.games.risk.rules.orders import RiskOrder, Timeless
from pbmserv.games.risk.rules.state import RiskView

_PASS = PASS_PLACING._replace(meaning="the server places what is left, and your turn ends")


def forms(view: RiskView, orders: Sequence[RiskOrder], names: Names, on_trust: bool) -> Draft:
    return (_Opening if view.progress.simultaneous else _Turn)(view, orders, names, on_trust)


class _Turn(Rehearsal):
    def __init__(self, view: RiskView, orders: Sequence[RiskOrder], names: Names, on_trust: bool) -> None:
        super().__init__(view, orders, names, on_trust)
        self.rows = [row_of(self, step) for step in self.steps]

    def forms(self) -> Iterator[Form]:
        if self.is_his_turn:
            yield from land.deploying_forms(self)
            yield from sea.building_forms(self)
            yield from land.forms(self)
            yield from sea.forms(self)
        yield from standing.forms(self)

    def words(self) -> Sequence[Word]:
        if not self.is_his_turn:
            return ()
        return (_PASS if self.table_for(Place).turn.has_unplaced else END,)

    def knobs(self, index: int) -> Sequence[Knob]:
        step = self.steps[index]
        return [*sea.knobs(self, step), *land.knobs(self, step)]


class _Opening(PlacingDraft):
    """Turn 1. Standing orders are checked as they are in another player's turn."""

    def __init__(self, view: RiskView, orders: Sequence[RiskOrder], names: Names, on_trust: bool) -> None:
        self._view, self._off_turn = view, _Turn(view, orders, names, on_trust)
        super().__init__(view, orders, names, on_trust)

    def faults(self) -> dict[int, str]:
        faults = {at: fault.reason for at, fault in faults_of(self._view, self.orders, False).items()}
        for at, order in enumerate(self.orders):
            if isinstance(order, Timeless | Wait):
                faults[at] = "" if order == Wait() else self._off_turn.objection(order)
        return faults

    def row(self, order: RiskOrder) -> Row:
        if isinstance(order, Place | Cards | Pass | Wait | End):
            return super().row(order)
        return Row(self._off_turn.rows[self.orders.index(order)].title)

    def forms(self) -> Iterator[Form]:
        yield from super().forms()
        yield from self._off_turn.forms()

    def objection(self, order: RiskOrder) -> str:
        return self._off_turn.objection(order) if isinstance(order, Timeless) else super().objection(order)
