"""Distances by land, sea and air."""

from functools import cache
from typing import NamedTuple

from pbmserv.engine.maps import GameMap
from pbmserv.engine.maps.borders import steps_from
from pbmserv.engine.view import Navy


@cache
def by_air(game_map: GameMap, start: str) -> dict[str, int]:
    """The territories of its own continent that a fighter can reach, over that continent and any sea."""
    home = game_map.members[game_map.continent_of(start)]

    def neighbours(place: str) -> list[str]:
        sea = game_map.seas.get(place)
        near = (*sea.borders, *sea.coasts) if sea else (*game_map.borders[place], *game_map.seas_of(place))
        return [other for other in near if other in home or other in game_map.seas]

    return {place: steps for place, steps in steps_from(start, neighbours).items() if place in home}


@cache
def by_sea(game_map: GameMap, start: str) -> dict[str, int]:
    return steps_from(start, lambda sea: game_map.seas[sea].borders)


class Voyage(NamedTuple):
    """The points that it takes, and the sea that it ends in or faces."""

    points: int
    sea: str


def voyage(game_map: GameMap, navy: Navy, place: str, facing: str | None = None) -> Voyage:
    """The shortest way to a sea, or into the port of a coastal territory."""
    if place == navy.port and facing in (None, navy.sea):
        return Voyage(0, navy.sea)
    enters_port = place not in game_map.seas
    ends = ((facing,) if facing else game_map.seas_of(place)) if enters_port else (place,)
    crossings = by_sea(game_map, navy.sea)
    end = min(ends, key=crossings.__getitem__)
    return Voyage((navy.port is not None) + crossings[end] + enters_port, end)
