"""Chips: the small plates on the map that carry icons and numbers."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Literal, NamedTuple

from pbmserv.drawing.atlas import Point
from pbmserv.drawing.geometry import Box
from pbmserv.drawing.symbols import FIGURES
from pbmserv.engine.view import NEUTRAL, PlayerId

Kind = Literal["garrison", "units", "placed", "fleet", "count", "unseen"]

# As shares of the size of the type. Any other character is taken to be as wide as most capitals.
_CHARACTER_WIDTHS = dict.fromkeys("023456789+n", 0.5) | {"1": 0.34, "I": 0.26, " ": 0.21, "W": 0.79}
_GAP = 3
_HALF_WIDTHS = {name: max(x for x, _ in figure) for name, figure in FIGURES.items()}


class Icon(NamedTuple):
    figure: str


class Chip(NamedTuple):
    """A row of icons and words on a plate. `size` is that of the type."""

    kind: Kind
    items: tuple[Icon | str, ...]
    size: int
    owner: PlayerId = NEUTRAL
    centre: Point = (0, 0)
    # Each team's garrisons have a plate of their own, by its place among the teams.
    team: int = 0

    @property
    def box(self) -> Box:
        return Box.around(self.centre, *_plate_size(self.items, self.size))

    @property
    def icon_size(self) -> float:
        return _icon_size(self.size)

    def at(self, centre: Point) -> "Chip":
        return Chip(self.kind, self.items, self.size, self.owner, (centre[0], round(centre[1])), self.team)

    def row(self) -> Iterator[tuple[Icon | str, Point, float]]:
        """Each item with its own centre and width."""
        x = self.centre[0] - _row_width(self.items, self.size) / 2
        for item in self.items:
            width = _width(item, self.size)
            yield item, (x + width / 2, self.centre[1]), width
            x += width + _GAP


@lru_cache(1024)
def _plate_size(items: tuple[Icon | str, ...], size: int) -> tuple[float, float]:
    height = 2 * round(size * 0.44)
    return max(height, _row_width(items, size) + size / 4), height


def _row_width(items: tuple[Icon | str, ...], size: int) -> float:
    return sum(_width(item, size) for item in items) + (len(items) - 1) * _GAP


def _width(item: Icon | str, size: int) -> float:
    return (
        2 * _icon_size(size) * _HALF_WIDTHS[item.figure] if isinstance(item, Icon) else room_for(item, size)
    )


def _icon_size(size: int) -> float:
    return min(3 + size / 5, 10)


@lru_cache(1024)
def room_for(words: str, size: int) -> float:
    """The width kept for these words. It is near that of the PNG's font, and the SVG fits its own to it."""
    return size * sum(_CHARACTER_WIDTHS.get(character, 0.55) for character in words)


def counted_icons(**counts: int) -> list[Icon | str]:
    """Each figure and then its count, but for those that count none."""
    return [item for figure, count in counts.items() if count for item in (Icon(figure), str(count))]
