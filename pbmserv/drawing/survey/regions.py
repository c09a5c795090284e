"""A map that brings its regions: their shared edges are its borders, and lines join the other neighbours."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import pairwise

from PIL import Image, ImageChops, ImageDraw, ImageFilter

from pbmserv.drawing.atlas import Atlas, Border, Land, Line, Link, Point
from pbmserv.drawing.geometry import Box, between, heading, is_inside, length_of, points_along, stepped
from pbmserv.drawing.survey.links import SIGN_ROOM, Ends, Router, wrapping
from pbmserv.drawing.survey.network import tile
from pbmserv.drawing.survey.points import LEAST_WIDTH, Points, completed, crowding, moved_apart
from pbmserv.engine.maps import GameMap
from pbmserv.engine.maps.borders import pairs
from pbmserv.engine.maps.players import PlayerMap
from pbmserv.mapfiles.tracing import area_of

Shapes = Mapping[str, tuple[Line, ...]]

_GAP = 84
_ROOM = 42
_MARGIN = 44
_PAD = 38
# The side of the square that a territory has to itself, on the most and the least crowded sheets.
_TIGHTEST, _LOOSEST = 150, 215
_LONGEST_SIDE = 3600
# Regions that touch for less than this seem only to meet at a corner.
_PLAIN_TOUCH = 12
_APPROACH = 46


def regions_atlas(game_map: GameMap, source: PlayerMap) -> Atlas:
    shapes, homes, wraps, size = _on_sheet(game_map, source)
    anchors = moved_apart(homes, _GAP, Box(0, 0, *size).grown(-_MARGIN))
    # A label with no land under it stands on a tile of its own.
    adrift = [code for code, at in anchors.items() if not any(is_inside(at, ring) for ring in shapes[code])]
    ties = [
        Link((code, code), ((homes[code], anchors[code]),), homes[code]) for code in adrift if shapes[code]
    ]
    padded = {**shapes, **{code: (*shapes[code], tile(anchors[code], _PAD)) for code in adrift}}
    touching = _shared_edges(shapes)
    borders = [
        Border(ends, lines, _middle(lines[0])) for ends, lines in touching.items() if _adjoin(game_map, ends)
    ]
    links = _links(game_map, Router(game_map, anchors, size, _ROOM), padded, anchors, borders, wraps)
    approaches: dict[str, Points] = {code: {} for code in anchors}
    passages: list[Border | Link] = [*links, *borders]
    for passage in passages:
        shores = (passage.lines[0][0], passage.lines[-1][-1]) if isinstance(passage, Link) else None
        for at, (code, other) in enumerate((passage.ends, passage.ends[::-1])):
            approaches[code][other] = _towards(
                shores[at] if shores else passage.crossing, anchors[code], _APPROACH
            )
    for code, land in approaches.items():
        land[code] = anchors[code]
    home_of = {code: land.continent for code, land in game_map.territories.items()}
    # Polygons have no holes, so whatever may lie within another is painted after it.
    largest_first = sorted(padded, key=lambda code: -max(abs(area_of(ring)) for ring in padded[code]))
    return Atlas(
        size,
        {code: Land(padded[code], anchors[code]) for code in largest_first},
        tuple(borders),
        (*links, *ties),
        approaches,
        {},
        tuple(
            line for each in borders if len({home_of[end] for end in each.ends}) > 1 for line in each.lines
        ),
        walls=tuple(
            line for ends, lines in touching.items() if not _adjoin(game_map, ends) for line in lines
        ),
    )


def _adjoin(game_map: GameMap, ends: Ends) -> bool:
    return ends[1] in game_map.neighbours[ends[0]]


def _on_sheet(
    game_map: GameMap, source: PlayerMap
) -> tuple[Shapes, Points, dict[Ends, int], tuple[int, int]]:
    """The regions and their middles on a sheet, the borders that wrap, and the sheet's size."""
    lands = source.territories
    given = {land.code: _heart(land.outlines) if land.outlines else None for land in lands}
    box = Box.holding(corner for land in lands for ring in land.outlines for corner in ring)
    homes = completed(
        given | {land.code: land.at for land in lands if _stands_alone(land.outlines, land.at, box)},
        game_map.neighbours,
    )
    width, height = box.width + 1, box.height + 1
    least, most = (side * math.sqrt(len(lands) / (width * height)) for side in (_TIGHTEST, _LOOSEST))
    scale = min(max(_GAP / crowding(homes, 0.15), least), most)
    scale = min(
        max(scale, (LEAST_WIDTH - 2 * _MARGIN) / max(width, height / 1.4)), _LONGEST_SIDE / max(width, height)
    )
    wraps = wrapping(homes, pairs(game_map.borders), _ROOM / scale)
    left, top = (_MARGIN + SIGN_ROOM[axis] * (axis in wraps.values()) for axis in (0, 1))
    left = max(left, round(LEAST_WIDTH - width * scale) // 2)

    def placed(point: Point) -> Point:
        return round((point[0] - box.left) * scale + left, 1), round((point[1] - box.top) * scale + top, 1)

    shapes = {land.code: tuple(tuple(map(placed, ring)) for ring in land.outlines) for land in lands}
    size = max(LEAST_WIDTH, round(width * scale) + 2 * left), round(height * scale) + 2 * top
    return shapes, {code: placed(point) for code, point in homes.items()}, wraps, size


def _stands_alone(outlines: Sequence[Line], at: Point | None, box: Box) -> bool:
    return not outlines and at is not None and box.holds(at)


def _heart(outlines: Sequence[Line]) -> Point:
    """The point that lies deepest in the largest polygon: the brightest once that is blurred."""
    ring = max(outlines, key=lambda ring: abs(area_of(ring)))
    box = Box.holding(ring)
    scale = 48 / max(box.width, box.height, 1)
    mask = Image.new("L", (72, 72))
    ImageDraw.Draw(mask).polygon(
        [((x - box.left) * scale + 12, (y - box.top) * scale + 12) for x, y in ring], 255
    )
    near, far = (mask.filter(ImageFilter.GaussianBlur(radius)) for radius in (3, 9))
    depth = ImageChops.multiply(ImageChops.add(near, far, 2), mask).tobytes()
    down, across = divmod(depth.index(max(depth)), mask.width)
    return box.left + (across - 11.5) / scale, box.top + (down - 11.5) / scale


def _shared_edges(shapes: Shapes) -> dict[Ends, tuple[Line, ...]]:
    """For each two regions that touch, the lines along which they do, the longest first."""
    owners: dict[frozenset[Point], str] = {}
    found: defaultdict[Ends, list[list[Point]]] = defaultdict(list)
    for code, rings in shapes.items():
        for start, end in (edge for ring in rings for edge in pairwise((*ring, ring[0]))):
            if (other := owners.setdefault(frozenset((start, end)), code)) != code:
                lines = found[other, code]
                if not lines or lines[-1][-1] != start:
                    lines.append([start])
                lines[-1].append(end)
    return {
        ends: tuple(sorted(map(tuple, lines), key=length_of, reverse=True)) for ends, lines in found.items()
    }


def _links(
    game_map: GameMap,
    router: Router,
    shapes: Shapes,
    anchors: Points,
    borders: Sequence[Border],
    wraps: Mapping[Ends, int],
) -> list[Link]:
    """A link for each border that the regions do not plainly show, or that is one-way."""
    shown = {
        frozenset(each.ends): each for each in borders if sum(map(length_of, each.lines)) >= _PLAIN_TOUCH
    }
    coasts = {code: [corner for ring in rings for corner in ring] for code, rings in shapes.items()}

    def nearest(code: str, point: Point) -> Point:
        return min(coasts[code], key=lambda corner: math.dist(corner, point))

    def shore(code: str, point: Point) -> Point:
        return _towards(nearest(code, point), anchors[code], 9)

    links = []
    for first, second in pairs(game_map.borders):
        ends, is_one_way = (first, second), first not in game_map.borders[second]
        if border := shown.get(frozenset(ends)):
            if is_one_way:
                line = tuple(_towards(border.crossing, anchors[code], 24) for code in ends)
                links.append(Link(ends, (line,), border.crossing, one_way=True))
        elif ends in wraps:
            links.append(router.wrapped(ends, wraps[ends], shore))
        else:
            start = nearest(first, between(nearest(second, anchors[first]), anchors[second], 0.2))
            links.append(router.link(ends, shore(first, start), shore(second, start)))
    return links


def _towards(start: Point, end: Point, most: float) -> Point:
    x, y = stepped(start, heading(start, end), min(most, math.dist(start, end)))
    return round(x, 1), round(y, 1)


def _middle(line: Line) -> Point:
    return [*points_along(line, length_of(line) / 2 or 1), line[0], line[0]][1]
