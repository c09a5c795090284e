"""What one seat, or the public, may see. Reports, bots and the web page get nothing else."""

from collections.abc import Mapping
from typing import Final, Literal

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


class Holding(Struct, frozen=True, array_like=True):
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


class Arrow(Struct, frozen=True, array_like=True):
    """A march or voyage to draw. Each end is a territory or a sea."""

    player: PlayerId
    source: str
    target: str
    count: int
    kind: Literal["move", "attack", "sail"] = "move"


class Standing(Struct, frozen=True, omit_defaults=True):
    """A player's row in the standings. `income` leaves cards aside, and `cards` is only their number."""

    player: PlayerId
    territories: int
    armies: int
    income: int
    cards: int = 0
    continents: tuple[str, ...] = ()
    out: bool = False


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
    Every field above `seat` is the same for all readers.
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
    seat: PlayerId | None = None
    hand: tuple[str, ...] = ()
