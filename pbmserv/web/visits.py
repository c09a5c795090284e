"""One request: who is signed in, what he may see, and the guard on all that writes."""

import hmac
import re
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from functools import cached_property
from urllib.parse import parse_qsl, urlsplit

from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response

from pbmserv.club.accounts import signin
from pbmserv.club.boards.match import Match, find_match
from pbmserv.club.context import Context
from pbmserv.service import precedence
from pbmserv.service.server import Server
from pbmserv.service.timekeeping import watch
from pbmserv.settings import Settings
from pbmserv.store.tables import Account, Seat
from pbmserv.web.pages import render
from pbmserv.web.responses import respond, root_of

Form = dict[str, str]

COOKIE = "pbmserv"
# Holds the longest text that a mail may have, in any script, once it is percent-encoded.
LARGEST_BODY = 512 * 1024
_NUMBER = re.compile(r"0|[1-9][0-9]{0,8}")
_SIGNED_OUT = "You are not signed in on this device, so nothing was done. Sign in, and try again."
_OTHER_SITE = "That did not come from this site's own page, so nothing was done. Reload it, and try again."


class Visit:
    def __init__(self, context: Context, request: Request) -> None:
        self.context, self.request = context, request
        self.secret = request.cookies.get(COOKIE, "")

    @cached_property
    def account(self) -> Account | None:
        return signin.holder(self.context, "device", self.secret) if self.secret else None

    @property
    def player(self) -> Account:
        """Whoever is signed in. Anyone else is refused."""
        if self.account is None:
            raise HTTPException(403, _SIGNED_OUT)
        return self.account

    @property
    def guard(self) -> str:
        """What each write must repeat. Another site may have a cookie sent, but cannot read this."""
        return hmac.digest(self.secret.encode(), b"guard", "sha256")[:16].hex()

    def find(self, lock: bool = False) -> Match | None:
        """The board in the path. To whoever may not see it, a private one is as one that never was."""
        match = find_match(self.context, number_in(self.request.path_params["board"]), lock)
        if match and match.board.private and not (self.account and match.admits(self.account)):
            return None
        return match

    def match(self, begun: bool = False) -> Match:
        match = self.find()
        if match is None or (begun and match.board.state is None):
            raise HTTPException(404)
        return match

    def seat(self, match: Match) -> Seat | None:
        """The seat that he holds now."""
        seat = match.seat_of(self.account) if self.account else None
        return seat if seat and seat.is_human else None

    def page(self, template: str, status: int = 200, **values: object) -> Response:
        settings, root = self.context.settings, root_of(self.request)
        return respond(render(template, root=root, settings=settings, visit=self, **values), status=status)


@contextmanager
def reading(server: Server, request: Request) -> Iterator[Visit]:
    with server.reading() as context:
        yield Visit(context, request)


def writing(server: Server, request: Request, form: Form, work: Callable[[Visit], Response]) -> Response:
    """Run `work` as one transaction, for a player who is signed in and has sent his page's guard."""
    # Checked before the transaction too, so that a stranger never keeps a writer waiting.
    with reading(server, request) as visit:
        if visit.player and not hmac.compare_digest(form.get("guard", "").encode(), visit.guard.encode()):
            raise HTTPException(403, _OTHER_SITE)
    watch.look(server, "mail")

    def run(context: Context) -> Response:
        signin.renew(context, visit.secret)
        return work(Visit(context, request))

    response = server.transact(run)
    if "set-cookie" not in response.headers:
        set_cookie(response, request, server.settings, visit.secret)
    return response


def set_cookie(response: Response, request: Request, settings: Settings, secret: str) -> None:
    """An empty secret takes the cookie away. It is Lax, so that a link in a mail arrives signed in."""
    url = urlsplit(settings.web_url)
    response.set_cookie(
        COOKIE,
        secret,
        max_age=int(signin.LIFETIMES["device"].total_seconds()) if secret else 0,
        path=url.path or "/",
        secure="https" in (url.scheme, request.url.scheme),
        httponly=True,
        samesite="lax",
    )


def posted(handler: Callable[[Request, Form], Response]) -> Callable[[Request], Awaitable[Response]]:
    """Makes an endpoint of a handler of forms. It refuses what another site has made a browser send."""

    async def endpoint(request: Request) -> Response:
        if _is_from_another_site(request):
            raise HTTPException(403, _OTHER_SITE)
        body = bytearray()
        async for piece in request.stream():
            body += piece
            if len(body) > LARGEST_BODY:
                raise HTTPException(413)
        try:
            form = dict(parse_qsl(body.decode(errors="replace"), max_num_fields=20))
        except ValueError as error:
            raise HTTPException(413) from error
        with precedence.urgent():
            return await run_in_threadpool(handler, request, form)

    return endpoint


def _is_from_another_site(request: Request) -> bool:
    """By the browser's own word. Our forms send the origin `null`, as they send no referrer."""
    if site := request.headers.get("sec-fetch-site"):
        return site not in ("same-origin", "none")
    origin, settings = request.headers.get("origin", "null"), request.app.state.settings
    own_hosts = (request.headers.get("host", "").lower(), urlsplit(settings.web_url).netloc.lower())
    return origin != "null" and origin.rpartition("//")[2].lower() not in filter(None, own_hosts)


def number_in(text: str) -> int:
    if not _NUMBER.fullmatch(text):
        raise HTTPException(404)
    return int(text)


def query_number(request: Request, parameter: str) -> int | None:
    text = request.query_params.get(parameter)
    return None if text is None else number_in(text)
