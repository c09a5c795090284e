"""Which bot has a seat, that it keeps no mail waiting, and the manual's own bot."""

import doctest
import sqlite3
from contextlib import closing
from dataclasses import replace

import msgspec
import pytest

from pbmserv.club.boards import bots
from pbmserv.engine.orders import Pass
from pbmserv.mail.incoming.reading import read_mail
from pbmserv.service import ticker
from pbmserv.service.intake import Arrival, receive
from tests.harness import write_mail, write_reply
from tests.servers.smtp import SmtpSink
from tests.servers.system import HOST, wait_until
from tests.service.live import hand_in, kinds
from tests.test_manual import CHECKOUT, fenced


@pytest.fixture
def easy_bots():
    """Here the seats get the bots that were asked for."""


@pytest.fixture
def thinkers(site, monkeypatch):
    """Each seat that the searching bot is asked about. It passes, once it has found the database free."""
    asked = []

    def think(view, luck):
        with closing(sqlite3.connect(site.server.database.place, timeout=0)) as other:
            other.execute("BEGIN IMMEDIATE")
        asked.append(view.seat)
        return [Pass()]

    def orders_of(match, seat, dice):
        match.game = replace(match.game, search_bot=think)
        return real(match, seat, dice)

    real = bots.orders_of
    monkeypatch.setattr(bots, "orders_of", orders_of)
    return asked


def levels(site, board=1):
    return [seat["strong_bot"] for seat in site.export(board)["seats"] if seat["bot"]]


def test_only_the_strong_seats_search_and_never_inside_a_transaction(site, thinkers):
    site.signup("ann")
    site.mail("ann", "simrisk challenge ann bot bot:easy Bot")
    assert levels(site) == [True, False, True]
    assert site.order("ann", "PASS").kind == "receipt"
    assert kinds(site.news) == [("ann", "receipt"), ("ann", "report")]
    assert thinkers == ["blue", "green"]
    site.tick(days=9)
    site.tick(days=9)
    assert site.export()["turn"] > 2
    assert thinkers == ["blue", "green"] * (site.export()["turn"] - 1)


def test_a_level_that_does_not_exist_is_refused(site):
    site.signup("ann")
    assert 'or "bot:easy"' in site.mail("ann", "simrisk challenge ann bot:hard").words


def test_an_invitation_and_its_rematch_keep_the_levels(site):
    site.signup("ann")
    site.mail("ann", "simrisk invite ann bot:easy bot")
    assert sorted(levels(site)) == [False, True]
    site.order("ann", "PROPOSE")
    site.reply(site.order("ann", "REMATCH"), "yes")
    assert sorted(levels(site, 2)) == [False, True]


def test_an_organiser_asks_for_an_easy_bot_in_words(make_site):
    site = make_site(signup="confirm")
    offer = site.mail("ann", "Risk?", "Shall we play?", headers={"Cc": "bob@example.org"})
    site.reply(offer, "yes, and add an easy bot")
    site.reply(site.latest("bob", "invitation"), "yes")
    assert levels(site) == [False]


def test_a_newcomer_meets_easy_bots(make_site):
    site = make_site(signup="confirm")
    site.reply(site.mail("ann", "hello", "I want to play"), "yes")
    assert levels(site) == [False, False]


def test_mail_in_a_queue_leaves_the_turn_for_later(site, thinkers):
    site.start("ann bot")
    raw = write_reply(site.latest("ann"), "PASS", date=site.now)
    assert receive(site.server, Arrival(read_mail(raw), raw, is_in_a_queue=True)).waits_for_bots
    (receipt,) = site.collect()
    assert "the turn runs in a moment" in receipt.words
    assert (thinkers, site.export()["turn"]) == ([], 1)
    assert len(list(ticker.run_bots(site.server))) == 1
    assert (thinkers, kinds(site.collect()), site.export()["turn"]) == (["blue"], [("ann", "report")], 2)
    assert list(ticker.run_bots(site.server)) == []


def test_a_board_that_is_dealt_and_played_by_one_mail_is_not_thought_about_for_ever(site):
    site.signup("ann")
    site.command("ann", "multiple", "simrisk challenge ann bot\nsimrisk move 1 ann ann-s3cret PASS")
    assert site.export()["turn"] == 2


def test_serve_and_cron_run_the_turn_after_the_mail_behind_it(make_live, imap_account):
    site = make_live(imap=imap_account.settings())
    site.start("ann bot")
    imap_account.append(site.write_order("ann"), write_mail("cat", "help"), arrived=site.now)
    assert [mail.kind for mail in site.cron()] == ["receipt", "info", "report"]
    serve = site.serve(patches={"pbmserv.service.daemon.TICK_SECONDS": 3600})
    assert hand_in(serve, site.write_order("ann"), to=site.latest("ann")["Reply-To"]) == 250
    wait_until(lambda: ("ann", "report") in kinds(site.arrivals()), "the next report")
    assert (site.export()["turn"], serve.stop().err) == (3, "")


def test_format_json_attaches_the_seats_view_until_it_is_turned_off(site):
    site.start("ann bob", "-fog --anonymous")
    site.order("ann", "format json")
    site.order("ann", "PASS")
    site.order("bob", "PASS")
    (part,) = site.latest("ann").message.iter_attachments()
    position = msgspec.json.decode(part.get_content())
    assert (part.get_filename(), position["turn"], position["phase"]) == ("position.json", 2, "move")
    assert b"bob" not in part.get_content()
    assert not list(site.latest("bob").message.iter_attachments())
    site.command("ann", "set USER PASS format text")
    assert not list(site.order("ann", "SHOW").message.iter_attachments())


def test_the_manuals_bot_plays_by_mail(site, dovecot, certificates, monkeypatch):
    (program,) = fenced("docs/bots.md", "python")
    assert len(program.splitlines()) <= 30
    account = dovecot.account("robbie@example.org")
    site.signup("robbie")
    site.command("robbie", "set USER PASS format json")
    site.mail("robbie", "simrisk challenge robbie bot:easy")
    with SmtpSink("tls", certificates, login=(account.user, dovecot.password)) as sink:
        places = {"IMAP": f"{HOST}:{dovecot.tls_port}", "SMTP": f"{HOST}:{sink.port}"}
        login = {"ADDRESS": account.user, "PASSWORD": dovecot.password, "SSL_CERT_FILE": certificates.ca_file}
        for name, value in (places | login).items():
            monkeypatch.setenv(name, value)
        for turn in (1, 2):
            account.append(*(mail.raw for mail in site.news))
            exec(program, {})
            assert len(sink.received) == turn
            assert "orders received" in site.answer_to(sink.received[-1].raw).subject
    assert site.export()["turn"] == 3


def test_the_manuals_example_of_suggest_runs():
    outcome = doctest.testfile(str(CHECKOUT / "docs/bots.md"), module_relative=False)
    assert outcome.attempted and not outcome.failed
