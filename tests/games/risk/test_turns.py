"""The game through the protocol that the server uses."""

import pytest

from pbmserv.engine.dice import Dice
from pbmserv.engine.options import RulesError
from pbmserv.engine.orders import Place
from pbmserv.engine.view import PUBLIC, Arrow, Holding, Navy
from pbmserv.games.risk import GAME
from pbmserv.games.risk.rules.state import Unit
from tests.games.risk.games import EVERYTHING, after, closed, midgame, read, started, submit

BOARD = "mid red 5, ind red 1, egy blue 1, jap blue 2, per yellow 1"
WIN = (6, 1, 1, 1)


def first_held(state, player):
    return next(code for code, holding in state.board.items() if holding.owner == player)


def test_all_deploy_turn_one_at_once_and_then_take_turns():
    state = started()
    home = first_held(state, "blue")
    state = after(state, "blue", f"{home} 21")
    progress = GAME.rules.progress(state)
    assert (progress.turn, progress.simultaneous, progress.waiting) == (1, True, ("red", "yellow"))
    assert state.board[home].armies == 1
    state = closed(after(state, "red", "END"))
    assert state.board[home].armies == 22
    assert [row.armies for row in GAME.rules.view(state, PUBLIC).standings] == [35, 35, 35]
    seen = []
    for _ in range(4):
        progress = GAME.rules.progress(state)
        seen.append((progress.turn, progress.phase, *progress.acting, progress.simultaneous))
        state = after(state, progress.acting[0], "PASS")
        assert GAME.rules.progress(state).waiting == ()
        state = closed(state)
    assert seen == [
        (turn, "deploy", who, False) for turn, who in enumerate(("red", "blue", "yellow", "red"), 2)
    ]


def test_turn_one_keeps_good_lines_and_can_be_mended():
    state = started(navies=True)
    home = first_held(state, "red")
    result = submit(state, "red", f"{home} 20; BUILD {home}; mid 1 -> egy; STANDING dice 1; STANDING dice 3")
    assert [(line.number, line.code) for line in result.refused] == [
        (2, "opening"),
        (3, "opening"),
        (5, "too-many-dice"),
    ]
    assert list(map(str, GAME.rules.standing_orders(result.state, "red"))) == [
        f"{home} 20",
        "STANDING dice 1",
    ]
    assert "red" in GAME.rules.progress(result.state).waiting
    mended = submit(result.state, "red", f"{home} 21", mends=True)
    assert mended.effect == "mended"
    assert "red" not in GAME.rules.progress(mended.state).waiting


def test_a_standing_order_leaves_the_placements_of_turn_one_alone():
    state = started()
    home = first_held(state, "red")
    result = submit(after(state, "red", f"{home} 21"), "red", "STANDING dice 1")
    assert result.effect == "ran"
    assert GAME.rules.standing_orders(result.state, "red")[0] == Place(home, 21)
    assert "red" not in GAME.rules.progress(result.state).waiting


SCRIPT = ["mid 3", "mid 4 -> egy UNTIL 1", "STANDING dice 1", "FORTIFY mid 1 -> ind", "END"]
TYPOS = ["mdi 3", "mid 4 -> egt", "STANDING dcie 1", "FORTFY mid 1 -> ind", "EDN"]


@pytest.mark.parametrize("wrong", range(len(SCRIPT)))
def test_a_typo_anywhere_runs_nothing(wrong):
    state, dice = midgame(BOARD, left=3), Dice("typo")
    assert submit(state, "red", "; ".join(SCRIPT), Dice("typo")).effect == "ran"
    result = submit(state, "red", "; ".join([*SCRIPT[:wrong], TYPOS[wrong], *SCRIPT[wrong + 1 :]]), dice)
    assert (result.effect, result.state, dice.counter) == ("nothing", state, 0)
    assert [line.number for line in result.refused] == [wrong + 1]


def test_a_turn_may_take_several_mails_and_each_receipt_has_its_own():
    state = after(midgame(BOARD, left=3, hands={"red": ("ala", "alb", "wus")}), "red", "mid 3")
    state = after(state, "red", "CARDS ala alb wus; ind 4")
    state = after(state, "red", "mid 7 -> egy", WIN)
    assert [type(event).__name__ for event in GAME.rules.view(state, "red").events] == ["Battle"]
    assert submit(state, "red", "mid 1").refused[0].code == "deployment-over"
    assert GAME.rules.view(submit(state, "red", "mid 1").state, "red").events == ()
    state = after(state, "red", "FORTIFY egy 2 -> mid")
    assert submit(state, "red", "egy 2 -> naf").refused[0].code == "attack-too-late"
    assert submit(after(state, "red", "END"), "red", "END").refused[0].code == "not-your-turn"
    public = GAME.rules.view(closed(after(state, "red", "END")), PUBLIC)
    assert public.arrows == (Arrow("red", "mid", "egy", 7, "attack"), Arrow("red", "egy", "mid", 2))
    assert (public.battles, public.placed) == (("egy",), {"mid": 3, "ind": 4})


@pytest.mark.parametrize(
    ("options", "dice", "cards"), [({}, WIN, 1), ({}, (1,) * 12, 0), ({"cards": False}, WIN, 0)]
)
def test_a_conquest_draws_one_card_even_at_the_deadline(options, dice, cards):
    state = closed(after(midgame(BOARD, options), "red", "mid 3 -> egy", dice))
    assert len(GAME.rules.view(state, "red").hand) == cards


def test_the_deadline_meets_the_spread_and_places_units_and_lands_cargo():
    board = "mal red 1, ngu red 1, wau red 1, eau red 1, sia blue 1"
    state = closed(closed(midgame(board, EVERYTHING)))
    assert GAME.rules.view(state, PUBLIC).due == {"red": 5}
    state = closed(after(state, "red", "ngu 1"))
    assert [state.board[code] for code in ("mal", "ngu")] == [Holding("red", 5, 1, 1), Holding("red", 2)]
    loaded = midgame(board, EVERYTHING, navies={"n1": Navy("n1", "red", "spo", "eau", armies=2)})
    assert closed(loaded).board["eau"].armies == 3


def test_a_standing_order_sent_in_mid_turn_governs_the_next_attack():
    state = midgame("ven red 9, bra blue 1", EVERYTHING, navies={"n1": Navy("n1", "blue", "sao", "bra")})
    state = after(after(state, "blue", "STANDING navies stay"), "red", "ven 1 -> bra", (1, 6, 6))
    assert state.navies["n1"].port == "bra"
    state = after(state, "blue", "STANDING navies retreat")
    assert GAME.rules.view(state, "red").events, "another's mail must not wipe his receipt"
    assert after(state, "red", "ven 1 -> bra", (1, 6)).navies["n1"].port is None


def test_only_standing_orders_and_alliances_are_timeless():
    script = read(
        "STANDING dice 1; STANDING navies stay; STANDING losses armour; ALLY bob; UNALLY bob; END; mid 1"
    )
    assert [GAME.rules.is_timeless(line.order) for line in script.lines] == [True] * 5 + [False] * 2


def test_units_and_navies_are_fresh_on_the_next_turn():
    state = midgame(
        "gre red 1, que red 1, eus red 1, jap blue 1",
        EVERYTHING,
        navies={"n1": Navy("n1", "red", "nao")},
        units={"gre": (Unit("armour", "NA"),)},
    )
    state = closed(closed(after(state, "red", "ARMOUR gre 1 -> eus; SAIL n1 npo; END")))
    state = after(state, "red", "gre 3; ARMOUR eus 1 -> gre; SAIL n1 nao")
    assert (state.board["gre"].armour, state.navies["n1"].sea) == (1, "nao")


def test_a_player_who_is_out_is_passed_over_and_the_last_one_wins():
    state = after(midgame("mid red 9, egy blue 1, naf yellow 1"), "red", "mid 8 -> egy; END", WIN)
    state = closed(state)
    assert GAME.rules.progress(state).acting == ("yellow",)
    state = after(closed(state), "red", "egy 3; egy all -> naf", (6,) * 3 + (1, 1) + (6,) * 3 + (1, 1))
    assert (GAME.rules.progress(state).waiting, GAME.rules.progress(state).winners) == ((), None)
    assert GAME.rules.progress(closed(state)).winners == ("red",)


@pytest.mark.parametrize(
    ("board", "winners"),
    [
        ("mid red 9, egy blue 1, naf blue 1", ("blue",)),
        ("mid red 9, egy blue 1", ("red",)),
        ("mid red 4, egy blue 1", ("red", "blue")),
    ],
)
def test_the_turns_option_counts_whole_rounds(board, winners):
    state = closed(midgame(board, {"turns": 2}))
    for _ in range(3):
        assert state.winners is None
        state = closed(state)
    assert (state.number, state.winners) == (5, winners)


def test_secrets_change_nobody_elses_view():
    state = midgame(BOARD, EVERYTHING, hands={"red": ("ala",)})
    other = midgame(BOARD, EVERYTHING, hands={"red": ("sib",)})
    other = after(other, "red", "STANDING dice 1 egy; ALLY cy; mid 1 -> ind (my secret plan)")
    for step in (lambda state: state, closed):
        for reader in (PUBLIC, "blue"):
            assert GAME.rules.view(step(other), reader) == GAME.rules.view(step(state), reader)
    assert GAME.rules.view(other, "yellow").hosts == ("red",)
    assert len(GAME.rules.view(other, "red").standing) == 2


def test_cards_are_traded_face_down():
    sets = (("ala", "alb", "wus"), ("ven", "arg", "gbr"))
    one, other = (
        closed(after(midgame(BOARD, left=3, hands={"red": cards}), "red", f"CARDS {' '.join(cards)}"))
        for cards in sets
    )
    assert GAME.rules.view(one, "blue") == GAME.rules.view(other, "blue")
    assert GAME.rules.view(one, "red") != GAME.rules.view(other, "red")


def test_placements_of_turn_one_are_secret():
    state = started()
    one, other = (after(state, "red", f"{first_held(state, 'red')} {count}") for count in (1, 2))
    assert GAME.rules.view(one, "blue") == GAME.rules.view(other, "blue")
    assert GAME.rules.view(one, "red") != GAME.rules.view(other, "red")


def test_a_preview_tries_each_line_for_its_holder_and_follows_conquests():
    public = GAME.rules.view(midgame(BOARD + ", naf yellow 1"), PUBLIC)
    result = GAME.rules.preview(
        public, read("mid 5; mid all -> egy; mid 1 -> jap; egy all -> naf; jap 1 -> kam; END")
    )
    assert [line.code for line in result.refused] == ["no-border"]
    assert [(arrow.player, arrow.target) for arrow in result.view.arrows] == [
        ("red", "egy"),
        ("red", "naf"),
        ("blue", "kam"),
    ]
    assert (result.view.placed, result.view.board["naf"].owner) == ({"mid": 5}, "red")


def test_a_preview_stops_at_its_limits():
    public = GAME.rules.view(midgame(BOARD), PUBLIC)
    result = GAME.rules.preview(public, read("mid 999999; sib 1; " + "mid 1 -> egy; " * 31))
    assert [line.code for line in result.refused] == ["too-many", "not-held", "too-many-battles"]


def test_an_edit_that_changes_hands_clears_units_and_ports():
    state = midgame(
        BOARD,
        EVERYTHING,
        navies={"n1": Navy("n1", "red", "ino", "ind")},
        units={"ind": (Unit("armour", "AS"),)},
    )
    assert GAME.rules.edit(state, "ind", "red", 7).units == state.units
    edited = GAME.rules.edit(state, "ind", "blue", 7)
    assert (edited.board["ind"], edited.units, edited.navies["n1"].port) == (Holding("blue", 7), {}, None)
    assert "ind" not in GAME.rules.edit(state, "ind", None, 0).board


def test_an_edit_in_turn_one_drops_placements_that_no_longer_fit():
    state = started()
    home = first_held(state, "red")
    state = GAME.rules.edit(after(state, "red", f"{home} 21"), home, "blue", 1)
    assert (GAME.rules.standing_orders(state, "red"), closed(state).number) == ((), 2)


@pytest.mark.parametrize(
    "edit", [("xyz", "red", 1), ("mid", "green", 1), ("mid", "red", -1), ("per", "red", 1)]
)
def test_an_impossible_edit_is_refused(edit):
    with pytest.raises(RulesError):
        GAME.rules.edit(midgame(BOARD), *edit)
