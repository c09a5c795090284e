"""Follows a player's taps through a game's forms, to a finished order."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

from msgspec.structs import replace

from pbmserv.engine.forms import Choice, Draft, Form, Question
from pbmserv.engine.orders import Order


class Tapping:
    """How far he has got with his next order. A form or a pick that the draft no longer allows is dropped."""

    def __init__(self, draft: Draft, label: str = "", picks: Sequence[str] = ()) -> None:
        self._draft = draft
        self.forms = [form for form in draft.forms() if self._leads_on(form.question)]
        usual = next((form for form in self.forms if form.is_usual), None)
        self.form: Form | None = next((form for form in self.forms if form.label == label), usual)
        self.question = self.form.question if self.form else None
        self.picked: list[Choice] = []
        for key in picks:
            choice = next((choice for choice in self.choices if choice.key == key), None)
            if choice is None or isinstance(self._then(choice), Order):
                break
            self.take(choice)

    @cached_property
    def choices(self) -> list[Choice]:
        """The answers to the open question that lead to a legal order."""
        return self._open(self.question) if self.question else []

    def take(self, choice: Choice) -> Order | None:
        """Answer the open question. Returns the order if that finishes it."""
        step = self._then(choice)
        if isinstance(step, Order):
            return step
        self.picked.append(choice)
        self._ask(step)
        return None

    def choice_at(self, place: str) -> Choice | None:
        """What a tap on the map chooses. A tap on no open place begins the order again, there if it may."""
        found = next((choice for choice in self.choices if choice.place == place), None)
        if found or not (self.form and self.picked):
            return found
        takes_back = any(choice.place == place for choice in self.picked)
        self.picked = []
        self._ask(self.form.question)
        return None if takes_back else self.choice_at(place)

    def objection_at(self, place: str) -> str:
        """Why the rules refuse the order that a tap on this place would finish."""
        for choice in self.question.choices if self.question else ():
            if choice.place == place and isinstance(step := self._then(choice), Order):
                return self._draft.objection(step)
        return ""

    def added(self, order: Any) -> tuple[list[Order], int]:
        """The draft's orders with this one among them, and its index."""
        orders = list(self._draft.orders)
        for at, other in enumerate(orders if self.form and self.form.adds_up else ()):
            if type(other) is type(order) and other.count and replace(other, count=order.count) == order:
                orders[at] = replace(other, count=other.count + order.count)
                return self._draft.make_room(orders, at), at
        orders.insert(at := self._draft.index_for(type(order), orders), order)
        return self._draft.make_room(orders, at), at

    def _ask(self, question: Question) -> None:
        self.question = question
        self.choices = self._open(question)

    def _then(self, choice: Choice) -> Question | Order:
        assert self.question
        return self.question.then(choice.key)

    def _open(self, question: Question) -> list[Choice]:
        return [choice for choice in question.choices if self._leads_on(question.then(choice.key))]

    def _leads_on(self, step: Question | Order) -> bool:
        if isinstance(step, Order):
            return not self._draft.objection(step)
        return any(self._leads_on(step.then(choice.key)) for choice in step.choices)
