"""What is true of every position that play can reach."""

from collections.abc import Iterator

from pbmserv.engine.view import Navy
from pbmserv.games.risk.rules.options import is_on
from pbmserv.games.risk.rules.state import NAVY_HOLD, State


def broken_invariants(state: State) -> Iterator[str]:
    for code, holding in state.board.items():
        if holding.armies < 0 or holding.armies + holding.armour < 1:
            yield f"{code} is held by no army and no armour"
    for switch, pieces in (("navies", state.navies), ("regional", state.units)):
        if pieces and not is_on(state.options, switch):
            yield f"it has pieces that need the option {switch}"
    for navy in state.navies.values():
        yield from _of_navy(state, navy)
    for place, units in state.units.items():
        for unit in units:
            if unit.kind == "fighter" and (
                place not in state.board or state.map.continent_of(place) != unit.home
            ):
                yield f"a fighter in {place} is outside its continent"


def _of_navy(state: State, navy: Navy) -> Iterator[str]:
    if navy.owner not in state.alive:
        yield f"{navy.name} belongs to a player with no territory"
    if navy.armies < 0 or navy.armies + NAVY_HOLD * navy.armour > NAVY_HOLD:
        yield f"{navy.name} is overloaded"
    if navy.sea not in state.map.seas:
        yield f"{navy.name} is in no sea of the map"
    if navy.port is not None:
        holding = state.board.get(navy.port)
        if holding is None or holding.owner != navy.owner:
            yield f"{navy.name} is in a port that its owner does not hold"
        elif navy.sea not in state.map.seas_of(navy.port):
            yield f"{navy.name} faces a sea that {navy.port} is not on"
    if navy.stacked_with is not None:
        hosts = {
            other.owner for other in state.navies.values() if (other.sea, other.port) == (navy.sea, None)
        }
        if navy.port is not None or navy.stacked_with not in hosts - {navy.owner}:
            yield f"{navy.name} is stacked, but not at sea beside a navy of that other player"
