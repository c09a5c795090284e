"""Tells words that try to be an order, which are refused, from talk, which is passed over.

The patterns here are of a sketch's letters: see `sketches`.
"""

import re
from collections.abc import Sequence
from functools import cached_property

from pbmserv.engine.notation.english import terms as kinds
from pbmserv.engine.notation.english.instructions import is_an_instruction
from pbmserv.engine.notation.english.sketches import VAGUE_COUNTS, Sketch
from pbmserv.engine.notation.english.terms import BREAK, spoken, vocabulary
from pbmserv.engine.notation.grammar import Grammar
from pbmserv.engine.notation.spelling import TypoFinder
from pbmserv.engine.notation.tokens import ARROW, BACK_ARROW, BAD_NUMBER, COUNT, PLAYER, WORD, Token

# No talk looks like this, whoever it is about.
_NOTATION = re.compile(
    r"""t9?a?> | >t | n>n | [nw]9>[nw] | 9[nw]>[nw]   # mid -> ..., foo 4 -> bar
      | t9a?-t | ktt | ^[^oh]*t9$                                  # mid 4 to egy, cards sib mid
    """,
    re.VERBOSE,
)
_COUNTED_PLACE = re.compile(
    r"""9 a* [wnd]? a* [i-]{1,2} w? t                 # 3 blokes in Brazil
      | t [wi\-?adu]{0,3} 9 | 9 [?an]* t | 9 w 9 i t | ^9wt$              # Brazil is to get 3
      | [vud] .{0,6} (?: t.{0,8}9 | 9.{0,8}t )        # send my best 3 men at once to Brazil
    """,
    re.VERBOSE,
)
_UNCOUNTED = re.compile(
    r"""^ \?* [uv]? a? v [a?ki-]* t | ^ \?* v w [i-] t  # attack Egypt, put something in Peru
      | [tn] a? [uv] [ai-]* t | ^ t w? t $              # Peru attacks Brazil, Peru smashes Brazil
      | (?: ^ [?w]? [uv]? a* i? | [vu] [aw]? [i-]? ) t [i-] t  # from Peru to Brazil
      | [tk] k t | [tk] [tk] k | v k t | ^ ttt $        # sib mid jok
    """,
    re.VERBOSE,
)
_MISSPELT = re.compile(
    r"""^ [?uva]* (?: n i? 9 | 9 a* [i-]? n ) a? $    # mdi 5, put 3 in Brasil
      | [nw]9-n | n9-[nw] | 9a*in-n | n-ni?9 | ^ [tn]-[tn] $
      | v [a9]* [i-]? n i [9tn] | ^ \?* v [i-]? n $   # attack Brasil with 3
      | ^ \?* v a? 9 a* [i-] [nw]{0,2} $              # put 3 in Narnia
      | ^ [uv] 9 a* i [nw]+ - [nw]+ $ | [vk] [tnw]? [tnk] [tnk]
    """,
    re.VERBOSE,
)
_SCATTERED = re.compile(r"[tn],i?9a*(?:,?[i-]?[tn])?|9a*,[i-]?n")
_MAY_BE_A_PLACEMENT = re.compile(r"[nw]{1,2}9|9a*i[nw]")
_MAY_BE_AN_ATTACK = re.compile(r"\?*[wu]{1,2}a?[vu]?[i-]?t(?:it)?|.*a[vu]t")
_IDLE = (
    kinds.SILENT
    | (kinds.PREPOSITIONS - {ARROW, BACK_ARROW})
    | {WORD, BREAK, "_AND", "_THEN", "_SO", "_BECAUSE", "_GREETING", "_THAT", "_BE", "_HAVE", "_HAS", "_SAID"}
    | {
        "_OTHER",
        "_ASKING",
        "_MEASURE",
        "_TIME",
        "_LABEL",
        "_IDIOM",
        "_SOME",
        "_NEW",
        "_BEST",
        "_THERE",
        "_YES",
    }
)
_IDLE_FIGURES = _IDLE - kinds.PREPOSITIONS | {COUNT, BAD_NUMBER}
_MOST_WORDS_OF_A_SUSPECT = 7
_EVERYDAY_VERBS = ("attack", "move")


class AttemptDetector:
    def __init__(self, grammar: Grammar) -> None:
        self._grammar = grammar
        starts = grammar.expected(())
        self.openers = {word for word, kind in grammar.keywords.items() if kind in starts} - {"all"}
        self._opener_letters = [sorted(word) for word in self.openers]
        self._opener_typos = TypoFinder(sorted(self.openers))

    @cached_property
    def word_typos(self) -> TypoFinder:
        """Finds the keyword, verb or preposition that a word nearly is."""
        wanted = kinds.STRONG_VERBS | {"SEND", "_FROM", "_WITH", "_TO", "_UNITS", "_REST", "_ALL"}
        words = (word for word, (kind, _) in vocabulary().phrases.items() if kind in wanted and len(word) > 3)
        return TypoFinder(word for word in dict.fromkeys((*self._grammar.keywords, *words)) if word.isalpha())

    def is_plain_talk(self, terms: Sequence[Token], line: str) -> bool:
        """Whether a sentence has no word that could make it an order or bear on one. Most talk is so."""
        found = {term.kind for term in terms}
        if found <= _IDLE:
            first = terms[0]
            may_be_a_keyword = first.text in self.openers or self._misspells_keyword(
                line[first.start : first.end], "w"
            )
            return not may_be_a_keyword and (len(terms) > 4 or "_TO" not in found)
        if len(terms) <= 4 or not found <= _IDLE_FIGURES:
            return False
        return next(term.kind for term in spoken(terms) if term.kind != BREAK) != COUNT

    def is_attempt(self, sketch: Sketch, is_alone: bool, is_listed: bool) -> bool:
        """`is_alone` if no talk shares its sentence; `is_listed` if a bullet stands before it."""
        words, letters = sketch.words, sketch.letters
        if _NOTATION.search(letters) or (words and is_alone and self._tries_keyword(sketch)):
            return True
        if is_an_instruction(sketch):
            return True
        if not words or not letters.strip("whom?,") or sketch.is_told:
            return _is_nearly_one_word(sketch)
        if "t" in letters and "9" in letters and _COUNTED_PLACE.search(letters):
            return True
        if "m" in letters or sketch.has("_LATER"):
            return False
        if letters in ("t", "-t"):
            return is_alone and (is_listed or words[-1].text == words[-1].value)
        letters = re.sub("n+", "n", letters)
        if _UNCOUNTED.search(letters) or sketch.kinds == {"NAVY"} or _is_nearly_one_word(sketch):
            return True
        if sketch.has("_NEGATION") and "9" not in letters:
            return False
        is_vague = any(word.text in VAGUE_COUNTS for word in words) and not re.search("[vi]", letters)
        return (not is_vague and bool(_MISSPELT.search(letters))) or (is_alone and self._is_slip(sketch))

    def _is_slip(self, sketch: Sketch) -> bool:
        """True of `xyz 5` and `atack Egypt`."""
        first = sketch.words[0]
        if first.kind != WORD or not first.text.isalpha():
            return False
        if re.fullmatch(r"[nw]i?t(?:it)?", sketch.letters):
            return len(first.text) > 4 and bool(self.word_typos.near(first.text))
        return sketch.letters == "w9" and len(first.text) == 3

    def _tries_keyword(self, sketch: Sketch) -> bool:
        """True of `SAIL there`, `CRADS sib mid jok` and `stack n1`, but not of `Standing by` or `Engage!`."""
        words, letters, line = sketch.words, sketch.letters, sketch.line
        first = words[0]
        typed = line[first.start : first.end]
        if first.text not in self.openers:
            return first.kind == WORD and self._misspells_keyword(typed, letters)
        if typed.isupper() and not line.isupper():
            return True
        if first.text in _EVERYDAY_VERBS or first.kind in kinds.WHOLE_ORDERS or set(letters) & set("om"):
            return False
        if len(words) == 1:
            return len(sketch.terms) == 1 and line[first.end : first.end + 1] != "!"
        # Mostly order words. A capital suggests a sentence, unless the unknown word may be a player's name.
        keywords = self._grammar.keywords
        pairs = zip(words, letters, strict=True)
        unknown = sum(letter in "whd," and word.text not in keywords for word, letter in pairs)
        benefit = not typed.istitle() or PLAYER in self._grammar.expected((keywords[first.text],))
        is_mostly_known = unknown < len(letters.replace("i", "")) // 2 + benefit
        return not unknown or (sketch.terms[0] is first and is_mostly_known)

    def _misspells_keyword(self, typed: str, letters: str) -> bool:
        if not 2 < len(typed) < 12:
            return False
        if len(letters) > 1:
            is_of_orders = not set(letters[1:]) & set("whomd") and bool(set("tk") & set(letters))
            return is_of_orders and len(typed) > 3 and bool(self._opener_typos.near(typed.lower()))
        # `Wiat` is a typo, but `Walt` and `Ned` are signing their mail.
        if typed.isupper():
            return bool(self._opener_typos.near(typed.lower()))
        is_jumbled = len(typed) > 3 and sorted(typed.lower()) in self._opener_letters
        return is_jumbled and bool(self._opener_typos.near(typed.lower()))


def _is_nearly_one_word(sketch: Sketch) -> bool:
    """True of `end my turn quickly` and `no moves for the present`, where only a word or two is strange."""
    words = sketch.words
    if not 1 < len(words) <= 4 or set("oh") & set(sketch.letters):
        return False
    return words[0].kind in ("STILL", "PASS", "CLEAR", "END") and " " in words[0].text


def is_scattered(sketch: Sketch) -> bool:
    """Whether a sentence has an order's pieces in different parts: `Peru, with 4`, `4 to protect Peru`."""
    if _SCATTERED.fullmatch(sketch.letters):
        return True
    return "9" in sketch.letters and not sketch.has(WORD, "_GREETING") and is_an_instruction(sketch)


def may_be_a_placement(sketch: Sketch) -> bool:
    """True of `Narnia 3`, which is a placement among orders, but an address in a signature."""
    is_small = all(len(word.text) <= 2 for word in sketch.words if word.kind == COUNT)
    return is_small and bool(_MAY_BE_A_PLACEMENT.fullmatch(sketch.letters)) and _is_plain(sketch)


def may_be_an_attack(sketch: Sketch) -> bool:
    """True of `flatten Peru` and `then I want Peru`, which may be boasts, but not of `Peru is next`."""
    is_told = sketch.is_told and sketch.terms[0].text not in ("let's", "lets")
    if "t" not in sketch.letters or len(sketch.words) > _MOST_WORDS_OF_A_SUSPECT or is_told:
        return False
    if sketch.has("_BE", "_GREETING", "_TIME", "_LATER", "_IDIOM", "_SORRY"):
        return False
    is_a_step = any(
        term.kind in ("_THEN", "_WISH", "_AGAINST", "_TO", "_ROLL") or term.text in ("let's", "lets")
        for term in sketch.terms
    )
    is_a_command = bool(_MAY_BE_AN_ATTACK.fullmatch(sketch.letters)) and _is_plain(sketch)
    return len(sketch.words) == 1 or is_a_step or is_a_command


def _is_plain(sketch: Sketch) -> bool:
    """Whether its other words are all unknown ones, and so may be a name or a verb."""
    pairs = zip(sketch.words, sketch.letters, strict=True)
    return sketch.terms[0].kind != "_ARTICLE" and all(
        word.kind == WORD for word, mark in pairs if mark == "w"
    )
