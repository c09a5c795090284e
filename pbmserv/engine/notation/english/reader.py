"""Reads as English what is not in a game's own notation: a line's sentences, and its brackets."""

from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache

from msgspec.structs import replace

from pbmserv.engine.notation.english.attempts import AttemptDetector
from pbmserv.engine.notation.english.brackets import as_aside, is_continuation
from pbmserv.engine.notation.english.clauses import Precedent
from pbmserv.engine.notation.english.holders import without_holders
from pbmserv.engine.notation.english.mends import Explainer
from pbmserv.engine.notation.english.parts import Part, clauses, split
from pbmserv.engine.notation.english.sentences import Sentence, SentenceReader
from pbmserv.engine.notation.english.terms import BREAK, spoken, vocabulary
from pbmserv.engine.notation.formal import FormalReader
from pbmserv.engine.notation.phrases import (
    Phrase,
    Players,
    part_brackets,
    phrases,
    typed_in,
    with_player_at,
    with_players,
)
from pbmserv.engine.notation.statements import Doubt, Effort, Holder, Intent, Meaning, Statement
from pbmserv.engine.notation.tokens import Token
from pbmserv.engine.orders import Order

_NAMING_A_PLAYER = frozenset({"ally", "unally", "alliance", "engage"})
_MOST_WORDS_BEFORE_A_NAME = 5
_SOFT_STOPS = (",", ";", "(")
_MOST_BRACKETS_OPENED = 20
_ORDERS_REMEMBERED = 1024
# Finding a mend reads a clause again, several times over.
_CLAUSES_A_REFUSAL = 4
_UNEXPLAINED = Doubt("unreadable")


class EnglishReader:
    """Reads for one table, whose `players` an order may name."""

    def __init__(
        self, formal: FormalReader, detector: AttemptDetector, examples: Sequence[str], players: Players
    ) -> None:
        self._formal, self._detector, self._players = formal, detector, players
        names = formal.place_names
        explainer = Explainer(formal.grammar, names, detector, examples, self.meanings, players)
        self._explaining = SentenceReader(names, detector, explainer.doubt)
        self._silent = SentenceReader(names, detector, lambda *_: _UNEXPLAINED)
        self.intent_of = lru_cache(_ORDERS_REMEMBERED)(self._intent_of)

    def statements(self, found: Sequence[Phrase], line: str, effort: Effort) -> list[Statement]:
        said = list(self._statements(found, line, self._explaining, effort))
        tries = [each for each in said if each.meaning is not None]
        is_lone = len(tries) == 1 < len(said) and isinstance(tries[0].meaning, Order)
        if is_lone and tries[0].text in ("Wait", "wait", "Clear", "clear"):
            return [Statement(typed_in(line, found[0].whole))]  # `Wait. What?`
        return said

    def with_brackets(
        self,
        said: list[Statement],
        outside: Sequence[Token],
        brackets: Sequence[Sequence[Token]],
        line: str,
        effort: Effort,
    ) -> list[Statement]:
        """Reads brackets as part of the line if that completes an order, and else as asides on its orders."""
        if len(outside) > 1 and all(each.meaning is None for each in said):
            return said
        effort.spend(len(brackets))
        joining = [each for each in brackets[:_MOST_BRACKETS_OPENED] if is_continuation(each, outside, said)]
        if joining and (whole := self._opened(said, outside, joining, line, effort)):
            said, brackets = whole, [each for each in brackets if each not in joining]
        asides = []
        for bracket in brackets:
            inner = list(self._statements(self._phrases(bracket[1:-1], line), line, self._silent, effort))
            asides += as_aside(inner, bracket, outside, line)
        return [*said, *asides]

    def _opened(
        self,
        said: Sequence[Statement],
        outside: Sequence[Token],
        brackets: Sequence[Sequence[Token]],
        line: str,
        effort: Effort,
    ) -> list[Statement]:
        """The line read without these brackets' marks, if it then has its orders and nothing worse."""
        inside = (token for bracket in brackets for token in bracket[1:-1])
        found = self._phrases(sorted([*outside, *inside], key=lambda token: token.start), line)
        whole = self._formal.statements(found, line) or list(
            self._statements(found, line, self._silent, effort)
        )
        orders, talk = _counts(whole)
        is_better = (
            orders + talk == len(whole) and orders >= max(_counts(said)[0], 1) and talk <= _counts(said)[1]
        )
        return [replace(each, text=_closed(each.text)) for each in whole] if is_better else []

    def meanings(self, text: str, before: Precedent | None, only_formal: bool = False) -> tuple[Meaning, ...]:
        """What a text orders, if it is nothing but orders."""
        found = self._phrases(part_brackets(self._formal.tokeniser.tokens(text))[0], text)
        said = None if before else self._formal.statements(found, text)
        if said is None:
            said = [] if only_formal else list(self._statements(found, text, self._silent, Effort(), before))
        meanings = tuple(each.meaning for each in said if isinstance(each.meaning, Order | Intent))
        return meanings if len(meanings) == len(said) else ()

    def _intent_of(self, order: Order) -> Intent | None:
        """An order as English would have given it, so that an afterthought can change it."""
        terms = vocabulary().terms(self._formal.tokeniser.tokens(str(order)))
        found = clauses([Part(run, links) for links, run in split(terms) if run])
        return found[0].intents[0] if len(found) == 1 and len(found[0].intents) == 1 else None

    def _phrases(self, tokens: Sequence[Token], line: str) -> list[Phrase]:
        return phrases(tokens, line, self._formal.grammar, self._players)

    def _statements(
        self,
        found: Sequence[Phrase],
        line: str,
        reader: SentenceReader,
        effort: Effort,
        before: Precedent | None = None,
    ) -> Iterator[Statement]:
        tokens: list[Token] = []
        listed: set[int] = set()
        # The orders in the game's own notation, by where they end; and the places within them.
        formal: dict[int, Order | Doubt] = {}
        within: set[int] = set()
        for phrase in found:
            stop = phrase.stop
            if phrase.listed:
                listed.add(phrase.whole[0].start)
            if len(phrase.tokens) > 1 and (order := self._formal.order(phrase.tokens)):
                formal[phrase.tokens[-1].end] = order
                within.update(range(phrase.tokens[0].end, phrase.tokens[-1].start))
            tokens += self._with_player(phrase.whole, line) if self._players else phrase.whole
            if stop and stop.text in _SOFT_STOPS:
                tokens.append(stop)
                if phrase is not found[-1]:
                    continue
            terms = vocabulary().terms(tokens)
            if terms and self._detector.is_plain_talk(terms, line):
                yield Statement(typed_in(line, terms))
            elif terms:
                runs = list(split(terms, within))
                effort.spend(sum(bool(run) for _, run in runs) or 1)
                said = list(
                    reader.statements(self._sentence(runs, tokens, listed, formal, stop, line), before)
                )
                plain, holders = without_holders(terms, line, self._players)
                if holders:
                    sentence = self._sentence(list(split(plain, within)), tokens, listed, formal, stop, line)
                    said = _with_holders(list(reader.statements(sentence, before)), holders) or said
                for statement in said:
                    effort.spend(isinstance(statement.meaning, Doubt) * _CLAUSES_A_REFUSAL)
                    yield statement
            tokens = []

    def _sentence(
        self,
        runs: Sequence[tuple[list[Token], list[Token]]],
        tokens: Sequence[Token],
        listed: set[int],
        formal: Mapping[int, Order | Doubt],
        stop: Token | None,
        line: str,
    ) -> Sentence:
        starts = {token.start: at for at, token in enumerate(tokens)}
        ends = {token.end: at + 1 for at, token in enumerate(tokens)}
        parts = []
        for links, run in runs:
            if words := spoken(run):
                own = tokens[starts[words[0].start] : ends[words[-1].end]]
                order = formal.get(words[-1].end) or self._formal.order(
                    with_players(own, line, self._formal.grammar, self._players)
                )
                parts.append(Part(run, links, order, is_listed=run[0].start in listed))
        trailing = [] if runs[-1][1] else runs[-1][0]
        ending = stop.text if stop else trailing[-1].text if trailing and trailing[-1].kind == BREAK else ""
        return Sentence(parts, trailing, ending, line)

    def _with_player(self, tokens: Sequence[Token], line: str) -> Sequence[Token]:
        """Marks the first player's name after a word such as `ally`."""
        after = next(
            (at + 1 for at, token in enumerate(tokens) if token.text in _NAMING_A_PLAYER), len(tokens)
        )
        for position in range(after, min(after + _MOST_WORDS_BEFORE_A_NAME, len(tokens))):
            if marked := with_player_at(tokens, position, line, self._players):
                return marked
        return tokens


def _with_holders(said: Sequence[Statement], holders: Sequence[Holder]) -> list[Statement]:
    """Statements that were read without their holders' names, with them. None if they are only talk."""

    def held(each: Statement) -> Statement:
        if not isinstance(intent := each.meaning, Intent):
            return each
        own = tuple(holder for holder in holders if holder.territory in intent.places)
        return replace(each, meaning=replace(intent, holders=own))

    return [held(each) for each in said] if any(each.meaning is not None for each in said) else []


def _counts(said: Sequence[Statement]) -> tuple[int, int]:
    """How many of the statements are orders, and how many are talk."""
    return sum(isinstance(each.meaning, Order | Intent) for each in said), sum(
        each.meaning is None for each in said
    )


def _closed(text: str) -> str:
    return text + ")" * (text.count("(") - text.count(")")) + "]" * (text.count("[") - text.count("]"))
