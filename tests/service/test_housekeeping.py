"""What `tick` clears away, and what it must keep."""

import os
from datetime import timedelta

from sqlalchemy import func, select

from pbmserv.service import duplicates, tidying
from pbmserv.store.tables import Account, Allowance, Base, Offer, OutboxMail, ReceivedMail, Token
from tests.harness import START, password_of, write_mail, write_reply
from tests.service.live import kinds
from tests.store.databases import database, fill, fresh_database  # noqa: F401


def count(site, table):
    with site.server.reading() as context:
        return context.session.scalar(select(func.count()).select_from(table))


def wait(site, days):
    """What has expired goes only once a second tick, a day later, has borne the clock out."""
    site.tick(days=days), site.tick(days=1)


def finish(site, user="bob"):
    site.order(user, "RESIGN 1")
    assert site.export()["status"] == "over"


def test_unconfirmed_accounts_expire_and_confirmed_ones_stay(make_site):
    site = make_site(signup="confirm")
    asked = {user: site.mail(user, f"signup {user} {password_of(user)}") for user in ("ann", "bob")}
    site.tick(days=6)
    assert site.reply(asked["ann"], "yes").kind == "info"
    assert count(site, Account) == 2
    site.tick(days=2)
    assert count(site, Account) == 2
    site.tick(days=1)
    # The one token left is that of her welcome.
    assert (count(site, Account), count(site, Token)) == (1, 1)
    assert "expired" in site.reply(asked["bob"], "yes").words
    assert site.mail("robert", f"signup bob {password_of('robert')}").kind == "info"


def test_sent_mail_is_forgotten_but_mail_with_no_date_is_still_known(site):
    raw = write_mail("cat", "help")
    site.deliver(raw)
    site.tick(days=29)
    assert count(site, OutboxMail) == 1
    site.tick(days=400)
    site.tick(days=1)
    assert (count(site, OutboxMail), count(site, Allowance), site.deliver(raw)) == (0, 0, [])


def test_a_sweep_that_raises_stops_no_deadline_and_no_other_sweep(site, monkeypatch):
    site.start()
    monkeypatch.setattr(duplicates, "forget", lambda context, keys: 1 / 0)
    assert kinds(site.tick(days=100)) == [("ann", "report"), ("bob", "report")]
    site.tick(days=1)
    assert (count(site, ReceivedMail), count(site, Allowance)) == (3, 0)


def test_long_after_a_game_only_its_record_and_its_people_are_left(make_site, database):  # noqa: F811
    site = fill(make_site(database=database))
    started = {"kind": "table", "status": "started", "game": "simrisk", "terms": {}, "started_board_id": 1}
    site.server.database.write(lambda session: session.add(Offer(created_at=site.now, **started)))
    site.order("bob", "RESIGN 1"), finish(site, "ann")
    site.server.database.write(lambda session: session.connection().exec_driver_sql("DELETE FROM rungs"))
    record = site.export()
    wait(site, 600)
    assert {table.name for table in Base.metadata.sorted_tables if count(site, table)} == {
        *("accounts", "addresses", "careers", "blocked_mailboxes", "maps", "map_names"),
        *("boards", "seats", "watchers", "log_entries", "held_mail", "folder_cursors", "site_values"),
    }
    assert site.export() == record


def test_the_last_report_can_be_answered_for_a_year_and_others_for_three_months(make_site):
    site = make_site(web_url="https://games.example.net/")
    site.start()
    first = site.latest("ann")
    site.now += timedelta(hours=1)
    finish(site)
    last = site.latest("ann")
    wait(site, 88)
    assert site.reply(first, "LINK").subject.endswith("Your sign-in link")
    assert site.reply(first, "AUDIT").kind == "info"
    wait(site, 274)
    assert "has expired" in site.reply(first, "REMATCH").words
    assert "no longer kept" in site.reply(last, "AUDIT").words
    assert site.reply(last, "LINK").subject.endswith("Your sign-in link")
    site.reply(last, "REMATCH")
    assert ("bob", "invitation") in kinds(site.news)
    wait(site, 3)
    for words in ("REMATCH", "LINK", "PASS"):
        assert "has expired" in site.reply(last, words).words


def test_a_board_that_is_not_over_keeps_its_tokens(site):
    site.start(terms="--deadline=300d")
    wait(site, 299)
    report = site.latest("ann")
    wait(site, 280)
    assert site.reply(report, "PASS").kind == "receipt"


def test_orders_that_were_held_for_a_forgotten_token_are_refused(site):
    site.start()
    first = site.latest("ann")
    site.now += timedelta(hours=1)
    finish(site)
    wait(site, 88)
    site.reply(first, "PASS", sender="work@example.com")
    question = site.latest("ann", "notice")
    wait(site, 2)
    assert "has expired" in site.reply(question, "YES").words


def test_mail_whose_key_is_gone_is_not_carried_out_again(site):
    site.signup("ann", "bob")
    mails = [write_mail("ann", "simrisk challenge ann bob", date=site.now) for _ in range(2)]
    for raw in mails:
        site.deliver(raw)
    wait(site, 91)
    assert count(site, ReceivedMail) == 0
    assert "dated 4 January 2027" in site.answer_to(mails[0]).words
    assert (site.deliver(mails[0]), site.outcome.fate) == ([], "duplicate")
    assert (site.deliver(mails[1]), site.outcome.fate) == ([], "too old")
    assert site.start() == 3


def test_a_wrong_date_loses_no_order_and_counts_once(site):
    site.signup("ann", "bob")
    wait(site, 91)
    site.start()
    report = site.latest("ann")
    behind = write_reply(report, "WAIT", date=START.replace(year=2000))
    ahead = write_mail("cat", "help", date=START.replace(year=2030))
    assert [site.answer_to(raw).kind for raw in (behind, ahead)] == ["receipt", "info"]
    wait(site, 91)
    assert [(site.deliver(raw), site.outcome.fate)[1] for raw in (behind, ahead)] == ["too old", "duplicate"]


def test_new_mail_counts_after_a_clock_that_was_far_ahead(site):
    site.now += timedelta(days=100)
    site.mail("cat", "help")
    wait(site, 400)
    assert count(site, ReceivedMail) == 0
    site.now = START
    assert site.mail("dan", "help").kind == "info"


def test_a_folder_that_is_made_anew_offers_a_year_of_mail_in_vain(make_live, imap_account):
    imap_account.create_folder("Games")
    site = make_live(imap=imap_account.settings(folder="Games"))
    site.signup("ann", "bob")
    old = [write_mail("ann", subject, date=site.now) for subject in ("help", "simrisk preview ann bob")]
    imap_account.append(*old, folder="Games", arrived=site.now)
    assert len(site.cron()) == 2
    site.cron(days=365), site.cron(days=1)
    assert count(site, ReceivedMail) == 0
    # As a tool does that stamps each copy with the time of copying.
    imap_account.recreate_folder("Games", keep_mail=False)
    imap_account.append(*old, write_mail("cat", "help", date=site.now), folder="Games", arrived=site.now)
    assert kinds(site.cron(minutes=1)) == [("cat", "info")]


def test_a_tick_forgets_only_so_much_and_the_next_goes_on(site, monkeypatch):
    for number in range(5):
        site.mail(f"user{number}", "help")
    site.tick(days=100)
    monkeypatch.setattr(tidying, "ROWS_A_BATCH", 2)
    monkeypatch.setattr(tidying, "BATCHES_A_TICK", 2)
    site.tick(days=1)
    assert (count(site, OutboxMail), count(site, ReceivedMail)) == (1, 5)
    site.tick()
    assert (count(site, OutboxMail), count(site, ReceivedMail)) == (0, 3)


def test_pictures_that_were_drawn_long_ago_go(site):
    (folder := site.home / "pictures").mkdir(exist_ok=True)
    for days in (29, 31):
        (file := folder / f"{days}.cache").touch()
        os.utime(file, ((site.now - timedelta(days=days)).timestamp(),) * 2)
    site.tick()
    assert [file.name for file in folder.iterdir()] == ["29.cache"]
