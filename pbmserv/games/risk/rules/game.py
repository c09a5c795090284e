"""The game as the server sees it."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any

from msgspec.structs import replace

from pbmserv.engine import fog
from pbmserv.engine.deployment import deal, seat_colours, starting_due
from pbmserv.engine.dice import Dice
from pbmserv.engine.options import Options
from pbmserv.engine.order_sheet import Sheet
from pbmserv.engine.rules import Submitted
from pbmserv.engine.script import Script
from pbmserv.engine.teams import form_teams, in_turn_order
from pbmserv.engine.view import PlayerId
from pbmserv.games.risk.rules import opening, turns, views
from pbmserv.games.risk.rules.editing import edit
from pbmserv.games.risk.rules.fog import first_navies, ground_of
from pbmserv.games.risk.rules.options import OPTIONS, checked_map
from pbmserv.games.risk.rules.orders import RiskOrder, Timeless
from pbmserv.games.risk.rules.preview import preview
from pbmserv.games.risk.rules.state import Opening, RiskView, State


class RiskRules:
    revision = 1
    options = OPTIONS
    state_type = State
    view_type = RiskView
    progress = staticmethod(views.progress)
    view = staticmethod(views.view)
    preview = staticmethod(preview)

    def start(self, seats: int, options: Options, dice: Dice, now: datetime) -> State:
        players = seat_colours(seats)
        teams = form_teams(players, options)
        order = in_turn_order(teams, players)
        board = deal(checked_map(options), order, dice)
        due = starting_due(board, players)
        if options.get("even"):
            due = opening.evened(due, order, len(board))
        first = Opening(due, {player: Sheet() for player in players})
        state = State(options=dict(options), players=players, teams=teams, board=board, opening=first)
        if options.get("fog"):
            return replace(
                state, memories=fog.first_memories(ground_of(state)), next_navies=first_navies(players)
            )
        return state

    def submit(
        self,
        state: State,
        player: PlayerId,
        script: Script[RiskOrder],
        dice: Dice,
        now: datetime,
        mends: bool,
    ) -> Submitted[State]:
        if state.opening:
            return opening.submit(state, state.opening, player, script, dice, mends)
        result = turns.run_script(state, player, script, dice)
        if not state.memories:
            return result
        memories = fog.after_orders(state.memories, ground_of(state), ground_of(result.state), state.number)
        return replace(result, state=replace(result.state, memories=memories))

    def close(self, state: State, dice: Dice, now: datetime) -> State:
        if state.opening:
            closed, previous = opening.close(state, state.opening), None
        elif state.turn:
            closed, previous = turns.close(state, state.turn, dice), state.turn.player
        else:
            return state
        if state.memories:
            closed = replace(closed, memories=fog.after_turn(state.memories, ground_of(closed), state.number))
        return turns.open_next(closed, previous)

    def edit(self, state: State, territory: str, owner: PlayerId | None, armies: int) -> State:
        edited = edit(state, territory, owner, armies)
        if not state.memories:
            return edited
        grounds = ground_of(state), ground_of(edited)
        return replace(edited, memories=fog.after_edit(state.memories, *grounds, state.number, territory))

    def standing_orders(self, state: State, player: PlayerId) -> Sequence[RiskOrder]:
        return state.kept_orders(player)

    def sheet(self, state: State, player: PlayerId) -> Sheet[RiskOrder]:
        """His placements and his standing orders, since one mail may change both."""
        sheet: Sheet[Any] = state.opening.sheets[player] if state.opening else Sheet()
        return replace(sheet, orders=tuple(self.standing_orders(state, player)))

    def with_sheet(self, state: State, player: PlayerId, sheet: Sheet[Any]) -> State:
        return opening.restore(state, state.opening, player, sheet) if state.opening else state

    def is_timeless(self, order: RiskOrder) -> bool:
        return isinstance(order, Timeless)

    def extend_clock(self, state: State, seconds: int) -> State:
        return state
