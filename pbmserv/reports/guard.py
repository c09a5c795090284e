"""Tells which lines of a server's mail would be read as orders, were they quoted back unmarked."""

from functools import lru_cache
from typing import Any

from pbmserv.engine.notation.framing.framed import is_framing
from pbmserv.engine.notation.protocol import Notation
from pbmserv.engine.notation.table_talk import is_talk

BAR = "| "


@lru_cache(4096)
def is_inert(line: str, notation: Notation[Any]) -> bool:
    if is_talk(line) or is_framing(line, notation):
        return False
    script = notation.read(line, {})
    return not script.lines and not script.unreadable
