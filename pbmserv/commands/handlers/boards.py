"""Commands that start, join, leave and watch boards."""

import re

from pbmserv.club import watching
from pbmserv.club.accounts import members
from pbmserv.club.boards import bots, dealing, seating, terms
from pbmserv.club.boards.settings import SETTINGS
from pbmserv.club.context import PlayError
from pbmserv.club.post import OutgoingMail
from pbmserv.club.seasons import entrants
from pbmserv.commands.call import Call
from pbmserv.commands.declaration import command
from pbmserv.commands.handlers import inviting
from pbmserv.engine.notation.table_talk import split_names
from pbmserv.engine.options import OptionValue
from pbmserv.notices import note
from pbmserv.prose.document import Verbatim


@command(
    "GAME challenge PLAYER... [-option] [--setting]",
    'Start a board at once for 2 to 6 players. Send it from the address of one of them. "bot" seats a '
    'computer player, and "bot:easy" a gentler one. With an address among them, it is an "invite".',
    "boards",
    reads_body=True,
)
def challenge(call: Call) -> OutgoingMail:
    if re.search(r"\w@", call["PLAYER"]):
        return inviting.invite(call)
    words, values = _read_terms(call, call["PLAYER"])
    names = [name for name in split_names(" ".join(words)) if name not in ("vs", "with")]
    if not call.mail.vouched:
        raise PlayError(
            "Your mail provider did not prove that this mail is yours (by DKIM, SPF or DMARC). "
            f'"{call.game.name} open SEATS" starts a table after a YES instead.'
        )
    if not any(sender.name in names for sender in call.senders):
        raise PlayError(
            'A challenge must come from the address of one of its players. New here? Mail "help".'
        )
    match = dealing.new_match(call.context, call.game, len(names), values)
    players = [bots.bot_named(name) or members.player_named(call.context, name) for name in names]
    people = [player for player in players if not isinstance(player, str)]
    if len(set(people)) < len(people):
        raise PlayError("A player can have only one seat at a board.")
    for person in sorted(people, key=lambda account: account.id):
        if person not in call.senders:
            dealing.require_willing(call.context, person, call.game)
    dealing.add_seats(match, players)
    for seat in match.people:
        seat.has_agreed = seat.account in call.senders
    dealing.deal(match)
    begun = note(
        "The game has begun", f"You have started {match.title}. Each player is getting the first report."
    )
    return call.answer_with(begun, match=match)


@command(
    "GAME open USER PASS SEATS [OPTIONS...]",
    "Open a table for SEATS players, you among them. It starts when it is full.",
    "boards",
)
def open_table(call: Call) -> OutgoingMail:
    words, values = _read_terms(call, call["OPTIONS"])
    if words or not (call["SEATS"].isdecimal() and len(call["SEATS"]) < 3):
        raise PlayError('After "open" come the number of seats, and then only -options and --settings.')
    match = dealing.new_match(call.context, call.game, int(call["SEATS"]), values)
    dealing.add_seats(match, [call.account])
    opened = note(
        "The table is open",
        f"You have opened {match.title}, for {match.board.seats_wanted} players. Others join with:",
        Verbatim([f"{call.game.name} join {match.board.id}"]),
    )
    return call.answer_with(opened, match=match)


@command(
    "GAME join BOARD USER PASS",
    "Sit down at an open table, or take over an abandoned seat: your own, or one at a board where you have "
    "had no part.",
    "boards",
)
def join(call: Call) -> OutgoingMail:
    # Whoever has the number of a private board may join it, but does not learn how it ended.
    match = call.visible_match if call.match.board.status == "over" else call.match
    entrants.require_free_to_stand_in(match, call.account)
    return call.answer("You have a seat", seating.join(match, call.account))


@command(
    "GAME resign BOARD USER PASS",
    "Leave a game; a bot takes your seat. In turn 1 the board is instead dealt again, or cancelled.",
    "boards",
)
def resign(call: Call) -> OutgoingMail:
    return call.answer("You have left the board", seating.resign(call.match, call.seat))


@command(
    "GAME subscribe|unsubscribe BOARD USER PASS", "Start or stop getting a board's public reports.", "looking"
)
def subscribe(call: Call) -> OutgoingMail:
    if call.invocation.verb == "subscribe":
        return call.answer("Subscribed", watching.subscribe(call.visible_match, call.account))
    return call.answer("Unsubscribed", watching.unsubscribe(call.visible_match, call.account))


def _read_terms(call: Call, text: str) -> tuple[list[str], dict[str, OptionValue]]:
    declared = [*call.game.rules.options, *SETTINGS]
    words, given = terms.split_terms(text.split(), declared)
    return words, terms.read_terms(declared, given)
