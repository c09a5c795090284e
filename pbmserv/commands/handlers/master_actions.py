"""The syntax of a master's actions, and the reading of their words. The help and docs come from it."""

from collections.abc import Callable
from datetime import timedelta

from pbmserv.club import calendar
from pbmserv.club.accounts import members
from pbmserv.club.boards import deadlines, terms
from pbmserv.club.boards.match import Match
from pbmserv.club.boards.settings import SETTINGS
from pbmserv.club.context import PlayError
from pbmserv.club.master import powers
from pbmserv.club.master.auditing import audit_for
from pbmserv.club.master.authority import Master
from pbmserv.club.master.status import status
from pbmserv.club.zones import shown_to
from pbmserv.commands.declaration import Choice
from pbmserv.commands.handlers.inviting import replace_by_address
from pbmserv.engine.maps import load_map
from pbmserv.engine.notation.odd_names import key_of
from pbmserv.engine.options import number_between
from pbmserv.engine.view import NEUTRAL, PlayerId
from pbmserv.notices import Notice
from pbmserv.prose.durations import read_duration

Outcome = str | Notice

_MINUS_SIGNS = ("-", "–", "−")
_NOBODY = ("none", "nobody", "empty")


def _deadline(master: Master, text: str) -> str:
    match = master.running_match
    text = text.lower().removeprefix("to ").removeprefix("by ")
    if text.startswith(_MINUS_SIGNS):
        return powers.move_deadline(master, -timedelta(seconds=read_duration(text[1:], "h")))
    if text.startswith("+") or _is_duration(text):
        # An extension of a deadline that has passed counts from now.
        overdue = max(timedelta(), -deadlines.time_left(match))
        extension = timedelta(seconds=read_duration(text.removeprefix("+"), "h"))
        return powers.move_deadline(master, overdue + extension)
    zone = shown_to(master.account) if match.settings.zone == "UTC" else match.settings.zone
    wanted = calendar.read_moment(text, zone, match.context.now) - match.context.now
    if match.board.status == "paused":
        raise PlayError('A paused board has no date for its deadline. "resume" it first, or add a time.')
    return powers.move_deadline(master, wanted - deadlines.time_left(match))


def _is_duration(text: str) -> bool:
    try:
        read_duration(text)
    except ValueError:
        return False
    return True


def read_turn(text: str) -> int | None:
    """The turn that words such as `#3` or `turn 3` name, or None if there are none."""
    try:
        return number_between(1, 999_999)(text.lower().removeprefix("turn").strip("# .!")) if text else None
    except ValueError as error:
        raise PlayError('Name the turn by its number, such as "#3".') from error


def _process(master: Master, text: str) -> str:
    return powers.process(master, read_turn(text))


def _audit(master: Master, text: str) -> Notice:
    return audit_for(master.match, master.account, read_turn(text))


def _replace(master: Master, text: str) -> str:
    match, names = master.running_match, text.split()
    if len(names) > 2 and names[1].lower() in ("with", "by"):
        del names[1]
    if "@" in (newcomer := " ".join(names[1:]))[1:]:
        return replace_by_address(master, match.seat_called(names[0]), newcomer)
    if len(names) != 2:
        raise ValueError("name the seat, and then its new player")
    return powers.replace(master, match.seat_called(names[0]), members.player_named(match.context, names[1]))


def _eject(master: Master, text: str) -> str:
    if len(text.split()) != 1:
        raise ValueError("name one seat")
    return powers.eject(master, text)


def _edit(master: Master, text: str) -> str:
    match, words = master.running_match, text.lower().split()
    if words and words[-1] in (*_NOBODY, "0") and (emptied := _territory(match, words[:-1])):
        return powers.edit(master, emptied, None, 0)
    if len(words) < 3:
        raise ValueError("name a territory, its owner and his armies")
    *place, owner, count = words
    territory = _territory(match, place)
    if territory is None:
        raise ValueError("the map has no such territory; use a code from the report")
    return powers.edit(master, territory, _owner(match, owner), number_between(0, 999_999)(count))


def _territory(match: Match, words: list[str]) -> str | None:
    typed, lands = key_of(" ".join(words)), load_map(match.view(None).map).territories
    named = [code for code, land in lands.items() if typed in map(key_of, (land.name, *land.aliases))]
    return typed if typed in lands else named[0] if len(named) == 1 else None


def _owner(match: Match, name: str) -> PlayerId | None:
    if name in _NOBODY:
        return None
    return NEUTRAL if name == NEUTRAL else match.seat_called(name).colour


def _set(master: Master, text: str) -> str:
    plain, given = terms.split_terms(text.split(), SETTINGS)
    if plain or not given:
        raise ValueError('name settings, such as --deadline=48h; "help settings" lists them')
    typed = " ".join(f"--{name}" if value is True else f"--{name}={value}" for name, value in given.items())
    return powers.change_settings(master, terms.read_terms(SETTINGS, given), typed)


def _bare(act: Callable[[Master], Outcome]) -> Callable[[Master, str], Outcome]:
    """Make an action refuse further words, so that talk such as `draw your own conclusions` does nothing."""

    def run(master: Master, text: str) -> Outcome:
        if text:
            raise ValueError("it stands alone on its line")
        return act(master)

    return run


_ACTIONS: tuple[Choice[Master, Outcome], ...] = (
    Choice("status", "Who is ready, late or away, and the settings. Not announced.", _bare(status)),
    Choice("audit [#TURN]", "When each seat's mails came, and what became of each. Not announced.", _audit),
    Choice(
        "deadline +24h", "Move the deadline: by a time, or to a date such as 2027-07-31 18:00.", _deadline
    ),
    Choice("pause", "Stop the clock. No turn runs.", _bare(powers.pause)),
    Choice("resume", "Start the clock again, with the time that was left.", _bare(powers.resume)),
    Choice("process [#TURN]", "Run the turn now, past any hold. With #TURN, only that turn.", _process),
    Choice("rollback", "Open the previous turn again, on its starting board.", _bare(powers.rollback)),
    Choice(
        "replace OLD NEW",
        "Give a seat to another player at once, or invite a newcomer's address to it.",
        _replace,
    ),
    Choice("eject USER", "Give a player's seat to a bot.", _eject),
    Choice("edit TERRITORY USER ARMIES", "Set what a territory holds; 0 empties it.", _edit),
    Choice("set --setting", "Change board settings. The open turn keeps its deadline.", _set),
    Choice("announce", "Send the rest of the mail to the table.", powers.say),
    Choice("draw", "End the game as a draw between the people still in it.", _bare(powers.declare_draw)),
    Choice(
        "terminate",
        "End the game with no winner: unrated or, if you play in it, as your loss.",
        _bare(powers.terminate),
    ),
    Choice(
        "predict",
        "See what the turn would give now. Only for a master with no seat.",
        _bare(powers.predict),
    ),
)
ACTIONS = {action.syntax.split()[0]: action for action in _ACTIONS}
