"""Keeps what became of each seat's mails and deadlines. `pbmserv.club.master.auditing` tells it."""

import re
from collections.abc import Iterator, Mapping, Sequence
from datetime import timedelta
from itertools import islice
from typing import Any, Literal, NamedTuple

import msgspec
from msgspec import Struct
from sqlalchemy import insert, select

from pbmserv.club.boards.match import Match
from pbmserv.engine.notation.cleaning import shortened
from pbmserv.engine.notation.framing.framed import TOO_FAR
from pbmserv.engine.script import Refused, Script
from pbmserv.notices import ReceiptEffect
from pbmserv.store.prepared import Statement
from pbmserv.store.tables import AuditEntry, Seat

Outcome = Literal[
    # Mails that were read for their orders. talk: only press, votes or SHOW.  older: overtaken.
    "taken", "partly taken", "refused", "no orders", "talk", "older", "not now",
    # Mails whose orders were not read.
    "other turn", "other address", "not vouched", "wrong login", "no answer", "press", "unreadable", "fault",
    # Deadlines. A rollback forgives one that was missed.
    "missed", "forgiven",
]  # fmt: skip
MOST_LINES_KEPT = 60
KEPT_AFTER_THE_END = timedelta(days=90)
_NO_TRY_AT_ORDERS = ("talk", "missed", "forgiven")
# A refused line with one of these words may tell of a hand, or of standing orders.
_SECRET = re.compile(r"\b(?:cards?|trade|cash|sets?|standing|retreat|dice|losses|defend)", re.IGNORECASE)
_ADD = Statement(insert(AuditEntry))


class Details(Struct, frozen=True, omit_defaults=True):
    """What is kept of a mail: its order lines, and never its press or chatter. A stored format."""

    read: tuple[str, ...] = ()
    # Each line with its reason.
    refused: tuple[tuple[str, str], ...] = ()
    # Lines that stay secret after the turn: plans, standing orders and refused cards.
    secret_read: tuple[str, ...] = ()
    secret_refused: tuple[tuple[str, str], ...] = ()
    # The turn that a mail was for, if not the open one.
    for_turn: int = 0
    by_page: bool = False


class Orders(NamedTuple):
    """A mail's order lines: those for the open turn, and those for later turns."""

    given: Script[Any]
    refused: Sequence[Refused]
    ahead: Mapping[int, Script[Any]]
    refused_ahead: Mapping[int, Sequence[Refused]]


_NO_DETAILS = Details()


def record(match: Match, seat: Seat, outcome: Outcome, details: Details = _NO_DETAILS) -> None:
    board = match.board
    if board.status in ("active", "paused") and seat.account_id is not None:
        row = {"board_id": board.id, "turn": board.turn, "opening": board.opening, "at": match.context.now}
        row |= {"account_id": seat.account_id, "colour": seat.colour, "outcome": outcome}
        _ADD.run(match.context.session, row | {"details": msgspec.to_builtins(details)})


def record_orders(match: Match, seat: Seat, orders: Orders, effect: ReceiptEffect, by_page: bool) -> None:
    is_refused = {(line.number, line.text) for line in orders.refused}
    timeless = {line.number for line in orders.given.lines if match.rules.is_timeless(line.order)}

    def read(is_secret: bool) -> Iterator[str]:
        for line in orders.given.lines:
            if (line.number, line.text) not in is_refused and (line.number in timeless) == is_secret:
                yield match.game.notation.spell(line.order, {})
        for ahead, script in orders.ahead.items() if is_secret else ():
            yield from (f"turn {match.board.turn + ahead}: {shortened(line.text)}" for line in script.lines)

    def refused(is_secret: bool) -> Iterator[tuple[str, str]]:
        lines = [
            line
            for line in orders.refused
            if is_secret == bool(line.number in timeless or line.code == TOO_FAR or _SECRET.search(line.text))
        ]
        lines += [line for each in orders.refused_ahead.values() for line in each if is_secret]
        return ((shortened(line.text), line.reason) for line in lines)

    has_refused = bool(orders.refused or orders.refused_ahead)
    outcome: Outcome = "partly taken" if has_refused else "taken"
    if effect in ("nothing", "older"):
        outcome = "older" if effect == "older" else "refused" if has_refused else "no orders"
    kept = Details(
        read=tuple(islice(read(False), MOST_LINES_KEPT)),
        refused=tuple(islice(refused(False), MOST_LINES_KEPT)),
        secret_read=tuple(islice(read(True), MOST_LINES_KEPT)),
        secret_refused=tuple(islice(refused(True), MOST_LINES_KEPT)),
        by_page=by_page,
    )
    record(match, seat, outcome, kept)


def entries(match: Match, first_turn: int, last_turn: int = 2**31 - 1) -> list[AuditEntry]:
    query = select(AuditEntry).filter_by(board_id=match.board.id).order_by(AuditEntry.id)
    return list(match.context.session.scalars(query.where(AuditEntry.turn.between(first_turn, last_turn))))


def details_of(entry: AuditEntry) -> Details:
    return msgspec.convert(entry.details, Details)


def last_try(match: Match, seat: Seat) -> AuditEntry | None:
    """The latest mail of the open turn in which the seat's holder may have failed to give orders."""
    # One that was taken whole may have been a plan, which is secret.
    return _latest(match, seat, (*_NO_TRY_AT_ORDERS, "taken"))


def _latest(match: Match, seat: Seat, passed_over: Sequence[str]) -> AuditEntry | None:
    board = match.board
    own = [
        entry
        for entry in entries(match, board.turn, board.turn)
        if (entry.opening, entry.account_id) == (board.opening, seat.account_id)
        and entry.outcome not in passed_over
    ]
    # A "thanks" does not make an earlier refusal untrue.
    return max(own, key=lambda entry: (entry.outcome != "no orders", entry.id), default=None)


def unmended(match: Match, seat: Seat) -> list[str]:
    """The lines that were refused of the seat's last orders for the open turn."""
    entry = _latest(match, seat, _NO_TRY_AT_ORDERS)
    details = details_of(entry) if entry else _NO_DETAILS
    return [text for text, _ in (*details.refused, *details.secret_refused)]


def in_words(entry: AuditEntry) -> str:
    """What became of a mail, to follow the words "a mail"."""
    if entry.outcome != "other turn":
        return _WORDS[entry.outcome]
    turn = details_of(entry).for_turn
    if turn == entry.turn:
        return "was refused, as it answered a mail from before the turn was opened anew"
    return f"was refused, as it was for turn {turn}, and turn {entry.turn} was open"


_WORDS = {
    "taken": "was accepted",
    "partly taken": "was accepted in part, and in part refused",
    "refused": "was refused, as none of its orders could be accepted",
    "no orders": "held no orders",
    "talk": "held no orders",
    "older": "was refused, as it was written before orders that had already come",
    "not now": "was refused, as the seat could give no orders just then",
    "other address": "was not accepted, as it came from an address that is not the seat's",
    "not vouched": "was refused, as the mail provider did not prove its sender",
    "wrong login": "was refused for a wrong password",
    "no answer": "was refused, as it did not answer a mail of this board",
    "press": "was not taken as orders, as it answered press",
    "unreadable": "was refused, as it could not be read or was too long",
    "fault": "was not read, by a fault of the server's own",
}
