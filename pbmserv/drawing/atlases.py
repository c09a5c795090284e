"""Each map's atlas: read from its file if the map ships, and else surveyed from what its player gave."""

from functools import lru_cache

from pbmserv.drawing.atlas import Atlas, load_atlas
from pbmserv.engine.maps import load_map

MAPS_REMEMBERED = 16


@lru_cache(MAPS_REMEMBERED)
def atlas_of(map_key: str) -> Atlas:
    game_map = load_map(map_key)
    if game_map.source is None:
        return load_atlas(map_key)
    from pbmserv.drawing.survey import survey

    return survey(game_map, game_map.source)
