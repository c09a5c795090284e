"""Orders for later turns: how they wait, when they count, and who may know of them."""

from datetime import timedelta

import pytest

from pbmserv.club.boards.match import find_match
from pbmserv.club.records import importing, record
from pbmserv.store.columns import to_json
from tests.commands.steps import border, finish_turn, lands, news_for, position, standing, turn


@pytest.fixture
def table(reused):
    def start(site):
        site.signup("meg", "dora")
        site.start("ann bob carl", "--master=meg")

    return reused.after("table with a master", start)


@pytest.fixture
def march(table):
    return "{} 1 -> {}".format(*border(table, "ann"))


def plans(site, user="ann", board=1):
    seat = next(seat for seat in position(site, board).seats if seat.name == user)
    return {plan.turn: list(plan.lines) for plan in seat.plans}


def waiting(site):
    with site.server.reading() as context:
        match = find_match(context, 1, lock=False)
        return {match.names[colour] for colour in match.progress.waiting}


@pytest.mark.parametrize(
    ("more", "is_ready", "told"),
    [
        ("PASS", True, "You are ready"),
        ("", False, "your plan had no PASS"),
        ("PASS\n{} 2", False, "1 line was refused"),
        ("PASS\n{} 1 -> nowhere", False, "a line of your plan was refused"),
    ],
)
def test_a_plan_stands_when_its_turn_opens(table, march, more, is_ready, told):
    receipt = table.order("ann", f"PASS\nNext turn:\n{march}\n{more.format(march[:3])}")
    assert f"Waiting for later turns == Turn 2: {march}" in receipt.words
    assert standing(table, "ann") == []
    finish_turn(table, "bob", "carl")
    assert (table.export()["orders"]["ann"], plans(table)) == ([march], {})
    assert ("ann" not in waiting(table)) == is_ready
    assert "as if you had just sent it" in table.latest("ann").words and told in table.latest("ann").words
    table.order("ann", "PASS")
    assert (standing(table, "ann"), waiting(table)) == ([march], {"bob", "carl"})


def test_a_board_where_all_have_planned_runs_by_itself_and_blames_nobody(table):
    for user in ("ann", "bob", "carl"):
        table.order(user, "PASS\nTurns 2-5: PASS")
    assert table.export()["turn"] == 6
    assert [mail["X-PBM-Turn"] for mail in news_for(table, "carl") if mail.kind == "report"] == list("23456")
    assert "runs at once" in news_for(table, "ann")[0].subject
    with table.server.reading() as context:
        seats = find_match(context, 1, lock=False).board.seats
        assert {(seat.seconds_used, seat.turns_missed_running) for seat in seats} == {(0, 0)}


def test_a_plan_is_not_a_missed_turn(table, march):
    table.order("ann", f"PASS\nT2: {march}")
    finish_turn(table, "bob", "carl")
    table.order("bob", "PASS")
    table.tick(days=5)
    assert "No orders came from carl for turn 2" in table.latest("ann").words


def test_a_mail_changes_only_the_turns_that_it_names(table, march):
    home = march[:3]
    table.order("ann", f"{home} 2\nTurn 2: {march}\nTurn 5: {home} 1")
    receipt = table.order("ann", f"Turn 5: {home} 3")
    assert f"Withdrawn by this mail == Turn 5: {home} 1" in receipt.words
    table.order("ann", f"Also, for turn 5: {home} 1")
    table.order("ann", f"{home} 4")
    assert (standing(table, "ann"), plans(table)) == (
        [f"{home} 4"],
        {2: [march], 5: [f"{home} 3", f"{home} 1"]},
    )
    table.order("ann", "Turn 5: CLEAR")
    assert (standing(table, "ann"), plans(table)) == ([f"{home} 4"], {2: [march]})
    assert f"Turn 2: {march}" in table.order("ann", "CLEAR").words
    assert plans(table) == {}
    table.order("ann", "UNDO")
    assert (table.export()["orders"]["ann"], plans(table)) == ([f"{home} 4"], {2: [march]})


def test_an_older_plan_does_not_replace_a_newer_one(table, march):
    table.order("ann", f"Turn 2: {march}")
    table.reply(table.latest("ann"), "Turn 2: CLEAR", date=table.now - timedelta(minutes=5))
    assert plans(table) == {2: [march]}


def test_the_mend_of_a_plan_is_never_run_now(table, march):
    home = march[:3]
    receipt = table.order("ann", f"Turn 5:\n{home} 1\nzzz 2\nTurn 6: PASS")
    assert "at most 4 turns" in receipt.words
    again = table.reply(receipt, f"{lands(table, 'ann')[-1]} 2")
    assert (again.kind, standing(table, "ann")) == ("error", [])
    table.reply(again, f"Turn 5: {lands(table, 'ann')[-1]} 2")
    assert plans(table) == {5: [f"{home} 1", f"{lands(table, 'ann')[-1]} 2"]}


@pytest.mark.parametrize("action", ["rollback", "replace ann dora", "eject ann", "terminate"])
def test_plans_are_dropped_for_good(table, march, action):
    finish_turn(table)
    table.order("ann", f"Turn 4: {march}")
    table.order("ann", "WAIT")
    assert table.command("meg", f"simrisk master 1 USER PASS {action}").kind == "info"
    if "dora" in action:
        table.order("dora", "UNDO")
    assert not any(seat.plans for seat in position(table).seats)
    assert not any("Turn 4:" in mail.text for mail in table.sent if not mail.to.startswith("ann"))


def test_a_plan_changes_nothing_that_others_see(table, march):
    def seen():
        looks = ("show 1", "history 1", "master 1 USER PASS status")
        with table.server.reading() as context:
            board = find_match(context, 1, lock=False).board
            stored = board.state, board.log_length
        answers = [table.command("meg", f"simrisk {look}").text for look in looks]
        return stored, answers, table.order("bob", "SHOW").text

    before = seen()
    table.order("ann", f"Turn 2: {march}\nPASS")
    assert seen() == before
    prediction = table.command("meg", "simrisk master 1 USER PASS predict")
    assert march not in prediction.text


def test_a_moved_game_keeps_the_plans_of_those_who_move_with_it(table, march):
    table.order("ann", f"Turn 2: {march}")
    table.order("bob", "Turn 2: PASS")
    moved = record.read_record(to_json(table.export()))
    table.server.transact(lambda context: importing.import_board(context, moved, [("ann", "ann")], None))
    assert (plans(table, board=2), plans(table, "bob", 2), turn(table, 2)) == ({2: [march]}, {}, 1)


def test_a_plan_in_answer_to_press_goes_to_nobody(table, march):
    table.order("bob", "PRESS ann\nHello\nENDPRESS")
    assert table.reply(table.latest("ann", "press"), f"Turn 2:\n{march}").kind == "error"
    assert (news_for(table, "bob"), plans(table)) == ([], {})


def test_words_that_need_the_board_are_settled_when_their_turn_opens(table):
    first, second = lands(table, "ann")[:2]
    receipt = table.order("ann", f"PASS\nTurns 2-4: PASS\nTurn 5: 1 in {first}, the rest in {second}")
    assert (receipt.kind, plans(table)[5]) == ("receipt", [f"{first} 1", f"the rest in {second}"])
    table.order("ann", "Turn 5: PASS")
    for user in ("bob", "carl"):
        table.order(user, "PASS\nTurns 2-4: PASS")
    after = table.export()
    assert (after["turn"], waiting(table)) == (5, {"bob", "carl"})
    assert after["orders"]["ann"] == [f"{first} 1", f"{second} {after['due']['ann'] - 1}"]


@pytest.mark.parametrize(
    ("text", "waits"),
    [
        ("attack Egypt with 4 and India with 2", ["attack Egypt with 4 and India with 2"]),
        ("attack Egypt with 4, bra all -> per", ["attack Egypt with 4", "bra all -> per"]),
        ("hold everywhere", ["PASS"]),
        ("cancel mid 1 -> ind", ["mid 1 -> ind"]),
    ],
)
def test_a_plan_keeps_what_its_words_mean(table, text, waits):
    table.order("ann", "Turn 2: mid 1 -> ind")
    table.order("ann", f"Turn 2:\n{text}")
    assert plans(table) == {2: waits}


def test_words_that_need_the_board_do_not_run_now_in_answer_to_a_plans_refusal(table, march):
    receipt = table.order("ann", "Turn 5: zzz 2")
    assert table.reply(receipt, f"all on {march[:3]}").kind == "error"
    assert standing(table, "ann") == []
