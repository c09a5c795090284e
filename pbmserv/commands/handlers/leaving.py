"""Requests to leave a game, its mail or the club, and to come back."""

import re

from sqlalchemy import delete

from pbmserv.club import budget, watching
from pbmserv.club.boards import seating
from pbmserv.club.boards.announcements import announce
from pbmserv.club.boards.match import Match, matches_of
from pbmserv.club.context import PlayError
from pbmserv.club.post import OutgoingMail
from pbmserv.commands.handlers.accounts import close_account
from pbmserv.commands.request import Asker, RequestCall, Wish, request
from pbmserv.prose.words import listed
from pbmserv.store.tables import Watcher

_I_WANT = (
    r"(?:(?:I(?:'d)? (?:want|wish|like|need|have|must)(?: to)?|I'm going to|I'm gonna|I'll(?: have to)?"
    r"|I hereby|I) )"
)
_THE_GAME = r"(?:(?: from| of| on)? (?:this|the|our) (?:game|board|table|one|match))"
_MAILS = (
    r"(?:(?:all )?(?:of )?(?:these|this|those|your|any(?: more)?|more|so many) ?)?"
    r"(?:e-?mails?|mails?|messages|reports|stuff|spam)?"
)
_LINES_THAT_MAY_UNSUBSCRIBE = 5


def _in_play(asker: Asker) -> list[Match]:
    """The boards that he still plays: that of the mail which he answers or, if it had none, all."""
    matches = [asker.match] if asker.match else matches_of(asker.context, asker.account)
    return [
        match
        for match in matches
        if (seat := match.seat_of(asker.account))
        and not seat.vacancy
        and seat.out_on_turn is None
        and match.board.status != "over"
    ]


@request(
    "RESIGN",
    "Leave the game, after a YES. A bot takes your seat. With the board's number, it is done at once.",
    rf"{_I_WANT}?(?:resign|forfeit|concede|drop out|bow out|throw in the towel){_THE_GAME}?(?: now)?",
    rf"{_I_WANT}(?:give up|quit|surrender|stop playing){_THE_GAME}?(?: now)?",
    rf"{_I_WANT}?(?:leave|quit|withdraw|pull out){_THE_GAME}",
    rf"I'm (?:resigning|quitting|giving up|dropping out|bowing out|throwing in the towel){_THE_GAME}?",
    rf"(?:I'm (?:leaving|done with|out)|(?:take|count) me out|remove me){_THE_GAME}",
    r"I (?:don't want to|can't|cannot|no longer want to) (?:play|continue|keep playing) any ?(?:more|longer)",
    r"(?:let|have) (?:a|the) bot (?:take over|play for me|take my seat)",
    applies=lambda asker, wish: bool(_in_play(asker)),
    takes_questions=True,
    follows_orders=True,
)
def resign(call: RequestCall) -> str | OutgoingMail:
    matches = _in_play(call.asker)
    if len(matches) != 1:
        raise PlayError(
            "To resign, say so in an answer to a mail of the board that you still play and want to leave."
        )
    match = matches[0]
    if call.is_confirmed:
        return seating.resign(match, match.seat_held_by(call.asker.account))
    return call.question(
        "Do you want to resign?", f"You would leave {match.title}, which goes on without you if it can."
    )


def _may_come_back(asker: Asker, wish: Wish) -> bool:
    seat = asker.match.seat_of(asker.account) if asker.match and asker.match.board.status != "over" else None
    return bool(seat and seat.vacancy)


@request(
    "BACK",
    "Take your seat back from the bot.",
    r"(?:I'm )?(?:finally )?back(?: now| again| online| in the game| from (?:my |a |the )?\w+(?: now)?)?",
    r"I'm (?:still )?(?:here|playing|alive)(?: now| again)?|still here",
    rf"{_I_WANT}?(?:re-?join|join(?: again)?|come back|return|resume|play on|keep playing"
    rf"|play again){_THE_GAME}?",
    rf"{_I_WANT}?(?:give me |take |have |get )?my (?:seat|place|spot|armies) back",
    rf"{_I_WANT}?(?:take back my seat|take over again)|(?:let|put|count) me back(?: in)?(?: the game)?"
    r"|I want back in",
    applies=_may_come_back,
)
def back(call: RequestCall) -> str:
    assert call.asker.match is not None
    return seating.join(call.asker.match, call.asker.account)


def _wants_no_mail(asker: Asker, wish: Wish) -> bool:
    """Further down, the word belongs to a footer. And from a player, "stop" may be an order."""
    opening = " ".join(list(filter(None, asker.mail.typed_lines))[:_LINES_THAT_MAY_UNSUBSCRIBE])
    is_on_top = asker.mail.unsubscribes or wish.text.split()[-1].lower() in opening.lower()
    return is_on_top and not (re.fullmatch("stop", wish.text, re.IGNORECASE) and _in_play(asker))


@request(
    "UNSUBSCRIBE",
    "Get no more mail of the board. If you still play there you must leave it, so you are asked first.",
    rf"{_I_WANT}?(?:unsub(?:scribe)?|opt out)(?: me)?(?: from .{{1,40}}?)?|stop",
    r"(?:stop|quit|don't(?: keep)?) (?:send(?:ing)?|e-?mail(?:ing)?|mail(?:ing)?|spam(?:ming)?|messaging"
    rf"|writ(?:e|ing) to)(?: me)?(?: {_MAILS})?(?: any ?more| again)?",
    r"(?:stop|no more|I don't want(?: to (?:get|receive))?|I no longer want(?: to (?:get|receive))?)"
    rf"(?=.*(?:mail|messages|reports|these))(?: the)? {_MAILS}(?: any ?more)?",
    r"(?:remove|take) me (?:from|off)(?: of)?(?: this| the| your)(?: mailing)? list|stop watching",
    applies=_wants_no_mail,
    follows_orders=True,
)
def unsubscribe(call: RequestCall) -> str | OutgoingMail:
    asker, account, match = call.asker, call.asker.account, call.asker.match
    if asker.token and asker.token.purpose == "message":
        account.hears_broadcasts = False
        return "You get no more broadcasts."
    playing = _in_play(asker)
    leads = match is not None and match.board.master is account and match.board.status != "over"
    if match and not (leads or match.seat_of(account)) and asker.token and asker.token.purpose == "watch":
        return watching.unsubscribe(match, account)
    if (playing or leads) and not call.is_confirmed:
        return call.question(
            "Leave, and stop this mail?", *_cost_of_silence(playing, match if leads else None)
        )
    with budget.never_refused(asker.context):
        if match and leads:
            match.board.master = None
            announce(
                match, "The master has left", f"{account.name} is no longer the master.", skipping=account
            )
        for each in [match] if match else matches_of(asker.context, account):
            if seat := each.seat_of(account):
                seat.unsubscribed = True
        done = [seating.resign(each, each.seat_held_by(account)) for each in playing]
    watched = delete(Watcher).filter_by(
        account_id=account.id, **({"board_id": match.board.id} if match else {})
    )
    asker.context.session.execute(watched)
    if match:
        return " ".join([*done, f"You are unsubscribed, and get no more mail of {match.title}."])
    account.hears_broadcasts = False
    return " ".join([*done, "You are unsubscribed from every board, and from broadcasts."])


def _cost_of_silence(playing: list[Match], led: Match | None) -> list[str]:
    costs = [f"You would no longer be the master of {led.title}."] if led else []
    if playing:
        costs.append(
            "You cannot play without the reports, so you would resign from "
            f"{listed(each.title for each in playing)}. "
            "For only a break, name the days after the word AWAY instead."
        )
    return costs


@request(
    "DELETE my account",
    "Close your account, after a YES: you resign every game, and your addresses are forgotten.",
    rf"{_I_WANT}?(?:delete|close|remove|cancel|deactivate|erase) my (?:account|profile|membership|data)"
    r"(?: and (?:all )?my \w+)?(?: now| for good)?",
    r"I(?: want|'d like) my account (?:deleted|closed|removed)|forget me|delete me|sign ?off|sign me off",
    takes_questions=True,
    follows_orders=True,
)
def delete_account(call: RequestCall) -> OutgoingMail:
    if call.is_confirmed:
        return close_account(call.asker.context, call.asker.account)
    return call.question(
        "Close your account?",
        f"You would resign every game, and the addresses of {call.asker.account.name} would be forgotten. "
        "That cannot be undone.",
    )
