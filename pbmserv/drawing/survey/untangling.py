"""Takes needless crossings out of a network, by moving a territory a little or swapping two."""

import math
from collections.abc import Iterator, Sequence
from statistics import median

from pbmserv.drawing.atlas import Point
from pbmserv.drawing.geometry import Box, heading, stepped
from pbmserv.drawing.survey.links import Ends
from pbmserv.drawing.survey.points import Grid, Neighbours, Points
from pbmserv.engine.maps.borders import pairs, pieces

# Some maps cannot be untangled, and are given up after so many tests of a line against another.
_MOST_TESTS = 1_500_000
_PASSES = 3
_MOST_TIES = 20
_WAYS = [(math.cos(math.tau * step / 8), math.sin(math.tau * step / 8)) for step in range(8)]


def without_insets(points: Points, neighbours: Neighbours) -> Points:
    """The points, with those of an inset in the artwork's corner put back among their neighbours."""
    lines = pairs(neighbours)
    usual = median(math.dist(points[a], points[b]) for a, b in lines)
    short = {
        code: [other for other in others if math.dist(points[code], points[other]) < 3 * usual]
        for code, others in neighbours.items()
    }
    for inset in pieces(short, short)[1:]:
        ties = [(code, other) for code in inset for other in neighbours[code] if other not in inset]
        home = Box.holding(points[other] for _, other in ties)
        is_local = len(inset) < len(ties) <= _MOST_TIES and max(home.width, home.height) < 3 * usual
        if is_local and sum(
            _cross(*(points[end] for end in tie + line)) for tie in ties for line in lines
        ) > 2 * len(ties):
            centre = Box.holding(points[code] for code in inset).centre
            moved = {code: stepped(home.centre, heading(centre, points[code]), usual / 5) for code in inset}
            points = points | moved
    return points


def untangled(points: Points, neighbours: Neighbours, gap: float, frame: Box) -> Points:
    points, tests = dict(points), 0
    # A long line is bowed or wrapped, so where it would run straight says nothing.
    short = {
        code: [other for other in others if math.dist(points[code], points[other]) < 4 * gap]
        for code, others in neighbours.items()
    }
    restless = set(points)
    for _ in range(_PASSES):
        grid, moved = Grid(points, gap), set[str]()
        for code in [code for code in points if code in restless]:
            around = set(grid.near(Box.around(points[code], 4 * gap, 4 * gap)))
            lines = [(a, b) for a in around for b in short[a] if a < b or b not in around]
            if tests > _MOST_TESTS or not _crossings(points, [code], short, lines):
                continue
            best, gain = {}, 0.5
            costs: dict[tuple[str, ...], float] = {}
            for change in _changes(points, code, sorted(around), gap, frame):
                tests += len(lines) * sum(len(short[each]) for each in change)
                if (codes := tuple(change)) not in costs:
                    costs[codes] = _cost(points, codes, short, lines, gap)
                saved = costs[codes] - _cost(points | change, codes, short, lines, gap)
                if saved > gain:
                    best, gain = change, saved
            points |= best
            moved.update(around if best else ())
        restless = moved
    return points


def _changes(points: Points, code: str, around: Sequence[str], gap: float, frame: Box) -> Iterator[Points]:
    x, y = here = points[code]
    others = [other for other in around if other != code]
    for other in others:
        if math.dist(here, points[other]) < 1.5 * gap:
            yield {code: points[other], other: here}
    for spot in ((x + dx * far * gap, y + dy * far * gap) for far in (0.5, 1.1) for dx, dy in _WAYS):
        if frame.holds(spot) and all(math.dist(spot, points[other]) > 0.7 * gap for other in others):
            yield {code: spot}


def _cost(
    points: Points, codes: Sequence[str], short: Neighbours, lines: Sequence[Ends], gap: float
) -> float:
    length = sum(math.dist(points[code], points[other]) for code in codes for other in short[code])
    return _crossings(points, codes, short, lines) + 0.6 * length / gap


def _crossings(points: Points, codes: Sequence[str], short: Neighbours, lines: Sequence[Ends]) -> int:
    return sum(
        _cross(points[code], points[other], points[a], points[b])
        for code in codes
        for other in short[code]
        for a, b in lines
        if a != code and a != other and b != code and b != other
    )


def _cross(a: Point, b: Point, c: Point, d: Point) -> bool:
    (ax, ay), (bx, by), (cx, cy), (dx, dy) = a, b, c, d
    if ((bx - ax) * (cy - ay) - (by - ay) * (cx - ax)) * ((bx - ax) * (dy - ay) - (by - ay) * (dx - ax)) >= 0:
        return False
    return ((dx - cx) * (ay - cy) - (dy - cy) * (ax - cx)) * (
        (dx - cx) * (by - cy) - (dy - cy) * (bx - cx)
    ) < 0
