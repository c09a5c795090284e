"""Plain wishes for a season, or for a game against the computer."""

import re

from pbmserv.club.boards.bots import BOT, EASY_BOT
from pbmserv.club.boards.settings import SETTINGS
from pbmserv.club.context import Context
from pbmserv.club.invitations import asking, offers, wording
from pbmserv.club.post import OutgoingMail
from pbmserv.club.seasons import entrants, terms
from pbmserv.commands.handlers.inviting import DO_IT_AGAIN, LATER
from pbmserv.commands.handlers.seasons import seasons_meant
from pbmserv.commands.prepared import PreparedMail
from pbmserv.commands.request import Asker, RequestCall, Wish, request
from pbmserv.engine.options import spell_options
from pbmserv.games import GAMES, MAIN_GAME
from pbmserv.notices import Note, note
from pbmserv.prose.document import Verbatim
from pbmserv.store.tables import Season

_I_WANT = r"(?:(?:I|we)(?:'d like| would like| want|'d love) to |let's )"
WANTS_A_SEASON = (
    r"(?:run|start|organi[sz]e|set up|host|hold|create|arrange|have) (?:an?|another|our own|my own) "
    r"(?:[\w-]+ ){0,3}?(?:tournament|season|league|championship)\b"
)
_SETTINGS_REPEATED = ("press", "anonymous", "private", "unrated")
_NUMBERS = ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"]
_ROUNDS = re.compile(rf"\b([0-9]{{1,2}}|{'|'.join(_NUMBERS)})[ -]rounds?\b")
_ADDRESS = re.compile(r"[\w.+'-]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63}){1,5}")


def game_named_in(text: str) -> str:
    """To a newcomer, plain "Risk" is whatever the club plays."""
    named = re.search(r"\b(?:(junior)|classic)\b", text, re.IGNORECASE)
    return MAIN_GAME if named is None else "junior" if named[1] else "risk"


def how_to_start_a_season(context: Context, mail: PreparedMail) -> Note:
    """The command for what the mail seems to want. A guess invites nobody, so he is to send it himself."""
    text = " ".join([mail.subject, *mail.typed_lines]).lower()
    rounds = found[1] if (found := _ROUNDS.search(text)) else "3"
    rounds = str(_NUMBERS.index(rounds) + 1) if rounds in _NUMBERS else rounds
    people = [*_ADDRESS.findall(text), *(each.address for each in mail.others)]
    line = f"{game_named_in(text)} season cup-{context.now:%Y-%m} --rounds={rounds}"
    return _recipe(context, line, [each for each in people if each != context.settings.address])


def _recipe(context: Context, line: str, people: list[str]) -> Note:
    return note(
        "How to start a season",
        "A tournament here is a season: some rounds of games, with a table. Nobody has been mailed yet. "
        f"To start one, send a new mail to {context.settings.address} with this subject:",
        Verbatim([line]),
        'The word after "season" is its name. In the body put the players\' addresses, one a line, and your '
        "own too if you play. Leave out any bar at the start of a line.",
        *[Verbatim(list(dict.fromkeys(people))[: terms.MOST_ENTRANTS])] * bool(people),
        'It has the usual deadlines, unless you add one such as --deadline=24h. "help seasons" has more.',
    )


def _is_free_to_ask(asker: Asker, wish: Wish) -> bool:
    """In an answer to an offer such words change that offer, and at a running board they are talk."""
    is_playing = asker.match and asker.match.board.status != "over"
    return wish.is_keyword or not (is_playing or (asker.token and asker.token.purpose == "invitation"))


def _season_to_repeat(asker: Asker) -> Season | None:
    return next((each for each in seasons_meant(asker, or_latest=True) if each.round), None)


@request(
    "SEASON",
    "Get the command that starts a season, or one more like your last.",
    r"(?-i:SEASON)",
    rf"(?P<guess>{_I_WANT}?{WANTS_A_SEASON}.*)",
    rf"(?P<again>{DO_IT_AGAIN})(?: (?:{LATER}))?",
    applies=lambda asker, wish: (
        _is_free_to_ask(asker, wish) and not (wish["again"] and _season_to_repeat(asker) is None)
    ),
    takes_questions=True,
)
def season(call: RequestCall) -> OutgoingMail:
    asker = call.asker
    last = _season_to_repeat(asker) if call.wish["again"] else None
    if last is None:
        return asker.answer_with(how_to_start_a_season(asker.context, asker.mail))
    offer = last.offer
    options = GAMES[offer.game].rules.options
    settings = [each for each in offers.terms_of(offer, offer.game) if each not in options]
    # Times are not stored as they are typed, so the mail says that they are left out.
    settings = [each for each in settings if each not in SETTINGS or each.name in _SETTINGS_REPEATED]
    chosen = [
        *spell_options(options, offer.terms),
        *(f"-{each}" for each in spell_options(settings, offer.terms)),
    ]
    line = " ".join([offer.game, "season", f"{last.name[:24]}-{asker.context.now:%Y-%m}", *chosen])
    # By userid, since the players' addresses are not his to see.
    people = [each.name for each in entrants.those(last, "player")]
    return asker.answer_with(_recipe(asker.context, line, people))


_A_BOT = r"(?:an?|the|your) (?:\w+ )?(?:computer|bot|AI|machine)(?: player| opponent)?"


@request(
    "COMPUTER [easy]",
    "Start a game against a computer player, after a YES.",
    r"(?-i:COMPUTER)(?: easy)?",
    rf"{_I_WANT}?(?:play|practi[sc]e|(?:(?:start|have|play|I want|I'd like) )?an? (?:\w+ )?game)"
    rf"(?: (?:\w+ )?risk)? (?:against|with|vs) {_A_BOT}(?:,? (?:an? |on )?(?:easy|hard|strong)(?: one)?)?",
    applies=_is_free_to_ask,
    takes_questions=True,
)
def computer(call: RequestCall) -> OutgoingMail:
    context, mail, words = call.asker.context, call.asker.mail, call.wish.text.lower()
    offer = offers.new_offer(context, "table", game_named_in(words))
    organiser = offers.add_address(context, offer, mail.sender, mail.sender_name, call.asker.account)
    offers.make_organiser(organiser)
    offers.require_may_invite(context, organiser)
    is_easy = "easy" in words
    offers.add_bot(offer, EASY_BOT if is_easy else BOT)
    opening = (
        f"You would play {GAMES[offer.game].title} against {'an easy' if is_easy else 'a'} computer player."
    )
    return asking.mail_for(context, organiser, wording.proposal(context, offer, opening))
