"""Games that are being arranged: invitations, seasons and the ladder."""

from datetime import datetime
from typing import Any, Literal

from sqlalchemy import ForeignKey, Index, Text
from sqlalchemy.orm import Mapped, mapped_column, relationship

from pbmserv.store.tables.accounts import Account
from pbmserv.store.tables.base import Base, part_of

# rematch: of the table of `Offer.board_id`.  seat: one seat at it.  first game: a newcomer's, against bots.
OfferKind = Literal["table", "rematch", "seat", "first game", "season", "ladder"]
# proposed: its organiser has yet to say yes.  overdue: its time is up, and too few have agreed.
OfferStatus = Literal["proposed", "asking", "reminded", "overdue", "started", "cancelled"]
# unasked: no invitation has left yet.  unreachable: none could.
InvitationStatus = Literal["unasked", "asked", "reminded", "unreachable", "yes", "no"]
# Someone's part in a season.  vanished: he missed his turns.  removed: its organiser took him out.
Part = Literal["player", "reserve", "withdrawn", "vanished", "removed"]


class Offer(Base):
    """A game that someone has offered to others. Its row's lock guards its invitations."""

    __tablename__ = "offers"
    __table_args__ = (Index(None, "status", "asked_at"), {"sqlite_autoincrement": True})

    id: Mapped[int] = mapped_column(primary_key=True)
    kind: Mapped[OfferKind] = mapped_column(Text)
    status: Mapped[OfferStatus] = mapped_column(Text)
    created_at: Mapped[datetime]
    # When its latest invitation was queued.
    asked_at: Mapped[datetime | None]
    game: Mapped[str]
    # The options and settings that were chosen, by name.
    terms: Mapped[dict[str, Any]]
    master_id: Mapped[int | None] = mapped_column(ForeignKey("accounts.id", ondelete="SET NULL"))
    # The organiser's own mail, by which answers to all of its readers are known; and his words in it.
    message_id: Mapped[str] = mapped_column(default="", index=True)
    subject: Mapped[str] = mapped_column(default="", index=True)
    words: Mapped[str] = mapped_column(default="")
    # The board that it is about, and the colour of the seat that it offers there.
    board_id: Mapped[int | None] = mapped_column(ForeignKey("boards.id", ondelete="CASCADE"), index=True)
    colour: Mapped[str] = mapped_column(default="")
    started_board_id: Mapped[int | None] = part_of("boards", index=True)

    invitations: Mapped[list["Invitation"]] = relationship(
        back_populates="offer", cascade="all, delete-orphan", order_by="(Invitation.place, Invitation.id)"
    )
    master: Mapped[Account | None] = relationship()
    season: Mapped["Season | None"] = relationship(back_populates="offer", cascade="all, delete-orphan")


class Invitation(Base):
    """One person's part in an offer, the organiser's too. One with no account is a bot's seat."""

    __tablename__ = "invitations"
    __table_args__ = {"sqlite_autoincrement": True}

    id: Mapped[int] = mapped_column(primary_key=True)
    offer_id: Mapped[int] = part_of("offers", index=True)
    account_id: Mapped[int | None] = part_of("accounts", index=True)
    # Empty for a member who was named by his userid.
    address: Mapped[str] = mapped_column(default="", index=True)
    # What the others know him as.
    name: Mapped[str] = mapped_column(default="")
    is_organiser: Mapped[bool] = mapped_column(default=False)
    # An organiser's "no" means that he takes no seat.
    status: Mapped[InvitationStatus] = mapped_column(Text)
    # An answer of his was unclear, and he has had his one question about it.
    was_asked_again: Mapped[bool] = mapped_column(default=False)
    # A yes has come in his name that counts only once he confirms it.
    has_unproved_yes: Mapped[bool] = mapped_column(default=False)
    part: Mapped[Part] = mapped_column(Text, default="player")
    # Below zero for those whom the organiser has lined up in teams.
    place: Mapped[int] = mapped_column(default=0)

    offer: Mapped[Offer] = relationship(back_populates="invitations")
    account: Mapped[Account | None] = relationship(lazy="selectin")


class Season(Base):
    """Rounds of boards. Its offer has its terms, organiser and people, and that row's lock guards it."""

    __tablename__ = "seasons"
    __table_args__ = {"sqlite_autoincrement": True}

    id: Mapped[int] = mapped_column(primary_key=True)
    offer_id: Mapped[int] = part_of("offers", unique=True)
    name: Mapped[str] = mapped_column(unique=True)
    seed: Mapped[str]
    # The one being played, or the last; 0 before the start.
    round: Mapped[int] = mapped_column(default=0)
    # How many were asked as players. Reserves keep the field at that.
    places: Mapped[int] = mapped_column(default=0)
    # This round and those to come, as boards of accounts' ids, for as long as the players stay the same.
    plan: Mapped[list[Any]] = mapped_column(default=list)
    is_over: Mapped[bool] = mapped_column(default=False)

    offer: Mapped[Offer] = relationship(back_populates="season")


class Score(Base):
    """One player's board in one round of a season. It has no points until the board has ended."""

    __tablename__ = "scores"
    __table_args__ = (Index(None, "is_marked", "points"),)

    season_id: Mapped[int] = part_of("seasons", primary_key=True)
    round: Mapped[int] = mapped_column(primary_key=True)
    account_id: Mapped[int] = part_of("accounts", primary_key=True)
    board_id: Mapped[int] = part_of("boards", index=True)
    points: Mapped[float | None]
    territories: Mapped[int] = mapped_column(default=0)
    won: Mapped[bool] = mapped_column(default=False)
    # Its board has ended, or has had a free seat.
    is_marked: Mapped[bool] = mapped_column(default=False)


class Rung(Base):
    """A player's place on one game's ladder."""

    __tablename__ = "rungs"

    account_id: Mapped[int] = part_of("accounts", primary_key=True)
    game: Mapped[str] = mapped_column(primary_key=True)
    # How many he wants at once.
    games: Mapped[int]
    joined_at: Mapped[datetime]
    # Off while he has all his games, so that a tick need not look at him.
    is_waiting: Mapped[bool] = mapped_column(default=True, index=True)
