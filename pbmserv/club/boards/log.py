"""A board's append-only log: its inputs, their outcomes and what was announced. A stored format."""

from datetime import datetime
from typing import Annotated

import msgspec
from msgspec import Meta, Raw, Struct
from sqlalchemy import insert, select
from sqlalchemy.orm import Session

from pbmserv.engine.options import OptionValue
from pbmserv.engine.order_sheet import Sheet
from pbmserv.engine.script import ScriptManner
from pbmserv.engine.view import PlayerId
from pbmserv.store.columns import to_json
from pbmserv.store.prepared import Statement
from pbmserv.store.tables import Board, LogEntry, Vacancy

LONGEST_DELAY = 10**9 - 1


class _Entry(Struct, frozen=True, tag_field="kind", omit_defaults=True):
    """What all entries hold: the time, and the open turn and dice counter before the entry took effect."""

    at: Annotated[datetime, Meta(tz=True)]
    turn: int
    dice: int


class Deal(_Entry, frozen=True, tag="deal"):
    seats: int
    options: dict[str, OptionValue]
    revision: int
    state: Raw


class Orders(_Entry, frozen=True, tag="orders"):
    """The orders that a seat gave, as canonical lines only, so that no chatter is kept."""

    player: PlayerId
    orders: tuple[str, ...]
    had_unreadable: bool = False
    mends: bool = False
    manner: ScriptManner = ""
    # Some order had another meaning once, and here has today's.
    corrected: bool = False


class Undo(_Entry, frozen=True, tag="undo"):
    """A seat's kept orders, put back as they stood earlier in the turn."""

    player: PlayerId
    sheet: Sheet[str]


class Close(_Entry, frozen=True, tag="close"):
    revision: int
    state: Raw


class Edit(_Entry, frozen=True, tag="edit"):
    territory: str
    owner: PlayerId | None
    armies: int


class Delay(_Entry, frozen=True, tag="delay"):
    """Time given back on a game's own clock or, after the server's was ahead, taken off it."""

    seconds: Annotated[int, Meta(ge=-LONGEST_DELAY, le=LONGEST_DELAY)]


class Rollback(_Entry, frozen=True, tag="rollback"):
    to_turn: int
    state: Raw


class Handover(_Entry, frozen=True, tag="handover"):
    """A seat went to a bot for this reason, or else to a person."""

    player: PlayerId
    vacancy: Vacancy | None


class Announcement(_Entry, frozen=True, tag="announcement"):
    text: str


class End(_Entry, frozen=True, tag="end"):
    winners: tuple[PlayerId, ...]
    text: str


Entry = Deal | Orders | Undo | Close | Edit | Delay | Rollback | Handover | Announcement | End
Opening = Deal | Close | Rollback

_APPEND = Statement(insert(LogEntry))
_decode_entry = msgspec.json.Decoder(Entry).decode
_decode_opening = msgspec.json.Decoder(Opening).decode


def opens_turn(entry: Entry) -> int | None:
    """The turn whose starting position the entry holds. A game's last position counts as one more."""
    match entry:
        case Deal():
            return 1
        case Close():
            return entry.turn + 1
        case Rollback():
            return entry.to_turn
    return None


def append(session: Session, board: Board, entry: Entry) -> None:
    board.log_length += 1
    row = {"board_id": board.id, "number": board.log_length, "opens_turn": opens_turn(entry)}
    _APPEND.run(session, row | {"entry": to_json(entry)})


def entries(session: Session, board: Board) -> list[Entry]:
    query = select(LogEntry.entry).where(LogEntry.board_id == board.id).order_by(LogEntry.number)
    return [_decode_entry(text) for text in session.scalars(query)]


def starting_position(session: Session, board: Board, turn: int) -> Raw | None:
    query = select(LogEntry.number, LogEntry.entry).where(
        LogEntry.board_id == board.id, LogEntry.opens_turn == turn
    )
    # Sorted here: with ORDER BY, SQLite would walk the board's whole log rather than use the index.
    rows = session.execute(query).all()
    opening: Opening | None = _decode_opening(max(rows)[1]) if rows else None
    return opening.state if opening else None


def edits_in(session: Session, board: Board, turn: int) -> list[Edit]:
    """The master's edits of a turn, but for those that a rollback has undone."""
    own = LogEntry.board_id == board.id
    bounds = select(LogEntry.number, LogEntry.opens_turn).where(
        own, LogEntry.opens_turn.in_((turn, turn + 1))
    )
    openings = session.execute(bounds).all()
    start = max((number for number, opens in openings if opens == turn), default=board.log_length)
    end = min((number for number, _ in openings if number > start), default=board.log_length + 1)
    query = select(LogEntry.entry).where(own, LogEntry.number > start, LogEntry.number < end)
    within = map(_decode_entry, session.scalars(query.order_by(LogEntry.number)))
    return [entry for entry in within if isinstance(entry, Edit)]


def starting_positions(session: Session, board: Board) -> dict[int, Raw]:
    """The position at the start of each turn, without the turns that were rolled back."""
    query = select(LogEntry.entry).where(LogEntry.board_id == board.id, LogEntry.opens_turn.is_not(None))
    positions: dict[int, Raw] = {}
    for opening in map(_decode_opening, session.scalars(query.order_by(LogEntry.number))):
        turn = opens_turn(opening) or 0
        while positions and next(reversed(positions)) >= turn:
            positions.popitem()
        positions[turn] = opening.state
    return positions
