"""Who met a deadline, and how much time each seat has used."""

from collections.abc import Sequence

from pbmserv.club.boards import audit, careers, deadlines
from pbmserv.club.boards.match import Match
from pbmserv.club.boards.settings import MISSED_TURNS_TO_ABANDON
from pbmserv.store.tables import AuditEntry, Seat


def take(match: Match, missed: Sequence[Seat]) -> None:
    """Note who met the turn's deadline and who missed it. One who sat down during it is not blamed."""
    acting = match.people_among(match.progress.acting)
    for seat in acting:
        used = _seconds_this_turn(match, seat)
        seat.seconds_used += used
        if seat.sent_orders:
            seat.deadlines_met += 1
        elif seat in missed and seat.joined_after_seconds is None:
            count_missed(match, seat)
            seat.turns_missed_running += 1
            seat.seconds_silent += used
    careers.add_attendance(match, acting)


def count_missed(match: Match, seat: Seat) -> None:
    seat.deadlines_missed += 1
    audit.record(match, seat, "missed")


def clock_out(match: Match, seat: Seat) -> None:
    """Charge a player who leaves in mid-turn for his time, so that leaving and coming back wins none."""
    if seat.colour in match.progress.acting:
        seat.seconds_used += _seconds_this_turn(match, seat)
    careers.add_attendance(match, [seat])


def absentees(match: Match) -> list[Seat]:
    """The people who have missed too many turns to keep their seats."""
    if match.settings.forfeittime or match.progress.winners is not None:
        return []
    people = match.people_among(match.progress.alive)
    return [seat for seat in people if seat.turns_missed_running >= MISSED_TURNS_TO_ABANDON]


def is_last_chance(match: Match, seat: Seat) -> bool:
    return not match.settings.forfeittime and seat.turns_missed_running == MISSED_TURNS_TO_ABANDON - 1


def is_out_of_time(match: Match, seat: Seat) -> bool:
    total = match.settings.totaltime
    return bool(total and seat.seconds_used >= total)


def missed_since(match: Match, turn: int) -> list[AuditEntry]:
    return [entry for entry in audit.entries(match, turn) if entry.outcome == "missed"]


def forgive_since(match: Match, turn: int) -> list[Seat]:
    """Take back the deadlines missed from this turn on. Returns the seats that it takes back from bots."""
    restored = []
    for entry in missed_since(match, turn):
        entry.outcome, seat = "forgiven", match.seat_called(entry.colour)
        is_holder = seat.account_id == entry.account_id
        if not (match.hides_names or match.board.private):
            career = careers.career_of(match.context, entry.account_id, match.board.game)
            career.deadlines_missed = max(0, career.deadlines_missed - 1)
        elif is_holder:
            seat.deadlines_missed = max(0, seat.deadlines_missed - 1)
        is_active = seat.account is not None and seat.account.status == "active" and not seat.unsubscribed
        if is_holder and is_active and seat.vacancy == "abandoned" and not is_out_of_time(match, seat):
            match.set_vacancy(seat, None)
            restored.append(seat)
    for seat in {*match.people_among(match.progress.acting), *restored}:
        seat.turns_missed_running = max(0, seat.turns_missed_running - 1)
        seat.seconds_silent = 0
    return restored


def withdraw_draw(match: Match) -> None:
    for seat in match.board.seats:
        seat.wants_draw = False


def _seconds_this_turn(match: Match, seat: Seat) -> int:
    until = deadlines.seconds_run(match) if seat.ready_after_seconds is None else seat.ready_after_seconds
    return max(0, until - (seat.joined_after_seconds or 0))
