"""A surface that is drawn on at twice its size, so that every edge is smooth once it is reduced."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

from PIL import Image, ImageDraw, ImageFont

from pbmserv.drawing.atlas import Point
from pbmserv.drawing.geometry import Box, points_along
from pbmserv.drawing.symbols import FIGURES

OVERSAMPLING = 2
# Below this zoom a picture is short of bytes, and spends them on its labels.
COARSE_ZOOM = 0.5
FONT = Path(__file__).parent / "font" / "BarlowSemiCondensed-Bold.ttf"
CAPITAL_HEIGHT = 0.7
TRACKING = 0.01
HALO = 3
RIM = 2.2
LEFT, CENTRE, RIGHT = 0.0, 0.5, 1.0
_CLEAR = (0, 0, 0, 0)


class Piece(NamedTuple):
    """A finished image, and the pixel at its top left."""

    image: Image.Image
    left: int
    top: int


class Canvas:
    """A picture being painted, or the part of one in `room`.

    Callers measure in units, of which each comes out as `zoom` pixels. Letters, figures and plates
    are set on whole pixels: they stay sharp, and their repeats compress.
    """

    def __init__(self, room: Box, zoom: float, colour: str | None = None) -> None:
        self._zoom = zoom
        self._scale = zoom * OVERSAMPLING
        self._left, self._top, right, bottom = map(self._snapped, room)
        self._image = Image.new("RGBA", (right - self._left, bottom - self._top), colour or _CLEAR)
        self._draw = ImageDraw.Draw(self._image)

    def piece(self) -> Piece:
        # With its colours multiplied by their alpha, an image is pasted three times as fast.
        reduced = self._image.convert("RGBa").reduce(OVERSAMPLING)
        return Piece(reduced, self._left // OVERSAMPLING, self._top // OVERSAMPLING)

    @property
    def is_coarse(self) -> bool:
        return self._zoom < COARSE_ZOOM

    def harden(self) -> None:
        """Leave the edges of all that is painted so far unsmoothed, which compresses better."""
        width, height = self._image.size
        small = self._image.resize((width // OVERSAMPLING, height // OVERSAMPLING), Image.Resampling.NEAREST)
        self._image.paste(small.resize((width, height), Image.Resampling.NEAREST))

    def cut_out(self, corners: Sequence[Point]) -> None:
        self._draw.polygon(self._scaled(corners), _CLEAR)

    def polygon(self, corners: Sequence[Point], colour: str) -> None:
        self._draw.polygon(self._scaled(corners), colour)

    def figure(self, name: str, centre: Point, size: float, colour: str) -> None:
        (x, y), reach = self._pixel(centre), size * self._scale
        self._draw.polygon([(x + across * reach, y + down * reach) for across, down in FIGURES[name]], colour)

    def line(self, points: Sequence[Point], colour: str, width: float) -> None:
        scaled, thickness = self._scaled(points), round(width * self._scale)
        self._draw.line(scaled, colour, thickness)
        # Pillow's own round joints are slow, and a thin line needs none.
        if thickness > 4:
            for point in scaled:
                self._draw.circle(point, thickness / 2 - 0.5, colour)

    def dashes(self, points: Sequence[Point], colour: str, width: float, length: float) -> None:
        marks = list(points_along(points, length))
        for dash in zip(marks[::2], marks[1::2], strict=False):
            self._draw.line(self._scaled(dash), colour, round(width * self._scale))

    def disc(self, centre: Point, radius: float, colour: str) -> None:
        self._draw.circle(self._scaled([centre])[0], radius * self._scale, colour)

    def plate(self, box: Box, colour: str, radius: float = 0, rim: str | None = None) -> None:
        (left, top), (right, bottom) = self._pixel(box[:2]), self._pixel(box[2:])
        right, bottom = max(left, right - 1), max(top, bottom - 1)
        layers = [(rim, max(self._snapped(RIM), OVERSAMPLING))] if rim else []
        for paint, margin in [*layers, (colour, 0)]:
            edges = left - margin, top - margin, right + margin, bottom + margin
            self._draw.rounded_rectangle(edges, self._snapped(radius) + margin, paint)

    def text(
        self, at: Point, words: str, size: int, colour: str, align: float = CENTRE, halo: str | None = None
    ) -> None:
        """Write words, with `at` half way up their capitals."""
        steps = [self._snapped(text_width(letter, size)) for letter in words]
        start, baseline = self._pixel(
            (at[0] - sum(steps) * align / self._scale, at[1] + size * CAPITAL_HEIGHT / 2)
        )
        layers = [(halo, round(HALO * self._scale))] if halo else []
        for paint, stroke in [*layers, (colour, 0)]:
            for letter, pen in zip(words, accumulate(steps, initial=start), strict=False):
                mask, left, top = _glyph(letter, round(size * self._scale), stroke)
                self._draw.bitmap((pen + left, baseline + top), mask, paint)

    def _snapped(self, units: float) -> int:
        return round(units * self._zoom) * OVERSAMPLING

    def _pixel(self, point: Point) -> tuple[int, int]:
        return self._snapped(point[0]) - self._left, self._snapped(point[1]) - self._top

    def _scaled(self, points: Sequence[Point]) -> list[Point]:
        return [(x * self._scale - self._left, y * self._scale - self._top) for x, y in points]


@lru_cache(maxsize=2048)
def text_width(words: str, size: int) -> float:
    return size * sum(map(_advance, words))


def fitted(words: str, width: float, size: int, smallest: int) -> tuple[str, int]:
    """The largest size at which the words fit; failing that, as many of them as fit at the smallest."""
    while size > smallest and text_width(words, size) > width:
        size -= 1
    while len(words) > 1 and text_width(words, size) > width:
        words = words[:-2] + "…"
    return words, size


@lru_cache(maxsize=32)
def _font(pixels: int) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(FONT, pixels, layout_engine=ImageFont.Layout.BASIC)


@lru_cache(maxsize=512)
def _advance(letter: str) -> float:
    return _font(1000).getlength(letter) / 1000 + TRACKING


@lru_cache(maxsize=2048)
def _glyph(letter: str, pixels: int, stroke: int) -> tuple[Image.Image, int, int]:
    font = _font(pixels)
    left, top, right, bottom = map(int, font.getbbox(letter, anchor="ls", stroke_width=stroke))
    mask = Image.new("L", (right - left, bottom - top))
    ImageDraw.Draw(mask).text((-left, -top), letter, 255, font, anchor="ls", stroke_width=stroke)
    return mask, left, top
