"""A map that a player brought, as it is stored and as it travels in a record.

Its hash is that of its JSON, so a field that is added later must have a default, which is left out.
"""

import hashlib
from typing import Annotated, Literal

import msgspec
from msgspec import Meta, Struct

MOST_TERRITORIES = 255
MOST_CONTINENTS = 64
MOST_BORDERS = 2000
MOST_CORNERS = 30_000
LONGEST_NAME = 60
LARGEST_BONUS = 999
FARTHEST_POINT = 100_000
USUAL_JOKERS = 2
MOST_JOKERS = 12
CODE = "[a-z][a-z0-9]{1,5}"
CONTINENT_CODE = "[A-Z][A-Z0-9]{0,3}"

CardKind = Literal["infantry", "cavalry", "artillery"]
Name = Annotated[str, Meta(max_length=LONGEST_NAME)]
Coordinate = Annotated[int, Meta(ge=-FARTHEST_POINT, le=FARTHEST_POINT)]
Spot = tuple[Coordinate, Coordinate]
# A polygon's corners, without the first repeated. Regions that touch have the same corners along their edge.
Outline = Annotated[tuple[Spot, ...], Meta(min_length=3)]


class PlayerContinent(Struct, frozen=True, omit_defaults=True):
    code: Annotated[str, Meta(pattern=rf"\A{CONTINENT_CODE}\Z")]
    name: Name
    bonus: Annotated[int, Meta(ge=0, le=LARGEST_BONUS)]


class PlayerTerritory(Struct, frozen=True, omit_defaults=True):
    code: Annotated[str, Meta(pattern=rf"\A{CODE}\Z")]
    name: Name
    card: CardKind
    # The territories that it leads to.
    borders: tuple[str, ...]
    continent: str | None = None
    aliases: Annotated[tuple[Name, ...], Meta(max_length=8)] = ()
    at: Spot | None = None
    outlines: tuple[Outline, ...] = ()


class PlayerMap(Struct, frozen=True, omit_defaults=True):
    """Territories are a list, since their order breaks ties and JSON's keys may be sorted on the way."""

    territories: Annotated[tuple[PlayerTerritory, ...], Meta(min_length=2, max_length=MOST_TERRITORIES)]
    continents: Annotated[tuple[PlayerContinent, ...], Meta(max_length=MOST_CONTINENTS)]
    jokers: Annotated[int, Meta(ge=0, le=MOST_JOKERS)]
    title: Name = ""
    author: Name = ""

    @property
    def hash(self) -> str:
        return hashlib.sha256(msgspec.json.encode(self)).hexdigest()[:32]

    @property
    def borders(self) -> dict[str, tuple[str, ...]]:
        return {land.code: land.borders for land in self.territories}
