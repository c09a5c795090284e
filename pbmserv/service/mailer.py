"""Sends what is queued. Delivery is at least once, and a repeat has the same Message-ID."""

import logging
import threading
import time
from collections.abc import Callable
from functools import partial

from pbmserv.club.context import Context
from pbmserv.inbox.redaction import without_tokens
from pbmserv.mail.transport.maildir import MaildirTransport
from pbmserv.mail.transport.protocol import (
    AnswerLostError,
    MailRejectedError,
    PendingMail,
    RecipientDeferredError,
    RecipientRefusedError,
    RelayDownError,
    Transport,
)
from pbmserv.service import outbox
from pbmserv.service.held import cause_of
from pbmserv.service.outbox import Attempt
from pbmserv.service.rendering import Renderer
from pbmserv.service.server import Server
from pbmserv.store import leases
from pbmserv.store.tables import OutboxMail

log = logging.getLogger(__name__)

MAILDIR = "outbox"
# One recipient's trouble may be misjudged as the relay's, and must not block the mail behind his.
_RECIPIENTS_TO_BELIEVE = 2
_FAILURES_TO_BELIEVE = 10
# So many mails running that fail, each in its own way, end a flush. The next one tries those behind.
_MOST_FAILURES_RUNNING = 25
# A mail that the relay has not answered by then waits on a connection of its own, and others go ahead.
PATIENCE_SECONDS = 2.0
_MOST_PENDING = 20
_LISTEN_SECONDS = 0.5
# A batch is cut short after this, so that a crash repeats little and a slow relay outlasts no claim.
BATCH_SECONDS = 2.0
# While mail streams in, a batch is left to fill for this long, since each costs a commit.
GATHER_SECONDS = 0.15
# The stream has ended if no more comes for this long.
_LULL_SECONDS = 0.02


def open_transport(server: Server) -> Transport:
    if not server.settings.relay.host:
        return MaildirTransport(server.home / MAILDIR)
    from pbmserv.mail.transport.relay import Relay

    return Relay(server.settings.relay, server.token_file, PATIENCE_SECONDS)


_RESULTS: tuple[tuple[type[Exception], outbox.Result], ...] = (
    (MailRejectedError, "rejected"),
    (AnswerLostError, "unanswered"),
    (RelayDownError, "relay down"),
    (RecipientDeferredError, "deferred"),
    (RecipientRefusedError, "refused"),
)


class _Failures:
    """What has failed in one flush, so that nothing is tried twice and a relay in trouble is left alone."""

    def __init__(self) -> None:
        self.numbers: set[int] = set()
        # Since the last mail that left.
        self._running: list[Attempt] = []

    def note(self, attempt: Attempt) -> None:
        if attempt.result == "sent":
            self._running.clear()
        else:
            self.numbers.add(attempt.mail.id)
            self._running += [attempt] if attempt.result not in ("refused", "broken") else []

    @property
    def are_enough(self) -> bool:
        outages = [attempt.mail.recipient for attempt in self._running if attempt.result == "relay down"]
        is_down = len(set(outages)) >= _RECIPIENTS_TO_BELIEVE or len(outages) >= _FAILURES_TO_BELIEVE
        return is_down or len(self._running) >= _MOST_FAILURES_RUNNING

    @property
    def trouble(self) -> str | None:
        return next((each.error for each in reversed(self._running) if each.result != "deferred"), None)


class Mailer:
    def __init__(self, server: Server, stop: threading.Event | None = None) -> None:
        self._server = server
        self._stop = stop or threading.Event()
        self._transport = open_transport(server)
        self._renderer = Renderer(server)
        self._holder = leases.new_holder()
        self._lock = threading.Lock()
        # Kept until their transaction commits, so that a database fault does not repeat sent mail.
        self._unrecorded: list[Attempt] = []
        self._recording = threading.Lock()
        # By recipient, who has only one at a time, so that his mail keeps its order.
        self._pending: dict[str, tuple[OutboxMail, PendingMail]] = {}
        # Set by whoever queues mail in this process, and cleared before each claim.
        self.has_work = threading.Event()

    def flush(self, recover: bool = True) -> str | None:
        """Send all that is due and allowed. Returns why mail cannot leave, if it cannot.

        With `recover`, mail that a killed process had claimed is taken up too.
        """
        with self._lock:
            try:
                return self._drain(recover)
            finally:
                self._transport.close()
                self._abandon_pending()

    def record_sent(self) -> None:
        """Record what has left so far. Another thread calls it before giving up on a `flush` that hangs."""
        if self._unrecorded:
            self._record_and_claim(False, None)

    def _drain(self, recover: bool) -> str | None:
        failures = _Failures()

        def is_halted() -> bool:
            return failures.are_enough or self._stop.is_set() or len(self._pending) >= _MOST_PENDING

        while True:
            batch = self._record_and_claim(recover, None if is_halted() else failures.numbers)
            if not batch and (not self._pending or self._stop.is_set()):
                return failures.trouble
            recover, end = False, time.monotonic() + BATCH_SECONDS
            for mail in batch:
                is_late = mail is not batch[0] and time.monotonic() > end
                if is_halted() or is_late or mail.recipient in self._pending:
                    self._unrecorded.append(Attempt(mail, "untried", self._server.clock()))
                else:
                    self._try(mail, partial(self._send, mail), failures)
            seconds = 0 if batch else _LISTEN_SECONDS / len(self._pending)
            for mail, pending in list(self._pending.values()):
                self._try(mail, partial(_listen, pending, seconds), failures)
            if len(batch) < outbox.BATCH:
                self._gather()

    def _gather(self) -> None:
        end = time.monotonic() + GATHER_SECONDS
        while self.has_work.is_set() and time.monotonic() < end and not self._stop.is_set():
            self.has_work.clear()
            self._stop.wait(_LULL_SECONDS)

    def _record_and_claim(self, recover: bool, except_for: set[int] | None) -> list[OutboxMail]:
        """Record the last batch and, unless `except_for` is None, claim the next."""

        def record_and_claim(context: Context) -> list[OutboxMail]:
            outbox.record(context, attempts)
            if recover:
                outbox.free_abandoned_claims(context)
            if pending:
                outbox.renew(context, [mail.id for mail, _ in pending.values()])
            return (
                [] if except_for is None else outbox.claim(context, self._holder, except_for, list(pending))
            )

        with self._recording:
            self.has_work.clear()
            attempts, pending = self._unrecorded.copy(), self._pending.copy()
            self._transport.settle()
            batch = self._server.transact(record_and_claim)
            del self._unrecorded[: len(attempts)]
        return batch

    def _try(self, mail: OutboxMail, step: Callable[[], PendingMail | None], failures: _Failures) -> None:
        """Take a mail one step further, and note its result if it then has one."""
        result: outbox.Result = "sent"
        cause = ""
        try:
            if pending := step():
                self._pending[mail.recipient] = mail, pending
                return
        except Exception as error:
            result = next((result for kind, result in _RESULTS if isinstance(error, kind)), "broken")
            cause = cause_of(error) if result == "broken" else str(error)
        self._pending.pop(mail.recipient, None)
        failures.note(self._conclude(mail, result, cause))

    def _send(self, mail: OutboxMail) -> PendingMail | None:
        return self._transport.send(self._server.settings.address, mail.recipient, self._renderer.raw(mail))

    def _abandon_pending(self) -> None:
        while self._pending:
            _, (mail, pending) = self._pending.popitem()
            pending.close()
            self._conclude(mail, "unanswered", "the server stopped before the relay had answered")

    def _conclude(self, mail: OutboxMail, result: outbox.Result, cause: str) -> Attempt:
        # A relay may quote the Message-ID that it refuses.
        attempt = Attempt(mail, result, self._server.clock(), without_tokens(cause))
        log.info("outbox %d (%s) to %s: %s %s", mail.id, mail.kind, mail.recipient, result, attempt.error)
        self._unrecorded.append(attempt)
        return attempt


def _listen(pending: PendingMail, seconds: float) -> PendingMail | None:
    if not pending.is_taken(seconds):
        return pending
    pending.close()
    return None
