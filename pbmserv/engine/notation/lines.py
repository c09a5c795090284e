"""Reads one line into statements: by the game's own grammar if it can, and else as English."""

from collections.abc import Sequence
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING

from msgspec import Struct
from msgspec.structs import replace

from pbmserv.engine.notation.cleaning import clean, shortened
from pbmserv.engine.notation.english.unclear_names import doubt_of_names
from pbmserv.engine.notation.formal import FormalReader
from pbmserv.engine.notation.phrases import Players, part_brackets, phrases
from pbmserv.engine.notation.statements import Doubt, Effort, Intent, Meaning, Statement
from pbmserv.engine.notation.tokens import ARROW, Token
from pbmserv.engine.orders import Order

if TYPE_CHECKING:
    from pbmserv.engine.notation.english.attempts import AttemptDetector
    from pbmserv.engine.notation.english.reader import EnglishReader

LONGEST_LINE = 50_000

_BAR = "|"
_LONGEST_EXAMPLE = 160
_TABLES_REMEMBERED = 64
_TOO_LONG = Doubt(
    "line-too-long", f"a line may have at most {LONGEST_LINE:,} characters", advice="write one order a line"
)


class LineReading(Struct, frozen=True):
    """What one line holds. `text` is the cleaned line up to its last comment; the arrows are at its ends."""

    text: str = ""
    statements: tuple[Statement, ...] = ()
    # It holds orders in the game's own notation, and nothing else.
    is_formal: bool = False
    first_arrow: Token | None = None
    last_arrow: Token | None = None
    # How many of its clauses had to be read closely.
    effort: int = 0
    is_quoted: bool = False
    is_barred: bool = False

    @property
    def orders(self) -> list[Meaning]:
        return [each.meaning for each in self.statements if isinstance(each.meaning, Order | Intent)]

    @property
    def doubts(self) -> list[Doubt]:
        return [each.meaning for each in self.statements if isinstance(each.meaning, Doubt)]


class LineReader:
    def __init__(self, formal: FormalReader, examples: Sequence[str]) -> None:
        self._formal = formal
        self._examples = examples
        self.english = lru_cache(_TABLES_REMEMBERED)(self._english)

    @cached_property
    def _detector(self) -> "AttemptDetector":
        from pbmserv.engine.notation.english.attempts import AttemptDetector

        return AttemptDetector(self._formal.grammar)

    def _english(self, players: Players) -> "EnglishReader":
        from pbmserv.engine.notation.english.reader import EnglishReader

        return EnglishReader(self._formal, self._detector, self._examples, players)

    def read(self, typed: str, players: Players) -> LineReading:
        """Raises TooMuchError."""
        line = clean(typed)
        if not line:
            return LineReading()
        if line.startswith(_BAR):
            return self._barred(line, players)
        if len(line) > LONGEST_LINE:
            return LineReading(statements=(Statement(shortened(line), _TOO_LONG),))
        tokens, brackets = part_brackets(self._formal.tokeniser.tokens(line))
        found, effort = phrases(tokens, line, self._formal.grammar, players), Effort()
        formal = self._formal.statements(found, line)
        said = self.english(players).statements(found, line, effort) if formal is None else formal
        if brackets:
            said = self.english(players).with_brackets(said, tokens, brackets, line, effort)
        is_formal = bool(formal) and said == formal
        if not is_formal and (doubt := self._doubt_of_names(tokens, line, said, players, effort)):
            said = [Statement(shortened(line), doubt)]
        if all(statement.meaning is None for statement in said):
            whole = shortened(line)
            # Among other sentences, `Room 4.` is no placement.
            said = [_as_part(each, whole, len(said) > 1) for each in dict.fromkeys(said)] or [
                Statement(whole)
            ]
        if not tokens:
            return LineReading("", tuple(said), effort=effort.spent)
        first, last = (token if token.kind == ARROW else None for token in (tokens[0], tokens[-1]))
        return LineReading(line[: tokens[-1].end], tuple(said), is_formal, first, last, effort.spent)

    def _doubt_of_names(
        self, tokens: Sequence[Token], line: str, said: Sequence[Statement], players: Players, effort: Effort
    ) -> Doubt | None:
        """On a player's map. What was read as English is doubted only if it fits the game's grammar too."""
        is_read = bool(said) and all(isinstance(each.meaning, Order | Intent) for each in said)

        def reread(text: str) -> tuple[Meaning, ...]:
            effort.spend(1)
            return self.english(players).meanings(text, None, only_formal=is_read)

        return doubt_of_names(tokens, line, self._formal.place_names, reread)

    def _barred(self, line: str, players: Players) -> LineReading:
        """A line behind a bar is never read. If it is an order, it may be an example that he pasted."""
        text = line.lstrip(f"{_BAR} ")
        if len(text) > _LONGEST_EXAMPLE:
            return LineReading()
        tokens, _ = part_brackets(self._formal.tokeniser.tokens(text))
        said = self._formal.statements(phrases(tokens, text, self._formal.grammar, players), text)
        return LineReading(line, tuple(said), is_barred=True) if said else LineReading()


def _as_part(talk: Statement, line: str, has_company: bool) -> Statement:
    is_cleared = has_company and talk.suspicion is not None and not talk.suspicion.before_end
    return replace(talk, text=line, suspicion=None if is_cleared else talk.suspicion)
