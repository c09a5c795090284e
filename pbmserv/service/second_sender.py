"""Has another process do the sending while mail streams in, since Python runs one thread at a time.

Only one of the two sends at a time, or a player's receipts could overtake each other. The other process
begins at a byte on its input, and ends when that is closed, so also when the server is killed.
"""

import logging
import os
import select
import subprocess
import sys
import threading
import time
from collections import deque
from contextlib import suppress

from pbmserv.service.mailer import Mailer
from pbmserv.service.server import Server
from pbmserv.store.tables import OutboxMail

log = logging.getLogger(__name__)

# So many mails in so short a time are a stream, and it has ended after so long a quiet.
STREAM_MAILS, STREAM_SECONDS, QUIET_SECONDS = 50, 2.0, 10.0
# After one has failed, the server sends for itself for this long, and tells of any trouble.
_RESPITE_SECONDS = 60.0
_POLL_SECONDS = 0.08
# Those that this process may use, which in a container can be fewer than the machine's.
CORES = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


class SecondSender:
    """The server's side. It `may_start` one only if the command line would open its home just as it has."""

    def __init__(self, server: Server, may_start: bool) -> None:
        self._server, self._lock = server, threading.Lock()
        self._may_start = may_start and CORES > 1
        self._arrivals: deque[float] = deque(maxlen=STREAM_MAILS)
        self._process: subprocess.Popen[bytes] | None = None
        self._has_outbox, self._not_before = False, 0.0

    def note_mail(self) -> None:
        with self._lock:
            self._arrivals.append(now := time.monotonic())
            is_stream = len(self._arrivals) == STREAM_MAILS and now - self._arrivals[0] < STREAM_SECONDS
            if is_stream and self._may_start and not self._process and now > self._not_before:
                self._not_before = now + _RESPITE_SECONDS
                with suppress(OSError):
                    self._process = self._start()

    def is_sending(self) -> bool:
        """Ask every few seconds at least, since this also ends one that is no longer needed."""
        with self._lock:
            if (process := self._process) is None:
                return False
            assert process.stdin
            if process.poll() is not None:
                with process:
                    self._process, self._has_outbox = None, False
            elif time.monotonic() - self._arrivals[-1] > QUIET_SECONDS:
                process.stdin.close()
                self._not_before = 0.0
            return self._has_outbox

    def is_ready(self) -> bool:
        """Whether it has the outbox, or waits to be given it."""
        if self.is_sending():
            return True
        with self._lock:
            process = self._process
            if not (process and process.stdin and process.stdout) or process.stdin.closed:
                return False
            return bool(select.select([process.stdout], [], [], 0)[0])

    def hand_over(self) -> None:
        with self._lock:
            process = self._process
            if process and process.stdin and not (self._has_outbox or process.stdin.closed):
                self._has_outbox = True
                with suppress(BrokenPipeError):
                    os.write(process.stdin.fileno(), b"\n")

    def stop(self, seconds: float) -> None:
        """One that a silent relay holds for longer is killed, and the next start frees its claims."""
        with self._lock:
            if process := self._process:
                assert process.stdin
                process.stdin.close()
                with process:
                    with suppress(subprocess.TimeoutExpired):
                        process.wait(seconds)
                    process.kill()
                self._process, self._has_outbox = None, False

    def _start(self) -> "subprocess.Popen[bytes]":
        server = self._server
        clock = [] if server.clock_kind == "real" else ["--now", server.clock().isoformat()]
        # -P, or whatever the working folder holds could be imported.
        command = [sys.executable, "-P", "-m", "pbmserv", "--home", str(server.home), *clock]
        log.info("mail streams in, so a second process sends")
        return subprocess.Popen(
            [*command, "serve", "--only-send"], stdin=subprocess.PIPE, stdout=subprocess.PIPE
        )


class FirstSender(Mailer):
    """The server's own mailer, which gives way between two batches."""

    def __init__(self, server: Server, stop: threading.Event, second: SecondSender) -> None:
        super().__init__(server, stop)
        self._second = second

    def _record_and_claim(self, recover: bool, except_for: set[int] | None) -> list[OutboxMail]:
        if except_for is None or self._pending or not self._second.is_ready():
            return super()._record_and_claim(recover, except_for)
        super()._record_and_claim(recover, None)
        self._second.hand_over()
        return []


class _PollingMailer(Mailer):
    """Nothing tells it of new mail, and more is always coming."""

    def _gather(self) -> None:
        self._stop.wait(_POLL_SECONDS)


def send_until_input_ends(server: Server, stop: threading.Event) -> None:
    """The other process's side. It also ends if mail cannot leave."""

    def await_end() -> None:
        os.read(sys.stdin.fileno(), 1)
        stop.set()

    mailer = _PollingMailer(server, stop)
    print("ready", flush=True)
    if not os.read(sys.stdin.fileno(), 1):
        return
    threading.Thread(target=await_end, daemon=True).start()
    while not (mailer.flush(recover=False) or stop.wait(_POLL_SECONDS)):
        pass
