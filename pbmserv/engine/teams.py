"""Who plays on whose side. Without teams, each player is a side by himself."""

from collections.abc import Iterable, Sequence
from itertools import chain, zip_longest

from pbmserv.engine.options import Option, Options, RulesError
from pbmserv.engine.view import COLOURS, PlayerId, Progress, Side, Teams
from pbmserv.prose.words import listed


def _read_sides(text: str) -> int:
    if text not in ("2", "3"):
        raise ValueError("write the number of sides: 2 for 2v2 or 3v3, and 3 for 2v2v2")
    return int(text)


TEAMS = Option(
    "teams",
    "-teams=N",
    None,
    "that many equal sides, in the order named: of four players, the first two against the last two",
    _read_sides,
    sparse=True,
)


def form_teams(players: Sequence[PlayerId], options: Options) -> Teams:
    """The sides that the options ask for. Raises RulesError if these players do not make them."""
    count = options.get(TEAMS.name)
    if not isinstance(count, int):
        return ()
    fitting = range(2 * count, len(COLOURS) + 1, count)
    if len(players) not in fitting:
        raise RulesError(
            f"{count} equal teams need {listed(map(str, fitting), 'or')} players, not {len(players)};"
            ' "bot" seats a computer player'
        )
    size = len(players) // count
    return tuple(tuple(players[first : first + size]) for first in range(0, len(players), size))


def side_of(teams: Teams, player: PlayerId) -> Side:
    """A player and his mates, fallen or not, in seat order."""
    for side in teams:
        if player in side:
            return side
    return (player,)


def mates_of(teams: Teams, player: PlayerId | None) -> tuple[PlayerId, ...]:
    """The others of his side. The public has none."""
    return tuple(other for other in side_of(teams, player) if other != player) if teams and player else ()


def confidants(progress: Progress, seat: PlayerId) -> list[PlayerId]:
    """The mates whose cards and orders a seat sees. One who is out sees none, and has none to show."""
    mates = mates_of(progress.teams, seat) if seat in progress.alive else ()
    return [mate for mate in mates if mate in progress.alive]


def sides_of(teams: Teams, players: Iterable[PlayerId]) -> Teams:
    """Each side that any of these players is on, whole."""
    return tuple(dict.fromkeys(side_of(teams, player) for player in players))


def with_mates(teams: Teams, players: Iterable[PlayerId]) -> tuple[PlayerId, ...]:
    return tuple(chain.from_iterable(sides_of(teams, players)))


def is_one_side(teams: Teams, players: Sequence[PlayerId]) -> bool:
    """Whether none of these players has an enemy among them."""
    return len(sides_of(teams, players) if teams else players) < 2


def in_turn_order(teams: Teams, players: Sequence[PlayerId]) -> Sequence[PlayerId]:
    """The first of each side, then the second of each, and so on."""
    return [player for rank in zip_longest(*teams) for player in rank if player] if teams else players
