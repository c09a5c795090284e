"""A document as plain text: within 72 columns, with no alignment, and with nothing to read as an order."""

import re
import textwrap
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from pbmserv.engine.notation.protocol import Notation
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
from pbmserv.reports.guard import BAR, is_inert

WIDTH = 72
# A sentence may break so that one piece looks like an order; a narrower wrap nearly always cures it.
_WIDTHS_TRIED = (WIDTH, 66, 60, 54)
_DEEPEST_INDENT = 8
_FITS = rf"\S.{{0,{WIDTH - len(BAR) - 3}}}"
# The spaces of `Middle East (mid, 3)` are the last at which a line is broken.
_BETWEEN_NAMES = r"(?<!\([a-z]{3},)(?! \([a-z]{3}[,)])(?:(?<![a-z])|(?! [A-Z]))"
_LINE_OF_AN_ITEM = re.compile(rf"{_FITS}$|{_FITS}(?= ){_BETWEEN_NAMES}|{_FITS}(?= )|{_FITS}")


def as_text(document: Document, notation: Notation[Any]) -> str:
    sections = [_prose(document.title, notation)]
    sections += ["\n".join(_pieces(block, notation)) for block in document.blocks]
    return "\n\n".join(filter(None, sections)) + "\n"


def _pieces(block: Block, notation: Notation[Any]) -> Iterator[str]:
    match block:
        case Heading():
            yield _prose(f"== {block.text} ==", notation)
        case Paragraph() | Callout() | SmallPrint():
            yield _prose(block.text, notation)
        case Bullets():
            yield from (_item(item.text) for item in block.items)
        case Table():
            yield from (_item(row.sentence) for row in block.rows)
        case Link():
            yield _prose(f"{block.label}:", notation)
            yield block.url if is_inert(block.url, notation) else BAR + block.url
        case Verbatim():
            yield from map(_barred, block.lines)


@lru_cache(2048)
def _prose(text: str, notation: Notation[Any]) -> str:
    for width in _WIDTHS_TRIED:
        lines = _wrapped(" ".join(text.split()), width, "", "")
        if all(is_inert(line, notation) for line in lines):
            return "\n".join(lines)
    return _barred(text)


@lru_cache(1024)
def _item(text: str) -> str:
    """Lists hold nearly all that differs from mail to mail, so their bullet is the bar, and none is tried."""
    return BAR + f"\n{BAR}  ".join(_LINE_OF_AN_ITEM.findall(" ".join(text.split())))


def _barred(text: str) -> str:
    line = " ".join(text.splitlines()).rstrip()
    indent = " " * min(len(line) - len(line.lstrip(" ^")), _DEEPEST_INDENT)
    return "\n".join(_wrapped(line, WIDTH, BAR, BAR + indent)) or BAR.rstrip()


def _wrapped(text: str, width: int, first: str, later: str) -> list[str]:
    if len(first) + len(text) <= width:
        return [first + text] if text else []
    return textwrap.wrap(text, width, initial_indent=first, subsequent_indent=later, break_on_hyphens=False)
