"""Checking one player's orders, and running everybody's."""

from collections import Counter
from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from pbmserv.engine import cards
from pbmserv.engine.deployment import Deployment, reinforced
from pbmserv.engine.dice import Dice
from pbmserv.engine.holdings import income, leaders, living, standings
from pbmserv.engine.maps import load_map
from pbmserv.engine.orders import Fault, Move
from pbmserv.engine.teams import is_one_side, mates_of, with_mates
from pbmserv.engine.view import PlayerId, Teams
from pbmserv.games.simrisk.rules.movement import Columns, Route, resolve
from pbmserv.games.simrisk.rules.state import Change, Events, Fall, SimOrder, State

Orders = Mapping[PlayerId, Sequence[SimOrder]]
Plan = Columns | Deployment

_NO_MARCHING = Fault(
    "wrong-phase", "nobody marches on a deployment turn; place armies with a territory and a count"
)
_NO_DEPLOYING = Fault(
    "wrong-phase",
    "armies are placed and cards traded only on deployment turns; a march needs an arrow and a target",
)


def deployment_of(state: State, player: PlayerId) -> Deployment:
    due, hand = state.due.get(player, 0), state.hands.get(player, ())
    return Deployment(load_map(state.map), state.board, player, due, hand, mates_of(state.teams, player))


def faults(state: State, player: PlayerId, orders: Sequence[SimOrder]) -> dict[int, Fault]:
    """What is wrong with a player's placements, trades and marches, by index."""
    return worked_out(state, player, orders)[1]


def worked_out(state: State, player: PlayerId, orders: Sequence[SimOrder]) -> tuple[Plan, dict[int, Fault]]:
    """What a player's good orders come to, and the faults of the others."""
    marching = state.phase == "move"
    plan = Columns(load_map(state.map), state.board, player) if marching else deployment_of(state, player)
    found = plan.follow(orders)
    kinds = set(map(type, orders))
    if kinds != {Move} if marching else Move in kinds:
        out_of_phase = (index for index, order in enumerate(orders) if isinstance(order, Move) != marching)
        found |= dict.fromkeys(out_of_phase, _NO_DEPLOYING if marching else _NO_MARCHING)
    return plan, found


def incomes(state: State) -> dict[PlayerId, int]:
    game_map = load_map(state.map)
    return {player: income(game_map, state.board, player, state.variant.sole) for player in state.alive}


def run(state: State, orders: Orders, dice: Dice | None) -> State:
    """The same turn with its orders carried out, and perhaps won. Without dice no card is drawn."""
    return carry_out(
        state, {each: worked_out(state, each, orders.get(each, ()))[0] for each in state.alive}, dice
    )


def carry_out(state: State, plans: Mapping[PlayerId, Plan], dice: Dice | None) -> State:
    """As `run`, with a plan for each living player, in their order."""
    state = replace(state, sheets={}, new_cards={})
    after = _deploy(state, plans) if state.phase == "deploy" else _move(state, plans, dice)
    return replace(after, due={}, winners=_winners(after, tuple(plans)))


def next_turn(state: State) -> State:
    turn = state.turn + 1
    if state.variant.turns_to_deployment(turn):
        return replace(state, turn=turn, phase="move")
    return replace(state, turn=turn, phase="deploy", due=incomes(state))


def _deploy(state: State, plans: Mapping[PlayerId, Plan]) -> State:
    hands, deployments = {}, []
    for player, deployment in plans.items():
        assert isinstance(deployment, Deployment)
        deployments.append(deployment.finish())
        hands[player] = tuple(deployment.hand)
    added = {code: count for deployed in deployments for code, count in deployed.added.items()}
    traded = [card for deployed in deployments for trade in deployed.trades for card in trade.cards]
    return replace(
        state,
        board=reinforced(state.board, added),
        hands=hands,
        discards=(*state.discards, *traded),
        last=Events("deploy", tuple(deployments)),
    )


def _move(state: State, plans: Mapping[PlayerId, Plan], dice: Dice | None) -> State:
    game_map, players = load_map(state.map), tuple(plans)
    marching: dict[Route, int] = {}
    for columns in plans.values():
        assert isinstance(columns, Columns)
        marching.update(columns.counts)
    board, events = resolve(game_map, state.board, marching, state.variant.crossing == "fight", state.teams)

    conquerors = {change.after for change in conquests(events.changes, state.teams) if state.variant.cards}
    earned = tuple(player for player in players if player in conquerors)
    survivors = living(board, players)
    falls = tuple(
        Fall(player, _heir(player, events.changes), len(state.hands.get(player, ())))
        for player in players
        if player not in survivors
    )
    state = replace(state, board=board, last=replace(events, earned=earned, falls=falls))
    if dice:
        for player in earned:
            state = _draw(state, player, dice)
    for fall in falls:
        state = _pass_on_cards(state, fall)
    return state


def conquests(changes: Sequence[Change], teams: Teams) -> list[Change]:
    """The territories that were taken from an enemy, and not found empty or left by a mate."""
    taken = [change for change in changes if change.before and change.after]
    return [each for each in taken if each.before not in mates_of(teams, each.after)] if teams else taken


def _heir(player: PlayerId, changes: Sequence[Change]) -> PlayerId | None:
    takers = Counter(change.after for change in changes if change.before == player and change.after)
    ranked = [*takers.most_common(2), (None, 0), (None, 0)]
    return ranked[0][0] if ranked[0][1] > ranked[1][1] else None


def _draw(state: State, player: PlayerId, dice: Dice) -> State:
    pack = cards.full_pack(load_map(state.map))
    card, discards = cards.draw(pack, state.hands.values(), state.discards, dice)
    return _give(replace(state, discards=discards), player, (card,) if card else ())


def _pass_on_cards(state: State, fall: Fall) -> State:
    hands = dict(state.hands)
    hand = hands.pop(fall.player, ())
    if fall.heir:
        return _give(replace(state, hands=hands), fall.heir, hand)
    return replace(state, hands=hands, discards=state.discards + hand)


def _give(state: State, player: PlayerId, gift: tuple[str, ...]) -> State:
    hands = state.hands | {player: state.hands.get(player, ()) + gift}
    return replace(
        state, hands=hands, new_cards=state.new_cards | {player: state.new_cards.get(player, ()) + gift}
    )


def _winners(state: State, began: tuple[PlayerId, ...]) -> tuple[PlayerId, ...] | None:
    left = state.alive if state.last and state.last.falls else began
    if is_one_side(state.teams, left):
        return with_mates(state.teams, left or began)
    if state.variant.turns is not None and state.turn >= state.variant.turns:
        return leaders(standings(load_map(state.map), state.board, left, {}), state.teams)
    return None
