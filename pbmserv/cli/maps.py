"""`map check`: what a player's map holds, and what is wrong with it."""

import sys
from argparse import Namespace
from functools import partial
from pathlib import Path

import msgspec

from pbmserv.cli.files import read_bytes
from pbmserv.engine.maps import borders
from pbmserv.mapfiles.files import Bundle, File
from pbmserv.mapfiles.problems import LARGEST_ZIP, MapError
from pbmserv.mapfiles.reading import Found, read_map
from pbmserv.prose.words import counted, territories


def maps(arguments: Namespace) -> int:
    try:
        return _check(arguments)
    except MapError as error:
        for line in error.lines:
            print(f"pbmserv: {arguments.file}: {line}", file=sys.stderr)
        if getattr(arguments, "json", False):
            _print_json({"error": str(error), "problems": [each._asdict() for each in error.problems]})
        return 1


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
