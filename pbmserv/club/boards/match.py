"""A board that is loaded for play: its row, its decoded position, and who sits where."""

import hashlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime, timedelta
from functools import cached_property
from typing import Any

import msgspec
from msgspec import Raw
from sqlalchemy import bindparam, select
from sqlalchemy.orm.attributes import set_committed_value

from pbmserv.club import maps
from pbmserv.club.boards import log
from pbmserv.club.boards.settings import BoardSettings
from pbmserv.club.context import Context, PlayError
from pbmserv.engine.dice import Dice
from pbmserv.engine.notation.framing.framed import Horizon
from pbmserv.engine.notation.reading import Reading, read_orders
from pbmserv.engine.view import PUBLIC, PlayerId, Progress, Unfogged, View
from pbmserv.games import game_on
from pbmserv.notices import BoardFacts
from pbmserv.prose.lines import BodyLine
from pbmserv.prose.words import listed
from pbmserv.store.columns import to_json
from pbmserv.store.prepared import Query
from pbmserv.store.tables import Account, Board, Seat, Vacancy

LARGEST_BOARD_NUMBER = 2**31 - 1
_NUMBERED = select(Board).where(Board.id == bindparam("number")).execution_options(populate_existing=True)
_BOARD, _LOCKED_BOARD = Query(_NUMBERED), Query(_NUMBERED.with_for_update())
_SEATS = Query(
    select(Seat)
    .where(Seat.board_id == bindparam("number"))
    .order_by(Seat.place, Seat.id)
    .execution_options(populate_existing=True)
)
_ACCOUNTS = select(Account).where(Account.id.in_(bindparam("accounts", expanding=True)))


class Match:
    def __init__(self, context: Context, board: Board) -> None:
        self.context = context
        self.board = board
        self.map_key = maps.key_of(context.session, board.options)
        self.game = game_on(board.game, self.map_key)
        self.rules = self.game.rules
        self.settings = msgspec.convert(board.settings, BoardSettings)

    @property
    def title(self) -> str:
        return f"{self.board.game} board {self.board.id}"

    @cached_property
    def state(self) -> Any:
        if self.board.state is None:
            fate = (
                "was cancelled before it began" if self.board.status == "over" else "is waiting for players"
            )
            raise PlayError(f"Board {self.board.id} {fate}.")
        return self.load(self.board.state)

    @cached_property
    def progress(self) -> Progress:
        return self.rules.progress(self.state)

    def load(self, stored: str | Raw) -> Any:
        return msgspec.json.decode(stored, type=self.rules.state_type)

    def save(self, state: Any) -> Raw:
        self.state, self.progress = state, self.rules.progress(state)
        self.board.state, self.board.turn = to_json(state), self.progress.turn
        return Raw(self.board.state)

    def stamp(self) -> tuple[datetime, int, int]:
        """The fields that every log entry begins with."""
        return self.context.now, self.board.turn, self.board.dice_counter

    def record(self, entry: log.Entry) -> None:
        log.append(self.context.session, self.board, entry)

    @contextmanager
    def dice(self) -> Iterator[Dice]:
        dice = Dice(self.board.seed, self.board.dice_counter)
        yield dice
        self.board.dice_counter = dice.counter

    def view(self, seat: Seat | None) -> View:
        """The present position as a seat, or else the public, may see it."""
        return self.view_of(self.state, seat)

    def view_of(self, state: Any, seat: Seat | None) -> View:
        """Any of this board's positions, for a seat or the public. The fog lifts when the game is over."""
        colour = seat.colour if seat else None
        viewer = Unfogged(colour) if self.board.status == "over" else colour or PUBLIC
        view: View = self.rules.view(state, viewer)
        return view

    @property
    def lifted_fogs(self) -> tuple[PlayerId, ...]:
        """The seats whose views anyone may have: all, once a game in fog is over."""
        return tuple(self.names) if self.board.options.get("fog") and not self.is_in_fog else ()

    @property
    def is_in_fog(self) -> bool:
        return bool(self.board.options.get("fog")) and self.board.status != "over"

    def read(self, lines: Sequence[BodyLine]) -> Reading[Any]:
        horizon = Horizon(self.board.turn, self.game.turns_ahead)
        return read_orders(lines, self.game.notation, self.names, horizon)

    @property
    def due_at(self) -> datetime | None:
        """The deadline as players are told it: once grace has begun, its end."""
        board = self.board
        if board.status != "active" or board.deadline is None:
            return None
        return board.deadline + timedelta(seconds=self.settings.grace) if board.in_grace else board.deadline

    def require_unfinished(self) -> None:
        if self.board.status == "over":
            raise PlayError(f"Board {self.board.id} is over. {self.board.ending}")

    def require_running(self) -> None:
        self.require_unfinished()
        if self.board.status == "open":
            raise PlayError(f"Board {self.board.id} is waiting for players.")

    # Who sits where

    @property
    def hides_names(self) -> bool:
        return self.settings.anonymous and self.board.status != "over"

    def name_of(self, seat: Seat) -> str:
        return (seat.colour or "someone") if self.hides_names else seat.name

    @property
    def names(self) -> dict[PlayerId, str]:
        if self.hides_names:
            # Seats are stored in the order of the challenge, which would give an anonymous table away.
            return {colour: colour for colour in sorted(seat.colour for seat in self.board.seats) if colour}
        return {colour: seat.name for seat in self.board.seats if (colour := seat.colour)}

    def fetch_accounts(self) -> None:
        """Load every seat's account with one query, before each would be fetched with its own."""
        self.context.session.flush()
        wanted = {"accounts": [seat.account_id for seat in self.board.seats]}
        found = {each.id: each for each in self.context.session.scalars(_ACCOUNTS, wanted).unique()}
        for seat in self.board.seats:
            set_committed_value(seat, "account", found.get(seat.account_id or 0))

    @property
    def people(self) -> list[Seat]:
        """The seats that a person holds, whether still in the game or not."""
        return [seat for seat in self.board.seats if seat.is_human]

    def people_among(self, colours: tuple[PlayerId, ...]) -> list[Seat]:
        seats = {seat.colour: seat for seat in self.people}
        return [seats[colour] for colour in colours if colour in seats]

    def set_vacancy(self, seat: Seat, vacancy: Vacancy | None) -> None:
        """Note that a seat's person has left, or that it has one again, on which a game's end may turn."""
        self.record(log.Handover(*self.stamp(), seat.colour, vacancy))
        seat.vacancy = vacancy

    def seat_of(self, account: Account) -> Seat | None:
        """A player's seat, even one that he has left, if nobody has taken it since."""
        return next((seat for seat in self.board.seats if seat.account_id == account.id), None)

    def seat_held_by(self, account: Account) -> Seat:
        board, seat = self.board, self.seat_of(account)
        if seat is None:
            raise PlayError(f"You have no seat at board {board.id}.")
        if seat.vacancy:
            if board.status == "over":
                raise PlayError(
                    f"Board {board.id} is over. {board.ending} To play again, answer with REMATCH."
                )
            problem = f"Your seat at board {board.id} went to a bot."
            if seat.vacancy != "ejected":
                problem += ' To take it back, answer with "I am back".'
            raise PlayError(problem)
        return seat

    def seat_called(self, name: str) -> Seat:
        """The seat of that colour or, unless the board is anonymous, of that userid. Raises PlayError."""
        for seat in self.board.seats:
            if name.lower() in (seat.colour, self.name_of(seat)):
                return seat
        known = self.names.values() or map(self.name_of, self.board.seats)
        raise PlayError(f'No seat is called "{name[:24]}". The seats are {listed(known)}.')

    def admits(self, account: Account) -> bool:
        """Whether this account may see the board, should it be private."""
        seat = self.seat_of(account)
        return (
            account.is_admin or self.board.master_id == account.id or bool(seat and seat.vacancy != "ejected")
        )

    def facts(self) -> BoardFacts:
        board, names, over = self.board, self.names, self.board.status == "over"
        running = board.status in ("active", "paused")
        by_colour = {seat.colour: seat for seat in board.seats}
        seats = [by_colour[colour] for colour in names]
        bots = tuple(seat.colour for seat in seats if not seat.is_human)
        waiting = self.progress.waiting if running else ()
        return BoardFacts(
            number=board.id,
            game=board.game,
            map=self.map_key,
            status=board.status,
            names=names,
            waiting=tuple(colour for colour in waiting if colour not in bots),
            bots=bots,
            vacant=tuple(seat.colour for seat in seats if running and seat.vacancy and not seat.out_on_turn),
            want_draw=tuple(seat.colour for seat in seats if running and seat.wants_draw),
            deadline=self.due_at,
            master=board.master.name if board.master else None,
            rated=board.rated,
            arranged_by=board.arranged_by,
            private=board.private,
            press=self.settings.press,
            terms=tuple(self.settings.in_words(self.progress.seconds_allowed if board.state else None)),
            seed_hash=seed_hash(board.seed),
            seed=board.seed if over else None,
            winners=tuple(board.winners),
            ending=board.ending,
        )


def seed_hash(seed: str) -> str:
    return hashlib.sha256(seed.encode()).hexdigest()


def find_match(context: Context, number: int, lock: bool = True) -> Match | None:
    """Load a board. Its seats are read only once the lock is held, so that they are as fresh as it is."""
    if not 0 < number <= LARGEST_BOARD_NUMBER:
        return None
    board = (_LOCKED_BOARD if lock else _BOARD).first(context.session, number=number)
    if board is None:
        return None
    set_committed_value(board, "seats", _SEATS.all(context.session, number=number))
    if lock:
        context.locked[board.id] = board
    return Match(context, board)


def add_match(context: Context, board: Board) -> Match:
    """Store a new board, which gives it its number."""
    context.session.add(board)
    context.session.flush()
    context.locked[board.id] = board
    return Match(context, board)


def matches_of(context: Context, account: Account) -> list[Match]:
    """The unfinished boards at which a player holds a seat, locked."""
    query = (
        select(Board.id)
        .join(Seat)
        .where(Seat.account_id == account.id, Seat.vacancy.is_(None), Board.status != "over")
        .order_by(Board.id)
    )
    return [
        match for number in context.session.scalars(query).all() if (match := find_match(context, number))
    ]
