"""Makes a script of what a mail says: first with no board, and then again in the light of a seat's view.

With no board, a line that needs one is refused. So whoever does not settle a script still loses no line.
"""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from msgspec.structs import replace

from pbmserv.engine.notation.english.afterthoughts import Entry
from pbmserv.engine.notation.english.interpreter import NEEDS_BOARD, Interpreter, Situation
from pbmserv.engine.notation.statements import Doubt, DoubtError, Intent, Mend
from pbmserv.engine.orders import Clear, Order, Pass
from pbmserv.engine.script import Ignored, Line, Refused, Script
from pbmserv.engine.view import View

# Each mend is tried against the whole mail, so only the first few refusals get any.
MOST_REFUSALS_MENDED = 20
_MOST_MENDS_SHOWN = 4

InterpreterFor = Callable[[Situation | None], Interpreter[Any]]


class Worded(Line[Any], frozen=True):
    """An order in English. It has a meaning on any board, but this one may give it a better."""

    intent: Intent = Intent()


class Pending(Refused, frozen=True):
    """A line that the board may yet settle, or find the mend for."""

    question: Intent | Doubt = Intent()
    # How many orders stand before it on its line.
    after: int = 0


def script_of(entries: Iterable[Entry], interpreter: Interpreter[Any]) -> Script[Any]:
    lines: list[Line[Any]] = []
    refused: list[Refused] = []
    ignored: dict[Ignored, None] = {}
    last_number = on_line = 0
    for entry in entries:
        number, text, meaning = entry.number, entry.text, entry.meaning
        on_line, last_number = on_line if number == last_number else 0, number
        outcome = _outcome(meaning, interpreter) if meaning is not None else []
        if isinstance(outcome, Doubt):
            assert isinstance(meaning, Intent | Doubt)
            reason, mends = _worded(outcome, interpreter)
            refused.append(Pending(number, text, outcome.code, reason, _spelt(mends), meaning, on_line))
        elif not outcome and text:
            ignored[Ignored(number, text)] = None
        elif not _says_again(outcome, meaning, lines):
            lines += [
                Worded(number, text, order, meaning)
                if isinstance(meaning, Intent)
                else Line(number, text, order)
                for order in outcome
            ]
            on_line += len(outcome)
    for line in refused:
        ignored.pop(Ignored(line.number, line.text), None)
    return Script(tuple(lines), tuple(refused), tuple(ignored))


def _says_again(orders: Sequence[Order], meaning: object, lines: Sequence[Line[Any]]) -> bool:
    """Whether this is the second PASS of `Nothing to do, so I pass`."""
    if not lines or list(orders) != [Pass()] or lines[-1].order != Pass():
        return False
    return isinstance(lines[-1], Worded) or isinstance(meaning, Intent)


def is_settled(script: Script[Any]) -> bool:
    return Worded not in map(type, script.lines) and Pending not in map(type, script.unreadable)


class Settlement:
    """One script, settled on one view. The seat's `standing` orders stay if the script `mends` them."""

    def __init__(
        self,
        script: Script[Any],
        interpreter: InterpreterFor,
        view: View,
        standing: Sequence[Order],
        mends: bool,
    ) -> None:
        self._script, self._interpreter, self._view, self._standing = script, interpreter, view, standing
        self._items = in_order(script)
        # What each line orders or, if it is refused and has one mend, would order. None if that is not known.
        self._assumed: list[Sequence[Order] | None] = [
            [item.order] if isinstance(item, Line) else None for item in self._items
        ]
        self._refusals = {at: item for at, item in enumerate(self._items) if isinstance(item, Refused)}
        self._unknown = {at for at, item in self._refusals.items() if not isinstance(item, Pending)}
        self._kept = self._kept_orders() if mends else ()
        self._mended = 0

    def script(self) -> Script[Any]:
        questions = {at: question for at, item in enumerate(self._items) if (question := _question(item))}
        for at in sorted(questions, key=lambda at: _urgency(questions[at])):
            self._settle(at, questions[at])
        as_mended = [
            Line(item.number, item.text, order)
            for item, orders in zip(self._items, self._assumed, strict=True)
            for order in orders or ()
        ]
        lines, idle = [], []
        for at, (item, orders) in enumerate(zip(self._items, self._assumed, strict=True)):
            if at not in self._refusals:
                lines += [Line(item.number, item.text, order) for order in orders or ()]
                idle += [] if orders else [Ignored(item.number, item.text)]
        return replace(
            self._script,
            lines=tuple(lines),
            unreadable=tuple(self._refusals[at] for at in sorted(self._refusals)),
            ignored=(*self._script.ignored, *idle),
            as_mended=tuple(as_mended) if self._refusals else (),
        )

    def _kept_orders(self) -> Sequence[Order]:
        new = [line.order for line in self._script.lines]
        if Clear() in new:
            return ()
        replaced = {subject for order in new for subject in order.subjects if self._script.manner != "also"}
        return [order for order in self._standing if replaced.isdisjoint(order.subjects)]

    def _settle(self, at: int, question: Intent | Doubt) -> None:
        before, after = (
            [order for orders in part for order in orders or ()]
            for part in (self._assumed[:at], self._assumed[at + 1 :])
        )
        is_also = self._script.manner == "also"
        situation = Situation(
            self._view, self._standing, self._kept, is_also, before, after, bool(self._unknown)
        )
        interpreter = self._interpreter(situation)
        outcome = _outcome(question, interpreter)
        if not isinstance(outcome, Doubt):
            self._assumed[at] = outcome
            self._refusals.pop(at, None)
            return
        self._mended += 1
        doubt = outcome if self._mended <= MOST_REFUSALS_MENDED else replace(outcome, mends=())
        reason, mends = _worded(doubt, interpreter)
        item = self._items[at]
        self._refusals[at] = Refused(item.number, item.text, doubt.code, reason, _spelt(mends))
        self._assumed[at] = mends[0] if len(mends) == 1 else None
        if len(mends) != 1:
            self._unknown.add(at)


def in_order(script: Script[Any]) -> list[Line[Any] | Refused]:
    places: list[tuple[int, float, Line[Any] | Refused]] = []
    for line in script.lines:
        is_beside = bool(places) and places[-1][0] == line.number
        places.append((line.number, places[-1][1] + 1 if is_beside else 0, line))
    places += [
        (each.number, each.after - 0.5 if isinstance(each, Pending) else 0, each)
        for each in script.unreadable
    ]
    return [item for *_, item in sorted(places, key=lambda place: place[:2])]


def _question(item: Line[Any] | Refused) -> Intent | Doubt | None:
    return item.intent if isinstance(item, Worded) else item.question if isinstance(item, Pending) else None


def _urgency(question: Intent | Doubt) -> int:
    """Trades are settled first, as they count first; and `the rest` last, as it takes what is left."""
    meanings = (
        [question]
        if isinstance(question, Intent)
        else [each for mend in question.mends for each in mend.meanings]
    )
    intents = [meaning for meaning in meanings if isinstance(meaning, Intent)]
    if any(intent.action == "trade" for intent in intents):
        return 0
    return 2 if any(intent.action == "put" and intent.count == "rest" for intent in intents) else 1


def _outcome(meaning: Order | Intent | Doubt, interpreter: Interpreter[Any]) -> Sequence[Order] | Doubt:
    if not isinstance(meaning, Intent):
        return meaning if isinstance(meaning, Doubt) else [meaning]
    try:
        return interpreter.orders(meaning)
    except DoubtError as error:
        return error.doubt


def _worded(doubt: Doubt, interpreter: Interpreter[Any]) -> tuple[str, list[Sequence[Order]]]:
    """A refusal's reason, and the mends that YES could accept. It offers none that is illegal."""
    legal: dict[tuple[Order, ...], str] = {}
    objections: list[Doubt] = []
    for mend in doubt.mends:
        outcome = _tried(mend, interpreter)
        if isinstance(outcome, Doubt):
            objections.append(outcome)
        elif outcome:
            legal[tuple(outcome)] = mend.label or _spelt([outcome])[0]
    labels = list(legal.values())
    if interpreter.has_no_board and objections:
        # To offer only the readings that need no board would be to guess against the others.
        labels, legal = [mend.label for mend in doubt.mends if mend.label], {}
    if 0 < len(labels) <= _MOST_MENDS_SHOWN:
        ending = doubt.offer.format(" or ".join(labels))
    elif (
        len(doubt.mends) == len(objections) == 1 and objections[0].code != NEEDS_BOARD and not doubt.is_guess
    ):
        ending = _why_not(doubt.mends[0], objections[0], interpreter)
    else:
        ending = " ".join(filter(None, (doubt.advice, interpreter.forms(doubt.examples))))
    return "; ".join(filter(None, (doubt.cause, ending))), [] if doubt.is_guess else list(legal)


def _why_not(mend: Mend, objection: Doubt, interpreter: Interpreter[Any]) -> str:
    """What is wrong even with the only thing that a line can have meant."""
    reason, _ = _worded(replace(objection, mends=()), interpreter)
    return f"{mend.label} would not do either. And {reason}" if mend.label else reason


def _tried(mend: Mend, interpreter: Interpreter[Any]) -> Sequence[Order] | Doubt:
    orders: list[Order] = []
    for meaning in mend.meanings:
        outcome = _outcome(meaning, interpreter.after(orders))
        if isinstance(outcome, Doubt):
            return outcome
        orders += outcome
    fault = interpreter.fault_of(orders)
    return Doubt(fault.code, fault.reason) if fault else orders


def _spelt(mends: Iterable[Sequence[Order]]) -> tuple[str, ...]:
    return tuple(", ".join(map(str, orders)) for orders in mends)
