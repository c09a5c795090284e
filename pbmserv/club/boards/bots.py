"""Which computer player has a seat, and asking it for orders."""

from collections.abc import Sequence
from typing import Any, Final, Literal

from pbmserv.club.accounts.userids import BOT_NAME
from pbmserv.club.boards.match import Match
from pbmserv.club.context import PlayError
from pbmserv.engine.dice import Dice
from pbmserv.store.tables import Seat

BotName = Literal["bot", "bot:easy"]
BOT: Final = "bot"
EASY_BOT: Final = "bot:easy"


def bot_named(name: str) -> BotName | None:
    """The bot that a player's name asks for, if any. Raises PlayError."""
    stem, colon, level = name.partition(":")
    if not BOT_NAME.fullmatch(stem):
        return None
    if colon and level != "easy":
        raise PlayError(f'There is no "{name[:24]}". Write "{BOT}", or "{EASY_BOT}" for a gentler one.')
    return EASY_BOT if colon else BOT


def searches(match: Match, seat: Seat) -> bool:
    return seat.strong_bot and not seat.is_human and match.game.search_bot is not None


def have_to_think(match: Match) -> bool:
    return any(searches(match, seat) and seat.colour in match.progress.waiting for seat in match.board.seats)


def orders_of(match: Match, seat: Seat, dice: Dice) -> Sequence[Any]:
    """The next orders of a seat's bot. Raises Unthought."""
    view, search, thoughts = match.view(seat), match.game.search_bot, match.context.thoughts
    if search is None or not searches(match, seat):
        return match.game.bot(view, dice)
    occasion = match.board.id, match.board.opening, seat.colour
    seed = str(dice.below(2**128))
    return thoughts.recall(occasion, (view, seed), lambda: search(view, Dice(seed)))
