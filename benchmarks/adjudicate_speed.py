"""Orders a second of `pbmserv adjudicate` against the `diplomacy` package.

Run it as `python -m benchmarks.adjudicate_speed`, after `pip install diplomacy`.

Both get random legal play. pbmserv is timed as a whole process, start-up and JSON included; of `diplomacy`
only `set_orders` and `process` are timed. The two take turns, and each is credited with its best round.
"""

import compileall
import json
import random
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from itertools import count, islice
from pathlib import Path
from typing import NamedTuple

from diplomacy import Game

from benchmarks.simrisk_baselines import play, random_player
from pbmserv.engine.positions import write_board, write_hands

POSITIONS = 8000
TURNS_A_GAME = 60
DIPLOMACY_GAMES = 8
ROUNDS = 3
WANTED = 10.0


class Rate(NamedTuple):
    """Orders a second, by the wall clock and by CPU time."""

    wall: float
    cpu: float


def positions() -> Iterator[tuple[str, int]]:
    """Lines of JSON from games of two to six, each with its number of orders."""
    for game in count():
        for state in islice(play([random_player] * (2 + game % 5), f"speed {game}"), TURNS_A_GAME):
            if state.winners is None:
                orders = {player: "\n".join(map(str, sheet.orders)) for player, sheet in state.sheets.items()}
                position = {
                    "game": "simrisk",
                    "phase": state.phase,
                    "board": write_board(state.board),
                    "hands": write_hands(state.hands),
                    "orders": orders,
                } | ({"due": state.due} if state.turn == 1 else {})
                yield json.dumps(position), sum(len(sheet.orders) for sheet in state.sheets.values())


def children_cpu() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def time_pbmserv(source: Path, orders: int) -> Rate:
    command = [sys.executable, "-m", "pbmserv", "adjudicate", str(source)]
    wall, cpu = time.perf_counter(), children_cpu()
    output = subprocess.run(command, capture_output=True, check=True).stdout
    rate = Rate(orders / (time.perf_counter() - wall), orders / (children_cpu() - cpu))
    if sum(json.loads(line).get("refused") == {} for line in output.splitlines()) != POSITIONS:
        raise SystemExit("adjudicate did not accept every order of every position")
    return rate


def time_diplomacy() -> Rate:
    chance = random.Random(1)
    orders, wall, cpu = 0, 0.0, 0.0
    for _ in range(DIPLOMACY_GAMES):
        game = Game()
        for _ in range(TURNS_A_GAME):
            if game.is_game_done:
                break
            possible = game.get_all_possible_orders()
            chosen = {
                power: [chance.choice(sorted(possible[place])) for place in places if possible[place]]
                for power, places in game.get_orderable_locations().items()
            }
            wall, cpu = wall - time.perf_counter(), cpu - time.process_time()
            for power, given in chosen.items():
                game.set_orders(power, given)
            game.process()
            wall, cpu = wall + time.perf_counter(), cpu + time.process_time()
            orders += sum(map(len, chosen.values()))
    return Rate(orders / wall, orders / cpu)


def best(rates: tuple[Rate, ...]) -> Rate:
    return Rate(max(rate.wall for rate in rates), max(rate.cpu for rate in rates))


def main() -> int:
    # As an installation has it, even where PYTHONDONTWRITEBYTECODE is set.
    compileall.compile_dir(Path(__file__).parents[1] / "pbmserv", quiet=1)
    different: dict[str, int] = {}
    for line, orders in positions():
        different[line] = orders
        if len(different) == POSITIONS:
            break
    total = sum(different.values())
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder) / "positions.jsonl"
        source.write_text("\n".join(different) + "\n", encoding="utf-8")
        rounds = [(time_pbmserv(source, total), time_diplomacy()) for _ in range(ROUNDS)]
    ours, theirs = map(best, zip(*rounds, strict=True))
    print(f"{POSITIONS} positions, {total} orders")
    for name, rate in (("pbmserv adjudicate", ours), ("diplomacy", theirs)):
        print(f"{name}: {rate.wall:,.0f} orders a second ({rate.cpu:,.0f} by CPU time)")
    print(f"ratio: {ours.wall / theirs.wall:.1f} ({ours.cpu / theirs.cpu:.1f} by CPU time); wanted {WANTED}")
    return 0 if ours.cpu / theirs.cpu >= WANTED else 1


if __name__ == "__main__":
    raise SystemExit(main())
