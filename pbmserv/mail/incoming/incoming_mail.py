"""A mail that has been read, with any passwords still in it."""

from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime
from typing import NamedTuple

from pbmserv.prose.lines import BodyLine, typed


class Field(NamedTuple):
    """A header in lower case, and not cleaned: that could turn a sender's wide `;` into a real one."""

    name: str
    value: str


class NamedAddress(NamedTuple):
    """An address of a header, and its display name, which is empty if it has none."""

    address: str
    name: str = ""


class Attachment(NamedTuple):
    """A part that has a file name. Few are wanted, so it is decoded only if it is."""

    name: str
    content: Callable[[], bytes]


@dataclass(frozen=True)
class Envelope:
    """The addresses that the transport gave. `sender` is None if unknown, and empty for the null sender."""

    sender: str | None = None
    recipients: tuple[str, ...] = ()


@dataclass(frozen=True)
class IncomingMail:
    """A mail as the server reads it. Its text is clean of control, invisible and surrogate characters.

    Addresses are bare and lower-case; a missing or unusable one is empty.
    """

    sender: str = ""
    sender_name: str = ""
    to: tuple[NamedAddress, ...] = ()
    cc: tuple[NamedAddress, ...] = ()
    # From the envelope, To, Cc, Delivered-To, X-Original-To and their kin.
    recipients: tuple[str, ...] = ()
    subject: str = ""
    date: datetime | None = None
    # Of the Date, in minutes.
    utc_offset: int | None = None
    # With angle brackets, and safe to put in a header; empty if missing.
    message_id: str = ""
    in_reply_to: tuple[str, ...] = ()
    references: tuple[str, ...] = ()
    envelope_sender: str | None = None
    # Lower-case name to unfolded values, topmost first.
    headers: dict[str, list[str]] = field(default_factory=dict)
    # The same headers in their order.
    fields: tuple[Field, ...] = ()
    lines: tuple[BodyLine, ...] = ()
    # The body by its other part, where its text and its HTML differ in what was typed.
    twin: tuple[BodyLine, ...] = ()
    # The types and dispositions of its parts, but not of those in an attached mail.
    part_kinds: frozenset[str] = frozenset()
    # Set, with the cause and the mend, when the body is past a limit or unreadable. It then has no lines.
    refusal: str | None = None
    # Attachments that may hold orders but are not text, by file name.
    unread_attachments: tuple[str, ...] = ()
    attachments: tuple[Attachment, ...] = field(default=(), compare=False, repr=False)

    @property
    def typed_text(self) -> str:
        return "\n".join(typed(self.lines)).strip("\n")
