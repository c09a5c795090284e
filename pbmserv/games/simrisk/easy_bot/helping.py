"""What the bot's mates will have where, and which land it should leave to them."""

from collections import Counter

from pbmserv.engine.holdings import owner_of
from pbmserv.engine.maps import load_map
from pbmserv.engine.teams import mates_of, side_of
from pbmserv.games.simrisk.rules.movement import Columns
from pbmserv.games.simrisk.rules.state import SimView

# A continent is sorted out between mates once no more enemies than this are left in it.
_MOST_ENEMIES = 1


def mates_forces(view: SimView) -> Counter[str]:
    """Its mates' armies in each territory, once they have marched as they have ordered so far."""
    mates = mates_of(view.progress.teams, view.seat)
    forces = Counter({code: held.armies for code, held in view.board.items() if held.owner in mates})
    for mate, orders in view.mates_orders.items():
        columns = Columns(load_map(view.map), view.board, mate)
        columns.follow(orders)
        for (source, target), count in columns.counts.items():
            forces[source] -= count
            forces[target] += count
    return forces


def left_to_mates(view: SimView) -> set[str]:
    """The territories to leave or keep out of, since a continent that mates share pays neither.

    It is for the member who holds most of it, and is handed over as his land comes to border the rest.
    """
    game_map, side, ceded = load_map(view.map), side_of(view.progress.teams, view.seat or ""), set[str]()
    for members in game_map.members.values():
        owners = [owner_of(view.board, code) for code in members]
        keeper = max(side, key=owners.count)
        enemies = sum(owner not in (None, *side) for owner in owners)
        if keeper != view.seat and enemies <= _MOST_ENEMIES:
            his = (code for code, owner in zip(members, owners, strict=True) if owner == keeper)
            near = {other for code in his for other in game_map.borders[code]}
            ceded.update(
                code
                for code, owner in zip(members, owners, strict=True)
                if code in near and owner in (None, view.seat)
            )
    return ceded
