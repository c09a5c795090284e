"""The arrows of marches, attacks and voyages. Each keeps right, so that opposite ones pass side by side."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from itertools import product
from typing import NamedTuple

from msgspec.structs import replace

from pbmserv.drawing.atlas import Atlas, Border, Line, Link, Point
from pbmserv.drawing.geometry import Box, between, curve, heading, points_along, stepped
from pbmserv.drawing.layout.chips import Chip
from pbmserv.drawing.layout.space import Space, rings
from pbmserv.engine.view import Arrow

# The distance between the points of a path.
PACE = 3
LANE = 13
HEAD_LENGTH = 18
COUNT_SIZE = 31
SHORTEST = 48
# Labels this close are joined directly.
CLOSE = 135
# On a map whose sides join, places this share of its width apart are nearer the other way round.
FAR = 0.7


class Stop(NamedTuple):
    """Where arrows begin and end, and the boxes there that they must stay out of."""

    centre: Point
    boxes: tuple[Box, ...]


class Way(NamedTuple):
    """The atlas's way from inside one territory to inside its neighbour."""

    start: Point
    crossing: Point
    end: Point
    # Where it leaves the map and where it comes back, if it does.
    edges: Line


class Route(NamedTuple):
    """An arrow as it is drawn, from tail to tip."""

    arrow: Arrow
    path: Line

    @property
    def shaft(self) -> Line:
        return self.path[: -HEAD_LENGTH // PACE]

    @property
    def head_box(self) -> Box:
        return Box.around(self.path[-4], 22, 22)

    @property
    def count_spots(self) -> list[Point]:
        """Where its count may stand, best first: near the tail, so that it cannot hide the head."""
        shaft = self.shaft
        best = len(shaft) // 3
        nearest = sorted(range(len(shaft)), key=lambda index: abs(index - best))
        return [*(shaft[index] for index in nearest[:24:2]), *rings(shaft[best], 30, 10)]


def lay_out_arrows(arrows: Iterable[Arrow], stops: Mapping[str, Sequence[Stop]], atlas: Atlas) -> list[Route]:
    """One route for all like arrows, or two if it runs off one edge of the map and comes in at another."""
    totals: Counter[Arrow] = Counter()
    for arrow in arrows:
        if arrow.source != arrow.target:
            totals[replace(arrow, count=0)] += arrow.count
    traffic = Counter(frozenset((arrow.source, arrow.target)) for arrow in totals)
    passages: dict[frozenset[str], Border | Link] = {frozenset(link.ends): link for link in atlas.links}
    passages |= {frozenset(border.ends): border for border in atlas.borders}
    sides_join = any(
        0 in (link.lines[0][-1][0], link.lines[1][0][0]) for link in atlas.links if link.lines[1:]
    )
    lanes: Counter[tuple[str, str]] = Counter()
    routes = []
    for arrow, count in totals.items():
        ends = arrow.source, arrow.target
        lane = LANE * (1 + 2 * lanes[ends]) if traffic[frozenset(ends)] > 1 else 0
        lanes[ends] += 1
        pairs = product(stops[arrow.source], stops[arrow.target])
        source, target = min(pairs, key=lambda pair: math.dist(pair[0].centre, pair[1].centre))
        way = _way(ends, passages.get(frozenset(ends)), atlas)
        edges = way.edges if way else _round_the_back(source, target, atlas) if sides_join else ()
        if edges:
            leave, enter = (_edge_stop(point, atlas) for point in edges)
            paths = [_path(source, leave, None, lane), _path(enter, target, None, lane)]
        else:
            paths = [_path(source, target, way, lane)]
        routes += [Route(replace(arrow, count=count), path) for path in paths]
    return routes


def lay_out_count(route: Route, space: Space) -> Chip:
    count = str(route.arrow.count)
    size = COUNT_SIZE if len(count) < 4 else COUNT_SIZE * 2 // 3
    return space.place(Chip("count", (count,), size, route.arrow.player), route.count_spots)


def _way(ends: tuple[str, str], passage: Border | Link | None, atlas: Atlas) -> Way | None:
    if passage is None:
        return None
    (here, there), lines, inland = ends, passage.lines, atlas.approaches
    edges = (lines[0][-1], lines[1][0]) if isinstance(passage, Link) and len(lines) > 1 else ()
    return Way(
        inland[here][there],
        passage.crossing,
        inland[there][here],
        edges if passage.ends == ends else edges[::-1],
    )


def _round_the_back(source: Stop, target: Stop, atlas: Atlas) -> Line:
    """Where an arrow between distant places leaves the map and comes back; nothing if it need not."""
    width, across = atlas.size[0], target.centre[0] - source.centre[0]
    _, level = between(source.centre, target.centre, 0.5)
    return ((width, level), (0, level))[:: 1 if across < 0 else -1] if abs(across) >= FAR * width else ()


def _edge_stop(point: Point, atlas: Atlas) -> Stop:
    return Stop(Box.around(point, 12, 12).shifted_into(Box(0, 0, *atlas.size)).centre, ())


def _path(source: Stop, target: Stop, way: Way | None, lane: float) -> Line:
    points, ahead = _lane(source.centre, target.centre, way, lane)
    first, last = _count_within(points, source), len(points) - _count_within(points[::-1], target)
    if (last - first) * PACE < SHORTEST:
        # The head must show, so the tail gives way and lies under its label.
        tip = points[max(last - 1, 0)]
        return tuple(stepped(tip, ahead, -back) for back in range(SHORTEST, -1, -PACE))
    return points[first:last]


@lru_cache(1024)
def _lane(start: Point, end: Point, way: Way | None, lane: float) -> tuple[Line, Point]:
    """The points from one stop's centre to the other's, and their general heading."""
    course = _course(start, end, way)
    ahead = heading(course[0], course[-1])
    return tuple(points_along(curve(*(stepped(point, ahead, 0, lane) for point in course)), PACE)), ahead


def _course(start: Point, end: Point, way: Way | None) -> Line:
    """Three points to curve through. Neighbours' arrows go by their border, and no farther than they need."""
    ahead, middle, length = heading(start, end), between(start, end, 0.5), math.dist(start, end)
    if way is None:
        return start, stepped(middle, ahead, 0, length / 12), end
    if length > CLOSE:
        return way.start, between(way.crossing, between(way.start, way.end, 0.5), 0.4), way.end
    aside = (way.crossing[1] - middle[1]) * ahead[0] - (way.crossing[0] - middle[0]) * ahead[1]
    shifts = (start, aside / 3), (middle, aside / 2), (end, aside / 3)
    return tuple(stepped(point, ahead, 0, shift) for point, shift in shifts)


def _count_within(points: Line, stop: Stop) -> int:
    """How many of the first points are in or close by the stop's boxes."""
    for count, (x, y) in enumerate(points):
        for left, top, right, bottom in stop.boxes:
            if left - 4 <= x <= right + 4 and top - 4 <= y <= bottom + 4:
                break
        else:
            return count
    return len(points)
