"""The files that come with a map: those beside it in a folder, in a zip, or attached to a mail."""

import zipfile
import zlib
from collections.abc import Callable, Iterable
from functools import partial
from io import BytesIO
from pathlib import PureWindowsPath
from typing import NamedTuple

from pbmserv.mapfiles.draft import plain, quoted
from pbmserv.mapfiles.problems import LARGEST_ZIP, MIB, MOST_ZIPPED_FILES, refusal
from pbmserv.prose.words import listed

_ZIP_MARK = b"PK\x03\x04"
_ZIP_ENTRY_MARK = b"PK\x01\x02"
_ZIP_FAULTS = (zipfile.BadZipFile, zlib.error, OSError, EOFError, ValueError, RuntimeError)
# Notepad adds `.txt` to whatever it saves.
_MAP_ENDINGS = (".map", ".toml", ".map.txt", ".toml.txt")


class File(NamedTuple):
    """A file that is read only if it is needed. `read` gives at most so many bytes."""

    name: str
    read: Callable[[int], bytes]

    @classmethod
    def holding(cls, name: str, data: bytes) -> "File":
        return cls(name, lambda most: data[:most])

    @property
    def key(self) -> str:
        return _key_of(self.name)

    @property
    def is_zip(self) -> bool:
        return self.read(len(_ZIP_MARK)) == _ZIP_MARK

    def content(self, most: int, mend: str) -> bytes:
        data = self.read(most + 1)
        if len(data) > most:
            size = f"{most // MIB} MiB" if most >= MIB else f"{most // 1024} KiB"
            raise refusal(None, f"{quoted(self.name)} is larger than {size}", mend)
        return data


class Bundle:
    """A map's own file, and those that it may name."""

    def __init__(self, main: File, others: Iterable[File] = ()) -> None:
        self.main = main
        self._files = {file.key: file for file in others}

    @classmethod
    def among(cls, given: Iterable[File]) -> "Bundle":
        """The one map among these files, which may be in a zip. Raises MapError."""
        files = list(given)
        zips = [file for file in files if file.is_zip]
        if len(zips) > 1:
            raise refusal(None, f"there are {len(zips)} zips", "send one at a time")
        files = [file for file in files if file not in zips] + [
            each for file in zips for each in _unzipped(file)
        ]
        maps = [file for file in files if file.key.endswith(_MAP_ENDINGS)]
        maps = maps or [file for file in files if file.key.endswith(".txt") or len(files) == 1]
        if len(maps) > 1:
            names = listed(quoted(file.name) for file in maps[:3])
            raise refusal(None, f"there are {len(maps)} maps, such as {names}", "give one at a time")
        if not maps:
            raise refusal(None, "none of the files is a map", "its name must end in .map or .toml")
        return cls(maps[0], files)

    def find(self, name: str) -> File | None:
        """A file by its bare name in any letter case, so that no map can reach into another folder."""
        return self._files.get(_key_of(name))


def _key_of(name: str) -> str:
    return plain(PureWindowsPath(name[:500]).name).casefold()


def _unzipped(file: File) -> list[File]:
    data = file.content(LARGEST_ZIP, "zip only the map, its pictures and its cards")
    too_many = refusal(
        None, f"the zip has more than {MOST_ZIPPED_FILES} files", "zip only the one map's files"
    )
    # Counted roughly first, since opening a zip reads its whole list. A zip within it has marks too.
    if data.count(_ZIP_ENTRY_MARK) > 20 * MOST_ZIPPED_FILES:
        raise too_many
    try:
        archive = zipfile.ZipFile(BytesIO(data))
    except _ZIP_FAULTS as error:
        raise refusal(None, f"the zip {quoted(file.name)} is damaged", "make it again") from error
    # A Mac adds a hidden twin of every file.
    entries = [each for each in archive.infolist() if _key_of(each.filename)[:2] not in ("._", "")]
    entries = [each for each in entries if not each.is_dir()]
    if len(entries) > MOST_ZIPPED_FILES:
        raise too_many
    if sum(entry.file_size for entry in entries) > LARGEST_ZIP:
        cause = f"the zip unpacks to more than {LARGEST_ZIP // MIB} MiB"
        raise refusal(None, cause, "zip only the map, its pictures and its cards")
    return [File(PureWindowsPath(each.filename).name, partial(_unpack, archive, each)) for each in entries]


def _unpack(archive: zipfile.ZipFile, entry: zipfile.ZipInfo, most: int) -> bytes:
    cause = f"{quoted(entry.filename)} cannot be unpacked"
    mend = "make an ordinary zip, with no password"
    # Python unpacks the other methods without a bound, whatever size the zip declares.
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise refusal(None, cause, mend)
    try:
        with archive.open(entry) as stream:
            return stream.read(most)
    except _ZIP_FAULTS as error:
        raise refusal(None, cause, mend) from error
