"""Tells a gap, a leap back and a return from the usual course of time. No I/O."""

from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import Literal

from msgspec.structs import replace

from pbmserv.service.server import ClockKind
from pbmserv.store.clock_record import ClockRecord, Incident, Lapse, Setback

# Who looks at the clock: whatever takes mail, a `tick` as it starts, one that is still at work, or `serve`.
Role = Literal["mail", "tick", "busy", "serve"]

# The record is written no more often than this.
BEAT = timedelta(seconds=30)
# What the clocks of two workers may differ by.
TOLERANCE = timedelta(minutes=2)
SHORTEST_GAP = timedelta(minutes=3)
# A leap of more than this is a wrong clock, sooner than an outage or a rehearsal.
FAR = timedelta(days=30)
_DAY = timedelta(days=1)
# Rehearsals hop to and fro by a turn or so, and want nothing mended.
_REHEARSALS_HOP = timedelta(days=5)
_INTERVALS_KEPT = 12
# No club is older than the program, so an earlier time is never believed.
_EARLIEST = datetime(2025, 1, 1, tzinfo=UTC)


@dataclass(frozen=True)
class WasAhead:
    by: timedelta


@dataclass(frozen=True)
class WasBehind:
    setback: Setback
    # The last time that the wrong clock may have shown.
    until: datetime


@dataclass(frozen=True)
class Verdict:
    record: ClockRecord
    wrong: WasAhead | WasBehind | None = None
    # When a gap in the ticks began, which lasts until now.
    gap_since: datetime | None = None
    incident: Incident | None = None


def first_record(seen: datetime, kind: ClockKind) -> ClockRecord:
    return ClockRecord(
        first_seen=seen, last_seen=seen, last_was_real=kind == "real", settled=seen, settling=seen
    )


def judge(record: ClockRecord, now: datetime, kind: ClockKind, role: Role) -> Verdict:
    is_real = kind == "real" and record.last_was_real
    if now < record.last_seen - TOLERANCE:
        verdict = _gone_back(record, now, is_real, role)
        if verdict.record == record and role == "mail":
            return verdict
    else:
        verdict = _gone_on(_with_lapse(record, now, kind), now, kind)
    record = verdict.record
    gap_since = _gap_since(record, now, kind, role)
    if abs(now - record.last_seen) >= BEAT:
        record = replace(record, last_seen=now, last_was_real=kind == "real")
    if role != "mail":
        record = _ticked(record, now, role)
    return Verdict(record, verdict.wrong, gap_since, verdict.incident)


def _gone_back(record: ClockRecord, now: datetime, is_real: bool, role: Role) -> Verdict:
    """A leap back. If it lands in time that was only just reached, the clock had been ahead."""
    leap = record.last_seen - now
    is_behind = now < (record.settled if is_real else record.first_seen) - TOLERANCE
    if not (is_real or is_behind) and role == "mail":
        return Verdict(record)
    incident = Incident("went back", now, int(leap.total_seconds()))
    record = replace(record, last_tick=record.last_tick and min(record.last_tick, now), outage=None)
    if record.lapse and record.lapse.ended > now:
        record = replace(record, lapse=None)
    if not (is_real or is_behind) and leap < _REHEARSALS_HOP:
        return Verdict(_believing(record, now), incident=incident)
    was_behind = record.last_seen < record.settled
    left = record.setback.left if record.setback and was_behind else record.last_seen
    record = replace(record, setback=Setback(left, now, is_rehearsal=not is_real and left - now < FAR))
    if is_behind:
        return Verdict(record, incident=incident)
    # The leap ahead was no pause in the ticks. Two would make a third seem usual, and it would run turns.
    suspect = min(leap, _DAY).total_seconds()
    record = replace(record, intervals=tuple(each for each in record.intervals if each < suspect))
    return Verdict(_believing(record, now), WasAhead(leap), incident=incident)


def _with_lapse(record: ClockRecord, now: datetime, kind: ClockKind) -> ClockRecord:
    step = now - record.last_seen
    if kind == "stopped" or step <= max(_longest_usual_gap(record, unknown=_DAY), record.excused(now)):
        return record
    return replace(record, lapse=Lapse(now, int(step.total_seconds())))


def _gone_on(record: ClockRecord, now: datetime, kind: ClockKind) -> Verdict:
    """What has become of the last leap back: the clock has returned, caught up, or kept its new time."""
    if (setback := record.setback) is None:
        return Verdict(record)
    step, leap = now - record.last_seen, setback.left - setback.reached
    usual_step = _longest_usual_gap(record, unknown=timedelta()) if kind != "stopped" else TOLERANCE
    if step > usual_step and now >= setback.left - max(TOLERANCE, leap / 10):
        # Unless the time that it left had been kept for long, this may be the same leap ahead once more.
        if record.last_tick and (setback.is_rehearsal or setback.reached < record.settled - TOLERANCE):
            record = replace(record, last_tick=min(now, record.last_tick + leap))
        record = replace(record, setback=None)
        incident = Incident("came back", now, int(step.total_seconds()))
        return Verdict(record, WasBehind(setback, record.last_seen + BEAT), incident=incident)
    if now >= setback.left:
        return Verdict(replace(record, setback=None))
    if now > max(setback.reached + _DAY, _EARLIEST):
        return Verdict(_believing(replace(record, setback=None), now), WasAhead(leap))
    return Verdict(record)


def _believing(record: ClockRecord, now: datetime) -> ClockRecord:
    return replace(
        record,
        first_seen=min(record.first_seen, now),
        settled=min(record.settled, now),
        settling=min(record.settling, now),
    )


def _gap_since(record: ClockRecord, now: datetime, kind: ClockKind, role: Role) -> datetime | None:
    """When ticks stopped, if they did. A clock that stands still is a rehearsal's, and may jump at will."""
    since = record.last_tick
    if since is None and kind == "real" and record.last_was_real and role != "mail":
        since = record.first_seen
    if since is None or kind == "stopped" or role == "busy":
        return None
    is_serving = role == "serve" and record.last_tick
    longest = SHORTEST_GAP if is_serving else _longest_usual_gap(record, unknown=_DAY)
    return since if now - since > longest else None


def _longest_usual_gap(record: ClockRecord, unknown: timedelta) -> timedelta:
    """How long ticks may pause, by the club's rhythm, which is taken to be `unknown` until it has one."""
    # The second longest, so that one outage teaches nothing, but a weekend that comes again does.
    longest = sorted(record.intervals)[-2:]
    return SHORTEST_GAP + 1.5 * (timedelta(seconds=longest[0]) if longest else unknown)


def _ticked(record: ClockRecord, now: datetime, role: Role) -> ClockRecord:
    if record.last_tick is None:
        record = replace(record, last_tick=now)
    elif (interval := now - record.last_tick) >= BEAT:
        intervals = record.intervals if role == "busy" else (*record.intervals, int(interval.total_seconds()))
        record = replace(record, last_tick=now, intervals=intervals[-_INTERVALS_KEPT:])
    if now - record.settling >= _DAY:
        record = replace(record, settled=record.settling, settling=now)
    return record
