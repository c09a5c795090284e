"""Single values that all of a site's workers share."""

from datetime import datetime
from typing import Literal, TypeVar

import msgspec
from sqlalchemy.orm import Session

from pbmserv.store.columns import to_json
from pbmserv.store.tables import SiteValue

# mailbox_read: when the last whole pass over the mailbox began.  tidied: the last housekeeping.
# keys_forgotten: the latest Date of a mail whose key is gone.  keys_changed: the last key of an older reader.
Moment = Literal["mailbox_read", "tidied", "keys_forgotten", "keys_changed"]
RecordT = TypeVar("RecordT", bound=msgspec.Struct)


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


def record(session: Session, name: str, kind: type[RecordT], lock: bool = False) -> RecordT | None:
    row = session.get(SiteValue, name, with_for_update=lock)
    return msgspec.json.decode(row.value, type=kind) if row else None


def set_record(session: Session, name: str, value: msgspec.Struct) -> None:
    session.merge(SiteValue(name=name, value=to_json(value)))
