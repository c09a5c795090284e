"""A board's mail that leaves late gives the players their time back, and tells how the board now stands."""

from collections.abc import Sequence
from datetime import datetime
from itertools import groupby

import msgspec
from msgspec.structs import replace

from pbmserv.club.boards import deadlines
from pbmserv.club.boards.match import Match, find_match
from pbmserv.club.boards.relay_waits import SHORTEST
from pbmserv.club.context import Context
from pbmserv.notices import LateNews, OutboxPayload, Report
from pbmserv.service.held import contained
from pbmserv.store.columns import to_json
from pbmserv.store.tables import Board, OutboxMail


def bring_up_to_date(context: Context, claimed: Sequence[OutboxMail]) -> None:
    late = [mail for mail in claimed if mail.board_id and context.now - mail.queued_at >= SHORTEST]
    # In the order of the boards, so that two workers take their locks alike.
    for number, mails in groupby(sorted(late, key=_board_of), _board_of):
        with contained(context, f"moving the deadline of board {number}"):
            if (match := find_match(context, number)) is None:
                continue
            if match.board.status == "active":
                deadlines.add_relay_wait(match)
            for mail in mails:
                if _has_changed(match.board, mail.queued_at):
                    payload = msgspec.json.decode(mail.dispatch, type=OutboxPayload)
                    mail.dispatch = to_json(_as_of_now(match, payload))


def _board_of(mail: OutboxMail) -> int:
    return mail.board_id or 0


def _has_changed(board: Board, since: datetime) -> bool:
    return any(
        moment and moment > since for moment in (board.deadline_set_at, board.paused_at, board.ended_at)
    )


def _as_of_now(match: Match, payload: OutboxPayload) -> OutboxPayload:
    """A report that is right but for its deadline gets the new one. Any other mail gets the news above it."""
    board, notice, due = match.board, payload.notice, match.due_at
    if isinstance(notice, Report) and notice.board.deadline and due and payload.turn == board.turn:
        return replace(payload, notice=replace(notice, board=replace(notice.board, deadline=due)), late=None)
    return replace(payload, late=LateNews(board.status, board.turn, due))
