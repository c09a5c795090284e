"""Finds room for a mark among those already on the map."""

import math
from collections.abc import Iterable, Sequence

from pbmserv.drawing.atlas import Point
from pbmserv.drawing.geometry import Box
from pbmserv.drawing.layout.chips import Chip

_BEARINGS = [
    (math.sin(math.tau * hour / 12), math.cos(math.tau * hour / 12))
    for hour in (0, 6, 3, 9, 1, 11, 5, 7, 2, 10, 4, 8)
]


class Space:
    def __init__(self, frame: Box) -> None:
        self._frame = frame
        self._taken: list[tuple[float, ...]] = []

    def take(self, boxes: Iterable[Box]) -> None:
        self._taken += map(tuple, boxes)

    def find(self, width: float, height: float, spots: Sequence[Point]) -> Point:
        """Take the first spot that is free or, with none, the one that hides least."""
        # This is most of a layout's work, so it reckons with bare numbers.
        across, down = width / 2 + 2, height / 2 + 2
        west, north, east, south = self._frame
        west, north, east, south = west + across, north + down, east - across, south - down
        xs = [west if x < west else east if x > east else x for x, _ in spots]
        ys = [north if y < north else south if y > south else y for _, y in spots]
        west, north, east, south = min(xs) - across, min(ys) - down, max(xs) + across, max(ys) + down
        near = [
            (left, top, right, bottom)
            for left, top, right, bottom in self._taken
            if left < east and right > west and top < south and bottom > north
        ]
        best, least = (xs[0], ys[0]), math.inf
        for x, y in zip(xs, ys, strict=True):
            west, north, east, south, hidden = x - across, y - down, x + across, y + down, 0.0
            for left, top, right, bottom in near:
                if left < east and right > west and top < south and bottom > north:
                    wide = (east if east < right else right) - (west if west > left else left)
                    hidden += wide * ((south if south < bottom else bottom) - (north if north > top else top))
                    if hidden >= least:
                        break
            else:
                best, least = (x, y), hidden
                if not hidden:
                    break
        self.take([Box.around(best, 2 * across, 2 * down)])
        return best

    def place(self, chip: Chip, spots: Sequence[Point]) -> Chip:
        left, top, right, bottom = chip.box
        return chip.at(self.find(right - left, bottom - top, spots))


def rings(centre: Point, reach: int, pace: int) -> list[Point]:
    """The centre, then ever wider circles about it, each begun from below."""
    (x, y), radii = centre, range(pace, reach + 1, pace)
    return [
        centre,
        *[(x + radius * across, y + radius * down) for radius in radii for across, down in _BEARINGS],
    ]
