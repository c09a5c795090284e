"""`-map`, and what a board's map decides about its other options."""

import re

from pbmserv.engine.maps import GameMap, is_at_hand, load_map, name_in
from pbmserv.engine.maps.borders import out_of_reach, pairs, pieces
from pbmserv.engine.maps.players import MOST_BORDERS, MOST_CORNERS, PlayerMap
from pbmserv.engine.options import Option, Options, RulesError

USUAL_MAP = "world"
QUICK_MAP = "quick"
# The maps that ship for any game of cards and continents.
NAME = "[a-z0-9][a-z0-9_-]{0,31}"
SHIPPED = (USUAL_MAP, QUICK_MAP, "europe")


def _read_key(text: str) -> str:
    if not re.fullmatch(rf"{NAME}(?:@[0-9a-f]{{32}})?", text) or text == "true":
        raise ValueError('write a name from the list that "maps" gives')
    return text


MAP = Option(
    "map", "-map=NAME", USUAL_MAP, 'the map; "maps" lists them', _read_key, sparse=True, show=name_in
)


def key_in(options: Options) -> str:
    return str(options.get("map", USUAL_MAP))


def map_of(options: Options) -> GameMap:
    """The map of a game that is under way."""
    return load_map(key_in(options))


def chosen_map(options: Options) -> GameMap:
    """The map that a new game's options name. Raises RulesError."""
    key = key_in(options)
    if not (key in SHIPPED or (key != name_in(key) and is_at_hand(key))):
        raise RulesError(f'there is no map "{name_in(key)}"; those that ship are {", ".join(SHIPPED)}')
    return load_map(key)


def needs_turn_limit(game_map: GameMap) -> bool:
    """Whether one-way borders could keep a player out of another's reach for ever."""
    return out_of_reach(game_map.borders) is not None


def checked(source: PlayerMap) -> PlayerMap:
    """A map from another server, if it is one that the readers could have made. Raises RulesError."""
    lands, borders = source.territories, source.borders
    homes = {land.continent for land in lands} - {None}
    names = [source.title, source.author, *(each.name for each in source.continents)]
    names += [name for land in lands for name in (land.name, *land.aliases)]
    is_sound = (
        len(borders) == len(lands)
        and sorted(map(str, homes)) == sorted(each.code for each in source.continents)
        and all(name.isprintable() for name in names)
        and all(name.strip() for name in names[2:])
        and all(len({*others} & borders.keys() - {code}) == len(others) for code, others in borders.items())
        and len(pairs(borders)) <= MOST_BORDERS
        and sum(len(outline) for land in lands for outline in land.outlines) <= MOST_CORNERS
        and len(pieces(borders, borders)) == 1
    )
    if not is_sound:
        raise RulesError("its map is damaged; take it from a record that `pbmserv export` made")
    return source
