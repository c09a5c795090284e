"""Paints what the layout has placed: arrows, battles, chips and labels."""

import math

from pbmserv.drawing.atlas import Line, Point
from pbmserv.drawing.geometry import Box, heading, stepped
from pbmserv.drawing.layout import Layout
from pbmserv.drawing.layout.arrows import HEAD_LENGTH, Route
from pbmserv.drawing.layout.chips import Chip, Icon, Kind
from pbmserv.drawing.layout.labels import CODE_SIZE
from pbmserv.drawing.palette import colours_of
from pbmserv.drawing.png.canvas import Canvas
from pbmserv.drawing.png.collage import ORIGIN, Collage
from pbmserv.drawing.png.terrain import land_colour
from pbmserv.drawing.png.theme import BLAST, DARK, EMBER, FOG_INK, PANEL, WHITE
from pbmserv.engine.view import PlayerId, View

HEAD_WIDTH = 12
SHAFT = 6
BURST_SIZE = 13
# The ink and the ground of each team's garrisons. Without teams, all have the first.
TEAM_PLATES = ((DARK, WHITE), (WHITE, DARK), (DARK, BLAST))
_BEARING_STEP = math.tau / 72
_HEAD_ROOM = Box.around(ORIGIN, 58, 58)
_BURST_ROOM = Box.around(ORIGIN, 2 * BURST_SIZE, 2 * BURST_SIZE).grown(8)
_CHIP_MARGIN = 6


def draw_marks(collage: Collage, layout: Layout, view: View) -> None:
    for chip, mooring, _ in layout.fleets:
        if mooring:
            ends = chip.centre, mooring
            collage.stamp(_draw_mooring, ORIGIN, Box.holding(ends).grown(6), ends)
    # All the shafts and then all the heads, so that no shaft crosses a head.
    for arrow, shaft in ((route.arrow, route.shaft) for route in layout.routes):
        collage.stamp(
            _draw_shaft, ORIGIN, Box.holding(shaft).grown(SHAFT + 2), shaft, arrow.kind, arrow.player
        )
    for route in layout.routes:
        collage.stamp(
            _draw_head, route.path[-1], _HEAD_ROOM, _bearing(route), route.arrow.kind, route.arrow.player
        )
    for centre in layout.battles:
        collage.stamp(draw_battle, centre, _BURST_ROOM)
    notes = (chip for chips in layout.notes.values() for chip in chips)
    for chip in (*layout.counts, *(fleet.chip for fleet in layout.fleets), *notes):
        _add_chip(collage, chip)
    for code, label in layout.labels.items():
        ink = FOG_INK if code in view.unseen else DARK
        collage.text(label.code_box.centre, code.upper(), CODE_SIZE, ink, halo=land_colour(view, code))
        if label.garrison:
            _add_chip(collage, label.garrison)


def _draw_mooring(canvas: Canvas, _: Point, ends: Line) -> None:
    canvas.dashes(ends, DARK, 4, 4)


def _add_chip(collage: Collage, chip: Chip) -> None:
    unplaced = Chip(chip.kind, chip.items, chip.size, chip.owner, ORIGIN, chip.team)
    collage.stamp(_draw_chip, chip.centre, unplaced.box.grown(_CHIP_MARGIN), unplaced)


def _draw_chip(canvas: Canvas, _: Point, chip: Chip) -> None:
    colours = colours_of(chip.owner)
    team_ink, team_plate = TEAM_PLATES[chip.team]
    paints: dict[Kind, tuple[str, str, str | None]] = {
        "garrison": (team_ink, team_plate, team_ink),
        "units": (DARK, WHITE, DARK),
        "placed": (WHITE, DARK, None),
        "fleet": (DARK, colours.fill, WHITE),
        "count": (WHITE, colours.strong, WHITE),
        "unseen": (FOG_INK, PANEL, None),
    }
    ink, fill, rim = paints[chip.kind]
    badge = colours.fill if team_plate == DARK else colours.strong
    accent = {"garrison": badge, "unseen": colours.fill}.get(chip.kind, ink)
    canvas.plate(chip.box, fill, chip.size // 3, rim)
    for item, centre, _width in chip.row():
        if isinstance(item, Icon):
            canvas.figure(item.figure, centre, chip.icon_size, accent)
        else:
            canvas.text(centre, item, chip.size, ink)


def draw_battle(canvas: Canvas, centre: Point) -> None:
    for extra, colour in ((4, DARK), (0, BLAST)):
        canvas.figure("burst", centre, BURST_SIZE + extra, colour)
    canvas.disc(centre, 4, EMBER)


def draw_arrow(canvas: Canvas, route: Route) -> None:
    _draw_shaft(canvas, ORIGIN, route.shaft, route.arrow.kind, route.arrow.player)
    _draw_head(canvas, route.path[-1], _bearing(route), route.arrow.kind, route.arrow.player)


def _bearing(route: Route) -> int:
    """Where its head points, in steps that are too fine to see, so that one head serves many arrows."""
    across, down = heading(route.shaft[-1], route.path[-1])
    return round(math.atan2(down, across) / _BEARING_STEP)


def _paints(kind: str, player: PlayerId) -> tuple[str, str]:
    """The body and the edge: a move is hollow, and the others are solid."""
    strong = colours_of(player).strong
    return (WHITE, strong) if kind == "move" else (strong, WHITE)


def _draw_shaft(canvas: Canvas, _: Point, shaft: Line, kind: str, player: PlayerId) -> None:
    body, edge = _paints(kind, player)
    for colour, width in ((edge, SHAFT + 5), (body, SHAFT)):
        if kind == "sail":
            for point in shaft[::5]:
                canvas.disc(point, width / 2, colour)
        else:
            canvas.line([*shaft[:-1:5], shaft[-1]], colour, width)


def _draw_head(canvas: Canvas, tip: Point, bearing: int, kind: str, player: PlayerId) -> None:
    body, edge = _paints(kind, player)
    way = math.cos(bearing * _BEARING_STEP), math.sin(bearing * _BEARING_STEP)
    for colour, margin in ((edge, 2.5), (body, 0)):
        back, wide = -HEAD_LENGTH - margin, HEAD_WIDTH + 2 * margin
        corners = stepped(tip, way, 2 * margin), stepped(tip, way, back, wide), stepped(tip, way, back, -wide)
        canvas.polygon(corners, colour)
    canvas.line([stepped(tip, way, -HEAD_LENGTH - 3), stepped(tip, way, -HEAD_LENGTH + 1)], body, SHAFT)
