"""The board's picture, layer by layer."""

import math
from collections.abc import Iterator
from functools import cache, partial

from PIL import Image

from pbmserv.drawing.atlas import Atlas
from pbmserv.drawing.atlases import atlas_of
from pbmserv.drawing.geometry import Box
from pbmserv.drawing.layout import Layout, lay_out
from pbmserv.drawing.palette import SEAT_COLOURS
from pbmserv.drawing.png import theme
from pbmserv.drawing.png.canvas import COARSE_ZOOM
from pbmserv.drawing.png.collage import Collage
from pbmserv.drawing.png.encoding import ZOOM_STEPS, Blend, encode, palette_of, stepped_zoom
from pbmserv.drawing.png.legend import draw_legend, legend_height
from pbmserv.drawing.png.marks import draw_marks
from pbmserv.drawing.png.terrain import dimmed, draw_terrain
from pbmserv.engine.view import Names, View

BUDGET = 91 * 1024
# For a map with many more territories than the world. With its text and HTML, a report stays under 300 KB.
LARGEST_BUDGET = 146 * 1024
LARGEST_ZOOM = 0.8
MOST_PIXELS = 1_800_000
LEGEND_WIDTH = 1200
# Roughly, at a zoom of one.
BYTES_FOR_TERRITORY = 2045
BYTES_FOR_MARK = 375
BYTES_FOR_LONG_COUNT = 200
BYTES_FOR_LINK = 260
COARSE_SHARE = 0.76


def draw_board(view: View, names: Names) -> bytes:
    """A PNG within the map's budget of bytes, which shows nothing of a seat's cards or orders."""
    atlas = atlas_of(view.map)
    paint = partial(_paint, view, names, atlas, lay_out(view, atlas))
    budget = min(max(BYTES_FOR_TERRITORY * len(atlas.territories), BUDGET), LARGEST_BUDGET)
    return encode(paint, _likely_zoom(view, atlas, budget), _palette(view.map, bool(view.fog)), budget)


def _likely_zoom(view: View, atlas: Atlas, budget: int) -> float:
    """A guess at what will fit, which spares most crowded boards a second painting."""
    marks = len(view.arrows) + len(view.battles) // 2 + len(view.placed) // 2 + 2 * len(view.navies)
    whole = BYTES_FOR_TERRITORY * len(atlas.territories) + BYTES_FOR_LINK * len(atlas.links)
    counts = (*(each.armies for each in view.board.values()), *(each.count for each in view.arrows))
    whole += BYTES_FOR_MARK * marks + BYTES_FOR_LONG_COUNT * sum(count > 9 for count in counts)
    fine, coarse = (0.93 * (budget / whole / share) ** 0.75 for share in (1, COARSE_SHARE))
    fitting = max(fine, min(coarse, COARSE_ZOOM - 0.5 / ZOOM_STEPS))
    largest = min(LARGEST_ZOOM, math.sqrt(MOST_PIXELS / math.prod(atlas.size)))
    return stepped_zoom(min(largest, max(0.5 * LEGEND_WIDTH / atlas.size[0], fitting)))


def _paint(view: View, names: Names, atlas: Atlas, layout: Layout, zoom: float) -> Image.Image:
    width, height = atlas.size
    # The legend is as easy to read under any map.
    times, panel = width / LEGEND_WIDTH, legend_height(view)
    collage = Collage((width, height + round(panel * times)), zoom)
    draw_terrain(collage, view)
    draw_marks(collage, layout, view)
    collage.magnify(times)
    draw_legend(collage, Box(0, height / times, LEGEND_WIDTH, height / times + panel + 1), view, names)
    return collage.image


@cache
def _palette(map_name: str, has_fog: bool) -> Image.Image:
    return palette_of([*_blends(atlas_of(map_name)), *(_blends_in_fog() if has_fog else ())])


def _blends_in_fog() -> Iterator[Blend]:
    for land in (theme.FOG, *(dimmed(colours.fill) for colours in SEAT_COLOURS.values())):
        yield land, theme.FOG_INK, 1


def _blends(atlas: Atlas) -> Iterator[Blend]:
    yield theme.DARK, theme.WHITE, 2
    for ink in (theme.MUTED, theme.SEA_INK, theme.BLAST, theme.VACANT):
        yield theme.SEA, ink, 1
    yield theme.EMBER, theme.WALL, 0
    yield theme.PANEL, theme.SEA_INK, 1
    for region in atlas.continents.values():
        yield region.tint, region.ink, 1
    for colours in SEAT_COLOURS.values():
        yield colours.fill, theme.DARK, 1
        yield colours.strong, theme.WHITE, 1
