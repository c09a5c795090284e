"""A board's page: its replay and, for whoever holds a seat there, his own cards, orders and press."""

from typing import Any

import msgspec
from starlette.exceptions import HTTPException
from starlette.responses import Response

from pbmserv.club.boards.match import Match
from pbmserv.drawing import svg
from pbmserv.drawing.atlas import load_atlas
from pbmserv.engine.maps import load_map
from pbmserv.reports.board_mail import terms_of
from pbmserv.store.tables import Seat
from pbmserv.web.pages import render
from pbmserv.web.replay import Replay
from pbmserv.web.seat import seat_data
from pbmserv.web.visits import Visit, number_in, query_number


class BoardPage:
    def __init__(self, match: Match, seat: Seat | None = None) -> None:
        self._match, self.seat = match, seat
        self._replay = Replay(match, seat)
        self._facts, self._present = self._replay.facts, self._replay.present

    def served(self, visit: Visit, step: int | None) -> Response:
        """The page on the server, at this step or the latest. It fetches others as they are wanted."""
        match, seat, last = self._match, self.seat, self._replay.last
        if step is not None and not 0 < step <= last:
            raise HTTPException(404)
        return visit.page(
            "board.html",
            **self._values(last if step is None else step),
            frames={},
            composer=self._composer(),
            own=seat_data(visit, match, seat) if seat else None,
        )

    def standalone(self) -> str:
        frames = {step: self._replay.frame(step) for step in range(1, self._replay.last + 1)}
        return render("board.html", **self._values(1), root=None, frames=frames, composer=None, own=None)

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
            "last": self._replay.last,
        }

    def _composer(self) -> dict[str, object] | None:
        """All that static/composer.js needs, for the seats whose turn it is."""
        match, view, facts = self._match, self._present, self._facts
        seats = [each for each in facts.names if each in view.progress.acting and each not in facts.bots]
        if facts.status == "over" or not seats:
            return None
        atlas, game_map, arrows = load_atlas(view.map), load_map(view.map), svg.border_arrows(view.map)
        forms = match.game.forms(view)
        return {
            **msgspec.to_builtins(forms),
            "words": [(str(order), meaning) for order, meaning in forms.words],
            "seats": {colour: facts.names[colour] for colour in seats},
            "subjects": {colour: self._subject(colour) for colour in seats},
            "address": match.context.settings.address,
            "simultaneous": view.progress.simultaneous,
            "due": view.due,
            "board": {code: (held.owner, held.armies) for code, held in view.board.items()},
            "lands": {
                code: {"name": land.name, "at": atlas.territories[code].anchor, "routes": arrows[code]}
                for code, land in game_map.territories.items()
            },
        }

    def _subject(self, colour: str) -> str:
        facts = self._facts
        user = "USER" if self._match.hides_names else facts.names[colour]
        return f"{facts.game} move {facts.number} {user} PASSWORD #{self._match.board.turn}"


def board_page(visit: Visit) -> Response:
    match = visit.find()
    if match is None:
        # It may be private, and the link in its reports must lead somewhere.
        return visit.page("absent.html", 404, board=number_in(visit.request.path_params["board"]))
    if match.board.state is None:
        seated = [match.name_of(seat) for seat in match.board.seats]
        free = match.board.seats_wanted - len(seated)
        return visit.page("table.html", game=match.game, facts=match.facts(), seated=seated, free=free)
    return BoardPage(match, visit.seat(match)).served(visit, query_number(visit.request, "turn"))
