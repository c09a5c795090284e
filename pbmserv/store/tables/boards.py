"""Boards, and all that a board's row lock guards."""

from datetime import datetime
from typing import Any, Literal

from sqlalchemy import BigInteger, ForeignKey, Index, Text
from sqlalchemy.orm import Mapped, mapped_column, relationship

from pbmserv.notices import BoardStatus
from pbmserv.store.tables.accounts import Account
from pbmserv.store.tables.base import Base, part_of

Vacancy = Literal["abandoned", "resigned", "ejected"]
Arranger = Literal["season", "ladder"]


class Board(Base):
    """One game being played, as it now stands. Its row's lock guards its seats, watchers and log."""

    __tablename__ = "boards"
    __table_args__ = (
        Index(None, "status", "game"),
        Index(None, "status", "id"),
        {"sqlite_autoincrement": True},
    )

    id: Mapped[int] = mapped_column(primary_key=True)
    game: Mapped[str]
    status: Mapped[BoardStatus] = mapped_column(Text)
    created_at: Mapped[datetime]
    seats_wanted: Mapped[int]
    options: Mapped[dict[str, Any]]
    settings: Mapped[dict[str, Any]]
    master_id: Mapped[int | None] = mapped_column(ForeignKey("accounts.id"))
    private: Mapped[bool]
    rated: Mapped[bool]
    # What dealt it, if no person did.
    arranged_by: Mapped[Arranger | None] = mapped_column(Text)
    # Pairs of an account's id and a seat whose secrets it knows; see `pbmserv.club.boards.insiders`.
    insiders: Mapped[list[Any]] = mapped_column(default=list)

    seed: Mapped[str]
    dice_counter: Mapped[int] = mapped_column(BigInteger, default=0)
    state: Mapped[str | None]
    state_format: Mapped[int] = mapped_column(default=1)
    log_length: Mapped[int] = mapped_column(default=0)
    turn: Mapped[int] = mapped_column(default=0)
    # Counts every opening of a turn, so it goes on where `turn` goes back.
    opening: Mapped[int] = mapped_column(default=0)

    # When the players' time began to run: the opening, moved on by every hold.
    clock_started: Mapped[datetime | None]
    deadline: Mapped[datetime | None]
    # What the clock said when the deadline was last set or moved, in case it proves to have been wrong.
    deadline_set_at: Mapped[datetime | None]
    remind_at: Mapped[datetime | None]
    in_grace: Mapped[bool] = mapped_column(default=False)
    relay_seconds_added: Mapped[int] = mapped_column(default=0)
    paused_at: Mapped[datetime | None]
    # The pauses and extensions of a master who plays, without a pause of his that still lasts.
    seconds_delayed: Mapped[int] = mapped_column(default=0)
    paused_by_player: Mapped[bool] = mapped_column(default=False)
    # After an outage, a game's own clock stands still from here until the open turn ends.
    game_clock_stopped_at: Mapped[datetime | None]
    wake_at: Mapped[datetime | None] = mapped_column(index=True)
    # Its people were all ready, and the turn was left for `ticker.run_bots`.
    waits_for_bots: Mapped[bool] = mapped_column(default=False, index=True)

    ended_at: Mapped[datetime | None]
    ending: Mapped[str] = mapped_column(default="")
    winners: Mapped[list[Any]] = mapped_column(default=list)

    seats: Mapped[list["Seat"]] = relationship(cascade="all, delete-orphan", order_by="[Seat.place, Seat.id]")
    master: Mapped[Account | None] = relationship()


class Seat(Base):
    """A place at a board. A bot plays it if it has no account, or has a vacancy."""

    __tablename__ = "seats"

    id: Mapped[int] = mapped_column(primary_key=True)
    board_id: Mapped[int] = part_of("boards", index=True)
    # Its place at the table, where that was drawn in the open. Else seats stand in the order named.
    place: Mapped[int] = mapped_column(default=0)
    colour: Mapped[str] = mapped_column(default="")
    name: Mapped[str]
    account_id: Mapped[int | None] = mapped_column(ForeignKey("accounts.id"), index=True)
    # Who is rated for this seat: whoever was dealt it, unless a master relieved him.
    starter_id: Mapped[int | None] = mapped_column(ForeignKey("accounts.id"))
    # He asked for the game, said yes to it, or has given an order in it.
    has_agreed: Mapped[bool] = mapped_column(default=True)
    # The ids of the other starters' accounts that have had a mailbox in common with his.
    shares_address_with: Mapped[list[Any]] = mapped_column(default=list)
    # As master he made the game unrated.
    rated_if_lost: Mapped[bool] = mapped_column(default=False)
    vacancy: Mapped[Vacancy | None] = mapped_column(Text)
    # When a bot plays it, that is not `bot:easy`.
    strong_bot: Mapped[bool] = mapped_column(default=True)
    # Counts the seat's holders, so that a new one's tokens differ within one turn.
    tenure: Mapped[int] = mapped_column(default=0)
    out_on_turn: Mapped[int | None]
    wants_draw: Mapped[bool] = mapped_column(default=False)
    # Its holder, who has left or is out, wants no more mail of this board.
    unsubscribed: Mapped[bool] = mapped_column(default=False)

    sent_orders: Mapped[bool] = mapped_column(default=False)
    orders_written_at: Mapped[datetime | None]
    # Secret JSON: his orders for later turns, and what UNDO would bring back.
    plans: Mapped[str | None]
    before_last_mail: Mapped[str | None]
    # Its holder has sent good orders, so his reports explain less.
    knows_orders: Mapped[bool] = mapped_column(default=False)
    ready_after_seconds: Mapped[int | None]
    # How long the turn had run when its holder sat down, if he came late.
    joined_after_seconds: Mapped[int | None]
    # The last opening whose deadline was moved for a newcomer to this seat.
    opening_extended: Mapped[int | None]

    turns_missed_running: Mapped[int] = mapped_column(default=0)
    seconds_silent: Mapped[int] = mapped_column(default=0)
    seconds_used: Mapped[int] = mapped_column(default=0)
    # Not yet added to the holder's career.
    deadlines_met: Mapped[int] = mapped_column(default=0)
    deadlines_missed: Mapped[int] = mapped_column(default=0)

    account: Mapped[Account | None] = relationship(foreign_keys=[account_id])

    @property
    def is_human(self) -> bool:
        """Whether a person plays it now. Unlike `person`, this does not fetch the account."""
        return self.account_id is not None and not self.vacancy

    @property
    def person(self) -> Account | None:
        """Who plays it now; None for a bot."""
        return None if self.vacancy else self.account


class Watcher(Base):
    __tablename__ = "watchers"

    board_id: Mapped[int] = part_of("boards", primary_key=True)
    account_id: Mapped[int] = part_of("accounts", primary_key=True)


class LogEntry(Base):
    """One row of a board's append-only log. `entry` is the JSON of a `pbmserv.club.boards.log.Entry`."""

    __tablename__ = "log_entries"
    __table_args__ = (Index(None, "board_id", "opens_turn"),)

    board_id: Mapped[int] = part_of("boards", primary_key=True)
    number: Mapped[int] = mapped_column(primary_key=True)
    # Set where the entry holds the starting position of a turn.
    opens_turn: Mapped[int | None]
    format: Mapped[int] = mapped_column(default=1)
    entry: Mapped[str]


class AuditEntry(Base):
    """What became of one of a seat's mails, or of one of its deadlines. See `pbmserv.club.boards.audit`."""

    __tablename__ = "audit_entries"
    __table_args__ = (Index(None, "board_id", "turn"),)

    id: Mapped[int] = mapped_column(primary_key=True)
    board_id: Mapped[int] = part_of("boards")
    account_id: Mapped[int] = mapped_column(ForeignKey("accounts.id"))
    colour: Mapped[str]
    turn: Mapped[int]
    opening: Mapped[int]
    at: Mapped[datetime]
    outcome: Mapped[str]
    details: Mapped[dict[str, Any]]
