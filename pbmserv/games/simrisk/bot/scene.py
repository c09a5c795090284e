"""What a seat knows, or must suppose, of the next march: the board, the calendar and the armies to come."""

from pbmserv.engine.cards import SET_SIZE
from pbmserv.engine.holdings import held_by, income
from pbmserv.engine.maps import load_map
from pbmserv.engine.teams import side_of
from pbmserv.games.simrisk.easy_bot.helping import left_to_mates
from pbmserv.games.simrisk.rules.state import SimView
from pbmserv.games.simrisk.rules.views import state_seen

# What a rival is expected to get for his cards, by how many he has beyond two.
_FOR_CARDS = (0, 4, 8, 10)
# With more deployments' worth of armies than this on the board, armies are cheap and land is dear.
_USUAL_HOARD = 5
# In turns: more than the longest round of marches.
_NEAR_THE_END = 12


class Scene:
    """On a deployment turn the next march is that of the turn after, and `due` is what each adds first."""

    def __init__(self, view: SimView) -> None:
        state = state_seen(view)
        self.map, self.variant, self.teams = load_map(view.map), state.variant, state.teams
        self.seat = view.seat or ""
        self.board = {code: state.board[code] for code in self.map.territories if code in state.board}
        self.armies = dict.fromkeys(self.map.territories, 0) | {
            code: held.armies for code, held in self.board.items()
        }
        players = dict.fromkeys(held.owner for held in self.board.values())
        self.sides = {player: side_of(self.teams, player) for player in players}
        self.lands = {player: held_by(self.map, self.board, player) for player in players}
        # Where the armies of each territory may end: first of all in it, unless it is to be left to a mate.
        self.ways = {code: (code, *borders) for code, borders in self.map.borders.items()}
        if self.teams and not (ceded := left_to_mates(view)).issuperset(self.lands[self.seat]):
            for code in self.lands[self.seat]:
                self.ways[code] = tuple(way for way in self.ways[code] if way not in ceded) or (code,)
        # Where each player can have armies after the march, and from where.
        self.reach = {player: self._reach(lands) for player, lands in self.lands.items()}
        # Whatever can meet the seat's armies.
        self.vicinity = {
            other for code in self.reach[self.seat] for other in (code, *self.map.entrances[code])
        }
        self.cards = {row.player: row.cards for row in view.standings}
        incomes = {player: income(self.map, self.board, player, self.variant.sole) for player in players}
        self.glut = max(1.0, sum(self.armies.values()) / (_USUAL_HOARD * sum(incomes.values())))

        self.is_deploying = state.phase == "deploy"
        self.due = dict.fromkeys(players, 0)
        for player in players if self.is_deploying else ():
            spare = max(0, self.cards.get(player, 0) - SET_SIZE + 1)
            self.due[player] = view.due.get(player, incomes[player]) + _FOR_CARDS[min(spare, SET_SIZE)]

        march, last = state.turn + self.is_deploying, self.variant.turns
        # How many marches follow this one: before the next deployment, and before the game ends.
        self.marches_left = self.variant.turns_to_deployment(march + 1)
        if self.is_deploying:
            self.marches_left = self.variant.moves - 1
        self.marches_to_end = None
        if last is not None and last - march < _NEAR_THE_END:
            ahead = range(march + 1, last + 1)
            self.marches_to_end = sum(self.variant.turns_to_deployment(turn) > 0 for turn in ahead)
        # A deployment matters only if a march follows it.
        self.will_deploy = self.marches_to_end is None or self.marches_to_end > self.marches_left

    def _reach(self, lands: list[str]) -> dict[str, list[str]]:
        reach: dict[str, list[str]] = {code: [] for code in lands}
        for source in lands:
            for target in self.ways[source]:
                reach.setdefault(target, []).append(source)
        return reach
