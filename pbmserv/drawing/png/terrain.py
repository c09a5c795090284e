"""The ground: sea, continents, sea links, and land in its owners' colours."""

from functools import cache, lru_cache

from PIL import ImageColor

from pbmserv.drawing.atlas import Atlas, Land, Line, Link
from pbmserv.drawing.atlases import atlas_of
from pbmserv.drawing.geometry import Box
from pbmserv.drawing.layout.captions import SIGN_SIZE, Caption, darts, lay_out_captions, shelves, signposts
from pbmserv.drawing.layout.seas import SEA_SIZE
from pbmserv.drawing.palette import colours_of
from pbmserv.drawing.png import theme
from pbmserv.drawing.png.canvas import Canvas, Piece
from pbmserv.drawing.png.collage import Collage
from pbmserv.engine.maps import load_map
from pbmserv.engine.view import View

# One takes 4 MB, or twice that for a large map.
_GROUNDS_KEPT = 4


def land_colour(view: View, code: str) -> str:
    if not view.standings and (continent := load_map(view.map).territories[code].continent):
        return atlas_of(view.map).continents[continent].ink
    if unseen := view.unseen.get(code):
        return dimmed(colours_of(unseen.owner).fill) if unseen.owner else theme.FOG
    holding = view.board.get(code)
    return colours_of(holding.owner).fill if holding else theme.VACANT


@cache
def dimmed(colour: str) -> str:
    """A colour as it shows through the fog."""
    channels = zip(ImageColor.getrgb(colour), ImageColor.getrgb(theme.SEA), strict=True)
    return "#" + bytes((2 * own + 3 * dark) // 5 for own, dark in channels).hex()


def draw_terrain(collage: Collage, view: View) -> None:
    stencils, ground = _ground(view.map, collage.zoom, view.shows_seas)
    for code, stencil in stencils.items():
        collage.flood(stencil, land_colour(view, code))
    collage.add(ground)


@lru_cache(_GROUNDS_KEPT)
def _ground(map_key: str, zoom: float, shows_seas: bool) -> tuple[dict[str, Piece], Piece]:
    """A stencil of each territory; and all that is the same on every board, with a hole for each."""
    atlas = atlas_of(map_key)
    canvas = Canvas(Box(0, 0, *atlas.size), zoom, theme.SEA)
    _draw_ground(canvas, atlas, shows_seas)
    for caption in lay_out_captions(load_map(map_key), atlas):
        _draw_caption(canvas, caption)
    return {code: _stencil(land, zoom) for code, land in atlas.territories.items()}, canvas.piece()


def _stencil(land: Land, zoom: float) -> Piece:
    """Every pixel that the land touches. The hole above it gives it its smooth edge."""
    canvas = Canvas(Box.holding(point for each in land.polygons for point in each).grown(2 / zoom), zoom)
    for polygon in land.polygons:
        canvas.polygon(polygon, theme.WHITE)
    piece = canvas.piece()
    return piece._replace(image=piece.image.getchannel("a").point([0, *[255] * 255], "1"))


def _draw_ground(canvas: Canvas, atlas: Atlas, shows_seas: bool) -> None:
    for shelf, tint in shelves(atlas):
        canvas.polygon(shelf, tint)
    if shows_seas:
        _draw_seas(canvas, atlas)
    for land in atlas.territories.values():
        for polygon in land.polygons:
            canvas.cut_out(polygon)
    if canvas.is_coarse:
        canvas.harden()
    for border in atlas.borders:
        for line in border.lines:
            canvas.line(line, theme.DARK, 2.5)
    for line in atlas.divides:
        canvas.line(line, theme.DARK, 9)
        canvas.line(line, theme.WHITE, 3)
    for line in atlas.walls:
        draw_wall(canvas, line)
    _draw_links(canvas, atlas)


def _draw_seas(canvas: Canvas, atlas: Atlas) -> None:
    for line in atlas.sea_lines:
        canvas.dashes(line, theme.SEA_INK, 2.5, 7)
    for code, zone in atlas.seas.items():
        for anchor in zone.anchors:
            canvas.text(anchor, code.upper(), SEA_SIZE, theme.SEA_INK)


def _draw_links(canvas: Canvas, atlas: Atlas) -> None:
    # The one-way links come last, so that no other hides their arrows.
    for link in sorted(atlas.links, key=lambda link: link.one_way):
        if link.ends[0] == link.ends[1]:
            canvas.dashes(link.lines[0], theme.MUTED, 3, 4)
        elif canvas.is_coarse and not atlas.borders and not link.one_way:
            # A network's grounds are dark, so its lines can do without an edge.
            for line in link.lines:
                canvas.line(line, theme.WHITE, 3)
        else:
            draw_link(canvas, link)
    for sign in signposts(atlas):
        canvas.plate(sign.plate, theme.SEA_INK, 6)
        canvas.text(sign.box.centre, sign.text, SIGN_SIZE, theme.DARK)


def draw_link(canvas: Canvas, link: Link) -> None:
    shores = link.lines[0][0], link.lines[-1][-1]
    for colour, extra in ((theme.DARK, 1.5), (theme.BLAST if link.one_way else theme.WHITE, 0)):
        for line in link.lines:
            canvas.line(line, colour, 3 + 2 * extra)
        for shore in shores:
            canvas.disc(shore, 4 + extra, colour)
    for dart in darts(link) if link.one_way else ():
        canvas.line((*dart, dart[0]), theme.DARK, 5)
        canvas.polygon(dart, theme.BLAST)


def draw_wall(canvas: Canvas, line: Line) -> None:
    canvas.line(line, theme.DARK, 11)
    canvas.dashes(line, theme.WALL, 5, 6)


def _draw_caption(canvas: Canvas, caption: Caption) -> None:
    region, lines, box = caption
    canvas.plate(box.grown(7), region.tint, 10)
    top = box.top
    for text, size in lines:
        canvas.text((region.anchor[0], top + size / 2), text, size, region.ink)
        top += size
