"""Seats that pass from a person to a bot, and how that is announced."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from pbmserv.club.boards import attendance, plans, sides
from pbmserv.club.boards.announcements import notify, put_on_record
from pbmserv.club.boards.match import Match
from pbmserv.club.post import OutgoingMail, post
from pbmserv.notices import note
from pbmserv.prose.words import listed
from pbmserv.store.tables import Account, Seat, Vacancy


@contextmanager
def leaving(
    match: Match, seats: Sequence[Seat], vacancy: Vacancy, news: str, skipping: Account | None = None
) -> Iterator[None]:
    """Vacate seats, let the `with` block play on, and only then tell the table, as the game may be over."""
    put_on_record(match, news)
    for seat in seats:
        match.set_vacancy(seat, vacancy)
        seat.wants_draw = False
        seat.tenure += 1
        plans.drop(seat)
    if last_person_news(match):
        # An offer of a draw must not turn into a claim to have won.
        attendance.withdraw_draw(match)
    yield
    if match.board.status == "over":
        notify(match, note("A player has left", news), skipping, told_apart=[s.account for s in seats])
    else:
        _tell_table(match, seats, news, skipping)
    for seat in seats:
        if seat.account is not skipping and not seat.unsubscribed:
            _tell_leaver(match, seat, news)


def news_of(match: Match, seats: Sequence[Seat], deed: str) -> str:
    """The news of a departure, such as `ann and bob have resigned.`"""
    return f"{listed(map(match.name_of, seats))} {'has' if len(seats) == 1 else 'have'} {deed}."


def last_person_news(match: Match) -> list[str]:
    """A sentence for the table if only one side's people are left among bots; else an empty list."""
    people = sides.voters(match)
    is_playing = match.progress.winners is None and match.people_among(match.progress.alive)
    if not is_playing or sides.are_opposed(match, people):
        return []
    name = listed(map(match.name_of, people))
    if len(people) > 1:
        return [f"{name} are the last people playing, and may play on, or agree to win now with PROPOSE."]
    return [f"{name} is the last person playing, and may play on, or end the game as winner with PROPOSE."]


def _tell_table(match: Match, seats: Sequence[Seat], news: str, skipping: Account | None) -> None:
    names = listed(map(match.name_of, seats))
    stand_in = (
        f'A bot plays for {names} until someone takes over with "{match.board.game} join {match.board.id}".'
    )
    notify(match, note(f"A bot now plays for {names}", news, stand_in, *last_person_news(match)), skipping)


def _tell_leaver(match: Match, seat: Seat, news: str) -> None:
    if match.board.status == "over":
        notice = note("You have lost your seat", news, f"You are out of {match.title}, which is now over.")
        post(match.context, OutgoingMail(notice, "notice", seat.account, match.board))
        return
    paragraphs = [news, f"A bot now plays your seat at {match.title}."]
    if seat.vacancy == "abandoned" and not attendance.is_out_of_time(match, seat):
        paragraphs.append('To take it back, answer this mail with "I am back".')
    notice = note("A bot now plays your seat", *paragraphs)
    post(match.context, OutgoingMail(notice, "notice", seat.account, match.board))
