"""Runs a season: deals each round, scores its boards as they end, and sends the table after the last."""

from sqlalchemy import select
from sqlalchemy.orm import Session, aliased

from pbmserv.club import budget
from pbmserv.club.boards import dealing
from pbmserv.club.boards.match import find_match
from pbmserv.club.context import Context, PlayError
from pbmserv.club.seasons import entrants, finding, fixtures, pairing, scoring, terms, wording
from pbmserv.club.seasons.pairing import Round
from pbmserv.club.seasons.table import table_of
from pbmserv.store.tables import Account, Board, Invitation, Score, Season, Seat


def begin(context: Context, season: Season) -> None:
    """Deal the first round to those who said yes. Raises PlayError if they are too few."""
    season.places = sum(
        each.part == "player" and (each.status == "yes" or not each.is_organiser)
        for each in season.offer.invitations
    )
    entrants.call_up_reserves(season)
    if len(entrants.those(season, "player")) < dealing.FEWEST_SEATS:
        raise PlayError("Too few have said yes, so the season cannot start yet.")
    season.offer.status, season.offer.words = "started", ""
    season.offer.master = next(each.account for each in season.offer.invitations if each.is_organiser)
    with budget.at_clubs_cost(context):
        _deal_round(context, season)
        if organiser := season.offer.master:
            _send_table(context, season, [organiser], f"The season {season.name} has begun")


def due(session: Session) -> list[int]:
    """The seasons that have a board to score, or a free seat and somebody to take it."""
    marked = session.scalars(select(Score.season_id).filter_by(is_marked=True, points=None).distinct()).all()
    if not marked:
        return []
    unscored = select(Score).where(Score.season_id == Season.id, Score.points.is_(None))
    has_ended = unscored.join(Board).where(Board.status == "over").exists()
    free_seats = unscored.join(Seat, Seat.board_id == Score.board_id).where(
        Seat.vacancy.is_not(None), Seat.out_on_turn.is_(None)
    )
    own = aliased(Score)
    seated = select(own.account_id).where(own.season_id == Season.id, own.round == Season.round)
    spare = (
        select(Invitation)
        .join(Account)
        .where(Invitation.offer_id == Season.offer_id, Invitation.status == "yes", Account.status == "active")
        .where(Invitation.part.in_(entrants.TAKING_PART), Account.id.not_in(seated.correlate(Season)))
    )
    query = select(Season, has_ended).where(
        Season.id.in_(marked), ~Season.is_over, has_ended | (free_seats.exists() & spare.exists())
    )
    return [
        season.id
        for season, must_score in session.execute(query.order_by(Season.id))
        if must_score or not terms.format_of(season.offer).is_final(season.round)
    ]


def run_due(context: Context, number: int) -> None:
    season = finding.lock(context, context.session.get_one(Season, number))
    scores = scoring.scores_of(context, season, season.round)
    unscored = scoring.by_board(score for score in scores if score.points is None)
    ended = select(Board.id).where(Board.id.in_(unscored), Board.status == "over").order_by(Board.id)
    with budget.at_clubs_cost(context):
        for board in (finished := context.session.scalars(ended).all()):
            match = find_match(context, board)
            assert match is not None, "a score goes when its board does"
            scoring.score_board(season, match, scoring.scores_of(context, season, season.round))
            entrants.note_leavers(season, match, [score.account_id for score in unscored[board]])
        if len(finished) < len(unscored):
            entrants.fill_seats(context, season)
        elif finished:
            _close_round(context, season)


def end_after_this_round(season: Season) -> None:
    shape = terms.format_of(season.offer)
    if not shape.is_final(season.round):
        season.offer.terms = season.offer.terms | {"rounds": season.round, "final": False}


def _close_round(context: Context, season: Season) -> None:
    shape, played = terms.format_of(season.offer), season.round
    has_more = played < shape.rounds + shape.final
    if played < shape.rounds:
        entrants.call_up_reserves(season)
    news = [f"{shape.name_of_round(played).capitalize()} has ended."]
    if has_more and len(entrants.those(season, "player")) >= dealing.FEWEST_SEATS:
        _deal_round(context, season)
        subject = f"Season {season.name}: the table after round {played}"
    else:
        season.is_over, subject = True, f"Season {season.name}: the final table"
        news += ["Too few players are left for another."] * has_more
    readers = [*entrants.those(season, *entrants.TAKING_PART), *filter(None, [season.offer.master])]
    readers += entrants.those(season, "withdrawn", "vanished") if season.is_over else []
    _send_table(context, season, list(dict.fromkeys(readers)), subject, *news)


def _deal_round(context: Context, season: Season) -> None:
    offer, players = season.offer, {each.id: each for each in entrants.those(season, "player")}
    master = offer.master if offer.master and offer.master.status == "active" else None
    season.round += 1
    for board in _boards(context, season, players):
        seated = [players[number] for number in board]
        news = wording.first_news(season)
        match = fixtures.deal(context, "season", offer.game, seated, offer.terms, news, master)
        for number in board:
            scoring.enter(season, match, number)


def _boards(context: Context, season: Season, players: dict[int, Account]) -> Round:
    shape = terms.format_of(season.offer)
    if shape.swiss or shape.is_final(season.round):
        standings = scoring.standings(context, season, players.values())
        ranked = [each.account.id for each in standings if each.account.id in players]
        return (
            [ranked[: shape.seats]] if shape.is_final(season.round) else pairing.in_order(ranked, shape.seats)
        )
    planned: list[Round] = season.plan
    played = _played(context, season)
    was_kept = played and _as_sets(played[-1]) == _as_sets(planned[0])
    planned = planned[1:]
    if not (was_kept and {player for board in planned[0] for player in board} == players.keys()):
        to_come = shape.rounds - season.round + 1
        planned = pairing.plan(list(players), shape.seats, to_come, played, f"{season.seed} {season.round}")
    season.plan = planned
    return planned[0]


def _played(context: Context, season: Season) -> list[Round]:
    rounds: dict[int, Round] = {}
    for scores in scoring.by_board(scoring.scores_of(context, season)).values():
        rounds.setdefault(scores[0].round, []).append([score.account_id for score in scores])
    return list(rounds.values())


def _as_sets(boards: Round) -> set[frozenset[int]]:
    return set(map(frozenset, boards))


def _send_table(context: Context, season: Season, readers: list[Account], subject: str, *news: str) -> None:
    table = table_of(context, season)
    for reader in readers:
        wording.tell(
            context, season, reader, wording.table_note(context, season, table, reader, subject, *news)
        )
