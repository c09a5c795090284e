"""A board's seats by side. Without teams, each seat is a side by itself."""

from collections.abc import Iterable

from pbmserv.club.boards.match import Match
from pbmserv.engine.teams import is_one_side, with_mates
from pbmserv.engine.view import PlayerId
from pbmserv.store.tables import Seat


def are_opposed(match: Match, seats: Iterable[Seat]) -> bool:
    """Whether any two of these seats are enemies."""
    colours = [seat.colour for seat in seats]
    return len(colours) > 1 and not is_one_side(match.progress.teams, colours)


def voters(match: Match) -> list[Seat]:
    """Who must agree to end the game: the people still in it, and the fallen for whom only bots fight on."""
    teams, alive = match.progress.teams, match.progress.alive
    living = match.people_among(alive)
    spoken_for = with_mates(teams, (seat.colour for seat in living))
    unheard = tuple(colour for colour in with_mates(teams, alive) if colour not in spoken_for)
    return living + match.people_among(unheard)


def sharing_a_draw(match: Match) -> tuple[PlayerId, ...]:
    """Who has won if the game is ended by agreement: every side that has a say, whole."""
    return with_mates(match.progress.teams, (seat.colour for seat in voters(match)))
