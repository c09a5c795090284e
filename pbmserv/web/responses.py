"""Responses, with the headers that keep a page to its reader."""

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response

from pbmserv.store.columns import to_json
from pbmserv.web.pages import content_policy

_HEADERS = {
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    # Nearly every address shows a player more than it shows the public.
    "Cache-Control": "no-store",
}


def respond(content: str | bytes | None, media_type: str = "text/html", status: int = 200) -> Response:
    """With no content, the page is not found."""
    if content is None:
        raise HTTPException(404)
    # A browser shows a picture in a page of its own making, which the pages' policy would break.
    policy = content_policy() + "; " if media_type == "text/html" else ""
    headers = _HEADERS | {"Content-Security-Policy": policy + "frame-ancestors 'none'"}
    return Response(content, status, headers, media_type)


def respond_json(value: object, status: int = 200) -> Response:
    return respond(to_json(value), "application/json", status)


def redirect(request: Request, path: str) -> Response:
    """On to a path below the front page."""
    return Response(status_code=303, headers=_HEADERS | {"Location": root_of(request) + path})


def root_of(request: Request) -> str:
    """The way to the front page. It is relative, since a proxy may serve the site under any path."""
    depth: int = request.scope["path"].count("/") - 1
    return "../" * depth or "./"
