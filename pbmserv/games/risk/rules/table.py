"""The working copy of a game, which orders change and from which the next state is made."""

from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from pbmserv.engine.holdings import front_line, held_by
from pbmserv.engine.teams import mates_of
from pbmserv.engine.vetting import SkipError
from pbmserv.engine.view import Holding, Navy, PlayerId
from pbmserv.games.risk.rules.events import Event
from pbmserv.games.risk.rules.options import is_on
from pbmserv.games.risk.rules.orders import Ally, Special, StandingOrder
from pbmserv.games.risk.rules.state import State, Turn, Unit


class Table:
    """A game being changed. Pieces move only by `add` and `take`, which keep the counts of units true."""

    def __init__(self, state: State, turn: Turn) -> None:
        self._before = state
        self.options = state.options
        self.map = state.map
        self.players = state.players
        self.teams = state.teams
        self.turn = turn
        self.board = dict(state.board)
        self.units = dict(state.units)
        self.navies = dict(state.navies)
        self.navies_built = state.navies_built
        self.next_navies = state.next_navies
        self.hands = dict(state.hands)
        self.discards = state.discards
        self.standing = dict(state.standing)
        self.events: list[Event] = list(state.events)

    def state(self) -> State:
        """The state as it now is. A turn that is not its own, as for standing orders off-turn, is dropped."""
        open_turn = self._before.turn
        return replace(
            self._before,
            turn=self.turn if open_turn and open_turn.player == self.player else open_turn,
            board=self.board,
            units=self.units,
            navies=self.navies,
            navies_built=self.navies_built,
            next_navies=self.next_navies,
            hands={player: hand for player, hand in self.hands.items() if hand},
            discards=self.discards,
            standing={player: orders for player, orders in self.standing.items() if orders},
            events=tuple(self.events),
        )

    @property
    def player(self) -> PlayerId:
        return self.turn.player

    @property
    def mates(self) -> tuple[PlayerId, ...]:
        return mates_of(self.teams, self.player)

    def is_on(self, switch: str) -> bool:
        return is_on(self.options, switch)

    def mark(self, **progress: object) -> None:
        self.turn = replace(self.turn, **progress)

    def name_a_navy(self) -> str:
        if number := self.next_navies.get(self.player):
            self.next_navies = self.next_navies | {self.player: number + len(self.players)}
        else:
            number = self.navies_built = self.navies_built + 1
        return f"n{number}"

    def orders_of(self, player: PlayerId | None) -> tuple[StandingOrder, ...]:
        return self.standing.get(player, ()) if player else ()

    def may_stack_with(self, host: PlayerId) -> bool:
        return host in self.mates or Ally(self.player) in self.orders_of(host)

    def owner(self, place: str) -> PlayerId | None:
        """Who holds a territory or owns a navy."""
        found = self.board.get(place) or self.navies.get(place)
        return found.owner if found else None

    def holds(self, place: str) -> bool:
        return self.owner(place) == self.player

    def is_mates(self, place: str) -> bool:
        return self.owner(place) in self.mates

    def is_friendly(self, place: str) -> bool:
        return self.holds(place) or self.is_mates(place)

    def front_line(self) -> list[str]:
        return front_line(self.map, self.board, self.player, self.mates)

    def held(self) -> list[str]:
        return held_by(self.map, self.board, self.player)

    def own(self, territory: str) -> Holding:
        if not self.holds(territory):
            raise SkipError(f"you do not hold {territory}")
        return self.board[territory]

    def units_in(self, place: str, kind: Special) -> list[Unit]:
        return [unit for unit in self.units.get(place, ()) if unit.kind == kind]

    def in_port(self, territory: str) -> list[Navy]:
        return [navy for navy in self.navies.values() if navy.port == territory]

    def at_sea(self, sea: str) -> list[Navy]:
        return [navy for navy in self.navies.values() if navy.sea == sea and navy.port is None]

    def add(self, place: str, armies: int = 0, units: Iterable[Unit] = ()) -> None:
        """Put pieces in a territory or on a navy."""
        self._change(place, armies, (*self.units.get(place, ()), *units))

    def take(self, place: str, armies: int = 0, units: Iterable[Unit] = ()) -> None:
        staying = list(self.units.get(place, ()))
        for unit in units:
            staying.remove(unit)
        self._change(place, -armies, staying)

    def clear(self, place: str) -> None:
        """Take a navy, or all that stands in a territory, off the board."""
        for pieces in (self.board, self.navies, self.units):
            pieces.pop(place, None)

    def _change(self, place: str, more_armies: int, units: Sequence[Unit]) -> None:
        armour = sum(unit.kind == "armour" for unit in units)
        if navy := self.navies.get(place):
            self.navies[place] = replace(navy, armies=navy.armies + more_armies, armour=armour)
        else:
            old = self.board[place]
            self.board[place] = Holding(old.owner, old.armies + more_armies, armour, len(units) - armour)
        if units:
            self.units[place] = tuple(units)
        else:
            self.units.pop(place, None)
