"""The searching bot. `play` fails on any refused order. Its strength is in benchmarks/simrisk_bot.py."""

from collections import Counter
from itertools import islice
from random import Random

import pytest

import pbmserv
from benchmarks.simrisk_baselines import play
from benchmarks.simrisk_searcher import search_player
from pbmserv.engine.teams import side_of
from pbmserv.games.simrisk import GAME
from pbmserv.games.simrisk.bot import judging, search
from pbmserv.games.simrisk.bot.climbing import Climber
from pbmserv.games.simrisk.bot.forecast import Forecast
from pbmserv.games.simrisk.bot.guesses import Guesses
from pbmserv.games.simrisk.bot.habits import Habits
from pbmserv.games.simrisk.bot.prices import Prices
from pbmserv.games.simrisk.bot.scene import Scene
from tests.games.test_any_map import key_of


@pytest.fixture
def hasty(monkeypatch):
    for name, value in {"LANES": 6, "ROUNDS": 2, "STEPS": 1, "FINAL_STEPS": 2, "TRIALS": 1}.items():
        monkeypatch.setattr(search, name, value)


def after(board, player="ann", seeds=4, **more):
    """What each of a few seeds would have where, if nobody else moved."""
    board = {code: [owner, int(armies)] for code, owner, armies in map(str.split, board.split(","))}
    position = {"phase": "move", "board": board, **more}
    for seed in range(seeds):
        orders = position.get("orders", {}) | {player: pbmserv.suggest(position, player, seed=str(seed))}
        yield pbmserv.adjudicate(position | {"orders": orders})


@pytest.mark.parametrize("rival", [GAME.bot, search_player], ids=["easy", "simple search"])
def test_it_outplays_the_baselines(rival):
    *_, state = islice(play([rival, GAME.search_bot], "slice"), 10)
    theirs, own = GAME.rules.view(state, "blue").standings
    assert own.armies > theirs.armies and own.income > theirs.income


@pytest.mark.parametrize(
    ("seats", "options"),
    [
        (3, {"moves": 1, "turns": 6}),
        (4, {"crossing": "pass", "continents": "sole", "cards": "off"}),
        (6, {"teams": 3, "fog": "full"}),
        (3, {"fog": "light", "moves": 9, "turns": 8}),
        (4, {"map": "traps", "teams": 2}),
        (2, {"map": "no-continents"}),
        (2, {"map": "pair"}),
    ],
)
def test_its_orders_are_legal_and_whole_under_any_terms(hasty, seats, options):
    options = options | ({"map": key_of(options["map"])} if "map" in options else {})
    for state in islice(play([GAME.search_bot] * seats, "terms", options), 9):
        assert not GAME.rules.progress(state).waiting


@pytest.mark.parametrize(("turn", "options"), [(1, {}), (2, {}), (3, {"crossing": "pass"}), (7, {})])
def test_between_two_players_the_forecast_is_what_the_rules_give(turn, options):
    *_, state = islice(play([GAME.bot] * 2, "forecast", options), turn)
    scene, chance = Scene(GAME.rules.view(state, "red")), Random(turn).random
    guesses, prices = Guesses(scene, 12), {player: Prices(scene, player) for player in state.players}
    for player in state.players:
        for lane in range(12):
            guesses.put(player, lane, Habits(scene, player, prices[player]).plan(chance))
    forecast = Forecast(scene, guesses, "red", prices["red"], guesses.plans["red"][0])
    before = forecast.value
    Climber(scene, guesses.lanes, "red", chance).climb(forecast, 300)
    assert forecast.value > before
    assert forecast.value == pytest.approx(
        Forecast(scene, guesses, "red", prices["red"], forecast.plan).value
    )
    lanes, own = guesses.lanes, judging.orders_of({"red": forecast.plan})
    for lane, plan in enumerate(guesses.plans["blue"]):
        board, _ = judging.play(scene, own, judging.orders_of({"blue": plan}))
        for code, margin in forecast.margins.items():
            lead = lanes.one(margin, lane) - (1 << lanes.top)
            won, lost = (lanes.one(flags[code], lane) for flags in (forecast.won, forecast.lost))
            foreseen = ("red" if won else "blue", abs(lead) or 1) if won or lost else None
            assert foreseen == ((code in board and (board[code].owner, board[code].armies)) or None)


def test_it_wins_when_it_can():
    assert all(result["winners"] == ["ann"] for result in after("wau ann 9, ngu ann 9, eau bob 2"))


def test_on_the_last_turn_it_spreads_out():
    board = "ukr ann 7, arg bob 3"
    for result in after(board, turn=3, options={"turns": 3}, seeds=2):
        assert Counter(owner for owner, _ in result["board"].values())["ann"] == 7


def test_it_prices_land_by_the_calendar_and_cards_by_the_options():
    def prices(turn, **options):
        *_, state = islice(play([GAME.bot] * 2, "prices", options), turn)
        return Prices(Scene(GAME.rules.view(state, "red")), "red")

    assert prices(4).whole_payments > 2 * prices(2).whole_payments
    assert prices(2, moves=1).whole_payments > 2 * prices(2).whole_payments
    assert prices(2).card > 0 == prices(2, cards="off").card == prices(2, turns=4).card


def test_it_joins_an_attack_that_neither_mate_could_win_alone():
    teams = [["ann", "bob"], ["cy"]]
    board = "wau bob 7, ngu ann 7, eau cy 8, mal bob 1, arg ann 1"
    for result in after(board, teams=teams, orders={"bob": "wau 6 -> eau"}, seeds=2):
        assert result["winners"] == list(side_of(teams, "ann"))


def test_it_does_not_always_deploy_alike():
    board = "mid ann 3, ukr ann 3, naf ann 3, egy bob 3, seu bob 3, afg bob 3"
    assert len({str(result["board"]) for result in after(board, phase="deploy")}) > 1
