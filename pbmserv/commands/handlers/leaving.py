"""Requests to leave a game, its mail or the club, and to come back."""

from sqlalchemy import delete

from pbmserv.club import budget, watching
from pbmserv.club.boards import seating
from pbmserv.club.boards.announcements import announce
from pbmserv.club.boards.match import Match, matches_of
from pbmserv.club.context import PlayError
from pbmserv.club.post import OutgoingMail
from pbmserv.club.seasons import entrants
from pbmserv.commands.handlers.accounts import close_account
from pbmserv.commands.request import Asker, RequestCall, Wish, request
from pbmserv.prose.words import listed
from pbmserv.store.tables import Watcher

_I_WANT = (
    r"(?:(?:I(?:'d|'ve|'ll| really| just| still| do)* (?:want|wish|like|love|need|have|must|decided|got"
    r"|prefer"
    r"|rather|better)(?: you)?(?: to)?|I'm (?:going|ready|able|forced|happy) to(?: have to)?"
    r"|I'm gonna(?: have to)?"
    r"|(?:it's )?time (?:for me )?to|I'll|I hereby|I) )"
)
_I_DO_NOT_WANT = r"(?:I (?:really )?(?:don't|no longer) (?:want|wish|need|have time)(?: to)?)"
_THE_GAME = r"(?:(?: from| of| on| in| with)? (?:this|the|our) (?:game|board|table|one|match))"
_MAIL = r"(?:e-?mails?|mails?|messages|reports|notifications|reminders|updates|stuff|spam)"
_MAILS = (
    r"(?:(?:all|(?:any ?)?(?:more|further)|any|so many) ?)?(?:(?:of )?(?:these|this|those|your|the) ?)?"
    rf"(?:game )?{_MAIL}?(?: (?:to me|from you|about (?:this|the) game))?"
)
_A_BOT = r"(?:a|the) (?:bot|computer|AI)"
_ERASE = r"(?:delete|close|remove|cancel|deactivate|erase|terminate|wipe|purge|get rid of|shut down)"
_ACCOUNT = (
    r"(?:all (?:of )?)?(?:(?:my|this|the) )?(?:personal |user )?"
    r"(?:account|profile|membership|registration|data|details|info(?:rmation)?)"
)
RESIGNING = (
    rf"{_I_WANT}?(?:resign|forfeit|concede(?: defeat)?|drop out|bow out|throw in the towel|call it quits)"
    rf"{_THE_GAME}?",
    rf"{_I_WANT}(?:give up|give in|quit|surrender|withdraw|pull out|(?:stop|quit) playing){_THE_GAME}?",
    rf"{_I_WANT}?(?:leave|quit|exit|withdraw|pull out|step away|retire){_THE_GAME}",
    r"I'm (?:resigning|quitting|conceding|withdrawing|giving up|(?:dropping|bowing|pulling) out"
    rf"|throwing in the towel|done playing){_THE_GAME}?",
    rf"(?:I'm (?:leaving|done|finished|out)|{_I_DO_NOT_WANT} be){_THE_GAME}(?: any ?more)?",
    rf"(?:(?:take|get) me (?:out|off)|(?:remove|drop|withdraw) me){_THE_GAME}",
    rf"(?:{_I_DO_NOT_WANT}|I can no longer) (?:play|continue|(?:keep|carry on|continue) playing){_THE_GAME}?"
    r"(?: any ?(?:more|longer))?",
    r"I (?:can't|cannot) (?:play|continue|keep playing) any ?(?:more|longer)",
    rf"I want out|I'm out|resign me|(?<=can I )quit|(?:count|deal) me out{_THE_GAME}?",
    r"(?:we|we'll|we both) (?:give up|give in|resign|surrender|concede|forfeit|quit)",
    r"(?:I tender|accept|this is|consider this) my resignation",
    rf"(?:let|have) {_A_BOT} (?:(?:take over|play)(?: for me| my \w+)?|(?:take|have) my \w+)",
    rf"(?:replace me (?:with|by)|(?:give|hand) my \w+ (?:over )?to) {_A_BOT}",
)
COMING_BACK = (
    r"(?:I'm |I've come |we're )?(?:finally |now )?back(?: again| online| home| in (?:the game|action"
    r"|business|town)"
    r"| from(?: \w+){1,4}?)?",
    r"I'm (?:still )?(?:here|playing|alive|around)(?: again)?|still here|I'm (?:still in|available again)"
    r"|I(?: have|'ve) returned|(?:I'm )?ready to play(?: again)?",
    rf"{_I_WANT}?(?:re-?join|join|(?:come|get|be) back(?: in(?:to)?)?|return(?: to)?|resume|play on"
    rf"|(?:keep|continue|resume|carry on|start) playing){_THE_GAME}?(?: again)?",
    rf"{_I_WANT}?play again|{_I_WANT}(?:play|continue|carry on)",
    rf"{_I_WANT}?(?:give me |take |have |get )?my (?:seat|place|spot|armies|game) back(?: from {_A_BOT})?",
    rf"{_I_WANT}?(?:(?:take back|reclaim|give me back) (?:my \w+|control)|take (?:back )?over)(?: again"
    rf"| from {_A_BOT})?",
    rf"(?:let|put|count|add|deal) me back(?: in(?:to)?)?{_THE_GAME}?|I want back in|reinstate me",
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


def _may_resign(asker: Asker, wish: Wish) -> bool:
    """To an invitation, "count me out" is a no. To a season's own mail, it means the season."""
    return not (asker.token and "offer" in asker.token.details) and bool(_in_play(asker))


@request(
    "RESIGN",
    "Leave the game, after a YES. A bot takes your seat. With the board's number, it is done at once.",
    *RESIGNING,
    applies=_may_resign,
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
    mates = "You would resign only your own seat: each of your mates decides for himself."
    return call.question(
        "Do you want to resign?",
        f"You would leave {match.title}, which goes on without you if it can.",
        *[mates] * bool(match.board.state and match.progress.teams),
    )


def _may_come_back(asker: Asker, wish: Wish) -> bool:
    seat = asker.match.seat_of(asker.account) if asker.match and asker.match.board.status != "over" else None
    return bool(seat and seat.vacancy)


@request(
    "BACK",
    "Take your seat back from the bot.",
    *COMING_BACK,
    applies=_may_come_back,
)
def back(call: RequestCall) -> str:
    assert call.asker.match is not None
    return seating.join(call.asker.match, call.asker.account)


def _wants_no_mail(asker: Asker, wish: Wish) -> bool:
    """Further down, the word belongs to a footer. And from a player, "stop" may be talk."""
    opening = " ".join(list(filter(None, asker.mail.typed_lines))[:_LINES_THAT_MAY_UNSUBSCRIBE])
    is_on_top = asker.mail.unsubscribes or wish.text.split()[-1].lower() in opening.lower()
    return is_on_top and not (wish["vague"] and _in_play(asker))


@request(
    "UNSUBSCRIBE",
    "Get no more mail of the board. If you still play there you must leave it, so you are asked first.",
    rf"{_I_WANT}?(?:un-?sub(?:s?c?r?ibe)?|opt(?: me)? out|be unsubscribed)(?: me)?"
    r"(?: (?:from|of) [^,0-9]{1,40}?(?: [0-9]+)?)?",
    rf"(?:{_I_DO_NOT_WANT}|I never want to) hear from (?:you|this \w+)(?: again| any ?more)?",
    r"(?P<vague>stop|leave me alone|make (?:it|them) stop)|stop watching",
    rf"(?:{_I_WANT}?(?:stop|quit)|don't(?: keep)?) (?:send(?:ing)?|e-?mail(?:ing)?|mail(?:ing)?|spam(?:ming)?"
    rf"|messag(?:e|ing)|contact(?:ing)?|writ(?:e|ing) to|getting|receiving)(?: me)?(?: {_MAILS})?"
    r"(?: any ?more| again)?",
    rf"(?=.*\b(?:{_MAIL}|these)\b)(?:stop|no(?= more| further)|enough(?: of| with)?|(?:turn|switch) off"
    r"|disable"
    rf"|{_I_DO_NOT_WANT}(?: get| receive)?) {_MAILS}(?: any ?more)?",
    r"(?:remove|take|get|delete|drop) (?:me|my (?:e-?mail|address|e-?mail address|name)) (?:from|off)(?: of)?"
    rf" (?:this|these|the|your)(?: mailing| e-?mail)? (?:list|{_MAIL})",
    applies=_wants_no_mail,
    takes_questions=True,
    follows_orders=True,
)
def unsubscribe(call: RequestCall) -> str | OutgoingMail:
    asker, account, match = call.asker, call.asker.account, call.asker.match
    is_sure = asker.is_proved and not call.wish.is_question
    if asker.is_proved and asker.token and asker.token.purpose == "message":
        account.hears_broadcasts = False
        return "You get no more broadcasts."
    playing = _in_play(asker)
    leads = match is not None and match.board.master is account and match.board.status != "over"
    if (playing or leads) and not call.is_confirmed:
        return call.question(
            "Leave, and stop this mail?", *_cost_of_silence(playing, match if leads else None)
        )
    if not (is_sure or call.is_confirmed):
        which = match.title if match else "any board, and no broadcasts"
        return call.question("Stop this mail?", f"You would get no more mail of {which}.")
    if match and not (leads or match.seat_of(account)) and asker.token and asker.token.purpose == "watch":
        return watching.unsubscribe(match, account)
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
        if playing or not match:
            entrants.stop_dealing_in(asker.context, account, match)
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
    rf"{_I_WANT}?{_ERASE} {_ACCOUNT}(?: and {_ACCOUNT})?(?: (?:from|on|with) (?:this|the|your) \w+)?",
    rf"{_I_WANT}?(?:have )?{_ACCOUNT} (?:to be )?(?:deleted|closed|removed|erased|cancell?ed)",
    r"(?:forget|delete|erase|remove) me from (?:this|the|your) (?:system|server|site|database|records|club)",
    rf"{_I_DO_NOT_WANT} (?:an|my|this) account(?: any ?more)?",
    rf"{_ERASE} everything (?:you have )?(?:on|about) me",
    r"forget me|delete me|sign ?off|sign me off",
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
