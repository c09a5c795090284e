"""Shares out the relay's quota: which of the mail that is due may leave now, and which is shed.

Running boards have a part of the day's quota kept back for their reports. Of the rest, no payer may have
more than he leaves for others, and mail for people who have proved nothing has only a share.
"""

import logging
from collections import Counter
from collections.abc import Collection, Sequence
from datetime import datetime, timedelta
from typing import NamedTuple

from sqlalchemy import ColumnElement, delete, func, select

from pbmserv.club.context import Context
from pbmserv.store import site
from pbmserv.store.tables import Board, OutboxMail, Priority, Seat

log = logging.getLogger(__name__)

# A board that plays faster goes on, from the part that is not kept back.
TURNS_A_DAY_KEPT_BACK = 4
# However many reports have left today, so many more can: ten turns of six players.
REPORTS_ALWAYS_KEPT_BACK = 60
# An answer that others have crowded out for this long is no longer awaited.
SHED_AFTER = timedelta(days=2)
_SHED_KINDS = ("info", "error", "receipt")
_MOST_IN_A_QUERY = 500
_HAVE_A_TENTH = (Priority.NEWCOMER, Priority.UNASKED, Priority.STRANGER)
# Anyone can flood these, and whoever writes after a flood must not wait behind it.
_NEWEST_FIRST = (*_HAVE_A_TENTH, Priority.UNPROVEN)


class _Mail(NamedTuple):
    priority: int
    payer: str
    board_id: int | None
    kind: str


class _Due(NamedTuple):
    mail: _Mail
    id: int
    waiting_since: datetime | None


_COLUMNS = (OutboxMail.priority, OutboxMail.payer, OutboxMail.board_id, OutboxMail.kind)


def applies(context: Context) -> bool:
    return bool(context.settings.relay.per_minute or context.settings.relay.per_day)


def admit(context: Context, is_due: ColumnElement[bool], most: int) -> list[int]:
    """The numbers of the due mails that may leave now. Deletes those that are shed."""
    site.take_turns(context.session)
    due, relay = _due(context, is_due), context.settings.relay
    windows: list[_Window] = []
    if due and relay.per_minute:
        windows.append(_Window(context, relay.per_minute, timedelta(minutes=1)))
    if due and relay.per_day:
        windows.append(day := _Day(context, relay.per_day, [each.mail for each in due]))
    admitted: list[int] = []
    shed: list[int] = []
    for mail, number, waiting_since in due:
        if len(admitted) == most or any(window.left <= 0 for window in windows):
            break
        if relay.per_day and day.would_displace_a_report(mail):
            shed.append(number)
        elif all(window.admits(mail) for window in windows):
            admitted.append(number)
            for window in windows:
                window.count(mail)
        elif mail.kind in _SHED_KINDS and waiting_since and context.now - waiting_since > SHED_AFTER:
            shed.append(number)
    if shed := shed[:_MOST_IN_A_QUERY]:
        context.session.execute(delete(OutboxMail).where(OutboxMail.id.in_(shed)))
        log.info("outbox %s: shed, as the quota has no room", ", ".join(map(str, shed)))
    return admitted


def _due(context: Context, is_due: ColumnElement[bool]) -> list[_Due]:
    """The mail that is due, in the order in which it is given room."""
    query = select(OutboxMail.id, OutboxMail.queued_at, OutboxMail.expires_at, *_COLUMNS).where(is_due)
    # A mail with an expiry of its own waits until then.
    due = [
        _Due(_Mail._make(row[3:]), row.id, None if row.expires_at else row.queued_at)
        for row in context.session.execute(query)
    ]
    return sorted(
        due,
        key=lambda each: (each.mail.priority, -each.id if each.mail.priority in _NEWEST_FIRST else each.id),
    )


class _Window:
    """One quota, and what has been spent of it in the last minute or day."""

    def __init__(self, context: Context, size: int, length: timedelta) -> None:
        self.left = size
        # What is left to each priority that has only a share.
        self._shares = {priority: max(1, share) for priority, share in self._shares_of(size).items()}
        now = context.now
        recent = (OutboxMail.finished_at > now - length) & (OutboxMail.finished_at < now + length)
        is_claimed = OutboxMail.claimed_by.is_not(None) & (OutboxMail.not_before > now)
        in_hand = (OutboxMail.status == "queued") & is_claimed
        query = select(func.count(), *_COLUMNS).where(recent | in_hand).group_by(*_COLUMNS)
        for row in context.session.execute(query):
            self.count(_Mail._make(row[1:]), row[0])

    def admits(self, mail: _Mail) -> bool:
        return self._shares.get(mail.priority, 1) > 0

    def count(self, mail: _Mail, count: int = 1) -> None:
        self.left -= count
        if mail.priority in self._shares:
            self._shares[mail.priority] -= count

    def _shares_of(self, size: int) -> dict[int, int]:
        return dict.fromkeys(_HAVE_A_TENTH, size // 10)


class _Day(_Window):
    """The day's quota, which one sender could otherwise spend before a board needs it."""

    def __init__(self, context: Context, size: int, due: Sequence[_Mail]) -> None:
        self._size, self._per_hour = size, context.settings.limits.mails_per_hour
        self._spent: Counter[str] = Counter()
        self._spent_of_share: Counter[tuple[str, int]] = Counter()
        reports = [mail for mail in due if _is_report(mail)]
        self._owed = _reports_a_day(context, size, {mail.board_id for mail in reports})
        self._owed_in_all, self._owed_and_sent = self._owed.total(), 0
        super().__init__(context, size, timedelta(days=1))
        self._is_short = self.left <= len(reports)

    def would_displace_a_report(self, mail: _Mail) -> bool:
        """Whether this is a receipt that must leave before its report or not at all, and has no room."""
        return self._is_short and mail.priority == Priority.REPORT and mail.kind == "receipt"

    def admits(self, mail: _Mail) -> bool:
        spent = self._spent[mail.payer]
        is_owed = mail.board_id is None or self._owed[mail.board_id] > 0
        if mail.priority == Priority.REPORT and is_owed and self._is_fair(spent, self._size // 2 + 1):
            return True
        # What matters least stops first, and leaves a tenth for members' answers.
        spare = self.left - self._kept_back() - (self._size // 10 if mail.priority >= Priority.GUEST else 0)
        share = self._shares.get(mail.priority)
        is_within_share = share is None or self._is_fair(
            self._spent_of_share[mail.payer, mail.priority], share
        )
        return is_within_share and self._is_fair(spent, spare)

    def count(self, mail: _Mail, count: int = 1) -> None:
        super().count(mail, count)
        self._spent[mail.payer] += count
        self._spent_of_share[mail.payer, mail.priority] += count
        if _is_report(mail):
            paid = min(count, self._owed[mail.board_id])
            self._owed[mail.board_id] -= paid
            self._owed_in_all -= paid
            self._owed_and_sent += paid

    def _shares_of(self, size: int) -> dict[int, int]:
        members = {
            Priority.UNPROVEN.value: max(size // 5, self._per_hour // 2),
            Priority.GUEST.value: size // 4,
        }
        return super()._shares_of(size) | members

    def _is_fair(self, spent: int, spare: int) -> bool:
        """Whether a payer may have one more. Past a few, he may not have more than is left for the rest."""
        return spare > 0 and spent < max(self._per_hour // 6, spare)

    def _kept_back(self) -> int:
        """What boards are still owed today, but never so much that a large club has no receipts."""
        half = self._size // 2
        return min(self._owed_in_all, max(half - self._owed_and_sent, min(half, REPORTS_ALWAYS_KEPT_BACK)))


def _is_report(mail: _Mail) -> bool:
    return mail.priority == Priority.REPORT and mail.kind == "report"


def _reports_a_day(context: Context, size: int, also: Collection[int | None]) -> Counter[int | None]:
    """How many reports are kept back for each running board, and for these, which may just have ended."""
    # With more boards than the quota has mails, no more can be kept back.
    running = select(Board.id).where(Board.status == "active").order_by(Board.id).limit(size)
    people = (
        select(Seat.board_id, func.count())
        .where(Seat.account_id.is_not(None), Seat.vacancy.is_(None))
        .group_by(Seat.board_id)
    )
    return Counter(
        {
            board: count * TURNS_A_DAY_KEPT_BACK
            for boards in (running, list(also)[:_MOST_IN_A_QUERY])
            for board, count in context.session.execute(people.where(Seat.board_id.in_(boards)))
        }
    )
