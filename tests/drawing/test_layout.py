"""Where the marks stand, and that the web page's map puts them there."""

import subprocess
import sys
from itertools import combinations

import pytest
from msgspec.structs import replace
from selectolax.lexbor import LexborHTMLParser

from pbmserv.drawing import svg
from pbmserv.drawing.atlas import load_atlas
from pbmserv.drawing.layout import arrow_stops, lay_out
from pbmserv.drawing.layout.arrows import lay_out_arrows
from pbmserv.drawing.layout.captions import signposts
from pbmserv.drawing.layout.chips import room_for
from pbmserv.drawing.layout.labels import lay_out_labels
from pbmserv.drawing.png.canvas import text_width
from pbmserv.engine.maps import load_map
from pbmserv.engine.view import Arrow, Holding
from tests.drawing.plane import inside, overlap
from tests.drawing.views import NAMES, at_sea, at_war, dealt

WORLD = load_atlas("world")
both_maps = pytest.mark.parametrize("name", ["world", "junior"])


def routes(name, arrows, **changes):
    atlas = replace(load_atlas(name), **changes)
    return lay_out_arrows(arrows, arrow_stops(lay_out_labels(dealt(name).board, atlas), atlas), atlas)


def with_bering_link(*lines):
    return tuple(replace(link, lines=lines) if len(link.lines) > 1 else link for link in WORLD.links)


@both_maps
def test_numbers_are_legible_on_a_phone(name):
    atlas = load_atlas(name)
    layout, scale = lay_out(at_war(dealt(name, most=999), 20, 999), atlas), 390 / atlas.size[0]
    assert min(label.garrison.size for label in layout.labels.values()) * scale >= 11
    notes = [chip for chips in layout.notes.values() for chip in chips]
    assert min(chip.size for chip in (*layout.counts, *notes)) * scale >= 9.5


@both_maps
@pytest.mark.parametrize("digits", range(1, 7))
def test_armies_keep_clear_of_each_other_and_of_the_edge(name, digits):
    atlas = load_atlas(name)
    labels = lay_out_labels(dict.fromkeys(atlas.territories, Holding("yellow", int("8" * digits))), atlas)
    for code, label in labels.items():
        assert all(box.left >= 0 and box.right <= atlas.size[0] for box in label.boxes), code
    for first, second in combinations(labels.values(), 2):
        assert not any(overlap(a, b) for a in first.boxes for b in second.boxes), (first, second)


@both_maps
def test_every_arrow_ends_on_its_target_or_at_its_label(name):
    atlas = load_atlas(name)
    labels = lay_out(dealt(name), atlas).labels
    for source, borders in load_map(name).borders.items():
        for target in borders:
            tip = routes(name, [Arrow("red", source, target, 1)])[-1].path[-1]
            at_label = any(box.grown(8).holds(tip) for box in labels[target].boxes)
            assert at_label or inside(tip, atlas.territories[target].polygons), (source, target)


def test_opposite_arrows_pass_side_by_side():
    east, west = routes("world", [Arrow("red", "wau", "eau", 1), Arrow("blue", "eau", "wau", 2)])
    assert east.path[0][0] < east.path[-1][0]
    assert west.path[0][0] > west.path[-1][0]
    assert east.path[0][1] - west.path[-1][1] >= 20


def test_repeated_marches_make_one_arrow():
    [route] = routes("world", [Arrow("red", "wau", "eau", 1), Arrow("red", "wau", "eau", 4)])
    assert route.arrow.count == 5


def test_an_arrow_over_the_bering_strait_leaves_by_one_edge_and_returns_by_the_other():
    leaving, arriving = routes("world", [Arrow("red", "ala", "kam", 3)])
    assert leaving.path[-1][0] < 30
    assert arriving.path[0][0] > WORLD.size[0] - 30


@pytest.mark.parametrize("ends", [("ala", "kam"), ("kam", "ala")])
def test_a_count_leaves_the_signposts_in_sight(ends):
    layout = lay_out(replace(dealt(), arrows=(Arrow("red", *ends, 12),)), WORLD)
    assert not any(overlap(chip.box, sign.box) for chip in layout.counts for sign in signposts(WORLD))


def test_an_arrow_can_join_any_two_places():
    places = [*WORLD.territories, *WORLD.seas]
    arrows = [Arrow("red", a, b, 1, "sail") for a, b in combinations(places, 2)]
    planned = routes("world", arrows)
    assert {route.arrow for route in planned} == set(arrows)
    assert all(route.shaft for route in planned)


@pytest.mark.parametrize("ends", [("ala", "kam"), ("arg", "eau")])
def test_no_arrow_leaves_a_map_whose_sides_do_not_join(ends):
    assert len(routes("world", [Arrow("red", *ends, 3)])) == 2
    [route] = routes("world", [Arrow("red", *ends, 3)], links=with_bering_link(((50, 140), (1150, 140))))
    assert route.path[0][0] < WORLD.size[0] / 2 < route.path[-1][0]


def test_an_arrow_leaves_the_map_wherever_its_link_does():
    bottom = WORLD.size[1]
    links = with_bering_link(((60, 130), (60, 0)), ((1130, bottom), (1130, 300)))
    leaving, arriving = routes("world", [Arrow("red", "kam", "ala", 3)], links=links)
    assert leaving.path[-1] == pytest.approx((1130, bottom), abs=10)
    assert arriving.path[0] == pytest.approx((60, 0), abs=10)


@pytest.mark.parametrize("words", ["1", "111", "888888", "+47", "n11 n12 n8", "NWT", "IND", "AUSTRALIA"])
def test_the_room_kept_for_words_is_near_what_the_font_takes(words):
    assert room_for(words, 25) == pytest.approx(text_width(words, 25), abs=5)


def test_the_svg_has_the_arrows_counts_and_fleets_of_the_layout():
    view = at_sea(at_war(dealt(), 30), 9)
    layout, page = lay_out(view, WORLD), LexborHTMLParser(svg.draw(view, NAMES))
    for arrow, route in zip(page.css(".arrow"), layout.routes, strict=True):
        points = arrow.css_first("path").attributes["d"].removeprefix("M").split()
        tail, head = (tuple(map(float, points[end].split(","))) for end in (0, -1))
        assert tail == pytest.approx(route.path[0], abs=1) and head == pytest.approx(route.path[-1], abs=8)
    chips = [*layout.counts, *(fleet.chip for fleet in layout.fleets)]
    for group, chip in zip(page.css(".count, .fleet"), chips, strict=True):
        plate = group.css_first("rect").attributes
        assert (int(plate["x"]), int(plate["y"])) == pytest.approx(chip.box[:2], abs=2)
        assert [text.text() for text in group.css("text")] == [w for w in chip.items if isinstance(w, str)]


def test_the_layout_and_the_svg_load_without_pillow():
    program = "import sys, pbmserv.drawing.svg; sys.exit('PIL' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", program], check=False).returncode == 0
