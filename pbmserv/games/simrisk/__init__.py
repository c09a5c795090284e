"""Simultaneous Risk: everyone orders in secret, and all orders take effect at once."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from pbmserv.engine.dice import Dice
from pbmserv.engine.game import Game
from pbmserv.engine.view import Names
from pbmserv.games.simrisk.narrator import SimriskNarrator
from pbmserv.games.simrisk.notation import NOTATION
from pbmserv.games.simrisk.position import adjudicate, position_of, suggest
from pbmserv.games.simrisk.rules.game import TURNS_AHEAD, SimultaneousRisk
from pbmserv.games.simrisk.rules.state import SimOrder, SimView, State

if TYPE_CHECKING:
    from pbmserv.engine.forms import Draft

_RULES = SimultaneousRisk()


# An order mail needs none of these three, so they load when they are called.
def _easy_bot(view: SimView, luck: Dice) -> Sequence[SimOrder]:
    from pbmserv.games.simrisk.easy_bot import choose_orders

    return choose_orders(view, luck)


def _search_bot(view: SimView, luck: Dice) -> Sequence[SimOrder]:
    from pbmserv.games.simrisk.bot import choose_orders

    return choose_orders(view, luck)


def _forms(view: SimView, orders: Sequence[SimOrder], names: Names, on_trust: bool) -> "Draft":
    from pbmserv.games.simrisk.forms import forms

    return forms(view, orders, names, on_trust)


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
    bot=_easy_bot,
    search_bot=_search_bot,
    narrator=SimriskNarrator(),
    adjudicate=adjudicate,
    suggest=suggest,
    position_of=position_of,
    forms=_forms,
    keeper=_RULES,
    turns_ahead=TURNS_AHEAD,
)
