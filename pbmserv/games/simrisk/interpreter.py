"""What plain English comes to in Simultaneous Risk."""

from collections.abc import Sequence
from typing import NoReturn

from msgspec.structs import replace

from pbmserv.engine.notation.english.interpreter import Interpreter, refuse
from pbmserv.engine.notation.statements import Intent
from pbmserv.engine.order_sheet import is_word
from pbmserv.engine.orders import Clear, Fault, Move, Order, Pass, Wait, not_held
from pbmserv.games.simrisk.rules import turn
from pbmserv.games.simrisk.rules.state import SimOrder
from pbmserv.games.simrisk.rules.views import state_seen

_WORDS: dict[str, list[Order]] = {
    "pass": [Pass()],
    "end": [Pass()],
    "wait": [Wait()],
    "clear": [Clear()],
    "done": [],
}
_MARCHING = ("arrow", "send", "move", "attack", "transport", "overrun")
_REINFORCING = ("reinforce", "fortify")


def _refuse_second_step(way: str | None, target: str | None) -> NoReturn:
    refuse(
        "one-border",
        f"armies cross one border a turn, so those that reach {way} cannot go on to {target} yet",
        advice="order that on a later turn, or say where other armies come from",
    )


class SimriskInterpreter(Interpreter[SimOrder]):
    def interpret(self, intent: Intent) -> Sequence[Order]:
        action = intent.action
        if action in _WORDS:
            return _WORDS[action]
        if intent.units or intent.navies or intent.seas or intent.player:
            self.unknown()
        match action:
            case "trade":
                return self.trade(intent)
            case "cancel":
                return self.withdrawals(intent)
            case "still":
                return self._stand_still()
            case "hold":
                return self._hold(intent)
            case "put":
                return self.placements(intent)
            case "onward":
                _refuse_second_step(intent.source, intent.target)
        if action in _REINFORCING and not intent.source:
            return self._reinforce(intent)
        if action not in (*_MARCHING, *_REINFORCING):
            self.unknown()
        return self._march(intent)

    def faults(self, orders: Sequence[Order]) -> dict[int, Fault]:
        places = [at for at, order in enumerate(orders) if not is_word(order)]
        found = turn.faults(state_seen(self.view), self.view.seat or "", [orders[at] for at in places])  # type: ignore[misc]
        return {places[at]: fault for at, fault in found.items()}

    @property
    def _is_deploying(self) -> bool:
        return self.view.progress.phase == "deploy"

    def _reinforce(self, intent: Intent) -> Sequence[Order]:
        if self.has_no_board or self._is_deploying or not intent.target:
            return self.placements(intent)
        if not self.is_friendly(intent.target):
            refuse("not-held", not_held(intent.target).reason)
        return refuse(
            "wrong-phase",
            "no new armies are placed on a marching turn",
            replace(intent, action="move"),
            advice="say where they march from",
        )

    def _stand_still(self) -> Sequence[Order]:
        """PASS alone would leave his earlier marches standing."""
        if self.has_no_board:
            return [Pass()]
        if self._is_deploying:
            return (
                [Pass()]
                if not self.situation.before and not self.situation.after and not self.situation.standing
                else []
            )
        if any(isinstance(order, Move) for order in (*self.situation.before, *self.situation.after)):
            refuse("contradiction", "this mail also has marches", advice="send only them, or only this")
        return [Clear(), Pass()] if self.situation.standing else [Pass()]

    def _hold(self, intent: Intent) -> Sequence[Order]:
        """Armies with no order stay anyway, so this only checks that his marches agree."""
        situation, home = self.situation, intent.source
        if home is None or intent.target:
            refuse("no-source", "say where they stay")
        if not self.holds(home):
            refuse("not-held", not_held(home).reason)
        others = [*situation.before, *situation.after]
        stays = self._left(home, [*(situation.kept if others else situation.standing), *others])
        if stays < (self.view.board[home].armies if intent.keep is None else intent.keep):
            withdrawal = [] if others or intent.keep else [Intent("cancel", home)]
            refuse(
                "contradiction",
                f"your marches leave {stays or 'none'} in {home}",
                *withdrawal,
                advice="send them again with fewer",
            )
        if not others:
            refuse("no-order", "armies with no order stay where they are", Pass())
        return []

    def _march(self, intent: Intent) -> Sequence[Order]:
        if intent.limits:
            refuse("no-dice", "this game has no dice, so a march has no limits", replace(intent, limits=()))
        if not intent.source or not intent.target:
            if intent.target and self._is_deploying and intent.action == "send":
                return self.placements(intent)
            intent = self._with_both_ends(intent)
        assert intent.source and intent.target
        count = intent.count
        if count is None and intent.keep is None:
            self.ask_for_count(intent)
        if count == "mine" and intent.keep is None:
            refuse("no-count", "say how many armies", replace(intent, count="all"))
        if intent.keep is None and count != "half":
            return [Move(intent.source, count if isinstance(count, int) else None, intent.target)]
        return [Move(intent.source, self._counted(intent, intent.source, intent.target), intent.target)]

    def _counted(self, intent: Intent, source: str, target: str) -> int:
        """How many march, where that depends on how many are there."""
        self._require_marching_turn(intent)
        if not self.holds(source):
            refuse("not-held", not_held(source).reason)
        self.require_others_read()
        earlier = self.situation.earlier(Move(source, 0, target))
        left = self._left(source, () if intent.count == "half" else earlier)
        if not isinstance(intent.count, int):
            return self.share(left, intent)
        if left - intent.count < (intent.keep or 0):
            fewer = replace(intent, count="all")
            refuse(
                "contradiction",
                f"{intent.count} cannot march and {intent.keep} stay",
                fewer,
                replace(intent, keep=None),
                guess="write",
            )
        return intent.count

    def _with_both_ends(self, intent: Intent) -> Intent:
        if not intent.source and not intent.target:
            refuse("no-target", "say where they come from and where they go")
        if intent.source and intent.action != "attack":
            refuse("no-target", "say where they go")
        self._require_marching_turn(intent)
        if intent.source:
            foreign = [code for code in self.map.borders[intent.source] if not self.is_friendly(code)]
            return self.the_one(foreign, intent, "target")
        assert intent.target
        if intent.action == "attack":
            self.require_hostile(intent.target, replace(intent, action="send"))
        sources = self._sources(intent, intent.target)
        for order in () if sources else self.situation.before:
            if isinstance(order, Move) and order.target in self.map.entrances[intent.target]:
                _refuse_second_step(order.target, intent.target)
        return self.the_one(sources, intent, "source")

    def _sources(self, intent: Intent, target: str) -> list[str]:
        """His territories from which the march could start."""
        wanted = intent.count if isinstance(intent.count, int) else 1 + (intent.keep or 0)
        own = [code for code in self.map.entrances[target] if self.holds(code)]
        able = [
            code for code in own if self._left(code, self.situation.earlier(Move(code, 0, target))) >= wanted
        ]
        if intent.count == "rest":
            # It is the rest of what the march before left.
            marches = [order for order in self.situation.earlier() if isinstance(order, Move)]
            return [code for code in able if code == marches[-1].source] if marches else able
        return able or (own if len(own) == 1 else [])

    def _require_marching_turn(self, intent: Intent) -> None:
        if self._is_deploying:
            placement = (
                [replace(intent, action="put")] if intent.action == "move" and not intent.source else []
            )
            refuse(
                "wrong-phase",
                "nobody marches on a deployment turn",
                *placement,
                advice="place your new armies",
            )

    def _left(self, territory: str, orders: Sequence[Order]) -> int:
        """How many of a territory's armies these orders leave there."""
        left = self.view.board[territory].armies
        for order in orders:
            if isinstance(order, Move) and order.source == territory:
                left -= left if order.count is None else order.count
        return max(left, 0)
