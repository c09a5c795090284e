"""Mail that is refused or bounces: a player is blamed only if the cause names his address or mailbox."""

import re
from datetime import timedelta

import pytest
from sqlalchemy import select

from pbmserv.club.boards.match import find_match
from pbmserv.service import health
from pbmserv.store.tables import OutboxMail
from tests.commands.steps import position
from tests.harness import START
from tests.service.bouncing import bounce_of, gmails_limit
from tests.service.live import kinds

TURN = timedelta(days=3)
BLOCKED = "550 5.7.708 Access denied, traffic not accepted from this IP"
PLAYERS = ("ann", "bob", "carl")


def mails_to(site, user, count):
    return [site.mail(user, "list") for _ in range(count)]


def bounce_all(site, mails):
    """Returns what is sent again at once."""
    return [again for mail in list(mails) for again in site.deliver(bounce_of(mail, answer=BLOCKED))]


def reports(mails):
    return [mail for mail in mails if mail.kind == "report"]


def kept_words(site):
    with site.server.reading() as context:
        return sorted(context.session.scalars(select(OutboxMail.kind).where(OutboxMail.dispatch != "")))


def test_a_bouncing_address_is_suspended_until_it_is_heard_from(table):
    first, second, third = mails_to(table, "bob", 3)
    assert table.deliver(bounce_of(first)) == table.deliver(bounce_of(second)) == []
    assert kinds(table.deliver(bounce_of(third))) == [("ann", "notice"), ("carl", "notice")]
    assert "Mail to bob is bouncing" in table.news[0].subject
    assert kinds(table.tick(days=3)) == [("ann", "report"), ("carl", "report")]

    current = table.order("bob", "show")
    assert (current.kind, current["X-PBM-Turn"]) == ("report", "2")
    assert ("bob", "report") in kinds(table.tick(days=3))


def test_repeated_delayed_and_invented_bounces_change_nothing(table):
    mails, report = mails_to(table, "bob", 3), table.latest("bob")
    real = [*map(bounce_of, mails), bounce_of(report, answer=BLOCKED)]
    invented = [re.sub(rb"pb\w{24}", b"pb" + b"a" * 24, raw) for raw in real]
    delayed = [bounce_of(mail, answer=BLOCKED, action="delayed") for mail in (*mails, report)]
    own_work = bounce_of(report, answer=BLOCKED).replace(b"MAILER-DAEMON", b"bob")
    for raw in (*[bounce_of(*mails)] * 3, *delayed, *invented, own_work):
        assert table.deliver(raw) == []
    assert health.problems(table.server) == {}
    assert ("bob", "report") in kinds(table.tick(days=3))


def test_an_answer_between_bounces_starts_the_count_again(table):
    for _ in range(2):
        for mail in mails_to(table, "bob", 2):
            assert table.deliver(bounce_of(mail)) == []
    assert ("bob", "report") in kinds(table.tick(days=3))


def test_a_bounce_that_names_more_mails_than_a_query_holds_is_dealt_with(table):
    parts = (" ".join(f"<{part}.{number}@x>" for number in range(2000)) for part in range(140))
    raw = bounce_of(table.latest("bob")).replace(
        b"--b--", "".join(f"--b\nMessage-ID: {ids}\n\n" for ids in parts).encode() + b"--b--"
    )
    assert table.deliver(raw) == []
    assert table.outcome.fate == "screened (delivery report)"


def through_ses(mail):
    return bounce_of(mail, answer=BLOCKED).replace(mail["Message-ID"].encode(), b"<0100@email.amazonses.com>")


@pytest.mark.parametrize("returned", [gmails_limit, through_ses])
def test_a_report_that_bounces_for_our_fault_is_sent_again_once_with_a_later_deadline(table, returned):
    bounce = returned(table.latest("bob"))
    table.tick(days=1)
    (again,) = table.deliver(bounce)
    assert (again.to, again.kind, "Fri 8 Jan 2027, 09:00" in again.words) == (
        "bob@example.org",
        "report",
        True,
    )
    assert table.deliver(bounce) == []
    assert position(table).deadline == table.now + TURN
    assert set(health.problems(table.server)) == {"refused"}
    assert table.reply(again, "PASS").kind == "receipt"
    table.tick(days=1)
    assert health.problems(table.server) == {}


def test_press_is_sent_again_and_then_its_words_are_forgotten(table):
    table.order("ann", "PRESS bob\nMeet me in Peru\nENDPRESS")
    (again,) = bounce_all(table, [table.latest("bob", "press")])
    assert "Meet me in Peru" in again.words
    table.reply(again, "Gladly")
    assert "Gladly" in table.latest("ann", "press").words
    table.tick(hours=13)
    table.tick(days=1)
    assert kept_words(table) == ["report"] * 3


def test_a_blocked_account_costs_no_turn_and_in_the_end_pauses_the_board(table):
    sent = [table.latest(user) for user in PLAYERS]
    for days in (0, 1, 2, 5, 10, 10, 1):
        sent = reports(bounce_all(table, sent) + table.tick(days=days))
        assert (len(sent), position(table).turn, position(table).status) == (3, 1, "active")
    assert reports(bounce_all(table, sent) + table.tick(days=1)) == []
    assert (position(table).turn, position(table).status) == (1, "paused")
    assert set(health.problems(table.server)) == {"failed"}


def test_copies_come_ever_more_slowly(table):
    (copy,) = bounce_all(table, [table.latest("bob")])
    for minutes in (3, 15, 63):
        assert bounce_all(table, [copy]) == table.tick(minutes=minutes - 1) == []
        (copy,) = table.tick(minutes=1)


def test_one_players_bounces_hold_a_turn_for_some_days_and_never_cost_him_his_seat(table):
    for user in ("ann", "carl"):
        table.order(user, "PASS")
    sent = [table.latest("bob")]
    for _ in range(5):
        sent = bounce_all(table, sent) or table.tick(days=1)
    assert bounce_all(table, sent) == []
    sent = bounce_all(table, table.tick(days=1))
    assert kinds(sent) == [("ann", "notice"), ("carl", "notice")]
    table.tick(days=3)
    assert position(table).turn == 2
    with table.server.reading() as context:
        assert [seat.turns_missed_running for seat in find_match(context, 1).board.seats] == [0, 0, 0]


def test_bounces_just_before_each_deadline_cannot_hold_it_for_ever(table):
    sent = [table.latest("bob")]
    for _ in range(3):
        table.tick(days=2, hours=23)
        sent = reports(bounce_all(table, sent) + table.tick(minutes=3))
    table.tick(hours=1)
    assert position(table).turn == 2


def test_a_player_who_has_played_cannot_move_the_deadline_by_a_bounce(table):
    report = table.latest("bob")
    table.order("bob", "PASS")
    table.tick(days=1)
    bounce_all(table, [report])
    assert position(table).deadline == START + TURN


def test_a_report_of_a_turn_that_has_run_is_not_sent_again(table):
    report = table.latest("bob")
    for user in PLAYERS:
        table.order(user, "PASS")
    assert bounce_all(table, [report]) == []


def test_a_refusal_that_is_ours_holds_the_deadline_and_is_told(make_live, smtp_sink):
    answer = "554 5.7.99 A cause that nobody has heard of"
    site = make_live(operator="op@example.org")
    site.start()
    for user in ("ann", "bob", "op"):
        smtp_sink.refuse(f"{user}@example.org", answer, at="DATA")
    assert site.tick(days=3) == site.tick(days=5) == site.tick(days=5) == []
    assert answer in site.trouble
    assert "refused" in health.problems(site.server)
    assert answer in site.run("check").out

    smtp_sink.accept_all()
    assert {("ann", "report"), ("bob", "report"), ("op", "notice")} == set(kinds(site.tick(hours=1)))
    assert answer in site.latest("op", "notice").words
    assert (position(site).turn, position(site).deadline) == (2, site.now + TURN)
    assert health.problems(site.server) == {}


def test_a_report_that_cannot_be_written_holds_its_turn_for_as_long_as_that_lasts(table, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr("pbmserv.service.rendering.Renderer.raw", lambda *_: 1 / 0)
        for days in (3, 4, 40):
            assert table.tick(days=days) == []
    assert [mail["X-PBM-Turn"] for mail in reports(table.tick(hours=1))] == ["2"] * 3
    assert reports(table.tick(hours=71)) == []
    assert reports(table.tick(hours=1))
