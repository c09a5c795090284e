"""Turns an intent into orders. This has what games share; each game adds its marches and its own verbs."""

import re
from collections.abc import Sequence
from itertools import combinations
from typing import Generic, NoReturn, Self, cast

from msgspec import Struct
from msgspec.structs import replace

from pbmserv.engine import cards
from pbmserv.engine.holdings import held_by, owner_of
from pbmserv.engine.maps import load_map
from pbmserv.engine.notation.english.holders import PRONOUNS
from pbmserv.engine.notation.statements import (
    EVERYWHERE,
    THERE,
    Doubt,
    DoubtError,
    Holder,
    Intent,
    Meaning,
    mends_of,
    unreadable,
)
from pbmserv.engine.orders import JOKER, Cards, Fault, Order, Place
from pbmserv.engine.script import OrderT
from pbmserv.engine.teams import mates_of
from pbmserv.engine.view import View

NEEDS_BOARD = "needs-board"

_NO_BOARD = Doubt(NEEDS_BOARD, "what this means depends on the board, so it can be read only in a game")
_OTHERS_REFUSED = Doubt(
    "unsettled",
    "how many this is depends on a line that was refused",
    advice="send it again with that line mended",
)


class Situation(Struct, frozen=True):
    """All that may settle a line: the seat's own view, its own orders, and the mail's other lines."""

    view: View
    # The orders that the seat has already sent, and those of them that this mail leaves standing.
    standing: Sequence[Order]
    kept: Sequence[Order]
    # Whether the mail adds to the kept orders, rather than replacing those about the same thing.
    adds: bool
    before: Sequence[Order]
    after: Sequence[Order]
    # Whether another line was refused, and what it meant is not known.
    in_doubt: bool

    def earlier(self, *orders: Order) -> list[Order]:
        """The orders that count before these."""
        subjects = set() if self.adds else {subject for order in orders for subject in order.subjects}
        return [*(order for order in self.kept if subjects.isdisjoint(order.subjects)), *self.before]


def refuse(code: str, cause: str, *mends: Meaning, advice: str = "", guess: str = "") -> NoReturn:
    """Refuse an intent. With `guess`, the words that lead them, the mends only show the form."""
    doubt = Doubt(code, cause, mends_of(*mends), advice=advice, is_guess=bool(guess))
    raise DoubtError(replace(doubt, offer=f"{guess} {{}}") if guess else doubt)


class Interpreter(Generic[OrderT]):
    """Interprets one line. Whatever asks for the `situation` when there is none refuses it as needing one."""

    place_word = "territory"

    def __init__(self, map_name: str, examples: Sequence[str], situation: Situation | None) -> None:
        self.map = load_map(map_name)
        self._examples = examples
        self._situation = situation

    def orders(self, intent: Intent) -> Sequence[OrderT]:
        """The orders that an intent comes to; none if it asks for nothing. Raises DoubtError."""
        if THERE in intent.places:
            refuse("no-territory", 'it is not clear where "there" is', advice=f"name the {self.place_word}")
        if EVERYWHERE in intent.places and not (intent.action == "put" and isinstance(intent.count, int)):
            self.unknown()
        plain = replace(intent, holders=()) if intent.holders else intent
        for holder in intent.holders:
            if holder.territory in intent.places:
                self._check_holder(plain, holder)
        return cast("Sequence[OrderT]", self.interpret(plain))

    def _check_holder(self, intent: Intent, holder: Holder) -> None:
        """Refuse what rests on a mistake about who holds a territory, or would make an attack of a gift."""
        code, view = holder.territory, self.view
        owner = view.unseen[code].owner if code in view.unseen else owner_of(view.board, code)
        if intent.action == "put" and self.is_mates(code):
            refuse("mate", f"{code} is your mate's, and new armies go only on your own territories")
        is_as_said = self.is_mates(code) if holder.is_mate else owner is not None and owner == holder.player
        if not is_as_said and holder.name.lower() not in PRONOUNS:
            cause = f'your report does not show {code} as held by "{holder.name}"'
            refuse("whose-territory", cause, intent, advice="name the territory alone")
        if code != intent.target or intent.action == "put":
            return
        if intent.action == "attack":
            self.require_hostile(code, replace(intent, action="move"))
        elif not self.is_friendly(code):
            cause = f"{code} is no mate's, so armies sent there attack it"
            refuse("no-mate", cause, replace(intent, action="attack"), advice="only a mate can be given any")

    def interpret(self, intent: Intent) -> Sequence[Order]:
        self.unknown()

    def faults(self, orders: Sequence[Order]) -> dict[int, Fault]:
        """What the rules would refuse of these orders, by index."""
        return {}

    def fault_of(self, mend: Sequence[Order]) -> Fault | None:
        """Why these orders could not stand in the place of this line. With no board, nothing is known."""
        if self._situation is None:
            return None
        earlier, after = self._situation.earlier(*mend), self._situation.after
        faults = self.faults([*earlier, *mend, *after])
        own = [faults[at] for at in range(len(earlier), len(earlier) + len(mend)) if at in faults]
        if own or not faults or not self.view.progress.simultaneous:
            return next(iter(own), None)
        is_harmless = len(faults) <= len(self.faults([*earlier, *after]))
        return None if is_harmless else Fault("too-many", "your other orders leave too few for it")

    def after(self, orders: Sequence[Order]) -> Self:
        """An interpreter for the line after these orders."""
        if not orders or self._situation is None:
            return self
        situation = replace(self._situation, before=[*self._situation.before, *orders])
        return type(self)(self.map.name, self._examples, situation)

    def forms(self, examples: Sequence[str]) -> str:
        """Examples for a refusal. On a board they have blanks, lest he copy one that is not his to give."""
        text = " or ".join(examples)
        if self._situation is None:
            return text
        blanks = dict.fromkeys((*self.map.territories, JOKER), self.place_word.upper()) | dict.fromkeys(
            self.map.seas, "SEA"
        )
        text = re.sub(r"\b[a-z][a-z0-9]*\b", lambda word: blanks.get(word[0], word[0]), text)
        return re.sub(r"\b[0-9]+\b", "COUNT", re.sub(r"\bn[0-9]+\b", "NAVY", text))

    def unknown(self, verb: str = "") -> NoReturn:
        raise DoubtError(unreadable(self._examples, verb))

    @property
    def has_no_board(self) -> bool:
        return self._situation is None

    @property
    def situation(self) -> Situation:
        if self._situation is None:
            raise DoubtError(_NO_BOARD)
        return self._situation

    @property
    def view(self) -> View:
        return self.situation.view

    def holds(self, territory: str) -> bool:
        holding = self.view.board.get(territory)
        return holding is not None and holding.owner == self.view.seat

    def is_mates(self, territory: str) -> bool:
        return owner_of(self.view.board, territory) in mates_of(self.view.progress.teams, self.view.seat)

    def is_friendly(self, territory: str) -> bool:
        return self.holds(territory) or self.is_mates(territory)

    def require_hostile(self, target: str, instead: Intent) -> None:
        """Refuse an attack on his own side."""
        if self.holds(target):
            refuse("already-held", f"{target} is yours already", instead)
        if self.is_mates(target):
            refuse("mate", f"{target} is your mate's, and armies sent there become his", instead)

    def ask_for_count(self, intent: Intent) -> NoReturn:
        one, every = replace(intent, count=1), replace(intent, count="all")
        refuse("no-count", "say how many armies", one, every, guess="for instance")

    def require_others_read(self) -> None:
        if self.situation.in_doubt:
            raise DoubtError(_OTHERS_REFUSED)

    def the_one(self, choices: Sequence[str], intent: Intent, end: str) -> Intent:
        """The intent with the only territory that can be its `source` or its `target`."""
        if len(choices) == 1:
            return replace(intent, **{end: choices[0]})
        other = intent.target if end == "source" else intent.source
        if not choices:
            cause = f"no {self.place_word} of yours can send that many to {other}"
            refuse(f"no-{end}", cause if end == "source" else f"{other} has no enemy beside it")
        mends = mends_of(*(replace(intent, **{end: choice}) for choice in choices))
        cause = "say where they come from" if end == "source" else "say where they go"
        raise DoubtError(
            Doubt(
                f"no-{end}",
                cause,
                mends,
                "write {}",
                f"name both the {self.place_word} they leave and the one they enter",
                True,
            )
        )

    def share(self, armies: int, intent: Intent) -> int:
        """How many of these armies a count that is no number asks for."""
        if intent.count == "half" and armies % 2:
            halves = (replace(intent, count=count) for count in (armies // 2, armies // 2 + 1) if count)
            refuse("no-count", f"{armies} has no exact half", *halves, guess="write")
        count = armies // 2 if intent.count == "half" else armies - (intent.keep or 0)
        if count <= 0:
            refuse(
                "too-many",
                "your other orders leave none for this" if intent.keep is None else "that leaves none to go",
            )
        return count

    # Placing and trading

    def cost(self, order: Order) -> int:
        """How many of the armies to place an order takes; a trade gives some."""
        if isinstance(order, Cards):
            return -cards.set_value(self.map, order.cards)
        return order.count if isinstance(order, Place) else 0

    def unplaced(self, territory: str, counts_later: bool = False) -> int:
        """The armies that the other lines leave to place. Trades count wherever they stand."""
        situation = self.situation
        later = [order for order in situation.after if counts_later or isinstance(order, Cards)]
        others = [*situation.earlier(Place(territory, 0)), *later]
        return self.view.due.get(self.view.seat or "", 0) - sum(map(self.cost, others))

    def placements(self, intent: Intent) -> list[Order]:
        target, count = intent.target, intent.count
        if (
            (intent.keep is not None and isinstance(count, int))
            or intent.limits
            or intent.navies
            or intent.seas
        ):
            self.unknown()
        if target is None:
            refuse("no-target", "say where they go", advice=f"name a {self.place_word} of yours")
        if target == EVERYWHERE and isinstance(count, int):
            return [Place(code, count) for code in held_by(self.map, self.view.board, self.view.seat or "")]
        if count is None:
            example = Place(target, 1) if self.has_no_board else replace(intent, action="put", count="rest")
            refuse("no-count", "say how many armies", example, guess="for instance")
        if isinstance(count, int):
            return [Place(target, count)]
        if self.view.progress.phase != "deploy" and not any(
            isinstance(each, Cards) for each in self.situation.before
        ):
            refuse(
                "wrong-phase", "you have no new armies to place now", advice="to move some, say where from"
            )
        self.require_others_read()
        left = self.unplaced(target, counts_later=count == "rest")
        if count == "half":
            left += sum(order.count for order in self.situation.before if isinstance(order, Place))
        return [Place(target, self.share(left, intent))]

    def trade(self, intent: Intent) -> list[Order]:
        if len(intent.cards) == cards.SET_SIZE:
            return [Cards(intent.cards)]
        if len(intent.cards) > cards.SET_SIZE or (intent.cards and self.has_no_board):
            raise DoubtError(replace(unreadable(self._examples, "cards"), cause="a set is three cards"))
        if any(
            row.player == self.view.seat and row.cards > len(self.view.hand) for row in self.view.standings
        ):
            refuse("whose-cards", "a preview knows nobody's cards", advice="name all three")
        hand = self._untraded()
        sets = [
            each
            for each in dict.fromkeys(combinations(hand, cards.SET_SIZE))
            if cards.set_value(self.map, each) and self._is_wanted(each, intent)
        ]
        if not sets:
            refuse(
                "no-set",
                "you have no such set of cards to trade",
                advice="a set is three of one kind, or one of each",
            )
        held = held_by(self.map, self.view.board, self.view.seat or "")
        best = max(
            sets, key=lambda each: (cards.set_value(self.map, each), sum(card in held for card in each))
        )
        if len(sets) > 1 and intent.set_wanted != "best":
            mends = mends_of(Cards(best))
            raise DoubtError(
                Doubt("which-set", "your cards make more than one set", mends, "the best is {}", "name three")
            )
        return [Cards(best)]

    def _untraded(self) -> Sequence[str]:
        hand = list(cards.in_map_order(self.map, self.view.hand))
        for order in (*self.situation.earlier(), *self.situation.after):
            for card in order.cards if isinstance(order, Cards) else ():
                if card in hand:
                    hand.remove(card)
        return hand

    def _is_wanted(self, cards_of_set: Sequence[str], intent: Intent) -> bool:
        kinds = {cards.kind_of(self.map, card) for card in cards_of_set}
        return set(intent.cards) <= set(cards_of_set) and (
            intent.set_wanted in ("", "best") or kinds == {intent.set_wanted}
        )

    def withdrawals(self, intent: Intent) -> list[Order]:
        """The orders with a count of zero that take back the standing ones which name these territories."""
        found = [
            order
            for order in self.situation.standing
            if "count" in order.__struct_fields__
            and order.subjects
            and intent.places <= set(order.subjects[0].split())
        ]
        return list(dict.fromkeys(replace(order, count=0) for order in found))
