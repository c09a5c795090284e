"""Teams in the two games that have them: turns, secrets, words and bots."""

from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from benchmarks import team_bots
from pbmserv.club.boards.orders import script_of
from pbmserv.engine.dice import Dice
from pbmserv.engine.options import read_options
from pbmserv.engine.view import COLOURS, PUBLIC, Holding
from pbmserv.games import GAMES
from tests.games.risk import games as risk
from tests.games.risk.test_docs import page
from tests.games.simrisk.test_properties import PLAYERS, positions, renamed, seeded, with_sorted_hands

SIMRISK, RISK, NOW = GAMES["simrisk"], GAMES["risk"], team_bots.NOW
PAIRS = (("red", "blue"), ("yellow", "green"))
NAMES = dict(zip(COLOURS, ("ann", "bob", "cy", "dee"), strict=False))
BOARD = "mid red 6, ind red 2, egy blue 2, naf blue 5, seu yellow 5, eaf yellow 1, jap green 1"


def started(game, seats=4, teams=2, **options):
    return game.rules.start(
        seats, read_options(game.rules.options, options | {"teams": teams}), Dice("t"), NOW
    )


def marching(board=BOARD):
    holdings = {code: Holding(owner, int(count)) for code, owner, count in map(str.split, board.split(","))}
    return replace(started(SIMRISK), turn=2, phase="move", due={}, board=holdings)


def midgame(game):
    return marching() if game is SIMRISK else risk.midgame(BOARD, teams=PAIRS)


def ordered(game, state, player, text):
    script = game.notation.settle(game.notation.read(text, NAMES), lambda: game.rules.view(state, player))
    return game.rules.submit(state, player, script, Dice("t"), NOW, False)


def marched(**orders):
    state = marching()
    for player, text in orders.items():
        state = ordered(SIMRISK, state, player, text).state
    return SIMRISK.rules.close(state, Dice("t"), NOW)


def story(game, state, reader):
    blocks = game.narrator.story(game.rules.view(state, reader), NAMES)
    return " ".join(item.text for block in blocks for item in getattr(block, "items", ()))


@pytest.mark.parametrize("teams", [2, 3])
def test_the_order_of_mails_never_changes_a_turn(teams):
    state, rules, luck, joint_battles = started(SIMRISK, 6, teams), SIMRISK.rules, Dice("bots"), 0
    for _ in range(7):
        scripts = {seat: script_of(SIMRISK.bot(rules.view(state, seat), luck)) for seat in state.alive}
        ends = []
        for _ in range(3):
            after = state
            for seat in luck.shuffled(scripts):
                after = rules.submit(after, seat, scripts[seat], Dice(""), NOW, False).state
            ends.append(rules.close(after, Dice("cards"), NOW))
        assert ends[0] == ends[1] == ends[2]
        state = ends[0]
        joint_battles += sum(len(battle.forces) > 2 for battle in state.last.battles)
    assert joint_battles


@seeded
@given(positions(), st.permutations(PLAYERS), st.permutations(PLAYERS))
def test_neither_names_nor_the_order_of_sides_change_a_result(position, line_up, shuffled):
    teams, names = [line_up[:2], line_up[2:]], dict(zip(PLAYERS, shuffled, strict=True))
    expected = renamed(SIMRISK.adjudicate(position | {"teams": teams}), names)
    other = renamed(position, names) | {"teams": [list(map(names.get, side)) for side in teams[::-1]]}
    assert with_sorted_hands(SIMRISK.adjudicate(other)) == with_sorted_hands(expected)


@seeded
@given(positions())
def test_a_side_keeps_as_many_armies_as_one_player_would_in_its_place(position):
    def by_side(board):
        return Counter(
            (code, "ac"[owner in "cd"]) for code, (owner, armies) in board.items() for _ in range(armies)
        )

    merged = {
        "board": {code: ["ac"[owner in "cd"], count] for code, (owner, count) in position["board"].items()}
    }
    merged["orders"] = {
        side[0]: "".join(position["orders"].get(player, "") for player in side) for side in ("ab", "cd")
    }
    as_teams = SIMRISK.adjudicate(position | {"teams": [["a", "b"], ["c", "d"]]})
    as_two = SIMRISK.adjudicate(position | merged | {"hands": {}})
    assert by_side(as_teams["board"]) == by_side(as_two["board"])


@pytest.mark.parametrize(
    ("words", "defender", "brought", "left"),
    [
        (
            "Cy defends with 5, ann brings 3 and bob brings 4. Bob takes the territory with 2",
            ["cy", 5],
            (3, 4, 0),
            ["bob", 2],
        ),
        (
            "Ann defends with 1, bob brings 9 and cy brings 5. Ann keeps it with 5.",
            ["ann", 1],
            (0, 9, 5),
            ["ann", 5],
        ),
    ],
)
def test_the_battles_of_the_manual(words, defender, brought, left):
    assert words in page("teams")
    homes = {"ann": "naf", "bob": "seu", "cy": "mid"}
    position = {
        "phase": "move",
        "teams": [["ann", "bob"], ["cy", "dee"]],
        "board": {"egy": defender} | {home: [who, 9] for who, home in homes.items()},
        "orders": {who: f"{homes[who]} {count} -> egy" for who, count in zip(homes, brought, strict=True)},
    }
    assert SIMRISK.adjudicate(position)["board"]["egy"] == left


def test_a_joint_battle_and_a_gift_are_told_to_both_mates():
    state = marched(red="mid 3 -> seu\nmid 2 -> egy", blue="naf 4 -> seu")
    told = story(SIMRISK, state, "red")
    assert "bob's 4 (from North Africa) plus your 3 (from Middle East) against cy's 5 (defending)" in told
    assert "bob took it with 7 - 5 = 2" in told
    assert "You helped a mate to victory in Southern Europe." in told
    assert "In Egypt, you gave bob 2 armies." in told
    assert "In Egypt, ann gave you 2 armies." in story(SIMRISK, state, "blue")


def test_marching_to_a_mates_defence_is_drawn_as_no_attack():
    arrows = SIMRISK.rules.view(marched(red="mid 5 -> egy", yellow="seu 4 -> egy"), PUBLIC).arrows
    assert {arrow.player: arrow.kind for arrow in arrows} == {"red": "move", "yellow": "attack"}


def test_a_player_is_warned_before_he_gives_away_his_last_army():
    state = marching("mid red 6, egy blue 2, seu yellow 5")
    for text, is_warned in (("mid all -> egy", True), ("mid 5 -> egy", False)):
        view = SIMRISK.rules.view(ordered(SIMRISK, state, "red", text).state, "red")
        assert ("be out of the game" in str(SIMRISK.narrator.receipt(view, NAMES))) == is_warned


@pytest.mark.parametrize("game", [SIMRISK, RISK], ids=lambda game: game.name)
def test_cards_and_orders_are_shown_to_mates_who_are_still_in(game):
    text = "egy 1 -> naf" if game is SIMRISK else "STANDING dice 1"
    state = replace(ordered(game, midgame(game), "blue", text).state, hands={"blue": ("sib",)})
    shown = str(game.narrator.belongings(game.rules.view(state, "red"), NAMES))
    assert "bob has Siberia" in shown and text in shown
    bare = replace(midgame(game), hands={"blue": ("yak",)})
    without_red = {code: holding for code, holding in state.board.items() if holding.owner != "red"}
    for viewer, board in (("yellow", state.board), (PUBLIC, state.board), ("red", without_red)):
        views = [game.rules.view(replace(each, board=board), viewer) for each in (state, bare)]
        assert replace(views[0], progress=views[1].progress) == views[1]


@pytest.mark.parametrize(
    ("game", "text", "meaning"),
    [
        (SIMRISK, "send 3 from Middle East to Egypt", "mid 3 -> egy"),
        (SIMRISK, "send 3 to Egypt", "mid 3 -> egy"),
        (SIMRISK, "reinforce Egypt with 3 from Middle East", "mid 3 -> egy"),
        (RISK, "send 3 from Middle East to Egypt", "FORTIFY mid 3 -> egy"),
        (RISK, "move 3 from Middle East to Egypt", "FORTIFY mid 3 -> egy"),
        (RISK, "move 3 to Egypt", "FORTIFY mid 3 -> egy"),
        (RISK, "reinforce Egypt with 3 from Middle East", "FORTIFY mid 3 -> egy"),
    ],
)
def test_plain_english_sends_armies_to_a_mate(game, text, meaning):
    state = midgame(game)
    script = game.notation.settle(game.notation.read(text, NAMES), lambda: game.rules.view(state, "red"))
    assert ([str(line.order) for line in script.lines], script.unreadable) == ([meaning], ())


@pytest.mark.parametrize(
    ("game", "text", "mend"),
    [
        (SIMRISK, "attack Egypt with 3", "mid 3 -> egy"),
        (SIMRISK, "reinforce Egypt with 3", "mid 3 -> egy"),
        (RISK, "attack Egypt with 3", "FORTIFY mid 3 -> egy"),
    ],
)
def test_other_words_about_a_mates_land_are_refused_with_their_mend(game, text, mend):
    result = ordered(game, midgame(game), "red", text)
    assert (result.effect, [line.mends for line in result.refused]) == ("nothing", [(mend,)])


def turns_taken(state, count):
    players = []
    for _ in range(count):
        state = risk.closed(state)
        players.append(state.turn and state.turn.player)
    return players, state


def test_the_sides_of_risk_take_turns_alternately():
    assert turns_taken(started(RISK), 5)[0] == ["red", "yellow", "blue", "green", "red"]
    assert turns_taken(started(RISK, 6, 2), 6)[0] == ["red", "green", "blue", "purple", "yellow", "orange"]
    assert turns_taken(started(RISK, 6, 3), 6)[0] == ["red", "yellow", "purple", "blue", "green", "orange"]


def test_a_round_passes_over_the_fallen_and_its_limit_adds_up_the_sides():
    board = "mid blue 1, egy blue 1, naf blue 1, ala yellow 1, kam yellow 1, jap green 1, chi green 1"
    state = replace(
        risk.midgame(board, {"turns": 2}, teams=PAIRS), players=COLOURS[:4], turn=risk.Turn("green")
    )
    players, state = turns_taken(state, 4)
    assert (players, state.winners) == (["yellow", "blue", "green", None], ("yellow", "green"))


def test_a_gift_in_risk_is_told_but_not_through_the_fog():
    state = risk.closed(risk.after(midgame(RISK), "red", "FORTIFY mid 3 -> egy; END"))
    assert "In Egypt, ann gave you 3 armies." in story(RISK, state, "blue")
    assert "ann gave bob 3 armies" in story(RISK, state, "green")
    foggy = started(RISK, fog="full", transport=True)
    for territory, owner, armies in (("mid", "red", 9), ("egy", "yellow", 1)):
        foggy = RISK.rules.edit(foggy, territory, owner, armies)
    foggy = risk.closed(foggy)
    for code in ("arg", "per", "bra"):
        foggy = RISK.rules.edit(foggy, code, "blue", 1)
    orders = f"mid {foggy.turn.left}; TRANSPORT mid 2 -> arg; END"
    told = story(RISK, risk.closed(risk.after(foggy, "red", orders)), "yellow")
    assert "ann moved 2 armies out of Middle East" in told and "bob" not in told


@pytest.mark.parametrize("bot", [SIMRISK.bot, SIMRISK.search_bot], ids=["easy", "searching"])
def test_the_simrisk_bot_hands_a_mate_the_rest_of_his_continent(bot):
    state = marching("ven red 1, per red 1, bra red 1, arg blue 4, mid blue 1, jap yellow 1")
    moves = bot(SIMRISK.rules.view(state, "blue"), Dice("t"))
    assert sum(move.count for move in moves if move.source == "arg") == 4


def test_the_simrisk_bot_joins_an_attack_that_neither_could_win_alone():
    board = "wau red 7, ngu blue 7, eau yellow 8, mal red 1, sia red 1, ala green 1"
    for text, joins in (("wau 6 -> eau", True), ("PASS", False)):
        state = ordered(SIMRISK, marching(board), "red", text).state
        moves = SIMRISK.bot(SIMRISK.rules.view(state, "blue"), Dice("t"))
        assert any(getattr(move, "target", None) == "eau" for move in moves) == joins


def test_the_risk_bot_gives_armies_that_are_shut_in_to_a_mate():
    state = risk.midgame(
        "arg red 9, bra blue 1, per blue 1, ven blue 1, naf yellow 1, cam green 1", teams=PAIRS
    )
    assert list(map(str, RISK.bot(RISK.rules.view(state, "red"), Dice("t")))) == [
        "FORTIFY arg all -> bra",
        "END",
    ]


@pytest.mark.parametrize(
    ("game", "seats", "teams", "options"),
    [
        (SIMRISK, 4, 2, {"fog": "full"}),
        (SIMRISK, 6, 3, {"continents": "sole", "crossing": "pass"}),
        (RISK, 6, 2, risk.EVERYTHING),
        (RISK, 4, 2, {"navies": True, "regional": True, "fog": "light"}),
    ],
)
def test_bots_play_until_one_side_has_won_and_no_order_is_refused(game, seats, teams, options):
    state = team_bots.play(game, [game.bot] * teams, seats, "test", options)
    assert state.winners in state.teams
