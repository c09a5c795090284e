"""What every game gives the server. Nothing outside a game asks which game it is."""

from collections.abc import Sequence
from datetime import datetime
from typing import Generic, Literal, Protocol, TypeVar

from msgspec import Struct

from pbmserv.engine.dice import Dice
from pbmserv.engine.options import Option, Options
from pbmserv.engine.script import OrderT, Refused, Script
from pbmserv.engine.view import PlayerId, Progress, View, Viewer

StateT = TypeVar("StateT")
ViewT = TypeVar("ViewT", bound=View)

# nothing: no line was accepted, and earlier orders stand.  replaced, mended, added: kept orders changed.
# readiness: only PASS or WAIT.  ran: a script ran, or standing orders were set.
Effect = Literal["nothing", "replaced", "mended", "added", "readiness", "ran"]


class Submitted(Struct, Generic[StateT], frozen=True):
    """What came of a mail's orders. `refused` holds its unreadable lines too, all in line order."""

    state: StateT
    effect: Effect
    refused: tuple[Refused, ...] = ()


class Previewed(Struct, Generic[ViewT], frozen=True):
    view: ViewT
    refused: tuple[Refused, ...] = ()


class Rules(Protocol[StateT, OrderT, ViewT]):
    """A game's rules. States and views are msgspec structs, whose JSON is stored and holds no history."""

    @property
    def revision(self) -> int:
        """The rules' version, raised when a correction would give a recorded game another outcome."""

    @property
    def options(self) -> Sequence[Option]: ...

    @property
    def state_type(self) -> type[StateT]: ...

    @property
    def view_type(self) -> type[ViewT]: ...

    def start(self, seats: int, options: Options, dice: Dice, now: datetime) -> StateT:
        """Deal turn 1 to colours; `progress(state).alive` lists them in seat order.

        `options` has been through `read_options`. Raises RulesError.
        """

    def progress(self, state: StateT) -> Progress: ...

    def submit(
        self, state: StateT, player: PlayerId, script: Script[OrderT], dice: Dice, now: datetime, mends: bool
    ) -> Submitted[StateT]:
        """Keep or run one mail's orders, from any living player. Never changes the turn's number.

        `mends` says that the mail answers a receipt that had refused lines. With the effect `nothing` no
        die was drawn, though the seat may have stopped being ready. A script that wins the game leaves
        nobody waiting, and `close` then names the winner.
        """

    def close(self, state: StateT, dice: Dice, now: datetime) -> StateT:
        """End this turn with whatever stands, and open the next or end the game."""

    def view(self, state: StateT, viewer: Viewer) -> ViewT:
        """What a seat, the public or the referee may see. This is the one gate for secrets."""

    def preview(self, public: ViewT, script: Script[OrderT]) -> Previewed[ViewT]:
        """Try orders for whoever holds the territory that they start from. No secret, no real dice."""

    def standing_orders(self, state: StateT, player: PlayerId) -> Sequence[OrderT]: ...

    def is_timeless(self, order: OrderT) -> bool:
        """Whether an order may come in answer to any report, however old."""

    def extend_clock(self, state: StateT, seconds: int) -> StateT:
        """Give back time in which nobody could play. A game with no clock of its own returns `state`."""

    def edit(self, state: StateT, territory: str, owner: PlayerId | None, armies: int) -> StateT:
        """A master's correction; no owner empties the territory. Raises RulesError."""
