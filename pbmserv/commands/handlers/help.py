"""The `help` command: the pages of docs/, and the reference made from the declarations."""

from difflib import get_close_matches

from pbmserv.club.context import PlayError
from pbmserv.club.post import OutgoingMail
from pbmserv.commands.call import Call
from pbmserv.commands.declaration import DECLARED, command
from pbmserv.commands.handlers.reference import (
    INTRODUCTION,
    SECTIONS,
    commands_table,
    every_syntax,
    game_options,
)
from pbmserv.commands.request import Asker, RequestCall, Wish, request
from pbmserv.games import GAMES, MAIN_GAME
from pbmserv.notices import Manual, Notice, note
from pbmserv.prose.document import Heading, Paragraph
from pbmserv.prose.words import listed

PAGES = {
    "playing": "playing",
    "orders": "orders",
    "invitations": "invitations",
    "web": "web",
    "mail": "mail",
    "deadlines": "deadlines",
    "ratings": "ratings",
    "maps": "maps",
    "fog": "fog",
    "teams": "teams",
    "seasons": "seasons",
    "bots": "bots",
    "asking": "replies",
    "master": "masters",
}
SYNONYMS = {
    "rules": MAIN_GAME,
    "invitation": "invitations",
    "rating": "ratings",
    "map": "maps",
    "team": "teams",
    "fog of war": "fog",
    "season": "seasons",
    "ladder": "seasons",
    **dict.fromkeys(("tournament", "tournaments", "league", "leagues"), "seasons"),
    **dict.fromkeys(("bot", "computer", "json"), "bots"),
    "masters": "master",
    "deadline": "deadlines",
    "options": "settings",
}


@command("help [TOPIC...]", "The manual: a topic, a game or a command.", "looking")
def help_topic(call: Call) -> OutgoingMail:
    topic = call["TOPIC"].lower().strip(" .!?")
    return call.answer_with(_topic(SYNONYMS.get(topic, topic)))


@command("GAME help [TOPIC...]", "The rules of a game, its orders and its options.", "looking")
def help_game(call: Call) -> OutgoingMail:
    return help_topic(call) if call["TOPIC"] else call.answer_with(_topic(call.game.name))


def _is_for_help(asker: Asker, wish: Wish) -> bool:
    if wish["choice"]:
        return bool(asker.match and asker.seat and asker.match.board.status != "over")
    return SYNONYMS.get(wish["topic"].lower(), wish["topic"].lower()) in ("", *topics())


@request(
    "HELP [TOPIC]",
    "The manual, or one topic of it.",
    r"help(?: me(?: out)?)?(?: (?:on |with |about )?(?:the )?(?P<topic>\w+))??|instructions",
    r"(?:(?:I )?need|I'd like|I could use) (?:some |a little )?help|I'm (?:a bit |totally |so )?"
    r"(?:confused|stuck)",
    r"(?:how do (?:I|you)|(?:explain |tell me )?how to) play(?: this)?(?: game)?|how does (?:this|it"
    r"|the game|this game) work",
    r"what (?:do I|should I|can I|am I (?:supposed|meant) to) (?:do|type|write|send|reply(?: with)?)"
    r"(?: next| here)?",
    r"(?:(?:I (?:really )?(?:don't|have no idea|can't work out)|(?:I'm )?not sure) (?:know |understand "
    r"|get )?"
    r"(?:how to play|what to (?:do|type|write|send)|what I'm (?:doing|supposed to do)|how (?:this|it) works)"
    r"|I don't (?:understand|get)(?: it| this| any of this| the game| the rules)?)(?: here)?",
    r"(?:what(?: are|'re)|where(?: are| is|'s| can I find)|is there|(?:send|show|give|tell)(?: me)?"
    r"|explain|I need)"
    r" (?:the |an? |some )?(?:(?:list of )?(?:(?P<topic>rules|commands)|instructions|manual))(?: again"
    r"| to me)?",
    r"(?P<guess>how (?:do I|can I|should I|to) (?:send|give|write|enter|submit|type|place|put|deploy|move"
    r"|attack"
    r"|fortify|reinforce|trade|cash|use|make|take my)\b[^,]{0,40})",
    r"(?P<choice>(?:you (?:can )?)?(?:choose|decide|pick|play|move)(?: \w+ \w+)? for me"
    r"|you (?:choose|decide|pick))",
    applies=_is_for_help,
    takes_questions=True,
)
def help_by_reply(call: RequestCall) -> OutgoingMail:
    match, topic = call.asker.match, call.wish["topic"].lower()
    if call.wish["choice"]:
        raise PlayError(
            "The server chooses no moves for you. Answer with the one word PASS, and it places any armies "
            "that you must place, and attacks nobody."
        )
    return call.asker.answer_with(
        _topic(match.game.name if match and topic == "rules" else SYNONYMS.get(topic, topic))
    )


@command("multiple", "Run one command from each line of the body, up to 20.", "accounts", reads_body=True)
def multiple(call: Call) -> OutgoingMail:
    # The outer `multiple` is taken apart before any command runs, so only a nested one comes here.
    raise PlayError('"multiple" cannot hold another "multiple".')


def topics() -> list[str]:
    return list(dict.fromkeys([*GAMES, *PAGES, "commands", *SECTIONS]))


def _topic(topic: str) -> Notice:
    if topic in ("", "me", "please", "pls", "plz"):
        more = Paragraph(
            f'For more, mail "help TOPIC". The topics are {listed(topics())}, and every command.'
        )
        by_reply = (Heading(SECTIONS["replies"].title), *SECTIONS["replies"].blocks())
        return Manual("playing", after=(*by_reply, Heading("Every command"), every_syntax(), more))
    if topic in GAMES:
        return Manual(topic, after=tuple(game_options(GAMES[topic])))
    if topic in PAGES:
        return Manual(PAGES[topic], after=tuple(SECTIONS[topic].blocks()) if topic in SECTIONS else ())
    if topic == "commands":
        blocks = [
            block for section in SECTIONS.values() for block in (Heading(section.title), *section.blocks())
        ]
        return note("Every command", INTRODUCTION, *blocks)
    if topic in SECTIONS:
        return note(SECTIONS[topic].title, *SECTIONS[topic].blocks())
    verb = topic.split()[-1]
    if matching := [each for each in DECLARED if verb in each.keywords]:
        return note(f"About {verb}", commands_table(matching))
    verbs = {keyword for each in DECLARED for keyword in each.keywords}
    near = get_close_matches(verb[:30], [*topics(), *verbs], n=1)
    mend = f'Did you mean "help {near[0]}"?' if near else f"The topics are {listed(topics())}."
    raise PlayError(f"There is no help on that. {mend}")
