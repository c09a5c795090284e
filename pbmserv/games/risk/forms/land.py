"""The forms and knobs for deploying, attacking and moving on land."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, Final

from msgspec.structs import replace

from pbmserv.engine.forms import Form, Knob, Question, largest
from pbmserv.engine.forms.placing import card_forms, place_form, place_knob
from pbmserv.engine.orders import Order, Place
from pbmserv.engine.view import Holding
from pbmserv.games.risk.forms.rehearsal import Rehearsal, Step
from pbmserv.games.risk.rules import orders
from pbmserv.games.risk.rules.actions.movement import spare, transport_allowance
from pbmserv.games.risk.rules.actions.troops import fit_to_attack
from pbmserv.games.risk.rules.events import Battle, Moved
from pbmserv.games.risk.rules.orders import PLURALS, Party, Special
from pbmserv.games.risk.rules.table import Table
from pbmserv.prose.words import counted

# A knob for ROLLS goes no further; more can be typed.
MOST_ROLLS: Final = 20


def deploying_forms(draft: Rehearsal) -> Iterator[Form]:
    table = draft.table_for(Place)
    if not table.turn.deploying:
        return
    yield place_form(draft, table.held(), table.turn.left)
    for kind in dict.fromkeys(unit.kind for unit in table.turn.awards):
        yield _units_form(draft, table, kind)
    yield from card_forms(draft, draft.view, table.hands.get(draft.seat, ()))


def _units_form(draft: Rehearsal, table: Table, kind: Special) -> Form:
    left = counted(sum(unit.kind == kind for unit in table.turn.awards), kind, PLURALS[kind])
    prompt = f"Tap where your new {PLURALS[kind]} should stand: {left} left to place."
    question = Question(prompt, draft.places(table.held()), lambda code: orders.PlaceUnits(code, 1, kind))
    return Form(f"Place {PLURALS[kind]}", question, is_usual=True, adds_up=True)


def forms(draft: Rehearsal) -> Iterator[Form]:
    table = draft.table_for(orders.Attack)
    if table.turn.has_unplaced:
        return
    neighbours = draft.map.borders.__getitem__
    where = "Attack again? Tap where from, even a place that you hope to take."
    prompts = (
        where if draft.rolls else "Tap a territory to attack from.",
        "From {}: tap the territory to attack.",
    )
    attack = partial(_usual_attack, table)
    yield Form("Attack", draft.route(prompts, _strong(table), neighbours, attack), is_usual=True)
    if table.is_on("overrun"):
        prompts = "An overrun is one exchange, with all. Tap where from.", "From {}: tap whom to overrun."
        yield Form("Overrun", draft.route(prompts, _strong(table), neighbours, orders.Overrun))
    yield from _moving_forms(draft, draft.table_for(orders.Fortify))


def _strong(table: Table) -> list[str]:
    return [code for code in table.held() if spare(table.board[code])]


def _usual_attack(table: Table, source: str, target: str) -> Order:
    """With all that may go."""
    armour, fighters = (None if fit_to_attack(table, source, kind) else 0 for kind in ("armour", "fighter"))
    return orders.Attack(Party(source, None, armour, fighters), target)


def _moving_forms(draft: Rehearsal, table: Table) -> Iterator[Form]:
    def form(label: str, prompt: str, sources: list[str], reach: Callable[[str], Any], order: Any) -> Form:
        prompts = f"{prompt} Tap where from.", "From {}: tap where they go."
        return Form(label, draft.route(prompts, sources, reach, order), is_usual=order is regroup)

    def regroup(source: str, target: str) -> Order:
        return orders.Transport(source, 1, target) if is_far else orders.Fortify(source, None, target)

    def continent(source: str) -> tuple[str, ...]:
        return draft.map.members[str(draft.map.territories[source].continent)]

    def two_steps(source: str) -> dict[str, None]:
        borders = draft.map.borders
        return dict.fromkeys(code for near in borders[source] for code in (near, *borders[near]))

    if not (is_far := table.is_on("transport")):
        if not any(isinstance(order, orders.Fortify) for order in draft.orders):
            prompt = "Move armies over one border, once, after your attacks."
            yield form("Fortify", prompt, _strong(table), draft.map.borders.__getitem__, regroup)
    elif (room := transport_room(table)) > 0:
        prompt = f"Move {room} more any distance, after your attacks."
        yield form("Transport", prompt, _strong(table), lambda _: draft.map.territories, regroup)
    armour, fighters = (
        [c for c in table.held() if table.units_in(c, kind)] for kind in ("armour", "fighter")
    )
    yield form("Move armour", "Move armour.", armour, two_steps, lambda a, b: orders.Armour(a, None, b))
    yield form("Fly fighters", "Fly fighters.", fighters, continent, lambda a, b: orders.Fighter(a, None, b))


def transport_room(table: Table) -> int:
    return transport_allowance(len(table.held())) - table.turn.regrouped


def knobs(draft: Rehearsal, step: Step) -> Iterator[Knob]:
    order, deployed = step.order, draft.table_for(Place).turn
    if isinstance(order, Place):
        yield place_knob(draft, order, deployed.left)
    elif isinstance(order, orders.PlaceUnits):
        yield place_knob(draft, order, len(deployed.awards), PLURALS[order.kind].capitalize())
    elif isinstance(order, orders.Shift):
        yield _shift_knob(draft, step, order)
    elif isinstance(order, orders.Attack):
        yield from party_knobs(step, order.party, lambda party: replace(order, party=party))
    battle = next((event for event in step.events if isinstance(event, Battle)), None)
    going = sum(battle.attackers.values()) if battle else 0
    if going and isinstance(order, orders.Attack | orders.Invade):
        yield from _limit_knobs(draft, step, order, going)
    elif going and isinstance(order, orders.Overrun):
        yield up_to_all("Move in", order.advance, going - 1, lambda count: replace(order, advance=count))


def up_to_all(
    label: str,
    count: int | None,
    most: int,
    turned: Callable[[int | None], Order],
    least: int = 1,
    is_main: bool = False,
) -> Knob:
    """A count whose highest value is written as no count at all, and so follows what the dice leave."""
    value, names = most if count is None else count, {most: f"all {most}"} if most > 1 else {}
    return Knob(label, value, least, most, lambda n: turned(None if n == most else n), names, is_main)


def _shift_knob(draft: Rehearsal, step: Step, order: orders.Shift) -> Knob:
    def turned(count: int | None) -> Any:
        return replace(order, count=count)

    most = largest(
        sum(_holding(step, order.source)), lambda n: not draft.objection_on(step.before, turned(n))
    )
    if isinstance(order, orders.Transport):
        went = sum(event.count for event in step.events if isinstance(event, Moved))
        most = min(most, went + transport_room(draft.table_for(orders.Transport)))
        return Knob("Armies", order.count or went, 1, most, turned)
    label = "Armies" if isinstance(order, orders.Fortify) else PLURALS[_kind_moved(order)].capitalize()
    return up_to_all(label, order.count, most, turned)


def _kind_moved(order: orders.Shift) -> Special:
    return "armour" if isinstance(order, orders.Armour) else "fighter"


def _holding(step: Step, code: str) -> tuple[int, int, int]:
    held = step.before.board[code] if step.before.holds(code) else Holding("", 0)
    return held.armies, held.armour, held.fighters


def party_knobs(
    step: Step, party: Party, turned: Callable[[Party], Order], prefix: str = ""
) -> Iterator[Knob]:
    """How many of each kind attack from one territory. With a `prefix` they only join in, so none need."""
    armour, fighters = (len(fit_to_attack(step.before, party.source, k)) for k in ("armour", "fighter"))
    limits = {"armies": _holding(step, party.source)[0] - 1, "armour": armour, "fighters": fighters}

    def with_count(kind: str, count: int | None) -> Order:
        return turned(replace(party, **{kind: count}))

    for kind, most in limits.items():
        is_needed = not prefix and {"armies": party.armour, "armour": party.armies}.get(kind) == 0
        if most > 0:
            label = f"{prefix}{kind}" if prefix else kind.capitalize()
            yield up_to_all(label, getattr(party, kind), most, partial(with_count, kind), int(is_needed))


def _limit_knobs(
    draft: Rehearsal, step: Step, order: orders.Attack | orders.Invade, going: int
) -> Iterator[Knob]:
    def limited(name: str, count: int | None) -> Any:
        return replace(order, limits=replace(order.limits, **{name: count or None}))

    limits = order.limits
    yield from stopping_knobs(limits.rolls, limits.until, going, limited)
    yield up_to_all("Move in", limits.advance, going, partial(limited, "advance"), is_main=True)
    dice = largest(going, lambda count: not draft.objection_on(step.before, limited("dice", count)))
    yield up_to_all("Dice", limits.dice, dice, partial(limited, "dice"))


def stopping_knobs(
    rolls: int | None, until: int | None, going: int, limited: Callable[[str, int], Order]
) -> Iterator[Knob]:
    """The limits that call a battle off. `limited` sets one by its name, and takes 0 for none."""
    names = {0: "to the end", 1: "one by one"}
    yield Knob("Rolls", rolls or 0, 0, MOST_ROLLS, partial(limited, "rolls"), names, is_main=True)
    yield Knob("Stop when down to", until or 0, 0, going - 1, partial(limited, "until"), {0: "never"})
