"""The maps as data. Boards refer to a map by name, so a released map never changes its borders."""

import tomllib
from collections.abc import Container
from functools import cache
from pathlib import Path

import msgspec
from msgspec import Struct

from pbmserv.engine.maps.borders import steps_from


class Continent(Struct, frozen=True):
    name: str
    bonus: int
    spread: int = 0
    fighters: int = 0
    armour: int = 0


class Territory(Struct, frozen=True):
    name: str
    borders: tuple[str, ...]
    aliases: tuple[str, ...] = ()
    continent: str | None = None
    card: str | None = None
    colour: str | None = None
    covers: tuple[str, ...] = ()


class Sea(Struct, frozen=True):
    name: str
    borders: tuple[str, ...]
    coasts: tuple[str, ...]


@cache
def map_files() -> dict[str, Path]:
    """Each map's file: those that games share are here, and a game's own are in its folder `maps`."""
    here = Path(__file__).parent
    return {path.stem: path for path in (*here.glob("*.toml"), *here.parents[1].glob("games/*/maps/*.toml"))}


class GameMap:
    """A map's territories, continents and seas. They are kept in map order, which breaks every tie."""

    def __init__(self, name: str) -> None:
        data = tomllib.loads(map_files()[name].read_text(encoding="utf-8"))
        self.name = name
        self.territories = msgspec.convert(data["territories"], dict[str, Territory])
        self.continents = msgspec.convert(data.get("continents", {}), dict[str, Continent])
        self.seas = msgspec.convert(data.get("seas", {}), dict[str, Sea])
        self.nearby = msgspec.convert(data.get("nearby", {}), dict[str, tuple[str, ...]])
        self.rank = {code: rank for rank, code in enumerate(self.territories)}
        self.borders = {code: territory.borders for code, territory in self.territories.items()}
        self.members = {
            continent: tuple(code for code, land in self.territories.items() if land.continent == continent)
            for continent in self.continents
        }

    def steps_through(self, start: str, territories: Container[str]) -> dict[str, int]:
        """The borders crossed to each territory that can be reached through these alone."""
        return steps_from(start, lambda code: (other for other in self.borders[code] if other in territories))


@cache
def load_map(name: str) -> GameMap:
    return GameMap(name)
