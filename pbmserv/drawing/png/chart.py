"""How each player's armies and territories rose and fell over a game."""

from collections.abc import Callable, Sequence
from functools import cache, partial
from itertools import count, product
from math import ceil

from PIL import Image

from pbmserv.drawing.atlas import Point
from pbmserv.drawing.geometry import Box
from pbmserv.drawing.palette import SEAT_COLOURS, colours_of
from pbmserv.drawing.png import theme
from pbmserv.drawing.png.canvas import LEFT, RIGHT, Canvas, fitted
from pbmserv.drawing.png.encoding import encode, palette_of
from pbmserv.drawing.png.legend import draw_swatch
from pbmserv.engine.view import Names, PlayerId, Standing

History = Sequence[tuple[int, Sequence[Standing]]]
Series = dict[PlayerId, list[Point]]

BUDGET = 17 * 1024
WIDTH = 720
PLOTS = {"Armies": Box(70, 52, 690, 232), "Territories": Box(70, 326, 690, 486)}
KEY_TOP = 556
KEY_ROW = 36
COLUMNS = 3
TYPE_SIZE = 19
# More points than these would draw only noise.
MOST_POINTS = 48


def draw_chart(history: History, names: Names) -> bytes:
    """A PNG of at most `BUDGET` bytes. `history` holds turn numbers, rising, each with its standings."""
    return encode(partial(_paint, _sampled(history), names), 1, _palette(), BUDGET)


def _paint(history: History, names: Names, zoom: float) -> Image.Image:
    armies = _series(history, lambda standing: standing.armies)
    territories = _series(history, lambda standing: standing.territories)
    canvas = Canvas(Box(0, 0, WIDTH, KEY_TOP + KEY_ROW * ceil(len(armies) / COLUMNS) - 8), zoom, theme.PANEL)
    for (title, plot), series in zip(PLOTS.items(), (armies, territories), strict=True):
        canvas.text((16, plot.top - 28), title, 24, theme.WHITE, LEFT)
        _draw_plot(canvas, plot, series)
    width = (WIDTH - 16) // COLUMNS
    for index, player in enumerate(armies):
        row, column = divmod(index, COLUMNS)
        x, y = 16 + column * width, KEY_TOP + row * KEY_ROW
        draw_swatch(canvas, (x + 14, y), 28, player)
        name, size = fitted(names.get(player, player), width - 44, 22, 16)
        canvas.text((x + 36, y), name, size, theme.WHITE, LEFT)
    return canvas.piece().image.convert("RGBA").convert("RGB")


def _sampled(history: History) -> History:
    if len(history) <= MOST_POINTS:
        return history
    return [history[step * (len(history) - 1) // (MOST_POINTS - 1)] for step in range(MOST_POINTS)]


def _series(history: History, measure: Callable[[Standing], int]) -> Series:
    """Each player's figure by turn, until he goes out."""
    series: Series = {}
    gone = set()
    for turn, standings in history:
        for standing in standings:
            if standing.player not in gone:
                series.setdefault(standing.player, []).append((turn, measure(standing)))
            if standing.out:
                gone.add(standing.player)
    return series


def _draw_plot(canvas: Canvas, plot: Box, series: Series) -> None:
    points = [point for line in series.values() for point in line] or [(1, 0)]
    first, last = int(min(turn for turn, _ in points)), int(max(turn for turn, _ in points))
    highest = max(1, *(value for _, value in points))
    rise = round_step(highest, 5)
    ceiling = ceil(highest / rise) * rise

    def position(turn: float, value: float) -> Point:
        share = (turn - first) / (last - first) if last > first else 0.5
        x = plot.left + share * (plot.right - plot.left)
        return x, plot.bottom - value / ceiling * (plot.bottom - plot.top)

    for value in range(0, ceiling + 1, rise):
        y = round(position(first, value)[1])
        canvas.plate(Box(plot.left, y, plot.right, y + 1), theme.FAINT)
        canvas.text((plot.left - 12, y), _short(value, rise), TYPE_SIZE, theme.MUTED, RIGHT)
    stride = round_step(last - first, 8)
    for turn in range(ceil(first / stride) * stride, last + 1, stride):
        canvas.text((position(turn, 0)[0], plot.bottom + 22), str(turn), TYPE_SIZE, theme.MUTED)
    canvas.text((16, plot.bottom + 22), "turn", TYPE_SIZE, theme.MUTED, LEFT)
    _draw_lines(canvas, {player: [position(*point) for point in line] for player, line in series.items()})


def _draw_lines(canvas: Canvas, lines: Series) -> None:
    for player, line in lines.items():
        if len(line) > 1:
            canvas.line(line, colours_of(player).fill, 3)
    for index, (player, line) in enumerate(lines.items()):
        # Badges are staggered, so that players who run level do not hide each other's.
        centres = [line[len(line) * (index + 2) // (len(lines) + 4)], line[-1]]
        if len(line) == 1:
            centres = [(x + 26 * (index - (len(lines) - 1) / 2), y) for x, y in line]
        for centre, (size, colour) in product(centres, ((11, theme.PANEL), (8, colours_of(player).fill))):
            canvas.figure(colours_of(player).shape, centre, size, colour)


def round_step(span: float, most: int) -> int:
    """The least of 1, 2, 5, 10, 20, ... that covers the span in at most so many steps."""
    steps = (digit * 10**power for power in count() for digit in (1, 2, 5))
    return int(next(step for step in steps if step * most >= span))


def _short(value: int, step: int) -> str:
    for unit, letter in ((10**6, "M"), (1000, "k")):
        if value and step >= unit:
            return f"{value // unit}{letter}"
    return str(value)


@cache
def _palette() -> Image.Image:
    inks = [theme.WHITE, theme.MUTED, *(colours.fill for colours in SEAT_COLOURS.values())]
    return palette_of([(theme.DARK, theme.FAINT, 0), *((theme.PANEL, ink, 1) for ink in inks)])
