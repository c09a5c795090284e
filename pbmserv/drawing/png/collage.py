"""A picture that is put together from painted pieces. Most recur, so each is painted once and kept."""

from collections.abc import Callable, Hashable
from functools import lru_cache

from PIL import Image

from pbmserv.drawing.atlas import Point
from pbmserv.drawing.geometry import Box
from pbmserv.drawing.png.canvas import CENTRE, HALO, Canvas, Piece, text_width

ORIGIN: Point = (0, 0)
# They take about 10 MB.
_PIECES_KEPT = 2048
_MOST_PIXELS_KEPT = 12_000


class Collage:
    """Callers measure in units, as on a `Canvas`, but each piece is set on whole pixels."""

    def __init__(self, size: tuple[int, int], zoom: float) -> None:
        self.zoom = zoom
        self.image = Image.new("RGB", (round(size[0] * zoom), round(size[1] * zoom)))

    def magnify(self, times: float) -> None:
        """Make the unit so many times longer, for all that is added from now on."""
        self.zoom *= times

    def stamp(self, paint: Callable[..., None], at: Point, room: Box, *details: Hashable) -> None:
        """Add what `paint(canvas, ORIGIN, *details)` puts within `room`, with the origin moved to `at`.

        It must depend on nothing else, since one reader's pieces serve the next.
        """
        is_small = room.width * room.height * self.zoom**2 <= _MOST_PIXELS_KEPT
        self.add((_piece if is_small else _piece.__wrapped__)(paint, room, self.zoom, details), at)

    def text(
        self, at: Point, words: str, size: int, colour: str, align: float = CENTRE, halo: str | None = None
    ) -> None:
        self.stamp(Canvas.text, at, _room_for(words, size, align), words, size, colour, align, halo)

    def add(self, piece: Piece, at: Point = ORIGIN) -> None:
        corner = round(at[0] * self.zoom) + piece.left, round(at[1] * self.zoom) + piece.top
        self.image.paste(piece.image, corner, piece.image)

    def flood(self, stencil: Piece, colour: str) -> None:
        self.image.paste(colour, (stencil.left, stencil.top), stencil.image)

    def fill_below(self, top: float, colour: str) -> None:
        self.image.paste(colour, (0, round(top * self.zoom), *self.image.size))


@lru_cache(_PIECES_KEPT)
def _piece(paint: Callable[..., None], room: Box, zoom: float, details: tuple[Hashable, ...]) -> Piece:
    canvas = Canvas(room, zoom)
    paint(canvas, ORIGIN, *details)
    return canvas.piece()


@lru_cache(_PIECES_KEPT)
def _room_for(words: str, size: int, align: float) -> Box:
    # Each letter's step is rounded to whole pixels, and an accent stands above the capitals.
    width = text_width(words, size) + 2 * len(words)
    return Box(-width * align, -0.6 * size, width * (1 - align), 0.5 * size).grown(HALO + size / 6)
