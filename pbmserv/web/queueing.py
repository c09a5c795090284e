"""Makes pages one at a time and after any orders, so that no crowd of readers slows a player."""

import asyncio
from contextlib import ExitStack

from starlette.concurrency import run_in_threadpool
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from pbmserv.service import precedence

# So that pages still come in a flood of mail.
GIVE_WAY_SECONDS = 0.05
# The next page does not wait longer than this for a slow one.
PATIENCE_SECONDS = 0.5


class PageQueue:
    """Several pages at once would come no sooner, and each would take its turns from the mail's thread."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app
        self._turn = asyncio.Lock()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope.get("method") not in ("GET", "HEAD") or scope["path"] == "/healthz":
            return await self._app(scope, receive, send)
        await self._turn.acquire()
        with ExitStack() as making, ExitStack() as turn:
            turn.callback(self._turn.release)
            making.callback(asyncio.get_running_loop().call_later(PATIENCE_SECONDS, turn.close).cancel)
            if not precedence.calm.is_set():
                await run_in_threadpool(precedence.calm.wait, GIVE_WAY_SECONDS)
            making.enter_context(precedence.yielding())

            async def send_made(message: Message) -> None:
                # Nobody waits for a reader whose line is slow.
                turn.close()
                making.close()
                await send(message)

            return await self._app(scope, receive, send_made)
