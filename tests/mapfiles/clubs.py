"""Players' maps on a test's server."""

from pbmserv.club import maps
from pbmserv.engine import maps as engine_maps
from tests.mapfiles.samples import DOMINATION, read


def add(site, text=DOMINATION, name="vale"):
    site.server.transact(lambda context: maps.add(context, name, read(text).map, None))


def forget_maps():
    """As a new process has none."""
    for key in [key for key in engine_maps._loaded if "@" in key]:
        del engine_maps._loaded[key]
