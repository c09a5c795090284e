"""Reads days as people say them: `10-24 July`, `until Friday`, `next week`, `for 3 days from tomorrow`."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date, timedelta

from pbmserv.patterns import lazy_pattern

Span = tuple[date, date]

_DAY = timedelta(days=1)
_MONTHS = (
    *("january", "february", "march", "april", "may", "june"),
    *("july", "august", "september", "october", "november", "december"),
)
WEEKDAY_NAMES = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_COUNTS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve")
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
_WEEKDAY = r"(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*"
_LENGTH = r"(?:next |coming )?(?P<count>[0-9]{1,3}) ?(?P<unit>day|week)s?"
_UNTIL = r"(?:to|until|till?|through|thru|and|-)"
_DATE_FORMS = (
    r"(?P<year>[0-9]{4})[-/](?P<month>[0-9]{1,2})[-/](?P<day>[0-9]{1,2})",
    r"(?P<day>[0-9]{1,2})\.(?P<month>[0-9]{1,2})\.?(?P<year>[0-9]{4})?",
    rf"(?P<day>[0-9]{{1,2}})\.? ?(?P<month>{_MONTH})\.?(?: (?P<year>[0-9]{{4}}))?",
    rf"(?P<month>{_MONTH})\.? ?(?P<day>[0-9]{{1,2}})(?: (?P<year>[0-9]{{4}}))?",
    r"(?P<day>[0-9]{1,2})",
)
_SLASHED = lazy_pattern(r"(?<![0-9/])([0-9]{1,2})/([0-9]{1,2})(?:/([0-9]{4}|[0-9]{2}))?(?![0-9/])")
_SPELLINGS = {
    r"\.\.|[–—−]| - |(?<=[0-9](?:st|nd|rd|th))-": " - ",
    r"(?<=[0-9])(?:st|nd|rd|th)\b|,|\b(?:the|of|all|whole|on|inclusive|included|over|during)\b": " ",
    r"\bfortnight\b": "2 weeks",
    r"\b(?:a )?couple\b": "2",
    r"\ban? (?=[0-9])": "",
    r"\ban?(?= (?:day|week|hour)\b)": "1",
    **{rf"\b{word}\b": str(number) for number, word in enumerate(_COUNTS, 1)},
    r"\s+": " ",
}
MENTIONS_DAYS = lazy_pattern(
    rf"\b(?:{'|'.join(_MONTHS + WEEKDAY_NAMES)}|days?|week(?:end)?s?|months?|tomorrow|christmas|easter"
    r"|summer)\b"
    r"|[0-9][-./][0-9]|[0-9](?:st|nd|rd|th)\b",
    re.IGNORECASE,
)
_WORD_OF_DAYS = (
    rf"(?:[0-9][\w./-]*|{_MONTH}|{_WEEKDAY}|{_UNTIL}|from|between|for|next|this|back|days?|week(?:end)?s?"
    r"|today|tomorrow|(?:i'm|i'll be)(?= back))(?!\S)"
)
_RUN_OF_DAYS = lazy_pattern(rf"(?<!\S){_WORD_OF_DAYS}(?: {_WORD_OF_DAYS})*")
# A bare "3-1" is more likely a score.
_NAMES_DAYS = lazy_pattern(rf"\b(?:{_MONTH}|{_WEEKDAY}|day|week|tomorrow)|[0-9]/[0-9]|[0-9]{{4}}-")
_HOW_TO_WRITE = 'write the days like "10 July to 24 July"'


def with_digits(text: str) -> str:
    """The text in lower case, with its counts in digits and without the words that mean nothing to a date."""
    for pattern, spelling in _SPELLINGS.items():
        text = re.sub(pattern, spelling, text.lower()[:200])
    return text.strip()


def read_span(text: str, today: date) -> Span:
    """The first and the last day. A date without its year is the next such. Raises ValueError."""
    text = with_digits(text)
    # 10/7 is in July or in October, by the writer's country.
    texts = {_with_dots(text, 1, 2), _with_dots(text, 2, 1)}
    spans = {span for each in texts if (span := _span(each.strip(" ."), today))}
    if len(spans) > 1:
        raise ValueError(f"a date with a slash can be read in two ways, so {_HOW_TO_WRITE}")
    if not spans:
        raise ValueError(_HOW_TO_WRITE)
    return spans.pop()


def span_within(sentence: str, today: date) -> Span | None:
    """The days that a sentence names among its other words, if it names any."""
    for run in filter(_NAMES_DAYS.search, _RUN_OF_DAYS.findall(with_digits(sentence))):
        with suppress(ValueError):
            return read_span(
                re.sub(r"^(?:and|to|-) |(?: (?:and|to|for|from|back|i'm|i'll be|-))+$", "", run), today
            )
    return None


def _with_dots(text: str, day: int, month: int) -> str:
    """The text with its slashed dates written `day.month.year`, by these places for the day and the month."""
    return _SLASHED.sub(
        lambda found: f"{found[day]}.{found[month]}.{f'20{found[3][-2:]}' if found[3] else ''}", text
    )


def _span(text: str, today: date) -> Span | None:
    text = re.sub(r"^(?:from|between|starting(?: from)?) ", "", text)
    if span := _period(text, today):
        return span
    if found := re.fullmatch(rf"(?:for )?{_LENGTH}(?: (?:from|starting(?: from)?) (?P<start>.+))?", text) or (
        re.fullmatch(rf"(?P<start>.+) for {_LENGTH}", text)
    ):
        start = _period(found["start"], today) if found["start"] else (today, today)
        days = int(found["count"]) * (7 if found["unit"] == "week" else 1)
        return (start[0], start[0] + (days - 1) * _DAY) if start and days else None
    if found := re.fullmatch(r"(.*?) ?(?:and |but )?(?:i'll be |i'm )?back (.+)", text):
        span = _between(found[1] or "today", found[2], today)
        return span and (span[0], span[1] - _DAY)
    if found := re.fullmatch(rf"{_UNTIL} (.+)", text):
        return _between("today", found[1], today)
    cuts = (*re.finditer(rf" {_UNTIL} ", text), *re.finditer("-", text), *re.finditer(" ", text))
    spans = (_between(text[: cut.start()], text[cut.end() :], today) for cut in cuts)
    return next(filter(None, spans), None)


def _between(start: str, end: str, today: date) -> Span | None:
    starts, ends = list(_dates(start, today)), list(_dates(end, today))
    if starts and ends and not (start.isdecimal() and end.isdecimal()):
        # One end may lend the other its month, and the first day may be past.
        if end.isdecimal():
            spans = [(first, next((each for each in ends if each >= first), first)) for first in starts]
        else:
            spans = [
                (max((each for each in starts if each <= last), default=starts[0]), last) for last in ends
            ]
        return next((span for span in spans if span[1] >= today), spans[-1])
    if (first := _period(start, today)) is None:
        return None
    # A bare weekday or day is the next one after the start.
    is_bare = re.fullmatch(rf"{_WEEKDAY}|[0-9]+", end)
    last = _period(end, first[0] + _DAY if is_bare else today)
    return (first[0], last[1]) if last else None


def _period(text: str, today: date) -> Span | None:
    """One day, a week or a weekend, from today on."""
    monday = today - today.weekday() * _DAY
    text = text.removeprefix("for ")
    if text in ("today", "now", "tomorrow"):
        day = today + (text == "tomorrow") * _DAY
        return day, day
    if found := re.fullmatch(
        r"(rest this |rest |end this |end |this |this coming |next )?(week|weekend)", text
    ):
        monday += 7 * _DAY * (found[1] == "next ")
        return max(today, monday + 5 * _DAY * (found[2] == "weekend")), monday + 6 * _DAY
    found = re.fullmatch(rf"(this |this coming |next )?({_WEEKDAY})( next week)?", text)
    if found and (number := _number_of(found[2], WEEKDAY_NAMES)):
        day = monday + (number - 1) * _DAY
        day += 7 * _DAY * bool(day < today or found[1] == "next " or found[3])
        return day, day
    dates = list(_dates(text, today))
    day_or_none = next((each for each in dates if each >= today), dates[-1] if dates else None)
    return (day_or_none, day_or_none) if day_or_none else None


def _dates(text: str, today: date) -> Iterator[date]:
    """Each date that the text may name, from last year on."""
    text = re.sub(rf"^{_WEEKDAY}\.? (?=.*[0-9])", "", text)
    found = next(filter(None, (re.fullmatch(form, text) for form in _DATE_FORMS)), None)
    if found is None:
        return
    month, year = found.groupdict().get("month"), found.groupdict().get("year")
    months = [int(month) if month.isdecimal() else _number_of(month, _MONTHS)] if month else range(1, 13)
    for each_year in [int(year)] if year else range(today.year - 1, today.year + 3):
        for each_month in months:
            with suppress(ValueError):
                yield date(each_year, each_month, int(found["day"]))


def _number_of(word: str, names: tuple[str, ...]) -> int:
    """The place, from 1, of the name that begins so; or 0."""
    return next((number for number, name in enumerate(names, 1) if name.startswith(word)), 0)
