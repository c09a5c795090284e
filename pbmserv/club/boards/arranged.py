"""Marks the seasons and ladders that a board has given work, so that a tick need look at no others."""

from sqlalchemy import update
from sqlalchemy.orm import Session

from pbmserv.store import site
from pbmserv.store.tables import Board, Rung, Score


def gives_work(board: Board) -> bool:
    """Whether a board that no person dealt has ended, or has a free seat."""
    return bool(board.arranged_by) and (board.status == "over" or any(seat.vacancy for seat in board.seats))


def mark(session: Session, board: Board) -> None:
    if board.arranged_by == "season" and gives_work(board):
        session.execute(update(Score).filter_by(board_id=board.id, is_marked=False).values(is_marked=True))
    elif board.arranged_by == "ladder" and board.status == "over":
        # Or a pairing that still saw this game going on could undo it.
        site.take_turns(session)
        theirs = Rung.account_id.in_({seat.account_id for seat in board.seats}) & (Rung.game == board.game)
        session.execute(update(Rung).where(theirs).values(is_waiting=True))
