"""How often the players of a season meet again: `python -m benchmarks.season_pairing`."""

from collections import Counter
from itertools import combinations
from time import process_time

from pbmserv.club.seasons.pairing import plan

# Players, seats and rounds.
SEASONS = ((9, 3, 4), (15, 3, 7), (16, 4, 5), (25, 5, 6), (200, 4, 3), (200, 6, 10), (197, 6, 20))
SEEDS = 5


def main() -> None:
    for players, seats, rounds in SEASONS:
        repeats, longest = [], 0.0
        for seed in range(SEEDS):
            began = process_time()
            boards = [board for each in plan(range(players), seats, rounds, [], str(seed)) for board in each]
            longest = max(longest, process_time() - began)
            met = Counter(pair for board in boards for pair in combinations(sorted(board), 2))
            repeats.append(met.total() - len(met))
        print(
            f"{players} at {seats} in {rounds}: repeats {repeats} of {met.total()}, at most {longest:.2f} s"
        )


if __name__ == "__main__":
    main()
