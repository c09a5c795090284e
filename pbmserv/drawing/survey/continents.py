"""Marks the continents: a tinted ground under each one's territories, and its name and bonus beside that."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise

from msgspec.structs import replace
from PIL import Image, ImageChops, ImageDraw, ImageFilter

from pbmserv.drawing.atlas import Atlas, Line, Point, Region
from pbmserv.drawing.geometry import Box, between, length_of, points_along
from pbmserv.drawing.layout.captions import caption_of, signposts
from pbmserv.engine.maps import GameMap
from pbmserv.mapfiles.tracing import area_of, trace

# Each with the ink that shows on it. The first six are the world's.
_TINTS = (
    ("#57552f", "#eadf9f"),
    ("#683a42", "#f5b5ac"),
    ("#26578c", "#a9d3fa"),
    ("#1d604d", "#9fe3c4"),
    ("#533f82", "#d4bdf7"),
    ("#7a4c22", "#f5c690"),
    ("#146a78", "#a5ecf2"),
    ("#7d3470", "#f7bdea"),
    ("#555d68", "#dde3ea"),
    ("#41702a", "#c8eea4"),
    ("#8a3226", "#ffc4b3"),
    ("#3440a0", "#c3c9ff"),
)
# Grounds are worked out on a picture with a pixel for so many units.
_GRAIN = 6
_HALO = 62
_BAND = 104
_LONGEST_BAND = 420
_SHELF = 24
_KEY_MARGIN = 14


class _Mask:
    """A part of the sheet."""

    def __init__(self, size: tuple[int, int]) -> None:
        self.image = Image.new("L", (size[0] // _GRAIN + 1, size[1] // _GRAIN + 1))
        self._draw = ImageDraw.Draw(self.image)

    def disc(self, centre: Point, radius: float) -> None:
        self._draw.circle((centre[0] / _GRAIN, centre[1] / _GRAIN), radius / _GRAIN, 255)

    def line(self, line: Sequence[Point], width: float) -> None:
        self._draw.line(_coarse(line), 255, max(round(width / _GRAIN), 1), "curve")

    def polygon(self, ring: Line) -> None:
        self._draw.polygon(_coarse(ring), 255)

    def box(self, box: Box) -> None:
        self._draw.rectangle([edge / _GRAIN for edge in box], 255)

    def share_of(self, box: Box) -> float:
        left, top, right, bottom = (round(edge / _GRAIN) for edge in box)
        pixels = self.image.crop((left, top, right, bottom)).tobytes()
        return 1 - pixels.count(0) / len(pixels)


def with_continents(atlas: Atlas, game_map: GameMap, is_network: bool) -> Atlas:
    shelves = dict((_grounds if is_network else _shelves)(atlas, game_map))
    regions = {code: Region(shelves[code], (0, 0), *tint) for code, tint in _tints(game_map).items()}
    placed = dict(_captioned(atlas, game_map, regions))
    keyed, height = _in_key(
        atlas, game_map, {code: each for code, each in regions.items() if code not in placed}
    )
    return replace(atlas, size=(atlas.size[0], height), continents=placed | keyed)


def _tints(game_map: GameMap) -> dict[str, tuple[str, str]]:
    """The tint that is least used, of those that no neighbouring continent has."""
    chosen: dict[str, tuple[str, str]] = {}
    for code, members in game_map.members.items():
        near = {
            game_map.territories[other].continent for land in members for other in game_map.neighbours[land]
        }
        beside, used = {chosen[other] for other in near if other in chosen}, Counter(chosen.values())
        chosen[code] = min(_TINTS, key=lambda tint: (tint in beside, used[tint]))
    return chosen


def _grounds(atlas: Atlas, game_map: GameMap) -> Iterator[tuple[str, tuple[Line, ...]]]:
    """In a network, what lies about a continent's tiles and the lines between them, and about no other's."""
    claimed, tiles = _Mask(atlas.size), _Mask(atlas.size)
    for land in atlas.territories.values():
        tiles.disc(land.anchor, _HALO + 8)
    for code, members in game_map.members.items():
        own, bands = _Mask(atlas.size), _Mask(atlas.size)
        for member in members:
            own.disc(atlas.territories[member].anchor, _HALO)
            bands.disc(atlas.territories[member].anchor, _HALO + 10)
        rims = ImageChops.subtract(tiles.image, bands.image)
        for link in atlas.links:
            ends = [atlas.territories[end].anchor for end in link.ends if end in members]
            if len(ends) == 2 and len(link.lines) == 1 and length_of(link.lines[0]) < _LONGEST_BAND:
                bands.line((ends[0], *link.lines[0][1:-1:4], ends[1]), _BAND)
        wanted = ImageChops.subtract(_smoothed(bands.image, 4, 140), ImageChops.lighter(rims, claimed.image))
        ground = _smoothed(ImageChops.lighter(wanted, own.image), 1.5, 128)
        claimed.image.paste(255, mask=_smoothed(ground, 1.2, 20))
        yield code, _outlines(ground)


def _shelves(atlas: Atlas, game_map: GameMap) -> Iterator[tuple[str, tuple[Line, ...]]]:
    """About regions, the waters next to a continent's coast."""
    for code, members in game_map.members.items():
        shelf = _Mask(atlas.size)
        for ring in (ring for member in members for ring in atlas.territories[member].polygons):
            shelf.polygon(ring)
        yield code, _outlines(_smoothed(shelf.image, _SHELF / _GRAIN / 2, 30))


def _smoothed(mask: Image.Image, radius: float, level: int) -> Image.Image:
    """A mask blurred and cut again at a level, so that it grows if that is low."""
    smooth = Image.new("L", mask.size)
    if box := mask.getbbox():
        left, top, right, bottom = map(round, Box(*box).grown(3 * radius))
        blurred = mask.crop((left, top, right, bottom)).filter(ImageFilter.GaussianBlur(radius))
        smooth.paste(blurred.point([0] * level + [255] * (256 - level)), (left, top))
    return smooth


def _outlines(mask: Image.Image) -> tuple[Line, ...]:
    left, top, *_ = box = mask.getbbox() or (0, 0, 1, 1)
    rings = []
    for outline in trace(mask.crop(box)).get(255, ()):
        ring: list[Point] = [((x + left) * _GRAIN, (y + top) * _GRAIN) for x, y in outline]
        # Each corner is cut off.
        cuts = (
            between(start, end, share)
            for start, end in pairwise((*ring, ring[0]))
            for cut in (min(0.27, 12 / math.dist(start, end)),)
            for share in (cut, 1 - cut)
        )
        rings.append(tuple((round(x), round(y)) for x, y in cuts))
    return tuple(rings)


def _captioned(atlas: Atlas, game_map: GameMap, regions: dict[str, Region]) -> Iterator[tuple[str, Region]]:
    """The continents that have room for a caption at their edge, where it hides nothing."""
    taken, lines, frame = _Mask(atlas.size), _Mask(atlas.size), Box(0, 0, *atlas.size).grown(-10)
    for land in atlas.territories.values():
        taken.disc(land.anchor, 44)
        for ring in land.polygons:
            taken.polygon(ring)
    for line in (line for link in atlas.links for line in link.lines):
        lines.line(line, 8)
    for sign in signposts(atlas):
        taken.box(sign.plate)
    for code, region in regions.items():
        foreign = _Mask(atlas.size)
        for shelf in (shelf for other, each in regions.items() if other != code for shelf in each.shelves):
            foreign.polygon(shelf)
        size = caption_of(code, game_map.continents[code], region).box.grown(9)
        spots = [box.shifted_into(frame) for box in _spots_around(region.shelves, size)]
        free = [box for box in spots if not taken.share_of(box) and not lines.share_of(box)]
        if (
            free
            and foreign.share_of(best := min(free, key=lambda box: foreign.share_of(box.grown(24)))) < 0.3
        ):
            taken.box(best)
            yield code, replace(region, anchor=(round(best.centre[0]), round(best.centre[1])))


def _spots_around(shelves: Sequence[Line], size: Box) -> Iterator[Box]:
    """Boxes of this size that lie across the edge of the largest grounds."""
    width, height = size.width, size.height
    for shelf in sorted(shelves, key=area_of, reverse=True)[:3]:
        ring = (*shelf, shelf[0])
        marks = list(points_along(ring, max(30, length_of(ring) / 60)))
        for (x, y), (x_next, y_next) in pairwise(marks):
            length = math.hypot(x_next - x, y_next - y) or 1
            across, down = (y_next - y) / length, (x - x_next) / length
            reach = abs(across) * width / 2 + abs(down) * height / 2 - 6
            yield Box.around((x + across * reach, y + down * reach), width, height)


def _in_key(atlas: Atlas, game_map: GameMap, regions: dict[str, Region]) -> tuple[dict[str, Region], int]:
    """The other continents in rows under the map, each naming a territory, and the sheet's new height."""
    (width, top), left, bottom = atlas.size, float(_KEY_MARGIN), float(atlas.size[1])
    keyed = {}
    for code, region in regions.items():
        noted = replace(region, note=f"with {game_map.members[code][0].upper()}")
        size = caption_of(code, game_map.continents[code], noted).box.grown(7)
        if left + size.width > width - _KEY_MARGIN:
            left, top = _KEY_MARGIN, round(bottom)
        height = size.height
        keyed[code] = replace(noted, anchor=(round(left + size.width / 2), round(top + 4 + height / 2)))
        left, bottom = left + size.width + _KEY_MARGIN, max(bottom, top + height + _KEY_MARGIN)
    return keyed, round(bottom)


def _coarse(line: Sequence[Point]) -> list[Point]:
    return [(x / _GRAIN, y / _GRAIN) for x, y in line]
