"""The pictures of players' maps."""

import math
import re
from io import BytesIO
from itertools import combinations

import pytest
from PIL import Image, ImageColor
from selectolax.lexbor import LexborHTMLParser

from pbmserv.drawing import svg
from pbmserv.drawing.atlases import atlas_of
from pbmserv.drawing.geometry import Box, is_inside, points_along
from pbmserv.drawing.layout.captions import darts, lay_out_captions, shelves, signposts
from pbmserv.drawing.layout.labels import CODE_SIZE
from pbmserv.drawing.palette import colours_of
from pbmserv.drawing.png import draw_board
from pbmserv.engine.maps import add_map
from pbmserv.engine.maps.borders import pairs
from tests.drawing.plane import overlap
from tests.drawing.views import NAMES, at_war, dealt
from tests.mapfiles.samples import DOMINATION, TOML, grey_picture, grid, largest, numbered, read

GRID = grid(numbered(36), 6)
PICTURE = {"vale_map.gif": grey_picture()}
NETWORKS = {
    "plain": GRID,
    "crowded": re.sub(r"(?m) (130|180) (110|150)$", " 155 130", GRID),
    "no points": re.sub(r"(?m)^(\d+ T\w+ \d+) .*", r"\1", GRID),
    "one point": re.sub(r"(?m)^(\d+ T\w+ \d+) .*", r"\1 0 0", GRID),
    "leaps": GRID + "1 3 15\n3 1\n15 1\n",
    "two": grid(["Here", "There"]),
}


def map_of(text, beside=None):
    return add_map("test", read(text, beside).map)


@pytest.mark.parametrize("kind", NETWORKS)
def test_a_network_shows_every_border_and_hides_nothing(kind):
    game_map = map_of(NETWORKS[kind])
    atlas = atlas_of(game_map.name)
    anchors = {code: land.anchor for code, land in atlas.territories.items()}
    assert [link.ends for link in atlas.links] == pairs(game_map.borders) and not atlas.borders
    assert min(math.dist(*two) for two in combinations(anchors.values(), 2)) > 120
    assert all(Box(0, 0, *atlas.size).grown(-50).holds(anchor) for anchor in anchors.values())
    for link in atlas.links:
        others = [anchor for code, anchor in anchors.items() if code not in link.ends]
        marks = [mark for line in link.lines for mark in points_along(line, 10)]
        assert all(math.dist(mark, other) > 48 for mark in marks for other in others), link.ends
    for code, anchor in anchors.items():
        *_, tint = (tint for shelf, tint in shelves(atlas) if is_inside(anchor, shelf))
        assert tint == atlas.continents[game_map.territories[code].continent].tint
    for caption in lay_out_captions(game_map, atlas):
        assert not any(overlap(caption.box, Box.around(anchor, 60, 60)) for anchor in anchors.values())


def test_a_border_round_the_back_leaves_by_the_edges_with_signposts():
    atlas = atlas_of(map_of(GRID + "13 18\n18 13\n3 33\n").name)
    across, down = sorted(
        (link for link in atlas.links if len(link.lines) > 1), key=lambda link: link.one_way
    )
    assert (across.lines[0][-1][0], across.lines[1][0][0]) == (0, atlas.size[0]) and down.lines[0][-1][1] == 0
    assert sorted(sign.text for sign in signposts(atlas)) == ["from Z3", "to Z13", "to Z18", "to Z33"]


@pytest.mark.parametrize("beside", [None, PICTURE], ids=["network", "regions"])
def test_a_one_way_border_has_an_arrow_that_points_its_way(beside):
    game_map = map_of(DOMINATION.replace("1 2 4\n", "1 2\n"), beside)
    atlas = atlas_of(game_map.name)
    [link] = [link for link in atlas.links if link.one_way]
    (tip, _, tail, _), target = next(darts(link)), atlas.territories["ashb"].anchor
    assert math.dist(tip, target) < math.dist(tail, target) - 15
    assert svg.scenery(game_map.name, False).count('class="one-way"') == 1


def test_regions_take_their_owners_colours():
    view = dealt(map_of(DOMINATION, PICTURE).name)
    atlas, picture = atlas_of(view.map), Image.open(BytesIO(draw_board(view, NAMES))).convert("RGB")
    zoom = picture.width / atlas.size[0]
    assert (len(atlas.borders), atlas.links, atlas.walls) == (7, (), ())
    for code, land in atlas.territories.items():
        corner = Box.holding(land.polygons[0]).grown(-30)
        shown = picture.getpixel((corner.left * zoom, corner.top * zoom))
        assert shown == ImageColor.getrgb(colours_of(view.board[code].owner).fill)


def test_regions_that_touch_but_are_no_neighbours_are_walled_and_distant_neighbours_linked():
    text = DOMINATION.replace("2 1 3 5", "2 1 3").replace("5 2 4 6", "5 4 6") + "1 6\n6 1\n"
    atlas = atlas_of(map_of(text, PICTURE).name)
    assert len(atlas.walls) == 1 and [link.ends for link in atlas.links] == [("ashb", "fen")]


def test_the_largest_map_has_pixels_enough_for_its_codes():
    view = at_war(dealt(map_of(largest()).name), 100)
    zoom = Image.open(BytesIO(draw_board(view, NAMES))).width / atlas_of(view.map).size[0]
    assert zoom * CODE_SIZE >= 10


def test_names_stay_text_in_the_drawing():
    game_map = map_of(TOML.replace("High Fells", "<b>&").replace("Ashby", "</title><script>x</script>"))
    view = at_war(dealt(game_map.name), 4)
    page = LexborHTMLParser(svg.scenery(view.map, False) + svg.draw(view, NAMES))
    assert not page.css("script, b") and len(page.css(".post[data-code]")) == 6
