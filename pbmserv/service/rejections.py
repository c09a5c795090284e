"""Mail that is refused or bounces for a cause that is not its recipient's.

It is sent again, its deadline waits for it, and the operator is told. No player is blamed.
"""

import logging
from collections.abc import Sequence
from datetime import datetime, timedelta

import msgspec
from msgspec.structs import replace
from sqlalchemy import ColumnElement, exists, select

from pbmserv.club import bounces, tokens
from pbmserv.club.boards import deadlines
from pbmserv.club.boards.announcements import announce
from pbmserv.club.boards.match import Match, find_match
from pbmserv.club.context import Context
from pbmserv.club.post import new_message_id
from pbmserv.inbox.redaction import without_tokens
from pbmserv.mail.refusals import mend_for, names_recipient
from pbmserv.notices import OutboxPayload
from pbmserv.service.held import alert_operator
from pbmserv.service.undelivered import is_waiting
from pbmserv.store import allowances
from pbmserv.store.allowances import DAY, Cap
from pbmserv.store.columns import to_json
from pbmserv.store.tables import OutboxMail, Priority, Seat

log = logging.getLogger(__name__)

# While other mail gets through. This also bounds how long a player can hold a turn by bounces of his own.
GIVE_UP_AFTER = timedelta(days=4)
# While none does. The boards that wait are then paused.
LONGEST_OUTAGE = timedelta(days=28)
LONGEST_BACK_OFF = timedelta(hours=12)
_LONGEST_REASON = 300
# A database refuses a query with too many, and would then refuse this mail for ever.
_MOST_IDS_LOOKED_UP = 100
_ALERTS = [Cap("rejection alerts", 1, DAY)]


def back_off(attempts: int) -> timedelta:
    """The wait before another copy: none, then 3 minutes, 15, an hour, 4 hours, and 12 from then on."""
    return min(timedelta(minutes=4 ** min(max(attempts - 1, 0), 5) - 1), LONGEST_BACK_OFF)


def is_lately_rejected(now: datetime) -> ColumnElement[bool]:
    """Mail that is being refused, or has bounced within a day: nothing says when a bounce's cause is gone."""
    has_bounced = OutboxMail.bounced & (OutboxMail.rejected_at > now - DAY)
    return OutboxMail.rejected_at.is_not(None) & (is_waiting(now) | has_bounced)


def last_cause(context: Context) -> str:
    """What was said of the newest mail that was lately rejected."""
    causes = select(OutboxMail.error).where(is_lately_rejected(context.now))
    return context.session.scalar(causes.order_by(OutboxMail.id.desc()).limit(1)) or ""


def note_rejected(context: Context, mail: OutboxMail, tells_operator: bool) -> None:
    """Deal with a mail that the relay has just refused, and that is still queued."""
    mail.rejected_at = mail.rejected_at or context.now
    if tells_operator:
        _tell_operator(context, mail)
    if _is_hopeless(context, mail, mail.rejected_at):
        give_up(context, mail)


def note_bounce(context: Context, message_ids: Sequence[str], reply_to: Sequence[str], reason: str) -> None:
    """Deal with a bounce. Anyone can write one, so it counts only if it names a mail of ours, and once."""
    quoted_tokens = tokens.TOKEN_PATTERN.findall(" ".join(reply_to).lower())
    by_token = [new_message_id(context, token) for token in quoted_tokens[:_MOST_IDS_LOOKED_UP]]
    named = OutboxMail.message_id.in_([*message_ids[:_MOST_IDS_LOOKED_UP], *by_token])
    newest = select(OutboxMail).where(named).order_by(OutboxMail.id.desc()).limit(1)
    mail = context.session.scalar(newest.with_for_update())
    if mail is None or mail.bounced or mail.status == "failed":
        return
    # A bounce can come before the sending is recorded.
    mail.status, mail.finished_at = "sent", mail.finished_at or context.now
    mail.claimed_by = mail.not_before = None
    words = "".join(filter(str.isprintable, without_tokens(reason)[:_LONGEST_REASON]))
    mail.error = f"the mail to {mail.recipient} bounced ({words or 'no reason given'})"
    log.info("outbox %d (%s): %s", mail.id, mail.kind, mail.error)
    if names_recipient(reason):
        bounces.note_undeliverable(context, mail)
    else:
        mail.error += f"; {mend}" if (mend := mend_for(reason)) else ""
        _note_own_bounce(context, mail)


def mail_has_left_since(context: Context, moment: datetime) -> bool:
    has_left = exists().where(OutboxMail.status == "sent", OutboxMail.finished_at > moment)
    return bool(context.session.scalar(select(has_left)))


def give_up(context: Context, mail: OutboxMail) -> None:
    """Stop trying a mail, which the operator can still retry. If a turn waits for it, tell the table."""
    mail.status, mail.finished_at, mail.not_before = "failed", mail.finished_at or context.now, None
    mail.rejected_at = mail.rejected_at or context.now
    _tell_operator(context, mail)
    match = _match_waiting_for(context, mail)
    if match is None or match.board.status != "active":
        return
    deadlines.add_relay_wait(match)
    if context.now - mail.queued_at > LONGEST_OUTAGE:
        deadlines.pause(match)
        text = "The server has been unable to send this turn's reports, and has paused the board."
        announce(match, "The board is paused", f"{text} Its master or a site admin can resume it.")
    for seat in _seats_at(match, mail.recipient) if match.board.status == "active" else ():
        name = match.name_of(seat)
        text = f"The server cannot get this turn's report to {name}, so the turn will not count as missed."
        announce(match, f"Mail to {name} is refused", f"{text} The operator has been told.", seat.account)


def _note_own_bounce(context: Context, mail: OutboxMail) -> None:
    first_rejected_at = mail.rejected_at or context.now
    mail.bounced, mail.rejected_at = True, context.now
    _tell_operator(context, mail)
    match = _match_waiting_for(context, mail)
    if match is None:
        mail.holds_opening = None
    if not _is_worth_sending_again(context, mail):
        return
    if _is_hopeless(context, mail, first_rejected_at):
        give_up(context, mail)
        return
    _queue_again(context, mail, first_rejected_at)
    if match and match.board.status == "active":
        deadlines.add_relay_wait(match)


def _queue_again(context: Context, mail: OutboxMail, first_rejected_at: datetime) -> None:
    """Queue a copy under a new Message-ID and token, so that no bounce can count against it twice."""
    payload = _payload_of(mail)
    token = tokens.reissue(context, payload.token) if payload.token else ""
    if token is None:
        return
    same = ("recipient", "kind", "priority", "board_id", "holds_opening", "queued_at", "payer", "expires_at")
    context.queue(
        **{name: getattr(mail, name) for name in (*same, "attempts", "error")},
        message_id=new_message_id(context, token),
        dispatch=to_json(replace(payload, token=token)),
        not_before=context.now + back_off(mail.attempts),
        rejected_at=first_rejected_at,
    )
    mail.dispatch, mail.holds_opening = "", None


def _is_worth_sending_again(context: Context, mail: OutboxMail) -> bool:
    if not mail.dispatch or mail.priority == Priority.STRANGER:
        return False
    if mail.kind not in ("report", "reminder"):
        return True
    match = find_match(context, mail.board_id or 0)
    return match is not None and match.board.turn == _payload_of(mail).turn


def _is_hopeless(context: Context, mail: OutboxMail, first_rejected_at: datetime) -> bool:
    """Whether to stop trying. A turn's report is kept for longer while the rest of its table gets none."""
    waited = context.now - first_rejected_at
    if not GIVE_UP_AFTER < waited <= LONGEST_OUTAGE:
        return waited > LONGEST_OUTAGE
    if not mail.holds_opening:
        return mail_has_left_since(context, first_rejected_at)
    to_others = select(OutboxMail).filter_by(board_id=mail.board_id, kind="report", priority=Priority.REPORT)
    newest = to_others.where(OutboxMail.recipient != mail.recipient).order_by(OutboxMail.id.desc()).limit(1)
    other = context.session.scalar(newest)
    return other is not None and other.status == "sent" and other.rejected_at is None


def _match_waiting_for(context: Context, mail: OutboxMail) -> Match | None:
    """The board whose open turn needs this report. One whose recipient has played plainly does not."""
    is_needed = mail.holds_opening and mail.kind == "report"
    match = find_match(context, mail.board_id or 0) if is_needed else None
    if match is None or match.board.opening != mail.holds_opening:
        return None
    return match if any(not seat.sent_orders for seat in _seats_at(match, mail.recipient)) else None


def _seats_at(match: Match, address: str) -> list[Seat]:
    return [seat for seat in match.people if seat.account and address in seat.account.confirmed_addresses]


def _payload_of(mail: OutboxMail) -> OutboxPayload:
    return msgspec.json.decode(mail.dispatch, type=OutboxPayload)


def _tell_operator(context: Context, mail: OutboxMail) -> None:
    """Once a day. The mail may meet the same trouble, so the log, `check` and health say it too."""
    if allowances.take(context.session, _ALERTS, context.now):
        log.warning("the server's mail is being refused: %s", mail.error)
        text = (
            f"Mail {mail.id} was refused for a cause that is not its recipient's: {mail.error}. Such mail is "
            'sent again, and deadlines wait for it. "pbmserv queue" lists it.'
        )
        alert_operator(context, "The server's mail is being refused", text)
