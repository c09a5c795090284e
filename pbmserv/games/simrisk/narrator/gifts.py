"""The armies that became a mate's, because they came to rest with his."""

from collections import Counter
from typing import NamedTuple

from pbmserv.engine.holdings import owner_of
from pbmserv.engine.teams import mates_of
from pbmserv.engine.view import PlayerId, View
from pbmserv.games.simrisk.rules.movement import border_losses
from pbmserv.games.simrisk.rules.state import Events


class Gift(NamedTuple):
    giver: PlayerId
    taker: PlayerId
    territory: str


def gifts(view: View, events: Events) -> Counter[Gift]:
    """How many changed hands in each territory that had no battle."""
    takers = {change.territory: change.after for change in events.changes}
    fought_over = {battle.territory for battle in events.battles}
    fallen, given = border_losses(events.crossings), Counter[Gift]()
    for march in events.marches:
        taker = takers.get(march.target) or owner_of(view.board, march.target)
        if taker and taker in mates_of(view.progress.teams, march.player) and march.target not in fought_over:
            lost = fallen.get((march.source, march.target), 0)
            given[Gift(march.player, taker, march.target)] += march.count - lost
    return +given
