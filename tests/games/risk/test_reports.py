"""What receipts and reports say."""

from pbmserv.engine.maps import load_map
from pbmserv.engine.view import PUBLIC, Navy
from pbmserv.games.risk import GAME
from pbmserv.games.risk.rules.state import Unit
from tests.games.risk.games import EVERYTHING, NAMES, after, closed, midgame, read, started
from tests.games.risk.words import text_of

WORLD = load_map("world")
BOARD = "mid red 5, ind red 1, egy blue 2, naf blue 4, per yellow 1"
ROLLS = (2, 6, 3, 5, 3, 1, 6, 1, 2)


def told(part, state, seat):
    return text_of(part(GAME.rules.view(state, seat), NAMES))


def test_a_receipt_has_every_roll_each_note_and_what_is_left():
    state = after(midgame(BOARD), "red", "mid 9 -> egy; mid 1 -> egy", ROLLS)
    assert told(GAME.narrator.receipt, state, "red").splitlines() == [
        "What your orders did",
        "- You attacked Egypt (egy) from Middle East, with 4 against bob's 2."
        " In 2 rolls you lost 1 and bob lost 2. You took it with 3.",
        "| 6 3 2 against 5 3: you lost 1, bob lost 1",
        "| 6 1 1 against 2: bob lost 1",
        "- This order was cut down:",
        "| mid 9 -> egy",
        "| (only mid 4 could go)",
        "- This order was skipped:",
        "| mid 1 -> egy",
        "| (egy is already yours, and an attack never becomes a move)",
        "Your turn goes on",
        "You now hold Middle East (1) and Egypt (3).",
        "Against you stands North Africa (4).",
        "You may still attack or fortify once. The others are waiting until you send END to finish.",
    ]


def test_the_report_shows_the_defender_his_losses_and_the_dice():
    state = closed(after(midgame(BOARD), "red", "mid 9 -> egy", ROLLS))
    defender, onlooker = told(GAME.narrator.story, state, "blue"), told(GAME.narrator.story, state, "yellow")
    assert "You lost Egypt to ann." in defender
    assert "| 6 3 2 against 5 3: ann lost 1, you lost 1" in defender
    assert "The deadline ended ann's turn. ann drew a card." in onlooker
    assert "|" not in onlooker
    assert onlooker == told(GAME.narrator.story, state, None)


def test_a_bonus_and_an_overrun_show_their_arithmetic():
    state = midgame("gre red 13, ice blue 10, jap blue 1", EVERYTHING, units={"gre": (Unit("armour", "NA"),)})
    state = after(state, "red", "gre 1 armour -> ice ROLLS 1", (5, *(5,) * 10))
    state = after(state, "red", "OVERRUN gre -> ice", (1, 4, 5, 6, 3))
    receipt = told(GAME.narrator.story, closed(state), "blue")
    assert "| 5+1 against 5 5 5 5 5 5 5 5 5 5: you lost 1" in receipt
    assert "| 5 4 1 = 10 against 6 3 = 9: ann lost 9, you lost 9" in receipt


def test_navies_are_listed_with_their_cargo_and_points():
    navies = {"n1": Navy("n1", "red", "ino", "mid"), "n2": Navy("n2", "blue", "sao")}
    state = after(midgame(BOARD, EVERYTHING, navies=navies), "blue", "ALLY ann")
    state = after(state, "red", "LOAD n1 2; SAIL n1 sao; STACK n1 bob; STANDING navies stay")
    assert told(GAME.narrator.belongings, state, "red").splitlines()[2:] == [
        "Your navies",
        "- Navy n1 is at sea in the South Atlantic (sao), carrying 2 armies, stacked with bob's fleet."
        " It has 1 point left.",
        "Other navies",
        "- bob's n2 is at sea in the South Atlantic (sao).",
        "Your navies may stack with those of bob.",
        "Your standing orders",
        "| STANDING navies stay",
    ]
    assert told(GAME.narrator.receipt, state, "blue").splitlines() == ["Your standing orders", "| ALLY ann"]


def test_the_task_says_what_there_is_to_place():
    australia = closed(closed(midgame("mal red 1, ngu red 1, wau red 1, eau red 1, sia blue 1", EVERYTHING)))
    assert [
        GAME.narrator.task(GAME.rules.view(state, "red")) for state in (started(), australia, midgame(BOARD))
    ] == [
        "Place 21 armies",
        "Place 5 armies, 1 armour and 1 fighter, then play your turn",
        "Finish your turn",
    ]


def test_a_preview_gives_the_odds_in_words():
    view = GAME.rules.preview(GAME.rules.view(midgame(BOARD), PUBLIC), read("mid 3 -> egy")).view
    assert "The chance of taking it is 65.6%." in text_of(GAME.narrator.preview(view, NAMES))


def test_the_example_meets_the_spread_in_one_line_a_continent_and_favours_the_front():
    held = ", ".join(f"{code} red 1" for code in (*WORLD.members["AS"], *WORLD.members["AU"]))
    state = closed(closed(midgame(f"{held}, egy blue 1", EVERYTHING)))
    lines = told(GAME.narrator.instructions, state, "red").splitlines()
    assert lines[2:7] == [
        "| mid 3 armour, mid 3 fighters  (from Asia)",
        "| mal 1 armour, mal 1 fighter  (from Australia)",
        "| mid 3, ura 3, sib 1  (the bonus of Asia)",
        "| mal 1, ngu 1  (the bonus of Australia)",
        "| mid 5  (more armies in Middle East)",
    ]
    assert not after(state, "red", "\n".join(line[2:] for line in lines[2:7])).turn.has_unplaced


def test_a_side_with_no_losses_lost_none():
    state = after(midgame(BOARD), "red", "mid 3 -> egy", (6, 6, 6, 1, 1))
    assert "you lost none and bob lost 2" in told(GAME.narrator.receipt, state, "red")
