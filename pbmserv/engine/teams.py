"""Who plays on whose side. Without teams, each player is a side by himself."""

from collections.abc import Iterable, Sequence
from itertools import chain, zip_longest

from pbmserv.engine.view import PlayerId, Side, Teams


def side_of(teams: Teams, player: PlayerId) -> Side:
    """A player and his mates, fallen or not, in seat order."""
    for side in teams:
        if player in side:
            return side
    return (player,)


def mates_of(teams: Teams, player: PlayerId | None) -> tuple[PlayerId, ...]:
    """The others of his side. The public has none."""
    return tuple(other for other in side_of(teams, player) if other != player) if player else ()


def sides_of(teams: Teams, players: Iterable[PlayerId]) -> Teams:
    """Each side that any of these players is on, whole."""
    return tuple(dict.fromkeys(side_of(teams, player) for player in players))


def with_mates(teams: Teams, players: Iterable[PlayerId]) -> tuple[PlayerId, ...]:
    return tuple(chain.from_iterable(sides_of(teams, players)))


def in_turn_order(teams: Teams, players: Sequence[PlayerId]) -> Sequence[PlayerId]:
    """The first of each side, then the second of each, and so on."""
    return [player for rank in zip_longest(*teams) for player in rank if player] if teams else players
