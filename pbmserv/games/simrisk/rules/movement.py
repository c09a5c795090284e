"""A movement turn on the board: columns, crossings and battles."""

from collections.abc import Iterable, Mapping, Sequence

from pbmserv.engine.holdings import Board
from pbmserv.engine.maps import GameMap
from pbmserv.engine.orders import Fault, Move, Order, no_border, not_held
from pbmserv.engine.teams import side_of
from pbmserv.engine.view import Arrow, Holding, PlayerId, Teams
from pbmserv.games.simrisk.rules.state import Battle, Change, Crossing, Events, Force

Route = tuple[str, str]

_TOO_MANY = Fault("too-many", "there are not that many left")


class Columns:
    """One player's marches, by route, as his orders make them up. `left` is what stays where any set out."""

    def __init__(self, game_map: GameMap, board: Board, player: PlayerId) -> None:
        self._map = game_map
        self._board = board
        self._player = player
        self.counts: dict[Route, int] = {}
        self.left: dict[str, int] = {}

    def follow(self, orders: Sequence[Order]) -> dict[int, Fault]:
        """Take in the marches. Returns the faults by index; other kinds of order are passed over."""
        faults = []
        for index, order in enumerate(orders):
            if type(order) is Move and (fault := self.march(order)):
                faults.append((index, order, fault))
        if not faults:
            return {}
        # A mend may take only what every other order, and every other mend, leaves.
        spare = dict(self.left)
        return {index: self._mended(order, fault, spare) for index, order, fault in faults}

    def march(self, move: Move) -> Fault | None:
        source, target = route = move.source, move.target
        holding = self._board.get(source)
        if holding is None or holding.owner != self._player:
            return not_held(source)
        if target not in self._map.borders[source]:
            return no_border(self._map, source, target)
        left = self.left.get(source, holding.armies)
        count = left if move.count is None else move.count
        if count > left:
            return _TOO_MANY
        if count:
            self.left[source] = left - count
            self.counts[route] = self.counts.get(route, 0) + count
        return None

    def _mended(self, move: Move, fault: Fault, spare: dict[str, int]) -> Fault:
        if fault is not _TOO_MANY:
            return fault
        had = self._board[move.source].armies
        left, spare[move.source] = spare.get(move.source, had), 0
        cause = f"{move.source} has only {had}"
        if left < had:
            cause = f"your other orders leave {left or 'none'} of the {had} in {move.source}"
        if not left:
            return Fault(fault.code, f"{cause}; send fewer elsewhere")
        most = str(Move(move.source, left, move.target))
        return Fault(fault.code, f"{cause}; the most is {most}", (most,))


def resolve(
    game_map: GameMap, board: Board, columns: Mapping[Route, int], crossings_fight: bool, teams: Teams = ()
) -> tuple[dict[str, Holding], Events]:
    """March every column at once. Returns the board, and the events in map order."""
    rank = game_map.rank
    size = len(rank)
    ranked = sorted(columns, key=lambda route: rank[route[0]] * size + rank[route[1]])
    marches = {route: Arrow(board[route[0]].owner, *route, columns[route]) for route in ranked}
    crossings = _crossings(marches, teams) if crossings_fight else []
    fallen = border_losses(crossings)

    departed: dict[str, int] = {}
    arrivals: dict[str, dict[PlayerId, int]] = {}
    for route, march in marches.items():
        (source, target), count = route, march.count
        departed[source] = departed.get(source, 0) + count
        if route in fallen and not (count := count - fallen[route]):
            continue
        if arrived := arrivals.get(target):
            arrived[march.player] = arrived.get(march.player, 0) + count
        else:
            arrivals[target] = {march.player: count}

    after, battles, changes = {}, [], []
    for code in game_map.territories:
        holding = before = board.get(code)
        if before and code in departed:
            stayed = before.armies - departed[code]
            holding = Holding(before.owner, stayed) if stayed else None
        if code in arrivals:
            holding, battle = _meet(code, holding, arrivals[code], teams)
            if battle:
                battles.append(battle)
        if holding:
            after[code] = holding
        if holding is not before:
            old, new = before.owner if before else None, holding.owner if holding else None
            if old != new:
                changes.append(Change(code, old, new))
    return after, Events(
        "move", (), tuple(marches.values()), tuple(crossings), tuple(battles), tuple(changes)
    )


def border_losses(crossings: Iterable[Crossing]) -> dict[Route, int]:
    fallen = {}
    for crossing in crossings:
        there, back = crossing.smaller.source, crossing.smaller.target
        fallen[there, back] = fallen[back, there] = crossing.smaller.count
    return fallen


def _crossings(marches: Mapping[Route, Arrow], teams: Teams) -> list[Crossing]:
    return [
        Crossing(march, oncoming)
        for (source, target), march in marches.items()
        if (oncoming := marches.get((target, source)))
        and (march.count, target) > (oncoming.count, source)
        and oncoming.player not in side_of(teams, march.player)
    ]


def _meet(
    territory: str, garrison: Holding | None, arrived: Mapping[PlayerId, int], teams: Teams
) -> tuple[Holding | None, Battle | None]:
    """Who is left in a territory that armies have entered, and the battle if there was one."""
    if len(arrived) == 1:
        ((player, count),) = arrived.items()
        if garrison is None or garrison.owner == player:
            return Holding(player, count + (garrison.armies if garrison else 0)), None
    forces = {player: Force(player, 0, count) for player, count in arrived.items()}
    if garrison:
        forces[garrison.owner] = Force(garrison.owner, garrison.armies, arrived.get(garrison.owner, 0))
    if teams:
        return _meet_by_sides(territory, forces, teams)
    battle = _fight(territory, forces.values())
    return battle.survivor, battle


def _meet_by_sides(
    territory: str, forces: Mapping[PlayerId, Force], teams: Teams
) -> tuple[Holding | None, Battle | None]:
    """Each side fights as one force, in the name of the member who would keep the survivors."""
    members: dict[Force, list[Force]] = {}
    for side in teams:
        # The sort is stable, so of equals the one named first leads.
        own = sorted((forces[player] for player in side if player in forces), key=_claim)
        if own:
            members[Force(own[0].player, own[0].stayed, sum(force.arrived for force in own))] = own
    if len(members) == 1:
        (whole,) = members
        return Holding(whole.player, whole.size), None
    battle = _fight(territory, members)
    ranked = tuple(force for whole in battle.forces for force in members[whole])
    return battle.survivor, Battle(territory, ranked, battle.survivor)


def _claim(force: Force) -> tuple[int, int]:
    """The defender has the first claim to his side's survivors, and then whoever brought most."""
    return -force.stayed, -force.arrived


def _fight(territory: str, forces: Iterable[Force]) -> Battle:
    """Decide a battle. Of level forces the defender ranks first, since he alone can live through a tie."""
    ranked = sorted(forces, key=lambda force: (-force.stayed - force.arrived, -force.stayed, force.player))
    largest = ranked[0]
    left = largest.size - ranked[1].size or min(largest.stayed, 1)
    return Battle(territory, tuple(ranked), Holding(largest.player, left) if left else None)
