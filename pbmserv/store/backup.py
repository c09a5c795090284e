"""A backup: the whole database at one moment, as a gzipped SQLite file, whatever kind it came from.

So the ordinary migrations bring an old backup up to date, and gzip's checksum finds a damaged one.
"""

import gzip
import os
import shutil
import sqlite3
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from pathlib import Path
from tempfile import NamedTemporaryFile, TemporaryDirectory

from pbmserv.durable import sync_names
from pbmserv.errors import PbmservError
from pbmserv.store import copying, revisions
from pbmserv.store.database import LOCK_WAIT_SECONDS, SQLITE_FILE, Database, database_url

# SQLite keeps four bytes of its header for the name of the program whose file it is.
_MARK, _MARK_AT = b"pbms", 68
_LATEST_GZIP_TIME = 2**32 - 1


def is_backup(file: Path) -> bool:
    """Whether a file begins as a backup does. The rest is not checked."""
    try:
        with gzip.open(file) as packed:
            return _is_marked(packed.read(_MARK_AT + len(_MARK)))
    except (OSError, EOFError, zlib.error):
        return False


def write(database: Database, home: Path, file: Path, now: datetime) -> None:
    """Back up a database, delaying no writer. `file` appears whole or not at all."""
    with scratch_folder(home) as scratch:
        plain = scratch / SQLITE_FILE
        with database.faults_explained(ours_too=True):
            if database.is_sqlite:
                _copy_sqlite(database, plain)
            else:
                _copy_postgresql(database, scratch)
            with closing(sqlite3.connect(plain)) as copy:
                copy.executescript(f"PRAGMA application_id={int.from_bytes(_MARK)}; PRAGMA journal_mode=WAL")
        try:
            _pack(plain, file, now)
        except OSError as error:
            raise PbmservError(f"cannot write {file}: {error.strerror}; check the path and disk") from error


def keep(database: Database, home: Path, occasion: str, now: datetime) -> Path:
    """Write a backup in the home, under a name that replaces no earlier one."""
    file = unused_name(home / f"{occasion}-{now:%Y%m%d-%H%M%S}.backup")
    write(database, home, file, now)
    return file


def unpack(file: Path, folder: Path) -> datetime:
    """Make the backup the database of `folder`, and return when it was taken."""
    try:
        with gzip.open(file) as packed:
            head = packed.read(_MARK_AT + len(_MARK))
            if not _is_marked(head):
                raise gzip.BadGzipFile
            with (folder / SQLITE_FILE).open("wb") as plain:
                plain.write(head)
                shutil.copyfileobj(packed, plain)
            return datetime.fromtimestamp(packed.mtime or 0, UTC)
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise PbmservError(
            f"{file} is damaged, or was not made by `pbmserv backup`; nothing was changed"
        ) from error
    except OSError as error:
        raise PbmservError(f"cannot restore {file}: {error.strerror}; nothing was changed") from error


@contextmanager
def scratch_folder(home: Path) -> Iterator[Path]:
    """A temporary folder. It is in the home, since a copy holds every secret and /tmp may be small."""
    with TemporaryDirectory(prefix="scratch-", dir=home) as folder:
        yield Path(folder)


def unused_name(wanted: Path) -> Path:
    path, number = wanted, 1
    while path.exists():
        number += 1
        path = wanted.with_stem(f"{wanted.stem}-{number}")
    return path


def _is_marked(head: bytes) -> bool:
    return head.startswith(b"SQLite format 3\0") and head[_MARK_AT:] == _MARK


def _copy_sqlite(database: Database, plain: Path) -> None:
    # Unlike a copy page by page, VACUUM copies nothing that was deleted.
    with closing(sqlite3.connect(database.place, timeout=LOCK_WAIT_SECONDS)) as original:
        original.execute("VACUUM INTO ?", (str(plain),))


def _copy_postgresql(database: Database, folder: Path) -> None:
    with (
        closing(Database(database_url("", folder))) as copy,
        copy.faults_explained(),
        copy.engine.begin() as target,
        database.read() as session,
    ):
        source = session.connection()
        revisions.upgrade(target, revisions.current(source) or "base")
        copying.replace_rows(copying.tables_of(target), source, target)


def _pack(plain: Path, file: Path, now: datetime) -> None:
    with NamedTemporaryFile(prefix=".pbmserv-", dir=file.parent, delete=False) as draft:
        try:
            taken = min(now.timestamp(), _LATEST_GZIP_TIME)
            with plain.open("rb") as source, gzip.GzipFile(SQLITE_FILE, "wb", 6, draft, taken) as packed:
                shutil.copyfileobj(source, packed)
            draft.flush()
            os.fsync(draft.fileno())
            Path(draft.name).replace(file)
        finally:
            Path(draft.name).unlink(missing_ok=True)
    sync_names(file.parent)
