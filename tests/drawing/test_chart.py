from io import BytesIO

import pytest
from PIL import Image, ImageColor

from pbmserv.drawing.palette import colours_of
from pbmserv.drawing.png import draw_chart
from pbmserv.drawing.png.chart import PLOTS, WIDTH, round_step
from pbmserv.engine.view import Standing
from tests.drawing.views import NAMES, history


def heights(played, title, player, share):
    """How high a player's colour stands, from 0 to 1, so far across one of the plots."""
    image = Image.open(BytesIO(draw_chart(played, NAMES))).convert("RGB")
    left, top, right, bottom = (round(edge * image.width / WIDTH) for edge in PLOTS[title])
    x, colour = left + (right - left) * share, ImageColor.getrgb(colours_of(player).fill)
    return [(bottom - y) / (bottom - top) for y in range(top, bottom) if image.getpixel((x, y)) == colour]


@pytest.mark.parametrize("turns", [0, 1, 2, 48, 49, 2000])
def test_any_length_of_game_keeps_to_the_budget(turns):
    data = draw_chart(history(turns), NAMES)
    assert len(data) <= 17 * 1024
    assert Image.open(BytesIO(data), formats=["PNG"]).width >= 540


@pytest.mark.parametrize("turns", [11, 2001])
def test_lines_stand_at_their_values(turns):
    played = [
        (turn, [Standing("red", 10, 500_000 * turn // (turns - 1), 3), Standing("blue", 40, 100_000, 3)])
        for turn in range(turns)
    ]
    for title, player, height in [
        ("Armies", "red", 0.8),
        ("Armies", "blue", 0.2),
        ("Territories", "red", 0.25),
    ]:
        assert heights(played, title, player, 0.8)[0] == pytest.approx(height, abs=0.02)


def test_a_line_ends_where_its_player_goes_out():
    played = [
        (turn, [Standing("red", 5, 5, 3, out=turn >= 5), Standing("blue", 9, 9, 3)]) for turn in range(11)
    ]
    assert heights(played, "Armies", "red", 0.4)
    assert not heights(played, "Armies", "red", 0.7)


@pytest.mark.parametrize(("span", "step"), [(0, 1), (5, 1), (6, 2), (42, 10), (101, 50), (999_999, 200_000)])
def test_axes_count_in_round_steps(span, step):
    assert round_step(span, 5) == step
