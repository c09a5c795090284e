"""The game's own orders. `str(order)` is the canonical spelling, and a count of None is `all`."""

from typing import Final, Literal

from msgspec import UNSET, Struct, UnsetType
from msgspec.structs import replace

from pbmserv.engine.orders import Cards, Clear, End, Order, Pass, Place, Wait
from pbmserv.engine.view import PlayerId

Special = Literal["armour", "fighter"]
Kind = Literal["army", "armour", "fighter", "navy"]

# Also the order in which they are lost, unless a standing order says otherwise.
PLURALS: Final[dict[Kind, str]] = {
    "army": "armies",
    "armour": "armour",
    "fighter": "fighters",
    "navy": "navies",
}


def _count(count: int | None) -> str:
    return "all" if count is None else str(count)


def _units(count: int | None, kind: Special) -> str:
    return f"{_count(count)} {kind if count == 1 else PLURALS[kind]}"


def _words(*words: object) -> str:
    return " ".join(str(word) for word in words if word not in (None, ""))


class Party(Struct, frozen=True):
    """Those who attack from one territory."""

    source: str
    armies: int | None
    armour: int | None = 0
    fighters: int | None = 0

    def __str__(self) -> str:
        specials: dict[Special, int | None] = {"armour": self.armour, "fighter": self.fighters}
        parts = [_units(count, kind) for kind, count in specials.items() if count != 0]
        if self.armies != 0 or not parts:
            parts.insert(0, _count(self.armies))
        return f"{self.source} {' + '.join(parts)}"


class Limits(Struct, frozen=True):
    """What may follow an attack order. None sets no limit."""

    until: int | None = None
    rolls: int | None = None
    dice: int | None = None
    advance: int | None = None

    def __str__(self) -> str:
        limits = {name: getattr(self, name) for name in self.__struct_fields__}
        return " ".join(f"{name.upper()} {limit}" for name, limit in limits.items() if limit is not None)


class PlaceUnits(Order, frozen=True):
    territory: str
    count: int
    kind: Special

    def __str__(self) -> str:
        return f"{self.territory} {_units(self.count, self.kind)}"


class Build(Order, frozen=True):
    territory: str
    sea: str | None = None

    def __str__(self) -> str:
        return _words("BUILD", self.territory, self.sea)


class Attack(Order, frozen=True):
    party: Party
    target: str
    limits: Limits = Limits()

    def __str__(self) -> str:
        return _words(self.party, "->", self.target, str(self.limits))


class Overrun(Order, frozen=True):
    source: str
    target: str
    advance: int | None = None

    def __str__(self) -> str:
        return _words("OVERRUN", self.source, "->", self.target, str(Limits(advance=self.advance)))


class Shift(Order, frozen=True):
    """Any peaceful move between two of one's own territories."""

    source: str
    count: int | None
    target: str

    def __str__(self) -> str:
        return f"{type(self).__name__.upper()} {self.source} {_count(self.count)} -> {self.target}"


class Fortify(Shift, frozen=True):
    """Move armies over one border, once a turn."""


class Transport(Shift, frozen=True):
    """Move armies any distance, up to the turn's allowance."""


class Armour(Shift, frozen=True):
    """Move armour through one's own territories."""


class Fighter(Shift, frozen=True):
    """Move fighters over their continent and the seas."""


class Load(Order, frozen=True):
    navy: str
    count: int | None
    kind: Literal["army", "armour"] = "army"

    def __str__(self) -> str:
        return f"LOAD {self.navy} {'armour' if self.kind == 'armour' else _count(self.count)}"


class Unload(Order, frozen=True):
    navy: str

    def __str__(self) -> str:
        return f"UNLOAD {self.navy}"


class Sail(Order, frozen=True):
    """Sail a navy to `place`, a sea or a port. `sea` is the one from which to enter a port."""

    navy: str
    place: str
    sea: str | None = None

    def __str__(self) -> str:
        return _words("SAIL", self.navy, self.place, self.sea)


class Invade(Order, frozen=True):
    target: str
    navies: tuple[str, ...]
    parties: tuple[Party, ...] = ()
    limits: Limits = Limits()

    def __str__(self) -> str:
        by_land = (f"WITH {party}" for party in self.parties)
        return _words("INVADE", self.target, *self.navies, *by_land, str(self.limits))


class Engage(Order, frozen=True):
    sea: str
    player: PlayerId
    navies: tuple[str, ...]
    rolls: int | None = None
    until: int | None = None
    # A battle that is broken off cannot be taken up again. Only `former_meaning` sets this.
    is_final: bool = False

    def __str__(self) -> str:
        return _words("ENGAGE", self.sea, self.player, *self.navies, str(Limits(self.until, self.rolls)))


class Stack(Order, frozen=True):
    navy: str
    player: PlayerId

    def __str__(self) -> str:
        return f"STACK {self.navy} {self.player}"


class Unstack(Order, frozen=True):
    navy: str

    def __str__(self) -> str:
        return f"UNSTACK {self.navy}"


class StandingDice(Order, frozen=True, tag="standing-dice"):
    """How many dice defend. A count of None is `max`, and no territory means everywhere."""

    count: int | None
    territory: str | None = None

    def __str__(self) -> str:
        return _words("STANDING dice", "max" if self.count is None else self.count, self.territory)

    @property
    def subjects(self) -> tuple[str, ...]:
        return (_words("dice", self.territory),)


class StandingRetreat(Order, frozen=True, tag="standing-retreat"):
    kind: Literal["navy", "fighter"]
    retreats: bool
    territory: str | None = None
    # Where fighters go, best first. Unset, it is not stored.
    havens: tuple[str, ...] | UnsetType = UNSET

    def __str__(self) -> str:
        stance, where = "retreat" if self.retreats else "stay", ("->", *self.havens) if self.havens else ()
        return _words("STANDING", PLURALS[self.kind], stance, self.territory, *where)

    @property
    def subjects(self) -> tuple[str, ...]:
        return (_words(self.kind, self.territory),)


class StandingLosses(Order, frozen=True, tag="standing-losses"):
    """The order in which pieces are lost. Kinds that are not named fall after those that are."""

    kinds: tuple[Kind, ...]

    def __str__(self) -> str:
        return _words("STANDING losses", *(PLURALS[kind] for kind in self.kinds))

    @property
    def subjects(self) -> tuple[str, ...]:
        return ("losses",)


class Ally(Order, frozen=True):
    player: PlayerId

    def __str__(self) -> str:
        return f"ALLY {self.player}"

    @property
    def subjects(self) -> tuple[str, ...]:
        return (f"ally {self.player}",)


class Unally(Order, frozen=True):
    player: PlayerId

    def __str__(self) -> str:
        return f"UNALLY {self.player}"

    @property
    def subjects(self) -> tuple[str, ...]:
        return Ally(self.player).subjects


StandingOrder = StandingDice | StandingRetreat | StandingLosses | Ally
Timeless = StandingOrder | Unally
Deploying = Cards | Place | PlaceUnits | Build
Attacking = Attack | Overrun | Invade | Engage
Naval = Build | Load | Unload | Sail | Invade | Engage | Stack | Unstack | Ally | Unally
NamesPlayer = Engage | Stack | Ally | Unally
Moving = Fortify | Transport | Armour | Fighter
RiskOrder = Timeless | Deploying | Attacking | Naval | Moving | End | Pass | Wait | Clear


def former_meaning(order: RiskOrder) -> RiskOrder:
    """In release 1.0.0, a sea battle that ROLLS had broken off could not go on."""
    return replace(order, is_final=True) if isinstance(order, Engage) and order.rolls else order
