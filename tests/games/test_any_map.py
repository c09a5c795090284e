"""Both games on players' maps, played by the bots."""

from datetime import UTC, datetime

import pytest

from pbmserv.engine.cards import full_pack
from pbmserv.engine.dice import Dice
from pbmserv.engine.maps import add_map
from pbmserv.engine.options import RulesError, with_defaults
from pbmserv.engine.view import COLOURS
from pbmserv.games import GAMES, game_on
from tests.mapfiles.samples import TOML, grid, numbered, read

NOW = datetime(2027, 1, 4, tzinfo=UTC)
NAMES = {colour: colour for colour in COLOURS}
BOTH = pytest.mark.parametrize("name", ["simrisk", "risk"])
TEXTS = {
    # Nothing leads out of 1, nor into 12, and the border of 6 and 7 is one-way.
    "traps": grid(numbered(12), one_way={(2, 1), (5, 1), (12, 8), (12, 11), (6, 7)}),
    "numbers": grid([str(number % 8) for number in range(16)]),
    "no-continents": TOML.replace('continent = "HF", ', ""),
    "pair": grid(["Here", "There"]),
}


def key_of(kind):
    return add_map(kind, read(TEXTS[kind]).map).name


def started(name, key, seats=2, **options):
    rules = GAMES[name].rules
    return rules.start(
        seats, with_defaults(rules.options, options) | options | {"map": key}, Dice("deal"), NOW
    )


@BOTH
@pytest.mark.parametrize(
    ("kind", "seats", "options"),
    [
        *((kind, 2, {}) for kind in TEXTS),
        ("traps", 6, {}),
        ("traps", 4, {"teams": 2, "fog": "full"}),
    ],
)
def test_bots_play_a_whole_game_and_every_order_and_example_is_legal(name, kind, seats, options):
    key = key_of(kind)
    game, state, dice = game_on(name, key), started(name, key, seats, turns=12, **options), Dice(kind)
    rules = game.rules
    while (progress := rules.progress(state)).winners is None:
        if not progress.waiting:
            state = rules.close(state, dice, NOW)
            continue
        seat = progress.waiting[0]
        view = rules.view(state, seat)
        assert view.map == key and game.narrator.instructions(view, NAMES, False)
        game.narrator.story(view, NAMES)
        script = game.notation.read("\n".join(map(str, game.bot(view, Dice("luck")))), NAMES)
        result = rules.submit(state, seat, script, dice, NOW, False)
        assert script.lines and not result.refused
        state = result.state


@BOTH
@pytest.mark.parametrize(
    ("territories", "seats", "armies"),
    [(42, 2, 40), (42, 6, 20), (18, 3, 14), (12, 2, 9), (6, 6, 4), (255, 6, 124)],
)
def test_starting_armies_follow_the_map(name, territories, seats, armies):
    key = add_map("grid", read(grid(numbered(territories), 16)).map).name
    view = GAMES[name].rules.view(started(name, key, seats), "red")
    assert {row.armies + view.due[row.player] for row in view.standings} == {armies}
    assert min(view.due.values()) >= 3


@BOTH
def test_a_map_needs_a_territory_for_each_player(name):
    with pytest.raises(RulesError, match="only 2 territories"):
        started(name, key_of("pair"), 3)


@pytest.mark.parametrize(
    ("option", "reason"),
    [
        ("navies", "seas"),
        ("regional", "continents"),
        ("spread", "continents"),
        ("enhanced", "-bigdice -overrun"),
    ],
)
def test_options_that_need_the_world_are_refused_with_the_reason(option, reason):
    with pytest.raises(RulesError, match=f"-{option} needs .*{reason}"):
        started("risk", key_of("traps"), **{option: True})


def test_the_deck_is_the_maps():
    assert full_pack(add_map("vale", read("jokers = 0\n" + TOML).map)) == (
        "ashb",
        "bir",
        "cro",
        "dur",
        "elm",
        "fen",
    )
