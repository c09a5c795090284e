"""`export`, `verify` and `import`: a board's record out, its replay, and in again."""

import sys
from argparse import Namespace
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from pbmserv.cli.files import read_bytes
from pbmserv.cli.home import open_server, warn
from pbmserv.club.boards.match import Match, find_match
from pbmserv.club.context import Context, PlayError
from pbmserv.club.records import importing, record, verification
from pbmserv.errors import PbmservError
from pbmserv.mail.text import decode_text
from pbmserv.prose.words import counted
from pbmserv.service.mailer import Mailer
from pbmserv.store.columns import to_json

T = TypeVar("T")
_NOT_REPLAYED = (
    "It was played under an earlier revision of the rules, and does not replay under today's. So it was "
    "imported from its stored positions, which nothing here can prove. It goes on by today's rules."
)


def export(arguments: Namespace) -> int:
    with open_server(arguments) as server, server.reading() as context:
        match = find_match(context, arguments.board, lock=False)
        if match is None:
            raise PbmservError(
                f"there is no board {arguments.board} in {server.home}; check the number and --home"
            )
        # As bytes, since JSON is UTF-8 whatever the terminal's locale.
        sys.stdout.buffer.write(to_json(record.export(match)).encode() + b"\n")
    return 0


def verify(arguments: Namespace) -> int:
    found, _ = _read(arguments.file, verification.verify)
    print(f"Board {found.number} of {found.game} replays exactly: {counted(found.turn, 'turn')}.")
    print(f"Its seed has the SHA-256 {found.seed_hash}; compare that with the first report.")
    return 0


def import_record(arguments: Namespace) -> int:
    found, replays = _read(arguments.file, verification.check_for_import)

    def take(context: Context) -> list[str]:
        return _describe(importing.import_board(context, found, arguments.seat, arguments.master))

    with open_server(arguments) as server:
        try:
            print(*server.transact(take), sep="\n")
        except PlayError as error:
            raise PbmservError(f"nothing was imported: {error}") from error
        if not replays:
            print(_NOT_REPLAYED)
        warn(Mailer(server).flush())
    return 0


def _describe(match: Match) -> list[str]:
    board = match.board
    lines = [f"Imported as board {board.id} of {board.game}: turn {board.turn}, {board.status}, unrated."]
    if board.status == "paused":
        master = f"{board.game} master {board.id}"
        lines.append(f'A master or admin seats a player with "{master} replace SEAT USER".')
        lines.append(f'Then "{master} resume" starts the clock, and bots play the seats that are left.')
    if importing.has_shared_seed(match):
        lines.append("Another running board here has the same seed, so either gives away the other's dice.")
    return lines


def _read(file: Path, check: Callable[[record.Record], T]) -> tuple[record.Record, T]:
    found = record.read_record(decode_text(read_bytes(file)))
    try:
        return found, check(found)
    except verification.MismatchError as error:
        raise PbmservError(f"{file} does not replay: {error}") from error
