"""A document as plain text: within 72 columns, with no alignment, between two marks that it is ours."""

import re
import textwrap
from collections.abc import Iterator
from functools import lru_cache

from pbmserv.prose.document import (
    Block,
    Bullets,
    Callout,
    Document,
    Heading,
    Link,
    Paragraph,
    SmallPrint,
    Table,
    Verbatim,
)
from pbmserv.prose.lines import BAR, OWN_MARK

WIDTH = 72
_DEEPEST_INDENT = 8
_FITS = rf"\S.{{0,{WIDTH - len(BAR) - 3}}}"
# The spaces of `Middle East (mid, 3)` are the last at which a line is broken.
_BETWEEN_NAMES = r"(?<!\([a-z]{3},)(?! \([a-z]{3}[,)])(?:(?<![a-z])|(?! [A-Z]))"
_LINE_OF_AN_ITEM = re.compile(rf"{_FITS}$|{_FITS}(?= ){_BETWEEN_NAMES}|{_FITS}(?= )|{_FITS}")


def as_text(document: Document) -> str:
    sections = [_prose(document.title)]
    sections += ["\n".join(_pieces(block)) for block in document.blocks]
    return "\n\n".join(filter(None, (OWN_MARK, *sections, OWN_MARK))) + "\n"


def _pieces(block: Block) -> Iterator[str]:
    match block:
        case Heading():
            yield _prose(f"== {block.text} ==")
        case Paragraph() | Callout():
            yield _prose(block.text)
        case SmallPrint():
            # It names the words that an answer may hold.
            yield _small_print(block.text)
        case Bullets():
            yield from (_item(item.text) for item in block.items)
        case Table():
            yield from (_item(row.sentence) for row in block.rows)
        case Link():
            yield _prose(f"{block.label}:")
            yield block.url
        case Verbatim():
            yield from map(_barred, block.lines)


@lru_cache(2048)
def _prose(text: str) -> str:
    *lines, last = _wrapped(" ".join(text.split()), "", "") or [""]
    # A word such as `done.` would be an order on a line of its own, should a copy lose its marks.
    if lines and last.rstrip(".!").isalpha():
        rest, _, word = lines[-1].rpartition(" ")
        if rest and len(f"{word} {last}") <= WIDTH:
            lines[-1], last = rest, f"{word} {last}"
    return "\n".join([*lines, last])


@lru_cache(256)
def _small_print(text: str) -> str:
    return "\n".join(_wrapped(" ".join(text.split()), BAR, BAR))


@lru_cache(1024)
def _item(text: str) -> str:
    """A list names territories and armies, as orders do, so its bullet is the bar."""
    return BAR + f"\n{BAR}  ".join(_LINE_OF_AN_ITEM.findall(" ".join(text.split())))


def _barred(text: str) -> str:
    line = " ".join(text.splitlines()).rstrip()
    indent = " " * min(len(line) - len(line.lstrip(" ^")), _DEEPEST_INDENT)
    return "\n".join(_wrapped(line, BAR, BAR + indent)) or BAR.rstrip()


def _wrapped(text: str, first: str, later: str) -> list[str]:
    if len(first) + len(text) <= WIDTH:
        return [first + text] if text else []
    return textwrap.wrap(text, WIDTH, initial_indent=first, subsequent_indent=later, break_on_hyphens=False)
