"""What a second mail does to the first: ALSO, INSTEAD and UNDO."""

from datetime import timedelta

import pytest

from pbmserv.games.risk.rules.orders import StandingDice
from tests.commands.steps import border, finish_turn, lands, position, standing, turn


@pytest.fixture
def own(table):
    """Three of ann's territories. She has placed 3 on the first."""
    codes = lands(table, "ann")[:3]
    table.order("ann", f"{codes[0]} 3")
    return codes


def test_also_adds_and_a_second_order_for_a_territory_counts_too(table, own):
    a, b, _ = own
    receipt = table.order("ann", f"Oh, and one more: {b} 2\n{a} 1")
    assert table.export()["orders"]["ann"] == [f"{a} 3", f"{b} 2", f"{a} 1"]
    assert "both count" in receipt.words and "Withdrawn" not in receipt.words


def test_an_added_line_that_stands_already_is_refused_with_a_mend_that_works(table, own):
    a, b, _ = own
    receipt = table.order("ann", f"also {a} 3\n{b} 1")
    assert standing(table, "ann") == [f"{a} 3", f"{b} 1"]
    assert f"{a} 6 to have it once more" in receipt.words
    table.reply(receipt, f"{a} 6")
    assert standing(table, "ann") == [f"{b} 1", f"{a} 6"]
    table.order("ann", f"{a} 15")
    assert "once more" not in table.order("ann", f"also {a} 15").words


def test_the_mend_of_an_added_line_adds(table, own):
    table.reply(table.order("ann", f"also {own[0]} 99"), f"{own[0]} 2")
    assert standing(table, "ann") == [f"{own[0]} 3", f"{own[0]} 2"]


def test_an_added_march_leaves_from_before_an_earlier_all(table):
    source, target = border(table, "ann")
    table.order("ann", f"{source} 5\nPASS")
    finish_turn(table, "bob", "carl")
    table.order("ann", f"{source} all -> {target}")
    table.order("ann", f"I forgot: {source} 1 -> {target}")
    assert standing(table, "ann") == [f"{source} 1 -> {target}", f"{source} all -> {target}"]


def test_instead_replaces_even_in_answer_to_a_refusal(table, own):
    a, b, c = own
    receipt = table.reply(
        table.order("ann", f"{a} 3\n{b} 99"), f"changed my mind, here are my new orders\n{c} 1"
    )
    assert standing(table, "ann") == [f"{c} 1"]
    assert receipt.words.index(f"Withdrawn by this mail == {a} 3") < receipt.words.index("== Your orders")


def test_the_mend_of_a_wholly_refused_instead_replaces(table, own):
    receipt = table.order("ann", f"INSTEAD\n{own[1]} 99")
    assert standing(table, "ann") == [f"{own[0]} 3"]
    table.reply(receipt, f"{own[1]} 9")
    assert standing(table, "ann") == [f"{own[1]} 9"]


@pytest.mark.parametrize("text", ["INSTEAD\nPASS", "Scrap my earlier orders.", "CLEAR"])
def test_a_receipt_names_what_a_mail_with_no_orders_withdrew(table, own, text):
    assert f"Withdrawn by this mail == {own[0]} 3" in table.order("ann", text).words
    assert table.export()["orders"]["ann"] == []


def test_a_hint_is_refused_only_where_orders_are_at_stake(table, own):
    assert table.order("ann", f"Small correction:\n{own[1]} 2").kind == "error"
    assert standing(table, "ann") == [f"{own[0]} 3"]
    assert table.order("bob", f"Small correction:\n{lands(table, 'bob')[0]} 2").kind == "receipt"


def test_undo_goes_back_one_mail_and_a_second_undo_returns(table, own):
    a, b, _ = own
    table.order("ann", f"{b} 2\nPASS")
    table.order("ann", "Thanks!")
    assert table.order("ann", f"UNDO\n{b} 1").kind == "error"
    receipt = table.order("ann", "Oops, undo that")
    assert table.export()["orders"]["ann"] == [f"{a} 3"]
    assert f"Withdrawn by this mail == {b} 2" in receipt.words and "not ready" in receipt.words
    table.order("ann", "UNDO")
    assert standing(table, "ann") == [f"{b} 2"]


def test_undoing_a_first_mail_does_not_leave_the_seat_ready(table):
    finish_turn(table)
    assert "nothing to take back" in table.order("ann", "UNDO").words
    table.order("ann", "PASS")
    table.order("ann", "UNDO")
    finish_turn(table, "bob", "carl")
    assert table.export()["turn"] == 2


def test_a_late_undo_undoes_nothing(table, own):
    table.reply(table.latest("ann"), "UNDO", date=table.now - timedelta(minutes=5))
    assert standing(table, "ann") == [f"{own[0]} 3"]


def test_a_report_does_not_say_that_pass_stops_everybody(table):
    finish_turn(table)
    words = table.latest("ann").words
    assert "everybody stays" not in words and "CLEAR" in words


def test_classic_keeps_orders_in_its_opening_and_never_undoes_dice(club):
    club.start("ann bob", game="risk")
    a, b = lands(club, "ann")[:2]
    club.order("ann", f"{a} 3")
    club.order("ann", f"also {b} 2\n{StandingDice(1)}")
    assert standing(club, "ann")[:2] == [f"{a} 3", f"{b} 2"] and len(standing(club, "ann")) == 3
    club.order("ann", "UNDO")
    assert club.export()["orders"]["ann"] == [f"{a} 3"]

    finish_turn(club, "ann", "bob")
    [(user, due)] = position(club).due.items()
    source, target = border(club, user)
    assert "no orders for a later turn" in club.order(user, f"Next turn:\n{source} {due}").words
    club.order(user, f"Turn 2:\nAlso {source} {due}\n{source} 1 -> {target}")
    before = position(club)
    for text in ("UNDO", "Changed my mind: END"):
        assert "a die that has been rolled" in club.order(user, text).words
    assert (position(club).board, position(club).dice, turn(club)) == (before.board, before.dice, 2)


@pytest.mark.parametrize("mails", [["{} 0"], ["cancel {}"], ["don't put any in {}", "YES"]], ids=str)
def test_taking_one_order_back_keeps_the_others(table, own, mails):
    a, b, _ = own
    table.order("ann", f"{a} 3\n{b} 2")
    receipt = table.latest("ann")
    for text in mails:
        receipt = table.reply(receipt, text.format(a))
    assert standing(table, "ann") == [f"{b} 2"]
    assert "Ignored" not in receipt.words


def test_instead_with_a_zero_still_replaces(table, own):
    a, b, c = own
    table.order("ann", f"{a} 3\n{b} 2")
    table.order("ann", f"INSTEAD\n{a} 0\n{c} 1")
    assert standing(table, "ann") == [f"{c} 1"]


@pytest.mark.parametrize("unclear", ["put 2 on {c} instead of {b}", "Sorry, make that 2 on {c}"])
def test_a_change_of_one_order_costs_no_other(table, own, unclear):
    a, b, c = own
    table.order("ann", f"{a} 3\n{b} 2")
    refusal = table.order("ann", unclear.format(b=b, c=c))
    assert (refusal.kind, standing(table, "ann")) == ("error", [f"{a} 3", f"{b} 2"])
    table.reply(refusal, f"{b} 0\n{c} 2")
    assert standing(table, "ann") == [f"{a} 3", f"{c} 2"]


def test_make_that_below_an_order_is_only_about_that_order(table, own):
    table.order("ann", f"{own[1]} 4, no, make that 2")
    assert standing(table, "ann") == [f"{own[1]} 2"]
