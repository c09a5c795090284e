"""Runs an event loop and the work that it hands out on one thread, for as long as that work is quick.

Python runs one thread at a time, so a pool would only add the cost of handing over. While a job is slow,
a new thread takes the loop over.
"""

import asyncio
import threading
import time
from collections import deque
from collections.abc import Callable
from typing import Any, TypeVar

T = TypeVar("T")
_Waiting = tuple[Callable[[], Any], asyncio.Future[Any]]

MOST_JOBS_AT_ONCE = 3
PATIENCE_SECONDS = 0.2


class Shifts:
    def __init__(self) -> None:
        self.loop = asyncio.new_event_loop()
        # These two belong to whoever runs the loop.
        self._waiting: deque[_Waiting] = deque()
        self._in_hand = 0
        self._running_loop = threading.Lock()
        self._left_at = time.monotonic()
        self._closed = threading.Event()
        self._threads = [_started(self._work)]
        self._relief = _started(self._relieve)

    @property
    def is_idle(self) -> bool:
        return not (self._waiting or self._in_hand)

    def submit(self, job: Callable[[], T]) -> asyncio.Future[T]:
        """Call this on the loop. The job must not raise, and is done even if its future is cancelled."""
        result: asyncio.Future[T] = self.loop.create_future()
        self._waiting.append((job, result))
        self.loop.stop()
        return result

    def close(self) -> None:
        """Call this once the loop has found itself idle."""
        self._closed.set()
        self.loop.call_soon_threadsafe(self.loop.stop)
        self._relief.join()
        for thread in self._threads:
            thread.join()
        self.loop.close()

    def _relieve(self) -> None:
        while not self._closed.wait(PATIENCE_SECONDS):
            if not self._running_loop.locked() and time.monotonic() - self._left_at > PATIENCE_SECONDS:
                # For any job that is waiting already.
                self.loop.call_soon_threadsafe(self.loop.stop)
                self._threads = [*filter(threading.Thread.is_alive, self._threads), _started(self._work)]

    def _work(self) -> None:
        has_loop = self._running_loop.acquire(blocking=False)
        while has_loop and (waiting := self._run_until_job()):
            job, result = waiting
            value = job()
            # Only a loop that another thread has taken over needs waking.
            has_loop = self._running_loop.acquire(blocking=False)
            (self.loop.call_soon if has_loop else self.loop.call_soon_threadsafe)(self._finish, result, value)

    def _run_until_job(self) -> _Waiting | None:
        """Run the loop, and let go of it once a job can start. None if it was closed."""
        try:
            while not self._closed.is_set():
                self.loop.run_forever()
                if self._waiting and self._in_hand < MOST_JOBS_AT_ONCE:
                    self._in_hand += 1
                    return self._waiting.popleft()
            return None
        finally:
            self._left_at = time.monotonic()
            self._running_loop.release()

    def _finish(self, result: asyncio.Future[T], value: T) -> None:
        if not result.cancelled():
            result.set_result(value)
        # Not at once, so that whoever awaits the result can send it first.
        self.loop.call_soon(self._make_way)

    def _make_way(self) -> None:
        self._in_hand -= 1
        if self._waiting:
            self.loop.stop()


def _started(target: Callable[[], None]) -> threading.Thread:
    thread = threading.Thread(target=target, name="listener", daemon=True)
    thread.start()
    return thread
