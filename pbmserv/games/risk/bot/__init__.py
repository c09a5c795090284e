"""A computer player for Classic Risk. It takes a turn in one mail or two."""

from collections.abc import Sequence

from pbmserv.engine.dice import Dice
from pbmserv.engine.orders import End
from pbmserv.games.risk.bot import campaign, deploying, fleet, regrouping
from pbmserv.games.risk.bot.plan import Plan
from pbmserv.games.risk.rules.orders import RiskOrder
from pbmserv.games.risk.rules.state import RiskView


def choose_orders(view: RiskView, luck: Dice, at_once: bool = False) -> Sequence[RiskOrder]:
    """The bot's next mail. If its first attacks, a second presses on after the dice, unless `at_once`."""
    if view.turn is None:
        return deploying.opening(view, luck)
    plan = Plan(view, view.turn, luck)
    if view.turn.deploying:
        deploying.deploy(plan)
    if not view.turn.regrouped:
        fleet.raid(plan)
        campaign.attack_while_ahead(plan)
    if at_once or not (view.turn.deploying and plan.has_fought):
        fleet.go_home(plan)
        regrouping.regroup(plan)
        plan.orders.append(End())
    return plan.orders
