"""The `master` command: finds a mail's actions, runs them in order, and answers for all."""

import re
from dataclasses import dataclass, field
from difflib import get_close_matches

from pbmserv.club import budget
from pbmserv.club.boards.announcements import deadline_sentence
from pbmserv.club.boards.match import Match
from pbmserv.club.context import PlayError
from pbmserv.club.master import powers
from pbmserv.club.master.authority import Master, require_master
from pbmserv.club.post import OutgoingMail
from pbmserv.commands.call import Call
from pbmserv.commands.declaration import command
from pbmserv.commands.handlers.master_actions import ACTIONS, Outcome
from pbmserv.commands.ordering import echoed
from pbmserv.notices import Bundle, Notice, note
from pbmserv.prose.document import Block, Callout, Verbatim
from pbmserv.prose.words import listed

MOST_ACTIONS = 50
_NAME_AND_REST = re.compile(r"([^\W\d]*)[.:!]?(.*)", re.DOTALL)
# A short name is too close to ordinary words, such as `Sent` and `Edith`, for a near miss to mean it.
_LONG_NAMES = [name for name in ACTIONS if len(name) > 4]


@dataclass
class _Agenda:
    """What a master's mail asks: each action's name and the words after it, and the lines that are none."""

    actions: list[tuple[str, str]] = field(default_factory=list)
    ignored: list[str] = field(default_factory=list)


@command(
    "GAME master BOARD USER PASS [ACTION...]",
    "Act as the board's master: one action in the subject, or one on each line of the body.",
    "master",
    reads_body=True,
)
def master_command(call: Call) -> OutgoingMail:
    require_master(call.match, call.account)
    board, agenda = call.match.board, _read_agenda(call)
    outcomes: list[Outcome] = []
    failure, edited_opening = "", None
    for number, (name, text) in enumerate(agenda.actions, 1):
        try:
            outcomes.append(_perform(call, name, text))
        except PlayError as error:
            if isinstance(error, powers.TellingRefusalError):
                outcomes.append(powers.disclose_refusal(Master(Match(call.context, board), call.account)))
            if not outcomes:
                raise
            failure = f"Action {number} failed, and any after it were not tried. {error}"
            break
        if name == "edit":
            edited_opening = board.opening
    match = Match(call.context, board)
    if edited_opening == board.opening and board.status != "over":
        powers.report_edits(match)
    notice = _summary(call, match, outcomes, failure, agenda.ignored)
    return call.answer_with(notice, "error" if failure else "info", match)


def _read_agenda(call: Call) -> _Agenda:
    body = call.mail.typed_lines
    if call["ACTION"]:
        name, text = _split(call["ACTION"])
        return _Agenda([(name, "\n".join([text, *body]) if name == "announce" else text)])
    agenda = _Agenda()
    for index, line in enumerate(body):
        name, text = _split(line)
        if name == "announce":
            agenda.actions.append((name, "\n".join([text, *body[index + 1 :]])))
            break
        if name in ACTIONS or get_close_matches(name[:20], _LONG_NAMES, cutoff=0.8):
            agenda.actions.append((name, text))
        elif line.strip():
            agenda.ignored.append(line)
        if len(agenda.actions) > MOST_ACTIONS:
            raise PlayError(f"A mail holds at most {MOST_ACTIONS} actions. None was done.")
    if agenda.ignored and not agenda.actions:
        raise PlayError(f"The body names no action. The actions are {listed(ACTIONS)}.")
    return agenda if agenda.actions else _Agenda([("status", "")])


def _split(line: str) -> tuple[str, str]:
    """Split a line into an action's name and the rest: `Process#3` gives `process` and `#3`."""
    found = _NAME_AND_REST.match(line.strip())
    assert found, "the pattern matches any text"
    return found[1].lower(), found[2].strip()


def _perform(call: Call, name: str, text: str) -> Outcome:
    """Run one action. If it fails, its rows are rolled back and its `Match` is thrown away."""
    if name not in ACTIONS:
        near = get_close_matches(name[:20], ACTIONS, n=1)
        mend = f'Did you mean "{ACTIONS[near[0]].syntax}"?' if near else f"The actions are {listed(ACTIONS)}."
        raise PlayError(f"That is no action of a master. {mend}")
    if name != "announce":
        text = text.rstrip(".!")
    if name == "process" and call.turn and not text:
        text = str(call.turn)
    try:
        with budget.action(call.context):
            return ACTIONS[name].run(Master(Match(call.context, call.match.board), call.account), text)
    except ValueError as error:
        raise PlayError(f'That does not fit "{ACTIONS[name].syntax}": {error}.') from error


def _summary(call: Call, match: Match, outcomes: list[Outcome], failure: str, ignored: list[str]) -> Notice:
    parts: list[str | Block] = [outcome for outcome in outcomes if isinstance(outcome, str)]
    if parts:
        parts += deadline_sentence(match, call.account)
    if failure:
        parts.insert(0, Callout(failure, alarm=True))
    if ignored:
        parts += ["These lines were ignored, as they are no actions:", Verbatim(echoed(ignored))]
    notices = [outcome for outcome in outcomes if not isinstance(outcome, str)]
    if parts:
        notices.insert(0, note("An action failed" if failure else "Done", *parts))
    return notices[0] if len(notices) == 1 else Bundle(tuple(notices))
