"""The orders that the games share. `str(order)` is its canonical spelling."""

from msgspec import Struct

from pbmserv.engine.maps import GameMap


class Order(Struct, frozen=True, tag_field="order", tag=str.lower):
    """The base of every game's orders. One is stored as `{"order": "move", ...}`."""

    def __str__(self) -> str:
        return type(self).__name__.upper()

    @property
    def subjects(self) -> tuple[str, ...]:
        """What the order is about. A mending line replaces the kept orders that share a subject with it."""
        return ()


class Place(Order, frozen=True):
    territory: str
    count: int

    def __str__(self) -> str:
        return f"{self.territory} {self.count}"

    @property
    def subjects(self) -> tuple[str, ...]:
        return (self.territory,)


class Move(Order, frozen=True):
    """March armies to another territory. A count of None is `all`."""

    source: str
    count: int | None
    target: str

    def __str__(self) -> str:
        return f"{self.source} {'all' if self.count is None else self.count} -> {self.target}"

    @property
    def subjects(self) -> tuple[str, ...]:
        return (f"{self.source} -> {self.target}",)


JOKER = "jok"


class Cards(Order, frozen=True):
    cards: tuple[str, ...]

    def __str__(self) -> str:
        return f"CARDS {' '.join(self.cards)}"

    @property
    def subjects(self) -> tuple[str, ...]:
        # Two sets may each have a joker of their own.
        return tuple(f"card {card}" for card in self.cards if card != JOKER)


class Pass(Order, frozen=True):
    """Nothing, or nothing more, to order."""


class Wait(Order, frozen=True):
    """Do not run this turn before its deadline."""


class Clear(Order, frozen=True):
    """Withdraw the orders of earlier mails."""


class End(Order, frozen=True):
    """The turn is over."""


class Fault(Struct, frozen=True):
    """Why an order cannot stand: a `Refused` without its line."""

    code: str
    reason: str
    mends: tuple[str, ...] = ()


def not_held(territory: str) -> Fault:
    return Fault("not-held", f"you do not hold {territory}; your report lists the territories that you do")


def no_border(game_map: GameMap, source: str, target: str) -> Fault:
    neighbours = " ".join(game_map.borders[source])
    if source in game_map.borders[target]:
        ways = f"{source} leads to {neighbours}" if neighbours else f"no way leads out of {source}"
        return Fault("no-border", f"that border is one-way, from {target} into {source}; {ways}")
    if not neighbours:
        return Fault("no-border", f"{source} is a dead end: no way leads out of it")
    return Fault("no-border", f"{target} is not next to {source}; {source} borders {neighbours}")
