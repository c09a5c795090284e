"""Fuzzes a reader of maps, and draws what it accepts. Needs atheris.

python -m tests.fuzz.fuzz_maps domination|conquest|toml -max_total_time=600
"""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import atheris
import msgspec

with atheris.instrument_imports(include=["pbmserv.mapfiles"]):
    from pbmserv.mapfiles.files import Bundle, File
    from pbmserv.mapfiles.problems import MapError
    from pbmserv.mapfiles.reading import read_map

from pbmserv.drawing import svg
from pbmserv.drawing.png import draw_board
from pbmserv.engine.maps import add_map
from pbmserv.engine.maps.choosing import checked
from pbmserv.engine.maps.players import PlayerMap
from tests.drawing.views import NAMES, at_war, dealt
from tests.mapfiles.samples import CONQUEST, DOMINATION, TOML, grey_picture, walled_picture, zipped

CARDS = b"[cards]\nInfantry 1\nCavalry 2\nCannon 3\nwildcard\n[missions]\n0 2 1 0 0 0 Take two\n"
OUTLINED = TOML.replace("at = [", "outlines = [[[0, 0], [90, 0], [90, 60]]], at = [", 4)
READERS = {
    "domination": {"vale.map": DOMINATION.encode(), "vale_map.gif": grey_picture(), "vale.cards": CARDS},
    "conquest": {"vale.map": CONQUEST.encode(), "vale.bmp": walled_picture()},
    "toml": {"vale.toml": OUTLINED.encode()},
}
FILES = READERS[sys.argv.pop(1)]
# Which file an input stands for, and the others that come with it. The map's own comes alone too.
MAIN = next(iter(FILES))
ROLES = [*((name, FILES) for name in FILES), (MAIN, {}), ("vale.zip", {})]
drawn = set()


def read_and_draw(data: bytes) -> None:
    """The first byte chooses a file, and the rest are its content."""
    name, others = ROLES[sum(data[:1]) % len(ROLES)]
    files = [File.holding(*each) for each in (others | {name: data[1:]}).items()]
    try:
        source = read_map(Bundle.among(files)).map
    except MapError:
        return
    # Whatever is accepted must open again, here and in a record.
    assert checked(msgspec.json.decode(msgspec.json.encode(source), type=PlayerMap)) == source
    shape = tuple((land.at, land.outlines, land.borders, land.continent) for land in source.territories)
    if hash(shape) not in drawn:
        drawn.add(hash(shape))
        view = at_war(dealt(add_map("fuzzed", source).name), 1)
        assert draw_board(view, NAMES) and svg.draw(view, NAMES) and svg.scenery(view.map, False)


if __name__ == "__main__":
    with TemporaryDirectory() as seeds:
        for role, (name, _) in enumerate(ROLES):
            Path(seeds, str(role)).write_bytes(bytes([role]) + (FILES.get(name) or zipped(FILES)))
        atheris.Setup([*sys.argv, seeds], read_and_draw)
        atheris.Fuzz()
