"""A game's `-options`, declared once for reading, help and docs."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from difflib import get_close_matches

OptionValue = bool | int | str | None
Options = Mapping[str, OptionValue]

_SWITCH_WORDS = {"on": True, "yes": True, "true": True, "off": False, "no": False, "false": False}


class RulesError(ValueError):
    """A set-up, position or edit that the rules cannot take. The text names the cause and the mend."""


@dataclass(frozen=True)
class Option:
    """One option. `read` gets its value in lower case (`true` for a bare switch), or raises ValueError."""

    name: str
    syntax: str
    default: OptionValue
    meaning: str
    read: Callable[[str], OptionValue]
    # Left out of a board's options unless it is chosen, so that records from before it came still replay.
    sparse: bool = False
    # Its syntax shows a value, but it may be given without one.
    stands_alone: bool = False
    # A value as players write it, where more than that is stored.
    show: Callable[[str], str] = str


def read_switch(text: str) -> bool:
    if text not in _SWITCH_WORDS:
        raise ValueError("write on or off")
    return _SWITCH_WORDS[text]


def one_of(*choices: str) -> Callable[[str], str]:
    def read(text: str) -> str:
        if text not in choices:
            raise ValueError(f"write {' or '.join(choices)}")
        return text

    return read


def number_between(low: int, high: int) -> Callable[[str], int]:
    def read(text: str) -> int:
        if not (text.isdecimal() and len(text) < 10 and low <= int(text) <= high):
            raise ValueError(f"write a whole number from {low} to {high}")
        return int(text)

    return read


def spell_options(declared: Sequence[Option], chosen: Options) -> list[str]:
    """Those that are not at their defaults, as in a challenge."""
    return [
        f"-{option.name}"
        + ("" if value is True else "=off" if value is False else f"={option.show(str(value))}")
        for option in declared
        if (value := chosen.get(option.name, option.default)) != option.default
    ]


def read_options(declared: Sequence[Option], given: Options, dashes: str = "-") -> dict[str, OptionValue]:
    """The declared options, each with its given value or its default."""
    by_name = {option.name: option for option in declared}
    values = {}
    for name, value in given.items():
        option = by_name.get(name.lower())
        if option is None:
            near = get_close_matches(name.lower(), by_name, n=1)
            known = " ".join(option.syntax for option in declared)
            mend = f"did you mean {by_name[near[0]].syntax}?" if near else f"the options are {known}"
            raise RulesError(f"there is no option {dashes}{name[:30]}; {mend}")
        if value is not None:
            try:
                values[option.name] = option.read(str(value).lower())
            except ValueError as error:
                raise RulesError(f"{option.syntax} cannot take that value: {error}") from error
    return with_defaults(declared, values)


def with_defaults(declared: Sequence[Option], values: Options) -> dict[str, OptionValue]:
    """The options as a board stores them."""
    return {
        option.name: value
        for option in declared
        if (value := values.get(option.name, option.default)) != option.default or not option.sparse
    }


CARDS = Option("cards", "-cards=on|off", True, "off: no cards are earned", read_switch)
EVEN = Option("even", "-even", False, "whoever moves later starts with more armies", read_switch, sparse=True)
TURNS = Option(
    "turns",
    "-turns=N",
    None,
    "the game ends after N turns: most territories wins, then most armies",
    number_between(1, 9999),
)
