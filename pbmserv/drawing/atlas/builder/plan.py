"""The choices in each map's plan. `plans/world.toml` says what they mean."""

import tomllib
from pathlib import Path

import msgspec
from msgspec import Struct

from pbmserv.drawing.atlas import Line, Point


class Cut(Struct, forbid_unknown_fields=True):
    source: str
    area: Line
    target: str | None = None


class Landmass(Struct, forbid_unknown_fields=True):
    territories: str
    window: Line
    box: tuple[Point, Point] | None = None
    pins: list[tuple[float, float, float, float]] = []
    swell: dict[str, float] = {}


class Caption(Struct, forbid_unknown_fields=True):
    anchor: Point
    tint: str
    ink: str


class Waters(Struct, frozen=True, forbid_unknown_fields=True):
    fences: list[Line]
    anchors: dict[str, Line]


class Plan(Struct, forbid_unknown_fields=True):
    """A plan with no `sources` is for a map whose territories each cover some of the world's."""

    size: tuple[int, int]
    routes: dict[str, Line]
    continents: dict[str, Caption]
    sources: dict[str, str] = {}
    cuts: list[Cut] = []
    landmasses: list[Landmass] = []
    straits: list[Line] = []
    waters: Waters = Waters([], {})
    anchors: dict[str, Point] = {}
    islands: dict[str, Line] = {}


def load_plans() -> dict[str, Plan]:
    return {
        path.stem: msgspec.convert(tomllib.loads(path.read_text(encoding="utf-8")), Plan)
        for path in sorted(Path(__file__).parent.glob("plans/*.toml"))
    }
