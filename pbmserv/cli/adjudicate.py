"""`pbmserv adjudicate`: the rules with no server, one JSON position a line in and one result a line out."""

import sys
from argparse import Namespace
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from typing import Any

import msgspec

from pbmserv import api
from pbmserv.charsets import decode
from pbmserv.cli.files import open_file
from pbmserv.engine.maps.choosing import SHIPPED
from pbmserv.errors import PbmservError

_BATCH_BYTES = 16 * 1024 * 1024


def adjudicate(arguments: Namespace) -> int:
    key_of = cache(partial(_key_of, arguments))
    with open_file(arguments.file or Path("-")) as source:
        # A program on the other end of a pipe may be waiting for each answer before it asks again.
        while lines := source.readlines(_BATCH_BYTES if source.seekable() else 1):
            for line in decode(b"".join(lines)).text.split("\n"):
                if position := line.removeprefix("\ufeff").strip():
                    sys.stdout.buffer.write(msgspec.json.encode(_result(position, key_of)) + b"\n")
            sys.stdout.buffer.flush()
    return 0


def _key_of(arguments: Namespace, name: str) -> str:
    if name in SHIPPED:
        return name
    from pbmserv.cli.maps import map_called

    return map_called(arguments, name).name


def _result(line: str, key_of: Callable[[str], str]) -> dict[str, Any]:
    try:
        position = msgspec.json.decode(line, type=dict[str, Any])
    except (msgspec.DecodeError, RecursionError) as error:
        return {"error": f"each line must be one JSON object, in UTF-8: {error}"}
    try:
        for holder in (position, position.get("options")):
            if isinstance(holder, dict) and isinstance(name := holder.get("map"), str):
                holder["map"] = key_of(name.lower())
        return api.resolved(position)
    except PbmservError as error:
        return {"error": str(error)}
