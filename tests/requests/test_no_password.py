"""Commands without a userid and a password."""

import pytest

from pbmserv.club.accounts import members
from tests.commands.steps import lands, standing, stored_bytes

PASSED = {"Authentication-Results": "mx.example.net; dkim=pass header.d=example.org"}


def account(site, user):
    with site.server.reading() as context:
        found = members.find(context, user)
        return found.status, found.zone, found.confirmed_addresses


@pytest.fixture
def checking(table, change_settings):
    return change_settings(table, mail={"authserv_id": "mx.example.net"})


@pytest.mark.parametrize(
    ("command", "told"),
    [
        ("set zone Asia/Tokyo", "Time zone: Asia/Tokyo"),
        ("set", "Format: text"),
        ("simrisk showas 1", "You are red"),
        ("simrisk open 3 --deadline=24h", "You have opened"),
        ("simrisk limit 2", "2 boards"),
        ("junior reject", "no longer"),
        ("simrisk move 1 PASS", "That is noted"),
        ("simrisk press 1 bob carl\nHello", "went to bob and carl"),
        ("simrisk chat 1\nHello", "went to the table"),
        ("message bob carl\nHello", "went to bob and carl"),
        ("simrisk resign 1", "You have declined"),
        ("simrisk resign 1 ann", "You have declined"),
    ],
)
@pytest.mark.parametrize("way", ["in an answer", "vouched for", "after a yes"])
def test_a_command_needs_no_login(table, change_settings, way, command, told):
    subject, _, body = command.partition("\n")
    if way == "in an answer":
        answer = table.order("ann", command)
    elif way == "vouched for":
        change_settings(table, mail={"authserv_id": "mx.example.net"})
        answer = table.mail("ann", subject, body, headers=PASSED)
    else:
        question = table.mail("ann", subject, body)
        assert table.news == [question] and "YES" in question.text
        answer = table.reply(question, "Yes please")
    assert told in answer.words


def test_a_doubted_sender_is_asked_at_his_own_address_and_one_yes_will_do(checking):
    order = f"{lands(checking, 'ann')[0]} 2"
    question = checking.mail("ann", "simrisk move 1", order)
    assert standing(checking, "ann") == []
    assert checking.reply(question, "YES", sender="eve").kind == "error"
    assert checking.reply(question, "YES").kind == "receipt"
    assert standing(checking, "ann") == [order]
    assert "used already" in checking.reply(question, "YES").words


def test_orders_that_waited_for_a_yes_are_not_taken_for_a_later_turn(table):
    question = table.mail("ann", "simrisk move 1 PASS")
    for user in ("ann", "bob", "carl"):
        table.order(user, "PASS")
    assert "was for turn 1" in table.reply(question, "yes").words


@pytest.mark.parametrize(
    ("command", "done"),
    [
        ("signoff", "is closed"),
        ("add a@work.example", "A mail has gone to a@work.example"),
        ("change address a@work.example", "A mail has gone to a@work.example"),
        ("change password new-s3cret", "has its new password"),
    ],
)
def test_what_could_lose_an_account_always_asks_first(checking, command, done):
    before = account(checking, "ann")
    question = checking.reply(checking.latest("ann"), command, headers=PASSED)
    assert checking.news == [question] and "YES" in question.text
    assert b"new-s3cret" not in stored_bytes(checking)
    assert "You said no" in checking.reply(question, "No!", headers=PASSED).words
    assert account(checking, "ann") == before
    question = checking.mail("ann", command, headers=PASSED)
    assert done in checking.reply(question, "yes").words


def test_a_multiple_is_asked_about_once(club):
    question = club.mail("ann", "multiple", "set zone Asia/Tokyo\nsimrisk limit 2")
    assert club.reply(question, "yes").kind == "info"
    assert account(club, "ann")[1] == "Asia/Tokyo"


def test_an_answer_to_any_mail_of_the_server_proves_its_sender(club):
    for mail in (club.mail("ann", "list"), club.mail("ann", "hlep")):
        assert "That is set" in club.reply(mail, "set zone Asia/Tokyo").words
    assert "Boards of risk" in club.mail("ann", "risk games", to=mail["Reply-To"]).subject


def test_a_family_is_told_apart_by_the_mail_that_is_answered(club):
    club.mail("ann", "signup kid")
    own = club.news[0]
    assert "shared by ann and kid" in club.mail("ann", "set zone Asia/Tokyo").words
    club.reply(own, "set zone Asia/Tokyo")
    club.reply(club.mail("ann", "set kid format text"), "yes")
    assert [account(club, user)[1] for user in ("ann", "kid")] == ["UTC", "Asia/Tokyo"]


def test_a_script_may_still_act_for_another_from_a_members_address(table):
    table.mail("ann", f"simrisk move 1 bob bob-s3cret {lands(table, 'bob')[0]} 2")
    assert (len(standing(table, "bob")), standing(table, "ann")) == (1, [])


@pytest.mark.parametrize("subject", ["simrisk move 1 anne walrus mid 4", "simrisk press 1 walrus bob"])
def test_a_slip_in_a_login_is_not_taken_for_a_command_without_one(table, subject):
    table.mail("ann", "change password ann ann-s3cret walrus")
    answer = table.mail("ann", subject, "Hello")
    assert (answer.kind, "walrus" in answer.text, b"walrus" in stored_bytes(table)) == ("error", False, False)


def test_signup_needs_no_password_and_says_when_it_took_one(site):
    assert (
        "password" not in site.mail("rita", "signup", headers={"From": "Rita Jones <rita@example.org>"}).text
    )
    assert site.mail("eve", "set rita anything").kind == "error"
    answer = site.mail("zoe", "Signup Zoe Jones")
    assert "taken as your password" in answer.words and "Jones" not in answer.text
