"""A stranger who asks for the ladder. One yes makes him a member, and puts him on it."""

import re

from pbmserv.club.context import Context, PlayError
from pbmserv.club.invitations import asking, offers
from pbmserv.club.post import OutgoingMail
from pbmserv.club.seasons import ladder
from pbmserv.commands import parser
from pbmserv.commands.handlers.ladder import number_in, standing
from pbmserv.commands.handlers.organising import game_named_in
from pbmserv.commands.prepared import PreparedMail
from pbmserv.games import GAMES
from pbmserv.inbox.invitations import openings, players
from pbmserv.inbox.invitations.answer import Answer
from pbmserv.inbox.wishes import find_wishes
from pbmserv.notices import Note, note
from pbmserv.prose.document import Callout, SmallPrint
from pbmserv.prose.lines import BodyLine
from pbmserv.prose.words import counted
from pbmserv.prose.yes_or_no import yes_or_no
from pbmserv.store.tables import Offer

_MENTION = re.compile(r"\b(?:the|your|risk|simrisk|junior) ladder\b", re.IGNORECASE)


def is_asked_for(mail: PreparedMail) -> bool:
    if mail.others or mail.is_multiple or not mail.commands:
        return False
    if invocation := mail.commands[0].invocation:
        return invocation.verb == "ladder" and parser.lacks_login(invocation)
    lines = [BodyLine(mail.subject), BodyLine(""), *mail.lines]
    is_mentioned = _MENTION.search(" ".join([mail.subject, *mail.typed_lines]))
    return bool(
        is_mentioned or find_wishes(lines, lambda wish: wish.keyword == "LADDER" and not wish["back"]).found
    )


def offer_place(context: Context, mail: PreparedMail) -> OutgoingMail:
    openings.require_welcome(context, mail)
    if invocation := mail.commands[0].invocation:
        game, games = invocation.game.name, number_in(invocation.words.get("N") or "1")
    else:
        game, games = game_named_in(" ".join([mail.subject, *mail.typed_lines])), 1
    if not games:
        raise PlayError("No player has this address, so it is on no ladder.")
    offer = offers.new_offer(context, "ladder", game)
    offer.terms = {"games": games}
    person = offers.add_address(context, offer, mail.sender, mail.sender_name)
    offers.make_organiser(person)
    return openings.unasked(asking.mail_for(context, person, _question(offer)))


def take(answer: Answer) -> OutgoingMail:
    context, offer, said = answer.context, answer.offer, yes_or_no(answer.lines)
    if offer.status != "proposed":
        raise PlayError(f'That was answered already. A new mail "{offer.game} ladder" shows how it stands.')
    if said == "unclear":
        return answer.reply(_question(offer, "The server could not tell whether that was a yes."), "error")
    if said == "no":
        offer.status = "cancelled"
        return answer.reply(note("You are not on the ladder", "Nothing more will be sent."))
    openings.require_welcome(context, answer.mail)
    is_new = answer.person.account is not None and answer.person.account.status == "invited"
    with context.attempt():
        account = answer.admit()
        ladder.set_games(context, account, offer.game, offer.terms["games"])
        # It becomes no board of its own, so nothing of it need be kept.
        offer.status = "cancelled"
    told = note(
        "You are on the ladder",
        standing(context, account, offer.game),
        *players.about_account(answer, is_new),
    )
    return OutgoingMail(told, account=account)


def _question(offer: Offer, *opening: str) -> Note:
    games = counted(offer.terms["games"], "game")
    return note(
        f"Will you join the ladder of {GAMES[offer.game].title}?",
        *opening,
        "This is a server for playing Risk by mail. You need no password and no app: only Reply.",
        Callout(f"Answer YES, and the ladder keeps you in {games} at a time."),
        "Each is against one person of near rating, and is rated. To resign one is to lose it. "
        "You can leave the ladder whenever you like.",
        SmallPrint(
            'If you do nothing, you hear no more. A new mail with the subject "help" gets the manual.'
        ),
    )
