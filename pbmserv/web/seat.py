"""A seat's own routes: what it knows, as JSON, and the orders and press that it sends."""

from collections.abc import Callable
from functools import partial
from typing import Any

import msgspec
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from pbmserv.club import kept_press
from pbmserv.club.boards import plans
from pbmserv.club.boards.match import Match
from pbmserv.engine.fog import known_board
from pbmserv.engine.teams import mates_of
from pbmserv.service import page_sends
from pbmserv.service.page_sends import Answer, Stamp
from pbmserv.service.server import Server
from pbmserv.store.tables import Seat
from pbmserv.web import receipts
from pbmserv.web.responses import respond_json
from pbmserv.web.visits import Form, Visit, posted, reading, writing

_NO_SEAT = "You are not signed in to a seat at this board, so nothing was done."
_NO_STAMP = "The form needs the `stamp` of the seat's page. Reload the page, and try again."


def routes(server: Server) -> list[Route]:
    return [
        Route("/boards/{board}/seat.json", partial(_show, server)),
        Route("/boards/{board}/send", posted(partial(_send_orders, server)), methods=["POST"]),
        Route("/boards/{board}/press", posted(partial(_send_press, server)), methods=["POST"]),
    ]


def seat_data(visit: Visit, match: Match, seat: Seat) -> dict[str, Any]:
    """All that the seat's holder may know. Players are named as in the public record."""
    view, facts, spell = match.view(seat), match.facts(), match.game.notation.spell
    names = facts.names
    standing = match.rules.standing_orders(match.state, seat.colour)
    data = {
        "game": facts.game,
        "number": facts.number,
        "status": facts.status,
        "turn": view.progress.turn,
        "phase": view.progress.phase,
        "deadline": facts.deadline,
        "seat": seat.colour,
        "mates": mates_of(view.progress.teams, seat.colour),
        "names": names,
        "waiting": [names[colour] for colour in facts.waiting],
        "board": known_board(view, names),
        "due": {names[colour]: count for colour, count in view.due.items()},
        "hand": view.hand,
        "orders": [spell(order, names) for order in standing],
        "plans": plans.as_told(seat),
        "press": [
            {
                "at": each.sent_at,
                "turn": each.turn,
                "from": each.author,
                "to": each.recipients,
                "text": each.text,
            }
            for each in kept_press.of(match, visit.player)
        ],
        "view": view,
        "stamp": str(page_sends.stamp_of(match, seat)),
        "guard": visit.guard,
    }
    plain: dict[str, Any] = msgspec.to_builtins(data, str_keys=True)
    return plain


def _show(server: Server, request: Request) -> Response:
    with reading(server, request) as visit:
        return respond_json(seat_data(visit, *_own_seat(visit)))


def _send_orders(server: Server, request: Request, form: Form) -> Response:
    send = partial(page_sends.send_orders, server, text=form.get("orders", ""))
    return _send(server, request, form, send)


def _send_press(server: Server, request: Request, form: Form) -> Response:
    send = partial(page_sends.send_press, to=form.get("to", "").split(), text=form.get("text", ""))
    return _send(server, request, form, send)


def _send(
    server: Server, request: Request, form: Form, send: Callable[[Match, Seat, Stamp], Answer]
) -> Response:
    def work(visit: Visit) -> Response:
        match, seat = _own_seat(visit, lock=True)
        try:
            stamp = Stamp.read(form.get("stamp", ""))
        except ValueError as error:
            raise HTTPException(400, _NO_STAMP) from error
        answer = send(match, seat, stamp)
        # He may just have resigned.
        now = seat_data(visit, match, seat) if visit.seat(match) else None
        return respond_json(receipts.told(answer) | {"seat": now}, 409 if answer.status == "stale" else 200)

    return writing(server, request, form, work)


def _own_seat(visit: Visit, lock: bool = False) -> tuple[Match, Seat]:
    """The refusal is the same whether there is such a board or not."""
    match = visit.find(lock)
    seat = visit.seat(match) if match and match.board.state else None
    if match is None or seat is None:
        raise HTTPException(403, _NO_SEAT)
    return match, seat
