"""A release's club on PostgreSQL, and what the migrations work out from its rows."""

import json

import pytest
from sqlalchemy import MetaData, func, insert, select

from pbmserv import cli
from pbmserv.store import revisions
from pbmserv.store.tables import Seat
from tests.harness import Sent
from tests.releases.test_releases import RELEASES, assert_holds, each_release, from_database, records
from tests.store.databases import opened


def from_its_backup(release, home, url, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setenv("PBMSERV_DATABASE", url)
        assert cli.main(["--home", str(home), "restore", str(release / "club.backup")]) == 0


def as_it_left_its_tables(release, home, url, monkeypatch):
    """Its rows, under its own schema, for the server to migrate where they stand."""
    from_database(release, home)
    with (
        opened(home, "") as old,
        old.engine.connect() as source,
        opened(home, url) as new,
        new.engine.begin() as target,
    ):
        revisions.upgrade(target, revisions.current(source))
        (kept := MetaData()).reflect(source)
        (made := MetaData()).reflect(target)
        for table in made.sorted_tables:
            target.execute(table.delete())
            rows = [dict(row) for row in source.execute(select(kept.tables[table.name])).mappings()]
            if rows:
                target.execute(insert(table), rows)
            if rows and table.autoincrement_column is not None:
                column = table.autoincrement_column
                sequence = func.pg_get_serial_sequence(table.name, column.name)
                target.execute(select(func.setval(sequence, func.max(column))))
    (home / "pbmserv.db").unlink()


@each_release
@pytest.mark.parametrize("moved", [from_its_backup, as_it_left_its_tables])
def test_it_opens_whole_on_postgresql(make_site, tmp_path, postgres_url, monkeypatch, release, moved):
    moved(release, tmp_path / "home", postgres_url, monkeypatch)
    site = make_site(tmp_path / "home", database=postgres_url)
    for number, record in enumerate(records(release), 1):
        assert_holds(site.export(number), json.loads(record))
    assert sorted(mail.kind for mail in site.collect()) == ["error", "info", "receipt"]
    turn = site.export()["turn"]
    assert site.reply(Sent((release / "report.eml").read_bytes()), "PASS").kind == "receipt"
    assert site.export()["turn"] == turn + 1


def test_whoever_had_sent_orders_has_agreed_to_his_game(make_site, tmp_path):
    from_database(RELEASES[0], tmp_path / "home")
    with opened(tmp_path / "home", "") as old, old.engine.begin() as connection:
        connection.exec_driver_sql(
            """DELETE FROM log_entries WHERE board_id = 2 AND entry LIKE '%"orders"%"player":"blue"%'"""
        )
    with make_site(tmp_path / "home").server.reading() as context:
        silent = context.session.execute(select(Seat.board_id, Seat.name).where(~Seat.has_agreed)).all()
    # On board 3 his first turn had not come.
    assert sorted(silent) == [(2, "bob"), (3, "bob")]
