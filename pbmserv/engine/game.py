"""A game as one typed value, so that mypy holds each of its parts to its protocol."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import TYPE_CHECKING, Any, Generic

from pbmserv.engine.dice import Dice
from pbmserv.engine.narration.protocol import Narrator
from pbmserv.engine.notation.protocol import Notation
from pbmserv.engine.order_sheet import SheetKeeper
from pbmserv.engine.rules import Rules, StateT, ViewT
from pbmserv.engine.script import OrderT
from pbmserv.engine.view import Names, PlayerId

if TYPE_CHECKING:
    from pbmserv.engine.forms import Draft

MOST_SCRIPTS_A_TURN = 60


@dataclass(frozen=True, kw_only=True, eq=False)
class Game(Generic[StateT, OrderT, ViewT]):
    # The word that begins its mail commands. Its page of the manual is docs/NAME.md.
    name: str
    title: str
    summary: str
    # Three sentences that tell someone who is invited what the game is.
    introduction: tuple[str, ...] = ()
    rules: Rules[StateT, OrderT, ViewT]
    notation: Notation[OrderT]
    # One mail's worth of legal orders, by dice of its own. It is asked again while its seat is waiting.
    bot: Callable[[ViewT, Dice], Sequence[OrderT]]
    # A stronger one, for simultaneous turns and too slow for a transaction. `bot` is then `bot:easy`.
    search_bot: Callable[[ViewT, Dice], Sequence[OrderT]] | None = None
    narrator: Narrator[ViewT]
    # A JSON position to its result. Raises RulesError for what is no valid position.
    adjudicate: Callable[[dict[str, Any]], dict[str, Any]]
    # For programs that play: the bot's orders for a whole turn in a position, and a view as such a position.
    suggest: Callable[[dict[str, Any], PlayerId, Dice], Sequence[OrderT]] | None = None
    position_of: Callable[[ViewT, Names], dict[str, Any]] | None = None
    # Tries a seat's unsent orders on his view, for the web page. The arguments are those of Draft.
    forms: Callable[[ViewT, Sequence[OrderT], Names, bool], "Draft"]
    # For a game that has simultaneous turns.
    keeper: SheetKeeper[StateT] | None = None
    # How many turns after the open one may be ordered. They must all be simultaneous.
    turns_ahead: int = 0
    # For a game that is played against a clock of its own: when that began to run, if it has.
    clock_began: Callable[[StateT], datetime | None] | None = None
    # What an order meant before a rule was corrected, so that the records from then still replay.
    former_meaning: Callable[[OrderT], OrderT] = lambda order: order


AnyGame = Game[Any, Any, Any]
