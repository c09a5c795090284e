"""Where mail goes when no relay is set: a Maildir that any mail program can open."""

import os
import threading
import time
from contextlib import suppress
from pathlib import Path

from pbmserv.durable import sync_names, write_whole
from pbmserv.mail.transport.protocol import RelayDownError


class MaildirTransport:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._last_stamp, self._mark = 0, os.urandom(4).hex()
        self._is_settled = True
        self._lock = threading.Lock()

    def send(self, sender: str, recipient: str, raw: bytes) -> None:
        name = self._next_name()
        content = raw.replace(b"\r", b"")
        try:
            try:
                self._write(name, content)
            except FileNotFoundError:
                # On first use, or after someone has emptied the outbox by removing it.
                self._make_folders()
                self._write(name, content)
        except OSError as error:
            raise self._down(error) from error
        self._is_settled = False

    def settle(self) -> None:
        if not self._is_settled:
            self._is_settled = True
            try:
                # Someone may have emptied the outbox by removing it.
                with suppress(FileNotFoundError):
                    sync_names(self.path / "new")
            except OSError as error:
                self._is_settled = False
                raise self._down(error) from error

    def close(self) -> None:
        """Nothing stays open between mails."""

    def _write(self, name: str, content: bytes) -> None:
        write_whole(f"{self.path}/new/{name}", content, draft=f"{self.path}/tmp/{name}")

    def _down(self, error: OSError) -> RelayDownError:
        return RelayDownError(
            f"cannot write mail to {self.path}: {error.strerror}; "
            "check the disk and the folder's permissions, or set relay.host"
        )

    def _make_folders(self) -> None:
        for folder in (self.path, self.path / "cur", self.path / "new", self.path / "tmp"):
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)

    def _next_name(self) -> str:
        """A file name that sorts in sending order, even if the clock stands still or is set back."""
        with self._lock:
            self._last_stamp = stamp = max(time.time_ns() // 1000, self._last_stamp + 1)
        seconds, microseconds = divmod(stamp, 1_000_000)
        return f"{seconds}.M{microseconds:06}P{os.getpid()}R{self._mark}.pbmserv"
