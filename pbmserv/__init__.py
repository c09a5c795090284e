"""A play-by-email game server. The names in `__all__` are stable; every other module is private."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pbmserv.api import Orders, adjudicate, parse, suggest, verify
    from pbmserv.errors import PbmservError

__all__ = ["Orders", "PbmservError", "adjudicate", "parse", "suggest", "verify"]


def __getattr__(name: str) -> object:
    """Load the names on first use. An import that failed here would come before `deliver` could exit 75."""
    if name not in __all__:
        raise AttributeError(f"module 'pbmserv' has no attribute {name!r}")
    from pbmserv import api

    return getattr(api, name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
