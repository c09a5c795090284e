"""The computer player for Simultaneous Risk, which searches over whole sets of orders. See `search`."""

from collections.abc import Sequence
from random import Random

from msgspec.structs import replace

from pbmserv.engine.cards import best_set
from pbmserv.engine.deployment import Deployment, reinforced
from pbmserv.engine.dice import Dice
from pbmserv.engine.holdings import held_by
from pbmserv.engine.maps import load_map
from pbmserv.engine.orders import Cards, Move, Pass, Place
from pbmserv.engine.teams import confidants
from pbmserv.games.simrisk.bot.habits import Plan
from pbmserv.games.simrisk.bot.scene import Scene
from pbmserv.games.simrisk.bot.search import Search
from pbmserv.games.simrisk.rules.movement import Columns
from pbmserv.games.simrisk.rules.state import SimOrder, SimView


def choose_orders(view: SimView, luck: Dice, /) -> Sequence[SimOrder]:
    game_map, seat = load_map(view.map), view.seat or ""
    mine = held_by(game_map, view.board, seat)
    if not mine:
        return [Pass()]
    # Of all its methods, only this one gives the same numbers in every version of Python.
    chance = Random(luck.below(2**64)).random
    orders: list[SimOrder] = []
    if view.progress.phase == "deploy":
        deployment = Deployment(game_map, view.board, seat, view.due.get(seat, 0), view.hand)
        while cards := best_set(game_map, deployment.hand, mine):
            deployment.trade(cards)
            orders.append(Cards(cards))
        scene = Scene(replace(view, board=reinforced(view.board, deployment.added)))
        scene.due[seat] = deployment.left
        plan = Search(scene, {}, chance).best_plan()
        placed = {code: sum(plan[code].values()) - scene.armies[code] for code in mine}
        orders += [Place(code, count) for code, count in placed.items() if count]
    else:
        scene = Scene(view)
        mates = confidants(view.progress, seat)
        known = {mate: _plan_of(scene, mate, view.mates_orders.get(mate, ())) for mate in mates}
        plan = Search(scene, known, chance).best_plan()
        for source in mine:
            orders += [Move(source, count, to) for to, count in sorted(plan[source].items()) if to != source]
    return orders or [Pass()]


def _plan_of(scene: Scene, player: str, orders: Sequence[SimOrder]) -> Plan:
    columns = Columns(scene.map, scene.board, player)
    columns.follow(orders)
    plan = {code: {code: columns.left.get(code, scene.armies[code])} for code in scene.lands[player]}
    for (source, target), count in columns.counts.items():
        plan[source][target] = count
    return plan
