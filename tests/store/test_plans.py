"""What every mail and tick asks of the database must not read a table that grows with the club."""

import re

from sqlalchemy import event

from pbmserv.club.seasons import ladder
from tests.seasons.league import League


def test_an_order_a_deadline_and_friends_talk_read_no_whole_table(make_site):
    site = make_site(relay={"per_day": 1000})
    league, database, asked = League(site), site.server.database, {}
    league.start("ann bob", "--rounds=2 --deadline=1h")
    league.command("ann", "simrisk ladder 1")
    site.tick()

    def note(connection, cursor, statement, values, context, is_many):
        asked[statement] = values[0] if is_many else values

    for engine in (database.engine, database.reader):
        event.listen(engine, "before_cursor_execute", note)
    site.order("ann", "WAIT")
    site.mail("bob", "Re: Hi", "Fine!", headers={"Cc": "ann@example.org", "In-Reply-To": "<1@example.org>"})
    site.tick(hours=2)
    assert site.latest("ann")["X-PBM-Turn"] == "2"
    site.order("bob", "RESIGN 1")
    with database.read() as session:
        scans = [
            (step.detail, statement)
            for statement, values in list(asked.items())
            for step in session.connection().exec_driver_sql(f"EXPLAIN QUERY PLAN {statement}", values)
            if re.match(r"SCAN (?!CONSTANT|.*subquery|anon_)", step.detail)
        ]
    assert len(asked) > 40 and not scans


def test_a_tick_looks_at_nobody_on_the_ladder_who_has_his_games(site):
    league = League(site)
    league.enrol("ann bob cy")
    for user in ("ann", "bob", "cy"):
        league.command(user, "simrisk ladder 1")
    with site.server.reading() as context:
        assert [each.account.name for each in ladder.climbers(context, "simrisk", is_waiting=True)] == ["cy"]
