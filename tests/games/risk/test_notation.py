import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pbmserv.engine.maps import load_map
from pbmserv.engine.orders import Cards, End, Pass, Place
from pbmserv.games.risk.notation import EXAMPLES, NOTATION
from pbmserv.games.risk.rules import orders

WORLD = load_map("world")
# Names that are also a territory, a keyword and a navy.
NAMES = {"red": "mid", "blue": "bob-2", "yellow": "max", "green": "n1"}

land, sea, player = (st.sampled_from(list(codes)) for codes in (WORLD.territories, WORLD.seas, NAMES))
count = st.integers(0, 999_999)
amount = st.none() | count
navy = st.integers(1, 999).map("n{}".format)
navies = st.lists(navy, min_size=1, max_size=5).map(tuple)
party = st.builds(orders.Party, land, amount, amount, amount)
limits = st.builds(orders.Limits, amount, amount, amount, amount)
anywhere = st.none() | land

ORDERS = [
    st.builds(Place, land, count),
    st.builds(Cards, st.tuples(land, land, st.just("jok"))),
    st.builds(orders.PlaceUnits, land, count, st.sampled_from(["armour", "fighter"])),
    st.builds(orders.Build, land, st.none() | sea),
    st.builds(orders.Attack, party, land, limits),
    st.builds(orders.Overrun, land, land, amount),
    *(st.builds(shift, land, amount, land) for shift in orders.Shift.__subclasses__()),
    st.builds(orders.Load, navy, amount) | st.builds(orders.Load, navy, st.just(1), st.just("armour")),
    st.builds(orders.Sail, navy, sea) | st.builds(orders.Sail, navy, land, st.none() | sea),
    st.builds(orders.Invade, land, navies, st.lists(party, max_size=3).map(tuple), limits),
    st.builds(orders.Engage, sea, player, navies, amount, amount, st.just(False)),
    st.builds(orders.Stack, navy, player),
    st.builds(orders.Unload, navy) | st.builds(orders.Unstack, navy),
    st.builds(orders.Ally, player) | st.builds(orders.Unally, player),
    st.builds(orders.StandingDice, amount, anywhere),
    st.builds(orders.StandingRetreat, st.sampled_from(["navy", "fighter"]), st.booleans(), anywhere),
    st.builds(
        orders.StandingRetreat,
        st.just("fighter"),
        st.just(True),
        anywhere,
        st.lists(land, min_size=1, max_size=4).map(tuple),
    ),
    st.builds(orders.StandingLosses, st.permutations(list(orders.PLURALS)).map(tuple)),
    st.sampled_from([End(), Pass()]),
]


def spelt(text):
    script = NOTATION.read(text, NAMES)
    assert not script.unreadable and not script.ignored, script
    return "; ".join(str(line.order) for line in script.lines)


@pytest.mark.parametrize("strategy", ORDERS, ids=range(len(ORDERS)))
@settings(derandomize=True, deadline=None, database=None, max_examples=30)
@given(data=st.data())
def test_a_printed_order_is_read_back(strategy, data):
    order = data.draw(strategy)
    # The log spells players by id, and reads them with no names but those.
    for names, spelling in ((NAMES, NAMES), ({colour: colour for colour in NAMES}, {})):
        assert [line.order for line in NOTATION.read(NOTATION.spell(order, spelling), names).lines] == [order]


@pytest.mark.parametrize("example", EXAMPLES)
def test_the_examples_in_refusals_are_canonical(example):
    assert spelt(example) == example


@pytest.mark.parametrize(
    ("typed", "canonical"),
    [
        ("Middle East 4 → Egypt advance 3 until 2.", "mid 4 -> egy UNTIL 2 ADVANCE 3"),
        ("4 mid to egy, rolls 1, end", "mid 4 -> egy ROLLS 1; END"),
        ("attack Egypt from mid with 4 armies", "mid 4 -> egy"),
        ("gre 1 fighter+3 armies+all armor->ice", "gre 3 + all armour + 1 fighter -> ice"),
        ("mid 4 ->\negy UNTIL 2", "mid 4 -> egy UNTIL 2"),
        ("put 1 armour in Greenland", "gre 1 armour"),
        ("gre 3 armies", "gre 3"),
        ("Fortify: 3 from mid to egy", "FORTIFY mid 3 -> egy"),
        ("build bra [sao]", "BUILD bra sao"),
        ("load N1 1 armor; sail n1 to North Atlantic", "LOAD n1 armour; SAIL n1 nao"),
        ("invade bra with n1, n2 [with ven 4]", "INVADE bra n1 n2 WITH ven 4"),
        ("engage nao BOB-2 n1 [rolls 2]", "ENGAGE nao blue n1 ROLLS 2"),
        ("engage nao yellow n1 n2 rolls 2 until 1", "ENGAGE nao yellow n1 n2 UNTIL 1 ROLLS 2"),
        (
            "engage yellow in the North Atlantic with n1 and n2 until 1 is left",
            "ENGAGE nao yellow n1 n2 UNTIL 1",
        ),
        ("Standing fighters retreat to Scandinavia", "STANDING fighters retreat -> sca"),
        ("standing fighters retreat ice to sca, gbr", "STANDING fighters retreat ice -> sca gbr"),
        ("ally with yellow", "ALLY yellow"),
        ("standing losses navies, fighters", "STANDING losses navies fighters"),
        ("End turn", "END"),
    ],
)
def test_orders_are_read_as_people_type_them(typed, canonical):
    assert spelt(typed) == canonical


@pytest.mark.parametrize(
    ("typed", "mend"),
    [
        ("mid -> egy", "how many"),
        ("mid 4 -> egy UNTL 2", "until"),
        ("mid 4 -> egy UNTIL 2 UNTIL 3", "at most once"),
        ("gre 1 + 2 -> ice", "each kind once"),
        ("gre 1 armuor", "ARMOUR"),
        ("overun mid -> egy", "OVERRUN"),
        ("LOAD n1 2 armour", "1 armour"),
        ("LOAD n1 1 fighter", "FIGHTER"),
        ("ENGAGE nao carl n1", "no player"),
        ("ENGAGE nao yellow n1 DICE 2", "only UNTIL and ROLLS"),
        ("STANDING navies retreat -> bra", "only fighters"),
        ("STANDING fighters stay ice -> sca", "only fighters that retreat"),
        ("until 2 advance 3", "same line"),
        ("n2 n3", "cannot be read"),
    ],
)
def test_a_slip_is_refused_with_its_mend(typed, mend):
    script = NOTATION.read(typed, NAMES)
    assert (script.lines, script.ignored) == ((), ())
    assert mend in script.unreadable[0].reason


@pytest.mark.parametrize(
    "chatter",
    ["Standing by for your move", "The end is near", "Build it and they will come", "Until 5 I am at work"],
)
def test_chatter_is_ignored(chatter):
    script = NOTATION.read(chatter, NAMES)
    assert (script.lines, script.unreadable, len(script.ignored)) == ((), (), 1)
