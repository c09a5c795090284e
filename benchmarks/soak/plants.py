"""Faults planted in the server's own code, each of which the audit must catch as the kind that it names."""

import itertools
import uuid
from contextlib import nullcontext
from unittest import mock

from benchmarks.soak.ledger import ORDERS, RECORDS, SECRETS, TURNS
from pbmserv.club.boards import match, orders
from pbmserv.engine.dice import Dice
from pbmserv.service import duplicates, ticker

_calls = itertools.count(1)


def _lose_orders():
    """One mail in 20 is acknowledged, and not kept."""
    submit = orders._submit

    def forgetful(board, seat, *arguments):
        forgets = seat.is_human and board.progress.simultaneous and next(_calls) % 20 == 0
        with (
            mock.patch.multiple(match.Match, record=mock.DEFAULT, save=mock.DEFAULT)
            if forgets
            else nullcontext()
        ):
            return submit(board, seat, *arguments)

    return mock.patch.object(orders, "_submit", forgetful)


def _forget_duplicates():
    return mock.patch.object(duplicates, "key_of", lambda *_: uuid.uuid4().hex)


def _lift_fog():
    def view_of(board, state, seat):
        return board.rules.view(state, match.Unfogged(seat and seat.colour))

    return mock.patch.object(match.Match, "view_of", view_of)


def _ignore_the_mailbox():
    """Deadlines run although mail is waiting unread."""
    return mock.patch.object(ticker, "_horizon", lambda context: context.now)


def _load_dice():
    """One draw in 50 is not the seed's."""
    below = Dice.below
    return mock.patch.object(Dice, "below", lambda dice, n: (below(dice, n) + (next(_calls) % 50 == 0)) % n)


# The kind of finding that it must cause, and the fault that brings it out, if it needs one.
PLANTS = {
    "lost": (_lose_orders, ORDERS, None),
    "twice": (_forget_duplicates, ORDERS, "mail delivered twice"),
    "leak": (_lift_fog, SECRETS, None),
    "deadline": (_ignore_the_mailbox, TURNS, "IMAP down"),
    "dice": (_load_dice, RECORDS, None),
}
