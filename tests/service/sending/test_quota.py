"""The relay's quota: boards' reports are kept back, and the least needed mail waits or is shed."""

from datetime import timedelta

import pytest

from pbmserv.club import budget, post
from pbmserv.club.accounts import members
from pbmserv.club.payer import Payer
from pbmserv.notices import note
from tests.commands.steps import position
from tests.harness import START, write_reply
from tests.service.live import kinds


def two_boards(site):
    site.start("ann bob carl")
    site.start("dan bot")
    site.tick(hours=25)


@pytest.fixture
def with_quota(reused, change_settings):
    """Board 1 and a solo board 2, on a day when nothing has been sent."""
    site = reused.after("two boards", two_boards)
    site.now, site.sent_before = START + timedelta(hours=25), len(site.sent)
    return lambda **relay: change_settings(site, relay=relay, limits={"mails_per_hour": 24})


def sent_today(site):
    return len(site.sent) - site.sent_before


def play_turn(site):
    """Returns the kinds of all that the turn brought."""
    before = len(site.sent)
    for user in ("ann", "bob", "carl"):
        site.order(user, "PASS", board=1)
    return sorted(mail.kind for mail in site.sent[before:])


def test_refusals_that_wait_for_a_players_share_hold_no_deadline(with_quota):
    site = with_quota(per_day=40)
    report = site.latest("ann", board=1)
    for number in range(22):
        site.deliver(write_reply(report, f"egt {number + 1}", date=site.now))
    assert sent_today(site) < 22
    site.tick(hours=47)
    assert site.export(1)["turn"] == 2


def forged_lists(site, number):
    site.mail(("ann", "bob", "carl", "dan")[number % 4], "list")


def strangers(site, number):
    site.mail(
        f"eve{number}", ("list", f"signup u{number} pw", f"signup u{number} pw x{number}@x.test")[number % 3]
    )


def own_commands(site, number):
    site.command("dan", "set USER PASS")


def own_turns(site, number):
    site.command("dan", "simrisk move 2 USER PASS pass")


@pytest.mark.parametrize("flood", [forged_lists, strangers, own_commands, own_turns])
def test_no_flood_stops_another_board_or_its_receipts(with_quota, flood):
    site = with_quota(per_day=36)
    for number in range(14):
        flood(site, number)
    assert sent_today(site) <= 13
    assert play_turn(site) == ["receipt"] * 3 + ["report"] * 3


def test_reports_still_leave_when_members_have_spent_all_that_is_spare(with_quota):
    site = with_quota(per_day=16)
    for user in ("ann", "bob", "carl", "dan") * 3:
        site.command(user, "set USER PASS")
    assert sent_today(site) == 8
    assert play_turn(site).count("report") == 3


def test_a_report_that_waits_for_the_days_quota_moves_its_deadline(with_quota):
    site = with_quota(per_day=2)
    assert play_turn(site).count("report") < 3
    assert site.tick(hours=23) == []
    assert {mail.kind for mail in site.tick(hours=1)} == {"report"}
    assert position(site).deadline == site.now + timedelta(days=3)


def test_the_minutes_quota_holds_and_reports_leave_first(with_quota):
    site = with_quota(per_minute=4)
    for _ in range(8):
        site.command("dan", "set USER PASS")
    assert play_turn(site) == site.tick(seconds=59) == []
    assert [mail.kind for mail in site.tick(seconds=1)].count("report") == 3
    assert [len(site.tick(minutes=1)) for _ in range(3)] == [4, 2, 0]


def test_a_newcomer_does_not_wait_behind_spam_and_its_answers_are_shed(with_quota, change_settings):
    site = change_settings(with_quota(per_day=30), signup="confirm")
    for number in range(15):
        site.mail(f"spammer{number}", "help")
    assert sent_today(site) == 3
    assert "confirm" in site.mail("new", "signup new pw").subject
    assert site.mail("curious", "list") is None
    assert ("curious", "info") in kinds(site.tick(days=1))
    spam = [sum("spammer" in mail.to for mail in site.tick(days=1)) for _ in range(3)]
    assert spam == [3, 3, 0]


def test_nor_behind_the_welcomes_that_spam_gets(with_quota, change_settings):
    site = change_settings(with_quota(per_day=30), signup="confirm")
    for number in range(5):
        site.mail(f"spammer{number}", "Cheap watches")
    assert sent_today(site) == 3
    assert "confirm" in site.mail("new", "signup new pw").subject


def test_a_member_may_have_many_outsiders_asked_slowly_until_it_is_too_late(with_quota):
    site = with_quota(per_day=80)

    def invite(context):
        context.payer = Payer("ann@example.org", "proved", True, members.find(context, "ann"))
        invitation = post.OutgoingMail(note("Come and play"), expires_at=context.now + timedelta(days=3))
        with budget.action(context):
            for number in range(35):
                post.post_to(context, f"guest{number}@x.test", invitation)

    site.server.transact(invite)
    asked = [sum("guest" in mail.to for mail in site.tick(days=days)) for days in (0, 1, 1, 1)]
    assert asked == [10, 10, 10, 0]
