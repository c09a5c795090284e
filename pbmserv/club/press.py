"""Players' words to each other, at a board or between accounts."""

from collections.abc import Sequence

from pbmserv.club import kept_press
from pbmserv.club.boards.match import Match
from pbmserv.club.context import Context, PlayError
from pbmserv.club.post import OutgoingMail, post
from pbmserv.club.tokens import TokenClaims
from pbmserv.engine.teams import mates_of
from pbmserv.notices import note
from pbmserv.prose.document import SmallPrint, Verbatim
from pbmserv.prose.words import listed
from pbmserv.store.tables import Account, Seat

LONGEST_MESSAGE = 20_000
WHOLE_TABLE = "all"
OWN_TEAM = "team"
# How a press mail begins and ends, by which it is known in an answer.
TITLE = "New press from "
LAST_WORD = "instead."


def quoted(text: str) -> Verbatim:
    if not text.strip():
        raise PlayError("The message is empty, so nothing was sent. Write it in the body of the mail.")
    if len(text) > LONGEST_MESSAGE:
        raise PlayError(f"A message has at most {LONGEST_MESSAGE:,} characters. Send it in parts.")
    return Verbatim(text.strip("\n").split("\n"))


def send_press(match: Match, author: Seat, names: Sequence[str], text: str) -> str:
    """Send press to the seats so named, his team or the whole table. Returns what to tell the author."""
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
    notice = note(
        f"{TITLE}{name}",
        f"From {name}, to {audience}:",
        quoted(text),
        SmallPrint(
            f"An answer to this mail goes to {back_to}. For orders, answer the board's report {LAST_WORD}"
        ),
    )
    claims = TokenClaims("press", {"to": None if to_table else OWN_TEAM if to_team else author.account_id})
    for recipient in recipients:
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
    opt_out = ' To stop broadcasts, mail "set USER PASS broadcasts off".' if broadcast else ""
    notice = note(
        f"A {'broadcast' if broadcast else 'message'} from {author.name}",
        quoted(text),
        SmallPrint(f"An answer to this mail goes to {author.name} alone.{opt_out}"),
    )
    claims = TokenClaims("message", {"to": author.id})
    for recipient in recipients:
        post(context, OutgoingMail(notice, "press", recipient, claims=claims))
