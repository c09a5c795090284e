"""One turn of Simultaneous Risk, from a JSON position to its result."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from msgspec.structs import replace

from pbmserv.engine import positions
from pbmserv.engine.dice import Dice
from pbmserv.engine.fog import known_board
from pbmserv.engine.maps.choosing import chosen_map
from pbmserv.engine.notation.framing.framed import Horizon, is_plain, orders_for_now
from pbmserv.engine.order_sheet import Sheet, revise
from pbmserv.engine.rules import Submitted
from pbmserv.engine.script import Refused
from pbmserv.engine.teams import mates_of
from pbmserv.engine.view import Names, PlayerId
from pbmserv.games.simrisk.notation import NOTATION
from pbmserv.games.simrisk.rules import turn, views
from pbmserv.games.simrisk.rules.game import TURNS_AHEAD
from pbmserv.games.simrisk.rules.options import OPTIONS, variant_of
from pbmserv.games.simrisk.rules.state import Events, Phase, SimOrder, SimView, State


class _Position(positions.Position, kw_only=True):
    """A position of Simultaneous Risk. `turn` matters only to `-turns`, to headings and to the bot."""

    phase: Phase
    board: dict[str, tuple[positions.Player, positions.Armies]]
    turn: positions.Count = 0
    teams: positions.Sides = ()


def adjudicate(position: dict[str, Any]) -> dict[str, Any]:
    given = positions.read_position(position, _Position)
    state = _state_of(given)
    plans, refused = {}, {}
    for player in sorted({*state.players, *given.orders}):
        plans[player], refusals = _taken(given, state, player)
        if refusals:
            refused[player] = positions.write_refused(refusals)
    after = turn.carry_out(state, {player: plans[player] for player in state.players}, dice=None)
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


def suggest(position: dict[str, Any], player: PlayerId, luck: Dice) -> Sequence[SimOrder]:
    """The bot gets only the player's view: of the position's `orders`, only those of his mates."""
    from pbmserv.games.simrisk.bot import choose_orders

    given = positions.read_position(position | {"seat": player}, _Position)
    state = _state_of(given)
    positions.check_players("player", {player: True}, state.players)
    sheets = {
        mate: _revised(given, state, mate).state
        for mate in mates_of(state.teams, player)
        if mate in given.orders
    }
    view = views.view(replace(state, sheets=sheets), player)
    rows = tuple(replace(row, cards=given.cards.get(row.player, row.cards)) for row in view.standings)
    return choose_orders(replace(view, standings=rows), luck)


def position_of(view: SimView, names: Names) -> dict[str, Any]:
    orders = {names[mate]: "\n".join(map(str, sent)) for mate, sent in view.mates_orders.items()}
    return positions.write_view(view, names) | {"orders": orders}


def _taken(given: _Position, state: State, player: PlayerId) -> tuple[turn.Plan, Sequence[Refused]]:
    """What a player's orders come to, and his refused lines. A program's are mostly canonical and legal."""
    text = given.orders.get(player, "")
    spelt = NOTATION.on_map(state.map).as_spelt(text) if is_plain(text) else None
    if spelt is not None:
        plan, faults = turn.worked_out(state, player, spelt)
        if not faults:
            return plan, ()
    revision = _revised(given, state, player)
    return turn.worked_out(state, player, revision.state.orders)[0], revision.refused


def _revised(given: _Position, state: State, player: PlayerId) -> Submitted[Sheet[SimOrder]]:
    notation = NOTATION.on_map(state.map)
    names = dict(zip(state.players, state.players, strict=True))
    script = orders_for_now(given.orders[player], notation, names, Horizon(given.turn or None, TURNS_AHEAD))
    script = notation.settle(script, partial(views.view, state, player))
    return revise(Sheet(), script, False, partial(turn.faults, state, player))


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
