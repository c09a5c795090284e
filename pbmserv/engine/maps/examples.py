"""Carries the example orders of one map over to another."""

import re
from collections.abc import Sequence

from pbmserv.engine.maps import GameMap
from pbmserv.engine.maps.borders import pairs

_WORD = re.compile(r"\b[a-z][a-z0-9]*\b")
_NAVY = re.compile(r"\bn[0-9]+\b")


def examples_on(game_map: GameMap, examples: Sequence[str], written_for: GameMap) -> list[str]:
    """The examples with this map's codes, neighbours first. Those of the seas are left out."""
    codes = list(dict.fromkeys((*pairs(game_map.borders)[0], *game_map.territories)))

    def carried(example: str) -> str:
        places = dict.fromkeys(word for word in _WORD.findall(example) if word in written_for.territories)
        new = {place: codes[at % len(codes)] for at, place in enumerate(places)}
        return _WORD.sub(lambda word: new.get(word[0], word[0]), example)

    by_land = (
        each
        for each in examples
        if not _NAVY.search(each) and written_for.seas.keys().isdisjoint(each.split())
    )
    return list(examples) if game_map is written_for else list(map(carried, by_land))
