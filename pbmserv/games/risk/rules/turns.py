"""One player's turn, from the scripts that he sends to the start of the next player's."""

from functools import partial

from msgspec.structs import replace

from pbmserv.engine import cards, holdings
from pbmserv.engine.dice import Dice
from pbmserv.engine.orders import Cards
from pbmserv.engine.rules import Submitted
from pbmserv.engine.script import Script
from pbmserv.engine.teams import in_turn_order, is_one_side, with_mates
from pbmserv.engine.vetting import run_line, vet_script
from pbmserv.engine.view import PlayerId, Standing
from pbmserv.games.risk.rules.actions.deploying import new_turn
from pbmserv.games.risk.rules.actions.dispatch import end_turn, play
from pbmserv.games.risk.rules.combat import fight
from pbmserv.games.risk.rules.events import Closed, Event, Noted
from pbmserv.games.risk.rules.orders import RiskOrder
from pbmserv.games.risk.rules.state import ClosedTurn, State, Turn, Unit
from pbmserv.games.risk.rules.table import Table
from pbmserv.games.risk.rules.vetting import Vetter


def run_script(state: State, player: PlayerId, script: Script[RiskOrder], dice: Dice) -> Submitted[State]:
    """Vet all of a mail's orders, then run them. To all but its player, the turn has ended."""
    turn = state.turn if state.turn and state.turn.player == player else Turn(player, ended=True)
    if turn is state.turn:
        events = _public(state.events)
        state = replace(state, events=events, latest=len(events))
    cards_first = sorted(script.lines, key=lambda line: not isinstance(line.order, Cards))
    vetting = Vetter(Table(state, turn), has_unreadable=bool(script.unreadable))
    refused = vet_script(replace(script, lines=tuple(cards_first)), vetting)
    if refused or not script.lines:
        return Submitted(state, "nothing", refused)
    table = Table(state, turn)
    for line in cards_first:
        if note := run_line(line, partial(play, table, referee=partial(fight, dice))):
            table.events.append(Noted(player, note))
    return Submitted(table.state(), "ran")


def close(state: State, turn: Turn, dice: Dice) -> State:
    table = Table(state, turn)
    if not turn.ended:
        end_turn(table)
    drew = earns_card(state, turn) and not is_one_side(state.teams, state.alive) and _draw(table, dice)
    events = (*_public(tuple(table.events)), Closed(turn.player, drew, at_deadline=not turn.ended))
    rested = {
        place: tuple(Unit(unit.kind, unit.home) for unit in units) for place, units in table.units.items()
    }
    last = ClosedTurn(state.number, turn.player, events)
    return replace(table.state(), units=rested, turn=None, events=(), latest=0, last=last)


def earns_card(state: State, turn: Turn) -> bool:
    return turn.conquered and bool(state.options["cards"])


def open_next(state: State, previous: PlayerId | None) -> State:
    """Begin the turn of the next player alive, or end the game."""
    alive = state.alive
    if is_one_side(state.teams, alive):
        return replace(state, winners=with_mates(state.teams, alive))
    order = in_turn_order(state.teams, state.players)
    later = order[order.index(previous) + 1 :] if previous else ()
    player = next((player for player in later if player in alive), None)
    if player is None:
        if state.round == state.options["turns"]:
            return replace(state, winners=holdings.leaders(standings(state), state.teams))
        player = next(player for player in order if player in alive)
        state = replace(state, round=state.round + 1)
    return replace(state, number=state.number + 1, turn=new_turn(state, player))


def standings(state: State) -> tuple[Standing, ...]:
    """The standings, with armour and cargo counted among a player's armies."""
    more = dict.fromkeys(state.players, 0)
    for holding in state.board.values():
        if holding.armour:
            more[holding.owner] += holding.armour
    for navy in state.navies.values():
        more[navy.owner] += navy.armies + navy.armour
    rows = holdings.standings(state.map, state.board, state.players, state.hands)
    return tuple(replace(row, armies=row.armies + more[row.player]) for row in rows)


def _draw(table: Table, dice: Dice) -> bool:
    card, table.discards = cards.draw(cards.full_pack(table.map), table.hands.values(), table.discards, dice)
    if card:
        table.hands[table.player] = (*table.hands.get(table.player, ()), card)
    return card is not None


def _public(events: tuple[Event, ...]) -> tuple[Event, ...]:
    return tuple(event for event in events if not isinstance(event, Noted))
