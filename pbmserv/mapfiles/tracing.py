"""Turns a picture of numbered areas into polygons. Two that touch get the same corners along their edge."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise

from PIL import Image, ImageChops

from pbmserv.engine.maps.players import Outline, Spot

_MOST_EDGES = 250_000
_DIFFERENT = re.compile(b"[^\0]")
# In pixels: how far a polygon may stray from its area's edge, and the least area that is no speck.
_TOLERANCE = 1.0
_SPECK = 40

# By the corner at which they start, the ends of an area's edges. Each has the area on its right.
_Edges = dict[Spot, list[Spot]]


class TooIntricateError(Exception):
    """The picture has far more edges than any map's."""


def trace(labels: Image.Image) -> dict[int, list[Outline]]:
    """The outlines of each area but 0, the largest first. Holes are left out: what lies in one is smaller."""
    edges, junctions = _edges(labels)
    found = {}
    for label, unwalked in edges.items():
        rings = sorted(((area_of(ring), ring) for ring in _rings(unwalked)), reverse=True)
        kept = [ring for area, ring in rings if area >= min(_SPECK, rings[0][0])]
        if outlines := [outline for ring in kept if len(outline := _simplified(ring, junctions)) > 2]:
            found[label] = outlines
    return found


def area_of(ring: Sequence[tuple[float, float]]) -> float:
    """Positive if the ring runs clockwise, as it is seen."""
    return sum(a[0] * b[1] - b[0] * a[1] for a, b in pairwise((*ring, ring[0]))) / 2


def _edges(labels: Image.Image) -> tuple[dict[int, _Edges], set[Spot]]:
    """Each area's edges, and the corners at which three or four edges meet."""
    framed = labels.crop((-1, -1, labels.width + 1, labels.height + 1))
    width, pixels = framed.width, framed.tobytes()
    edges: defaultdict[int, _Edges] = defaultdict(lambda: defaultdict(list))
    meeting: defaultdict[Spot, int] = defaultdict(int)
    for across, down in ((1, 0), (0, 1)):
        changes = ImageChops.difference(framed, ImageChops.offset(framed, across, down)).tobytes()
        if len(changes) - changes.count(0) > _MOST_EDGES // 2:
            raise TooIntricateError
        for change in _DIFFERENT.finditer(changes):
            at = change.start()
            x, y = at % width - 1, at // width - 1
            start, end = ((x, y + 1), (x, y)) if across else ((x, y), (x + 1, y))
            edges[pixels[at]][start].append(end)
            edges[pixels[at - across - down * width]][end].append(start)
            meeting[start] += 1
            meeting[end] += 1
    edges.pop(0, None)
    return edges, {corner for corner, count in meeting.items() if count > 2}


def _rings(edges: _Edges) -> Iterator[list[Spot]]:
    for start, ends in edges.items():
        while ends:
            ring, corner = [start], ends.pop()
            while corner != start:
                ring.append(corner)
                corner = edges[corner].pop()
            yield ring


def _simplified(ring: list[Spot], junctions: set[Spot]) -> Outline:
    """Each stretch between junctions is simplified alone, from the same end for the areas on both sides."""
    cuts = [at for at, corner in enumerate(ring) if corner in junctions]
    if len(cuts) < 2:
        cuts = sorted({*cuts, ring.index(min(ring)), ring.index(max(ring))})
    corners: list[Spot] = []
    for first, last in pairwise((*cuts, cuts[0] + len(ring))):
        stretch = [ring[at % len(ring)] for at in range(first, last + 1)]
        backwards = stretch[::-1]
        corners += (_straightened(stretch) if stretch < backwards else _straightened(backwards)[::-1])[:-1]
    return tuple(corners)


def _straightened(line: list[Spot]) -> list[Spot]:
    """The corners that keep a line within the tolerance, by Douglas and Peucker's method."""
    kept, ends = [0], [len(line) - 1]
    while ends:
        first, last = kept[-1], ends[-1]
        (x, y), (x_end, y_end) = line[first], line[last]
        dx, dy = x_end - x, y_end - y
        inner = line[first + 1 : last]
        if dx or dy:
            strays = [abs((px - x) * dy - (py - y) * dx) for px, py in inner]
        else:
            strays = [abs(px - x) + abs(py - y) for px, py in inner]
        if strays and (worst := max(strays)) > _TOLERANCE * (math.hypot(dx, dy) or 1):
            # Never right at an end, or a comb would take quadratic time.
            margin = len(strays) // 16 if len(strays) > 1000 else 0
            ends.append(first + 1 + min(max(strays.index(worst), margin), len(strays) - 1 - margin))
        else:
            kept.append(ends.pop())
    return [line[at] for at in kept]
