"""What a seat sends from the web page. Orders go the way of a mail's, and a repeat counts once."""

import hashlib
import logging
from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple

import msgspec
from msgspec import Struct
from msgspec.structs import replace
from sqlalchemy import delete, func, select

from pbmserv.club import budget, press
from pbmserv.club.boards.match import Match
from pbmserv.club.context import PlayError
from pbmserv.club.payer import Payer
from pbmserv.commands import ordering
from pbmserv.commands.prepared import PreparedMail
from pbmserv.inbox.redaction import without_tokens
from pbmserv.mail import limits
from pbmserv.mail.text import clean_text
from pbmserv.notices import Notice, note
from pbmserv.prose.lines import lines_of
from pbmserv.service.server import Server
from pbmserv.service.timekeeping import watch
from pbmserv.store.columns import to_json
from pbmserv.store.tables import PageSend, Seat

log = logging.getLogger(__name__)

# Of one seat's sends. A page that is further behind than this is stale, even within its turn.
MOST_REMEMBERED = 200


class Stamp(NamedTuple):
    """Says when a page was made: in which opening of a turn, for which holder, and after how many sends."""

    opening: int
    tenure: int
    sends: int

    def __str__(self) -> str:
        return ".".join(map(str, self))

    @classmethod
    def read(cls, text: str) -> "Stamp":
        """Raises ValueError."""
        opening, tenure, sends = map(int, text.split("."))
        return cls(opening, tenure, sends)


class Answer(Struct, frozen=True, omit_defaults=True):
    """What came of a send. It is kept, to be given again to a repeat: a stored format."""

    status: Literal["taken", "refused", "stale"]
    notice: Notice
    turn_ran: bool = False
    repeated: bool = False


def stamp_of(match: Match, seat: Seat) -> Stamp:
    sends = match.context.session.scalar(select(func.max(PageSend.number)).filter_by(seat_id=seat.id))
    return Stamp(match.board.opening, seat.tenure, sends or 0)


def send_orders(server: Server, match: Match, seat: Seat, stamp: Stamp, text: str) -> Answer:
    """`match` is locked, and the clock has been looked at, as for a mail."""

    def take() -> Answer:
        present = stamp_of(match, seat)
        if stamp[:2] != present[:2] or stamp.sends < present.sends - MOST_REMEMBERED:
            return Answer("stale", note("", _why_stale(match)))
        # A mail's Date has whole seconds, and one that follows in the same second must not seem older.
        now = watch.likeliest_time(server).replace(microsecond=0)
        mail = PreparedMail(sender="", written_at=now, lines=tuple(lines_of(_cleaned(text))))
        answer = ordering.take_orders(match, seat, mail, None)
        has_run = stamp.opening != match.board.opening
        return Answer("refused" if answer.kind == "error" else "taken", answer.notice, has_run)

    return _once(match, seat, ("orders", str(stamp), text), take)


def send_press(match: Match, seat: Seat, stamp: Stamp, to: Sequence[str], text: str) -> Answer:
    """Press is for no one turn, so an old page may send it."""

    def take() -> Answer:
        with budget.action(match.context):
            return Answer("taken", note("", press.send_press(match, seat, to, _cleaned(text))))

    return _once(match, seat, ("press", str(stamp), *to, text), take)


def _once(match: Match, seat: Seat, sent: Sequence[str], take: Callable[[], Answer]) -> Answer:
    """Do what was sent, at the cost of the seat's holder, unless the same has come from the same page."""
    context, session, account = match.context, match.context.session, seat.account
    assert account is not None, "only its holder sends for a seat"
    digest = hashlib.sha256(to_json([account.id, *sent]).encode()).hexdigest()
    if earlier := session.scalar(select(PageSend.answer).filter_by(seat_id=seat.id, digest=digest)):
        return replace(msgspec.json.decode(earlier, type=Answer), repeated=True)
    context.payer = Payer(account.confirmed_addresses[0], "proved", True, account)
    before = stamp_of(match, seat)
    try:
        answer = take()
    except PlayError as error:
        answer = Answer("refused", note("", str(error)))
    log.info("page: %s for board %d from %s: %s", sent[0], match.board.id, account.name, answer.status)
    if answer.status != "stale" and seat in match.board.seats:
        _remember(match, seat, before, digest, answer)
    return answer


def _remember(match: Match, seat: Seat, before: Stamp, digest: str, answer: Answer) -> None:
    """Keep an answer, and forget those whose orders would now be refused as stale."""
    is_old = (PageSend.opening < before.opening - 1) | (PageSend.number <= before.sends - MOST_REMEMBERED)
    match.context.session.execute(delete(PageSend).where(PageSend.seat_id == seat.id, is_old))
    kept = {"number": before.sends + 1, "opening": before.opening, "answer": to_json(answer)}
    match.context.session.add(PageSend(seat_id=seat.id, digest=digest, **kept))


def _cleaned(text: str) -> str:
    if len(text) > limits.NEW_TEXT.most:
        raise PlayError(f"That is more than {limits.NEW_TEXT.most:,} characters, so nothing was done.")
    return without_tokens(clean_text(text))


def _why_stale(match: Match) -> str:
    if match.board.status == "over":
        return "The game is over, so nothing was done."
    return (
        f"This page was out of date, so nothing was done. Turn {match.board.turn} is open: look at the board "
        "as it stands, and give your orders again."
    )
