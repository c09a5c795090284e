"""What a map's file says, whatever its format, before any of it is checked against the rest."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from pbmserv.engine.maps.players import (
    FARTHEST_POINT,
    LARGEST_BONUS,
    LONGEST_NAME,
    MOST_BORDERS,
    MOST_CONTINENTS,
    MOST_TERRITORIES,
    CardKind,
    Outline,
    Spot,
)
from pbmserv.engine.notation.cleaning import clean, shortened
from pbmserv.mapfiles.problems import Problem, refusal

Format = Literal["Domination", "Conquest", "TOML"]
NUMBER = "[-+]?[0-9]{1,9}"
_LINE_END = re.compile(r"\r\n|[\r\n]")
_HEADING = re.compile(r"\[\s*([^\]]{0,40}?)\s*\]\s*(?:[;#].*)?")


class Mention(NamedTuple):
    """A territory or continent as a line refers to it: by its number, name or code."""

    key: str
    line: int


@dataclass
class DraftContinent:
    line: int
    key: str
    name: str
    bonus: int


@dataclass
class DraftTerritory:
    line: int
    key: str
    name: str
    continent: str | None
    at: Spot | None = None
    card: CardKind | None = None
    aliases: tuple[str, ...] = ()
    outlines: tuple[Outline, ...] = ()


@dataclass
class Draft:
    format: Format
    title: str = ""
    author: str = ""
    continents: list[DraftContinent] = field(default_factory=list)
    territories: list[DraftTerritory] = field(default_factory=list)
    # From the first to the second.
    borders: list[tuple[Mention, Mention]] = field(default_factory=list)
    jokers: int | None = None
    # The files that it names.
    artwork: str = ""
    regions: str = ""
    cards: str = ""
    problems: list[Problem] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    def refuse(self, line: int | None, cause: str, mend: str) -> None:
        self.problems.append(Problem(line, cause, mend))

    def add_continent(self, line: int, key: str, name: str, bonus: int) -> None:
        if len(self.continents) == MOST_CONTINENTS:
            raise refusal(line, f"the map has more than {MOST_CONTINENTS} continents", "join some of them")
        name = self.checked_name(line, name)
        if bonus < 0:
            self.warnings.append(f"line {line}: {name} is worth {bonus} armies, which is played as 0")
        elif bonus > LARGEST_BONUS:
            self.refuse(line, f"{name} is worth {bonus} armies", f"give it at most {LARGEST_BONUS}")
        self.continents.append(DraftContinent(line, key, name, max(bonus, 0)))

    def add_territory(self, land: DraftTerritory) -> None:
        if len(self.territories) == MOST_TERRITORIES:
            cause = f"the map has more than {MOST_TERRITORIES} territories"
            raise refusal(land.line, cause, "join some of them, or take some out")
        land.name = self.checked_name(land.line, land.name)
        if land.at and max(map(abs, land.at)) > FARTHEST_POINT:
            self.refuse(
                land.line, f"{land.name} lies far off the map", f"keep x and y under {FARTHEST_POINT:,}"
            )
        self.territories.append(land)

    def add_border(self, source: Mention, target: Mention) -> None:
        # Each is written from both its ends, and some twice over.
        if len(self.borders) == 4 * MOST_BORDERS:
            raise refusal(target.line, f"the map has more than {MOST_BORDERS:,} borders", "take some out")
        self.borders.append((source, target))

    def checked_name(self, line: int, typed: str) -> str:
        name = plain(typed)
        if not name:
            self.refuse(line, "a name is missing", "write one")
        elif len(name) > LONGEST_NAME:
            self.refuse(line, f"the name {quoted(name)} is too long", f"cut it to {LONGEST_NAME} characters")
        return name[:LONGEST_NAME]


class Line(NamedTuple):
    number: int
    # In lower case, and empty above the first heading.
    section: str
    text: str


def lines_in_sections(text: str) -> Iterator[Line]:
    """The lines that are no comment and not blank. A heading comes as a line with no text."""
    section = ""
    for number, typed in enumerate(_LINE_END.split(text), 1):
        # DOS ended a file with Ctrl-Z.
        line = clean(typed) if not typed.isascii() else typed.strip().rstrip("\x1a\0")
        if heading := _HEADING.fullmatch(line):
            section = heading[1].lower()
            yield Line(number, section, "")
        elif line and not line.startswith(";"):
            yield Line(number, section, line)


def plain(name: str) -> str:
    """A name on one line, with nothing in it that cannot be seen."""
    return " ".join(unicodedata.normalize("NFC", clean(name)).split())


def quoted(text: str) -> str:
    return f'"{shortened(plain(text[:200]), 40)}"'


def heading_of(typed: str) -> str:
    """A map's title or author, which is cut short rather than refused."""
    return shortened(plain(typed[: 4 * LONGEST_NAME]), LONGEST_NAME)
