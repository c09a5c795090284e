"""A player's own page: his zone, his days away, and signing out."""

from collections.abc import Callable
from datetime import date
from functools import cache, partial
from zoneinfo import available_timezones

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from pbmserv.club import zones
from pbmserv.club.accounts import absences
from pbmserv.club.boards import deadlines
from pbmserv.club.context import PlayError
from pbmserv.mail.text import clean_text
from pbmserv.service.server import Server
from pbmserv.web.responses import redirect
from pbmserv.web.visits import Form, Visit, posted, reading, writing

_LONGEST_FIELD = 100


def routes(server: Server) -> list[Route]:
    return [
        Route("/account", partial(_show, server)),
        Route("/account", posted(partial(_change, server)), methods=["POST"]),
    ]


def _show(server: Server, request: Request) -> Response:
    with reading(server, request) as visit:
        if visit.account is None:
            return redirect(request, "signin")
        return _page(visit, request.query_params.get("done", ""))


def _change(server: Server, request: Request, form: Form) -> Response:
    def work(visit: Visit) -> Response:
        if (action := form.get("action", "")) not in _ACTIONS:
            raise HTTPException(400)
        fields = {name: clean_text(value[:_LONGEST_FIELD]).strip() for name, value in form.items()}
        try:
            _ACTIONS[action](visit, fields)
        except ValueError as error:
            return _page(visit, action, fields, str(PlayError.from_clause(error)))
        except PlayError as error:
            return _page(visit, action, fields, str(error))
        return redirect(request, f"account?done={action}")

    return writing(server, request, form, work)


def _page(visit: Visit, action: str, typed: Form | None = None, problem: str = "") -> Response:
    context, account = visit.context, visit.player
    today = absences.today(context, account)
    return visit.page(
        "account.html",
        400 if problem else 200,
        action=action,
        typed=typed or {},
        problem=problem,
        now=context.now,
        today=today,
        trips=[trip for trip in absences.of(context, account) if trip.last_day >= today],
        days_a_year=absences.DAYS_A_YEAR,
        zones=_zone_names(),
    )


@cache
def _zone_names() -> list[str]:
    return sorted(name for name in available_timezones() if "/" in name and not name.startswith("Etc/"))


def _set_zone(visit: Visit, form: Form) -> None:
    visit.player.zone, visit.player.has_chosen_zone = zones.read_zone(form.get("zone", "")), True


def _book(visit: Visit, form: Form) -> None:
    first = form.get("first", "")
    try:
        days = date.fromisoformat(first), date.fromisoformat(form.get("last") or first)
    except ValueError as error:
        raise PlayError("Pick the days, or write each like 2027-07-31.") from error
    absences.book(visit.context, visit.player, *days)


def _cancel(visit: Visit, form: Form) -> None:
    first = date.fromisoformat(form["first"]) if form.get("first") else None
    absences.cancel(visit.context, visit.player, deadlines.running_for(visit.context, visit.player), first)


_ACTIONS: dict[str, Callable[[Visit, Form], None]] = {"zone": _set_zone, "away": _book, "cancel": _cancel}
