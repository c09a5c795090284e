"""Reads lines of text into a script. A game's notation is an `OrderParser` with its grammar and examples."""

from collections.abc import Callable, Sequence
from functools import cached_property, lru_cache, partial
from itertools import count
from typing import Any, Generic, cast

from msgspec.structs import replace

from pbmserv.engine.maps import load_map
from pbmserv.engine.maps.examples import examples_on
from pbmserv.engine.notation import settling
from pbmserv.engine.notation.english.afterthoughts import Transcript
from pbmserv.engine.notation.english.interpreter import Interpreter
from pbmserv.engine.notation.formal import FormalReader
from pbmserv.engine.notation.grammar import Builders
from pbmserv.engine.notation.lines import LineReader, LineReading
from pbmserv.engine.notation.odd_names import OddNames
from pbmserv.engine.notation.phrases import Players
from pbmserv.engine.notation.reserved import reserved_words, words_of_orders
from pbmserv.engine.notation.statements import MOST_CLAUSES, Doubt, Effort, Mend, Statement, TooMuchError
from pbmserv.engine.notation.tokens import PLAYER
from pbmserv.engine.notation.wrapping import unwrapped
from pbmserv.engine.orders import Order
from pbmserv.engine.script import Ignored, Line, OrderT, Refused, Script
from pbmserv.engine.view import Names, View
from pbmserv.prose.lines import BodyLine, lines_of

MOST_ORDERS = 500

_TOO_MANY = f"a mail may hold at most {MOST_ORDERS} orders, so none of these was read; send fewer"
_TOO_MUCH = (
    f"a mail may hold at most {MOST_CLAUSES:,} clauses that speak of the game, so none was read; send less"
)
_BARRED = Doubt(
    "barred", "a line that begins with a bar is never read", (), "write {} without it", "leave the bar out"
)
_MOST_EXAMPLES_PASTED = 8
_MAPS_REMEMBERED = 16
_LINES_REMEMBERED = 16384
_LONGEST_REMEMBERED = 80

Readings = Sequence[tuple[int, LineReading]]


class OrderParser(Generic[OrderT]):
    """Reads and spells a game's orders. `grammar` names a file in grammar/; see grammar/common.lark.

    `builders` has a function for each rule or alias, called with the values of its children; it may raise
    `DoubtError`. `examples` are canonical orders, one of each form and the commonest first, which refusals
    quote. `interpreter` makes the game's orders of plain English; the default refuses it. An order is spelt
    as `str(order)`; a game whose orders name players overrides `spell`.
    """

    def __init__(
        self,
        grammar: str,
        map_name: str,
        builders: Builders,
        examples: Sequence[str],
        interpreter: type[Interpreter[Any]] = Interpreter,
    ) -> None:
        self._grammar, self._map_name, self._builders = grammar, map_name, builders
        self._examples, self._interpreter_type = examples, interpreter
        self._elsewhere = lru_cache(_MAPS_REMEMBERED)(self._made_for)
        self._interpreter: settling.InterpreterFor = partial(interpreter, map_name, examples)
        self._canonical = lru_cache(_LINES_REMEMBERED)(lambda line: self._formal.canonical(line))
        self._remembered = lru_cache(_LINES_REMEMBERED)(lambda line, players: self._lines.read(line, players))

    @cached_property
    def _formal(self) -> FormalReader:
        # Built on first use: spelling an order needs no parser.
        game_map = load_map(self._map_name)
        odd = OddNames(game_map, reserved_words(), words_of_orders()) if game_map.source else None
        return FormalReader(self._grammar, game_map, self._builders, odd)

    @cached_property
    def _lines(self) -> LineReader:
        return LineReader(self._formal, self._examples)

    def on_map(self, key: str) -> "OrderParser[OrderT]":
        return self if key == self._map_name else self._elsewhere(key)

    def _made_for(self, key: str) -> "OrderParser[OrderT]":
        examples = examples_on(load_map(key), self._examples, load_map(self._map_name))
        return type(self)(self._grammar, key, self._builders, examples, self._interpreter_type)

    def spell(self, order: OrderT, names: Names) -> str:
        return str(order)

    def read(self, text: str, names: Names) -> Script[OrderT]:
        if (orders := self.as_spelt(text)) is None:
            return self.read_lines(lines_of(text), names)
        return Script(tuple(map(Line, count(1), text.split("\n"), orders)))

    def as_spelt(self, text: str) -> list[OrderT] | None:
        """The orders, if each line is one as the server spells it. Logs, bots and the page write no other."""
        typed = text.split("\n") if text else []
        if len(typed) > MOST_ORDERS or (typed and max(map(len, typed)) > _LONGEST_REMEMBERED):
            return None
        orders: list[Any] = list(map(self._canonical, typed))
        return orders if all(orders) else None

    def read_lines(self, body: Sequence[BodyLine], names: Names) -> Script[OrderT]:
        players = _players(names)
        if PLAYER not in self._formal.grammar.kinds:
            # Without them, what is remembered of a line serves every table.
            text = "\n".join([line.text for line in body]).lower()
            players = players if any(name in text for name, _ in players) else ()
        effort, known = Effort(), dict[str, LineReading]()

        def read(line: str) -> LineReading:
            if line not in known:
                is_short = len(line) <= _LONGEST_REMEMBERED
                known[line] = (self._remembered if is_short else self._lines.read)(line, players)
                effort.spend(known[line].effort)
            return known[line]

        readings: list[tuple[int, LineReading]] = []
        tries = 0
        try:
            for number, reading in unwrapped(body, read):
                readings.append((number, reading))
                tries += sum(each.meaning is not None for each in reading.statements if not reading.is_barred)
                if tries > MOST_ORDERS:
                    return _refused_whole(number, reading.statements[0].text, "too-many-orders", _TOO_MANY)
        except TooMuchError:
            return _refused_whole(
                readings[-1][0] + 1 if readings else 1, "(this mail)", "too-much", _TOO_MUCH
            )
        return self._script(readings, players)

    def settle(
        self,
        script: Script[OrderT],
        view: Callable[[], View],
        standing: Sequence[OrderT] = (),
        mends: bool = False,
    ) -> Script[OrderT]:
        if settling.is_settled(script):
            return script
        kept = cast("Sequence[Order]", standing)
        return settling.Settlement(script, self._interpreter, view(), kept, mends).script()

    def _script(self, readings: Readings, players: Players) -> Script[OrderT]:
        """The mail's statements, read together."""
        transcript = Transcript(lambda order: self._lines.english(players).intent_of(order))
        pasted, barred = _pasted_examples(readings), []
        for number, reading in readings:
            if not reading.statements:
                transcript.end_paragraph()
            elif not reading.is_barred:
                for statement in reading.statements:
                    transcript.add(number, statement)
            elif number in pasted:
                doubt = replace(_BARRED, mends=(Mend(tuple(reading.orders)),))
                transcript.add(number, Statement(reading.text, doubt))
            else:
                barred.append(Ignored(number, reading.text))
        script = settling.script_of(transcript.finish(), self._interpreter(None))
        return replace(script, ignored=(*script.ignored, *barred)) if barred else script


def _refused_whole(number: int, text: str, code: str, reason: str) -> Script[Any]:
    return Script(unreadable=(Refused(number, text, code, reason),))


def _pasted_examples(readings: Readings) -> set[int]:
    """The barred orders that he surely pasted: those among his own, or in a mail with nothing else typed.

    The others may belong to a copy of the server's mail that has no quote marks.
    """
    barred = [number for number, reading in readings if reading.is_barred and reading.orders]
    if not barred:
        return set()
    typed = {number: reading for number, reading in readings if reading.statements and not reading.is_barred}
    own = [number for number, reading in typed.items() if reading.orders or reading.doubts]
    if own:
        first = max((number for number in typed if number < own[0]), default=0)
        last = min((number for number in typed if number > own[-1]), default=barred[-1] + 1)
        return set([number for number in barred if first < number < last][:MOST_ORDERS])
    is_below_quote = any(reading.is_quoted for number, reading in readings if number < barred[0])
    return set() if typed or is_below_quote or len(barred) > _MOST_EXAMPLES_PASTED else set(barred)


def _players(names: Names) -> Players:
    """Each spelling of each player, longest first so that `bob-2` is not `bob`. A name outranks a colour."""
    spellings = {player.lower(): player for player in names} | {
        name.lower(): player for player, name in names.items()
    }
    return tuple(sorted(spellings.items(), key=lambda spelling: -len(spelling[0])))
