"""A map that has only points, as a network: a tile for each territory, and a line for each border."""

import math
from bisect import bisect_left
from collections.abc import Sequence

from msgspec.structs import replace

from pbmserv.drawing.atlas import Atlas, Land, Line, Link, Point
from pbmserv.drawing.geometry import Box, heading, points_along, stepped
from pbmserv.drawing.survey.links import SIGN_ROOM, Router, wrapping
from pbmserv.drawing.survey.points import (
    LEAST_WIDTH,
    Points,
    by_borders,
    completed,
    crowding,
    eased,
    moved_apart,
)
from pbmserv.drawing.survey.untangling import untangled, without_insets
from pbmserv.engine.maps import GameMap
from pbmserv.engine.maps.borders import pairs
from pbmserv.engine.maps.players import PlayerMap

TILE = 44
_GAP = 140
_ROOM = 57
_MARGIN = 84
# The side of the square that a territory has to itself, on the most and the least crowded sheets.
_TIGHTEST, _LOOSEST = 160, 190
_BINS = 8
_EASE = 1.7
_EVEN = 0.72


def tile(centre: Point, reach: float = TILE) -> Line:
    """A rounded square."""
    corners = []
    for corner in range(24):
        x, y = math.cos(math.tau * corner / 24), math.sin(math.tau * corner / 24)
        corners.append(stepped(centre, (x, y), reach / (abs(x) ** 2.8 + abs(y) ** 2.8) ** (1 / 2.8)))
    return tuple((round(x, 1), round(y, 1)) for x, y in corners)


def network_atlas(game_map: GameMap, source: PlayerMap) -> Atlas:
    borders = pairs(game_map.borders)
    given = _points_of(game_map, source)
    points, frame = _spread(given)
    # Evenly spaced points are a pattern, such as a wheel or a grid, which says more than a tidier one.
    if crowding(given, 0.15) < _EVEN * crowding(given, 0.85):
        points = eased(points, _EASE * _GAP, frame, game_map.neighbours)
        points = untangled(moved_apart(points, _GAP, frame, borders), game_map.neighbours, _GAP, frame)
    points = moved_apart(points, _GAP, frame, borders)
    points, (width, height) = _cropped(points)
    wraps = wrapping(points, borders, _ROOM)
    left, top = (_MARGIN + SIGN_ROOM[axis] * (axis in wraps.values()) for axis in (0, 1))
    left = max(left, (LEAST_WIDTH - width) // 2)
    anchors: Points = {code: (x + left, y + top) for code, (x, y) in points.items()}
    size = max(LEAST_WIDTH, width + 2 * left), height + 2 * top
    router = Router(game_map, anchors, size, _ROOM)
    links = [
        router.wrapped(ends, wraps[ends], lambda code, _: anchors[code])
        if ends in wraps
        else router.link(ends, anchors[ends[0]], anchors[ends[1]])
        for ends in borders
    ]
    links = [_from_rim_to_rim(link) for link in links]
    approaches: dict[str, Points] = {code: {} for code in anchors}
    for link in links:
        first, second = link.ends
        approaches[first][second], approaches[second][first] = link.lines[0][0], link.lines[-1][-1]
    lands = {code: Land((tile(anchor),), anchor) for code, anchor in anchors.items()}
    return Atlas(size, lands, (), tuple(links), approaches, {}, ())


def _points_of(game_map: GameMap, source: PlayerMap) -> Points:
    given = {land.code: land.at for land in source.territories}
    spots = [spot for spot in set(given.values()) if spot]
    if 2 * len(spots) > len(given) and not _are_in_line(spots):
        return without_insets(completed(given, game_map.neighbours), game_map.neighbours)
    return by_borders(game_map.neighbours)


def _are_in_line(spots: Sequence[Point]) -> bool:
    """True of the points that are only made up, such as 10,10 and 20,20."""
    start, end = min(spots), max(spots)
    way = heading(start, end)
    strays = (abs((x - start[0]) * way[1] - (y - start[1]) * way[0]) for x, y in spots)
    return max(strays) <= math.dist(start, end) / 30


def _spread(points: Points) -> tuple[Points, Box]:
    """The points on a sheet that is large enough, and nearer a square, since phones are narrow."""
    box = Box.holding(points.values())
    shape = min(max(((box.width + 1) / (box.height + 1)) ** 0.5, 0.75), 1.35)
    across, down = (_evened([point[axis] for point in points.values()]) for axis in (0, 1))
    square = dict(zip(points, zip((x * shape for x in across), down, strict=True), strict=True))
    least, most = (side * math.sqrt(len(points) / shape) for side in (_TIGHTEST, _LOOSEST))
    height = min(max(0.9 * _GAP / crowding(square, 0.3), least), most)
    return {code: (x * height, y * height) for code, (x, y) in square.items()}, Box(
        0, 0, height * shape, height
    )


def _cropped(points: Points) -> tuple[Points, tuple[int, int]]:
    """The points from the top left, and their extent. A small map grows towards the sheet's width."""
    box = Box.holding(points.values())
    times = min(max((LEAST_WIDTH - 3 * _MARGIN) / max(box.width, box.height), 1), 1.5)
    placed: Points = {
        code: (round((x - box.left) * times), round((y - box.top) * times)) for code, (x, y) in points.items()
    }
    return placed, (round(box.width * times), round(box.height * times))


def _evened(values: Sequence[float]) -> list[float]:
    """The values from 0 to 1, with crowded stretches widened and empty ones narrowed."""
    ordered = sorted(values)
    low, span = ordered[0], (ordered[-1] - ordered[0]) or 1
    below = [bisect_left(ordered, low + span * edge / _BINS) / len(values) for edge in range(_BINS)] + [1]
    evened = []
    for share in ((value - low) / span for value in values):
        at = min(int(share * _BINS), _BINS - 1)
        evened.append(0.55 * share + 0.45 * (below[at] + (below[at + 1] - below[at]) * (share * _BINS - at)))
    return evened


def _from_rim_to_rim(link: Link) -> Link:
    lines = list(link.lines)
    lines[0] = _from_rim(lines[0])
    lines[-1] = _from_rim(lines[-1][::-1])[::-1]
    return replace(link, lines=tuple(lines))


def _from_rim(line: Line) -> Line:
    """A line less the part that lies on the tile at its start."""

    def is_off(point: Point) -> bool:
        return bool(abs(point[0] - line[0][0]) ** 2.8 + abs(point[1] - line[0][1]) ** 2.8 >= TILE**2.8)

    x, y = next(filter(is_off, points_along(line, 1.5)), line[0])
    first = next((at for at, point in enumerate(line) if is_off(point)), len(line) - 1)
    return (round(x, 1), round(y, 1)), *line[first:]
