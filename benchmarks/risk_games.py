"""Seeded bot games of Classic Risk under every combination of options, checked after every order.

python -m benchmarks.risk_games [--scale 0.1]
"""

import argparse
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from functools import partial
from itertools import chain, combinations
from statistics import median

from pbmserv.engine.cards import full_pack
from pbmserv.engine.dice import Dice
from pbmserv.engine.maps import load_map
from pbmserv.engine.options import read_options
from pbmserv.engine.script import Line, Script
from pbmserv.engine.vetting import run_line
from pbmserv.games.risk import GAME
from pbmserv.games.risk.bot import choose_orders
from pbmserv.games.risk.rules import events
from pbmserv.games.risk.rules.actions.deploying import full_award, units_of
from pbmserv.games.risk.rules.actions.dispatch import play
from pbmserv.games.risk.rules.combat import fight
from pbmserv.games.risk.rules.invariants import broken_invariants
from pbmserv.games.risk.rules.orders import PLURALS, RiskOrder
from pbmserv.games.risk.rules.state import State
from pbmserv.games.risk.rules.table import Table

WORLD = load_map("world")
NOW = datetime(2030, 1, 1, tzinfo=UTC)
MOST_TURNS = 3000
SWITCHES = ("enhanced", "navies", "regional")
COMBINATIONS = [chosen for size in range(len(SWITCHES) + 1) for chosen in combinations(SWITCHES, size)]
COLUMNS = (
    "orders",
    "battles",
    "overruns",
    "invasions",
    "sea battles",
    "navy retreats",
    "fighter retreats",
    "armour fights",
    "fighter fights",
)


class BrokenGameError(Exception):
    pass


def script_of(orders: Sequence[RiskOrder]) -> Script[RiskOrder]:
    return Script(tuple(Line(number, str(order), order) for number, order in enumerate(orders, 1)))


def pieces_in(state: State) -> int:
    on_land = sum(holding.armies + holding.armour + holding.fighters for holding in state.board.values())
    return on_land + sum(1 + navy.armies + navy.armour for navy in state.navies.values())


def pieces_gained(event: events.Event) -> int:
    match event:
        case events.Placed():
            return sum(event.counts.values())
        case events.Built():
            return 1
        case events.Eliminated():
            return -event.navies
        case events.Battle():
            return -sum((*event.attacker_lost.values(), *event.defender_lost.values()))
        case events.SeaBattle():
            return -sum(
                len(fleet.sunk) + sum(fleet.drowned.values()) for fleet in (event.attacker, *event.defenders)
            )
    return 0


def excess_units(state: State) -> Iterator[str]:
    """No player has more special units from a continent than it gives. A made-up position may."""
    allowed = Counter(unit for continent in WORLD.continents for unit in full_award(WORLD, continent))
    for player in state.players:
        for unit, count in (units_of(state, player) - allowed).items():
            yield f"{player} has {count} {PLURALS[unit.kind]} too many from {unit.home}"


def check(before: State, after: State) -> None:
    """Between two states that are one order apart."""
    faults = [*broken_invariants(after), *excess_units(after)]
    if len(after.board) != len(before.board):
        faults.append("a territory was left empty")
    if Counter(chain(after.discards, *after.hands.values())) - Counter(full_pack(WORLD)):
        faults.append("a card is in two places")
    shown = Counter({code: holding.armour + holding.fighters for code, holding in after.board.items()})
    shown.update({name: navy.armour for name, navy in after.navies.items()})
    if +shown != {place: len(units) for place, units in after.units.items()}:
        faults.append("the board miscounts its special units")
    gained = sum(map(pieces_gained, after.events[len(before.events) :]))
    drowned = sum(
        navy.armies + navy.armour for navy in before.navies.values() if navy.owner not in after.alive
    )
    if pieces_in(after) - pieces_in(before) != gained - drowned:
        faults.append("pieces came or went that no event accounts for")
    if faults:
        raise BrokenGameError(f"turn {after.number}: {'; '.join(faults)}")


def submit_checked(state: State, player: str, script: Script[RiskOrder], dice: Dice, twin: Dice) -> State:
    """Submit the script whole, then play it again an order at a time, on dice that fall the same."""
    twin.counter = dice.counter
    result = GAME.rules.submit(state, player, script, dice, NOW, False)
    if result.refused:
        raise BrokenGameError(f"turn {state.number}: refused {result.refused}")
    if state.turn is not None:
        for line in script.lines:
            table = Table(state, state.turn)
            run_line(line, partial(play, table, referee=partial(fight, twin)))
            check(state, state := table.state())
        if (state.board, state.navies) != (result.state.board, result.state.navies):
            raise BrokenGameError(f"turn {state.number}: the orders one by one gave another board")
    return result.state


def count_events(state: State, counts: Counter[str]) -> None:
    for event in state.last.events if state.last else ():
        if isinstance(event, events.Battle):
            counts.update(
                {"attack": ["battles"], "overrun": ["overruns"], "invasion": ["invasions"]}[event.manner]
            )
            counts["armour fights"] += "armour" in event.attackers
            counts["fighter fights"] += "fighter" in event.attackers
        elif isinstance(event, events.SeaBattle):
            counts["sea battles"] += 1
        elif isinstance(event, events.Retreated):
            counts[f"{event.kind} retreats"] += 1


def play_game(seed: int, switches: Sequence[str]) -> Counter[str]:
    """Two to six bots, by the seed. Raises BrokenGameError unless one of them wins by the rules."""
    key = f"{seed} {' '.join(switches)}"
    dice, twin, luck = Dice(key), Dice(key), Dice(f"bots {key}")
    state = GAME.rules.start(
        2 + seed % 5, read_options(GAME.rules.options, dict.fromkeys(switches, True)), dice, NOW
    )
    counts: Counter[str] = Counter()
    while state.winners is None and state.number < MOST_TURNS:
        while waiting := GAME.rules.progress(state).waiting:
            orders = choose_orders(GAME.rules.view(state, waiting[0]), luck)
            state = submit_checked(state, waiting[0], script_of(orders), dice, twin)
            counts.update(mails=1, orders=len(orders))
        state = GAME.rules.close(state, dice, NOW)
        count_events(state, counts)
    if state.winners is None or state.winners != state.alive or len(state.winners) != 1:
        raise BrokenGameError(f"no winner after {state.number} turns")
    counts["turns"] = state.number
    return counts


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scale", type=float, default=1.0, help="play this share of the games")
    scale = parser.parse_args().scale
    print("| options | games won | median turns | most turns | mails a turn |", " | ".join(COLUMNS), "|")
    print("|---" * (len(COLUMNS) + 5) + "|")
    broken = 0
    for switches in COMBINATIONS:
        games = max(1, round(scale * (200 if switches in ((), ("enhanced",)) else 100)))
        results = []
        for seed in range(games):
            try:
                results.append(play_game(seed, switches))
            except BrokenGameError as error:
                broken += 1
                print(f"seed {seed} of {switches}: {error}", file=sys.stderr)
        totals, turns = sum(results, Counter[str]()), [result["turns"] for result in results] or [0]
        cells = [" ".join(f"-{switch}" for switch in switches) or "classic", f"{len(results)} of {games}"]
        cells += [f"{median(turns):.0f}", str(max(turns)), f"{totals['mails'] / max(1, sum(turns)):.1f}"]
        print("|", " | ".join([*cells, *(str(totals[column]) for column in COLUMNS)]), "|", flush=True)
    return 1 if broken else 0


if __name__ == "__main__":
    sys.exit(main())
