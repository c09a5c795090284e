import random
import re
from collections import Counter
from pathlib import Path

import msgspec
import pytest

from pbmserv.engine.maps import borders, load_map, map_files
from pbmserv.engine.maps.players import PlayerMap
from pbmserv.mapfiles.problems import MapError
from tests.mapfiles.samples import CONQUEST, DOMINATION, TOML, grid, numbered, read

FORMS = {"Domination": DOMINATION, "Conquest": CONQUEST, "TOML": TOML}
VALE = [
    ("ashb", "Ashby", "HF", ("bir", "dur"), (50, 40)),
    ("bir", "Birkwood", "HF", ("ashb", "cro", "elm"), (150, 40)),
    ("cro", "Crow's Nest", "HF", ("bir", "fen"), (250, 40)),
    ("dur", "Dürrenmoos", "LM", ("ashb", "elm"), (50, 120)),
    ("elm", "Elm/Ford", "LM", ("bir", "dur", "fen"), (150, 120)),
    ("fen", "Fenwick", "LM", ("cro", "elm"), (250, 120)),
]
SAVINGS = {
    "plain": str.encode,
    "windows": lambda text: text.replace("\n", "\r\n").encode("cp1252"),
    "notepad": lambda text: text.encode("utf-8-sig"),
    "unicode": lambda text: text.encode("utf-16"),
    "old mac": lambda text: text.replace("\n", "\r").encode(),
    "decomposed": lambda text: text.replace("ü", "u\u0308").encode(),
    "padded": lambda text: text.replace("\n", " \t\n  ").encode(),
}


def rows(found):
    return [(land.code, land.name, land.continent, land.borders, land.at) for land in found.map.territories]


@pytest.mark.parametrize("saving", SAVINGS)
@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_map_however_it_is_saved(form, saving):
    found = read(SAVINGS[saving](FORMS[form]))
    assert (found.format, rows(found), found.warnings) == (form, VALE, [])
    assert [(each.name, each.bonus) for each in found.map.continents] == [
        ("High Fells", 3),
        ("Low Meadows", 2),
    ]
    assert Counter(land.card for land in found.map.territories) == {
        "infantry": 2,
        "cavalry": 2,
        "artillery": 2,
    }


@pytest.mark.parametrize(
    ("text", "old", "new"),
    [
        (DOMINATION, "[countries]", "[Countries]   "),
        (DOMINATION, "3 yellow", "3 #zz 9"),
        (DOMINATION, "1 2 4\n", "1 2 2 1\n1 4\n"),
        (DOMINATION, "1 Ashby 1 50 40", "01\tAshby  1 50 40 rubbish"),
        (DOMINATION, "Crow's_Nest", "Crow's Nest"),
        (DOMINATION, "6 3 5\n", "6 3 5 ; the last\n[missions]\nanything\n\x1a"),
        (CONQUEST, "High Fells,Birkwood,Dürrenmoos", " high fells , BIRKWOOD ,Dürrenmoos,Birkwood,,"),
        (CONQUEST, "High Fells=3", "High Fells = 3"),
        (CONQUEST, "[Territories]", "[TERRITORIES]"),
    ],
    ids=lambda value: value[:24],
)
def test_quirks_change_nothing(text, old, new):
    assert old in text and rows(read(text.replace(old, new))) == VALE


def test_a_territory_needs_no_point():
    for text in (DOMINATION.replace(" 1 50 40", " 1"), CONQUEST.replace("Ashby,50,40,", "Ashby,,,")):
        assert read(text).map.territories[0].at is None


@pytest.mark.parametrize(
    ("text", "old", "new", "told"),
    [
        (DOMINATION, "6 3 5", "6 3 9", "line 27: territory 9 is never defined; correct the number"),
        (DOMINATION, "Fenwick 2", "Fenwick 3", "line 19: continent 3 is never defined"),
        (DOMINATION, "6 Fenwick", "5 Fenwick", "line 19: territory 5 is defined twice, first on line 18"),
        (DOMINATION, "[countries]\n", "", "line 13: .* write the line .countries. above"),
        (DOMINATION, "Low_Meadows 2", "Low_Meadows", "line 11: .* has no bonus; write it as"),
        (DOMINATION, "Low_Meadows 2", "Low_Meadows 5000", "line 11: .* at most 999"),
        (DOMINATION, "Ashby 1", "Area 51 1", "line 14: .* write each space of the name as _"),
        (DOMINATION, "Ashby", "A" * 61, "line 14: .* too long; cut it to 60"),
        (DOMINATION, "6 3 5", "6 3,5", 'line 27: "3,5" is no territory\'s number'),
        (
            DOMINATION,
            "\n\n[borders]",
            "\n7 Isle 2 9 9\n[borders]",
            "line 20: .* 2 separate pieces: .* Isle to Ashby",
        ),
        (DOMINATION, "[borders]", "[bordres]", "line 19: .* no borders at all"),
        (CONQUEST, "Birkwood,Fenwick", "Birkwood,Fenwik", 'line 13: .* never defined; write "Fenwick" if'),
        (CONQUEST, "120,Low Meadows,Ashby", "120,Moon,Ashby", 'line 15: continent "Moon" is never defined'),
        (CONQUEST, "Fenwick,250", "Ashby,250", "line 17: .* defined twice, first on line 11"),
        (CONQUEST, "Fenwick,250,120,", "Fenwick,", "line 17: .* is no territory; write its name, x, y"),
        (CONQUEST, "[Territories]\n", "", "line 10: .* write the line .Territories. above"),
        (TOML, '["cro", "elm"]', '["cro", "oak"]', 'line 13: territory "oak" is never defined'),
        (
            TOML,
            'borders = ["cro", "elm"]',
            'border = ["cro"]',
            'line 13: "fen": it has unknown field "border"',
        ),
        (TOML, "bonus = 2", 'bonus = "2"', 'line 5: "LM": expected "int"'),
        (TOML, '"Fenwick"', "“Fenwick”", "line 13: this is not TOML .* straight quotes"),
        (TOML, "title", "titel", 'line 1: it has unknown field "titel"'),
        (TOML, "title", "a." * 50_000 + "b", "line 1: a key has too many dots"),
        (TOML, '"The Vale"', "[" * 50_000, "this is not TOML"),
        ("x", "x", "Dear all,\nhere is my map.", "line 1: this is no map"),
        ("x", "x", "", "the file is empty"),
        ("x", "x", ";" * 600_000, "larger than 512 KiB"),
        ("x", "x", grid(numbered(256), 16), "line 266: the map has more than 255 territories"),
        ("x", "x", grid(["Alone"]), "only one territory"),
    ],
    ids=lambda value: value[:24],
)
def test_a_broken_map_is_refused_with_its_line_cause_and_mend(text, old, new, told):
    with pytest.raises(MapError, match=told):
        read(text.replace(old, new))


@pytest.mark.parametrize(
    ("old", "new", "warnings"),
    [
        ("1 2 4\n", "1 2\n", ["1 one-way border: from Dürrenmoos to Ashby"]),
        ("6 3 5\n", "6\n", ["2 one-way borders", "1 dead end, with no way out: Fenwick", "has a turn limit"]),
        (
            "3 2 6\n4 1 5\n5 2 4 6",
            "3 2\n4 1 5\n5 2 4",
            ["2 one-way", "no way in: Fenwick", "has a turn limit"],
        ),
        ("Birkwood 1", "Birkwood 2", ["the continent High Fells is in 2 pieces"]),
        ("Low_Meadows 2", "Low_Meadows 2\nMoon 9", ["the continent Moon has no territory"]),
        ("Low_Meadows 2", "Low_Meadows -2", ["is played as 0"]),
    ],
)
def test_an_odd_map_is_played_as_written_with_a_warning(old, new, warnings):
    found = read(DOMINATION.replace(old, new))
    assert all(part in warning for part, warning in zip(warnings, found.warnings, strict=True))
    assert len(found.map.continents) == 2


def test_a_one_way_border_is_kept_and_counted_once():
    leads = read(DOMINATION.replace("1 2 4\n", "1 2\n")).map.borders
    assert (len(borders.pairs(leads)), borders.one_way(leads)) == (7, [("dur", "ashb")])


@pytest.mark.parametrize(("wildcards", "jokers"), [(0, 0), (3, 3), (66, 2)])
def test_a_deck_need_not_match_its_map(wildcards, jokers):
    deck = (
        "[cards]\nCannon 1\nCannon 2\ncavalry 3\nInfantry 40\n"
        + "wildcard\n" * wildcards
        + "[missions]\nCannon 4"
    )
    found = read(DOMINATION, {"VALE.CARDS": deck.encode()})
    kinds = [land.card for land in found.map.territories]
    assert kinds == ["artillery", "artillery", "cavalry", "infantry", "infantry", "cavalry"]
    assert found.map.jokers == jokers and "no card for 3 territories" in found.notes[0]


def test_a_copy_of_the_world_is_read_as_the_world():
    found, world = read(map_files()["world"].read_bytes()), load_map("world")
    assert found.map.borders == world.borders
    assert [land.card for land in found.map.territories] == [land.card for land in world.territories.values()]


def test_the_example_of_the_manual_is_a_map():
    [example] = re.findall(r"(?s)```toml\n(.*?)```", (Path(__file__).parents[2] / "docs/maps.md").read_text())
    assert read(example).warnings == []


def test_a_map_keeps_its_hash_in_every_release():
    assert read(TOML).map.hash == "b26c198b95165898e0003ea1ec30b5bb"


@pytest.mark.parametrize("form", FORMS)
def test_a_mangled_file_is_refused_or_gives_a_sound_map(form):
    chance, outcomes = random.Random(form), Counter()
    scraps = [*b'[],=;"{}.\n\r\0\xff -_019', *"ü²٣\u202e".encode()]
    for _ in range(200):
        data = bytearray(FORMS[form].encode())
        for _ in range(chance.randint(1, 3)):
            at, other = chance.randrange(len(data)), chance.randrange(len(data))
            new = chance.choice(
                [b"", bytes(chance.choices(scraps, k=2)), data[other : other + 30], b"9" * 5000]
            )
            data[at : at + chance.choice([0, 1, 1, 12])] = new
        try:
            game_map = read(bytes(data)).map
        except MapError as error:
            assert all(each.cause and each.mend and str(each).isprintable() for each in error.problems)
            outcomes["refused"] += 1
            continue
        outcomes["read"] += 1
        assert msgspec.json.decode(msgspec.json.encode(game_map), type=PlayerMap) == game_map
        assert len(borders.pieces(game_map.borders, game_map.borders)[0]) == len(game_map.territories)
        assert all(land.name.isprintable() for land in game_map.territories)
    assert min(outcomes["read"], outcomes["refused"]) > 5


def test_toml_that_was_copied_from_a_page_is_the_same_map():
    copied = f"```toml\n{TOML}```\n".replace(" = ", "\xa0=\xa0")
    assert read(copied).map == read(TOML).map
