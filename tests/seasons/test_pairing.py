from collections import Counter
from itertools import chain, combinations

import pytest

from pbmserv.club.seasons import pairing


def meetings(rounds):
    return Counter(pair for boards in rounds for board in boards for pair in combinations(sorted(board), 2))


@pytest.mark.parametrize("seats", range(2, 7))
def test_boards_differ_by_one_at_most(seats):
    for players in range(2, 201):
        sizes = pairing.board_sizes(players, seats)
        assert sum(sizes) == players and min(sizes) >= max(2, max(sizes) - 1)
        assert max(sizes) <= seats or (seats == 2 and sizes.count(3) == 1)


@pytest.mark.parametrize(
    ("players", "seats", "rounds"),
    [
        (9, 3, 3),
        (9, 3, 4),
        (12, 3, 4),
        (8, 2, 7),
        (16, 4, 5),
        (15, 3, 7),
        (24, 4, 5),
        (199, 4, 3),
        (200, 5, 9),
    ],
)
def test_nobody_meets_twice_where_that_can_be(players, seats, rounds):
    planned = pairing.plan(range(players), seats, rounds, [], "seed")
    assert [sorted(chain(*boards)) for boards in planned] == [list(range(players))] * rounds
    assert max(meetings(planned).values()) == 1


def test_meetings_that_cannot_be_avoided_are_spread():
    """At three boards of four, any two rounds have three pairs in common at least."""
    assert Counter(meetings(pairing.plan(range(12), 4, 3, [], "seed")).values()) == {1: 36, 2: 9}


def test_a_new_plan_minds_the_rounds_that_were_played():
    played = pairing.plan(range(20), 4, 2, [], "seed")
    later = pairing.plan([*range(2, 20), 77], 4, 2, played, "seed")
    assert max(meetings(played + later).values()) == 1


def test_people_take_turns_at_the_smaller_boards():
    planned = pairing.plan(range(29), 4, 4, [], "seed")
    small = Counter(player for boards in planned for board in boards if len(board) == 3 for player in board)
    assert len(small) == 29 and max(small.values()) == 2
