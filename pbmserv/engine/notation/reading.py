"""The one reader of orders: mail, the command line and the Python API all ask it what a text holds."""

import dataclasses
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Generic

from msgspec.structs import replace

from pbmserv.engine.notation.framing.framed import Framed, Horizon, is_plain, read_framed
from pbmserv.engine.notation.protocol import Notation
from pbmserv.engine.notation.set_aside import orders_set_aside
from pbmserv.engine.notation.table_talk import TalkRequest, split_talk
from pbmserv.engine.order_sheet import in_line_order
from pbmserv.engine.script import OrderT, Refused, Script
from pbmserv.engine.view import COLOURS, Names
from pbmserv.prose.lines import BodyLine, Origin

# The names of a table that is not there, for reading with no board.
BY_COLOUR: Names = {colour: colour for colour in COLOURS}
_NO_BOARD = Horizon()
# Keeps the place of a line that is not read. It is not typed, so that it leaves no gap in press.
_BLANK = BodyLine("", Origin.UNMARKED_QUOTE)


@dataclass(frozen=True)
class Reading(Generic[OrderT]):
    framed: Framed[OrderT]
    # Press, votes, SHOW and RESIGN.
    requests: Sequence[TalkRequest]
    # What looks like an order, but stands in a quote or a signature.
    set_aside: Sequence[str] = ()

    @property
    def script(self) -> Script[OrderT]:
        """The orders for the open turn."""
        return self.framed.script

    @property
    def holds_orders(self) -> bool:
        """Whether any line is an order for some turn, a try at one, or takes orders back."""
        framed, takes_back = self.framed, self.framed.manner.says in ("undo", "clear")
        return bool(framed.script.lines or framed.script.unreadable or framed.ahead or takes_back)

    @property
    def holds_play(self) -> bool:
        return self.holds_orders or bool(self.requests)

    @cached_property
    def refused(self) -> list[Refused]:
        """The lines that no board could take, in their order."""
        left_open = (
            Refused(request.number, request.text, "press", "it has no ENDPRESS")
            for request in self.requests
            if request.is_left_open
        )
        ahead = {line for script in self.framed.ahead.values() for line in script.unreadable}
        return sorted((*self.script.unreadable, *ahead, *left_open), key=lambda line: line.number)

    def asks(self, word: str) -> bool:
        return any(request.word == word for request in self.requests)


def read_orders(
    body: Sequence[BodyLine], notation: Notation[OrderT], names: Names, horizon: Horizon = _NO_BOARD
) -> Reading[OrderT]:
    """Read orders and table talk, numbered as in `body`. Lines below a quote count only if no other does."""
    reading = _read([_BLANK if line.is_set_aside else line for line in body], notation, names, horizon)
    set_aside = [(number, line) for number, line in enumerate(body, 1) if line.is_set_aside]
    if not reading.holds_play and any(line.origin is Origin.BELOW_QUOTE for line in body):
        lines = [BodyLine(line.text) if line.origin is Origin.BELOW_QUOTE else _BLANK for line in body]
        if (below := _read(lines, notation, names, horizon)).holds_play:
            # What was ignored there is mostly the end of the server's own mail.
            script = replace(below.script, ignored=reading.script.ignored)
            reading = Reading(dataclasses.replace(below.framed, script=script), below.requests)
            set_aside = [
                (number, line) for number, line in set_aside if line.origin is not Origin.BELOW_QUOTE
            ]
    refused, named = orders_set_aside(set_aside, notation, names) if set_aside else ([], [])
    framed = reading.framed
    if refused:
        script = replace(framed.script, unreadable=in_line_order(framed.script, refused))
        framed = dataclasses.replace(framed, script=script)
    return Reading(framed, reading.requests, named)


def _read(
    body: Sequence[BodyLine], notation: Notation[OrderT], names: Names, horizon: Horizon
) -> Reading[OrderT]:
    if is_plain("\n".join([line.text for line in body])):
        return Reading(Framed(notation.read_lines(body, names)), [])
    requests, rest = split_talk(body, {*names, *names.values()})
    return Reading(read_framed(rest, notation, names, horizon, has_talk=bool(requests)), requests)
