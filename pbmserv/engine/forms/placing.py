"""Placing armies and trading cards by taps, in the games that have them."""

from abc import abstractmethod
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import Any

from msgspec.structs import replace

from pbmserv.engine import cards
from pbmserv.engine.deployment import Deployment, reinforced
from pbmserv.engine.forms import PASS_PLACING, WAIT, Choice, Draft, Form, Knob, Question, Row, Word, largest
from pbmserv.engine.holdings import held_by
from pbmserv.engine.maps import load_map
from pbmserv.engine.orders import JOKER, Cards, Order, Pass, Place
from pbmserv.engine.view import Names, View
from pbmserv.prose.words import armies, listed


def hand_on_trust(view: View, orders: Sequence[Order]) -> tuple[str, ...]:
    """The cards that these orders trade, as far as the pack and the size of his hand allow."""
    named = Counter(card for order in orders if isinstance(order, Cards) for card in order.cards)
    return tuple((named & Counter(cards.full_pack(load_map(view.map)))).elements())[: _hand_size(view)]


def _hand_size(view: View) -> int:
    return next(row.cards for row in view.standings if row.player == view.seat)


def place_form(draft: Draft, held: Sequence[str], left: int) -> Form:
    prompt = f"Tap your territories: {left} left to place."
    question = Question(prompt, draft.places(held), lambda code: Place(code, 1))
    return Form("Place", question, is_usual=True, adds_up=True)


def place_knob(draft: Draft, order: Any, left: int, label: str = "Armies") -> Knob:
    more = largest(left, lambda count: not draft.objection(replace(order, count=count)))
    return Knob(label, order.count, 1, order.count + more, lambda count: replace(order, count=count))


def card_forms(draft: Draft, view: View, hand: Sequence[str]) -> Iterator[Form]:
    """Offers each set in what is left of his hand, the best first. On trust he names the cards himself."""
    if draft.on_trust:
        traded = hand_on_trust(view, draft.orders)
        if _hand_size(view) - len(traded) >= cards.SET_SIZE:
            rest = Counter(cards.full_pack(draft.map)) - Counter(traded)
            yield Form("Cards", _card_by_card(draft, rest, ()))
        return
    held = held_by(draft.map, view.board, draft.seat)
    sets = sorted(
        dict.fromkeys(combinations(cards.in_map_order(draft.map, hand), cards.SET_SIZE)),
        key=lambda three: (-cards.set_value(draft.map, three), -sum(card in held for card in three)),
    )
    choices = [
        Choice(" ".join(three), f"+{cards.set_value(draft.map, three)}: {_card_names(draft, three)}")
        for three in sets
    ]
    yield Form("Cards", Question("Tap the set to trade.", choices, lambda key: Cards(tuple(key.split()))))


def _card_by_card(draft: Draft, pack: Counter[str], named: tuple[str, ...]) -> Question:
    def then(card: str) -> Question | Order:
        more = (*named, card)
        return Cards(more) if len(more) == cards.SET_SIZE else _card_by_card(draft, pack, more)

    rest = pack - Counter(named)
    choices = [Choice(JOKER, "Joker")] * (JOKER in rest) + draft.places(
        code for code in rest if code != JOKER
    )
    prompt = f"Your report lists your cards. Tap card {len(named) + 1} of the {cards.SET_SIZE} to trade."
    return Question(prompt, choices, then)


def _card_names(draft: Draft, hand: Sequence[str]) -> str:
    return ", ".join("Joker" if card == JOKER else draft.name(card) for card in hand)


def placing_row(draft: Draft, view: View, order: Place | Cards) -> Row:
    if isinstance(order, Place):
        return Row(f"{draft.name(order.territory)} +{order.count}")
    held = [card for card in order.cards if card in held_by(draft.map, view.board, draft.seat)]
    note = f"pays {armies(cards.set_value(draft.map, order.cards))}"
    if held:
        note += f", and {cards.HELD_CARD_BONUS} more in {listed(map(draft.name, held))}"
    return Row(f"Trade {_card_names(draft, order.cards)}", note)


def cards_remark(draft: Draft, view: View, hand: Sequence[str]) -> str:
    """Reminds him of the cards that he has not traded. `hand` is as much of them as is known."""
    traded = sum(len(order.cards) for order in draft.orders if isinstance(order, Cards))
    if (kept := _hand_size(view) - traded) >= cards.MUST_TRADE_AT:
        return f"You hold {kept} cards. Trade a set under Cards, or the server will."
    if best := cards.best_set(draft.map, hand, ()):
        return f"You hold a set worth {cards.set_value(draft.map, best)}. Tap Cards to trade it, or go on."
    return ""


class PlacingDraft(Draft):
    """A turn in which everybody places armies at once."""

    def __init__(self, view: View, orders: Sequence[Any], names: Names, on_trust: bool) -> None:
        super().__init__(view, orders, names, on_trust)
        self.view = replace(view, hand=hand_on_trust(view, orders)) if on_trust else view
        self._done = Deployment(self.map, view.board, self.seat, view.due.get(self.seat, 0), self.view.hand)
        self._done.follow(orders)
        faults = self.faults()
        self.rows = [self.row(order)._replace(fault=faults.get(at, "")) for at, order in enumerate(orders)]
        added = self._done.added
        self.shown = replace(view, board=reinforced(view.board, added), placed=added, arrows=(), battles=())
        self.remark = cards_remark(self, view, self._done.hand)
        self.is_pressing = not self._done.left
        if self._done.left and Pass() not in orders and (orders or not self.remark):
            self.remark = f"The turn waits until you place {self._done.left} more, or pass."

    @abstractmethod
    def faults(self) -> dict[int, str]:
        """Why the rules would refuse each order that they would, by index."""

    def row(self, order: Any) -> Row:
        return (
            placing_row(self, self.view, order) if isinstance(order, Place | Cards) else self.word_row(order)
        )

    def forms(self) -> Iterator[Form]:
        yield place_form(self, held_by(self.map, self.view.board, self.seat), self._done.left)
        yield from card_forms(self, self.view, self._done.hand)

    def words(self) -> Sequence[Word]:
        return (PASS_PLACING, WAIT) if self._done.left else (WAIT,)

    def objection(self, order: Any) -> str:
        hand = order.cards if self.on_trust and isinstance(order, Cards) else self._done.hand
        faults = Deployment(self.map, self.view.board, self.seat, self._done.left, hand).follow([order])
        return faults[0].reason if faults else ""

    def knobs(self, index: int) -> Sequence[Knob]:
        order = self.orders[index]
        return [place_knob(self, order, self._done.left)] if isinstance(order, Place) else []
