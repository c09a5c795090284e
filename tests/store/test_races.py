"""Two workers on PostgreSQL, of which the second starts just as the first is about to commit."""

import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from functools import partial

import pytest
from sqlalchemy import event, text

from pbmserv.club.boards import clock
from pbmserv.mail.incoming.reading import read_mail
from pbmserv.service import ticker
from pbmserv.service.intake import Arrival, receive
from pbmserv.service.timekeeping import watch
from tests.harness import password_of, write_mail, write_reply
from tests.servers.system import wait_until

_WAITING = text("SELECT count(*) FROM pg_locks WHERE NOT granted")


@pytest.fixture
def make_club(make_site, postgres_url):
    return partial(make_site, database=postgres_url)


def race(site, first, second, clashes=0):
    """The first commits only once the second waits for a lock or, having met none, is done.

    A clash on a key is run again, which would hide a missing lock, so clashes are counted.
    """
    database, has_written, may_commit = site.server.database, threading.Event(), threading.Event()

    def linger(connection):
        if not has_written.is_set():
            has_written.set()
            may_commit.wait(60)

    def is_waiting():
        with database.read() as session:
            return session.scalar(_WAITING)

    # Or its own commit would be the one that lingers.
    watch.look(site.server, "mail")
    errors = []
    event.listen(database.engine, "commit", linger)
    event.listen(database.engine, "handle_error", errors.append)
    with ThreadPoolExecutor(2) as pool:
        try:
            ahead = pool.submit(first)
            assert has_written.wait(60)
            behind = pool.submit(second)
            wait_until(lambda: behind.done() or is_waiting(), "the second worker to catch up")
        finally:
            may_commit.set()
    assert len(errors) == clashes
    return ahead.result(), behind.result()


def race_mails(site, *raws, clashes=0):
    """Returns the kind of each mail's answer."""
    takings = [partial(receive, site.server, Arrival(read_mail(raw), raw)) for raw in raws]
    outcomes = race(site, *takings, clashes)
    assert [outcome.fate for outcome in outcomes] == ["taken", "taken"]
    kinds = {mail["In-Reply-To"]: mail.kind for mail in site.collect()}
    return [kinds.get(read_mail(raw).message_id) for raw in raws]


def signs_in(site, user, password):
    return site.mail(user, f"set {user} {password}").kind == "info"


def test_the_last_two_orders_of_a_turn_both_count_and_run_it(make_club):
    site = make_club()
    site.start("ann bob")
    orders = [write_reply(site.latest(user), site.bot_orders(user)) for user in ("ann", "bob")]
    assert race_mails(site, *orders) == ["receipt", "receipt"]
    assert [entry["kind"] for entry in site.export()["log"]] == ["deal", "orders", "orders", "close"]


def test_two_ticks_send_one_reminder(make_club):
    site = make_club()
    site.start("ann bot")
    site.now += timedelta(hours=50)
    remind = partial(ticker._run_board, site.server, 1, partial(clock.run_due, horizon=site.now))
    race(site, remind, remind)
    assert [mail.kind for mail in site.collect()] == ["reminder"]


def test_a_worker_passes_over_the_board_that_another_is_running(make_club):
    site = make_club()
    site.start("ann bot"), site.start("bob bot")
    site.tick()
    site.now += timedelta(days=3)
    with site.server.database.engine.begin() as other:
        other.execute(text("SELECT id FROM boards WHERE id = 1 FOR UPDATE"))
        assert [mail.to for mail in site.tick()] == ["bob@example.org"]
    assert [mail.to for mail in site.tick()] == ["ann@example.org"]


def test_two_workers_make_up_for_one_outage_once(make_club):
    site = make_club(operator="root@example.org")
    site.server.clock_kind = "real"
    site.start("ann bot")
    site.tick()
    site.now += timedelta(days=4)
    race(site, *[lambda: list(ticker.run_due(site.server))] * 2)
    assert sorted(mail.to for mail in site.collect()) == ["ann@example.org", "root@example.org"]
    assert site.export()["turn"] == 1


def test_a_last_seat_goes_to_one_of_two(make_club):
    site = make_club()
    site.signup("ann", "bob", "cat")
    site.command("ann", "simrisk open USER PASS 2")
    joins = [write_mail(user, f"simrisk join 1 {user} {password_of(user)}") for user in ("bob", "cat")]
    assert race_mails(site, *joins) == ["info", "error"]
    assert [seat["name"] for seat in site.export()["seats"]] == ["ann", "bob"]


def test_a_userid_goes_to_one_of_two(make_club):
    site = make_club()
    signups = [write_mail(sender, f"signup ann {password_of(sender)}") for sender in ("ann", "bob")]
    assert race_mails(site, *signups, clashes=1) == ["info", "error"]
    assert "taken" in site.latest("bob", "error").words and signs_in(site, "ann", password_of("ann"))


def test_a_second_signup_does_not_replace_an_account_that_is_being_confirmed(make_club):
    site = make_club(signup="confirm")
    yes = write_reply(site.mail("ann", "signup ann first-s3cret"), "yes", sender="ann@example.com")
    assert race_mails(site, yes, write_mail("ann", "signup ann second-s3cret")) == ["info", "error"]
    assert signs_in(site, "ann", "first-s3cret")


def test_a_confirmation_is_spent_once(make_club):
    site = make_club(signup="confirm")
    asked = site.mail("ann", f"signup ann {password_of('ann')}")
    answers = [write_reply(asked, "yes", sender=sender) for sender in ("ann", "ann@example.com")]
    assert race_mails(site, *answers) == ["info", "error"]


def test_a_reset_sets_one_password(make_club):
    site = make_club()
    site.signup("ann")
    site.mail("ann@example.com", f"add ann {password_of('ann')} ann@example.com")
    offer = site.mail("ann", "forgot ann")
    answers = [
        write_reply(offer, "PASSWORD first-s3cret"),
        write_reply(offer, "PASSWORD second-s3cret", sender="ann@example.com"),
    ]
    assert race_mails(site, *answers) == ["info", "error"]
    assert signs_in(site, "ann", "first-s3cret")


def test_nobody_is_seated_while_he_closes_his_account(make_club):
    site = make_club()
    site.signup("ann", "bob")
    mails = (
        write_mail("bob", f"signoff bob {password_of('bob')}"),
        write_mail("ann", "simrisk challenge ann bob"),
    )
    assert race_mails(site, *mails) == ["info", "error"]
