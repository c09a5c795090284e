"""A site run as an operator runs it: real processes, a real relay and, if given, a real mailbox."""

import re
import signal
import smtplib
from collections import Counter
from datetime import timedelta

import msgspec
from sqlalchemy import select

from pbmserv.mail.incoming.reading import read_mail
from pbmserv.service.mailer import Mailer
from pbmserv.settings.loading import variable_of
from pbmserv.store.tables import OutboxMail
from tests.harness import ADDRESS, Sent, Site, check_rules_for_all_mail, write_reply
from tests.servers.system import HOST, wait_until

# So that no test waits for `serve` to come round by itself.
BRISK = {
    "pbmserv.service.daemon.TICK_SECONDS": 0.1,
    "pbmserv.service.daemon.FIRST_PAUSE_SECONDS": 0.05,
    "pbmserv.service.daemon.LONGEST_PAUSE_SECONDS": 0.2,
}


class LiveSite(Site):
    """What `Site` does, it still does in this process, which is the quick way to set a table."""

    def __init__(self, home, nursery, sink, relay=None, imap=None, **settings):
        accounts = {"relay": relay or sink.settings()} | ({"imap": imap} if imap else {})
        settings = {"listen": {"smtp": f"{HOST}:0", "lmtp": f"{HOST}:0", "web": "off"}} | settings
        super().__init__(home, **msgspec.to_builtins(accounts) | settings)
        self.sink, self._nursery, self._processes = sink, nursery, []
        self._environ = dict(_variables(msgspec.to_builtins(self.server.settings)))

    def close(self):
        for process in self._processes:
            process.stop(signal.SIGKILL)
        self.server.close()

    def launch(self, command, stdin=b"", environ=None, patches=None, arguments=(), **sabotage):
        argv = ["--home", str(self.home), "--now", self.now.isoformat(), command, *arguments]
        environ, patches = self._environ | (environ or {}), BRISK | (patches or {})
        self._processes.append(self._nursery.start(argv, environ, stdin, patches, **sabotage))
        return self._processes[-1]

    def run(self, command, stdin=b"", **more):
        process = self.launch(command, stdin, **more).wait()
        assert "Traceback" not in process.err, process.err
        self.arrivals()
        return process

    def cron(self, **wait):
        """A `tick` that must go well. Returns what it sent."""
        self.now += timedelta(**wait)
        tick = self.run("tick")
        assert (tick.status, tick.err) == (0, "")
        return self.news

    def serve(self, **more):
        process = self.launch("serve", **more)
        wait_until(lambda: "mail out" in process.out or process.has_ended(), "serve to start")
        assert "mail out" in process.out, process.err
        process.ports = {name: int(port) for name, port in re.findall(r"(.MTP) on \S+:(\d+)", process.out)}
        return process

    def collect(self):
        self.trouble = Mailer(self.server).flush()
        return self.arrivals()

    def arrivals(self):
        self.news = [Sent(mail.raw) for mail in self.sink.received[len(self.sent) :]]
        for mail in self.news:
            check_rules_for_all_mail(mail)
        self.sent += self.news
        return self.news

    def write_order(self, user, text=None, board=1, **more):
        """An answer to the user's latest report, not yet sent. With no text, his bot writes it."""
        report = self.latest(user, board=board)
        return write_reply(report, text or self.bot_orders(user, board), **{"date": self.now} | more)

    def answers(self, raw):
        self.arrivals()
        message_id = read_mail(raw).message_id
        return [mail for mail in self.sent if mail["In-Reply-To"] == message_id]

    def await_answer(self, raw):
        return wait_until(lambda: self.answers(raw), "an answer")[0]

    def queued(self):
        with self.server.reading() as context:
            return context.session.scalars(select(OutboxMail).where(OutboxMail.status == "queued")).all()

    def orders_logged(self, board=1):
        """How often each seat's orders took effect, by turn and userid."""
        record = self.export(board)
        names = {seat["colour"]: seat["name"] for seat in record["seats"]}
        entries = (entry for entry in record["log"] if entry["kind"] == "orders")
        return Counter((entry["turn"], names[entry["player"]]) for entry in entries)


def hand_in(serve, raw, protocol="SMTP", to=ADDRESS, sender="someone@example.org"):
    """As a mail server would. Returns the code that answers the mail."""
    client = smtplib.LMTP if protocol == "LMTP" else smtplib.SMTP
    with client(HOST, serve.ports[protocol], "client.test", timeout=60) as connection:
        try:
            connection.sendmail(sender, [to], raw)
        except smtplib.SMTPDataError as error:
            return error.smtp_code
        except smtplib.SMTPRecipientsRefused as error:
            return error.recipients[to][0]
    return 250


def kinds(mails):
    return sorted((mail.to.partition("@")[0], mail.kind) for mail in mails)


def assert_one_line(process, status, words):
    assert (process.status, process.err.count("\n")) == (status, 1), process.err
    assert process.err.startswith("pbmserv: ") and words in process.err


def _variables(values, prefix=""):
    for key, value in values.items():
        if isinstance(value, dict):
            yield from _variables(value, f"{key}.")
        elif value not in (None, ""):
            yield variable_of(prefix + key), str(value)
