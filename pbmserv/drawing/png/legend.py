"""The panel under the map: the turn, a key to the marks, and the players."""

from collections.abc import Sequence

from pbmserv.drawing.atlas import Line, Link, Point
from pbmserv.drawing.atlases import atlas_of
from pbmserv.drawing.geometry import Box, points_along
from pbmserv.drawing.layout.arrows import PACE, Route
from pbmserv.drawing.layout.labels import NOTE_SIZE
from pbmserv.drawing.palette import colours_of
from pbmserv.drawing.png import theme
from pbmserv.drawing.png.canvas import LEFT, RIGHT, Canvas, fitted, text_width
from pbmserv.drawing.png.collage import ORIGIN, Collage
from pbmserv.drawing.png.marks import TEAM_PLATES, draw_arrow, draw_battle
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
_ICON_ROOM = Box.around(ORIGIN, 64, 64)
_FIGURES = {"navy": "ship", "armour": "tank", "fighter": "plane"}


def legend_height(view: View) -> int:
    return HEADING + ROW * len(_rows(view)) + 8


def draw_legend(collage: Collage, panel: Box, view: View, names: Names) -> None:
    collage.fill_below(panel.top, theme.PANEL)
    title = f"Turn {view.progress.turn}" if view.progress.winners is None else "Game over"
    title = title if view.standings else name_in(view.map)
    collage.text((MARGIN, panel.top + 34), title, 38, theme.WHITE, LEFT)
    _draw_key(collage, (panel.right - MARGIN, panel.top + 34), view)
    teams = view.progress.teams
    start = MARGIN + (TEAM_WIDTH + 18 if teams else 0)
    for row, players in enumerate(_rows(view)):
        top = panel.top + HEADING + row * ROW
        if teams:
            at, room = (MARGIN + TEAM_WIDTH / 2, top + ROW / 2), Box.around(ORIGIN, TEAM_WIDTH + 20, ROW)
            collage.stamp(_draw_team, at, room, team_name(teams, teams[row]), row)
        width = (panel.right - start) / (len(players) if teams else COLUMNS)
        for column, standing in enumerate(players):
            cell = Box(start + column * width, top, start + (column + 1) * width - 14, top + ROW)
            name = names.get(standing.player, standing.player)
            _draw_player(collage, cell, standing, name, standing.player in (view.progress.winners or ()))


def _rows(view: View) -> list[Sequence[Standing]]:
    """A row for each team or, without teams, as many players as fit."""
    players = _players(view)
    by_team = [[each for each in players if each.player in side] for side in view.progress.teams]
    return [*by_team] or [players[first : first + COLUMNS] for first in range(0, len(players), COLUMNS)]


def _draw_team(canvas: Canvas, at: Point, name: str, team: int) -> None:
    ink, ground = TEAM_PLATES[team]
    canvas.plate(Box.around(at, TEAM_WIDTH, ROW - 20), ground, 14, ink)
    canvas.text(at, name, 38, ink)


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


def _draw_player(collage: Collage, cell: Box, standing: Standing, name: str, won: bool) -> None:
    left, middle = cell.left + 68, cell.centre[1]
    collage.stamp(draw_swatch, (cell.left + 28, middle), _ICON_ROOM, 56, standing.player, standing.out)
    name, size = fitted(name, cell.right - left, 34, 22)
    ink = theme.BLAST if won else theme.MUTED if standing.out else theme.WHITE
    collage.text((left, middle - 15), name, size, ink, LEFT)
    land = words.territories(standing.territories)
    forces = f"winner, {land}" if won else f"{land}, {words.armies(standing.armies)}"
    if standing.hidden:
        forces = "winner" if won else "in the fog"
    detail, size = fitted("out" if standing.out else forces, cell.right - left, 27, 20)
    collage.text((left, middle + 18), detail, size, theme.MUTED, LEFT)


def _draw_key(collage: Collage, end: Point, view: View) -> None:
    x, y = end
    for word in reversed(_key(view)):
        collage.text((x, y), word, KEY_SIZE, theme.MUTED, RIGHT)
        x -= text_width(word, KEY_SIZE) + 4
        collage.stamp(_draw_sample, (x - SAMPLE_WIDTH / 2, y), _ICON_ROOM, word)
        x -= SAMPLE_WIDTH + 10


def _key(view: View) -> list[str]:
    """A word for each kind of mark that this picture has."""
    atlas, places = atlas_of(view.map), len(view.board) + len(view.unseen)
    marks = {
        "fog": view.unseen,
        "seen in turn": any(unseen.turn for unseen in view.unseen.values()),
        "empty": view.standings and places < len(load_map(view.map).territories),
        "one way": any(link.one_way for link in atlas.links),
        "no border": atlas.walls,
        "battle": view.battles,
        "placed": view.placed,
        "navy": view.navies,
        "armour": any(unit.armour for unit in view.board.values())
        or any(navy.armour for navy in view.navies),
        "fighter": any(unit.fighters for unit in view.board.values()),
    }
    return [*sorted({arrow.kind for arrow in view.arrows}), *(word for word, has in marks.items() if has)]


def _draw_sample(canvas: Canvas, at: Point, word: str) -> None:
    x, y = at
    match word:
        case "move" | "attack" | "sail":
            path = tuple(points_along([(x - 19, y), (x + 14, y)], PACE))
            draw_arrow(canvas, Route(Arrow(NEUTRAL, "", "", 0, word), path))
        case "fog" | "empty":
            canvas.plate(Box.around(at, 26, 24), theme.FOG if word == "fog" else theme.VACANT, 5)
        case "seen in turn":
            canvas.text(at, "t#", NOTE_SIZE, theme.FOG_INK)
        case "one way":
            draw_link(canvas, Link(("", ""), (_across(at),), at, one_way=True))
        case "no border":
            draw_wall(canvas, _across(at))
        case "battle":
            draw_battle(canvas, at)
        case "placed":
            canvas.plate(Box.around(at, 38, 26), theme.DARK, 7, theme.FAINT)
            canvas.text(at, "+n", NOTE_SIZE, theme.WHITE)
        case _:
            canvas.figure(_FIGURES[word], at, 12, theme.WHITE)


def _across(at: Point) -> Line:
    return (at[0] - 18, at[1]), (at[0] + 16, at[1])
