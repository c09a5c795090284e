"""What time does to a board: its reminder, its forfeits, its grace and its deadline."""

from datetime import datetime

from sqlalchemy import select
from sqlalchemy.orm import Session

from pbmserv.club.boards import attendance, audit, deadlines, departures, seating, turns
from pbmserv.club.boards.announcements import notify, put_on_record, report_for, seat_mail
from pbmserv.club.boards.match import Match
from pbmserv.club.post import post
from pbmserv.club.zones import shown_to
from pbmserv.notices import note
from pbmserv.prose.document import Paragraph
from pbmserv.prose.durations import spell_duration
from pbmserv.prose.words import local_time
from pbmserv.store.tables import Board, Seat


def boards_due(session: Session, horizon: datetime) -> list[int]:
    return list(session.scalars(select(Board.id).where(Board.wake_at <= horizon).order_by(Board.wake_at)))


def claim(session: Session, number: int, horizon: datetime) -> bool:
    """Lock a board if it is still due. One that another worker has is left to him, or to the next tick."""
    query = select(Board.id).where(Board.id == number, Board.wake_at <= horizon)
    return session.scalar(query.with_for_update(skip_locked=True)) is not None


def run_due(match: Match, horizon: datetime) -> None:
    """Do what fell due by `horizon`, the time up to which all mail is known to have been read."""
    board = match.board
    if board.wake_at is None or board.wake_at > horizon:
        return
    if board.status == "paused":
        _end_pause(match)
        return
    deadlines.add_relay_wait(match)
    opening = board.opening
    _enforce_forfeits(match, horizon)
    if board.status != "active" or board.opening != opening:
        return
    if deadlines.closing_time(match) <= horizon:
        turns.run_now(match, at_deadline=True)
    elif board.deadline and board.deadline <= horizon:
        _begin_grace(match)
    elif board.remind_at and board.remind_at <= horizon:
        _remind(match)


def _end_pause(match: Match) -> None:
    most = spell_duration(int(deadlines.MOST_DELAY_BY_A_PLAYER.total_seconds()))
    news = f"The clock runs again, since a master who plays may hold up a rated game for {most} in all."
    put_on_record(match, news)
    deadlines.resume(match)
    turns.run_if_ready(match)
    notify(match, note("The board has resumed", news), with_deadline=True, holds_deadline=True)


def _enforce_forfeits(match: Match, horizon: datetime) -> None:
    late = [
        seat
        for seat in match.people_among(match.progress.waiting)
        if (moment := deadlines.forfeit_time(match, seat)) and moment <= horizon
    ]
    for seat in late:
        attendance.count_missed(match, seat)
    if late:
        seating.give_to_bots(match, late, "abandoned", departures.news_of(match, late, "run out of time"))


def _remind(match: Match) -> None:
    match.board.remind_at = None
    for seat in match.people_among(match.progress.waiting):
        report = report_for(match, seat, [Paragraph(_reminder_text(match, seat))], "reminder")
        post(match.context, seat_mail(match, seat, report, "reminder"))


def _reminder_text(match: Match, seat: Seat) -> str:
    if seat.sent_orders:
        return "A reminder: your orders so far count, but the turn is still waiting for you."
    warning = " Miss this turn too, and a bot takes your seat." * attendance.is_last_chance(match, seat)
    return f"A reminder: {_why_silent(match, seat)}.{warning}"


def _why_silent(match: Match, seat: Seat) -> str:
    if (tried := audit.last_try(match, seat)) is None:
        return "no orders have come from you"
    when = local_time(tried.at, shown_to(seat.account, match.board))
    return f"you have no orders in, since your mail of {when} {audit.in_words(tried)}"


def _begin_grace(match: Match) -> None:
    board = match.board
    if board.in_grace:
        return
    board.in_grace, board.remind_at = True, None
    for seat in deadlines.silent_seats(match):
        end = local_time(deadlines.closing_time(match), shown_to(seat.account, board))
        text = (
            f"The deadline for turn {board.turn} has passed, and {_why_silent(match, seat)}. Answer by {end}."
        )
        post(match.context, seat_mail(match, seat, note("Your orders are late", text), "notice"))
