"""What one viewer may see. Reports, bots and the web page get nothing else."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import Enum
from typing import Final, Literal, Self

from msgspec import Struct

from pbmserv.engine.options import OptionValue

# Opaque to the rules. The server uses colours, so that a seat outlives its holder and can be anonymous.
PlayerId = str
Names = Mapping[PlayerId, str]
# Those who win or lose together; and a board's sides, of which it lists none unless it has teams.
Side = tuple[PlayerId, ...]
Teams = tuple[Side, ...]

COLOURS: Final = ("red", "blue", "yellow", "green", "purple", "orange")
NEUTRAL: Final = "neutral"
# In an event, stands for a place that the fog hides.
HIDDEN: Final = ""


class Public(Enum):
    """Anyone at all, who is shown no more than every seat knows."""

    PUBLIC = "public"


@dataclass(frozen=True)
class Unfogged:
    """One who sees through the fog: the referee or, once the game is over, a seat."""

    seat: PlayerId | None = None


Viewer = PlayerId | Public | Unfogged
PUBLIC: Final = Public.PUBLIC
REFEREE: Final = Unfogged()


def seat_of(viewer: Viewer) -> PlayerId | None:
    """The seat whose cards and orders a viewer sees."""
    if isinstance(viewer, Unfogged):
        return viewer.seat
    return viewer if isinstance(viewer, str) else None


class Holding(Struct, frozen=True, array_like=True, gc=False):
    owner: PlayerId
    armies: int
    armour: int = 0
    fighters: int = 0


class Navy(Struct, frozen=True, omit_defaults=True):
    """A navy: at sea in `sea`, or in `port` and facing it."""

    name: str
    owner: PlayerId
    sea: str
    port: str | None = None
    armies: int = 0
    armour: int = 0
    stacked_with: PlayerId | None = None


class Arrow(Struct, frozen=True, array_like=True, gc=False):
    """A march or voyage to draw. Each end is a territory or a sea."""

    player: PlayerId
    source: str
    target: str
    count: int
    kind: Literal["move", "attack", "sail"] = "move"


class Standing(Struct, frozen=True, omit_defaults=True):
    """A player's row in the standings. `income` leaves cards aside, and `cards` is only their number.

    Of a row that the fog has `hidden`, only `out` is known, and its zeros must never be shown.
    """

    player: PlayerId
    territories: int
    armies: int
    income: int
    cards: int = 0
    continents: tuple[str, ...] = ()
    out: bool = False
    hidden: bool = False


class Unseen(Struct, frozen=True, omit_defaults=True):
    """What is known of a territory in the fog. Only light fog shows its present `owner`.

    `turn` is when it was last seen, if ever, and `last` what stood there then, unless it was empty.
    """

    owner: PlayerId | None = None
    turn: int | None = None
    last: Holding | None = None


class Fog(Struct, frozen=True):
    """The territories and seas that a viewer cannot see, in map order."""

    territories: dict[str, Unseen]
    seas: tuple[str, ...] = ()


class Progress(Struct, frozen=True, omit_defaults=True):
    """Where a game stands: all that the server needs to run its turns."""

    turn: int
    phase: str
    alive: tuple[PlayerId, ...]
    # Whose turn this is, and those of them who are not yet ready. With none waiting, the turn may close.
    acting: tuple[PlayerId, ...]
    waiting: tuple[PlayerId, ...]
    # Orders are kept until the turn closes, rather than run as they come.
    simultaneous: bool
    # Set where the rules, not the board's settings, fix the length of a turn.
    seconds_allowed: int | None = None
    # None until the game is over; winners of several sides have drawn.
    winners: tuple[PlayerId, ...] | None = None
    teams: Teams = ()


class View(Struct, frozen=True, kw_only=True):
    """A game as one reader may see it. Each game adds its own events and a seat's own orders.

    `arrows`, `battles` and `placed` show the last turn that closed or, in a preview, the orders tried.
    Without fog, every field above `seat` is the same for all readers. Under it, a territory that is not
    on the `board` is empty only if it is not `unseen`.
    """

    game: str
    map: str
    options: dict[str, OptionValue]
    progress: Progress
    standings: tuple[Standing, ...]
    board: dict[str, Holding]
    # Armies that each player has to place now, cards aside.
    due: dict[PlayerId, int] = {}
    navies: tuple[Navy, ...] = ()
    shows_seas: bool = False
    arrows: tuple[Arrow, ...] = ()
    battles: tuple[str, ...] = ()
    placed: dict[str, int] = {}
    fog: Fog | None = None
    seat: PlayerId | None = None
    hand: tuple[str, ...] = ()
    mates_hands: dict[PlayerId, tuple[str, ...]] = {}

    @property
    def unseen(self) -> Mapping[str, Unseen]:
        return self.fog.territories if self.fog else {}

    def for_receipt(self) -> Self:
        """What a queued receipt stores. A game may leave out what its receipts never tell."""
        return self


def bare_view(map_key: str) -> View:
    """A map with no game on it, and so no standings, to be drawn by itself."""
    progress = Progress(0, "", (), (), (), simultaneous=False)
    return View(game="", map=map_key, options={}, progress=progress, standings=(), board={})
