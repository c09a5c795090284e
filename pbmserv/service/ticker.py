"""Runs the reminders and deadlines that are due, each in a transaction of its own."""

import logging
from collections.abc import Callable, Iterator, Sequence
from datetime import datetime
from functools import partial

from msgspec import Struct
from sqlalchemy import select

from pbmserv.club.boards import clock, deadlines, turns
from pbmserv.club.boards.announcements import announce
from pbmserv.club.boards.match import Match, find_match
from pbmserv.club.context import Context
from pbmserv.club.invitations import starting
from pbmserv.errors import put_off_if_passing
from pbmserv.prose.words import counted, listed
from pbmserv.service import arranging, tidying
from pbmserv.service.held import alert_operator, cause_of, contained
from pbmserv.service.server import Server
from pbmserv.service.timekeeping import watch
from pbmserv.service.timekeeping.judging import Role
from pbmserv.store import site
from pbmserv.store.tables import Board

log = logging.getLogger(__name__)

# Mail is sent between batches, so that a flood of reports does not hold up the answers to new mail.
BOARDS_A_BATCH = 8
_UNTOLD = "untold_pauses"


class _Untold(Struct, frozen=True):
    """Boards that a fault paused while the operator had had all his alerts. A stored format."""

    boards: tuple[int, ...] = ()


def run_due(server: Server, role: Role = "tick") -> Iterator[int]:
    """Run what is due at every board, in batches. Yields after each the number of boards in it."""
    record = watch.look(server, role)
    if record.outage:
        if not watch.make_up_for(server, record.outage):
            return
        yield 0
    with server.reading() as context:
        horizon = _horizon(context)
        due = clock.boards_due(context.session, horizon) if horizon else []
        # The time to answer an invitation is a lifetime like its token's.
        answered_by = (horizon or context.now) - context.excused
        offers_due = starting.due(context.session, answered_by) if horizon else []
    for start in range(0, len(due), BOARDS_A_BATCH):
        batch = due[start : start + BOARDS_A_BATCH]
        for number in batch:
            _run_board(server, number, partial(clock.run_due, horizon=horizon or context.now), horizon)
        yield len(batch)
    for number in offers_due:
        server.transact(partial(_run_offer, number, answered_by))
        yield 0
    with server.reading() as context:
        jobs = [*arranging.due(context), *([_tell_of_pauses] if _untold(context) else [])]
    for job in jobs:
        server.transact(job)
        yield 0
    for _ in tidying.run_if_due(server, record.settled):
        yield 0


def run_bots(server: Server) -> Iterator[None]:
    """Run the turns that wait only for bots to think, and yield after each. Their deadlines play no part."""
    with server.reading() as context:
        waiting = context.session.scalars(select(Board.id).filter_by(waits_for_bots=True)).all()
    for number in waiting:
        _run_board(server, number, _run_after_all)
        yield


def _run_after_all(match: Match) -> None:
    match.board.waits_for_bots = False
    turns.run_if_ready(match)


def _horizon(context: Context) -> datetime | None:
    """The time up to which all mail has been read."""
    if not context.settings.imap.host:
        return context.now
    began = site.moment(context.session, "mailbox_read")
    # A pass in the future is left by `--now`, and proves nothing about today's mail.
    return began if began and began <= context.now else None


def _run_board(
    server: Server, number: int, act: Callable[[Match], None], due_by: datetime | None = None
) -> None:
    def run(context: Context) -> int | None:
        if due_by and not clock.claim(context.session, number, due_by):
            return None
        if match := find_match(context, number):
            act(match)
        return len(context.queued)

    try:
        if (queued := server.transact(run)) is not None:
            log.info("board %d fell due; mails queued: %d", number, queued)
    except Exception as error:
        put_off_if_passing(error)
        log.error("board %d is paused: %s", number, cause_of(error))
        server.transact(partial(_pause_broken, number, cause_of(error)))


def _run_offer(number: int, horizon: datetime, context: Context) -> None:
    with contained(context, f"running offer {number}"):
        starting.run_due(context, number, horizon)
    starting.set_aside_if_still_due(context, number, horizon)


def _pause_broken(number: int, cause: str, context: Context) -> None:
    """Pause a board that raised, and tell of it. It uses the bare row, as the board may be unreadable."""
    board = context.session.get(Board, number, with_for_update=True)
    if board is None:
        return
    board.waits_for_bots = False
    if board.status != "active":
        return
    board.status, board.paused_at = "paused", context.now
    context.locked[number] = board
    with contained(context, f"putting off board {number}"):
        deadlines.give_time_to_send_again(Match(context, board))
    with contained(context, f"telling board {number} of its pause"):
        text = (
            "The server hit a fault of its own on this turn, and has paused the board. All orders are kept."
        )
        announce(Match(context, board), "The board is paused", text)
    text = f"The turn of board {number} raised {cause}. {_how_to_resume([board])}"
    if not alert_operator(context, "A board is paused", text):
        site.take_turns(context.session)
        site.set_record(context.session, _UNTOLD, _Untold((*_untold(context), number)))


def _tell_of_pauses(context: Context) -> None:
    """One mail for them all, once there is room: nothing else would ever start these boards again."""
    site.take_turns(context.session)
    paused = select(Board).where(Board.id.in_(_untold(context)), Board.status == "paused")
    if boards := context.session.scalars(paused.order_by(Board.id)).unique().all():
        text = f"Faults have paused {counted(len(boards), 'more board')}, and the log has their causes."
        if not alert_operator(context, "More boards are paused", f"{text} {_how_to_resume(boards)}"):
            return
    site.set_record(context.session, _UNTOLD, _Untold())


def _untold(context: Context) -> tuple[int, ...]:
    return (site.record(context.session, _UNTOLD, _Untold) or _Untold()).boards


def _how_to_resume(boards: Sequence[Board]) -> str:
    commands = listed(f'"{board.game} master {board.id} resume"' for board in boards)
    return f"Once the cause is mended, an admin mails {commands}."
