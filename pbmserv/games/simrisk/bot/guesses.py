"""Imagined turns: in each lane, one plan for every player."""

from pbmserv.games.simrisk.bot.habits import Plan
from pbmserv.games.simrisk.bot.lanes import Lanes
from pbmserv.games.simrisk.bot.scene import Scene
from pbmserv.games.simrisk.rules.movement import Route


class Guesses:
    def __init__(self, scene: Scene, count: int) -> None:
        self._scene = scene
        self.lanes = Lanes(count, sum(scene.armies.values()) + sum(scene.due.values()) + 1)
        self.plans: dict[str, list[Plan]] = {player: [{}] * count for player in scene.sides}
        # Lane by lane: the armies on each route, and those that each player has bound for each territory.
        self.columns: dict[Route, int] = {}
        self.forces: dict[str, dict[str, int]] = {player: {} for player in scene.sides}

    def put(self, player: str, lane: int, plan: Plan) -> None:
        forces, columns, unit = self.forces[player], self.columns, 1 << lane * self.lanes.width
        for step, each in ((-unit, self.plans[player][lane]), (unit, plan)):
            for source, counts in each.items():
                for target, count in counts.items():
                    forces[target] = forces.get(target, 0) + step * count
                    columns[source, target] = columns.get((source, target), 0) + step * count
        self.plans[player][lane] = plan

    def around(self, player: str) -> tuple[dict[str, int], dict[str, int]]:
        """What his mates bring to each territory, and what the strongest other side does."""
        by_side: dict[tuple[str, ...], dict[str, int]] = {}
        for other, side in self._scene.sides.items():
            if other != player:
                own, mates = self.forces[other], by_side.get(side)
                by_side[side] = (
                    mates | {code: own[code] + mates.get(code, 0) for code in own} if mates else own
                )
        support = by_side.pop(self._scene.sides[player], {})
        strongest: dict[str, int] = {}
        for forces in by_side.values():
            for code, force in forces.items():
                strongest[code] = self.lanes.greater(force, strongest.get(code, 0))
        return support, strongest

    def stays(self, code: str) -> int:
        """Flags for the lanes in which a territory has a defender."""
        return self.lanes.at_least(self.columns.get((code, code), 0), self.lanes.ones)
