"""Counts by the hour, day or week, for the caps on mail and on wrong passwords."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import NamedTuple

from sqlalchemy import bindparam, delete, func, select, text
from sqlalchemy.orm import Session

from pbmserv.store.columns import UtcTime
from pbmserv.store.prepared import Statement
from pbmserv.store.tables import Allowance

HOUR, DAY, WEEK = timedelta(hours=1), timedelta(days=1), timedelta(weeks=1)
LONGEST_WINDOW = timedelta(days=30)


class Cap(NamedTuple):
    """At most so many in a window that begins with the first. With `from_last`, each one begins it again."""

    name: str
    most: int
    window: timedelta = HOUR
    from_last: bool = False

    @property
    def key(self) -> str:
        return f"{self.name} {self.window // HOUR}h"


class Room(NamedTuple):
    left: int
    # When the count starts again.
    until: datetime


_READ = Statement(select(Allowance.since, Allowance.used).where(Allowance.name == bindparam("key")))
_CLEAR = Statement(delete(Allowance).where(Allowance.name == bindparam("key")))
# A window in the future is left by `--now`.
_IS_OPEN = "allowances.since > :earliest AND allowances.since <= :latest"
_SPEND = Statement(
    text(f"""
    INSERT INTO allowances (name, since, used) VALUES (:key, :now, 1)
    ON CONFLICT (name) DO UPDATE SET
        used = CASE WHEN {_IS_OPEN} THEN allowances.used + 1 ELSE 1 END,
        since = CASE WHEN {_IS_OPEN} AND NOT :from_last THEN allowances.since ELSE :now END
""").bindparams(*(bindparam(name, type_=UtcTime) for name in ("now", "earliest", "latest")))
)


def rooms(session: Session, caps: Sequence[Cap], now: datetime) -> list[Room]:
    """What is left of each cap."""

    def room(cap: Cap) -> Room:
        [(since, used)] = _READ.rows(session, {"key": cap.key}) or [[now, 0]]
        if not now - cap.window < since <= now + cap.window:
            since, used = now, 0
        return Room(cap.most - used, since + cap.window)

    return list(map(room, caps))


def tightest(found: Sequence[Room]) -> Room:
    """The room with least left; of several that are used up, the one that is so for longest."""
    return min(found, key=lambda room: (max(room.left, 0), -room.until.timestamp()))


def full_until(session: Session, caps: Sequence[Cap], now: datetime) -> datetime | None:
    """When there is room under all these caps again, or None if there is now."""
    lock(session, caps[0])
    room = tightest(rooms(session, caps, now))
    return None if room.left > 0 else room.until


def spend(session: Session, caps: Sequence[Cap], now: datetime) -> None:
    """Count one more against each cap, whether it has room or not."""
    values = [
        {"key": cap.key, "from_last": cap.from_last, "now": now}
        | {"earliest": now - cap.window, "latest": now + cap.window}
        for cap in caps
    ]
    _SPEND.run(session, *values)


def take(session: Session, caps: Sequence[Cap], now: datetime) -> bool:
    """Count one more if all these caps have room for it."""
    if has_room := not full_until(session, caps, now):
        spend(session, caps, now)
    return has_room


def lock(session: Session, cap: Cap) -> None:
    """Keep other workers from a cap until this transaction ends. On SQLite they take turns anyway."""
    if session.get_bind().dialect.name == "postgresql":
        session.execute(select(func.pg_advisory_xact_lock(func.hashtext(cap.key))))


def clear(session: Session, caps: Sequence[Cap]) -> None:
    _CLEAR.run(session, *[{"key": cap.key} for cap in caps])


def was_used(session: Session, caps: Sequence[Cap]) -> bool:
    """Whether any of these caps has been counted against, as far back as counts are kept."""
    return any(_READ.rows(session, {"key": cap.key}) for cap in caps)
