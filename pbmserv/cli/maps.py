"""`map`: what a player's map holds and what is wrong with it, and the club's own maps."""

import re
import sys
from argparse import Namespace
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TypeVar

import msgspec

from pbmserv.cli.files import read_bytes
from pbmserv.cli.home import home_of, open_server
from pbmserv.club import maps as club_maps
from pbmserv.club.context import Context, PlayError
from pbmserv.engine.maps import GameMap, borders, load_map, name_in
from pbmserv.engine.maps.choosing import SHIPPED
from pbmserv.errors import PbmservError
from pbmserv.mapfiles.files import Bundle, File
from pbmserv.mapfiles.problems import LARGEST_ZIP, MapError
from pbmserv.mapfiles.reading import Found, read_map
from pbmserv.prose.words import counted, listed, territories

T = TypeVar("T")


def maps(arguments: Namespace) -> int:
    try:
        return {"check": _check, "add": _add, "list": _list, "remove": _remove}[arguments.action](arguments)
    except MapError as error:
        for line in error.lines:
            print(f"pbmserv: {arguments.file}: {line}", file=sys.stderr)
        if getattr(arguments, "json", False):
            _print_json({"error": str(error), "problems": [each._asdict() for each in error.problems]})
        return 1


def map_called(arguments: Namespace, name: str) -> GameMap:
    """A map that ships, which needs no home, or else one of the club's."""
    if name in SHIPPED:
        return load_map(name)
    if not home_of(arguments).is_dir():
        raise PbmservError(
            f'there is no map "{name[:32]}"; those that ship are {listed(SHIPPED)}, so check --home'
        )
    return _in_club(arguments, lambda context: club_maps.named(context.session, name))


def _add(arguments: Namespace) -> int:
    found = read_map(_bundle_at(arguments.file))
    name = arguments.name or "-".join(re.findall(r"[^\W_]+", arguments.file.stem))
    added = _in_club(arguments, lambda context: club_maps.add(context, name, found.map, None))
    _describe(found)
    print(f"Stored. To play on it, put -map={name_in(added.name)} in a challenge.")
    return 0


def _list(arguments: Namespace) -> int:
    for each in _in_club(arguments, lambda context: club_maps.listed_maps(context.session)):
        origin = "ships" if each.name in SHIPPED else f"added by {each.owner or 'the operator'}"
        print(f"{each.name:24} {territories(each.territories):>15}  {origin}  {each.title}".rstrip())
    return 0


def _remove(arguments: Namespace) -> int:
    name = _in_club(arguments, lambda context: club_maps.remove(context, arguments.name, None))
    print(f"Removed {name}. Boards that are played on it keep it.")
    return 0


def _in_club(arguments: Namespace, work: Callable[[Context], T]) -> T:
    with open_server(arguments) as server:
        try:
            return server.transact(work)
        except PlayError as error:
            raise PbmservError(str(error).replace('"maps"', "`pbmserv map list`")) from error


def _check(arguments: Namespace) -> int:
    found = read_map(_bundle_at(arguments.file))
    if arguments.json:
        _print_json(_facts(found))
        return 0
    _describe(found)
    lands = found.map.territories
    for continent in (*found.map.continents, None):
        if members := [land for land in lands if land.continent == (continent and continent.code)]:
            print(f"\n{continent.name} (+{continent.bonus})" if continent else "\nIn no continent")
            print(*(f"  {land.code:6} {land.name}" for land in members), sep="\n")
    return 0


def _bundle_at(path: Path) -> Bundle:
    main = File.holding(path.name, read_bytes(path, LARGEST_ZIP + 1))
    if main.is_zip:
        return Bundle.among([main])
    beside = sorted(path.parent.glob("*")) if str(path) != "-" else []
    return Bundle(main, [File(each.name, partial(_read_beside, each)) for each in beside])


def _read_beside(path: Path, most: int) -> bytes:
    return read_bytes(path, most) if path.is_file() else b""


def _facts(found: Found) -> dict[str, object]:
    lands = found.map.territories
    return {
        "format": found.format.lower(),
        "territories": len(lands),
        "continents": len(found.map.continents),
        "borders": len(borders.pairs(found.map.borders)),
        "one_way_borders": len(borders.one_way(found.map.borders)),
        "regions": sum(bool(land.outlines) for land in lands),
        "warnings": found.warnings,
        "notes": found.notes,
        "codes": {land.code: land.name for land in lands},
    }


def _describe(found: Found) -> None:
    game_map = found.map
    print(
        f"A {found.format} map of {territories(len(game_map.territories))}, "
        f"{counted(len(game_map.continents), 'continent')} and "
        f"{counted(len(borders.pairs(game_map.borders)), 'border')}."
    )
    for label, remarks in (("Warning", found.warnings), ("Note", found.notes)):
        for remark in remarks:
            print(f"{label}: {remark}.")


def _print_json(value: object) -> None:
    sys.stdout.buffer.write(msgspec.json.encode(value) + b"\n")
