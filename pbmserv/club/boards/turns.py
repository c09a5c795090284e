"""Opening and closing turns. `news` heads the reports of the turn that opens."""

from collections.abc import Sequence

from pbmserv.club.boards import (
    attendance,
    audit,
    bots,
    deadlines,
    departures,
    endings,
    game_clock,
    log,
    orders,
)
from pbmserv.club.boards.announcements import Lapsed, send_reports, those_reached
from pbmserv.club.boards.match import Match
from pbmserv.club.boards.settings import MISSED_TURNS_TO_ABANDON
from pbmserv.prose.words import listed
from pbmserv.store.tables import Seat


def open_turn(match: Match, news: Sequence[str] = (), lapsed: Lapsed | None = None) -> None:
    """Start a turn's clock and send its reports, or end a decided game. Earlier tokens for orders expire."""
    match.board.opening += 1
    for seat in match.board.seats:
        seat.sent_orders, seat.before_last_mail = False, None
        seat.orders_written_at = seat.ready_after_seconds = seat.joined_after_seconds = None
    if endings.finish_if_decided(match, news):
        return
    if deadlines.start_clock(match):
        news = [*news, "This deadline is later than usual, because a player is away."]
    given = {seat.colour: orders.give_planned(match, seat) for seat in match.people if seat.plans}
    send_reports(match, news, opened_with=given, lapsed=lapsed)


def run_if_ready(match: Match) -> None:
    """Run turns until a person is awaited. Call it after whatever may leave a board waiting for nobody."""
    while match.board.status == "active" and not match.people_among(match.progress.waiting):
        if match.context.is_in_a_queue and bots.have_to_think(match):
            match.board.waits_for_bots = True
            return
        open_turn(match, _close(match, at_deadline=False))


def run_now(match: Match, at_deadline: bool) -> None:
    """Run the turn with whatever orders stand. Only a deadline counts against those who sent none."""
    lapsed = {seat.colour: audit.unmended(match, seat) for seat in match.people_among(match.progress.waiting)}
    news = _close(match, at_deadline)
    absentees = attendance.absentees(match) if at_deadline else []
    if absentees:
        cause = departures.news_of(match, absentees, f"missed {MISSED_TURNS_TO_ABANDON} turns running")
        with departures.leaving(match, absentees, "abandoned", cause):
            open_and_run(match, news, lapsed)
    else:
        open_and_run(match, news, lapsed)


def open_and_run(match: Match, news: Sequence[str], lapsed: Lapsed | None = None) -> None:
    """Open a turn, and go on past those that only bots play."""
    open_turn(match, news, lapsed)
    run_if_ready(match)


def note_eliminations(match: Match, turn: int | None = None) -> list[Seat]:
    """Mark who is out, or back by a rollback. Returns who went out in `turn`, by default the open one."""
    alive = match.progress.alive
    fallen = [seat for seat in match.board.seats if seat.colour not in alive and seat.out_on_turn is None]
    revived = [seat for seat in match.board.seats if seat.colour in alive and seat.out_on_turn is not None]
    for seat in fallen:
        seat.out_on_turn = turn or match.board.turn
    for seat in revived:
        seat.out_on_turn, seat.unsubscribed = None, False
    if fallen or revived:
        # A draw that was offered to one table is not offered to another.
        attendance.withdraw_draw(match)
    return fallen


def _close(match: Match, at_deadline: bool) -> list[str]:
    """Take attendance, let the bots play and have the rules resolve the turn. Returns its news."""
    match.fetch_accounts()
    turn, silent = match.board.turn, deadlines.silent_seats(match)
    attendance.take(match, missed=those_reached(match, silent) if at_deadline else [])
    game_clock.run_again(match)
    orders.let_bots_play(match)
    stamp = match.stamp()
    with match.dice() as dice:
        state = match.rules.close(match.state, dice, match.context.now)
    match.record(log.Close(*stamp, match.rules.revision, match.save(state)))
    news = [f"No orders came from {listed(map(match.name_of, silent))} for turn {turn}."] if silent else []
    if any(seat.is_human for seat in note_eliminations(match, turn)):
        news += departures.last_person_news(match)
    return news
