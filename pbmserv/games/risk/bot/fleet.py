"""The bot's navies: they raid thinly held coasts, and hunt smaller fleets."""

from collections import Counter
from collections.abc import Mapping
from typing import Final

from pbmserv.engine.orders import Place
from pbmserv.engine.view import Navy
from pbmserv.games.risk.bot import campaign
from pbmserv.games.risk.bot.plan import Plan
from pbmserv.games.risk.rules.actions.movement import spare_armies
from pbmserv.games.risk.rules.orders import Build, Engage, Invade, Load, Party, Sail
from pbmserv.games.risk.rules.routes import voyage
from pbmserv.games.risk.rules.state import NAVY_COST, NAVY_HOLD

MOST_NAVIES: Final = 2
# Three armies beat one defender nine times in ten.
MOST_DEFENDERS_RAIDED: Final = 1
WORTH_A_RAID: Final = 5.0


def fit_out(plan: Plan) -> None:
    """Pay for one raid: the crew for an idle navy, or a new navy too."""
    table = plan.table
    if not table.is_on("navies"):
        return
    worth, navies = campaign.worths(plan), _own(plan)
    options = [navy for navy in navies if navy.port]
    if len(navies) < MOST_NAVIES and table.turn.left >= NAVY_COST + 2 * NAVY_HOLD:
        options += [
            Navy("", table.player, sea, code) for code in table.held() for sea in plan.table.map.seas_of(code)
        ]
    raids = [(worth[target], navy) for navy in options if (target := _raid_target(plan, worth, navy))]
    if not raids:
        return
    _, navy = max(raids, key=lambda raid: (bool(raid[1].name), raid[0], plan.strength(str(raid[1].port))))
    port = str(navy.port)
    if navy.name or plan.order(Build(port, navy.sea)):
        crew = NAVY_HOLD - spare_armies(table.board[port], None)
        if 0 < crew < table.turn.left:
            plan.order(Place(port, crew))


def raid(plan: Plan) -> None:
    if not plan.table.navies:
        return
    _hunt(plan)
    worth = campaign.worths(plan)
    for navy in _own(plan):
        if target := _raid_target(plan, worth, navy):
            if navy.port and not (navy.armies or navy.armour):
                _embark(plan, navy.name, navy.port)
            helpers = [code for code in plan.table.map.borders[target] if plan.table.holds(code)]
            by_land = [Party(code, None) for code in helpers if plan.table.board[code].armies in (2, 3)]
            plan.order(Invade(target, (navy.name,), tuple(by_land)))


def go_home(plan: Plan) -> None:
    """Sail each navy at sea to the bot's strongest port in reach."""
    for navy in _own(plan):
        if navy.port is None:
            ports = [code for code in plan.table.held() if _reaches(plan, navy, code)]
            if ports:
                plan.order(Sail(navy.name, max(ports, key=plan.strength)))


def _hunt(plan: Plan) -> None:
    afloat = (navy for navy in plan.table.navies.values() if navy.port is None)
    fleets = Counter((navy.sea, navy.owner) for navy in afloat if not plan.table.is_friendly(navy.name))
    for (sea, owner), size in fleets.items():
        hunters = [navy for navy in _own(plan) if _reaches(plan, navy, sea)]
        if len(hunters) >= size:
            for navy in hunters:
                plan.order(Sail(navy.name, sea))
            plan.order(Engage(sea, owner, tuple(navy.name for navy in hunters)))


def _embark(plan: Plan, navy: str, port: str) -> None:
    holding = plan.table.board[port]
    if spare_armies(holding, None) >= NAVY_HOLD - 1:
        plan.order(Load(navy, None))
    elif holding.armour:
        plan.order(Load(navy, 1, "armour"))


def _raid_target(plan: Plan, worth: Mapping[str, float], navy: Navy) -> str | None:
    targets = [
        code
        for code in worth
        if worth[code] >= WORTH_A_RAID
        and plan.strength(code) <= MOST_DEFENDERS_RAIDED
        and not plan.table.holds(code)
        and _reaches(plan, navy, code)
    ]
    return max(targets, key=worth.__getitem__, default=None)


def _reaches(plan: Plan, navy: Navy, place: str) -> bool:
    is_navigable = place in plan.table.map.seas or bool(plan.table.map.seas_of(place))
    return is_navigable and voyage(plan.table.map, navy, place).points <= plan.table.turn.points_left(
        navy.name
    )


def _own(plan: Plan) -> list[Navy]:
    """The bot's navies whose turn is not over."""
    table = plan.table
    return [
        navy
        for name, navy in table.navies.items()
        if table.holds(name) and name not in table.turn.navies_done
    ]
