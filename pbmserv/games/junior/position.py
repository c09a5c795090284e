"""One script of the junior game, from a JSON position to the position where it stopped."""

from collections.abc import Sequence
from typing import Annotated, Any, Literal

from msgspec import Meta

from pbmserv.engine import positions
from pbmserv.engine.dice import Dice
from pbmserv.engine.game import MOST_SCRIPTS_A_TURN
from pbmserv.engine.notation.framing.framed import Horizon, orders_for_now
from pbmserv.engine.options import RulesError, read_options
from pbmserv.engine.orders import End
from pbmserv.engine.script import Line, Script
from pbmserv.engine.view import NEUTRAL, Names, PlayerId
from pbmserv.games.junior.bot import choose_orders
from pbmserv.games.junior.notation import NOTATION
from pbmserv.games.junior.rules import turns, views
from pbmserv.games.junior.rules.battle import FACES
from pbmserv.games.junior.rules.game import MOST_ARMIES
from pbmserv.games.junior.rules.options import MAP, OPTIONS
from pbmserv.games.junior.rules.orders import JuniorOrder, Walk
from pbmserv.games.junior.rules.state import JuniorView, State, Turn


class _Position(positions.Position, kw_only=True):
    player: positions.Player
    phase: Literal["deploy", "attack"]
    board: dict[str, tuple[positions.Player, positions.Armies]]
    seed: str | None = None
    dice: list[int] | None = None
    # The card drawn at the turn's start; with none given, none is drawn.
    card: str | None = None
    # How many armies may still move; if this is not given, the first die says.
    moves: Annotated[int, Meta(ge=0, le=FACES)] | None = None
    # The game is decided where the script stops, by the last battle if need be.
    time_up: bool = False
    turn: positions.Count = 0


def adjudicate(position: dict[str, Any]) -> dict[str, Any]:
    given = positions.read_position(position, _Position)
    dice = positions.dice_from(given.seed, given.dice)
    scripts = {player: _script_of(given, player) for player in sorted(given.orders)}
    before = state = _state_of(given, _moves_of(given, scripts.get(given.player, Script()), dice))
    refused = {}
    for player, script in scripts.items():
        result = turns.run_script(state, player, script, dice)
        state = result.state
        if result.refused:
            refused[player] = positions.write_refused(result.refused)
    if given.time_up:
        state = turns.call_time(state, dice)
    turn, alive = state.turn, state.alive
    return {
        "board": positions.write_board(state.board),
        "hands": {},
        "refused": refused,
        "earned": [],
        "out": [player for player in before.alive if player not in alive],
        "winners": [state.winner] if state.winner else list(alive) if len(alive) == 1 else [],
        "phase": views.progress(state).phase,
        "due": {turn.player: turn.to_place} if turn.to_place else {},
        "moves": turn.moves_left if turn.move_die or given.moves is not None else None,
        "ended": turn.ended,
        "notes": [{"line": note.number, "kind": note.kind, "reason": note.reason} for note in turn.notes],
        "dice_used": dice.counter,
    }


def suggest(position: dict[str, Any], player: PlayerId, luck: Dice) -> Sequence[JuniorOrder]:
    """The bot gives one order at a time, so this is the turn as it would go with dice of its own."""
    given = positions.read_position({"player": player} | position, _Position)
    positions.check_turn(player, given.player)
    state, orders = _state_of(given, given.moves or 0), list[JuniorOrder]()
    while views.progress(state).waiting and len(orders) < MOST_SCRIPTS_A_TURN:
        (order,) = choose_orders(views.view(state, player), luck)
        state = turns.run_script(state, player, Script((Line(1, "", order),)), luck).state
        orders.append(order)
    return [*(order for order in orders if not isinstance(order, End)), End()]


def position_of(view: JuniorView, names: Names) -> dict[str, Any]:
    position = positions.write_view(view, names) | {"player": names[view.turn.player]}
    del position["map"]
    return position | ({"moves": view.turn.moves_left} if view.turn.player == view.seat else {})


def _script_of(given: _Position, player: PlayerId) -> Script[JuniorOrder]:
    """A player's orders, settled before any die is rolled."""
    script = orders_for_now(given.orders[player], NOTATION, {}, Horizon())
    return NOTATION.settle(script, lambda: views.view(_state_of(given, moves=0), player))


def _moves_of(given: _Position, script: Script[JuniorOrder], dice: Dice) -> int:
    """How many armies may move. The die is rolled as the turn begins, or later if a MOVE needs it."""
    if given.moves is not None:
        return given.moves
    begins_turn = given.phase == "deploy" and (given.dice or given.seed is not None)
    return dice.roll(1)[0] if begins_turn or any(isinstance(line.order, Walk) for line in script.lines) else 0


def _state_of(given: _Position, moves: int) -> State:
    board = positions.read_board(MAP, given.board)
    players = tuple(sorted({holding.owner for holding in board.values()} - {NEUTRAL}))
    _check(given, players)
    due = given.due.get(given.player, turns.NEW_ARMIES) if given.phase == "deploy" else 0
    play = turns.begin(board, Turn(given.player, given.card, due, moves, moves))
    return State(
        options=read_options(OPTIONS, given.options), players=players, board=play.board, turn=play.turn
    )


def _check(given: _Position, players: tuple[PlayerId, ...]) -> None:
    positions.check_players("player", {given.player: True}, players)
    positions.check_players("due", given.due, players)
    positions.check_players("orders", given.orders, players)
    if any(given.hands.values()):
        raise RulesError('nobody keeps cards in junior; leave "hands" out, or name the one drawn in "card"')
    if given.card is not None:
        positions.check_territories(MAP, [given.card])
        if given.phase != "deploy":
            raise RulesError('a "card" is drawn at the start of a turn; give it with the phase "deploy"')
    if (
        given.time_up
        and max(*given.due.values(), *(count for _, count in given.board.values()), 0) > MOST_ARMIES
    ):
        raise RulesError(f'with "time_up", give at most {MOST_ARMIES} armies to a territory')
