"""Dealing the board, and putting new armies on it."""

from collections.abc import Collection, Mapping, Sequence

from msgspec import Struct
from msgspec.structs import replace

from pbmserv.engine import cards
from pbmserv.engine.cards import Trade
from pbmserv.engine.dice import Dice
from pbmserv.engine.holdings import Board, front_line, held_by, owner_of
from pbmserv.engine.maps import GameMap
from pbmserv.engine.options import RulesError
from pbmserv.engine.orders import Cards, Fault, Order, Place, not_held
from pbmserv.engine.view import COLOURS, Holding, PlayerId

FEWEST_PLAYERS = 2
LEAST_TO_PLACE = 3


def seat_colours(seats: int) -> tuple[PlayerId, ...]:
    if not FEWEST_PLAYERS <= seats <= len(COLOURS):
        raise RulesError(f"the game is for {FEWEST_PLAYERS} to {len(COLOURS)} players, not {seats}")
    return COLOURS[:seats]


def deal(game_map: GameMap, players: Sequence[PlayerId], dice: Dice) -> dict[str, Holding]:
    """Deal the territories round the table, with one army on each."""
    if len(players) > (count := len(game_map.territories)):
        raise RulesError(f"that map has only {count} territories, so it is for at most {count} players")
    owners = {
        code: players[turn % len(players)] for turn, code in enumerate(dice.shuffled(game_map.territories))
    }
    return {code: Holding(owners[code], 1) for code in game_map.territories}


def starting_due(board: Board, players: Sequence[PlayerId]) -> dict[PlayerId, int]:
    """The starting armies that the deal left off the board."""
    owners = [holding.owner for holding in board.values()]
    # On 42 territories that is 40 each for two players, down to 20 for six.
    armies = (10 - len(players)) * round(0.12 * len(board))
    armies = max(armies, max(map(owners.count, players)) + LEAST_TO_PLACE)
    return {player: armies - owners.count(player) for player in players}


def share_out(armies: int, territories: Sequence[str]) -> dict[str, int]:
    """Share armies among territories: one at a time, in order and round again."""
    each, extra = divmod(armies, len(territories))
    return {code: each + (turn < extra) for turn, code in enumerate(territories[:armies])}


def reinforced(board: Board, added: Mapping[str, int]) -> dict[str, Holding]:
    after = dict(board)
    for code, count in added.items():
        after[code] = replace(after[code], armies=after[code].armies + count)
    return after


class Deployed(Struct, frozen=True, omit_defaults=True):
    """One player's deployment. `added` is all that each territory gained; `by_server` is part of it."""

    player: PlayerId
    due: int
    added: dict[str, int] = {}
    by_server: dict[str, int] = {}
    trades: tuple[Trade, ...] = ()


class Deployment:
    """One player's deployment as it is worked out. The board that it is given is never changed."""

    def __init__(
        self,
        game_map: GameMap,
        board: Board,
        player: PlayerId,
        due: int,
        hand: Sequence[str] = (),
        mates: Collection[PlayerId] = (),
    ) -> None:
        self._map = game_map
        self._board = board
        self._player = player
        self._mates = mates
        self._due = due
        self._by_server: dict[str, int] = {}
        self.left = due
        self.hand = list(hand)
        self.added: dict[str, int] = {}
        self.trades: list[Trade] = []

    def follow(self, orders: Sequence[Order]) -> dict[int, Fault]:
        """Trade, then place. Returns the faults by index; other kinds of order are passed over."""
        faults = {}
        for index, order in enumerate(orders):
            if type(order) is Cards and (fault := self.trade(order.cards)):
                faults[index] = fault
        for index, order in enumerate(orders):
            if type(order) is Place and (fault := self.place(order.territory, order.count)):
                faults[index] = fault
        return faults

    def trade(self, offered: Sequence[str], forced: bool = False) -> Fault | None:
        if fault := cards.trade_fault(self._map, self.hand, offered):
            return fault
        held = tuple(card for card in offered if owner_of(self._board, card) == self._player)
        trade = Trade(tuple(offered), cards.set_value(self._map, offered), held, forced)
        for card in offered:
            self.hand.remove(card)
        for code in held:
            self._add(code, cards.HELD_CARD_BONUS)
        self.left += trade.armies
        self.trades.append(trade)
        return None

    def place(self, territory: str, count: int) -> Fault | None:
        if owner_of(self._board, territory) != self._player:
            if owner_of(self._board, territory) in self._mates:
                return Fault("not-held", f"{territory} is your mate's; place only on territories of your own")
            return not_held(territory)
        if count > self.left:
            mend = "place fewer here or elsewhere" if self.left else "place fewer elsewhere"
            return Fault("too-many", f"that is {count}, and you have {self.left} left to place; {mend}")
        self.left -= count
        self._add(territory, count)
        return None

    def force_trades(self) -> None:
        """Trade sets until the hand is small enough to keep. Any five cards hold one."""
        while len(self.hand) >= cards.MUST_TRADE_AT:
            held = held_by(self._map, self._board, self._player)
            self.trade(cards.best_set(self._map, self.hand, held) or (), forced=True)

    def finish(self) -> Deployed:
        """The server trades what must be traded, and puts what is left round the front line."""
        self.force_trades()
        if self.left:
            where = (self._map, self._board, self._player)
            self._by_server = share_out(self.left, front_line(*where, self._mates) or held_by(*where))
            for code, count in self._by_server.items():
                self.place(code, count)
        return self.record()

    def record(self) -> Deployed:
        return Deployed(self._player, self._due, dict(self.added), self._by_server, tuple(self.trades))

    def _add(self, territory: str, count: int) -> None:
        if count:
            self.added[territory] = self.added.get(territory, 0) + count
