"""The junior game: six colours of four territories, single armies and one die."""

from pbmserv.engine.game import Game
from pbmserv.games.junior.bot import choose_orders
from pbmserv.games.junior.forms import JuniorDraft
from pbmserv.games.junior.narrator import JuniorNarrator
from pbmserv.games.junior.notation import NOTATION
from pbmserv.games.junior.position import adjudicate, position_of, suggest
from pbmserv.games.junior.rules.game import JuniorRules
from pbmserv.games.junior.rules.orders import JuniorOrder
from pbmserv.games.junior.rules.state import JuniorView, State

GAME = Game[State, JuniorOrder, JuniorView](
    name="junior",
    title="Junior",
    summary="a short game for children",
    introduction=(
        "It is a short game for children, on a map of 24 lands.",
        "Players take turns, and the server rolls the dice for each attack.",
        "Whoever has the most lands when the time is up wins.",
    ),
    rules=JuniorRules(),
    notation=NOTATION,
    bot=choose_orders,
    narrator=JuniorNarrator(),
    adjudicate=adjudicate,
    suggest=suggest,
    position_of=position_of,
    forms=JuniorDraft,
    clock_began=lambda state: state.first_order_at,
)
