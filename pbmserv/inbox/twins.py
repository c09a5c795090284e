"""Chooses between a mail's text and its HTML by the orders in them, and refuses a mail where they clash."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from pbmserv.engine.notation.deferring import orders_in
from pbmserv.engine.notation.protocol import Notation
from pbmserv.engine.notation.reading import BY_COLOUR, read_orders
from pbmserv.engine.script import Line
from pbmserv.mail import limits
from pbmserv.mail.incoming.incoming_mail import IncomingMail
from pbmserv.mail.incoming.twins import letters_of
from pbmserv.prose.lines import BodyLine, length_of

# A refused line is known by its start, since its end may have had anything glued to it.
_LETTERS_COMPARED = 16
_CLASH = (
    "Your mail program sent your mail twice over, as text and as HTML, and the two have different orders{}. "
    "So nothing in it was done. Answer the same mail again, as plain text if you can."
)


def with_one_twin(mail: IncomingMail, notation: Notation[Any]) -> IncomingMail:
    """The mail with the lines of the twin that has all of its orders."""
    typed = [[line for line in lines if line.is_typed] for lines in (mail.lines, mail.twin)]
    if sum(map(length_of, typed)) > limits.TWINS_DIFFER.most:
        typed = [_not_in(typed[1], typed[0]), _not_in(typed[0], typed[1])]
    if sum(map(length_of, typed)) > limits.TWINS_DIFFER.most:
        return replace(mail, lines=(), twin=(), refusal=limits.TWINS_DIFFER.refusal)
    first, second = _Twin(mail.lines, typed[0], notation), _Twin(mail.twin, typed[1], notation)
    only_first, only_second = first.missing_from(second), second.missing_from(first)
    if only_first and only_second:
        examples = f' ("{only_first[0]}" in one, and "{only_second[0]}" in the other)'
        refusal = _CLASH.format(examples if only_first[0] and only_second[0] else "")
        return replace(mail, lines=(), twin=(), refusal=refusal)
    is_second = bool(only_second) or (not only_first and second.reads_better_than(first))
    return replace(mail, lines=mail.twin if is_second else mail.lines, twin=())


def _not_in(other: Sequence[BodyLine], lines: Sequence[BodyLine]) -> list[BodyLine]:
    letters = letters_of(line.text for line in other)
    return [line for line in lines if letters_of([line.text]) not in letters]


class _Twin:
    """One body, and the orders in those of its lines that are compared."""

    def __init__(
        self, lines: Sequence[BodyLine], compared: Sequence[BodyLine], notation: Notation[Any]
    ) -> None:
        reading = read_orders(compared, notation, BY_COLOUR)
        given = orders_in(reading.script)
        # Each order in a spelling that holds no password, and as it was typed.
        self._orders = [
            (
                notation.spell(each.order, BY_COLOUR) if isinstance(each, Line) else each.text.lower(),
                each.text,
            )
            for each in given
        ]
        self._orders += [(request.word.upper(), request.text) for request in reading.requests]
        self._counts = Counter(order for order, _ in self._orders)
        self._refused = [line.text for line in reading.refused if line not in given]
        self._own_letters = letters_of(line.text for line in lines if line.is_new)
        quoted = [line.text for line in lines if not line.is_new and "| " not in line.text]
        self._quoted_lines = {letters_of([text]) for text in quoted}
        self._letters = self._own_letters + letters_of(quoted)

    def missing_from(self, other: "_Twin") -> list[str]:
        """The orders that the other does not have in any form. An empty one stands for a refused line."""
        missing = [
            order
            for order, text in self._orders
            if order not in other._counts
            and (letters := letters_of([text])) not in other._own_letters
            and letters not in other._quoted_lines
        ]
        starts = (letters_of([text])[:_LETTERS_COMPARED] for text in self._refused)
        return missing + ["" for start in starts if start not in other._letters]

    def reads_better_than(self, other: "_Twin") -> bool:
        """Of twins with the same words: whether this one has kept a quote or a line break better."""
        if not self._orders or len(self._refused) > len(other._refused):
            return False
        if other._takes_from_quote_of(self):
            return True
        if other._orders and self._takes_from_quote_of(other):
            return False
        return not self._refused and bool(other._refused or len(self._orders) > len(other._orders))

    def _takes_from_quote_of(self, other: "_Twin") -> bool:
        return any(
            self._counts[order] > other._counts[order] and letters_of([text]) in other._quoted_lines
            for order, text in self._orders
        )
