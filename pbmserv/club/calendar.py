"""Dates, times of day and weekdays: reading them, and rounding a deadline to them."""

import re
from contextlib import suppress
from datetime import UTC, datetime, time, timedelta

from pbmserv.club.spoken_days import WEEKDAY_NAMES, read_span
from pbmserv.prose.words import time_zone

WEEKDAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")
_CLOCK = re.compile(r"([0-9]{1,2})(?:[:.h]?([0-9]{2}))?(?::00)? ?(am|pm)?")
_TIME_AT_END = re.compile(r"(?:^| at | )([0-9]{1,2}(?:[:.h][0-9]{2}(?::00)?(?: ?[ap]m)?| ?[ap]m))$")
_DAY = timedelta(days=1)
# Of a day that is 72 minutes, which is enough for a cron line that runs once an hour.
_SHORTFALL_ALLOWED = 1 / 20


def read_time_of_day(text: str) -> str:
    """Read a time such as `11pm` or `23.30`, and return it as HH:MM."""
    if found := _CLOCK.fullmatch(text.lower()):
        hour, minute = int(found[1]), int(found[2] or 0)
        if found[3] and hour <= 12:
            hour = hour % 12 + (12 if found[3] == "pm" else 0)
        if hour < 24 and minute < 60:
            return f"{hour:02}:{minute:02}"
    raise ValueError("write a time of day such as 23:30")


def read_moment(text: str, zone: str, now: datetime) -> datetime:
    """Read a day and any time, in `zone` unless it has an offset. A bare day means its end."""
    clock, local = time(23, 59), time_zone(zone)
    if ":" in text:
        with suppress(ValueError):
            moment = datetime.fromisoformat(text.upper().replace(" UTC", "Z"))
            return moment if moment.tzinfo else moment.replace(tzinfo=local)
    if found := _TIME_AT_END.search(text):
        text, clock = text[: found.start()] or "today", time.fromisoformat(read_time_of_day(found[1]))
    try:
        _, day = read_span(text, now.astimezone(local).date())
    except ValueError:
        raise ValueError("write a day and any time, such as 2027-07-31 18:00") from None
    return datetime.combine(day, clock, local)


def read_weekdays(text: str) -> str:
    """Read weekdays, and spell out their ranges: `mon-wed,sat` gives `mon,tue,wed,sat`."""
    chosen: set[int] = set()
    for part in text.lower().split(","):
        ends = [_weekday(name) for name in part.split("-", 1)]
        chosen.update((ends[0] + step) % 7 for step in range((ends[-1] - ends[0]) % 7 + 1))
    return ",".join(WEEKDAYS[day] for day in sorted(chosen))


def _weekday(text: str) -> int:
    for number, name in enumerate(WEEKDAY_NAMES):
        if len(text) >= 2 and name.startswith(text):
            return number
    raise ValueError("write weekdays such as mon-fri or mon,wed,sat")


def end_of_turn(opened: datetime, length: timedelta, at: str | None, days: str | None, zone: str) -> datetime:
    """When a turn is due. With `at` it may be a little short, or one that opens late would skip a day."""
    end = opened + length
    if at:
        if length >= _DAY:
            # By the wall clock, the day on which summer time begins is a whole one.
            end = min(end, (opened.astimezone(time_zone(zone)) + length).astimezone(UTC))
        end -= min(length, _DAY) * _SHORTFALL_ALLOWED
    return round_up(end, at, days, zone)


def round_up(moment: datetime, at: str | None, days: str | None, zone: str) -> datetime:
    """The first moment from `moment` on that has that time on the wall clock, on one of those days."""
    if not (at or days):
        return moment
    local = moment.astimezone(time_zone(zone))
    clock = time.fromisoformat(at) if at else local.time()
    day = local.date()
    while True:
        candidate = datetime.combine(day, clock, local.tzinfo).astimezone(UTC)
        if candidate >= moment and (not days or WEEKDAYS[day.weekday()] in days):
            return candidate
        day += _DAY
