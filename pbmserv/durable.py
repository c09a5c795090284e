"""Writes a private file so that a crash leaves all of it or none."""

import os
from contextlib import suppress
from pathlib import Path


def write_durably(path: Path, content: bytes, draft: Path) -> None:
    """Write `draft`, a name on the same file system that no other writer uses, and rename it to `path`."""
    write_whole(path, content, draft)
    sync_names(path.parent)


def write_whole(path: Path | str, content: bytes, draft: Path | str) -> None:
    """As `write_durably`, but a crash may lose the file until `sync_names` has been called on its folder."""
    try:
        # Each system call hands Python to another thread, so they are few. O_SYNC is an fsync in each write.
        file = open_privately(draft, os.O_WRONLY | os.O_CREAT | os.O_TRUNC | os.O_SYNC)
        try:
            while content:
                content = content[os.write(file, content) :]
        finally:
            os.close(file)
        os.replace(draft, path)  # noqa: PTH105
    except OSError:
        with suppress(OSError):
            Path(draft).unlink()
        raise


def sync_names(folder: Path) -> None:
    """Flush a folder, since a file's new name is only safe once that is on the disk too."""
    opened = os.open(folder, os.O_RDONLY)
    try:
        os.fsync(opened)
    finally:
        os.close(opened)


def open_privately(path: Path | str, flags: int) -> int:
    return os.open(path, flags, 0o600)
