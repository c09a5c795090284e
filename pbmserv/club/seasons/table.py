"""A season as its readers see it: by mail, on its page, and as JSON. It names no address, and no secret."""

from typing import Literal

from msgspec import Struct
from sqlalchemy import select

from pbmserv.club.context import Context
from pbmserv.club.seasons import scoring, terms
from pbmserv.notices import BoardStatus
from pbmserv.store.tables import Account, Board, Season

_DECIMALS = 4


class TableRow(Struct, frozen=True):
    place: int
    player: str
    points: float
    games: int
    # The tie-breaks, in their order.
    won: int
    opponents: float
    territories: int
    status: str


class SeasonBoard(Struct, frozen=True):
    number: int
    round: int
    status: BoardStatus
    # Each player's points, which are None until it ends. Until then an anonymous board names nobody.
    points: dict[str, float | None]


class SeasonTable(Struct, frozen=True):
    name: str
    game: str
    organiser: str | None
    status: Literal["asking", "running", "over"]
    round: int
    rounds: int
    seats: int
    swiss: bool
    final: bool
    winner: str | None
    table: list[TableRow]
    tie_breaks: str
    reserves: list[str]
    boards: list[SeasonBoard]


def table_of(context: Context, season: Season) -> SeasonTable:
    offer, shape = season.offer, terms.format_of(season.offer)
    # That someone has left, or has stepped in, would show which seat is his.
    hides_parts = bool(offer.terms.get("anonymous")) and not season.is_over
    parts = {
        each.account: "player"
        if hides_parts
        else each.part
        if each.account.status == "active"
        else "withdrawn"
        for each in offer.invitations
        if (each.status == "yes" or each.part in ("withdrawn", "vanished"))
        and each.account
        and each.account.status != "invited"
    }
    standings = scoring.standings(context, season, (each for each in parts if parts[each] == "player"))
    if not any(each.games for each in standings):
        standings.sort(key=lambda each: each.account.name)
    rows = [
        TableRow(
            place=place,
            player=each.account.name,
            points=round(each.points, _DECIMALS),
            games=each.games,
            won=each.won,
            opponents=round(each.opponents, _DECIMALS),
            territories=each.territories,
            status=parts.get(each.account, "stand-in"),
        )
        for place, each in enumerate(standings, 1)
    ]
    return SeasonTable(
        name=season.name,
        game=offer.game,
        organiser=offer.master.name if offer.master else None,
        status="over" if season.is_over else "running" if season.round else "asking",
        round=season.round,
        rounds=shape.rounds,
        seats=shape.seats,
        swiss=shape.swiss,
        final=shape.final,
        winner=rows[0].player if season.is_over and rows and rows[0].points else None,
        table=rows,
        tie_breaks=scoring.TIE_BREAKS,
        reserves=[account.name for account, part in parts.items() if part == "reserve"],
        boards=_boards(context, season, hides_parts),
    )


def _boards(context: Context, season: Season, is_anonymous: bool) -> list[SeasonBoard]:
    scores = scoring.scores_of(context, season)
    boards = scoring.by_board(scores)
    players = select(Account.id, Account.name).where(Account.id.in_({each.account_id for each in scores}))
    names = {player.id: player.name for player in context.session.execute(players)}
    statuses = select(Board.id, Board.status).where(Board.id.in_(boards)).order_by(Board.id)
    return [
        SeasonBoard(
            number,
            boards[number][0].round,
            status,
            {
                names[each.account_id]: each.points and round(each.points, _DECIMALS)
                for each in sorted(boards[number], key=lambda each: -(each.points or 0))
                if status == "over" or not is_anonymous
            },
        )
        for number, status in context.session.execute(statuses)
    ]
