"""Players' words to each other, at a board or between accounts."""

from collections.abc import Sequence

from pbmserv.club import kept_press
from pbmserv.club.boards.match import Match
from pbmserv.club.context import Context, PlayError
from pbmserv.club.post import OutgoingMail, post
from pbmserv.club.tokens import TokenClaims
from pbmserv.engine.teams import mates_of
from pbmserv.notices import Note, note
from pbmserv.prose.document import SmallPrint, Verbatim
from pbmserv.prose.words import listed
from pbmserv.store.tables import Account, Seat

LONGEST_MESSAGE = 20_000
WHOLE_TABLE = "all"
OWN_TEAM = "team"
MASTER = "master"
# How a press mail begins and ends, by which it is known in an answer.
TITLE = "New press from "
LAST_WORD = "instead."


def quoted(text: str) -> Verbatim:
    if not text.strip():
        raise PlayError("The message is empty, so nothing was sent. Write it at the top of the mail.")
    if len(text) > LONGEST_MESSAGE:
        raise PlayError(f"A message has at most {LONGEST_MESSAGE:,} characters. Send it in parts.")
    return Verbatim(text.strip("\n").split("\n"))


def send_press(match: Match, author: Seat, names: Sequence[str], text: str) -> str:
    """Send press to the seats so named, his team, the master or the whole table. Returns what to tell him."""
    master = match.board.master
    for_master = {MASTER, *([master.name] if master and not match.seat_of(master) else [])}
    others = [name for name in names if name.lower() not in for_master]
    if len(others) == len(names):
        return _to_players(match, author, names, text)
    told = [_to_players(match, author, others, text)] if others else []
    return " ".join([*told, _to_master(match, author, text)])


def answer_as_master(match: Match, master: Account, recipient_id: int, text: str) -> str:
    """Send a master's answer to the player who wrote to her. Returns what to tell her."""
    seat = next((seat for seat in match.people if seat.account_id == recipient_id), None)
    if seat is None:
        raise PlayError("The player who wrote to you has left the table, so nothing was sent.")
    notice = _press("the master", "you", text, "the master alone")
    post(
        match.context,
        OutgoingMail(notice, "press", seat.account, match.board, TokenClaims("press", {"to": MASTER})),
    )
    kept_press.keep(match, MASTER, [match.name_of(seat)], text, [seat.account, master])
    return f"Your press went to {match.name_of(seat)}."


def _to_master(match: Match, author: Seat, text: str) -> str:
    """It goes whatever press the board allows."""
    if (master := match.board.master) is None:
        raise PlayError("This board has no master.")
    name = match.name_of(author)
    notice = _press(
        name, "you as the master", text, f'{name} alone. An action in it, such as "pause", is carried out'
    )
    claims = TokenClaims("press", {"to": author.account_id, "as_master": True})
    post(match.context, OutgoingMail(notice, "press", master, match.board, claims))
    kept_press.keep(match, name, [MASTER], text, [author.account, master])
    return "Your press went to the master."


def _press(author: str, audience: str, text: str, back_to: str) -> Note:
    return note(
        f"{TITLE}{author}",
        f"From {author}, to {audience}:",
        quoted(text),
        SmallPrint(
            f"An answer to this mail goes to {back_to}. For orders, answer the board's report {LAST_WORD}"
        ),
    )


def _to_players(match: Match, author: Seat, names: Sequence[str], text: str) -> str:
    to_table = WHOLE_TABLE in (name.lower() for name in names)
    if match.board.status == "open":
        raise PlayError("Press opens when the game begins.")
    if match.settings.press == "none":
        raise PlayError("This board allows no press.")
    to_team = bool(match.progress.teams) and {name.lower() for name in names} == {OWN_TEAM}
    if match.settings.press == "public" and not (to_table or to_team):
        raise PlayError('This board allows press only to the whole table: write "PRESS all", or use "chat".')
    recipients = _recipients(match, author, None if to_table else names)
    name = match.name_of(author)
    audience = "the table" if to_table else listed(map(match.name_of, recipients))
    if to_team:
        audience = f"your team ({audience})"
    back_to = "the whole table" if to_table else "your team" if to_team else f"{name} alone"
    notice = _press(name, audience, text, back_to)
    claims = TokenClaims("press", {"to": None if to_table else OWN_TEAM if to_team else author.account_id})
    for recipient in recipients:
        if not recipient.unsubscribed:
            post(match.context, OutgoingMail(notice, "press", recipient.account, match.board, claims))
    master = match.board.master
    if to_table and master and not any(seat.account is master for seat in match.people):
        copy = note(notice.subject, *notice.blocks[:-1])
        post(match.context, OutgoingMail(copy, "press", master, match.board))
    to = [WHOLE_TABLE] if to_table else [OWN_TEAM] if to_team else list(map(match.name_of, recipients))
    kept_press.keep(match, name, to, text, (seat.account for seat in (author, *recipients)))
    return f"Your press went to {audience}."


def _recipients(match: Match, author: Seat, names: Sequence[str] | None) -> list[Seat]:
    if names is None:
        return [seat for seat in match.people if seat is not author]
    if not names:
        raise PlayError(f'Say who it is for: {listed(match.names.values(), "or")}, or "{WHOLE_TABLE}".')
    recipients = list(dict.fromkeys(seat for name in names for seat in _seats_called(match, author, name)))
    for seat in recipients:
        if not seat.person:
            raise PlayError(f"A bot plays {match.name_of(seat)}, and reads no press.")
    return recipients


def _seats_called(match: Match, author: Seat, name: str) -> list[Seat]:
    teams = match.progress.teams
    if name.lower() != OWN_TEAM or (OWN_TEAM in match.names.values() and not teams):
        return [match.seat_called(name)]
    if not teams:
        raise PlayError(f'This board has no teams. Name a player, or "{WHOLE_TABLE}".')
    if mates := match.people_among(mates_of(teams, author.colour)):
        return mates
    raise PlayError("Only bots play with you, and they read no press.")


def send_message(
    context: Context, author: Account, recipients: Sequence[Account], text: str, broadcast: bool = False
) -> None:
    opt_out = " To stop broadcasts, answer with just the word UNSUBSCRIBE." if broadcast else ""
    notice = note(
        f"A {'broadcast' if broadcast else 'message'} from {author.name}",
        quoted(text),
        SmallPrint(f"An answer to this mail goes to {author.name} alone.{opt_out}"),
    )
    claims = TokenClaims("message", {"to": author.id, "is_broadcast": broadcast})
    for recipient in recipients:
        post(context, OutgoingMail(notice, "press", recipient, claims=claims))
