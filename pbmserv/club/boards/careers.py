"""Each account's rating and record of deadlines, game by game."""

from collections.abc import Mapping
from itertools import chain

from sqlalchemy import select

from pbmserv.club.boards.match import Match
from pbmserv.club.context import Context
from pbmserv.engine.teams import is_one_side, side_of, sides_of
from pbmserv.engine.view import PlayerId, Side
from pbmserv.store.tables import Account, Career, Seat

# How a side or a seat did, greater for better: whether it stayed, whether it won, and how long it lasted.
Result = tuple[bool, bool, int]
_LEFT: Result = (False, False, 0)


def career_of(context: Context, account_id: int, game: str) -> Career:
    career = context.session.get(Career, (account_id, game), with_for_update=True)
    if career is None:
        career = Career(account_id=account_id, game=game)
        context.session.add(career)
        context.session.flush()
    return career


def rating(career: Career) -> int | None:
    """The rating that is shown: three deviations below the mean, scaled so that a newcomer has 1000."""
    if career.mu is None or career.sigma is None:
        return None
    return round(1000 + 40 * (career.mu - 3 * career.sigma))


def standings(context: Context, game: str) -> list[tuple[str, Career]]:
    """The name and career of each who has played this game, best first."""
    query = (
        select(Account.name, Career)
        .join(Career)
        .where(Career.game == game, Account.status == "active")
        .where(Career.rated_games + Career.deadlines_met + Career.deadlines_missed > 0)
    )
    rows = [(name, career) for name, career in context.session.execute(query)]
    return sorted(rows, key=lambda row: (not row[1].rated_games, -(rating(row[1]) or 0), row[0]))


def add_attendance(match: Match, seat: Seat) -> None:
    """Move a seat's deadlines met and missed into its holder's career. A private board's are dropped."""
    if match.hides_names:
        # It waits for the end, since a career that moved with a seat would name its holder.
        return
    if (
        seat.account_id is not None
        and (seat.deadlines_met or seat.deadlines_missed)
        and not match.board.private
    ):
        career = career_of(match.context, seat.account_id, match.board.game)
        career.deadlines_met += seat.deadlines_met
        career.deadlines_missed += seat.deadlines_missed
    seat.deadlines_met = seat.deadlines_missed = 0


def rated_seats(match: Match) -> dict[int, Seat]:
    """The seats that are rated, by the account that was dealt each. Bots and stand-ins are not."""
    return {seat.starter_id: seat for seat in match.board.seats if seat.starter_id is not None}


def rate(match: Match) -> None:
    """Rate side against side. Whoever left is rated as if his side had come last."""
    starters, winners = rated_seats(match), match.board.winners
    careers = {
        starters[number].colour: career_of(match.context, number, match.board.game)
        for number in sorted(starters)
    }
    seats = {seat.colour: seat for seat in starters.values()}
    results = {side: _result(match, side) for side in sides_of(match.progress.teams, careers)}
    skills = {}
    for colour, seat in seats.items():
        own = {} if _stayed(seat) else {side_of(match.progress.teams, colour): _LEFT}
        skills[colour] = _skills_after(careers, results | own)[colour]
    for colour, career in careers.items():
        career.mu, career.sigma = skills[colour]
        career.rated_games += 1
        if _stayed(seats[colour]) and colour in winners:
            if is_one_side(match.progress.teams, winners):
                career.wins += 1
            else:
                career.draws += 1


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


def _stayed(seat: Seat) -> bool:
    return seat.starter_id is not None and seat.account_id == seat.starter_id and not seat.vacancy


def _result(match: Match, side: Side) -> Result:
    """Winners come first, then sides by how long each lasted, and last those that all their people left."""
    seats = [seat for seat in match.board.seats if seat.colour in side]
    if not any(map(_stayed, seats)):
        return _LEFT
    turn, alive = match.board.turn, match.progress.alive
    lasted = max(turn + 1 if seat.colour in alive else seat.out_on_turn or turn for seat in seats)
    return True, side[0] in match.board.winners, lasted
