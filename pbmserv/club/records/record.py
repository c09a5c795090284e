"""A board's whole record, secrets and all, as `pbmserv export` prints it."""

from datetime import datetime
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Raw, Struct

from pbmserv.club.boards import plans
from pbmserv.club.boards.log import Entry, entries
from pbmserv.club.boards.match import Match, seed_hash
from pbmserv.club.boards.plans import Plan
from pbmserv.club.boards.settings import BoardSettings
from pbmserv.engine.game import AnyGame
from pbmserv.engine.maps.choosing import map_of
from pbmserv.engine.maps.players import PlayerMap
from pbmserv.engine.options import OptionValue
from pbmserv.engine.view import REFEREE, Names, PlayerId
from pbmserv.errors import PbmservError
from pbmserv.games import GAMES
from pbmserv.notices import BoardStatus
from pbmserv.prose.words import listed
from pbmserv.store.tables import Vacancy

FORMAT = 1


class SeatRecord(Struct, frozen=True):
    colour: PlayerId
    name: str
    bot: bool
    vacancy: Vacancy | None = None
    plans: tuple[Plan, ...] = ()
    strong_bot: bool = False


class Summary(Struct, frozen=True, kw_only=True):
    """The position by userid, in the forms of `pbmserv adjudicate`."""

    turn: int = 0
    phase: str | None = None
    board: dict[str, tuple[str, int]] = {}
    hands: dict[str, tuple[str, ...]] = {}
    due: dict[str, int] = {}
    orders: dict[str, tuple[str, ...]] = {}


class Record(Summary, frozen=True, kw_only=True):
    """A board as exported. `state` and `log` name players by colour; `seats` gives each colour's userid."""

    format: int
    game: str
    number: int
    status: BoardStatus
    deadline: datetime | None
    winners: tuple[str, ...]
    ending: str
    seats: tuple[SeatRecord, ...]
    seats_wanted: int
    options: dict[str, OptionValue]
    settings: BoardSettings
    master: str | None
    private: bool
    rated: bool
    created_at: datetime
    seed: str
    seed_hash: str
    dice: int
    state: Raw
    log: tuple[Entry, ...]
    # Only a player's map travels with its record.
    map: PlayerMap | None = None


def summarise(game: AnyGame, state: Any, names: Names) -> Summary:
    rules, whole = game.rules, game.rules.view(state, REFEREE)
    hands = {name: rules.view(state, colour).hand for colour, name in names.items()}
    return Summary(
        turn=whole.progress.turn,
        phase=whole.progress.phase,
        board={code: (names.get(held.owner, held.owner), held.armies) for code, held in whole.board.items()},
        hands={name: hand for name, hand in hands.items() if hand},
        due={names[colour]: count for colour, count in whole.due.items()},
        orders={
            name: tuple(game.notation.spell(order, names) for order in rules.standing_orders(state, colour))
            for colour, name in names.items()
        },
    )


def export(match: Match) -> Record:
    board = match.board
    names = {seat.colour: seat.name for seat in board.seats}
    summary = summarise(match.game, match.state, names) if board.state else Summary()
    return Record(
        **msgspec.structs.asdict(summary),
        format=FORMAT,
        game=board.game,
        number=board.id,
        status=board.status,
        deadline=board.deadline if board.status == "active" else None,
        winners=tuple(names[colour] for colour in board.winners),
        ending=board.ending,
        seats=tuple(
            SeatRecord(
                seat.colour, seat.name, seat.account_id is None, seat.vacancy, plans.of(seat), seat.strong_bot
            )
            for seat in board.seats
        ),
        seats_wanted=board.seats_wanted,
        options=board.options,
        map=map_of(board.options).source,
        settings=match.settings,
        master=board.master.name if board.master else None,
        private=board.private,
        rated=board.rated,
        created_at=board.created_at,
        seed=board.seed,
        seed_hash=seed_hash(board.seed),
        dice=board.dice_counter,
        state=Raw(board.state or "null"),
        log=tuple(entries(match.context.session, board)),
    )


class _Header(Struct):
    format: Annotated[int, Meta(ge=1)]
    game: str


def read_record(text: str) -> Record:
    try:
        header = msgspec.json.decode(text, type=_Header)
        if header.format > FORMAT:
            raise PbmservError("the record is from a newer pbmserv; upgrade pbmserv to read it")
        if header.game not in GAMES:
            raise PbmservError(f"the record's game is none of {listed(GAMES)}; a newer pbmserv may know it")
        return msgspec.json.decode(text, type=Record)
    except (msgspec.DecodeError, RecursionError) as error:
        raise PbmservError(f"this is not a board's record ({error}); `pbmserv export` makes one") from error
