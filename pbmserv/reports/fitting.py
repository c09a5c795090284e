"""Keeps a mail with pictures within its size. The words are never cut: after a wild turn the map shrinks."""

from io import BytesIO
from typing import Any

from msgspec.structs import replace

from pbmserv.engine.maps import GameMap, load_map
from pbmserv.engine.notation.protocol import Notation
from pbmserv.notices import MapSheet, Notice, maps_in
from pbmserv.prose.document import Document, Picture
from pbmserv.reports.html import as_html
from pbmserv.reports.text import as_text

LARGEST_REPORT = 150 * 1024
LARGEST_ON_A_LARGE_MAP = 290_000
_MOST_USUAL_TERRITORIES = 50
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


def fitted(document: Document, notation: Notation[Any], most_bytes: int) -> Document:
    pictures = [block for block in document.blocks if isinstance(block, Picture)]
    if not pictures:
        return document
    words = len(as_text(document, notation)) + len(as_html(document, notation))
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
