"""What a finished board gives each of its players, and the table that those points make."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from math import fsum

from msgspec import Struct
from sqlalchemy import select

from pbmserv.club.boards.match import Match
from pbmserv.club.context import Context
from pbmserv.store.tables import Account, Score, Season

POINTS_A_BOARD = 100
HOW_POINTS_ARE_WON = (
    f"Each board shares out {POINTS_A_BOARD} points among the people who play it through: all to a sole "
    "survivor, and otherwise by the squares of the territories held."
)
TIE_BREAKS = (
    "Tie-breaks, in this order: boards won; the average points of the opponents met; territories held when "
    "the boards ended; and the lot."
)
# Sums of the same shares must be equal, in whatever order they were added.
_DECIMALS = 6


class Standing(Struct, frozen=True):
    account: Account
    points: float
    won: int
    opponents: float
    territories: int
    games: int


def shares(territories: Mapping[int, int]) -> dict[int, float]:
    """Each one's points. If the bots have left none of them a territory, they share alike."""
    squares = {player: held * held for player, held in territories.items()}
    whole = sum(squares.values())
    return {
        player: POINTS_A_BOARD * (square / whole if whole else 1 / len(squares))
        for player, square in squares.items()
    }


def scores_of(context: Context, season: Season, number: int | None = None) -> list[Score]:
    """All of a season's, or those of one round."""
    query = select(Score).filter_by(season_id=season.id, **({"round": number} if number else {}))
    fresh = query.order_by(Score.board_id, Score.account_id).execution_options(populate_existing=True)
    return list(context.session.scalars(fresh))


def by_board(scores: Iterable[Score]) -> dict[int, list[Score]]:
    boards = defaultdict(list)
    for score in scores:
        boards[score.board_id].append(score)
    return boards


def enter(season: Season, match: Match, account_id: int) -> Score:
    score = Score(season_id=season.id, round=season.round, account_id=account_id, board_id=match.board.id)
    match.context.session.add(score)
    return score


def score_board(season: Season, match: Match, scores: Sequence[Score]) -> None:
    """`scores` are the round's. A stand-in scores too, unless he has a board of his own in that round."""
    own = {score.account_id: score for score in scores if score.board_id == match.board.id}
    elsewhere = {score.account_id for score in scores} - own.keys()
    seats = {seat.account_id: seat for seat in match.people if seat.account_id}
    if not match.board.winners and match.board.master_id:
        # Or a master could terminate his own board while he leads.
        seats.pop(match.board.master_id, None)
    alive, standings = match.progress.alive, match.view(None).standings
    held = {each.player: each.territories for each in standings if each.player in alive}
    territories = {player: held.get(seats[player].colour, 0) for player in seats.keys() - elsewhere}
    points = shares(territories)
    for player in sorted(own.keys() | points.keys()):
        score = own.get(player) or enter(season, match, player)
        score.points, score.territories = points.get(player, 0), territories.get(player, 0)
        score.won = player in points and seats[player].colour in _sole_winner(match)


def standings(context: Context, season: Season, also: Iterable[Account] = ()) -> list[Standing]:
    """Best first: all who have finished a board, and `also` these."""
    scores = [score for score in scores_of(context, season) if score.points is not None]
    boards = by_board(scores)
    own: dict[int, list[Score]] = {account.id: [] for account in also}
    for score in scores:
        own.setdefault(score.account_id, []).append(score)
    points = {player: round(sum(each.points or 0 for each in own[player]), _DECIMALS) for player in own}

    def standing(account: Account) -> Standing:
        his = own[account.id]
        met = [
            points[other.account_id] for each in his for other in boards[each.board_id] if other is not each
        ]
        return Standing(
            account=account,
            points=points[account.id],
            won=sum(each.won for each in his),
            opponents=round(fsum(met) / (len(met) or 1), _DECIMALS),
            territories=sum(each.territories for each in his),
            games=len(his),
        )

    def rank(each: Standing) -> tuple[float, int, float, int, bytes]:
        lot = hashlib.sha256(f"{season.seed} {each.account.id}".encode()).digest()
        return each.points, each.won, each.opponents, each.territories, lot

    accounts = context.session.scalars(select(Account).where(Account.id.in_(own))).unique()
    return sorted(map(standing, accounts), key=rank, reverse=True)


def _sole_winner(match: Match) -> list[str]:
    return match.board.winners if len(match.board.winners) == 1 else []
