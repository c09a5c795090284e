"""Keeps a mail within its size. No fact is cut: long names give way to codes, and then the map shrinks."""

import re
from binascii import b2a_qp
from collections import Counter
from collections.abc import Mapping
from functools import lru_cache
from io import BytesIO
from typing import Any

import msgspec
from msgspec.structs import replace

from pbmserv.engine.maps import GameMap, load_map
from pbmserv.notices import MapSheet, Notice, maps_in
from pbmserv.prose.document import Block, Document, Picture, SmallPrint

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
_BASE64 = 78 / 57
_ROUNDING = 8
_TIGHT_LEVEL = 7
_SCALES = (1, 0.92, 0.84, 0.76, 0.68, 0.6, 0.5, 0.4)


def largest_mail(notice: Notice) -> int:
    """Past this size, a mail leaves without its pictures."""
    is_large = any(len(load_map(key).territories) > _MOST_USUAL_TERRITORIES for key in maps_in(notice))
    return LARGEST_ON_A_LARGE_MAP if is_large or isinstance(notice, MapSheet) else LARGEST_REPORT


def is_too_wordy(text: str, html: str) -> bool:
    """In the text, a letter beyond ASCII travels as six bytes or more."""
    return len(html) > _LARGEST_HTML or len(b2a_qp(text.encode(errors="replace"))) + len(html) > _MOST_WORDS


def by_codes(document: Document, game_map: GameMap) -> Document:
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


def smaller_by(excess: int, pictures: Mapping[str, bytes]) -> dict[str, bytes]:
    """The pictures of a mail that is so many bytes too large, with the largest packed tightly, or shrunk."""
    name, png = max(pictures.items(), key=lambda picture: len(picture[1]))
    budget = len(png) - excess / _BASE64 - _ROUNDING
    scale = next((scale for scale in _SCALES if len(_scaled(png, scale)) <= budget), _SCALES[-1])
    return {**pictures, name: _scaled(png, scale)}


# A board's readers share one picture.
@lru_cache(len(_SCALES))
def _scaled(png: bytes, scale: float) -> bytes:
    from PIL import Image

    original, output = Image.open(BytesIO(png)), BytesIO()
    size = round(original.width * scale), round(original.height * scale)
    smaller = original.convert("RGB").resize(size, Image.Resampling.BOX)
    smaller.quantize(palette=original, dither=Image.Dither.NONE).save(
        output, "PNG", compress_level=_TIGHT_LEVEL
    )
    return output.getvalue()
