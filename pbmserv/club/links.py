"""The mail with a link that signs in to the web page, and a visitor's asking for it."""

from dataclasses import replace

from pbmserv.club import budget
from pbmserv.club.accounts import signin
from pbmserv.club.boards.announcements import seat_mail
from pbmserv.club.boards.match import Match
from pbmserv.club.context import Context, PlayError
from pbmserv.club.payer import Payer
from pbmserv.club.post import OutgoingMail, post
from pbmserv.notices import SignIn
from pbmserv.store.tables import Account


def link_mail(context: Context, account: Account, match: Match | None) -> OutgoingMail:
    """The link leads to this board, if he may see it. An answer gives orders, as to any mail of his seat."""
    if not context.settings.web_url:
        raise PlayError("This club has no web page to sign in to. All of the game can be played by mail.")
    notice, seat = SignIn(account.id, account.name), match.seat_of(account) if match else None
    if match and seat and seat.is_human:
        mail = seat_mail(match, seat, notice, "info")
    else:
        is_open_to_him = match and (not match.board.private or match.admits(account))
        mail = OutgoingMail(notice, "info", account, match.board if match and is_open_to_him else None)
    return replace(mail, expires_at=context.now + signin.LIFETIMES["link"])


def mail_for_visitor(context: Context, account: Account, match: Match | None) -> None:
    """Mail a link that somebody unproved has asked for, unless enough unused ones have gone out."""
    if account.status == "active" and budget.take_link(context, account):
        # It may be anybody, so he pays under a name that shares no count with the player's own.
        visitor = replace(
            context, payer=Payer(f"visitor-{account.id}@web.invalid", "doubted", is_member=False)
        )
        with budget.if_room(visitor):
            post(visitor, link_mail(context, account, match))
