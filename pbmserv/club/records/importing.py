"""Makes a new board from a checked record. A name in the record gives no local account a seat."""

from collections.abc import Sequence
from contextlib import suppress

import msgspec
from sqlalchemy import select

from pbmserv.club import maps
from pbmserv.club.accounts import members, userids
from pbmserv.club.boards import deadlines, log, plans, turns
from pbmserv.club.boards.announcements import send_reports
from pbmserv.club.boards.match import Match, add_match
from pbmserv.club.boards.settings import SETTINGS, BoardSettings
from pbmserv.club.context import Context, PlayError
from pbmserv.club.records.record import Record
from pbmserv.prose.durations import LONGEST, MINUTE
from pbmserv.prose.words import listed
from pbmserv.store.tables import Account, Board, Seat


def import_board(
    context: Context, record: Record, seating: Sequence[tuple[str, str]], master: str | None
) -> Match:
    """Add a record as a board, paused if it lacks a person. `seating` pairs its names with local userids."""
    if not any(map(log.opens_turn, record.log)):
        raise PlayError("That table was never dealt, so it has no game to carry on. Open a new one.")
    _require_sound(record.settings)
    holders = _holders(context, record, seating)
    maps.keep(context.session, record.options)
    board = Board(
        game=record.game,
        status=record.status,
        created_at=record.created_at,
        seats_wanted=len(record.seats),
        options=record.options,
        settings=msgspec.to_builtins(record.settings),
        master=members.player_named(context, master) if master else None,
        private=record.private,
        rated=False,
        seed=record.seed,
        dice_counter=record.dice,
        opening=sum(log.opens_turn(entry) is not None for entry in record.log),
        seats=_seats(record, holders),
    )
    match = add_match(context, board)
    match.save(match.load(record.state))
    for entry in record.log:
        match.record(entry)
        if isinstance(entry, log.End):
            board.ended_at, board.winners, board.ending = entry.at, list(entry.winners), entry.text
    turns.note_eliminations(match)
    if record.status != "over":
        _carry_on(match, record)
    return match


def has_shared_seed(match: Match) -> bool:
    """Whether an unfinished board has the same seed, and so the same dice."""
    others = select(Board.id).where(Board.seed == match.board.seed, Board.id != match.board.id)
    return match.context.session.scalar(others.where(Board.status != "over").limit(1)) is not None


def _require_sound(settings: BoardSettings) -> None:
    """Refuse settings that no board can have. The replay does not read them, so it vouches for none."""
    values = msgspec.structs.asdict(settings)
    for option in SETTINGS:
        value, is_sound = values.get(option.name), False
        with suppress(ValueError):
            if isinstance(value, str):
                is_sound = option.read(value.lower()) == value
            else:
                is_sound = MINUTE * (option.name == "deadline") <= (value or 0) <= LONGEST
        if not is_sound:
            raise PlayError(f"The record's setting `{option.name}` is not one that a board can have.")


def _holders(context: Context, record: Record, seating: Sequence[tuple[str, str]]) -> dict[str, Account]:
    """The local account that is to hold each seat, by colour."""
    colours = {word: seat.colour for seat in record.seats for word in (seat.colour, seat.name)}
    holders: dict[str, Account] = {}
    for name, user in seating:
        if name not in colours:
            raise PlayError(f'It has no seat "{name}", only {listed(seat.name for seat in record.seats)}.')
        if colours[name] in holders:
            raise PlayError(f"The seat of {name} is given twice.")
        holders[colours[name]] = members.player_named(context, user)
    return holders


def _seats(record: Record, holders: dict[str, Account]) -> list[Seat]:
    """The new board's seats. One not given is no vacancy, or anyone could join it and see its cards."""
    is_over = record.status == "over"
    seats = [
        Seat(colour=seat.colour, name=holder.name, account=holder, vacancy=seat.vacancy if is_over else None)
        if (holder := holders.get(seat.colour))
        else Seat(colour=seat.colour, name=seat.name, vacancy=seat.vacancy)
        for seat in record.seats
    ]
    for seat, recorded in zip(seats, record.seats, strict=True):
        seat.strong_bot = recorded.strong_bot
        plans.keep(seat, recorded.plans if seat.account else ())
    names = [seat.name for seat in seats]
    for name in names:
        if len(name) > userids.LONGEST_NAME or name.split() != [name] or not name.isprintable():
            raise PlayError("A seat in the record has a name that is no userid.")
        if names.count(name) > 1:
            raise PlayError(f"Two seats would be called {name}. Give each to a player of its own.")
    return seats


def _carry_on(match: Match, record: Record) -> None:
    """Restart an unfinished game. The open turn keeps its orders, and gets its whole time again."""
    board, alive = match.board, match.progress.alive
    people = {seat.colour for seat in match.people_among(alive)}
    wanted = {seat.colour for seat in record.seats if seat.colour in alive and not (seat.bot or seat.vacancy)}
    if not people or wanted - people:
        board.status = "paused"
    for seat, recorded in zip(board.seats, record.seats, strict=True):
        if recorded.vacancy and seat.is_human:
            match.set_vacancy(seat, None)
        has_orders = bool(match.rules.standing_orders(match.state, seat.colour))
        seat.sent_orders = seat.colour in match.progress.acting and (
            has_orders or seat.colour not in match.progress.waiting
        )
    deadlines.start_clock(match)
    send_reports(
        match, [f"This game was board {record.number} of another record, and goes on here, unrated."]
    )
