"""The front page: a player's own boards, the public ones, the standings and the rules."""

from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Any, NamedTuple

from sqlalchemy import Select, select
from sqlalchemy.orm import selectinload
from starlette.exceptions import HTTPException
from starlette.responses import Response

from pbmserv.club.boards import careers
from pbmserv.club.boards.match import Match
from pbmserv.games import GAMES
from pbmserv.notices import BoardFacts
from pbmserv.store.tables import Board, Seat
from pbmserv.web import season
from pbmserv.web.rulebook import rule_pages
from pbmserv.web.visits import Visit, query_number

BOARDS_A_PAGE = 24
# Of open tables, and of finished boards, until their own list is asked for.
BOARDS_AT_A_GLANCE = 6
MOST_STANDINGS = 50
# Each list is paged by itself, so that none pushes another off the page.
_LISTS = {"running": ("active", "paused"), "open": ("open",), "finished": ("over",)}
_NEVER = datetime.max.replace(tzinfo=UTC)


class Card(NamedTuple):
    facts: BoardFacts
    board: Board
    # What the visitor must do there, if the turn waits for him.
    task: str = ""


class Listing(NamedTuple):
    cards: list[Card]
    # The number below which the list goes on, if it does.
    older: int | None


def front_page(visit: Visit) -> Response:
    """`?list=` gives one list alone, and `?before=` its boards below a number, so no page costs more."""
    before = query_number(visit.request, "before")
    only = visit.request.query_params.get("list", "running" if before else None)
    if only not in (None, *_LISTS):
        raise HTTPException(404)
    own = [] if only else _own_boards(visit)
    return visit.page(
        "front.html",
        games=GAMES,
        your_move=[card for card in own if card.task],
        yours=[card for card in own if not card.task],
        lists={
            name: _listing(
                visit,
                name,
                before,
                BOARDS_A_PAGE if only or name == "running" else BOARDS_AT_A_GLANCE,
                [card.board for card in own],
            )
            for name in ([only] if only else _LISTS)
        },
        is_first=not only,
        standings={name: careers.standings(visit.context, name, MOST_STANDINGS) for name in GAMES},
        rating=careers.rating,
        seasons=season.listing(visit),
        rules=rule_pages(),
    )


def _own_boards(visit: Visit) -> list[Card]:
    """The unfinished boards at which the visitor sits, private ones too, the nearest deadline first."""
    if visit.account is None:
        return []
    his = select(Seat.board_id).where(Seat.account_id == visit.account.id, Seat.vacancy.is_(None))
    matches = _matches(visit, select(Board).where(Board.id.in_(his), Board.status != "over"))
    cards = [Card(match.facts(), match.board, _task(match, visit.seat(match))) for match in matches]
    return sorted(cards, key=lambda card: card.facts.deadline or _NEVER)


def _task(match: Match, seat: Seat | None) -> str:
    if seat is None or match.board.status != "active" or seat.colour not in match.progress.waiting:
        return ""
    if seat.sent_orders and match.progress.simultaneous:
        return "Your orders are in, but you are not ready yet"
    return match.game.narrator.task(match.view(seat))


def _listing(visit: Visit, name: str, before: int | None, most: int, own: Sequence[Board]) -> Listing:
    """A page of a public list, without the boards that stand above it as the visitor's own."""
    query = select(Board).where(~Board.private).limit(most + 1)
    if before:
        query = query.where(Board.id < before)
    # One query a status, since only then does the index give the newest without a sort of them all.
    matches = [
        match for status in _LISTS[name] for match in _matches(visit, query.where(Board.status == status))
    ]
    matches.sort(key=lambda match: -match.board.id)
    older = matches[most - 1].board.id if len(matches) > most else None
    return Listing(
        [Card(each.facts(), each.board) for each in matches[:most] if each.board not in own], older
    )


def _matches(visit: Visit, query: Select[Any]) -> list[Match]:
    boards = visit.context.session.scalars(query.order_by(Board.id.desc()).options(selectinload(Board.seats)))
    return [Match(visit.context, board) for board in boards]
