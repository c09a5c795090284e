"""Has another process do the sending while mail streams in, since Python runs one thread at a time.

It is one more worker on the outbox. It ends when its input is closed, so also when the server is killed.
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
        self._is_ready, self._not_before = False, 0.0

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
            assert process.stdin and process.stdout
            if process.poll() is not None:
                with process:
                    self._process, self._is_ready = None, False
            elif time.monotonic() - self._arrivals[-1] > QUIET_SECONDS:
                process.stdin.close()
                self._is_ready, self._not_before = False, 0.0
            elif not (self._is_ready or process.stdin.closed):
                self._is_ready = bool(select.select([process.stdout], [], [], 0)[0])
            return self._is_ready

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
                self._process, self._is_ready = None, False

    def _start(self) -> "subprocess.Popen[bytes]":
        server = self._server
        clock = [] if server.clock_kind == "real" else ["--now", server.clock().isoformat()]
        # -P, or whatever the working folder holds could be imported.
        command = [sys.executable, "-P", "-m", "pbmserv", "--home", str(server.home), *clock]
        log.info("mail streams in, so a second process sends")
        return subprocess.Popen(
            [*command, "serve", "--only-send"], stdin=subprocess.PIPE, stdout=subprocess.PIPE
        )


class _PollingMailer(Mailer):
    """Nothing tells it of new mail, and more is always coming."""

    def _gather(self) -> None:
        self._stop.wait(_POLL_SECONDS)


def send_until_input_ends(server: Server, stop: threading.Event) -> None:
    """The other process's side. It also ends if mail cannot leave."""

    def await_end() -> None:
        os.read(sys.stdin.fileno(), 1)
        stop.set()

    threading.Thread(target=await_end, daemon=True).start()
    mailer = _PollingMailer(server, stop)
    print("ready", flush=True)
    while not (mailer.flush(recover=False) or stop.wait(_POLL_SECONDS)):
        pass
