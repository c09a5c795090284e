"""`parse`: the orders that the server would read, with no board."""

import sys
from argparse import Namespace
from collections.abc import Sequence
from typing import Any

from pbmserv.cli.files import read_bytes
from pbmserv.engine.maps.choosing import MAP
from pbmserv.engine.notation.framing.framed import Horizon
from pbmserv.engine.notation.protocol import Notation
from pbmserv.engine.notation.reading import BY_COLOUR, read_orders
from pbmserv.errors import PbmservError
from pbmserv.games import GAMES
from pbmserv.inbox.reading import readable
from pbmserv.mail.incoming.reading import read_mail
from pbmserv.mail.limits import MAX_MAIL_BYTES
from pbmserv.mail.text import decode_text
from pbmserv.prose.lines import BodyLine, lines_of


def parse(arguments: Namespace) -> int:
    raw = read_bytes(arguments.file, MAX_MAIL_BYTES + 1)
    if len(raw) > MAX_MAIL_BYTES:
        raise PbmservError(f"{arguments.file} is larger than {MAX_MAIL_BYTES >> 20} MiB; give a smaller one")
    game = GAMES[arguments.game]
    notation = game.notation.on_map(_key_of(arguments)) if arguments.map else game.notation
    body = _body_of(raw, notation) if arguments.mail else lines_of(decode_text(raw))
    reading = read_orders(body, notation, BY_COLOUR, Horizon(arguments.turn, game.turns_ahead))
    for line in reading.script.lines:
        print(notation.spell(line.order, BY_COLOUR))
    remarks = [
        *((each.number, f"refused: {each.text}: {each.reason}") for each in reading.refused),
        *((each.number, f"ignored: {each.text}") for each in reading.script.ignored),
        *((each.number, f"not an order: {each.text}") for each in reading.requests if not each.is_left_open),
        *reading.framed.remarks(notation),
    ]
    for number, remark in sorted(remarks):
        print(f"line {number}: {remark}", file=sys.stderr)
    if any(each.text.startswith("|") for each in reading.script.ignored):
        print("a line that begins with a bar is never read; leave the bar out of an order", file=sys.stderr)
    if turn := reading.framed.assumed_turn:
        print(f"turn {turn} is taken to be open; give --turn if it is not", file=sys.stderr)
    for text in reading.set_aside:
        print(f"ignored, in a quote or signature: {text}", file=sys.stderr)
    return 1 if reading.refused else 0


def _key_of(arguments: Namespace) -> str:
    from pbmserv.cli.maps import map_called

    if MAP not in GAMES[arguments.game].rules.options:
        raise PbmservError(f"{arguments.game} has only its own map; leave out --map")
    return map_called(arguments, arguments.map).name


def _body_of(raw: bytes, notation: Notation[Any]) -> Sequence[BodyLine]:
    mail = readable(read_mail(raw), lambda: notation)
    if mail.refusal:
        raise PbmservError(mail.refusal)
    return mail.lines
