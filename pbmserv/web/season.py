"""A season's page, and its table as JSON."""

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from pbmserv.club.seasons import finding, scoring, terms, wording
from pbmserv.club.seasons.table import table_of
from pbmserv.games import GAMES
from pbmserv.service.server import Server
from pbmserv.store.tables import Account, Season
from pbmserv.web.responses import respond_json
from pbmserv.web.visits import Visit, reading


def routes(server: Server) -> list[Route]:
    def record(request: Request) -> Response:
        with reading(server, request) as visit:
            return respond_json(table_of(visit.context, _season(visit)))

    def page(request: Request) -> Response:
        with reading(server, request) as visit:
            season = _season(visit)
            table = table_of(visit.context, season)
            return visit.page(
                "season.html",
                season=table,
                game=GAMES[table.game],
                state=wording.state_of(season, table.winner),
                shape=terms.format_of(season.offer),
                figure=wording.figure,
                scoring=scoring.HOW_POINTS_ARE_WON,
            )

    return [Route("/seasons/{name}.json", record), Route("/seasons/{name}", page)]


def listing(visit: Visit) -> dict[str, str]:
    """The latest seasons by name, and how each stands."""
    return {
        each.name: wording.state_of(each) for each in finding.latest(visit.context, _readers(visit), most=8)
    }


def _season(visit: Visit) -> Season:
    season = finding.named(visit.context, visit.request.path_params["name"].lower(), _readers(visit))
    if season is None:
        raise HTTPException(404)
    return season


def _readers(visit: Visit) -> list[Account]:
    return [visit.account] if visit.account else []
