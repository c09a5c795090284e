"""How well and how quickly the Simultaneous Risk bot plays: `python -m benchmarks.simrisk_bot`."""

import argparse
import time
from collections import Counter
from collections.abc import Sequence
from itertools import islice
from statistics import mean, median

from benchmarks.simrisk_baselines import Player, greedy_player, play, random_player
from pbmserv.engine.dice import Dice
from pbmserv.engine.view import COLOURS
from pbmserv.games.simrisk.easy_bot import choose_orders
from pbmserv.games.simrisk.rules.state import SimOrder, SimView, State

# A game that is still going by then is won by nobody.
LONGEST_GAME = 1000
LEAST_WINS = {random_player: 0.95, greedy_player: 0.65}
MOST_MILLISECONDS = 50


class TimedBot:
    def __init__(self) -> None:
        self.milliseconds: list[float] = []

    def __call__(self, view: SimView, luck: Dice) -> Sequence[SimOrder]:
        began = time.process_time()
        orders = choose_orders(view, luck)
        self.milliseconds.append(1000 * (time.process_time() - began))
        return orders


def last_state(players: Sequence[Player], seed: str) -> State:
    *_, state = islice(play(players, seed), LONGEST_GAME)
    return state


def lengths(ends: Sequence[State]) -> str:
    turns = [state.turn for state in ends]
    unfinished = sum(state.winners is None for state in ends)
    return f"turns: median {median(turns):.0f}, {min(turns)} to {max(turns)}; {unfinished} unfinished"


def duel(first: Player, second: Player, games: int) -> tuple[float, list[State]]:
    """The first player's share of outright wins, taking each seat in turn."""
    ends = [
        last_state([second, first] if game % 2 else [first, second], f"duel {game}") for game in range(games)
    ]
    return mean(state.winners == (COLOURS[game % 2],) for game, state in enumerate(ends)), ends


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--duels", type=int, default=200, help="games against each baseline")
    parser.add_argument("--tables", type=int, default=60, help="games among bots for each number of seats")
    arguments = parser.parse_args()
    bot, holds = TimedBot(), True
    for baseline, least in LEAST_WINS.items():
        share, ends = duel(bot, baseline, arguments.duels)
        holds &= share >= least
        print(f"bot against {baseline.__name__}: wins {share:.1%} (wanted {least:.0%}); {lengths(ends)}")
    share, ends = duel(greedy_player, random_player, arguments.duels)
    print(f"greedy_player against random_player: wins {share:.1%}; {lengths(ends)}")
    for seats in range(2, 7) if arguments.tables else ():
        ends = [last_state([bot] * seats, f"table {seats} {game}") for game in range(arguments.tables)]
        wins = Counter(state.winners for state in ends)
        shares = " ".join(f"{wins[(colour,)] / len(ends):.0%}" for colour in COLOURS[:seats])
        print(f"{seats} bots: wins by seat {shares}; {lengths(ends)}")
    slowest = max(bot.milliseconds)
    print(f"CPU ms a turn: mean {mean(bot.milliseconds):.1f}, most {slowest:.1f} (limit {MOST_MILLISECONDS})")
    return 0 if holds and slowest < MOST_MILLISECONDS else 1


if __name__ == "__main__":
    raise SystemExit(main())
