"""Turn 1, which every player deploys at once and in secret."""

from collections import Counter
from collections.abc import Sequence
from functools import partial
from typing import Any, cast

from msgspec.structs import replace

from pbmserv.engine.deployment import Deployment, reinforced
from pbmserv.engine.dice import Dice
from pbmserv.engine.order_sheet import Sheet, rechecked, revise
from pbmserv.engine.orders import Cards, End, Fault, Order, Pass, Place
from pbmserv.engine.rules import Submitted
from pbmserv.engine.script import Line, Script
from pbmserv.engine.teams import mates_of
from pbmserv.engine.view import PlayerId
from pbmserv.games.risk.rules.events import Event, Placed
from pbmserv.games.risk.rules.orders import RiskOrder, StandingOrder, Timeless
from pbmserv.games.risk.rules.state import ClosedTurn, Opening, State
from pbmserv.games.risk.rules.turns import run_script

TOO_SOON = Fault("opening", "turn 1 only places armies; keep this for your own turn")


def evened(due: dict[PlayerId, int], order: Sequence[PlayerId], territories: int) -> dict[PlayerId, int]:
    """The starting armies under `-even`. The step is measured by `benchmarks.first_move`."""
    # On a small map the first blow counts for so much that it needs as many as the world.
    step = 1.7 * max(territories, 42) / len(order) ** 3
    return {player: count + round(step * order.index(player)) for player, count in due.items()}


def unplaced(due: int, sheet: Sheet[Place]) -> int:
    return due - sum(order.count for order in sheet.orders)


def waiting(state: State, opening: Opening) -> tuple[PlayerId, ...]:
    sheets = opening.sheets
    return tuple(
        player
        for player in state.alive
        if not sheets[player].is_ready(unplaced(opening.due[player], sheets[player]))
    )


def submit(
    state: State, opening: Opening, player: PlayerId, script: Script[RiskOrder], dice: Dice, mends: bool
) -> Submitted[State]:
    """Take a mail in turn 1: placements go on his sheet, END is PASS, and standing orders are set."""
    refused, any_standing = list(script.unreadable), False
    for_sheet: list[Line[Order]] = []
    for line in script.lines:
        if isinstance(line.order, Timeless):
            result = run_script(state, player, Script((line,)), dice)
            state, any_standing = result.state, any_standing or not result.refused
            refused += result.refused
        else:
            for_sheet.append(Line(line.number, line.text, Pass() if line.order == End() else line.order))

    # Only placements pass the check, since nobody has cards yet.
    sheet = cast("Sheet[Order]", opening.sheets[player])
    check = partial(_faults, state, opening, player)
    revision = revise(sheet, Script(tuple(for_sheet), tuple(refused), manner=script.manner), mends, check)
    state = replace(state, opening=replace(opening, sheets={**opening.sheets, player: revision.state}))
    effect = "ran" if any_standing and revision.effect == "nothing" else revision.effect
    return Submitted(state, effect, revision.refused)


def restore(state: State, opening: Opening, player: PlayerId, sheet: Sheet[Any]) -> State:
    """Put back a player's earlier placements and standing orders."""
    standing = tuple(order for order in sheet.orders if isinstance(order, StandingOrder))
    placements = replace(sheet, orders=tuple(order for order in sheet.orders if order not in standing))
    everyones = state.standing | {player: standing}
    state = replace(state, standing={each: orders for each, orders in everyones.items() if orders})
    return recheck(state, replace(opening, sheets=opening.sheets | {player: placements}))


def recheck(state: State, opening: Opening) -> State:
    """Drops the kept placements that an edit of the board has made illegal."""
    sheets = {
        player: rechecked(sheet, partial(_faults, state, opening, player))
        for player, sheet in opening.sheets.items()
    }
    return replace(state, opening=replace(opening, sheets=sheets))


def close(state: State, opening: Opening) -> State:
    added: Counter[str] = Counter()
    events: list[Event] = []
    for player in state.alive:
        deployment = _deployment(state, opening, player)
        deployment.follow(opening.sheets[player].orders)
        chosen = dict(deployment.added)
        done = deployment.finish()
        added.update(done.added)
        placings = (Placed(player, chosen), Placed(player, done.by_server, by_server=True))
        events += [placed for placed in placings if placed.counts]
    last = ClosedTurn(state.number, None, tuple(events))
    return replace(state, board=reinforced(state.board, added), opening=None, last=last)


def _deployment(state: State, opening: Opening, player: PlayerId) -> Deployment:
    return Deployment(
        state.map, state.board, player, opening.due[player], mates=mates_of(state.teams, player)
    )


def _faults(state: State, opening: Opening, player: PlayerId, orders: Sequence[Order]) -> dict[int, Fault]:
    faults = _deployment(state, opening, player).follow(orders)
    early = (index for index, order in enumerate(orders) if not isinstance(order, Place | Cards))
    return faults | dict.fromkeys(early, TOO_SOON)
