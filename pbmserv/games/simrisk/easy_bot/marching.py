"""A movement turn: armies go to whichever territory offers the most for each."""

import heapq
from collections import Counter

from pbmserv.engine.dice import Dice
from pbmserv.engine.orders import Move
from pbmserv.games.simrisk.easy_bot.guessing import GUESSES, opposition
from pbmserv.games.simrisk.easy_bot.survey import Survey

# Below this worth an army, armies are better kept together and sent towards the next target.
_LEAST_RETURN = 0.1


def march(survey: Survey, luck: Dice) -> list[Move]:
    plan = _Plan(survey, opposition(survey, luck))
    plan.fund_best_offers()
    plan.advance_reserves()
    return [
        Move(source, count, target)
        for (source, target), count in sorted(plan.sent.items())
        if source != target
    ]


class _Plan:
    def __init__(self, survey: Survey, opposed: dict[str, list[int]]) -> None:
        self._survey = survey
        self._spare = {code: survey.armies[code] for code in survey.mine}
        self._force: Counter[str] = Counter(survey.support)
        self._sources = {
            code: sources
            for code, entrances in survey.map.entrances.items()
            if (sources := [source for source in (code, *entrances) if source in self._spare])
        }
        # A defender lives through a tie; anyone else needs one more.
        self._needed = {
            code: [max(1, size + (not survey.is_ours(code))) for size in opposed[code]]
            for code in self._sources
        }
        self.sent: Counter[tuple[str, str]] = Counter()

    def fund_best_offers(self) -> None:
        """Send armies where each buys most. Offers only get worse, so a stale one is priced again."""
        offers = [(-self._offer(code)[0], code) for code in self._sources if code not in self._survey.ceded]
        heapq.heapify(offers)
        while offers:
            promised, code = heapq.heappop(offers)
            gain, extra = self._offer(code)
            if gain < _LEAST_RETURN:
                continue
            if gain >= -promised:
                self._fund(code, extra)
                gain = self._offer(code)[0]
            heapq.heappush(offers, (-gain, code))

    def advance_reserves(self) -> None:
        survey = self._survey
        for source, count in self._spare.items():
            if count:
                ways = [
                    code
                    for code in (source, *survey.map.borders[source])
                    if survey.is_ours(code) or self._force[code] + count >= self._needed[code][GUESSES // 2]
                ]
                self._send(
                    source, max(ways, key=lambda code: (code not in survey.ceded, survey.pull[code])), count
                )

    def _offer(self, code: str) -> tuple[float, int]:
        """The best worth an army that more armies can buy here, and how many that takes."""
        force, needed = self._force[code], self._needed[code]
        supply = sum(self._spare[source] for source in self._sources[code])
        won = sum(need <= force for need in needed)
        worth = self._survey.worth[code]
        return max(
            (
                (worth * (wins - won) / GUESSES / (need - force), need - force)
                for wins, need in enumerate(needed, 1)
                if force < need <= force + supply
            ),
            default=(0.0, 0),
        )

    def _fund(self, code: str, wanted: int) -> None:
        """Send armies to a territory: first its own, then those of the neighbours with least else to do."""
        for source in sorted(self._sources[code], key=lambda source: (source != code, self._demand(source))):
            count = min(wanted, self._spare[source])
            if count:
                self._send(source, code, count)
                wanted -= count

    def _demand(self, source: str) -> float:
        nearby = (source, *self._survey.map.borders[source])
        short = sum(max(0, self._needed[code][-1] - self._force[code]) for code in nearby)
        return short / (self._spare[source] + 1)

    def _send(self, source: str, target: str, count: int) -> None:
        self._spare[source] -= count
        self._force[target] += count
        self.sent[source, target] += count
