"""Battles for a territory: attacks, overruns and the landing of an invasion."""

from collections import Counter
from collections.abc import Sequence
from typing import Final, Literal

from msgspec.structs import replace

from pbmserv.engine.vetting import SkipError
from pbmserv.engine.view import Holding, PlayerId
from pbmserv.games.risk.rules import combat
from pbmserv.games.risk.rules.actions import stacks, standing
from pbmserv.games.risk.rules.actions.troops import (
    Side,
    Troop,
    by_origin,
    counts_of,
    fit_to_attack,
    muster,
    pieces,
    troops_of,
)
from pbmserv.games.risk.rules.combat import Combat, Losses, Outcome, Referee, Throw
from pbmserv.games.risk.rules.events import Battle, Eliminated, Retreated
from pbmserv.games.risk.rules.orders import PLURALS, Attack, Limits, Overrun, Party
from pbmserv.games.risk.rules.routes import by_air
from pbmserv.games.risk.rules.table import Table

ATTACK_DICE: Final = 3
DEFENCE_DICE: Final = 2
ARMIES_AN_OVERRUN_DIE: Final = 5
RETREAT_STEPS: Final = 2


def attack(table: Table, order: Attack, referee: Referee) -> str | None:
    if order.party == Party(order.party.source, 0):
        return None
    require_foreign(table, order.target)
    troops, cut = muster(table, order.party)
    if not any(troop.holds_ground for troop in troops):
        raise SkipError(_why_none_can_go(table, order.party))
    if len(troops) <= (order.limits.until or 0):
        raise SkipError(f"only {len(troops)} could go, and UNTIL {order.limits.until} stops there")
    assault(table, troops, order.target, order.limits, referee)
    return cut


def _why_none_can_go(table: Table, party: Party) -> str:
    if party.armies == 0 and not fit_to_attack(table, party.source, "armour"):
        return f"{party.source} has no armour that may still attack this turn"
    return f"{party.source} has none to spare for it, since one must stay"


def require_foreign(table: Table, target: str) -> None:
    if table.holds(target):
        raise SkipError(f"{target} is already yours, and an attack never becomes a move")
    if table.is_mates(target):
        raise SkipError(f"{target} is your mate's, and mates cannot attack each other")


def assault(table: Table, troops: Sequence[Troop], target: str, limits: Limits, referee: Referee) -> None:
    """Roll until the territory falls, the troops are dead, or a limit calls the attack off."""
    orders = table.orders_of(table.owner(target))
    attackers = Side(troops, standing.order_of_loss(table.orders_of(table.player)))
    defenders = Side(_stand_or_retreat(table, target), standing.order_of_loss(orders))
    most = (len(attackers), len(defenders)) if table.is_on("bigdice") else (ATTACK_DICE, DEFENCE_DICE)
    attack_dice, defence_dice = limits.dice or most[0], standing.defence_dice(orders, target) or most[1]

    def throw(lost: Losses) -> Throw:
        armour, fighters = attackers.left("armour", lost[0]), defenders.left("fighter", lost[1])
        return Throw(
            min(attack_dice, len(attackers) - lost[0]),
            min(defence_dice, len(defenders) - lost[1] - fighters),
            combat.highest_meets_highest,
            bonus=(armour > fighters) - (fighters > armour),
        )

    bound = attackers.seaborne_until
    fought = referee(Combat(len(attackers), len(defenders), throw, limits.until, limits.rolls, bound))
    advancing = _advancing(table, attackers.troops[fought.lost[0] :], target)
    if limits.advance is not None:
        landed = sum(troop.by_sea for troop in advancing)
        advancing = advancing[: max(limits.advance, fought.last_dice, landed, 1)]
    _settle(table, "invasion" if bound else "attack", target, attackers, defenders, fought, advancing)


def overrun(table: Table, order: Overrun, referee: Referee) -> None:
    require_foreign(table, order.target)
    armies, armour = table.own(order.source).armies, fit_to_attack(table, order.source, "armour")
    troops = troops_of(order.source, armies, armour)
    if len(troops) < 2:
        raise SkipError(f"{order.source} has none to spare for it, since one must stay")
    attackers = Side(troops, standing.order_of_loss(table.orders_of(table.player)))
    present = _stand_or_retreat(table, order.target)
    losses = standing.order_of_loss(table.orders_of(table.owner(order.target)))
    defenders = Side((troop for troop in present if troop.holds_ground), losses)
    dice = overrun_dice(len(attackers)), overrun_dice(len(defenders))
    throw = Throw(*dice, combat.each_loses_the_others_total)
    fought = referee(Combat(len(attackers), len(defenders), lambda _: throw, rolls=1, is_overrun=True))
    _stays, *advancing = _advancing(table, attackers.troops[fought.lost[0] :], order.target)
    if order.advance is not None:
        advancing = advancing[: max(order.advance, 1)]
    onlookers = [troop for troop in present if not troop.holds_ground]
    _settle(table, "overrun", order.target, attackers, defenders, fought, advancing, onlookers)


def overrun_dice(troops: int) -> int:
    return -(-troops // ARMIES_AN_OVERRUN_DIE)


def _stand_or_retreat(table: Table, target: str) -> list[Troop]:
    """Those who defend, once the navies and fighters that retreat have gone."""
    defender = table.owner(target)
    if defender is None:
        return []
    orders = table.orders_of(defender)
    if standing.retreats(orders, "navy", target):
        in_port = table.in_port(target)
        table.navies.update({navy.name: replace(navy, port=None) for navy in in_port})
        for sea, count in Counter(navy.sea for navy in in_port).items():
            table.events.append(Retreated(defender, "navy", count, target, sea))
    fighters = table.units_in(target, "fighter")
    if fighters and standing.retreats(orders, "fighter", target) and (haven := _haven(table, target)):
        table.take(target, units=fighters)
        table.add(haven, units=fighters)
        table.events.append(Retreated(defender, "fighter", len(fighters), target, haven))
    navies = [Troop("navy", navy.name) for navy in table.in_port(target)]
    return troops_of(target, table.board[target].armies, table.units.get(target, ())) + navies


def _haven(table: Table, start: str) -> str | None:
    """The defender's own choice for his fighters; else his strongest territory near, first in map order."""
    steps, defender = by_air(table.map, start), table.owner(start)
    own = [
        code
        for code in table.map.members[table.map.continent_of(start)]
        if steps.get(code) and table.owner(code) == defender
    ]
    chosen = (code for code in standing.havens(table.orders_of(defender), start) if code in own)
    near = (code for code in own if steps[code] <= RETREAT_STEPS)
    return next(chosen, None) or max(
        near, key=lambda code: table.board[code].armies + table.board[code].armour, default=None
    )


def _advancing(table: Table, survivors: Sequence[Troop], target: str) -> list[Troop]:
    """Those who may enter, in the order that they do. A fighter never leaves its continent."""
    kinds = list(PLURALS)
    able = [
        troop
        for troop in survivors
        if troop.kind != "fighter" or table.map.continent_of(troop.origin) == table.map.continent_of(target)
    ]
    return sorted(able, key=lambda troop: (not troop.by_sea, kinds.index(troop.kind)))


def _settle(
    table: Table,
    manner: Literal["attack", "overrun", "invasion"],
    target: str,
    attackers: Side,
    defenders: Side,
    fought: Outcome,
    advancing: Sequence[Troop],
    onlookers: Sequence[Troop] = (),
) -> None:
    """Put the battle's end on the board. `onlookers` took no part, and are lost only with the territory."""
    defender = table.owner(target)
    taken = fought.lost[1] == len(defenders)
    fallen = defenders.troops[: fought.lost[1]] + (list(onlookers) if taken else [])
    advancing = advancing if taken else []
    sources = Counter(
        table.navies[troop.origin].sea if troop.by_sea else troop.origin for troop in attackers.troops
    )
    battle = Battle(
        table.player,
        manner,
        dict(sources),
        target,
        defender,
        counts_of(attackers.troops),
        counts_of(defenders.troops),
        counts_of(attackers.troops[: fought.lost[0]]),
        counts_of(fallen),
        fought,
        counts_of(advancing),
    )
    table.events.append(battle)
    _remove(table, attackers.troops + fallen)
    returning = Counter(attackers.troops[fought.lost[0] :]) - Counter(advancing)
    for origin, troops in by_origin(returning.elements()).items():
        _station(table, origin, troops)
    if taken:
        table.board[target] = Holding(table.player, 0)
        _station(table, target, advancing)
        table.mark(conquered=True)
    if defender is not None:
        stacks.end_with_attacked(table, {defender})
        _eliminate_if_landless(table, defender)


def _remove(table: Table, troops: Sequence[Troop]) -> None:
    for origin, group in by_origin(troops).items():
        if group[0].kind == "navy":
            table.clear(origin)
        else:
            table.take(origin, *pieces(group))


def _station(table: Table, place: str, veterans: Sequence[Troop]) -> None:
    armies, units = pieces(veterans)
    table.add(place, armies, [replace(unit, fought=True) for unit in units])


def _eliminate_if_landless(table: Table, victim: PlayerId) -> None:
    owners = {holding.owner for holding in table.board.values()}
    if victim in owners:
        return
    cards = table.hands.pop(victim, ())
    table.hands[table.player] = table.hands.get(table.player, ()) + cards
    table.events.append(Eliminated(table.player, victim, len(cards), stacks.scuttle(table, victim)))
    if owners <= {table.player, *table.mates}:
        table.mark(ended=True)
