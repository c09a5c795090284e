"""Makes the atlas of a player's map, from its regions or else from its points. Importing this loads Pillow.

Labels are as large as on the world, so a map with more territories gets a larger sheet.
"""

from pbmserv.drawing.atlas import Atlas
from pbmserv.drawing.survey.continents import with_continents
from pbmserv.drawing.survey.network import network_atlas
from pbmserv.drawing.survey.regions import regions_atlas
from pbmserv.engine.maps import GameMap
from pbmserv.engine.maps.players import PlayerMap


def survey(game_map: GameMap, source: PlayerMap) -> Atlas:
    has_regions = 2 * sum(bool(land.outlines) for land in source.territories) > len(source.territories)
    atlas = (regions_atlas if has_regions else network_atlas)(game_map, source)
    return with_continents(atlas, game_map, is_network=not has_regions)
