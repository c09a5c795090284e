"""The length and balance of the maps that ship, by games among bots: `python -m benchmarks.map_balance`.

A continent is fair if whoever is dealt most of it wins no more often than the others do.
"""

import argparse
from collections import Counter
from statistics import mean, quantiles

from benchmarks.risk_games import NOW, script_of
from pbmserv.engine.dice import Dice
from pbmserv.engine.maps import load_map
from pbmserv.engine.options import read_options
from pbmserv.engine.view import COLOURS
from pbmserv.games import GAMES

TABLES = [
    *(("simrisk", "quick", seats) for seats in (2, 3)),
    *(("risk", "quick", seats) for seats in (2, 3)),
    *(("simrisk", "europe", seats) for seats in (2, 4)),
    ("risk", "europe", 4),
]
# A game that is still going by then is won by nobody.
LONGEST_GAME = 400


def play(game, bot, map_name, seats, seed):
    """The board as it was dealt, and the game's progress at its end."""
    rules, dice, luck = game.rules, Dice(seed), Dice(f"{seed} bots")
    state = rules.start(seats, read_options(rules.options, {"map": map_name}), dice, NOW)
    dealt = rules.view(state, COLOURS[0]).board
    while (progress := rules.progress(state)).winners is None and progress.turn < LONGEST_GAME:
        while waiting := rules.progress(state).waiting:
            orders = script_of(bot(rules.view(state, waiting[0]), luck))
            state = rules.submit(state, waiting[0], orders, dice, NOW, False).state
        state = rules.close(state, dice, NOW)
    return dealt, progress


def leader(board, codes):
    """Whoever alone has most of these territories."""
    held = Counter(board[code].owner for code in codes if board[code].owner in COLOURS)
    leaders = [owner for owner, count in held.items() if count == max(held.values())]
    return leaders[0] if len(leaders) == 1 else None


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=200, help="for each table")
    parser.add_argument("--map", help="only this map's tables")
    parser.add_argument("--search", action="store_true", help="the searching bot, in place of the easy one")
    arguments = parser.parse_args()
    for name, map_name, seats in (table for table in TABLES if arguments.map in (None, table[1])):
        game = GAMES[name]
        bot = (arguments.search and game.search_bot) or game.bot
        games = [play(game, bot, map_name, seats, f"{seats} {seed}") for seed in range(arguments.games)]
        low, middle, high = quantiles(end.turn for _, end in games)
        by_seat = (mean(end.winners == (seat,) for _, end in games) for seat in COLOURS[:seats])
        by_continent = {
            code: [end.winners == (first,) for board, end in games if (first := leader(board, members))]
            for code, members in load_map(map_name).members.items()
        }
        print(
            f"{name} on {map_name}, {seats} bots: median {middle:.0f} turns, quartiles {low:.0f} and "
            f"{high:.0f}, {sum(end.winners is None for _, end in games)} unfinished; "
            f"wins by seat {' '.join(f'{share:.0%}' for share in by_seat)}; by continent dealt "
            + " ".join(f"{code} {mean(wins):.0%}" for code, wins in by_continent.items() if wins),
            flush=True,
        )


if __name__ == "__main__":
    main()
