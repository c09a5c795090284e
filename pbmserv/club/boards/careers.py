"""Each account's rating and record of deadlines, game by game."""

from collections.abc import Sequence

from sqlalchemy import bindparam, select

from pbmserv.club.boards.match import Match
from pbmserv.club.context import Context
from pbmserv.store.tables import Account, Career, Seat

NEWCOMERS_RATING = 1000
# In the order of the accounts, so that two workers do not wait for each other.
_LOCKED = (
    select(Career)
    .where(Career.game == bindparam("game"), Career.account_id.in_(bindparam("accounts", expanding=True)))
    .order_by(Career.account_id)
    .with_for_update()
)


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
    return round(NEWCOMERS_RATING + 40 * (career.mu - 3 * career.sigma))


def rating_or_newcomers(career: Career | None) -> int:
    shown = rating(career) if career else None
    return NEWCOMERS_RATING if shown is None else shown


def standings(context: Context, game: str, most: int) -> list[tuple[str, Career]]:
    """The names and careers of the best who have played this game, best first."""
    query = (
        select(Account.name, Career)
        .join(Career)
        .where(Career.game == game, Account.status == "active")
        .where(Career.rated_games + Career.deadlines_met + Career.deadlines_missed > 0)
        .order_by(Career.rated_games == 0, (Career.mu - 3 * Career.sigma).desc().nulls_last(), Account.name)
        .limit(most)
    )
    rows = [(name, career) for name, career in context.session.execute(query)]
    # Again, so that those whose ratings are shown as equal stand by name.
    return sorted(rows, key=lambda row: (not row[1].rated_games, -(rating(row[1]) or 0), row[0]))


def add_attendance(match: Match, seats: Sequence[Seat]) -> None:
    """Move seats' deadlines met and missed into their holders' careers. A private board's are dropped."""
    if match.hides_names:
        # It waits for the end, since a career that moved with a seat would name its holder.
        return
    counted = [seat for seat in seats if seat.deadlines_met or seat.deadlines_missed]
    holders = [(seat.account_id, seat) for seat in counted if seat.account_id and not match.board.private]
    accounts = [account_id for account_id, _ in holders]
    known = {
        each.account_id: each
        for each in match.context.fetch(_LOCKED, game=match.board.game, accounts=accounts)
    }
    for account_id, seat in holders:
        career = known.get(account_id) or career_of(match.context, account_id, match.board.game)
        career.deadlines_met += seat.deadlines_met
        career.deadlines_missed += seat.deadlines_missed
    for seat in counted:
        seat.deadlines_met = seat.deadlines_missed = 0
