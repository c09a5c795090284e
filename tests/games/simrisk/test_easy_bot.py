"""A slice of benchmarks/simrisk_bot.py. `play` fails on any order that is refused."""

from itertools import islice

import pytest

from benchmarks.simrisk_baselines import greedy_player, play, random_player
from benchmarks.simrisk_bot import Pairing, contest
from pbmserv.engine.dice import Dice
from pbmserv.games.simrisk import GAME
from pbmserv.games.simrisk.easy_bot import choose_orders


@pytest.mark.parametrize(("baseline", "least"), [(random_player, 0.95), (greedy_player, 0.65)])
def test_the_bot_beats_the_baselines(baseline, least):
    share, _ = contest(Pairing(choose_orders, baseline, 12, least))
    assert share >= least


@pytest.mark.parametrize(
    ("seats", "options"),
    [
        (2, {}),
        (3, {"moves": 1}),
        (4, {"crossing": "pass"}),
        (5, {"continents": "sole"}),
        (6, {"cards": "off"}),
    ],
)
def test_bots_are_always_ready_and_finish_their_game(seats, options):
    states = list(islice(play([choose_orders] * seats, "bots", options), 300))
    assert not any(GAME.rules.progress(state).waiting for state in states)
    assert len(states[-1].winners) == 1


def test_the_same_view_and_luck_give_the_same_orders():
    *_, state = islice(play([choose_orders] * 3, "again"), 6)
    view = GAME.rules.view(state, "red")
    assert choose_orders(view, Dice("luck")) == choose_orders(view, Dice("luck"))
