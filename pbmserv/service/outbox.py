"""The outbox's transactions: claiming mail within the relay's quota, and recording what became of it."""

import logging
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Literal

from sqlalchemy import ColumnElement, and_, bindparam, exists, or_, select, update

from pbmserv.club import bounces
from pbmserv.club.context import Context
from pbmserv.mail.refusals import names_recipient
from pbmserv.service import late_mail, quota, rejections
from pbmserv.service.held import alert_operator, contained
from pbmserv.service.undelivered import is_waiting
from pbmserv.store import leases
from pbmserv.store.columns import UtcTime
from pbmserv.store.prepared import Query, Statement
from pbmserv.store.tables import Board, OutboxMail, Priority

log = logging.getLogger(__name__)

BATCH = 24
LONGEST_BACK_OFF = timedelta(hours=1)
# Long enough for any bounce to come back.
KEEP_SENT_MAIL = timedelta(days=30)
# Long enough for our own provider's bounce, after which the mail is sent again.
KEEP_SENT_WORDS = timedelta(hours=12)
_QUEUED = OutboxMail.status == "queued"
_IS_REPORT = OutboxMail.kind == "report"
_CLAIM = Statement(update(OutboxMail).where(OutboxMail.id == bindparam("number")))
_MARK_SENT = Statement(
    update(OutboxMail)
    .where(OutboxMail.id == bindparam("number"), ~OutboxMail.bounced)
    .values(status="sent", finished_at=bindparam("at"), attempts=OutboxMail.attempts + 1)
    .values(error="", claimed_by=None, not_before=None)
)

Result = Literal["sent", "deferred", "refused", "rejected", "unanswered", "relay down", "broken", "untried"]


@dataclass(frozen=True)
class Attempt:
    """One try at sending.

    Only `refused` is the recipient's fault. `broken` was not written, and `untried` was claimed in vain.
    """

    mail: OutboxMail
    result: Result
    at: datetime
    error: str = ""


def is_due(now: datetime | ColumnElement[datetime]) -> ColumnElement[bool]:
    return is_waiting(now) & or_(OutboxMail.not_before.is_(None), OutboxMail.not_before <= now)


# Built once: making it costs more than running it, and a mail that comes alone runs it twice.
_NEXT_BATCH = (
    select(OutboxMail)
    .where(is_due(bindparam("now", type_=UtcTime)))
    .order_by(OutboxMail.priority, OutboxMail.id)
    .limit(BATCH)
    .with_for_update(skip_locked=True)
)
_ANY_NEXT_BATCH = Query(_NEXT_BATCH)


def free_abandoned_claims(context: Context) -> None:
    holders = context.session.scalars(select(OutboxMail.claimed_by).where(_QUEUED).distinct()).all()
    if dead := [holder for holder in holders if holder and leases.has_died(holder)]:
        freed = update(OutboxMail).where(_QUEUED, OutboxMail.claimed_by.in_(dead))
        context.session.execute(freed.values(claimed_by=None, not_before=None))


def renew(context: Context, numbers: Collection[int]) -> None:
    """Keep the claims on mail whose answer takes longer than a claim lasts."""
    ours = update(OutboxMail).where(_QUEUED, OutboxMail.id.in_(numbers))
    context.session.execute(ours.values(not_before=context.now + leases.LEASE_TIME))


def claim(
    context: Context, holder: str, except_for: Collection[int], except_to: Collection[str] = ()
) -> list[OutboxMail]:
    only: list[ColumnElement[bool]] = []
    if except_for:
        only.append(OutboxMail.id.not_in(except_for))
    if except_to:
        only.append(OutboxMail.recipient.not_in(except_to))
    if quota.applies(context):
        only.append(OutboxMail.id.in_(_admitted(context, and_(is_due(context.now), *only))))
    if only:
        claimed = list(context.session.scalars(_NEXT_BATCH.where(*only), {"now": context.now}))
    else:
        claimed = _ANY_NEXT_BATCH.all(context.session, now=context.now)
    if claimed:
        lease = {"claimed_by": holder, "not_before": context.now + leases.LEASE_TIME}
        _CLAIM.run(context.session, *({"number": mail.id, **lease} for mail in claimed))
    late_mail.bring_up_to_date(context, claimed)
    return _with_reports_in_order(claimed)


def _admitted(context: Context, due: ColumnElement[bool]) -> list[int]:
    admitted = quota.admit(context, due, BATCH)
    if len(admitted) < BATCH:
        has_no_room = due & OutboxMail.id.not_in(admitted) & ~_IS_REPORT
        holding = update(OutboxMail).where(has_no_room, OutboxMail.holds_opening.is_not(None))
        context.session.connection().execute(holding.values(holds_opening=None))
    return admitted


def _with_reports_in_order(mails: list[OutboxMail]) -> list[OutboxMail]:
    """A report that SHOW asked for must not come after the next turn's, which is more urgent."""
    urgent = {(mail.recipient, mail.board_id) for mail in mails if mail.priority == Priority.REPORT}

    def place(mail: OutboxMail) -> tuple[int, int]:
        is_urgent = mail.kind == "report" and (mail.recipient, mail.board_id) in urgent
        return Priority.REPORT if is_urgent else mail.priority, mail.id

    return sorted(mails, key=place)


def record(context: Context, attempts: Sequence[Attempt]) -> None:
    if sent := [{"number": each.mail.id, "at": each.at} for each in attempts if each.result == "sent"]:
        _MARK_SENT.run(context.session, *sent)
    for attempt in attempts:
        mail = None if attempt.result == "sent" else context.session.get(OutboxMail, attempt.mail.id)
        if mail is None or mail.status != "queued":
            continue
        mail.claimed_by = mail.not_before = None
        if attempt.result != "untried":
            mail.error = attempt.error
        if attempt.result not in ("untried", "relay down"):
            mail.attempts += 1
            _note_failure(context, mail, attempt, others_left=bool(sent))


def has_needless_words(now: datetime) -> ColumnElement[bool]:
    """Sent mail holds secrets. An open turn's report holds none that its board does not."""
    is_needed = exists().where(Board.id == OutboxMail.board_id, Board.opening == OutboxMail.holds_opening)
    is_old = (OutboxMail.status == "sent") & (OutboxMail.finished_at < now - KEEP_SENT_WORDS)
    return is_old & (OutboxMail.dispatch != "") & ~(_IS_REPORT & is_needed)


def forget_words(context: Context, mails: ColumnElement[bool]) -> None:
    context.session.connection().execute(update(OutboxMail).where(mails).values(dispatch=""))


def has_expired(now: datetime) -> ColumnElement[bool]:
    return _QUEUED & (OutboxMail.expires_at <= now)


def drop_expired(context: Context, mails: ColumnElement[bool]) -> None:
    for mail in context.session.scalars(select(OutboxMail).where(mails)):
        log.info("outbox %d (%s) to %s: expired", mail.id, mail.kind, mail.recipient)
        context.session.delete(mail)


def _note_failure(context: Context, mail: OutboxMail, attempt: Attempt, others_left: bool) -> None:
    if mail.kind != "report":
        mail.holds_opening = None
    minutes = 2 ** min(mail.attempts - 1, 10) - 1
    mail.not_before = attempt.at + min(timedelta(minutes=minutes), LONGEST_BACK_OFF)
    if attempt.result == "unanswered":
        # It may have arrived, so each further try may be one more copy.
        mail.not_before = attempt.at + max(rejections.back_off(mail.attempts), timedelta(minutes=1))
    if attempt.result == "broken" and mail.attempts == 1:
        text = (
            f"Mail {mail.id} to {mail.recipient} raised {attempt.error}. It stays queued, and is tried again."
        )
        alert_operator(context, "A mail cannot be written", text)
    with contained(context, f"counting the failure of mail {mail.id}"):
        if attempt.result in ("rejected", "unanswered"):
            rejections.note_rejected(context, mail, tells_operator=attempt.result == "rejected")
        elif attempt.result == "deferred":
            _note_deferred(context, mail, others_left)
        elif attempt.result == "refused":
            _blame_recipient(context, mail)


def _note_deferred(context: Context, mail: OutboxMail, others_left: bool) -> None:
    """Whatever the relay says, only other mail leaving shows that the trouble is one recipient's."""
    if mail.reached_relay_at is None and (
        others_left or rejections.mail_has_left_since(context, mail.queued_at)
    ):
        mail.reached_relay_at = context.now
    if context.now - (mail.reached_relay_at or context.now) <= rejections.GIVE_UP_AFTER:
        return
    if names_recipient(mail.error):
        _blame_recipient(context, mail)
    else:
        rejections.give_up(context, mail)


def _blame_recipient(context: Context, mail: OutboxMail) -> None:
    mail.status, mail.finished_at, mail.not_before = "failed", context.now, None
    bounces.note_undeliverable(context, mail)
