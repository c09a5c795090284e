import pytest

from benchmarks.risk_bot import greedy_player, random_player, share_won
from pbmserv.games.risk import GAME
from pbmserv.games.risk.bot import chances
from pbmserv.games.risk.rules.combat import Combat, Throw, highest_meets_highest
from pbmserv.games.risk.rules.odds import by_odds


@pytest.mark.parametrize(("attackers", "defenders"), [(1, 1), (2, 1), (3, 2), (10, 10), (7, 12)])
def test_the_bots_odds_are_those_of_a_preview(attackers, defenders):
    def throw(lost):
        return Throw(min(3, attackers - lost[0]), min(2, defenders - lost[1]), highest_meets_highest)

    odds = by_odds(Combat(attackers, defenders, throw)).odds
    assert chances.prospect(attackers, defenders) == pytest.approx(
        (odds.wins, attackers - odds.attacker_loses)
    )


def test_the_troops_that_it_asks_for():
    assert [chances.troops_for(0.7, defenders) for defenders in (0, 1, 2, 10)] == [1, 2, 4, 12]
    assert 900_000 < chances.troops_for(0.7, 999_999) < 1_100_000


@pytest.mark.parametrize("rival", [random_player, greedy_player])
def test_it_beats_the_baselines(rival):
    assert share_won(GAME.bot, rival, seats=2, games=4) > 0.5
