"""Allied fleets that lie together. A guest's navy is stacked with all of its host's in that sea."""

from collections.abc import Collection, Iterable

from msgspec.structs import replace

from pbmserv.engine.view import Navy, PlayerId
from pbmserv.games.risk.rules.events import Unstacked
from pbmserv.games.risk.rules.table import Table


def defenders(table: Table, sea: str, attacked: PlayerId) -> list[PlayerId]:
    """Whoever is attacked, then all who are stacked with him there, directly or through another.

    The attacker's own mates stand aside.
    """
    links = [{navy.owner, navy.stacked_with} for navy in table.at_sea(sea) if navy.stacked_with]
    others = [player for player in table.players if player not in (table.player, *table.mates)]
    joined = [attacked]
    for owner in joined:
        joined += [player for player in others if player not in joined and {owner, player} in links]
    return joined


def unstack(table: Table, guests: Iterable[Navy]) -> None:
    for navy in guests:
        if navy.stacked_with:
            table.navies[navy.name] = replace(navy, stacked_with=None)
            table.events.append(Unstacked(navy.owner, navy.name, navy.sea, navy.stacked_with))


def end_with_attacked(table: Table, attacked: Collection[PlayerId]) -> None:
    """End every stack between the attacker and those whom he attacks, by land or sea."""
    pairs = [{table.player, player} for player in attacked]
    unstack(table, [navy for navy in table.navies.values() if {navy.owner, navy.stacked_with} in pairs])


def release_lone_guests(table: Table) -> None:
    """End each stack whose host has no navy left in that sea."""
    hosts = {(navy.owner, navy.sea) for navy in table.navies.values() if navy.port is None}
    unstack(table, [navy for navy in table.navies.values() if (navy.stacked_with, navy.sea) not in hosts])


def scuttle(table: Table, player: PlayerId) -> int:
    """Sink all the navies of a player who is out, and say how many they were."""
    fleet = [navy.name for navy in table.navies.values() if navy.owner == player]
    for name in fleet:
        table.clear(name)
    release_lone_guests(table)
    return len(fleet)
