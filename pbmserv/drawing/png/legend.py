"""The panel under the map: the turn, a key to the marks, and the players."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from pbmserv.drawing.atlas import Line, Link, Point
from pbmserv.drawing.atlases import atlas_of
from pbmserv.drawing.geometry import Box, points_along
from pbmserv.drawing.layout.arrows import PACE, Route
from pbmserv.drawing.layout.labels import NOTE_SIZE
from pbmserv.drawing.palette import colours_of
from pbmserv.drawing.png import theme
from pbmserv.drawing.png.canvas import LEFT, RIGHT, Canvas, fitted, text_width
from pbmserv.drawing.png.marks import TEAM_PLATES, draw_arrows, draw_battle
from pbmserv.drawing.png.terrain import draw_link, draw_wall
from pbmserv.engine.maps import load_map, name_in
from pbmserv.engine.narration.teams import team_name
from pbmserv.engine.view import NEUTRAL, Arrow, Names, PlayerId, Standing, View
from pbmserv.prose import words

MARGIN = 22
HEADING = 62
ROW = 76
COLUMNS = 3
TEAM_WIDTH = 150
KEY_SIZE = 24
SAMPLE_WIDTH = 44

Sample = Callable[[Canvas, Point], None]


def legend_height(view: View) -> int:
    return HEADING + ROW * len(_rows(view)) + 8


def draw_legend(canvas: Canvas, panel: Box, view: View, names: Names) -> None:
    canvas.plate(panel, theme.PANEL)
    title = f"Turn {view.progress.turn}" if view.progress.winners is None else "Game over"
    title = title if view.standings else name_in(view.map)
    canvas.text((MARGIN, panel.top + 34), title, 38, theme.WHITE, LEFT)
    _draw_key(canvas, (panel.right - MARGIN, panel.top + 34), view)
    teams = view.progress.teams
    start = MARGIN + (TEAM_WIDTH + 18 if teams else 0)
    for row, players in enumerate(_rows(view)):
        top = panel.top + HEADING + row * ROW
        if teams:
            box = Box(MARGIN, top + 10, MARGIN + TEAM_WIDTH, top + ROW - 10)
            _draw_team(canvas, box, team_name(teams, teams[row]), row)
        width = (panel.right - start) / (len(players) if teams else COLUMNS)
        for column, standing in enumerate(players):
            cell = Box(start + column * width, top, start + (column + 1) * width - 14, top + ROW)
            name = names.get(standing.player, standing.player)
            _draw_player(canvas, cell, standing, name, standing.player in (view.progress.winners or ()))


def _rows(view: View) -> list[Sequence[Standing]]:
    """A row for each team or, without teams, as many players as fit."""
    players = _players(view)
    by_team = [[each for each in players if each.player in side] for side in view.progress.teams]
    return [*by_team] or [players[first : first + COLUMNS] for first in range(0, len(players), COLUMNS)]


def _draw_team(canvas: Canvas, box: Box, name: str, team: int) -> None:
    ink, ground = TEAM_PLATES[team]
    canvas.plate(box, ground, 14, ink)
    canvas.text(box.centre, name, 38, ink)


def _players(view: View) -> Sequence[Standing]:
    """The players, then the neutral armies if there are any."""
    neutral = [holding.armies for holding in view.board.values() if holding.owner == NEUTRAL]
    if not neutral or any(standing.player == NEUTRAL for standing in view.standings):
        return view.standings
    return [*view.standings, Standing(NEUTRAL, len(neutral), sum(neutral), income=0)]


def draw_swatch(canvas: Canvas, centre: Point, size: int, player: PlayerId, out: bool = False) -> None:
    colours = colours_of(player)
    fill, ink = (theme.SEA, colours.fill) if out else (colours.fill, theme.DARK)
    canvas.plate(Box.around(centre, size, size), fill, size // 5)
    canvas.figure(colours.shape, centre, size * 0.27, ink)


def _draw_player(canvas: Canvas, cell: Box, standing: Standing, name: str, won: bool) -> None:
    left, middle = cell.left + 68, cell.centre[1]
    draw_swatch(canvas, (cell.left + 28, middle), 56, standing.player, standing.out)
    name, size = fitted(name, cell.right - left, 34, 22)
    ink = theme.BLAST if won else theme.MUTED if standing.out else theme.WHITE
    canvas.text((left, middle - 15), name, size, ink, LEFT)
    land = words.territories(standing.territories)
    forces = f"winner, {land}" if won else f"{land}, {words.armies(standing.armies)}"
    if standing.hidden:
        forces = "winner" if won else "in the fog"
    detail, size = fitted("out" if standing.out else forces, cell.right - left, 27, 20)
    canvas.text((left, middle + 18), detail, size, theme.MUTED, LEFT)


def _draw_key(canvas: Canvas, end: Point, view: View) -> None:
    x, y = end
    for word, sample in reversed(list(_key(view))):
        canvas.text((x, y), word, KEY_SIZE, theme.MUTED, RIGHT)
        x -= text_width(word, KEY_SIZE) + 4
        sample(canvas, (x - SAMPLE_WIDTH / 2, y))
        x -= SAMPLE_WIDTH + 10


def _key(view: View) -> Iterator[tuple[str, Sample]]:
    """A word and a sample for each kind of mark that this picture has."""
    for kind in sorted({arrow.kind for arrow in view.arrows}):
        yield kind, partial(_draw_arrow, Arrow(NEUTRAL, "", "", 0, kind))
    if view.unseen:
        yield "fog", lambda canvas, at: canvas.plate(Box.around(at, 26, 24), theme.FOG, 5)
    if any(unseen.turn for unseen in view.unseen.values()):
        yield "seen in turn", lambda canvas, at: canvas.text(at, "t#", NOTE_SIZE, theme.FOG_INK)
    if view.standings and len(view.board) + len(view.unseen) < len(load_map(view.map).territories):
        yield "empty", lambda canvas, at: canvas.plate(Box.around(at, 26, 24), theme.VACANT, 5)
    atlas = atlas_of(view.map)
    if any(link.one_way for link in atlas.links):
        yield (
            "one way",
            lambda canvas, at: draw_link(canvas, Link(("", ""), (_across(at),), at, one_way=True)),
        )
    if atlas.walls:
        yield "no border", lambda canvas, at: draw_wall(canvas, _across(at))
    if view.battles:
        yield "battle", draw_battle
    if view.placed:
        yield "placed", _draw_placed
    if view.navies:
        yield "navy", _icon("ship")
    if any(unit.armour for unit in view.board.values()) or any(navy.armour for navy in view.navies):
        yield "armour", _icon("tank")
    if any(unit.fighters for unit in view.board.values()):
        yield "fighter", _icon("plane")


def _across(at: Point) -> Line:
    return (at[0] - 18, at[1]), (at[0] + 16, at[1])


def _draw_arrow(arrow: Arrow, canvas: Canvas, at: Point) -> None:
    x, y = at
    draw_arrows(canvas, [Route(arrow, tuple(points_along([(x - 19, y), (x + 14, y)], PACE)))])


def _draw_placed(canvas: Canvas, at: Point) -> None:
    canvas.plate(Box.around(at, 38, 26), theme.DARK, 7, theme.FAINT)
    canvas.text(at, "+n", NOTE_SIZE, theme.WHITE)


def _icon(figure: str) -> Sample:
    return lambda canvas, at: canvas.figure(figure, at, 12, theme.WHITE)
