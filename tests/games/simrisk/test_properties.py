from collections import Counter
from itertools import islice

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.simrisk_baselines import WORLD, greedy_player, play, random_player
from pbmserv.engine.cards import full_pack
from pbmserv.engine.view import PUBLIC
from pbmserv.games.simrisk import GAME
from pbmserv.games.simrisk.position import adjudicate

seeded = settings(derandomize=True, deadline=None, database=None, max_examples=150)
# A corner of the map, so that random marches often meet.
CORNER = ("naf", "egy", "eaf", "mid", "seu", "con")
PLAYERS = ("a", "b", "c", "d")


@st.composite
def positions(draw):
    holdings = st.tuples(st.sampled_from(PLAYERS), st.integers(1, 5))
    board = draw(st.dictionaries(st.sampled_from(CORNER), holdings, min_size=3))
    orders = dict.fromkeys((owner for owner, _ in board.values()), "")
    for source, (owner, _) in board.items():
        targets = st.sampled_from([code for code in WORLD.borders[source] if code in CORNER])
        for count, target in draw(
            st.lists(st.tuples(st.sampled_from([1, 2, 3, "all"]), targets), max_size=3)
        ):
            orders[owner] += f"{source} {count} -> {target}\n"
    return {
        "phase": "move",
        "options": {"crossing": draw(st.sampled_from(["fight", "pass"]))},
        "board": board,
        "hands": {player: [card] for player, card in zip(orders, CORNER, strict=False)},
        "orders": orders,
    }


def renamed(data, names):
    """The same position or result, with other names and with its keys the other way round."""
    other = dict(data)
    other["board"] = {
        code: [names[owner], armies] for code, (owner, armies) in reversed(data["board"].items())
    }
    for key in data.keys() & {"hands", "orders", "refused"}:
        other[key] = {names[player]: value for player, value in reversed(data[key].items())}
    for key in data.keys() & {"earned", "out", "winners"}:
        other[key] = sorted(names[player] for player in data[key])
    return other


def with_sorted_hands(result):
    return result | {"hands": {player: sorted(hand) for player, hand in result["hands"].items()}}


@seeded
@given(positions(), st.permutations(PLAYERS))
def test_the_order_of_players_never_changes_a_result(position, shuffled):
    names = dict(zip(PLAYERS, shuffled, strict=True))
    expected = renamed(adjudicate(position), names)
    assert with_sorted_hands(adjudicate(renamed(position, names))) == with_sorted_hands(expected)


def armies_by_player(board):
    return Counter(owner for owner, armies in board.values() for _ in range(armies))


@seeded
@given(positions())
def test_movement_never_creates_armies(position):
    after = adjudicate(position)["board"]
    assert armies_by_player(after) <= armies_by_player(position["board"])
    assert all(armies > 0 for _, armies in after.values())


@seeded
@given(positions())
def test_canonical_orders_do_what_the_same_do_in_other_spelling(position):
    shouted = {player: text.upper() for player, text in position["orders"].items()}
    canonical = {player: text.strip() for player, text in position["orders"].items()}
    assert adjudicate(position | {"orders": canonical}) == adjudicate(position | {"orders": shouted})


@pytest.fixture(scope="module")
def games():
    tables = [[random_player] * 6, [greedy_player] * 3, [greedy_player, random_player]]
    return [list(islice(play(players, "properties"), 90)) for players in tables]


def test_cards_are_conserved(games):
    """A card leaves the deck only for whoever earned it, and returns only when the whole deck has gone."""
    pack, reshuffles = Counter(full_pack(WORLD)), 0
    for states in games:
        decks = []
        for state in states:
            seen = Counter([*state.discards, *(card for hand in state.hands.values() for card in hand)])
            assert seen <= pack
            decks.append(pack - seen)
        for before, after, state in zip(decks, decks[1:], states[1:], strict=False):
            earned = len(state.last.earned)
            if earned <= before.total():
                assert after <= before
                assert after.total() == before.total() - earned
            else:
                reshuffles += 1
                assert state.discards == () or state.last.falls
    assert reshuffles


def test_states_and_views_survive_their_json(games):
    for state in (state for states in games for state in states[::3] + states[-1:]):
        assert msgspec.json.decode(msgspec.json.encode(state), type=GAME.rules.state_type) == state
        for view in (GAME.rules.view(state, PUBLIC), GAME.rules.view(state, "red")):
            assert msgspec.json.decode(msgspec.json.encode(view), type=GAME.rules.view_type) == view
