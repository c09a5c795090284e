"""A game as it is stored, and as a seat sees it."""

from typing import Final

from msgspec import Struct

from pbmserv.engine.fog import Memories
from pbmserv.engine.holdings import living
from pbmserv.engine.maps import GameMap
from pbmserv.engine.maps.choosing import map_of
from pbmserv.engine.options import OptionValue
from pbmserv.engine.order_sheet import Sheet
from pbmserv.engine.orders import Place
from pbmserv.engine.view import Holding, Navy, PlayerId, Teams, View
from pbmserv.games.risk.rules.events import Event
from pbmserv.games.risk.rules.orders import Special, StandingOrder

# The most that a master or a position may put in one territory.
MOST_ARMIES: Final = 999_999
NAVY_COST: Final = 3
NAVY_HOLD: Final = 3
NAVY_POINTS: Final = 3
# A unit that takes all of its steps cannot attack that turn.
STEPS: Final[dict[Special, int]] = {"armour": 2, "fighter": 4}


class Unit(Struct, frozen=True, omit_defaults=True):
    """Armour or a fighter. `home` is the continent that gave it; the rest is what it has done this turn."""

    kind: Special
    home: str
    steps: int = 0
    fought: bool = False

    @property
    def may_attack(self) -> bool:
        return self.steps < STEPS[self.kind]

    def may_move(self, steps: int) -> bool:
        return not self.fought and self.steps + steps <= STEPS[self.kind]


class Turn(Struct, frozen=True, omit_defaults=True):
    """How far one player has got with his turn."""

    player: PlayerId
    # Armies still to place, cards aside; where he put the others; and special units still to place.
    left: int = 0
    placed: dict[str, int] = {}
    awards: tuple[Unit, ...] = ()
    deploying: bool = False
    conquered: bool = False
    # Armies moved by FORTIFY or TRANSPORT, after which there is no attack.
    regrouped: int = 0
    points_spent: dict[str, int] = {}
    navies_done: tuple[str, ...] = ()
    ended: bool = False
    # The navies that broke off a sea battle, each with the enemies against whom it may go on.
    engaged: dict[str, tuple[PlayerId, ...]] = {}

    @property
    def has_unplaced(self) -> bool:
        return bool(self.left or self.awards)

    def points_left(self, navy: str) -> int:
        return 0 if navy in self.navies_done else NAVY_POINTS - self.points_spent.get(navy, 0)


class Opening(Struct, frozen=True):
    """Turn 1, which all deploy at once."""

    due: dict[PlayerId, int]
    sheets: dict[PlayerId, Sheet[Place]]


class ClosedTurn(Struct, frozen=True):
    """The turn before this one, and what happened in it. The opening has no player."""

    number: int
    player: PlayerId | None
    events: tuple[Event, ...]


class State(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """A whole game, secrets and all. Exactly one of `opening`, `turn` and `winners` is set."""

    options: dict[str, OptionValue]
    players: tuple[PlayerId, ...]
    teams: Teams = ()
    number: int = 1
    round: int = 0
    board: dict[str, Holding]
    # By territory, or by the navy that carries them. Holdings and navies repeat their numbers.
    units: dict[str, tuple[Unit, ...]] = {}
    navies: dict[str, Navy] = {}
    navies_built: int = 0
    # In fog, in place of that: the number of each player's next navy.
    next_navies: dict[PlayerId, int] = {}
    hands: dict[PlayerId, tuple[str, ...]] = {}
    discards: tuple[str, ...] = ()
    standing: dict[PlayerId, tuple[StandingOrder, ...]] = {}
    opening: Opening | None = None
    turn: Turn | None = None
    winners: tuple[PlayerId, ...] | None = None
    # This turn's events, and the index of the first that came of its player's latest mail.
    events: tuple[Event, ...] = ()
    latest: int = 0
    last: ClosedTurn | None = None
    memories: Memories = {}

    @property
    def map(self) -> GameMap:
        return map_of(self.options)

    @property
    def alive(self) -> tuple[PlayerId, ...]:
        return living(self.board, self.players)

    def kept_orders(self, player: PlayerId) -> tuple[Place | StandingOrder, ...]:
        """His placements, while turn 1 is open, and his standing orders."""
        placements = self.opening.sheets[player].orders if self.opening else ()
        return (*placements, *self.standing.get(player, ()))


class RiskView(View, frozen=True, kw_only=True):
    round: int = 0
    units: dict[str, tuple[Unit, ...]] = {}
    navies_built: int = 0
    next_navies: dict[PlayerId, int] = {}
    turn: Turn | None = None
    last: ClosedTurn | None = None
    # The rest is the seat's own. `events` are those of his latest mail or, in a preview, of the orders tried.
    events: tuple[Event, ...] = ()
    sheet: Sheet[Place] | None = None
    standing: tuple[StandingOrder, ...] = ()
    # Those who let him stack with them.
    hosts: tuple[PlayerId, ...] = ()
    mates_orders: dict[PlayerId, tuple[Place | StandingOrder, ...]] = {}
