"""The game's options."""

from dataclasses import replace
from typing import Final

from pbmserv.engine.fog import FOG
from pbmserv.engine.maps import GameMap, name_in
from pbmserv.engine.maps.choosing import MAP, chosen_map
from pbmserv.engine.options import CARDS, EVEN, TURNS, Option, Options, RulesError, read_switch
from pbmserv.engine.teams import TEAMS

ENHANCED: Final = ("transport", "spread", "bigdice", "overrun")


def _switch(name: str, meaning: str) -> Option:
    return Option(name, f"-{name}", False, meaning, read_switch)


OPTIONS: Final = (
    _switch("enhanced", "all four of -transport, -spread, -bigdice and -overrun"),
    _switch("transport", "TRANSPORT, between any of your territories, takes the place of FORTIFY"),
    _switch("spread", "a continent's bonus must be spread over that continent"),
    _switch("bigdice", "each side may roll a die for every army in the fight"),
    _switch("overrun", "OVERRUN, one exchange between two whole territories"),
    _switch("navies", "navies carry armies over the seas, and fight there"),
    _switch("regional", "whole continents give armour and fighters"),
    CARDS,
    EVEN,
    replace(TURNS, meaning="the game ends after N rounds: most territories wins, then most armies"),
    FOG,
    TEAMS,
    MAP,
)


def is_on(options: Options, switch: str) -> bool:
    return bool(options[switch] or (switch in ENHANCED and options["enhanced"]))


def checked_map(options: Options) -> GameMap:
    """A new game's map, if it has all that the other options need. Raises RulesError."""
    game_map = chosen_map(options)
    lacking = {} if game_map.seas else {"navies": "seas"}
    if not any(continent.spread for continent in game_map.continents.values()):
        lacking |= dict.fromkeys(("regional", "spread", "enhanced"), "the world's continents")
    for switch, needed in lacking.items():
        if options[switch]:
            mend = "write -transport -bigdice -overrun" if switch == "enhanced" else "leave it out"
            raise RulesError(
                f"-{switch} needs {needed}, which the map {name_in(game_map.name)} does not have; "
                f"{mend}, or play on the world"
            )
    return game_map
