"""What requests do beside orders, press and each other."""

from urllib.parse import unquote

import pytest

from tests.commands.steps import finish_turn, lands, news_for, position, standing, turn
from tests.harness import write_mail
from tests.requests.outcomes import facts

BULK = {"Precedence": "bulk"}


def order_of(site, user):
    return f"{lands(site, user)[0]} 2"


@pytest.mark.parametrize(
    "shape",
    [
        "{order}\nI'm away next week",
        "I'm in Tokyo now. {order}",
        "{order}, and please call me Rita",
        "HELP\n{order}",
        "{order}\nI give up",
        "AWAY whenever\n{order}",
        "can we pause?\n{order}",
        "I won't resign\n{order}",
        "I'm skiing next week, {order}",
        "We are skiing next week so {order}",
        "How do I attack?\n{order}",
    ],
)
def test_orders_beside_a_request_count(table, shape):
    order = order_of(table, "ann")
    receipt = table.order("ann", shape.format(order=order))
    assert (receipt.kind, standing(table, facts(table)["name"])) == ("receipt", [order])
    assert "refused" not in receipt.subject


def test_the_answer_to_a_request_takes_orders_and_still_mends(table):
    first, second = (f"{land} 1" for land in lands(table, "ann")[:2])
    receipt = table.order("ann", f"{first}\nxyzzy 4 -> qqq")
    manual = table.reply(table.reply(receipt, "ZONE Tokyo"), "help")
    assert "JST" in table.reply(manual, second).words
    assert standing(table, "ann") == [first, second]


def test_days_away_hold_the_turn_that_the_same_mail_opens(table):
    finish_turn(table, "bob", "carl")
    table.order("ann", "PASS\nI'm away from 6 to 10 January")
    assert "Tue 12 Jan" in table.latest("bob").words


def test_a_resignation_waits_for_a_yes_and_a_no_loses_no_order(table):
    finish_turn(table)
    question = table.order("ann", "I resign")
    assert table.reply(question, "No, I'll fight on\nPASS").kind == "receipt"
    again = table.reply(question, "hmm")
    assert facts(table)["seats"][0] is None
    assert "You have resigned" in table.reply(again, "yes").words
    assert facts(table)["seats"][0] == "resigned"


def test_i_am_back_takes_the_seat_from_the_bot_with_the_orders_beside_it(table):
    for _ in range(3):
        finish_turn(table, "bob", "carl")
        table.tick(days=3)
    notice = table.latest("ann", "notice")
    assert "I am back" in table.reply(notice, "PASS").words
    assert table.reply(notice, "Sorry all, I am back!\nPASS").kind == "receipt"
    assert facts(table)["seats"][0] is None


def test_a_new_name_is_told_to_the_table_and_takes_press(table):
    table.order("ann", "NAME Rita")
    assert "ann is now called rita" in news_for(table, "bob")[0].words
    table.order("bob", "PRESS Rita\nHello\nENDPRESS")
    assert news_for(table, "ann")[0].kind == "press"
    assert "rita" in table.export()["board"][lands(table, "rita")[0]]


def test_a_new_name_gives_no_anonymous_seat_away(club):
    club.start("ann bob", "--anonymous")
    assert "now called rita" in club.order("ann", "NAME Rita").words
    assert not news_for(club, "bob")


def test_times_follow_the_players_zone_then_the_boards_then_his_mails(club):
    club.mail("bob", "list", headers={"Date": "Mon, 4 Jan 2027 14:30:00 +0530"})
    club.start("ann bob")
    assert "14:30 UTC+05:30" in club.latest("bob").words
    club.order("ann", "ZONE UTC")
    club.start("ann bob", "--zone=Europe/Paris")
    assert "10:00 CET" in club.latest("bob").words
    assert "09:00 UTC" in club.latest("ann").words


def test_the_unsubscribe_link_of_a_report_asks_and_then_all_mail_stops(table):
    finish_turn(table)
    address, _, subject = table.latest("ann")["List-Unsubscribe"][len("<mailto:") : -1].partition("?subject=")
    robot = {"Auto-Submitted": "auto-replied"}
    question = table.mail("ann", unquote(subject), "This was sent for you.", to=address, headers=robot)
    assert "no more mail" in table.reply(question, "YES").words
    before = len(table.sent)
    table.order("bob", "PRESS all\nBye\nENDPRESS\nPROPOSE")
    table.order("carl", "ACCEPT")
    assert position(table).status == "over"
    assert [mail for mail in table.sent[before:] if mail.to == "ann@example.org"] == []


def test_an_account_is_closed_after_a_yes_also_from_a_new_mail(table):
    question = table.mail("ann", "Delete my account please")
    assert facts(table)["account"] == "active"
    assert "closed" in table.reply(question, "Yes.").words
    assert facts(table)["account"] == "closed"


def test_a_request_in_a_new_mail_that_nobody_vouches_for_waits_for_a_yes(table):
    question = table.mail("ann", "Holiday", "Hi,\nI'm away next week.\nAnn")
    assert facts(table)["away"] == ""
    table.reply(question, "yes")
    assert facts(table)["away"] == "2027-01-11 2027-01-17"


@pytest.fixture
def press(table):
    table.order("bob", "PRESS ann\nPeace?\nENDPRESS")
    return news_for(table, "ann")[0]


@pytest.mark.parametrize(
    "words",
    ["I give up", "I'm away next week", "help", "Stop sending me these", "HELP\nCarl is coming for me"],
)
def test_an_answer_to_press_stays_press(table, press, words):
    before = facts(table)
    table.reply(press, words)
    assert (facts(table), [mail.kind for mail in news_for(table, "bob")]) == (before, ["press"])


def test_a_keyword_alone_is_for_the_server_even_in_answer_to_press(table, press):
    assert "not passed on" in table.reply(press, "AWAY next week\nAnn").words
    assert facts(table)["away"] and not news_for(table, "bob")


@pytest.mark.parametrize(
    ("words", "is_passed_on"),
    [
        ("Deal! Stay out of Peru.", True),
        ("I'll be out of Peru by Friday.", True),
        ("Carl is out to get you, and his army is away from home.", True),
        ("I'm out of armies. Peru is your ticket to win, and the rest is automatic.", True),
        ("I am away until Monday.", False),
        ("Your ticket is 81.", False),
    ],
)
def test_an_answer_to_press_that_is_marked_as_bulk_goes_on_unless_it_is_an_away_note(
    table, press, words, is_passed_on
):
    table.reply(press, words, headers=BULK)
    assert bool(news_for(table, "bob")) == is_passed_on


@pytest.mark.parametrize(
    "note",
    [
        "Help desk is closed today",
        "Help desk hours have changed.\nWe are open from nine until five on every weekday, and from ten on "
        "Saturdays.",
        "List price enquiries go to sales",
        "Message received with thanks",
    ],
)
@pytest.mark.parametrize("is_answer", [True, False])
def test_an_away_note_that_begins_like_a_command_is_not_answered_for_ever(table, note, is_answer):
    mail, answers = table.latest("ann"), []
    for _ in range(8):
        raw = write_mail("ann", "Hello", note)
        answers.append(table.reply(mail, note) if is_answer else table.answer_to(raw))
        mail = answers[-1] or mail
    assert answers[-1] is None and turn(table) == 1


def test_a_note_that_begins_with_help_gets_no_manual(table):
    note = "Help desk is open"
    answers = [table.order("ann", note), table.mail("bob", note, "Thanks"), table.mail("carl", "Re: x", note)]
    assert [answer.kind for answer in answers] == ["error"] * 3
    assert "About resign" in table.mail("ann", "help with resign").subject
    assert "About password" in table.order("ann", "help change password").subject


def test_a_doubtful_unsubscribe_tells_what_it_costs_before_the_one_yes(table):
    for question in (table.mail("ann", "Stop sending me these"), table.order("ann", "How do I unsubscribe?")):
        assert "you would resign from simrisk board 1" in question.words


def test_no_to_an_invitation_is_no_resignation_from_another_board(table):
    table.order("bob", "simrisk invite ann")
    table.reply(table.latest("ann", "invitation"), "count me out")
    assert [mail.subject for mail in table.news if mail.to == "ann@example.org"] == [
        "[pbmserv] You will not play"
    ]


def test_no_mail_tells_a_person_to_type_a_login(mastered):
    mastered.command("bob", "set USER PASS broadcasts on")
    for command in (
        "help",
        "help commands",
        "help master",
        "help deadlines",
        "risk help",
        "simrisk join",
        "set x",
    ):
        mastered.mail("ann", command)
    for command in ("risk open USER PASS 3", "broadcast USER PASS", "simrisk resign 1 USER PASS"):
        mastered.command("ann", command, "Hello")
    mastered.start("ann bob", game="junior")
    assert [
        mail.subject for mail in mastered.sent if "USER PASS" in mail.words or "meg PASS" in mail.words
    ] == []
