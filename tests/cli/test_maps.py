"""The operator's commands for maps."""

import json

import pytest

from tests.mapfiles.clubs import forget_maps
from tests.mapfiles.samples import DOMINATION, grey_picture


@pytest.fixture
def vale(tmp_path):
    (tmp_path / "Vale_Map.GIF").write_bytes(grey_picture())
    path = tmp_path / "The Vale.map"
    path.write_text(DOMINATION, encoding="cp1252", newline="\r\n")
    return path


def test_check_counts_and_needs_no_home(run, vale, tmp_path):
    found = json.loads(run(tmp_path / "none", "map", "check", "--json", vale).out)
    counts = [found[key] for key in ("territories", "continents", "borders", "one_way_borders", "regions")]
    assert (counts, found["warnings"]) == ([6, 2, 7, 0, 6], [])
    assert not (tmp_path / "none").exists()


@pytest.mark.parametrize("action", ["check", "add"])
def test_a_broken_map_fails_with_its_line(run, site, vale, action):
    vale.write_text(DOMINATION.replace("6 3 5", "6 3 9"), encoding="utf-8")
    assert "line 27" in run(site, "map", action, vale).complaint
    assert "vale" not in run(site, "map", "list").out


def test_a_map_is_added_listed_and_removed(run, site, vale):
    assert "-map=the-vale" in run(site, "map", "add", vale).out
    assert "-map=3d" in run(site, "map", "add", vale, "--name", "3D").out
    assert run(site, "map", "remove", "the-vale").status == 0
    listed = [line.split()[:2] for line in run(site, "map", "list").out.splitlines()]
    assert ["3d", "6"] in listed and ["the-vale", "6"] not in listed
    assert "pbmserv map list" in run(site, "map", "remove", "the-vale").complaint
    assert "ships" in run(site, "map", "remove", "world").complaint
    site.start("ann bot", "-map=3d")
    assert all(land["outlines"] for land in site.export()["map"]["territories"])


def test_parse_and_adjudicate_know_the_clubs_maps(run, site, vale):
    run(site, "map", "add", vale, "--name", "vale")
    forget_maps()
    assert run(site, "parse", "--map", "vale", "-", stdin=b"Elm Ford 3 to Fenwick").out == "elm 3 -> fen\n"
    board = {"elm": ["ann", 9], "fen": ["bob", 1]}
    position = {"map": "vale", "phase": "move", "board": board, "orders": {"ann": "elm 8 -> fen"}}
    forget_maps()
    assert json.loads(run(site, "adjudicate", stdin=json.dumps(position).encode()).out)["winners"] == ["ann"]
