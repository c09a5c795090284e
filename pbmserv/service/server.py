"""One site: its home, its settings, its database and its clock."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Literal, Self, TypeVar

from sqlalchemy.orm import Session

from pbmserv.club.boards import deadlines
from pbmserv.club.context import Context
from pbmserv.club.reports_last import put_reports_last
from pbmserv.club.thinking import Thoughts, Unthought
from pbmserv.errors import TryAgainError
from pbmserv.settings import Settings
from pbmserv.settings.loading import load_settings
from pbmserv.store import schema, site
from pbmserv.store.clock_record import ClockRecord
from pbmserv.store.database import Database, database_url

T = TypeVar("T")
Clock = Callable[[], datetime]
# The machine's own; one that was set, and runs on from there; and one that was set, and stands still.
ClockKind = Literal["real", "running", "stopped"]


def real_time() -> datetime:
    return datetime.now(UTC)


class Server:
    """Opens a home, making and migrating it if need be. Any number may be open on one database."""

    def __init__(
        self, home: Path, clock: Clock = real_time, settings: Settings | None = None, clock_runs: bool = False
    ) -> None:
        self.home = home.absolute()
        self.clock = clock
        self.clock_kind: ClockKind = "real" if clock is real_time else "running" if clock_runs else "stopped"
        # As this process last saw it, so that a stream of mail need not read it again for each.
        self.clock_record: ClockRecord | None = None
        try:
            self.home.mkdir(mode=0o700, parents=True, exist_ok=True)
            self.settings = settings or load_settings(self.home)
            self.database = Database(database_url(self.settings.database, self.home))
            schema.migrate(self.database, self.home)
        except OSError as error:
            raise TryAgainError(
                f"cannot use the home {home}: {error.strerror}; check it, or give --home"
            ) from error
        self.token_file = self.home / "oauth-tokens.json"
        with self.database.read() as session:
            self.secret = site.secret(session)

    def transact(self, work: Callable[[Context], T]) -> T:
        """Run `work` as one transaction. It may be run again, so it must touch only the database."""
        thoughts = Thoughts()

        def run(session: Session) -> T:
            context = self._context(session, thoughts)
            result = work(context)
            deadlines.set_wake_times(context)
            put_reports_last(context)
            return result

        while True:
            try:
                return self.database.write(run)
            except Unthought as unthought:
                unthought.think()

    @contextmanager
    def reading(self) -> Iterator[Context]:
        with self.database.read() as session:
            yield self._context(session, Thoughts())

    def _context(self, session: Session, thoughts: Thoughts) -> Context:
        now, record = self.clock(), self.clock_record
        excused = record.excused(now) if record else timedelta()
        return Context(session, now, self.settings, thoughts=thoughts, excused=excused)

    def close(self) -> None:
        self.database.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()
