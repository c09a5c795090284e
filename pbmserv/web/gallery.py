"""The gallery: every map that a new board may choose, drawn, with its codes."""

import re

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from pbmserv.club import maps
from pbmserv.club.context import PlayError
from pbmserv.engine.maps import GameMap, borders
from pbmserv.engine.maps.choosing import NAME, needs_turn_limit
from pbmserv.engine.view import bare_view
from pbmserv.games import MAIN_GAME
from pbmserv.service.pictures import Pictures
from pbmserv.service.server import Server
from pbmserv.web.responses import respond
from pbmserv.web.visits import Visit, query_number, reading

MAPS_A_PAGE = 12


def routes(server: Server, pictures: Pictures) -> list[Route]:
    def gallery(request: Request) -> Response:
        with reading(server, request) as visit:
            every, page = maps.listed_maps(visit.context.session), query_number(request, "page") or 1
            if not (shown := every[(page - 1) * MAPS_A_PAGE :][:MAPS_A_PAGE]):
                raise HTTPException(404)
            return visit.page("gallery.html", maps=shown, page=page, has_more=shown[-1] != every[-1])

    def one_map(request: Request) -> Response:
        with reading(server, request) as visit:
            game_map = _map_in_path(visit)
            return visit.page(
                "map.html",
                name=request.path_params["name"],
                map=game_map,
                borders=len(borders.pairs(game_map.borders)),
                needs_turn_limit=needs_turn_limit(game_map),
                game=MAIN_GAME,
            )

    def picture(request: Request) -> Response:
        with reading(server, request) as visit:
            view = bare_view(_map_in_path(visit).name)
        return respond(pictures.of(view, {}, None), "image/png")

    return [Route("/maps", gallery), Route("/maps/{name}.png", picture), Route("/maps/{name}", one_map)]


def _map_in_path(visit: Visit) -> GameMap:
    """Only by its present name, so that a map which was removed is gone from here."""
    if not re.fullmatch(NAME, name := visit.request.path_params["name"]):
        raise HTTPException(404)
    try:
        return maps.named(visit.context.session, name)
    except PlayError as error:
        raise HTTPException(404) from error
