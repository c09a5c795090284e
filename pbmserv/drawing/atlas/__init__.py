"""Where things stand on the drawn maps, in pixels from the top left. `atlas.builder` writes the files."""

from functools import cache
from pathlib import Path

import msgspec
from msgspec import Struct

from pbmserv.engine.maps import map_files

Point = tuple[float, float]
# An open line, or a polygon's outline without its first point repeated. Polygons have no holes.
Line = tuple[Point, ...]


class Land(Struct, frozen=True):
    polygons: tuple[Line, ...]
    anchor: Point


class Border(Struct, frozen=True):
    """Two territories that touch, the lines they share, and a good place to cross between them."""

    ends: tuple[str, str]
    lines: tuple[Line, ...]
    crossing: Point


class Link(Struct, frozen=True, omit_defaults=True):
    """A sea route from the first end to the second: one line, or two if it runs off the map's edges.

    A link with the same territory at both ends ties an island to its mainland.
    """

    ends: tuple[str, str]
    lines: tuple[Line, ...]
    # Half way along, or where the link leaves the map.
    crossing: Point
    one_way: bool = False


class Region(Struct, frozen=True, omit_defaults=True):
    """A continent, or the territories of one colour. `shelves` are it and its waters, to tint."""

    shelves: tuple[Line, ...]
    anchor: Point
    tint: str
    ink: str
    # For a caption that does not stand by its continent: how to find that.
    note: str = ""


class Zone(Struct, frozen=True):
    """A sea zone, whose polygons run under its islands. One at both edges has two anchors, the main first."""

    polygons: tuple[Line, ...]
    anchors: tuple[Point, ...]


class Atlas(Struct, frozen=True):
    size: tuple[int, int]
    territories: dict[str, Land]
    borders: tuple[Border, ...]
    links: tuple[Link, ...]
    # By territory, then by neighbour: a point well inside the first, on the way to the second.
    approaches: dict[str, dict[str, Point]]
    continents: dict[str, Region]
    # The land borders between continents.
    divides: tuple[Line, ...]
    seas: dict[str, Zone] = {}
    sea_lines: tuple[Line, ...] = ()
    # By territory, then by the sea that the port faces.
    ports: dict[str, dict[str, Point]] = {}
    # Where territories touch that are no neighbours.
    walls: tuple[Line, ...] = ()


def atlas_path(name: str) -> Path:
    """The file of a map's atlas, which stands beside the map's own."""
    return map_files()[name].with_suffix(".json")


@cache
def load_atlas(name: str) -> Atlas:
    """The atlas of a map that ships. `atlases.atlas_of` has that of any."""
    return msgspec.json.decode(atlas_path(name).read_bytes(), type=Atlas)
