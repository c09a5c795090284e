"""Forgets what can no longer matter. `docs/keeping.md` tells what is kept for how long."""

import logging
from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import datetime, timedelta
from functools import partial
from pathlib import Path
from typing import NamedTuple

from sqlalchemy import ColumnElement, delete, exists, func, select, tuple_

from pbmserv.club import tokens
from pbmserv.club.accounts import signin
from pbmserv.club.boards import audit
from pbmserv.club.context import Context
from pbmserv.errors import put_off_if_passing
from pbmserv.service import duplicates, outbox
from pbmserv.service.held import cause_of
from pbmserv.service.server import Server
from pbmserv.store import allowances, site
from pbmserv.store.tables import (
    Absence,
    Account,
    Address,
    Allowance,
    AuditEntry,
    Base,
    Board,
    Offer,
    OutboxMail,
    PageSend,
    Press,
    ReceivedMail,
    Seat,
    Token,
    WebKey,
)

log = logging.getLogger(__name__)

EVERY = timedelta(hours=6)
# Each batch is a transaction, which mail may have to wait for. What a tick leaves, the next one takes up.
ROWS_A_BATCH, BATCHES_A_TICK = 500, 40
# To delete an account, the database searches every table that could name it.
_ACCOUNTS_A_BATCH = 20
_MONTH, _QUARTER, _YEAR = timedelta(days=30), timedelta(days=90), timedelta(days=365)

Rows = ColumnElement[bool]


class _Sweep(NamedTuple):
    table: type[Base]
    rows: Rows
    # What becomes of them, if they are not simply deleted.
    act: Callable[[Context, Rows], None] | None = None


def run_if_due(server: Server, settled: datetime) -> Iterator[None]:
    """Yields after each batch. `settled` is a time that has surely come, though the clock may be ahead."""
    with server.reading() as context:
        now, tidied = context.now, site.moment(context.session, "tidied")
    if tidied and abs(now - tidied) <= EVERY:
        return
    batches_left = BATCHES_A_TICK
    for sweep in _sweeps(now, min(settled, now)):
        try:
            for batch in _batches(server, sweep, batches_left):
                server.transact(partial(_clear, sweep, batch))
                batches_left -= 1
                yield
        except Exception as error:
            put_off_if_passing(error)
            log.error("tidying %s raised %s", sweep.table.__tablename__, cause_of(error))
        if not batches_left:
            return
    _drop_pictures(server.home / "pictures", now - _MONTH)
    server.transact(lambda context: site.set_moment(context.session, "tidied", now))


def _sweeps(shown: datetime, now: datetime) -> Iterator[_Sweep]:
    yield _Sweep(OutboxMail, outbox.has_needless_words(shown), outbox.forget_words)
    yield _Sweep(OutboxMail, outbox.has_expired(now), outbox.drop_expired)
    yield _Sweep(OutboxMail, OutboxMail.finished_at < now - outbox.KEEP_SENT_MAIL)
    yield _Sweep(ReceivedMail, duplicates.is_old(now), duplicates.forget)
    yield _Sweep(Allowance, Allowance.since < now - allowances.LONGEST_WINDOW)
    yield from _of_people(now)
    yield from _of_finished_boards(now)


def _of_people(now: datetime) -> Iterator[_Sweep]:
    for purpose, lifetime in tokens.LIFETIMES.items():
        yield _Sweep(Token, (Token.purpose == purpose) & (Token.issued_at < now - lifetime))
    yield _Sweep(Token, Token.board_id.is_(None) & (Token.issued_at < now - _YEAR))
    for kind, lifetime in signin.LIFETIMES.items():
        yield _Sweep(WebKey, (WebKey.kind == kind) & (WebKey.issued_at < now - lifetime))
    unconfirmed = now - tokens.LIFETIMES["confirm"]
    yield _Sweep(Account, (Account.status == "unconfirmed") & (Account.created_at < unconfirmed))
    yield _Sweep(Address, ~Address.confirmed & (Address.added_at < unconfirmed))
    last_asked = func.coalesce(Offer.asked_at, Offer.created_at)
    yield _Sweep(Offer, (Offer.status != "started") & (last_asked < now - _MONTH))
    yield _Sweep(Account, (Account.status == "invited") & (Account.created_at < now - _MONTH))
    # Days away count against their calendar year, in any zone.
    yield _Sweep(Absence, Absence.last_day < (now - _YEAR - timedelta(days=2)).date())


def _of_finished_boards(now: datetime) -> Iterator[_Sweep]:
    def ended(ago: timedelta, *which: Rows) -> Rows:
        return exists().where(Board.status == "over", Board.ended_at < now - ago, *which)

    # The last report, and whatever followed it, is what people answer with REMATCH or LINK.
    is_spent = (Token.issued_at < Board.ended_at) | (Token.issued_at < now - _YEAR)
    yield _Sweep(Token, ended(_QUARTER, Board.id == Token.board_id, is_spent))
    yield _Sweep(PageSend, ended(_MONTH, Board.id == Seat.board_id, Seat.id == PageSend.seat_id))
    yield _Sweep(AuditEntry, ended(audit.KEPT_AFTER_THE_END, Board.id == AuditEntry.board_id))
    yield _Sweep(Press, ended(_YEAR, Board.id == Press.board_id))
    # Until then friends may go on answering its thread. A season's offer has no board, and stays.
    its_board = func.coalesce(Offer.started_board_id, Offer.board_id)
    yield _Sweep(Offer, (Offer.status == "started") & ended(_YEAR, Board.id == its_board))


def _batches(server: Server, sweep: _Sweep, most: int) -> Iterator[Rows]:
    """The search may be long, so it is a reader's, which delays no mail."""
    key = list(sweep.table.__table__.primary_key)
    size = _ACCOUNTS_A_BATCH if sweep.table is Account else ROWS_A_BATCH
    with server.reading() as context:
        found = context.session.execute(select(*key).where(sweep.rows).limit(most * size)).all()
    for start in range(0, len(found), size):
        batch = found[start : start + size]
        # SQLite may search a whole table for a list of pairs, but not for a list of its first column.
        firsts = key[0].in_({row[0] for row in batch})
        yield firsts if len(key) == 1 else firsts & tuple_(*key).in_(batch)


def _clear(sweep: _Sweep, batch: Rows, context: Context) -> None:
    # Asked again, since a row may have come back into use.
    rows = batch & sweep.rows
    if sweep.act:
        sweep.act(context, rows)
    else:
        context.session.connection().execute(delete(sweep.table).where(rows))


def _drop_pictures(folder: Path, drawn_before: datetime) -> None:
    for file in folder.glob("*.cache"):
        with suppress(OSError):
            if file.stat().st_mtime < drawn_before.timestamp():
                file.unlink()
