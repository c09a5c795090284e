"""What every game's notation gives the server."""

from collections.abc import Callable, Hashable, Sequence
from typing import Protocol

from pbmserv.engine.script import OrderT, Script
from pbmserv.engine.view import Names, View
from pbmserv.prose.lines import BodyLine


class Notation(Hashable, Protocol[OrderT]):
    def read(self, text: str, names: Names) -> Script[OrderT]:
        """The orders in a text. Never raises. An order may name a player by his name or his id.

        A line whose meaning depends on the board is among the unreadable until `settle` has seen it.
        """

    def read_lines(self, body: Sequence[BodyLine], names: Names) -> Script[OrderT]:
        """The orders in lines whose origins are known, numbered from 1. Otherwise as `read`."""

    def settle(
        self,
        script: Script[OrderT],
        view: Callable[[], View],
        standing: Sequence[OrderT] = (),
        mends: bool = False,
    ) -> Script[OrderT]:
        """The script with each line that needs the board read, or refused, and with only legal mends.

        `view` gives the seat's own, if it is needed. `standing` are the orders that it has already sent,
        which stay if the script `mends` them.
        """

    def on_map(self, key: str) -> "Notation[OrderT]":
        """The same notation, with the names of another map."""

    def spell(self, order: OrderT, names: Names) -> str:
        """The canonical line, which `read` gives back. A player missing from `names` goes by his id."""
