"""Conquest's `.map` files, in which everything goes by name."""

import re

from pbmserv.mapfiles.draft import (
    NUMBER,
    Draft,
    DraftTerritory,
    Line,
    Mention,
    heading_of,
    lines_in_sections,
    plain,
    quoted,
)

SECTIONS = frozenset({"map", "territories"})
_NUMBER = re.compile(NUMBER)
_COORDINATE = re.compile(rf"({NUMBER})(?:\.[0-9]*)?")


def read(text: str) -> Draft:
    draft = Draft("Conquest")
    readers = {"map": _key, "continents": _continent, "territories": _territory}
    for line in lines_in_sections(text):
        if line.text.strip(", ") and line.section in readers:
            readers[line.section](draft, line)
    return draft


def _key(draft: Draft, line: Line) -> None:
    key, _, value = (part.strip() for part in line.text.partition("="))
    if key.lower() == "image":
        draft.regions = value
    elif key.lower() == "author":
        draft.author = heading_of(value)


def _continent(draft: Draft, line: Line) -> None:
    name, equals, bonus = (part.strip() for part in line.text.rpartition("="))
    if not equals and line.text.count(",") > 2:
        cause = f"{quoted(line.text)} looks like a territory, but stands among the continents"
        if not any(problem.mend == _ADD_HEADING for problem in draft.problems):
            draft.refuse(line.number, cause, _ADD_HEADING)
        return
    if not (is_sound := bool(equals and _NUMBER.fullmatch(bonus))):
        draft.refuse(line.number, f"{quoted(line.text)} has no bonus", "write it as North Africa=3")
    name = name if equals else line.text
    draft.add_continent(line.number, plain(name), name, int(bonus) if is_sound else 0)


_ADD_HEADING = "write the line [Territories] above the territories"


def _territory(draft: Draft, line: Line) -> None:
    fields = [plain(field) for field in line.text.split(",")]
    x, y = (_COORDINATE.fullmatch(field) for field in (*fields, "", "")[1:3])
    if len(fields) < 4 or not ((x and y) or fields[1:3] == ["", ""]):
        mend = "write its name, x, y, continent and neighbours, as in Peru,120,85,South America,Brazil"
        draft.refuse(line.number, f"{quoted(line.text)} is no territory", mend)
        return
    name, _, _, continent, *neighbours = fields
    at = (int(x[1]), int(y[1])) if x and y else None
    draft.add_territory(DraftTerritory(line.number, name, name, continent, at))
    for neighbour in filter(None, neighbours):
        draft.add_border(Mention(name, line.number), Mention(neighbour, line.number))
