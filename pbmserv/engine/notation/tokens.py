"""Splits a cleaned line into tokens."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Final

from msgspec import Struct

from pbmserv.engine.notation.cleaning import letters_of
from pbmserv.engine.notation.grammar import Grammar
from pbmserv.engine.notation.spelling import PlaceNames

MOST_DIGITS = 6

# The kinds that grammar/common.lark declares.
TERRITORY: Final = "TERRITORY"
SEA: Final = "SEA"
PLAYER: Final = "PLAYER"
COUNT: Final = "COUNT"
ARROW: Final = "_ARROW"
# Those that only grammar/english.lark has: `Peru's`, and `Atlantic`, whose value is the seas so called.
OWNER: Final = "OWNER"
OCEAN: Final = "OCEAN"
BACK_ARROW: Final = "_BACK_ARROW"
# The kinds that no order has.
WORD: Final = "word"
BAD_NUMBER: Final = "bad number"
STOP: Final = "stop"
DECORATION: Final = "decoration"
MARK: Final = "mark"

_DASHES = "\\-\u2010-\u2015\u2212"
# The private characters are where Wingdings keeps its arrows.
_HEADS = ">→↦↣⇒⇛⇢⇨⇾⟶⟹⟼➔➙-➯➱-➾⭢⮕▶►»›\uf0e0\uf0e8\U0001f812\U0001f86a\U0001f87a"
_SCANS = (
    # A mail program puts a link's address in angle brackets, after its words.
    ("link", r"<(?:https?://|mailto:|tel:)[^\s<>]*+>"),
    ("address", r"(?:https?://|www\.)\S+|\w[\w.+-]{0,63}@[\w-]{1,63}\.\w\S*"),
    ("moment", r"\d{1,2}(?::\d\d|st|nd|rd|th|[ap]m)\b"),
    ("number", r"\d+(?:[.,'’/⁄]\d+)*"),
    ("initials", r"(?:[a-z]\.){2,4}+"),
    ("word", r"(?<=\d)[àè]|[^\W\d_]+(?:['’][^\W\d_]+)?"),
    ("smiley", r"(?:[:;]-?[()]|(?<!\S)[:;]-?[dp]|<3)(?!\S)"),
    ("back", f"[<←⇐⟵⬅][{_DASHES}=]*+"),
    ("arrow", f"[{_DASHES}=]*+[{_HEADS}]+"),
    ("dash", f"[{_DASHES}]++(?!=)"),
    ("stop", r"[,;]|[.!]*+\?[.!?]*+|[.!]++(?!\S)"),
    ("mark", f"[{_DASHES}=]+|[.!]+|\\S"),
)
_PLAIN_KINDS = {
    "link": DECORATION,
    "address": WORD,
    "moment": WORD,
    "smiley": DECORATION,
    "back": BACK_ARROW,
    "stop": STOP,
}
# Without its font, a Wingdings arrow shows as one of these letters.
_ARROW_WORDS = frozenset({"to", "à", "è"})
_DECORATIONS = frozenset("*_`\"'“”„‘’•·‣⁃§")
_NAMES_ONLY_IN_CAPITALS = frozenset({"us"})
_MOST_TOKENS_A_NAME = 6
_WORDS_REMEMBERED = 8192


class Token(Struct, frozen=True, gc=False):
    """A word, number or sign, its `text` in lower case. An arrow's value is whether it has a head."""

    kind: str
    value: object
    text: str
    start: int
    end: int


class Tokeniser:
    def __init__(self, grammar: Grammar, place_names: PlaceNames) -> None:
        self._keywords = grammar.keywords
        self._place_names = place_names
        scans = [*((kind, rf"(?:{pattern})\b") for kind, pattern in grammar.patterns.items()), *_SCANS]
        if place_names.odd:
            # After addresses, which may begin with a name.
            scans.insert(scans.index(_SCANS[2]), ("odd", place_names.odd.pattern))
        self._scanner = re.compile(
            "|".join(f"(?P<{name}>{pattern})" for name, pattern in scans), re.IGNORECASE
        )
        self.word = lru_cache(_WORDS_REMEMBERED)(self._lone_token)
        self._classified = lru_cache(_WORDS_REMEMBERED)(self._classify)

    def tokens(self, line: str) -> list[Token]:
        found = []
        may_join = False
        for match in self._scanner.finditer(line):
            kind, value, text, joins = self._classified(match.lastgroup, match[0])
            may_join |= joins
            found.append(Token(kind, value, text, *match.span()))
        return self._joined(found, line) if may_join else found

    def _lone_token(self, word: str) -> Token:
        tokens = self.tokens(word)
        return tokens[0] if len(tokens) == 1 else Token(WORD, word, word, 0, len(word))

    def _classify(self, scan: str, typed: str) -> tuple[str, object, str, bool]:
        """A token's kind, value and text, and whether it may be only a piece of a name or an arrow."""
        if scan == "odd" and (odd := self._place_names.odd):
            # A name that leaves a doubt is withheld: it is a word whose value is the names.
            code = odd.code_of(typed)
            return TERRITORY if code else WORD, code or odd, typed.lower(), False
        text = letters_of(typed) if scan == "initials" else typed.lower().replace("’", "'")
        kind, value = self._word(text, typed) if scan in ("word", "initials") else self._sign(scan, text)
        return kind, value, text, text == ">" or text in self._place_names.beginnings

    def _sign(self, scan: str, text: str) -> tuple[str, object]:
        if scan == "number":
            return (COUNT, int(text)) if text.isdecimal() and len(text) <= MOST_DIGITS else (BAD_NUMBER, text)
        if scan in ("arrow", "dash"):
            return ARROW, scan == "arrow"
        if scan == "mark":
            is_picture = text in _DECORATIONS or unicodedata.category(text[0]) in ("So", "Sk", "Co")
            return self._keywords.get(text, DECORATION if is_picture else MARK), text
        return _PLAIN_KINDS.get(scan, scan), text

    def _word(self, text: str, typed: str) -> tuple[str, object]:
        if text in _ARROW_WORDS:
            return ARROW, False
        # A stored map keeps its codes, whatever keywords a later release adds.
        if text in self._keywords and text not in self._place_names.map.territories:
            return self._keywords[text], text
        if text in _NAMES_ONLY_IN_CAPITALS and not typed.isupper():
            return WORD, text
        if place := self._place(text, self._place_names.codes):
            return place
        return (OCEAN, self._place_names.oceans[text]) if text in self._place_names.oceans else (WORD, text)

    def _place(self, text: str, names: Mapping[str, str]) -> tuple[str, str] | None:
        bare = text.removesuffix("'s")
        code = names.get(bare if bare.isascii() else letters_of(bare))
        if code is None:
            return None
        return (
            SEA if code not in self._place_names.map.territories else TERRITORY if bare == text else OWNER,
            code,
        )

    def _joined(self, tokens: Sequence[Token], line: str) -> list[Token]:
        """Makes one token of a name of several words, and of an arrow with a space in it."""
        joined: list[Token] = []
        position = 0
        while position < len(tokens):
            token = tokens[position]
            length, place = self._name_at(tokens, position)
            # In `CARDS sib mid East Africa` there is no Mid East.
            if place and token.kind == TERRITORY and self._name_at(tokens, position + length - 1)[1]:
                length, place = 1, None
            if place:
                end = tokens[position + length - 1].end
                token = Token(*place, line[token.start : end].lower(), token.start, end)
            elif token.text == ">" and joined and joined[-1].text in ("-", "--", "–", "—", "="):
                token = Token(ARROW, True, "->", joined.pop().start, token.end)
            joined.append(token)
            position += length
        return joined

    def _name_at(self, tokens: Sequence[Token], position: int) -> tuple[int, tuple[str, str] | None]:
        """The longest name of several tokens that starts here: `North-West Territory`, `W. Europe`."""
        longest: tuple[int, tuple[str, str] | None] = (1, None)
        letters = tokens[position].text
        if letters in self._place_names.beginnings:
            for length, token in enumerate(tokens[position + 1 : position + _MOST_TOKENS_A_NAME], 2):
                if token.text in ("-", "."):
                    continue
                if not token.text[0].isalpha():
                    break
                letters += token.text
                if place := self._place(letters, self._place_names.names):
                    longest = length, place
                elif letters not in self._place_names.beginnings:
                    break
        return longest
