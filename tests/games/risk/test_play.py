"""Whole games: the bot's, and ones of random orders, with every state and mail checked on the way."""

from random import Random

import msgspec
import pytest

from benchmarks.risk_games import COMBINATIONS, NOW, check, play_game, script_of
from pbmserv.engine.dice import Dice
from pbmserv.engine.view import PUBLIC
from pbmserv.games.risk import GAME
from pbmserv.games.risk.bot import choose_orders
from pbmserv.games.risk.notation import NOTATION
from pbmserv.games.risk.rules.events import Event, FogEvent
from pbmserv.games.risk.rules.orders import Deploying
from pbmserv.prose.document import Verbatim
from tests.games.risk.games import EVERYTHING, NAMES, closed, started, submit
from tests.games.risk.random_orders import random_build, random_order
from tests.games.risk.words import lines_of


@pytest.mark.parametrize(("seed", "switches"), list(enumerate(COMBINATIONS)), ids=str)
def test_bots_play_to_a_win_in_two_mails_a_turn(seed, switches):
    counts = play_game(seed, switches)
    assert counts["mails"] <= 2 * counts["turns"] + 6


def test_bots_use_every_kind_of_piece_and_battle():
    unused = {"overruns", "invasions", "sea battles", "navy retreats", "armour fights", "fighter fights"}
    for seed in range(12):
        if unused:
            unused -= set(+play_game(seed, tuple(EVERYTHING)))
    assert not unused


def run(state, player, orders, dice):
    return GAME.rules.submit(state, player, script_of(orders), dice, NOW, False)


def disorderly_game(seed, turns):
    """Each state of a game in which the bot's turns are interrupted by random orders, and its player."""
    state, dice, luck = closed(started(seed=seed, **EVERYTHING)), Dice(seed), Random(seed)
    while state.winners is None and state.number < turns:
        player = state.turn.player
        yield state, player
        state = run(state, player, random_build(state, player, luck), dice).state
        plan = choose_orders(GAME.rules.view(state, player), dice)
        state = run(state, player, [order for order in plan if isinstance(order, Deploying)], dice).state
        for _ in range(30):
            if not state.turn.ended:
                # An empty mail clears the last receipt, so that `check` sees only this order's events.
                before = run(state, player, [], dice).state
                state = run(before, player, [random_order(before, player, luck)], dice).state
                check(before, state)
                yield state, player
        while luck.random() < 0.8 and not state.turn.ended:
            result = run(state, player, choose_orders(GAME.rules.view(state, player), dice), dice)
            assert not result.refused
            state = result.state
            yield state, player
        state = closed(state)


@pytest.fixture(scope="module")
def moments():
    return [moment for seed in "abc" for moment in disorderly_game(seed, turns=40)]


def test_random_orders_break_no_invariant_and_cause_every_event(moments):
    seen = {type(event) for state, _ in moments for event in (*state.events, *state.last.events)}
    assert seen == set(Event.__args__) - set(FogEvent.__args__)


def test_states_and_views_survive_json(moments):
    opening = submit(started(), "red", "; ".join(f"{code} 1" for code in started().board)).state
    for state, player in [(opening, "red"), *moments[::7]]:
        view = GAME.rules.view(state, player)
        assert msgspec.json.decode(msgspec.json.encode(state), type=GAME.rules.state_type) == state
        assert msgspec.json.decode(msgspec.json.encode(view), type=GAME.rules.view_type) == view


def test_no_line_of_a_mail_reads_as_an_order_however_it_is_wrapped(moments):
    for number, (state, player) in enumerate([(started(), "red"), *moments[::23]]):
        view = GAME.rules.view(state, player if number % 3 else "blue")
        parts = (
            GAME.narrator.story,
            GAME.narrator.belongings,
            GAME.narrator.instructions,
            GAME.narrator.receipt,
        )
        blocks = [block for part in parts for block in part(view, NAMES)]
        text = "\n".join(lines_of(blocks, width=40 + number % 33))
        assert [line.text for line in NOTATION.read(text, NAMES).lines] == []


def test_the_example_turn_can_be_sent_as_it_stands(moments):
    for state, player in [(started(), "red"), *moments[::31]]:
        if player in GAME.rules.progress(state).waiting:
            blocks = GAME.narrator.instructions(GAME.rules.view(state, player), NAMES)
            example = next(block for block in blocks if isinstance(block, Verbatim))
            result = submit(state, player, "\n".join(example.lines), Dice("example"))
            assert (result.refused, result.effect == "nothing") == ((), False)


def test_a_preview_of_random_orders_can_be_told(moments):
    luck = Random(0)
    for state, player in moments[::97]:
        if len(state.alive) > 1:
            script = script_of([random_order(state, player, luck) for _ in range(6)])
            view = GAME.rules.preview(GAME.rules.view(state, PUBLIC), script).view
            assert (view.seat, view.hand, view.standing) == (None, (), ())
            assert GAME.narrator.preview(view, NAMES)
