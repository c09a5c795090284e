"""The dice are right, and so are the odds that a preview gives."""

from collections import Counter
from functools import cache
from itertools import product
from math import sqrt

import msgspec
import pytest

from pbmserv.engine.dice import Dice
from pbmserv.engine.view import PUBLIC, Navy
from pbmserv.games.risk import GAME
from pbmserv.games.risk.rules import odds
from pbmserv.games.risk.rules.combat import Combat, Throw, fight, highest_meets_highest, tally
from tests.games.risk.games import NAMES, after, midgame, read
from tests.games.risk.words import lines_of, text_of

# Osborne, "Markov Chains for the RISK Board Game Revisited": the ways for the attacker to lose 0, 1, 2.
OSBORNE = {
    (1, 1): (15, 21),
    (2, 1): (125, 91),
    (3, 1): (855, 441),
    (1, 2): (55, 161),
    (2, 2): (295, 420, 581),
    (3, 2): (2890, 2611, 2275),
}


@cache
def chance_to_win(attackers, defenders):
    """The chain from the published table alone."""
    if not attackers or not defenders:
        return float(not defenders)
    ways = OSBORNE[min(attackers, 3), min(defenders, 2)]
    pairs = len(ways) - 1
    total = sum(
        count * chance_to_win(attackers - lost, defenders - pairs + lost) for lost, count in enumerate(ways)
    )
    return total / sum(ways)


def classic(attackers, defenders):
    def throw(lost):
        return Throw(min(3, attackers - lost[0]), min(2, defenders - lost[1]), highest_meets_highest)

    return Combat(attackers, defenders, throw)


def previewed(board, text, options=None, **fields):
    result = GAME.rules.preview(GAME.rules.view(midgame(board, options, **fields), PUBLIC), read(text))
    assert not result.refused
    return result.view


@pytest.mark.parametrize(("attack", "defence"), OSBORNE)
def test_every_fall_of_the_dice_through_the_real_comparison(attack, defence):
    throw = Throw(attack, defence, highest_meets_highest)
    falls = product(range(1, 7), repeat=attack + defence)
    losses = Counter(throw.losses(tally(fall[:attack]), tally(fall[attack:])) for fall in falls)
    pairs = min(attack, defence)
    assert losses == {(lost, pairs - lost): ways for lost, ways in enumerate(OSBORNE[attack, defence])}
    assert odds.ways_to_lose(throw) == losses


def test_many_dice_compare_as_two_sorted_rows():
    dice = Dice("rows")
    for _ in range(200):
        attack, defence = (sorted(dice.roll(1 + dice.below(30)), reverse=True) for _ in range(2))
        beaten = [high > low for high, low in zip(attack, defence, strict=False)]
        assert highest_meets_highest(tally(attack), tally(defence)) == (beaten.count(False), sum(beaten))


@pytest.mark.parametrize(("attackers", "defenders"), [(3, 2), (5, 5), (10, 8), (4, 7)])
def test_whole_battles_agree_with_the_exact_chain(attackers, defenders):
    state, dice, battles = midgame(f"mid red {attackers + 1}, egy blue {defenders}"), Dice("battles"), 1500
    wins = sum(
        after(state, "red", "mid all -> egy", dice).board["egy"].owner == "red" for _ in range(battles)
    )
    exact = chance_to_win(attackers, defenders)
    assert abs(wins / battles - exact) < 3.5 * sqrt(exact * (1 - exact) / battles)


@pytest.mark.parametrize(("attackers", "defenders"), [(1, 1), (4, 3), (10, 10), (60, 70)])
def test_a_preview_gives_the_exact_chance(attackers, defenders):
    view = previewed(f"mid red {attackers + 1}, egy blue {defenders}", "mid all -> egy")
    given = view.events[0].fought.odds
    assert (given.wins, given.trials) == (pytest.approx(chance_to_win(attackers, defenders)), 0)


@pytest.mark.parametrize(
    ("text", "wins", "attacker_loses"),
    [
        ("mid 3 -> egy ROLLS 1", 2890 / 7776, (2611 + 2 * 2275) / 7776),
        ("mid 1 -> egy", 55 / 216 * 15 / 36, 1 - 55 / 216 * 15 / 36),
        # Five roll one die, and need 2 or more; they must also lose 3 or fewer, or it is a draw.
        ("OVERRUN mid -> egy", 5 / 6 * 3 / 6, (1 + 2 + 3 + 4 + 4 + 4) / 6),
        # A round decides it 5 times in 9: the other sinks in 3 of those, and this one in 3.
        ("ENGAGE nao bob n1", 3 / 5, 3 / 5),
    ],
)
def test_odds_follow_the_limits_and_the_kind_of_battle(text, wins, attacker_loses):
    navies = {"n1": Navy("n1", "red", "nao"), "n2": Navy("n2", "blue", "nao")}
    view = previewed("mid red 5, egy blue 2", text, {"overrun": True, "navies": True}, navies=navies)
    given = view.events[0].fought.odds
    assert (given.wins, given.attacker_loses) == pytest.approx((wins, attacker_loses))


def test_trial_battles_agree_with_the_exact_chain():
    ends, trials = odds.trial_ends(classic(200, 225), effort=1)
    wins, exact = sum(chance for lost, chance in ends.items() if lost[1] == 225), chance_to_win(200, 225)
    assert abs(wins - exact) < 3.5 * sqrt(exact * (1 - exact) / trials)


def test_trials_of_big_dice_agree_with_real_battles():
    combat = Combat(60, 50, lambda lost: Throw(60 - lost[0], 50 - lost[1], highest_meets_highest))
    dice, battles = Dice("big"), 600
    real = sum(fight(dice, combat).lost[1] == 50 for _ in range(battles)) / battles
    given = odds.by_odds(combat).odds
    assert abs(given.wins - real) < 3.5 * sqrt(0.25 / battles + 0.25 / given.trials)


def test_a_preview_says_when_it_estimates():
    view = previewed("mid red 10001, egy blue 10000", "mid all -> egy")
    given = view.events[0].fought.odds
    assert given.wins == 1
    assert given.attacker_loses == pytest.approx(10000 * (2611 + 2 * 2275) / (2611 + 2 * 2890), rel=0.01)
    assert f"{given.trials} trials" in text_of(GAME.narrator.preview(view, NAMES))


@pytest.mark.parametrize(
    ("options", "order", "standing"),
    [
        ({}, "mid all -> egy", "STANDING dice max"),
        ({"bigdice": True}, "mid all -> egy", "STANDING dice max"),
        ({"bigdice": True}, "mid all -> egy", "STANDING dice 1"),
        ({"overrun": True}, "OVERRUN mid -> egy", "STANDING dice max"),
    ],
)
def test_ten_thousand_a_side_take_few_dice_and_few_words(options, order, standing):
    state = after(midgame("mid red 10001, egy blue 10000, jap blue 1", options), "blue", standing)
    dice = Dice("vast")
    state = after(state, "red", order, dice)
    fought = state.events[0].fought
    receipt = lines_of(GAME.narrator.receipt(GAME.rules.view(state, "red"), NAMES))
    assert sum(holding.armies for holding in state.board.values()) == 20002 - sum(fought.lost)
    assert (fought.rolls[0].number, fought.rolls[-1].number) == (1, fought.count)
    assert f"bob lost {fought.lost[1]}." in " ".join(" ".join(receipt).split())
    assert dice.counter < 500_000
    assert len(msgspec.json.encode(state)) < 3000
    assert len(receipt) < 120
