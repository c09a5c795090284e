"""A deployment turn: trade cards, and mass on the fronts that promise most."""

from collections import Counter

from pbmserv.engine.cards import best_set
from pbmserv.engine.deployment import Deployment
from pbmserv.engine.orders import Cards, Place
from pbmserv.games.simrisk.easy_bot.survey import Survey
from pbmserv.games.simrisk.rules.state import SimView

_MOST_LUMPS = 40
_DEFENCE = 0.5
_REACH = 3


def deploy(view: SimView, survey: Survey) -> list[Cards | Place]:
    deployment = Deployment(survey.map, view.board, survey.seat, view.due.get(survey.seat, 0), view.hand)
    while cards := best_set(survey.map, deployment.hand, survey.mine):
        deployment.trade(cards)
    placed = _share(survey, deployment.left)
    trades = [Cards(trade.cards) for trade in deployment.trades]
    return [*trades, *(Place(code, placed[code]) for code in survey.mine if placed[code])]


def _share(survey: Survey, armies: int) -> Counter[str]:
    """Place armies lump by lump, where most is at stake for the armies that are there already."""
    stakes = {code: _stake(survey, code) for code in survey.mine}
    placed: Counter[str] = Counter()
    lump = 1 + armies // _MOST_LUMPS
    for left in range(armies, 0, -lump):
        best = max(stakes, key=lambda code: stakes[code] / (survey.armies[code] + placed[code] + _REACH))
        placed[best] += min(lump, left)
    return placed


def _stake(survey: Survey, code: str) -> float:
    targets = [other for other in survey.map.borders[code] if not survey.is_ours(other)]
    threatened = any(survey.is_hostile(other) for other in survey.map.entrances[code])
    return sum(survey.pull[other] for other in targets) + _DEFENCE * threatened * survey.worth[code]
