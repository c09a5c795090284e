"""Domination's `.map` and `.cards` files, in which everything goes by number."""

import re
from typing import NamedTuple

from pbmserv.engine.maps.players import CardKind
from pbmserv.mapfiles.draft import (
    NUMBER,
    Draft,
    DraftTerritory,
    Line,
    Mention,
    heading_of,
    lines_in_sections,
    quoted,
)

SECTIONS = frozenset({"files", "countries", "borders"})
_NUMBER = re.compile(NUMBER)
_KINDS: dict[str, CardKind] = {
    "infantry": "infantry",
    "cavalry": "cavalry",
    "cannon": "artillery",
    "artillery": "artillery",
}


class Deck(NamedTuple):
    # By the territory's number.
    kinds: dict[str, CardKind]
    jokers: int


def read(text: str) -> Draft:
    draft = Draft("Domination")
    readers = {"": _key, "files": _key, "continents": _continent, "countries": _country, "borders": _borders}
    for line in lines_in_sections(text):
        if line.text and line.section in readers:
            readers[line.section](draft, line, line.text.partition(" ;")[0].split())
    return draft


def read_cards(text: str) -> Deck:
    kinds, jokers = dict[str, CardKind](), 0
    for line in lines_in_sections(text):
        if line.section == "cards" and line.text:
            kind, *rest = line.text.lower().split()
            jokers += kind == "wildcard"
            if kind in _KINDS and rest and _NUMBER.fullmatch(rest[0]):
                kinds.setdefault(_key_of(rest[0]), _KINDS[kind])
    return Deck(kinds, jokers)


def _key(draft: Draft, line: Line, words: list[str]) -> None:
    value = " ".join(words[1:])
    match words[0].lower():
        case "name":
            draft.title = heading_of(value)
        case "pic":
            draft.artwork = value
        case "map":
            draft.regions = value
        case "crd":
            draft.cards = value


def _continent(draft: Draft, line: Line, words: list[str]) -> None:
    name, numbers = _name_and_numbers(words)
    if len(numbers) > 2 and _NUMBER.fullmatch(words[0]):
        cause = f"{quoted(line.text)} looks like a territory, but stands among the continents"
        if not any(problem.mend == _ADD_HEADING for problem in draft.problems):
            draft.refuse(line.number, cause, _ADD_HEADING)
        return
    if not numbers:
        draft.refuse(line.number, f"{quoted(line.text)} has no bonus", "write it as North_Africa 3 yellow")
    draft.add_continent(line.number, str(len(draft.continents) + 1), name, numbers[0] if numbers else 0)


def _country(draft: Draft, line: Line, words: list[str]) -> None:
    name, numbers = _name_and_numbers(words[1:])
    if not (_NUMBER.fullmatch(words[0]) and numbers):
        mend = "write its number, its name, its continent's number, x and y, as in 7 New_York 1 120 85"
        draft.refuse(line.number, f"{quoted(line.text)} is no territory", mend)
        return
    if len(numbers) not in (1, 3):
        cause = f"{quoted(line.text)} has {len(numbers)} numbers after the name"
        draft.refuse(line.number, cause, "give its continent, x and y, and write each space of the name as _")
    at = (numbers[1], numbers[2]) if len(numbers) == 3 else None
    draft.add_territory(DraftTerritory(line.number, _key_of(words[0]), name, str(numbers[0]), at))


def _borders(draft: Draft, line: Line, words: list[str]) -> None:
    if stray := next((word for word in words if not _NUMBER.fullmatch(word)), None):
        mend = "write a territory's number and then its neighbours', with spaces between"
        draft.refuse(line.number, f"{quoted(stray)} is no territory's number", mend)
        return
    source, *targets = (Mention(_key_of(word), line.number) for word in words)
    for target in targets:
        draft.add_border(source, target)


_ADD_HEADING = "write the line [countries] above the territories"


def _name_and_numbers(words: list[str]) -> tuple[str, list[int]]:
    """The words up to the first number, of which the first may be one, and the numbers that then follow."""
    end = next((at for at in range(1, len(words)) if _NUMBER.fullmatch(words[at])), len(words))
    last = next((at for at in range(end, len(words)) if not _NUMBER.fullmatch(words[at])), len(words))
    return " ".join(words[:end]).replace("_", " "), [int(word) for word in words[end:last]]


def _key_of(number: str) -> str:
    return str(int(number))
