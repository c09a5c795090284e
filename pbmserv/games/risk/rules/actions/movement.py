"""Peaceful moves over land: FORTIFY, TRANSPORT, ARMOUR and FIGHTER."""

from msgspec.structs import replace

from pbmserv.engine.vetting import SkipError
from pbmserv.engine.view import Holding
from pbmserv.games.risk.rules.events import Moved
from pbmserv.games.risk.rules.orders import PLURALS, Armour, Fighter, Fortify, Shift, Special, Transport
from pbmserv.games.risk.rules.routes import by_air
from pbmserv.games.risk.rules.state import STEPS
from pbmserv.games.risk.rules.table import Table


def spare(holding: Holding) -> int:
    """How many of its armies and armour may leave: all but one."""
    return holding.armies + holding.armour - 1


def spare_armies(holding: Holding, wanted: int | None) -> int:
    """How many of the armies wanted may leave. `all` leaves one even where armour could hold."""
    return max(holding.armies - 1, 0) if wanted is None else min(wanted, holding.armies, spare(holding))


def transport_allowance(territories: int) -> int:
    return (territories + 1) // 2


def regroup(table: Table, order: Fortify | Transport) -> str | None:
    if order.count == 0:
        return None
    if not table.is_mates(order.target):
        table.own(order.target)
    count = spare_armies(table.own(order.source), order.count)
    if not count:
        raise SkipError(f"{order.source} has no army to spare, since one must stay")
    cut = _cut(order, count, "could be spared")
    if isinstance(order, Transport):
        allowance = transport_allowance(len(table.held()))
        room = allowance - table.turn.regrouped
        if room <= 0:
            raise SkipError(f"you have already transported the {allowance} allowed this turn")
        if count > room:
            count, cut = room, _cut(order, room, f"went, since you may transport {allowance} this turn")
    table.take(order.source, count)
    table.add(order.target, count)
    table.mark(regrouped=table.turn.regrouped + count)
    taker = table.owner(order.target) if table.is_mates(order.target) else None
    table.events.append(Moved(table.player, "army", count, order.source, order.target, taker))
    return cut


def move_units(table: Table, order: Armour | Fighter) -> str | None:
    if order.count == 0:
        return None
    holding = table.own(order.source)
    table.own(order.target)
    kind: Special = "armour" if isinstance(order, Armour) else "fighter"
    routes = (
        table.map.steps_through(order.source, table.held())
        if kind == "armour"
        else by_air(table.map, order.source)
    )
    steps = routes.get(order.target, STEPS[kind] + 1)
    if steps > STEPS[kind]:
        raise SkipError(f"{order.target} is not within {STEPS[kind]} steps through your own territories")
    able = [unit for unit in table.units_in(order.source, kind) if unit.may_move(steps)]
    going = sorted(able, key=lambda unit: unit.steps)[: order.count]
    if not going:
        raise SkipError(f"{order.source} has no {PLURALS[kind]} with the steps left that have not fought")
    if kind == "armour" and not (going := going[: spare(holding)]):
        raise SkipError(f"the armour must stay to hold {order.source}")
    table.take(order.source, units=going)
    table.add(order.target, units=[replace(unit, steps=unit.steps + steps) for unit in going])
    table.events.append(Moved(table.player, kind, len(going), order.source, order.target))
    return _cut(order, len(going), "could go")


def _cut(order: Shift, moved: int, why: str) -> str | None:
    return None if order.count in (None, moved) else f"only {moved} {why}"
