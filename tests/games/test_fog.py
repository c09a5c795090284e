"""Fog of war in the rules of both games: sight, stories, memory, previews and bots."""

import tomllib
from pathlib import Path

import msgspec
import pytest
from msgspec.structs import replace

import pbmserv
from benchmarks.risk_games import NOW
from pbmserv.club.boards.orders import script_of
from pbmserv.engine.dice import Dice
from pbmserv.engine.fog import first_memories
from pbmserv.engine.options import read_options
from pbmserv.engine.view import PUBLIC, REFEREE, Holding, Navy, Unfogged, Unseen
from pbmserv.games import GAMES
from pbmserv.games.risk.rules import fog as risk_fog
from pbmserv.games.simrisk.rules import fog as simrisk_fog
from tests.games.risk import games as risk
from tests.games.risk.words import text_of
from tests.games.simrisk import test_game as simrisk

CASES = tomllib.loads((Path(__file__).parents[1] / "cases" / "fog.toml").read_text(encoding="utf-8"))["case"]
EXPECTED = ("name", "sees", "empty", "owners", "navies_seen")
NAMES = risk.NAMES
SIMRISK, RISK = GAMES["simrisk"], GAMES["risk"]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_who_sees_what(case):
    position = {key: value for key, value in case.items() if key not in EXPECTED}
    result = pbmserv.adjudicate(position)
    views = result.pop("views")
    assert result == pbmserv.adjudicate(position | {"options": case["options"] | {"fog": "off"}})
    for player, codes in case["sees"].items():
        board = views[player]["board"]
        assert {code: each for code, each in board.items() if each[1] is not None} == {
            code: result["board"][code] for code in codes.split()
        }
        owners = {code: owner for code, (owner, armies) in board.items() if owner and armies is None}
        assert owners == case.get("owners", {}).get(player, {})
    for player, codes in case.get("empty", {}).items():
        board = views[player]["board"]
        assert len(board) + len(codes.split()) == 42
        assert board.keys().isdisjoint(codes.split())
    for player, seas in case.get("navies_seen", {}).items():
        assert sorted(navy["sea"] for navy in views[player]["navies"]) == seas.split()


def marching(board, fog="full", **options):
    """Turn 6 of simrisk, on a board written `mid red 5, egy blue 2`."""
    holdings = {code: Holding(owner, int(count)) for code, owner, count in map(str.split, board.split(","))}
    state = replace(simrisk.start(3, fog=fog, **options), turn=6, phase="move", due={}, board=holdings)
    return replace(state, memories=first_memories(simrisk_fog.ground_of(state)))


def marched(state, **orders):
    for player, text in orders.items():
        state = simrisk.mail(state, text.replace("; ", "\n"), player).state
    return simrisk.close(state)


def attacking(board, fog="full", options=None, **fields):
    """Red's turn in risk."""
    state = risk.midgame(board, {"fog": fog, **(options or {})}, **fields)
    memories, numbers = first_memories(risk_fog.ground_of(state)), risk_fog.first_navies(state.players)
    return replace(state, memories=memories, next_navies=numbers)


def story(game, state, viewer):
    return text_of(game.narrator.story(game.rules.view(state, viewer), NAMES))


@pytest.mark.parametrize("game", [SIMRISK, RISK], ids=lambda game: game.name)
def test_a_board_without_fog_stores_nothing_of_it(game):
    for given in ({}, {"fog": "off"}):
        options = read_options(game.rules.options, given)
        state = game.rules.close(game.rules.start(3, options, Dice("a"), NOW), Dice("b"), NOW)
        stored = msgspec.json.encode([options, state]).decode()
        assert not any(word in stored for word in ("fog", "memories", "next_navies"))


def test_others_totals_are_hidden_but_from_the_referee_and_after_the_game():
    state = replace(marching("arg red 2, per blue 3, eau yellow 4"), hands={"blue": ("jap",)})
    assert [row.hidden for row in SIMRISK.rules.view(state, "red").standings] == [False, True, True]
    assert SIMRISK.rules.view(state, "red").standings[1].cards == 0
    assert SIMRISK.rules.view(state, PUBLIC).board == {}
    assert SIMRISK.rules.view(state, REFEREE).board == state.board
    lifted = SIMRISK.rules.view(state, Unfogged("blue"))
    assert (lifted.board, lifted.hand, lifted.fog) == (state.board, ("jap",), None)


def test_where_a_column_came_from_in_the_fog_is_not_told():
    state = marching("arg red 2, bra yellow 2, ven blue 9, naf blue 9, eau yellow 1")
    games = [marched(state, blue=text) for text in ("ven 5 -> bra", "ven 2 -> bra; naf 3 -> bra")]
    assert SIMRISK.rules.view(games[0], "red") == SIMRISK.rules.view(games[1], "red")
    assert "bob's 5 (from the fog) against cy's 2 (defending)" in story(SIMRISK, games[0], "red")


def test_a_clash_on_a_border_of_the_fog_shows_only_who_left_and_who_arrived():
    state = marching("arg red 2, bra yellow 4, naf blue 9")
    told = story(SIMRISK, marched(state, blue="naf 8 -> bra", yellow="bra 3 -> naf"), "red")
    assert "Brazil (bra): bob's 5 came out of the fog" in told
    assert "Brazil (bra): cy's 3 left for the fog" in told
    assert "North Africa" not in told


def test_a_march_in_plain_sight_is_told_though_it_took_nothing():
    state = marching("ind red 2, sia blue 22, chi blue 1, eau yellow 1")
    told = story(SIMRISK, marched(state, blue="sia 21 -> chi"), "red")
    assert "China (chi): bob's 21 came out of Siam" in told


def test_what_was_last_seen_is_remembered_until_it_is_seen_again():
    state = marched(marching("arg red 2, ven red 1, cam blue 5, eau yellow 1"), blue="cam 4 -> ven")
    assert "You lost Venezuela to bob" in story(SIMRISK, state, "red")
    state = marched(state, blue="ven 2 -> cam")
    unseen = SIMRISK.rules.view(state, "red").unseen
    assert (unseen["ven"], unseen["eau"]) == (Unseen(None, 6, Holding("blue", 3)), Unseen())
    assert "Venezuela" not in story(SIMRISK, state, "red")
    view = SIMRISK.rules.view(marched(state, red="arg 1 -> per"), "red")
    assert (view.board["ven"], "ven" in view.unseen) == (Holding("blue", 1), False)


def test_light_fog_tells_what_changed_hands_and_no_more():
    state = marching("arg red 2, eau yellow 1, jap yellow 1, wau blue 9", fog="light")
    games = [marched(state, blue=f"wau {count} -> eau") for count in (4, 7)]
    for viewer in ("red", PUBLIC):
        assert SIMRISK.rules.view(games[0], viewer) == SIMRISK.rules.view(games[1], viewer)
        assert "bob gained Eastern Australia" in story(SIMRISK, games[0], viewer)


def test_a_fallen_player_learns_how_he_fell_and_then_no_more_than_the_public():
    state = marched(marching("arg red 1, per blue 5, eau yellow 5"), blue="per 4 -> arg")
    assert "bob's 4 (from Peru) against your 1" in story(SIMRISK, state, "red")
    assert "ann had no armies left" in story(SIMRISK, state, "yellow")
    assert SIMRISK.rules.view(state, "red").fog == SIMRISK.rules.view(state, PUBLIC).fog
    later = marched(state, blue="arg 1 -> bra")
    assert replace(SIMRISK.rules.view(later, "red"), seat=None, sheet=None) == SIMRISK.rules.view(
        later, PUBLIC
    )


def test_a_bonus_for_being_alone_in_a_continent_is_not_shown_before_it_is_due():
    boards = ("jap red 2, arg blue 1, eau yellow 1", "jap red 2, mid blue 1, eau yellow 1")
    alone, not_alone = (SIMRISK.rules.view(marching(board, continents="sole"), "red") for board in boards)
    assert alone == not_alone


@pytest.mark.parametrize("game", [SIMRISK, RISK], ids=lambda game: game.name)
def test_an_edit_is_not_remembered_by_one_whom_it_blinds(game):
    state = (marching if game is SIMRISK else attacking)("arg red 2, jap red 3, eau blue 1, ice yellow 1")
    edited = game.rules.close(game.rules.edit(state, "jap", "blue", 77), Dice("close"), NOW)
    assert game.rules.view(edited, "red").unseen["jap"].last == Holding("red", 3)


def test_attacks_at_the_edge_of_the_fog():
    state = attacking("naf red 9, bra yellow 1, ven yellow 1, egy yellow 1, jap yellow 1, arg blue 2")
    wins = [6, 6, 6, 1] * 3
    closed = risk.closed(risk.after(state, "red", "naf 3 -> egy; naf 5 -> bra; bra 4 -> ven; END", wins))
    assert story(RISK, closed, "blue").splitlines() == [
        "What ann was seen to do in turn 2",
        "- ann attacked Brazil (bra) from the fog, with 5 against cy's 1. In 1 roll ann lost none and"
        " cy lost 1. ann took it with 5.",
        "- ann sent a force of 4 out of Brazil to attack in the fog.",
    ]
    assert "You lost Egypt, Brazil and Venezuela to ann" in story(RISK, closed, "yellow")
    assert story(RISK, closed, PUBLIC).endswith("Nothing.")


def test_everyone_learns_who_is_out_but_not_where_or_with_how_many_cards():
    state = attacking("naf red 9, egy yellow 1, eau blue 2", hands={"yellow": ("jap", "ala")})
    closed = risk.closed(risk.after(state, "red", "naf 3 -> egy; END", [6, 6, 6, 1]))
    assert story(RISK, closed, "blue").endswith("turn 2\n- ann put cy out of the game.")
    assert "ann took your 2 cards" in story(RISK, closed, "yellow")


def test_no_navys_name_tells_how_many_others_were_built():
    state = attacking("mad red 1, jap red 1, saf blue 1", options={"navies": True}, left=6)
    scripts = ("BUILD mad; mad 0; jap 3; SAIL n1 ino; END", "BUILD jap; BUILD mad; SAIL n3 ino; END")
    games = [risk.closed(risk.after(state, "red", script)) for script in scripts]
    assert RISK.rules.view(games[0], "blue") == RISK.rules.view(games[1], "blue")
    assert "ann sailed a navy out of Madagascar" in story(RISK, games[0], "blue")
    refusals = [risk.submit(game, "blue", "saf 99; SAIL n3 ino").refused for game in games]
    assert refusals[0] == refusals[1]
    assert "n2" in risk.after(games[1], "blue", "BUILD saf ino").navies


def test_a_fleet_that_is_sunk_is_told_its_fate():
    navies = {"n1": Navy("n1", "red", "spo"), "n2": Navy("n2", "blue", "spo", armies=2)}
    state = attacking("ice red 1, jap blue 1", options={"navies": True}, navies=navies)
    closed = risk.closed(risk.after(state, "red", "ENGAGE spo bob n1; END", [6, 1]))
    assert "you lost n2 with 2 armies aboard" in story(RISK, closed, "blue")
    assert "n1" not in story(RISK, closed, "blue")
    assert "spo" in RISK.rules.view(closed, "blue").fog.seas


@pytest.mark.parametrize("game", [SIMRISK, RISK], ids=lambda game: game.name)
def test_a_preview_does_not_take_the_fog_for_empty_land(game):
    state = (marching if game is SIMRISK else attacking)("arg red 9, per blue 1, ven blue 5, eau yellow 1")
    script = game.notation.read("arg 8 -> per\nper 1 -> ven\nven 1 -> cam", {})
    tried = game.rules.preview(game.rules.view(state, "red"), script)
    assert [(line.number, line.code) for line in tried.refused] == [(2, "unseen"), (3, "unseen")]
    assert set(tried.view.board) == {"arg", "per"}
    words = text_of(game.narrator.preview(tried.view, NAMES))
    assert "last territory" not in words
    assert "no armies left" not in words


@pytest.mark.parametrize(
    ("name", "seats", "options"),
    [
        ("simrisk", 3, {"fog": "full"}),
        ("simrisk", 2, {"fog": "light", "continents": "sole"}),
        ("risk", 3, {"fog": "full", **risk.EVERYTHING}),
        ("risk", 2, {"fog": "light"}),
    ],
)
def test_bots_play_legally_to_a_win_and_every_view_can_be_told(name, seats, options):
    game, dice = GAMES[name], Dice(f"{name} {seats}")
    rules = game.rules
    state = rules.start(seats, read_options(rules.options, options), dice, NOW)
    while state.winners is None and rules.progress(state).turn < 400:
        while waiting := rules.progress(state).waiting:
            view = rules.view(state, waiting[0])
            game.narrator.story(view, NAMES)
            submitted = rules.submit(state, waiting[0], script_of(game.bot(view, dice)), dice, NOW, False)
            assert not submitted.refused
            state = submitted.state
        state = rules.close(state, dice, NOW)
    assert len(state.winners) == 1
