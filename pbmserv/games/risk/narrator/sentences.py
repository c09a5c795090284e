"""Events as sentences."""

from collections import Counter
from collections.abc import Callable, Iterable
from math import sqrt

from msgspec.structs import replace

from pbmserv.engine.cards import HELD_CARD_BONUS
from pbmserv.engine.fog import is_named
from pbmserv.engine.narration.cards import gains, placement_sentence, trade_sentence
from pbmserv.games.risk.narrator.naming import Teller, fleet_names, force, navy_name, pieces
from pbmserv.games.risk.narrator.rolls import roll_lines
from pbmserv.games.risk.rules import events
from pbmserv.games.risk.rules.combat import Odds
from pbmserv.games.risk.rules.events import Battle, Event, Fleet, Placed, SeaBattle
from pbmserv.prose.document import Block, Bullets, Item, Verbatim
from pbmserv.prose.words import counted, listed

_VERBS = {"attack": "attacked", "overrun": "stormed", "invasion": "made a landing in"}


def narrate(
    history: Iterable[Event], voice: Teller, shows_dice: Callable[[Battle | SeaBattle], bool]
) -> list[Block]:
    """A bullet an event, broken by the rolls of the chosen battles and by lines cut or skipped."""
    blocks: list[Block] = []
    items: list[Item] = []
    for event in _placements_joined(history):
        lines = []
        if isinstance(event, events.Noted):
            what = "was cut down" if event.note.kind == "cut" else "was skipped"
            items.append(Item(f"This order {what}:"))
            lines = [event.note.text, f"({event.note.reason})"]
        elif words := sentence(event, voice):
            items.append(Item(words, event.player))
        if isinstance(event, Battle | SeaBattle) and shows_dice(event):
            lines = roll_lines(event, voice)
        if lines:
            blocks += [Bullets(items), Verbatim(lines)]
            items = []
    return [*blocks, Bullets(items)] if items else blocks


def sentence(event: Event, voice: Teller) -> str:
    who = voice.subject(event.player)
    match event:
        case Battle():
            return _battle(event, voice)
        case SeaBattle():
            return _sea_battle(event, voice)
        case events.Traded(_, trade):
            whose = voice.whose(event.player)
            bonus = f" Each that shows one of {whose} territories adds {HELD_CARD_BONUS} there."
            return trade_sentence(voice.map, trade, event.player, voice) + (bonus if trade.held else "")
        case Placed(player, counts, kind, by_server):
            what, where = pieces({kind: sum(counts.values())}), gains(voice.map, counts)
            return placement_sentence(what, where, player, by_server, voice)
        case events.Moved(_, kind, count, source, target, taker) if taker:
            gift = f"{voice.who(taker)} {pieces({kind: count})}"
            return (
                f"{who} gave {gift}, which went out of {voice.place(source)} into {voice.with_code(target)}."
            )
        case events.Moved(_, kind, count, source, target) | events.Retreated(_, kind, count, source, target):
            verb = "moved" if isinstance(event, events.Moved) else "withdrew"
            way = f"out of {voice.place(source)} into {voice.with_code(target)}"
            return f"{who} {verb} {pieces({kind: count})} {way}."
        case events.Eliminated():
            return _elimination(event, voice)
        case events.Sortie(_, source, count):
            return f"{who} sent a force of {count} out of {voice.place(source)} to attack in the fog."
        case events.Unwitnessed(_, taken, victims):
            deeds = [f"took {listed(map(voice.place, taken))}"] if taken else []
            deeds += [f"put {listed(map(voice.who, victims))} out of the game"] if victims else []
            return f"{who} {', and '.join(deeds)}."
        case events.Closed(player, drew_card, at_deadline):
            late = f"The deadline ended {voice.whose(player)} turn." if at_deadline else ""
            return f"{late} {who} drew a card.".strip() if drew_card else late
    return "" if isinstance(event, events.Noted) else _of_navy(event, voice)


def _of_navy(event: events.NavyEvent, voice: Teller) -> str:
    who, navy = voice.subject(event.player), navy_name(event.navy)
    match event:
        case events.Built(_, _, port, sea):
            name = f" ({navy})" if is_named(event.navy) else ""
            return f"{who} launched a new navy{name} in {voice.place(port)}, facing {voice.place(sea)}."
        case events.Loaded(_, _, port, cargo):
            return f"{who} loaded {pieces(cargo)} aboard {navy} in {voice.place(port)}."
        case events.Unloaded(_, _, port, cargo):
            return f"{who} landed {pieces(cargo)} off {navy} in {voice.place(port)}."
        case events.Sailed(_, _, source, target):
            return f"{who} sailed {navy} out of {voice.place(source)} into {voice.with_code(target)}."
        case events.Stacked(_, _, sea, host):
            return f"{who} stacked {navy} with {voice.whose(host)} fleet in {voice.place(sea)}."
        case events.Unstacked(_, _, sea, host):
            subject = f"Navy {navy}" if is_named(event.navy) else f"A navy of {voice.whose(event.player)}"
            return f"{subject} is no longer stacked with {voice.whose(host)} fleet in {voice.place(sea)}."


def _battle(battle: Battle, voice: Teller) -> str:
    who, origins = voice.subject(battle.player), listed(map(voice.place, battle.sources))
    if battle.defender is None:
        return f"{who} walked into empty {voice.with_code(battle.target)} with {pieces(battle.advanced)}."
    opening = (
        f"{who} {_VERBS[battle.manner]} {voice.with_code(battle.target)} from {origins}"
        f"{' in an overrun' if battle.manner == 'overrun' else ''},"
        f" with {force(battle.attackers)} against {voice.whose(battle.defender)} {force(battle.defenders)}."
    )
    if odds := battle.fought.odds:
        supposed = f" Later lines suppose that it falls, and is held by {pieces(battle.advanced)}."
        return f"{opening} {_chances(odds, 'taking it')}{supposed if battle.advanced else ''}"
    losses = (
        f"In {counted(battle.fought.count, 'roll')}"
        f" {voice.who(battle.player)} lost {force(battle.attacker_lost)}"
        f" and {voice.who(battle.defender)} lost {force(battle.defender_lost)}."
    )
    if battle.advanced:
        return f"{opening} {losses} {who} took it with {force(battle.advanced)}."
    left = Counter(battle.defenders) - Counter(battle.defender_lost)
    return f"{opening} {losses} {voice.subject(battle.defender)} held it with {force(left)}."


def _sea_battle(battle: SeaBattle, voice: Teller) -> str:
    fleets = listed(f"{voice.whose(fleet.owner)} {fleet_names(fleet.navies)}" for fleet in battle.defenders)
    opening = (
        f"In {voice.with_code(battle.sea)} {voice.whose(battle.player)} {fleet_names(battle.attacker.navies)}"
        f" engaged {fleets}."
    )
    if odds := battle.fought.odds:
        return f"{opening} {_chances(odds, 'sinking them all')}"
    losses = [_sinkings(fleet, voice) for fleet in (battle.attacker, *battle.defenders) if fleet.sunk]
    return f"{opening} In {counted(battle.fought.count, 'roll')} {'; '.join(losses) or 'nothing was sunk'}."


def _sinkings(fleet: Fleet, voice: Teller) -> str:
    aboard = f" with {pieces(fleet.drowned)} aboard" if fleet.drowned else ""
    return f"{voice.who(fleet.owner)} lost {fleet_names(fleet.sunk)}{aboard}"


def _elimination(event: events.Eliminated, voice: Teller) -> str:
    words = f"That was {voice.whose(event.victim)} last territory."
    if event.cards:
        words += (
            f" {voice.subject(event.player)} took {voice.whose(event.victim)} {counted(event.cards, 'card')}."
        )
    if event.navies:
        words += f" {pieces({'navy': event.navies})} sank for want of a port."
    return words


def _chances(odds: Odds, aim: str) -> str:
    losses = (
        f"On average the attacker loses {odds.attacker_loses:.1f} and the defender {odds.defender_loses:.1f}."
    )
    if not odds.trials:
        is_rounded_away = 0 < odds.wins < 0.0005 or 0.9995 <= odds.wins < 1 - 1e-9
        rounded = "under 0.1%" if odds.wins < 0.5 else "over 99.9%"
        return f"The chance of {aim} is {rounded if is_rounded_away else f'{odds.wins:.1%}'}. {losses}"
    # Two standard errors, and never less than the rule of three allows for an end that no trial showed.
    margin = max(2 * sqrt(odds.wins * (1 - odds.wins) / odds.trials), 3 / odds.trials, 0.01)
    return (
        f"The chance of {aim} is about {odds.wins:.0%}, give or take {margin:.0%}: the battle is too large to"
        f" work out exactly, so this comes from {odds.trials} trials. {losses}"
    )


def _placements_joined(history: Iterable[Event]) -> list[Event]:
    """The same events, with like placements that follow each other made one."""
    joined: list[Event] = []
    for event in history:
        was = joined[-1] if joined else None
        if isinstance(was, Placed) and isinstance(event, Placed) and replace(event, counts=was.counts) == was:
            joined[-1] = replace(was, counts=dict(Counter(was.counts) + Counter(event.counts)))
        else:
            joined.append(event)
    return joined
