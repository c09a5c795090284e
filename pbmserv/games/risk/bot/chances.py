"""The exact odds of a battle with ordinary dice, in a table that is quick enough to plan by."""

from functools import cache
from itertools import count
from typing import Final, NamedTuple

from pbmserv.games.risk.rules.actions.land import ATTACK_DICE, DEFENCE_DICE
from pbmserv.games.risk.rules.combat import Losses, Throw, highest_meets_highest
from pbmserv.games.risk.rules.odds import ways_to_lose

# A battle against more is taken for one against this many, in the same proportion.
MOST_DEFENDERS: Final = 30


class Prospect(NamedTuple):
    """Of an attack to the end: its chance, and how many attackers are left on average."""

    wins: float
    survivors: float


@cache
def _roll(attack: int, defence: int) -> list[tuple[Losses, float]]:
    ways = ways_to_lose(Throw(attack, defence, highest_meets_highest))
    return [(lost, each / ways.total()) for lost, each in ways.items()]


@cache
def prospect(attackers: int, defenders: int) -> Prospect:
    if not attackers or not defenders:
        return Prospect(bool(attackers), attackers)
    wins = survivors = 0.0
    for (own, theirs), chance in _roll(min(attackers, ATTACK_DICE), min(defenders, DEFENCE_DICE)):
        after = prospect(attackers - own, defenders - theirs)
        wins, survivors = wins + chance * after.wins, survivors + chance * after.survivors
    return Prospect(wins, survivors)


@cache
def troops_for(chance: float, defenders: int) -> int:
    """The fewest who win with this chance."""
    if defenders > MOST_DEFENDERS:
        return -(-troops_for(chance, MOST_DEFENDERS) * defenders // MOST_DEFENDERS)
    return next(troops for troops in count(1) if prospect(troops, defenders).wins >= chance)


def expected_loss(defenders: int) -> int:
    """What an attack loses that is strong enough to be all but sure, rounded down."""
    if defenders > MOST_DEFENDERS:
        return expected_loss(MOST_DEFENDERS) * defenders // MOST_DEFENDERS
    troops = 2 * defenders + ATTACK_DICE + 1
    return int(troops - prospect(troops, defenders).survivors)
