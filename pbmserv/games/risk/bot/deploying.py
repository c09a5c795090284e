"""Where the bot puts new armies, armour and fighters."""

from collections import Counter

from pbmserv.engine.cards import best_set
from pbmserv.engine.deployment import share_out
from pbmserv.engine.dice import Dice
from pbmserv.engine.holdings import front_line, held_by
from pbmserv.engine.maps import load_map
from pbmserv.engine.orders import Cards, Pass, Place
from pbmserv.engine.teams import mates_of
from pbmserv.games.risk.bot import campaign, fleet
from pbmserv.games.risk.bot.plan import Plan
from pbmserv.games.risk.rules.actions.deploying import shortfalls
from pbmserv.games.risk.rules.options import is_on
from pbmserv.games.risk.rules.orders import PlaceUnits, RiskOrder, StandingRetreat
from pbmserv.games.risk.rules.state import RiskView

OPENING_STRONGHOLDS = 3


def opening(view: RiskView, luck: Dice) -> list[RiskOrder]:
    """Turn 1's orders: a few strongholds, in the continents that are nearest to being its own."""
    seat, game_map = str(view.seat), load_map(view.map)
    held = held_by(game_map, view.board, seat)
    promise = {
        code: sum(member in held for member in members) / (len(members) + 1)
        for members in game_map.members.values()
        for code in members
    }
    exposed = front_line(game_map, view.board, seat, mates_of(view.progress.teams, seat)) or held
    strongholds = sorted(luck.shuffled(exposed), key=lambda code: -promise.get(code, 0))[:OPENING_STRONGHOLDS]
    orders: list[RiskOrder] = [Place(*placed) for placed in share_out(view.due[seat], strongholds).items()]
    if is_on(view.options, "regional") and luck.below(2):
        # Some bots are careful of their fighters, so that an opponent cannot count on either habit.
        orders.append(StandingRetreat("fighter", retreats=True))
    return [*orders, Pass()]


def deploy(plan: Plan) -> None:
    table = plan.table
    while cards := best_set(table.map, table.hands.get(table.player, ()), table.held()):
        plan.order(Cards(cards))
    spearhead = _spearhead(plan)
    front = plan.front()

    def most_useful(continent: str) -> list[str]:
        held = (code for code in table.map.members[continent] if table.holds(code))
        return sorted(held, key=lambda code: (code != spearhead, code not in front, -plan.strength(code)))

    for unit, count in Counter(table.turn.awards).items():
        plan.order(PlaceUnits(most_useful(unit.home)[0], count, unit.kind))
    for continent in shortfalls(table, {}):
        for code in most_useful(continent):
            room = table.map.continents[continent].spread - table.turn.placed.get(code, 0)
            if (count := min(room, shortfalls(table, {}).get(continent, 0), table.turn.left)) > 0:
                plan.order(Place(code, count))
    fleet.fit_out(plan)
    if table.turn.left:
        plan.order(Place(spearhead, table.turn.left))


def _spearhead(plan: Plan) -> str:
    """Where the new armies add most to what can be taken; failing that, where it is strongest."""
    worth, new = campaign.worths(plan), plan.table.turn.left

    def merit(code: str) -> float:
        troops = plan.strength(code) - 1
        gain = campaign.reach(plan, worth, code, troops + new) - campaign.reach(plan, worth, code, troops) / 2
        return gain + troops / 4

    return max(plan.luck.shuffled(plan.front() or plan.table.held()), key=merit)
