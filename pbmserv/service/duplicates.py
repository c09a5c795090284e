"""Knows a mail that comes again: by its key, and by its date once that key may be gone."""

import hmac
from datetime import datetime, timedelta

from sqlalchemy import ColumnElement, bindparam, delete, func, select, text

from pbmserv.club import tokens
from pbmserv.club.context import Context
from pbmserv.club.payer import mailbox_of
from pbmserv.club.post import OutgoingMail
from pbmserv.commands.prepared import PreparedMail
from pbmserv.inbox.dispatch import answer_only
from pbmserv.mail.incoming.incoming_mail import IncomingMail
from pbmserv.notices import note
from pbmserv.store import allowances, site
from pbmserv.store.columns import UtcTime
from pbmserv.store.prepared import Statement
from pbmserv.store.tables import ReceivedMail

KEYS_KEPT = timedelta(days=90)
# Mail is never too old within this, even if a clock that was far ahead has had keys forgotten.
_SURELY_KEPT = timedelta(days=7)
_REMEMBER = Statement(
    text(
        "INSERT INTO received_mail (key, received_at, dated) VALUES (:key, :now, :dated) "
        "ON CONFLICT DO NOTHING"
    ).bindparams(bindparam("now", type_=UtcTime), bindparam("dated", type_=UtcTime))
)
_TOO_OLD = (
    "Your mail is dated {}. The server cannot tell whether it has carried out so old a mail before, so "
    "nothing was done. If you have only just written it, correct your device's date, and send it again."
)


def key_of(secret: bytes, mail: IncomingMail, token: str) -> str:
    """The hash by which a repeated mail is known. It is keyed, because a subject may hold a password."""
    date = mail.date.isoformat() if mail.date else ""
    body = "\n".join(line.text for line in mail.lines).strip()
    parts = (mail.sender, token, mail.message_id, date, mail.subject, body)
    return hmac.digest(secret, "\0".join(parts).encode(), "sha256")[:16].hex()


def remember(context: Context, key: str, dated: datetime | None) -> bool:
    """False if a mail with this key has been taken before."""
    row = {"key": key, "now": context.now, "dated": dated}
    return bool(_REMEMBER.run(context.session, row))


def is_too_old(context: Context, dated: datetime | None, token: str) -> bool:
    """Whether a mail with an unknown key may be one whose key was forgotten."""
    if dated is None or dated > context.now - _SURELY_KEPT:
        return False
    newest = site.moment(context.session, "keys_forgotten")
    return bool(newest and dated <= newest) and not _answers_mail_since(
        context, token, context.now - KEYS_KEPT
    )


def is_from_before_upgrade(context: Context, dated: datetime | None, token: str) -> bool:
    """Whether an earlier release may have taken a mail. It read other lines in some, so their keys differ.

    Ask only of mail that a folder offers anew: any other may simply have been long on its way.
    """
    last = site.moment(context.session, "keys_changed")
    return bool(
        last and dated and dated < last <= context.now and not _answers_mail_since(context, token, last)
    )


def _answers_mail_since(context: Context, token: str, moment: datetime) -> bool:
    """An answer is newer than what it answers, whatever its writer's clock says."""
    answered = tokens.look_up(context, token) if token else None
    return answered is not None and answered.issued_at > moment


def refuse_as_too_old(context: Context, mail: PreparedMail) -> None:
    """Say so once a day, since a whole archive may be coming again."""
    cap = allowances.Cap(f"too old {mailbox_of(mail.sender)}", 1, allowances.DAY)
    if allowances.take(context.session, [cap], context.now):
        told = note("Your mail is too old", _TOO_OLD.format(f"{mail.written_at.day} {mail.written_at:%B %Y}"))
        answer_only(context, mail, OutgoingMail(told, "error"))


def is_old(now: datetime) -> ColumnElement[bool]:
    """The key of a mail with no date never is: nothing else would show that mail's age."""
    return (ReceivedMail.received_at < now - KEYS_KEPT) & (ReceivedMail.dated < now - KEYS_KEPT)


def forget(context: Context, keys: ColumnElement[bool]) -> None:
    session = context.session
    site.take_turns(session)
    dates = (
        session.scalar(select(func.max(ReceivedMail.dated)).where(keys)),
        site.moment(session, "keys_forgotten"),
    )
    if newest := max(filter(None, dates), default=None):
        site.set_moment(session, "keys_forgotten", newest)
    session.connection().execute(delete(ReceivedMail).where(keys))
