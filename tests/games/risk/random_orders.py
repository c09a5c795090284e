"""Orders that are often legal and seldom wise, to reach positions that the bot never would."""

from pbmserv.engine.maps import load_map
from pbmserv.games.risk.rules import orders

WORLD = load_map("world")


def random_order(state, player, luck):
    pick = luck.choice
    held = [code for code, holding in state.board.items() if holding.owner == player]
    source = pick([code for code in held if code in state.units] * 5 + held)
    target, home = pick(WORLD.borders[source]), pick(held)
    rival = pick([other for other in state.alive if other != player])
    amounts = [None, 0, 1, 2, 3]

    def party(code):
        return orders.Party(code, pick(amounts), pick([None, 0, 1]), pick([None, 0, 1]))

    limits = orders.Limits(*(pick([None, None, 1, 2]) for _ in range(4)))
    choices = [
        orders.Attack(party(source), target, limits),
        orders.Overrun(source, target, pick(amounts)),
        orders.Armour(source, pick(amounts), target),
        orders.Fighter(source, pick(amounts), home),
        orders.StandingDice(pick([None, 1, 2]), pick([None, home])),
        orders.StandingRetreat(pick(["navy", "fighter"]), pick([True, False])),
        orders.StandingRetreat("fighter", True, None, tuple(dict.fromkeys((home, source)))),
        orders.StandingLosses(tuple(luck.sample(list(orders.PLURALS), 2))),
        pick([orders.Ally, orders.Ally, orders.Unally])(rival),
    ]
    fleet = [navy for navy in state.navies.values() if navy.owner == player]
    if fleet:
        navy = pick(fleet)
        name, coast = navy.name, pick(WORLD.seas[navy.sea].coasts)
        consorts = tuple(other.name for other in fleet if other.sea == navy.sea)
        by_land = tuple(party(code) for code in WORLD.borders[coast] if code in held and pick([True, False]))
        choices += [
            orders.Load(name, pick(amounts)),
            orders.Load(name, 1, "armour"),
            orders.Unload(name),
            orders.Sail(name, pick(["nao", navy.sea, coast])),
            orders.Invade(coast, consorts, by_land, limits),
            orders.Engage(navy.sea, rival, consorts, pick([None, 1]), pick([None, None, 1])),
            orders.Stack(name, rival),
            pick([orders.Unstack(name), orders.Stack(name, rival)]),
        ]
    return pick(choices)


def random_build(state, player, luck):
    ports = [code for code, holding in state.board.items() if holding.owner == player and WORLD.seas_of(code)]
    return [
        orders.Build(port, luck.choice(WORLD.seas_of(port)))
        for port in luck.sample(ports, min(1, len(ports)))
    ]
