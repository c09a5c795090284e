"""Plays a whole plan against imagined ones by the real rules, and prices the board that comes of it."""

from collections import Counter
from collections.abc import Mapping

from pbmserv.engine.holdings import TERRITORIES_AN_ARMY, continents_held, income_from
from pbmserv.engine.view import Holding
from pbmserv.games.simrisk.bot.habits import Plan
from pbmserv.games.simrisk.bot.prices import SURVIVAL, Prices
from pbmserv.games.simrisk.bot.scene import Scene
from pbmserv.games.simrisk.rules.movement import Route, resolve
from pbmserv.games.simrisk.rules.state import Events
from pbmserv.games.simrisk.rules.turn import conquests

# The board as plans find it, and their marches.
Orders = tuple[dict[str, Holding], dict[Route, int]]


def orders_of(plans: Mapping[str, Plan]) -> Orders:
    board, columns = {}, {}
    for player, plan in plans.items():
        for source, counts in plan.items():
            board[source] = Holding(player, sum(counts.values()))
            for target, count in counts.items():
                if target != source:
                    columns[source, target] = count
    return board, columns


def play(scene: Scene, own: Orders, others: Orders) -> tuple[dict[str, Holding], Events]:
    fight = scene.variant.crossing == "fight"
    return resolve(scene.map, others[0] | own[0], others[1] | own[1], fight, scene.teams)


def worth_of(scene: Scene, prices: Prices, board: dict[str, Holding], events: Events) -> float:
    side, worth = scene.sides[scene.seat], 0.0
    for code, held in board.items():
        if held.owner in side:
            worth += prices.land[code] + prices.army[code] * held.armies
        else:
            worth -= prices.rival_land[code] + prices.rival_army * held.armies
    lands = Counter([held.owner for held in board.values()])
    earners = {change.after for change in conquests(events.changes, scene.teams)}
    for player in scene.sides:
        continents = continents_held(scene.map, board, player, scene.variant.sole)
        bonus = sum(scene.map.continents[continent].bonus for continent in continents)
        own = prices.whole_payments * bonus + prices.card * (player in earners)
        if scene.will_deploy and not scene.marches_left:
            # This march settles the income, which rounds down and has a floor.
            own += income_from(scene.map, lands[player], ()) - lands[player] / TERRITORIES_AN_ARMY
        if not lands[player]:
            own -= SURVIVAL
        worth += own if player in side else -prices.spite * own
    for player, cards in scene.cards.items():
        if cards and player not in lands and player not in side:
            taken = [change.after for change in events.changes if change.before == player]
            worth += prices.card * cards * (2 * taken.count(scene.seat) > len(taken))
    return worth
