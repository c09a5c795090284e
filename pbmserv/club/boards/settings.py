"""A board's `--settings`, declared once for reading, help and docs."""

from collections.abc import Callable
from typing import Literal

from msgspec import Struct

from pbmserv.club import calendar, zones
from pbmserv.engine.options import Option, one_of, read_switch
from pbmserv.prose.durations import HOUR, MINUTE, read_duration, spell_duration

MISSED_TURNS_TO_ABANDON = 3
TURN_LENGTH_SETTINGS = ("deadline", "at", "days")


class BoardSettings(Struct, frozen=True):
    """The settings of one board, with lengths of time in seconds. The JSON is a stored format."""

    deadline: int = 72 * HOUR
    at: str | None = None
    zone: str = "UTC"
    days: str | None = None
    grace: int = 0
    nagtime: int | None = None
    forfeittime: int | None = None
    totaltime: int | None = None
    press: Literal["open", "public", "none"] = "open"
    anonymous: bool = False
    shuffle: bool = False

    @property
    def sets_turn_length(self) -> bool:
        return any(getattr(self, name) != getattr(BoardSettings(), name) for name in TURN_LENGTH_SETTINGS)

    def in_words(self, seconds_allowed: int | None) -> list[str]:
        """The settings as phrases. `seconds_allowed` is the length of a turn, where the game fixes it."""
        terms = [f"{spell_duration(seconds_allowed or self.deadline)} a turn"]
        if (self.at or self.days) and not seconds_allowed:
            at = f" at {self.at}" if self.at else ""
            days = f" on {self.days.replace(',', ', ')}" if self.days else ""
            terms.append(f"deadlines fall{at}{days} ({self.zone})")
        if self.grace:
            terms.append(f"{spell_duration(self.grace)} of grace for a silent seat")
        if self.forfeittime:
            terms.append(f"a bot takes a seat after {spell_duration(self.forfeittime)} of silence")
        else:
            terms.append(f"a bot takes a seat after {MISSED_TURNS_TO_ABANDON} missed turns running")
        if self.totaltime:
            terms.append(f"each seat has {spell_duration(self.totaltime)} in all")
        if self.press != "open":
            terms.append("no press" if self.press == "none" else "public press only")
        if self.anonymous:
            terms.append("anonymous")
        return terms


def _duration(bare_unit: str, shortest: int = 0) -> Callable[[str], int]:
    def read(text: str) -> int:
        seconds = read_duration(text, bare_unit)
        if seconds < shortest:
            raise ValueError("the shortest time allowed is 1m")
        return seconds

    return read


def _or_none(read: Callable[[str], int | str]) -> Callable[[str], int | str | None]:
    return lambda text: None if text in ("none", "off") else read(text)


# `master`, `private` and `unrated` are columns of the board; the others are BoardSettings.
SETTINGS = (
    Option(
        "deadline",
        "--deadline=72h",
        "72h",
        "time for a turn, from when the last one ran",
        _duration("h", MINUTE),
    ),
    Option(
        "at",
        "--at=23:30",
        None,
        "round deadlines up to this time of day",
        _or_none(calendar.read_time_of_day),
    ),
    Option("zone", "--zone=Europe/Paris", "UTC", "the time zone of --at and --days", zones.read_zone),
    Option(
        "days",
        "--days=mon-fri",
        None,
        "let deadlines fall only on these days",
        _or_none(calendar.read_weekdays),
    ),
    Option("grace", "--grace=24h", None, "extra time, used only if a seat has sent nothing", _duration("h")),
    Option(
        "nagtime",
        "--nagtime=DAYS",
        None,
        "remind seats this long after a turn opens, rather than in its last third; 0 for never",
        _or_none(_duration("d")),
    ),
    Option(
        "forfeittime",
        "--forfeittime=DAYS",
        None,
        f"give a seat to a bot after this much silence, not after {MISSED_TURNS_TO_ABANDON} missed turns",
        _or_none(_duration("d")),
    ),
    Option(
        "totaltime",
        "--totaltime=DAYS",
        None,
        "give a seat to a bot once it has used this much time in all",
        _or_none(_duration("d")),
    ),
    Option("master", "--master=USER", None, "the game master", _or_none(str)),
    Option(
        "press",
        "--press=open|public|none",
        "open",
        "who may talk: anyone to anyone, only to the whole table, or nobody",
        one_of("open", "public", "none"),
    ),
    Option("anonymous", "--anonymous", False, "name seats by colour until the end", read_switch),
    Option("shuffle", "--shuffle", False, "draw the seats by lot, and so who moves first", read_switch),
    Option("private", "--private", False, "no watchers, listing, web page or rating", read_switch),
    Option("unrated", "--unrated", False, "leave the ratings as they are", read_switch),
)
