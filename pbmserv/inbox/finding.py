"""Finds a mail's commands: in its subject, on its first line, or one a line after `multiple`."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice

from pbmserv.club.accounts import members
from pbmserv.commands import parser
from pbmserv.commands.declaration import DECLARED
from pbmserv.commands.handlers.help import PAGES, SYNONYMS
from pbmserv.commands.parser import NotACommandError
from pbmserv.commands.prepared import Invocation, PreparedMail
from pbmserv.engine.notation.reading import read_orders
from pbmserv.games import GAMES
from pbmserv.inbox.logins import read_command
from pbmserv.inbox.sender import Sender, SenderFacts
from pbmserv.inbox.suspects import may_hold_password
from pbmserv.inbox.wishes import find_wishes
from pbmserv.patterns import lazy_pattern
from pbmserv.prose.lines import BodyLine, typed

MOST_COMMANDS = 20
MOST_LINES_OF_MULTIPLE = 200
_MOST_WORDS_OF_A_FAREWELL = 12

_AFTER_HELP = ("me", "with", "on", "about", "for", "to", "how", "i", "the", "please", "-")

_OWN_TAG = lazy_pattern(rf"\[(?:pbmserv|(?:{'|'.join(GAMES)}) [0-9]+)\]")
_GREETING = lazy_pattern(r"\s*(?:hi|hello|hey|dear)(?: [\w-]+){0,2}[\s,.!]*", re.IGNORECASE)
# No command has these, and hardly a sentence goes without them.
_TALK = lazy_pattern(
    r"\b(?:i|me|my|we|us|our|you|an?|the|of|for|to|up|in|on|it|is|this|who|any(?:one|body)|game|night|play)\b"
    rf"|[?!]\W*$|^\W*(?:{'|'.join(GAMES)}|games|join|invite|challenge|subscribe|start|stop|never)\W*$",
    re.IGNORECASE,
)
_SYNTAX = lazy_pattern(r"[@=]|(?:^| )(?:#?[0-9]{1,3}\b|[-–—]+[a-z]|bot\b)|^signup\b", re.IGNORECASE)
NO_COMMAND = (
    'This mail holds no command. Put one in its subject: "help" gets the list. To give orders, use your '
    "mail program's Reply on the board's latest report, and leave the address as it is. To start a game, "
    "write to your friends with this server in Cc."
)
_TOO_MANY = f'"multiple" takes 1 to {MOST_COMMANDS} commands, one on each line of the body. None was run.'


@dataclass(frozen=True)
class FoundCommands:
    """Each command, or why a line is none; and the lines that are left as the body."""

    commands: Sequence[Invocation | str] = ()
    body: Sequence[BodyLine] = ()
    is_multiple: bool = False
    lines_passed_over: int = 0
    # Of a new mail that has no command.
    subject: str = ""


def find_commands(
    subject: str, lines: Sequence[BodyLine], sender: Sender, has_others: bool, has_files: bool = False
) -> FoundCommands:
    """`has_others` if the mail went to other people too, so that it is hardly a mistyped command."""
    if not sender.token:
        return _in_new_mail(subject, lines, sender, has_others)
    found = _in_answer(lines, sender)
    if has_files and not found.commands and (name := sender.known.refused_map):
        return FoundCommands([Invocation(("map", "add"), {"NAME": name})])
    may_be_more = may_hold_password(lines) or parser.begins_like_command(parser.without_prefixes(subject))
    if found.commands or not may_be_more or sender.known.purpose != "account":
        return found
    # People reuse any mail of ours to reach the address, so one that asked for nothing may have any command.
    as_new = _in_new_mail(subject, lines, sender, has_others=False)
    is_in_subject = as_new.body is lines and not isinstance(as_new.commands[0], str)
    is_talk = as_new.commands == [NO_COMMAND] or _holds_more(lines, sender.known)
    return found if is_talk and not is_in_subject else as_new


def is_plain_words(mail: PreparedMail) -> bool:
    """Whether it is a new mail with no command, nor any try at one."""
    return bool(mail.commands) and mail.commands[0].error == NO_COMMAND


def _in_new_mail(subject: str, lines: Sequence[BodyLine], sender: Sender, has_others: bool) -> FoundCommands:
    problems, title = [], parser.without_prefixes(subject)
    # A subject such as "Re: [pbmserv] Message sent" is the server's words, not a slip.
    is_ours = _OWN_TAG.search(subject) is not None
    first, rest = _first_line(lines)
    for line, body in ((title, lines), (first, rest)):
        if _is_talk(line, sender, has_others):
            continue
        try:
            if is_ours and body is lines and not parser.words_for_login(line)[1:]:
                return _with_body(parser.parse(line), body, sender)
            invocation = read_command(line, sender)
            if _only_begins_with_help(invocation, is_subject=body is lines):
                continue
            if not (parser.has_login(invocation) and _is_wish(line, invocation, sender)):
                return _with_body(invocation, body, sender)
        except NotACommandError as error:
            # In a mail to friends, only what has a command's very words is a try at one.
            if not (is_ours and body is lines) and (not has_others or parser.begins_like_command(line)):
                problems.append(error)
    title = "" if is_ours else title
    slip = next((str(problem) for problem in problems if problem.is_close), None)
    # Any word of a mistyped command may be a password, so its mail is not kept.
    if slip and not find_wishes([BodyLine(title), BodyLine(""), *lines]).found:
        return FoundCommands([slip])
    return FoundCommands([slip or NO_COMMAND], lines, subject=title)


def _is_talk(line: str, sender: Sender, has_others: bool) -> bool:
    """Whether a stranger's line, or one to friends, only begins as a command does: `Join me for Risk?`."""
    if not _TALK.search(line) or _SYNTAX.search(line):
        return False
    if not has_others and (sender.known.password_hashes or line.lower().startswith("help")):
        return False
    with sender.reading() as context:
        return not any(members.find(context, word) for word in parser.words_for_login(line)[:1])


def _only_begins_with_help(invocation: Invocation, is_subject: bool = False) -> bool:
    """Whether a line is a sentence, as `Help desk is open` is and `help change password` is not."""
    words = invocation.words.get("TOPIC", "").lower().strip(" .!?").split()
    known = {*GAMES, *(keyword for each in DECLARED for keyword in each.keywords)}
    if invocation.head != ("help",) or len(words) < 2 or known.issuperset(words):
        return False
    openers = {*known, *_AFTER_HELP, *PAGES, *SYNONYMS}
    return " ".join(words) not in SYNONYMS and not (is_subject and words[0] in openers)


def _is_wish(line: str, invocation: Invocation, sender: Sender) -> bool:
    """Whether a line such as `delete my account please` only happens to have a command's shape."""
    is_signed = invocation.words["USER"].lower() in sender.known.password_hashes
    return not is_signed and bool(find_wishes([BodyLine(line)]).found)


def _in_answer(lines: Sequence[BodyLine], sender: Sender) -> FoundCommands:
    """Find a command on an answer's first line. Talk such as `help me` must not hide orders below it."""
    first, rest = _first_line(lines)
    if not parser.begins_like_command(first):
        return FoundCommands(body=lines)
    try:
        invocation = read_command(first, sender)
    except NotACommandError:
        return FoundCommands(body=lines)
    is_meant = _is_meant(invocation, rest, sender.known)
    return _with_body(invocation, rest, sender) if is_meant else FoundCommands(body=lines)


def _is_meant(invocation: Invocation, rest: Sequence[BodyLine], known: SenderFacts) -> bool:
    command, words = parser.command_of(invocation), invocation.words
    is_signed = parser.has_login(invocation) and words["USER"].lower() in known.password_hashes
    is_unmistakable = is_signed or "BOARD" in words
    if known.purpose in ("press", "message") and not is_unmistakable:
        return False
    if (
        known.purpose in ("invitation", "season")
        and not is_unmistakable
        and invocation.verb in ("add", "set")
    ):
        # "Add sam@example.org" is meant for the offer, and not for his own account.
        return False
    if invocation.verb == "multiple" or (is_unmistakable and command.reads_body):
        return True
    if _only_begins_with_help(invocation) or _holds_play(rest, known):
        return False
    if is_unmistakable or len(invocation.head) > 1 or invocation.verb == "signup":
        return True
    # One word begins a sentence as well as a command: `Help desk ...`, `List of ...`.
    is_prose = not command.reads_body and len(" ".join(typed(rest)).split()) > _MOST_WORDS_OF_A_FAREWELL
    is_short = len(words) <= 1 or parser.lacks_login(invocation)
    return is_short and not is_prose and (command.reads_body or not find_wishes(rest).found)


def _holds_play(lines: Sequence[BodyLine], known: SenderFacts) -> bool:
    body = [line for line in lines if not line.is_set_aside]
    return read_orders(body, known.notation, {}).holds_play


def _holds_more(lines: Sequence[BodyLine], known: SenderFacts) -> bool:
    return bool(find_wishes(lines).found) or _holds_play(lines, known)


def _first_line(lines: Sequence[BodyLine]) -> tuple[str, Sequence[BodyLine]]:
    """The first typed line that is no greeting; and the body without it and what was typed above it."""
    for index, line in enumerate(lines):
        if _has_own_words(line) and not _GREETING.fullmatch(line.text):
            return line.text, [*(above for above in lines[:index] if above.is_set_aside), *lines[index + 1 :]]
    return "", ()


def _has_own_words(line: BodyLine) -> bool:
    return line.is_typed and bool(line.text.strip()) and not line.text.startswith("|")


def _with_body(invocation: Invocation, lines: Sequence[BodyLine], sender: Sender) -> FoundCommands:
    return _one_a_line(lines, sender) if invocation.verb == "multiple" else FoundCommands([invocation], lines)


def _one_a_line(lines: Sequence[BodyLine], sender: Sender) -> FoundCommands:
    """Find the commands of a `multiple`. Greetings are passed over, but a near miss is answered."""
    own = (line.text for line in lines if _has_own_words(line) and line.text.strip().lower() != "multiple")
    candidates = list(islice(own, MOST_LINES_OF_MULTIPLE + 1))
    commands: list[Invocation | str] = []
    for line in candidates:
        try:
            commands.append(read_command(line, sender))
        except NotACommandError as error:
            if error.is_close:
                commands.append(str(error))
    if not 0 < len(commands) <= MOST_COMMANDS or len(candidates) > MOST_LINES_OF_MULTIPLE:
        return FoundCommands([_TOO_MANY])
    return FoundCommands(commands, is_multiple=True, lines_passed_over=len(candidates) - len(commands))
