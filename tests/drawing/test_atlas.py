"""What is drawn agrees with the rules' maps. Contacts are measured from the polygons themselves."""

from collections import Counter
from functools import cache

import pytest

from pbmserv.drawing.atlas import load_atlas
from pbmserv.drawing.geometry import points_along
from pbmserv.engine.maps import load_map, map_files
from tests.drawing.plane import Edges, edge_points, inside

every_map = pytest.mark.parametrize("name", sorted(map_files()))
# In pixels: shapes this near seem to touch, and a contact this long is plain to see.
TOUCHING = 3
VISIBLE = 14


@cache
def coasts(name):
    return Edges(load_atlas(name).territories, TOUCHING)


def contacts(shapes, edges):
    return Counter(
        (code, other)
        for code, shape in shapes.items()
        for point in edge_points(shape.polygons)
        for other in edges.near(point) - {code}
    )


@cache
def land_contacts(name):
    return contacts(load_atlas(name).territories, coasts(name))


def both_ways(passages):
    return {ends for passage in passages for ends in (passage.ends, passage.ends[::-1])}


def neighbours(name):
    return {(code, other) for code, borders in load_map(name).borders.items() for other in borders}


def lands_under(point, atlas):
    return [code for code, land in atlas.territories.items() if inside(point, land.polygons)]


@every_map
def test_shapes_that_touch_are_neighbours(name):
    assert set(land_contacts(name)) <= neighbours(name)


@every_map
def test_neighbours_and_only_neighbours_share_a_visible_border_or_a_link(name):
    by_land = {pair for pair, length in land_contacts(name).items() if length >= VISIBLE}
    by_sea = {(a, b) for a, b in both_ways(load_atlas(name).links) if a != b}
    assert by_land | by_sea == neighbours(name)
    assert not by_land & by_sea


@every_map
def test_border_lines_lie_where_their_territories_meet(name):
    borders = load_atlas(name).borders
    assert both_ways(borders) == set(land_contacts(name))
    for border in borders:
        for point in (border.crossing, *(point for line in border.lines for point in line)):
            assert coasts(name).near(point) >= set(border.ends)


@every_map
def test_links_run_from_shore_to_shore_over_open_water(name):
    atlas = load_atlas(name)
    for link in atlas.links:
        assert coasts(name).near(link.lines[0][0]) == {link.ends[0]}
        assert coasts(name).near(link.lines[-1][-1]) == {link.ends[1]}
        course = [point for line in link.lines for point in points_along(line, 1)]
        assert len(course) >= VISIBLE, link.ends
        assert set().union(*map(coasts(name).near, course)) == set(link.ends)
        assert not lands_under(link.crossing, atlas)


@pytest.mark.parametrize(("name", "ends"), [("world", ("ala", "kam")), ("junior", ("ala", "sib"))])
def test_the_bering_link_runs_off_both_edges_at_one_height(name, ends):
    atlas = load_atlas(name)
    [link] = [link for link in atlas.links if len(link.lines) > 1]
    (west, height), (east, same_height) = link.lines[0][-1], link.lines[1][0]
    assert (link.ends, west, east, height) == (ends, 0, atlas.size[0], same_height)


@every_map
def test_each_label_stands_on_its_own_territory_alone(name):
    atlas = load_atlas(name)
    assert list(atlas.territories) == list(load_map(name).territories)
    for code, land in atlas.territories.items():
        assert lands_under(land.anchor, atlas) == [code]


@every_map
def test_each_continent_encloses_just_its_members(name):
    atlas = load_atlas(name)
    for code, territory in load_map(name).territories.items():
        anchor = atlas.territories[code].anchor
        homes = [home for home, region in atlas.continents.items() if inside(anchor, region.shelves)]
        assert homes == [territory.continent or territory.colour]


def test_each_sea_washes_just_its_own_coasts():
    atlas = load_atlas("world")
    shores = {pair for pair, length in contacts(atlas.seas, coasts("world")).items() if length >= VISIBLE}
    islands = {
        (sea, code)
        for sea, zone in atlas.seas.items()
        for code, land in atlas.territories.items()
        if inside(land.anchor, zone.polygons)
    }
    listed = {(sea, code) for sea, zone in load_map("world").seas.items() for code in zone.coasts}
    assert shores | islands == listed


def test_seas_meet_just_their_own_neighbours():
    atlas = load_atlas("world")
    edges = Edges(atlas.seas, TOUCHING)
    met = {pair for pair, length in contacts(atlas.seas, edges).items() if length >= VISIBLE}
    for y in range(10, atlas.size[1], 20):
        [west], [east] = edges.near((0, y)), edges.near((atlas.size[0], y))
        met |= {(west, east), (east, west)} if west != east else set()
    assert met == {(sea, other) for sea, zone in load_map("world").seas.items() for other in zone.borders}


def test_every_port_and_sea_name_lies_in_its_own_water():
    atlas = load_atlas("world")
    for sea, zone in load_map("world").seas.items():
        ports = {code: facing[sea] for code, facing in atlas.ports.items() if sea in facing}
        assert set(ports) == set(zone.coasts)
        for point in (*ports.values(), *atlas.seas[sea].anchors):
            assert inside(point, atlas.seas[sea].polygons)
            assert not lands_under(point, atlas)
