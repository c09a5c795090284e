"""Members, their addresses and their records."""

from datetime import date, datetime
from typing import Literal

from sqlalchemy import Text
from sqlalchemy.orm import Mapped, mapped_column, relationship

from pbmserv.store.tables.base import Base, part_of


class Account(Base):
    __tablename__ = "accounts"
    __table_args__ = {"sqlite_autoincrement": True}

    id: Mapped[int] = mapped_column(primary_key=True)
    name: Mapped[str] = mapped_column(unique=True)
    # Empty if he has no password.
    password_hash: Mapped[str]
    created_at: Mapped[datetime]
    # A closed account stays, so that its name still stands in old games.
    # An invited one only holds the tokens of someone who is no member yet, and its name is his address.
    status: Mapped[Literal["invited", "unconfirmed", "active", "banned", "closed"]] = mapped_column(Text)
    is_admin: Mapped[bool] = mapped_column(default=False)
    zone: Mapped[str] = mapped_column(default="UTC")
    has_chosen_zone: Mapped[bool] = mapped_column(default=False)
    # In minutes, by the Date of his latest mail.
    utc_offset: Mapped[int | None]
    text_only: Mapped[bool] = mapped_column(default=False)
    wants_json: Mapped[bool] = mapped_column(default=False)
    hears_broadcasts: Mapped[bool] = mapped_column(default=False)
    # Where players take turns, he wants only the reports that ask for his.
    own_turns_only: Mapped[bool] = mapped_column(default=False)

    addresses: Mapped[list["Address"]] = relationship(
        back_populates="account", lazy="joined", cascade="all, delete-orphan", order_by="Address.address"
    )

    @property
    def mail_format(self) -> str:
        return "json" if self.wants_json else "text" if self.text_only else "html"

    @mail_format.setter
    def mail_format(self, name: str) -> None:
        self.text_only, self.wants_json = name != "html", name == "json"

    @property
    def confirmed_addresses(self) -> list[str]:
        return [row.address for row in self.addresses if row.confirmed]


class Address(Base):
    __tablename__ = "addresses"

    account_id: Mapped[int] = part_of("accounts", primary_key=True)
    address: Mapped[str] = mapped_column(primary_key=True, index=True)
    confirmed: Mapped[bool]
    added_at: Mapped[datetime]
    bounces: Mapped[int] = mapped_column(default=0)
    suspended: Mapped[bool] = mapped_column(default=False)

    account: Mapped[Account] = relationship(back_populates="addresses")


class Absence(Base):
    """A player's days away: whole days in his own zone, both ends included."""

    __tablename__ = "absences"

    account_id: Mapped[int] = part_of("accounts", primary_key=True)
    first_day: Mapped[date] = mapped_column(primary_key=True)
    last_day: Mapped[date]


class Career(Base):
    """One account's record and wishes in one game."""

    __tablename__ = "careers"

    account_id: Mapped[int] = part_of("accounts", primary_key=True)
    game: Mapped[str] = mapped_column(primary_key=True)
    mu: Mapped[float | None]
    sigma: Mapped[float | None]
    rated_games: Mapped[int] = mapped_column(default=0)
    wins: Mapped[int] = mapped_column(default=0)
    draws: Mapped[int] = mapped_column(default=0)
    deadlines_met: Mapped[int] = mapped_column(default=0)
    deadlines_missed: Mapped[int] = mapped_column(default=0)
    accepts_challenges: Mapped[bool] = mapped_column(default=True)
    board_limit: Mapped[int | None]
