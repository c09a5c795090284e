"""Each account's rating and record of deadlines, game by game."""

from sqlalchemy import select

from pbmserv.club.boards.match import Match
from pbmserv.club.context import Context
from pbmserv.store.tables import Account, Career, Seat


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
