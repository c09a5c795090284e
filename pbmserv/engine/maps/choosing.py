"""`-map`, and what a board's map decides about its other options."""

import re
from collections.abc import Sequence

from pbmserv.engine.maps import GameMap, is_at_hand, load_map, name_in
from pbmserv.engine.maps.borders import out_of_reach
from pbmserv.engine.options import Option, Options, RulesError

USUAL_MAP = "world"
# The maps that ship for any game of cards and continents.
SHIPPED = (USUAL_MAP,)
NAME = "[a-z][a-z0-9_-]{1,23}"


def _read_key(text: str) -> str:
    if not re.fullmatch(rf"{NAME}(?:@[0-9a-f]{{32}})?", text) or text == "true":
        raise ValueError('write a name from the list that "maps" gives')
    return text


MAP = Option("map", "-map=NAME", USUAL_MAP, 'the map; "maps" lists them', _read_key, sparse=True)


def key_in(options: Options) -> str:
    return str(options.get("map", USUAL_MAP))


def chosen_map(options: Options) -> GameMap:
    """The map that a board's options name. Raises RulesError."""
    key = key_in(options)
    if not (key in SHIPPED or (key != name_in(key) and is_at_hand(key))):
        raise RulesError(f'there is no map "{name_in(key)}"; those that ship are {", ".join(SHIPPED)}')
    return load_map(key)


def needs_turn_limit(game_map: GameMap) -> bool:
    """Whether one-way borders could keep a player out of another's reach for ever."""
    return out_of_reach(game_map.borders) is not None


def require_features(game_map: GameMap, of_seas: Sequence[str], of_continents: Sequence[str]) -> None:
    """Refuse the chosen options that need seas, or the figures that only the world's continents have."""
    name = name_in(game_map.name)
    if of_seas and not game_map.seas:
        raise RulesError(
            f"-{of_seas[0]} needs seas, and the map {name} has none; leave it out, or play on the world"
        )
    if of_continents and not any(continent.spread for continent in game_map.continents.values()):
        raise RulesError(
            f"-{of_continents[0]} needs the world's continents, which the map {name} does not have; "
            "leave it out, or play on the world"
        )
