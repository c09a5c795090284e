"""Fuzzes the command parser, table talk and the preparation of a mail.

Needs atheris: `python -m tests.fuzz.fuzz_commands -max_total_time=600`.
"""

import sys
import tempfile
from pathlib import Path

import atheris

with atheris.instrument_imports(
    include=["pbmserv.commands", "pbmserv.engine.notation.table_talk", "pbmserv.club.boards.terms"]
):
    from pbmserv.club.accounts import passwords
    from tests.commands.promises import PIECES, check_promises
    from tests.harness import Site
    from tests.shortcuts import cheap_hasher


def text_from(data: bytes) -> str:
    """Half of all inputs are plain text. The rest pick pieces of commands, to reach their handlers."""
    if data[:1] < b"\x80":
        return data[1:].decode("utf-8", "replace")
    return " ".join(PIECES[byte % len(PIECES)] for byte in data[1:]).replace(" \n ", "\n")


def main() -> None:
    passwords._hasher = cheap_hasher
    with tempfile.TemporaryDirectory() as home:
        site = Site(Path(home))
        site.start("ann bob")
        atheris.Setup(sys.argv, lambda data: check_promises(site, text_from(data)))
        atheris.Fuzz()


if __name__ == "__main__":
    main()
