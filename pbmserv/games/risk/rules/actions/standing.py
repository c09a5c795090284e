"""Standing orders: the choices that a player makes while it is another's turn."""

from collections.abc import Sequence
from typing import Literal

from pbmserv.games.risk.rules.orders import (
    PLURALS,
    Kind,
    StandingDice,
    StandingLosses,
    StandingOrder,
    StandingRetreat,
    Timeless,
    Unally,
)


def amended(orders: Sequence[StandingOrder], new: Timeless) -> tuple[StandingOrder, ...]:
    kept = tuple(order for order in orders if order.subjects != new.subjects)
    return kept if isinstance(new, Unally) else (*kept, new)


def defence_dice(orders: Sequence[StandingOrder], territory: str) -> int | None:
    """How many dice defend a territory, by its own order or else the general one. None is the most."""
    choices = {order.territory: order.count for order in orders if isinstance(order, StandingDice)}
    return choices.get(territory, choices.get(None))


def retreats(orders: Sequence[StandingOrder], kind: Literal["navy", "fighter"], territory: str) -> bool:
    choices = {
        order.territory: order.retreats
        for order in orders
        if isinstance(order, StandingRetreat) and order.kind == kind
    }
    return choices.get(territory, choices.get(None, kind == "navy"))


def havens(orders: Sequence[StandingOrder], territory: str) -> tuple[str, ...]:
    """Where a territory's fighters would rather retreat to: by its own order, and then the general one."""
    choices = {
        order.territory: order.havens
        for order in orders
        if isinstance(order, StandingRetreat) and order.havens
    }
    return (*choices.get(territory, ()), *choices.get(None, ()))


def order_of_loss(orders: Sequence[StandingOrder]) -> list[Kind]:
    chosen = next((order.kinds for order in orders if isinstance(order, StandingLosses)), ())
    return list(dict.fromkeys((*chosen, *PLURALS)))
