"""Regular expressions that are compiled on first use. Cron starts a process for a mail that needs few."""

import re
from typing import cast


class _LazyPattern:
    def __init__(self, pattern: str, flags: int) -> None:
        self.pattern, self._flags = pattern, flags

    def __getattr__(self, name: str) -> object:
        # Once it is set, Python finds it without coming here.
        setattr(self, name, found := getattr(re.compile(self.pattern, self._flags), name))
        return found


def lazy_pattern(pattern: str, flags: int = 0) -> re.Pattern[str]:
    """As `re.compile`. Use its methods: the functions of `re` do not take it for a pattern."""
    return cast("re.Pattern[str]", _LazyPattern(pattern, flags))
