"""Puts a backup in the place of a site's data, in one transaction."""

import sqlite3
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path

from sqlalchemy import Connection, RowMapping, delete, select, text, update
from sqlalchemy.orm import Session

from pbmserv.club.accounts import signin
from pbmserv.club.boards import deadlines
from pbmserv.club.boards.announcements import send_reports
from pbmserv.club.boards.match import find_match
from pbmserv.club.context import Context
from pbmserv.errors import PbmservError
from pbmserv.prose.words import local_time
from pbmserv.service import recovery
from pbmserv.service.recovery import Recovery
from pbmserv.service.server import Server
from pbmserv.store import backup, copying, schema, site
from pbmserv.store.database import Database, database_url
from pbmserv.store.tables import Account, Board, FolderCursor, HeldMail, Lease, OutboxMail, Token


@dataclass(frozen=True)
class Unpacked:
    """A backup that has proved whole, at this release's schema."""

    database: Database
    taken: datetime


def unpack(file: Path, scratch: Path) -> Unpacked:
    taken = backup.unpack(file, scratch)
    with closing(Database(database_url("", scratch))) as database:
        try:
            schema.migrate(database, scratch, back_up=False)
        except schema.NewerSchemaError as error:
            raise PbmservError(f"{file} is from a newer pbmserv; upgrade pbmserv to restore it") from error
    return Unpacked(database, taken)


def set_aside_if_damaged(file: Path) -> Path | None:
    """Rename a damaged SQLite file, which cannot be backed up or restored over. Returns its new name."""
    if not file.is_file() or not is_damaged(file):
        return None
    kept = backup.unused_name(file.with_name("damaged.db"))
    for ending in ("-wal", "-shm", ""):
        if (part := Path(f"{file}{ending}")).exists():
            part.rename(f"{kept}{ending}")
    return kept


def is_damaged(file: Path) -> bool:
    try:
        with closing(sqlite3.connect(file)) as connection:
            return bool(connection.execute("PRAGMA quick_check(1)").fetchone()[0] != "ok")
    except sqlite3.DatabaseError as error:
        return error.sqlite_errorname.startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB"))


def has_data(context: Context) -> bool:
    return any(context.session.scalar(select(table.id).limit(1)) for table in (Account, Board, HeldMail))


@dataclass(frozen=True)
class _Since:
    """What the club that is replaced knows of the time since its backup."""

    # As in `Recovery`. None if it cannot say, as when the disk was lost.
    read: dict[str, tuple[int, int]] | None
    order_tokens: Sequence[RowMapping] = ()


def restore(server: Server, unpacked: Unpacked, announce: bool) -> Path | None:
    """Replace the site's data with a backup's. Returns a backup of what was there, if anything was."""

    def replace(context: Context) -> Path | None:
        with unpacked.database.read() as session:
            source, target = session.connection(), context.session.connection()
            tables = copying.tables_of(source)
            if not server.database.is_sqlite:
                # Writers wait from here, as on SQLite, so that what is kept is all that is replaced.
                target.execute(text(f"LOCK {', '.join(table.name for table in tables)} IN EXCLUSIVE MODE"))
            kept = (
                backup.keep(server.database, server.home, "before-restore", context.now)
                if has_data(context)
                else None
            )
            since = (
                _since_the_backup(context, session, unpacked.taken) if context.settings.imap.host else None
            )
            copying.replace_rows(tables, source, target)
        _free_claims(target)
        if since:
            _leave_mail_to_recover(context, since, unpacked.taken, announce)
        if announce:
            _announce(context, unpacked.taken)
        return kept

    with closing(unpacked.database), server.database.faults_explained(ours_too=True):
        return server.transact(replace)


def _since_the_backup(context: Context, backed_up: Session, taken: datetime) -> _Since:
    session = context.session
    earlier = recovery.load(session)
    if site.secret(session) != site.secret(backed_up) or (earlier and not earlier.is_exact):
        since = _Since(None)
    else:
        cursors = session.scalars(select(FolderCursor))
        read = {cursor.folder: (cursor.uid_validity, cursor.last_uid) for cursor in cursors}
        issued = select(Token.__table__).where(Token.purpose == "orders", Token.issued_at >= taken)
        since = _Since(earlier.read_before if earlier else read, session.execute(issued).mappings().all())
    # These rows are about to be replaced.
    session.expunge_all()
    return since


def _leave_mail_to_recover(context: Context, since: _Since, taken: datetime, announce: bool) -> None:
    """Have the next pass take only orders from mail that was read before.

    With no word on that, only `--announce` says that any was: a club that moves house has read none.
    """
    read = {} if since.read is None and not announce else since.read
    added = int(_time_since(context, taken).total_seconds()) if announce else 0
    recovery.save(context.session, Recovery(read, is_exact=since.read is not None, seconds_added=added))
    # Orders are often sent in answer to a receipt or a reminder, whose token the backup does not have.
    for row in since.order_tokens:
        board = context.session.get(Board, row["board_id"])
        is_open = board and board.opening == row["details"]["opening"]
        is_seated = board and any(seat.account_id == row["account_id"] for seat in board.seats)
        if is_open and is_seated:
            context.session.merge(Token(**row))


def _time_since(context: Context, taken: datetime) -> timedelta:
    return max(context.now - taken, timedelta())


def _free_claims(target: Connection) -> None:
    """Drop every lease and claim, since their holders were processes of the site that was backed up."""
    target.execute(delete(Lease))
    claimed = update(OutboxMail).where(OutboxMail.claimed_by.is_not(None))
    target.execute(claimed.values(claimed_by=None, not_before=None))


def _announce(context: Context, taken: datetime) -> None:
    """Give back the time since the backup, and send new reports: it does not know the latest ones' tokens."""
    news = (
        f"The server has gone back to a backup of {local_time(taken, 'UTC')}. Orders that were sent since "
        "may be lost, and so may commands. Answer this report, not an earlier one."
    )
    if context.settings.imap.host:
        news += " If it finds orders of yours for this turn in its mailbox, another mail will show them."
    # The backup holds links that have since been used, and devices that have since been signed out.
    signin.sign_out_everybody(context)
    running = select(Board.id).where(Board.status.in_(("active", "paused"))).order_by(Board.id)
    for number in context.session.scalars(running).all():
        if match := find_match(context, number):
            # A paused board gets its time back when it resumes.
            if match.board.status == "active":
                deadlines.postpone(match, _time_since(context, taken))
            send_reports(match, [news])
            # Let go of each board in turn, since a large club would not fit in memory.
            deadlines.set_wake_times(context)
            context.session.flush()
            context.queued.clear()
