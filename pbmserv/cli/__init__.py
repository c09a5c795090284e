"""The command line. Each command's module is loaded only when it runs, since cron starts one a minute."""

import gc
import os
import sys
from argparse import Namespace
from collections.abc import Callable, Sequence
from io import TextIOWrapper

from pbmserv.cli.arguments import build_parser
from pbmserv.errors import PbmservError, TryAgainError, failure_to_load

Command = Callable[[Namespace], int]
EXIT_INTERRUPTED = 130
# Python's own 700 suits no process that holds this many modules.
ALLOCATIONS_A_COLLECTION = 30_000


def main(argv: Sequence[str] | None = None) -> int:
    arguments = build_parser().parse_args(argv)
    # The home holds the seeds, everyone's orders and the mail account's tokens.
    os.umask(0o077)
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    try:
        status = _load(arguments.command)(arguments)
        sys.stdout.flush()
        return status
    except KeyboardInterrupt:
        status = EXIT_INTERRUPTED
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        status = 1
    except Exception as error:
        print("pbmserv:", *_explain(error).splitlines(), file=sys.stderr)
        status = os.EX_TEMPFAIL if isinstance(error, TryAgainError) else 1
    # Whatever stopped `deliver`, a wrong setting too, the mail must come again rather than bounce.
    return os.EX_TEMPFAIL if arguments.command == "deliver" else status


def _load(command: str) -> Command:
    """Import a command with the garbage collector off: it would take a fifth of a short run."""
    gc.disable()
    try:
        return _function_of(command)
    finally:
        gc.freeze()
        gc.set_threshold(ALLOCATIONS_A_COLLECTION)
        gc.enable()


def _function_of(command: str) -> Command:  # noqa: C901 (one case a module)
    match command:
        case "deliver":
            from pbmserv.cli.cron import deliver as run
        case "poll":
            from pbmserv.cli.cron import poll as run
        case "tick":
            from pbmserv.cli.cron import tick as run
        case "init":
            from pbmserv.cli.init import init as run
        case "check":
            from pbmserv.cli.check import check as run
        case "serve":
            from pbmserv.cli.serve import serve as run
        case "send":
            from pbmserv.cli.send import send as run
        case "demo":
            from pbmserv.cli.demo import demo as run
        case "parse":
            from pbmserv.cli.parse import parse as run
        case "adjudicate":
            from pbmserv.cli.adjudicate import adjudicate as run
        case "queue":
            from pbmserv.cli.queue import queue as run
        case "admin":
            from pbmserv.cli.admin import admin as run
        case "map":
            from pbmserv.cli.maps import maps as run
        case "export":
            from pbmserv.cli.records import export as run
        case "verify":
            from pbmserv.cli.records import verify as run
        case "import":
            from pbmserv.cli.records import import_record as run
        case "backup":
            from pbmserv.cli.backups import backup as run
        case "restore":
            from pbmserv.cli.backups import restore as run
    return run


def _explain(error: Exception) -> str:
    if isinstance(error, PbmservError):
        return str(error)
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename or 'a file'}: {error.strerror}; check the disk and its permissions"
    if cause := failure_to_load(error):
        return cause
    from pbmserv.service.held import trouble_of

    return trouble_of(error)
