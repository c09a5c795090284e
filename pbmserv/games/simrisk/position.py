"""One turn of Simultaneous Risk, from a JSON position to its result."""

from functools import partial
from typing import Any

from msgspec.structs import replace

from pbmserv.engine import positions
from pbmserv.engine.fog import known_board
from pbmserv.engine.maps.choosing import chosen_map
from pbmserv.engine.notation.framing.framed import Horizon, orders_for_now
from pbmserv.engine.order_sheet import Sheet, revise
from pbmserv.games.simrisk.notation import NOTATION
from pbmserv.games.simrisk.rules import turn, views
from pbmserv.games.simrisk.rules.game import TURNS_AHEAD
from pbmserv.games.simrisk.rules.options import OPTIONS, variant_of
from pbmserv.games.simrisk.rules.state import Events, Phase, State


class _Position(positions.Position, kw_only=True):
    """A position of Simultaneous Risk. `turn` matters only to the option `turns` and to headings."""

    phase: Phase
    board: dict[str, tuple[positions.Player, positions.Armies]]
    turn: positions.Count = 0
    teams: positions.Sides = ()


def adjudicate(position: dict[str, Any]) -> dict[str, Any]:
    given = positions.read_position(position, _Position)
    state = _state_of(given)
    notation = NOTATION.on_map(state.map)
    orders, refused, horizon = {}, {}, Horizon(given.turn or None, TURNS_AHEAD)
    for player in sorted(given.orders):
        script = orders_for_now(given.orders[player], notation, {}, horizon)
        script = notation.settle(script, partial(views.view, state, player))
        revision = revise(Sheet(), script, False, partial(turn.faults, state, player))
        orders[player] = revision.state.orders
        if revision.refused:
            refused[player] = positions.write_refused(revision.refused)
    after = turn.run(state, orders, dice=None)
    events = after.last or Events(state.phase)
    result: dict[str, Any] = {
        "board": positions.write_board(after.board),
        "hands": positions.write_hands(after.hands),
        "refused": refused,
        "earned": list(events.earned),
        "out": [fall.player for fall in events.falls],
        "winners": sorted(after.winners or ()),
    }
    if state.variant.fog:
        result["views"] = {
            player: {"board": known_board(views.view(after, player))} for player in state.players
        }
    return result


def _state_of(given: _Position) -> State:
    players = tuple(sorted({owner for owner, _ in given.board.values()}))
    positions.check_teams(given.teams, given.options, players)
    options = given.all_options(OPTIONS)
    game_map = chosen_map(options)
    board = positions.read_board(game_map, given.board)
    positions.check_hands(game_map, given.hands, players)
    positions.check_players("due", given.due, players)
    state = State(
        map=game_map.name,
        variant=variant_of(options),
        players=players,
        teams=given.teams,
        turn=given.turn,
        phase=given.phase,
        board=board,
        hands=given.hands,
    )
    return replace(state, due=turn.incomes(state) | given.due) if given.phase == "deploy" else state
