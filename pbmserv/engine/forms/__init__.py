"""Orders by taps. A game checks a seat's draft against his own view, and says what he may tap next.

Forms name more orders than are legal. Only those that the game's rules accept are offered.
"""

from abc import ABC, abstractmethod
from bisect import bisect_left
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Final, NamedTuple

from pbmserv.engine.maps import load_map
from pbmserv.engine.orders import End, Order, Pass, Wait
from pbmserv.engine.view import Names, View

_Closing = End | Pass | Wait


class Choice(NamedTuple):
    """One answer to a question. `place` is the territory or sea that stands for it on the map, if any."""

    key: str
    label: str
    place: str = ""


@dataclass(frozen=True)
class Question:
    """One tap of an order. `then` takes a choice's key to the next question, or to the finished order."""

    prompt: str
    choices: Sequence[Choice]
    then: "Callable[[str], Question | Order]"


@dataclass(frozen=True)
class Form:
    """A kind of order, and the first question that it asks."""

    label: str
    question: Question
    # It may be in use without his choosing it.
    is_usual: bool = False
    # Tapping the same order again raises its count.
    adds_up: bool = False


@dataclass(frozen=True)
class Knob:
    """A number in an order that he may change. `names` stand for some of its values, such as `all`."""

    label: str
    value: int
    least: int
    most: int
    turned: Callable[[int], Order]
    names: Mapping[int, str] = field(default_factory=dict)
    # It is shown without his asking for more. Where none is, the first knob is.
    is_main: bool = False
    # Raising it may take from other orders.
    borrows: bool = False


class Row(NamedTuple):
    """A drafted order in words. With a `fault` it would be refused; a `warning` only makes him think."""

    title: str
    note: str = ""
    warning: str = ""
    fault: str = ""


class Word(NamedTuple):
    """An order with no place, which closes a draft."""

    order: Order
    label: str
    meaning: str


END: Final = Word(End(), "End turn", "play passes on")
PASS: Final = Word(Pass(), "Pass", "nothing more to order")
PASS_PLACING: Final = Word(Pass(), "Pass", "the server places what is left")
WAIT: Final = Word(Wait(), "Wait", "the turn stays open until its deadline")


class Draft(ABC):
    """A seat's unsent orders, tried on his view. No die is rolled.

    With `on_trust` the view is the public's, with only its `seat` filled in, so his secrets are not known.
    """

    # One for each order.
    rows: Sequence[Row]
    # The view with the draft drawn on it.
    shown: View
    # What he should know of the draft as a whole before he sends it.
    remark = ""
    # The remark is about his last chance to do something, so it comes before any prompt.
    is_pressing = False
    # Sending it would roll dice.
    rolls = False

    def __init__(self, view: View, orders: Sequence[Any], names: Names, on_trust: bool) -> None:
        self.orders, self.names, self.on_trust = orders, names, on_trust
        self.seat, self.map = str(view.seat), load_map(view.map)

    @abstractmethod
    def forms(self) -> Iterable[Form]: ...

    @abstractmethod
    def words(self) -> Sequence[Word]: ...

    @abstractmethod
    def objection(self, order: Any) -> str:
        """Why this order would be refused, or do less than it says, if it were added. Empty if neither."""

    def knobs(self, index: int) -> Sequence[Knob]:
        return ()

    def make_room(self, orders: list[Order], index: int) -> list[Order]:
        """These orders, of which one is new or raised, with others lowered if it needs their armies."""
        return orders

    def turned(self, index: int, knob: Knob, value: int) -> list[Order]:
        """The orders, with a knob of one of them turned."""
        orders = list(self.orders)
        orders[index] = knob.turned(min(max(value, knob.least), knob.most))
        return self.make_room(orders, index) if knob.borrows else orders

    def goes_before(self, kind: type[Order], other: Order) -> bool:
        """Whether a new order of this kind must stand above one that is drafted already."""
        return is_closing(other) and not issubclass(kind, _Closing)

    def index_for(self, kind: type[Order], orders: Sequence[Order]) -> int:
        """Where among these orders a new one belongs: as late as it may."""
        return next((at for at, other in enumerate(orders) if self.goes_before(kind, other)), len(orders))

    def name(self, place: str) -> str:
        return (self.map.territories.get(place) or self.map.seas[place]).name

    def places(self, codes: Iterable[str]) -> list[Choice]:
        return [Choice(code, self.name(code), code) for code in codes]

    def route(
        self,
        prompts: tuple[str, str],
        sources: Iterable[str],
        targets: Callable[[str], Iterable[str]],
        order: Callable[[str, str], Order],
    ) -> Question:
        """Asks where from, and then where to. `{}` in the second prompt stands for the source."""

        def where_to(source: str) -> Question:
            prompt = prompts[1].format(self.name(source))
            return Question(prompt, self.places(targets(source)), lambda target: order(source, target))

        return Question(prompts[0], self.places(sources), where_to)

    def word_row(self, order: Order) -> Row:
        known = (word for word in (*self.words(), END, PASS, WAIT) if word.order == order)
        return next((Row(word.label, word.meaning) for word in known), Row(str(order)))


def is_closing(order: Order) -> bool:
    return isinstance(order, _Closing)


def largest(most: int, is_allowed: Callable[[int], bool]) -> int:
    """The largest allowed count from 1 to `most`, or else 0. All below an allowed one must be allowed."""
    return bisect_left(range(1, most + 1), True, key=lambda count: not is_allowed(count))


def one_of(label: str, orders: Mapping[str, Order], current: Order) -> Knob:
    """A knob that turns an order into one of a few others, each with its name."""
    options = list(orders.values())
    value = options.index(current) if current in options else 0
    return Knob(label, value, 0, len(options) - 1, options.__getitem__, dict(enumerate(orders)))
