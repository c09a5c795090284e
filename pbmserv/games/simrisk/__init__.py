"""Simultaneous Risk: everyone orders in secret, and all orders take effect at once."""

from pbmserv.engine.game import Game
from pbmserv.games.simrisk import bot, easy_bot
from pbmserv.games.simrisk.forms import forms
from pbmserv.games.simrisk.narrator import SimriskNarrator
from pbmserv.games.simrisk.notation import NOTATION
from pbmserv.games.simrisk.position import adjudicate, position_of, suggest
from pbmserv.games.simrisk.rules.game import TURNS_AHEAD, SimultaneousRisk
from pbmserv.games.simrisk.rules.state import SimOrder, SimView, State

_RULES = SimultaneousRisk()

GAME = Game[State, SimOrder, SimView](
    name="simrisk",
    title="Simultaneous Risk",
    summary="everyone orders at once, in secret, with no dice",
    introduction=(
        "You hold territories on a map, and try to take the others' with your armies.",
        "Each turn everyone sends orders in secret, and all are carried out at once.",
        "There are no dice: you win by guessing well, and by making the right friends.",
    ),
    rules=_RULES,
    notation=NOTATION,
    bot=easy_bot.choose_orders,
    search_bot=bot.choose_orders,
    narrator=SimriskNarrator(),
    adjudicate=adjudicate,
    suggest=suggest,
    position_of=position_of,
    forms=forms,
    keeper=_RULES,
    turns_ahead=TURNS_AHEAD,
)
