"""Which territories are worth taking, and the attacks that take them."""

from collections import Counter
from collections.abc import Container, Mapping
from typing import Final

from pbmserv.games.risk.bot.chances import expected_loss, troops_for
from pbmserv.games.risk.bot.plan import Plan
from pbmserv.games.risk.rules.actions.land import DEFENCE_DICE, overrun_dice
from pbmserv.games.risk.rules.orders import Attack, Limits, Overrun, Party

# It attacks with this chance or better, and a detachment is made this sure to win.
LEAST_CHANCE: Final = 0.6
SURE_ENOUGH: Final = 0.95
AVERAGE_DIE: Final = 3.5
# With this many times the defenders, big dice win for next to nothing.
BIG_DICE_WALKOVER: Final = 1.6
# The share of its worth that is left to a territory which a mate needs for his continent.
KEEPING_OUT: Final = 0.3


def worths(plan: Plan) -> dict[str, float]:
    """Each foreign territory's worth: more for gaining a continent, breaking one, or finishing a player."""
    table = plan.table
    sizes = Counter(holding.owner for holding in table.board.values())
    worth = {}
    for code, members in table.map.members.items():
        bonus = table.map.continents[code].bonus
        owners = [table.owner(territory) for territory in members]
        share = (owners.count(table.player) + 1) / len(members)
        gain = bonus / len(members) * (1 + 6 * share**2) + (bonus if len(set(owners)) == 1 else 0)
        # Mates cannot take each other's land, so whoever joins a mate in a continent spoils it for both.
        has_mate = any(owner in table.mates for owner in owners)
        keep_out = KEEPING_OUT if has_mate and table.player not in owners else 1
        for territory, owner in zip(members, owners, strict=True):
            if not table.is_friendly(territory):
                worth[territory] = keep_out * (1 + (0 if has_mate else gain)) + (
                    4 / sizes[owner] if owner else 0
                )
    # A territory need not lie in any continent.
    return {code: 1.0 for code in table.map.territories if not table.is_friendly(code)} | worth


def troops_needed(plan: Plan, target: str) -> int:
    """The fewest troops with which the target is worth attacking."""
    defenders = plan.strength(target)
    if _overrun_is_cheap(plan, defenders):
        return defenders + 1
    if defenders and plan.table.is_on("bigdice"):
        # Their exact odds take too long to plan by.
        return round(defenders * 1.25) + 2
    return troops_for(LEAST_CHANCE, defenders)


def best_target(
    plan: Plan, worth: Mapping[str, float], source: str, troops: int, taken: Container[str] = ()
) -> str | None:
    targets = [
        code for code in plan.foreign(source) if code not in taken and troops >= troops_needed(plan, code)
    ]
    return max(targets, key=lambda code: worth[code] / (plan.strength(code) + 3), default=None)


def reach(plan: Plan, worth: Mapping[str, float], source: str, troops: int) -> float:
    """The worth of all that these troops would take, marching on from one conquest to the next."""
    taken: list[str] = []
    while target := best_target(plan, worth, source, troops, taken):
        taken.append(target)
        source, troops = target, troops - expected_loss(plan.strength(target)) - 1
    return sum(worth[code] for code in taken)


def attack_while_ahead(plan: Plan) -> None:
    """Order attacks, from the strongest front first, while any can expect to win."""
    worth = worths(plan)
    spent: set[str] = set()
    while sources := [code for code in plan.front() if code not in spent]:
        source = max(sources, key=plan.strength)
        target = best_target(plan, worth, source, plan.strength(source) - 1)
        if target is None or not _attack(plan, source, target):
            spent.add(source)


def _attack(plan: Plan, source: str, target: str) -> bool:
    troops, defenders = plan.strength(source) - 1, plan.strength(target)
    holding = plan.table.board[source]
    detachment = max(troops_needed(plan, target) + 1, troops_for(SURE_ENOUGH, defenders))
    if not plan.foreign(target) and len(plan.foreign(source)) > 1 and detachment < holding.armies:
        # The target is a dead end, so the main force stays where there is more to do.
        party = Party(source, detachment)
    else:
        party = Party(source, None, None if holding.armour else 0, None if holding.fighters else 0)
    # It breaks off before it would throw no more dice than the defender.
    until = max(min(defenders, DEFENCE_DICE), defenders // 3)
    attack = Attack(party, target, Limits(until=until or None))
    if party.armies is None and _should_overrun(plan, troops, defenders):
        if not plan.order(Overrun(source, target)):
            return False
        # It is skipped if the overrun was enough.
        plan.orders.append(Attack(party, target, Limits(until=2)))
        return True
    return plan.order(attack)


def _should_overrun(plan: Plan, troops: int, defenders: int) -> bool:
    is_walkover = plan.table.is_on("bigdice") and troops >= BIG_DICE_WALKOVER * defenders
    return _overrun_is_cheap(plan, defenders) and not is_walkover


def _overrun_is_cheap(plan: Plan, defenders: int) -> bool:
    """Whether their dice will kill fewer than they are."""
    return plan.table.is_on("overrun") and AVERAGE_DIE * overrun_dice(defenders) < defenders
