"""Lines that address a player or the team, such as `@Ann I'm off to Africa`. They are never orders."""

import re
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import replace
from itertools import islice
from typing import Any, NamedTuple

import msgspec

from pbmserv.engine.notation.cleaning import clean, is_full, shortened
from pbmserv.engine.notation.protocol import Notation
from pbmserv.engine.notation.reading import Reading
from pbmserv.engine.notation.table_talk import TalkRequest, split_talk
from pbmserv.engine.order_sheet import in_line_order
from pbmserv.engine.script import OrderT, Refused
from pbmserv.engine.view import Names, PlayerId
from pbmserv.patterns import lazy_pattern
from pbmserv.prose.lines import BodyLine

_MOST_LINES_TRIED, _MOST_LINES_A_MESSAGE, _LONGEST_LINE = 20, 20, 2000
_GROUPS = {
    **dict.fromkeys(("team", "teammate", "teammates"), "team"),
    **dict.fromkeys(("all", "everyone", "everybody", "table"), "all"),
    "master": "master",
}
_NAME = r"@?(?:my |the |our )?\w(?:[\w.-]{0,40}\w)?+"
_NAMES = rf"{_NAME}(?:(?:, | and | & | (?=@)){_NAME}){{0,5}}"
_TO = r"(?:(?:please )?tell|(?:message|msg|note|say) (?:to|for)|message|to)"
# Each way to address someone, and whether it surely asks for the words to be sent.
_FORMS = tuple(
    (lazy_pattern(rf"(?:p\.?s\.?:? )?{form} ?(?P<words>.*)", re.IGNORECASE), is_sure)
    for form, is_sure in (
        (rf"(?:{_TO} |(?=@))(?P<names>{_NAMES}) ?:", True),
        (rf"(?P<names>(?=@){_NAME}(?:(?:,| and| &)? (?=@){_NAME}){{0,5}})(?:,| [-–—]|(?= |$))", True),
        (rf"(?:please )?tell (?P<names>{_NAME})(?:,| that(?= )|(?= (?!to )))", True),
        (r"(?P<names>team) ?:", True),
        (rf"(?P<names>{_NAMES}) ?:", False),
        (rf"(?:hi |hey )?(?P<names>{_NAME}),(?= [^0-9]+$)", False),
    )
)
# Each of them has one of these, and hardly an order does.
_SIGN_OF_A_FORM = lazy_pattern(r"[:@,]|tell ", re.IGNORECASE)
_ANOTHER_READER = lazy_pattern(r"(?<!\w)@\w|\btell\b|^(?:and|or|&|not)\b", re.IGNORECASE)
_SENTENCE_END = lazy_pattern(r"(?<=[.!?;]) |, (?=[a-z]{3} (?:[0-9]|all\b))")
_FIGURES = lazy_pattern(r"[0-9>→]")
_WHOSE = (
    "this may be an order, or more of your words to {}; put an order above them, "
    "and such words between PRESS and ENDPRESS"
)


class Address(NamedTuple):
    names: tuple[str, ...]
    words: str
    is_sure: bool


def address_in(line: str, seat_names: Collection[str]) -> Address | None:
    """Whom the line addresses. Only a sure form names the whole table, since `everyone, hold` is an order."""
    text = clean(line) if len(line) <= _LONGEST_LINE else ""
    for form, is_sure in _FORMS if _SIGN_OF_A_FORM.search(text) else ():
        if found := form.fullmatch(text):
            typed = re.split(r",? and |,? & |, | (?=@)", found["names"].lower())
            bare = [name.split()[-1].lstrip("@") for name in typed]
            names = tuple(name if name in seat_names else _GROUPS.get(name, "") for name in bare)
            if all(names) and (is_sure or all(name in (*seat_names, "team") for name in names)):
                return Address(names, found["words"], is_sure)
    return None


def read_with_addresses(
    body: Sequence[BodyLine],
    read: Callable[[Sequence[BodyLine]], Reading[OrderT]],
    notation: Notation[OrderT],
    names: Names,
    writer: PlayerId,
) -> Reading[OrderT]:
    """What `read` makes of the other lines, with a `say` or, in doubt, an `unsaid` for each address."""
    if not any(_may_address(line.text) for line in body):
        return read(body)
    seat_names = {*names, *names.values()}
    lines = [line.text if line.is_typed else "" for line in split_talk(body, seat_names)[1]]
    found = {
        at: address
        for at, address in islice(_addresses(lines, seat_names), _MOST_LINES_TRIED)
        if not {writer, names[writer]} & set(address.names) and not _is_an_order(lines[at], address, notation)
    }
    if not found:
        return read(body)
    rest, requests, refused = list(body), [], []
    for at, address in found.items():
        below = list(_continuation(lines, at, not address.words, found))
        rest[at : at + 1 + len(below)] = [BodyLine("")] * (1 + len(below))
        first, *later = _SENTENCE_END.split(address.words)
        pieces = [*((at, text) for text in later), *enumerate(below, at + 1)]
        orders = [(place, text) for place, text in pieces if _holds_orders(text, notation, is_whole=True)]
        why = _WHOSE.format(address.names[0])
        refused += [Refused(place + 1, shortened(text.strip()), "press", why) for place, text in orders]
        message = " ".join(" ".join([first, *(each[1] for each in pieces if each not in orders)]).split())
        is_plain = address.is_sure and address.words and not orders and not _ANOTHER_READER.search(message)
        word = "say" if is_plain and not _holds_orders(message, notation) else "unsaid"
        if message:
            requests.append(TalkRequest(at + 1, lines[at].strip(), word, address.names, message))
    reading = read(rest)
    script = msgspec.structs.replace(reading.script, unreadable=in_line_order(reading.script, refused))
    return replace(
        reading, framed=replace(reading.framed, script=script), requests=[*reading.requests, *requests]
    )


def _may_address(line: str) -> bool:
    return ":" in line or "," in line or "@" in line or "tell" in line.lower()


def _addresses(lines: Sequence[str], seat_names: Collection[str]) -> Iterator[tuple[int, Address]]:
    for at, line in enumerate(lines):
        if _may_address(line) and (address := address_in(line, seat_names)):
            is_wrapped = at and not line.startswith("@") and _runs_on(lines[at - 1], line)
            if not is_wrapped:
                yield at, address


def _runs_on(above: str, line: str) -> bool:
    """Whether a mail program may have broken a sentence between these lines."""
    return is_full(above, line.partition(" ")[0]) and not above.rstrip().endswith((".", "!", "?"))


def _continuation(lines: Sequence[str], at: int, is_heading: bool, taken: Collection[int]) -> Iterator[str]:
    for below in range(at + 1, min(len(lines), at + _MOST_LINES_A_MESSAGE)):
        line, above = lines[below], lines[below - 1]
        goes_on = is_heading or is_full(above, line.partition(" ")[0])
        if not (line.strip() and goes_on) or below in taken:
            return
        yield line


def _is_an_order(line: str, address: Address, notation: Notation[Any]) -> bool:
    """True of `China: 3` where a player is so called, and of `Bob, I pass`."""
    if address.is_sure:
        return False
    if notation.read(f"{address.names[0]} 1", {}).lines:
        return True
    return ":" not in line and bool(notation.read(line, {}).lines)


def _holds_orders(text: str, notation: Notation[Any], is_whole: bool = False) -> bool:
    """`is_whole` if the text might stand as a line of its own, where a lone PASS is an order too."""
    script = notation.read(text, {})
    lines = [line for line in script.lines if is_whole or line.order.__struct_fields__]
    return bool(lines) or any(
        line.code == "needs-board" or _FIGURES.search(line.text) for line in script.unreadable
    )
