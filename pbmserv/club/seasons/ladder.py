"""The ladder: keeps each of its players in as many games of two as he asked for, against near ratings."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from itertools import combinations

from sqlalchemy import ColumnElement, delete, func, select, true

from pbmserv.club import budget
from pbmserv.club.accounts import absences
from pbmserv.club.boards import careers
from pbmserv.club.boards.settings import MISSED_TURNS_TO_ABANDON
from pbmserv.club.context import Context, PlayError
from pbmserv.club.payer import mailbox_of
from pbmserv.club.post import OutgoingMail, post
from pbmserv.club.seasons import fixtures
from pbmserv.club.tokens import TokenClaims
from pbmserv.notices import note
from pbmserv.store import site
from pbmserv.store.tables import Account, Board, Career, Rung, Seat

MOST_GAMES = 10
# Two ratings are near at once if they differ by this much, and by as much again for each spell of waiting.
NEAR, SPELL = 100, timedelta(hours=6)
# For so long after a game its two players do not meet again. For the longer time they prefer others.
NO_REPEAT_FOR, REMEMBERED_FOR = timedelta(days=7), timedelta(days=60)


@dataclass
class Climber:
    account: Account
    rung: Rung
    rating: int
    # How many more boards of this game he takes in all, by his own limit.
    room: int
    waiting_since: datetime
    boards: list[int] = field(default_factory=list)
    # By account: when their latest game ended, or now if it goes on.
    met: dict[int, datetime] = field(default_factory=dict)
    is_silent: bool = False
    has_vanished: bool = False

    @property
    def has_all(self) -> bool:
        return len(self.boards) >= self.rung.games

    @property
    def wants(self) -> int:
        return (
            0 if self.is_silent or self.has_vanished else min(self.room, self.rung.games - len(self.boards))
        )


def set_games(context: Context, account: Account, game: str, games: int) -> None:
    """With none he leaves the ladder. Games that have begun go on."""
    if not 0 <= games <= MOST_GAMES:
        raise PlayError(f"The ladder keeps you in 1 to {MOST_GAMES} games. With 0 you leave it.")
    rung = context.session.get(Rung, (account.id, game))
    if rung and games:
        rung.games, rung.is_waiting = games, True
    elif rung:
        context.session.delete(rung)
    elif games:
        context.session.add(Rung(account_id=account.id, game=game, games=games, joined_at=context.now))
    run_due(context, game)


def leave(context: Context, account: Account, game: str | None) -> None:
    """One game's ladder, or all of them."""
    context.session.execute(delete(Rung).filter_by(account_id=account.id, **({"game": game} if game else {})))


def games_of(context: Context, account: Account) -> list[str]:
    return list(context.session.scalars(select(Rung.game).filter_by(account_id=account.id)))


def due(context: Context) -> list[str]:
    """The games whose ladders have a pair to seat, or someone to drop or to stop looking at."""
    games = context.session.scalars(select(Rung.game).filter_by(is_waiting=True).distinct())
    ladders = {game: climbers(context, game, is_waiting=True) for game in games}
    return [
        game
        for game, people in sorted(ladders.items())
        if any(each.has_vanished or each.has_all for each in people) or next(_pairs(context, people), None)
    ]


def run_due(context: Context, game: str) -> None:
    # Two workers must not both find the same player free.
    site.take_turns(context.session)
    people = climbers(context, game, is_waiting=True)
    with budget.at_clubs_cost(context):
        for climber in people:
            if climber.has_vanished:
                _drop(context, climber)
        for one, other in _pairs(context, people):
            news = 'This game is from the ladder. To get no more of them, answer with "leave the ladder".'
            match = fixtures.deal(context, "ladder", game, [one.account, other.account], {}, news)
            for climber in (one, other):
                climber.boards.append(match.board.id)
                climber.room -= 1
    for climber in people:
        if not climber.has_vanished:
            climber.rung.is_waiting = not climber.has_all


def climbers(context: Context, game: str, is_waiting: bool = False) -> list[Climber]:
    """Everyone on a game's ladder, or only those who wait, best first."""
    rungs = (Rung.game == game) & (Rung.is_waiting == true()) if is_waiting else Rung.game == game
    unfinished = (
        select(func.count())
        .select_from(Seat)
        .join(Board)
        .where(Seat.account_id == Rung.account_id, Seat.vacancy.is_(None), Seat.out_on_turn.is_(None))
        .where(Board.game == game, Board.status != "over")
    )
    query = (
        select(Rung, Account, Career, unfinished.scalar_subquery())
        .select_from(Rung)
        .join(Account)
        .outerjoin(Career, (Career.account_id == Rung.account_id) & (Career.game == game))
        .where(rungs, Account.status == "active")
    )
    people = {}
    for rung, account, career, playing in context.session.execute(query).unique():
        room = MOST_GAMES if career is None or career.board_limit is None else career.board_limit - playing
        people[account.id] = Climber(account, rung, careers.rating_or_newcomers(career), room, rung.joined_at)
    _add_games(context, game, people, rungs)
    return sorted(people.values(), key=lambda each: (-each.rating, each.account.name))


def _add_games(context: Context, game: str, people: dict[int, Climber], rungs: ColumnElement[bool]) -> None:
    theirs = select(Seat.board_id).join(Rung, Rung.account_id == Seat.account_id).where(rungs)
    is_recent = Board.ended_at.is_(None) | (Board.ended_at > context.now - REMEMBERED_FOR)
    query = (
        select(Board.id, Board.created_at, Board.ended_at, Seat.account_id, Seat.vacancy)
        .add_columns(Seat.turns_missed_running)
        .join(Seat)
        .where(Board.id.in_(theirs), Board.game == game, Board.arranged_by == "ladder", is_recent)
    )
    tables = defaultdict(list)
    for seat in context.session.execute(query.order_by(Board.id)):
        tables[seat.id].append(seat)
    for seats in tables.values():
        for seat in seats:
            if (climber := people.get(seat.account_id)) is None:
                continue
            climber.met |= {other.account_id: seat.ended_at or context.now for other in seats}
            climber.waiting_since = max(climber.waiting_since, seat.ended_at or seat.created_at)
            if seat.ended_at is None:
                climber.boards.append(seat.id)
                climber.is_silent |= seat.turns_missed_running >= MISSED_TURNS_TO_ABANDON - 1
            elif seat.vacancy == "abandoned" and seat.ended_at > climber.rung.joined_at:
                climber.has_vanished = True


def _pairs(context: Context, people: list[Climber]) -> Iterator[tuple[Climber, Climber]]:
    """The nearest first. Whether each still wants a game is asked only as his pair comes up."""
    waiting = [each for each in people if each.wants > 0 and not _is_away(context, each.account)]
    choices = [
        (abs(one.rating - other.rating) + NEAR * (other.account.id in one.met), one, other)
        for one, other in combinations(waiting, 2)
        if _may_meet(context, one, other)
    ]
    choices.sort(key=lambda choice: (choice[0], min(choice[1].waiting_since, choice[2].waiting_since)))
    return ((one, other) for _, one, other in choices if one.wants > 0 and other.wants > 0)


def _may_meet(context: Context, one: Climber, other: Climber) -> bool:
    spells = (context.now - min(one.waiting_since, other.waiting_since)) // SPELL
    last_met = one.met.get(other.account.id)
    return (
        abs(one.rating - other.rating) <= NEAR * (1 + max(0, spells))
        and (last_met is None or context.now - last_met >= NO_REPEAT_FOR)
        and _mailboxes(one.account).isdisjoint(_mailboxes(other.account))
    )


def _mailboxes(account: Account) -> set[str]:
    return set(map(mailbox_of, account.confirmed_addresses))


def _is_away(context: Context, account: Account) -> bool:
    return any(start <= context.now < end for start, end in absences.spans_held(context, [account]))


def _drop(context: Context, climber: Climber) -> None:
    rung = climber.rung
    context.session.delete(rung)
    told = note(
        "You are off the ladder",
        "You missed your turns, so the ladder starts no more games for you.",
        'To get back on, answer this mail with "I am back".',
    )
    claims = TokenClaims("account", {"ladder": rung.game, "games": rung.games})
    post(context, OutgoingMail(told, "notice", climber.account, claims=claims))
