"""What one player's plan is worth over all the imagined turns, kept up to date as the plan is changed.

Between two sides it gives just what the rules would. With more, it overlooks the others' fights on borders.
"""

from collections.abc import Callable, Sequence
from functools import reduce
from operator import and_, or_
from typing import NamedTuple

from pbmserv.games.simrisk.bot.guesses import Guesses
from pbmserv.games.simrisk.bot.habits import Plan
from pbmserv.games.simrisk.bot.prices import SURVIVAL, Prices
from pbmserv.games.simrisk.bot.scene import Scene
from pbmserv.games.simrisk.rules.movement import Route

# So many more armies, or fewer, from a source to a target.
Shift = tuple[str, str, int]

# With so few he may be wiped out in one turn.
_FEW_TERRITORIES = 3


class _Goal(NamedTuple):
    """Something that hangs on several territories at once: a continent, a card, or staying in the game."""

    worth: float
    combine: Callable[[int, int], int]
    flags: dict[str, int]
    codes: Sequence[str]
    # The lanes in which it can come about.
    possible: int

    def value(self) -> float:
        flags = reduce(self.combine, map(self.flags.__getitem__, self.codes))
        return self.worth * (flags & self.possible).bit_count()


class Forecast:
    def __init__(self, scene: Scene, guesses: Guesses, player: str, prices: Prices, plan: Plan) -> None:
        self._scene, self._prices, self._lanes = scene, prices, guesses.lanes
        lanes = guesses.lanes
        self.plan = {source: dict(counts) for source, counts in plan.items()}
        support, strongest = guesses.around(player)
        reach = scene.reach[player]
        # By how much his side outnumbers the next, raised by the top bit so that no lane is negative.
        self.margins = {code: lanes.all + support.get(code, 0) - strongest.get(code, 0) for code in reach}
        self._stays = {code: guesses.stays(code) for code in reach if code not in plan}
        self._oncoming = {
            (source, target): column
            for source in (plan if scene.variant.crossing == "fight" else ())
            for target in scene.ways[source]
            if target not in prices.ours and (column := guesses.columns.get((target, source)))
        }
        self._losses: dict[tuple[Route, int], int] = {}
        # Flags for the lanes in which his side ends with each territory, and in which another does.
        self.won: dict[str, int] = {}
        self.lost: dict[str, int] = {}
        self._values: dict[str, float] = {}
        self.margins |= self._moved(
            [(source, target, count) for source, counts in plan.items() for target, count in counts.items()]
        )
        for code, margin in self.margins.items():
            self._values[code], self.won[code], self.lost[code] = self._outcome(code, margin)

        self._goals = self._own_goals(player)
        for continent in scene.map.continents:
            self._goals += self._continent_goals(continent, player, guesses, strongest)
        self._goal_values = [goal.value() for goal in self._goals]
        self._goals_at: dict[str, list[int]] = {code: [] for code in reach}
        for number, goal in enumerate(self._goals):
            for code in goal.codes:
                self._goals_at[code].append(number)

    @property
    def value(self) -> float:
        return (sum(self._values.values()) + sum(self._goal_values)) / self._lanes.count

    def improve(self, shifts: Sequence[Shift]) -> bool:
        """Make these changes if together they are a gain. No route may be named twice."""
        plan, won, lost, values = self.plan, self.won, self.lost, self._values
        for source, target, count in shifts:
            plan[source][target] = plan[source].get(target, 0) + count
        margins = self._moved(shifts)
        gain, new_values, flags, numbers = 0.0, {}, [], []
        for code, margin in margins.items():
            value, wins, losses = self._outcome(code, margin)
            gain += value - values[code]
            new_values[code] = value
            if wins != won[code] or losses != lost[code]:
                flags.append((code, won[code], lost[code]))
                won[code], lost[code] = wins, losses
                numbers += self._goals_at[code]
        goal_values = {number: self._goals[number].value() for number in dict.fromkeys(numbers)}
        for number, value in goal_values.items():
            gain += value - self._goal_values[number]
        if gain > 1e-9:
            self.margins.update(margins)
            values.update(new_values)
            for number, value in goal_values.items():
                self._goal_values[number] = value
        else:
            for code, wins, losses in flags:
                won[code], lost[code] = wins, losses
            for source, target, count in shifts:
                plan[source][target] -= count
        for source, target, _ in shifts:
            if not plan[source][target]:
                del plan[source][target]
        return gain > 1e-9

    def _moved(self, shifts: Sequence[Shift]) -> dict[str, int]:
        """The margins that are changed by shifts which the plan already has."""
        old, ones = self.margins, self._lanes.ones
        margins: dict[str, int] = {}
        for source, target, count in shifts:
            arrived = count * ones
            if (route := (source, target)) in self._oncoming:
                column = self.plan[source][target]
                fallen = self._fallen(route, column) - self._fallen(route, column - count)
                # Each that falls on the border takes with him one who was bound for the source.
                margins[source] = (margins.get(source) or old[source]) + fallen
                arrived -= fallen
            margins[target] = (margins.get(target) or old[target]) + arrived
        return margins

    def _fallen(self, route: Route, count: int) -> int:
        fallen = self._losses.get((route, count))
        if fallen is None:
            lanes = self._lanes
            fallen = self._losses[route, count] = lanes.lesser(count * lanes.ones, self._oncoming[route])
        return fallen

    def _outcome(self, code: str, margin: int) -> tuple[float, int, int]:
        """A territory's value, summed over the lanes; and where it is won and lost."""
        lanes, prices = self._lanes, self._prices
        every, full = lanes.all, lanes.full
        level = margin & every
        won, lost = (margin - lanes.ones) & every, level ^ every
        # The remainder by a full lane is the sum of the lanes.
        ahead = margin & (level - (level >> lanes.top))
        ours, theirs = ahead % full, (ahead + every - margin) % full
        if level != won:
            counts = self.plan.get(code)
            tied = (level ^ won) & (self._stays[code] if counts is None else every if counts.get(code) else 0)
            if code in prices.ours:
                won |= tied
                ours += tied.bit_count()
            else:
                lost |= tied
                theirs += tied.bit_count()
        value = (
            prices.land[code] * won.bit_count()
            + prices.army[code] * ours
            - prices.rival_land[code] * lost.bit_count()
            - prices.rival_army * theirs
        )
        return value, won, lost

    def _own_goals(self, player: str) -> list[_Goal]:
        scene, card, every = self._scene, self._prices.card, self._lanes.all
        hostile = [code for code in self.margins if code in scene.board and code not in self._prices.ours]
        goals = [
            _Goal(card, or_, self.won, hostile, every),
            _Goal(-card * self._prices.spite**2, or_, self.lost, scene.lands[player], every),
        ]
        if len(self.plan) <= _FEW_TERRITORIES:
            own = [code for code in self.margins if code in self.plan or code not in self._prices.ours]
            goals.append(_Goal(SURVIVAL, or_, self.won, own, every))
        return [goal for goal in goals if goal.worth and goal.codes]

    def _continent_goals(
        self, continent: str, player: str, guesses: Guesses, strongest: dict[str, int]
    ) -> list[_Goal]:
        scene, lanes, members = self._scene, self._lanes, self._scene.map.members[continent]
        near = [code for code in members if code in self.margins]
        worth = scene.map.continents[continent].bonus * self._prices.whole_payments
        if not near or not worth:
            return []
        goals = []
        has_mate = any(code in self._prices.ours and code not in self.plan for code in near)
        if len(near) == len(members) and not has_mate:
            if scene.variant.sole:
                goals.append(_Goal(-worth, or_, self.lost, near, lanes.all))
            else:
                goals.append(_Goal(worth, and_, self.won, near, lanes.all))
        # The lanes in which a rival would have it all, but for this player.
        theirs = 0
        for rival, forces in guesses.forces.items():
            if rival not in scene.sides[player] and (scene.variant.sole or all(map(forces.get, members))):
                floor = 0 if scene.variant.sole else lanes.ones
                tops = (
                    lanes.at_least(forces.get(code, 0), lanes.greater(strongest.get(code, 0), floor))
                    for code in members
                )
                theirs |= reduce(and_, tops)
        if theirs and scene.variant.sole:
            goals.append(_Goal(worth * self._prices.spite, or_, self.won, near, theirs))
        elif theirs:
            goals.append(_Goal(-worth * self._prices.spite, and_, self.lost, near, theirs))
        return goals
