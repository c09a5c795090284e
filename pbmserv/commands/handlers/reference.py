"""The command reference for `help` and docs/commands.md, made from the declarations."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, get_args

from pbmserv.club.boards.settings import SETTINGS
from pbmserv.club.seasons.terms import SEASON_SETTINGS
from pbmserv.commands.declaration import DECLARED, Choice, Command, Topic
from pbmserv.commands.handlers.master_actions import ACTIONS
from pbmserv.commands.handlers.preferences import PREFERENCES
from pbmserv.commands.request import REQUESTS
from pbmserv.engine.game import AnyGame
from pbmserv.engine.options import Option
from pbmserv.games import GAMES
from pbmserv.prose.document import Block, Heading, Paragraph, Row, Table, Verbatim
from pbmserv.prose.words import listed

INTRODUCTION = (
    "A command is the subject of a mail or, failing that, the first line of its body. Letter case matters "
    f"only in passwords. GAME is {listed(GAMES, 'or')}; [brackets] mark what may be left out. The server "
    "knows you by your address, and asks for a YES where it cannot be sure. A script instead puts a userid "
    'and its password right after the BOARD, or else after the name of the command. In "showas" they go '
    "before the BOARD."
)


@dataclass(frozen=True)
class Section:
    title: str
    blocks: Callable[[], list[Block]]


def _table(kind: str, entries: Iterable[tuple[str, str]]) -> Table:
    return Table(
        (kind, "What it does"), [Row((syntax, does), f'"{syntax}": {does}') for syntax, does in entries]
    )


def commands_table(commands: Sequence[Command]) -> Table:
    return _table("Command", ((each.usage, each.does) for each in commands))


def every_syntax() -> Verbatim:
    """Every command's syntax line, by topic, which is the order in which a newcomer needs them."""
    return Verbatim([each.usage for topic in get_args(Topic) for each in DECLARED if each.topic == topic])


def _options(kind: str, options: Sequence[Option]) -> Table:
    return _table(kind, ((each.syntax, f"{each.meaning[0].upper()}{each.meaning[1:]}.") for each in options))


def game_options(game: AnyGame) -> list[Block]:
    return [Heading(f"Options of {game.name}"), _options("Option", game.rules.options)]


def _section(title: str, topic: Topic, more: Callable[[], list[Block]] = list) -> Section:
    def blocks() -> list[Block]:
        return [commands_table([each for each in DECLARED if each.topic == topic]), *more()]

    return Section(title, blocks)


def _choices(kind: str, choices: Iterable[Choice[Any, Any]]) -> list[Block]:
    entries = ((each.syntax, each.does) for each in choices)
    return [Paragraph(f"These are the {kind.lower()}s:"), _table(kind, entries)]


def _settings() -> list[Block]:
    usual = (
        "These follow the players of a challenge, or the seats of an open table. A turn is 72h by default."
    )
    games = [block for game in GAMES.values() for block in game_options(game)]
    return [Paragraph(usual), _options("Setting", SETTINGS), *games]


def _replies() -> list[Block]:
    how = (
        "An answer to any of the server's mails may hold these, beside any orders. Plain words do as "
        "well, such "
        'as "I\'m on holiday next week" or "please call me Rita". In an answer to press, a request '
        "counts only "
        "if it stands alone and begins with its keyword in capitals."
    )
    return [
        Paragraph(how),
        _table("Request", ((each.syntax, each.does) for _, each in sorted(REQUESTS.items()))),
    ]


SECTIONS = {
    "replies": Section("Requests by reply", _replies),
    "accounts": _section("Accounts", "accounts", lambda: _choices("Preference", PREFERENCES.values())),
    "boards": _section("Starting and leaving boards", "boards"),
    "seasons": _section("Seasons and the ladder", "seasons", lambda: [_options("Setting", SEASON_SETTINGS)]),
    "moving": _section("Giving orders by command", "playing"),
    "looking": _section("Looking", "looking"),
    "talking": _section("Talking", "talking"),
    "maps": _section("Maps", "maps"),
    "master": _section("The game master", "master", lambda: _choices("Action", ACTIONS.values())),
    "admin": _section("Site admins", "admin"),
    "settings": Section("Board settings", _settings),
}


def markdown() -> str:
    parts = ["# Mail commands", "<!-- Made from the commands' declarations by `make docs`. -->", INTRODUCTION]
    for section in SECTIONS.values():
        parts += [f"## {section.title}", *map(_markdown_of, section.blocks())]
    return "\n\n".join(parts) + "\n"


def _markdown_of(block: Block) -> str:
    if isinstance(block, Table):
        rows = [block.headers, ["---", "---"], *([f"`{row.cells[0]}`", row.cells[1]] for row in block.rows)]
        return "\n".join("| " + " | ".join(cell.replace("|", "\\|") for cell in row) + " |" for row in rows)
    assert isinstance(block, Heading | Paragraph)
    return f"### {block.text}" if isinstance(block, Heading) else block.text
