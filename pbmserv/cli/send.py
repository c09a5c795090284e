"""`send`: a mail from the terminal."""

import sys
from argparse import Namespace
from email.utils import make_msgid

from sqlalchemy import select

from pbmserv.cli.home import open_server, warn
from pbmserv.club import tokens
from pbmserv.club.tokens import CARRIES_TOKEN
from pbmserv.errors import PbmservError
from pbmserv.mail.addresses import read_address
from pbmserv.mail.incoming.reading import read_mail
from pbmserv.mail.outgoing.compose import Draft, compose
from pbmserv.service.intake import Arrival, receive
from pbmserv.service.mailer import Mailer
from pbmserv.service.rendering import Renderer
from pbmserv.service.server import Server
from pbmserv.store.tables import OutboxMail

_MOST_LOOKED_AT = 50


def send(arguments: Namespace) -> int:
    sender, is_reply = read_address(arguments.sender), arguments.reply is not None
    if sender is None:
        raise PbmservError("--from needs a mail address, such as ann@example.org")
    if is_reply == (arguments.subject is not None):
        raise PbmservError("give either a SUBJECT, or --reply TEXT to answer the address's latest mail")
    body = arguments.reply if is_reply else arguments.body
    with open_server(arguments) as server:
        typed = Draft(
            sender=sender,
            sender_name="",
            recipient=server.settings.address,
            subject=arguments.subject or "",
            message_id=make_msgid(domain="terminal.invalid"),
            date=server.clock(),
            text=sys.stdin.read() if body == "-" else body,
            in_reply_to=_latest_to(server, sender) if is_reply else "",
        )
        raw = compose(typed)
        outcome = receive(server, Arrival(read_mail(raw), raw, is_local=True))
        answers = [mail for mail in outcome.queued if mail.recipient == sender]
        for mail in answers:
            answer = Renderer(server).draft(mail, text_only=True)
            print(f"To: {sender}\nSubject: {answer.subject}\n\n{answer.text}")
        if not answers:
            warn(
                "no answer: this address is past its limit, or has sent no command or order three times"
                if outcome.fate == "taken"
                else f"no answer: {outcome.fate}"
            )
        warn(Mailer(server).flush())
    return 0


def _latest_to(server: Server, address: str) -> str:
    """The Message-ID of the latest mail that asks for an answer, or else of any that can have one."""
    query = select(OutboxMail.message_id).where(OutboxMail.recipient == address, CARRIES_TOKEN)
    with server.reading() as context:
        recent = context.session.scalars(query.order_by(OutboxMail.id.desc()).limit(_MOST_LOOKED_AT)).all()
        known = {each: token for each in recent if (token := tokens.look_up(context, each[1:].split("@")[0]))}
        awaited = (each for each, token in known.items() if token.purpose != "account" or token.board_id)
        latest = next(awaited, next(iter(recent), None))
    if not latest:
        raise PbmservError(f"no mail to {address} awaits an answer; give a SUBJECT such as `help`")
    return latest
