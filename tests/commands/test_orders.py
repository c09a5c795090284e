"""Orders by mail: what replaces, what mends, who is ready, and the limits."""

from datetime import timedelta

import pytest

from pbmserv.engine.notation.parser import MOST_ORDERS
from pbmserv.mail.limits import MAX_MAIL_BYTES, NEW_TEXT
from tests.commands.steps import border, finish_turn, lands, news_for, position, standing, turn
from tests.harness import write_mail, write_reply

HOUR = timedelta(hours=1)


@pytest.fixture
def own(table):
    """Ann's territories, at a table where only she is not ready."""
    finish_turn(table, "bob", "carl")
    return lands(table, "ann")


def test_move_takes_orders_from_the_subject_and_the_body(table, own):
    table.command("ann", f"simrisk move 1 USER PASS {own[0]} 1, {own[1]} 2", f"{own[2]} 3")
    assert standing(table, "ann") == [f"{own[0]} 1", f"{own[1]} 2", f"{own[2]} 3"]


@pytest.mark.parametrize(
    "form", ["1 USER PASS ORDER#N", "1 USER PASS ORDER #N", "1 USER PASS #N ORDER", "1#N USER PASS ORDER"]
)
def test_move_with_a_turn_is_refused_on_any_other(table, own, form):
    subject = "simrisk move " + form.replace("ORDER", f"{own[0]} 4")
    assert table.command("ann", subject.replace("#N", "#2")).kind == "error"
    assert standing(table, "ann") == []
    table.command("ann", subject.replace("#N", "#1"))
    assert standing(table, "ann") == [f"{own[0]} 4"]


def test_good_orders_replace_and_a_mail_with_none_leaves_them_standing(table, own):
    table.order("ann", f"{own[0]} 1")
    assert "replace any" in table.order("ann", f"{own[1]} 2").words
    for body in ("", "Nice weather", f"{lands(table, 'bob')[0]} 3"):
        answer = table.order("ann", body)
        assert (answer.kind, "still stand" in answer.words) == ("error", True)
    assert standing(table, "ann") == [f"{own[1]} 2"]


def test_the_receipt_lists_what_stands_what_was_refused_and_what_was_ignored(table, own):
    receipt = table.order("ann", f"Good morning\n{own[0]} 1\n{own[1]} 99")
    refused, orders, ignored = receipt.text.split("\n== ")[1:]
    assert (f"| {own[1]} 99\n|   ^ " in refused, f"| {own[0]} 1" in orders) == (True, True)
    assert "| Good morning" in ignored


def test_a_mail_that_was_overtaken_changes_nothing(table, own):
    table.order("ann", f"{own[0]} 1")
    late = table.reply(table.latest("ann"), f"{own[1]} 21", date=table.now - HOUR)
    assert (late.kind, "written before your last orders" in late.words) == ("error", True)
    assert standing(table, "ann") == [f"{own[0]} 1"]


def test_a_date_in_the_future_counts_as_the_arrival(table, own):
    table.reply(table.latest("ann"), f"{own[0]} 1", date=table.now + 999 * HOUR)
    table.order("ann", f"{own[1]} 2")
    assert standing(table, "ann") == [f"{own[1]} 2"]


def test_wait_and_pass_alone_change_only_readiness(table, own):
    table.order("ann", f"{own[0]} 21\nWAIT")
    assert table.order("ann", "wait").kind == "receipt"
    assert (turn(table), standing(table, "ann")[0]) == (1, f"{own[0]} 21")
    table.order("ann", "pass")
    assert (turn(table), position(table).board[own[0]][1]) == (2, 22)


def test_a_seat_is_ready_only_with_every_army_placed_and_no_refusal(table, own):
    table.order("ann", f"{own[0]} 20")
    table.order("ann", f"{own[0]} 21\n{lands(table, 'bob')[0]} 1")
    assert turn(table) == 1
    assert "has now run" in table.order("ann", f"{own[0]} 21").words
    assert turn(table) == 2


def test_an_answer_to_a_receipt_with_refusals_mends(table, own):
    receipt = table.order("ann", f"{own[0]} 1\n{own[1]} 2\n{own[2]} 99")
    chatter = table.reply(receipt, "Oops")
    mended = table.reply(chatter, f"{own[1]} 5\n{own[2]} 9")
    assert sorted(standing(table, "ann")) == [f"{own[0]} 1", f"{own[1]} 5", f"{own[2]} 9"]
    table.reply(mended, f"{own[3]} 1")
    assert standing(table, "ann") == [f"{own[3]} 1"]


def test_clear_starts_afresh(table, own):
    receipt = table.order("ann", f"{own[0]} 1\n{own[2]} 99")
    table.reply(receipt, f"CLEAR\n{own[1]} 2")
    assert standing(table, "ann") == [f"{own[1]} 2"]
    assert table.order("ann", "CLEAR").kind == "receipt"
    assert standing(table, "ann") == []


def test_orders_read_after_the_deadline_count_if_the_turn_has_not_run(table, own):
    table.now += 80 * HOUR
    table.order("ann", f"{own[0]} 21")
    assert position(table).board[own[0]][1] == 22


def test_a_servers_mail_quoted_with_no_marks_gives_no_order(table, own):
    receipt = table.order("ann", f"{own[0]} 1\n{own[2]} 99")
    for mail in (table.latest("ann"), receipt):
        table.mail("ann", "", f"{own[1]} 2\n\n{mail.text}", to=table.latest("ann")["Reply-To"])
        assert standing(table, "ann") == [f"{own[1]} 2"]


def test_an_order_below_a_signature_is_not_dropped_without_a_word(table, own):
    receipt = table.mail("ann", "", f"{own[0]} 1\n-- \nAnn\n{own[1]} 2", to=table.latest("ann")["Reply-To"])
    assert f"quote or signature == {own[1]} 2" in receipt.words


def test_lines_on_two_sides_of_a_quote_are_not_joined_into_a_march(table, own):
    table.order("ann", f"{own[0]} 1\n\n> Where to?\n-> {own[1]}")
    assert standing(table, "ann") == [f"{own[0]} 1"]


def test_the_same_mail_twice_is_applied_and_answered_once(table, own):
    raw = write_reply(table.latest("ann"), f"{own[0]} 1", date=table.now)
    table.deliver(raw)
    table.order("ann", f"{own[1]} 2")
    assert (table.deliver(raw), standing(table, "ann")) == ([], [f"{own[1]} 2"])


def test_a_draw_needs_every_player_and_to_propose_is_to_accept(table):
    assert "Nobody has proposed" in table.order("ann", "ACCEPT").words
    table.order("ann", "Propose a draw")
    table.reply(news_for(table, "bob")[0], "Reject")
    table.command("ann", "simrisk move 1 USER PASS propose")
    table.command("bob", "simrisk move 1 USER PASS accept")
    assert position(table).status == "active"
    table.order("carl", "PROPOSE")
    assert position(table).status == "over"
    assert table.order("ann", "PASS").kind == "error"


def test_resigning_at_once_needs_the_boards_number(table):
    finish_turn(table)
    assert table.order("ann", "resign").subject.endswith("Do you want to resign?")
    assert '"RESIGN 1"' in table.order("ann", "RESIGN 2").words
    assert "have resigned" in table.order("ann", "RESIGN 1").words
    assert "have resigned" in table.command("bob", "simrisk move 1 USER PASS resign").words


def test_show_beside_orders_brings_the_report_too(table, own):
    table.order("ann", f"{own[0]} 1\nSHOW")
    assert sorted(mail.kind for mail in table.news) == ["receipt", "report"]


@pytest.mark.parametrize(
    ("body", "mend"),
    [
        ("LAND 0\n" * (MOST_ORDERS + 1), "at most 500"),
        ("LAND 1234567", "6 digits"),
        ("PROPOSE\n" * 21, "at most 20"),
    ],
    ids=["orders", "digits", "votes"],
)
def test_input_past_a_limit_is_refused_and_the_orders_stand(table, own, body, mend):
    table.order("ann", f"{own[0]} 1")
    answer = table.order("ann", body.replace("LAND", own[1]))
    assert (answer.kind, mend in answer.words) == ("error", True), answer
    assert standing(table, "ann") == [f"{own[0]} 1"]


def nested(levels):
    opening = "".join(
        f"Content-Type: multipart/mixed; boundary=b{n}x\r\n\r\n--b{n}x\r\n" for n in range(levels)
    )
    return f"{opening}\r\nPASS\r\n".encode()


@pytest.mark.parametrize("kind", ["25 MiB", "30 levels"])
def test_a_mail_too_large_or_too_deep_is_refused_unread(table, own, kind):
    head = write_mail("ann", to=table.latest("ann")["Reply-To"]).partition(b"Content-Type")[0]
    rest = b"\r\nPASS\r\n" + b"x" * MAX_MAIL_BYTES if "MiB" in kind else nested(31)
    answer = table.answer_to(head + rest)
    assert (answer.kind, kind in answer.words, turn(table)) == ("error", True, 1), answer


def chatter(characters):
    return ["and so the long tale goes on, verse upon verse, to its end"] * (characters // 60)


def test_a_long_mail_within_the_limit_loses_nothing(table):
    finish_turn(table)
    source, target = border(table, "ann")
    third = chatter(NEW_TEXT.most // 3 - 400)
    press = ["PRESS bob", *third[:9], "ENDPRESS"]
    table.order("ann", "\n".join([*third, f"{source} 1 -", f"> {target}", *third, *press, *third]))
    assert standing(table, "ann") == [f"{source} 1 -> {target}"]
    assert news_for(table, "bob")[0].words.count("long tale") == 9


def test_typed_text_past_the_limit_is_refused_with_the_limit(table, own):
    answer = table.order("ann", "\n".join([f"{own[0]} 1", *chatter(2 * NEW_TEXT.most)]))
    assert (answer.kind, "40,000 characters" in answer.words, standing(table, "ann")) == ("error", True, [])


@pytest.mark.parametrize(("heading", "mark"), [("", "> "), ("-----Original Message-----", ""), ("-- ", "")])
def test_a_quote_or_signature_of_any_length_is_no_reason_to_refuse(table, own, heading, mark):
    quote = [mark + line for line in chatter(3 * NEW_TEXT.most)]
    table.order("ann", "\n".join([f"{own[0]} 1", heading, *quote]))
    assert standing(table, "ann") == [f"{own[0]} 1"]
