"""`pbmserv adjudicate`: the rules with no server, one JSON position a line in and one result a line out."""

import sys
from argparse import Namespace
from pathlib import Path
from typing import Any

import msgspec

from pbmserv import api
from pbmserv.charsets import decode
from pbmserv.cli.files import open_file
from pbmserv.errors import PbmservError

_BATCH_BYTES = 16 * 1024 * 1024


def adjudicate(arguments: Namespace) -> int:
    with open_file(arguments.file or Path("-")) as source:
        # A program on the other end of a pipe may be waiting for each answer before it asks again.
        while lines := source.readlines(_BATCH_BYTES if source.seekable() else 1):
            for line in decode(b"".join(lines)).text.split("\n"):
                if position := line.removeprefix("\ufeff").strip():
                    sys.stdout.buffer.write(msgspec.json.encode(_result(position)) + b"\n")
            sys.stdout.buffer.flush()
    return 0


def _result(line: str) -> dict[str, Any]:
    try:
        position = msgspec.json.decode(line, type=dict[str, Any])
    except (msgspec.DecodeError, RecursionError) as error:
        return {"error": f"each line must be one JSON object, in UTF-8: {error}"}
    try:
        return api.resolved(position)
    except PbmservError as error:
        return {"error": str(error)}
