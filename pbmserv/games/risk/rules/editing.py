"""A game master's correction of one territory."""

from msgspec.structs import replace

from pbmserv.engine.options import RulesError
from pbmserv.engine.view import NEUTRAL, Holding, PlayerId
from pbmserv.games.risk.rules import opening
from pbmserv.games.risk.rules.state import MOST_ARMIES, State, Turn
from pbmserv.games.risk.rules.table import Table


def edit(state: State, territory: str, owner: PlayerId | None, armies: int) -> State:
    """Set a territory's owner and armies. If it changes hands, units are lost and navies put to sea."""
    if territory not in state.map.territories:
        raise RulesError(f'there is no territory "{territory[:30]}"; use a code from the report')
    if owner is not None and owner not in state.alive:
        raise RulesError("that player is not in the game, so he cannot be given a territory")
    if not 0 <= armies <= MOST_ARMIES:
        raise RulesError(f"write a number of armies from 0 to {MOST_ARMIES}")
    table = Table(state, state.turn or Turn(NEUTRAL))
    before = state.board.get(territory)
    if before and before.owner == owner and (armies or before.armour):
        table.board[territory] = replace(before, armies=armies)
    else:
        table.clear(territory)
        table.navies.update({navy.name: replace(navy, port=None) for navy in table.in_port(territory)})
        if owner is not None and armies:
            table.board[territory] = Holding(owner, armies)
    # No award may be left where its player has nowhere to put it.
    awards = (unit for unit in table.turn.awards if any(map(table.holds, state.map.members[unit.home])))
    table.mark(awards=tuple(awards))
    after = table.state()
    if after.alive != state.alive:
        raise RulesError(f"that would put a player out; give him another territory before taking {territory}")
    return opening.recheck(after, after.opening) if after.opening else after
