"""Mail that came in, mail that goes out, and the tokens that tie the two."""

from datetime import datetime
from enum import IntEnum
from typing import Any, Literal

from sqlalchemy import BigInteger, Index, Text
from sqlalchemy.orm import Mapped, mapped_column

from pbmserv.notices import Kind
from pbmserv.store.tables.base import Base, part_of

# account: any other mail to a member.  question: one that waits for a YES.
Purpose = Literal[
    "orders",
    "press",
    "watch",
    "message",
    "confirm",
    "adopt",
    "reset",
    "invitation",
    "account",
    "question",
    "season",
]
MailStatus = Literal["queued", "sent", "failed"]


class Priority(IntEnum):
    """The order in which queued mail leaves, lowest first. The numbers are stored."""

    # A turn's report, or a fault for the operator.
    REPORT = 0
    MEMBER = 1
    # The confirmation that a newcomer has asked for.
    NEWCOMER = 2
    # Caused by mail in a member's name, with nothing to prove it.
    UNPROVEN = 3
    # What members send beyond their tables: to watchers, and to addresses that are not the club's.
    GUEST = 4
    # What strangers have sent to other people's addresses.
    UNASKED = 5
    STRANGER = 6


class BlockedMailbox(Base):
    """A mailbox whose owner has said NEVER."""

    __tablename__ = "blocked_mailboxes"

    mailbox: Mapped[str] = mapped_column(primary_key=True)


class Token(Base):
    __tablename__ = "tokens"
    __table_args__ = (Index(None, "purpose", "issued_at"),)

    token: Mapped[str] = mapped_column(primary_key=True)
    purpose: Mapped[Purpose] = mapped_column(Text)
    issued_at: Mapped[datetime]
    account_id: Mapped[int] = part_of("accounts", index=True)
    board_id: Mapped[int | None] = part_of("boards")
    details: Mapped[dict[str, Any]]


class ReceivedMail(Base):
    """The key of a mail that was taken. See `pbmserv.service.duplicates`."""

    __tablename__ = "received_mail"

    key: Mapped[str] = mapped_column(primary_key=True)
    received_at: Mapped[datetime]
    # By its own Date.
    dated: Mapped[datetime | None]


class HeldMail(Base):
    """A mail that made the server raise. `mail` is JSON, with its passwords blanked."""

    __tablename__ = "held_mail"
    __table_args__ = {"sqlite_autoincrement": True}

    id: Mapped[int] = mapped_column(primary_key=True)
    held_at: Mapped[datetime]
    sender: Mapped[str]
    cause: Mapped[str]
    mail: Mapped[str]


class OutboxMail(Base):
    __tablename__ = "outbox"
    __table_args__ = (
        Index(None, "status", "priority", "id"),
        Index(None, "board_id", "holds_opening"),
        {"sqlite_autoincrement": True},
    )

    id: Mapped[int] = mapped_column(primary_key=True)
    message_id: Mapped[str] = mapped_column(unique=True)
    recipient: Mapped[str]
    kind: Mapped[Kind] = mapped_column(Text)
    priority: Mapped[int]
    board_id: Mapped[int | None]
    # Set on a mail that someone needs in order to play that opening of the board.
    holds_opening: Mapped[int | None]
    # The JSON of a `pbmserv.notices.OutboxPayload`; emptied once sent, since it holds secrets.
    dispatch: Mapped[str]
    queued_at: Mapped[datetime]
    # Whose share of the relay's quota it spends: the sender who caused it, or else its board.
    payer: Mapped[str] = mapped_column(default="")
    # From then on it is of no use, and is not sent.
    expires_at: Mapped[datetime | None]

    status: Mapped[MailStatus] = mapped_column(Text, default="queued")
    claimed_by: Mapped[str | None]
    # The end of a claim or of a back-off.
    not_before: Mapped[datetime | None]
    attempts: Mapped[int] = mapped_column(default=0)
    # From here on, any wait is this recipient's trouble and not the relay's.
    reached_relay_at: Mapped[datetime | None]
    # When it was first refused, or bounced, for a cause that is not its recipient's.
    rejected_at: Mapped[datetime | None] = mapped_column(index=True)
    finished_at: Mapped[datetime | None] = mapped_column(index=True)
    error: Mapped[str] = mapped_column(default="")
    bounced: Mapped[bool] = mapped_column(default=False)


class FolderCursor(Base):
    """How far one IMAP folder has been read."""

    __tablename__ = "folder_cursors"

    mailbox: Mapped[str] = mapped_column(primary_key=True)
    folder: Mapped[str] = mapped_column(primary_key=True)
    uid_validity: Mapped[int] = mapped_column(BigInteger)
    last_uid: Mapped[int] = mapped_column(BigInteger)
    # Mail up to this UID was there before the folder was first read.
    backlog_uid: Mapped[int] = mapped_column(BigInteger)
    first_read_at: Mapped[datetime]
