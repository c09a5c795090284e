"""The ways in which a game ends."""

from collections.abc import Sequence

from pbmserv.club.boards import careers, log, plans, rating, sides
from pbmserv.club.boards.announcements import notify, send_reports
from pbmserv.club.boards.match import Match
from pbmserv.engine.teams import sides_of
from pbmserv.engine.view import PlayerId
from pbmserv.notices import note
from pbmserv.prose.words import listed
from pbmserv.store.tables import Seat

NO_WINNER = "There is no winner."


def finish(
    match: Match,
    winners: Sequence[PlayerId],
    cause: str = "",
    news: Sequence[str] = (),
    conceding: Sequence[Seat] = (),
) -> None:
    board = match.board
    board.status, board.ended_at, board.winners = "over", match.context.now, list(winners)
    board.deadline = board.remind_at = board.paused_at = None
    plans.drop(*board.seats)
    board.ending = f"{cause} {_result(match, winners)}".strip()
    match.record(log.End(*match.stamp(), tuple(winners), board.ending))
    careers.add_attendance(match, board.seats)
    was_rated = board.rated
    if changes := rating.rate(match, conceding):
        told = (f"The rating of {name} was {before}, and is now {after}." for name, before, after in changes)
        news = [*news, " ".join(told)]
    if was_rated and winners and not board.rated:
        news = [*news, "This game changes no rating: too few people took part, or too few turns were played."]
    if board.state is None:
        notify(match, note("The table is closed", board.ending))
    else:
        send_reports(match, news)


def finish_if_decided(match: Match, news: Sequence[str] = ()) -> bool:
    """End the game if the rules or a vote have decided it, or only bots are left. True if it is over."""
    people = match.people_among(match.progress.alive)
    if match.progress.winners is not None:
        finish(match, match.progress.winners, news=news)
    elif not people and len(match.progress.alive) > 1:
        finish(match, (), "No person is left in the game.", news)
    elif match.board.arranged_by == "ladder" and len(people) == 1:
        finish(match, [people[0].colour], "No other person is left to play.", news)
    elif people and all(seat.wants_draw for seat in sides.voters(match)):
        is_draw = sides.are_opposed(match, sides.voters(match))
        cause = "The players agreed to end the game." if is_draw else "No other person is left to play."
        finish(match, sides.sharing_a_draw(match), cause, news)
    return match.board.status == "over"


def _result(match: Match, winners: Sequence[PlayerId]) -> str:
    if not winners:
        return NO_WINNER
    names = {
        seat.colour: f"the bot in {seat.name}'s seat" if seat.vacancy else seat.name
        for seat in match.board.seats
    }
    first, *others = (
        listed(names[colour] for colour in side) for side in sides_of(match.progress.teams, winners)
    )
    if not match.progress.teams:
        result = f"{listed([first, *others])} {'draw' if others else 'wins'}."
    else:
        result = f"{first} draw with {', and with '.join(others)}." if others else f"{first} win as a team."
    return result.replace("the", "The", 1) if result.startswith("the bot ") else result
