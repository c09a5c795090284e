"""The `master` command: finds a mail's actions, runs them in order, and answers for all."""

import re
from dataclasses import dataclass, field
from difflib import get_close_matches

from pbmserv.club import budget
from pbmserv.club.boards.announcements import deadline_sentence
from pbmserv.club.boards.match import Match
from pbmserv.club.context import PlayError
from pbmserv.club.master import powers
from pbmserv.club.master.auditing import audit_for
from pbmserv.club.master.authority import Master, require_master
from pbmserv.club.post import OutgoingMail
from pbmserv.commands.call import Call
from pbmserv.commands.declaration import command
from pbmserv.commands.handlers.master_actions import ACTIONS, Outcome, read_turn
from pbmserv.commands.ordering import echoed
from pbmserv.notices import Bundle, Kind, Notice, note
from pbmserv.prose.document import Block, Callout, Verbatim
from pbmserv.prose.words import listed
from pbmserv.store.tables import Account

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
    agenda = _read_agenda(call["ACTION"], call.mail.typed_lines)
    if [name for name, _ in agenda.actions] == ["audit"]:
        # A player may have his own.
        return call.answer_with(audit_for(call.visible_match, call.account, read_turn(agenda.actions[0][1])))
    require_master(call.match, call.account)
    if call.turn:
        agenda.actions = [
            (name, str(call.turn) if (name, text.rstrip(".!")) == ("process", "") else text)
            for name, text in agenda.actions
        ]
    notice, kind = _run(call.match, call.account, agenda)
    return call.answer_with(notice, kind, Match(call.context, call.match.board))


def run_actions(match: Match, account: Account, lines: list[str]) -> tuple[Notice, Kind]:
    """Run one action from each line, and say what came of them. The `match` is stale afterwards."""
    return _run(match, account, _read_agenda("", lines))


@command(
    "GAME audit BOARD USER PASS [#TURN]",
    "When your mails to a board came, and what became of each. Its master sees every seat's.",
    "looking",
)
def audit_command(call: Call) -> OutgoingMail:
    return call.answer_with(audit_for(call.visible_match, call.account, read_turn(call["TURN"]) or call.turn))


def _run(match: Match, account: Account, agenda: _Agenda) -> tuple[Notice, Kind]:
    context, board = match.context, match.board
    outcomes: list[Outcome] = []
    failure, edited_opening = "", None
    for number, (name, text) in enumerate(agenda.actions, 1):
        try:
            outcomes.append(_perform(match, account, name, text))
        except PlayError as error:
            if isinstance(error, powers.TellingRefusalError):
                outcomes.append(powers.disclose_refusal(Master(Match(context, board), account)))
            if not outcomes:
                raise
            failure = f"Action {number} failed, and any after it were not tried. {error}"
            break
        if name == "edit":
            edited_opening = board.opening
    match = Match(context, board)
    if edited_opening == board.opening and board.status != "over":
        powers.report_edits(match)
    return _summary(match, account, outcomes, failure, agenda.ignored), "error" if failure else "info"


def _read_agenda(in_subject: str, body: list[str]) -> _Agenda:
    if in_subject:
        name, text = _split(in_subject)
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


def _perform(match: Match, account: Account, name: str, text: str) -> Outcome:
    """Run one action. If it fails, its rows are rolled back and its `Match` is thrown away."""
    if name not in ACTIONS:
        near = get_close_matches(name[:20], ACTIONS, n=1)
        mend = f'Did you mean "{ACTIONS[near[0]].syntax}"?' if near else f"The actions are {listed(ACTIONS)}."
        raise PlayError(f"That is no action of a master. {mend}")
    if name != "announce":
        text = text.rstrip(".!")
    try:
        with budget.action(match.context):
            return ACTIONS[name].run(Master(Match(match.context, match.board), account), text)
    except ValueError as error:
        raise PlayError(f'That does not fit "{ACTIONS[name].syntax}": {error}.') from error


def _summary(
    match: Match, account: Account, outcomes: list[Outcome], failure: str, ignored: list[str]
) -> Notice:
    parts: list[str | Block] = [outcome for outcome in outcomes if isinstance(outcome, str)]
    if parts:
        parts += deadline_sentence(match, account)
    if failure:
        parts.insert(0, Callout(failure, alarm=True))
    if ignored:
        parts += ["These lines were ignored, as they are no actions:", Verbatim(echoed(ignored))]
    notices = [outcome for outcome in outcomes if not isinstance(outcome, str)]
    if parts:
        notices.insert(0, note("An action failed" if failure else "That worked", *parts))
    return notices[0] if len(notices) == 1 else Bundle(tuple(notices))
