"""People coming to and leaving a table. `join` and `resign` return what to tell whoever asked."""

from collections.abc import Sequence

from sqlalchemy import select

from pbmserv.club import budget
from pbmserv.club.boards import (
    attendance,
    deadlines,
    dealing,
    departures,
    endings,
    insiders,
    log,
    plans,
    rating,
    turns,
)
from pbmserv.club.boards.announcements import announce, put_on_record, report_for, seat_mail
from pbmserv.club.boards.match import Match, matches_of
from pbmserv.club.context import Context, PlayError
from pbmserv.club.post import post
from pbmserv.engine.teams import TEAMS
from pbmserv.prose.document import Paragraph
from pbmserv.prose.words import counted
from pbmserv.store.tables import Account, Board, Seat, Vacancy


def join(match: Match, account: Account) -> str:
    match.require_unfinished()
    own = match.seat_of(account)
    if own and not own.vacancy:
        raise PlayError(f"You already sit at board {match.board.id}.")
    if match.board.status == "open":
        return _join_open_table(match, account)
    if own:
        seat = _seat_to_return_to(match, own)
        news = f"{match.name_of(seat)} is back, and takes over from the bot."
    else:
        seat = _seat_for_newcomer(match, account)
        news = f"{_called(match, account.name)} takes over the seat of {match.name_of(seat)} from the bot."
    # Once a turn, and never for the seat's last holder, or leaving and joining would stall the board.
    gets_time = own is None and seat.opening_extended != match.board.opening
    hand_over(match, seat, account, gets_time)
    announce(match, "A seat has changed hands", news, skipping=account, with_deadline=True)
    return f"You now play {seat.colour} at {match.title}. Its report is on its way."


def has_room(match: Match) -> bool:
    """Whether one more who was invited can play: in a seat that was left, or by a new deal."""
    return match.board.status != "over" and (_has_vacancy(match) or dealing.can_deal_in(match))


def join_late(match: Match, account: Account) -> str:
    """Seat someone who was invited, and said yes after the start. The board must have room."""
    if _has_vacancy(match) or match.seat_of(account):
        return join(match, account)
    news = f"{_called(match, account.name)} has joined, so the board is dealt again. Earlier orders are void."
    # Like whoever answers last before the start, he must not be refused for the whole table's reports.
    with budget.never_refused(match.context):
        put_on_record(match, news)
        dealing.deal_again_with(match, account, news)
    return f"You are just in time: {match.title} is dealt again with you. Its report is on its way."


def _has_vacancy(match: Match) -> bool:
    return any(seat.vacancy and not seat.out_on_turn for seat in match.board.seats)


def hand_over(match: Match, seat: Seat, account: Account, gets_time: bool = True) -> None:
    """Give a seat to a player, and send him its report. Every earlier token of the seat stops working."""
    if seat.account is not account:
        _change_holder(match, seat, account)
    elif attendance.is_out_of_time(match, seat):
        raise PlayError("That seat has used all the time that this board allows. Its master can allow more.")
    match.set_vacancy(seat, None)
    seat.wants_draw, seat.unsubscribed = False, False
    seat.tenure += 1
    plans.drop(seat)
    seat.turns_missed_running = seat.seconds_silent = 0
    if gets_time:
        deadlines.give_time_to_newcomer(match, seat)
    seat.joined_after_seconds = deadlines.seconds_run(match)
    report = report_for(match, seat, [Paragraph(f"You now play {seat.colour}.")])
    holds_deadline = gets_time and seat.colour in match.progress.waiting
    post(match.context, seat_mail(match, seat, report, "report", holds_deadline))


def resign(match: Match, seat: Seat) -> str:
    with budget.never_refused(match.context):
        return _resign(match, seat)


def _resign(match: Match, seat: Seat) -> str:
    match.require_unfinished()
    if match.board.status == "open":
        leave_open_table(match, seat, f"{_called(match, seat.name)} has left the table.")
        return f"You have left {match.title}."
    if seat.colour not in match.progress.alive:
        raise PlayError(f"You are already out of the game at board {match.board.id}.")
    if not (match.board.arranged_by or _has_had_a_turn(match, seat)):
        return _decline(match, seat)
    give_to_bots(match, [seat], "resigned", departures.news_of(match, [seat], "resigned"), seat.account)
    return f"You have resigned from {match.title}."


def leave_all(context: Context, account: Account) -> None:
    for match in matches_of(context, account):
        seat = match.seat_held_by(account)
        if match.board.status == "open" or seat.colour in match.progress.alive:
            resign(match, seat)
    # Or the players would go on writing to a master who is gone.
    led = select(Board).where(Board.master_id == account.id, Board.status != "over")
    for board in context.session.scalars(led.order_by(Board.id).with_for_update(of=Board)).unique():
        board.master = None


def give_to_bots(
    match: Match, seats: Sequence[Seat], vacancy: Vacancy, news: str, skipping: Account | None = None
) -> None:
    """Hand seats to bots in mid-turn. That may end the game, or let the turn run."""
    for seat in seats:
        attendance.clock_out(match, seat)
    with departures.leaving(match, seats, vacancy, news, skipping):
        if not endings.finish_if_decided(match):
            turns.run_if_ready(match)


def leave_open_table(match: Match, seat: Seat, news: str) -> None:
    match.board.seats.remove(seat)
    if match.people:
        announce(match, "A player has left", f"{news} {_seats_to_fill(match)}")
    else:
        endings.finish(match, (), f"{news} Nobody is left.")


def _join_open_table(match: Match, account: Account) -> str:
    dealing.add_seats(match, [account])
    if len(match.board.seats) == match.board.seats_wanted:
        dealing.deal(match)
        return f"You took the last seat, and {match.title} has begun. Its first report is on its way."
    news = f"{_called(match, account.name)} has joined the table. {_seats_to_fill(match)}"
    announce(match, "A player has joined", news, skipping=account)
    return f"You have a seat at {match.title}. {_seats_to_fill(match)}"


def _seats_to_fill(match: Match) -> str:
    free = match.board.seats_wanted - len(match.board.seats)
    teams = " Its teams are filled one by one, in the order of joining." * (TEAMS.name in match.board.options)
    return f"It starts when {counted(free, 'more player has', 'more players have')} joined.{teams}"


def _seat_to_return_to(match: Match, own: Seat) -> Seat:
    if own.vacancy == "ejected":
        raise PlayError("You were ejected from this board. Only its master can seat you again.")
    if own.colour not in match.progress.alive:
        raise PlayError("Your seat has been knocked out of the game since you left it.")
    return own


def _seat_for_newcomer(match: Match, account: Account) -> Seat:
    if insiders.is_insider(match, account):
        raise PlayError("You, or someone who shares your address, has had a part in this board. Try another.")
    for seat in match.board.seats:
        if seat.vacancy and seat.colour in match.progress.alive:
            return seat
    raise PlayError(f'Board {match.board.id} has no free seat. "{match.board.game} games" lists any that do.')


def _change_holder(match: Match, seat: Seat, account: Account) -> None:
    if seat.account:
        insiders.add(match, seat.account, seat.colour)
    if not seat.vacancy:
        seat.starter_id = None
    seat.account, seat.account_id, seat.name = account, account.id, account.name
    seat.seconds_used = seat.deadlines_met = seat.deadlines_missed = 0
    seat.orders_written_at, seat.knows_orders = None, False


def _has_had_a_turn(match: Match, seat: Seat) -> bool:
    """Whether the seat has played a whole turn. Where players take turns, its first may not be turn 1."""
    earlier = (
        log.starting_position(match.context.session, match.board, turn) for turn in range(1, match.board.turn)
    )
    return any(seat.colour in match.rules.progress(match.load(stored)).acting for stored in earlier if stored)


def _decline(match: Match, seat: Seat) -> str:
    declined = f"{_called(match, seat.name)} has declined"
    if match.progress.teams and len(match.people) > 1:
        # He is not rated, as he would not be if the board were dealt again.
        seat.starter_id = None
        match.board.rated &= rating.has_rivals(match)
        news = f"{declined}. The teams must stay equal, so the board is not dealt again."
        give_to_bots(match, [seat], "resigned", news, seat.account)
        return f"You have declined {match.title}. The teams must stay equal, so a bot takes your seat."
    seat.vacancy = "resigned"
    if len(match.board.seats) <= dealing.FEWEST_SEATS or not match.people:
        endings.finish(match, (), f"{declined}, so the board is cancelled.")
        return f"You have declined {match.title}, and it is cancelled."
    news = f"{declined}, so the board is dealt again. Earlier orders are void."
    put_on_record(match, news)
    dealing.deal_again_without(match, seat, news)
    return f"You have declined {match.title}, and it is dealt again without you."


def _called(match: Match, name: str) -> str:
    """A userid to begin a sentence with, or "A player" on an anonymous board."""
    return "A player" if match.hides_names else name
