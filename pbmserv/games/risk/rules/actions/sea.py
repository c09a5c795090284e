"""Navies in peace: loading, sailing and stacking."""

from msgspec.structs import replace

from pbmserv.engine.vetting import SkipError
from pbmserv.engine.view import Navy
from pbmserv.games.risk.rules.actions import stacks
from pbmserv.games.risk.rules.actions.movement import spare, spare_armies
from pbmserv.games.risk.rules.events import Counts, Loaded, Sailed, Stacked, Unloaded
from pbmserv.games.risk.rules.orders import Load, Sail, Stack, Unload, Unstack
from pbmserv.games.risk.rules.routes import Voyage, voyage
from pbmserv.games.risk.rules.state import NAVY_HOLD
from pbmserv.games.risk.rules.table import Table


def ready_navy(table: Table, name: str) -> Navy:
    if not table.holds(name):
        raise SkipError(f"{name} has been sunk")
    if name in table.turn.navies_done:
        raise SkipError(f"{name} has fought, which ended its turn")
    return table.navies[name]


def cargo_of(*navies: Navy) -> Counts:
    armies, armour = sum(navy.armies for navy in navies), sum(navy.armour for navy in navies)
    cargo: Counts = {"army": armies, "armour": armour}
    return {kind: count for kind, count in cargo.items() if count}


def load(table: Table, order: Load) -> str | None:
    if order.count == 0:
        return None
    navy = ready_navy(table, order.navy)
    port = _port_of(navy)
    holding = table.own(port)
    room = 0 if navy.armour else NAVY_HOLD - navy.armies
    if room < (NAVY_HOLD if order.kind == "armour" else 1):
        raise SkipError(f"{navy.name} has no room; a navy carries {NAVY_HOLD} armies or 1 armour")
    if order.kind == "armour":
        freshest = sorted(table.units_in(port, "armour"), key=lambda unit: unit.steps)
        armies, units = 0, freshest[: min(1, spare(holding))]
    else:
        armies, units = min(room, spare_armies(holding, order.count)), []
    count = armies + len(units)
    if not count:
        raise SkipError(f"{port} has no {order.kind} to spare")
    table.take(port, armies, units)
    table.add(navy.name, armies, units)
    table.events.append(Loaded(table.player, navy.name, port, {order.kind: count}))
    return None if order.count in (None, count) else f"only {count} could go aboard"


def unload(table: Table, order: Unload) -> None:
    navy = ready_navy(table, order.navy)
    _port_of(navy)
    if not cargo_of(navy):
        raise SkipError(f"{navy.name} carries nothing")
    _put_ashore(table, navy)


def unload_all_in_port(table: Table) -> None:
    for navy in list(table.navies.values()):
        if navy.port and navy.owner == table.player and cargo_of(navy):
            _put_ashore(table, navy)


def sail(table: Table, order: Sail) -> None:
    navy = ready_navy(table, order.navy)
    port = None if order.place in table.map.seas else order.place
    if port:
        table.own(port)
    way = affordable_voyage(table, navy, order.place, order.sea)
    if not way.points:
        raise SkipError(f"{navy.name} is already there")
    make_voyage(table, navy, way, port)


def affordable_voyage(table: Table, navy: Navy, place: str, facing: str | None = None) -> Voyage:
    way, left = voyage(table.map, navy, place, facing), table.turn.points_left(navy.name)
    if way.points > left:
        raise SkipError(f"{navy.name} needs {way.points} points to reach {place}, and has {left}")
    return way


def make_voyage(table: Table, navy: Navy, way: Voyage, port: str | None) -> None:
    if (way.sea, port) != (navy.sea, navy.port):
        stacks.unstack(table, [navy])
        table.navies[navy.name] = replace(table.navies[navy.name], sea=way.sea, port=port)
        table.events.append(Sailed(table.player, navy.name, navy.port or navy.sea, port or way.sea))
        stacks.release_lone_guests(table)
    spent = table.turn.points_spent
    table.mark(points_spent={**spent, navy.name: spent.get(navy.name, 0) + way.points})


def stack(table: Table, order: Stack) -> None:
    navy = ready_navy(table, order.navy)
    if navy.port:
        raise SkipError(f"{navy.name} is in port, and navies stack only at sea")
    if not any(other.owner == order.player for other in table.at_sea(navy.sea)):
        raise SkipError(f"that player has no navy at sea in {navy.sea}")
    table.navies[navy.name] = replace(navy, stacked_with=order.player)
    table.events.append(Stacked(table.player, navy.name, navy.sea, order.player))


def unstack(table: Table, order: Unstack) -> None:
    """UNSTACK: a guest leaves its stack, or a host's navy sends away all of his guests in that sea."""
    navy = ready_navy(table, order.navy)
    guests = [other for other in table.at_sea(navy.sea) if other.stacked_with == table.player]
    if navy.port or not (navy.stacked_with or guests):
        raise SkipError(f"{navy.name} is in no stack")
    stacks.unstack(table, [navy] if navy.stacked_with else guests)


def _port_of(navy: Navy) -> str:
    if navy.port is None:
        raise SkipError(f"{navy.name} is at sea, not in a port of yours")
    return navy.port


def _put_ashore(table: Table, navy: Navy) -> None:
    port, units = _port_of(navy), table.units.get(navy.name, ())
    table.take(navy.name, navy.armies, units)
    table.add(port, navy.armies, units)
    table.events.append(Unloaded(table.player, navy.name, port, cargo_of(navy)))
