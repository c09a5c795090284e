"""The end of the bot's turn: whatever stands idle moves towards the front, its own or a mate's."""

from collections.abc import Mapping

from pbmserv.engine.maps.borders import steps_from
from pbmserv.games.risk.bot.plan import Plan
from pbmserv.games.risk.rules.actions.movement import spare_armies, transport_allowance
from pbmserv.games.risk.rules.orders import Armour, Fighter, Fortify, Transport
from pbmserv.games.risk.rules.routes import by_air
from pbmserv.games.risk.rules.state import STEPS


def regroup(plan: Plan) -> None:
    table = plan.table
    held = table.held()
    land = [code for code in table.map.territories if table.is_friendly(code)]
    front = [*plan.front(), *(code for code in land if table.is_mates(code) and plan.foreign(code))]
    if not front:
        return
    friendly = set(land)
    # Counted back from one place that is a step beyond all the fronts.
    steps = steps_from("", lambda code: friendly.intersection(table.map.entrances[code]) if code else front)
    depth = {code: steps.get(code, 1) - 1 for code in land}
    rear = sorted((code for code in held if depth[code]), key=lambda code: -table.board[code].armies)
    for code in rear if table.units else ():
        _move_units(plan, code, {own: depth[own] for own in held})
    idle = [code for code in rear if spare_armies(table.board[code], None)]
    if table.is_on("transport"):
        target = max(front, key=lambda code: _threat(plan, code))
        for code in idle:
            room = transport_allowance(len(held)) - table.turn.regrouped
            if room > 0:
                plan.order(Transport(code, min(room, spare_armies(table.board[code], None)), target))
    elif idle and not table.turn.regrouped:
        nearer = (code for code in table.map.borders[idle[0]] if code in steps)
        plan.order(Fortify(idle[0], None, min(nearer, key=lambda code: (depth[code], -plan.strength(code)))))


def _move_units(plan: Plan, source: str, depth: Mapping[str, int]) -> None:
    holding = plan.table.board[source]
    for count, order, steps, most in (
        (holding.armour, Armour, plan.table.map.steps_through(source, depth), STEPS["armour"]),
        (holding.fighters, Fighter, by_air(plan.table.map, source), STEPS["fighter"]),
    ):
        nearer = [code for code in depth if depth[code] < depth[source] and steps.get(code, most + 1) <= most]
        if count and nearer:
            plan.order(order(source, None, min(nearer, key=lambda code: (depth[code], -plan.strength(code)))))


def _threat(plan: Plan, territory: str) -> int:
    """How much a front needs armies. Its own strength counts too, since massed armies can attack."""
    return max(map(plan.strength, plan.foreign(territory))) + plan.strength(territory)
