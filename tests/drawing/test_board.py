from io import BytesIO

import pytest
from msgspec.structs import replace
from PIL import Image, ImageChops, ImageColor

from pbmserv.drawing.atlas import load_atlas
from pbmserv.drawing.geometry import Box
from pbmserv.drawing.palette import colours_of
from pbmserv.drawing.png import collage, draw_board, terrain, theme
from pbmserv.drawing.png.canvas import fitted, text_width
from pbmserv.drawing.png.collage import Collage
from pbmserv.engine.view import COLOURS, NEUTRAL, Arrow, Holding, Navy
from tests.drawing.plane import inside, overlap
from tests.drawing.views import NAMES, at_sea, at_war, dealt, view_of

WORLD = load_atlas("world")
QUIET = replace(dealt(), shows_seas=True)
both_maps = pytest.mark.parametrize("name", ["world", "junior"])


def picture(view, names=NAMES):
    return Image.open(BytesIO(draw_board(view, names)), formats=["PNG"]).convert("RGB")


def change_on_map(before, after):
    """The box, in the atlas's pixels, around all that differs above the legend."""
    first, second = picture(before), picture(after)
    zoom = first.width / WORLD.size[0]
    changed = ImageChops.difference(first, second).crop((0, 0, first.width, int(WORLD.size[1] * zoom)))
    return Box(*(edge / zoom for edge in changed.getbbox()))


def commonest_colour(image, polygon):
    zoom = image.width / WORLD.size[0]
    xs, ys = zip(*polygon, strict=True)
    grid = [
        (x, y) for x in range(int(min(xs)), int(max(xs)), 7) for y in range(int(min(ys)), int(max(ys)), 7)
    ]
    seen = [image.getpixel((x * zoom, y * zoom)) for x, y in grid if inside((x, y), [polygon])]
    return max((colour for colour in set(seen) if min(colour) < 250), key=seen.count)


def holding(code, **fields):
    return {"board": QUIET.board | {code: replace(QUIET.board[code], **fields)}}


@both_maps
def test_land_is_painted_for_its_owner_or_as_vacant(name):
    board = dealt(name).board | {"bra": Holding(NEUTRAL, 1)}
    del board["ukr"]
    image = picture(view_of(board, name))
    for code, land in load_atlas(name).territories.items():
        expected = colours_of(board[code].owner).fill if code in board else theme.VACANT
        assert commonest_colour(image, land.polygons[0]) == ImageColor.getrgb(expected), code


@pytest.mark.parametrize(
    ("fields", "place"),
    [
        (holding("neu", armies=999_999), WORLD.territories["neu"].anchor),
        (holding("neu", armour=2), WORLD.territories["neu"].anchor),
        (holding("jap", fighters=1), WORLD.territories["jap"].anchor),
        ({"battles": ("egy",)}, WORLD.territories["egy"].anchor),
        ({"battles": ("ino",)}, WORLD.seas["ino"].anchors[0]),
        ({"placed": {"per": 4}}, WORLD.territories["per"].anchor),
        ({"navies": (Navy("n1", "red", "sao", armies=3),)}, WORLD.seas["sao"].anchors[0]),
        ({"navies": (Navy("n1", "red", "sao", port="con"),)}, WORLD.ports["con"]["sao"]),
        ({"arrows": (Arrow("red", "bra", "naf", 5, "attack"),)}, (430, 680)),
    ],
)
def test_each_mark_appears_at_its_place_and_nowhere_else(fields, place):
    change = change_on_map(QUIET, replace(QUIET, **fields))
    assert overlap(change, Box.around(place, 200, 200)) == pytest.approx(overlap(change, change))


@pytest.mark.parametrize("fields", [{"name": "n2"}, {"armies": 2}, {"armour": 1}, {"owner": "blue"}])
def test_a_fleet_shows_its_name_cargo_and_owner(fields):
    navy = Navy("n1", "red", "ino")
    change = change_on_map(replace(QUIET, navies=(navy,)), replace(QUIET, navies=(replace(navy, **fields),)))
    assert overlap(change, Box.around(WORLD.seas["ino"].anchors[0], 100, 100))


def test_seas_are_drawn_only_when_the_game_has_them():
    assert change_on_map(QUIET, replace(QUIET, shows_seas=False)).holds(WORLD.seas["spo"].anchors[0])


def test_nothing_of_a_seat_reaches_the_picture():
    assert draw_board(replace(QUIET, seat="red", hand=("ala", "kam")), NAMES) == draw_board(QUIET, NAMES)


def test_the_legend_shows_names_the_turn_the_end_and_who_is_out():
    first, *others = QUIET.standings
    pictures = [
        draw_board(QUIET, NAMES),
        draw_board(QUIET, {}),
        draw_board(QUIET, NAMES | {"red": "Zoë " + "W" * 20}),
        draw_board(replace(QUIET, progress=replace(QUIET.progress, turn=13)), NAMES),
        draw_board(replace(QUIET, progress=replace(QUIET.progress, winners=("red",))), NAMES),
        draw_board(replace(QUIET, standings=(replace(first, out=True), *others)), NAMES),
    ]
    assert len(set(pictures)) == len(pictures)


def test_a_long_name_shrinks_before_it_is_cut():
    assert fitted("bob", 300, 34, 22) == ("bob", 34)
    assert fitted("bartholomew_fitzgerald_3", 300, 34, 22)[0] == "bartholomew_fitzgerald_3"
    cut, size = fitted("W" * 24, 300, 34, 22)
    assert cut.endswith("W…")
    assert text_width(cut, size) <= 300


@pytest.mark.parametrize(
    ("view", "least_width"),
    [
        (view_of({}), 960),
        (at_war(dealt("junior"), 10), 900),
        (at_war(dealt(most=40), 60, 20), 800),
        (at_sea(at_war(dealt(), 12), 18), 800),
        (at_sea(at_war(dealt(most=999_999), 166, 999_999), 120), 500),
    ],
    ids=["empty", "junior", "sixty arrows", "navies", "everything at once"],
)
def test_a_picture_keeps_to_its_budget_at_a_useful_size(view, least_width):
    data = draw_board(view, dict.fromkeys(COLOURS, "Wolfgang_Amadeus_Mozart1"))
    assert len(data) <= 91 * 1024
    assert Image.open(BytesIO(data)).width >= least_width


def test_no_piece_is_cut_off_by_its_room(monkeypatch):
    view, names = at_sea(at_war(dealt(most=9999), 40, 999), 9), NAMES | {"red": "ÅÉ jQy_gW", "blue": "W" * 24}
    usual, stamp = picture(view, names), Collage.stamp
    monkeypatch.setattr(
        Collage,
        "stamp",
        lambda self, paint, at, room, *details: stamp(self, paint, at, room.grown(20), *details),
    )
    changed = ImageChops.difference(picture(view, names), usual).convert("L").histogram()[1:]
    # Pillow rounds a few corners otherwise when a shape is moved.
    assert sum(changed) < 20


def test_a_picture_does_not_depend_on_those_before_it():
    view = at_war(dealt(seed=2), 20, seed=2)
    for cached in (collage._piece, terrain._ground):
        cached.cache_clear()
    first = draw_board(view, NAMES)
    for cached in (collage._piece, terrain._ground):
        cached.cache_clear()
    draw_board(at_war(dealt(seed=3), 20, seed=2), {})
    assert draw_board(view, NAMES) == first
