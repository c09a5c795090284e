"""Where territories stand: points for those that have none, a sheet to hold them, and room between them."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from statistics import fmean

from pbmserv.drawing.atlas import Point
from pbmserv.drawing.geometry import Box, heading, nearest_on, stepped
from pbmserv.engine.maps.borders import steps_from

Points = dict[str, Point]
Neighbours = Mapping[str, Sequence[str]]

# The world's, for which the legend is made.
LEAST_WIDTH = 1200
_GOLDEN_ANGLE = 2.4
_PIVOTS = 12
_ROUNDS = 50
_EASINGS = 40
_REPULSION, _ATTRACTION, _LONGEST_STEP = 160, 30, 10


class Grid:
    """Finds the points that are near a place without looking at all of them."""

    def __init__(self, points: Points, cell: float) -> None:
        self._cell = cell
        self._cells: defaultdict[tuple[int, int], list[str]] = defaultdict(list)
        for code, (x, y) in points.items():
            self._cells[int(x // cell), int(y // cell)].append(code)

    def near(self, box: Box) -> Iterator[str]:
        left, top, right, bottom = (int(edge // self._cell) for edge in box)
        for column in range(left, right + 1):
            for row in range(top, bottom + 1):
                yield from self._cells.get((column, row), ())


def completed(given: Mapping[str, Point | None], neighbours: Neighbours) -> Points:
    """A point for every territory. One that has none stands among its neighbours."""
    points = {code: point for code, point in given.items() if point is not None}
    while len(points) < len(given):
        for code in [code for code in given if code not in points]:
            if near := [points[other] for other in neighbours[code] if other in points]:
                points[code] = fmean(x for x, _ in near), fmean(y for _, y in near)
    return {code: points[code] for code in given}


def by_borders(neighbours: Neighbours) -> Points:
    """Points for a map that has none: each pair about as far apart as the borders between them."""
    steps = {(first := next(iter(neighbours))): steps_from(first, neighbours.__getitem__)}
    for _ in range(_PIVOTS):
        farthest = max(neighbours, key=lambda code: min(each[code] for each in steps.values()))
        steps[farthest] = steps_from(farthest, neighbours.__getitem__)
    wanted = {(pivot, code): far for pivot, each in steps.items() for code, far in each.items() if far}
    for code, others in neighbours.items():
        for other in others[:8]:
            wanted |= {(code, third): 2 for third in neighbours[other][:8] if third > code}
    wanted |= {(code, other): 1 for code, others in neighbours.items() for other in others}
    across, down = [*steps.values()][-2:] if len(steps) < 4 else [*steps.values()][1:4:2]
    points = {
        code: (across[code] + math.cos(at) / 4, down[code] + math.sin(at) / 4)
        for at, code in enumerate(neighbours)
    }
    longest = max(wanted.values())
    # Stress is lowered a pair at a time, in ever smaller steps (Zheng, Pawar and Goodman, 2018).
    for turn in range(20):
        pace = longest**2 * (0.05 / longest**2) ** (turn / 19)
        for (code, other), far in wanted.items():
            _push(points, code, other, (far - math.dist(points[code], points[other])) * min(pace / far**2, 1))
    return points


def crowding(points: Points, share: float) -> float:
    """The distance within which this share of the points have another."""
    spots = list(set(points.values()))
    gaps = sorted(min((math.dist(a, b) for b in spots if b != a), default=1) for a in spots)
    return gaps[int(share * len(gaps))]


def eased(points: Points, reach: float, frame: Box, neighbours: Neighbours) -> Points:
    """The points after crowds have slowly swollen into the room about them, so that they keep their order.

    All within `reach` repel each other, and neighbours draw each other a little, which undoes small tangles.
    """
    spots = {code: complex(*point) for code, point in points.items()}
    for turn in range(_EASINGS):
        if turn % 4 == 0:
            grid = Grid({code: (spot.real, spot.imag) for code, spot in spots.items()}, reach)
            near = {
                code: list(grid.near(Box.around((at.real, at.imag), 2 * reach, 2 * reach)))
                for code, at in spots.items()
            }
        moved = {}
        for code, spot in spots.items():
            apart = [
                (way, far) for other in near[code] if 0 < (far := abs(way := spot - spots[other])) < reach
            ]
            force = _REPULSION * sum(way / far * (1 - far / reach) ** 2 for way, far in apart)
            ties = [way for other in neighbours[code] if abs(way := spots[other] - spot) < 2 * reach]
            force += _ATTRACTION * sum(ties) / reach
            spot += force * min(1, _LONGEST_STEP / (abs(force) or 1))
            moved[code] = complex(
                min(max(spot.real, frame.left), frame.right), min(max(spot.imag, frame.top), frame.bottom)
            )
        spots = moved
    return {code: (spot.real, spot.imag) for code, spot in spots.items()}


def moved_apart(points: Points, gap: float, frame: Box, lines: Iterable[tuple[str, str]] = ()) -> Points:
    """The points nudged until they are `gap` apart, and off the short lines between others."""
    points, lines = dict(points), list(lines)
    for at, code in enumerate(points):
        # Points that coincide need a way to part.
        points[code] = stepped(
            points[code], (math.cos(at * _GOLDEN_ANGLE), math.sin(at * _GOLDEN_ANGLE)), 0.1
        )
    for turn in range(_ROUNDS):
        grid, moved = Grid(points, gap), 0.0
        if turn % 3 == 0 and turn < _ROUNDS - 15:
            moved += sum(_clear_line(points, grid, ends, gap * 0.47) for ends in lines)
        for code in points:
            for other in grid.near(Box.around(points[code], 2 * gap, 2 * gap)):
                if code < other and (short := gap - math.dist(points[code], points[other])) > 0:
                    _push(points, code, other, 1.3 * short)
                    moved += short
        points = {code: Box.around(point, 0, 0).shifted_into(frame).centre for code, point in points.items()}
        if moved < 2 and turn % 3 == 0:
            break
    return {code: (round(x), round(y)) for code, (x, y) in points.items()}


def _push(points: Points, code: str, other: str, distance: float) -> None:
    way = heading(points[code], points[other])
    points[code], points[other] = (
        stepped(points[code], way, -distance / 2),
        stepped(points[other], way, distance / 2),
    )


def _clear_line(points: Points, grid: Grid, ends: tuple[str, str], room: float) -> float:
    """Part a line from the points that nearly touch it. One that is squarely in its way is gone round."""
    start, end = points[ends[0]], points[ends[1]]
    moved = 0.0
    if math.dist(start, end) < 7 * room:
        for code in grid.near(Box.holding((start, end)).grown(room)):
            foot = nearest_on(start, end, points[code])
            if code not in ends and room / 8 < (distance := math.dist(foot, points[code])) < room:
                way, short = heading(foot, points[code]), room - distance
                points[code] = stepped(points[code], way, 0.6 * short)
                points.update({each: stepped(points[each], way, -0.3 * short) for each in ends})
                moved += short
    return moved
