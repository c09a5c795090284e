"""The order in which the server takes up requests."""

import asyncio
import sys

import pytest

from pbmserv.service import precedence
from pbmserv.web import queueing


@pytest.fixture(autouse=True)
def endless_patience(monkeypatch):
    monkeypatch.setattr(queueing, "PATIENCE_SECONDS", 600)
    monkeypatch.setattr(queueing, "GIVE_WAY_SECONDS", 60)


class Desk:
    """An application whose every page takes until it is told to answer, for a reader who never reads."""

    def __init__(self):
        self.begun, self._queue, self._tasks = {}, queueing.PageQueue(self._app), []

    async def _app(self, scope, receive, send):
        self.begun[scope["path"]] = answer = asyncio.Future()
        await send(await answer)

    async def ask(self, *paths, method="GET"):
        for path in paths:
            request = self._queue({"method": method, "path": path}, None, lambda message: asyncio.Future())
            self._tasks.append(asyncio.create_task(request))
        await asyncio.sleep(0.02)

    async def until(self, path):
        async with asyncio.timeout(30):
            while path not in self.begun:
                await asyncio.sleep(0.001)


def test_pages_take_turns_but_a_send_and_the_health_check_do_not_wait():
    async def run(desk):
        await desk.ask("/1", "/2", "/3", "/healthz")
        await desk.ask("/send", method="POST")
        assert list(desk.begun) == ["/1", "/healthz", "/send"]
        assert sys.getswitchinterval() < usual
        desk.begun["/1"].set_result({})
        await desk.until("/2")
        assert "/3" not in desk.begun
        desk.begun["/2"].set_exception(KeyError())
        await desk.until("/3")

    usual = sys.getswitchinterval()
    asyncio.run(run(Desk()))
    assert sys.getswitchinterval() == usual


def test_a_page_waits_for_an_order():
    async def run(desk):
        with precedence.urgent():
            await desk.ask("/1")
            assert not desk.begun
        await desk.until("/1")

    asyncio.run(run(Desk()))


def test_neither_endless_mail_nor_a_slow_page_stops_the_others(monkeypatch):
    monkeypatch.setattr(queueing, "PATIENCE_SECONDS", 0.01)
    monkeypatch.setattr(queueing, "GIVE_WAY_SECONDS", 0.001)

    async def run(desk):
        with precedence.urgent():
            await desk.ask("/1", "/2")
            await desk.until("/2")
        assert not desk.begun["/1"].done()

    asyncio.run(run(Desk()))
