"""Reads the bytes of a mail into an `IncomingMail`."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from pbmserv.mail.addresses import addresses_in
from pbmserv.mail.incoming.body import Body
from pbmserv.mail.incoming.headers import (
    decode_words,
    first,
    keyword_of,
    message_ids_in,
    named_addresses_in,
    read_date,
)
from pbmserv.mail.incoming.headings import Thread
from pbmserv.mail.incoming.incoming_mail import Attachment, Envelope, IncomingMail, NamedAddress
from pbmserv.mail.incoming.mime import MESSAGE_TYPES, Part, read_head, read_parts
from pbmserv.mail.incoming.quotes import with_lines_below_our_mail
from pbmserv.mail.limits import UnreadableMail
from pbmserv.prose.lines import BodyLine, with_our_mail_quoted

_RECIPIENT_HEADERS = (
    *("delivered-to", "x-original-to", "envelope-to", "x-envelope-to", "x-delivered-to", "x-forwarded-to"),
    *("to", "cc", "bcc", "resent-to", "resent-cc"),
)
_MOST_RECIPIENTS_COMPARED = 10
_LONGEST_NAME = 500
# Some hundreds of addresses. The first headers read are those that name the mailbox itself.
_MOST_ADDRESS_CHARACTERS = 16_000
_NO_ENVELOPE = Envelope()


def read_mail(raw: bytes, envelope: Envelope = _NO_ENVELOPE) -> IncomingMail:
    """Reads any bytes as a mail. One whose body cannot be read has its headers and a `refusal`."""
    try:
        root = read_parts(raw)
    except UnreadableMail as refusal:
        return replace(_from_headers(read_head(raw), envelope), refusal=str(refusal))
    mail = _from_headers(root, envelope)
    thread = Thread(mail.sender, mail.recipients[:_MOST_RECIPIENTS_COMPARED], mail.subject, mail.sender_name)
    try:
        body = Body(root, thread)
    except UnreadableMail as refusal:
        return replace(mail, refusal=str(refusal))
    return replace(
        mail,
        lines=_around_our_mail(body.lines, thread),
        twin=() if body.twin == body.lines else _around_our_mail(body.twin, thread),
        unread_attachments=tuple(dict.fromkeys(body.unread_attachments)),
        attachments=tuple(_attachments_in(root)),
    )


def _around_our_mail(lines: list[BodyLine], thread: Thread) -> tuple[BodyLine, ...]:
    """Tells a copy of the server's own mail, which has bars, from what was typed around it."""
    if not any("|" in line.text for line in lines):
        return tuple(lines)
    return tuple(with_our_mail_quoted(with_lines_below_our_mail(lines, thread)))


def _from_headers(root: Part, envelope: Envelope) -> IncomingMail:
    headers, author = root.headers, first(root.headers, "from")
    named = (value for name in _RECIPIENT_HEADERS for value in headers.get(name, ()))
    recipients = [*envelope.recipients, *_start_of(named)]
    authors = named_addresses_in(author) if len(author) <= _MOST_ADDRESS_CHARACTERS else ()
    sender = next(iter(authors), NamedAddress(""))
    date, utc_offset = read_date(first(headers, "date"))
    return IncomingMail(
        sender=sender.address,
        sender_name=sender.name,
        to=named_addresses_in(",".join(_start_of(headers.get("to", ())))),
        cc=named_addresses_in(",".join(_start_of(headers.get("cc", ())))),
        recipients=tuple(dict.fromkeys(address for value in recipients for address in addresses_in(value))),
        subject=decode_words(first(headers, "subject")),
        date=date,
        utc_offset=utc_offset,
        message_id=next(iter(message_ids_in(first(headers, "message-id"))), ""),
        in_reply_to=message_ids_in(first(headers, "in-reply-to")),
        references=message_ids_in(first(headers, "references")),
        envelope_sender=_envelope_sender(root, envelope),
        headers=headers,
        fields=tuple(root.fields),
        part_kinds=frozenset(_kinds_in(root)),
    )


def _start_of(values: Iterable[str]) -> Iterator[str]:
    room = _MOST_ADDRESS_CHARACTERS
    for value in values:
        if room > 0:
            yield value if len(value) <= room else value[:room].rpartition(",")[0]
        room -= len(value)


def _attachments_in(part: Part) -> Iterator[Attachment]:
    if part.file_name and not part.is_multipart():
        yield Attachment(part.file_name, part.content)
    for child in part.children:
        yield from _attachments_in(child)


def _kinds_in(part: Part) -> Iterator[str]:
    yield from (part.content_type, keyword_of(first(part.headers, "content-disposition")))
    for child in [] if part.content_type in MESSAGE_TYPES else part.children:
        yield from _kinds_in(child)


def _envelope_sender(root: Part, envelope: Envelope) -> str | None:
    """From the transport, else Return-Path, else an mbox "From " line. A local name such as `ann` is None."""
    on_mbox_line = (root.get_unixfrom() or "").split()[1:2]
    claims = (envelope.sender, *root.headers.get("return-path", ()), *on_mbox_line)
    claim = next((each for each in claims if each is not None), "unknown")
    return (
        ""
        if claim.strip("<> ").lower() in ("", "mailer-daemon")
        else next(iter(addresses_in(claim[:_LONGEST_NAME])), None)
    )
