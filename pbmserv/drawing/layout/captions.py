"""What belongs to the map itself: continents' grounds and captions, signposts and one-way arrows."""

import textwrap
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from pbmserv.drawing.atlas import Atlas, Line, Link, Region
from pbmserv.drawing.geometry import Box, heading, length_of, points_along, stepped
from pbmserv.drawing.layout.chips import room_for
from pbmserv.engine.maps import Continent, GameMap

CAPTION_SIZE = 22
BONUS_SIZE = 30
SIGN_SIZE = 23
_CAPTION_LETTERS = 10
_CAPTION_LINES = 3
# The picture's font has no letters beyond the Latin ones.
_LAST_LETTER = "\u024f"
_DART_GAP = 130


class Caption(NamedTuple):
    """A continent's name and bonus: lines of words, each with the size of its type."""

    region: Region
    lines: list[tuple[str, int]]
    box: Box


class Signpost(NamedTuple):
    """Says where a link goes once it has left the map."""

    text: str
    place: str
    box: Box

    @property
    def plate(self) -> Box:
        return self.box.grown(4)


def lay_out_captions(game_map: GameMap, atlas: Atlas) -> list[Caption]:
    return [caption_of(code, each, atlas.continents[code]) for code, each in game_map.continents.items()]


def shelves(atlas: Atlas) -> list[tuple[Line, str]]:
    """The continents' grounds with their tints, the largest first, since another may lie within it."""
    tinted = [(shelf, region.tint) for region in atlas.continents.values() for shelf in region.shelves]
    return sorted(tinted, key=lambda each: -(box := Box.holding(each[0])).width * box.height)


def caption_of(code: str, continent: Continent, region: Region) -> Caption:
    words = _wrapped(continent.name, code)
    lines = [*((word, CAPTION_SIZE) for word in words), (f"+{continent.bonus}", BONUS_SIZE)]
    lines += [(region.note, SIGN_SIZE)] * bool(region.note)
    box = Box.around(region.anchor, max(room_for(*line) for line in lines), sum(size for _, size in lines))
    return Caption(region, lines, box)


@lru_cache(256)
def _wrapped(name: str, code: str) -> tuple[str, ...]:
    name = "".join(letter for letter in name.upper() if letter <= _LAST_LETTER).strip() or code
    width = min(max(_CAPTION_LETTERS, *map(len, name.replace("-", "- ").split())), 2 * _CAPTION_LETTERS)
    return tuple(textwrap.wrap(name, width, max_lines=_CAPTION_LINES, placeholder="…"))


def signposts(atlas: Atlas) -> Iterator[Signpost]:
    for link in atlas.links:
        if len(link.lines) > 1:
            yield _signpost("to", link.ends[1], link.lines[0][::-1], atlas)
            yield _signpost("from" if link.one_way else "to", link.ends[0], link.lines[1], atlas)


def _signpost(way: str, place: str, line: Line, atlas: Atlas) -> Signpost:
    """Beside the start of a line that comes in at an edge, on the side that it turns away from."""
    text = f"{way} {place.upper()}"
    (x, y), width = line[0], room_for(text, SIGN_SIZE)
    if x in (0, atlas.size[0]):
        y += 18 if heading(line[0], line[1])[1] < -0.1 else -18
    else:
        x, y = x + width / 2 + 7, y - 14
    return Signpost(
        text, place, Box.around((x, y), width, SIGN_SIZE).shifted_into(Box(0, 0, *atlas.size).grown(-4))
    )


def darts(link: Link) -> Iterator[Line]:
    """The arrowheads along a one-way link."""
    for line in link.lines:
        length = length_of(line)
        count = max(1, round(length / _DART_GAP))
        marks = [*points_along(line, length / count / 8 or 1), line[-1]]
        for at in range(4, len(marks) - 1, 8):
            way = heading(marks[at - 1], marks[at + 1])
            yield tuple(stepped(marks[at], way, *step) for step in ((15, 0), (-12, 13), (-6, 0), (-12, -13)))
