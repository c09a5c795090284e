"""The forms and knobs for navies."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial

from msgspec.structs import replace

from pbmserv.engine.forms import Choice, Form, Knob, Question, largest, one_of
from pbmserv.engine.orders import Order
from pbmserv.engine.view import Navy
from pbmserv.games.risk.forms.land import party_knobs, stopping_knobs
from pbmserv.games.risk.forms.rehearsal import Rehearsal, Step
from pbmserv.games.risk.rules import orders
from pbmserv.games.risk.rules.orders import Party
from pbmserv.games.risk.rules.state import NAVY_COST, NAVY_HOLD
from pbmserv.games.risk.rules.table import Table


def building_forms(draft: Rehearsal) -> Iterator[Form]:
    def facing(port: str) -> Question | Order:
        seas = _seas_of(draft, port)
        if len(seas) == 1:
            return orders.Build(port, seas[0])
        prompt = f"Tap the sea that the navy in {draft.name(port)} faces."
        return Question(prompt, draft.places(seas), partial(orders.Build, port))

    if draft.view.shows_seas:
        prompt = f"A navy costs {NAVY_COST} of your new armies. Tap the coast where it is built."
        yield Form("Build navy", Question(prompt, draft.places(draft.table_for(orders.Build).held()), facing))


def forms(draft: Rehearsal) -> Iterator[Form]:
    peace, war = draft.table_for(orders.Sail), draft.table_for(orders.Invade)
    coasts = [code for code in draft.map.territories if _seas_of(draft, code)]

    def form(label: str, prompt: str, table: Table, then: Callable[[Navy], Question | Order]) -> Form:
        choices = [
            Choice(navy.name, f"{navy.name}, {draft.name(navy.port or navy.sea)}", navy.port or navy.sea)
            for navy in _fleet(table)
        ]
        return Form(label, Question(prompt, choices, lambda name: then(table.navies[name])))

    def load(navy: Navy) -> Order:
        return orders.Load(navy.name, _most_aboard(draft, peace, navy.name) or 1)

    def sail(navy: Navy) -> Question:
        places = draft.places([*draft.map.seas, *filter(peace.holds, coasts)])
        return Question(
            f"Tap the sea or port that {navy.name} sails to.", places, partial(orders.Sail, navy.name)
        )

    def invade(navy: Navy) -> Question:
        prompt = f"Tap the coast that {navy.name} invades."
        return Question(prompt, draft.places(coasts), lambda code: orders.Invade(code, (navy.name,)))

    def engage(navy: Navy) -> Question:
        def order(player: str, *fleet: str) -> orders.Engage:
            return orders.Engage(navy.sea, player, fleet)

        def with_all(player: str) -> Order:
            able = [each.name for each in _fleet(war) if not draft.objection(order(player, each.name))]
            return order(player, *able) if navy.name in able else order(player, navy.name)

        return Question("Tap whose fleet to attack.", _others(draft, war, navy.sea), with_all)

    def stack(navy: Navy) -> Question:
        prompt = f"Tap whose fleet {navy.name} stacks with."
        return Question(prompt, _others(draft, peace, navy.sea), partial(orders.Stack, navy.name))

    yield form("Load", "Tap the navy that takes armies aboard.", peace, load)
    yield form(
        "Load armour", "Tap the navy that takes armour.", peace, lambda n: orders.Load(n.name, 1, "armour")
    )
    yield form("Sail", "Tap the navy that sails.", peace, sail)
    yield form("Invade", "Tap the navy that invades.", war, invade)
    yield form("Sea battle", "Tap the navy that attacks.", war, engage)
    yield form("Unload", "Tap the navy that unloads.", peace, lambda navy: orders.Unload(navy.name))
    yield form("Stack", "Tap the navy that joins an ally's.", peace, stack)
    yield form(
        "Unstack", "Tap the navy that leaves its stack.", peace, lambda navy: orders.Unstack(navy.name)
    )


def knobs(draft: Rehearsal, step: Step) -> Iterator[Knob]:
    order = step.order
    if isinstance(order, orders.Load) and order.kind == "army":
        most = _most_aboard(draft, step.before, order.navy)
        yield Knob("Armies", order.count or most, 1, most, lambda count: replace(order, count=count))
    elif isinstance(order, orders.Sail) and order.place in draft.map.territories:
        ways = {draft.name(sea): replace(order, sea=sea) for sea in _seas_of(draft, order.place)}
        ways = {name: way for name, way in ways.items() if not draft.objection_on(step.before, way)}
        if len(ways) > 1:
            yield one_of("Enter from", {"the nearest sea": replace(order, sea=None)} | ways, order)
    elif isinstance(order, orders.Engage):
        yield from stopping_knobs(
            order.rolls,
            order.until,
            len(order.navies),
            lambda name, count: replace(order, **{name: count or None}),
        )
        yield from _fleet_knobs(draft, step, order)
    elif isinstance(order, orders.Invade):
        yield from _fleet_knobs(draft, step, order)
        yield from _land_support_knobs(draft, step, order)


def _fleet_knobs(draft: Rehearsal, step: Step, order: orders.Engage | orders.Invade) -> Iterator[Knob]:
    """Which of his navies take part. The last cannot be taken out."""
    for navy in _fleet(step.before):
        others = tuple(name for name in order.navies if name != navy.name)
        is_in = navy.name in order.navies
        if others and (is_in or not draft.objection_on(step.before, replace(order, navies=(navy.name,)))):
            joined = order if is_in else replace(order, navies=(*others, navy.name))
            yield one_of(
                f"Navy {navy.name}", {"stays out": replace(order, navies=others), "joins": joined}, order
            )


def _land_support_knobs(draft: Rehearsal, step: Step, order: orders.Invade) -> Iterator[Knob]:
    def with_party(party: Party) -> Order:
        others = tuple(each for each in order.parties if each.source != party.source)
        return replace(order, parties=others if party == Party(party.source, 0) else (*others, party))

    for source in step.before.held():
        if order.target in draft.map.borders[source]:
            party = next((each for each in order.parties if each.source == source), Party(source, 0))
            yield from party_knobs(step, party, with_party, f"From {draft.name(source)}: ")


def _most_aboard(draft: Rehearsal, table: Table, navy: str) -> int:
    return largest(NAVY_HOLD, lambda count: not draft.objection_on(table, orders.Load(navy, count)))


def _seas_of(draft: Rehearsal, territory: str) -> list[str]:
    return [code for code, sea in draft.map.seas.items() if territory in sea.coasts]


def _fleet(table: Table) -> Iterable[Navy]:
    return (navy for navy in table.navies.values() if navy.owner == table.player)


def _others(draft: Rehearsal, table: Table, sea: str) -> list[Choice]:
    owners = dict.fromkeys(navy.owner for navy in table.at_sea(sea))
    return [Choice(owner, draft.names[owner]) for owner in owners]
