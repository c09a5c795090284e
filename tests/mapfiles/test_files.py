"""Pictures, zips, and `pbmserv map check`."""

import json
import random
from zipfile import ZIP_BZIP2

import pytest
from PIL import Image

from pbmserv.mapfiles.files import Bundle, File
from pbmserv.mapfiles.problems import MapError
from pbmserv.mapfiles.reading import read_map
from pbmserv.mapfiles.tracing import area_of
from tests.cli.conftest import run
from tests.mapfiles.samples import (
    CELLS,
    CONQUEST,
    DOMINATION,
    grey_picture,
    read,
    saved,
    walled_picture,
    zipped,
)

__all__ = ["run"]

PICTURED = [(DOMINATION, "Vale_Map.GIF", grey_picture()), (CONQUEST, "vale.bmp", walled_picture())]


def from_zip(data):
    return read_map(Bundle.among([File.holding("vale.zip", data)]))


@pytest.mark.parametrize(("text", "name", "picture"), PICTURED, ids=["Domination", "Conquest"])
def test_each_territory_gets_its_own_region_and_neighbours_meet(text, name, picture):
    outlines = [land.outlines for land in read(text, {name: picture}).map.territories]
    for [outline], (left, top, right, bottom) in zip(outlines, CELLS, strict=True):
        assert all(left - 3 <= x <= right + 3 and top - 3 <= y <= bottom + 3 for x, y in outline)
        assert area_of(outline) == pytest.approx(100 * 80, rel=0.08)
    assert len(set(outlines[0][0]) & set(outlines[1][0])) >= 2


@pytest.mark.parametrize(
    ("picture", "warning"),
    [
        (b"GIF of a cat", "is no BMP, GIF, PNG or JPEG"),
        (grey_picture()[:400], "is damaged"),
        (saved(Image.new("L", (99, 99), 1), "PNG"), "only 1 of the 6 territories"),
        (saved(Image.frombytes("L", (900, 600), bytes(range(1, 8)) * 80_000), "PNG"), "too speckled"),
    ],
    ids=["no picture", "cut short", "another map's", "speckled"],
)
def test_a_picture_that_is_of_no_use_is_left_out(picture, warning):
    found = read(DOMINATION, {"vale_map.gif": picture})
    assert warning in found.warnings[0] and not any(land.outlines for land in found.map.territories)


@pytest.mark.parametrize(("text", "name", "picture"), PICTURED, ids=["Domination", "Conquest"])
def test_a_mangled_picture_never_raises_anything_else(text, name, picture):
    chance = random.Random(name)
    for _ in range(25):
        data = bytearray(picture)
        data[chance.randrange(60)] = chance.randrange(256)
        try:
            assert len(read(text, {name: bytes(data)}).map.territories) == 6
        except MapError as error:
            assert "pixels" in str(error)


@pytest.mark.parametrize("name", ["vale_map.gif", "vale_pic.png"])
def test_a_picture_past_a_limit_is_refused(name):
    with pytest.raises(MapError, match="more than 4,000,000 pixels; scale it down"):
        read(DOMINATION, {name: saved(Image.new("1", (2001, 2000)), "PNG")})
    with pytest.raises(MapError, match="larger than 8 MiB"):
        read(DOMINATION, {name: bytes(9 * 2**20)})


def test_a_zip_is_read_as_its_files_are():
    files = {
        "maps/vale.map": DOMINATION,
        "../Vale_map.gif": grey_picture(),
        "__MACOSX/._vale.map": "",
        "a.txt": "",
    }
    assert from_zip(zipped(files)) == read(DOMINATION, {"vale_map.gif": grey_picture()})


@pytest.mark.parametrize(
    ("data", "told"),
    [
        (zipped({"vale.map": DOMINATION, "zeros": bytes(25 * 2**20)}), "unpacks to more than 24 MiB"),
        (zipped({f"{number}.gif": "" for number in range(101)}), "more than 100 files"),
        (zipped({"a.map": DOMINATION, "b.map": CONQUEST}), "there are 2 maps"),
        (zipped({"a.gif": "", "b.gif": ""}), "none of the files is a map"),
        (zipped({"vale.map": DOMINATION})[:-30], "is damaged"),
        (zipped({"vale.map": DOMINATION}, ZIP_BZIP2), "make an ordinary zip"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_zip_is_refused(data, told):
    with pytest.raises(MapError, match=told):
        from_zip(data)


def test_check_says_what_it_found(run, tmp_path):
    file, home = tmp_path / "vale.map", tmp_path / "home"
    file.write_text(DOMINATION.replace("1 2 4\n", "1 2\n"))
    (tmp_path / "vale_map.gif").write_bytes(grey_picture())
    found = json.loads(run(home, "map", "check", "--json", file).out)
    counts = [found[key] for key in ("territories", "continents", "borders", "one_way_borders", "regions")]
    assert counts == [6, 2, 7, 1, 6] and found["warnings"] == ["1 one-way border: from Dürrenmoos to Ashby"]
    ran = run(home, "map", "check", file)
    assert ran.status == 0 and "High Fells (+3)\n  ashb   Ashby\n" in ran.out and not home.exists()


def test_check_fails_on_a_broken_map(run, tmp_path):
    (tmp_path / "vale.map").write_text(DOMINATION.replace("6 3 5", "6 3 9"))
    ran = run(tmp_path, "map", "check", "--json", tmp_path / "vale.map")
    assert ran.status == 1 and "vale.map: line 27: territory 9 is never defined; " in ran.complaint
    assert json.loads(ran.out)["problems"][0]["line"] == 27


def test_a_map_cannot_name_a_file_in_another_folder(run, tmp_path):
    (tmp_path / "maps").mkdir()
    (tmp_path / "maps/vale.map").write_text(DOMINATION.replace("map vale_map", "map ../vale_map"))
    (tmp_path / "vale_map.gif").write_bytes(grey_picture())
    assert json.loads(run(tmp_path, "map", "check", "--json", tmp_path / "maps/vale.map").out)["regions"] == 0
