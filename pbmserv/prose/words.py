"""Small pieces of English."""

from collections.abc import Iterable
from datetime import UTC, date, datetime, timedelta, timezone, tzinfo
from zoneinfo import ZoneInfo


def counted(number: int, one: str, many: str | None = None) -> str:
    return f"{number} {one if number == 1 else many or one + 's'}"


def armies(number: int) -> str:
    return counted(number, "army", "armies")


def territories(number: int) -> str:
    return counted(number, "territory", "territories")


def listed(items: Iterable[str], last: str = "and") -> str:
    words = list(items)
    return f"{', '.join(words[:-1])} {last} {words[-1]}" if len(words) > 1 else "".join(words)


def days_in_words(first: date, last: date) -> str:
    """`Sat 10 Jul to Sat 24 Jul 2027`."""
    end = f"{last:%a} {last.day} {last:%b %Y}"
    return end if first == last else f"{first:%a} {first.day} {first:%b} to {end}"


def offset_name(minutes: int) -> str:
    """The name of a zone of which only the offset is known: `UTC+05:30`."""
    return timezone(timedelta(minutes=minutes)).tzname(None)


def time_zone(name: str) -> tzinfo:
    """The zone of this name, which may be an `offset_name`."""
    if not name.startswith(("UTC+", "UTC-")):
        return ZoneInfo(name)
    return datetime.strptime(name, "UTC%z").tzinfo or UTC


def local_time(moment: datetime, zone: str) -> str:
    """A moment as players are told it: `Thu 7 Jan 2027, 18:00 CET`."""
    local = moment.astimezone(time_zone(zone))
    return f"{local:%a} {local.day} {local:%b %Y, %H:%M %Z}"
