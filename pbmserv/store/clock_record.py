"""What a site remembers of its clock, so that any worker can tell what it did since. A stored format."""

from datetime import datetime, timedelta
from typing import Literal

from msgspec import Struct
from sqlalchemy.orm import Session

from pbmserv.store import site

_NAME = "clock"
# Tidying trusts a new time no sooner, so what is excused for this long is still there.
_EXCUSED_FOR = timedelta(days=1)


class Setback(Struct, frozen=True):
    """A leap back, which the clock may yet take back."""

    left: datetime
    reached: datetime
    # `--now` had a part in it, and the leap was short enough to be meant.
    is_rehearsal: bool


class Outage(Struct, frozen=True):
    """A time in which no mail could be taken."""

    began: datetime
    ended: datetime
    # Until then it may turn out to be a clock that is ahead.
    believed_at: datetime
    # The earliest that a turn may run, where other mail servers must first try again.
    held_until: datetime | None = None
    # How long the server was up in earlier holds, each of which the next outage cut short.
    seconds_held: int = 0


class Lapse(Struct, frozen=True):
    """Time that no worker saw pass: the server was down, or its clock leapt ahead."""

    ended: datetime
    seconds: int


class Incident(Struct, frozen=True):
    """Something that the operator is told of."""

    kind: Literal["outage", "leapt ahead", "went back", "came back"]
    at: datetime
    seconds: int


class ClockRecord(Struct, frozen=True, kw_only=True):
    first_seen: datetime
    last_seen: datetime
    last_was_real: bool
    # A time that was reached at least a day ago, and the one that will follow it. No leap moves both.
    settled: datetime
    settling: datetime
    last_tick: datetime | None = None
    # The seconds between the latest ticks.
    intervals: tuple[int, ...] = ()
    setback: Setback | None = None
    # The one that has yet to be made up for, before which no deadline runs; and the last that was.
    outage: Outage | None = None
    last_outage: Outage | None = None
    incident: Incident | None = None
    # The longest of late.
    lapse: Lapse | None = None

    def excused(self, now: datetime) -> timedelta:
        """The time that does not yet count against any lifetime, so that answers which waited can come."""
        is_recent = self.lapse and abs(now - self.lapse.ended) < _EXCUSED_FOR
        return timedelta(seconds=self.lapse.seconds if self.lapse and is_recent else 0)


def load(session: Session, lock: bool = False) -> ClockRecord | None:
    return site.record(session, _NAME, ClockRecord, lock)


def save(session: Session, record: ClockRecord) -> None:
    site.set_record(session, _NAME, record)
