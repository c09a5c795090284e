"""What a line says, between its words and its orders: an intent, a doubt, or talk."""

from collections.abc import Callable, Sequence
from enum import IntEnum, auto
from typing import Any, Literal

from msgspec import Struct

from pbmserv.engine.orders import Order

MOST_CLAUSES = 5000
UNCLEAR_NAME = "unclear-name"

# `rest` is what the other orders leave, and `mine` is `my armies`, which may or may not be all of them.
Amount = int | Literal["all", "rest", "half", "mine"]
# Stand for a territory in an intent: the one that the order before went to, and each that he holds.
THERE, EVERYWHERE = " there", " everywhere"


class Holder(Struct, frozen=True):
    """Whose a clause says that a territory is. `player` is None if the `name` is no player's."""

    territory: str
    name: str
    player: str | None = None
    is_mate: bool = False


class Intent(Struct, frozen=True):
    """What a clause of English asks for. Whatever it leaves unsaid is None or empty.

    `action` is its verb's class in grammar/english.lark, in lower case. A clause with no verb has `put`,
    `arrow` (source first, as in the manual), `send` or, if it is only a piece of an order, nothing.
    `then Japan` is `onward`, from where the clause before it ended.
    """

    action: str = ""
    source: str | None = None
    target: str | None = None
    count: Amount | None = None
    # How many are to stay in the source.
    keep: int | None = None
    # `armour` and `fighters`, of which None is all; and `until`, `rolls`, `dice` and `advance`.
    units: tuple[tuple[str, int | None], ...] = ()
    limits: tuple[tuple[str, int], ...] = ()
    # Cards by name; or which set is meant: `best`, or a kind.
    cards: tuple[str, ...] = ()
    set_wanted: str = ""
    navies: tuple[str, ...] = ()
    # The seas that a name may mean: `Atlantic` is two.
    seas: tuple[str, ...] = ()
    player: str | None = None
    holders: tuple[Holder, ...] = ()

    @property
    def places(self) -> set[str]:
        return {place for place in (self.source, self.target, *self.cards) if place}

    @property
    def is_whole(self) -> bool:
        """Whether it says how many and where to, and so can stand with nothing more."""
        return bool(self.target and (self.count is not None or self.units))


Meaning = Order | Intent


def is_bare(meaning: object) -> bool:
    """Whether an order is one word, such as PASS."""
    if isinstance(meaning, Intent):
        return meaning == Intent(meaning.action) and meaning.action != "trade"
    return isinstance(meaning, Order) and not meaning.__struct_fields__


class Mend(Struct, frozen=True):
    """What a refused line may have meant. A reason shows its `label`, or else its orders."""

    meanings: tuple[Any, ...]
    label: str = ""


class Doubt(Struct, frozen=True):
    """Why words are not carried out. Its reason is worded once it is known which mends are legal."""

    code: str
    cause: str = ""
    mends: tuple[Mend, ...] = ()
    # Follows the cause, with the mends in place of `{}`; with no mend to offer, `advice` does.
    offer: str = "if you mean {}, write just that"
    advice: str = ""
    # The mends only show the form, with a count or a place that he never gave. YES accepts no such mend.
    is_guess: bool = False
    # Canonical orders that follow the advice, to show their form.
    examples: tuple[str, ...] = ()


class DoubtError(Exception):
    """Raised for words that have the shape of an order, and still not exactly one meaning."""

    def __init__(self, doubt: Doubt) -> None:
        super().__init__(doubt.code)
        self.doubt = doubt


def mends_of(*meanings: Meaning) -> tuple[Mend, ...]:
    return tuple(Mend((meaning,)) for meaning in meanings)


def unreadable(examples: Sequence[str], keyword: str) -> Doubt:
    """Shows the forms of the order that begins with this word, or else of the commonest."""
    forms = [example for example in examples if example.split()[0].lower() == keyword]
    return Doubt(
        "unreadable", "this cannot be read", advice="write it like", examples=tuple(forms or examples[:3])
    )


class Bearing(IntEnum):
    """What a statement has to do with the orders above it."""

    NONE = 0
    # Of an order: `Peru 2, sorry`; `actually Peru 2`; `I meant Peru 2`.
    APOLOGISES = auto()
    RECONSIDERS = auto()
    CORRECTS = auto()
    # Of other words. `only if it is empty` matters right after an order, `make that fewer` after any, and
    # `scratch that` may mean them all.
    QUALIFIES = auto()
    CHANGES = auto()
    WITHDRAWS = auto()


class Suspicion(Struct, frozen=True):
    """Why talk is refused after all if it touches an order or, with `before_end`, if the turn then ends."""

    doubt: Callable[[], Doubt]
    before_end: bool = False


class Statement(Struct, frozen=True):
    """One order, try at an order, or piece of talk. `meaning` is None for talk."""

    text: str
    meaning: Meaning | Doubt | None = None
    bearing: Bearing = Bearing.NONE
    # The territories and counts that it names, where it has no intent to hold them.
    mentions: frozenset[object] = frozenset()
    # What it would add to the order above, if it is a piece of one: `from Peru`, `until 2`.
    fragment: Intent | None = None
    is_bracketed: bool = False
    # It governs the lines below it: `From Peru:`, `If Bob attacks,`.
    is_heading: bool = False
    suspicion: Suspicion | None = None


class TooMuchError(Exception):
    """A text has more than MOST_CLAUSES clauses that need close reading."""


class Effort:
    """Counts the clauses that are read closely, so that no text can take long. Raises TooMuchError."""

    def __init__(self) -> None:
        self.spent = 0

    def spend(self, clauses: int) -> None:
        self.spent += clauses
        if self.spent > MOST_CLAUSES:
            raise TooMuchError
