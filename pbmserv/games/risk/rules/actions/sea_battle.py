"""Navies at war: invasions, and battles between fleets."""

from collections.abc import Callable, Collection, Iterable, Sequence
from itertools import zip_longest
from typing import TypeVar

from msgspec.structs import replace

from pbmserv.engine.vetting import SkipError
from pbmserv.engine.view import Navy
from pbmserv.games.risk.rules.actions import land, stacks
from pbmserv.games.risk.rules.actions.sea import affordable_voyage, cargo_of, make_voyage, ready_navy
from pbmserv.games.risk.rules.actions.troops import Troop, fit_to_attack, muster, troops_of
from pbmserv.games.risk.rules.combat import Combat, Losses, Referee, Throw, fives_and_sixes_sink
from pbmserv.games.risk.rules.events import Fleet, SeaBattle
from pbmserv.games.risk.rules.orders import Engage, Invade, Party
from pbmserv.games.risk.rules.routes import Voyage
from pbmserv.games.risk.rules.table import Table

T = TypeVar("T")
U = TypeVar("U")


def invade(table: Table, order: Invade, referee: Referee) -> str | None:
    land.require_foreign(table, order.target)
    cuts: list[str] = []

    def embarked(name: str) -> tuple[str, Voyage, list[Troop]]:
        navy = ready_navy(table, name)
        cargo = troops_of(name, navy.armies, fit_to_attack(table, name, "armour"), by_sea=True)
        if not cargo:
            raise SkipError(f"{name} carries nothing that can attack")
        return name, affordable_voyage(table, navy, order.target), cargo

    def joining(party: Party) -> list[Troop]:
        troops, cut = muster(table, party)
        cuts.extend([cut] if cut else [])
        return troops

    fleet = _those_able(order.navies, embarked, cuts)
    if not fleet:
        raise SkipError("; ".join(cuts))
    troops = [troop for party in _those_able(order.parties, joining, cuts) for troop in party]
    for name, way, cargo in fleet:
        make_voyage(table, table.navies[name], way, port=None)
        troops += cargo
    land.assault(table, troops, order.target, order.limits, referee)
    names = [name for name, _, _ in fleet]
    if table.holds(order.target):
        for name in names:
            stacks.unstack(table, [table.navies[name]])
            table.navies[name] = replace(table.navies[name], port=order.target)
        stacks.release_lone_guests(table)
    table.mark(navies_done=(*table.turn.navies_done, *names))
    return "; ".join(cuts)


def engage(table: Table, order: Engage, referee: Referee) -> str | None:
    def on_station(name: str) -> Navy:
        foes = table.turn.engaged.get(name)
        if foes and order.player not in foes:
            raise SkipError(f"{name} can go on only with the battle that it has begun")
        navy = table.navies[name] if foes else ready_navy(table, name)
        if navy.port or navy.sea != order.sea:
            raise SkipError(f"{name} is not at sea in {order.sea}")
        return navy

    cuts: list[str] = []
    attackers = _least_laden_first(_those_able(order.navies, on_station, cuts))
    if not attackers:
        raise SkipError("; ".join(cuts))
    owners = stacks.defenders(table, order.sea, order.player)
    present = table.at_sea(order.sea)
    fleets = [_least_laden_first(navy for navy in present if navy.owner == owner) for owner in owners]
    if not fleets[0]:
        raise SkipError(f"that player has no navy at sea in {order.sea}")
    if len(attackers) <= (order.until or 0):
        raise SkipError(f"only {len(attackers)} could fight, and UNTIL {order.until} stops there")
    by_turns = zip_longest(*sorted(fleets, key=len, reverse=True))
    defenders = [navy for rank in by_turns for navy in rank if navy]

    def throw(lost: Losses) -> Throw:
        return Throw(len(attackers) - lost[0], len(defenders) - lost[1], fives_and_sixes_sink)

    fought = referee(Combat(len(attackers), len(defenders), throw, order.until, order.rolls))
    sunk = {*attackers[: fought.lost[0]], *defenders[: fought.lost[1]]}
    stacks.end_with_attacked(table, owners)
    losses = tuple(_fleet(fleet, sunk) for fleet in fleets)
    table.events.append(SeaBattle(table.player, order.sea, _fleet(attackers, sunk), losses, fought))
    for navy in sunk:
        table.clear(navy.name)
    stacks.release_lone_guests(table)
    names = [navy.name for navy in attackers]
    engaged = {name: foes for name, foes in table.turn.engaged.items() if name not in names}
    if not (order.is_final or sunk.issuperset(defenders)):
        engaged |= {navy.name: tuple(owners) for navy in attackers if navy not in sunk}
    table.mark(navies_done=tuple(dict.fromkeys((*table.turn.navies_done, *names))), engaged=engaged)
    return "; ".join(cuts)


def _those_able(named: Iterable[T], ready: Callable[[T], U], excuses: list[str]) -> list[U]:
    """What `ready` gives for each who can take part. `excuses` gains the reasons of the others."""
    able = []
    for each in named:
        try:
            able.append(ready(each))
        except SkipError as error:
            excuses.append(str(error))
    return able


def _least_laden_first(navies: Iterable[Navy]) -> list[Navy]:
    """Navies in the order that they sink: emptiest, then oldest. Armour is the dearest cargo."""
    return sorted(navies, key=lambda navy: (navy.armour, navy.armies, int(navy.name[1:])))


def _fleet(navies: Sequence[Navy], sunk: Collection[Navy]) -> Fleet:
    lost = [navy for navy in navies if navy in sunk]
    names = tuple(navy.name for navy in navies)
    return Fleet(navies[0].owner, names, tuple(navy.name for navy in lost), cargo_of(*lost))
