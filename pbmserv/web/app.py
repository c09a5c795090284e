"""The application: the routes that anyone may read, and the pages for errors."""

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.middleware.gzip import GZipMiddleware
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.routing import Route

from pbmserv.errors import TryAgainError
from pbmserv.service.pictures import Pictures
from pbmserv.service.server import Server
from pbmserv.web import account, drafts, gallery, health, season, seat, signin
from pbmserv.web.board import board_frame, board_page
from pbmserv.web.front import front_page
from pbmserv.web.pages import render
from pbmserv.web.public_record import public_record
from pbmserv.web.queueing import PageQueue
from pbmserv.web.responses import respond, respond_json, root_of
from pbmserv.web.rulebook import rule_pages
from pbmserv.web.visits import reading

_ERRORS = {
    404: "There is no such page.",
    405: "This address does not take that kind of request.",
    413: "That is far more than this page takes, so nothing was done.",
    503: "The server is busy, and nothing was done. Try again in a minute.",
}


def make_app(server: Server) -> Starlette:
    pictures = Pictures(server.home / "pictures")
    site = _Site(server, pictures)
    routes = [
        Route("/", site.front),
        Route("/boards/{board}.json", site.record),
        Route("/boards/{board}.png", site.picture),
        Route("/boards/{board}", site.board),
        Route("/boards/{board}/turns/{turn}", site.frame),
        Route("/rules/{page}", site.rules),
        *gallery.routes(server, pictures),
        *season.routes(server),
        *seat.routes(server),
        *drafts.routes(server),
        *signin.routes(server),
        *account.routes(server),
        *health.routes(server),
    ]
    app = Starlette(
        routes=routes,
        middleware=[Middleware(PageQueue), Middleware(GZipMiddleware, compresslevel=5)],
        exception_handlers=dict.fromkeys((HTTPException, TryAgainError, ClientDisconnect), _error),
    )
    app.state.settings = server.settings
    return app


class _Site:
    def __init__(self, server: Server, pictures: Pictures) -> None:
        self._server, self._pictures = server, pictures

    def front(self, request: Request) -> Response:
        with reading(self._server, request) as visit:
            return front_page(visit)

    def board(self, request: Request) -> Response:
        with reading(self._server, request) as visit:
            return board_page(visit)

    def frame(self, request: Request) -> Response:
        with reading(self._server, request) as visit:
            return board_frame(visit)

    def record(self, request: Request) -> Response:
        with reading(self._server, request) as visit:
            return respond(public_record(visit.match()), "application/json")

    def picture(self, request: Request) -> Response:
        with reading(self._server, request) as visit:
            match = visit.match(begun=True)
            subject = match.view(visit.seat(match)), match.names, match.board.id
        return respond(self._pictures.of(*subject), "image/png")

    def rules(self, request: Request) -> Response:
        pages, name = rule_pages(), request.path_params["page"]
        if name not in pages:
            raise HTTPException(404)
        with reading(self._server, request) as visit:
            return visit.page("rules.html", rules=pages, name=name)


def _error(request: Request, error: Exception) -> Response:
    """A page that says why, or JSON for a script that asks for it. It does not use the database."""
    status, detail = (error.status_code, error.detail) if isinstance(error, HTTPException) else (503, "")
    reason = _ERRORS.get(status, detail)
    if "application/json" in request.headers.get("accept", ""):
        response = respond_json({"status": "failed", "message": reason}, status)
    else:
        response = respond(render("error.html", root=root_of(request), reason=reason), status=status)
    response.headers.update(getattr(error, "headers", None) or {})
    return response
