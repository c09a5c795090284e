"""A board as JSON for anyone: its record once the game is over, and until then what is public."""

from pbmserv.club.boards.match import Match
from pbmserv.club.records import publishing, record
from pbmserv.engine.fog import known_board
from pbmserv.store.columns import to_json


def public_record(match: Match) -> str:
    return publishing.public_json(match) if match.board.status == "over" else to_json(_while_running(match))


def _position(match: Match) -> dict[str, object]:
    if match.board.state is None:
        return {"turn": 0, "phase": None, "board": {}, "due": {}}
    view, names = match.view(None), match.names
    return {
        "turn": view.progress.turn,
        "phase": view.progress.phase,
        "board": known_board(view, names),
        "due": {names[colour]: count for colour, count in view.due.items()},
    }


def _while_running(match: Match) -> dict[str, object]:
    """What is public of a board that is not over, with the record's own names and forms."""
    board, facts = match.board, match.facts()
    seats = [match.seat_called(colour) for colour in facts.names] or board.seats
    return {
        "format": record.FORMAT,
        "game": board.game,
        "number": board.id,
        "status": board.status,
        **_position(match),
        "deadline": facts.deadline,
        "winners": (),
        "seats": [
            record.SeatRecord(
                seat.colour, match.name_of(seat), not seat.account, seat.vacancy, (), seat.strong_bot
            )
            for seat in seats
        ],
        "seats_wanted": board.seats_wanted,
        "options": board.options,
        "settings": match.settings,
        "master": facts.master,
        "rated": board.rated,
        "created_at": board.created_at,
        "seed_hash": facts.seed_hash,
    }
