"""A board's mail that leaves late gives the players their time back, and tells the deadline as it now is."""

from collections.abc import Sequence
from datetime import datetime
from itertools import groupby

import msgspec
from msgspec.structs import replace

from pbmserv.club.boards import deadlines
from pbmserv.club.boards.match import Match, find_match
from pbmserv.club.context import Context
from pbmserv.notices import OutboxPayload, Report
from pbmserv.service.held import contained
from pbmserv.store.columns import to_json
from pbmserv.store.tables import OutboxMail


def bring_up_to_date(context: Context, claimed: Sequence[OutboxMail]) -> None:
    late = [mail for mail in claimed if mail.board_id and deadlines.relay_wait(mail, context.now)]
    # In the order of the boards, so that two workers take their locks alike.
    for number, mails in groupby(sorted(late, key=_board_of), _board_of):
        with contained(context, f"moving the deadline of board {number}"):
            if (match := find_match(context, number)) and match.board.status == "active":
                deadlines.add_relay_wait(match)
                for mail in mails:
                    _tell_deadline(match, mail)


def _board_of(mail: OutboxMail) -> int:
    return mail.board_id or 0


def _tell_deadline(match: Match, mail: OutboxMail) -> None:
    board, payload = match.board, msgspec.json.decode(mail.dispatch, type=OutboxPayload)
    has_moved = board.deadline_set_at is not None and board.deadline_set_at > mail.queued_at
    if has_moved and payload.turn == board.turn:
        mail.dispatch = to_json(_with_deadline(payload, match.due_at))


def _with_deadline(payload: OutboxPayload, due: datetime | None) -> OutboxPayload:
    notice = payload.notice
    if isinstance(notice, Report) and notice.board.deadline and not notice.hypothetical:
        return replace(payload, notice=replace(notice, board=replace(notice.board, deadline=due)))
    return replace(payload, moved_deadline=due)
