"""Simultaneous Risk as the server's game protocol asks for it."""

from collections.abc import Sequence
from datetime import datetime
from functools import partial

from msgspec.structs import replace

from pbmserv.engine import fog
from pbmserv.engine.deployment import deal, seat_colours, starting_due
from pbmserv.engine.dice import Dice
from pbmserv.engine.maps import load_map
from pbmserv.engine.maps.choosing import chosen_map
from pbmserv.engine.options import Options, RulesError
from pbmserv.engine.order_sheet import Sheet, rechecked, revise
from pbmserv.engine.rules import Submitted
from pbmserv.engine.script import Script
from pbmserv.engine.teams import form_teams, in_turn_order
from pbmserv.engine.view import Holding, PlayerId
from pbmserv.games.simrisk.rules import turn, views
from pbmserv.games.simrisk.rules.fog import ground_of
from pbmserv.games.simrisk.rules.options import OPTIONS, variant_of
from pbmserv.games.simrisk.rules.preview import preview
from pbmserv.games.simrisk.rules.state import SimOrder, SimView, State

TURNS_AHEAD = 4
_MOST_EDITED_ARMIES = 999_999


class SimultaneousRisk:
    revision = 1
    options = OPTIONS
    state_type = State
    view_type = SimView
    progress = staticmethod(views.progress)
    view = staticmethod(views.view)
    preview = staticmethod(preview)

    def start(self, seats: int, options: Options, dice: Dice, now: datetime) -> State:
        players = seat_colours(seats)
        teams = form_teams(players, options)
        game_map = chosen_map(options)
        board = deal(game_map, in_turn_order(teams, players), dice)
        due = starting_due(board, players)
        variant = variant_of(options)
        state = State(
            map=game_map.name,
            variant=variant,
            players=players,
            teams=teams,
            turn=1,
            phase="deploy",
            board=board,
            due=due,
        )
        return replace(state, memories=fog.first_memories(ground_of(state))) if variant.fog else state

    def submit(
        self, state: State, player: PlayerId, script: Script[SimOrder], dice: Dice, now: datetime, mends: bool
    ) -> Submitted[State]:
        revision = revise(self.sheet(state, player), script, mends, partial(turn.faults, state, player))
        sheets = state.sheets | {player: revision.state}
        return Submitted(replace(state, sheets=sheets), revision.effect, revision.refused)

    def close(self, state: State, dice: Dice, now: datetime) -> State:
        if state.winners is not None:
            return state
        after = turn.run(state, {player: sheet.orders for player, sheet in state.sheets.items()}, dice)
        if state.memories:
            after = replace(after, memories=fog.after_turn(state.memories, ground_of(after), state.turn))
        return turn.next_turn(after) if after.winners is None else after

    def standing_orders(self, state: State, player: PlayerId) -> Sequence[SimOrder]:
        return self.sheet(state, player).orders

    def sheet(self, state: State, player: PlayerId) -> Sheet[SimOrder]:
        return state.sheets.get(player, Sheet())

    def with_sheet(self, state: State, player: PlayerId, sheet: Sheet[SimOrder]) -> State:
        fitting = rechecked(sheet, partial(turn.faults, state, player))
        return replace(state, sheets=state.sheets | {player: fitting})

    def is_timeless(self, order: SimOrder) -> bool:
        return False

    def extend_clock(self, state: State, seconds: int) -> State:
        return state

    def edit(self, state: State, territory: str, owner: PlayerId | None, armies: int) -> State:
        """Set a territory. Kept orders that this makes illegal are dropped, and their seat is not ready."""
        codes = load_map(state.map).territories
        if territory not in codes:
            raise RulesError(f'no territory "{territory[:30]}"; use its code')
        if owner is not None and owner not in state.alive:
            raise RulesError("only a player who is still in the game can be given a territory")
        if not 0 <= armies <= _MOST_EDITED_ARMIES:
            raise RulesError(f"a territory can be given from 0 to {_MOST_EDITED_ARMIES} armies")
        changed = {**state.board, territory: Holding(owner, armies) if owner and armies else None}
        edited = replace(state, board={code: holding for code in codes if (holding := changed.get(code))})
        if edited.alive != state.alive:
            raise RulesError(
                f"{territory} is its holder's last territory; give him another first, or eject him"
            )
        if state.memories:
            grounds = ground_of(state), ground_of(edited)
            edited = replace(edited, memories=fog.after_edit(state.memories, *grounds, state.turn, territory))
        sheets = {
            player: rechecked(sheet, partial(turn.faults, edited, player))
            for player, sheet in state.sheets.items()
        }
        return replace(edited, sheets=sheets)
