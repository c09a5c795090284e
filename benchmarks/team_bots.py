"""Whether bots that help their mates beat bots that do not: `python -m benchmarks.team_bots`."""

import argparse
from collections import Counter
from collections.abc import Callable, Sequence
from datetime import UTC, datetime
from math import sqrt
from typing import Any

from msgspec.structs import replace

from pbmserv.club.boards.orders import script_of
from pbmserv.engine.dice import Dice
from pbmserv.engine.game import AnyGame
from pbmserv.engine.holdings import owner_of
from pbmserv.engine.options import Options, read_options
from pbmserv.engine.orders import Pass
from pbmserv.engine.teams import mates_of
from pbmserv.engine.view import Holding, View
from pbmserv.games import GAMES

Bot = Callable[[Any, Dice], Sequence[Any]]

NOW = datetime(2030, 1, 1, tzinfo=UTC)
# A game that is still going by then is won by nobody.
LONGEST_GAME = 600
TOO_STRONG_TO_ATTACK = 10_000
LEAST_WINS = 0.6


def alone(game: AnyGame) -> Bot:
    """The bot as it plays without teams, but kept from attacking its mates or marching to them."""

    def choose(view: View, luck: Dice) -> Sequence[Any]:
        mates = mates_of(view.progress.teams, view.seat)
        solo: Any = replace(view, progress=replace(view.progress, teams=()), mates_orders={})
        if view.progress.simultaneous:
            return _without_gifts(view, game.bot(solo, luck))
        walls = {
            code: Holding(held.owner, TOO_STRONG_TO_ATTACK)
            for code, held in view.board.items()
            if held.owner in mates
        }
        return game.bot(replace(solo, board=view.board | walls), luck)

    return choose


def aloof(game: AnyGame) -> Bot:
    """The bot that knows who its mates are, but neither reads their orders nor gives them an army."""
    return lambda view, luck: _without_gifts(view, game.bot(replace(view, mates_orders={}), luck))


def _without_gifts(view: View, orders: Sequence[Any]) -> Sequence[Any]:
    mates = mates_of(view.progress.teams, view.seat)
    kept = [order for order in orders if owner_of(view.board, getattr(order, "target", "")) not in mates]
    return kept or [Pass()]


def play(game: AnyGame, sides: Sequence[Bot], seats: int, seed: str, options: Options) -> Any:
    """The last state of a game between these sides. A refused order is an error."""
    rules, dice, luck = game.rules, Dice(seed), Dice(f"{seed} bots")
    state = rules.start(seats, {**read_options(rules.options, options), "teams": len(sides)}, dice, NOW)
    bots = {seat: bot for side, bot in zip(state.teams, sides, strict=True) for seat in side}
    while state.winners is None and rules.progress(state).turn < LONGEST_GAME:
        while waiting := rules.progress(state).waiting:
            script = script_of(bots[waiting[0]](rules.view(state, waiting[0]), luck))
            submitted = rules.submit(state, waiting[0], script, dice, NOW, False)
            if submitted.refused:
                raise ValueError(f"game {seed}, {waiting[0]}: {submitted.refused[0].reason}")
            state = submitted.state
        state = rules.close(state, dice, NOW)
    return state


def duel(game: AnyGame, rival: Bot, seats: int, games: int, seed: str) -> Counter[str]:
    """Each deal is played twice, with the sides changed round."""
    results: Counter[str] = Counter()
    for number in range(games):
        own = number % 2
        sides = [rival, game.bot] if own else [game.bot, rival]
        state = play(game, sides, seats, f"{seed} {number // 2}", {})
        results[
            "unfinished" if state.winners is None else "won" if state.winners == state.teams[own] else "lost"
        ] += 1
    return results


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=200, help="games in each pairing")
    parser.add_argument("--seed", default="teams")
    arguments, holds = parser.parse_args(), True
    for game in (GAMES["simrisk"], GAMES["risk"]):
        for seats in (4, 6):
            for baseline in (alone, aloof):
                results = duel(game, baseline(game), seats, arguments.games, arguments.seed)
                share = results["won"] / arguments.games
                margin = 2 * sqrt(share * (1 - share) / arguments.games)
                holds &= baseline is aloof or share >= LEAST_WINS
                pairing = f"{game.name} {seats // 2}v{seats // 2} against {baseline.__name__}"
                print(f"{pairing}: wins {share:.0%} ± {margin:.0%}; {results['unfinished']} unfinished")
    return 0 if holds else 1


if __name__ == "__main__":
    raise SystemExit(main())
