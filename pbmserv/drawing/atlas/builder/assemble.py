"""The laid-out territories gathered into an atlas for each map."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations

import shapely
from msgspec.structs import replace

from pbmserv.drawing.atlas import Atlas, Border, Land, Line, Link, Point, Region
from pbmserv.drawing.atlas.builder import waters
from pbmserv.drawing.atlas.builder.plan import Plan
from pbmserv.drawing.atlas.builder.shapes import (
    Geometry,
    Lands,
    filled,
    line_of,
    merged,
    middle_of,
    nearest_point,
    outlines_of,
    pieces,
    point_of,
    shared_edges,
)
from pbmserv.engine.maps import load_map

SHELF = 11
# An approach lies about so far from the crossing, and at least so far from any edge.
APPROACH_REACH = 52
APPROACH_DEPTH = 9


def planned_atlas(name: str, lands: Lands, plan: Plan) -> Atlas:
    game_map = load_map(name)
    lands = {code: lands[code] for code in game_map.territories}
    borders = tuple(_borders(lands))
    touching = {border.ends for border in borders}
    apart = [(a, b) for a, b in combinations(lands, 2) if b in game_map.borders[a] and (a, b) not in touching]
    links = (
        *(waters.link(*ends, lands, plan) for ends in apart),
        *(waters.tie(code, island, lands) for code, islands in plan.islands.items() for island in islands),
    )
    territories = _territories(lands, plan.anchors)
    zones = waters.zone_shapes(lands, plan)
    return Atlas(
        size=plan.size,
        territories=territories,
        borders=borders,
        links=links,
        approaches=_approaches(lands, territories, [*borders, *links]),
        continents=_regions(lands, game_map.members, plan),
        divides=tuple(_divides(lands, game_map.members)),
        seas=waters.zones(zones, plan),
        sea_lines=waters.sea_lines(lands, plan),
        ports=waters.ports(lands, zones, game_map),
    )


def covered(name: str, lands: Lands) -> Lands:
    """The territories of a map that are each joined from some of the world's."""
    coarse = load_map(name).territories
    return {code: _joined([lands[part] for part in land.covers]) for code, land in coarse.items()}


def coarser_atlas(name: str, lands: Lands, world: Atlas, plan: Plan) -> Atlas:
    """The atlas of a map that covers the world and has no plan, so that it keeps the world's links."""
    coarse, fine = load_map(name).territories, load_map("world")
    home = {part: code for code, territory in coarse.items() for part in territory.covers}
    joined = covered(name, lands)
    anchors = {code: world.territories[code].anchor for code in coarse if coarse[code].covers == (code,)}
    territories = _territories(joined, anchors)
    borders, links = tuple(_borders(joined)), _coarser_links(world, home)
    regions = _regions(lands, fine.members, plan)
    colours = {str(coarse[home[members[0]]].colour): code for code, members in fine.members.items()}
    return Atlas(
        size=plan.size,
        territories=territories,
        borders=borders,
        links=links,
        approaches=_approaches(joined, territories, [*borders, *links]),
        continents={colour: regions[code] for colour, code in colours.items()},
        divides=world.divides,
    )


def _coarser_links(world: Atlas, home: Mapping[str, str]) -> tuple[Link, ...]:
    """Of the world's links that now join the same two territories, the shortest."""
    links: dict[frozenset[str], Link] = {}
    for link in sorted(world.links, key=lambda link: shapely.MultiLineString(link.lines).length):
        ends = home[link.ends[0]], home[link.ends[1]]
        links.setdefault(frozenset(ends), replace(link, ends=ends))
    by_land = {frozenset(home[end] for end in border.ends) for border in world.borders}
    return tuple(
        link
        for pair, link in links.items()
        if pair not in by_land or (len(pair) == 1 and _ties_an_island(link, world))
    )


def _ties_an_island(link: Link, world: Atlas) -> bool:
    mainland = {end for border in world.borders for end in border.ends}
    return any(other.lines == link.lines and not mainland >= set(other.ends) for other in world.links)


def _joined(lands: Sequence[Geometry]) -> Geometry:
    return filled(merged(land.buffer(0.05, join_style="mitre") for land in lands)).simplify(0.15)


def _territories(lands: Lands, anchors: Mapping[str, Point]) -> dict[str, Land]:
    return {
        code: Land(outlines_of(land), anchors.get(code) or _label_point(land)) for code, land in lands.items()
    }


def _label_point(land: Geometry) -> Point:
    """A label's place: the point nearest the middle among those almost the farthest from any edge."""
    main = pieces(land)[0]
    depth = shapely.maximum_inscribed_circle(main, 0.2).length
    return nearest_point(main.buffer(-0.9 * depth), point_of(main.centroid))


def _borders(lands: Lands) -> Iterator[Border]:
    for first, second in combinations(lands, 2):
        if edges := shared_edges(lands[first], lands[second]):
            yield Border((first, second), tuple(map(line_of, edges)), middle_of(edges[0]))


def _approaches(
    lands: Lands, territories: Mapping[str, Land], passages: Sequence[Border | Link]
) -> dict[str, dict[str, Point]]:
    inland = {code: land.buffer(-APPROACH_DEPTH) for code, land in lands.items()}
    found: dict[str, dict[str, Point]] = {code: {} for code in lands}
    for passage in passages:
        for code, other in (passage.ends, passage.ends[::-1]):
            way = shapely.LineString([passage.crossing, territories[code].anchor])
            found[code][other] = nearest_point(inland[code], point_of(way.interpolate(APPROACH_REACH)))
    return found


def _divides(lands: Lands, members: Mapping[str, Sequence[str]]) -> Iterator[Line]:
    continents = [_joined([lands[code] for code in codes]) for codes in members.values()]
    for first, second in combinations(continents, 2):
        yield from map(line_of, shared_edges(first, second))


def _regions(lands: Lands, members: Mapping[str, Sequence[str]], plan: Plan) -> dict[str, Region]:
    regions = {}
    for code, caption in plan.continents.items():
        shape = _joined([lands[member] for member in members[code]])
        shelf = filled(shape.buffer(SHELF + 14).buffer(-14)).simplify(0.4)
        regions[code] = Region(outlines_of(shelf), caption.anchor, caption.tint, caption.ink)
    return regions
