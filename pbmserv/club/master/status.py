"""The master's `status`: who is ready and who is late. It holds no secret of a seat."""

from pbmserv.club.accounts import absences
from pbmserv.club.boards import audit
from pbmserv.club.boards.announcements import deadline_sentence
from pbmserv.club.boards.match import Match
from pbmserv.club.master.authority import Master
from pbmserv.club.zones import shown_to
from pbmserv.notices import Note, note
from pbmserv.prose.document import Bullets, Item
from pbmserv.prose.durations import spell_duration
from pbmserv.prose.words import counted, days_in_words, local_time
from pbmserv.store.tables import Seat


def status(master: Master) -> Note:
    match, board = master.match, master.match.board
    seats = board.seats if board.state is None else map(match.seat_called, match.names)
    return note(
        "The state of the board",
        f"{_summary(match)} It is {'rated' if board.rated else 'unrated'}.",
        *deadline_sentence(match, master.account),
        Bullets([Item(_seat_line(master, seat), seat.colour or None) for seat in seats]),
        f"Settings: {'; '.join(match.facts().terms)}.",
    )


def _summary(match: Match) -> str:
    board = match.board
    if board.status == "open":
        return f"Board {board.id} has {counted(board.seats_wanted - len(board.seats), 'free seat')}."
    if board.status == "over":
        return f"Board {board.id} is over. {board.ending}"
    return f"Board {board.id} is {board.status}, at turn {board.turn}."


def _seat_line(master: Master, seat: Seat) -> str:
    match = master.match
    name = match.name_of(seat)
    label = name if seat.colour in ("", name) else f"{name} ({seat.colour})"
    if match.board.status in ("open", "over"):
        return label
    if seat.colour not in match.progress.alive:
        return f"{label}: out"
    if not seat.is_human:
        return f"{label}: {seat.vacancy}, so a bot plays" if seat.vacancy else f"{label}: a bot"
    remarks = [_readiness(master, seat), *_days_away(master, seat)]
    if seat.wants_draw:
        remarks.append("for a draw")
    if seat.turns_missed_running:
        remarks.append(f"{counted(seat.turns_missed_running, 'turn')} missed running")
    if seat.seconds_used:
        remarks.append(f"{spell_duration(seat.seconds_used)} used in earlier turns")
    return f"{label}: {'; '.join(remarks)}"


def _readiness(master: Master, seat: Seat) -> str:
    match, progress = master.match, master.match.progress
    if seat.colour not in progress.waiting:
        return "ready" if seat.colour in progress.acting else "waits for its turn"
    if master.has_seat:
        return "not ready"
    if seat.sent_orders:
        return "has sent orders, but is not ready"
    if tried := audit.last_try(match, seat):
        when = local_time(tried.at, shown_to(master.account, match.board))
        return f"has no orders in, but a mail of {when} {audit.in_words(tried)}"
    return "has sent nothing"


def _days_away(master: Master, seat: Seat) -> list[str]:
    """None for a master who plays at an anonymous board, since he may know whose holiday that is."""
    match = master.match
    if seat.account is None or (match.hides_names and master.has_seat):
        return []
    trips = absences.to_come(match.context, seat.account)
    return [f"away {days_in_words(trip.first_day, trip.last_day)}" for trip in trips]
