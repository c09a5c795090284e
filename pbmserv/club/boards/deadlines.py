"""When a turn is due, what holds it, and when its board next needs attention."""

from datetime import datetime, timedelta

from pbmserv.club import calendar
from pbmserv.club.accounts import absences
from pbmserv.club.boards import arranged, game_clock, relay_waits
from pbmserv.club.boards.match import Match, matches_of
from pbmserv.club.context import Context
from pbmserv.store.tables import Account, Board, Seat

TIME_FOR_A_NEWCOMER = timedelta(days=1)
# All the pauses and extensions of a master who has a rating to lose.
MOST_DELAY_BY_A_PLAYER = timedelta(days=14)


def start_clock(match: Match, opened: datetime | None = None) -> bool:
    """Set the deadline of a turn that opens now, or at `opened`. True if an absence holds it."""
    board, settings, now = match.board, match.settings, opened or match.context.now
    usual, deadline = _usual_deadline(match, now), deadline_if_opened(match, now)
    length = usual - now
    nag_after = length * 2 / 3
    if settings.nagtime and timedelta(seconds=settings.nagtime) < length:
        nag_after = timedelta(seconds=settings.nagtime)
    board.deadline, board.clock_started, board.deadline_set_at = deadline, deadline - length, now
    board.remind_at = None if settings.nagtime == 0 else board.clock_started + nag_after
    board.in_grace, board.relay_seconds_added = False, 0
    _count_pause(match)
    board.paused_at = now if board.status == "paused" else None
    return deadline != usual


def deadline_if_opened(match: Match, opened: datetime) -> datetime:
    usual = _usual_deadline(match, opened)
    return usual if match.progress.seconds_allowed else _after_absences(match, usual)


def turn_length(match: Match) -> timedelta:
    """The time that a turn is stated to have, by the game's own clock or else the board's settings."""
    return timedelta(seconds=match.progress.seconds_allowed or match.settings.deadline)


def postpone(match: Match, delay: timedelta) -> None:
    """Move the deadline, and with it the reminder and the players' clocks."""
    board = match.board
    if board.deadline and board.clock_started:
        board.deadline += delay
        board.deadline_set_at = match.context.now
        board.clock_started += max(delay, timedelta())
        board.remind_at = board.remind_at and board.remind_at + delay
        board.in_grace = board.in_grace and time_left(match) <= timedelta()
        game_clock.give_back(match, delay)


def give_time_to_newcomer(match: Match, seat: Seat) -> None:
    """Put the deadline off for whoever takes a seat that is to play, if less than a day or a turn is left."""
    lacking = min(turn_length(match), TIME_FOR_A_NEWCOMER) - time_left(match)
    if lacking > timedelta() and seat.colour in match.progress.acting:
        postpone(match, lacking)
        seat.opening_extended = match.board.opening


def give_time_to_send_again(match: Match) -> None:
    """For a board that the server's own fault pauses. Orders that would run at once are refused meanwhile."""
    left = closing_time(match) - match.context.now
    lacking = min(turn_length(match), TIME_FOR_A_NEWCOMER) - left
    if min(left, lacking) > timedelta() and not match.progress.simultaneous:
        postpone(match, lacking)


def pause(match: Match, by_player: bool = False) -> None:
    board = match.board
    board.status, board.paused_at, board.paused_by_player = "paused", match.context.now, by_player


def delay_left(match: Match) -> timedelta:
    """How much longer a master who plays may hold the game up."""
    end = end_of_pause(match.board)
    used = timedelta(seconds=match.board.seconds_delayed)
    return max(timedelta(), end - match.context.now if end else MOST_DELAY_BY_A_PLAYER - used)


def end_of_pause(board: Board) -> datetime | None:
    """When the clock starts again by itself, if a master who plays has stopped it."""
    if board.paused_at is None or not board.paused_by_player:
        return None
    return board.paused_at + MOST_DELAY_BY_A_PLAYER - timedelta(seconds=board.seconds_delayed)


def _count_pause(match: Match) -> None:
    if end_of_pause(match.board):
        match.board.seconds_delayed = int((MOST_DELAY_BY_A_PLAYER - delay_left(match)).total_seconds())


def resume(match: Match) -> None:
    """Start a paused board again, with the time that was left."""
    board, now = match.board, match.context.now
    _count_pause(match)
    paused_at, board.paused_at = board.paused_at or now, None
    board.status, board.paused_by_player = "active", False
    # What mail waited during the pause is given back with the pause, and not again.
    waited = relay_waits.seconds_by(match, now) - relay_waits.seconds_by(match, paused_at)
    board.relay_seconds_added += max(0, waited)
    postpone(match, now - paused_at)


def time_left(match: Match) -> timedelta:
    """The time until the deadline; below zero once it has passed."""
    board, now = match.board, match.context.now
    return (board.deadline or now) - (board.paused_at or now)


def seconds_run(match: Match) -> int:
    """How much of this turn counts against a seat. Time past the deadline is the server's."""
    board = match.board
    if board.clock_started is None or board.deadline is None:
        return 0
    end = min(board.paused_at or match.context.now, board.deadline + timedelta(seconds=match.settings.grace))
    return max(0, int((end - board.clock_started).total_seconds()))


def silent_seats(match: Match) -> list[Seat]:
    return [seat for seat in match.people_among(match.progress.waiting) if not seat.sent_orders]


def closing_time(match: Match) -> datetime:
    """When the turn runs at the latest: its deadline, plus the grace if a seat has sent nothing."""
    deadline = match.board.deadline or match.context.now
    return deadline + timedelta(seconds=match.settings.grace if silent_seats(match) else 0)


def forfeit_time(match: Match, seat: Seat) -> datetime | None:
    """When a waiting seat runs out of `--forfeittime` or `--totaltime`, if it does so in this turn."""
    settings, left = match.settings, []
    if settings.forfeittime and not seat.sent_orders:
        left.append(settings.forfeittime - seat.seconds_silent)
    if settings.totaltime:
        left.append(settings.totaltime - seat.seconds_used)
    if not left or match.board.clock_started is None:
        return None
    moment = match.board.clock_started + timedelta(seconds=min(left) + (seat.joined_after_seconds or 0))
    return moment if moment <= closing_time(match) else None


def set_wake_times(context: Context) -> None:
    """Derive `wake_at`, which is all that a tick looks at, for each board that a transaction has locked."""
    for board in context.locked.values():
        board.wake_at = _wake_time(Match(context, board)) if board.status == "active" else end_of_pause(board)
        arranged.mark(context.session, board)
    context.locked.clear()


def _wake_time(match: Match) -> datetime:
    loss = first_loss(match)
    return min(loss, match.board.remind_at or loss)


def first_loss(match: Match) -> datetime:
    """When time next runs out for someone: the deadline, the end of grace, or a forfeit."""
    board, settings = match.board, match.settings
    moments = [closing_time(match) if board.in_grace else board.deadline]
    if settings.forfeittime or settings.totaltime:
        moments += [forfeit_time(match, seat) for seat in match.people_among(match.progress.waiting)]
    return min(moment for moment in moments if moment)


def running_for(context: Context, account: Account) -> list[datetime]:
    """The deadlines of the turns that this player now has to play."""
    return [
        match.board.deadline
        for match in matches_of(context, account)
        if match.board.deadline and match.seat_held_by(account).colour in match.progress.acting
    ]


def add_relay_wait(match: Match) -> None:
    """Give the players back the time for which mail that they need has waited to leave."""
    board = match.board
    owed = relay_waits.seconds_by(match, match.context.now) - board.relay_seconds_added
    if owed > 0:
        board.relay_seconds_added += owed
        postpone(match, timedelta(seconds=owed))


def _usual_deadline(match: Match, opened: datetime) -> datetime:
    settings, length = match.settings, turn_length(match)
    if match.progress.seconds_allowed:
        return opened + length
    return calendar.end_of_turn(opened, length, settings.at, settings.days, settings.zone)


def _after_absences(match: Match, deadline: datetime) -> datetime:
    settings = match.settings
    acting = [seat.account for seat in match.people_among(match.progress.acting) if seat.account]
    for start, end in sorted(absences.spans_held(match.context, acting)):
        if start <= deadline < end:
            deadline = calendar.round_up(end, settings.at, settings.days, settings.zone)
    return deadline
