"""What the commands that open a home share."""

import logging
import os
import sys
from argparse import Namespace
from datetime import datetime
from pathlib import Path

from pbmserv.cli.log_file import LogFile
from pbmserv.errors import PbmservError
from pbmserv.service.server import Clock, Server, real_time

LOG_FILE = "pbmserv.log"
LOG_FORMAT = logging.Formatter("%(asctime)s [%(process)d] %(levelname)s %(message)s", "%Y-%m-%dT%H:%M:%S%z")


def home_of(arguments: Namespace) -> Path:
    if given := arguments.home or os.environ.get("PBMSERV_HOME"):
        # Unlike Path's own, this leaves an unknown ~user as it is.
        return Path(os.path.expanduser(given)).absolute()  # noqa: PTH111
    import platformdirs

    return platformdirs.user_data_path("pbmserv")


def program() -> list[str]:
    """The command that runs pbmserv, by its full path: it may be on neither a shell's PATH nor cron's."""
    script = Path(sys.executable).with_name("pbmserv")
    return [str(script)] if script.is_file() else [sys.executable, "-m", "pbmserv"]


def open_server(arguments: Namespace, clock_runs: bool = False) -> Server:
    """Open the home and its log. `--now` stops the clock there or, with `clock_runs`, starts it there."""
    server = Server(home_of(arguments), _clock(arguments.now, clock_runs), clock_runs=clock_runs)
    # A full disk must not turn each log line into a traceback.
    logging.raiseExceptions = False
    # No line of the log names its place in the source. Python's manual gives this way to spare the search.
    logging._srcfile = None
    log_to(LogFile(server.home / LOG_FILE))
    return server


def log_to(handler: logging.Handler) -> None:
    """Log to a handler, in place of any of its kind, so that a process may open one home after another."""
    handler.setFormatter(LOG_FORMAT)
    logger = logging.getLogger("pbmserv")
    logger.setLevel(logging.INFO)
    for earlier in [each for each in logger.handlers if type(each) is type(handler)]:
        logger.removeHandler(earlier)
        earlier.close()
    logger.addHandler(handler)


def warn(trouble: str | PbmservError | None) -> None:
    if trouble:
        logging.getLogger("pbmserv").error("%s", trouble)
        print(f"pbmserv: {trouble}", file=sys.stderr)


def _clock(now: datetime | None, runs: bool) -> Clock:
    if now is None:
        return real_time
    offset = now - real_time()
    return (lambda: real_time() + offset) if runs else (lambda: now)
