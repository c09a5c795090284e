"""Points, boxes and paths."""

import math
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from pbmserv.drawing.atlas import Line, Point


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    @classmethod
    def around(cls, centre: Point, width: float, height: float) -> "Box":
        x, y = centre
        return cls(x - width / 2, y - height / 2, x + width / 2, y + height / 2)

    @classmethod
    def holding(cls, points: Iterable[Point]) -> "Box":
        across, down = zip(*points, strict=True)
        return cls(min(across), min(down), max(across), max(down))

    @property
    def centre(self) -> Point:
        return (self.left + self.right) / 2, (self.top + self.bottom) / 2

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    def grown(self, margin: float) -> "Box":
        return Box(self.left - margin, self.top - margin, self.right + margin, self.bottom + margin)

    def holds(self, point: Point) -> bool:
        return self.left <= point[0] <= self.right and self.top <= point[1] <= self.bottom

    def shifted_into(self, frame: "Box") -> "Box":
        across = max(frame.left - self.left, 0) + min(frame.right - self.right, 0)
        down = max(frame.top - self.top, 0) + min(frame.bottom - self.bottom, 0)
        return Box(self.left + across, self.top + down, self.right + across, self.bottom + down)


def between(start: Point, end: Point, share: float) -> Point:
    return start[0] + (end[0] - start[0]) * share, start[1] + (end[1] - start[1]) * share


def heading(start: Point, end: Point) -> Point:
    """The step of length one that leads from `start` towards `end`."""
    length = math.dist(start, end) or 1
    return (end[0] - start[0]) / length, (end[1] - start[1]) / length


def stepped(point: Point, way: Point, ahead: float, right: float = 0) -> Point:
    """The point so far ahead and so far to the right, for one who faces along `way`."""
    return point[0] + way[0] * ahead - way[1] * right, point[1] + way[1] * ahead + way[0] * right


def nearest_on(start: Point, end: Point, point: Point) -> Point:
    """The point of a straight line that is nearest to this one."""
    across, down = end[0] - start[0], end[1] - start[1]
    share = ((point[0] - start[0]) * across + (point[1] - start[1]) * down) / (across**2 + down**2 or 1)
    return between(start, end, min(max(share, 0), 1))


def length_of(line: Sequence[Point]) -> float:
    return sum(math.dist(start, end) for start, end in pairwise(line))


def is_inside(point: Point, ring: Line) -> bool:
    x, y = point
    crossed = (
        (y1 > y) != (y2 > y) and x < x1 + (x2 - x1) * (y - y1) / (y2 - y1)
        for (x1, y1), (x2, y2) in pairwise((*ring, ring[0]))
    )
    return sum(crossed) % 2 == 1


def points_along(line: Sequence[Point], pace: float) -> Iterator[Point]:
    """Points along a line, `pace` apart."""
    ahead = 0.0
    for start, end in pairwise(line):
        length = math.dist(start, end)
        while ahead < length:
            yield between(start, end, ahead / length)
            ahead += pace
        ahead -= length


def curve(start: Point, through: Point, end: Point) -> Line:
    """A parabola that is at `through` half way."""
    control = between(between(start, end, 0.5), through, 2)
    shares = [step / 16 for step in range(17)]
    return tuple(between(between(start, control, t), between(control, end, t), t) for t in shares)


def star(radii: Sequence[float], corners: int) -> Line:
    """A star about the origin, one point upward, whose corners take the radii in turn."""
    angles = [math.tau * corner / corners for corner in range(corners)]
    return tuple(
        (math.sin(angle) * radii[corner % len(radii)], -math.cos(angle) * radii[corner % len(radii)])
        for corner, angle in enumerate(angles)
    )
