"""What happened in a turn. It becomes public when the turn closes, but for `Noted` and traded cards."""

from typing import Literal

from msgspec import Struct

from pbmserv.engine.cards import Trade
from pbmserv.engine.vetting import Note
from pbmserv.engine.view import PlayerId
from pbmserv.games.risk.rules.combat import Outcome
from pbmserv.games.risk.rules.orders import Kind

Counts = dict[Kind, int]


class _Event(Struct, frozen=True, omit_defaults=True, tag_field="event", tag=str.lower):
    player: PlayerId


class Traded(_Event, frozen=True):
    trade: Trade


class Placed(_Event, frozen=True):
    counts: dict[str, int]
    kind: Kind = "army"
    by_server: bool = False


class Built(_Event, frozen=True):
    navy: str
    port: str
    sea: str


class Moved(_Event, frozen=True):
    kind: Kind
    count: int
    source: str
    target: str
    # The mate whose armies they became.
    taker: PlayerId | None = None


class Retreated(_Event, frozen=True):
    kind: Kind
    count: int
    source: str
    target: str


class Loaded(_Event, frozen=True):
    navy: str
    port: str
    cargo: Counts


class Unloaded(_Event, frozen=True):
    navy: str
    port: str
    cargo: Counts


class Sailed(_Event, frozen=True):
    navy: str
    source: str
    target: str


class Stacked(_Event, frozen=True):
    navy: str
    sea: str
    host: PlayerId


class Unstacked(_Event, frozen=True):
    navy: str
    sea: str
    host: PlayerId


class Battle(_Event, frozen=True):
    """A land battle. `sources` counts those who came from each place. Nobody advanced unless it was taken."""

    manner: Literal["attack", "overrun", "invasion"]
    sources: dict[str, int]
    target: str
    defender: PlayerId | None
    attackers: Counts
    defenders: Counts
    attacker_lost: Counts
    defender_lost: Counts
    fought: Outcome
    advanced: Counts = {}


class Fleet(Struct, frozen=True, omit_defaults=True):
    """One owner's part in a sea battle."""

    owner: PlayerId
    navies: tuple[str, ...]
    sunk: tuple[str, ...] = ()
    drowned: Counts = {}


class SeaBattle(_Event, frozen=True, tag="sea-battle"):
    sea: str
    attacker: Fleet
    defenders: tuple[Fleet, ...]
    fought: Outcome


class Eliminated(_Event, frozen=True):
    """A player was put out. `cards` and `navies` say how many he handed over and lost."""

    victim: PlayerId
    cards: int = 0
    navies: int = 0


class Closed(_Event, frozen=True):
    drew_card: bool = False
    at_deadline: bool = False


class Noted(_Event, frozen=True):
    """An order was cut down or skipped. This holds the player's line, so it is for his receipt alone."""

    note: Note


class Sortie(_Event, frozen=True):
    """In fog: an attack of which only the setting out was seen."""

    source: str
    count: int


class Unwitnessed(_Event, frozen=True):
    """In fog: what is known of battles that were not seen. Only light fog tells what they took."""

    taken: tuple[str, ...] = ()
    victims: tuple[PlayerId, ...] = ()


FogEvent = Sortie | Unwitnessed
NavyEvent = Built | Loaded | Unloaded | Sailed | Stacked | Unstacked
Event = (
    Traded
    | Placed
    | Moved
    | Retreated
    | Battle
    | SeaBattle
    | Eliminated
    | Closed
    | Noted
    | NavyEvent
    | FogEvent
)
