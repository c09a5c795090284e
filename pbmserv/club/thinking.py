"""A bot that searches must not keep other writers waiting, so it thinks between two runs of a transaction."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

# Without a limit, a board that the transaction itself deals, and so differs each time, would loop.
_MOST_TRIES = 3

# A board's number, the opening of its turn, and a seat's colour.
Occasion = tuple[int, int, str]


class Unthought(BaseException):
    """Undoes a transaction, which is run again after `think`. No handler of faults must get it."""

    def __init__(self, think: Callable[[], None]) -> None:
        self.think = think


@dataclass
class Thoughts:
    """What bots have decided for one transaction, each with all that it was told."""

    _kept: dict[Occasion, tuple[object, Sequence[Any]]] = field(default_factory=dict)
    _tries: Counter[Occasion] = field(default_factory=Counter)

    def recall(self, occasion: Occasion, told: object, think: Callable[[], Sequence[Any]]) -> Sequence[Any]:
        """What `think` gives, which must depend only on what is `told`. Raises Unthought."""
        kept = self._kept.get(occasion)
        if kept and kept[0] == told:
            return kept[1]
        if _MOST_TRIES in self._tries.values():
            return think()
        self._tries[occasion] += 1
        raise Unthought(lambda: self._kept.update({occasion: (told, think())}))
