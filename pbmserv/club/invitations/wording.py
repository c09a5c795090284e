"""What the mails about an offer say."""

from collections.abc import Sequence
from contextlib import suppress
from datetime import timedelta

import msgspec

from pbmserv.club import maps
from pbmserv.club.boards import dealing
from pbmserv.club.boards.match import Match
from pbmserv.club.boards.settings import BoardSettings
from pbmserv.club.context import Context, PlayError
from pbmserv.club.invitations import offers
from pbmserv.club.seasons import scoring
from pbmserv.club.seasons.terms import format_of
from pbmserv.engine.maps import is_at_hand, load_map, name_in
from pbmserv.engine.maps.choosing import MAP, SHIPPED, USUAL_MAP
from pbmserv.engine.options import TURNS, Option, Options, OptionValue
from pbmserv.engine.teams import TEAMS
from pbmserv.games import GAMES
from pbmserv.notices import Note, note
from pbmserv.prose.document import Block, Bullets, Callout, Heading, Item, Paragraph, SmallPrint, Verbatim
from pbmserv.prose.durations import spell_duration
from pbmserv.prose.words import counted, listed, territories
from pbmserv.store.tables import Invitation, InvitationStatus, Offer, Season

TIME_TO_ANSWER = timedelta(days=3)

_ANSWERS: dict[InvitationStatus, str] = {
    "unasked": "",
    "asked": "no answer yet",
    "reminded": "no answer yet, and has been reminded",
    "unreachable": "could not be asked",
    "yes": "said yes",
    "no": "said no",
}
_EXAMPLES = ("yes, classic", "yes, one turn a day", "yes, and add a bot", "yes, and add sam@example.org")
_SEASON_EXAMPLES = ("yes, five rounds", "yes, with a final", "yes, and add sam@example.org as a reserve")
_CALL = "To play, answer this mail with a yes. A plain no is fine too, and so is silence."
_CONFIRM = (
    "You said yes to all, but the server could not be sure that the mail was yours. To have a seat, answer "
    "this mail with yes."
)
_NEVER = SmallPrint("To have no mail from this server ever again, answer with the one word NEVER.")


def proposal(context: Context, offer: Offer, *opening: str | Block) -> Note:
    """Asks the organiser whether to go ahead."""
    if offer.kind == "first game":
        return welcome(context, offer, *opening)
    guests = offers.guests_of(offer)
    is_crowded = (
        not offer.season and len(offers.agreed(offer)) + len(offers.awaited(offer)) > dealing.MOST_SEATS
    )
    crowded = f"A board has {dealing.MOST_SEATS} seats, which go to the first who say yes."
    return note(
        f"Shall the server invite {_some_of(guests)}?" if guests else "Shall the game begin?",
        *(opening or ["Your mail to friends reached this server too, which runs games of Risk by mail."]),
        Callout(f"Answer YES, and {'each gets one invitation' if guests else 'it begins'}."),
        *_people(offer, "Who would be asked"),
        *[crowded] * is_crowded,
        *_terms(context, offer),
        Heading("To change something"),
        "Say so in your answer, in your own words:",
        Verbatim(_SEASON_EXAMPLES if offer.season else [*_EXAMPLES, "yes, but I will only be the master"]),
        *_other_maps(offer),
        SmallPrint("Nobody has been mailed yet. If you did not mean to start a game, do nothing."),
    )


def _other_maps(offer: Offer) -> list[str | Block]:
    if MAP not in GAMES[offer.game].rules.options:
        return []
    chosen = name_in(str(offer.terms.get(MAP.name) or USUAL_MAP))
    others = [name for name in SHIPPED if name != chosen]
    return [
        f"For another map, such as {listed(others, 'or')}, or one that the club has added:",
        Verbatim([f"yes, on the {others[0]} map"]),
    ]


def progress(context: Context, offer: Offer, subject: str, *opening: str | Block) -> Note:
    """Tells the organiser who has answered, and what he can do."""
    if offers.awaited(offer) and offer.status != "overdue":
        outlook = _when(context, offer)
    else:
        outlook = f"Too few have said yes. The {_noun(offer)} starts as soon as it has enough players."
    return note(
        subject,
        *opening,
        outlook,
        *_people(offer, "Who was asked"),
        *_terms(context, offer),
        Heading("What you can answer"),
        f"STATUS shows who has answered, START begins the {_noun(offer)} now with those who said yes, "
        "and CANCEL calls it off. You can also ask more people, or change the terms:",
        Verbatim(["add sam@example.org", "five rounds" if offer.season else "add a bot", "two days a turn"]),
    )


def gone_ahead(
    context: Context, offer: Offer, match: Match | Season | None, problems: Sequence[str], *more: str | Block
) -> Note:
    """Tells the organiser that the invitations have left, or that the game has begun."""
    alarms = [Callout(problem, alarm=True) for problem in problems]
    if match:
        return note(f"The {_noun(offer)} has begun", begun(match), *alarms, *more)
    subject = "The invitations are on their way" if offers.awaited(offer) else "The game cannot start yet"
    return progress(context, offer, subject, *alarms, *more)


def begun(match: Match | Season) -> str:
    if isinstance(match, Season):
        return f"The season {match.name} has begun. Each player gets a report, and answers that one to play."
    return (
        f"The game is under way, at {match.title}. Its report comes in another mail: answer that one to play."
    )


def invitation(context: Context, guest: Invitation) -> Note:
    offer, organiser = guest.offer, offers.organiser_of(guest.offer)
    if guest.status == "yes":
        call = "You have said yes already, so you have a seat. If that was a mistake, answer no."
    else:
        call = _CONFIRM if guest.has_unproved_yes else _CALL
    is_outsider = guest.account is not None and guest.account.status == "invited"
    who = f"{organiser.name} ({organiser.address})" if organiser.address else organiser.name
    words = [line for line in (offer.subject, *offer.words.splitlines()) if line]
    others = [
        each.name for each in offers.guests_of(offer) if each is not guest and each.status != "unreachable"
    ]
    return note(
        f"{organiser.name} invites you to {_occasion(offer)}",
        f"{who} invites you to {_occasion(offer)}, by mail{', and writes:' if words else '.'}",
        *[Verbatim(words)] * bool(words),
        Callout(call),
        *_introduction(context, offer),
        *([] if offer.kind == "seat" else _terms(context, offer)),
        *_company(guest, others),
        _when(context, offer),
        *[_NEVER] * is_outsider,
    )


def _company(guest: Invitation, others: list[str]) -> list[str]:
    told = [
        f"Also asked: {listed(others) if len(others) < offers.MOST_INVITED else f'{len(others)} others'}."
    ]
    as_reserve = ["You are asked as a reserve: you play if somebody drops out."]
    return told * bool(others) + as_reserve * (guest.part == "reserve")


def reminder(context: Context, guest: Invitation) -> Note:
    offer, name = guest.offer, offers.organiser_of(guest.offer).name
    is_outsider = guest.account is not None and guest.account.status == "invited"
    return note(
        f"Will you play {GAMES[offer.game].title} with {name}?",
        f"{name} has invited you to {_occasion(offer)}, by mail. This is the only reminder.",
        Callout(_CONFIRM if guest.has_unproved_yes else _CALL),
        *_introduction(context, offer),
        _when(context, offer),
        *[_NEVER] * is_outsider,
    )


def question(context: Context, guest: Invitation, cause: str) -> Note:
    """Asks once more, after an answer that could not be counted."""
    offer = guest.offer
    host = "" if guest.is_organiser else f" with {offers.organiser_of(offer).name}"
    return note(
        "Is that a yes or a no?",
        cause,
        Callout(f"Will you play {GAMES[offer.game].title}{host}? Answer this mail with yes or no."),
        *_introduction(context, offer),
    )


def seat_kept(context: Context, offer: Offer, is_reserve: bool = False) -> str:
    if is_reserve:
        return "You are a reserve: you get a seat if a player drops out, and the table after each round."
    if offer.season:
        return "Your first report comes when the season starts, once the others have had time to answer."
    if offer.status == "overdue":
        return "Your first report comes as soon as the game has enough players."
    return (
        "Your first report comes when the others have answered, "
        f"in {_time_left(context, offer)} at the latest."
    )


def welcome(context: Context, offer: Offer, *opening: str | Block, subject: str = "") -> Note:
    game, bots = GAMES[offer.game], counted(len(offers.bots_of(offer)), "computer player")
    return note(
        subject or f"Welcome! Will you play a game of {game.title}?",
        *opening,
        "This is a server for playing Risk by mail. You need no password and no app: only Reply.",
        Callout(f"Answer YES, and a short game against {bots} begins at once."),
        *_introduction(context, offer),
        *_terms(context, offer),
        Heading("To play with friends"),
        f"Write them a mail, and put {context.settings.address} in Cc. "
        "The server then offers to invite them.",
        SmallPrint(
            'If you do nothing, you hear no more. A new mail with the subject "help" gets the manual.'
        ),
    )


def _noun(offer: Offer) -> str:
    return "season" if offer.season else "game"


def _occasion(offer: Offer) -> str:
    title = GAMES[offer.game].title
    if offer.season:
        return f"{offer.season.name}, a season of {title}"
    if offer.kind == "seat":
        return f"take over a seat in a game of {title}"
    return f"a rematch of {title}" if offer.kind == "rematch" else f"a game of {title}"


def _when(context: Context, offer: Offer) -> str:
    if offer.season and offer.season.round:
        return "The season is under way. You come in at its next round, or sooner if a seat falls free."
    if offer.season:
        wait = spell_duration(int(TIME_TO_ANSWER.total_seconds()))
        return (
            f"The season starts when all have answered, or {wait} "
            "after the last invitation has left, with those who said yes."
        )
    if offer.status == "started":
        return "The game has just begun. You get a seat if you say yes while it has room, so answer soon."
    if offer.kind == "seat":
        return f"The game is under way. The seat is yours if you say yes within {_time_left(context, offer)}."
    return (
        f"The game starts when all have answered, or in {_time_left(context, offer)} with those who said yes."
    )


def _time_left(context: Context, offer: Offer) -> str:
    left = (offer.asked_at or context.now) + TIME_TO_ANSWER - context.now
    return spell_duration(3600 * max(1, round(left / timedelta(hours=1))))


def _some_of(guests: list[Invitation]) -> str:
    return listed(guest.name for guest in guests) if len(guests) < 3 else f"these {len(guests)} people"


def _people(offer: Offer, heading: str) -> list[Block]:
    def line(guest: Invitation) -> str:
        who = f"{guest.name} ({guest.address})" if guest.address else guest.name
        who += ", a reserve" * (guest.part == "reserve")
        if guest.has_unproved_yes and guest in offers.awaited(offer):
            return f"{who}: said yes to all, which counts once it is confirmed to the server"
        return ": ".join(filter(None, (who, _ANSWERS[guest.status])))

    guests = offers.guests_of(offer)
    own = "You play too." if offers.organiser_of(offer).status == "yes" else "You take no seat."
    return (
        [Heading(heading), Bullets([Item(line(each)) for each in guests]), Paragraph(own)] if guests else []
    )


def _introduction(context: Context, offer: Offer) -> list[Block]:
    """The game in three lines, and the time that it takes."""
    game = GAMES[offer.game]
    blocks: list[Block] = [
        Heading("The game"),
        Bullets([Item(line) for line in game.introduction or [game.summary]]),
    ]
    effort = (
        "A turn takes a few minutes of your time: you get a mail with the map, "
        "and answer it with your orders."
    )
    if own_clock := _seconds_allowed(context, offer):
        pace = (
            f"This game runs against a clock, with {spell_duration(own_clock)} a turn, "
            "so all play at one sitting."
        )
    else:
        pace = (
            f"You have {spell_duration(_settings(offer).deadline)} for each, "
            "and it runs sooner if all have answered."
        )
        pace += (
            ""
            if _chosen(context, offer).get(TURNS.name)
            else " A whole game can last some months. You may leave at any time."
        )
    return [*blocks, Paragraph(f"{effort} {pace}")]


def _terms(context: Context, offer: Offer) -> list[Block]:
    game, chosen = GAMES[offer.game], _chosen(context, offer)
    options = [
        option
        for option in game.rules.options
        if chosen.get(option.name, option.default) != option.default or option is MAP
    ]
    lines = [
        f"{game.title}: {game.summary}",
        *(format_of(offer).in_words() if offer.season else ()),
        *_settings(offer).in_words(_seconds_allowed(context, offer)),
        *(_option_in_words(offer, option, chosen.get(option.name, option.default)) for option in options),
        *(name for name in ("private", "unrated") if chosen.get(name)),
    ]
    if bots := offers.bots_of(offer):
        lines.append(f"{counted(len(bots), 'computer player')} at the table")
    if offer.master:
        organiser = offers.organiser_of(offer)
        name = organiser.name if offer.master is organiser.account else offer.master.name
        lines.append(f"the master is {name}, who can pause the game or allow more time")
    points = [Paragraph(scoring.HOW_POINTS_ARE_WON)] if offer.season else []
    return [Heading("The terms"), Bullets([Item(line) for line in lines]), *points]


def _chosen(context: Context, offer: Offer) -> Options:
    """The offer's terms, with any turn limit that its map brings."""
    with suppress(PlayError):
        return maps.settled(context.session, offer.terms)
    return offer.terms


def _option_in_words(offer: Offer, option: Option, value: OptionValue) -> str:
    if option.name == TEAMS.name:
        return _teams_in_words(offer, int(str(value)))
    if option.name == MAP.name:
        return _map_in_words(str(value or USUAL_MAP))
    if option.name == TURNS.name:
        return option.meaning.replace(" N ", f" {value} ")
    chosen = "on" if value is True else "off" if value is False else str(value)
    return f"{option.name} {chosen}: {option.meaning.removeprefix(f'{chosen}: ')}"


def _teams_in_words(offer: Offer, count: int) -> str:
    """Who would play beside whom, where that is settled and no secret."""
    named = [each for each in offer.invitations if each.status == "yes" or not each.is_organiser]
    size, left_over = divmod(len(named), count)
    if left_over or size < 2 or len(named) > dealing.MOST_SEATS or offer.terms.get("anonymous"):
        return f"{count} equal teams"
    names = [
        each.name if each.account and each.status not in ("no", "unreachable") else "a bot" for each in named
    ]
    sides = (listed(names[first : first + size]) for first in range(0, len(names), size))
    return f"{count} teams: {' against '.join(sides)}"


def _map_in_words(key: str) -> str:
    size = f", of {territories(len(load_map(key).territories))}" if key in SHIPPED or is_at_hand(key) else ""
    return f"on the map {name_in(key)}{size}"


def _settings(offer: Offer) -> BoardSettings:
    return msgspec.convert(offer.terms, BoardSettings)


def _seconds_allowed(context: Context, offer: Offer) -> int | None:
    """The length of a turn, where the game fixes it."""
    with suppress(PlayError):
        return offers.try_out(context, offer).seconds_allowed
    return None
