"""A board's page: its replay and, for whoever holds a seat there, his own cards, orders and press."""

from typing import Any

from starlette.exceptions import HTTPException
from starlette.responses import Response

from pbmserv.club.boards.match import Match
from pbmserv.drawing import svg
from pbmserv.engine.options import spell_options
from pbmserv.reports.board_mail import terms_of
from pbmserv.store.tables import Seat
from pbmserv.web.drafts import composer_of
from pbmserv.web.pages import render
from pbmserv.web.replay import Replay
from pbmserv.web.responses import respond
from pbmserv.web.seat import seat_data
from pbmserv.web.visits import Visit, number_in, query_number


class BoardPage:
    def __init__(self, match: Match, seat: Seat | None = None, seen_by: str = "") -> None:
        self._match, self.seat = match, seat
        self._replay = Replay(match, seat, seen_by)
        self._facts, self._present = self._replay.facts, self._replay.present

    def served(self, visit: Visit, step: int | None) -> Response:
        """The page on the server, at this step or the latest. It fetches others as they are wanted."""
        match, seat, last = self._match, self.seat, self._replay.last
        if step is not None and step > last:
            raise HTTPException(404)
        return visit.page(
            "board.html",
            **self._values(last if step is None else step),
            frames={},
            composer=composer_of(match, seat),
            own=seat_data(visit, match, seat) if seat else None,
            news=self._replay.news() if seat else None,
        )

    def standalone(self) -> str:
        replays = (self._replay, *(Replay(self._match, seen_by=each) for each in self._match.lifted_fogs))
        frames = {
            f"{step}{replay.seen_by}": replay.frame(step)
            for replay in replays
            for step in range(replay.last + 1)
        }
        return render("board.html", **self._values(0), root=None, frames=frames, composer=None, own=None)

    def _values(self, step: int) -> dict[str, Any]:
        view = self._present
        return {
            "game": self._match.game,
            "facts": self._facts,
            "view": view,
            "seat": self.seat,
            "hides_names": self._match.hides_names,
            "terms": terms_of(self._facts, view),
            "scenery": svg.scenery(view.map, view.shows_seas),
            "frame": self._replay.frame(step),
            "number": step,
            "viewers": self._match.lifted_fogs,
            "seen_by": self._replay.seen_by,
            "last": self._replay.last,
        }


def board_page(visit: Visit) -> Response:
    match = visit.find()
    if match is None:
        # It may be private, and the link in its reports must lead somewhere.
        return visit.page("absent.html", 404, board=number_in(visit.request.path_params["board"]))
    if match.board.state is None:
        seated = [match.name_of(seat) for seat in match.board.seats]
        free = match.board.seats_wanted - len(seated)
        facts = match.facts()
        terms = [*spell_options(match.rules.options, match.board.options), *facts.terms]
        return visit.page("table.html", game=match.game, facts=facts, terms=terms, seated=seated, free=free)
    page = BoardPage(match, visit.seat(match), _seen_by(visit))
    return page.served(visit, query_number(visit.request, "turn"))


def board_frame(visit: Visit) -> Response:
    """One step of the replay, for the page's script."""
    match, step = visit.match(begun=True), number_in(visit.request.path_params["turn"])
    replay = Replay(match, visit.seat(match), _seen_by(visit))
    return respond(render("frame.html", frame=replay.frame(step)) if step <= replay.last else None)


def _seen_by(visit: Visit) -> str:
    return visit.request.query_params.get("as", "")
