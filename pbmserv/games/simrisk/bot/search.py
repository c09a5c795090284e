"""The search: all players answer each other's plans by turns, and the rules judge the seat's best answers."""

from collections.abc import Mapping

from pbmserv.games.simrisk.bot import judging
from pbmserv.games.simrisk.bot.climbing import Climber
from pbmserv.games.simrisk.bot.forecast import Forecast
from pbmserv.games.simrisk.bot.guesses import Guesses
from pbmserv.games.simrisk.bot.habits import Chance, Habits, Plan
from pbmserv.games.simrisk.bot.prices import Prices
from pbmserv.games.simrisk.bot.scene import Scene

# These bound the work. Each round, every player's new answer takes the place of some of his first guesses.
LANES = 32
ROUNDS = 10
LANES_A_ROUND = 3
FINALISTS = 4
# Changes tried in one answer, for each territory that has something to decide; fewer on a larger map.
STEPS = 4
FINAL_STEPS = 14
MOST_TERRITORIES = 120
# The imagined turns that the rules play out for each finalist, and their weight beside the forecast of all.
TRIALS = 10
TRUST = 0.4
# Plans that are within so many armies of the best are as likely to be played.
NEAR_ENOUGH = 0.3


class Search:
    def __init__(self, scene: Scene, known: Mapping[str, Plan], chance: Chance) -> None:
        """`known` has the mates' plans: one who has not ordered is not counted on."""
        self._scene, self._chance = scene, chance
        self._guesses = Guesses(scene, LANES)
        self._prices = {player: Prices(scene, player) for player in scene.sides if player not in known}
        self._habits = {player: Habits(scene, player, prices) for player, prices in self._prices.items()}
        self._climbers = {
            player: Climber(scene, self._guesses.lanes, player, chance) for player in self._prices
        }
        for player in scene.sides:
            for lane in range(LANES):
                self._guesses.put(player, lane, known.get(player) or self._habits[player].plan(chance))
        self._effort = min(1.0, MOST_TERRITORIES / sum(each.size for each in self._climbers.values()))

    def best_plan(self) -> Plan:
        seat, guesses = self._scene.seat, self._guesses
        players = [player for player, climber in self._climbers.items() if climber.size and player != seat]
        latest: list[Plan] = []
        for first in range(0, ROUNDS * LANES_A_ROUND, LANES_A_ROUND):
            for player in (seat, *players):
                # Each starts afresh: answers that grow from the last are too much alike.
                plan = self._answer(player, guesses.plans[player][first], STEPS).plan
                for lane in range(first, first + LANES_A_ROUND):
                    guesses.put(player, lane, plan)
                if player == seat:
                    latest.append(plan)
        return self._choose([self._answer(seat, plan, FINAL_STEPS) for plan in latest[-FINALISTS:]])

    def _answer(self, player: str, start: Plan, steps: int) -> Forecast:
        forecast = Forecast(self._scene, self._guesses, player, self._prices[player], start)
        climber = self._climbers[player]
        climber.climb(forecast, round(steps * (climber.size + 3) * self._effort))
        return forecast

    def _choose(self, finalists: list[Forecast]) -> Plan:
        scene, seat, plans = self._scene, self._scene.seat, self._guesses.plans
        trials = [
            judging.orders_of({player: plans[player][lane] for player in plans if player != seat})
            for lane in (trial * LANES // TRIALS for trial in range(TRIALS))
        ]
        scores = []
        for finalist in finalists:
            own = judging.orders_of({seat: finalist.plan})
            played = (judging.play(scene, own, others) for others in trials)
            tried = sum(judging.worth_of(scene, self._prices[seat], *each) for each in played) / TRIALS
            scores.append(TRUST * tried + (1 - TRUST) * finalist.value)
        best = [
            each for each, score in zip(finalists, scores, strict=True) if score >= max(scores) - NEAR_ENOUGH
        ]
        return best[int(self._chance() * len(best))].plan
