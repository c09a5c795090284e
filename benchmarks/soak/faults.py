"""Each fault takes one step of the year or more, and says whether it bit. Only those that did are counted."""

import signal
import smtplib
import sqlite3
from contextlib import closing, suppress
from datetime import UTC, datetime, timedelta
from functools import partial
from unittest import mock

from sqlalchemy import select

from benchmarks.soak import letters
from benchmarks.soak.ledger import OTHER
from pbmserv.errors import TryAgainError
from pbmserv.mail.transport.protocol import AnswerLostError
from pbmserv.mail.transport.relay import Relay
from pbmserv.service import held
from pbmserv.store.tables import HeldMail
from tests.faults.rounds import FOLDER
from tests.service.bouncing import bounce_of
from tests.service.live import hand_in

_PAGE = 4096
_BLOCKED = "550 5.7.708 Access denied, traffic not accepted from this IP"


def _a_few(year, most=3):
    """Take the step's mail, but for the last few, which are for the fault."""
    mails = year.next_mail()
    year.take(mails[:-most])
    return mails[-most:]


def _long_time(year):
    """In steps: mostly hours, and now and then longer than any turn."""
    return range(year.luck.choice((1, 1, 2, 3, 5, 8, 28)))


def _ended(year, process, *statuses):
    process.wait()
    if process.status not in statuses or "Traceback" in process.err:
        year.ledger.find(OTHER, f"a process ended with {process.status}: {process.err[-300:]}")
    return process.status


def _was_killed(year, process, work):
    if killed := _ended(year, process, 0, -signal.SIGKILL) == -signal.SIGKILL:
        year.kills.note_kill(process, work)
    return killed


def _kill_tick(work, calls, year):
    year.post(mails := _a_few(year))
    aim = year.kills.aim(work, calls or max(1, len(mails)))
    return _was_killed(year, year.site.launch("tick", aim=aim), work)


def _kill_deliver(year):
    if not (mails := _a_few(year, 1)):
        return False
    killed = _was_killed(
        year, year.site.launch("deliver", mails[0], aim=year.kills.aim("intake", 1)), "intake"
    )
    year.take(mails)
    return killed


def _kill_serve(year):
    """Only what was not acknowledged comes again."""
    if not (mails := _a_few(year)):
        return False
    serve, unacknowledged = year.site.serve(aim=year.kills.aim("intake", len(mails))), []
    for raw in mails:
        with suppress(OSError, smtplib.SMTPException):
            if hand_in(serve, raw, year.luck.choice(("SMTP", "LMTP"))) == 250:
                continue
        unacknowledged.append(raw)
    killed = _was_killed(year, serve, "intake")
    year.take(unacknowledged)
    return killed


def _overlap_ticks(year):
    year.post(_a_few(year))
    for process in [year.site.launch("tick") for _ in range(2)]:
        _ended(year, process, 0)
    return True


def _cut_fetch(year):
    def cut_the_body(piece):
        if b"BODY.PEEK[]" in piece:
            year.proxy.cut_after(year.luck.randrange(1, 200))
        return piece

    year.post(_a_few(year))
    year.proxy.on_client = cut_the_body
    tick = year.site.launch("tick", environ={"PBMSERV_IMAP__PORT": str(year.proxy.port)})
    return _ended(year, tick, 0, 1) == 1


def _drop_idle(year):
    mails, proxy = _a_few(year), year.proxy
    proxy.on_client = lambda piece: piece
    idled = proxy.from_server.count(b"+ idling")
    serve = year.site.serve(environ={"PBMSERV_IMAP__PORT": str(proxy.port)})
    proxy.wait_for_idle(idled + 1)
    proxy.cut()
    year.post(mails)
    proxy.wait_for_idle(idled + 2)
    _ended(year, serve.stop(), 0)
    return True


def _stop_mailbox(year):
    """The provider goes on taking mail, which cannot be read."""
    year.dovecot.stop()
    year.players.page_is_up, waiting, complaints = False, [], []
    for _ in _long_time(year):
        waiting += year.next_mail()
        complaints.append(year.tick())
    year.players.page_is_up = True
    year.dovecot.start()
    year.post(waiting)
    return all(complaints)


def _change_uidvalidity(year):
    """Its latest mail, and a sample from the whole year, are in the folder that is made anew."""
    year.post(_a_few(year))
    with year.account.client(FOLDER) as client:
        older = client.search()[:-10]
        dropped = year.luck.sample(older, max(0, len(older) - 15))
        if dropped:
            client.delete_messages(dropped, silent=True)
            client.expunge()
    year.account.recreate_folder(FOLDER)
    return True


def _file_as_spam(year):
    mails = year.next_mail()
    spam = [raw for raw in mails if b"\nTo: games+" in raw][:3]
    year.take([raw for raw in mails if raw not in spam])
    year.post(spam, "Unwanted")
    return bool(spam)


def _repeat_mail(year):
    year.take(year.next_mail())
    again = year.recent[-2:] + year.luck.sample(year.recent, 3)
    year.luck.choice((year.take, year.post))(again)
    return True


def _reorder_mail(year):
    """A step's mail is overtaken by the next one's."""
    late = year.next_mail()
    year.take([*reversed(year.next_mail()), *late])
    return bool(late)


def _send_junk(year):
    """An away note that quotes orders, and a stranger's bytes."""
    year.take(year.next_mail())
    away = b"Auto-Submitted: auto-replied\r\n" + year.recent[-1].replace(b"<soak", b"<away")
    noise = letters.write("stranger", "hello", "", year.now, headers=["Content-Type: multipart/mixed"])[1]
    year.take([away, noise + year.luck.randbytes(500), year.luck.randbytes(500)])
    return True


def _tap_twice(year):
    year.players.taps_twice = True
    year.take(year.next_mail())
    bit, year.players.taps_twice = not year.players.taps_twice, False
    return bit


def _with_the_relay(year, steps):
    year.uses_relay = True
    for _ in steps:
        year.take(year.next_mail())
        year.tick()
    year.uses_relay = False
    return bool(year.site.queued())


def _stop_relay(year):
    year.sink.stop()
    bit = _with_the_relay(year, _long_time(year))
    year.sink.start()
    return bit


def _refuse_all(replies, year):
    year.sink.refuse(letters.CLUB, year.luck.choice(replies), "MAIL")
    bit = _with_the_relay(year, range(year.luck.randint(1, 3)))
    year.sink.accept_all()
    return bit


def _greylist(year):
    for user in year.luck.sample(year.players.members, 20):
        year.sink.refuse(f"{user}@example.org", "450 4.2.0 Greylisted", year.luck.choice(("RCPT", "DATA")))
    bit = _with_the_relay(year, range(1))
    year.sink.accept_all()
    return bit


def _lose_the_250(year):
    send, losses = Relay.send, [AnswerLostError("the relay fell silent")]

    def send_unanswered(*arguments):
        pending = send(*arguments)
        if losses and not pending:
            raise losses.pop()
        return pending

    with mock.patch.object(Relay, "send", send_unanswered):
        _with_the_relay(year, range(1))
    return not losses


def _bounce_reports(year):
    """The relay takes some reports, and they come back as blocked."""
    lost = []

    def swallow(letter):
        if is_lost := letter.kind == "report" and len(lost) < 3:
            lost.append(letter)
        return is_lost

    with mock.patch.object(year, "swallows", swallow):
        year.take(year.next_mail())
        year.tick()
    year.take([bounce_of(letter, answer=_BLOCKED) for letter in lost])
    return bool(lost)


def _database(year):
    return closing(sqlite3.connect(year.site.home / "pbmserv.db", timeout=30, isolation_level=None))


def _fill_disk(year):
    """No file may grow past a size which the database's log reaches at a random point of the work."""
    year.post(_a_few(year))
    with _database(year) as database:
        database.execute("PRAGMA wal_checkpoint(TRUNCATE)")
    return (
        _ended(year, year.site.launch("tick", largest_file=year.luck.randrange(1, 96) * _PAGE), 0, 75) == 75
    )


def _lock_database(year):
    if not (mails := _a_few(year, 1)):
        return False
    soon_tired = {"pbmserv.store.database.LOCK_WAIT_SECONDS": 0.05}
    with _database(year) as database:
        database.execute("BEGIN IMMEDIATE")
        command = year.luck.choice(("deliver", "tick"))
        _ended(year, year.site.launch(command, mails[0], patches=soon_tired), 75)
    year.take(mails)
    return True


def _crash_postgres(year):
    if not (mails := _a_few(year, 1)):
        return False
    year.postgres.stop()
    _ended(year, year.site.launch("deliver", mails[0]), 75)
    year.postgres.start()
    year.take(mails)
    return True


def _move_house(year):
    year.take(year.next_mail())
    year.tick()
    for command in ("backup", "restore"):
        _ended(year, year.site.launch(command, arguments=[str(year.site.home / "club.backup")]), 0)
    for saved in year.site.home.glob("*.backup"):
        saved.unlink()
    return True


def _raise_in_a_mail(year):
    """It is held, and the operator retries it."""
    mails = _a_few(year, 2)
    with mock.patch("pbmserv.club.boards.turns.run_if_ready", side_effect=RuntimeError):
        fates = year.take(mails)
    with year.server.reading() as context:
        numbers = context.session.scalars(select(HeldMail.id)).all()
    for number in numbers:
        held.retry(year.server, number)
    return "held" in fates


def _fail_to_load(year):
    bit = False
    for raw in _a_few(year, 2):
        try:
            with mock.patch("pbmserv.club.boards.turns.run_if_ready", side_effect=ImportError("no module")):
                year.take([raw])
        except TryAgainError:
            bit = True
            year.take([raw])
    return bit


def _raise_in_a_deadline(year):
    """If a board is paused for it, the admin does as the mail to him says."""
    year.take(year.next_mail())
    with mock.patch("pbmserv.club.boards.clock.run_due", side_effect=RuntimeError) as broken:
        year.tick()
    return broken.called


def _raise_in_writing(year):
    with mock.patch("pbmserv.service.rendering.Renderer.raw", side_effect=RuntimeError) as broken:
        for _ in _long_time(year):
            year.take(year.next_mail())
            year.tick()
    return broken.called


def _switch_off(year):
    year.players.page_is_up = False
    for _ in _long_time(year):
        year.post(year.next_mail())
    year.players.page_is_up = True
    return True


def _leap_ahead(year):
    """For one tick. A clock that stays ahead cannot be told from an outage."""
    year.calm()
    year.take(year.next_mail(clock_error=timedelta(days=year.luck.choice((2, 10, 400, 4000)))))
    year.tick()
    year.take(year.next_mail())
    return True


def _leap_back(year):
    year.calm()
    error = year.luck.choice((datetime(1970, 1, 2, tzinfo=UTC) - year.now, -timedelta(days=20)))
    for _ in range(year.luck.randint(1, 4)):
        year.take(year.next_mail(clock_error=error))
        year.tick()
    year.take(year.next_mail())
    return True


# Each with its share of the faults.
FAULTS = {
    "kill -9 of tick in intake": (8, partial(_kill_tick, "intake", 0)),
    "kill -9 of deliver in intake": (8, _kill_deliver),
    "kill -9 of serve in intake": (3, _kill_serve),
    "kill -9 in a deadline or reminder": (6, partial(_kill_tick, "resolution", 1)),
    "kill -9 in sending": (5, partial(_kill_tick, "sending", 4)),
    "kill -9 in recording what was sent": (4, partial(_kill_tick, "recording", 2)),
    "two ticks at once": (2, _overlap_ticks),
    "server switched off": (2, _switch_off),
    "clock ahead": (2, _leap_ahead),
    "clock behind": (2, _leap_back),
    "IMAP dropped in a fetch": (2, _cut_fetch),
    "IMAP dropped in IDLE": (1, _drop_idle),
    "IMAP down": (2, _stop_mailbox),
    "UIDVALIDITY changed": (2, _change_uidvalidity),
    "orders filed as spam": (3, _file_as_spam),
    "mail delivered twice": (7, _repeat_mail),
    "mail out of order": (3, _reorder_mail),
    "away notes and junk": (3, _send_junk),
    "Send tapped twice": (4, _tap_twice),
    "relay down": (2, _stop_relay),
    "relay answering 4xx": (2, partial(_refuse_all, ("421 4.3.2 Going down", "451 4.3.0 Try later"))),
    "relay refusing us": (2, partial(_refuse_all, (_BLOCKED, "550 5.4.5 Daily sending quota exceeded"))),
    "relay putting off some recipients": (2, _greylist),
    "relay's 250 lost": (2, _lose_the_250),
    "reports bounced as blocked": (3, _bounce_reports),
    "disk full": (4, _fill_disk),
    "database locked": (3, _lock_database),
    "PostgreSQL crashed": (4, _crash_postgres),
    "backup and restore": (0.5, _move_house),
    "a mail's handler raises": (4, _raise_in_a_mail),
    "a module cannot load": (2, _fail_to_load),
    "a deadline raises": (2, _raise_in_a_deadline),
    "a mail cannot be written": (2, _raise_in_writing),
}


def possible_in(year):
    """The names of the faults that its database can be given."""
    impossible = set() if year.server.database.is_sqlite else {"disk full", "database locked"}
    impossible |= set() if year.postgres else {"PostgreSQL crashed"}
    return [name for name in FAULTS if name not in impossible]
