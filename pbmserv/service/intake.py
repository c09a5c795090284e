"""The way of a mail, from its bytes to its effects. `receive` and `prepare` list the steps."""

import dataclasses
import logging
import re
from collections.abc import Callable, Sequence
from datetime import datetime
from functools import partial

from msgspec.structs import replace

from pbmserv.club.accounts import members
from pbmserv.club.context import Context
from pbmserv.club.payer import mailbox_of
from pbmserv.club.tokens import TOKEN_PATTERN
from pbmserv.commands.prepared import PreparedCommand, PreparedMail
from pbmserv.errors import put_off_if_passing
from pbmserv.inbox.attached_maps import attached_map
from pbmserv.inbox.authentication import check_passwords
from pbmserv.inbox.bulk import is_a_persons_answer
from pbmserv.inbox.dispatch import respond
from pbmserv.inbox.finding import find_commands
from pbmserv.inbox.press_answers import with_press_quoted
from pbmserv.inbox.reading import notation_for, readable
from pbmserv.inbox.redaction import redact, without_tokens
from pbmserv.inbox.sender import Sender
from pbmserv.mail.incoming.authentication import is_authenticated
from pbmserv.mail.incoming.bounces import Bounce, read_bounce
from pbmserv.mail.incoming.incoming_mail import Envelope, IncomingMail
from pbmserv.mail.incoming.reading import read_mail
from pbmserv.mail.incoming.screening import screen, tags_for
from pbmserv.prose.lines import BodyLine
from pbmserv.service import arranging, duplicates, held, precedence, probes, rejections
from pbmserv.service.server import Server
from pbmserv.service.timekeeping import watch
from pbmserv.store.tables import OutboxMail

log = logging.getLogger(__name__)

Act = Callable[[Context, PreparedMail], None]

_END_OF_HEADERS = re.compile(rb"\n\r?\n")
_ID_WITHOUT_TOKEN = re.compile("[0-9a-f]{24}")
_UNSUBSCRIBE_LINK = re.compile(rf"unsubscribe(?: |%20|\+)({TOKEN_PATTERN.pattern})")
_MOST_REFERENCES = 30
_NOT_READ = (
    "The server hit a fault of its own in reading your mail, so nothing in it was done. "
    "Please send it again, as plain text if you can."
)


@dataclasses.dataclass(frozen=True)
class Arrival:
    mail: IncomingMail
    raw: bytes
    # When the provider took it, if that was before now.
    at: datetime | None = None
    # Typed at the operator's own terminal, so that no provider need vouch for it.
    is_local: bool = False
    # Also part of the mail's transaction, whatever becomes of the mail.
    alongside: Callable[[Context], None] | None = None
    # What is done with it, if it is not to be carried out and answered as usual.
    instead: Act | None = None
    # Other mail may be waiting behind it. Whoever says so must call `ticker.run_bots` afterwards.
    is_in_a_queue: bool = False
    # It was already in a folder that is being read from its start.
    is_backlog: bool = False


@dataclasses.dataclass(frozen=True)
class Outcome:
    """`fate` is `taken`, `replayed`, `duplicate`, `too old`, `held` or `screened (RULE)`."""

    fate: str
    queued: Sequence[OutboxMail] = ()
    waits_for_bots: bool = False


def read_safely(raw: bytes, envelope: Envelope | None = None) -> IncomingMail:
    """Read a mail. A body that breaks the reader is refused, or it would block all mail behind it."""
    envelope = envelope or Envelope()
    try:
        return read_mail(raw, envelope)
    except MemoryError:
        raise
    except Exception as error:
        put_off_if_passing(error)
        log.error("the body of a mail cannot be read: %s", held.cause_of(error))
        head = read_mail(_END_OF_HEADERS.split(raw, maxsplit=1)[0], envelope)
        return dataclasses.replace(head, lines=(), refusal=_NOT_READ)


@precedence.urgent()
def receive(server: Server, arrival: Arrival) -> Outcome:
    """Take one mail, for good. Only after TryAgainError must it come again."""
    watch.look(server, "mail")
    mail, address = arrival.mail, server.settings.address
    token = token_of(mail, address, by_references=not server.settings.mail.plus_addressing)
    key = duplicates.key_of(server.secret, mail, token)
    screened = screen(mail, address)
    if screened and not (screened.kind == "list" and _is_only_marked_so(server, arrival, token)):
        probes.note_arrival(server, mail)
        outcome = _take_automatic(
            server, arrival, f"screened ({screened.rule})", screened.kind == "bounce", token
        )
    else:
        outcome = _take_personal(server, arrival, key, token)
    origin = without_tokens(f"{mail.message_id or '<no id>'} from {mail.sender}")[:400]
    queued = ", ".join(f"{each.kind} {each.id}" for each in outcome.queued) or "nothing"
    log.info("mail %s %s: %s; queued %s", key[:8], origin, outcome.fate, queued)
    return outcome


def _is_only_marked_so(server: Server, arrival: Arrival, token: str) -> bool:
    """Whether list mail is a person's answer after all. One that raises goes on, to be held."""
    try:
        return is_a_persons_answer(arrival.mail, _sender_of(server, arrival, token))
    except Exception as error:
        put_off_if_passing(error)
        return True


def _take_personal(server: Server, arrival: Arrival, key: str, token: str) -> Outcome:
    """Prepare a person's mail, and carry it out in one transaction. If either raises, hold it."""
    prepared = _without_text(server, arrival, token)
    try:
        prepared = prepare(server, arrival, prepared)
        act, fate = (arrival.instead, "replayed") if arrival.instead else (respond, "taken")
        return _once(server, arrival, key, prepared, fate, act)
    except Exception as error:
        put_off_if_passing(error)
        cause = held.cause_of(error)
        log.error("mail %s is held: %s", key[:8], cause)
        return _once(server, arrival, key, prepared, "held", partial(held.hold, cause=cause))


def prepare(server: Server, arrival: Arrival, bare: PreparedMail) -> PreparedMail:
    """The steps before the transaction: all that is slow, and all that sees a password."""
    sender = _sender_of(server, arrival, bare.token)
    mail = readable(arrival.mail, lambda: notation_for(arrival.mail, sender))
    if mail.refusal:
        return replace(bare, commands=(PreparedCommand(error=mail.refusal),))
    lines = [BodyLine(without_tokens(line.text), line.origin) for line in mail.lines]
    found = find_commands(
        without_tokens(mail.subject),
        with_press_quoted(lines, sender),
        sender,
        bool(bare.others),
        bool(mail.attachments),
    )
    checked = check_passwords(found, sender)
    is_proved = arrival.is_local or (sender.vouched and bool(server.settings.mail.authserv_id))
    attached = attached_map(mail, checked.commands, sender)
    return redact(
        mail, checked, replace(bare, vouched=sender.vouched, is_proved=is_proved, attached_map=attached)
    )


def token_of(mail: IncomingMail, own_address: str, by_references: bool = True) -> str:
    """The token that a mail answers: from its address, or else from the latest mail of ours that it names."""
    if tagged := next(filter(TOKEN_PATTERN.fullmatch, tags_for(mail, own_address) or ()), ""):
        return tagged
    references = mail.references if by_references else ()
    for message_id in (*mail.in_reply_to, *reversed(references)):
        name, _, domain = message_id[1:-1].lower().partition("@")
        if TOKEN_PATTERN.fullmatch(name):
            return name
        if _ID_WITHOUT_TOKEN.fullmatch(name) and own_address.endswith(f"@{domain}"):
            # An older token would send these words where that mail's answer goes, perhaps as press.
            break
    link = _UNSUBSCRIBE_LINK.fullmatch(mail.subject.lower())
    return link[1] if link else ""


def _without_text(server: Server, arrival: Arrival, token: str) -> PreparedMail:
    """All that can be held of a mail until its passwords are found and taken out."""
    mail, arrived = arrival.mail, min(filter(None, (arrival.at, watch.latest_time(server))))
    known = {mailbox_of(server.settings.address), mailbox_of(mail.sender)}
    return PreparedMail(
        sender=mail.sender,
        sender_name=mail.sender_name,
        others=tuple(each for each in (*mail.to, *mail.cc) if mailbox_of(each.address) not in known),
        message_id=mail.message_id,
        references=tuple(dict.fromkeys((*mail.in_reply_to, *reversed(mail.references))))[:_MOST_REFERENCES],
        utc_offset=mail.utc_offset,
        written_at=min(mail.date or arrived, arrived),
        token=token,
        commands=(PreparedCommand(error=_NOT_READ),),
    )


def _sender_of(server: Server, arrival: Arrival, token: str) -> Sender:
    authserv_id = server.settings.mail.authserv_id
    is_vouched_for = arrival.is_local or not authserv_id or is_authenticated(arrival.mail, authserv_id)
    return Sender(arrival.mail.sender, token, is_vouched_for, server.reading)


def _take_automatic(server: Server, arrival: Arrival, fate: str, is_bounce: bool, token: str) -> Outcome:
    bounce = _final_bounce(arrival.raw) if is_bounce else None
    if not bounce and not arrival.alongside:
        return Outcome(fate)

    def take(context: Context) -> Outcome:
        # A player has all that it takes to write one, but no mail system writes under his name.
        if bounce and not members.at_address(context, arrival.mail.sender):
            with held.contained(context, "counting a bounce"):
                rejections.note_bounce(context, bounce.message_ids, (token, *bounce.reply_to), bounce.reason)
        if arrival.alongside:
            arrival.alongside(context)
        return Outcome(fate, context.queued)

    return server.transact(take)


def _final_bounce(raw: bytes) -> Bounce | None:
    """What a bounce says, if its mail has failed for good. A fault must not block the mailbox."""
    try:
        bounce = read_bounce(raw)
    except Exception as error:
        put_off_if_passing(error)
        log.error("a bounce cannot be read: %s", held.cause_of(error))
        return None
    return bounce if bounce.permanent else None


def _once(server: Server, arrival: Arrival, key: str, mail: PreparedMail, fate: str, act: Act) -> Outcome:
    """Run `act` in the mail's transaction, unless the mail has been taken before, or may have been."""
    dated = arrival.mail.date

    def take(context: Context) -> Outcome:
        if arrival.alongside:
            arrival.alongside(context)
        if not duplicates.remember(context, key, dated):
            return Outcome("duplicate")
        if arrival.is_backlog and duplicates.is_from_before_upgrade(context, dated or arrival.at, mail.token):
            return Outcome("too old")
        if duplicates.is_too_old(context, dated, mail.token):
            if not (arrival.is_backlog or arrival.instead):
                with held.contained(context, "refusing an old mail"):
                    duplicates.refuse_as_too_old(context, mail)
            return Outcome("too old", context.queued)
        context.is_in_a_queue = arrival.is_in_a_queue
        act(context, mail)
        waits_for_bots = any(board.waits_for_bots for board in context.locked.values())
        arranging.follow_up(context)
        return Outcome(fate, context.queued, waits_for_bots)

    return server.transact(take)
