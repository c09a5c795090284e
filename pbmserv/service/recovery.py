"""After a restore, takes the orders, and nothing else, out of mail that the club had already read."""

import logging
from contextlib import suppress
from datetime import timedelta

from msgspec import Struct
from msgspec.structs import replace
from sqlalchemy import delete
from sqlalchemy.orm import Session

from pbmserv.club import tokens
from pbmserv.club.boards import deadlines, orders
from pbmserv.club.boards.announcements import report_for, seat_mail
from pbmserv.club.boards.match import Match, find_match
from pbmserv.club.context import Context, PlayError
from pbmserv.club.post import OutgoingMail, post
from pbmserv.commands.call import Call
from pbmserv.commands.handlers import playing
from pbmserv.commands.prepared import PreparedCommand, PreparedMail
from pbmserv.engine.orders import Wait
from pbmserv.engine.view import PlayerId
from pbmserv.inbox import replies
from pbmserv.inbox.running import sign_in
from pbmserv.prose.document import Callout
from pbmserv.service.held import contained
from pbmserv.store import site
from pbmserv.store.tables import Account, SiteValue

log = logging.getLogger(__name__)

_NAME = "recovery"
_RECOVERED = (
    "The server has gone back to a backup, and has read again the orders that you sent since. Check them "
    "below, as one that you sent later may be missing."
)
_TO_CONFIRM = "They count at the deadline. For the turn to run sooner, answer with PASS."
_TO_REPEAT = (
    "The server has gone back to a backup, and the mail with which you ended this turn must come again."
)


class Recovery(Struct):
    """The work that a restore has left for the next pass over the mailbox. A stored format."""

    # By folder, its UIDVALIDITY and the last UID that was read before. None: all that is there, once asked.
    read_before: dict[str, tuple[int, int]] | None
    # The club that was replaced could say how far it had read.
    is_exact: bool
    # What `--announce` added to each deadline.
    seconds_added: int = 0
    # By board, the seats to tell, and whether all their orders stand.
    seats: dict[int, dict[PlayerId, bool]] = {}
    # The boards whose turn had run, so that later mail was for another.
    closed: list[int] = []

    def had_read(self, folder: str, validity: int, uid: int) -> bool:
        known, last = (self.read_before or {}).get(folder, (validity, 0))
        return known == validity and uid <= last


class _NoOrdersError(PlayError):
    """The mail has no orders that can still count. Whatever it did is rolled back."""


def load(session: Session) -> Recovery | None:
    return site.record(session, _NAME, Recovery)


def save(session: Session, recovery: Recovery) -> None:
    site.set_record(session, _NAME, recovery)


def take(context: Context, mail: PreparedMail) -> None:
    """Give a mail's orders if they were for the open turn. No answer leaves, and no turn runs."""
    if (recovery := load(context.session)) is None:
        return
    mail = replace(mail, is_replayed=True)
    for prepared in mail.commands or [None]:
        with suppress(PlayError), context.attempt():
            answer = _give_move(context, mail, prepared) if prepared else _give_reply(context, mail)
            _note(context, recovery, mail, answer)
    save(context.session, recovery)


def finish(context: Context) -> None:
    """Show each seat what was recovered for it."""
    if (recovery := load(context.session)) is None:
        return
    for number, seats in sorted(recovery.seats.items()):
        with contained(context, f"telling board {number} of its recovered orders"):
            if (match := find_match(context, number)) and match.board.status != "over":
                _tell(match, seats)
    context.session.execute(delete(SiteValue).where(SiteValue.name == _NAME))
    log.info("the mail since the backup has been read again; boards with orders: %d", len(recovery.seats))


def _give_move(context: Context, mail: PreparedMail, prepared: PreparedCommand) -> OutgoingMail:
    invocation, check = prepared.invocation, prepared.check
    if invocation is None or invocation.verb != "move":
        raise _NoOrdersError
    account = sign_in(context, mail, invocation, prepared)
    return playing.move(Call(context, mail, invocation, check, account))


def _give_reply(context: Context, mail: PreparedMail) -> OutgoingMail:
    token = tokens.look_up(context, mail.token)
    if token is None or token.purpose != "orders":
        raise _NoOrdersError
    if mail.sender not in context.session.get_one(Account, token.account_id).confirmed_addresses:
        raise _NoOrdersError
    return replies.answer(context, mail, token)


def _note(context: Context, recovery: Recovery, mail: PreparedMail, answer: OutgoingMail) -> None:
    """Note the seat whose orders were just given. Raises if they must be taken back."""
    if answer.kind != "receipt" or answer.board is None or answer.account is None:
        raise _NoOrdersError
    match = Match(context, answer.board)
    number, colour = match.board.id, match.seat_held_by(answer.account).colour
    was_due = deadlines.closing_time(match) - timedelta(seconds=recovery.seconds_added)
    # A command need not say which turn it is for.
    if mail.commands and (number in recovery.closed or mail.written_at > was_due):
        raise _NoOrdersError
    seats = recovery.seats.setdefault(number, {})
    seats.setdefault(colour, True)
    if match.people_among(match.progress.waiting):
        return
    recovery.closed.append(number)
    if not match.progress.simultaneous:
        seats[colour] = False
        raise _NoOrdersError
    for seat in match.people_among(tuple(seats)):
        orders.give(match, seat, orders.script_of([Wait()]), mail.written_at, mends=True)


def _tell(match: Match, seats: dict[PlayerId, bool]) -> None:
    for seat in match.people_among(tuple(seats)):
        waits = match.progress.simultaneous and seat.colour in match.progress.waiting
        text = f"{_RECOVERED} {_TO_CONFIRM if waits else ''}".strip() if seats[seat.colour] else _TO_REPEAT
        report = report_for(match, seat, [Callout(text)], "your orders since the backup")
        post(match.context, seat_mail(match, seat, report, "notice"))
