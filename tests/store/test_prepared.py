"""A prepared statement does just what SQLAlchemy would do with it."""

from datetime import UTC, datetime, timedelta, timezone
from zoneinfo import ZoneInfo

import pytest
from sqlalchemy import DateTime, bindparam, exc, insert, literal, select, text

from pbmserv.club.accounts import members
from pbmserv.club.boards.match import find_match
from pbmserv.club.context import PlayError
from pbmserv.errors import TryAgainError
from pbmserv.store.columns import UtcTime
from pbmserv.store.prepared import Query, Statement
from pbmserv.store.tables import Account, Board, OutboxMail, Seat, Token

MAIL = {
    "message_id": "<1@example.net>",
    "recipient": "a@b",
    "kind": "info",
    "priority": 1,
    "dispatch": "words",
}


@pytest.fixture
def club(make_site, database):
    site = make_site(database=database)
    site.start("ann bob")
    return site


def columns_of(row):
    return {
        column.name: (value := getattr(row, column.name), type(value)) for column in row.__table__.columns
    }


def test_rows_are_loaded_as_the_orm_loads_them(club):
    for table in (Account, Board, Seat, Token, OutboxMail):
        query = select(table).order_by(*table.__table__.primary_key)
        with club.server.database.read() as session:
            usual = list(map(columns_of, session.scalars(query).unique()))
        with club.server.database.read() as session:
            prepared = Query(query).all(session)
            assert usual and list(map(columns_of, prepared)) == usual
            assert not session.dirty and session.scalars(query).unique().all() == prepared


def test_they_belong_to_the_session_and_its_savepoints(club):
    def change(context):
        [ann] = members.at_address(context, "ann@example.org")
        seat, other = find_match(context, 1).board.seats
        assert (seat.account, other.account.name) == (ann, "bob")
        seat.seconds_used = 5
        with pytest.raises(PlayError), context.attempt():
            seat.seconds_used, ann.zone = 9, "Asia/Tokyo"
            ann.addresses.clear()
            context.queue(**dict(MAIL, queued_at=context.now))
            raise PlayError
        assert find_match(context, 1).board.seats[0] is seat

    club.server.transact(change)
    with club.server.reading() as context:
        seat = find_match(context, 1, lock=False).board.seats[0]
        assert (seat.seconds_used, seat.account.zone, len(seat.account.addresses)) == (5, "UTC", 1)
        assert not context.session.scalars(select(OutboxMail).filter_by(dispatch="words")).all()


def test_an_insert_has_its_defaults_and_its_number_and_faults_are_told_apart(club):
    queue, database = Statement(insert(OutboxMail)), club.server.database
    mail = dict(MAIL, queued_at=club.now)
    number = database.write(lambda session: queue.add(session, mail))
    with database.read() as session:
        stored = session.get(OutboxMail, number)
        assert (stored.dispatch, stored.status, stored.bounced, stored.attempts) == (
            "words",
            "queued",
            False,
            0,
        )
    with pytest.raises(exc.IntegrityError) as caught:
        database.write(lambda session: queue.add(session, mail))
    assert "words" not in str(caught.value)


def test_a_fault_of_the_database_means_come_again(site):
    def write_where_none_may(session):
        session.execute(text("PRAGMA query_only=ON"))
        Statement(insert(OutboxMail)).run(session, dict(MAIL, queued_at=site.now))

    with pytest.raises(TryAgainError, match="readonly"):
        site.server.database.write(write_where_none_may)


@pytest.mark.parametrize(
    "moment",
    [
        datetime(2027, 1, 2, tzinfo=UTC),
        datetime(999, 12, 31, 23, 59, 59, 7, UTC),
        datetime(2027, 1, 1, 1, 2, 3, 450000, timezone(timedelta(hours=5, minutes=30))),
    ],
)
def test_a_time_is_the_text_that_sqlalchemy_would_write(site, moment):
    plain = literal(moment.astimezone(UTC).replace(tzinfo=None), DateTime)
    ours = bindparam("moment", type_=UtcTime)
    with site.server.database.read() as session:
        found = Statement(select(ours == plain, ours)).rows(session, {"moment": moment})
    assert found == [[True, moment]]


def test_the_hour_that_a_zone_repeats_is_stored_as_two_times(site):
    first = datetime(2027, 10, 31, 1, 30, tzinfo=ZoneInfo("Europe/London"))
    echo = Statement(select(bindparam("moment", type_=UtcTime)))
    with site.server.database.read() as session:
        stored = [echo.rows(session, {"moment": first.replace(fold=fold)})[0][0] for fold in (0, 1)]
    assert stored == [datetime(2027, 10, 31, hour, 30, tzinfo=UTC) for hour in (0, 1)]
