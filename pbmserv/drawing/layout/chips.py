"""Chips: the small plates on the map that carry icons and numbers."""

from collections.abc import Iterator, Sequence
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
    items: Sequence[Icon | str]
    size: int
    owner: PlayerId = NEUTRAL
    centre: Point = (0, 0)
    # Each team's garrisons have a plate of their own, by its place among the teams.
    team: int = 0

    @property
    def box(self) -> Box:
        height = 2 * round(self.size * 0.44)
        return Box.around(self.centre, max(height, self._row_width() + self.size / 4), height)

    @property
    def icon_size(self) -> float:
        return min(3 + self.size / 5, 10)

    def at(self, centre: Point) -> "Chip":
        return self._replace(centre=(centre[0], round(centre[1])))

    def row(self) -> Iterator[tuple[Icon | str, Point, float]]:
        """Each item with its own centre and width."""
        x = self.centre[0] - self._row_width() / 2
        for item, width in zip(self.items, map(self._width, self.items), strict=True):
            yield item, (x + width / 2, self.centre[1]), width
            x += width + _GAP

    def _width(self, item: Icon | str) -> float:
        if isinstance(item, Icon):
            return 2 * self.icon_size * _HALF_WIDTHS[item.figure]
        return room_for(item, self.size)

    def _row_width(self) -> float:
        return sum(map(self._width, self.items)) + (len(self.items) - 1) * _GAP


def room_for(words: str, size: int) -> float:
    """The width kept for these words. It is near that of the PNG's font, and the SVG fits its own to it."""
    return size * sum(_CHARACTER_WIDTHS.get(character, 0.55) for character in words)


def counted_icons(**counts: int) -> list[Icon | str]:
    """Each figure and then its count, but for those that count none."""
    return [item for figure, count in counts.items() if count for item in (Icon(figure), str(count))]
