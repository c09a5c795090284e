"""Both kinds of database, and a club with a row in every table."""

import shutil
from contextlib import closing

import pytest
from sqlalchemy import select

from pbmserv.bundled import bundled
from pbmserv.club import maps
from pbmserv.store import revisions, schema
from pbmserv.store.database import Database, database_url
from pbmserv.store.tables import (
    Base,
    BlockedMailbox,
    FolderCursor,
    HeldMail,
    Invitation,
    Offer,
    PageSend,
    Press,
    Rung,
    Score,
    Season,
    WebKey,
)
from tests.mapfiles import samples

KINDS = ("sqlite", "postgresql")

_SECOND_MIGRATION = """
import sqlalchemy as sa
from alembic import op

revision = "next"
down_revision = "{previous}"


def upgrade():
    # On SQLite the table is built anew, as most real changes need.
    recreate = "always" if op.get_bind().dialect.name == "sqlite" else "auto"
    options = {{"sqlite_autoincrement": True}}
    with op.batch_alter_table("boards", recreate=recreate, table_kwargs=options) as boards:
        boards.add_column(sa.Column("motto", sa.Text(), server_default="onward"))
    {then}
"""


@pytest.fixture
def fresh_database(request):
    """Gives the setting `database` for a new, empty one of a kind."""
    return lambda kind: "" if kind == "sqlite" else request.getfixturevalue("postgres").fresh_url()


@pytest.fixture(params=KINDS)
def database(request, fresh_database):
    return fresh_database(request.param)


@pytest.fixture
def next_release(tmp_path, monkeypatch):
    """Calling it installs a release with one more migration, which ends with the statement `then`."""

    def install(then=""):
        folder = shutil.copytree(bundled("migrations"), tmp_path / "migrations")
        source = _SECOND_MIGRATION.format(previous=schema.REVISION, then=then)
        (folder / "versions" / "next.py").write_text(source)
        monkeypatch.setattr(revisions, "bundled", lambda _: folder)
        monkeypatch.setattr(schema, "REVISION", "next")

    return install


def opened(home, setting=""):
    """Without migrating it."""
    return closing(Database(database_url(setting, home)))


def rows(home, setting=""):
    with opened(home, setting) as database, database.read() as session:
        return {
            table.name: session.execute(select(table).order_by(*table.primary_key)).all()
            for table in Base.metadata.sorted_tables
        }


def fill(site):
    """Board 1 is in its second turn, with ann's orders in."""
    site.start("ann bob bot", "--at=23:30 --zone=Europe/Paris")
    site.signup("zoe")
    site.command("zoe", "simrisk subscribe 1 USER PASS")
    site.command("zoe", "set USER PASS away 2027-07-01 2027-07-03")
    for user in ("ann", "bob", "ann"):
        site.order(user, site.bot_orders(user))
    site.tick()
    site.server.transact(lambda context: maps.add(context, "vale", samples.read(samples.TOML).map, None))
    cursor = {"uid_validity": 2**32 - 1, "last_uid": 7, "backlog_uid": 0, "first_read_at": site.now}
    others = [
        FolderCursor(mailbox="games at imap", folder="Entwürfe 🎲", **cursor),
        HeldMail(held_at=site.now, sender="zoe@example.org", cause="KeyError", mail="{}"),
        WebKey(digest="0" * 64, kind="device", account_id=1, address="ann@example.org", issued_at=site.now),
        PageSend(seat_id=1, number=1, opening=1, digest="0" * 64, answer="{}"),
        Press(board_id=1, reader_id=1, sent_at=site.now, turn=1, author="bob", recipients=["ann"], text="Hi"),
        BlockedMailbox(mailbox="never@example.org"),
        Offer(
            kind="table",
            status="proposed",
            created_at=site.now,
            game="simrisk",
            terms={},
            invitations=[Invitation(account_id=1, is_organiser=True, status="yes")],
            season=Season(name="winter", seed="0"),
        ),
        Rung(account_id=1, game="risk", games=1, joined_at=site.now),
    ]
    site.server.database.write(lambda session: session.add_all(others))
    score = Score(season_id=1, round=1, account_id=1, board_id=1, points=100 / 3)
    site.server.database.write(lambda session: session.add(score))
    return site
