"""How often each seat wins Classic Risk among bots, without `-even` and with it.

python -m benchmarks.first_move [--games 400] [--seats 2] [--map NAME]
"""

import argparse
import sys
from collections import Counter

from benchmarks.risk_games import MOST_TURNS, NOW, script_of
from pbmserv.engine.dice import Dice
from pbmserv.engine.options import Options, read_options
from pbmserv.games.risk import GAME

FAIR_WITHIN = 0.05


def winning_seat(seed: int, seats: int, options: Options) -> int | None:
    rules, dice, luck = GAME.rules, Dice(f"seats {seed}"), Dice(f"seats bots {seed}")
    state = rules.start(seats, read_options(rules.options, options), dice, NOW)
    while state.winners is None and state.number < MOST_TURNS:
        while waiting := rules.progress(state).waiting:
            orders = GAME.bot(rules.view(state, waiting[0]), luck)
            state = rules.submit(state, waiting[0], script_of(orders), dice, NOW, False).state
        state = rules.close(state, dice, NOW)
    return state.players.index(state.winners[0]) if state.winners else None


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=400)
    parser.add_argument("--seats", type=int, default=2)
    parser.add_argument("--map")
    args = parser.parse_args()
    for is_even in (False, True):
        options = {"even": is_even, "map": args.map}
        wins = Counter(winning_seat(seed, args.seats, options) for seed in range(args.games))
        shares = [wins[seat] / args.games for seat in range(args.seats)]
        print("-even:" if is_even else "plain:", ", ".join(f"{share:.1%}" for share in shares), flush=True)
    return 0 if all(abs(share - 1 / args.seats) <= FAIR_WITHIN for share in shares) else 1


if __name__ == "__main__":
    sys.exit(main())
