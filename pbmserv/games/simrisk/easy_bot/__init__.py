"""The easy computer player for Simultaneous Risk.

It prices every territory, imagines a dozen ways in which the others might move, and spends its armies where
each buys the most chance of the most worth.
"""

from collections.abc import Sequence

from pbmserv.engine.dice import Dice
from pbmserv.engine.orders import Pass
from pbmserv.games.simrisk.easy_bot.deploying import deploy
from pbmserv.games.simrisk.easy_bot.marching import march
from pbmserv.games.simrisk.easy_bot.survey import Survey
from pbmserv.games.simrisk.rules.state import SimOrder, SimView


def choose_orders(view: SimView, luck: Dice, /) -> Sequence[SimOrder]:
    survey = Survey(view)
    if not survey.mine:
        return [Pass()]
    orders = deploy(view, survey) if view.progress.phase == "deploy" else march(survey, luck)
    return orders or [Pass()]
