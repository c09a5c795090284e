"""Days away, which hold deadlines."""

from collections import Counter
from collections.abc import Iterable, Sequence
from datetime import UTC, date, datetime, time, timedelta, tzinfo

from sqlalchemy import bindparam, select

from pbmserv.club.context import Context, PlayError
from pbmserv.club.zones import shown_to
from pbmserv.prose.words import time_zone
from pbmserv.store.tables import Absence, Account

DAYS_A_YEAR = 21
_DAY = timedelta(days=1)
_RECENT = select(Absence).where(
    Absence.account_id.in_(bindparam("accounts", expanding=True)), Absence.last_day >= bindparam("since")
)


def of(context: Context, account: Account) -> list[Absence]:
    query = select(Absence).where(Absence.account_id == account.id).order_by(Absence.first_day)
    return list(context.session.scalars(query))


def to_come(context: Context, account: Account) -> list[Absence]:
    """Those that are not yet over."""
    return [absence for absence in of(context, account) if absence.last_day >= today(context, account)]


def today(context: Context, account: Account) -> date:
    return context.now.astimezone(time_zone(shown_to(account))).date()


def book(context: Context, account: Account, first: date, last: date) -> None:
    if last < first:
        raise PlayError("The last day comes before the first. Write the earlier date first.")
    if last < today(context, account):
        raise PlayError("Those days are already past. Check the year.")
    if last > today(context, account) + 730 * _DAY:
        raise PlayError("An absence can be booked two years ahead at most. Check the year.")
    first = max(first, today(context, account))
    booked = {day for absence in of(context, account) for day in _days(absence.first_day, absence.last_day)}
    wanted = set(_days(first, last))
    if booked & wanted:
        raise PlayError('Some of those days are booked already. "away off" cancels what is booked.')
    for year, days in sorted(Counter(day.year for day in booked | wanted).items()):
        if days > DAYS_A_YEAR:
            raise PlayError(
                f"That makes {days} days away in {year}, and {DAYS_A_YEAR} a year are allowed. "
                "For longer, ask each board's master to pause it."
            )
    context.session.add(Absence(account_id=account.id, first_day=first, last_day=last))


def cancel(
    context: Context, account: Account, deadlines: Sequence[datetime], first: date | None = None
) -> None:
    """Cancel all his days away, or only the absence with this `first` day.

    Days that have begun stay, and so do those that one of his `deadlines` is held past.
    """
    now = today(context, account)
    for absence in of(context, account):
        _, end = _span_held(absence, time_zone(shown_to(account)))
        if first not in (None, absence.first_day) or any(end <= deadline for deadline in deadlines):
            continue
        if absence.first_day > now:
            context.session.delete(absence)
        else:
            absence.last_day = min(absence.last_day, now)


def spans_held(context: Context, accounts: Iterable[Account]) -> list[tuple[datetime, datetime]]:
    """The spans in which no deadline may fall, because one of these players is away."""
    zones = {account.id: time_zone(shown_to(account)) for account in accounts}
    found = context.fetch(_RECENT, accounts=list(zones), since=context.now.date() - 3 * _DAY)
    return [_span_held(absence, zones[absence.account_id]) for absence in found]


def _span_held(absence: Absence, zone: tzinfo) -> tuple[datetime, datetime]:
    """The start and end of the days away, with one more day to catch up."""
    start = datetime.combine(absence.first_day, time(), zone)
    end = datetime.combine(absence.last_day + 2 * _DAY, time(), zone)
    return start.astimezone(UTC), end.astimezone(UTC)


def _days(first: date, last: date) -> Iterable[date]:
    return (first + offset * _DAY for offset in range((last - first).days + 1))
