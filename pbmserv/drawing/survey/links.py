"""The lines between neighbours that do not touch. None passes under a label, lest it seem to end there."""

import math
from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import pairwise

from pbmserv.drawing.atlas import Line, Link, Point
from pbmserv.drawing.geometry import Box, between, curve, heading, nearest_on, points_along, stepped
from pbmserv.drawing.survey.points import Grid, Points
from pbmserv.engine.maps import GameMap

Ends = tuple[str, str]
# Where a line leaves a territory, on its way to a point.
Shore = Callable[[str, Point], Point]

# At the sheet's edge, for the signposts of the links that run off it: across, and down.
SIGN_ROOM = (56, 26)
_SIGN_GAP = (104, 40)
_BENDS = (20, 40, 64, 90, 125, 170)
_PACE = 14


def wrapping(anchors: Points, pairs: Sequence[Ends], room: float) -> dict[Ends, int]:
    """The borders that are better drawn off one edge and in at the opposite, each with its axis."""
    left, top, right, bottom = Box.holding(anchors.values())
    found = {}
    for ends in pairs:
        start, end = anchors[ends[0]], anchors[ends[1]]
        shares = abs(start[0] - end[0]) / (right - left or 1), abs(start[1] - end[1]) / (bottom - top or 1)
        if max(shares) > 0.68 and math.dist(start, end) > 12 * room:
            passed = (
                sum(math.dist(nearest_on(start, end, at), at) < 1.5 * room for at in anchors.values()) - 2
            )
            if passed >= (1 if max(shares) > 0.85 else 3):
                found[ends] = shares.index(max(shares))
    return found


class Router:
    """Lays links on a sheet, each at least `room` from every label but those of its ends."""

    def __init__(self, game_map: GameMap, anchors: Points, size: tuple[int, int], room: float) -> None:
        self._map, self._anchors, self._size, self._room = game_map, anchors, size, room
        self._grid = Grid(anchors, 3 * room)
        self._frame = Box(0, 0, *size).grown(-8)
        self._exits: defaultdict[tuple[int, float], list[float]] = defaultdict(list)

    def link(self, ends: Ends, start: Point, end: Point) -> Link:
        line = self._line(ends, start, end)
        middle = between(line[(len(line) - 1) // 2], line[len(line) // 2], 0.5)
        return Link(ends, (line,), middle, self._is_one_way(ends))

    def wrapped(self, ends: Ends, axis: int, shore: Shore) -> Link:
        """A link that leaves the sheet at the edge nearer its first end."""
        first, second = (self._anchors[code][axis] for code in ends)
        edges = (0, self._size[axis]) if first < second else (self._size[axis], 0)
        out, back = (self._to_edge(code, axis, edge, shore) for code, edge in zip(ends, edges, strict=True))
        return Link(ends, (out, back[::-1]), out[-1], self._is_one_way(ends))

    def _is_one_way(self, ends: Ends) -> bool:
        return ends[0] not in self._map.borders[ends[1]]

    def _to_edge(self, code: str, axis: int, edge: float, shore: Shore) -> Line:
        taken, gap, wish = self._exits[axis, edge], _SIGN_GAP[1 - axis], self._anchors[code][1 - axis]
        places = (wish + gap * step * side / 2 for step in range(40) for side in (1, -1))
        inside = (place for place in places if 36 < place < self._size[1 - axis] - 0.9 * gap)
        place = next((place for place in inside if all(abs(place - other) >= gap for other in taken)), wish)
        taken.append(place)
        inward = edge + (1 if edge == 0 else -1) * (SIGN_ROOM[axis] + 14)
        gate, exit = ((inward, place), (edge, place)) if axis == 0 else ((place, inward), (place, edge))
        return (*self._line((code,), shore(code, gate), gate), exit)

    def _line(self, ends: Sequence[str], start: Point, end: Point) -> Line:
        """Straight if it can be, else bowed, and else threaded between the labels."""
        length = math.dist(start, end)
        around = self._grid.near(Box.holding((start, end)).grown(self._room + min(_BENDS[-1], length / 2)))
        labels = [self._anchors[code] for code in around if code not in ends]
        offsets = [math.dist(nearest_on(start, end, label), label) for label in labels]
        if min(offsets, default=self._room) >= self._room:
            return start, end
        way, middle = heading(start, end), between(start, end, 0.5)
        best: Line = (start, end)
        least = math.inf
        for bend in (side * bend for bend in _BENDS if bend < length / 2 for side in (1, -1)):
            line = curve(start, stepped(middle, way, 0, bend), end)
            near = [label for label, off in zip(labels, offsets, strict=True) if off < self._room + abs(bend)]
            cost = sum(self._intrusion(line, label) for label in near) + 999 * (
                not self._frame.holds(line[8])
            )
            if not cost:
                return _rounded(line)
            if cost + abs(bend) / 4 < least:
                best, least = line, cost + abs(bend) / 4
        return self._threaded(best, ends)

    def _intrusion(self, line: Line, label: Point) -> float:
        nearest = min(range(1, len(line) - 1), key=lambda at: math.dist(line[at], label))
        feet = (nearest_on(*part, label) for part in pairwise(line[nearest - 1 : nearest + 2]))
        return max(0, self._room - min(math.dist(foot, label) for foot in feet))

    def _threaded(self, line: Line, ends: Sequence[str]) -> Line:
        """The line as a string that is pulled tight and pushed out of the labels, in turn."""
        points = [*points_along(line, _PACE), line[-1]]
        reach = 4 * self._room
        near = [
            [
                self._anchors[code]
                for code in self._grid.near(Box.around(point, reach, reach))
                if code not in ends
            ]
            for point in points
        ]
        for _ in range(8):
            for at in range(1, len(points) - 1):
                point = between(points[at], between(points[at - 1], points[at + 1], 0.5), 0.7)
                for label in near[at]:
                    if math.dist(point, label) < self._room:
                        point = stepped(label, heading(label, point), self._room + 3)
                points[at] = point
        return _rounded(points)


def _rounded(line: Sequence[Point]) -> Line:
    return tuple((round(x, 1), round(y, 1)) for x, y in line)
