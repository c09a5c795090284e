"""Sides, and options that a board stores only when they are chosen."""

from pbmserv.engine import teams
from pbmserv.engine.options import CARDS, Option, number_between, read_options

PAIRS = (("ann", "bob"), ("cy", "dee"), ("eve", "fay"))


def test_a_player_without_a_team_is_a_side_by_himself():
    assert teams.side_of((), "ann") == ("ann",)
    assert teams.mates_of((), "ann") == teams.mates_of(PAIRS, None) == ()
    assert teams.sides_of((), ["bob", "ann"]) == (("bob",), ("ann",))


def test_a_side_is_whole_whoever_of_it_is_named():
    assert teams.mates_of(PAIRS, "dee") == ("cy",)
    assert teams.with_mates(PAIRS, ["bob", "eve", "fay"]) == ("ann", "bob", "eve", "fay")


def test_the_sides_take_turns():
    assert list(teams.in_turn_order(PAIRS, ())) == ["ann", "cy", "eve", "bob", "dee", "fay"]


def test_a_sparse_option_is_stored_only_if_it_is_chosen():
    declared = [CARDS, Option("moons", "-moons=N", None, "", number_between(1, 3), sparse=True)]
    assert read_options(declared, {}) == read_options(declared, {"moons": None}) == {"cards": True}
    assert read_options(declared, {"moons": "2"}) == {"cards": True, "moons": 2}
