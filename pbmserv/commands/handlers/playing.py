"""Commands that give or try orders without answering a report."""

import re
from functools import partial
from typing import Any

from msgspec.structs import replace

from pbmserv.club import tokens
from pbmserv.club.accounts import members
from pbmserv.club.boards.announcements import encode_view
from pbmserv.club.context import PlayError
from pbmserv.club.post import OutgoingMail
from pbmserv.commands import ordering
from pbmserv.commands.call import Call
from pbmserv.commands.declaration import command
from pbmserv.engine.script import Script
from pbmserv.engine.view import View
from pbmserv.notices import Preview
from pbmserv.prose.lines import by_its_mark
from pbmserv.store.tables import Token

_TURN = re.compile(r"^#([0-9]{1,6})\b|# ?([0-9]{1,6})[.!]?$")


@command(
    "GAME move BOARD USER PASS [ORDERS...] [#TURN]",
    "Give orders, in the subject, the body or both. With #TURN they are refused on any other turn. The "
    "orders may also be pass, propose, accept, reject or resign.",
    "playing",
    reads_body=True,
)
def move(call: Call) -> OutgoingMail:
    match, seat, typed, turn = call.match, call.seat, call["ORDERS"], call.turn
    if found := _TURN.search(typed):
        typed, turn = _TURN.sub("", typed, count=1).strip(), int(found[1] or found[2])
    if turn is not None and turn != match.board.turn:
        return ordering.wrong_turn(match, seat, turn)
    if typed.lower().strip(".!") == "resign":
        typed = f"RESIGN {match.board.id}"
    mail = replace(call.mail, lines=(by_its_mark(typed), *call.mail.lines))
    return ordering.take_orders(match, seat, mail, _token_for_seat(call))


def _token_for_seat(call: Call) -> Token | None:
    """The seat's token, if the command answers one of its reports and so is for that report's turn."""
    token = tokens.look_up(call.context, call.mail.token) if call.mail.token else None
    if token is None or token.purpose != "orders":
        return None
    return token if token.board_id == call.match.board.id and token.account_id == call.account.id else None


@command(
    "GAME preview BOARD [ORDERS...]",
    "Try orders on the public board or, in fog, on what your seat sees. Nothing is stored, and no card or "
    "real die is used.",
    "playing",
    reads_body=True,
)
def preview(call: Call) -> OutgoingMail:
    match = call.visible_match
    match.require_running()
    script = match.read([by_its_mark(call["ORDERS"]), *call.mail.lines]).script
    first_word = call["ORDERS"].partition(" ")[0]
    if (script.unreadable or script.ignored) and first_word and members.find(call.context, first_word):
        raise PlayError(
            "A preview takes no userid or password. Put the orders right after the board's number."
        )
    if not script.lines and not script.unreadable:
        raise PlayError("There were no orders to try. Put them after the board's number, or in the body.")
    if match.is_in_fog:
        seen = _seen_in_fog(call)
        script = match.game.notation.settle(script, lambda: seen)
    else:
        seen, script = match.view(None), _settled_in_public(call, script)
    tried = match.rules.preview(seen, script)
    failed = len(tried.refused) >= len(script.lines) + len(script.unreadable)
    return call.answer_with(
        Preview(match.facts(), encode_view(tried.view), tried.refused), "error" if failed else "info"
    )


def _seen_in_fog(call: Call) -> View:
    """The view of the sender's seat. That needs no password, since the answer goes only to its holder."""
    match = call.match
    seats = [seat for seat in match.people if seat.account in call.senders]
    if len(seats) != 1 or seats[0].colour not in match.progress.alive:
        raise PlayError(
            f"Board {match.board.id} is in fog, so only a player who is still in it can preview orders,"
            " by writing from an address that no other of its players shares."
        )
    return match.view(seats[0])


def _settled_in_public(call: Call, script: Script[Any]) -> Script[Any]:
    """The script settled on the public board, for the sender's seat or else for the one that it fits best."""
    match, public = call.match, call.match.view(None)
    own = [seat.colour for seat in match.people if seat.account in call.senders]
    colours = [colour for colour in public.progress.alive if colour in own] or public.progress.alive
    scripts = [
        match.game.notation.settle(script, partial(replace, public, seat=colour)) for colour in colours
    ]
    fewest = min(len(each.unreadable) for each in scripts)
    best, *others = (each for each in scripts if len(each.unreadable) == fewest)
    return best if all(each.lines == best.lines for each in others) else script
