"""Starting a board: a challenge, an open table, and the deal."""

import secrets
from collections.abc import Sequence

from sqlalchemy import func, select

from pbmserv.club import maps
from pbmserv.club.boards import careers, log, plans, rating, terms, turns
from pbmserv.club.boards.bots import EASY_BOT, BotName
from pbmserv.club.boards.match import Match, add_match
from pbmserv.club.context import Context, PlayError
from pbmserv.engine.dice import Dice
from pbmserv.engine.game import AnyGame
from pbmserv.engine.options import OptionValue, RulesError, with_defaults
from pbmserv.engine.view import PlayerId, Progress, Teams
from pbmserv.prose.words import counted
from pbmserv.store.tables import Account, Board, Seat

FEWEST_SEATS, MOST_SEATS = 2, 6


def new_match(context: Context, game: AnyGame, seats: int, values: dict[str, OptionValue]) -> Match:
    """Make a board with nobody seated. `values` holds the options and settings that were given."""
    # Tried now, so that an open table is not found wrong only when it fills.
    try_out(context, game, seats, values)
    options = with_defaults(game.rules.options, maps.settled(context.session, values))
    maps.keep(context.session, options)
    board = Board(
        game=game.name,
        status="open",
        created_at=context.now,
        seats_wanted=seats,
        options=options,
        settings={},
        private=False,
        rated=True,
        seed=secrets.token_hex(16),
    )
    match = add_match(context, board)
    terms.apply_settings(match, values)
    return match


def try_out(context: Context, game: AnyGame, seats: int, values: dict[str, OptionValue]) -> Progress:
    """How such a game would begin. Raises PlayError if it could not."""
    require_seats(seats)
    options = with_defaults(game.rules.options, maps.settled(context.session, values))
    try:
        return game.rules.progress(game.rules.start(seats, options, Dice("trial"), context.now))
    except RulesError as error:
        raise PlayError.from_clause(error) from error


def require_seats(seats: int) -> None:
    if not FEWEST_SEATS <= seats <= MOST_SEATS:
        raise PlayError(f'A board has {FEWEST_SEATS} to {MOST_SEATS} seats. "bot" seats a computer player.')


def require_willing(context: Context, account: Account, game: AnyGame) -> None:
    career = careers.career_of(context, account.id, game.name)
    if not career.accepts_challenges:
        raise PlayError(
            f"{account.name} takes no challenges to {game.name}. An open table can still be joined."
        )
    playing = (
        select(func.count())
        .select_from(Seat)
        .join(Board)
        .where(Seat.account_id == account.id, Seat.vacancy.is_(None), Seat.out_on_turn.is_(None))
        .where(Board.game == game.name, Board.status != "over")
    )
    if career.board_limit is not None and (context.session.scalar(playing) or 0) >= career.board_limit:
        raise PlayError(
            f"{account.name} plays at most {counted(career.board_limit, 'board')} of {game.name} at once."
        )


def add_seats(match: Match, players: Sequence[Account | BotName | None]) -> None:
    """Seat these players. None is the usual bot."""
    bots = sum(not isinstance(player, Account) for player in players)
    bot_names = iter(["bot"] if bots == 1 else [f"bot{number + 1}" for number in range(bots)])
    for player in players:
        if isinstance(player, Account):
            match.board.seats.append(Seat(name=player.name, account=player, starter_id=player.id))
        else:
            match.board.seats.append(Seat(name=next(bot_names), strong_bot=player != EASY_BOT))
    match.context.session.flush()


def deal(match: Match, news: Sequence[str] = ()) -> None:
    board, stamp = match.board, match.stamp()
    with match.dice() as dice:
        state = match.rules.start(len(board.seats), board.options, dice, match.context.now)
    match.record(log.Deal(*stamp, len(board.seats), board.options, match.rules.revision, match.save(state)))
    seats = list(board.seats)
    plans.drop(*seats)
    if match.settings.anonymous or match.settings.shuffle:
        seats = _shuffled(seats, match.progress.teams, Dice(f"{board.seed} seats {board.opening}"))
    if match.settings.shuffle and not match.settings.anonymous:
        for place, seat in enumerate(seats):
            seat.place = place
        board.seats.sort(key=seats.index)
    for seat, colour in zip(seats, match.progress.alive, strict=True):
        seat.colour, seat.wants_draw, seat.out_on_turn = colour, False, None
        seat.turns_missed_running = seat.seconds_silent = seat.seconds_used = 0
    rating.check_deal(match)
    if board.status == "open":
        board.status = "active"
    if match.progress.seconds_allowed and match.settings.sets_turn_length:
        news = [*news, "This game has its own clock, so --deadline, --at and --days do nothing here."]
    turns.open_and_run(match, news)


def _shuffled(seats: Sequence[Seat], teams: Teams, dice: Dice) -> list[Seat]:
    """The seats in an order drawn by lot, with mates kept together."""
    size = len(teams[0]) if teams else len(seats)
    groups = [dice.shuffled(seats[first : first + size]) for first in range(0, len(seats), size)]
    return [seat for group in dice.shuffled(groups) for seat in group]


def can_deal_in(match: Match) -> bool:
    """Whether the board could be dealt again for one more: no turn has run, and its terms allow as many."""
    board = match.board
    is_fresh = board.turn == 1 and board.status in ("active", "paused")
    return is_fresh and not board.arranged_by and has_room_for(match, len(board.seats) + 1)


def has_room_for(match: Match, seats: int) -> bool:
    try:
        try_out(match.context, match.game, seats, match.board.options)
    except PlayError:
        return False
    return True


def deal_again_with(match: Match, newcomer: Account, news: str) -> None:
    add_seats(match, [newcomer])
    match.board.seats_wanted = len(match.board.seats)
    deal(match, [news])


def deal_again_without(match: Match, leaver: Seat, news: str) -> None:
    board = match.board
    board.seats.remove(leaver)
    board.seats_wanted = len(board.seats)
    board.options = {name: _without(leaver.colour, value) for name, value in board.options.items()}
    deal(match, [news])


def _without(colour: PlayerId, value: OptionValue) -> OptionValue:
    """An option's value less the leaver's colour, if it lists colours, so that the others keep theirs."""
    if not isinstance(value, str):
        return value
    return ",".join(word for word in value.split(",") if word != colour) or None
