"""Projected territories made fit for a small picture: smooth coasts, no specks, and borders that meet."""

import shapely

from pbmserv.drawing.atlas.builder.plan import Plan
from pbmserv.drawing.atlas.builder.shapes import Geometry, Lands, filled, merged, pieces
from pbmserv.drawing.atlas.builder.warp import project

# In pixels, or square pixels.
SPECK = 130
INLET = 2.4
SPIT = 1.8
BLEED = 2
COAST_TOLERANCE = 0.7
BORDER_TOLERANCE = 5.0


def lay_out(globe: Lands, plan: Plan) -> Lands:
    rough: Lands = {}
    swollen = []
    for landmass in plan.landmasses:
        for code, land in project(globe, landmass).items():
            rough[code] = filled(land.buffer(0.3), SPECK / 3).simplify(0.2)
            swollen.append(rough[code].buffer(landmass.swell.get(code, 0.3)))
    ground = _smoothed(merged(swollen))
    for strait in plan.straits:
        ground = ground.difference(shapely.LineString(strait).buffer(5, quad_segs=3))
    # Land that runs off the sheet is cut outside it, so that it shows no coast there.
    ground = ground.intersection(shapely.box(0, 0, *plan.size).buffer(BLEED, join_style="mitre"))
    return {code: filled(ground.intersection(cell), SPECK / 3) for code, cell in _cells(rough).items()}


def _smoothed(ground: Geometry) -> Geometry:
    ground = ground.buffer(INLET).buffer(-INLET - SPIT).buffer(SPIT)
    # Inland seas stay, where they lie between territories; lakes go.
    seas = [shapely.Polygon(ring) for part in pieces(ground) for ring in part.interiors]
    inland = merged(sea for sea in seas if sea.area > 3 * SPECK)
    return filled(ground, SPECK).difference(inland).simplify(COAST_TOLERANCE)


def _cells(lands: Lands) -> Lands:
    """The whole plane, shared out to the nearest territory, so that neighbours have one and the same edge."""
    owners: dict[tuple[float, float], str] = {}
    taken = shapely.Polygon()
    for code, land in lands.items():
        core = land.difference(taken).buffer(-0.8).simplify(0.2)
        taken = taken.union(land)
        owners |= dict.fromkeys(map(tuple, shapely.get_coordinates(core.segmentize(1.5)).round(3)), code)
    cells = shapely.voronoi_polygons(shapely.MultiPoint(list(owners)), ordered=True).geoms
    shares: dict[str, list[Geometry]] = {code: [] for code in lands}
    for code, cell in zip(owners.values(), cells, strict=True):
        shares[code].append(cell)
    coverage = shapely.coverage_simplify([merged(share) for share in shares.values()], BORDER_TOLERANCE)
    return dict(zip(lands, coverage, strict=True))
