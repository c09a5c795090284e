"""One pass over the IMAP mailbox, in UID order, under a lease."""

import logging
from collections.abc import Callable
from dataclasses import replace
from datetime import datetime, timedelta
from functools import partial

from pbmserv.club.context import Context
from pbmserv.errors import TryAgainError
from pbmserv.mail.incoming.reading import read_mail
from pbmserv.mail.incoming.screening import screen, tags_for
from pbmserv.mail.limits import MAX_MAIL_BYTES
from pbmserv.mail.transport.mailbox import Fetched, Folder, Mailbox
from pbmserv.service import recovery
from pbmserv.service.intake import Arrival, read_safely, receive, token_of
from pbmserv.service.recovery import Recovery
from pbmserv.service.server import Server, real_time
from pbmserv.service.timekeeping import watch
from pbmserv.store import leases, site
from pbmserv.store.tables import FolderCursor

log = logging.getLogger(__name__)

_LEASE = "mailbox"
_BACKLOG_AGE = timedelta(days=1)
# A person's mailbox may hold years of other mail, which is passed over by its headers.
_HEADERS_A_FETCH = 100
_TOO_LARGE = (
    f"Your mail is larger than {MAX_MAIL_BYTES >> 20} MiB, so it was not read. Send it without attachments."
)


class _InterruptedError(TryAgainError):
    """Another poller has the lease, or the server is stopping."""


def open_mailbox(server: Server) -> Mailbox:
    return Mailbox(server.settings.imap, server.token_file)


def read_mailbox(
    server: Server, mailbox: Mailbox, should_stop: Callable[[], bool] = lambda: False, holder: str = ""
) -> bool:
    """Take all new mail. False if the pass was cut short, as when another poller is at work."""
    this_pass = _Pass(server, mailbox, should_stop, holder or leases.new_holder())
    watch.note_mailbox_is_back(server)
    began = server.clock()
    try:
        server.transact(this_pass.renew)
    except _InterruptedError:
        return False
    is_whole = False
    try:
        this_pass.recovery = mark_mail_as_read_before(server, mailbox)
        for folder in mailbox.folders():
            this_pass.read(folder)
        is_whole = True
    except _InterruptedError:
        log.info("the pass over the mailbox was cut short")
    finally:
        server.transact(partial(this_pass.end, began if is_whole else None))
    return is_whole


def mark_mail_as_read_before(server: Server, mailbox: Mailbox) -> Recovery | None:
    """What a restore has left to do. If it could not know what had been read, that is all there is now."""
    with server.reading() as context:
        pending = recovery.load(context.session)
    if pending and pending.read_before is None:
        pending.read_before = {
            folder.name: (mailbox.select(folder), max(mailbox.uids_after(0), default=0))
            for folder in mailbox.folders()
        }
        server.transact(lambda context: recovery.save(context.session, pending))
    return pending


class _Pass:
    def __init__(
        self, server: Server, mailbox: Mailbox, should_stop: Callable[[], bool], holder: str
    ) -> None:
        self._server, self._mailbox, self._should_stop = server, mailbox, should_stop
        self._holder = holder
        self._account = f"{server.settings.imap.user} at {server.settings.imap.host}"
        self.recovery: Recovery | None = None

    def renew(self, context: Context) -> None:
        if not leases.take(context.session, _LEASE, self._holder, context.now):
            raise _InterruptedError

    def end(self, began: datetime | None, context: Context) -> None:
        leases.release(context.session, _LEASE, self._holder)
        if began:
            site.set_moment(context.session, "mailbox_read", began)
            if self.recovery:
                recovery.finish(context)

    def read(self, folder: Folder) -> None:
        cursor = self._cursor(folder)
        uids = self._mailbox.uids_after(cursor.last_uid)
        for start in range(0, len(uids), _HEADERS_A_FETCH):
            batch = uids[start : start + _HEADERS_A_FETCH]
            self._check_stop()
            for uid, head in self._mailbox.headers_of(batch).items():
                if self._is_for_us(folder, cursor, uid, head):
                    self._take(folder, cursor, uid)
            self._server.transact(partial(self._advance, folder, batch[-1]))

    def _check_stop(self) -> None:
        if self._should_stop():
            raise _InterruptedError

    def _cursor(self, folder: Folder) -> FolderCursor:
        """Select a folder, and get its cursor. A new or recreated one is read again: see `duplicates`."""
        validity = self._mailbox.select(folder)
        with self._server.reading() as context:
            cursor = context.session.get(FolderCursor, (self._account, folder.name))
        if cursor and cursor.uid_validity == validity:
            return cursor
        fresh = FolderCursor(
            mailbox=self._account,
            folder=folder.name,
            uid_validity=validity,
            last_uid=0,
            backlog_uid=max(self._mailbox.uids_after(0), default=0),
            # The provider stamps mail with the real time, whatever `--now` says.
            first_read_at=cursor.first_read_at if cursor else min(self._server.clock(), real_time()),
        )
        return self._server.transact(lambda context: context.session.merge(fresh))

    def _is_for_us(self, folder: Folder, cursor: FolderCursor, uid: int, head: Fetched) -> bool:
        mail, address = read_mail(head.raw), self._server.settings.address
        screened = screen(mail, address)
        if tags_for(mail, address) is None or (screened and screened.kind == "own"):
            return False
        is_old = uid <= cursor.backlog_uid and head.arrived < cursor.first_read_at - _BACKLOG_AGE
        return bool(token_of(mail, address)) if folder.is_spam or is_old else True

    def _take(self, folder: Folder, cursor: FolderCursor, uid: int) -> None:
        self._check_stop()
        fetched = self._mailbox.fetch(uid)
        if fetched is None:
            return
        mail = read_safely(fetched.raw)
        if fetched.too_large:
            mail = replace(mail, refusal=_TOO_LARGE)
        advance = partial(self._advance, folder, uid)
        arrival = Arrival(mail, fetched.raw, fetched.arrived, alongside=advance, is_in_a_queue=True)
        arrival = replace(arrival, is_backlog=uid <= cursor.backlog_uid)
        if self.recovery and self.recovery.had_read(folder.name, cursor.uid_validity, uid):
            arrival = replace(arrival, instead=recovery.take, is_in_a_queue=False)
        receive(self._server, arrival)
        if self._server.settings.imap.delete_after_reading:
            self._mailbox.delete(uid)

    def _advance(self, folder: Folder, uid: int, context: Context) -> None:
        self.renew(context)
        context.session.get_one(FolderCursor, (self._account, folder.name)).last_uid = uid
