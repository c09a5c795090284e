"""Gives each word or phrase of a line its class in grammar/english.lark. A token so classed is a term."""

import re
from collections.abc import Sequence
from functools import cache

from msgspec.structs import replace

from pbmserv.engine.notation.grammar import load_grammar
from pbmserv.engine.notation.tokens import (
    ARROW,
    BACK_ARROW,
    BAD_NUMBER,
    COUNT,
    DECORATION,
    OCEAN,
    OWNER,
    PLAYER,
    SEA,
    STOP,
    TERRITORY,
    WORD,
    Token,
)


def _kinds(names: str) -> frozenset[str]:
    return frozenset(names.split())


# A comma, colon or dash between two parts of a sentence.
BREAK = "break"
MOST_WORDS_A_NAME = 3
LANDS = frozenset({TERRITORY, OWNER})
PLACES = LANDS | {SEA, OCEAN}
AMOUNTS = _kinds("_ALL _REST _HALF") | {COUNT, BAD_NUMBER}
# A verb that with a place alone makes an order, and one that may as well be `I am going to Japan`.
STRONG_VERBS = _kinds("PUT REINFORCE MOVE TAKE ATTACK FORTIFY TRANSPORT OVERRUN TRADE")
VERBS = STRONG_VERBS | _kinds(
    "SEND GETS HOLD CANCEL DEFEND BUILD LOAD UNLOAD SAIL ENGAGE ALLY UNALLY _ADVANCE"
)
WHOLE_ORDERS = _kinds("PASS STILL WAIT CLEAR END DONE ENOUGH")
SILENT = _kinds("_FILLER _ARTICLE _WISH _REQUEST _PLEASE _HELLO")
DOUBTS = _kinds("_NEGATION _CONDITION _WHEN _CHOICE _HEDGE _QUESTION _LATER")
SECOND_THOUGHTS = _kinds("_ACTUALLY _SORRY _INSTEAD _CORRECTION")
# Where a name should stand, any of these may be a misspelt one.
STRAY = _kinds("_SIDE _MEASURE _LABEL _OTHER _HAS _IDIOM _BEST") | {WORD}
PREPOSITIONS = _kinds("_TO _FROM _IN _ON _AT _FOR _AGAINST _WITH _DASH") | {ARROW, BACK_ARROW}

_AS_THEY_ARE = PLACES | {COUNT, BAD_NUMBER, PLAYER, BACK_ARROW, "NAVY"}
_SITES = ("in", "on", "to", "from")
_DEPENDENT = _kinds("to a an no bar both top us") | {"down to"}
_LEANING = _kinds("should must can get us")
_ACTORS = _kinds("_UNITS _MINE _REST _ALL") | {TERRITORY, COUNT}
_OPEN = PREPOSITIONS | STRONG_VERBS | _kinds("_ARTICLE _AND _BUT _NEGATION _CONDITION _CHOICE _UNTIL SEND")
_PIECES = _kinds("_UNITS _ARMOUR _FIGHTERS _SHIP _DICE _ROLL")
_SMALL_NUMBERS = """zero one two three four five six seven eight nine ten eleven twelve thirteen
    fourteen fifteen sixteen seventeen eighteen nineteen"""
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_PATTERN_PIECE = re.compile(r"\(\?:|\)\??|[(|]|[^()|]+")


def spellings(pattern: str) -> list[str]:
    """Every text that a terminal's pattern matches."""
    outer: list[tuple[list[str], list[str]]] = []
    done: list[str] = []
    begun = [""]
    for piece in _PATTERN_PIECE.findall(pattern.replace("\\", "")):
        if piece[0] == "(":
            outer.append((done, begun))
            done, begun = [], [""]
        elif piece[0] == ")":
            group = [*done, *begun, *[""] * (piece == ")?")]
            done, begun = outer.pop()
            begun = [head + tail for head in begun for tail in group]
        elif piece == "|":
            done, begun = [*done, *begun], [""]
        else:
            begun = [head + piece for head in begun]
    return [*done, *begun]


def _numbers() -> dict[str, int]:
    small = {word: number for number, word in enumerate(_SMALL_NUMBERS.split())}
    numbers = small | {"a dozen": 12, "half a dozen": 6, "a single": 1, "single": 1, "both": 2, "a pair": 2}
    for tens, word in enumerate(_TENS.split(), 2):
        numbers[word] = 10 * tens
        numbers |= {f"{word} {unit}": 10 * tens + number for unit, number in small.items() if 0 < number < 10}
    return numbers


class Vocabulary:
    def __init__(self) -> None:
        self.grammar = load_grammar("english")
        listed: dict[str, tuple[str, object]] = {
            phrase.replace("-", " "): (kind, kind.lower())
            for kind, pattern in self.grammar.patterns.items()
            for phrase in spellings(pattern)
        }
        listed |= {phrase: (COUNT, number) for phrase, number in _numbers().items()}
        self.phrases = {phrase.replace("'", ""): term for phrase, term in listed.items() if "'" in phrase}
        self.phrases |= listed
        self.first_words = {phrase.partition(" ")[0] for phrase in self.phrases} - {
            "new",
            "north",
            "south",
            "east",
            "west",
        }
        self._beginnings: set[str] = set()
        for phrase in self.phrases:
            while (phrase := phrase.rpartition(" ")[0]) and phrase not in self._beginnings:
                self._beginnings.add(phrase)

    def terms(self, tokens: Sequence[Token]) -> list[Token]:
        tokens = [token for at, token in enumerate(tokens) if not _says_nothing(tokens, at, token)]
        terms: list[Token] = []
        position = 0
        while position < len(tokens):
            term, length = self._term_at(tokens, position)
            if terms and terms[-1].text in _DEPENDENT:
                terms[-1] = _in_light_of(terms[-1], term)
            if terms and term.text in _LEANING:
                term = _after(terms[-1], term)
            if term.kind in WHOLE_ORDERS and [each.text for each in terms[-2:]] == ["going", "to"]:
                terms[-2:] = [replace(each, kind="_FILLER") for each in terms[-2:]]
            if term.kind in VERBS and term.text.endswith("ing") and _ends_in_own_be(terms):
                terms[-1] = replace(terms[-1], kind="_FILLER")
            terms.append(term)
            position += length
        return terms

    def _term_at(self, tokens: Sequence[Token], position: int) -> tuple[Token, int]:
        """The term that starts here, and how many tokens it takes."""
        token = tokens[position]
        phrase, end, longest = token.text, position + 1, None
        while phrase in self._beginnings and end < len(tokens):
            phrase = f"{phrase} {tokens[end].text}"
            end += 1
            if phrase in self.phrases:
                longest = (
                    Token(*self.phrases[phrase], phrase, token.start, tokens[end - 1].end),
                    end - position,
                )
        if longest:
            return longest
        if token.kind in _AS_THEY_ARE:
            return token, 1
        known = self.phrases.get(token.text)
        if known is None and token.kind == WORD:
            return token, 1
        kind, value = known or (_kind_of_sign(tokens, position), token.value)
        return Token(kind, value, token.text, token.start, token.end), 1


@cache
def vocabulary() -> Vocabulary:
    return Vocabulary()


def _ends_in_own_be(terms: Sequence[Token]) -> bool:
    """True of `Peru is`, `3 are` and `I will be`, but not of `Bob is`."""
    if len(terms) < 2 or terms[-1].kind != "_BE":
        return False
    subject = spoken(terms[-4:-1])
    return subject[-1].kind in _ACTORS if subject else terms[-1].text == "be"


def _says_nothing(tokens: Sequence[Token], at: int, token: Token) -> bool:
    """Whether a token is a picture, the colon of `from: Peru`, or the hyphen of `twenty-one`."""
    if token.text == ":" and at and tokens[at - 1].text in ("from", "to"):
        return True
    if token.text != "-" or not 0 < at < len(tokens) - 1:
        return token.kind == DECORATION
    before, after = tokens[at - 1], tokens[at + 1]
    is_joined = before.end == token.start and token.end == after.start
    return is_joined and before.text.isalpha() and after.text.isalpha() and after.kind not in PLACES


def _kind_of_sign(tokens: Sequence[Token], at: int) -> str:
    token = tokens[at]
    before, after = tokens[at - 1] if at else None, tokens[at + 1] if at + 1 < len(tokens) else None
    if token.kind == ARROW and not token.value and not token.text.isalpha():
        return _kind_of_dash(before, token, after)
    if token.kind == ARROW:
        return ARROW
    if token.text == "+":
        is_of_a_name = (
            before
            and before.kind != COUNT
            and not any(each.text in _SITES for each in tokens[at + 2 : at + 3])
        )
        return "_NEW" if after and after.kind == COUNT and (is_of_a_name or not before) else "_AND"
    return BREAK if token.kind == STOP or token.text[0] in ":./([" else WORD


def _kind_of_dash(before: Token | None, dash: Token, after: Token | None) -> str:
    if after and after.kind == COUNT:
        is_minus = dash.end == after.start and not (before and before.end == dash.start)
        return WORD if is_minus or (before and before.kind == COUNT) else BREAK
    if after is None:
        return ARROW if before and before.kind in (COUNT, TERRITORY) else BREAK
    if before is None or before.kind not in (COUNT, TERRITORY):
        return BREAK
    may_be_a_name = after.kind == WORD and after.text not in vocabulary().first_words
    return "_DASH" if after.kind == TERRITORY or (may_be_a_name and before.kind == COUNT) else BREAK


def _after(before: Token, term: Token) -> Token:
    """A term whose class depends on the one before: the `can` of `3 can go`, and the `US` of `in the US`."""
    if term.text == "get":
        return replace(term, kind="GETS", value="gets") if before.kind == TERRITORY else term
    if term.text == "us":
        return (
            replace(term, kind=WORD) if term.kind == "_OTHER" and before.kind in ("_ARTICLE", "_IN") else term
        )
    return replace(term, kind="_FILLER") if before.kind in _ACTORS else term


def _in_light_of(term: Token, following: Token) -> Token:
    """A term whose class depends on the next: the `to` of `to attack`, and the `an` of `an army`."""
    if term.text == "to" and (following.kind in VERBS or following.kind in WHOLE_ORDERS):
        return Token("_INFINITIVE", None, term.text, term.start, term.end)
    if term.text in ("a", "an") and following.kind in _PIECES:
        return Token(COUNT, 1, term.text, term.start, term.end)
    if term.text == "no" and following.kind != BREAK and following.kind not in SECOND_THOUGHTS:
        return Token("_NEGATION", None, term.text, term.start, term.end)
    if term.text == "down to" and following.kind in (TERRITORY, "_ARTICLE"):
        return replace(term, kind="_TO")
    if term.text == "top" and following.kind == TERRITORY:
        return replace(term, kind="REINFORCE", value="reinforce")
    if (term.text, term.kind) == ("us", "_OTHER") and following.kind == COUNT:
        return replace(term, kind=WORD)
    if term.text == "bar" and following.kind == COUNT:
        return Token("_EXCEPT", None, term.text, term.start, term.end)
    if term.text == "both" and following.kind == TERRITORY:
        return Token("_EACH", None, term.text, term.start, term.end)
    return term


def spoken(terms: Sequence[Token]) -> list[Token]:
    """The terms that say something."""
    return [term for term in terms if term.kind not in SILENT]


def mentions(terms: Sequence[Token]) -> frozenset[object]:
    """The territories and the counts among the terms."""
    return frozenset([term.value for term in terms if term.kind in LANDS or term.kind == COUNT])


def stray_runs(terms: Sequence[Token]) -> list[range]:
    """Where the runs of words stand that are no part of an order. `New` may begin one: `New Ginea`."""
    runs: list[range] = []
    for at, term in enumerate(terms):
        if term.kind in STRAY or (term.text == "new" and at + 1 < len(terms) and terms[at + 1].kind == WORD):
            runs.append(range(runs.pop().start if runs and runs[-1].stop == at else at, at + 1))
    return runs


def ends_openly(text: str) -> bool:
    """Whether a text ends in a word that no sentence does, such as `from`, `the` or `not`."""
    kind, _ = vocabulary().phrases.get(text.rpartition(" ")[2].lower().replace("’", "'"), (WORD, None))
    return kind in _OPEN
