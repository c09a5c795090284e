"""One script of Classic Risk, from a JSON position to the position where it stopped."""

import re
from collections.abc import Mapping, Sequence
from functools import partial
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct
from msgspec.structs import replace

from pbmserv.engine import positions
from pbmserv.engine.dice import Dice
from pbmserv.engine.fog import is_named, known_board
from pbmserv.engine.maps import load_map
from pbmserv.engine.notation.framing.framed import Horizon, orders_for_now
from pbmserv.engine.options import RulesError
from pbmserv.engine.teams import is_one_side, with_mates
from pbmserv.engine.view import Holding, Names, Navy, PlayerId
from pbmserv.games.risk.bot import choose_orders
from pbmserv.games.risk.notation import NOTATION
from pbmserv.games.risk.rules import turns, views
from pbmserv.games.risk.rules.actions.deploying import new_turn
from pbmserv.games.risk.rules.events import Noted
from pbmserv.games.risk.rules.invariants import broken_invariants
from pbmserv.games.risk.rules.options import OPTIONS, checked_map
from pbmserv.games.risk.rules.orders import Ally, RiskOrder, Special, Timeless
from pbmserv.games.risk.rules.state import MOST_ARMIES, RiskView, State, Turn, Unit
from pbmserv.games.risk.rules.table import Table

_Armies = Annotated[int, Meta(ge=0, le=MOST_ARMIES)]
_Few = Annotated[int, Meta(ge=0, le=99)]
_LAST_NAVY = 99_999
_NAVY_NAME = re.compile(r"n[1-9][0-9]{0,4}")


class _Navy(Struct, forbid_unknown_fields=True, omit_defaults=True):
    owner: positions.Player
    sea: str
    port: str | None = None
    armies: _Few = 0
    stacked_with: positions.Player | None = None


class _Position(positions.Position, kw_only=True):
    """A position of Classic Risk. `armour` is by place: how many, or the continent that gave each."""

    player: positions.Player
    phase: Literal["deploy", "attack"]
    board: dict[str, tuple[positions.Player, _Armies]]
    armour: dict[str, _Few | Annotated[list[str], Meta(max_length=99)]] = {}
    fighters: dict[str, _Few] = {}
    navies: dict[str, _Navy] = {}
    standing: dict[positions.Player, list[str]] = {}
    teams: positions.Sides = ()
    seed: str | None = None
    dice: list[int] | None = None
    # To the bot, turn 1 is the opening.
    turn: positions.Count = 0
    next_navy: Annotated[int, Meta(ge=1, le=_LAST_NAVY)] | None = None


def adjudicate(position: dict[str, Any]) -> dict[str, Any]:
    given = positions.read_position(position, _Position)
    dice = positions.dice_from(given.seed, given.dice)
    before = state = _with_standing_orders(_state_of(given), given.standing)
    names = {player: player for player in state.players}
    refused, notation = {}, NOTATION.on_map(state.map.name)
    # The others come first, so that their standing orders are in force.
    for player in sorted(given.orders, key=lambda player: (player == given.player, player)):
        script = orders_for_now(given.orders[player], notation, names, Horizon())
        script = notation.settle(script, partial(views.view, state, player))
        result = turns.run_script(state, player, script, dice)
        state = result.state
        if result.refused:
            refused[player] = positions.write_refused(result.refused)
    written = _written(before, state) | {"refused": refused, "dice_used": dice.counter}
    if state.options.get("fog"):
        written["views"] = {player: _seen(views.view(state, player)) for player in state.players}
    return written


def suggest(position: dict[str, Any], player: PlayerId, luck: Dice) -> Sequence[RiskOrder]:
    given = positions.read_position({"player": player} | position | {"seat": player}, _Position)
    positions.check_turn(player, given.player)
    state = _with_standing_orders(_state_of(given), given.standing)
    view = views.view(state, player)
    return choose_orders(replace(view, turn=None) if given.turn == 1 else view, luck, at_once=True)


def position_of(view: RiskView, names: Names) -> dict[str, Any]:
    seat = view.seat or ""
    owners = {held.owner for held in view.board.values()}
    # The fog hides the numbers of the rivals' navies, so they are given the highest. A navy needs land.
    navies = {
        navy.name if is_named(navy.name) else f"n{_LAST_NAVY - number}": navy
        for number, navy in enumerate(view.navies)
        if owners.issuperset([navy.owner, navy.stacked_with or navy.owner])
    }
    # The fog also hides which continent gave a rival's armour.
    somewhere = next(iter(load_map(view.map).continents), "")
    armour = {
        place: [unit.home or somewhere for unit in units if unit.kind == "armour"]
        for place, units in view.units.items()
    }
    own = (order for order in view.standing if not isinstance(order, Ally))
    return positions.write_view(view, names) | {
        "player": names[view.turn.player if view.turn else seat],
        "armour": {place: homes for place, homes in armour.items() if homes and is_named(place)},
        "fighters": {code: held.fighters for code, held in view.board.items() if held.fighters},
        "navies": {
            name: _written_navy(
                replace(navy, owner=names[navy.owner], stacked_with=names.get(navy.stacked_with or ""))
            )
            for name, navy in navies.items()
        },
        "next_navy": view.next_navies.get(seat, view.navies_built + 1),
        "standing": {names[seat]: list(map(str, own))},
    }


def _state_of(given: _Position) -> State:
    players = tuple(sorted({owner for owner, _ in given.board.values()}))
    positions.check_teams(given.teams, given.options, players)
    options = given.all_options(OPTIONS)
    game_map = checked_map(options)
    positions.check_territories(game_map, given.board)
    positions.check_hands(game_map, given.hands, players)
    positions.check_players("player", {given.player: True}, players)
    for key in ("due", "orders", "standing"):
        positions.check_players(key, getattr(given, key), players)
    if bad := [name for name in given.navies if not _NAVY_NAME.fullmatch(name)]:
        raise RulesError(f'a navy cannot be called "{bad[0][:30]}"; the names are n1, n2 and so on')
    numbers = [int(name[1:]) for name in given.navies]
    if given.next_navy in numbers:
        raise RulesError(f'"next_navy" is {given.next_navy}, but a navy has that number; give a free one')
    bare = State(
        options=options,
        players=players,
        teams=given.teams,
        board={code: Holding(*holding) for code, holding in given.board.items()},
        navies={name: Navy(name, **msgspec.structs.asdict(navy)) for name, navy in given.navies.items()},
        navies_built=given.next_navy - 1 if given.next_navy else max(numbers, default=0),
        hands=given.hands,
    )
    table = Table(bare, Turn(given.player))
    for place, armour in given.armour.items():
        _add_units(table, place, "armour", armour)
    for place, fighters in given.fighters.items():
        _add_units(table, place, "fighter", fighters)
    state = table.state()
    if fault := next(broken_invariants(state), None):
        raise RulesError(f"this is no position: {fault}")
    if given.phase == "attack":
        return replace(state, turn=Turn(given.player))
    turn = new_turn(state, given.player)
    return replace(state, turn=replace(turn, left=given.due.get(given.player, turn.left)))


def _add_units(table: Table, place: str, kind: Special, given: int | list[str]) -> None:
    if table.owner(place) is None:
        raise RulesError(f'"{place[:30]}" has special units, but is not in "board" or "navies"')
    if isinstance(given, int):
        if place in table.navies:
            raise RulesError(f'{place} can carry only armour; name the continent that gave it, as in ["NA"]')
        given = [table.map.continent_of(place)] * given
    if unknown := set(given).difference(table.map.continents):
        raise RulesError(f'no continent "{min(unknown)[:30]}"; write one of {" ".join(table.map.continents)}')
    table.add(place, units=[Unit(kind, home) for home in given])


def _with_standing_orders(state: State, standing: Mapping[PlayerId, list[str]]) -> State:
    names = {player: player for player in state.players}
    for player, lines in standing.items():
        script = NOTATION.on_map(state.map.name).read("\n".join(lines), names)
        if script.ignored or not all(isinstance(line.order, Timeless) for line in script.lines):
            raise RulesError('"standing" takes only STANDING and ALLY orders')
        result = turns.run_script(state, player, script, positions.FixedDice(()))
        if result.refused:
            raise RulesError(f'"standing" has {result.refused[0].text}: {result.refused[0].reason}')
        state = result.state
    return state


def _seen(view: RiskView) -> dict[str, Any]:
    return {"board": known_board(view), "navies": [_written_navy(navy) for navy in view.navies]}


def _written_navy(navy: Navy) -> Any:
    return msgspec.to_builtins(_Navy(navy.owner, navy.sea, navy.port, navy.armies, navy.stacked_with))


def _written(before: State, after: State) -> dict[str, Any]:
    turn, alive = after.turn, after.alive
    assert turn is not None
    homes = {
        place: [unit.home for unit in units if unit.kind == "armour"] for place, units in after.units.items()
    }
    notes = (event.note for event in after.events if isinstance(event, Noted))
    return {
        "board": positions.write_board(after.board),
        "hands": positions.write_hands(after.hands),
        "armour": {place: armour for place, armour in homes.items() if armour},
        "fighters": {code: holding.fighters for code, holding in after.board.items() if holding.fighters},
        "navies": {name: _written_navy(navy) for name, navy in after.navies.items()},
        "standing": {player: list(map(str, orders)) for player, orders in after.standing.items()},
        "phase": views.progress(after).phase,
        "due": {turn.player: turn.left} if turn.left else {},
        "ended": turn.ended,
        "notes": [{"line": note.number, "kind": note.kind, "reason": note.reason} for note in notes],
        "earned": [turn.player] if turns.earns_card(after, turn) else [],
        "out": [player for player in before.alive if player not in alive],
        "winners": sorted(with_mates(after.teams, alive)) if is_one_side(after.teams, alive) else [],
    }
