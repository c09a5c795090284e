"""The routes that mail a link, trade it for a cookie, and sign out."""

from functools import partial

from starlette.background import BackgroundTask
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from pbmserv.club import links
from pbmserv.club.accounts import members, signin
from pbmserv.club.boards.match import Match, find_match
from pbmserv.club.context import Context
from pbmserv.mail.addresses import addresses_in
from pbmserv.mail.text import clean_text
from pbmserv.service.server import Server
from pbmserv.service.timekeeping import watch
from pbmserv.store.tables import Account
from pbmserv.web.responses import redirect
from pbmserv.web.visits import (
    COOKIE,
    Form,
    Visit,
    number_in,
    posted,
    query_number,
    reading,
    set_cookie,
    writing,
)

_LONGEST_WHO = 320


def routes(server: Server) -> list[Route]:
    return [
        Route("/signin", partial(_offer, server)),
        Route("/signin", posted(partial(_ask, server)), methods=["POST"]),
        Route("/signin/{token}", partial(_button, server)),
        Route("/signin/{token}", posted(partial(_sign_in, server)), methods=["POST"]),
        Route("/signout", posted(partial(_sign_out, server)), methods=["POST"]),
    ]


def _offer(server: Server, request: Request) -> Response:
    with reading(server, request) as visit:
        stage = "asked" if "asked" in request.query_params else "offer"
        return visit.page("signin.html", stage=stage, board=query_number(request, "board"))


def _ask(server: Server, request: Request, form: Form) -> Response:
    """The answer leaves before anything is looked up, so neither its words nor its timing tell a thing."""
    if not server.settings.web_url:
        raise HTTPException(404)
    number = number_in(form.get("board", "0"))
    response = redirect(request, f"signin?asked&board={number}" if number else "signin?asked")
    response.background = BackgroundTask(_mail_links, server, number, form)
    return response


def _mail_links(server: Server, number: int, form: Form) -> None:
    def mail(context: Context) -> None:
        match = find_match(context, number, lock=False)
        for account in _meant(context, match, form):
            links.mail_for_visitor(context, account, match)

    with server.reading() as context:
        is_anybody = bool(_meant(context, find_match(context, number, lock=False), form))
    if is_anybody:
        watch.look(server, "mail")
        server.transact(mail)


def _meant(context: Context, match: Match | None, form: Form) -> list[Account]:
    """The holder of the seat of a form's `colour`, or else whoever has its `who` as userid or address."""
    if colour := form.get("colour"):
        return [seat.account for seat in match.people_among((colour,)) if seat.account] if match else []
    who = clean_text(form.get("who", "")[:_LONGEST_WHO]).strip()
    if "@" in who:
        return [
            account for address in addresses_in(who)[:1] for account in members.at_address(context, address)
        ]
    return list(filter(None, [members.find(context, who)]))


def _button(server: Server, request: Request) -> Response:
    """Mail scanners fetch every link, and run its scripts. So this only shows a button."""
    with reading(server, request) as visit:
        if account := signin.holder(visit.context, "link", request.path_params["token"]):
            return visit.page("signin.html", stage="button", name=account.name)
        return visit.page("signin.html", 410, stage="spent", board=None)


def _sign_in(server: Server, request: Request, form: Form) -> Response:
    def trade(context: Context) -> signin.Opened | None:
        if opened := signin.use_link(context, token):
            signin.sign_out(context, request.cookies.get(COOKIE, ""))
        return opened

    token = request.path_params["token"]
    with server.reading() as context:
        is_good = signin.holder(context, "link", token) is not None
    opened = server.transact(trade) if is_good else None
    if opened is None:
        return _button(server, request)
    response = redirect(request, f"boards/{opened.board_id}" if opened.board_id else "")
    set_cookie(response, request, server.settings, opened.secret)
    return response


def _sign_out(server: Server, request: Request, form: Form) -> Response:
    def sign_out(visit: Visit) -> Response:
        if "everywhere" in form:
            signin.sign_out_everywhere(visit.context, visit.player)
        else:
            signin.sign_out(visit.context, visit.secret)
        response = redirect(request, "")
        set_cookie(response, request, server.settings, "")
        return response

    return writing(server, request, form, sign_out)
