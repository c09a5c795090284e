"""Geometry written apart from the builder's, so that the two check each other."""

import math
from collections import defaultdict
from itertools import pairwise

from pbmserv.drawing.geometry import points_along


def edge_points(polygons):
    """Points a pixel apart, so that their number is a length."""
    return [point for polygon in polygons for point in points_along([*polygon, polygon[0]], 1)]


def inside(point, polygons):
    x, y = point
    edges = (edge for polygon in polygons for edge in pairwise([*polygon, polygon[0]]))
    return (
        sum((b > y) != (d > y) and x < a + (y - b) * (c - a) / (d - b) for (a, b), (c, d) in edges) % 2 == 1
    )


def overlap(one, other):
    """The area that two boxes share."""
    width = min(one.right, other.right) - max(one.left, other.left)
    height = min(one.bottom, other.bottom) - max(one.top, other.top)
    return max(width, 0) * max(height, 0)


class Edges:
    """Answers whose outlines pass within `reach` of a point."""

    def __init__(self, shapes, reach):
        self._reach = reach
        self._cells = defaultdict(list)
        for code, shape in shapes.items():
            for x, y in edge_points(shape.polygons):
                self._cells[x // reach, y // reach].append((code, (x, y)))

    def near(self, point):
        column, row = point[0] // self._reach, point[1] // self._reach
        cells = (self._cells.get((column + i, row + j), ()) for i in (-1, 0, 1) for j in (-1, 0, 1))
        return {code for cell in cells for code, other in cell if math.dist(point, other) <= self._reach}
