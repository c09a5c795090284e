"""How well the Classic Risk bot plays against two plain players: `python -m benchmarks.risk_bot`."""

import argparse
from collections.abc import Callable, Sequence
from datetime import UTC, datetime

from pbmserv.club.boards.orders import script_of
from pbmserv.engine.cards import best_set
from pbmserv.engine.deployment import Deployment
from pbmserv.engine.dice import Dice
from pbmserv.engine.holdings import front_line, held_by
from pbmserv.engine.maps import load_map
from pbmserv.engine.options import read_options
from pbmserv.engine.orders import Cards, End, Place
from pbmserv.engine.view import COLOURS
from pbmserv.games.risk import GAME
from pbmserv.games.risk.rules.orders import Attack, Fortify, Party, RiskOrder
from pbmserv.games.risk.rules.state import RiskView

Player = Callable[[RiskView, Dice], Sequence[RiskOrder]]

WORLD = load_map("world")
NOW = datetime(2027, 1, 4, tzinfo=UTC)
# A game that is still going by then is won by nobody.
LONGEST_GAME = 600


def random_player(view: RiskView, luck: Dice) -> Sequence[RiskOrder]:
    """Deploys on any front, and makes any attack that it can, until one time in five it stops."""
    if deployment := _deploy(view, lambda front: front[luck.below(len(front))]):
        return deployment
    attacks = _attacks(view)
    return [_all_in(*attacks[luck.below(len(attacks))])] if attacks and luck.below(5) else [End()]


def greedy_player(view: RiskView, luck: Dice) -> Sequence[RiskOrder]:
    """Deploys on its strongest front, and attacks wherever it has more, seeing the dice of each attack.

    Then it moves its largest idle army towards a front. It thinks nothing of continents.
    """
    armies = {code: held.armies for code, held in view.board.items()}
    if deployment := _deploy(view, lambda front: max(luck.shuffled(front), key=armies.get)):
        return deployment
    leads = {(source, target): armies[source] - 1 - armies[target] for source, target in _attacks(view)}
    if leads and max(leads.values()) > 0:
        return [_all_in(*max(luck.shuffled(leads), key=leads.get))]
    mine, front = held_by(WORLD, view.board, view.seat), front_line(WORLD, view.board, view.seat)
    idle = max(
        (code for code in mine if code not in front and armies[code] > 1), key=armies.get, default=None
    )
    if idle is None:
        return [End()]
    way = min(WORLD.borders[idle], key=lambda code: _steps_to(front, code, mine))
    return [Fortify(idle, None, way), End()]


def _steps_to(front: list[str], start: str, mine: list[str]) -> int:
    return min(steps for code, steps in WORLD.steps_through(start, mine).items() if code in front)


def _deploy(view: RiskView, choose: Callable[[list[str]], str]) -> list[RiskOrder]:
    if not view.due.get(view.seat):
        return []
    deployment = Deployment(WORLD, view.board, view.seat, view.due[view.seat], view.hand)
    while cards := best_set(WORLD, deployment.hand, held_by(WORLD, view.board, view.seat)):
        deployment.trade(cards)
    place = Place(choose(front_line(WORLD, view.board, view.seat)), deployment.left)
    return [*(Cards(trade.cards) for trade in deployment.trades), place]


def _attacks(view: RiskView) -> list[tuple[str, str]]:
    return [
        (source, target)
        for source in held_by(WORLD, view.board, view.seat)
        for target in WORLD.borders[source]
        if view.board[source].armies > 1 and view.board[target].owner != view.seat
    ]


def _all_in(source: str, target: str) -> Attack:
    return Attack(Party(source, None), target)


def winners(players: Sequence[Player], seed: str) -> tuple[str, ...]:
    """A refused order is an error."""
    rules, dice, luck = GAME.rules, Dice(seed), Dice(f"{seed} players")
    state = rules.start(len(players), read_options(rules.options, {}), dice, NOW)
    while state.winners is None and state.number < LONGEST_GAME:
        while waiting := rules.progress(state).waiting:
            orders = players[COLOURS.index(waiting[0])](rules.view(state, waiting[0]), luck)
            submitted = rules.submit(state, waiting[0], script_of(orders), dice, NOW, False)
            if submitted.refused:
                raise ValueError(f"game {seed}, {waiting[0]}: {submitted.refused[0].reason}")
            state = submitted.state
        state = rules.close(state, dice, NOW)
    return state.winners or ()


def share_won(player: Player, rival: Player, seats: int, games: int, seed: str = "baseline") -> float:
    """Each deal is played from every seat, since the first has the advantage."""
    wins = 0
    for game in range(games):
        deal, seat = divmod(game, seats)
        table = [player if each == seat else rival for each in range(seats)]
        wins += winners(table, f"{seed} {deal}") == (COLOURS[seat],)
    return wins / games


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=200, help="games in each pairing")
    games, holds = parser.parse_args().games, True
    for rival, seats in ((random_player, 2), (greedy_player, 2), (greedy_player, 4)):
        share = share_won(GAME.bot, rival, seats, games)
        holds &= share > 1 / seats
        print(f"bot against {seats - 1} of {rival.__name__}: wins {share:.1%} of {games}")
    return 0 if holds else 1


if __name__ == "__main__":
    raise SystemExit(main())
