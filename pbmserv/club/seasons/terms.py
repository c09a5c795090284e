"""The settings that a season has besides those of its boards."""

import msgspec
from msgspec import Struct

from pbmserv.club.boards import dealing
from pbmserv.club.context import Context, PlayError
from pbmserv.engine.options import TURNS, Option, OptionValue, number_between, read_switch
from pbmserv.engine.teams import TEAMS
from pbmserv.games import GAMES
from pbmserv.prose.words import counted
from pbmserv.store.tables import Offer

MOST_ENTRANTS = 200
TOO_MANY = f"A season has room for {MOST_ENTRANTS} people, reserves included."
MOST_ROUNDS = 20
USUAL_TURNS = 20
# These give a seat by the order in which players are named, and a season draws its seats.
_NOT_FOR_SEASONS = (TEAMS.name, "colours")


class Format(Struct, frozen=True):
    """It is stored among the terms of the season's offer."""

    rounds: int = 3
    seats: int = 4
    swiss: bool = False
    final: bool = False

    def in_words(self) -> list[str]:
        seating = "seated by standing" if self.swiss else "with new opponents as far as can be"
        return [
            f"{counted(self.rounds, 'round')} at boards of up to {self.seats}, {seating}",
            *[f"then a final of the best {self.seats}"] * self.final,
        ]

    def is_final(self, number: int) -> bool:
        return number > self.rounds

    def name_of_round(self, number: int) -> str:
        return "the final" if self.is_final(number) else f"round {number} of {self.rounds}"


SEASON_SETTINGS = (
    Option(
        "rounds", "--rounds=3", 3, f"how many rounds, up to {MOST_ROUNDS}", number_between(1, MOST_ROUNDS)
    ),
    Option(
        "seats",
        "--seats=4",
        4,
        "the most players at a board",
        number_between(dealing.FEWEST_SEATS, dealing.MOST_SEATS),
    ),
    Option("swiss", "--swiss", False, "seat players by their standing", read_switch),
    Option("final", "--final", False, "after the rounds, play one more board of the leaders", read_switch),
)


def format_of(offer: Offer) -> Format:
    return msgspec.convert(offer.terms, Format)


def usual_terms(game: str) -> dict[str, OptionValue]:
    """A game that has no option for a turn limit ends by a clock of its own."""
    has_limit = any(option.name == TURNS.name for option in GAMES[game].rules.options)
    return {TURNS.name: USUAL_TURNS} if has_limit else {}


def require_playable(context: Context, offer: Offer) -> None:
    """Raise PlayError unless a board could be dealt for however many are left in some round."""
    if name := next((name for name in _NOT_FOR_SEASONS if offer.terms.get(name)), None):
        raise PlayError(f"A season draws its seats, and ranks single players, so it cannot have -{name}.")
    for seats in range(dealing.FEWEST_SEATS, max(format_of(offer).seats, 3) + 1):
        dealing.try_out(context, GAMES[offer.game], seats, offer.terms)
