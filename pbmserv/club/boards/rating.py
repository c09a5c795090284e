"""Whose rating a finished game changes, and by how much."""

from collections.abc import Collection, Mapping
from itertools import chain
from typing import NamedTuple

from pbmserv.club.boards import insiders
from pbmserv.club.boards.careers import career_of, rating_or_newcomers
from pbmserv.club.boards.match import Match
from pbmserv.engine.options import TURNS
from pbmserv.engine.teams import is_one_side, side_of, sides_of
from pbmserv.engine.view import PlayerId, Side
from pbmserv.store.tables import Career, Seat

# With fewer turns each, the deal decides who is ahead.
FEWEST_TURNS = 5
# A game against the clock is meant to be short: half an hour may hold three turns each.
FEWEST_ROUNDS_BY_CLOCK = 3

# How a side or a seat did, greater for better: whether it stayed, whether it won, and how long it lasted.
Result = tuple[bool, bool, int]
_LEFT: Result = (False, False, 0)


class Change(NamedTuple):
    name: str
    before: int
    after: int


def check_deal(match: Match) -> None:
    """Unrate a board that is too short, or on which nobody has a rival."""
    _note_shared_addresses(match)
    limit = match.board.options.get(TURNS.name) or FEWEST_TURNS
    match.board.rated &= limit >= FEWEST_TURNS and has_rivals(match)


def has_rivals(match: Match) -> bool:
    starters = [seat for seat in match.board.seats if seat.starter_id is not None]
    return any(_rivals(match, seat, starters) for seat in starters)


def rate(match: Match, conceding: Collection[Seat] = ()) -> list[Change]:
    """Rate side against side, and return the changes.

    Whoever left, or is `conceding`, is rated as if his side had come last.
    """
    board = match.board
    if board.state is None or not (board.winners or conceding) or _ran_out_early(match):
        board.rated = False
        return []
    _note_shared_addresses(match)
    # By account, so that careers are always locked in the same order.
    seats = {seat.starter_id: seat for seat in board.seats if seat.starter_id and _took_part(seat)}
    rivals = {seat: _rivals(match, seat, seats.values()) for seat in seats.values()}
    rated = [seat for seat in rivals if rivals[seat] and (board.rated or seat.rated_if_lost)]
    board.rated &= bool(rated)
    if not rated:
        return []
    careers = {seats[number].colour: career_of(match.context, number, board.game) for number in sorted(seats)}
    stayed = [seat for seat in board.seats if _stayed(seat) and seat not in conceding]
    skills = {}
    for seat in rated:
        side = side_of(match.progress.teams, seat.colour)
        own = _result(match, side, stayed) if seat in stayed else _LEFT
        others = {rival: _result(match, rival, stayed) for rival in rivals[seat]}
        if not board.rated:
            # He made it unrated himself, so he gains nothing from those behind him.
            others = {rival: result for rival, result in others.items() if result > own}
        if others:
            skills[seat] = _skills_after(careers, {side: own} | others)[seat.colour]
    changes, starters = [], insiders.starters(match)
    for seat, skill in skills.items():
        career = careers[seat.colour]
        before = rating_or_newcomers(career)
        career.mu, career.sigma = skill
        changes.append(Change(starters[seat].name, before, rating_or_newcomers(career)))
        career.rated_games += 1
        if seat in stayed and seat.colour in board.winners:
            is_win = is_one_side(match.progress.teams, board.winners)
            career.wins += is_win
            career.draws += not is_win
    return changes


def _note_shared_addresses(match: Match) -> None:
    """Kept on the seats, since an account can drop an address, or close, before the game ends."""
    starters = insiders.starters(match)
    for seat, account in starters.items():
        others = (other for other in starters.values() if other is not account)
        sharing = {other.id for other in others if insiders.share_mail(account, other)}
        if not sharing <= set(seat.shares_address_with):
            seat.shares_address_with = sorted({*seat.shares_address_with, *sharing})


def _rivals(match: Match, seat: Seat, among: Collection[Seat]) -> list[Side]:
    """The other sides of these seats, but for any with someone who shares his address."""
    kin = {other.colour for other in match.board.seats if other.starter_id in seat.shares_address_with}
    sides = sides_of(match.progress.teams, [other.colour for other in among])
    return [side for side in sides if {seat.colour, *kin}.isdisjoint(side)]


def _ran_out_early(match: Match) -> bool:
    """Whether a game's own clock ended it before each had had his turns."""
    by_clock = match.game.clock_began and match.progress.winners and len(match.progress.alive) > 1
    return bool(by_clock) and match.board.turn < FEWEST_ROUNDS_BY_CLOCK * len(match.board.seats)


def _skills_after(
    careers: Mapping[PlayerId, Career], results: Mapping[Side, Result]
) -> dict[PlayerId, tuple[float, float]]:
    """Each one's skill and uncertainty. A mate who is not rated counts as a newcomer, so sides stay equal."""
    from openskill.models import PlackettLuce

    model = PlackettLuce()
    before = {colour: (career.mu, career.sigma) for colour, career in careers.items()}
    teams = [[model.rating(*before.get(colour, (None, None))) for colour in side] for side in results]
    ranks: list[float] = [sum(other > result for other in results.values()) for result in results.values()]
    after = zip(chain(*results), chain(*model.rate(teams, ranks=ranks)), strict=True)
    return {colour: (rated.mu, rated.sigma) for colour, rated in after}


def _took_part(seat: Seat) -> bool:
    return seat.has_agreed or (seat.wants_draw and _stayed(seat))


def _stayed(seat: Seat) -> bool:
    return seat.starter_id is not None and seat.account_id == seat.starter_id and not seat.vacancy


def _result(match: Match, side: Side, stayed: Collection[Seat]) -> Result:
    """Winners come first, then sides by how long each lasted, and last those that all their people left."""
    seats = [seat for seat in match.board.seats if seat.colour in side]
    if not any(seat in stayed for seat in seats):
        return _LEFT
    turn, alive = match.board.turn, match.progress.alive
    lasted = max(turn + 1 if seat.colour in alive else seat.out_on_turn or turn for seat in seats)
    return True, side[0] in match.board.winners, lasted
