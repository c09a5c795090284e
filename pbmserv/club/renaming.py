"""A change of userid, which every unfinished board follows."""

from sqlalchemy import select

from pbmserv.club.accounts import members, userids
from pbmserv.club.boards.announcements import announce
from pbmserv.club.boards.match import find_match
from pbmserv.club.context import Context, PlayError
from pbmserv.store.tables import Account, Board, Seat

_TAKEN = 'The name "{}" is taken, so you are still {}. Choose another.'


def rename(context: Context, account: Account, name: str) -> None:
    old = account.name
    userids.require_valid(context, name, apart_from=old)
    if members.find_locked(context, name):
        raise PlayError(_TAKEN.format(name, old))
    account.name = name
    boards = select(Board.id).join(Seat).where(Seat.account_id == account.id, Board.status != "over")
    for number in context.session.scalars(boards.order_by(Board.id)).all():
        match = find_match(context, number)
        if match is None or (seat := match.seat_of(account)) is None:
            continue
        # An imported board may have a seat of any name.
        if any(other.name == name for other in match.board.seats):
            raise PlayError(_TAKEN.format(name, old))
        seat.name = name
        if not match.hides_names:
            announce(match, "A player has a new name", f"{old} is now called {name}.", skipping=account)
