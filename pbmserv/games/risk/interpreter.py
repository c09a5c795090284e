"""What plain English comes to in Classic Risk.

A mail is written before its dice fall. So a line is settled only if it means the same however they do.
"""

from collections.abc import Sequence
from functools import cached_property
from typing import Literal, NoReturn, cast

from msgspec.structs import replace

from pbmserv.engine.notation.english.interpreter import Interpreter, refuse
from pbmserv.engine.notation.statements import Intent
from pbmserv.engine.orders import Cards, Clear, End, Fault, Order, Pass, Wait, not_held
from pbmserv.games.risk.outlook import Outlook, faults_of
from pbmserv.games.risk.rules import orders
from pbmserv.games.risk.rules.options import is_on
from pbmserv.games.risk.rules.orders import Attack, Limits, Party, RiskOrder
from pbmserv.games.risk.rules.state import NAVY_COST, RiskView

_WORDS: dict[str, Order] = {"pass": Pass(), "end": End(), "done": End(), "wait": Wait(), "clear": Clear()}
_HOSTILE = ("attack", "overrun")
_FRIENDLY = ("move", "fortify", "reinforce", "transport")
_KINDS: dict[str, Literal["armour", "fighter"]] = {"armour": "armour", "fighters": "fighter"}


class RiskInterpreter(Interpreter[RiskOrder]):
    def interpret(self, intent: Intent) -> Sequence[Order]:
        action = intent.action
        if action in _WORDS:
            return [_WORDS[action]]
        if intent.navies or intent.seas or intent.player or action == "build":
            return self._naval(intent)
        match action:
            case "trade":
                return self.trade(intent)
            case "cancel":
                return self.withdrawals(intent)
            case "still" | "hold":
                return self._hold(intent)
            case "defend":
                return [self._defence(intent)]
            case "onward":
                self._refuse_onward(intent)
        if self._is_placing(intent):
            return self._placements(intent)
        if action not in (*_HOSTILE, *_FRIENDLY, "send", "arrow"):
            self.unknown()
        return [self._attack(intent)] if self._is_attack(intent) else self._regroup(intent)

    def faults(self, orders: Sequence[Order]) -> dict[int, Fault]:
        return faults_of(
            cast("RiskView", self.view), cast("Sequence[RiskOrder]", orders), self.situation.in_doubt
        )

    def cost(self, order: Order) -> int:
        return NAVY_COST if isinstance(order, orders.Build) else super().cost(order)

    @cached_property
    def _outlook(self) -> Outlook:
        trades = [order for order in self.situation.after if isinstance(order, Cards)]
        return Outlook(self.view, [*trades, *self.situation.before])

    def _hold(self, intent: Intent) -> Sequence[Order]:
        """Armies stay unless they are sent, so this asks for nothing; but alone it may be meant as END."""
        others = [*self.situation.before, *self.situation.after]
        if intent.source in Outlook(self.view, others).sent_from or (
            intent.action == "still" and self._outlook.sent_from
        ):
            refuse("contradiction", "other lines send armies from there", advice="say in those how many go")
        if not others:
            refuse(
                "no-order",
                "armies with no order stay where they are",
                End() if not self.view.due.get(self.view.seat or "") else Pass(),
            )
        return []

    def _refuse_onward(self, intent: Intent) -> NoReturn:
        """In `China attacks Mongolia, then Japan`, either of the two may be meant to attack."""
        assert intent.source and intent.target
        earlier = () if self.has_no_board else self.situation.before[-1:]
        sources = [intent.source, *(each.party.source for each in earlier if isinstance(each, Attack))]
        near = [code for code in sources if code in self.map.entrances[intent.target]]
        refuse(
            "no-source",
            f"say which armies go on to {intent.target}",
            *(Intent("attack", code, intent.target, "all") for code in near),
            advice="give each attack a line, with where it comes from and how many go",
            guess="for instance",
        )

    def _defence(self, intent: Intent) -> Order:
        limits = dict(intent.limits)
        if set(limits) != {"dice"} or intent.source or intent.count is not None:
            self.unknown()
        return orders.StandingDice(limits["dice"], intent.target)

    def _is_placing(self, intent: Intent) -> bool:
        """Whether armies that come from nowhere are new ones. All must be placed before anything else."""
        if intent.source or intent.action in (*_HOSTILE, "move", "transport") or not intent.target:
            return intent.action == "put"
        if intent.action == "put" or (intent.action == "reinforce" and self.has_no_board):
            return True
        is_open = not self._outlook.has_deployed and self.unplaced(intent.target) > 0
        return is_open and (self.holds(intent.target) or intent.action != "send")

    def _placements(self, intent: Intent) -> Sequence[Order]:
        placed = list(self.placements(intent)) if intent.count is not None or not intent.units else []
        for name, count in intent.units:
            if count is None or not intent.target:
                refuse("no-count", f"say how many {name}, and where")
            placed.append(orders.PlaceUnits(intent.target, count, _KINDS[name]))
        return placed

    def _is_attack(self, intent: Intent) -> bool:
        """Whether a march is an attack. A word of peace never makes one."""
        action, target = intent.action, intent.target
        if action in _FRIENDLY or action in _HOSTILE:
            return action in _HOSTILE
        if target is None:
            refuse("no-target", "say where they go")
        if intent.limits or (action == "arrow" and self.has_no_board):
            return True
        if target in self._outlook.hoped_for and action == "send":
            either = (replace(intent, action=each) for each in ("attack", "fortify"))
            refuse("attack-or-move", f"{target} may or may not be yours by this line", *either, guess="write")
        return not self.is_friendly(target)

    def _attack(self, intent: Intent) -> Order:
        if not intent.source or not intent.target:
            intent = self._with_both_ends(intent)
        assert intent.source and intent.target
        if not self.has_no_board:
            self.require_hostile(intent.target, replace(intent, action="move", limits=()))
        limits = Limits(**dict(intent.limits))
        if intent.action == "overrun":
            if (
                intent.count not in (None, "all", "mine")
                or intent.units
                or limits != Limits(advance=limits.advance)
            ):
                refuse("unreadable", "an overrun takes every army, and only ADVANCE may follow it")
            return orders.Overrun(intent.source, intent.target, limits.advance)
        if intent.count is None and intent.keep is None and not intent.units:
            refuse("no-count", "say how many armies", replace(intent, count="all"))
        units = dict(intent.units)
        armies = 0 if intent.count is None and intent.keep is None else self._count(intent, intent.source)
        return Attack(
            Party(intent.source, armies, units.get("armour", 0), units.get("fighters", 0)),
            intent.target,
            limits,
        )

    def _regroup(self, intent: Intent) -> Sequence[Order]:
        target = intent.target
        if target is None:
            refuse("no-target", "say where they go")
        if intent.limits:
            refuse("attack-or-move", "only an attack has such a limit", replace(intent, action="attack"))
        is_named = intent.action in ("fortify", "transport") and bool(intent.source)
        if not (is_named and self.has_no_board):
            self._check_peaceful(intent, target, is_named)
        if not intent.source:
            intent = self._with_both_ends(intent)
        assert intent.source
        source, moves = intent.source, list[Order]()
        if intent.count is not None or intent.keep is not None:
            by_transport = (
                intent.action == "transport" if self.has_no_board else is_on(self.view.options, "transport")
            )
            moves.append(
                (orders.Transport if by_transport else orders.Fortify)(
                    source, self._count(intent, source), target
                )
            )
        for name, count in intent.units:
            moves.append((orders.Armour if name == "armour" else orders.Fighter)(source, count, target))
        if not moves:
            self.ask_for_count(intent)
        return moves

    def _check_peaceful(self, intent: Intent, target: str, is_named: bool) -> None:
        outlook = self._outlook
        if not self.is_friendly(target) and target not in outlook.hoped_for:
            attack = [replace(intent, action="attack")] if intent.action == "move" else []
            refuse(
                "attack-or-move",
                f"{target} is not yours, and a move never becomes an attack",
                *attack,
                advice="name a territory of yours",
            )
        if not is_named and (source := outlook.hoped_for.get(target)) and intent.source in (None, source):
            advice = (
                "for those that move in, write ADVANCE and a count after the attack; "
                "for a later move, begin the line with FORTIFY"
            )
            refuse(
                "advance-or-move", f"this may be the advance into {target}, or a move after it", advice=advice
            )
        if not intent.source and not outlook.has_deployed and self.unplaced(target) > 0:
            refuse("unplaced", "your new armies must be placed first", replace(intent, action="put"))
        if not intent.source and intent.action == "reinforce":
            refuse(
                "deployment-over",
                "you have no new armies left to place",
                replace(intent, action="fortify"),
                advice="say where they come from",
            )

    def _with_both_ends(self, intent: Intent) -> Intent:
        outlook = self._outlook
        if intent.source:
            foreign = [code for code in self.map.borders[intent.source] if not self.is_friendly(code)]
            return self.the_one(foreign, intent, "target")
        if not intent.target:
            refuse("no-target", "say where they come from and where they go")
        goes_far = (
            intent.action not in (*_HOSTILE, "arrow")
            and self.is_friendly(intent.target)
            and is_on(self.view.options, "transport")
        )
        near = [
            code
            for code in outlook.most
            if code != intent.target and (goes_far or code in self.map.entrances[intent.target])
        ]
        wanted = intent.count if isinstance(intent.count, int) else intent.keep or 1
        # An order for more than can go is cut down, so he may have counted the one that stays, or too many.
        for least in (wanted + 1, wanted, 2):
            if able := [code for code in near if outlook.most[code] >= max(least, 2)]:
                return self.the_one(able, intent, "source")
        return self.the_one([], intent, "source")

    def _count(self, intent: Intent, source: str) -> int | None:
        """How many go; None for all but one, which needs no counting."""
        count, keep = intent.count, intent.keep
        if keep == 0:
            refuse("too-many", "one army must always stay behind", replace(intent, keep=1))
        if keep in (None, 1) and count != "half":
            return count if isinstance(count, int) else None
        if source not in self._outlook.most:
            refuse("not-held", not_held(source).reason)
        if source in self._outlook.unsure:
            refuse(
                "unsettled",
                f"the dice will decide how many are in {source} by this line",
                advice="give a number, or send this once you have seen them",
            )
        self.require_others_read()
        there = self._outlook.most[source]
        if not isinstance(count, int):
            return self.share(there, intent)
        if there - count < (keep or 0):
            refuse(
                "contradiction",
                f"{count} cannot go and {keep} stay",
                replace(intent, count="all"),
                replace(intent, keep=None),
                guess="write",
            )
        return count

    def _naval(self, intent: Intent) -> Sequence[Order]:
        action, navies, player, land = intent.action, intent.navies, intent.player, intent.target
        said = {name for name in intent.__struct_fields__[1:] if getattr(intent, name) not in (None, (), "")}
        limits = dict(intent.limits)
        if action in ("ally", "unally") and player and said == {"player"}:
            return [(orders.Ally if action == "ally" else orders.Unally)(player)]
        if action == "build" and land and said <= {"target", "seas"}:
            return [orders.Build(land, self._sea(intent, self.map.seas_of(land)))]
        if (
            action in ("attack", "engage")
            and player
            and navies
            and intent.seas
            and said <= {"player", "navies", "seas", "limits"}
            and set(limits) <= {"rolls", "until"}
        ):
            sea = self._sea(intent, intent.seas)
            return [orders.Engage(str(sea), player, navies, limits.get("rolls"), limits.get("until"))]
        if action == "attack" and land and navies and said <= {"target", "navies", "limits"}:
            return [orders.Invade(land, navies, (), Limits(**limits))]
        if (
            action == "unload"
            and navies
            and said <= {"navies", "count"}
            and not isinstance(intent.count, int)
        ):
            return [orders.Unload(navy) for navy in navies]
        if (
            action in ("sail", "move", "send")
            and navies
            and (land or intent.seas)
            and said <= {"target", "navies", "seas"}
        ):
            sea = self._sea(intent, self.map.seas_of(land) if land else intent.seas)
            return [orders.Sail(navy, land or str(sea), sea if land else None) for navy in navies]
        if (
            action in ("load", "put")
            and len(navies) == 1
            and intent.units == (("armour", 1),)
            and said == {"navies", "units"}
        ):
            return [orders.Load(navies[0], 1, "armour")]
        if (
            action in ("load", "put")
            and len(navies) == 1
            and said == {"navies", "count"}
            and intent.count != "half"
        ):
            return [orders.Load(navies[0], intent.count if isinstance(intent.count, int) else None)]
        return self.unknown(action)

    def _sea(self, intent: Intent, possible: Sequence[str]) -> str | None:
        """The one sea, of those possible, that a name such as `Atlantic` can mean."""
        seas = [sea for sea in intent.seas if sea in possible] or intent.seas
        if len(seas) > 1 and seas[0] in possible:
            refuse(
                "which-sea",
                "that is the name of more than one sea",
                *(replace(intent, seas=(sea,)) for sea in seas),
                guess="write",
            )
        return next(iter(seas), None)
