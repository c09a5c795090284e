"""The start of a turn: cards, armies, special units and new navies."""

from collections import Counter
from collections.abc import Mapping

from pbmserv.engine.deployment import Deployment, share_out
from pbmserv.engine.holdings import continents_held, income
from pbmserv.engine.maps import GameMap
from pbmserv.engine.orders import Cards, Fault, Place, not_held
from pbmserv.engine.vetting import RefusalError
from pbmserv.engine.view import Navy, PlayerId
from pbmserv.games.risk.rules.events import Built, Placed, Traded
from pbmserv.games.risk.rules.options import is_on
from pbmserv.games.risk.rules.orders import PLURALS, Build, PlaceUnits, Special
from pbmserv.games.risk.rules.state import NAVY_COST, State, Turn, Unit
from pbmserv.games.risk.rules.table import Table


def refusal(fault: Fault) -> RefusalError:
    return RefusalError(fault.code, fault.reason)


def new_turn(state: State, player: PlayerId) -> Turn:
    awards = _awards(state, player) if is_on(state.options, "regional") else ()
    return Turn(player, left=income(state.map, state.board, player), awards=awards, deploying=True)


def full_award(game_map: GameMap, continent: str) -> list[Unit]:
    gives = game_map.continents[continent]
    return [Unit("armour", continent)] * gives.armour + [Unit("fighter", continent)] * gives.fighters


def units_of(state: State, player: PlayerId) -> Counter[Unit]:
    """His special units by kind and home, wherever they now are."""
    return Counter(
        Unit(unit.kind, unit.home)
        for place, units in state.units.items()
        if (state.board.get(place) or state.navies[place]).owner == player
        for unit in units
    )


def _awards(state: State, player: PlayerId) -> tuple[Unit, ...]:
    due = Counter(
        unit
        for held in continents_held(state.map, state.board, player)
        for unit in full_award(state.map, held)
    )
    return tuple((due - units_of(state, player)).elements())


def trade(table: Table, order: Cards) -> None:
    deployment = _deployment(table)
    if fault := deployment.trade(order.cards):
        raise refusal(fault)
    _take_trades(table, deployment)


def place(table: Table, order: Place) -> None:
    if fault := _deployment(table).place(order.territory, order.count):
        raise refusal(fault)
    _keep_spread_possible(table, order.count, {order.territory: order.count})
    if order.count:
        _put(table, {order.territory: order.count})


def place_units(table: Table, order: PlaceUnits, by_server: bool = False) -> None:
    if not table.holds(order.territory):
        raise refusal(not_held(order.territory))
    unit = Unit(order.kind, table.map.continent_of(order.territory))
    awards = list(table.turn.awards)
    if order.count > awards.count(unit):
        raise RefusalError(
            "no-award",
            f"you have {awards.count(unit) or 'no'} {PLURALS[order.kind]} to place in "
            f"{table.map.continents[unit.home].name}; they are given for a whole continent, and placed in it",
        )
    for _ in range(order.count):
        awards.remove(unit)
    if order.count:
        table.mark(awards=tuple(awards))
        table.add(order.territory, units=[unit] * order.count)
        table.events.append(Placed(table.player, {order.territory: order.count}, order.kind, by_server))


def build(table: Table, order: Build) -> None:
    if not table.holds(order.territory):
        raise refusal(not_held(order.territory))
    if table.turn.left < NAVY_COST:
        raise RefusalError(
            "too-many",
            f"a navy costs {NAVY_COST} armies, and you have {table.turn.left} left to place; place fewer",
        )
    _keep_spread_possible(table, NAVY_COST, {})
    navy = Navy(
        table.name_a_navy(), table.player, order.sea or table.map.seas_of(order.territory)[0], order.territory
    )
    table.navies[navy.name] = navy
    table.mark(left=table.turn.left - NAVY_COST)
    table.events.append(Built(table.player, navy.name, order.territory, navy.sea))


def finish(table: Table) -> None:
    """The server trades what must be traded, and places whatever is unplaced."""
    if not table.turn.deploying:
        return
    deployment = _deployment(table)
    deployment.force_trades()
    _take_trades(table, deployment)
    counts = Counter(_spread_owed(table))
    if rest := table.turn.left - counts.total():
        counts.update(share_out(rest, table.front_line() or table.held()))
    if counts:
        _put(table, counts, by_server=True)
    for unit, count in Counter(table.turn.awards).items():
        _place_award(table, unit.kind, unit.home, count)
    table.mark(deploying=False, placed={}, awards=())


def shortfalls(table: Table, more: Mapping[str, int]) -> dict[str, int]:
    """The part of each continent's bonus that `-spread` would still want there after these placements."""
    if not table.is_on("spread"):
        return {}
    placed = Counter(table.turn.placed) + Counter(more)
    missing = {}
    for code in continents_held(table.map, table.board, table.player):
        continent = table.map.continents[code]
        counted = sum(min(placed[territory], continent.spread) for territory in table.map.members[code])
        if counted < continent.bonus:
            missing[code] = continent.bonus - counted
    return missing


def _spread_owed(table: Table) -> dict[str, int]:
    """Placements that meet `-spread`: one army at a time, in map order and round again."""
    placed = table.turn.placed
    owed: list[str] = []
    for code, missing in shortfalls(table, {}).items():
        laps = range(table.map.continents[code].spread)
        owed += [
            territory
            for lap in laps
            for territory in table.map.members[code]
            if placed.get(territory, 0) + lap < len(laps)
        ][:missing]
    return dict(Counter(owed[: table.turn.left]))


def _keep_spread_possible(table: Table, spent: int, more: Mapping[str, int]) -> None:
    missing = shortfalls(table, more)
    left = table.turn.left - spent
    # A master's edit can leave him short from the start; then he need only not make it worse.
    already_short = max(0, sum(shortfalls(table, {}).values()) - table.turn.left)
    if sum(missing.values()) > left + already_short:
        wants = " and ".join(
            f"{count} more in {table.map.continents[code].name} "
            f"(counting at most {table.map.continents[code].spread} a territory)"
            for code, count in missing.items()
        )
        raise RefusalError("spread", f"that would leave {left} to place, and -spread needs {wants}")


def _place_award(table: Table, kind: Special, home: str, count: int) -> None:
    front = table.front_line()
    held = [code for code in table.map.members[home] if table.holds(code)]
    for code, share in share_out(count, [code for code in held if code in front] or held).items():
        place_units(table, PlaceUnits(code, share, kind), by_server=True)


def _deployment(table: Table) -> Deployment:
    hand = table.hands.get(table.player, ())
    return Deployment(table.map, table.board, table.player, table.turn.left, hand, table.mates)


def _take_trades(table: Table, deployment: Deployment) -> None:
    """Put a deployment's trades on the table. Held cards' armies do not count towards `-spread`."""
    for traded in deployment.trades:
        table.discards += traded.cards
        table.events.append(Traded(table.player, traded))
    for code, bonus in deployment.added.items():
        table.add(code, bonus)
        table.events.append(Placed(table.player, {code: bonus}, by_server=deployment.trades[0].forced))
    table.hands[table.player] = tuple(deployment.hand)
    table.mark(left=deployment.left)


def _put(table: Table, counts: Mapping[str, int], by_server: bool = False) -> None:
    for code, count in counts.items():
        table.add(code, count)
    placed = Counter(table.turn.placed) + Counter(counts)
    table.mark(left=table.turn.left - sum(counts.values()), placed=dict(placed))
    table.events.append(Placed(table.player, dict(counts), by_server=by_server))
