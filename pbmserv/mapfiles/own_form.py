"""Our own TOML form, which is that of the maps that ship."""

import re
import tomllib
from typing import Annotated, Any, TypeVar

import msgspec
from msgspec import Meta, Struct

from pbmserv.engine.maps.players import FARTHEST_POINT, MOST_CORNERS, MOST_JOKERS, CardKind, Spot
from pbmserv.mapfiles.draft import (
    Draft,
    DraftTerritory,
    Mention,
    heading_of,
    lines_in_sections,
    plain,
    quoted,
)
from pbmserv.mapfiles.problems import refusal

T = TypeVar("T")
_Length = Annotated[float, Meta(ge=-FARTHEST_POINT, le=FARTHEST_POINT)]
_Point = tuple[_Length, _Length]
_KEY = r"""\s*(?:"([^"]*)"|'([^']*)'|([\w-]+))"""
_PLACE_IN_MESSAGE = re.compile(r" \(at (?:line (\d+), column \d+|end of document)\)")
# Python reads a dotted key in quadratic time.
_DEEP_KEY = re.compile(r"""(?:\.\s*+(?:[\w-]++|"[^"\n]*+"|'[^'\n]*+')\s*+){8}""")
_SEE = "see the TOML form in the manual's page on maps"


class _File(Struct, forbid_unknown_fields=True):
    territories: dict[str, Any] = {}
    continents: dict[str, Any] = {}
    title: str = ""
    author: str = ""
    jokers: Annotated[int, Meta(ge=0, le=MOST_JOKERS)] | None = None
    # Only a map that ships makes use of these, but a player may start from a copy of one.
    seas: Any = None
    nearby: Any = None


class _Continent(Struct, forbid_unknown_fields=True):
    bonus: int
    name: str = ""
    spread: int = 0
    fighters: int = 0
    armour: int = 0


class _Territory(Struct, forbid_unknown_fields=True):
    borders: tuple[str, ...]
    name: str = ""
    continent: str | None = None
    card: CardKind | None = None
    aliases: Annotated[tuple[str, ...], Meta(max_length=8)] = ()
    at: _Point | None = None
    outlines: tuple[Annotated[tuple[_Point, ...], Meta(min_length=3)], ...] = ()
    colour: str = ""
    covers: tuple[str, ...] = ()


def looks_like_it(text: str) -> bool:
    """Whether the territories are TOML's tables. Conquest has the same two headings."""
    return any(
        line.section.startswith("territories.")
        or (line.section == "territories" and re.match(rf"{_KEY}\s*(?:=\s*\{{|\.\w+\s*=)", line.text))
        for line in lines_in_sections(text)
    )


def read(text: str) -> Draft:
    # What a copy from a page or a chat brings with it.
    text = re.sub(r"(?m)^```\w*", "", text).replace("\xa0", " ")
    draft, lines = Draft("TOML"), _lines_of_keys(text)
    try:
        file = msgspec.convert(_parsed(text), _File)
    except msgspec.ValidationError as error:
        named = re.search(r"`(?:\$\.)?([^`]*)`$", str(error))
        raise refusal(lines.get(("", named[1])) if named else None, _in_words(error), _SEE) from error
    draft.title, draft.author, draft.jokers = heading_of(file.title), heading_of(file.author), file.jokers
    if file.seas:
        draft.warnings.append("its seas are left out, since only the world is played with navies")
    for key, given in file.continents.items():
        line = lines.get(("continents", key), 1)
        continent = _converted(draft, line, key, given, _Continent) or _Continent(0)
        draft.add_continent(line, key, continent.name or key, continent.bonus)
    for key, given in file.territories.items():
        line = lines.get(("territories", key), 1)
        _add_territory(draft, line, key, _converted(draft, line, key, given, _Territory) or _Territory(()))
    if sum(len(outline) for land in draft.territories for outline in land.outlines) > MOST_CORNERS:
        draft.refuse(None, f"the outlines have more than {MOST_CORNERS:,} corners", "draw them more simply")
    return draft


def _parsed(text: str) -> dict[str, Any]:
    if deep := _DEEP_KEY.search(text):
        raise refusal(text.count("\n", 0, deep.start()) + 1, "a key has too many dots", _SEE)
    try:
        return tomllib.loads(text.replace("\r\n", "\n").replace("\r", "\n"))
    except (ValueError, RecursionError) as error:
        place = _PLACE_IN_MESSAGE.search(str(error))
        line = int(place[1]) if place and place[1] else text.rstrip().count("\n") + 1
        cause = plain(_PLACE_IN_MESSAGE.sub("", str(error))[:100]).lower()
        mend = "check its commas and brackets, and put each text in straight quotes"
        raise refusal(line, f"this is not TOML ({cause})", mend) from error


def _add_territory(draft: Draft, line: int, key: str, land: _Territory) -> None:
    draft.add_territory(
        DraftTerritory(
            line,
            key,
            land.name or key,
            land.continent,
            _spot(land.at) if land.at else None,
            land.card,
            tuple(draft.checked_name(line, alias) for alias in land.aliases),
            tuple(tuple(map(_spot, outline)) for outline in land.outlines),
        )
    )
    for other in land.borders:
        draft.add_border(Mention(key, line), Mention(other, line))


def _converted(draft: Draft, line: int, key: str, given: object, kind: type[T]) -> T | None:
    try:
        return msgspec.convert(given, kind)
    except msgspec.ValidationError as error:
        draft.refuse(line, f"{quoted(key)}: {_in_words(error)}", _SEE)
        return None


def _in_words(error: msgspec.ValidationError) -> str:
    words = plain(str(error)[:120]).replace("Object contains", "it has").replace("Object", "it is")
    return words[0].lower() + words[1:].replace("- at `$.", "for `").replace("`", '"')


def _spot(point: _Point) -> Spot:
    return round(point[0]), round(point[1])


def _lines_of_keys(text: str) -> dict[tuple[str, str], int]:
    """Where each key is first written, by its table and in its own case. tomllib keeps no lines."""
    lines: dict[tuple[str, str], int] = {}
    table = ""
    for number, line in enumerate(re.split(r"\r\n|[\r\n]", text), 1):
        if heading := re.match(rf"\s*\[\s*([\w-]+)\s*(?:\.{_KEY})?", line):
            inner = next(filter(None, heading.groups()[1:]), None)
            lines.setdefault((heading[1], inner) if inner else ("", heading[1]), number)
            table = f"{heading[1]}.{inner}" if inner else heading[1]
        elif key := re.match(rf"{_KEY}\s*[=.]", line):
            lines.setdefault((table, "".join(filter(None, key.groups()))), number)
    return lines
