"""Distances by land, sea and air."""

from functools import cache
from typing import NamedTuple

from pbmserv.engine.maps.borders import steps_from
from pbmserv.engine.view import Navy
from pbmserv.games.risk.rules.options import WORLD


def continent_of(territory: str) -> str:
    return str(WORLD.territories[territory].continent)


@cache
def seas_of(territory: str) -> tuple[str, ...]:
    return tuple(code for code, sea in WORLD.seas.items() if territory in sea.coasts)


@cache
def by_air(start: str) -> dict[str, int]:
    """The territories of its own continent that a fighter can reach, over that continent and any sea."""
    home = WORLD.members[continent_of(start)]

    def neighbours(place: str) -> list[str]:
        sea = WORLD.seas.get(place)
        near = (*sea.borders, *sea.coasts) if sea else (*WORLD.borders[place], *seas_of(place))
        return [other for other in near if other in home or other in WORLD.seas]

    return {place: steps for place, steps in steps_from(start, neighbours).items() if place in home}


@cache
def by_sea(start: str) -> dict[str, int]:
    return steps_from(start, lambda sea: WORLD.seas[sea].borders)


class Voyage(NamedTuple):
    """The points that it takes, and the sea that it ends in or faces."""

    points: int
    sea: str


def voyage(navy: Navy, place: str, facing: str | None = None) -> Voyage:
    """The shortest way to a sea, or into the port of a coastal territory."""
    if place == navy.port and facing in (None, navy.sea):
        return Voyage(0, navy.sea)
    enters_port = place not in WORLD.seas
    ends = ((facing,) if facing else seas_of(place)) if enters_port else (place,)
    crossings = by_sea(navy.sea)
    end = min(ends, key=crossings.__getitem__)
    return Voyage((navy.port is not None) + crossings[end] + enters_port, end)
