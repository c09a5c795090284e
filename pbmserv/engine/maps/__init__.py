"""The maps as data. A board names its map by a key, for which the borders never change.

A map that ships has its name for its key. A player's has `NAME@HASH`, and whoever loads a board or a record
hands it to `add_map` first, so the rules read nothing.
"""

import tomllib
from collections import Counter
from collections.abc import Container
from functools import cache
from pathlib import Path

import msgspec
from msgspec import Struct

from pbmserv.engine.maps.borders import either_way, reversed_borders, steps_from
from pbmserv.engine.maps.players import USUAL_JOKERS, PlayerMap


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


class _Contents(Struct, frozen=True):
    territories: dict[str, Territory]
    continents: dict[str, Continent] = {}
    seas: dict[str, Sea] = {}
    nearby: dict[str, tuple[str, ...]] = {}
    jokers: int = USUAL_JOKERS
    title: str = ""


class GameMap:
    """A map's territories, continents and seas. They are kept in map order, which breaks every tie."""

    def __init__(self, key: str, contents: _Contents, source: PlayerMap | None = None) -> None:
        self.name = key
        self.source = source
        self.title, self.jokers = contents.title, contents.jokers
        self.territories, self.continents = contents.territories, contents.continents
        self.seas, self.nearby = contents.seas, contents.nearby
        self.rank = {code: rank for rank, code in enumerate(self.territories)}
        # Where each territory leads, what leads to it, and both. They differ where a border is one-way.
        self.borders = {code: territory.borders for code, territory in self.territories.items()}
        self.entrances = reversed_borders(self.borders)
        self.neighbours = either_way(self.borders)
        self.members = {
            continent: tuple(code for code, land in self.territories.items() if land.continent == continent)
            for continent in self.continents
        }

    def continent_of(self, territory: str) -> str:
        return str(self.territories[territory].continent)

    def seas_of(self, territory: str) -> tuple[str, ...]:
        return tuple(code for code, sea in self.seas.items() if territory in sea.coasts)

    def steps_through(self, start: str, territories: Container[str]) -> dict[str, int]:
        """The borders crossed to each territory that can be reached through these alone."""
        return steps_from(start, lambda code: (other for other in self.borders[code] if other in territories))


_loaded: dict[str, GameMap] = {}


@cache
def map_files() -> dict[str, Path]:
    """Each map's file: those that games share are here, and a game's own are in its folder `maps`."""
    here = Path(__file__).parent
    return {path.stem: path for path in (*here.glob("*.toml"), *here.parents[1].glob("games/*/maps/*.toml"))}


def load_map(key: str) -> GameMap:
    """Raises KeyError for a map that neither ships nor was added."""
    if key not in _loaded:
        data = tomllib.loads(map_files()[key].read_text(encoding="utf-8"))
        _loaded[key] = GameMap(key, msgspec.convert(data, _Contents))
    return _loaded[key]


def is_at_hand(key: str) -> bool:
    return key in _loaded or key in map_files()


def name_in(key: str) -> str:
    """What people call the map that has this key."""
    return key.partition("@")[0]


def add_map(name: str, source: PlayerMap) -> GameMap:
    """Make a player's map known to this process. Its key holds its hash, so it can displace no other."""
    key = f"{name}@{source.hash}"
    if key not in _loaded:
        continents = {each.code: Continent(each.name, each.bonus) for each in source.continents}
        uses = Counter(land.name for land in source.territories)
        territories = {}
        for land in source.territories:
            names = (land.name, *land.aliases)
            if not any(map(str.isalpha, land.name)):
                # A report that said `you lost 12` would be taken to count armies.
                home = continents.get(land.continent or "") if uses[land.name] > 1 else None
                names = (f"{home.name if home else 'Zone'} {land.name}", *names)
            territories[land.code] = Territory(names[0], land.borders, names[1:], land.continent, land.card)
        contents = _Contents(territories, continents, jokers=source.jokers, title=source.title)
        _loaded[key] = GameMap(key, contents, source)
    return _loaded[key]
