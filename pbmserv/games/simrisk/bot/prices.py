"""What land, armies, continents and cards are worth to one player after the next march, counted in armies."""

from collections import Counter

from pbmserv.engine.holdings import TERRITORIES_AN_ARMY
from pbmserv.games.simrisk.bot.scene import Scene

# The deployments for which land is expected to pay, by the marches that are left after this one.
PAYMENTS = (2.0, 1.3, 1.0)
# The same, for a continent that is whole.
WHOLE_PAYMENTS = (1.0, 0.5, 0.3)
# More sides make a longer game.
PATIENCE = 0.15
# A third of a usual set.
CARD = 3.0
SURVIVAL = 10.0
# A continent's bonus counts for less with each territory missing, and more with his share of its armies.
OWN_FADE = 0.5
AMBITION = 1.0
# An army is worth this much more where there is most to do.
READINESS = (0.15, 0.3, 0.3)
# The stake, in plain territories next door, that gives half of that. Strong targets and far ones count less.
HALF_STAKE = 4.0
DEFENCE = 0.5
RESISTANCE = 0.1
STEP_FADE = 0.6
# The power of the number of rivals by which harm to one of them counts less.
SPITE = 0.6
# When the turns run out, a territory outweighs armies: by the marches that are left.
LAST_WORTH = (30.0, 4.0, 1.5)


class Prices:
    """`land` and `army` are for what his side has in a territory; the `rival_` ones for what others have."""

    def __init__(self, scene: Scene, player: str) -> None:
        self._scene, self._player, self._side = scene, player, scene.sides[player]
        self.ours = {code for code, held in scene.board.items() if held.owner in self._side}
        rivals = max(len(set(scene.sides.values())) - 1, 1)
        own = sum(scene.armies[code] for code in self.ours)
        # What harms one of many rivals helps the others too, unless he has outgrown them all.
        self.spite = min(1.0, max(rivals**-SPITE, own / (sum(scene.armies.values()) - own + 1)))
        stage = min(scene.marches_left, len(PAYMENTS) - 1)
        patience = (1 + PATIENCE * (rivals - 1)) * scene.glut * scene.will_deploy
        self.payments = PAYMENTS[stage] * patience
        self.whole_payments = WHOLE_PAYMENTS[stage] * patience
        self.card = CARD * scene.variant.cards * scene.will_deploy
        plain = self.payments / TERRITORIES_AN_ARMY
        if scene.marches_to_end is not None and (
            scene.marches_to_end < len(LAST_WORTH) or not scene.will_deploy
        ):
            plain += LAST_WORTH[min(scene.marches_to_end, len(LAST_WORTH) - 1)]
        self.land = dict.fromkeys(scene.map.territories, plain)
        self.rival_land = dict.fromkeys(scene.map.territories, plain * self.spite)
        for continent in scene.map.continents:
            self._price(continent)
        self.army = self._readiness(READINESS[stage], plain)
        self.rival_army = self.spite * (1 + READINESS[stage] / 2)

    def _price(self, continent: str) -> None:
        """Raise the worth of territories that bring him, or a rival, near to a whole continent."""
        scene, members = self._scene, self._scene.map.members[continent]
        prize = scene.map.continents[continent].bonus * self.payments
        owners = {code: scene.board[code].owner for code in members if code in scene.board}
        held, armies = Counter(owners.values()), Counter[str]()
        for code, owner in owners.items():
            armies[owner] += scene.armies[code]
        rival = max((each for each in held if each not in self._side), key=held.__getitem__, default="")
        empty = len(members) - len(owners)
        for player, prices, weight in ((self._player, self.land, 1), (rival, self.rival_land, self.spite)):
            presence = armies[player] / (armies.total() + 1)
            missing = len(members) - held[player] - empty * (1 if scene.variant.sole else 0.5)
            for code in members:
                others = max(0, missing - (owners.get(code) != player))
                hope = OWN_FADE ** (others + 1) + AMBITION * presence**2 / len(members)
                prices[code] += weight * prize * hope

    def _readiness(self, most: float, plain: float) -> dict[str, float]:
        """An army's worth in each territory: most where much is at stake next door."""
        scene, ours = self._scene, self.ours
        swing = {code: (worth + self.rival_land[code]) / (2 * plain) for code, worth in self.land.items()}
        lure = {
            code: swing[code] / (1 + RESISTANCE * scene.armies[code]) for code in swing if code not in ours
        }
        need = {}
        for code, borders in scene.map.borders.items():
            stake = sum([lure[other] for other in borders if other in lure])
            if any(other in lure and scene.armies[other] for other in scene.map.entrances[code]):
                stake += DEFENCE * swing[code]
            need[code] = stake / (stake + HALF_STAKE)
        spreading = sorted(need, key=need.__getitem__, reverse=True)
        for code in spreading:
            faded = need[code] * STEP_FADE
            for other in scene.map.entrances[code]:
                if faded > need[other]:
                    need[other] = faded
                    spreading.append(other)
        return {code: 1 + most * each for code, each in need.items()}
