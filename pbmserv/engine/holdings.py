"""Who holds what, what it earns, and who leads."""

from collections.abc import Collection, Iterable, Mapping, Sequence

from pbmserv.engine.maps import GameMap
from pbmserv.engine.teams import side_of
from pbmserv.engine.view import Holding, PlayerId, Side, Standing, Teams

# An empty territory is left out.
Board = Mapping[str, Holding]

LEAST_INCOME = 3
TERRITORIES_AN_ARMY = 3


def owner_of(board: Board, territory: str) -> PlayerId | None:
    return board[territory].owner if territory in board else None


def living(board: Board, players: Iterable[PlayerId]) -> tuple[PlayerId, ...]:
    """Those of the players who hold a territory."""
    owners = {holding.owner for holding in board.values()}
    return tuple(player for player in players if player in owners)


def held_by(game_map: GameMap, board: Board, player: PlayerId) -> list[str]:
    """A player's territories, in map order."""
    held = [code for code, holding in board.items() if holding.owner == player]
    return sorted(held, key=game_map.rank.__getitem__)


def front_line(
    game_map: GameMap, board: Board, player: PlayerId, mates: Collection[PlayerId] = ()
) -> list[str]:
    """His territories from which an enemy's can be entered, in map order."""
    foreign = {code for code, holding in board.items() if holding.owner != player}
    if mates:
        foreign = {code for code in foreign if board[code].owner not in mates}
    return [
        code for code in held_by(game_map, board, player) if not foreign.isdisjoint(game_map.borders[code])
    ]


def continents_held(game_map: GameMap, board: Board, player: PlayerId, sole: bool = False) -> tuple[str, ...]:
    """The continents that a player holds whole or, with `sole`, that no other player is in."""
    held = {code for code, holding in board.items() if holding.owner == player}
    return _continents_of(game_map, board, held, sole)


def _continents_of(game_map: GameMap, board: Board, held: set[str], sole: bool) -> tuple[str, ...]:
    return tuple(
        continent
        for continent, members in game_map.members.items()
        if held.issuperset(members)
        or (sole and not held.isdisjoint(members) and held.issuperset(board.keys() & members))
    )


def income_from(game_map: GameMap, territories: int, continents: Iterable[str]) -> int:
    bonus = sum(game_map.continents[continent].bonus for continent in continents)
    return max(LEAST_INCOME, territories // TERRITORIES_AN_ARMY) + bonus if territories else 0


def income(game_map: GameMap, board: Board, player: PlayerId, sole: bool = False) -> int:
    """What he is due on deploying, cards aside."""
    territories = [holding.owner for holding in board.values()].count(player)
    return income_from(game_map, territories, continents_held(game_map, board, player, sole))


def standings(
    game_map: GameMap,
    board: Board,
    players: Sequence[PlayerId],
    hands: Mapping[PlayerId, Sequence[str]],
    sole: bool = False,
) -> tuple[Standing, ...]:
    """Each player's row in the standings, in the order given."""
    lands: dict[PlayerId, dict[str, int]] = {player: {} for player in players}
    for code, holding in board.items():
        if holding.owner in lands:
            lands[holding.owner][code] = holding.armies
    rows = []
    for player, held in lands.items():
        armies, continents = held.values(), _continents_of(game_map, board, set(held), sole)
        due = income_from(game_map, len(armies), continents)
        cards = len(hands.get(player, ()))
        rows.append(Standing(player, len(armies), sum(armies), due, cards, continents, out=not armies))
    return tuple(rows)


def totals_by_side(table: Sequence[Standing], teams: Teams) -> dict[Side, tuple[int, int]]:
    """Each side's territories and armies."""
    totals: dict[Side, tuple[int, int]] = {}
    for row in table:
        side = side_of(teams, row.player)
        territories, armies = totals.get(side, (0, 0))
        totals[side] = territories + row.territories, armies + row.armies
    return totals


def leaders(table: Sequence[Standing], teams: Teams) -> tuple[PlayerId, ...]:
    """Who wins when the turns run out: most territories, then most armies; sides still level draw."""
    totals = totals_by_side(table, teams)
    best = max(totals.values())
    return tuple(player for side, total in totals.items() if total == best for player in side)
