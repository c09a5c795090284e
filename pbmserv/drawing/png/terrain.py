"""The ground: sea, continents, sea links, and land in its owners' colours."""

from PIL import ImageColor

from pbmserv.drawing.atlas import Atlas, Point
from pbmserv.drawing.layout import Caption
from pbmserv.drawing.layout.seas import SEA_SIZE
from pbmserv.drawing.palette import colours_of
from pbmserv.drawing.png import theme
from pbmserv.drawing.png.canvas import LEFT, RIGHT, Canvas
from pbmserv.engine.view import View


def land_colour(view: View, code: str) -> str:
    if unseen := view.unseen.get(code):
        return dimmed(colours_of(unseen.owner).fill) if unseen.owner else theme.FOG
    holding = view.board.get(code)
    return colours_of(holding.owner).fill if holding else theme.VACANT


def dimmed(colour: str) -> str:
    """A colour as it shows through the fog."""
    channels = zip(ImageColor.getrgb(colour), ImageColor.getrgb(theme.SEA), strict=True)
    return "#" + bytes((2 * own + 3 * dark) // 5 for own, dark in channels).hex()


def draw_terrain(canvas: Canvas, atlas: Atlas, view: View, captions: list[Caption]) -> None:
    for region in atlas.continents.values():
        for shelf in region.shelves:
            canvas.polygon(shelf, region.tint)
    if view.shows_seas:
        _draw_seas(canvas, atlas)
    for code, land in atlas.territories.items():
        for polygon in land.polygons:
            canvas.polygon(polygon, land_colour(view, code))
    for border in atlas.borders:
        for line in border.lines:
            canvas.line(line, theme.DARK, 2.5)
    for line in atlas.divides:
        canvas.line(line, theme.DARK, 9)
        canvas.line(line, theme.WHITE, 3)
    _draw_links(canvas, atlas)
    for caption in captions:
        _draw_caption(canvas, caption)


def _draw_seas(canvas: Canvas, atlas: Atlas) -> None:
    for line in atlas.sea_lines:
        canvas.dashes(line, theme.SEA_INK, 2.5, 7)
    for code, zone in atlas.seas.items():
        for anchor in zone.anchors:
            canvas.text(anchor, code.upper(), SEA_SIZE, theme.SEA_INK)


def _draw_links(canvas: Canvas, atlas: Atlas) -> None:
    for link in atlas.links:
        if link.ends[0] == link.ends[1]:
            canvas.dashes(link.lines[0], theme.MUTED, 3, 4)
            continue
        shores = link.lines[0][0], link.lines[-1][-1]
        for colour, extra in ((theme.DARK, 1.5), (theme.WHITE, 0)):
            for line in link.lines:
                canvas.line(line, colour, 3 + 2 * extra)
            for shore in shores:
                canvas.disc(shore, 4 + extra, colour)
        if len(link.lines) > 1:
            _draw_signpost(canvas, link.lines[0][-1], link.ends[1])
            _draw_signpost(canvas, link.lines[1][0], link.ends[0])


def _draw_signpost(canvas: Canvas, edge: Point, code: str) -> None:
    """Says where a link goes once it has left the map."""
    x, y = edge
    inward, align = (5, LEFT) if x == 0 else (-5, RIGHT)
    canvas.text((x + inward, y - 28), f"to {code.upper()}", 20, theme.MUTED, align)


def _draw_caption(canvas: Canvas, caption: Caption) -> None:
    region, lines, box = caption
    canvas.plate(box.grown(7), region.tint, 10)
    top = box.top
    for text, size in lines:
        canvas.text((region.anchor[0], top + size / 2), text, size, region.ink)
        top += size
