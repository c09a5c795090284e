"""Corrects what was stored while the clock was wrong."""

from datetime import datetime, timedelta
from typing import Any

from sqlalchemy import ColumnElement, select, update
from sqlalchemy.orm import InstrumentedAttribute

from pbmserv.club.boards import deadlines, game_clock
from pbmserv.club.boards.announcements import notify
from pbmserv.club.boards.match import Match, find_match
from pbmserv.club.context import Context
from pbmserv.notices import note
from pbmserv.service.held import contained
from pbmserv.service.timekeeping.judging import TOLERANCE, WasAhead, WasBehind
from pbmserv.store.leases import LEASE_TIME
from pbmserv.store.tables import (
    Account,
    Address,
    Allowance,
    Board,
    Lease,
    Offer,
    OutboxMail,
    Rung,
    Seat,
    Token,
    WebKey,
)

Stamp = InstrumentedAttribute[Any]

# After a leap back of no more than this, the players' own clocks may still show the later time.
SMALL_LEAP = timedelta(days=1)

# Times that something is counted from, which a wrong clock would cut short or draw out.
_BEGINNINGS: tuple[Stamp, ...] = (
    Token.issued_at,
    WebKey.issued_at,
    Account.created_at,
    Address.added_at,
    Offer.created_at,
    Offer.asked_at,
    Rung.joined_at,
    Board.created_at,
    Board.paused_at,
    Board.ended_at,
    Board.game_clock_stopped_at,
    OutboxMail.queued_at,
    OutboxMail.reached_relay_at,
    OutboxMail.rejected_at,
)
# Times that use up a quota. In the past they do no harm.
_SPENDINGS: tuple[Stamp, ...] = (Allowance.since, OutboxMail.finished_at)
_NEWS = "The server's clock was wrong, and so was the deadline that it gave you. Orders that it had are kept."


def correct(context: Context, wrong: WasAhead | WasBehind) -> int:
    """Returns how many deadlines it moved."""
    if isinstance(wrong, WasAhead):
        return _after_being_ahead(context, wrong)
    return _after_being_behind(context, wrong)


def _after_being_ahead(context: Context, wrong: WasAhead) -> int:
    now, future = context.now, context.now + TOLERANCE
    _start_lifetimes_again(context, OutboxMail.queued_at > future)
    for stamp in (*_BEGINNINGS, *_SPENDINGS):
        _set(context, stamp, now, stamp > future)
    _set(
        context,
        OutboxMail.not_before,
        None,
        (OutboxMail.not_before > future) & OutboxMail.claimed_by.is_(None),
    )
    for end in (OutboxMail.not_before, Lease.expires_at):
        _set(context, end, now + LEASE_TIME, end > now + LEASE_TIME)
    _set(context, Seat.orders_written_at, None, Seat.orders_written_at > now + SMALL_LEAP)
    moved = 0
    for number in _running(context, Board.deadline_set_at > future):
        with contained(context, f"correcting board {number}"):
            match = _locked(context, number)
            if (began := game_clock.began(match)) and began > future:
                game_clock.shift(match, -wrong.by)
            # Players plan by the deadline that they were told, so one that is only somewhat late stands.
            latest = deadlines.deadline_if_opened(match, now) + deadlines.turn_length(match)
            if match.board.deadline and match.board.deadline > latest:
                _restart(match, now)
                moved += 1
    return moved


def _after_being_behind(context: Context, wrong: WasBehind) -> int:
    setback, first = wrong.setback, wrong.setback.reached - TOLERANCE
    touched: ColumnElement[bool] = Board.deadline_set_at.between(first, wrong.until)
    if setback.is_rehearsal:
        # A board that was made in the past is meant to be overdue.
        touched &= ~Board.created_at.between(first, wrong.until)
    numbers = _running(context, touched)
    _start_lifetimes_again(context, OutboxMail.queued_at.between(first, wrong.until))
    for stamp in _BEGINNINGS:
        _set(context, stamp, context.now, stamp.between(first, wrong.until))
    opened = min(setback.left, context.now) if setback.is_rehearsal else context.now
    moved = 0
    for number in numbers:
        with contained(context, f"correcting board {number}"):
            match = _locked(context, number)
            if (began := game_clock.began(match)) and began <= wrong.until:
                game_clock.shift(match, opened - wrong.until)
            if match.board.deadline and match.board.deadline < deadlines.deadline_if_opened(match, opened):
                _restart(match, opened)
                moved += 1
    return moved


def _start_lifetimes_again(context: Context, queued_wrongly: ColumnElement[bool]) -> None:
    for mail in context.session.scalars(
        select(OutboxMail).where(OutboxMail.status == "queued", queued_wrongly)
    ):
        mail.expires_at = mail.expires_at and context.now + (mail.expires_at - mail.queued_at)


def _set(context: Context, stamp: Stamp, value: datetime | None, where: ColumnElement[bool]) -> None:
    context.session.execute(update(stamp.class_).where(where).values({stamp: value}))


def _running(context: Context, touched: ColumnElement[bool]) -> list[int]:
    """The boards that are being played and were so touched, locked."""
    query = select(Board.id).where(Board.status.in_(("active", "paused")), touched)
    return list(context.session.scalars(query.order_by(Board.id).with_for_update()))


def _locked(context: Context, number: int) -> Match:
    match = find_match(context, number)
    assert match is not None, "its row is locked already"
    return match


def _restart(match: Match, opened: datetime) -> None:
    deadlines.start_clock(match, opened)
    if match.due_at and match.due_at > match.context.now:
        notify(match, note("The deadline has moved", _NEWS), with_deadline=True)
