"""The board's picture, layer by layer."""

from collections.abc import Iterator
from functools import cache, partial

from PIL import Image

from pbmserv.drawing.atlas import Atlas, load_atlas
from pbmserv.drawing.geometry import Box
from pbmserv.drawing.layout import Layout, lay_out
from pbmserv.drawing.palette import SEAT_COLOURS
from pbmserv.drawing.png import theme
from pbmserv.drawing.png.canvas import Canvas
from pbmserv.drawing.png.encoding import Blend, encode, palette_of, stepped_zoom
from pbmserv.drawing.png.legend import draw_legend, legend_height
from pbmserv.drawing.png.marks import draw_marks
from pbmserv.drawing.png.terrain import dimmed, draw_terrain
from pbmserv.engine.view import Names, View

BUDGET = 80 * 1024
LARGEST_ZOOM = 0.8
# Roughly, at a zoom of one.
BYTES_FOR_MAP = 84_000
BYTES_FOR_MARK = 330


def draw_board(view: View, names: Names) -> bytes:
    """A PNG of at most `BUDGET` bytes, which shows nothing of a seat's cards or orders."""
    atlas = load_atlas(view.map)
    paint = partial(_paint, view, names, atlas, lay_out(view, atlas))
    return encode(paint, _likely_zoom(view), _palette(view.map, bool(view.fog)), BUDGET)


def _likely_zoom(view: View) -> float:
    """A guess at what will fit, which spares most crowded boards a second painting."""
    marks = len(view.arrows) + len(view.battles) // 2 + len(view.placed) // 2 + 3 * len(view.navies)
    return max(0.5, min(LARGEST_ZOOM, stepped_zoom(BUDGET / (BYTES_FOR_MAP + BYTES_FOR_MARK * marks))))


def _paint(view: View, names: Names, atlas: Atlas, layout: Layout, zoom: float) -> Canvas:
    width, height = atlas.size
    bottom = height + legend_height(view)
    canvas = Canvas((width, bottom), zoom, theme.SEA)
    draw_terrain(canvas, atlas, view, layout.captions)
    draw_marks(canvas, layout, view)
    draw_legend(canvas, Box(0, height, width, bottom), view, names)
    return canvas


@cache
def _palette(map_name: str, has_fog: bool) -> Image.Image:
    return palette_of([*_blends(load_atlas(map_name)), *(_blends_in_fog() if has_fog else ())])


def _blends_in_fog() -> Iterator[Blend]:
    for land in (theme.FOG, *(dimmed(colours.fill) for colours in SEAT_COLOURS.values())):
        yield land, theme.FOG_INK, 1


def _blends(atlas: Atlas) -> Iterator[Blend]:
    yield theme.DARK, theme.WHITE, 2
    for ink in (theme.MUTED, theme.SEA_INK, theme.BLAST, theme.VACANT):
        yield theme.SEA, ink, 1
    yield theme.PANEL, theme.EMBER, 0
    for region in atlas.continents.values():
        yield region.tint, region.ink, 1
    for colours in SEAT_COLOURS.values():
        yield colours.fill, theme.DARK, 1
        yield colours.strong, theme.WHITE, 1
