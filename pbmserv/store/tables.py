"""The schema. A change here needs a migration, and a new `schema.REVISION`."""

from datetime import date, datetime
from enum import IntEnum
from typing import Any, Literal

from sqlalchemy import BigInteger, ForeignKey, Index, MetaData, Text
from sqlalchemy.orm import DeclarativeBase, Mapped, mapped_column, relationship

from pbmserv.notices import BoardStatus, Kind
from pbmserv.store.columns import Json, UtcTime

Vacancy = Literal["abandoned", "resigned", "ejected"]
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
# rematch: of the table of `Offer.board_id`.  seat: one seat at it.  first game: a newcomer's, against bots.
OfferKind = Literal["table", "rematch", "seat", "first game", "season"]
# proposed: its organiser has yet to say yes.  overdue: its time is up, and too few have agreed.
OfferStatus = Literal["proposed", "asking", "reminded", "overdue", "started", "cancelled"]
# unasked: no invitation has left yet.  unreachable: none could.
InvitationStatus = Literal["unasked", "asked", "reminded", "unreachable", "yes", "no"]
# Someone's part in a season.  vanished: he missed his turns.  removed: its organiser took him out.
Part = Literal["player", "reserve", "withdrawn", "vanished", "removed"]
Arranger = Literal["season", "ladder"]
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


class Base(DeclarativeBase):
    metadata = MetaData(
        naming_convention={
            "pk": "pk_%(table_name)s",
            "fk": "fk_%(table_name)s_%(column_0_name)s",
            "uq": "uq_%(table_name)s_%(column_0_N_name)s",
            "ix": "ix_%(table_name)s_%(column_0_N_name)s",
        }
    )
    type_annotation_map = {str: Text, datetime: UtcTime, dict[str, Any]: Json, list[Any]: Json}


def _part_of(parent: str, **options: Any) -> Any:
    return mapped_column(ForeignKey(f"{parent}.id", ondelete="CASCADE"), **options)


class SiteValue(Base):
    __tablename__ = "site_values"

    name: Mapped[str] = mapped_column(primary_key=True)
    value: Mapped[str]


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

    account_id: Mapped[int] = _part_of("accounts", primary_key=True)
    address: Mapped[str] = mapped_column(primary_key=True, index=True)
    confirmed: Mapped[bool]
    added_at: Mapped[datetime]
    bounces: Mapped[int] = mapped_column(default=0)
    suspended: Mapped[bool] = mapped_column(default=False)

    account: Mapped[Account] = relationship(back_populates="addresses")


class Absence(Base):
    """A player's days away: whole days in his own zone, both ends included."""

    __tablename__ = "absences"

    account_id: Mapped[int] = _part_of("accounts", primary_key=True)
    first_day: Mapped[date] = mapped_column(primary_key=True)
    last_day: Mapped[date]


class Career(Base):
    """One account's record and wishes in one game."""

    __tablename__ = "careers"

    account_id: Mapped[int] = _part_of("accounts", primary_key=True)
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
    board_id: Mapped[int] = _part_of("boards", index=True)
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

    board_id: Mapped[int] = _part_of("boards", primary_key=True)
    account_id: Mapped[int] = _part_of("accounts", primary_key=True)


class LogEntry(Base):
    """One row of a board's append-only log. `entry` is the JSON of a `pbmserv.club.boards.log.Entry`."""

    __tablename__ = "log_entries"
    __table_args__ = (Index(None, "board_id", "opens_turn"),)

    board_id: Mapped[int] = _part_of("boards", primary_key=True)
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
    board_id: Mapped[int] = _part_of("boards")
    account_id: Mapped[int] = mapped_column(ForeignKey("accounts.id"))
    colour: Mapped[str]
    turn: Mapped[int]
    opening: Mapped[int]
    at: Mapped[datetime]
    outcome: Mapped[str]
    details: Mapped[dict[str, Any]]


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
    started_board_id: Mapped[int | None] = _part_of("boards", index=True)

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
    offer_id: Mapped[int] = _part_of("offers", index=True)
    account_id: Mapped[int | None] = _part_of("accounts", index=True)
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
    offer_id: Mapped[int] = _part_of("offers", unique=True)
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

    season_id: Mapped[int] = _part_of("seasons", primary_key=True)
    round: Mapped[int] = mapped_column(primary_key=True)
    account_id: Mapped[int] = _part_of("accounts", primary_key=True)
    board_id: Mapped[int] = _part_of("boards", index=True)
    points: Mapped[float | None]
    territories: Mapped[int] = mapped_column(default=0)
    won: Mapped[bool] = mapped_column(default=False)
    # Its board has ended, or has had a free seat.
    is_marked: Mapped[bool] = mapped_column(default=False)


class Rung(Base):
    """A player's place on one game's ladder."""

    __tablename__ = "rungs"

    account_id: Mapped[int] = _part_of("accounts", primary_key=True)
    game: Mapped[str] = mapped_column(primary_key=True)
    # How many he wants at once.
    games: Mapped[int]
    joined_at: Mapped[datetime]
    # Off while he has all his games, so that a tick need not look at him.
    is_waiting: Mapped[bool] = mapped_column(default=True, index=True)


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
    account_id: Mapped[int] = _part_of("accounts", index=True)
    board_id: Mapped[int | None] = _part_of("boards")
    details: Mapped[dict[str, Any]]


class WebKey(Base):
    """What signs a player in to the web page: a link that he was mailed, or a device's cookie."""

    __tablename__ = "web_keys"

    # The SHA-256 of the secret, which is stored nowhere.
    digest: Mapped[str] = mapped_column(primary_key=True)
    kind: Mapped[Literal["link", "device"]] = mapped_column(Text)
    account_id: Mapped[int] = _part_of("accounts", index=True)
    # Where the link was mailed. The key is void unless that is still one of the account's addresses.
    address: Mapped[str]
    # The board that a link leads to.
    board_id: Mapped[int | None]
    # For a device, when it last sent anything.
    issued_at: Mapped[datetime]


class PageSend(Base):
    """What a seat has lately sent from the web page, so that sending it again counts once."""

    __tablename__ = "page_sends"

    seat_id: Mapped[int] = _part_of("seats", primary_key=True)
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
    board_id: Mapped[int] = _part_of("boards")
    reader_id: Mapped[int] = _part_of("accounts", index=True)
    sent_at: Mapped[datetime]
    turn: Mapped[int]
    # Names as the table knew them then, so colours on an anonymous board.
    author: Mapped[str]
    recipients: Mapped[list[Any]]
    text: Mapped[str]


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
    # Set on a report that someone needs in order to play that opening of the board.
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


class StoredMap(Base):
    """A player's map, which never changes: see `pbmserv.engine.maps.players`."""

    __tablename__ = "maps"

    hash: Mapped[str] = mapped_column(primary_key=True)
    definition: Mapped[str]
    # A board has been made on it, so it is kept even when it has no name left.
    is_played: Mapped[bool] = mapped_column(default=False)


class MapName(Base):
    """A map that new boards may choose. One that the operator added has no owner."""

    __tablename__ = "map_names"

    name: Mapped[str] = mapped_column(primary_key=True)
    hash: Mapped[str] = mapped_column(ForeignKey("maps.hash"))
    owner_id: Mapped[int | None] = mapped_column(ForeignKey("accounts.id", ondelete="SET NULL"))
    added_at: Mapped[datetime]
    # For listing, which need not then load the map.
    title: Mapped[str]
    territories: Mapped[int]
    continents: Mapped[int]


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


class Lease(Base):
    __tablename__ = "leases"

    name: Mapped[str] = mapped_column(primary_key=True)
    holder: Mapped[str]
    expires_at: Mapped[datetime]


class Allowance(Base):
    """How often something has happened in the hour, or the longer window, that began at `since`."""

    __tablename__ = "allowances"

    name: Mapped[str] = mapped_column(primary_key=True)
    since: Mapped[datetime]
    used: Mapped[int]
