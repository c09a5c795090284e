"""Outages and wrong clocks, on a site that takes the test's clock for the machine's own."""

from datetime import UTC, datetime, timedelta

import msgspec
import pytest
from sqlalchemy import func, select

from pbmserv.club.boards.match import find_match
from pbmserv.service import health, outbox, ticker
from pbmserv.service.held import alert_operator
from pbmserv.service.mailer import Mailer
from pbmserv.service.timekeeping import watch
from pbmserv.store import allowances, leases
from pbmserv.store import site as site_values
from pbmserv.store.tables import Account, Board, OutboxMail, Token
from tests.club.conftest import club_and_snapshot, site, start
from tests.club.table import heard, make_admin, only
from tests.harness import START, Site, password_of, write_reply
from tests.web.players import send, signed_in

__all__ = ["club_and_snapshot", "site", "start"]

MINUTE, HOUR, DAY = timedelta(minutes=1), timedelta(hours=1), timedelta(days=1)
YEAR, EPOCH = 365 * DAY, datetime(1970, 1, 1, 0, 5, tzinfo=UTC)
# The machine's own clock, and `--now`.
either_clock = pytest.mark.parametrize("kind", ["real", "stopped"])


@pytest.fixture
def kind():
    return "real"


@pytest.fixture(autouse=True)
def ticking(site: Site, kind, monkeypatch):
    """Cron has run each minute, and root is told of faults."""
    monkeypatch.setattr(site.server, "clock_kind", kind)
    monkeypatch.setattr(site.server, "clock_record", None)
    make_admin(site, "root")
    for _ in range(3):
        site.tick(minutes=1)


def at(site, moment):
    site.now = moment
    return site.tick()


def as_told(moment):
    return f"{moment:%-d %b %Y, %H:%M}"


def problems(site):
    return health.problems(site.server)


def with_a_mailbox(site, monkeypatch):
    """Returns what a poller would call as it begins a pass that goes well."""
    settings = site.server.settings
    imap = msgspec.structs.replace(settings.imap, host="127.0.0.1")
    monkeypatch.setattr(site.server, "settings", msgspec.structs.replace(settings, imap=imap))

    def read():
        watch.note_mailbox_is_back(site.server)
        site.server.transact(
            lambda context: site_values.set_moment(context.session, "mailbox_read", site.now)
        )

    read()
    return read


def with_a_page(site, monkeypatch):
    """Returns a device of ann's."""
    monkeypatch.setattr(
        site.server, "settings", msgspec.structs.replace(site.server.settings, web_url="http://club.test")
    )
    site.mailer = Mailer(site.server)
    return signed_in(site, "ann")


# Outages


def test_a_deadline_that_fell_in_an_outage_waits_for_other_servers_to_try_again(site, start):
    table, later = start(), start(terms="--deadline=5d")
    unmoved, order = later.deadline, write_reply(site.latest("ann", board=1), "PASS", date=site.now + DAY)
    site.tick(days=4)
    assert (table["turn"], table.deadline, later.deadline) == (1, site.now + 12 * HOUR, unmoved)
    assert as_told(table.deadline) in only(site, "bob", "notice").words
    assert "no tick ran for 4 days" in only(site, "root").words and "4 days" in problems(site)["clock"]
    assert site.tick(minutes=1) == []
    assert site.answer_to(order).kind == "receipt"

    site.server.clock_kind = "stopped"
    table.expire()
    assert "No orders came from bob for turn 1" in site.latest("ann", board=1).words
    assert problems(site) == {}


@pytest.mark.parametrize(("down", "held"), [(10 * MINUTE, 30 * MINUTE), (5 * HOUR, 5 * HOUR)])
def test_a_deadline_just_after_an_outage_is_held_too_and_for_as_long_as_that_lasted(site, start, down, held):
    table = start(terms=f"--deadline={down // MINUTE + 5}m")
    at(site, site.now + down)
    assert table.deadline == site.now + held
    assert [mail.kind for mail in heard(site, "ann")] == ["notice"]


def test_a_server_that_is_up_for_only_five_hours_a_day_still_gets_to_its_deadline(site, start):
    table, holds = start(terms="--deadline=1h"), []
    for _ in range(3):
        site.now += 19 * HOUR
        list(ticker.run_due(site.server, "serve"))
        holds.append(table.deadline - site.now)
        site.now += 5 * HOUR
        list(ticker.run_due(site.server, "busy"))
    assert (holds, table["turn"]) == ([12 * HOUR, 7 * HOUR, 2 * HOUR], 2)


@pytest.mark.parametrize("terms", ["--forfeittime=1", "--totaltime=1", "--deadline=1h --grace=1h"])
def test_no_seat_is_lost_or_charged_for_an_outage(site, start, terms):
    table = start(terms=terms)
    site.tick(days=2)
    site.tick(minutes=1)
    assert (table["turn"], table.vacancies) == (1, {})
    table.play_turn()
    with site.server.reading() as context:
        assert max(seat.seconds_used for seat in find_match(context, 1, lock=False).people) <= 60


@pytest.mark.parametrize("hours", [[1, 1], [14, 10], [72, 24, 24, 72]], ids=str)
def test_a_slow_cron_is_learnt_and_then_runs_each_deadline_at_its_first_tick(site, start, hours):
    for step in hours:
        site.tick(hours=step)
    table = start(terms="--deadline=30m")
    site.tick(hours=max(hours))
    assert table["turn"] == 2
    site.tick(hours=3 * max(hours))
    assert table["turn"] == 2, "but a pause of three ticks is still an outage"


def test_a_new_club_may_tick_once_a_day(make_site):
    site = make_site()
    site.server.clock_kind = "real"
    site.start(terms="--deadline=1h")
    site.tick()
    site.tick(seconds=5)
    site.tick(days=1)
    assert site.export()["turn"] == 2


@pytest.mark.parametrize("kind", ["stopped"])
def test_a_rehearsal_runs_a_turn_at_each_jump_whatever_is_delivered_in_between(site, start):
    table, today = start(), site.now
    for turn, days in ((2, 4), (3, 8)):
        at(site, today + days * DAY)
        assert table["turn"] == turn
    site.now = today
    table.play_turn()
    assert table.deadline == today + 3 * DAY
    at(site, today + 8 * DAY)
    assert table["turn"] == 5 and problems(site) == {}
    assert "root@example.org" not in {mail.to for mail in site.sent}


@pytest.mark.parametrize("kind", ["stopped"])
def test_a_board_that_a_rehearsal_makes_in_the_past_is_overdue(site, start):
    site.now -= 4 * DAY
    table = start()
    site.tick(days=4)
    assert table["turn"] == 2


def seconds_left(table):
    return table.export()["state"]["turn"]["seconds_left"]


def play_junior(table):
    [player] = table.waiting
    assert table.order(player, f"{table.lands_of(player)[0]} 1\nEND").kind == "receipt"


@pytest.mark.parametrize("first", ["tick", "mail"])
def test_juniors_clock_stops_from_an_outage_until_the_turn_is_played(site, start, first):
    table = start(terms="-clock=30m", game="junior")
    play_junior(table)
    site.tick(minutes=2)
    site.now += 3 * DAY
    if first == "tick":
        site.tick()
        assert as_told(site.now + 12 * HOUR) in only(site, "ann").words
        site.now += 2 * MINUTE
    play_junior(table)
    site.tick()
    assert (table["turn"], seconds_left(table), table.deadline) == (3, 28 * 60, site.now + 5 * MINUTE)


@either_clock
def test_juniors_clock_stops_while_the_mailbox_cannot_be_read(site, start, monkeypatch):
    table = start(terms="-clock=30m", game="junior")
    play_junior(table)
    read_mailbox = with_a_mailbox(site, monkeypatch)
    for _ in range(5):
        site.tick(minutes=2)
    read_mailbox()
    site.tick()
    assert table.deadline == site.now + 5 * MINUTE and as_told(table.deadline) in only(site, "ann").words
    play_junior(table)
    assert seconds_left(table) == 30 * 60


def test_with_a_mailbox_an_overdue_turn_needs_only_a_second_tick(site, start, monkeypatch):
    table, read_mailbox = start(), with_a_mailbox(site, monkeypatch)
    turns = []
    for step in (4 * DAY, MINUTE):
        site.now += step
        read_mailbox()
        site.tick()
        turns.append(table["turn"])
    assert turns == [1, 2]


def test_an_outage_of_months_is_believed_after_an_hour(site, start):
    table = start()
    site.tick(days=90)
    assert [mail.to for mail in site.news] == ["root@example.org"]
    for _ in range(20):
        site.tick(minutes=3)
    assert (table["turn"], table.deadline) == (1, site.now + 12 * HOUR)


@pytest.mark.parametrize("kind", ["stopped"])
@pytest.mark.parametrize(("fault_after", "left"), [(70 * HOUR, DAY), (72 * HOUR, timedelta())], ids=str)
def test_orders_that_a_fault_kept_from_running_have_a_day_to_come_again(
    site, start, fault_after, left, monkeypatch
):
    table = start(terms="-clock=18d", game="junior")
    with monkeypatch.context() as patch:
        patch.setattr("pbmserv.club.boards.clock.run_due", lambda *_, **__: 1 / 0)
        at(site, site.now + fault_after)
    site.now += HOUR
    [player] = table.waiting
    assert "again once it resumes" in table.order(player, "END").words
    table.does("resume")
    assert table.deadline - site.now == left


@pytest.mark.parametrize("kind", ["stopped"])
def test_the_operator_hears_of_every_paused_board_though_his_alerts_are_used_up(site, start, monkeypatch):
    tables = [start(terms="--deadline=10m") for _ in range(3)]
    for _ in range(5):
        site.server.transact(lambda context: alert_operator(context, "Something", "else"))
    with monkeypatch.context() as patch:
        patch.setattr("pbmserv.club.boards.clock.run_due", lambda *_, **__: 1 / 0)
        site.tick(minutes=11)
    assert len(heard(site, "root")) == 5
    tables[1].does("resume")
    site.tick(hours=1)
    assert 'mails "simrisk master 1 resume" and "simrisk master 3 resume".' in only(site, "root").words
    site.tick(hours=1)
    assert not heard(site, "root")


# Lifetimes


@pytest.mark.parametrize(("lapse", "ticks"), [(10 * DAY, 0), (10 * YEAR, 2)], ids=str)
def test_nothing_expires_in_an_outage_or_a_leap(site, start, lapse, ticks, monkeypatch):
    table, page = start(), with_a_page(site, monkeypatch)
    question, reset = site.reply(site.latest("bob"), "I resign"), site.mail("cy", "forgot cy")
    site.now += lapse
    for _ in range(ticks):
        site.tick(minutes=1)
    assert "Password changed" in site.reply(reset, "PASSWORD new-s3cret").subject
    assert send(page, "WAIT").json()["status"] == "taken"
    site.deliver(write_reply(question, "YES", date=site.now - lapse))
    assert table["status"] != "active"


@pytest.mark.parametrize(
    ("leaps", "then"),
    [((5 * HOUR,), DAY), ((2 * HOUR,), 23 * HOUR), ((2 * DAY, -2 * DAY), 2 * DAY)],
    ids=["a day later", "still excused", "a leap that was taken back"],
)
def test_only_the_lost_time_is_excused_and_only_for_a_day(site, leaps, then):
    reset = site.mail("cy", "forgot cy")
    site.server.clock_kind = "stopped"
    site.tick(hours=2)
    site.server.clock_kind = "real"
    site.tick(minutes=1)
    for leap in leaps:
        at(site, site.now + leap)
    site.server.clock_kind = "stopped"
    site.now += then
    assert "has expired" in site.reply(reset, "PASSWORD new-s3cret").words


def test_an_invitation_stays_open_for_the_answers_that_an_outage_held_up(site):
    site.mail("ann", "simrisk invite yan@example.org zoe@example.org")
    first, second = (site.latest(user, "invitation") for user in ("yan", "zoe"))
    site.deliver(write_reply(first, "yes", date=site.now))
    assert "report" not in [mail.kind for mail in site.tick(days=4) + site.tick(minutes=1)]
    site.deliver(write_reply(second, "yes", date=site.now - 3 * DAY))
    assert len(site.export()["seats"]) == 3


# Wrong clocks


@pytest.mark.parametrize("ahead", [2 * HOUR, 20 * DAY, YEAR])
def test_a_real_clock_that_is_ahead_for_a_tick_costs_no_turn_and_no_time(site, start, ahead):
    table, now = start(terms="--deadline=1h"), site.now
    at(site, now + ahead)
    at(site, now + MINUTE)
    assert table["turn"] == 1 and now <= table.deadline - HOUR <= site.now
    assert "went back" in only(site, "root").words and "clock" in problems(site)


@pytest.mark.parametrize(
    ("kind", "leap"), [("stopped", YEAR), ("stopped", -10 * DAY), ("real", EPOCH - START)], ids=str
)
def test_a_turn_that_opened_by_a_wrong_clock_gets_its_time_and_the_players_are_told(site, start, leap):
    table, now = start(), site.now
    site.now += leap
    table.play_turn()
    site.tick(minutes=1)
    at(site, now + MINUTE)
    assert table["turn"] == 2 and now <= table.deadline - 3 * DAY <= site.now
    assert as_told(table.deadline) in only(site, "ann", "notice").words and heard(site, "root")
    assert site.tick(minutes=1) == []
    assert site.reply(site.latest("ann"), "PASS").kind == "receipt"
    site.server.clock_kind = "stopped"
    table.expire()
    assert table.export()["turn"] == 3


@pytest.mark.parametrize("kind", ["stopped"])
def test_the_deadline_that_a_tick_a_year_ahead_has_set_comes_back(site, start):
    table, now = start(terms="--deadline=24h --at=23:30"), site.now
    at(site, now + YEAR)
    at(site, now + MINUTE)
    assert table.deadline == datetime(2027, 1, 5, 23, 30, tzinfo=UTC)


def test_ticks_in_1970_change_nothing_and_warn_for_as_long_as_they_last(site, start):
    table, now = start(), site.now
    table.does("deadline +10d")
    deadline = table.deadline
    assert [mail.to for mail in at(site, EPOCH)] == ["root@example.org"]
    assert site.tick(days=1) == site.tick(days=1) == [] and "behind" in problems(site)["clock"]
    at(site, now + MINUTE)
    assert table.deadline == deadline and not heard(site, "ann")


def test_a_clock_that_was_ahead_from_the_start_is_believed_after_a_day(site, start):
    table = start()
    at(site, START - YEAR)
    site.tick(days=1, minutes=1)
    assert table.deadline == site.now + 3 * DAY


@pytest.mark.parametrize(("kind", "dated"), [("real", "rightly"), ("stopped", "by the wrong clock")])
def test_new_orders_count_when_the_clock_is_an_hour_back(site, start, dated):
    table = start()
    site.now += 2 * HOUR
    first, second = table.lands_of("ann")[:2]
    table.order("ann", f"{first} 1")
    true_time, site.now = site.now + MINUTE, site.now - HOUR
    date = true_time if dated == "rightly" else site.now
    assert site.reply(site.latest("ann"), f"{second} 1", date=date).kind == "receipt"
    if dated == "rightly":
        late = site.reply(site.latest("ann"), f"{first} 2", date=true_time - 10 * MINUTE)
        assert "written before your last orders" in late.words
    assert table["orders"]["ann"] == (f"{second} 1",) and table.deadline == START + 3 * DAY + 3 * MINUTE


@pytest.mark.parametrize("hours", [(9600, 2400, 240), (48, 48), (20, 12, 8)], ids=str)
def test_a_clock_that_keeps_leaping_ahead_and_back_runs_no_turn(site, start, hours, monkeypatch):
    table, read_mailbox = start(terms="--deadline=6h"), with_a_mailbox(site, monkeypatch)
    site.tick(minutes=4)
    for leap in hours:
        now = site.now
        site.now += leap * HOUR
        read_mailbox()
        site.tick()
        at(site, now + MINUTE)
        site.tick(minutes=1)
    assert table["turn"] == 1


@pytest.mark.parametrize("leaps", [(YEAR, -YEAR), (3 * DAY, -3 * DAY), (-20 * DAY,), (-HOUR,)])
def test_orders_from_the_page_keep_their_place_among_mails_after_a_leap(site, start, leaps, monkeypatch):
    table, page = start(terms="--deadline=7d"), with_a_page(site, monkeypatch)
    report, land = site.latest("ann"), table.lands_of("ann")[0]
    site.tick(hours=2)
    true_time = site.now
    for leap in leaps:
        at(site, site.now + leap)
    assert send(page, f"{land} 1").json()["status"] == "taken"
    delayed = site.reply(report, f"{land} 2", date=true_time - 10 * MINUTE)
    assert "written before your last orders" in delayed.words
    site.now += 10 * MINUTE
    site.reply(report, f"{land} 3", date=true_time + 10 * MINUTE)
    assert table["orders"]["ann"] == (f"{land} 3",)


def test_orders_from_the_page_are_not_dated_by_a_leap_ahead_as_its_time_draws_near(site, start, monkeypatch):
    table, page, now = start(terms="--deadline=7d"), with_a_page(site, monkeypatch), site.now
    report, land = site.latest("ann"), table.lands_of("ann")[0]
    at(site, now + 30 * HOUR)
    at(site, now + MINUTE)
    site.now += 12 * HOUR
    assert send(page, f"{land} 1").json()["status"] == "taken"
    site.now += DAY
    site.deliver(write_reply(report, f"{land} 2", date=now + 13 * HOUR))
    assert table["orders"]["ann"] == (f"{land} 2",)


def test_orders_that_seemed_older_count_once_they_answer_that_news(site, start, monkeypatch):
    table, page, now = start(), with_a_page(site, monkeypatch), site.now
    report, land = site.latest("ann"), table.lands_of("ann")[0]
    at(site, now + YEAR)
    assert send(page, f"{land} 1").json()["status"] == "taken"
    news = site.reply(report, f"{land} 2", date=now + MINUTE)
    assert "send them again in answer to this" in news.words
    site.reply(news, f"{land} 2", date=now + 2 * MINUTE)
    assert table["orders"]["ann"] == (f"{land} 2",)

    site.now += HOUR
    assert send(page, f"{land} 3").json()["status"] == "taken"
    assert "written before" in site.reply(news, f"{land} 2", date=now + 3 * MINUTE).words


@pytest.mark.parametrize("leap", [YEAR, EPOCH - START], ids=str)
def test_a_game_that_ended_by_a_wrong_clock_is_kept_and_remembered_from_the_right_time(site, start, leap):
    table, now = start(terms="-turns=1"), site.now
    site.now += leap
    while table["status"] != "over":
        table.play_turn()
    at(site, now + MINUTE)
    with site.server.reading() as context:
        assert context.session.get(Board, 1).ended_at == site.now


@pytest.mark.parametrize(("kind", "leap"), [("real", YEAR), ("stopped", EPOCH - START)], ids=str)
def test_mail_taken_by_a_wrong_clock_leaves_no_wrong_time_behind(site, start, leap, monkeypatch):
    table, paused, now = start(), start(), site.now
    site.now += leap
    table.order("ann", "CLEAR")
    paused.does("pause")
    offer = site.mail("cy", "forgot cy")
    with monkeypatch.context() as patch:
        patch.setattr(site.mailer, "flush", lambda: None)
        site.mail("dan", "help")
    site.server.transact(lambda context: outbox.claim(context, "elsewhere 1 a", ()))
    site.server.transact(lambda context: leases.take(context.session, "mailbox", "elsewhere 1 a", site.now))
    site.server.transact(
        lambda context: allowances.spend(context.session, [allowances.Cap("x", 1)], site.now)
    )

    at(site, now + MINUTE)
    site.tick(minutes=3)
    site.tick(minutes=3)

    assert site.latest("dan", "info")
    assert site.server.transact(lambda context: leases.take(context.session, "mailbox", "here 1 a", site.now))
    assert table.order("ann", "CLEAR").kind == "receipt"
    assert "written before" in site.reply(site.latest("ann", board=1), "CLEAR", date=now).words
    paused.does("resume")
    assert abs(paused.deadline - site.now - 3 * DAY) <= MINUTE
    with site.server.reading() as context:
        for column in (Token.issued_at, OutboxMail.queued_at):
            assert min(context.session.scalars(select(column))) >= START
            assert max(context.session.scalars(select(column))) <= site.now
    assert "Password changed" in site.reply(offer, "PASSWORD new-s3cret").subject


@pytest.mark.parametrize(("kind", "leap"), [("real", YEAR), ("stopped", EPOCH - START)], ids=str)
def test_juniors_clock_is_right_again_after_it_began_at_a_wrong_time(site, start, leap):
    table, now = start(terms="-clock=30m", game="junior"), site.now
    site.now += leap
    play_junior(table)
    at(site, now + MINUTE)
    play_junior(table)
    assert 29 * 60 <= seconds_left(table) <= 31 * 60


@either_clock
def test_a_wild_tick_prunes_nothing(site):
    site.mail("zoe", f"signup zoe {password_of('zoe')} zoe@example.com")

    def counts():
        with site.server.reading() as context:
            kept = (Account.id, Token.token)
            return [context.session.scalar(select(func.count(column))) for column in kept]

    before, now = counts(), site.now
    at(site, now + YEAR)
    site.tick(hours=7)
    at(site, now + MINUTE)
    assert counts() == before
    assert site.reply(site.latest("zoe@example.com", "info"), "yes").kind == "info"
