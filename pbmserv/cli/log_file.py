"""The home's log, which many processes share and which never fills the disk."""

import fcntl
import logging
from contextlib import suppress
from logging.handlers import WatchedFileHandler
from pathlib import Path

LARGEST_LOG = 10 << 20
# A look at the file for each line would triple its system calls.
LOOK_SECONDS = 1.0


class LogFile(WatchedFileHandler):
    """A log that is renamed to NAME.1 when full. The standard rotating handler is for one process only."""

    def __init__(self, path: Path) -> None:
        super().__init__(path, encoding="utf-8", errors="backslashreplace")
        self._path, self._looked_at = path, 0.0

    def emit(self, record: logging.LogRecord) -> None:
        # Reopening can raise, and a lost line must not fail the mail that it tells of.
        with suppress(OSError):
            if abs(record.created - self._looked_at) < LOOK_SECONDS:
                logging.FileHandler.emit(self, record)
                return
            self._looked_at = record.created
            super().emit(record)
            if self.stream and self.stream.tell() > LARGEST_LOG:
                self._set_aside()

    def _set_aside(self) -> None:
        with self._path.open("rb") as file:
            fcntl.flock(file, fcntl.LOCK_EX)
            # Another process may have done it meanwhile.
            if self._path.stat().st_size > LARGEST_LOG:
                self._path.replace(f"{self._path}.1")
