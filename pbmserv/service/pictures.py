"""Keeps each board's latest map, so that it is drawn once a turn and not once a player, and the gallery's."""

import hashlib
from contextlib import suppress
from pathlib import Path

import msgspec
from msgspec.structs import replace

from pbmserv.engine.maps import name_in
from pbmserv.engine.view import Names, View

_POSITION = View.__struct_fields__[: View.__struct_fields__.index("seat")]


class Pictures:
    """A cache of maps. A file holds two hashes and then the PNG, and may be deleted at any time."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._last = (b"", b"")

    def of(self, view: View, names: Names, keep_for_board: int | None) -> bytes:
        drawn, keep_as = _drawn(view), _file_stem(view, keep_for_board)
        key = hashlib.sha256(msgspec.json.encode([drawn, names], order="sorted")).digest()
        last_key, png = self._last
        if key != last_key:
            path = self._folder / f"{keep_as}.cache"
            png = (keep_as and _read(path, key)) or b""
            if not png:
                from pbmserv.drawing.png import draw_board

                png = draw_board(drawn, names)
                if keep_as:
                    _write(path, key + hashlib.sha256(png).digest() + png)
            self._last = key, png
        return png


def _file_stem(view: View, board: int | None) -> str:
    """Empty for a picture that is not worth keeping."""
    if not view.standings:
        return f"map-{name_in(view.map)}"
    # No other reader has a seat's picture in fog, and it would push out the one that the public shares.
    return str(board) if board and not (view.fog and view.seat) else ""


def _drawn(view: View) -> View:
    """All that a map shows. It is both hashed and drawn, so a picture holds nothing that its key does not."""
    position = View(**{name: getattr(view, name) for name in _POSITION})
    # These change during a turn.
    return replace(position, progress=replace(view.progress, waiting=()), due={})


def _read(path: Path, key: bytes) -> bytes | None:
    with suppress(OSError):
        stored = path.read_bytes()
        png = stored[2 * len(key) :]
        # The second hash finds a file that a crash or another writer left in part.
        if stored.startswith(key + hashlib.sha256(png).digest()):
            return png
    return None


def _write(path: Path, content: bytes) -> None:
    with suppress(OSError):
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(content)
