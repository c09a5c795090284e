"""What is stored of a game, and what is shown of it."""

from typing import Literal, Self

from msgspec import Struct
from msgspec.structs import replace

from pbmserv.engine.deployment import Deployed
from pbmserv.engine.fog import Memories
from pbmserv.engine.holdings import living
from pbmserv.engine.order_sheet import Sheet
from pbmserv.engine.orders import Cards, Clear, Move, Pass, Place, Wait
from pbmserv.engine.view import Arrow, Holding, PlayerId, Teams, View
from pbmserv.games.simrisk.rules.options import Variant

SimOrder = Place | Move | Cards | Pass | Wait | Clear
Phase = Literal["deploy", "move"]


class Crossing(Struct, frozen=True):
    """Two columns that met on a border. Each lost as many as the smaller had."""

    larger: Arrow
    smaller: Arrow


class Force(Struct, frozen=True, array_like=True):
    """One player's armies in a battle. Whoever has armies that stayed is the defender."""

    player: PlayerId
    stayed: int
    arrived: int

    @property
    def size(self) -> int:
        return self.stayed + self.arrived


class Battle(Struct, frozen=True):
    """A battle, side by side from the largest. With no `survivor` the territory is left empty."""

    territory: str
    forces: tuple[Force, ...]
    survivor: Holding | None


class Change(Struct, frozen=True, array_like=True):
    """A territory that changed hands. None is nobody."""

    territory: str
    before: PlayerId | None
    after: PlayerId | None


class Fall(Struct, frozen=True):
    """A player went out, with this many cards. With no `heir` they were discarded."""

    player: PlayerId
    heir: PlayerId | None
    cards: int


class Events(Struct, frozen=True, omit_defaults=True):
    """What a turn did. `earned` is who earned a card, even if none was left to draw.

    Only a view in fog has marches with a `HIDDEN` end and, in light fog, `unseen_changes`.
    """

    phase: Phase
    deployments: tuple[Deployed, ...] = ()
    marches: tuple[Arrow, ...] = ()
    crossings: tuple[Crossing, ...] = ()
    battles: tuple[Battle, ...] = ()
    changes: tuple[Change, ...] = ()
    earned: tuple[PlayerId, ...] = ()
    falls: tuple[Fall, ...] = ()
    unseen_changes: tuple[Change, ...] = ()


class State(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """A whole game. Once it is over, `turn` is the last one played. `new_cards` came with the last turn."""

    map: str
    variant: Variant
    players: tuple[PlayerId, ...]
    teams: Teams = ()
    turn: int
    phase: Phase
    board: dict[str, Holding]
    hands: dict[PlayerId, tuple[str, ...]] = {}
    discards: tuple[str, ...] = ()
    due: dict[PlayerId, int] = {}
    sheets: dict[PlayerId, Sheet[SimOrder]] = {}
    last: Events | None = None
    new_cards: dict[PlayerId, tuple[str, ...]] = {}
    winners: tuple[PlayerId, ...] | None = None
    memories: Memories = {}

    @property
    def alive(self) -> tuple[PlayerId, ...]:
        return living(self.board, self.players)


class SimView(View, frozen=True, kw_only=True):
    """A reader's view. Only his side's trades name their cards, and `sheet` and `new_cards` are his."""

    last: Events | None = None
    sheet: Sheet[SimOrder] | None = None
    new_cards: tuple[str, ...] = ()
    mates_orders: dict[PlayerId, tuple[SimOrder, ...]] = {}

    def for_receipt(self) -> Self:
        return replace(self, last=None, arrows=(), battles=(), placed={})
