"""A relay that is down, slow or puts mail off: what leaves, and what waiting does to a deadline."""

import re
from datetime import datetime, timedelta

import pytest

from pbmserv.prose.words import local_time
from pbmserv.service import health, mailer
from tests.harness import START, password_of, write_mail
from tests.servers.proxy import Proxy
from tests.service.live import kinds

BOB = "bob@example.org"
DAY, TURN = timedelta(days=1), timedelta(days=3)


def deadline(site, board=1):
    return datetime.fromisoformat(site.export(board)["deadline"])


def run_turn(site):
    for order in [site.write_order(user) for user in ("ann", "bob")]:
        site.deliver(order)


def stay_down(live, smtp_sink, days):
    """Returns what leaves once the relay is back."""
    for _ in range(days):
        assert live.tick(days=1) == []
    smtp_sink.start()
    return live.tick()


def as_master(live, board, action):
    live.deliver(
        write_mail("ann", f"simrisk master {board} ann {password_of('ann')} {action}", date=live.now)
    )


def test_the_wait_for_the_relay_is_added_and_the_late_report_shows_it(live, smtp_sink):
    smtp_sink.stop()
    run_turn(live)
    for _ in range(5):
        assert live.tick(days=2) == []
    assert live.export()["turn"] == 2
    smtp_sink.start()
    news = live.tick(hours=1)
    assert [(mail.to[:3], mail.kind) for mail in news] == [
        ("ann", "report"),
        ("bob", "receipt"),
        ("bob", "report"),
        ("ann", "receipt"),
    ]
    assert deadline(live) == live.now + TURN
    assert "by Sun 17 Jan 2027, 10:00 UTC" in live.latest("bob").words
    assert kinds(live.tick(days=3, minutes=-1)) == [("ann", "reminder"), ("bob", "reminder")]
    assert kinds(live.tick(minutes=1)) == [("ann", "report"), ("bob", "report")]


def test_a_report_that_no_process_tried_to_send_holds_its_deadline_too(live, smtp_sink):
    smtp_sink.stop()
    run_turn(live)
    smtp_sink.start()
    assert len(live.cron(days=9)) == 4
    assert (live.export()["turn"], deadline(live)) == (2, live.now + TURN)


def test_one_recipients_trouble_adds_a_day_at_most(live, smtp_sink):
    smtp_sink.refuse(BOB, "452 4.2.2 Mailbox full")
    run_turn(live)
    for _ in range(7):
        live.tick(hours=12)
    assert (live.export()["turn"], deadline(live)) == (2, START + TURN + timedelta(days=1))
    assert kinds(live.tick(hours=12)) == [("ann", "report")]


def test_a_recipients_trouble_that_names_no_cause_blocks_nobody(live, smtp_sink):
    second = live.start("bob cat")
    smtp_sink.refuse(BOB, "450 4.7.1 Try this destination later")
    assert kinds(live.tick(days=3)) == [("ann", "report"), ("cat", "report")]
    assert live.mail("ann", "help").kind == "info"
    live.tick(days=2)
    assert deadline(live, second) == START + 2 * TURN + timedelta(days=1)


def test_a_recipient_who_is_put_off_for_days_is_given_up(live, smtp_sink):
    smtp_sink.refuse(BOB, "452 4.2.2 Mailbox full")
    live.mail("bob", "help")
    live.mail("ann", "help")
    (waiting,) = live.queued()
    live.tick(days=3)
    assert waiting.id in [mail.id for mail in live.queued()]
    live.tick(days=2)
    assert waiting.id not in [mail.id for mail in live.queued()]


def test_a_relay_that_puts_off_everybody_holds_the_deadline_in_full(live, smtp_sink):
    live.deliver(live.write_order("ann"))
    for address in (BOB, "ann@example.org"):
        smtp_sink.refuse(address, "451 4.3.0 Local error in processing", at="DATA")
    live.deliver(live.write_order("bob"))
    for _ in range(6):
        assert live.tick(days=1) == []
    smtp_sink.accept_all()
    assert kinds(live.tick(hours=1)) == [("ann", "report"), ("bob", "receipt"), ("bob", "report")]
    assert (live.export()["turn"], deadline(live)) == (2, live.now + TURN)


@pytest.mark.parametrize(("actions", "left"), [(["pause", "resume"], TURN), (["deadline -2d"], DAY)])
def test_a_masters_notice_of_the_deadline_holds_it_until_it_has_left(live, smtp_sink, actions, left):
    board = live.start("ann bob", "--master=ann --unrated")
    smtp_sink.stop()
    for action in actions:
        as_master(live, board, action)
    late = [mail for mail in stay_down(live, smtp_sink, 4) if mail["X-PBM-Board"] == str(board)]
    told = [mail.subject for mail in late if mail.to == BOB]
    assert len(told) == len(actions) and "paused" not in told[-1]
    assert (live.export(board)["turn"], deadline(live, board)) == (1, live.now + left)
    news = f"the deadline for turn 1 is now {local_time(live.now + left, 'UTC')}"
    assert len(late) > len(told) and all(news in mail.words for mail in late)


def test_a_late_receipt_tells_the_deadline_only_if_that_has_moved(live, smtp_sink):
    smtp_sink.stop()
    live.deliver(live.write_order("ann"))
    live.tick(hours=5)
    smtp_sink.start()
    (receipt,) = live.tick()
    assert "delayed" not in receipt.words and deadline(live) == START + TURN


@pytest.mark.parametrize(
    ("game", "words"), [("simrisk", "egt 1 -> mid"), ("risk", "egt 1"), ("risk", "{} 1")]
)
def test_a_receipt_that_is_needed_holds_the_deadline_while_the_relay_is_down(live, smtp_sink, game, words):
    board = live.start("ann bob", game=game)
    for user in ("ann", "bob"):
        live.deliver(live.write_order(user, "PASS", board))
    user = next(user for user in ("ann", "bob") if "nothing to do" not in live.latest(user).subject)
    land = re.search(r"^\| +(\w{3}) \d+\b", live.latest(user).text, re.MULTILINE)[1]
    live.tick(days=1)
    smtp_sink.stop()
    live.deliver(live.write_order(user, words.format(land), board))
    (receipt,) = [mail for mail in stay_down(live, smtp_sink, 4) if mail.kind in ("receipt", "error")]
    assert (receipt.kind == "error") == ("egt" in words)
    assert (live.export(board)["turn"], deadline(live, board)) == (2, live.now + 2 * DAY)
    assert f"is now {local_time(live.now + 2 * DAY, 'UTC')}" in receipt.words


def test_two_outages_in_one_turn_are_both_given_back(live, smtp_sink):
    smtp_sink.stop()
    run_turn(live)
    stay_down(live, smtp_sink, 4)
    live.tick(days=1)
    smtp_sink.stop()
    live.deliver(live.write_order("ann", "egt 1 -> mid"))
    stay_down(live, smtp_sink, 3)
    assert (live.export()["turn"], deadline(live)) == (2, live.now + 2 * DAY)


def test_a_player_cannot_hold_the_deadline_by_putting_off_his_receipts(live, smtp_sink):
    smtp_sink.refuse(BOB, "450 4.7.1 Try this destination later")
    live.deliver(live.write_order("bob", "egt 1"))
    for _ in range(3):
        live.tick(days=1)
    assert live.export()["turn"] == 2


def test_an_outage_within_a_pause_is_given_back_once(live, smtp_sink):
    board = live.start("ann bob", "--master=ann --unrated")
    smtp_sink.stop()
    as_master(live, board, "process")
    live.tick(days=1)
    as_master(live, board, "pause")
    live.tick(days=5)
    as_master(live, board, "resume")
    stay_down(live, smtp_sink, 2)
    assert (live.export(board)["turn"], deadline(live, board)) == (2, live.now + TURN)


@pytest.mark.parametrize(
    ("action", "news"),
    [("pause", "is now paused"), ("process", "is now at turn 2"), ("terminate", "The game has ended since")],
)
def test_late_mail_tells_what_has_become_of_its_board(live, smtp_sink, action, news):
    board = live.start("ann bob", "--master=ann --unrated")
    smtp_sink.stop()
    live.deliver(live.write_order("bob", "WAIT", board))
    live.tick(hours=1)
    as_master(live, board, action)
    (told,) = [mail for mail in stay_down(live, smtp_sink, 0) if "This mail was delayed" in mail.words]
    assert (told.to, told.kind) == (BOB, "receipt") and news in told.words


@pytest.mark.parametrize("days_down", [1, 5])
def test_a_guest_has_his_three_days_from_when_his_invitation_leaves(live, smtp_sink, days_down):
    smtp_sink.stop()
    live.deliver(write_mail("ann", "simrisk invite bob bot", date=live.now))
    assert ("bob", "invitation") in kinds(stay_down(live, smtp_sink, days_down))

    def begins(mails):
        return any(mail["X-PBM-Board"] == "2" for mail in mails)

    assert not any(begins(live.tick(hours=12)) for _ in range(5))
    assert begins(live.tick(hours=12))


def test_mail_that_has_expired_is_not_sent(live, smtp_sink):
    smtp_sink.stop()
    live.mail("ann", "forgot ann")
    live.mail("cat", "signup cat cat-s3cret other@example.org")
    live.tick(days=2)
    smtp_sink.start()
    assert kinds(live.tick()) == [
        ("ann", "reminder"),
        ("bob", "reminder"),
        ("cat", "info"),
        ("other", "info"),
    ]
    assert health.problems(live.server) == {}
    live.tick(days=1)
    assert live.queued() == []


def queue_for(site, sink, users):
    sink.stop()
    for user in users:
        site.mail(user, "list")
    sink.start()


def test_slow_mails_leave_once_and_hold_up_nobody(make_live, smtp_sink, monkeypatch):
    monkeypatch.setattr(mailer, "PATIENCE_SECONDS", 0.01)
    site, slow = make_live(relay=smtp_sink.settings(timeout=0.5)), [f"slow{n}@example.org" for n in range(10)]
    queue_for(site, smtp_sink, [*slow, slow[0], "ann"])
    smtp_sink.delays = dict.fromkeys(slow, 0.6)
    assert [mail.to for mail in site.collect()] == [*slow, "ann@example.org", slow[0]]
    assert (site.trouble, site.queued(), site.tick(minutes=20)) == (None, [], [])


def test_a_mail_that_awaits_its_answer_keeps_its_claim(make_live, smtp_sink, monkeypatch):
    site, claims = make_live(), []
    queue_for(site, smtp_sink, ["bob"])
    smtp_sink.delays[BOB] = 60

    def four_minutes_pass(pending, seconds):
        site.now += timedelta(minutes=4)
        claims.append(site.queued()[0].not_before > site.now)
        return pending if len(claims) < 3 else pending.close()

    monkeypatch.setattr(mailer, "PATIENCE_SECONDS", 0)
    monkeypatch.setattr(mailer, "_listen", four_minutes_pass)
    assert (len(site.collect()), claims) == (1, [True] * 3)


def test_mails_that_are_never_answered_back_off_and_block_nobody(make_live, smtp_sink):
    with Proxy(smtp_sink.port) as proxy:
        site = make_live(relay=smtp_sink.settings(port=proxy.port), limits={"stranger_replies_per_hour": 10})
        queue_for(site, smtp_sink, ["bob"] * 10 + ["ann"])
        proxy.on_server = lambda piece: (
            proxy.cut() or b"" if b"250 2.0.0" in piece and smtp_sink.received[-1].recipient == BOB else piece
        )
        assert kinds(site.collect()) == [("ann", "info")] + [("bob", "info")] * 10
        assert [len(site.tick(minutes=1)) for _ in range(3)] == [10, 0, 0]


def test_racing_senders_keep_to_one_quota(make_live, smtp_sink):
    site = make_live(relay=smtp_sink.settings(per_minute=6))
    site.signup("ann")
    racers = [site.launch("deliver", write_mail("ann", "help")) for _ in range(7)]
    assert [racer.wait().status for racer in racers] == [0] * 7
    assert (len(smtp_sink.received), len(site.queued())) == (6, 2)
