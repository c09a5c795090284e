"""Reading the `-options` and `--settings` of a board, and applying the settings."""

import re
from collections.abc import Sequence

import msgspec
from sqlalchemy import delete

from pbmserv.club.accounts import members
from pbmserv.club.boards.match import Match
from pbmserv.club.boards.settings import SETTINGS
from pbmserv.club.context import PlayError
from pbmserv.engine.game import AnyGame
from pbmserv.engine.options import EVEN, Option, OptionValue, RulesError, read_options
from pbmserv.store.tables import Watcher

# Phones turn two hyphens into a dash.
_DASHES = "-‐‑‒–—―−"
_SPACE_WITHIN_A_TERM = re.compile(
    rf" (?==)|(?<==) |(?<=[{_DASHES}]) |(?<=[0-9]) (?=(?:minute|hour|day|week)s?\b)", re.IGNORECASE
)


def split_terms(words: Sequence[str], declared: Sequence[Option]) -> tuple[list[str], dict[str, OptionValue]]:
    """Split words into the plain ones, and the options by name. Any number of dashes will do."""
    takes_value = {option.name: option for option in declared if "=" in option.syntax}
    plain: list[str] = []
    given: dict[str, OptionValue] = {}
    remaining = _SPACE_WITHIN_A_TERM.sub("", " ".join(words)).rstrip(".").split()[::-1]
    while remaining:
        word = remaining.pop()
        if word[0] not in _DASHES and "=" not in word:
            plain.append(word)
            continue
        name, equals, value = word.lstrip(_DASHES).rstrip(",").lower().partition("=")
        if not equals and name in takes_value and remaining and _is_value(takes_value[name], remaining[-1]):
            equals, value = "=", remaining.pop()
        given[name] = _bare(value) if equals else True
    return plain, given


def _is_value(option: Option, word: str) -> bool:
    """Whether the word after an option is its value. In `-fog ann bob` it is not, as -fog may stand alone."""
    return word[0] not in _DASHES and (_takes(option, _bare(word)) or not option.stands_alone)


def _takes(option: Option, value: str) -> bool:
    try:
        option.read(value.lower())
    except ValueError:
        return False
    return True


def _bare(value: str) -> str:
    return value.strip("\"'“”‘’").rstrip(",")


def read_terms(declared: Sequence[Option], given: dict[str, OptionValue]) -> dict[str, OptionValue]:
    """The values of the options that were given, and of no others."""
    try:
        values = read_options(declared, given)
    except RulesError as error:
        raise PlayError.from_clause(error) from error
    return {name: value for name, value in values.items() if name in given}


def fair_terms(game: AnyGame) -> dict[str, OptionValue]:
    """For a board that the server seats: places by lot, and no edge for moving first."""
    return {"shuffle": True} | ({EVEN.name: True} if EVEN in game.rules.options else {})


def apply_settings(match: Match, values: dict[str, OptionValue]) -> None:
    context, board = match.context, match.board
    changes = {option.name: values[option.name] for option in SETTINGS if option.name in values}
    if "master" in changes:
        name = changes.pop("master")
        board.master = members.player_named(context, str(name)) if name else None
    if "private" in changes:
        board.private = bool(changes.pop("private"))
        if board.private:
            context.session.execute(delete(Watcher).where(Watcher.board_id == board.id))
    # Ratings are public, so they would tell how a private game ended.
    if changes.pop("unrated", False) or board.private:
        board.rated = False
    match.settings = msgspec.structs.replace(match.settings, **changes)
    board.settings = msgspec.to_builtins(match.settings)
