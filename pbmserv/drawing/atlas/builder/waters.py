"""Sea links, sea zones and ports."""

import shapely

from pbmserv.drawing.atlas import Line, Link, Point, Zone
from pbmserv.drawing.atlas.builder.plan import Plan
from pbmserv.drawing.atlas.builder.shapes import (
    Geometry,
    Lands,
    line_of,
    merged,
    middle_of,
    nearest_point,
    outlines_of,
    pieces,
    point_of,
    shared_edges,
)
from pbmserv.engine.maps import GameMap

PORT_OFFSHORE = 19


def link(first: str, second: str, lands: Lands, plan: Plan) -> Link:
    way = plan.routes.get(f"{first}-{second}")
    if way is None:
        line = shapely.shortest_line(lands[first], lands[second])
    else:
        start, end = nearest_point(lands[first], way[0]), nearest_point(lands[second], way[-1])
        if {way[0][0], way[-1][0]} == {0, plan.size[0]}:
            return Link((first, second), ((start, way[0]), (way[-1], end)), way[0])
        line = _curved((start, *way, end))
    return Link((first, second), (line_of(line),), middle_of(line))


def tie(code: str, island: Point, lands: Lands) -> Link:
    """The shortest line from the island at this point to the rest of its territory."""
    shore, *others = sorted(pieces(lands[code]), key=shapely.Point(island).distance)
    line = shapely.shortest_line(shore, max(others, key=lambda piece: piece.area))
    return Link((code, code), (line_of(line),), middle_of(line))


def _curved(corners: Line) -> Geometry:
    """A line with its corners rounded off, by Chaikin's method."""
    line = shapely.LineString(corners)
    for _ in range(3):
        sides = [shapely.LineString(side) for side in zip(line.coords, line.coords[1:], strict=False)]
        cuts = [side.interpolate(share, normalized=True) for side in sides for share in (0.25, 0.75)]
        line = shapely.LineString([corners[0], *map(point_of, cuts), corners[-1]])
    return line.simplify(0.2)


def zone_shapes(lands: Lands, plan: Plan) -> Lands:
    """Each sea zone's shape: the water that can be reached from its anchors without crossing a fence."""
    walls = [*lands.values(), *(shapely.LineString(fence) for fence in plan.waters.fences)]
    basins = pieces(shapely.box(0, 0, *plan.size).difference(merged(wall.buffer(0.2, 1) for wall in walls)))
    return {
        code: merged(basin for basin in basins if basin.intersects(shapely.MultiPoint(anchors)))
        for code, anchors in plan.waters.anchors.items()
    }


def zones(shapes: Lands, plan: Plan) -> dict[str, Zone]:
    return {
        code: Zone(outlines_of(shape.simplify(0.8)), plan.waters.anchors[code])
        for code, shape in shapes.items()
    }


def sea_lines(lands: Lands, plan: Plan) -> tuple[Line, ...]:
    ground = merged(lands.values())
    wet = [shapely.LineString(fence).difference(ground) for fence in plan.waters.fences]
    return tuple(line_of(part) for line in wet for part in shapely.get_parts(line) if part.length > 2)


def ports(lands: Lands, shapes: Lands, world: GameMap) -> dict[str, dict[str, Point]]:
    """Where each port lies: just off the middle of its territory's longest shore on that sea."""
    found: dict[str, dict[str, Point]] = {}
    for sea, shape in shapes.items():
        offshore = shape.buffer(-PORT_OFFSHORE)
        for code in world.seas[sea].coasts:
            shores = shared_edges(lands[code], shape)
            if not shores:
                raise ValueError(f"{code} has no shore on {sea}: move a fence in its plan.")
            found.setdefault(code, {})[sea] = nearest_point(offshore, middle_of(shores[0]))
    return found
