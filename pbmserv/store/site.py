"""Single values that all of a site's workers share."""

from datetime import datetime
from typing import Literal

from sqlalchemy.orm import Session

from pbmserv.store.tables import SiteValue

# mailbox_read: when the last whole pass over the mailbox began.  tidied: the last housekeeping.
# keys_forgotten: the latest Date of a mail whose key is gone.  keys_changed: the last key of an older reader.
Moment = Literal["mailbox_read", "tidied", "keys_forgotten", "keys_changed"]


def secret(session: Session) -> bytes:
    """The key of the duplicate hashes, made by the first migration."""
    return bytes.fromhex(session.get_one(SiteValue, "secret").value)


def take_turns(session: Session) -> None:
    """Wait for every other transaction that has called this, and keep the later ones waiting."""
    session.get_one(SiteValue, "secret", with_for_update=True)


def moment(session: Session, name: Moment) -> datetime | None:
    row = session.get(SiteValue, name)
    return datetime.fromisoformat(row.value) if row else None


def set_moment(session: Session, name: Moment, value: datetime) -> None:
    session.merge(SiteValue(name=name, value=value.isoformat()))
