"""Improves a plan by trying small changes, and keeping those that the forecast likes."""

from pbmserv.games.simrisk.bot.forecast import Forecast, Shift
from pbmserv.games.simrisk.bot.habits import Chance
from pbmserv.games.simrisk.bot.lanes import Lanes
from pbmserv.games.simrisk.bot.scene import Scene

# The shares of the changes that are of these kinds.
RALLIES = 0.45
REDEPLOYS = 0.4


class Climber:
    def __init__(self, scene: Scene, lanes: Lanes, player: str, chance: Chance) -> None:
        self._scene, self._lanes, self._chance = scene, lanes, chance
        self._due = scene.due[player]
        self._sources = scene.reach[player]
        self._ways = {code: scene.ways[code] for code in scene.lands[player] if code in scene.vicinity}
        # A territory with more armies has more to decide.
        self._deciders = [code for code in self._ways for _ in range(min(scene.armies[code], 4))]
        self._targets = list(dict.fromkeys(code for ways in self._ways.values() for code in ways))
        self.size = len(self._ways)

    def climb(self, forecast: Forecast, steps: int) -> None:
        chance = self._chance
        for _ in range(steps):
            if self._due and chance() < REDEPLOYS:
                shifts = self._redeploy(forecast)
            else:
                shifts = self._rally(forecast) if chance() < RALLIES else self._divert(forecast)
            if shifts:
                forecast.improve(shifts)

    def _lead(self, forecast: Forecast, code: str) -> int:
        """By how many he leads in a territory, in some one of the imagined turns."""
        lanes = self._lanes
        return lanes.one(forecast.margins[code], int(self._chance() * lanes.count)) - (1 << lanes.top)

    def _contested(self, forecast: Forecast) -> tuple[str, int]:
        """A territory that he may fail to have, and how many more would have won it. Or else any, and 0."""
        chance, targets = self._chance, self._targets
        for _ in range(6):
            target = targets[int(chance() * len(targets))]
            if (lead := self._lead(forecast, target)) <= 0:
                return target, max(1, (target not in forecast.plan or chance() < 0.3) - lead)
        return target, 0

    def _rally(self, forecast: Forecast) -> list[Shift]:
        """Gather enough for one territory, from whatever else its neighbours were doing."""
        target, wanted = self._contested(forecast)
        plan, chance = forecast.plan, self._chance
        columns = [
            (source, other, count)
            for source in self._sources[target]
            for other, count in plan[source].items()
            if other != target
        ]
        shifts: list[Shift] = []
        sent: dict[str, int] = {}
        while wanted and columns:
            # Of two columns, the larger can more likely spare some.
            first, second = int(chance() * len(columns)), int(chance() * len(columns))
            source, other, count = columns.pop(first if columns[first][2] >= columns[second][2] else second)
            count = min(wanted, count - (count > 1 and source == other and chance() < 0.7))
            shifts.append((source, other, -count))
            sent[source] = sent.get(source, 0) + count
            wanted -= count
        return [] if wanted else shifts + [(source, target, count) for source, count in sent.items()]

    def _divert(self, forecast: Forecast) -> list[Shift]:
        """Send a column, or part of it, another way."""
        chance = self._chance
        source = self._deciders[int(chance() * len(self._deciders))]
        counts, ways = forecast.plan[source], self._ways[source]
        old = list(counts)[int(chance() * len(counts))]
        new = ways[0] if old != source and chance() < 0.25 else ways[int(chance() * len(ways))]
        if new == old:
            return []
        count = self._part(forecast, old, counts[old])
        return [(source, old, -count), (source, new, count)]

    def _part(self, forecast: Forecast, target: str, count: int) -> int:
        """Some of a column: all of it, what its target does not need, or any number."""
        kind = self._chance()
        if count == 1 or kind < 0.3:
            return count
        if kind < 0.7:
            return max(1, min(count, self._lead(forecast, target) - 1))
        return 1 + int(self._chance() ** 2 * count)

    def _redeploy(self, forecast: Forecast) -> list[Shift]:
        """Place some of the new armies elsewhere, for another purpose."""
        plan, armies, chance = forecast.plan, self._scene.armies, self._chance
        placed = [
            (code, extra) for code, counts in plan.items() if (extra := sum(counts.values()) - armies[code])
        ]
        source, extra = placed[int(chance() * len(placed))]
        old = list(plan[source])[int(chance() * len(plan[source]))]
        target, wanted = self._contested(forecast)
        sources = self._sources[target]
        by_way_of = sources[int(chance() * len(sources))]
        if by_way_of == source:
            return []
        if not wanted or chance() < 0.4:
            wanted = self._part(forecast, old, plan[source][old])
        count = min(wanted, extra, plan[source][old])
        return [(source, old, -count), (by_way_of, target, count)]
