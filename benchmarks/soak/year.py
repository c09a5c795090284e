"""The server, its mailbox and its relay, and the calendar that drives them."""

import io
import random
from argparse import Namespace
from contextlib import ExitStack, closing, nullcontext, redirect_stderr, redirect_stdout
from datetime import UTC, datetime, timedelta
from types import SimpleNamespace
from unittest import mock

from benchmarks.soak.audit import Audit
from benchmarks.soak.ledger import ORDERS, TURNS, Ledger
from benchmarks.soak.letters import Letter
from benchmarks.soak.players import ADMIN, STEP, WEB, Players
from pbmserv.cli import admin, cron, records
from pbmserv.club.boards import dealing
from pbmserv.service import mailer
from pbmserv.service.intake import Arrival, read_safely, receive
from pbmserv.web.app import make_app
from tests.faults.rounds import FOLDER, Table
from tests.servers.dovecot import Dovecot
from tests.servers.postgres import Postgres
from tests.servers.proxy import Proxy
from tests.servers.smtp import SmtpSink
from tests.service.live import LiveSite
from tests.service.nursery import Nursery
from tests.web.players import Direct

# In the past, since Dovecot will not stamp a mail with a time to come.
START = datetime(2025, 2, 3, 9, tzinfo=UTC)
OWN_POSTGRES = "postgresql"
# So that copies of its mail which come late are in the audit.
_AUDIT_AFTER = timedelta(days=4)
_SEASON_EVERY = timedelta(days=30)
# About what a running board has still to cause.
_MAILS_TO_COME = 45


class _Site(LiveSite):
    def arrivals(self):
        """The year reads the mail itself, and far more cheaply."""


class Year(ExitStack):
    """`now` is the true time, and `site.now` what the server's clock shows."""

    def __init__(self, home, seed, mails, days, database):
        super().__init__()
        self.luck, self.now, self.mails_wanted, self.days = random.Random(seed), START, mails, days
        self.ledger, self.audited = Ledger(START), set()
        self._has_ladder = False
        self.uses_relay, self.swallows = False, lambda letter: False
        self.recent, self._handed_over, self._next_season = [], [], START + STEP * 8
        self.dovecot, self.sink, nursery = map(self.enter_context, (Dovecot(), SmtpSink(), Nursery()))
        self.account, self.proxy = self.dovecot.account(), self.enter_context(Proxy(self.dovecot.port))
        self.account.create_folder(FOLDER)
        self.account.create_folder("Unwanted")
        imap = self.account.settings(folder=FOLDER)
        self.postgres = self.enter_context(Postgres()) if database == OWN_POSTGRES else None
        settings = {"web_url": WEB, "database": self.postgres.fresh_url() if self.postgres else database}
        self.site = self.enter_context(closing(_Site(home, nursery, self.sink, imap=imap, **settings)))
        self.server, self._archive = self.site.server, self.enter_context((home / "letters.txt").open("w"))
        # Or it would take a leap of its clock for a rehearsal.
        self.server.clock_kind = "real"
        self.kills = Table(self.site, self.account, self.proxy, seed)
        self.players = Players(random.Random(seed + 1), self.ledger, Direct(make_app(self.server)), START)
        self._patch(random.Random(seed + 2))

    def _patch(self, dice):
        """Commands share one open server, boards get seeded dice, and most mail skips SMTP."""
        for module in (admin, cron, records):
            self.enter_context(mock.patch.object(module, "open_server", lambda _: nullcontext(self.server)))
        seeds = SimpleNamespace(token_hex=lambda size: dice.randbytes(size).hex())
        self.enter_context(mock.patch.object(dealing, "secrets", seeds))
        relay = mailer.open_transport
        direct = SimpleNamespace(
            send=lambda _, to, raw: self._handed_over.append((raw, to)), settle=int, close=int
        )
        choose = lambda server: relay(server) if self.uses_relay else direct  # noqa: E731
        self.enter_context(mock.patch.object(mailer, "open_transport", choose))

    @property
    def day(self):
        return (self.now - START) / timedelta(days=1)

    @property
    def mails(self):
        return self.ledger.counts["mails in"] + self.ledger.counts["mails out"]

    @property
    def running(self):
        return [number for number, board in self.ledger.boards.items() if not board.ended_at]

    def begin(self):
        self.players.found_club()
        self.take(self.next_mail(starts_games=False))
        with redirect_stdout(io.StringIO()):
            admin.admin(Namespace(action="add", user=ADMIN))
        # The server learns the rhythm of its ticks.
        for _ in range(3):
            self.tick()
            self.take(self.next_mail(starts_games=False))

    def next_mail(self, starts_games=True, clock_error=timedelta()):
        """Go on by one step, and return the mail that the players send in it."""
        self.now = self.ledger.now = self.now + STEP
        self.site.now = self.now + clock_error
        if starts_games and self.mails < self.mails_wanted:
            self._start_games()
        if starts_games and self._has_ladder != (self.day < self.days):
            self._has_ladder = not self._has_ladder
            self.players.set_ladder(int(self._has_ladder))
        mails = self.players.mail_due(self.now)
        self.ledger.counts["mails in"] += len(mails)
        self.recent = [*self.recent, *mails][-200:]
        return mails

    def _start_games(self):
        expected = self.mails + _MAILS_TO_COME * len(self.running)
        if expected < self.mails_wanted * (self.day + 6) / self.days:
            self.players.start_game()
        if self.now >= self._next_season and self.day < max(2, self.days - 40):
            self._next_season += _SEASON_EVERY
            self.players.start_season()

    def calm(self):
        mails = self.next_mail()
        if self.luck.random() < 0.1:
            self.post(mails)
        else:
            self.take(mails)
        self.tick()

    def take(self, mails):
        """As `deliver` and the listeners do."""
        return [receive(self.server, Arrival(read_safely(raw), raw)).fate for raw in mails]

    def post(self, mails, folder=FOLDER):
        if mails:
            self.ledger.counts["mails put in the mailbox"] += len(mails)
            self.account.append(*mails, folder=folder, arrived=self.now)

    def tick(self):
        """`pbmserv tick` in this process, after which the players read their mail. Returns its complaint."""
        self.site.now += timedelta(minutes=1)
        with redirect_stderr(io.StringIO()) as complaint:
            cron.tick(Namespace())
        self.read_mail()
        return complaint.getvalue()

    def read_mail(self):
        relayed, self.sink.received = self.sink.received, []
        self.ledger.counts["mails through the relay"] += len(relayed)
        arrived = [*((mail.raw, mail.recipient) for mail in relayed), *self._handed_over]
        self._handed_over.clear()
        for letter in (Letter(*each) for each in arrived):
            print(
                f"#### {self.now} {letter.kind} to {letter.reader}: {letter.subject}\n{letter.text}",
                file=self._archive,
            )
            if not self.swallows(letter) and self.ledger.note_letter(letter):
                self.players.read(letter)

    def audit_finished(self):
        for number, board in list(self.ledger.boards.items()):
            if board.ended_at and number not in self.audited and self.now > board.ended_at + _AUDIT_AFTER:
                with redirect_stdout(io.TextIOWrapper(io.BytesIO(), write_through=True)) as record:
                    records.export(Namespace(board=number))
                Audit(self.ledger, record.buffer.getvalue().decode()).run()
                self.audited.add(number)
                board.sights.clear()

    def close_books(self):
        for number in self.ledger.boards.keys() - self.audited:
            self.ledger.find(TURNS, f"board {number} never finished")
        for message_id, count in self.ledger.answers.items():
            if not count:
                self.ledger.find(ORDERS, f"{message_id} was never answered")
        if queued := self.site.queued():
            self.ledger.find(TURNS, f"{len(queued)} mails never left")
