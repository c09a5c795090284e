"""A line that somebody sent, with its origin: whether he typed it, or it was quoted or added for him."""

import re
from collections.abc import Iterable, Sequence
from enum import Enum
from itertools import takewhile

from msgspec import Struct

SIGNATURE_MARK = "-- "
# No line that begins with this is read.
BAR = "| "
# The first and the last line of every mail of the server's. It is too short to be wrapped.
OWN_MARK = f"{BAR}pbmserv"
# Text that came in no mail is not cleaned, so its mark may be a wide one, or follow invisible characters.
_QUOTE_MARK = re.compile(r"[\s\u200b-\u200f\u202a-\u202e\u2060-\u206f\ufeff]*+[>\uff1e\ufe65]")
# On a line of its own however it is spelt, or in capitals after the last words.
END_PRESS = re.compile(r"(?:\s*(?i:end[ _-]?press)|([^|].*) ENDPRESS)[\s.!]*$")


class Origin(Enum):
    """Who put a line in a mail: its sender, or his mail program. Held mail stores these values."""

    TYPED = "typed"
    # Quoted line by line. Its text begins with `>`, also where the mark was an HTML blockquote.
    MARKED_QUOTE = "marked quote"
    # Attributions, all below an "Original Message" header, and a copy of the server's own mail.
    UNMARKED_QUOTE = "unmarked quote"
    SIGNATURE = "signature"
    # Past the last `| ` line of an unmarked copy of the server's own mail, so perhaps typed under it.
    BELOW_QUOTE = "below quote"


class BodyLine(Struct, frozen=True, array_like=True, gc=False):
    text: str
    origin: Origin = Origin.TYPED

    @property
    def is_typed(self) -> bool:
        return self.origin is Origin.TYPED

    @property
    def is_new(self) -> bool:
        """Whether it is no part of a quote."""
        return self.origin in (Origin.TYPED, Origin.SIGNATURE)

    @property
    def is_set_aside(self) -> bool:
        """Whether it is a signature or an unmarked quote. A marked one may be half of a wrapped arrow."""
        return self.origin not in (Origin.TYPED, Origin.MARKED_QUOTE)


def by_its_mark(text: str) -> BodyLine:
    """A typed line, or a quoted one if it begins with `>`. Nothing else tests for that mark."""
    mark = _QUOTE_MARK.match(text)
    return BodyLine(f">{text[mark.end() :]}", Origin.MARKED_QUOTE) if mark else BodyLine(text)


def with_our_mail_quoted(lines: Sequence[BodyLine]) -> Sequence[BodyLine]:
    """Makes a quote of a copy of the server's mail that has neither quote marks nor a heading.

    It reaches to the last mark, since a player's words within it may hold one too. A copy that has lost its
    end reaches to its last bar. One that was pasted into press is meant to be read, so it only gets bars.
    """
    barred = [at for at, line in enumerate(lines) if line.text.lstrip().startswith("|")]
    marks = [at for at in barred if lines[at].text.strip(BAR) == OWN_MARK.strip(BAR)]
    own = list(takewhile(lambda at: lines[at].is_new, marks))
    if not own:
        return lines
    # Words of ours, such as "Ann writes:", may have been taken for the heading of a quote.
    if len(own) % 2 and not len(marks) % 2:
        own = marks[: len(own) + 1]
    start, end = own[0], (own if len(own) > 1 else [at for at in barred if lines[at].is_new])[-1] + 1
    is_in_press = any(map(END_PRESS.match, typed(lines[end:])))
    return (*lines[:start], *map(_barred if is_in_press else _quoted, lines[start:end]), *lines[end:])


def _quoted(line: BodyLine) -> BodyLine:
    return line if line.origin is Origin.MARKED_QUOTE else BodyLine(line.text, Origin.UNMARKED_QUOTE)


def _barred(line: BodyLine) -> BodyLine:
    return line if not line.is_typed or line.text.lstrip()[:1] in ("", "|") else BodyLine(BAR + line.text)


def lines_of(text: str) -> list[BodyLine]:
    """The lines of a text that came in no mail, and so has no signature, and no quote under a heading."""
    return list(with_our_mail_quoted(list(map(by_its_mark, text.splitlines()))))


def typed(lines: Iterable[BodyLine]) -> list[str]:
    return [line.text for line in lines if line.is_typed]


def length_of(lines: Iterable[BodyLine]) -> int:
    return sum(len(line.text) + 1 for line in lines)
