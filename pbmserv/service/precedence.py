"""Lets orders go before pages and bots. Python runs one thread at a time, and knows no priorities."""

import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial

# Each SQL statement of a mail waits this long for a thread that is computing. Python's own choice is 5 ms.
_SWITCH_SECONDS = 0.0002


class _Work:
    """Work of one kind, in any number of threads. Calls `begin` for the first, and `end` after the last."""

    def __init__(self, begin: Callable[[], None], end: Callable[[], None]) -> None:
        self._begin, self._end = begin, end
        self._lock, self._count = threading.Lock(), 0

    @contextmanager
    def __call__(self) -> Iterator[None]:
        with self._lock:
            self._count += 1
            if self._count == 1:
                self._begin()
        try:
            yield
        finally:
            with self._lock:
                self._count -= 1
                if self._count == 0:
                    self._end()


# Set while nothing is urgent.
calm = threading.Event()
calm.set()
# What a player waits for: taking his orders, and sending the answer.
urgent = _Work(calm.clear, calm.set)
# What is long and can wait, and so lets other threads interrupt it at once.
yielding = _Work(
    partial(sys.setswitchinterval, _SWITCH_SECONDS), partial(sys.setswitchinterval, sys.getswitchinterval())
)
