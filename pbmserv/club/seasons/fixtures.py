"""Deals a board that the club has arranged."""

from collections.abc import Mapping, Sequence

from pbmserv.club.boards import dealing
from pbmserv.club.boards.match import Match
from pbmserv.club.boards.terms import fair_terms
from pbmserv.club.context import Context
from pbmserv.engine.options import OptionValue
from pbmserv.games import GAMES
from pbmserv.store.tables import Account, Arranger


def deal(
    context: Context,
    arranger: Arranger,
    game: str,
    players: Sequence[Account],
    terms: Mapping[str, OptionValue],
    news: str,
    master: Account | None = None,
) -> Match:
    """Nobody picks his seat, and none is better for moving first."""
    match = dealing.new_match(context, GAMES[game], len(players), fair_terms(GAMES[game]) | dict(terms))
    match.board.arranged_by, match.board.master = arranger, master
    dealing.add_seats(match, players)
    dealing.deal(match, [news])
    return match
