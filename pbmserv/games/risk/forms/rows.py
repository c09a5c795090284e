"""A drafted order in words, with its odds and whatever it leaves behind."""

from pbmserv.engine.forms import Row
from pbmserv.engine.forms.placing import placing_row
from pbmserv.engine.orders import Cards, Place
from pbmserv.games.risk.forms.rehearsal import Rehearsal, Step
from pbmserv.games.risk.rules import orders
from pbmserv.games.risk.rules.events import Battle, Built, Moved, SeaBattle
from pbmserv.games.risk.rules.orders import PLURALS, Limits, Party, RiskOrder
from pbmserv.prose.words import counted, listed


def row_of(draft: Rehearsal, step: Step) -> Row:
    order = step.order
    if isinstance(order, Place | Cards):
        row = placing_row(draft, draft.view, order)
    elif title := _title(draft, order):
        row = Row(title, "; ".join(filter(None, _notes(draft, step))))
    else:
        row = draft.word_row(order)
    warning = f"this would be skipped: {step.skipped}" if step.skipped else step.cut
    return row._replace(warning=warning, fault=step.fault)


def _title(draft: Rehearsal, order: RiskOrder) -> str:
    name = draft.name
    match order:
        case orders.PlaceUnits(territory, count, kind):
            return f"{name(territory)} +{counted(count, kind, PLURALS[kind])}"
        case orders.Attack(party, target):
            troops = "" if party == Party(party.source, None) else str(party).replace(party.source, ":", 1)
            return f"Attack {name(party.source)} → {name(target)}{troops}"
        case orders.Overrun(source, target):
            return f"Overrun {name(source)} → {name(target)}"
        case orders.Shift(source, count, target):
            return (
                f"{type(order).__name__} {name(source)} → {name(target)}: {'all' if count is None else count}"
            )
    return _naval_title(draft, order) or _standing_title(draft, order)


def _naval_title(draft: Rehearsal, order: RiskOrder) -> str:
    name = draft.name
    match order:
        case orders.Build(territory, sea):
            return f"Build a navy in {name(territory)}" + (f", on the {name(sea)}" if sea else "")
        case orders.Load(navy, count, kind):
            return (
                f"Load {navy} with {'all it holds' if count is None else counted(count, kind, PLURALS[kind])}"
            )
        case orders.Unload() | orders.Unstack():
            return str(order).capitalize()
        case orders.Sail(navy, place, sea):
            return f"Sail {navy} → {name(place)}" + (f", from the {name(sea)}" if sea else "")
        case orders.Invade(target, navies, parties):
            return f"Invade {name(target)} with {listed([*navies, *(name(each.source) for each in parties)])}"
        case orders.Engage(sea, player, navies):
            return f"Attack {draft.names.get(player, player)} in the {name(sea)} with {listed(navies)}"
        case orders.Stack(navy, player):
            return f"Stack {navy} with {draft.names.get(player, player)}"
    return ""


def _standing_title(draft: Rehearsal, order: RiskOrder) -> str:
    match order:
        case orders.StandingDice(count, territory):
            dice = counted(count, "die", "dice") if count else "all dice"
            return f"Defend {draft.name(territory) if territory else 'everywhere'} with {dice}"
        case orders.StandingRetreat(kind=kind, retreats=retreats, territory=territory):
            where = f"in {draft.name(territory)}" if territory else "everywhere"
            havens = f" to {', or else '.join(map(draft.name, order.havens))}" if order.havens else ""
            return f"{PLURALS[kind].capitalize()} {where} {'retreat' if retreats else 'stay'}{havens}"
        case orders.StandingLosses(kinds):
            return f"Lose {', then '.join(PLURALS[kind] for kind in kinds)} first"
        case orders.Ally(player) | orders.Unally(player):
            may = "may" if isinstance(order, orders.Ally) else "may no longer"
            return f"{draft.names.get(player, player)} {may} stack with you"
    return ""


def _notes(draft: Rehearsal, step: Step) -> list[str]:
    order, notes = step.order, []
    for event in step.events:
        if isinstance(event, Battle | SeaBattle):
            notes.append(_prospects(draft, step, event))
        elif isinstance(event, Built):
            notes.append(f"its name is {event.navy}")
        elif isinstance(event, Moved) and event.kind == "army":
            left = step.before.board[event.source].armies - event.count
            notes.append(f"leaves {left} in {draft.name(event.source)}")
    if isinstance(order, orders.Attack | orders.Invade):
        notes += _limits(order.limits)
    elif isinstance(order, orders.Overrun):
        notes += _limits(Limits(advance=order.advance))
    elif isinstance(order, orders.Engage):
        notes += _limits(Limits(order.until, order.rolls))
    if isinstance(order, orders.Attack) and order.party.armies is None and not order.limits.advance:
        notes.append("1 army stays home")
    return notes


def _prospects(draft: Rehearsal, step: Step, battle: Battle | SeaBattle) -> str:
    if step.is_second_try:
        return "only if it is not yours by then"
    if isinstance(battle, Battle) and battle.target in draft.view.unseen:
        return "the fog hides what stands there"
    if (odds := battle.fought.odds) is None:
        return ""
    percent = min(max(round(100 * odds.wins), odds.wins > 0), 100 - (odds.wins < 1))
    order = step.order
    limits = order.limits if isinstance(order, orders.Attack | orders.Invade) else order
    stops = isinstance(limits, Limits | orders.Engage) and limits.rolls
    return f"{'about ' * bool(odds.trials)}{percent}% to win{' if you keep rolling' if stops else ''}"


def _limits(limits: Limits) -> list[str]:
    told = (
        limits.rolls and counted(limits.rolls, "roll"),
        limits.until and f"stops at {limits.until}",
        limits.dice and counted(limits.dice, "die", "dice"),
        limits.advance and f"{limits.advance} to move in",
    )
    return [each for each in told if isinstance(each, str)]
