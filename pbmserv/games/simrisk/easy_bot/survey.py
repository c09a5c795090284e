"""What each territory is worth to a seat's side, and where its idle armies should head."""

from collections import Counter

from pbmserv.engine.fog import supposed_board
from pbmserv.engine.holdings import TERRITORIES_AN_ARMY, held_by
from pbmserv.engine.maps import load_map
from pbmserv.engine.teams import side_of, sides_of
from pbmserv.games.simrisk.easy_bot.helping import left_to_mates, mates_forces
from pbmserv.games.simrisk.rules.state import SimView

# Worth is counted in plain territories. A continent's bonus counts for less with each territory missing.
_OWN_FADE = 0.55
_RIVAL_FADE = 0.35
_AMBITION = 2.0
# How much of a target's pull is felt one step further away.
_PULL_FADE = 0.6
_PULL_RESISTANCE = 0.1


class Survey:
    def __init__(self, view: SimView) -> None:
        self.map = load_map(view.map)
        self.board = supposed_board(view)
        self.seat = view.seat or ""
        self.mine = held_by(self.map, self.board, self.seat)
        teams = view.progress.teams
        self.rivals = max(len(sides_of(teams, view.progress.alive)) - 1, 1)
        self.side = side_of(teams, self.seat)
        self.owners = {code: side_of(teams, holding.owner) for code, holding in self.board.items()}
        self.support = mates_forces(view)
        self.ceded = left_to_mates(view)
        self.armies = dict.fromkeys(self.map.territories, 0) | {
            code: holding.armies for code, holding in self.board.items()
        }
        self.worth = dict.fromkeys(self.map.territories, 1.0)
        for continent in self.map.continents:
            self._price(continent)
        self.pull = self._pull()

    def is_ours(self, code: str) -> bool:
        return self.owners.get(code) == self.side

    def is_hostile(self, code: str) -> bool:
        return self.owners.get(code, self.side) != self.side

    def _price(self, continent: str) -> None:
        """Raise the worth of territories that would nearly complete a continent, for this side or a rival."""
        members = self.map.members[continent]
        prize = self.map.continents[continent].bonus * TERRITORIES_AN_ARMY
        held = Counter(self.owners[code] for code in members if code in self.owners)
        own = held.pop(self.side, 0)
        rival, rivals_share = held.most_common(1)[0] if held else (None, 0)
        armies = sum(self.armies[code] for code in members)
        presence = sum(self.armies[code] for code in members if self.is_ours(code)) / (armies + 1)
        for code in members:
            missing = len(members) - 1 - own + self.is_ours(code)
            rival_missing = len(members) - 1 - rivals_share + (self.owners.get(code) == rival)
            self.worth[code] += prize * (
                _OWN_FADE**missing
                + _RIVAL_FADE**rival_missing / self.rivals
                + _AMBITION * presence**2 / len(members)
            )

    def _pull(self) -> dict[str, float]:
        """How much the best target in reach attracts each territory's armies, fading with distance."""
        pull = {
            code: 0.0 if self.is_ours(code) else worth / (1 + _PULL_RESISTANCE * self.armies[code])
            for code, worth in self.worth.items()
        }
        spreading = [code for code in pull if pull[code]]
        for code in spreading:
            for neighbour in self.map.entrances[code]:
                if self.is_ours(neighbour) and pull[code] * _PULL_FADE > pull[neighbour]:
                    pull[neighbour] = pull[code] * _PULL_FADE
                    spreading.append(neighbour)
        return pull
