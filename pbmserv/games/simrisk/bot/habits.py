"""Quick plans of the kind that anyone might make: where a search starts, and its first idea of the others."""

from collections.abc import Callable

from pbmserv.games.simrisk.bot.prices import Prices
from pbmserv.games.simrisk.bot.scene import Scene

# For each of a player's territories, how many go where. Those that stay go to the territory itself.
Plan = dict[str, dict[str, int]]
# A fraction from 0 up to 1.
Chance = Callable[[], float]

# How often a stack does each of these; and how often a lone army attacks.
STANDS_STILL = 0.25
GOES_ALL_IN = 0.5
LEAVES_NOBODY = 0.1
JOINS_IN = 0.15
_LUMPS = 3


class Habits:
    def __init__(self, scene: Scene, player: str, prices: Prices) -> None:
        self._armies, self._due = scene.armies, scene.due[player]
        self._targets: dict[str, list[str]] = {}
        self._onward: dict[str, str] = {}
        for code in scene.lands[player]:
            ways = scene.ways[code]
            self._targets[code] = sorted(
                (other for other in ways if other not in prices.ours),
                key=lambda other: (scene.armies[other] + 1) / (prices.land[other] + prices.rival_land[other]),
            )
            self._onward[code] = max(ways, key=prices.army.__getitem__)
        self._leaving = {code for code in self._targets if code not in scene.ways[code]}
        self._fronts = sorted(self._targets, key=prices.army.__getitem__, reverse=True)

    def plan(self, chance: Chance) -> Plan:
        placed: dict[str, int] = {}
        for lump in range(_LUMPS if self._due else 0):
            code = self._fronts[int(chance() * chance() * len(self._fronts))]
            placed[code] = placed.get(code, 0) + (self._due + lump) // _LUMPS
        return {
            code: self._columns(code, self._armies[code] + placed.get(code, 0), chance)
            for code in self._targets
        }

    def _columns(self, source: str, armies: int, chance: Chance) -> dict[str, int]:
        targets = self._targets[source]
        if source in self._leaving:
            return {self._onward[source]: armies}
        if armies == 1:
            if targets and chance() < JOINS_IN:
                return {targets[int(chance() * chance() * len(targets))]: 1}
            return {source: 1}
        if not targets:
            onward = self._onward[source]
            return {source: armies} if onward == source else {source: 1, onward: armies - 1}
        if chance() < STANDS_STILL:
            return {source: armies}
        columns, spare = {}, armies - (chance() >= LEAVES_NOBODY)
        weak = [target for target in targets if self._armies[target] < spare]
        while spare and weak:
            target = weak.pop(int(min(chance(), chance()) * len(weak)))
            count = spare if not weak or chance() < GOES_ALL_IN else self._armies[target] + 1
            if self._armies[target] < count <= spare:
                columns[target] = count
                spare -= count
        if left := armies - sum(columns.values()):
            columns[source] = left
        return columns
