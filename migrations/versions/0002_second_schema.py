"""The second schema."""

from datetime import UTC, timedelta
from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.add_column("accounts", _switch("own_turns_only"))
    op.add_column("boards", sa.Column("deadline_set_at", sa.DateTime(), nullable=True))
    op.add_column("boards", sa.Column("game_clock_stopped_at", sa.DateTime(), nullable=True))
    op.add_column("seats", sa.Column("opening_extended", sa.Integer(), nullable=True))
    op.add_column("seats", _switch("knows_orders"))
    op.add_column("seats", sa.Column("plans", sa.Text(), nullable=True))
    op.add_column("seats", sa.Column("before_last_mail", sa.Text(), nullable=True))
    # Standings are public, so a private board that is still being played must not reach them.
    op.execute("UPDATE boards SET rated = false WHERE private AND status != 'over'")
    op.add_column("outbox", sa.Column("payer", sa.Text(), nullable=False, server_default=""))
    op.add_column("outbox", sa.Column("expires_at", sa.DateTime(), nullable=True))
    op.add_column("outbox", sa.Column("rejected_at", sa.DateTime(), nullable=True))
    op.create_index("ix_outbox_rejected_at", "outbox", ["rejected_at"])
    _let_waiting_mail_expire()
    _date_keys()
    _add_invitations()
    _add_web_tables()
    _add_zones()
    _add_audit()
    _add_bots()
    _add_maps()
    _add_seasons()
    _add_fair_ratings()
    op.add_column("seats", _switch("unsubscribed"))


def _add_fair_ratings() -> None:
    op.add_column("boards", sa.Column("seconds_delayed", sa.Integer(), nullable=False, server_default="0"))
    op.add_column("boards", _switch("paused_by_player"))
    op.add_column("seats", sa.Column("place", sa.Integer(), nullable=False, server_default="0"))
    op.add_column("seats", _switch("has_agreed"))
    op.add_column("seats", sa.Column("shares_address_with", sa.Text(), nullable=False, server_default="[]"))
    op.add_column("seats", _switch("rated_if_lost"))
    # Who asked for a board was not kept, but the log has the orders. A vacant seat's may be its bot's.
    op.execute(
        """UPDATE seats SET has_agreed = true WHERE EXISTS (
            SELECT 1 FROM log_entries WHERE log_entries.board_id = seats.board_id
            AND entry LIKE '{"kind":"orders",%"player":"' || seats.colour || '"%'
            AND (seats.vacancy IS NULL OR entry LIKE '%"turn":' || '1,%')
        )"""
    )


def _let_waiting_mail_expire() -> None:
    """Give a week, the life of a confirmation, to the resets and mails to strangers that are queued."""
    times = (sa.column(name, sa.DateTime()) for name in ("queued_at", "expires_at"))
    outbox = sa.table("outbox", sa.column("id"), sa.column("status"), sa.column("priority"), *times)
    waiting = sa.select(outbox.c.id, outbox.c.queued_at).filter_by(status="queued", priority=2)
    for number, queued_at in op.get_bind().execute(waiting).all():
        op.execute(outbox.update().filter_by(id=number).values(expires_at=queued_at + timedelta(days=7)))


def _date_keys() -> None:
    """Mail is read into other lines now, so note up to when its keys may no longer match."""
    op.add_column("received_mail", sa.Column("dated", sa.DateTime(), nullable=True))
    op.execute("UPDATE received_mail SET dated = received_at")
    keys = sa.table("received_mail", sa.column("received_at", sa.DateTime()))
    if last := op.get_bind().scalar(sa.select(sa.func.max(keys.c.received_at))):
        values = sa.table("site_values", sa.column("name"), sa.column("value"))
        op.execute(values.insert().values(name="keys_changed", value=last.replace(tzinfo=UTC).isoformat()))


def _add_bots() -> None:
    """A game that is under way keeps the bot that it began with."""
    op.add_column("seats", _switch("strong_bot"))
    op.add_column("boards", _switch("waits_for_bots"))
    op.create_index("ix_boards_waits_for_bots", "boards", ["waits_for_bots"])
    op.add_column("accounts", _switch("wants_json"))


def _add_zones() -> None:
    op.add_column("accounts", _switch("has_chosen_zone"))
    op.add_column("accounts", sa.Column("utc_offset", sa.Integer(), nullable=True))
    op.execute("UPDATE accounts SET has_chosen_zone = true WHERE zone != 'UTC'")


def _add_maps() -> None:
    op.create_table(
        "maps",
        sa.Column("hash", sa.Text(), nullable=False),
        sa.Column("definition", sa.Text(), nullable=False),
        sa.Column("is_played", sa.Boolean(), nullable=False),
        sa.PrimaryKeyConstraint("hash", name="pk_maps"),
    )
    owner = sa.ForeignKey("accounts.id", name="fk_map_names_owner_id", ondelete="SET NULL")
    op.create_table(
        "map_names",
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("hash", sa.Text(), sa.ForeignKey("maps.hash", name="fk_map_names_hash"), nullable=False),
        sa.Column("owner_id", sa.Integer(), owner, nullable=True),
        sa.Column("added_at", sa.DateTime(), nullable=False),
        sa.Column("title", sa.Text(), nullable=False),
        sa.Column("territories", sa.Integer(), nullable=False),
        sa.Column("continents", sa.Integer(), nullable=False),
        sa.PrimaryKeyConstraint("name", name="pk_map_names"),
    )


def _add_seasons() -> None:
    op.add_column("boards", sa.Column("arranged_by", sa.Text(), nullable=True))
    op.create_table(
        "seasons",
        sa.Column("id", sa.Integer(), nullable=False),
        _part_of("offers", "seasons", "offer_id"),
        *(sa.Column(name, sa.Text(), nullable=False) for name in ("name", "seed", "plan")),
        *(sa.Column(name, sa.Integer(), nullable=False) for name in ("round", "places")),
        sa.Column("is_over", sa.Boolean(), nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_seasons"),
        sa.UniqueConstraint("offer_id", name="uq_seasons_offer_id"),
        sa.UniqueConstraint("name", name="uq_seasons_name"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "scores",
        _part_of("seasons", "scores", "season_id"),
        sa.Column("round", sa.Integer(), nullable=False),
        _part_of("accounts", "scores", "account_id"),
        _part_of("boards", "scores", "board_id"),
        sa.Column("points", sa.Double(), nullable=True),
        sa.Column("territories", sa.Integer(), nullable=False),
        *(sa.Column(name, sa.Boolean(), nullable=False) for name in ("won", "is_marked")),
        sa.PrimaryKeyConstraint("season_id", "round", "account_id", name="pk_scores"),
    )
    op.create_index("ix_scores_board_id", "scores", ["board_id"])
    op.create_index("ix_scores_is_marked_points", "scores", ["is_marked", "points"])
    op.create_table(
        "rungs",
        _part_of("accounts", "rungs", "account_id"),
        sa.Column("game", sa.Text(), nullable=False),
        sa.Column("games", sa.Integer(), nullable=False),
        sa.Column("joined_at", sa.DateTime(), nullable=False),
        sa.Column("is_waiting", sa.Boolean(), nullable=False),
        sa.PrimaryKeyConstraint("account_id", "game", name="pk_rungs"),
    )
    op.create_index("ix_rungs_is_waiting", "rungs", ["is_waiting"])


def _add_audit() -> None:
    account = sa.ForeignKey("accounts.id", name="fk_audit_entries_account_id")
    op.create_table(
        "audit_entries",
        sa.Column("id", sa.Integer(), nullable=False),
        _part_of("boards", "audit_entries", "board_id"),
        sa.Column("account_id", sa.Integer(), account, nullable=False),
        sa.Column("colour", sa.Text(), nullable=False),
        sa.Column("turn", sa.Integer(), nullable=False),
        sa.Column("opening", sa.Integer(), nullable=False),
        sa.Column("at", sa.DateTime(), nullable=False),
        sa.Column("outcome", sa.Text(), nullable=False),
        sa.Column("details", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_audit_entries"),
    )
    op.create_index("ix_audit_entries_board_id_turn", "audit_entries", ["board_id", "turn"])


def _add_web_tables() -> None:
    op.create_index("ix_boards_status_id", "boards", ["status", "id"])
    op.create_table(
        "web_keys",
        sa.Column("digest", sa.Text(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        _part_of("accounts", "web_keys", "account_id"),
        sa.Column("address", sa.Text(), nullable=False),
        sa.Column("board_id", sa.Integer(), nullable=True),
        sa.Column("issued_at", sa.DateTime(), nullable=False),
        sa.PrimaryKeyConstraint("digest", name="pk_web_keys"),
    )
    op.create_index("ix_web_keys_account_id", "web_keys", ["account_id"])
    op.create_table(
        "page_sends",
        _part_of("seats", "page_sends", "seat_id"),
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column("opening", sa.Integer(), nullable=False),
        sa.Column("digest", sa.Text(), nullable=False),
        sa.Column("answer", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("seat_id", "number", name="pk_page_sends"),
    )
    op.create_table(
        "press",
        sa.Column("id", sa.Integer(), nullable=False),
        _part_of("boards", "press", "board_id"),
        _part_of("accounts", "press", "reader_id"),
        sa.Column("sent_at", sa.DateTime(), nullable=False),
        sa.Column("turn", sa.Integer(), nullable=False),
        sa.Column("author", sa.Text(), nullable=False),
        sa.Column("recipients", sa.Text(), nullable=False),
        sa.Column("text", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_press"),
    )
    op.create_index("ix_press_board_id_reader_id", "press", ["board_id", "reader_id"])
    op.create_index("ix_press_reader_id", "press", ["reader_id"])


def _part_of(parent: str, table: str, column: str) -> sa.Column[int]:
    """A column that names the row's parent, with which the row is deleted."""
    key = sa.ForeignKey(f"{parent}.id", name=f"fk_{table}_{column}", ondelete="CASCADE")
    return sa.Column(column, sa.Integer(), key, nullable=False)


def _add_invitations() -> None:
    def required(kind: type[sa.Text] | type[sa.Boolean], *names: str) -> list[sa.Column[Any]]:
        return [sa.Column(name, kind(), nullable=False) for name in names]

    def link(table: str, name: str, parent: str, ondelete: str, nullable: bool = True) -> sa.Column[int]:
        key = sa.ForeignKey(f"{parent}.id", name=f"fk_{table}_{name}", ondelete=ondelete)
        return sa.Column(name, sa.Integer(), key, nullable=nullable)

    op.create_table(
        "offers",
        sa.Column("id", sa.Integer(), nullable=False),
        *required(sa.Text, "kind", "status", "game", "terms", "message_id", "subject", "words", "colour"),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        sa.Column("asked_at", sa.DateTime(), nullable=True),
        link("offers", "master_id", "accounts", "SET NULL"),
        link("offers", "board_id", "boards", "CASCADE"),
        link("offers", "started_board_id", "boards", "CASCADE"),
        sa.PrimaryKeyConstraint("id", name="pk_offers"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "invitations",
        sa.Column("id", sa.Integer(), nullable=False),
        link("invitations", "offer_id", "offers", "CASCADE", nullable=False),
        link("invitations", "account_id", "accounts", "CASCADE"),
        *required(sa.Text, "address", "name", "status", "part"),
        sa.Column("place", sa.Integer(), nullable=False),
        *required(sa.Boolean, "is_organiser", "was_asked_again", "has_unproved_yes"),
        sa.PrimaryKeyConstraint("id", name="pk_invitations"),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_offers_status_asked_at", "offers", ["status", "asked_at"])
    for column in ("message_id", "subject", "board_id", "started_board_id"):
        op.create_index(f"ix_offers_{column}", "offers", [column])
    for column in ("offer_id", "account_id", "address"):
        op.create_index(f"ix_invitations_{column}", "invitations", [column])
    op.create_table(
        "blocked_mailboxes",
        sa.Column("mailbox", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("mailbox", name="pk_blocked_mailboxes"),
    )


def _switch(name: str) -> sa.Column[bool]:
    """A column that is off in the rows that are already there."""
    return sa.Column(name, sa.Boolean(), nullable=False, server_default=sa.false())
