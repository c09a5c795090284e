"""Trying orders on the public board or, in fog, on a seat's."""

from collections import Counter
from collections.abc import Sequence

from msgspec.structs import replace

from pbmserv.engine.cards import full_pack
from pbmserv.engine.deployment import reinforced
from pbmserv.engine.fog import as_tried, deploying_fault, hidden_fault
from pbmserv.engine.holdings import standings
from pbmserv.engine.maps import load_map
from pbmserv.engine.order_sheet import in_line_order, refusal
from pbmserv.engine.orders import Cards, Fault, Move, Place
from pbmserv.engine.rules import Previewed
from pbmserv.engine.script import Line, Refused, Script
from pbmserv.engine.view import PlayerId
from pbmserv.games.simrisk.rules import turn
from pbmserv.games.simrisk.rules.state import Events, SimOrder, SimView, State
from pbmserv.games.simrisk.rules.views import state_seen, with_events

_WHOSE_CARDS = Fault("whose-cards", "a preview cannot tell whose cards these are; place some armies too")


def preview(public: SimView, script: Script[SimOrder]) -> Previewed[SimView]:
    """Try orders. Everyone who is given none stands still, and any cards named are taken on trust."""
    lines, refused = _by_player(public, script.lines)
    game_map = load_map(public.map)
    hands = {player: _cards_named(own, full_pack(game_map)) for player, own in lines.items()}
    state = replace(state_seen(public), hands=hands)
    orders = {player: [line.order for line in own] for player, own in lines.items()}
    for player, own in lines.items():
        refused += [
            refusal(own[at], fault) for at, fault in turn.faults(state, player, orders[player]).items()
        ]
    after = _placed(state, orders) if state.phase == "deploy" else turn.run(state, orders, dice=None)
    table = standings(game_map, after.board, state.players, {}, state.variant.sole)
    events = after.last or Events(state.phase)
    if public.fog:
        # Who would be left with nothing depends on what the fog hides.
        events = replace(events, falls=())
    return Previewed(
        with_events(as_tried(public, after.board, table), events), in_line_order(script, refused)
    )


def _by_player(
    public: SimView, lines: Sequence[Line[SimOrder]]
) -> tuple[dict[PlayerId, list[Line[SimOrder]]], list[Refused]]:
    """Share out the orders, each to the holder of its territory, and cards to the first such player."""
    starts = [_start(line.order) for line in lines]
    trader = next((public.board[code].owner for code in starts if code in public.board), None)
    by_player: dict[PlayerId, list[Line[SimOrder]]] = {}
    refused = []
    for line, code in zip(lines, starts, strict=True):
        if fault := _fault_in_fog(public, line.order):
            refused.append(refusal(line, fault))
        elif code in public.board:
            by_player.setdefault(public.board[code].owner, []).append(line)
        elif code:
            refused.append(refusal(line, Fault("not-held", f"{code} is empty, so nobody can order there")))
        elif isinstance(line.order, Cards) and trader:
            by_player.setdefault(trader, []).append(line)
        elif isinstance(line.order, Cards):
            refused.append(refusal(line, _WHOSE_CARDS))
    return by_player, refused


def _fault_in_fog(seen: SimView, order: SimOrder) -> Fault | None:
    if isinstance(order, Move):
        return hidden_fault(seen, (order.source, order.target))
    return deploying_fault(seen, order.territory) if isinstance(order, Place) else None


def _start(order: SimOrder) -> str:
    if isinstance(order, Move):
        return order.source
    return order.territory if isinstance(order, Place) else ""


def _cards_named(lines: Sequence[Line[SimOrder]], pack: Sequence[str]) -> tuple[str, ...]:
    named = Counter(card for line in lines if isinstance(line.order, Cards) for card in line.order.cards)
    return tuple((named & Counter(pack)).elements())


def _placed(state: State, orders: dict[PlayerId, list[SimOrder]]) -> State:
    """The state with only what was ordered placed, since the server's own placing would hide that."""
    board, deployments = state.board, []
    for player, own in orders.items():
        deployment = turn.deployment_of(state, player)
        deployment.follow(own)
        board = reinforced(board, deployment.added)
        deployments.append(deployment.record())
    return replace(state, board=board, last=Events("deploy", tuple(deployments)))
