"""Parses a line as a command. No error repeats the line's words, since any of them may be a password."""

import re
from collections.abc import Iterator
from difflib import SequenceMatcher
from itertools import product

from pbmserv.commands.call import BOARD_WORD
from pbmserv.commands.catalogue import COMMANDS
from pbmserv.commands.declaration import Command
from pbmserv.commands.prepared import Invocation
from pbmserv.games import GAMES, MAIN_GAME

BLANK = "********"
LONGEST_COMMAND = 8000
# It may have 200 addresses, each with a name.
_LONGEST_SEASON = 20_000
_LIKENESS_TO_SUGGEST = 0.72
_PUNCTUATION = "\"'“”‘’`*.,:;!?"
_PREFIX = re.compile(r"\s*(?:\[[^\]]{0,80}\]|([^\W\d]{1,12})\.?(?:\[\d{1,3}\]|\(\d{1,3}\))? ?:)")
_TURN_APART = re.compile(r"(?<=[0-9]) (?:turn #?|#)([0-9]+)$", re.IGNORECASE)


class NotACommandError(Exception):
    """A line fits no command. The text is advice; `is_close` if the line was surely meant as one."""

    def __init__(self, advice: str, is_close: bool) -> None:
        super().__init__(advice)
        self.is_close = is_close


def _spellings(command: Command) -> Iterator[tuple[str, ...]]:
    return product(*(GAMES if word == "GAME" else word.split("|") for word in command.head))


_BY_HEAD = {head: command for command in COMMANDS for head in _spellings(command)}
_FIRST_WORDS = {head[0] for head in _BY_HEAD}


def heads_with_password() -> list[tuple[str, ...]]:
    return [head for head, command in _BY_HEAD.items() if command.secret_slots]


def without_prefixes(subject: str) -> str:
    """Drops `Re:`, `AW:`, `[tag]` and their kin in any language."""
    position = 0
    while (found := _PREFIX.match(subject, position)) and (found[1] or "").lower() not in _FIRST_WORDS:
        position = found.end()
    return subject[position:].lstrip("| ").strip()


def parse(line: str) -> Invocation:
    is_season = _keywords(_words(line[:200]))[1:] == ("season",)
    if len(line) > (longest := _LONGEST_SEASON if is_season else LONGEST_COMMAND):
        raise NotACommandError(f"A command has at most {longest:,} characters.", is_close=is_season)
    words = _words(line)
    head = _head_of(words)
    if head is None:
        raise _suggestion(words)
    return Invocation(head, _fill(_BY_HEAD[head], head, _arguments(head, words)))


def parse_without_login(line: str, has_userid: bool = False) -> Invocation | None:
    """The line as a command that leaves out its password and, unless `has_userid`, its userid. Or None."""
    words = _words(line[:LONGEST_COMMAND])
    head = _head_of(words)
    if head is None or not _BY_HEAD[head].password or len(line) > LONGEST_COMMAND:
        return None
    command, arguments = _BY_HEAD[head], _arguments(head, words)
    user = {"USER": arguments.pop(_place_of_login(command))} if has_userid else {}
    try:
        return Invocation(head, _fill(command.without_login, head, arguments) | user)
    except NotACommandError:
        return None


def words_for_login(line: str) -> list[str]:
    """A line's words from where a userid would stand. None if it is no command that takes one."""
    words = _words(line[:LONGEST_COMMAND])
    head = _head_of(words)
    if head is None or not _BY_HEAD[head].password:
        return []
    return _arguments(head, words)[_place_of_login(_BY_HEAD[head]) :]


def has_login(invocation: Invocation) -> bool:
    return command_of(invocation).password in invocation.words


def lacks_login(invocation: Invocation) -> bool:
    """Whether the command acts for an account, and has no password to prove it."""
    return bool(command_of(invocation).password) and not has_login(invocation)


def spelt(invocation: Invocation) -> str:
    slots = [slot.name for slot in command_of(invocation).slots]
    return " ".join(
        [*invocation.head, *(invocation.words[name] for name in slots if name in invocation.words)]
    )


def command_of(invocation: Invocation) -> Command:
    return _BY_HEAD[invocation.head]


def begins_like_command(line: str) -> bool:
    return _head_of(_words(line[:200])) is not None


def usage(command: Command, game: str = "GAME") -> str:
    return command.usage.replace("GAME ", f"{game} ", 1) if command.head[0] == "GAME" else command.usage


def _place_of_login(command: Command) -> int:
    return [slot.name for slot in command.slots].index("USER")


def _arguments(head: tuple[str, ...], words: list[str]) -> list[str]:
    slots, arguments = _BY_HEAD[head].slots, words[len(head) :]
    if slots and slots[0].name == "BOARD":
        return _with_board_as_one_word(arguments, stands_alone=len(slots) == 1)
    return arguments


def _words(line: str) -> list[str]:
    text = line.strip()
    is_quoted = len(text) > 1 and text[0] in "\"'“‘`" and text[-1] in "\"'”’`"
    return (text[1:-1] if is_quoted else text).split()


def _with_board_as_one_word(arguments: list[str], stands_alone: bool) -> list[str]:
    """Join the words that name a board and its turn: `board 12 #3` gives `12#3`."""
    if arguments and arguments[0].lower() == "board":
        arguments = arguments[1:]
    return _TURN_APART.sub(r"#\1", " ".join(arguments)).split() if stands_alone else arguments


def _keywords(words: list[str]) -> tuple[str, ...]:
    return tuple(word.strip(_PUNCTUATION).lower()[:30] for word in words[:2])


def _head_of(words: list[str]) -> tuple[str, ...] | None:
    keywords = _keywords(words)
    return next((head for head in (keywords, keywords[:1]) if head in _BY_HEAD), None)


def _fill(command: Command, head: tuple[str, ...], words: list[str]) -> dict[str, str]:
    def misfit(problem: str) -> NotACommandError:
        return NotACommandError(f'{problem} Write "{usage(command, head[0])}".', is_close=True)

    values: dict[str, str] = {}
    for index, slot in enumerate(command.slots):
        if index >= len(words):
            if slot.optional:
                break
            is_login = command.password and slot.name in ("USER", command.password)
            raise misfit(
                "That does not fit the command."
                if is_login
                else f"That command is too short: it needs {slot.name}."
            )
        values[slot.name] = " ".join(words[index:]) if slot.takes_rest else words[index]
        if slot.name == "BOARD" and not BOARD_WORD.fullmatch(words[index]):
            raise misfit("BOARD must be the board's number.")
    if len(words) > len(command.slots) and not (command.slots and command.slots[-1].takes_rest):
        hint = " A password has no spaces." if command.secret_slots else ""
        raise misfit(f"That command has too many words.{hint}")
    return values


def _nearest(words: list[str]) -> tuple[str, ...] | None:
    """The command most likely meant, also where a game's name is missing, needless or after its verb."""
    keywords = _keywords(words)
    if len(keywords) == 2 and keywords[1] in GAMES:
        keywords = keywords[::-1]
    if len(keywords) == 2 and keywords[0] in GAMES:
        game, verb = keywords
        scores = {head: _likeness(verb, head[-1]) for head in _BY_HEAD if head[0] == game or len(head) == 1}
    else:
        for head in ((MAIN_GAME, *keywords[:1]), ("".join(keywords),)):
            if head in _BY_HEAD:
                return head
        scores = {head: _likeness(" ".join(keywords[: len(head)]), " ".join(head)) for head in _BY_HEAD}
    best = max(scores, key=lambda head: (scores[head], len(head)))
    return best if scores[best] >= _LIKENESS_TO_SUGGEST else None


def _likeness(typed: str, right: str) -> float:
    matcher = SequenceMatcher(None, typed, right)
    return matcher.ratio() if matcher.quick_ratio() >= _LIKENESS_TO_SUGGEST else 0


def _suggestion(words: list[str]) -> NotACommandError:
    if len(words) == 1 and _keywords(words)[0] in GAMES:
        advice = f'A verb must follow the name of the game. Try "{_keywords(words)[0]} help".'
        return NotACommandError(advice, is_close=True)
    if head := _nearest(words):
        advice = f'That is not a command. Did you mean "{usage(_BY_HEAD[head], head[0])}"?'
        return NotACommandError(advice, is_close=True)
    return NotACommandError(
        'That is not a command. A mail with the subject "help" gets the list.', is_close=False
    )
