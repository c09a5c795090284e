"""Requests about a player himself: his days away, his time zone, his name and his mail."""

import re
from contextlib import suppress

from pbmserv.club import renaming, zones
from pbmserv.club.accounts import absences, userids
from pbmserv.club.boards import deadlines
from pbmserv.club.context import PlayError
from pbmserv.club.post import OutgoingMail
from pbmserv.club.spoken_days import MENTIONS_DAYS, Span, read_span, span_within
from pbmserv.commands.request import Asker, RequestCall, Wish, request
from pbmserv.engine.maps import load_map
from pbmserv.engine.notation.cleaning import letters_of
from pbmserv.prose.words import days_in_words, local_time, time_zone

_I_AM = r"(?:I'm|I'll be|I'm going(?: to be)?|I'm gonna be|we're|we are|we'll be|going|will be)"
_AWAY = (
    r"(?:(?:going |away |off )?on (?:a )?(?:holidays?|vacation|leave|honeymoon|(?:business |work )?trip)|away"
    r"|out of town|travell?ing|abroad|offline|unavailable|in (?:the )?hospital|absent|unreachable"
    r"|not (?:around|available|here)|out of (?:the country|reach|contact))"
)
_CANNOT_PLAY = r"(?:I )?(?:can't|cannot|won't be able to) play|I won't be (?:around|here|available)"
_OF_A_TRIP = (
    r"\b(?:away|holidays?|vacation|trip|travell?ing|abroad|skiing|camping|cruise|honeymoon|conference|offline"
    r"|absent|(?:a break|time off|days off)|(?:hold|pause|skip) my (?:turns|deadlines)"
    r"|hospital|no (?:internet|signal|wi-?fi)|(?:can't|cannot|unable to|won't be able to) (?:play|send))\b"
)
_TWO_DATES = r"[0-9].*(?:[-–—]|\b(?:to|until|till|through|thru|and|back)\b).*[0-9]"
_OF_HIMSELF = r".*\b(?:I|we|me|my|our)\b|(?:going|taking|off|no|book|family|summer)\b"
_NOT_HIS_PLAN = (
    r"\b(?:was|were|had|been|last|ago|back from|wish|if|maybe|might|you|he|she|they|is (?:away|on|off)"
    r"|cancell?ed|not"
    r"|armies|troops|held"
    r"|never|won't be (?:away|on|going|trav\w+))\b"
)
# An away-responder says so too, and its owner may well mean to play on.
_LIKE_A_RESPONDER = re.compile(r"\b(?:currently|reply|respond|e-?mails?|get back to)\b", re.IGNORECASE)
# Where he goes, or why: "in Spain", "for work".
_ASIDE = r"(?:in|to|at|on|with|for|visiting)(?: (?!(?:not|next|from|until|for)\b)[^\W\d][\w.'-]*)"
_NOW = r"(?:now|for now|these days|at the moment|at present|from now on|this week|this month)"
_NAME = r"(?P<name>[^\W\d][\w.'-]*(?: [^\W\d][\w.'-]*)??)"
_NO_NAMES = re.compile(
    r"(?:a|an|the|my|your|his|her|it|that|this|not|on|at|in|out|up|off|back|later|now|soon|asap|tonight|today"
    r"|tomorrow|when|sometime|anytime|maybe|crazy|mad|paranoid|stupid|silly|sir|names?|is|of|mud|legion|what"
    r"|wrong|spelt|spelled|misspelled|misspelt|missing|please|change)\b",
    re.IGNORECASE,
)


@request(
    "BROADCASTS on|off",
    "Hear other players' broadcasts, or not.",
    r"(?:set |turn )?broadcasts (?P<switch>on|off)",
)
def broadcasts(call: RequestCall) -> str:
    call.asker.account.hears_broadcasts = call.wish["switch"].lower() == "on"
    return f"Broadcasts are now {call.wish['switch'].lower()}."


@request(
    "REPORTS mine|all",
    "Where players take turns, get only the reports that ask for yours, or one after every turn.",
    r"(?:set )?reports (?:(?P<mine>mine)|all)",
    r"(?P<mine>only (?:e-?mail|mail|tell|write to) me (?:when it's|on) my turn)",
)
def reports(call: RequestCall) -> str:
    call.asker.account.own_turns_only = is_own = bool(call.wish["mine"])
    which = "only the reports that ask for yours" if is_own else "a report after every turn"
    return f"Where players take turns, you now get {which}."


_FORMATS = {
    "text": "plain text only",
    "html": "text and HTML, with the map",
    "json": "plain text, and each report has its position attached",
}


@request(
    "FORMAT text|html|json",
    "Get plain text only; also HTML and the map; or text and each report's position, for a program.",
    r"(?:set )?format (?P<format>text|html|json)",
    r"(?:(?:send|give)(?: me)?|(?:I want to |I'd like to )?(?:get|have|receive)|I want|I'd like) "
    r"(?:(?:my |the )?(?:reports?|(?:e-?)?mails?) (?:in|as) )?(?:plain )?(?P<format>text|html|json)"
    r"(?: format| reports)?",
    r"(?:send (?:me )?)?(?:plain text(?: only)?|text only)",
)
def mail_format(call: RequestCall) -> str:
    call.asker.account.mail_format = name = (call.wish["format"] or "text").lower()
    return f"Your mail now comes as {_FORMATS[name]}."


def _days_meant(asker: Asker, wish: Wish) -> Span:
    """Raises ValueError."""
    today, text = absences.today(asker.context, asker.account), wish["days"]
    if wish["guess"] and (span := span_within(wish.text, today)):
        return span
    for aside in (f"{_ASIDE}{{{words}}}" for words in (1, 2, 3)):
        for shorter in (text, re.sub(rf"(?i)^{aside} ", "", text), re.sub(rf"(?i) {aside}$", "", text)):
            with suppress(ValueError):
                if not shorter.isdecimal():
                    return read_span(shorter, today)
    return read_span("" if text.isdecimal() else text, today)


def _is_about_days(asker: Asker, wish: Wish) -> bool:
    if wish["off"] or wish.text == "AWAY":
        return True
    with suppress(ValueError):
        return bool(_days_meant(asker, wish))
    # He is told how to write the days, unless the words may be about something else.
    is_holiday = not wish["days"] and re.search("holiday|vacation", wish.text, re.IGNORECASE)
    is_plain = is_holiday or (wish.is_keyword and not wish.text.isupper())
    is_more = re.search(r"\b(?:last|ago|not|so|but|and|because|as|since)\b|,", wish["days"], re.IGNORECASE)
    return not (wish["vague"] or wish["guess"] or is_more) and bool(
        is_plain or MENTIONS_DAYS.search(wish["days"])
    )


@request(
    "AWAY 10 July to 24 July",
    f'Hold the deadlines that would fall on those days, {absences.DAYS_A_YEAR} days a year. "AWAY off" '
    "cancels.",
    r"(?P<off>(?:set )?away:? (?:off|none|cancel(?:led)?)|cancel (?:my )?"
    r"(?:away|days away|absence|holidays?|vacation)"
    r"|my (?:trip|holiday|vacation) (?:is|was|got|has been) (?:off|cancell?ed))",
    rf"(?:set |(?:mark|put|book) me (?:down )?(?:as )?|{_I_AM} (?:currently |also |actually )?)?{_AWAY}"
    r"(?:[:,]? (?P<days>.+?))??",
    rf"(?P<vague>{_I_AM} (?:off|gone|out)|{_CANNOT_PLAY}|holidays?|vacation|gone):? (?P<days>.+?)",
    rf"(?P<days>.+?),? (?P<vague>{_I_AM} {_AWAY})",
    rf"(?={_OF_HIMSELF})(?!.*{_NOT_HIS_PLAN})(?P<guess>(?=.*(?:{_OF_A_TRIP}"
    rf"|{_TWO_DATES}))[^,]+(?:, (?:from )?[0-9][^,]+ [0-9][^,]+)?)",
    applies=_is_about_days,
)
def away(call: RequestCall) -> str | OutgoingMail:
    context, account = call.asker.context, call.asker.account
    running = deadlines.running_for(context, account)
    if call.wish["off"]:
        absences.cancel(context, account, running)
        kept = [days_in_words(each.first_day, each.last_day) for each in absences.to_come(context, account)]
        stay = f" What has begun, or holds a deadline, is kept: {'; '.join(kept)}." if kept else ""
        return f"Your absence is cancelled.{stay}"
    try:
        first, last = _days_meant(call.asker, call.wish)
    except ValueError as error:
        raise PlayError(f"No days away are booked yet. After the word AWAY, {error}.") from error
    days = days_in_words(max(first, absences.today(context, account)), last)
    is_doubtful = call.wish["guess"] or (
        not call.wish.is_keyword and _LIKE_A_RESPONDER.search(call.asker.mail.body)
    )
    if is_doubtful and not call.is_confirmed:
        return call.question("Book your days away?", f"The game can hold its deadlines for you: {days}.")
    absences.book(context, account, first, last)
    zone = zones.shown_to(account, call.asker.match.board if call.asker.match else None)
    standing = [due for due in running if first <= due.astimezone(time_zone(zone)).date() <= last]
    warning = (
        f" But the deadline of {local_time(min(standing), zone)} is already set, and stands."
        if standing
        else ""
    )
    return f'You are booked as away: {days}. New deadlines wait for you.{warning} "AWAY off" cancels this.'


def _is_about_zone(asker: Asker, wish: Wish) -> bool:
    """A place on the map is where his armies are, and not he."""
    if wish["place"] or (wish["vague"] and "time" not in wish.text.lower()):
        world = load_map(asker.match.view(None).map if asker.match and asker.match.board.state else "world")
        names = [name for land in world.territories.values() for name in (land.name, *land.aliases)]
        if letters_of((wish["place"] or wish["zone"]).lower().removeprefix("the ")) in map(letters_of, names):
            return False
    if wish["place"]:
        return zones.zone_of_place(wish["place"]) is not None
    with suppress(ValueError):
        return bool(zones.read_zone(wish["zone"]))
    # He is told how to name a zone, unless the words may be about something else.
    return not (wish["vague"] or "," in wish["zone"]) and (wish.is_keyword or " " not in wish["zone"])


@request(
    "ZONE Asia/Tokyo",
    "Show times in that zone. A city will do.",
    r"(?:(?:set|change|switch|update) )?(?:my |the )?(?:new )?(?:(?:time ?)?zone|tz|local time)"
    r"(?: is(?: now)?| to)?[ :=]+"
    rf"(?P<zone>.+?)(?: {_NOW})?",
    rf"(?P<vague>I'm (?:now )?[io]n|use|(?:switch|change|set|move)(?: me)? to|put me [io]n) (?:the )?"
    rf"(?P<zone>.+?(?= time)|\w+/\w+)(?: time(?: ?zone)?)?(?: {_NOW})?",
    r"(?P<vague>(?:show|give|send|put|have|get)(?: me)?(?: all)?(?: the| my)? (?:times"
    r"|deadlines) in) (?P<zone>.+?)"
    r"(?: time)?",
    rf"(?P<vague>I'm (?:now )?(?:in|on)) (?:the )?(?P<zone>(?-i:[A-Z]{{3,4}})(?:[+-][0-9:]+)?)"
    r"(?: time ?zone)?"
    rf"(?: {_NOW})?",
    r"(?:I'm (?:now |currently |actually )?(?:back |living |based )?in|I (?:now )?live in"
    r"|(?:I've |I |we've |we )?(?:just )?(?:(?:moved|relocated) (?:back )?to|(?:landed|arrived) in)) "
    rf"(?P<place>.+?)(?: {_NOW}| for work| today| yesterday| last (?:week|month))?",
    applies=_is_about_zone,
)
def zone(call: RequestCall) -> str:
    account = call.asker.account
    try:
        name = zones.zone_of_place(call.wish["place"]) or zones.read_zone(call.wish["zone"])
    except ValueError as error:
        raise PlayError.from_clause(ValueError(f"your time zone is as it was: {error}")) from error
    zones.choose(account, name)
    return f"Times are now shown in {name}, where it is {local_time(call.asker.context.now, name)}."


def _is_a_name(asker: Asker, wish: Wish) -> bool:
    if wish.is_keyword and not wish.text.isupper():
        return True
    name = wish["name"]
    is_own = userids.from_words(name).partition("-")[0] == asker.account.name
    is_alone = len(list(filter(None, asker.mail.typed_lines))) == 1
    is_signature = wish.text.lower().startswith("name") and (" " in name or ":" in wish.text) and not is_alone
    return not (_NO_NAMES.match(name) or MENTIONS_DAYS.fullmatch(name) or is_signature or is_own)


@request(
    "NAME Rita",
    "Change your userid, which is what the others know you by.",
    r"(?:you can |you may )?(?P<loose>call me|my name is|my name's|I go by|"
    rf"(?:everyone|everybody) calls me) {_NAME}"
    r"(?: instead| from now on)?",
    rf"(?:(?:change|set|update) my (?:user ?)?(?:name|id) to|rename me(?: to| as)?) {_NAME}",
    rf"I(?:'d| would)? (?:like|prefer|want|rather) (?:to )?be (?:called|known as) {_NAME}",
    r"name:? (?P<name>[^\s,]+(?: [^\s,0-9]+){0,2}?)",
    applies=_is_a_name,
)
def name(call: RequestCall) -> str | OutgoingMail:
    account, wanted = call.asker.account, userids.from_words(call.wish["name"])
    if wanted == account.name:
        return f"You are already called {wanted}."
    # "Call me Rita" gives a name, and "call me reckless" does not.
    if call.wish["loose"] and not call.wish["name"].istitle() and not call.is_confirmed:
        return call.question(
            "Change your name?", f"You are {account.name}. Do you want to be called {wanted}?"
        )
    renaming.rename(call.asker.context, account, wanted)
    return f"You are now called {wanted}."
