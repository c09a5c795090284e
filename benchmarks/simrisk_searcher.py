"""A simple search player of Simultaneous Risk, which shares nothing with the bot that it is to measure.

It imagines 24 enemy plans, half greedy and half random, and climbs from the greedy plan to its best answer.
"""

from collections import Counter
from collections.abc import Sequence
from random import Random

from msgspec.structs import replace

from benchmarks.simrisk_baselines import WORLD, greedy_player, random_player
from pbmserv.engine.dice import Dice
from pbmserv.engine.holdings import held_by
from pbmserv.engine.orders import Move, Pass, Place
from pbmserv.games.simrisk.rules.state import SimOrder, SimView

PLANS = 24
STEPS = 500
FRONT_ARMY = 0.05
Columns = Counter[tuple[str, str]]


class _QuickDice(Dice):
    def __init__(self, luck: Dice) -> None:
        self.random = Random(luck.below(2**64)).random

    def below(self, limit: int) -> int:
        return int(self.random() * limit)


def search_player(view: SimView, luck: Dice) -> Sequence[SimOrder]:
    luck, mine = _QuickDice(luck), held_by(WORLD, view.board, view.seat)
    worth = _worths(view)
    if view.progress.phase == "deploy":
        return _deploy(view, mine, worth, luck)
    rivals = [replace(view, seat=player) for player in view.progress.alive if player != view.seat]
    guesses = [
        sum(
            (
                _columns(rival, (greedy_player, greedy_player, random_player)[n % 3](rival, luck))
                for rival in rivals
            ),
            Columns(),
        )
        for n in range(PLANS)
    ]
    plan = _columns(view, greedy_player(view, luck))
    answer = _Answer(view, plan, guesses, worth)
    sources = [code for code in mine for _ in range(min(view.board[code].armies, 5))]
    for _ in range(STEPS):
        source = sources[luck.below(len(sources))]
        ways = (source, *WORLD.borders[source])
        used = [code for code in ways if plan[source, code]]
        old, new = used[luck.below(len(used))], ways[luck.below(len(ways))]
        if old != new:
            answer.try_to_send(source, old, new, 1 + luck.below(plan[source, old]))
    return [Move(source, n, to) for (source, to), n in plan.items() if n and to != source] or [Pass()]


class _Answer:
    def __init__(self, view: SimView, plan: Columns, guesses: list[Columns], worth: dict[str, float]) -> None:
        self.plan, self.worth = plan, worth
        self.mine = set(held_by(WORLD, view.board, view.seat))
        self.theirs = {
            (source, target): [guess.get((source, target), 0) for guess in guesses]
            for source in view.board.keys() - self.mine
            for target in (source, *WORLD.borders[source])
        }
        self.against = {
            code: list(
                map(
                    sum,
                    zip(
                        [0] * PLANS,
                        *(self.theirs.get((other, code), [0] * PLANS) for other in (code, *borders)),
                        strict=True,
                    ),
                )
            )
            for code, borders in WORLD.borders.items()
        }
        self.values = {code: self.value(code) for code in WORLD.territories}

    def value(self, code: str) -> float:
        plan, borders = self.plan, WORLD.borders[code]
        force = sum(plan.get((other, code), 0) for other in (code, *borders))
        leads = [force - enemy for enemy in self.against[code]]
        sign = 1 if code in self.mine else -1
        for other in borders:
            route = (code, other) if code in self.mine else (other, code)
            if (own := plan.get(route)) and (oncoming := self.theirs.get(route[::-1])):
                leads = [lead + sign * min(own, enemy) for lead, enemy in zip(leads, oncoming, strict=True)]
        stayed = (
            [plan[code, code]] * PLANS if code in self.mine else self.theirs.get((code, code), [0] * PLANS)
        )
        leads = [lead or sign * (left > 0) for lead, left in zip(leads, stayed, strict=True)]
        wins = [lead for lead in leads if lead > 0]
        held = 2 * len(wins) + leads.count(0) - PLANS
        is_front = not self.mine.issuperset(borders)
        return self.worth[code] * held + sum(leads) + FRONT_ARMY * is_front * sum(wins)

    def try_to_send(self, source: str, old: str, new: str, count: int) -> None:
        self.plan[source, old] -= count
        self.plan[source, new] += count
        values = {code: self.value(code) for code in dict.fromkeys((source, old, new))}
        if sum(value - self.values[code] for code, value in values.items()) > 0:
            self.values |= values
        else:
            self.plan[source, old] += count
            self.plan[source, new] -= count


def _columns(view: SimView, orders: Sequence[SimOrder]) -> Columns:
    """A player's marches, with those that stay as a march to where they are."""
    columns = Columns(
        {(code, code): held.armies for code, held in view.board.items() if held.owner == view.seat}
    )
    for order in orders:
        if isinstance(order, Move):
            columns[order.source, order.source] -= order.count
            columns[order.source, order.target] += order.count
    return columns


def _worths(view: SimView) -> dict[str, float]:
    """A territory is worth more, the nearer anyone is to having its continent."""
    worth = {}
    for continent, members in WORLD.members.items():
        owners = Counter(view.board[code].owner for code in members if code in view.board)
        share = max(owners.values(), default=0) / len(members)
        worth |= dict.fromkeys(members, 1 + WORLD.continents[continent].bonus * share**4)
    return worth


def _deploy(view: SimView, mine: list[str], worth: dict[str, float], luck: Dice) -> Sequence[SimOrder]:
    """Trades as the greedy player does, and shares the armies among four rich fronts."""
    orders = greedy_player(view, luck)
    due = sum(order.count for order in orders if isinstance(order, Place))
    stake = {code: sum(worth[other] for other in WORLD.borders[code] if other not in mine) for code in mine}
    best = sorted(luck.shuffled(mine), key=lambda code: -stake[code])[:4]
    placed = Counter(best[army % len(best)] for army in range(due))
    return [
        *(order for order in orders if not isinstance(order, Place)),
        *map(Place, placed, placed.values()),
    ]
