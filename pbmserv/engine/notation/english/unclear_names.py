"""Asks for the code where an order on a player's map has a name that will not do, such as `12` or `To`."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import combinations, islice, pairwise, product
from typing import NamedTuple

from pbmserv.engine.notation.cleaning import shortened
from pbmserv.engine.notation.english.terms import vocabulary
from pbmserv.engine.notation.odd_names import OddNames, key_of
from pbmserv.engine.notation.spelling import PlaceNames
from pbmserv.engine.notation.statements import UNCLEAR_NAME, Doubt, Intent, Meaning, Mend, is_bare
from pbmserv.engine.notation.tokens import WORD, Token

# What a text orders, if it is nothing but orders.
Reread = Callable[[str], tuple[Meaning, ...]]

_MOST_TOKENS = 24
_MOST_TOKENS_A_NAME = 5
_MOST_NAMES = 4
_MOST_TRIES = 16
_MOST_MENDS = 4
_OF_TALK = frozenset({WORD, "_OTHER", "_HAS", "_SAID", "_LABEL", "_LATER"})
_PUNCTUATED = re.compile(r"[^\W\d_]++(?:[/&_.'’-]++[^\W\d_]++)++")


class _Span(NamedTuple):
    """Words that may be meant for one of these territories. They are its name, or look like it."""

    start: int
    end: int
    codes: tuple[str, ...]
    is_name: bool


def doubt_of_names(tokens: Sequence[Token], line: str, names: PlaceNames, reread: Reread) -> Doubt | None:
    """The doubt about a line that would be orders if some of its words were taken for territories."""
    if names.odd is None or len(tokens) > _MOST_TOKENS:
        return None
    spans = sorted({*_unclear(tokens, line, names.odd), *_misspelt(tokens, line, names)})[: 2 * _MOST_NAMES]
    if not spans or _has_talk(tokens, spans):
        return None
    mends: dict[Mend, Sequence[_Span]] = {}
    any_code = next(iter(names.map.territories))
    for chosen in islice(_choices(spans), _MOST_TRIES):
        if mends and len(chosen) < len(next(iter(mends.values()))):
            break
        for codes in islice(product(*(span.codes or (any_code,) for span in chosen)), _MOST_MENDS):
            meanings = reread(_respelt(line, chosen, codes))
            if meanings and all(map(_names_a_place, meanings)):
                mends.setdefault(Mend(meanings), chosen)
    # The tokeniser has kept some words from being read, and they must not then pass for talk.
    withheld = [
        span for span in spans if any(_is_withheld(each) and each.start == span.start for each in tokens)
    ]
    chosen = next(iter(mends.values()), withheld)
    return _doubt(chosen, line, tuple(mends)[:_MOST_MENDS]) if chosen else None


def _doubt(spans: Sequence[_Span], line: str, mends: tuple[Mend, ...]) -> Doubt:
    span = min(spans, key=lambda span: span.is_name)
    typed = shortened(line[span.start : span.end], 30)
    if not span.is_name:
        offered = mends if all(each.codes for each in spans) else ()
        return Doubt(
            "no-territory",
            f'no territory "{typed}"',
            offered,
            "did you mean {}?",
            "use a code from your report",
        )
    why = "several territories have it" if len(span.codes) > 1 else "it has another meaning there"
    advice = f"write the code: {', '.join(' or '.join(each.codes[:_MOST_MENDS]) for each in spans)}"
    cause = f'the name "{typed}" cannot stand in an order, since {why}'
    return Doubt(UNCLEAR_NAME, cause, mends, "write the code, as in {}", advice)


def _is_withheld(token: Token) -> bool:
    return isinstance(token.value, OddNames)


def _unclear(tokens: Sequence[Token], line: str, odd: OddNames) -> Iterator[_Span]:
    for at, first in enumerate(tokens):
        if _is_withheld(first):
            meant = odd.candidates(first.text)
            yield _Span(first.start, first.end, meant, bool(meant))
        elif first.text[0].isalnum() and odd.unclear:
            for last in tokens[at : at + _MOST_TOKENS_A_NAME]:
                if last.text[-1].isalnum() and (
                    codes := odd.unclear.get(key_of(line[first.start : last.end]))
                ):
                    yield _Span(first.start, last.end, codes, True)


def _misspelt(tokens: Sequence[Token], line: str, names: PlaceNames) -> Iterator[_Span]:
    """Near misses of names such as `Rath/Heumar`, whose marks would else part the sentence."""
    unknown = {token.start for token in tokens if token.kind == WORD and not _is_withheld(token)}
    for found in _PUNCTUATED.finditer(line, 0, tokens[-1].end if tokens else 0):
        if found.start() in unknown and (codes := names.suggestions(found[0])):
            yield _Span(*found.span(), codes, False)


def _has_talk(tokens: Sequence[Token], spans: Sequence[_Span]) -> bool:
    others = [token for token in tokens if not any(span.start <= token.start < span.end for span in spans)]
    return any(term.kind in _OF_TALK for term in vocabulary().terms(others))


def _names_a_place(meaning: Meaning) -> bool:
    return bool(meaning.places) if isinstance(meaning, Intent) else not is_bare(meaning)


def _choices(spans: Sequence[_Span]) -> Iterator[Sequence[_Span]]:
    """Each way to choose spans that do not overlap, the most first."""
    for count in range(min(len(spans), _MOST_NAMES), 0, -1):
        for chosen in combinations(spans, count):
            if all(before.end <= after.start for before, after in pairwise(chosen)):
                yield chosen


def _respelt(line: str, spans: Sequence[_Span], codes: Sequence[str]) -> str:
    for span, code in reversed(list(zip(spans, codes, strict=True))):
        line = f"{line[: span.start]}{code}{line[span.end :]}"
    return line
