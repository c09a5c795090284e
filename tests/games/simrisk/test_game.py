"""Simultaneous Risk through the game protocol: mails, turns, secrets, previews and edits."""

import msgspec
import pytest
from msgspec.structs import replace

from benchmarks.simrisk_baselines import NOW
from pbmserv.engine.dice import Dice
from pbmserv.engine.options import RulesError, read_options
from pbmserv.engine.view import PUBLIC, Arrow, Holding
from pbmserv.games.simrisk import GAME
from pbmserv.games.simrisk.notation import NOTATION

BOARD = {
    "mid": Holding("red", 8),
    "naf": Holding("red", 3),
    "egy": Holding("blue", 3),
    "ala": Holding("blue", 2),
}
HANDS = {"red": ("sib", "ura", "yak", "irk"), "blue": ("jap",)}


def start(seats=2, seed="seed", **options):
    return GAME.rules.start(seats, read_options(GAME.rules.options, options), Dice(seed), NOW)


DEPLOYING = replace(start(), turn=5, board=BOARD, hands=HANDS, due={"red": 5, "blue": 3})
MARCHING = replace(DEPLOYING, turn=6, phase="move", due={})


def mail(state, text, player="red"):
    """A text that begins with `+` answers a receipt that had refused lines."""
    return GAME.rules.submit(
        state, player, NOTATION.read(text.lstrip("+"), {}), Dice("x"), NOW, text.startswith("+")
    )


def close(state):
    return GAME.rules.close(state, Dice("close"), NOW)


@pytest.mark.parametrize(("seats", "armies"), [(2, 40), (3, 35), (4, 30), (5, 25), (6, 20)])
def test_the_deal(seats, armies):
    state = start(seats)
    dealt = [row.territories for row in GAME.rules.view(state, PUBLIC).standings]
    assert sum(dealt) == 42
    assert dealt == sorted(dealt, reverse=True)
    assert dealt[0] - dealt[-1] <= 1
    assert [row.armies for row in GAME.rules.view(close(state), PUBLIC).standings] == [armies] * seats
    assert state == start(seats) != start(seats, "another seed")


@pytest.mark.parametrize("seats", [0, 1, 7])
def test_a_table_of_the_wrong_size(seats):
    with pytest.raises(RulesError, match="2 to 6"):
        start(seats)


@pytest.mark.parametrize(("moves", "deployments"), [(3, [1, 5, 9]), (1, [1, 3, 5, 7, 9]), (9, [1])])
def test_the_calendar(moves, deployments):
    states = [start(moves=moves, turns=9)]
    for _ in range(8):
        states.append(close(states[-1]))
    assert [state.turn for state in states if state.phase == "deploy" and state.due] == deployments
    assert states[-1].winners is None
    over = GAME.rules.progress(close(states[-1]))
    assert (over.turn, over.waiting, bool(over.winners)) == (9, (), True)


@pytest.mark.parametrize(
    ("state", "mails", "effect", "standing", "ready"),
    [
        (MARCHING, ["mid 4 -> egy", "naf 1 -> con"], "replaced", "naf 1 -> con", True),
        (MARCHING, ["Hello"], "nothing", "", False),
        (MARCHING, ["mid 4 -> egy", "Thanks"], "nothing", "mid 4 -> egy", True),
        (MARCHING, ["mid 4 -> egy", "mid 9 -> egy"], "nothing", "mid 4 -> egy", False),
        (MARCHING, ["mid 4 -> egy, naf 1 -> cno"], "replaced", "mid 4 -> egy", False),
        (MARCHING, ["PASS"], "readiness", "", True),
        (MARCHING, ["mid 4 -> egy", "WAIT"], "readiness", "mid 4 -> egy", False),
        (MARCHING, ["mid 4 -> egy", "mid 4 -> egt, WAIT"], "readiness", "mid 4 -> egy", False),
        (MARCHING, ["mid 4 -> egy, WAIT", "PASS"], "readiness", "mid 4 -> egy", True),
        (MARCHING, ["WAIT", "mid 4 -> egy"], "replaced", "mid 4 -> egy", True),
        (MARCHING, ["PASS, WAIT"], "readiness", "", False),
        (MARCHING, ["mid 4 -> egy", "CLEAR"], "replaced", "", True),
        (MARCHING, ["mid 4 -> egy", "CLEAR, WAIT"], "replaced", "", False),
        (MARCHING, ["mid 4 -> egy", "+naf 1 -> con, CLEAR"], "replaced", "naf 1 -> con", True),
        (
            MARCHING,
            ["mid 4 -> egy, naf 1 -> cno", "+naf 1 -> con"],
            "mended",
            "mid 4 -> egy, naf 1 -> con",
            True,
        ),
        (MARCHING, ["mid 4 -> egy, naf 1 -> cno", "+PASS"], "readiness", "mid 4 -> egy", True),
        (MARCHING, ["mid 4 -> egy, mid 4 -> egy", "+mid 6 -> egy"], "mended", "mid 6 -> egy", True),
        (MARCHING, ["mid 4 -> egy, mid 1 -> ind", "+mid 0 -> egy"], "mended", "mid 1 -> ind", True),
        (MARCHING, ["mid 4 -> egy", "+mid 9 -> egy, mid 5 -> ind"], "nothing", "mid 4 -> egy", False),
        (
            MARCHING,
            ["mid 3 -> egt, mid all -> ind", "+mid 3 -> egy"],
            "mended",
            "mid 3 -> egy, mid all -> ind",
            True,
        ),
        (MARCHING, ["mid 3 -> egt, WAIT", "+mid 3 -> egy"], "mended", "mid 3 -> egy", False),
        (DEPLOYING, ["mid 5"], "replaced", "mid 5", True),
        (DEPLOYING, ["mid 4"], "replaced", "mid 4", False),
        (DEPLOYING, ["mid 4", "PASS"], "readiness", "mid 4", True),
        (DEPLOYING, ["mid 4, PASS", "mid 3"], "replaced", "mid 3", False),
        (DEPLOYING, ["mid 5, CARDS sib ura yak"], "replaced", "mid 5, CARDS sib ura yak", False),
        (DEPLOYING, ["mid 4, naf 2", "+naf 2, mid 3"], "mended", "naf 2, mid 3", True),
        (
            DEPLOYING,
            ["CARDS sib ura yak, mid 15", "+CARDS sib yak irk"],
            "mended",
            "mid 15, CARDS sib yak irk",
            True,
        ),
    ],
    ids=lambda value: "" if isinstance(value, msgspec.Struct) else str(value),
)
def test_what_each_mail_does_to_kept_orders(state, mails, effect, standing, ready):
    for text in mails:
        submitted = mail(state, text)
        state = submitted.state
    assert submitted.effect == effect
    assert ", ".join(map(str, GAME.rules.standing_orders(state, "red"))) == standing
    assert ("red" not in GAME.rules.progress(state).waiting) == ready


def test_a_mend_that_makes_a_kept_order_illegal_says_so():
    state = replace(DEPLOYING, hands={"red": ("sib", "ura", "yak", "ala", "alb")})
    submitted = mail(mail(state, "CARDS sib ura yak, mid 15").state, "+CARDS sib ala alb")
    assert [(line.text, line.code) for line in submitted.refused] == [("mid 15", "too-many")]
    assert list(map(str, GAME.rules.standing_orders(submitted.state, "red"))) == ["CARDS sib ala alb"]


def test_refusals_come_in_line_order():
    refused = mail(MARCHING, "mid 1 -> naf\nmid 1 -> egt\nala 1 -> kam\nmid 1").refused
    assert [line.code for line in refused] == ["no-border", "no-territory", "not-held", "wrong-phase"]
    assert "mid borders seu ukr egy eaf afg ind" in refused[0].reason


@pytest.mark.parametrize("reader", ["blue", None])
@pytest.mark.parametrize(
    ("state", "text"), [(MARCHING, "mid 4 -> egy"), (DEPLOYING, "CARDS sib ura yak, mid 15")]
)
def test_kept_orders_change_only_who_is_waited_for(state, text, reader):
    before, after = GAME.rules.view(state, reader), GAME.rules.view(mail(state, text).state, reader)
    assert after == replace(before, progress=replace(before.progress, waiting=("blue",)))


@pytest.mark.parametrize("reader", ["blue", None])
def test_no_view_tells_which_cards_another_holds_trades_or_draws(reader):
    def views(hand, seed):
        state = replace(DEPLOYING, hands=HANDS | {"red": hand})
        traded = close(mail(state, f"CARDS {' '.join(hand[:3])}, mid 15").state)
        drawn = GAME.rules.close(mail(traded, "mid all -> egy").state, Dice(seed), NOW)
        assert len(GAME.rules.view(drawn, "red").new_cards) == 1
        return [GAME.rules.view(each, reader) for each in (state, traded, drawn)]

    assert views(("sib", "ura", "yak", "irk"), "one") == views(("gre", "nwt", "jok", "que"), "two")


def test_a_view_draws_the_last_turn():
    view = GAME.rules.view(close(mail(MARCHING, "mid 4 -> egy, naf 1 -> con").state), PUBLIC)
    assert view.arrows == (Arrow("red", "naf", "con", 1), Arrow("red", "mid", "egy", 4, "attack"))
    assert view.battles == ("egy",)
    assert GAME.rules.view(close(mail(DEPLOYING, "mid 5").state), PUBLIC).placed == {"mid": 5, "egy": 3}


def preview(state, text):
    return GAME.rules.preview(GAME.rules.view(state, PUBLIC), NOTATION.read(text, {}))


def test_a_preview_moves_for_whoever_holds_the_territory():
    previewed = preview(MARCHING, "mid 6 -> egy\negy 2 -> mid\ncon 1 -> naf\nnaf 9 -> egy\nWAIT")
    assert (previewed.view.board["egy"], previewed.view.board["mid"]) == (
        Holding("red", 3),
        Holding("red", 2),
    )
    assert [line.number for line in previewed.refused] == [3, 4]
    assert previewed.view.progress == GAME.rules.progress(MARCHING)


def test_a_preview_takes_cards_on_trust_and_places_nothing_itself():
    previewed = preview(DEPLOYING, "CARDS ala nwt gre\nmid 12\nnaf 4")
    assert previewed.view.placed == {"mid": 12}
    assert [line.number for line in previewed.refused] == [3]
    assert [line.code for line in preview(DEPLOYING, "CARDS ala nwt gre").refused] == ["whose-cards"]


def test_an_edit_drops_the_orders_that_it_makes_illegal():
    state = GAME.rules.edit(mail(MARCHING, "mid 4 -> egy, naf 1 -> con").state, "mid", "blue", 2)
    assert state.board["mid"] == Holding("blue", 2)
    assert list(map(str, GAME.rules.standing_orders(state, "red"))) == ["naf 1 -> con"]
    assert "red" in GAME.rules.progress(state).waiting
    assert "mid" not in GAME.rules.edit(state, "mid", None, 0).board


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        (("egt", "red", 1), "no territory"),
        (("mid", "green", 1), "still in the game"),
        (("mid", "red", -1), "from 0"),
        (("egy", "red", 1), "last territory"),
    ],
)
def test_an_edit_that_cannot_be_made(edit, cause):
    with pytest.raises(RulesError, match=cause):
        GAME.rules.edit(GAME.rules.edit(MARCHING, "ala", None, 0), *edit)
