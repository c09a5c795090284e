"""Keeps a mail within its size. No fact is cut: long names give way to codes, and then the map shrinks."""

import re
from binascii import b2a_qp
from collections import Counter
from io import BytesIO
from typing import Any

import msgspec
from msgspec.structs import replace

from pbmserv.engine.maps import GameMap, load_map
from pbmserv.engine.notation.protocol import Notation
from pbmserv.notices import MapSheet, Notice, maps_in
from pbmserv.prose.document import Block, Document, Picture, SmallPrint
from pbmserv.reports.html import as_html
from pbmserv.reports.text import as_text

LARGEST_REPORT = 150 * 1024
LARGEST_ON_A_LARGE_MAP = 290_000
_MOST_USUAL_TERRITORIES = 50
# Gmail clips a mail whose HTML passes 102 KB.
_LARGEST_HTML = 92_000
# Past this, text and HTML together leave too little for a map that can be read.
_MOST_WORDS = 135_000
_LONGEST_NAME_KEPT = 8
_BY_CODES = SmallPrint(
    "This mail would be too long with the map's names, so it calls territories by their codes."
)
# For headers, the boundaries of parts and a postscript.
_WRAPPING = 3 * 1024
_QUOTED_PRINTABLE = 1.08
_BASE64 = 78 / 57
_SCALES = (0.92, 0.84, 0.76, 0.68, 0.6, 0.5, 0.4)


def largest_report(game_map: GameMap) -> int:
    return LARGEST_ON_A_LARGE_MAP if len(game_map.territories) > _MOST_USUAL_TERRITORIES else LARGEST_REPORT


def largest_mail(notice: Notice) -> int:
    """Past this size, a mail leaves without its pictures."""
    if isinstance(notice, MapSheet):
        return LARGEST_ON_A_LARGE_MAP
    return max((largest_report(load_map(key)) for key in maps_in(notice)), default=LARGEST_REPORT)


def by_codes_if_long(document: Document, notation: Notation[Any], game_map: GameMap) -> Document:
    """Only a player's map has names enough, and long enough, to need this."""
    if game_map.source is None:
        return document
    text, html = _sizes(document, notation)
    if html <= _LARGEST_HTML and text + html <= _MOST_WORDS:
        return document
    uses = Counter(land.name for land in game_map.territories.values())
    codes = {
        land.name: code.upper()
        for code, land in game_map.territories.items()
        if uses[land.name] == 1 and len(land.name.encode()) > _LONGEST_NAME_KEPT
    }
    # The longest first, since one name may begin another.
    names = re.compile(rf"(?<!\w)(?:{'|'.join(map(re.escape, sorted(uses, key=len, reverse=True)))})(?!\w)")

    def shortened(part: Any) -> Any:
        match part:
            case str():
                return names.sub(lambda name: codes.get(name[0], name[0]), part)
            case list() | tuple():
                return list(map(shortened, part))
            case msgspec.Struct() if not isinstance(part, Picture):
                return type(part)(*shortened(msgspec.structs.astuple(part)))
        return part

    blocks: list[Block] = shortened(document.blocks)
    return replace(document, blocks=[*blocks, _BY_CODES])


def _sizes(document: Document, notation: Notation[Any]) -> tuple[int, int]:
    """Of the text and of the HTML. In the text, a letter beyond ASCII travels as six bytes or more."""
    return len(b2a_qp(as_text(document, notation).encode())), len(as_html(document, notation))


def fitted(document: Document, notation: Notation[Any], most_bytes: int) -> Document:
    pictures = [block for block in document.blocks if isinstance(block, Picture)]
    if not pictures:
        return document
    words = sum(_sizes(document, notation))
    room = (most_bytes - _WRAPPING - words * _QUOTED_PRINTABLE) / _BASE64
    excess = sum(len(picture.png) for picture in pictures) - room
    if excess <= 0:
        return document
    largest = max(pictures, key=lambda picture: len(picture.png))
    smaller = replace(largest, png=_shrunk(largest.png, len(largest.png) - excess))
    return replace(document, blocks=[smaller if block is largest else block for block in document.blocks])


def _shrunk(png: bytes, budget: float) -> bytes:
    """The picture made smaller, as near to the budget as leaves it legible."""
    from PIL import Image

    original = Image.open(BytesIO(png))
    in_colour = original.convert("RGB")
    for scale in _SCALES:
        size = round(original.width * scale), round(original.height * scale)
        smaller, output = in_colour.resize(size, Image.Resampling.BOX), BytesIO()
        smaller.quantize(palette=original, dither=Image.Dither.NONE).save(output, "PNG")
        if output.tell() <= budget:
            break
    return output.getvalue()
