"""Classic Risk, with Redd Slaver's Enhanced rules and Shane Sohnle's navies, armour and fighters."""

from pbmserv.engine.game import Game
from pbmserv.games.risk.bot import choose_orders
from pbmserv.games.risk.forms import forms
from pbmserv.games.risk.narrator import RiskNarrator
from pbmserv.games.risk.notation import NOTATION
from pbmserv.games.risk.position import adjudicate, position_of, suggest
from pbmserv.games.risk.rules.game import RiskRules
from pbmserv.games.risk.rules.orders import RiskOrder, former_meaning
from pbmserv.games.risk.rules.state import RiskView, State

_RULES = RiskRules()

GAME = Game[State, RiskOrder, RiskView](
    name="risk",
    title="Classic Risk",
    summary="one player at a time, with dice, and navies and armour if you like",
    introduction=(
        "You hold territories on a map, and try to take the others' with your armies.",
        "Players take turns, and a whole turn fits in one mail.",
        "The server rolls the dice for your attacks, and the last player standing wins.",
    ),
    rules=_RULES,
    notation=NOTATION,
    bot=choose_orders,
    narrator=RiskNarrator(),
    adjudicate=adjudicate,
    suggest=suggest,
    position_of=position_of,
    forms=forms,
    keeper=_RULES,
    former_meaning=former_meaning,
)
