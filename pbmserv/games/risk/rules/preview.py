"""Tries orders on the public board or, in fog, on a seat's, with odds in place of dice."""

from functools import partial
from typing import Final

from msgspec.structs import replace

from pbmserv.engine.fog import as_tried, deploying_fault, hidden_fault
from pbmserv.engine.orders import Fault, Place
from pbmserv.engine.rules import Previewed
from pbmserv.engine.script import Line, Script
from pbmserv.engine.vetting import RefusalError, run_line, vet_script
from pbmserv.engine.view import NEUTRAL
from pbmserv.games.risk.rules import orders
from pbmserv.games.risk.rules.actions.deploying import refusal
from pbmserv.games.risk.rules.actions.dispatch import play
from pbmserv.games.risk.rules.combat import Referee
from pbmserv.games.risk.rules.events import Eliminated, Noted
from pbmserv.games.risk.rules.legality import check_legal
from pbmserv.games.risk.rules.odds import by_odds
from pbmserv.games.risk.rules.orders import RiskOrder
from pbmserv.games.risk.rules.state import RiskView, Turn
from pbmserv.games.risk.rules.table import Table
from pbmserv.games.risk.rules.turns import standings
from pbmserv.games.risk.rules.vetting import check_player, navies_of, sources_of
from pbmserv.games.risk.rules.views import state_seen, with_marks

MOST_BATTLES: Final = 30
# More battles than this share the work that these would get.
BATTLES_IN_FULL: Final = 3
# Cards are secret, so what a player could place is not known.
MOST_PLACED: Final = 10_000


def preview(public: RiskView, script: Script[RiskOrder]) -> Previewed[RiskView]:
    """Try orders with odds for dice. Standing orders are secret, so defenders are taken to have none."""
    battles = sum(isinstance(line.order, orders.Attacking) for line in script.lines)
    referee = partial(by_odds, effort=BATTLES_IN_FULL / max(battles, BATTLES_IN_FULL))
    trial = _Trial(Table(state_seen(public), Turn(NEUTRAL)), public, referee)
    # Here a refused line stops no other, so each is tried as it is vetted.
    with_lines = tuple(Line(line.number, line.text, line) for line in script.lines)
    refused = vet_script(Script(with_lines, script.unreadable), trial.attempt)
    after = trial.table.state()
    # Who would be left with nothing depends on what the fog hides.
    events = tuple(event for event in after.events if not (public.fog and isinstance(event, Eliminated)))
    shown = replace(
        as_tried(public, after.board, standings(after)),
        units=after.units,
        navies=tuple(after.navies.values()),
        events=events,
    )
    return Previewed(with_marks(shown, events), refused)


class _Trial:
    def __init__(self, table: Table, seen: RiskView, referee: Referee) -> None:
        self.table = table
        self._seen = seen
        self._referee = referee
        self._turns = {player: Turn(player, left=MOST_PLACED) for player in table.players}
        if open_turn := seen.turn:
            self._turns[open_turn.player] = replace(open_turn, left=MOST_PLACED, deploying=False, ended=False)
        self._battles = 0

    def attempt(self, line: Line[RiskOrder]) -> None:
        check_legal(line.order, self.table.options)
        start = _start_of(line.order)
        if start is None:
            return
        if fault := _fault_in_fog(self._seen, line.order, start):
            raise refusal(fault)
        player = self.table.owner(start)
        if player is None:
            raise RefusalError("not-held", f"nobody has {start}; start from what is on the board")
        self._battles += isinstance(line.order, orders.Attacking)
        if self._battles > MOST_BATTLES:
            raise RefusalError("too-many-battles", f"a preview stops at {MOST_BATTLES} battles; send fewer")
        self.table.turn = self._turns[player]
        check_player(self.table, line.order)
        if note := run_line(line, partial(play, self.table, referee=self._referee)):
            self.table.events.append(Noted(player, note))
        self._turns[player] = self.table.turn


def _fault_in_fog(seen: RiskView, order: RiskOrder, start: str) -> Fault | None:
    if isinstance(order, orders.Deploying):
        return deploying_fault(seen, start)
    places = list(sources_of(order))
    if isinstance(order, orders.Engage):
        places.append(order.sea)
    elif isinstance(order, orders.Attack | orders.Overrun | orders.Invade | orders.Shift):
        places.append(order.target)
    return hidden_fault(seen, places)


def _start_of(order: RiskOrder) -> str | None:
    """The territory or navy whose holder gives the order; None if it shows nothing on the board."""
    if isinstance(order, Place | orders.PlaceUnits | orders.Build):
        return order.territory
    return next(iter((*navies_of(order), *sources_of(order))), None)
