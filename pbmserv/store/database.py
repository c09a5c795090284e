"""Connections and transactions, alike on SQLite and PostgreSQL."""

import sqlite3
import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import Path
from typing import TypeVar

from sqlalchemy import URL, Engine, create_engine, event, exc, make_url
from sqlalchemy.orm import Session
from sqlalchemy.orm.exc import StaleDataError

from pbmserv.errors import PbmservError, TryAgainError
from pbmserv.store.updates import write_plain_updates

T = TypeVar("T")

SQLITE_FILE = "pbmserv.db"
# RHEL 9 has this one, which knows no RETURNING.
OLDEST_SQLITE = (3, 34)
LOCK_WAIT_SECONDS = 20
RACE_ATTEMPTS = 5
# 16 MB. Each mail writes much the same 25 pages, so a longer log is no more work to copy back.
_LOG_PAGES = 4000
# PostgreSQL's codes for a deadlock, a serialisation failure, a duplicate key and a vanished parent.
_LOST_RACE = {"40P01", "40001", "23505", "23503"}
_NO_PRIVILEGE, _PAST_A_LIMIT = "42501", "54000"


def database_url(setting: str, home: Path) -> URL:
    if not setting:
        return URL.create("sqlite", database=str(home / SQLITE_FILE))
    try:
        url = make_url(setting.replace("postgres://", "postgresql://", 1))
    except (exc.ArgumentError, ValueError) as error:
        raise PbmservError(
            "the setting `database` is no URL; write postgresql://USER:PASSWORD@HOST/NAME or sqlite:///FILE"
        ) from error
    if "@" in (url.host or ""):
        raise PbmservError("in the setting `database`, write each @ of the password as %40")
    if url.get_backend_name() == "postgresql":
        return url.set(drivername="postgresql+psycopg")
    if url.get_backend_name() != "sqlite" or url.database in (None, "", ":memory:"):
        raise PbmservError("the setting `database` must name a SQLite file or a PostgreSQL database")
    return URL.create("sqlite", database=str(home / str(url.database)))


class Database:
    def __init__(self, url: URL) -> None:
        self.is_sqlite = url.get_backend_name() == "sqlite"
        if self.is_sqlite:
            self.engine, self.reader = _sqlite_engine(url, "BEGIN IMMEDIATE"), _sqlite_engine(url, "BEGIN")
            self.place = str(url.database)
        else:
            self.engine = _postgresql_engine(url)
            self.reader = self.engine.execution_options(isolation_level="REPEATABLE READ")
            self.place = str(url.set(drivername="postgresql", query={}))
        # SQLite's own waiting is by sleep and retry, which would let one busy thread starve the others.
        self._write_lock: AbstractContextManager[object] = (
            threading.Lock() if self.is_sqlite else nullcontext()
        )

    def write(self, work: Callable[[Session], T]) -> T:
        """Run `work` as one transaction. It is run again if another worker won a race for its rows."""
        with self.faults_explained():
            for _ in range(RACE_ATTEMPTS - 1):
                try:
                    return self._write_once(work)
                except (exc.DBAPIError, StaleDataError) as error:
                    if not (isinstance(error, StaleDataError) or _sqlstate(error) in _LOST_RACE):
                        raise
            # A key that is still a duplicate is no race, and "come again" would block the mailbox for ever.
            return self._write_once(work)

    def _write_once(self, work: Callable[[Session], T]) -> T:
        with self._write_lock, Session(self.engine, expire_on_commit=False) as session:
            result = work(session)
            write_plain_updates(session)
            session.commit()
            return result

    @contextmanager
    def read(self) -> Iterator[Session]:
        """A read-only session on one consistent snapshot, which delays no writer."""
        with self.faults_explained(), Session(self.reader, autoflush=False) as session:
            yield session

    @contextmanager
    def faults_explained(self, ours_too: bool = False) -> Iterator[None]:
        """Raise a database's faults as TryAgainError; not our own statement's, which would only recur."""
        try:
            yield
        except (exc.DBAPIError, exc.TimeoutError, sqlite3.DatabaseError) as error:
            if _is_ours(error) and not ours_too:
                raise
            cause = str(getattr(error, "orig", error)).strip().partition("\n")[0]
            raise TryAgainError(
                f"the database {self.place} failed ({cause}); check the disk, other users of it, "
                "and the setting `database`"
            ) from error

    def close(self) -> None:
        self.reader.dispose()
        self.engine.dispose()


def _sqlstate(error: Exception) -> str | None:
    return getattr(getattr(error, "orig", None), "sqlstate", None)


def _is_ours(error: Exception) -> bool:
    is_bad_statement = isinstance(error, exc.IntegrityError | exc.ProgrammingError | exc.DataError)
    return _sqlstate(error) == _PAST_A_LIMIT or (is_bad_statement and _sqlstate(error) != _NO_PRIVILEGE)


def _sqlite_engine(url: URL, begin: str) -> Engine:
    if sqlite3.sqlite_version_info < OLDEST_SQLITE:
        raise PbmservError(
            f"this Python has SQLite {sqlite3.sqlite_version}, and pbmserv needs "
            f"{'.'.join(map(str, OLDEST_SQLITE))} or later; use a Python that has a newer one"
        )
    # A connection's cache is void once another has written, so the last one used is used again.
    waiting = {"timeout": LOCK_WAIT_SECONDS}
    engine = create_engine(url, connect_args=waiting, hide_parameters=True, pool_use_lifo=True)
    # As SQLAlchemy sets them on the oldest SQLite, so that every version is sent the same statements.
    dialect = engine.dialect
    dialect.insert_returning = dialect.update_returning = dialect.delete_returning = False

    @event.listens_for(engine.pool, "connect")
    def prepare(connection: sqlite3.Connection, _: object) -> None:
        # Left to itself the driver begins late and deferred, and a reader turned writer then fails at once.
        connection.isolation_level = None
        connection.executescript(
            f"PRAGMA synchronous=FULL; PRAGMA foreign_keys=ON; PRAGMA wal_autocheckpoint={_LOG_PAGES}"
        )

    # Not the usual "begin" event: an engine with any listener runs every statement more slowly.
    dialect.do_begin = lambda connection: connection.execute(begin)  # type: ignore[method-assign,assignment]
    return engine


def _postgresql_engine(url: URL) -> Engine:
    # Without keepalives, a machine that lost its power would hold its boards' locks for two hours.
    keepalives = "-c tcp_keepalives_idle=60 -c tcp_keepalives_interval=10"
    usual = {
        "client_encoding": "utf8",
        "connect_timeout": "10",
        "keepalives_idle": "60",
        "keepalives_interval": "10",
    }
    # The URL's own come last, so they replace only what they name.
    options = [f"-c lock_timeout={LOCK_WAIT_SECONDS}s {keepalives}", *url.normalized_query.get("options", ())]
    url = url.set(query={**usual, **url.query, "options": " ".join(options)})
    try:
        return create_engine(url, pool_pre_ping=True, hide_parameters=True)
    except ImportError as error:
        raise PbmservError(
            "PostgreSQL needs its driver: install pbmserv with the extra [postgresql]"
        ) from error
