"""How well and how quickly the simrisk bot plays: `python -m benchmarks.simrisk_bot [PAIRING...]`."""

import argparse
import time
from collections.abc import Sequence
from itertools import islice
from statistics import mean, median, quantiles
from typing import NamedTuple

from benchmarks.simrisk_baselines import Player, greedy_player, play
from benchmarks.simrisk_searcher import search_player
from pbmserv.engine.dice import Dice
from pbmserv.engine.options import Options
from pbmserv.engine.teams import side_of
from pbmserv.engine.view import COLOURS
from pbmserv.games.simrisk import bot, easy_bot
from pbmserv.games.simrisk.rules.state import SimOrder, SimView, State

# A game that is still going by then is won by nobody.
LONGEST_GAME = 300
MOST_MILLISECONDS = 200


class Pairing(NamedTuple):
    player: Player
    rival: Player
    games: int
    least: float
    seats: int = 2
    options: Options = {}


_BOT, _EASY = bot.choose_orders, easy_bot.choose_orders
PAIRINGS = {
    "easy": Pairing(_BOT, _EASY, 400, 0.75),
    "six": Pairing(_BOT, _EASY, 60, 2 / 6, seats=6),
    "search": Pairing(_BOT, search_player, 60, 0.5),
    "fog": Pairing(_BOT, _EASY, 30, 0.5, options={"fog": "full"}),
    "teams": Pairing(_BOT, _EASY, 20, 0.5, seats=4, options={"teams": 2}),
    "europe": Pairing(_BOT, _EASY, 30, 0.5, options={"map": "europe"}),
    "quick": Pairing(_BOT, _EASY, 30, 0.5, options={"map": "quick"}),
    "search-easy": Pairing(search_player, _EASY, 100, 0),
    "easy-greedy": Pairing(_EASY, greedy_player, 200, 0.65),
}


class Timed:
    def __init__(self, player: Player) -> None:
        self._player = player
        self.milliseconds: list[float] = []

    def __call__(self, view: SimView, luck: Dice) -> Sequence[SimOrder]:
        began = time.process_time()
        orders = self._player(view, luck)
        self.milliseconds.append(1000 * (time.process_time() - began))
        return orders


def contest(pairing: Pairing, seed: str = "duel") -> tuple[float, list[State]]:
    """The player's share of outright wins, and the games' ends. He takes each seat, or each side, in turn."""
    sides = pairing.options.get("teams", pairing.seats)
    size, wins, ends = pairing.seats // sides, 0, []
    for game in range(pairing.games):
        table = [
            pairing.player if seat // size == game % sides else pairing.rival for seat in range(pairing.seats)
        ]
        *_, end = islice(play(table, f"{seed} {game}", pairing.options), LONGEST_GAME)
        wins += end.winners == side_of(end.teams, COLOURS[game % sides * size])
        ends.append(end)
    return wins / pairing.games, ends


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pairings", nargs="*", default=PAIRINGS, help=f"any of {' '.join(PAIRINGS)}")
    parser.add_argument("--games", type=int, help="games in each, in place of its own number")
    parser.add_argument("--seed", default="duel")
    arguments, holds = parser.parse_args(), True
    for name in arguments.pairings:
        pairing = PAIRINGS[name]
        timed = Timed(pairing.player)
        share, ends = contest(
            pairing._replace(player=timed, games=arguments.games or pairing.games), arguments.seed
        )
        slow = quantiles(timed.milliseconds, n=100)[-1]
        holds &= share >= pairing.least and slow < MOST_MILLISECONDS
        print(
            f"{name}: wins {share:.1%} of {len(ends)} (wanted {pairing.least:.0%}); "
            f"median {median(end.turn for end in ends):.0f} turns, "
            f"{sum(end.winners is None for end in ends)} unfinished; CPU ms a turn: "
            f"mean {mean(timed.milliseconds):.0f}, 99% under {slow:.0f}, most {max(timed.milliseconds):.0f}",
            flush=True,
        )
    return 0 if holds else 1


if __name__ == "__main__":
    raise SystemExit(main())
