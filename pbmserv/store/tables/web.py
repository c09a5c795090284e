"""What only the web page needs."""

from datetime import datetime
from typing import Any, Literal

from sqlalchemy import Index, Text
from sqlalchemy.orm import Mapped, mapped_column

from pbmserv.store.tables.base import Base, part_of


class WebKey(Base):
    """What signs a player in to the web page: a link that he was mailed, or a device's cookie."""

    __tablename__ = "web_keys"

    # The SHA-256 of the secret, which is stored nowhere.
    digest: Mapped[str] = mapped_column(primary_key=True)
    kind: Mapped[Literal["link", "device"]] = mapped_column(Text)
    account_id: Mapped[int] = part_of("accounts", index=True)
    # Where the link was mailed. The key is void unless that is still one of the account's addresses.
    address: Mapped[str]
    # The board that a link leads to.
    board_id: Mapped[int | None]
    # For a device, when it last sent anything.
    issued_at: Mapped[datetime]


class PageSend(Base):
    """What a seat has lately sent from the web page, so that sending it again counts once."""

    __tablename__ = "page_sends"

    seat_id: Mapped[int] = part_of("seats", primary_key=True)
    number: Mapped[int] = mapped_column(primary_key=True)
    opening: Mapped[int]
    digest: Mapped[str]
    # The JSON of a `pbmserv.service.page_sends.Answer`.
    answer: Mapped[str]


class Press(Base):
    """One player's copy of a press that he wrote or was sent, kept for the web page."""

    __tablename__ = "press"
    __table_args__ = (Index(None, "board_id", "reader_id"),)

    id: Mapped[int] = mapped_column(primary_key=True)
    board_id: Mapped[int] = part_of("boards")
    reader_id: Mapped[int] = part_of("accounts", index=True)
    sent_at: Mapped[datetime]
    turn: Mapped[int]
    # Names as the table knew them then, so colours on an anonymous board.
    author: Mapped[str]
    recipients: Mapped[list[Any]]
    text: Mapped[str]
