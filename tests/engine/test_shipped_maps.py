"""The maps that ship for both kinds of Risk."""

import hashlib
from collections import Counter

import msgspec
import pytest

from pbmserv.engine.maps import load_map
from pbmserv.engine.maps.borders import one_way, pieces
from pbmserv.engine.maps.choosing import SHIPPED
from pbmserv.engine.notation.reading import read_orders
from pbmserv.games import game_on
from pbmserv.mapfiles.codes import may_be_a_code
from pbmserv.prose.lines import lines_of


def orders_in(text, name, game="simrisk"):
    reading = read_orders(lines_of(text), game_on(game, name).notation, {})
    return [str(line.order) for line in reading.script.lines]


@pytest.mark.parametrize("name", SHIPPED)
def test_a_map_is_whole_and_has_an_even_deck(name):
    game_map = load_map(name)
    assert not one_way(game_map.borders) and all(map(may_be_a_code, game_map.territories))
    for codes in (game_map.territories, *game_map.members.values()):
        assert len(pieces(game_map.borders, codes)) == 1
    cards = Counter(land.card for land in game_map.territories.values())
    assert list(cards.values()) == [len(game_map.territories) // 3] * 3


@pytest.mark.parametrize(("name", "digest"), [("quick", "271cc109ba99"), ("europe", "798c7942f637")])
def test_what_old_boards_depend_on_never_changes(name, digest):
    game_map = load_map(name)
    lands = [(code, land.continent, land.card, land.borders) for code, land in game_map.territories.items()]
    bonuses = [continent.bonus for continent in game_map.continents.values()]
    assert hashlib.sha256(msgspec.json.encode([lands, bonuses])).hexdigest()[:12] == digest


@pytest.mark.parametrize("name", ["quick", "europe"])
def test_every_code_name_and_alias_is_read(name):
    for code, land in load_map(name).territories.items():
        for title in (code, land.name, *land.aliases):
            text = f"{title} 3\n{title} 2 to {land.borders[0]}\nmove 1 from {land.borders[0]} to {title}"
            wanted = [f"{code} 3", f"{code} 2 -> {land.borders[0]}", f"{land.borders[0]} 1 -> {code}"]
            assert orders_in(text, name) == wanted


@pytest.mark.parametrize(
    ("name", "text", "order"),
    [
        ("quick", "W Europe 4 to N Africa", "weu 4 -> naf"),
        ("quick", "send 3 from the US to Canada", "usa 3 -> cnd"),
        ("europe", "S Italy 2 -> Sicily", "sita 2 -> sic"),
        ("europe", "north france 5", "nfr 5"),
    ],
)
def test_usual_short_names_are_read(name, text, order):
    assert orders_in(text, name) == [order]


@pytest.mark.parametrize("game", ["simrisk", "risk"])
@pytest.mark.parametrize("name", ["quick", "europe"])
def test_a_board_plays_on_it_by_mail(site, game, name):
    site.start("ann bot", f"-map={name}", game)
    for _ in range(2):
        receipt = site.order("ann", site.bot_orders("ann"))
        assert receipt.kind == "receipt" and "Refused" not in receipt.text
    assert site.export()["board"].keys() <= load_map(name).territories.keys()
