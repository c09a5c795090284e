"""Lets the operator list, retry and drop mail that has not left."""

from datetime import datetime

from sqlalchemy import ColumnElement, or_, select

from pbmserv.club.context import Context
from pbmserv.errors import PbmservError
from pbmserv.store import leases
from pbmserv.store.tables import OutboxMail


def is_waiting(now: datetime | ColumnElement[datetime]) -> ColumnElement[bool]:
    """Mail that is still to be sent. What has expired stays in the table until it is tidied."""
    return (OutboxMail.status == "queued") & or_(OutboxMail.expires_at.is_(None), OutboxMail.expires_at > now)


def mails(context: Context) -> list[OutboxMail]:
    undelivered = select(OutboxMail).where(_is_undelivered(context.now))
    return list(context.session.scalars(undelivered.order_by(OutboxMail.id)))


def retry(context: Context, number: int) -> None:
    mail = _take(context, number)
    if mail.expires_at and mail.expires_at <= context.now:
        raise PbmservError(f"mail out-{number} has expired, and would be of no use; drop it")
    if mail.status == "failed":
        # Its time as a failure was no wait for the relay, and must move no deadline.
        mail.holds_opening = mail.finished_at = mail.reached_relay_at = mail.rejected_at = None
        mail.bounced = False
    mail.status, mail.attempts = "queued", 0


def drop(context: Context, number: int) -> None:
    """Give up on a mail. Its row stays, as a mailer that has outlived its claim may yet write to it."""
    mail = _take(context, number)
    mail.status, mail.finished_at, mail.dispatch = "failed", mail.finished_at or context.now, ""


def _is_undelivered(now: datetime) -> ColumnElement[bool]:
    # A dropped mail is a failed one that has lost its content.
    is_failed = (OutboxMail.status == "failed") & (OutboxMail.dispatch != "")
    return is_waiting(now) | is_failed


def _take(context: Context, number: int) -> OutboxMail:
    mail = context.session.scalar(
        select(OutboxMail).where(_is_undelivered(context.now), OutboxMail.id == number).with_for_update()
    )
    if mail is None:
        raise PbmservError(f"no mail out-{number} is waiting; `pbmserv queue` lists those that are")
    is_in_force = mail.not_before and mail.not_before > context.now
    if mail.claimed_by and is_in_force and not leases.has_died(mail.claimed_by):
        raise PbmservError(f"mail out-{number} is being sent; look again in a moment")
    mail.claimed_by = mail.not_before = None
    return mail
