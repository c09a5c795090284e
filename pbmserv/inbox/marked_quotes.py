"""Drops a quote that is marked with `>`, all but the few lines that the sender may have typed himself."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from pbmserv.prose.lines import BodyLine, Origin

# It stays in a quote's place, so that what stands above and below is not joined as one wrapped order.
_BARE_MARK = BodyLine(">", Origin.MARKED_QUOTE)
_LONGEST_WRAPPED_ORDER = 2000
_LONGEST_ORDER = 120
_OWN_COUNT = re.compile(r"[^,;.\d]*+\d")
# Below a line this long, a mail program may have put the rest of it.
_NARROWEST_WRAP = 50
_MOST_STRAY_LINES = 60
# The server's own examples, lists, headings and title, and an older quote.
_NEVER_TYPED = re.compile(r"[|>]|\* |==|[^\d>]*: board \d+, turn \d+$")


def without_marked_quotes(lines: Sequence[BodyLine]) -> Iterator[BodyLine]:
    """Keeps the end of an arrow that was wrapped, and sets aside what may have been typed behind a mark."""
    above, is_within_quote, is_top, room = BodyLine(""), False, True, _MOST_STRAY_LINES
    for is_quote, group in groupby(lines, key=lambda line: line.origin is Origin.MARKED_QUOTE):
        run = list(group)
        if not is_quote:
            above = run[-1]
            is_within_quote |= any(line.origin is Origin.UNMARKED_QUOTE for line in run)
            yield from run
            continue
        rest = list(_first_sentence(run)) if _may_be_wrapped(above, run, is_within_quote) else []
        strays = list(_strays(run[len(rest) :], is_top))[:room]
        yield from (*(rest or [_BARE_MARK]), *strays)
        room -= len(strays)
        if len(rest) < len(run):
            is_within_quote, is_top = True, False


def _may_be_wrapped(above: BodyLine, run: Sequence[BodyLine], is_within_quote: bool) -> bool:
    """Whether a `>` may be an arrow's head. Between the lines of a quote, it needs its shaft above it."""
    text = above.text.rstrip() if above.is_typed else ""
    if text.endswith(("-", "=", "–", "—")):
        return True
    return bool(text) and len(run) == 1 and not is_within_quote and not _OWN_COUNT.match(run[0].text)


def _first_sentence(quote: Sequence[BodyLine]) -> Iterator[BodyLine]:
    room = _LONGEST_WRAPPED_ORDER
    for line in quote:
        if (room := room - len(line.text) - 1) < 0:
            return
        yield line
        if not line.text.rstrip().endswith(("-", "=")):
            return


def _strays(quote: Sequence[BodyLine], is_top: bool) -> Iterator[BodyLine]:
    """The first paragraph of a quote, and each later line that stands alone.

    The server's own lines are among them, but a quote's lines are at most named, and never carried out.
    """
    above = ""
    for line in quote:
        text = line.text[1:].strip()
        is_ours = bool(_NEVER_TYPED.match(text))
        is_top = is_top and not is_ours and bool(text or not above)
        is_prose = max(len(above), len(text)) >= _NARROWEST_WRAP or "(" in text or text.endswith(":")
        if text and (is_top or not (is_ours or is_prose or above == "|")):
            yield BodyLine(text[:_LONGEST_ORDER], Origin.UNMARKED_QUOTE)
        above = text
