"""Orders on a player's map, whose names may be anything."""

import pytest

from pbmserv.engine.maps import add_map
from pbmserv.engine.notation.reading import BY_COLOUR, read_orders
from pbmserv.games import game_on
from pbmserv.prose.lines import lines_of
from tests.mapfiles.samples import grid, read

NAMES = """Territory35, Territory36, Territory36!, Territory1A, 12, 13, To, Two, Rath/Heumar,
    King's-Cross-St.Pancras, Carcass 1, Ural, Ural 2, Fushë-Kosovë, Brazil, North Africa,
    Springfield, Springfield, a1, 2nd-Floor, T07, n1, Trinidad and Tobago, Москва, Storm, Zug,
    Numidia inf., Green-Room"""
MAP = add_map("odd", read(grid([name.strip() for name in NAMES.split(",")])).map)
CODES = {land.name: code for code, land in MAP.territories.items()}


@pytest.fixture(autouse=True)
def at_hand():
    """Other tests make the process forget its maps."""
    add_map("odd", MAP.source)


def script_of(text, game="simrisk"):
    return read_orders(lines_of(text), game_on(game, MAP.name).notation, BY_COLOUR).script


@pytest.mark.parametrize("game", ["simrisk", "risk"])
def test_every_code_is_read_in_every_place(game):
    for code in MAP.territories:
        lines = [f"{code} 3", f"{code} 12 -> bra", f"bra all -> {code}", f"CARDS {code} jok bra"]
        for text in ("\n".join(lines), "Hi!\n" + ", ".join(lines).upper()):
            assert [str(line.order) for line in script_of(text, game).lines] == lines


@pytest.mark.parametrize(
    ("text", "order"),
    [
        ("Territory35 3", "z35 3"),
        ("territory 35 3", "z35 3"),
        ("Z035: 3", "z35 3"),
        ("Territory1A 4->Territory35", "z1a 4 -> z35"),
        ("put 3 on Rath/Heumar", "rhe 3"),
        ("rath heumar 2", "rhe 2"),
        ("Kings Cross St Pancras 2", "kin 2"),
        ("move 2 from King’s-Cross-St.Pancras to Carcass_1", "kin 2 -> c1"),
        ("Carcass 1 1", "c1 1"),
        ("Numidia inf. 3", "num 3"),
        ("Green-Room 3", "{Green-Room} 3"),
        ("Ural2 3", "u2 3"),
        ("Ural 3", "{Ural} 3"),
        ("Fushe Kosove 2 to N Africa", "fus 2 -> naf"),
        ("2 armies in a1.", "a1 2"),
        ("2nd floor 5", "{2nd-Floor} 5"),
        ("Trinidad and Tobago 2", "tri 2"),
        ("москва 2", "{Москва} 2"),
        ("move 12 from Brazil to z13", "bra 12 -> z13"),
        ("put two in Brazil", "bra 2"),
    ],
)
def test_a_name_is_read_wherever_it_is_clear(text, order):
    script = script_of(text)

    assert ([str(line.order) for line in script.lines], script.unreadable) == ([order.format_map(CODES)], ())


@pytest.mark.parametrize(
    ("text", "told"),
    [
        ("Territory36 3", "z36 3 or z36b 3"),
        ("Territory36! 3", "z36b 3"),
        ("Brazil 2 -> Springfield", "several territories have it; write the code"),
        ("12 3", "z12 3"),
        ("12 3 -> 13", "z12 3 -> z13"),
        ("put 3 on 12", "z12 3"),
        ("move 3 from 12 to 13", "z13"),
        ("Brazil 3 -> 13", "bra 3 -> z13"),
        ("To 3", "{To} 3"),
        ("To 3 -> Brazil", "{To} 3 -> bra"),
        ("Two 3", "{Two} 3"),
        ("Storm 3 -> Brazil", "sto 3 -> bra"),
        ("Ural 2", "write the code"),
        ("Ural 2 3", "u2 3"),
        ("n1 3", "na1 3"),
        ("Zug 3", "{Zug} 3"),
        ("T07 3", "z7 3"),
        ("Brazil 3 -> T07", "bra 3 -> z7"),
        ("z99 3", 'no territory "z99"'),
        ("Territory99 3", 'no territory "Territory99"'),
        ("Rath/Huemar 3", "rhe"),
        ("mid 3", 'no territory "mid"'),
    ],
)
@pytest.mark.parametrize("game", ["simrisk", "risk"])
def test_an_unclear_name_is_refused_and_the_code_asked_for(game, text, told):
    script = script_of(text, game)
    assert script.unreadable and not script.lines and told.format_map(CODES) in script.unreadable[0].reason


@pytest.mark.parametrize("text", ["See you at 12", "I was 13 when I first played", "Two of us are away"])
def test_talk_stays_talk(text):
    assert len(script_of(text).ignored) == 1


def test_a_refusal_shows_this_maps_codes():
    assert "z35 4 -> z36" in script_of("bra -> -> 3 3").unreadable[0].reason
