"""What a seat can know, from its own view, of where a mail's orders will leave it."""

from collections.abc import Sequence

from msgspec.structs import replace

from pbmserv.engine.cards import HELD_CARD_BONUS
from pbmserv.engine.deployment import Deployment
from pbmserv.engine.holdings import owner_of
from pbmserv.engine.maps.choosing import map_of
from pbmserv.engine.orders import Cards, End, Fault, Order, Pass, Place
from pbmserv.engine.teams import mates_of
from pbmserv.engine.vetting import RefusalError
from pbmserv.engine.view import View
from pbmserv.games.risk.rules import orders
from pbmserv.games.risk.rules.legality import parties_of
from pbmserv.games.risk.rules.opening import TOO_SOON
from pbmserv.games.risk.rules.orders import RiskOrder
from pbmserv.games.risk.rules.state import NAVY_HOLD, RiskView, Turn
from pbmserv.games.risk.rules.table import Table
from pbmserv.games.risk.rules.vetting import Vetter, sources_of
from pbmserv.games.risk.rules.views import state_seen


class Outlook:
    """A seat's territories after some orders, however the dice fall."""

    def __init__(self, view: View, given: Sequence[Order]) -> None:
        # The most armies that each territory can have, of those that he holds or may have won.
        self.most = {code: held.armies for code, held in view.board.items() if held.owner == view.seat}
        self._held = set(self.most)
        self._view = view
        # Those that he may have won, each with where the last attack on it came from.
        self.hoped_for: dict[str, str] = {}
        # Those whose armies may be fewer than `most` says; and those that any order takes armies from.
        self.unsure: set[str] = set()
        self.sent_from: set[str] = set()
        self.has_deployed = False
        for order in given:
            self._follow(order)

    def _follow(self, order: Order) -> None:
        self.has_deployed |= not isinstance(order, orders.Deploying | orders.Timeless)
        if isinstance(order, Cards):
            for card in self._held.intersection(order.cards):
                self.most[card] += HELD_CARD_BONUS
        elif isinstance(order, Place) and order.territory in self._held:
            self.most[order.territory] += order.count
        elif isinstance(
            order, orders.Attack | orders.Overrun | orders.Invade | orders.Fortify | orders.Transport
        ):
            self._march(order)
        elif isinstance(order, orders.Load | orders.Unload):
            # A navy may have sailed to any port of his.
            self.unsure |= self._held
            for code in self._held if isinstance(order, orders.Unload) else ():
                self.most[code] += NAVY_HOLD

    def _march(
        self, order: orders.Attack | orders.Overrun | orders.Invade | orders.Fortify | orders.Transport
    ) -> None:
        sources, target = sources_of(order), order.target
        counts = (
            [order.count]
            if isinstance(order, orders.Shift)
            else [party.armies for party in parties_of(order)]
        )
        going = NAVY_HOLD * len(order.navies) if isinstance(order, orders.Invade) else 0
        for source, count in zip(sources, counts or [None], strict=False):
            spare = max(self.most.get(source, 0) - 1, 0)
            going += spare if count is None else min(count, spare)
        self.sent_from.update(sources)
        if owner_of(self._view.board, target) in mates_of(self._view.progress.teams, self._view.seat):
            self.unsure.update(sources)
            return
        if isinstance(order, orders.Shift):
            self.most[target] = self.most.get(target, 0) + going
        elif target not in self._held:
            self.most[target] = max(self.most.get(target, 0), going)
            self.hoped_for[target] = next(iter(sources), target)
        self.unsure.update((*sources, target))


def faults_of(view: RiskView, given: Sequence[RiskOrder], has_unread: bool) -> dict[int, Fault]:
    """What the rules would refuse of these orders, by index. `has_unread` if the mail has other lines too."""
    seat = view.seat or ""
    if view.progress.simultaneous:
        mates = mates_of(view.progress.teams, seat)
        faults = Deployment(
            map_of(view.options), view.board, seat, view.due.get(seat, 0), mates=mates
        ).follow(given)
        allowed = Place | Cards | End | Pass | orders.Timeless
        return faults | {at: TOO_SOON for at, order in enumerate(given) if not isinstance(order, allowed)}
    turn = view.turn if view.turn and view.turn.player == seat else Turn(seat, ended=True)
    state = replace(state_seen(view), standing={host: (orders.Ally(seat),) for host in view.hosts})
    vet = Vetter(Table(state, turn), has_unreadable=has_unread)
    reach = Outlook(view, given).most
    faults = {}
    for at, order in sorted(enumerate(given), key=lambda each: not isinstance(each[1], Cards)):
        try:
            vet(order)
        except RefusalError as error:
            faults[at] = Fault(error.code, error.reason)
        if stranger := next((source for source in sources_of(order) if source not in reach), None):
            faults.setdefault(at, Fault("not-held", f"you do not hold {stranger}"))
    return faults
