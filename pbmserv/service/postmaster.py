"""Mail for the postmaster, which every SMTP server must take (RFC 5321). It is for the operator's eyes."""

import logging
import re

from pbmserv.club.context import Context
from pbmserv.club.post import tell_operator
from pbmserv.inbox.redaction import without_tokens
from pbmserv.mail.addresses import addresses_in
from pbmserv.mail.incoming.incoming_mail import IncomingMail
from pbmserv.mail.incoming.screening import screen
from pbmserv.mail.transport.maildir import MaildirTransport
from pbmserv.notices import Note, note
from pbmserv.prose.document import SmallPrint, Verbatim
from pbmserv.service.server import Server
from pbmserv.store import allowances

log = logging.getLogger(__name__)

FOLDER = "postmaster"
# Anyone can write here, so these bound the disk and the operator's attention.
MOST_KEPT = 200
LARGEST_KEPT = 256 * 1024
_CHARACTERS_SHOWN = 2000
_NOTICES = allowances.Cap("postmaster", 3, allowances.DAY)
_WITHHELD = "It was also sent to the game, so it may hold orders or a password, and its text is not kept."


def is_postmaster(recipient: str, own_address: str) -> bool:
    """Whether an envelope names our postmaster. Nobody else's is taken, or this would be a relay."""
    domain = own_address.rpartition("@")[2]
    return recipient.lower() == "postmaster" or addresses_in(recipient) == [f"postmaster@{domain}"]


def take(server: Server, mail: IncomingMail, raw: bytes, is_also_for_game: bool) -> None:
    """Keep a mail, and tell the operator. Nothing in it is carried out, and its sender gets no answer."""
    sender = mail.sender or "an unknown sender"
    if is_also_for_game:
        notice = note("Mail for the postmaster", f"A mail for the postmaster came from {sender}. {_WITHHELD}")
    else:
        _keep(server, raw)
        notice = _notice_of(server, mail, sender)

    def tell(context: Context) -> None:
        if allowances.take(context.session, [_NOTICES], context.now):
            tell_operator(context, notice)

    # The operator's own address may be the postmaster's, and then our notices come back here.
    screened = screen(mail, server.settings.address)
    if not (screened and screened.kind == "own"):
        server.transact(tell)
    log.info("mail for the postmaster from %s", without_tokens(sender))


def _keep(server: Server, raw: bytes) -> None:
    folder = server.home / FOLDER
    maildir = MaildirTransport(folder)
    maildir.send("", FOLDER, re.sub(rb"\r(?!\n)", b"\n", raw[:LARGEST_KEPT]))
    maildir.settle()
    for oldest in sorted((folder / "new").iterdir())[:-MOST_KEPT]:
        oldest.unlink(missing_ok=True)


def _notice_of(server: Server, mail: IncomingMail, sender: str) -> Note:
    text = without_tokens(f"Subject: {mail.subject}\n{mail.typed_text}")[:_CHARACTERS_SHOWN]
    return note(
        "Mail for the postmaster",
        f"A mail for the postmaster came from {sender}. Anyone can forge that name. It says:",
        Verbatim(text.split("\n")),
        SmallPrint(
            f"You are told of {_NOTICES.most} such mails a day at most. The latest {MOST_KEPT} are in the "
            f"Maildir {server.home / FOLDER}."
        ),
    )
