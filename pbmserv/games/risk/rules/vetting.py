"""Reads a script through before any die falls, and refuses what no dice could make legal."""

from collections import Counter
from collections.abc import Sequence
from typing import cast

from pbmserv.engine.orders import Clear, End, Pass, Wait
from pbmserv.engine.vetting import RefusalError, SkipError
from pbmserv.games.risk.rules import orders
from pbmserv.games.risk.rules.actions.dispatch import deploy
from pbmserv.games.risk.rules.actions.sea import affordable_voyage
from pbmserv.games.risk.rules.legality import check_legal, parties_of
from pbmserv.games.risk.rules.orders import PLURALS, RiskOrder, Shift
from pbmserv.games.risk.rules.table import Table
from pbmserv.prose.words import armies, counted


def sources_of(order: RiskOrder) -> Sequence[str]:
    """The territories from which an order takes troops."""
    if isinstance(order, Shift | orders.Overrun):
        return (order.source,)
    return [party.source for party in parties_of(order)]


def navies_of(order: RiskOrder) -> Sequence[str]:
    if isinstance(order, orders.Invade | orders.Engage):
        return order.navies
    if isinstance(order, orders.Load | orders.Unload | orders.Sail | orders.Stack | orders.Unstack):
        return (order.navy,)
    return ()


def check_player(table: Table, order: RiskOrder) -> None:
    if isinstance(order, orders.NamesPlayer):
        if order.player == table.player:
            raise RefusalError("yourself", "that names yourself; name another player")
        if order.player not in table.players:
            raise RefusalError("no-player", "that player is not at this table; your report lists who is")
        if order.player in table.mates and isinstance(order, orders.Engage | orders.Unally):
            raise RefusalError("mate", "that player is your mate, and mates are always allied at sea")


class Vetter:
    """Vets one mail, an order a call. The table is a scratch copy, on which only deployment is played.

    After a line that was refused or unreadable, faults that may only follow from it are not reported.
    """

    def __init__(self, table: Table, has_unreadable: bool) -> None:
        self._table = table
        self._in_doubt = has_unreadable
        # Every territory that he holds or, with luck, may by this line.
        self._within_reach = set(table.held())
        self._deploying = table.turn.deploying
        self._regrouped = bool(table.turn.regrouped)
        self._ended = False

    def __call__(self, order: RiskOrder) -> None:
        try:
            check_legal(order, self._table.options)
            check_player(self._table, order)
            if not isinstance(order, orders.Timeless):
                self._check_timing(order)
                self._check_ground(order)
                self._check_navies(order)
        except RefusalError as error:
            if error.mends:
                # If the mend would be refused too, that reason is the one to give.
                self(cast("RiskOrder", error.mends[0]))
            self._in_doubt = True
            raise

    def _check_timing(self, order: RiskOrder) -> None:
        if self._table.turn.ended:
            raise RefusalError(
                "not-your-turn", "it is not your turn; until it is, only standing orders count"
            )
        if self._ended:
            raise RefusalError("after-end", "your turn has ended by this line; put END last")
        if isinstance(order, Wait | Clear):
            raise RefusalError(
                "opening-only", f"{order} is for turn 1 only; now orders run as they come, until you send END"
            )
        if isinstance(order, orders.Deploying):
            if not self._deploying:
                raise RefusalError("deployment-over", "trading, placing and building come first in a turn")
            deploy(self._table, order)
            return
        if self._deploying:
            self._deploying = False
            if self._table.turn.has_unplaced and not self._in_doubt and not isinstance(order, Pass):
                raise self._unplaced()
        self._ended = isinstance(order, End | Pass)
        self._check_regrouping(order)

    @property
    def _regrouping_word(self) -> str:
        return "TRANSPORT" if self._table.is_on("transport") else "FORTIFY"

    def _check_regrouping(self, order: RiskOrder) -> None:
        word = self._regrouping_word
        if self._regrouped and isinstance(order, orders.Attacking):
            raise RefusalError("attack-too-late", f"no attack may follow {word}; attack first")
        if self._regrouped and isinstance(order, orders.Fortify):
            raise RefusalError("fortified", "you may FORTIFY only once a turn")
        if isinstance(order, orders.Fortify | orders.Transport) and order.count != 0:
            self._regrouped = True

    def _unplaced(self) -> RefusalError:
        turn = self._table.turn
        waiting = [armies(turn.left)] if turn.left else []
        waiting += [
            f"{counted(count, unit.kind, PLURALS[unit.kind])} in {self._table.map.continents[unit.home].name}"
            for unit, count in Counter(turn.awards).items()
        ]
        return RefusalError(
            "unplaced",
            f"you still have {' and '.join(waiting)} to place; place them before this line, "
            "or send PASS to have the server place them and end your turn",
        )

    def _check_ground(self, order: RiskOrder) -> None:
        needed = list(sources_of(order))
        if isinstance(order, Shift):
            is_gift = isinstance(order, orders.Fortify | orders.Transport) and self._table.is_mates(
                order.target
            )
            needed += [] if is_gift else [order.target]
        elif isinstance(order, orders.Sail) and order.place not in self._table.map.seas:
            needed.append(order.place)
        for territory in needed:
            if self._table.is_mates(territory):
                raise RefusalError(
                    "not-held",
                    f"{territory} is your mate's; you can only {self._regrouping_word} armies to it",
                )
            if territory not in self._within_reach and not self._in_doubt:
                raise RefusalError("not-held", f"you do not hold {territory}, and no earlier line attacks it")
        if isinstance(order, orders.Attack | orders.Overrun | orders.Invade):
            if self._table.is_mates(order.target):
                raise RefusalError(
                    "mate",
                    f"{order.target} is your mate's, and mates cannot attack each other;"
                    f" to give him armies, use {self._regrouping_word} after your attacks",
                )
            self._within_reach.add(order.target)

    def _check_navies(self, order: RiskOrder) -> None:
        table = self._table
        for name in navies_of(order):
            if table.holds(name):
                self._check_range(name, order)
            elif not self._in_doubt or (name in table.navies and not table.options.get("fog")):
                fleet = " ".join(navy for navy in table.navies if table.holds(navy))
                yours = f"yours are {fleet}" if fleet else "you have none"
                raise RefusalError("no-navy", f"you have no navy {name}; {yours}")
        if isinstance(order, orders.Stack) and not table.may_stack_with(order.player):
            raise RefusalError("not-allied", "that player has not let you stack; he must first ALLY with you")

    def _check_range(self, name: str, order: RiskOrder) -> None:
        """Refuse a voyage that is out of range now, since no detour is shorter than the direct way."""
        navy = self._table.navies[name]
        try:
            if isinstance(order, orders.Sail):
                affordable_voyage(self._table, navy, order.place, order.sea)
            elif isinstance(order, orders.Invade):
                affordable_voyage(self._table, navy, order.target)
        except SkipError as error:
            raise RefusalError("too-far", f"{error}; sail part of the way, and go on next turn") from error
