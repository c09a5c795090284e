"""The rules that a table may choose."""

from msgspec import Struct, convert

from pbmserv.engine.fog import FOG
from pbmserv.engine.maps.choosing import MAP
from pbmserv.engine.options import CARDS, TURNS, Option, Options, number_between, one_of
from pbmserv.engine.teams import TEAMS

OPTIONS = (
    Option("moves", "-moves=N", 3, "movement turns between deployments, 1 to 9", number_between(1, 9)),
    CARDS,
    Option(
        "crossing",
        "-crossing=fight|pass",
        "fight",
        "pass: columns that march at each other change places without a fight",
        one_of("fight", "pass"),
    ),
    Option(
        "continents",
        "-continents=whole|sole",
        "whole",
        "sole: the only player in a continent gets its bonus, even if parts are empty",
        one_of("whole", "sole"),
    ),
    TURNS,
    FOG,
    TEAMS,
    MAP,
)


class Variant(Struct, frozen=True, omit_defaults=True):
    """The values of OPTIONS, with their types."""

    moves: int
    cards: bool
    crossing: str
    continents: str
    turns: int | None
    fog: str | None = None
    teams: int | None = None

    @property
    def sole(self) -> bool:
        return self.continents == "sole"

    def turns_to_deployment(self, turn: int) -> int:
        """How many turns are left until the next deployment turn: zero on one."""
        return (1 - turn) % (self.moves + 1)


def variant_of(options: Options) -> Variant:
    return convert(options, Variant)
