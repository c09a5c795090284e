"""What looks like an order, but stands in a quote or a signature. None of it is carried out."""

import re
from collections.abc import Sequence
from typing import Any

from pbmserv.engine.notation.deferring import orders_in
from pbmserv.engine.notation.protocol import Notation
from pbmserv.engine.notation.statements import is_bare
from pbmserv.engine.script import Refused, Script
from pbmserv.engine.view import Names
from pbmserv.prose.lines import SIGNATURE_MARK, BodyLine, Origin

_ARROW = re.compile(r">(?<![\w/]>)|→|\d to ")
_MOST_FOOTERS, _LONGEST_FOOTER = 10, 120
_IN_A_SIGNATURE = "this stands in your signature; if it is an order, put it on a line of its own, above that"


def orders_set_aside(
    numbered: Sequence[tuple[int, BodyLine]], notation: Notation[Any], names: Names
) -> tuple[list[Refused], list[str]]:
    """Those in a footer, which are refused, so that the turn waits for them; and the rest, which are named.

    A true signature comes with every mail, so it is only named. A `-- ` right above an order opens none.
    """
    texts = ["" if line.text.startswith("|") else line.text for _, line in numbered]
    mark = texts.index(SIGNATURE_MARK) + 1 if SIGNATURE_MARK in texts else len(texts)
    # The mark would be taken for the start of a wrapped arrow.
    script = notation.read_lines([BodyLine("" if text == SIGNATURE_MARK else text) for text in texts], names)
    found = [(line.number, line.text, True) for line in script.lines]
    found += [(line.number, line.text, bool(_ARROW.search(line.text))) for line in script.unreadable]
    quoted = {place for place, (_, line) in enumerate(numbered, 1) if line.origin is Origin.UNMARKED_QUOTE}
    prose = quoted - _places_of_orders(script, texts) if found else set()
    found = [each for each in found if each[0] not in prose or _ARROW.search(each[1])]
    first = next((place for place, text in enumerate(texts[mark:], mark + 1) if text.strip()), 0)
    tried = {place for place, _, _ in found}
    footers = [
        (place, line.text)
        for place, (_, line) in enumerate(numbered[:mark], 1)
        if line.origin is Origin.SIGNATURE and place not in tried
    ]
    found += [
        (place, text, True) for place, text in footers[:_MOST_FOOTERS] if _ends_in_order(text, notation)
    ]
    is_divider = any(place == first and is_sure for place, _, is_sure in found)
    refused, named = [], []
    for place, text, is_sure in sorted(found):
        number, line = numbered[place - 1]
        if line.origin is Origin.SIGNATURE and (place <= mark or (is_divider and is_sure)):
            refused.append(Refused(number, text, "in-a-signature", _IN_A_SIGNATURE))
        else:
            named.append(text)
    return refused, named


def _places_of_orders(script: Script[Any], texts: Sequence[str]) -> set[int]:
    """The lines that hold only orders. A quote is mostly the server's prose, which has an order's words.

    So `PASS` counts, but not `Done`, nor `end.` where a sentence was wrapped.
    """
    orders = orders_in(script)
    others = {each.number for each in script.ignored}
    others |= {each.number for each in script.unreadable if each not in orders}
    others |= {
        line.number
        for line in script.lines
        if is_bare(line.order) and texts[line.number - 1].strip().upper() != str(line.order)
    }
    return {each.number for each in orders} - others


def _ends_in_order(footer: str, notation: Notation[Any]) -> bool:
    """Whether a line such as "Sent from my phone ala 3" was typed on, though as a whole it reads as talk."""
    words = footer.split() if len(footer) <= _LONGEST_FOOTER else []
    return any(notation.read(" ".join(words[start:]), {}).lines for start in range(1, len(words) - 1))
