"""Commands for what a player prefers."""

from pbmserv.club import zones
from pbmserv.club.accounts import absences
from pbmserv.club.boards import careers, deadlines
from pbmserv.club.context import PlayError
from pbmserv.club.post import OutgoingMail
from pbmserv.club.spoken_days import read_span
from pbmserv.commands.call import Call
from pbmserv.commands.declaration import Choice, command
from pbmserv.engine.options import number_between, one_of, read_switch
from pbmserv.prose.document import Bullets, Item
from pbmserv.prose.words import counted, listed
from pbmserv.store.tables import Address


def _set_zone(call: Call, value: str) -> None:
    zones.choose(call.account, zones.read_zone(value))


def _set_format(call: Call, value: str) -> None:
    call.account.mail_format = one_of("text", "html", "json")(value)


def _set_broadcasts(call: Call, value: str) -> None:
    call.account.hears_broadcasts = read_switch(value)


def _set_reports(call: Call, value: str) -> None:
    call.account.own_turns_only = one_of("mine", "all")(_WHICH_REPORTS.get(value, value)) == "mine"


def _set_away(call: Call, value: str) -> None:
    if value in ("off", "none", "cancel"):
        absences.cancel(call.context, call.account, deadlines.running_for(call.context, call.account))
        return
    absences.book(call.context, call.account, *read_span(value, absences.today(call.context, call.account)))


PREFERENCES = {
    "zone": Choice("zone Europe/Paris", "Show times in this zone.", _set_zone),
    "format": Choice(
        "format text|html|json",
        "Plain text only; also HTML and the map; or text and each report's position, for a program.",
        _set_format,
    ),
    "away": Choice(
        "away DAYS",
        f"Hold deadlines that would fall on these days (10 July to 24 July), {absences.DAYS_A_YEAR} days a "
        "year. A "
        'deadline that is already set stands. "away off" cancels.',
        _set_away,
    ),
    "broadcasts": Choice("broadcasts on|off", "Hear other players' broadcasts.", _set_broadcasts),
    "reports": Choice(
        "reports mine|all",
        "Where players take turns, get only the reports that ask for yours, or one after every turn.",
        _set_reports,
    ),
}
_NO_ZONE = "none chosen, so that of the board, or else of your own mails"
_WHICH_REPORTS = dict.fromkeys(("own", "my turn", "my turns", "mine only", "only mine"), "mine")
_SYNONYMS = {
    "report": "reports",
    "timezone": "zone",
    "tz": "zone",
    "broadcast": "broadcasts",
    "absence": "away",
}


def preference_named(name: str) -> Choice[Call, None] | None:
    return PREFERENCES.get(_SYNONYMS.get(name, name))


@command("set USER PASS [PREFERENCE...]", "Change a preference or, with none, see them all.", "accounts")
def set_preference(call: Call) -> OutgoingMail:
    name, _, value = call["PREFERENCE"].lower().replace("=", " ").replace(":", " ").strip().partition(" ")
    if not name:
        return call.answer("Your preferences", _preferences_now(call))
    preference = preference_named(name)
    if preference is None:
        choices = listed((f'"{each.syntax}"' for each in PREFERENCES.values()), "or")
        raise PlayError(f'After "set", write {choices}.')
    try:
        preference.run(call, value.strip() or "on")
    except ValueError as error:
        raise PlayError.from_clause(
            ValueError(f'that does not fit "{preference.syntax}": {error}')
        ) from error
    return call.answer("Your preferences", "That is set.", _preferences_now(call))


def _address_in_words(row: Address) -> str:
    if not row.confirmed:
        return f"{row.address} (not confirmed)"
    return f"{row.address} (bouncing)" if row.suspended else row.address


def _preferences_now(call: Call) -> Bullets:
    account = call.account
    trips = [f"{trip.first_day} to {trip.last_day}" for trip in absences.to_come(call.context, account)]
    lines = [
        f"Addresses: {listed(map(_address_in_words, account.addresses))}",
        f"Time zone: {account.zone if account.has_chosen_zone else _NO_ZONE}",
        f"Format: {account.mail_format}",
        f"Broadcasts: {'on' if account.hears_broadcasts else 'off'}",
        f"Reports: {'mine' if account.own_turns_only else 'all'}",
        f"Away: {listed(trips)}. Deadlines that are already set stand." if trips else "Away: no days booked",
    ]
    return Bullets([Item(line) for line in lines])


@command("GAME accept|reject USER PASS", "Say whether others may challenge you to this game.", "boards")
def accept_challenges(call: Call) -> OutgoingMail:
    accepts = call.invocation.verb == "accept"
    careers.career_of(call.context, call.account.id, call.game.name).accepts_challenges = accepts
    return call.answer(
        "Challenges", f"Others {'may now' if accepts else 'can no longer'} challenge you to {call.game.name}."
    )


@command(
    "GAME limit USER PASS N",
    "Refuse challenges while you play N boards of this game; 0 for no limit.",
    "boards",
)
def limit(call: Call) -> OutgoingMail:
    try:
        most = 0 if call["N"].lower() in ("none", "off") else number_between(0, 9999)(call["N"])
    except ValueError as error:
        raise PlayError.from_clause(ValueError(f"for N, {error}")) from error
    careers.career_of(call.context, call.account.id, call.game.name).board_limit = most or None
    if not most:
        return call.answer("Challenges", f"There is now no limit to your boards of {call.game.name}.")
    return call.answer(
        "Challenges",
        f"Nobody can challenge you to {call.game.name} once you play {counted(most, 'board')} of it.",
    )
