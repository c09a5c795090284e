"""Orders for a later turn. A line that only that turn's board can settle waits as it was typed."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any

from msgspec.structs import replace

from pbmserv.engine.notation.english.interpreter import NEEDS_BOARD
from pbmserv.engine.notation.protocol import Notation
from pbmserv.engine.notation.settling import Pending, Worded, in_order
from pbmserv.engine.notation.statements import Intent
from pbmserv.engine.order_sheet import is_word
from pbmserv.engine.orders import Clear
from pbmserv.engine.script import Line, Refused, Script

Item = Line[Any] | Refused

_CANCELS = "to take an order out of a plan, send that turn's orders again without it"
_LEANS = "this cannot wait, as it leans on the words before it; write it whole, on a line of its own"


@dataclass(frozen=True)
class AsTyped:
    """Stands in a plan for an order that needs the board."""

    text: str

    def __str__(self) -> str:
        return self.text

    @property
    def subjects(self) -> tuple[str, ...]:
        return (self.text.lower(),)


def orders_in(script: Script[Any]) -> list[Item]:
    """The lines that are plainly orders, whether or not they need the board."""
    return [item for item in in_order(script) if _is_order(item)]


def deferred(script: Script[Any], notation: Notation[Any]) -> Script[Any]:
    """The script with its lines that need the board as orders `AsTyped`, or refused if they cannot wait."""
    items: list[Item] = []
    for _, on_one_line in groupby(orders_in(script), lambda item: item.number):
        items += _kept(list(on_one_line), notation)
    lines = [item for item in items if isinstance(item, Line)]
    if all(is_word(line.order) for line in lines) and "still" in map(_action, lines):
        # `Hold everywhere` is a PASS that must not leave the plan's marches standing.
        lines.insert(0, Line(0, "", Clear()))
    refused = [item for item in items if isinstance(item, Refused)]
    refused += [line for line in script.unreadable if not _is_order(line)]
    return Script(tuple(lines), tuple(sorted(refused, key=lambda line: line.number)))


def read_apart(texts: Sequence[str], notation: Notation[Any]) -> Script[Any]:
    """Read a plan's lines, each by itself, since they may have come in different mails."""
    scripts = list(enumerate((notation.read(text, {}) for text in texts), 1))
    lines = (replace(line, number=number) for number, script in scripts for line in script.lines)
    refused = (replace(line, number=number) for number, script in scripts for line in script.unreadable)
    return Script(tuple(lines), tuple(refused))


def _kept(items: Sequence[Item], notation: Notation[Any]) -> list[Item]:
    """One line's orders. Those that need the board wait apart if they can, and else all as one."""
    apart = [item if isinstance(item, Line) else _waiting([item], notation) for item in items]
    if any(isinstance(item, Refused) for item in apart) and isinstance(
        whole := _waiting(items, notation), Line
    ):
        return [whole]
    return apart


def _waiting(items: Sequence[Item], notation: Notation[Any]) -> Item:
    """These orders as one that waits, if their words will later be read as they are now."""
    number, text = items[0].number, " and ".join(item.text for item in items)
    if "cancel" in map(_action, items):
        return Refused(number, text, "cannot-wait", _CANCELS)
    again = in_order(notation.read(text, {}))
    if list(map(_meaning, again)) != list(map(_meaning, items)):
        return Refused(number, text, "cannot-wait", _LEANS)
    return Line(number, text, AsTyped(text))


def _is_order(item: Item) -> bool:
    return isinstance(item, Line) or item.code == NEEDS_BOARD


def _meaning(item: Item) -> object:
    return item.order if isinstance(item, Line) else item.question if isinstance(item, Pending) else None


def _action(item: Item) -> str:
    meaning = item.intent if isinstance(item, Worded) else _meaning(item)
    return meaning.action if isinstance(meaning, Intent) else ""
