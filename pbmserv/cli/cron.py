"""`deliver`, `poll` and `tick`: the commands that cron or a mail server starts."""

import os
import sys
from argparse import Namespace

from pbmserv.cli.home import open_server, warn
from pbmserv.errors import PbmservError
from pbmserv.mail.incoming.incoming_mail import Envelope
from pbmserv.mail.limits import MAX_MAIL_BYTES
from pbmserv.service.held import trouble_of
from pbmserv.service.intake import Arrival, read_safely, receive
from pbmserv.service.mailer import Mailer
from pbmserv.service.server import Server
from pbmserv.service.timekeeping import watch


def deliver(arguments: Namespace) -> int:
    raw = sys.stdin.buffer.read(MAX_MAIL_BYTES + 1)
    # A mail server takes an unread pipe for a failure.
    while sys.stdin.buffer.read(1 << 20):
        pass
    # Postfix and Exim name the envelope in these; the token may be in no header.
    recipients = tuple(os.environ[name] for name in ("ORIGINAL_RECIPIENT", "RECIPIENT") if name in os.environ)
    with open_server(arguments) as server:
        receive(server, Arrival(read_safely(raw, Envelope(os.environ.get("SENDER"), recipients)), raw))
        try:
            warn(Mailer(server).flush())
        except Exception as error:
            # The mail itself is safe, and its answer stays queued.
            warn(trouble_of(error))
    return 0


def poll(arguments: Namespace) -> int:
    with open_server(arguments) as server:
        if not server.settings.imap.host:
            raise PbmservError("there is no mailbox to poll; set imap.host, or run `pbmserv init`")
        was_read = _poll(server)
        warn(_send_and_run_bots(server, Mailer(server)))
    return 0 if was_read else 1


def tick(arguments: Namespace) -> int:
    from pbmserv.service import ticker

    with open_server(arguments) as server:
        watch.look(server, "tick")
        was_read = _poll(server) if server.settings.imap.host else True
        mailer = Mailer(server)
        # First, so that a report which was waiting for the relay moves its deadline by the true delay.
        trouble = _send_and_run_bots(server, mailer)
        for _ in ticker.run_due(server, "busy"):
            trouble = trouble or mailer.flush(recover=False)
        # So that the next tick does not take a long run of this one for a gap.
        watch.look(server, "busy")
        warn(trouble)
    return 0 if was_read else 1


def _send_and_run_bots(server: Server, mailer: Mailer) -> str | None:
    """Answers leave before any bot thinks. Returns the relay's trouble, if any."""
    from pbmserv.service import ticker

    trouble = mailer.flush()
    for _ in ticker.run_bots(server):
        trouble = trouble or mailer.flush(recover=False)
    return trouble


def _poll(server: Server) -> bool:
    from pbmserv.mail.transport.mailbox import MailboxError
    from pbmserv.service.poller import open_mailbox, read_mailbox

    try:
        with open_mailbox(server) as mailbox:
            read_mailbox(server, mailbox)
    except MailboxError as error:
        warn(error)
        return False
    return True
