"""A master's actions in an answer to any of the board's mails, by their names or in plain words."""

import re
from collections.abc import Sequence
from dataclasses import replace

from pbmserv.club.boards.announcements import report_for
from pbmserv.club.boards.match import Match, matches_of
from pbmserv.club.context import PlayError
from pbmserv.club.master.auditing import audit_for
from pbmserv.club.post import OutgoingMail
from pbmserv.club.spoken_days import MENTIONS_DAYS, with_digits
from pbmserv.commands.handlers.master import run_actions
from pbmserv.commands.handlers.master_actions import ACTIONS, read_turn
from pbmserv.commands.request import Asker, RequestCall, Wish, request
from pbmserv.prose.document import Callout, Verbatim
from pbmserv.prose.lines import lines_of
from pbmserv.prose.words import listed

_LETS = (
    r"(?:(?:let's|I'll|I'm going to|I want to|I'd like to|we'll|we need to|I need to|time to"
    r"|we should|we'd better|I have to) )?"
)
_GAME = r"(?: it| this| things| everything| play| (?:the|this|our) (?:game|board|clock|match))"
_A_BOT = r"(?:an? |the )?(?:bot|computer(?: player)?|AI)"
_COUNT = r"(?:[0-9]{1,3}|an?|one|two|three|four|five|six|seven|ten|twelve|(?:a )?couple(?: of)?)"
_MORE = r"(?:another|an extra|an additional|a further|extra|more)"
_TIME = (
    rf"(?P<time>(?:{_MORE} )?(?:{_COUNT} ?)?(?:{_MORE} )?(?:hours?|hrs?|days?|weeks?|(?<=[0-9])[hdw]))"
    r"(?: more| longer| later)?"
)
_DEADLINE = r"(?:the |this |this turn's )?(?:deadline|turn)"
# Each action as it is named, and what else is read as it.
_NAMED = (
    r"status|pause|resume|rollback|draw|terminate|predict|process(?: (?:turn )?#? ?[0-9]+)?"
    r"|deadline\b:?+ ?+(?!(?:is|was|in|plus)\b|'s)(?P<when>.+?)"
    r"|replace (?P<old>\S+)(?: with| by)? (?!bot$)\S+"
    r"|eject (?P<seat>\S+)"
    r"|edit .+ (?:[0-9]+|none|nobody|empty)|set [-–—].+"
)
_PLAIN = {
    r"(?P<verb>pause|resume) (?:board|game) #?(?P<board>[0-9]{1,9})": "{verb}",
    rf"{_LETS}(?:(?:pause|(?:I'm )?pausing|freeze|suspend|halt){_GAME}?|hold (?:the game|everything)|"
    r"(?:the )?game (?:is )?paused(?= until)|stop the game(?= for | until )|(?:have|take) a pause|"
    rf"put{_GAME} on (?:hold|pause)|stop the clock|take a break)"
    r"(?: for (?:now|a bit|a while|the \w+|(?:\w+ ){1,3}(?:days?|weeks?))| (?:until|till|over|while)"
    r"(?: \w+){1,4}?)?": "pause",
    rf"{_LETS}(?:resume|un-?pause|unfreeze){_GAME}?(?: now)?|{_LETS}(?:re)?start the clock"
    r"(?: again)?": "resume",
    r"(?P<paused>(?:let's )?(?:continue|carry on|play on)(?: the game)?|game on)": "resume",
    rf"{_LETS}(?:give (?:\w+ ){{1,2}}?|(?:add|allow|grant|(?:everyone|everybody|you all) gets?) )"
    rf"{_TIME}"
    rf"(?: to {_DEADLINE}| to \w+)?": "deadline +{time}",
    rf"(?:{_LETS}(?:extend|postpone|delay|push(?: back)?|move|put (?:back|off))|(?:I'm )?(?:extending"
    r"|postponing))"
    rf"(?: it| {_DEADLINE})?(?: back| out)?(?: by| for)? \+?{_TIME}": "deadline +{time}",
    rf"(?:deadline (?:plus|extended(?: by)?)|extension(?: of)?) {_TIME}": "deadline +{time}",
    rf"(?:an? )?{_TIME} extension": "deadline +{time}",
    rf"{_LETS}(?:extend|postpone|move|set|push|change) {_DEADLINE}(?: back)? (?:to|until|till) "
    r"(?P<when>.+?)": "deadline {when}",
    rf"(?P<bare>(?=\+|another|.* (?:more|extra) )\+?{_TIME})"
    r"(?: for (?:everyone|everybody|all))?": "deadline +{time}",
    rf"(?:have|get) (?=another|.*(?:more|extra) ){_TIME}": "deadline +{time}",
    r"(?P<unsized>(?:(?:I|we) (?:need|could use) |have |get |give (?:\w+ ){1,2}?)"
    r"(?:(?:(?:some|a (?:little )?bit|a little) )?(?:more|extra) time|an extension)"
    rf"|(?:extend|postpone) {_DEADLINE})": "deadline +24h",
    rf"{_LETS}(?:run|process|resolve) (?:the|this) turn(?: now)?": "process",
    rf"{_LETS}(?:roll (?:it |the game )?back(?: (?:the|this|one|a)(?: last)? turn)?"
    r"|(?:rollback|redo|replay) (?:the )?(?:last|previous) turn|go back (?:a|one) turn)": "rollback",
    rf"{_LETS}(?:(?:end|cancel|abandon|terminate|call off|scrap|scratch|restart) (?:the|this) game"
    r"(?:,? and (?:start (?:again|over|afresh|a new one)|restart)(?: with \w+)?)?"
    r"|start (?:the|this) game (?:again|over))": "terminate",
    rf"{_LETS}(?:declare|call it) a draw": "draw",
    rf"{_LETS}(?:kick|eject|kick out|throw out) (?P<seat>\S+)(?: out)?": "eject {seat}",
    rf"{_LETS}(?:replace|swap) (?P<seat>\S+) (?:(?:with|by|for) )?{_A_BOT}": "eject {seat}",
    rf"(?:let|have) {_A_BOT} (?:play|take over)(?: for| from)? (?P<seat>[\w-]+)(?:'s seat)?": "eject {seat}",
    rf"{_LETS}(?:give|hand) (?P<seat>[\w-]+)'s (?:seat|place) to {_A_BOT}": "eject {seat}",
    r"who(?:'s| is| are we) (?:still )?(?:late|missing|ready|waiting (?:for|on))"
    r"|(?:who(?:'s| has| hasn't| has not| else has)|has every(?:one|body)(?: else)?) "
    r"(?:already |still |not )*(?:sent|moved|played|answered|ordered|gone)"
    r"(?: (?:their |in )*(?:orders|moves))?(?: yet| so far| already)?"
    r"|who(?:'s| is) (?:holding (?:us|things|it) up|(?:still |left |yet )to (?:move|play|go))"
    r"|who still (?:has|needs) to (?:move|play|go)|whose (?:turn|go|move) is it|"
    r"(?:what's|what is) the status": "status",
}
_CANNOT_BE_UNDONE = ("rollback", "eject", "draw", "terminate", "predict")
_FOR_ONE_TURN = ("rollback", "process")
_ANNOUNCE = r"announce\b"


def _action(text: str) -> tuple[str, dict[str, str]]:
    """A sentence as the action that it means, and the parts of it that must fit the board."""
    for pattern, action in ({_NAMED: ""} | _PLAIN).items():
        if found := re.fullmatch(pattern, text, re.IGNORECASE):
            parts = {name: value for name, value in found.groupdict().items() if value}
            time = with_digits(re.sub(rf"(?i)(?:\b{_MORE} )", "", parts.get("time", "")))
            meant = action.format_map(parts | {"time": time if time[:1].isdigit() else f"1 {time}"})
            return meant or text, parts
    return text, {}


def is_named_action(wish: Wish) -> bool:
    return wish.keyword == "PAUSE" and re.fullmatch(_NAMED, wish.text, re.IGNORECASE) is not None


def _fits(match: Match, text: str) -> bool:
    """Whether words that begin like an action are one, as `replace that with mid` is not."""
    _, parts = _action(text)
    seats = {*match.names, *map(match.name_of, match.board.seats)}
    when = parts.get("when")
    is_time = when is None or (
        (re.search("[0-9]", when) or MENTIONS_DAYS.search(when)) and not re.search(", [a-z]{3} ", when)
    )
    is_seat = all(parts[name].lower() in seats for name in ("old", "seat") if name in parts)
    return bool(is_time and is_seat and ("paused" not in parts or match.board.status == "paused"))


def _may_be_a_reminder(action: str, typed: Sequence[str]) -> bool:
    """Whether words such as "deadline tomorrow" may only tell of it: they lack a figure, or follow others."""
    if not re.match(r"deadline:?+ ?+(?![-+−–]|to |by |plus |extended )", action, re.IGNORECASE):
        return False
    is_alone = any(line.strip().lower().removeprefix("please ").startswith(action.lower()) for line in typed)
    return not (is_alone and re.search("[0-9]", action))


def _is_an_action(asker: Asker, wish: Wish) -> bool:
    if wish["board"]:
        return True
    if asker.match is None or not _fits(asker.match, wish.text):
        return False
    # "Another day" is an action only where it is all that she says.
    if wish["bare"] and wish.text[0] != "+" and len(asker.mail.body.split()) > len(wish.text.split()) + 1:
        return False
    # A player is told who can stop the clock. The other words may well be talk.
    action = _action(wish.text)[0].lower()
    is_about_the_clock = action.startswith(("pause", "resume", "deadline", "status"))
    return asker.is_master or is_about_the_clock or (action == "terminate" and wish.is_question)


@request(
    "PAUSE",
    'For the master: this or any other action, such as "deadline +24h". One that cannot be undone asks '
    "for a YES.",
    _NAMED,
    *_PLAIN,
    applies=_is_an_action,
    takes_questions=True,
    follows_orders=True,
    is_gathered=True,
    opens_text=_ANNOUNCE,
)
def act_as_master(call: RequestCall) -> OutgoingMail:
    asker, match = call.asker, call.asker.match
    said, *announced = re.split(rf"(?im)^(?={_ANNOUNCE})", call.wish.text, maxsplit=1)
    parts = [_action(line)[1] for line in said.splitlines()]
    named = {int(each["board"]) for each in parts if "board" in each}
    if match is None or named - {match.board.id}:
        raise PlayError("Nothing was done. Say that in an answer to a mail of the board that you mean.")
    actions = [_action(line)[0] for line in said.splitlines()]
    names = [re.split(r"\W", action.lower())[0] for action in actions]
    if not asker.is_master:
        return _for_a_player(asker, match, names)
    if not asker.answers_open_turn and set(names) & set(_FOR_ONE_TURN):
        raise PlayError(
            f"The mail that you answered is older than the open turn, {match.board.turn}, so nothing "
            "was done. "
            "Answer this one instead."
        )
    lines = [*actions, *"".join(announced).splitlines()]
    reasons = [
        f"That means: {ACTIONS[name].does}" for name in dict.fromkeys(names) if name in _CANNOT_BE_UNDONE
    ]
    if "terminate" in names:
        reasons.append("To start again afterwards, answer the last report with REMATCH.")
    if any("unsized" in each for each in parts):
        reasons.append('For another length, answer with one, such as "two more days".')
    if announced and asker.seat and match.read(lines_of(announced[0])[1:]).holds_orders:
        reasons.append(
            "The announcement has what looks like orders in it, and the whole table would read them."
        )
    is_only_asked = call.wish.is_question and set(names) != {"status"}
    if any(_may_be_a_reminder(line, asker.mail.typed_lines) for line in said.splitlines()):
        reasons.append("That would move the deadline. If you only meant to remind the players, do nothing.")
    if (reasons or is_only_asked) and not call.is_confirmed:
        return call.question(
            "Is this what you want?", f"As the master of {match.title}:", Verbatim(lines), *reasons
        )
    notice, kind = run_actions(match, asker.account, lines)
    return replace(asker).answer_with(notice, kind)


def _for_a_player(asker: Asker, match: Match, names: list[str]) -> OutgoingMail:
    if names == ["status"] and (asker.seat or not match.board.private) and match.board.state:
        waiting = listed(match.names[colour] for colour in match.facts().waiting)
        preface = [Callout(f"The turn is waiting for {waiting}.")] if waiting else []
        return asker.answer_with(report_for(match, asker.seat, preface), "report")
    if master := match.board.master:
        way = f'To ask {master.name}, put "PRESS master" above your words and "ENDPRESS" below them.'
    else:
        way = "This board has none."
    if "terminate" in names:
        raise PlayError(f"Only a game master can end a game. {way} You can also PROPOSE a draw, or resign.")
    raise PlayError(
        f"Only a game master can pause a game or move its deadline, so that was not done. {way} "
        "If you will be away, name the days after the word AWAY."
    )


def _board_to_audit(asker: Asker) -> Match | None:
    matches = [asker.match] if asker.match else matches_of(asker.context, asker.account)
    return matches[0] if len(matches) == 1 else None


def _wants_audit(asker: Asker, wish: Wish) -> bool:
    """A player's words about another's orders are talk."""
    match = _board_to_audit(asker)
    if match is None or asker.is_master:
        return match is not None
    is_his_own = not wish["guess"] or re.search(r"(?i)\b(?:I|my|me)\b", wish.text) is not None
    return is_his_own and wish["seat"].lower() in ("", *match.names, *match.names.values())


_ORDERS = r"(?:orders?|moves?|e?-?mail)"
_WENT_ASTRAY = (
    r"(?:were|was|got|been|being) (?:just |all )?(?:ignored|lost|missed|dropped"
    r"|not (?:counted|taken|received))"
    r"|(?:didn't|did not|never) (?:count|arrive|register|(?:go|get|come|went|got|came) through)"
    r"|(?:went|gone) missing|nothing happened"
)


@request(
    "AUDIT [#TURN]",
    "When your mails came, and what became of each. The master sees every seat's.",
    r"audit(?: (?:of |for )?(?P<seat>(?!turn\b)[^\W\d][\w-]*)(?:'s(?: \w+)?)?)??"
    r"(?: (?:of |for )?(?P<turn>(?:turn )?#? ?[0-9]{1,6}))?",
    r"what (?:happened to|became of) (?:my|\w+'s) orders|did(?:n't)? you (?:get|receive) my orders",
    r"(?:why were )?my (?:last )?orders (?:were |got |have been )?(?:ignored|lost)",
    rf"(?P<guess>(?!.*\bif\b).*\b(?:{_ORDERS}\b.{{0,60}}\b(?:{_WENT_ASTRAY})"
    rf"|(?:you|server|it) (?:ignored|lost) (?:my|his|her|\w+'s) {_ORDERS})\b.*)",
    r"(?P<guess>(?:did(?:n't)?|have|has) (?:you|the server) (?:get|got|receive|received|had) "
    rf"(?:(?:anything|any {_ORDERS}|an? {_ORDERS}|{_ORDERS}) from \w+"
    rf"|(?:my|his|her|\w+'s) (?:last )?{_ORDERS})"
    r"(?: \w+){0,2})",
    applies=_wants_audit,
    takes_questions=True,
    follows_orders=True,
)
def audit(call: RequestCall) -> OutgoingMail:
    match = _board_to_audit(call.asker)
    assert match is not None
    return call.asker.answer_with(audit_for(match, call.asker.account, read_turn(call.wish["turn"])))
