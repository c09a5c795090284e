"""Who is in a season: its players and reserves, and how they leave it and step in.

Each has his invitation, which says what his part is.
"""

from collections import Counter

from pbmserv.club import budget
from pbmserv.club.boards import attendance, insiders, seating
from pbmserv.club.boards.announcements import announce
from pbmserv.club.boards.match import Match, find_match
from pbmserv.club.boards.settings import MISSED_TURNS_TO_ABANDON
from pbmserv.club.context import Context, PlayError
from pbmserv.club.master import powers
from pbmserv.club.master.authority import Master
from pbmserv.club.seasons import finding, ladder, scoring, terms, wording
from pbmserv.store.tables import Account, Invitation, Part, Score, Season, Seat

TAKING_PART: tuple[Part, ...] = ("player", "reserve")


def entry_of(season: Season, account: Account) -> Invitation | None:
    return next((each for each in season.offer.invitations if each.account_id == account.id), None)


def takes_part(entry: Invitation | None) -> bool:
    return bool(entry and entry.status == "yes" and entry.part in TAKING_PART)


def those(season: Season, *parts: Part) -> list[Account]:
    """The members who have said yes and have one of these parts, in the order named."""
    entries = (each for each in season.offer.invitations if each.status == "yes" and each.part in parts)
    return [each.account for each in entries if each.account and each.account.status == "active"]


def call_up_reserves(season: Season) -> None:
    """Fill the places that are empty as a round begins."""
    free = season.places - len(those(season, "player"))
    for account in those(season, "reserve")[: max(0, free)]:
        _set_part(season, account, "player")


def withdraw(context: Context, season: Season, account: Account) -> None:
    """He resigns his board of this round, and keeps his points."""
    entry = entry_of(season, account)
    assert entry is not None, "only one who was asked can leave"
    if season.round:
        entry.part = "withdrawn"
    else:
        entry.status = "no"
    match = board_of(context, season, account)
    if match and (seat := _living_seat(match, account)) and seat.is_human:
        seating.resign(match, seat)


def remove(context: Context, season: Season, organiser: Account, account: Account) -> None:
    _set_part(season, account, "removed")
    match = board_of(context, season, account)
    if match and (seat := _living_seat(match, account)) and seat.is_human:
        powers.eject(Master(match, organiser), seat.colour)


def stop_dealing_in(context: Context, account: Account, match: Match | None) -> None:
    """Take someone who wants no more mail out of what brought him this board or, with none, of everything."""
    if match is None or match.board.arranged_by == "ladder":
        ladder.leave(context, account, match.board.game if match else None)
    seasons = [finding.of_board(context, match.board.id)] if match else finding.of_player(context, account)
    for season in filter(None, seasons):
        entry = entry_of(finding.lock(context, season), account)
        if takes_part(entry):
            withdraw(context, season, account)
        if entry and entry.part in ("withdrawn", "vanished"):
            # So that he is spared even the final table.
            entry.status = "no"


def let_in(context: Context, season: Season, entry: Invitation) -> str:
    """Take the yes of someone who is late, or had left. Returns what to tell him."""
    assert entry.account is not None, "a season has no bots"
    if season.is_over:
        raise PlayError(f"The season {season.name} is over.")
    if entry.part == "removed":
        raise PlayError(f"The organiser has taken you out of {season.name}, and only he can put you back.")
    entry.status = "yes"
    if entry.part != "reserve":
        entry.part = "player"
    fill_seats(context, season)
    if (match := board_of(context, season, entry.account)) and (seat := _living_seat(match, entry.account)):
        if seat.vacancy in ("resigned", "abandoned") and not attendance.is_out_of_time(match, seat):
            return seating.join(match, entry.account)
        if seat.is_human:
            return f"You play at {match.title}. Its report comes in another mail: answer that one to play."
    return wording.outlook(season, entry.part == "reserve")


def require_free_to_stand_in(match: Match, account: Account) -> None:
    """With a second seat he could play against his rivals, at no cost to his own points."""
    season = finding.of_board(match.context, match.board.id)
    own = season and match.context.session.get(Score, (season.id, season.round, account.id))
    if own and own.board_id != match.board.id:
        raise PlayError(
            "You have a board in this round of the season already, and cannot take a second seat."
        )


def board_of(context: Context, season: Season, account: Account) -> Match | None:
    """His board in this round."""
    score = context.session.get(Score, (season.id, season.round, account.id))
    return find_match(context, score.board_id) if score else None


def _living_seat(match: Match, account: Account) -> Seat | None:
    seat = match.seat_of(account)
    return seat if seat and match.board.status != "over" and seat.colour in match.progress.alive else None


def note_leavers(season: Season, match: Match, players: list[int]) -> None:
    """Take out of the season those of a board's players who vanished. To resign one board is not to leave."""
    missed = Counter(entry.account_id for entry in attendance.missed_since(match, 0))
    for entry in season.offer.invitations:
        if not (entry.account and entry.account.id in players):
            continue
        seat = match.seat_of(entry.account)
        # Someone else may have taken his seat since.
        has_vanished = (
            seat.vacancy == "abandoned" if seat else missed[entry.account.id] >= MISSED_TURNS_TO_ABANDON
        )
        if seat and seat.vacancy == "ejected":
            entry.part = "removed"
        elif seat and seat.is_human and seat.colour in match.progress.alive:
            # If he had left, he has taken his seat back.
            entry.part = "player"
        elif has_vanished and entry.part == "player":
            entry.part = "vanished"
            wording.tell(match.context, season, entry.account, wording.vanished(season, match))


def fill_seats(context: Context, season: Season) -> None:
    """Give each seat that a bot has taken to someone who has no board in this round. But not in a final."""
    scores = scoring.scores_of(context, season, season.round)
    seated = {score.account_id for score in scores}
    spare = [each for part in TAKING_PART for each in those(season, part) if each.id not in seated]
    if not spare or terms.format_of(season.offer).is_final(season.round):
        return
    for number in scoring.by_board(score for score in scores if score.points is None):
        match = find_match(context, number) if spare else None
        if match and match.board.status != "over":
            with budget.at_clubs_cost(context):
                _fill_board(season, match, spare)


def _fill_board(season: Season, match: Match, spare: list[Account]) -> None:
    for seat in match.board.seats:
        if not (seat.vacancy and seat.account_id and seat.colour in match.progress.alive):
            continue
        if reserve := next((each for each in spare if not insiders.is_insider(match, each)), None):
            spare.remove(reserve)
            note_leavers(season, match, [seat.account_id])
            _set_part(season, reserve, "player")
            scoring.enter(season, match, reserve.id)
            who = "A reserve" if match.hides_names else f"{reserve.name}, a reserve,"
            news = f"{who} takes over the seat of {match.name_of(seat)} from the bot."
            wording.tell(match.context, season, reserve, wording.called_up(season, match))
            seating.hand_over(match, seat, reserve)
            announce(match, "A seat has changed hands", news, skipping=reserve, with_deadline=True)


def _set_part(season: Season, account: Account, part: Part) -> None:
    if entry := entry_of(season, account):
        entry.part = part
