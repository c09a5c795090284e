"""Getting on and off the ladder, and looking at it."""

import re

from pbmserv.club.context import Context, PlayError
from pbmserv.club.post import OutgoingMail
from pbmserv.club.seasons import ladder
from pbmserv.commands.call import Call
from pbmserv.commands.declaration import command
from pbmserv.commands.handlers.leaving import COMING_BACK
from pbmserv.commands.request import Asker, RequestCall, Wish, request
from pbmserv.games import GAMES, MAIN_GAME
from pbmserv.notices import Note, note
from pbmserv.prose.document import Row, Table
from pbmserv.prose.words import counted, listed
from pbmserv.store.tables import Account

_MOST_ROWS = 200
_I_WANT = r"(?:I(?:'d (?:like|love) to| want to|'ll) )"
_THE_LADDER = rf"(?:the |your )?(?:(?P<game>{'|'.join(GAMES)}) )?ladder"


@command(
    "GAME ladder USER PASS [N]",
    f"Be kept in N games of two, up to {ladder.MOST_GAMES}, against people of near rating. 0 takes you off "
    "the ladder. With no N, it shows who is on it.",
    "seasons",
)
def ladder_by_command(call: Call) -> OutgoingMail:
    context, account, game = call.context, call.account, call.game.name
    if call["N"]:
        ladder.set_games(context, account, game, number_in(call["N"]))
    return call.answer_with(_listing(context, account, game))


def _listing(context: Context, account: Account, game: str) -> Note:
    people = ladder.climbers(context, game)[:_MOST_ROWS]
    rows = [
        Row(
            (each.account.name, str(each.rating), f"{len(each.boards)} of {each.rung.games}"),
            f"{each.account.name}: rating {each.rating}, in {len(each.boards)} of "
            f"{counted(each.rung.games, 'game')}",
        )
        for each in people
    ]
    table = Table(("Player", "Rating", "Games"), rows) if rows else "Nobody is on it."
    return note(f"The ladder of {game}", standing(context, account, game), table)


def _place_lost(asker: Asker) -> tuple[str, int] | None:
    """The game and the number of games, if he answers a mail about missing his turns on the ladder."""
    if asker.token and "ladder" in asker.token.details:
        return asker.token.details["ladder"], asker.token.details["games"]
    match = asker.match
    seat = match.seat_of(asker.account) if match and match.board.arranged_by == "ladder" else None
    return (match.game.name, 1) if match and seat and seat.vacancy == "abandoned" else None


def _is_about_ladder(asker: Asker, wish: Wish) -> bool:
    return not wish["back"] or _place_lost(asker) is not None


@request(
    "LADDER N",
    "Be kept in N games of the ladder. With 0, leave it.",
    r"(?P<guess>ladder):? (?P<games>[0-9]{1,3}|off|none)",
    rf"{_I_WANT}?(?:leave|quit|stop|get off|(?:take|get) me off|remove me from|drop off)(?: of)? the ladder",
    r"no more ladder(?: games)?",
    rf"(?P<joins>{_I_WANT}?(?:(?:re-?)?join|enter|(?:(?:put|add|get|let|count|enter) me|sign(?: me)? up"
    rf"|get|be|go|play|I want)(?: back)? (?:on|onto|to|in|into|for)) {_THE_LADDER}(?: again)?)",
    rf"(?P<shows>(?:(?:show|send)(?: me)? |who(?:'s| is) on )?{_THE_LADDER})",
    *(f"(?P<back>{phrase})" for phrase in COMING_BACK),
    applies=_is_about_ladder,
    takes_questions=True,
    follows_orders=True,
)
def ladder_by_reply(call: RequestCall) -> str | OutgoingMail:
    context, account, match = call.asker.context, call.asker.account, call.asker.match
    own = ladder.games_of(context, account)
    lost, stays = _place_lost(call.asker), bool(call.wish["joins"] or call.wish["back"] or call.wish["shows"])
    wanted = (lost[1] if lost else 1) if stays else number_in(call.wish["games"] or "0")
    # With no board to go by, he leaves every ladder, or changes the one that he is on.
    games = [match.game.name] if match else own if own and (len(own) == 1 or not wanted) else [MAIN_GAME]
    if named := call.wish["game"].lower() or (lost and lost[0]):
        games = [named]
    if call.wish["shows"]:
        return call.asker.answer_with(_listing(context, account, games[0]))
    if not call.is_confirmed and (call.wish.is_question or not call.asker.is_proved):
        change = f"The ladder would keep you in {counted(wanted, 'rated game')}."
        return call.question("Is this what you want?", change if wanted else "You would leave the ladder.")
    for game in games:
        if not (stays and game in own):
            ladder.set_games(context, account, game, wanted)
    told = " ".join(standing(context, account, game) for game in games)
    return told if match else call.asker.answer_with(note("The ladder", told))


def number_in(text: str) -> int:
    word = text.lower().strip(".!")
    if not re.fullmatch(r"[0-9]{1,3}|off|none", word) or (word.isdecimal() and int(word) > ladder.MOST_GAMES):
        raise PlayError(f'After "ladder" comes how many games you want at once: 0 to {ladder.MOST_GAMES}.')
    return int(word) if word.isdecimal() else 0


def standing(context: Context, account: Account, game: str) -> str:
    own = next((each for each in ladder.climbers(context, game) if each.account is account), None)
    if own is None:
        return (
            f"You are not on the ladder of {game}. Any games of yours go on. "
            f'To get on it, answer with "{game} ladder 1".'
        )
    told = f"The ladder of {game} keeps you in {counted(own.rung.games, 'game')}."
    if own.boards:
        told += f" You play at board{'s' * (len(own.boards) > 1)} {listed(map(str, own.boards))}."
    if len(own.boards) < own.rung.games:
        told += " The next begins as soon as someone of near rating is free, and you get its report."
    return told
