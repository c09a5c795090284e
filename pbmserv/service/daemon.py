"""The listeners, the poller, the deadline clock, the bots and the mailer, as threads of one process."""

import logging
import threading
import time
from collections.abc import Callable, Iterator
from typing import Self

from pbmserv.errors import PbmservError
from pbmserv.mail.addresses import addresses_in
from pbmserv.mail.incoming.incoming_mail import Envelope
from pbmserv.mail.incoming.screening import tags_of
from pbmserv.mail.transport.listener import Listener
from pbmserv.service import postmaster, precedence, ticker
from pbmserv.service.held import trouble_of
from pbmserv.service.intake import Arrival, read_safely, receive
from pbmserv.service.second_sender import FirstSender, SecondSender
from pbmserv.service.server import Server
from pbmserv.service.timekeeping import watch
from pbmserv.settings import OFF
from pbmserv.store import leases

log = logging.getLogger(__name__)

TICK_SECONDS = 2.0
# A deadline waits for a pass that began after it, so this is also how late one can run.
PASS_SECONDS = 20.0
FIRST_PAUSE_SECONDS = 0.5
LONGEST_PAUSE_SECONDS = 60.0
# A thread that a silent mail server holds for longer is left behind.
STOP_SECONDS = 3.0

# Yields after each piece of work that went well.
Job = Callable[[], Iterator[None]]


class Daemon:
    def __init__(self, server: Server, may_start_second_sender: bool = False) -> None:
        self._server = server
        self._stop = threading.Event()
        self._second_sender = SecondSender(server, may_start_second_sender)
        self._mailer = FirstSender(server, self._stop, self._second_sender)
        self._relay_is_down = False
        self._bots_have_work = threading.Event()
        # The same for every pass, so that a lease which a database fault left behind is still ours.
        self._mailbox_holder = leases.new_holder()
        self._threads: list[threading.Thread] = []
        listen = server.settings.listen
        self.listeners = {
            protocol: Listener(address, protocol == "LMTP", self._accepts, self._take)
            for protocol, address in (("SMTP", listen.smtp), ("LMTP", listen.lmtp))
            if address != OFF
        }

    def __enter__(self) -> Self:
        try:
            for listener in self.listeners.values():
                listener.start()
        except PbmservError:
            self.__exit__()
            raise
        jobs: dict[str, Job] = {"sender": self._send, "clock": self._tick, "timekeeper": self._keep_time}
        jobs["bots' player"] = self._run_bots
        if self._server.settings.imap.host:
            jobs["poller"] = self._poll
        self._threads = [
            threading.Thread(target=self._repeat, args=job, name=job[0], daemon=True) for job in jobs.items()
        ]
        for thread in self._threads:
            thread.start()
        return self

    def __exit__(self, *exception: object) -> None:
        for listener in self.listeners.values():
            listener.stop()
        self._stop.set()
        self._mailer.has_work.set()
        self._bots_have_work.set()
        end = time.monotonic() + STOP_SECONDS
        for thread in self._threads:
            thread.join(end - time.monotonic())
        self._second_sender.stop(max(0, end - time.monotonic()))
        self._mailer.record_sent()

    def _accepts(self, recipient: str) -> bool:
        return self._is_ours(recipient) or postmaster.is_postmaster(recipient, self._server.settings.address)

    def _is_ours(self, recipient: str) -> bool:
        own = self._server.settings.address
        if tags_of(recipient, own) is not None:
            return True
        return any(tags_of(address, own) is not None for address in addresses_in(recipient))

    def _take(self, raw: bytes, envelope: Envelope) -> None:
        mail, ours = read_safely(raw, envelope), list(map(self._is_ours, envelope.recipients))
        if any(ours):
            outcome = receive(self._server, Arrival(mail, raw, is_in_a_queue=True))
            self._second_sender.note_mail()
            if outcome.queued and not self._second_sender.is_sending():
                self._mailer.has_work.set()
            if outcome.waits_for_bots:
                self._bots_have_work.set()
        if not all(ours):
            postmaster.take(self._server, mail, raw, is_also_for_game=any(ours))

    def _repeat(self, name: str, job: Job) -> None:
        """Run a job until the server stops, pausing ever longer while it fails. Logs each trouble once."""
        pause, last_trouble = FIRST_PAUSE_SECONDS, ""
        while not self._stop.is_set():
            try:
                for _ in job():
                    if last_trouble:
                        log.warning("the %s works again", name)
                    pause, last_trouble = FIRST_PAUSE_SECONDS, ""
            except Exception as error:
                trouble = trouble_of(error)
                if trouble != last_trouble:
                    log.error("%s: %s", name, trouble)
                self._stop.wait(pause)
                pause, last_trouble = min(2 * pause, LONGEST_PAUSE_SECONDS), trouble

    def _send(self) -> Iterator[None]:
        """Send mail when woken, and every few seconds for what others queued or what is due again."""
        was_woken = False
        while not self._stop.is_set():
            if self._second_sender.is_sending():
                self._mailer.has_work.wait(TICK_SECONDS)
                self._mailer.has_work.clear()
                was_woken = False
                continue
            with precedence.urgent():
                trouble = self._mailer.flush(recover=not was_woken)
            self._relay_is_down = trouble is not None
            if trouble:
                raise PbmservError(trouble)
            yield
            was_woken = not self._stop.is_set() and self._mailer.has_work.wait(TICK_SECONDS)

    def _keep_time(self) -> Iterator[None]:
        """Show that the server is up. The clock's thread may be long at its boards, or wait for the relay."""
        watch.look(self._server, "serve")
        yield
        self._stop.wait(TICK_SECONDS)

    def _tick(self) -> Iterator[None]:
        for _ in ticker.run_due(self._server, "serve"):
            if self._stop.is_set():
                return
            if not self._relay_is_down:
                self._mailer.flush(recover=False)
        yield
        self._stop.wait(TICK_SECONDS)

    def _run_bots(self) -> Iterator[None]:
        self._bots_have_work.clear()
        with precedence.yielding():
            for _ in ticker.run_bots(self._server):
                self._mailer.has_work.set()
                if self._stop.is_set():
                    return
        yield
        if not self._stop.is_set():
            self._bots_have_work.wait(TICK_SECONDS)

    def _poll(self) -> Iterator[None]:
        """Read the mailbox for as long as one connection lasts. Providers drop idle ones, which is normal."""
        from pbmserv.mail.transport.mailbox import MailboxError
        from pbmserv.service.poller import open_mailbox, read_mailbox

        with open_mailbox(self._server) as mailbox:
            while not self._stop.is_set():
                is_whole = read_mailbox(self._server, mailbox, self._stop.is_set, self._mailbox_holder)
                self._mailer.has_work.set()
                self._bots_have_work.set()
                yield
                try:
                    if is_whole:
                        mailbox.wait(PASS_SECONDS, self._stop)
                    else:
                        self._stop.wait(TICK_SECONDS)
                except MailboxError as error:
                    log.info("reconnecting: %s", error)
                    self._stop.wait(FIRST_PAUSE_SECONDS)
                    return
