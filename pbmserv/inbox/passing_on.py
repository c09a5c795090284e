"""An answer to press or to a message. It is passed on, unless it is plainly meant for the server."""

import re
from dataclasses import replace

from pbmserv.club import press
from pbmserv.club.context import PlayError
from pbmserv.club.post import OutgoingMail
from pbmserv.commands.handlers.master_replies import is_named_action
from pbmserv.commands.request import Asker, Wish
from pbmserv.inbox import press_answers, requests
from pbmserv.inbox.wishes import Wishes
from pbmserv.notices import note
from pbmserv.prose.lines import typed
from pbmserv.store.tables import Account, Token

_ONLY_WORDS = (
    "Your words went on as they were, and the server did nothing that they ask. For that, answer this mail."
)
_NOT_PASSED_ON = "Your answer was for the server, and was not passed on."
_COURTESY = re.compile(r"\W*(?:(?i:ok|okay|sure|done|hi|thanks|cheers)\W*)*(?:[A-Z]\w+\W*){0,2}")


def answer(asker: Asker, token: Token) -> OutgoingMail:
    wishes = requests.wishes_of(asker, lambda wish: _is_for_server(asker, token, wish))
    if wishes.found and all(map(_COURTESY.fullmatch, typed(wishes.rest))):
        return replace(requests.carry_out(asker, wishes), postscript=_NOT_PASSED_ON)
    # A master who is asked for more time says "Of course" and "deadline +24h" in one mail.
    if token.details.get("as_master") and (
        actions := [wish for wish in wishes.found if wish.keyword in ("PAUSE", "AUDIT")]
    ):
        return requests.carry_out(asker, Wishes(actions, ()), lambda _: _pass_on(asker, token))
    sent = _pass_on(asker, token)
    return (
        replace(sent, postscript=_ONLY_WORDS)
        if sent.kind == "info" and requests.wishes_of(asker).found
        else sent
    )


def _is_for_server(asker: Asker, token: Token, wish: Wish) -> bool:
    if wish.keyword == "PAUSE":
        return (
            asker.is_master
            and not wish.is_question
            and (bool(token.details.get("as_master")) or is_named_action(wish))
        )
    if wish.keyword == "AUDIT" and token.details.get("as_master"):
        return wish.text.lower().startswith("audit")
    if wish.keyword == "UNSUBSCRIBE":
        return wish.text.lower() == "unsubscribe" or bool(token.details.get("is_broadcast"))
    return wish.is_keyword and not wish.is_question


def _pass_on(asker: Asker, token: Token) -> OutgoingMail:
    if match := asker.match:
        if token.details.get("as_master"):
            return press_answers.take_from_master(asker, match, token.details["to"])
        return press_answers.take(match, match.seat_held_by(asker.account), asker.mail, token.details["to"])
    recipient = asker.context.session.get(Account, token.details["to"])
    if recipient is None or recipient.status != "active":
        raise PlayError("The player who wrote to you has left the club, so nothing was sent.")
    press.send_message(asker.context, asker.account, [recipient], asker.mail.body)
    return asker.answer_with(note("Message sent", f"Your message went to {recipient.name}."))
