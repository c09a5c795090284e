"""From "anyone for Risk?" to a game, through real Dovecot and SMTP, with nothing to know but Reply."""

import re
from collections import Counter

import pytest
from sqlalchemy import select

from pbmserv.store.tables import Account
from tests.harness import write_reply
from tests.invitations.friends import kinds, write_offer

YESES = {"bob": "I'm in!", "cat": "sure", "dan": "Count me in 🎲", "eve": "Yes please", "fay": "why not"}


@pytest.fixture
def site(make_live, imap_account):
    site = make_live(imap=imap_account.settings(), signup="confirm")
    site.written = []

    def exchange(*mails):
        site.written += mails
        imap_account.append(*mails, arrived=site.now)
        return site.cron(minutes=5)

    site.exchange = exchange
    return site


def test_six_new_people_go_from_one_cc_to_a_resolved_turn(site):
    six = ["ann", *YESES]
    [asked] = site.exchange(write_offer(*YESES))
    invited = site.exchange(write_reply(asked, "yes"))
    assert kinds(invited) == [("ann", "info"), *((user, "invitation") for user in YESES)]
    site.exchange(*(write_reply(site.latest(user, "invitation"), yes) for user, yes in YESES.items()))
    news = site.exchange(*map(site.write_order, six))

    assert kinds(news) == [(user, kind) for user in six for kind in ("receipt", "report")]
    assert {site.latest(user)["X-PBM-Turn"] for user in six} == {"2"}
    assert site.orders_logged() == {(1, user): 1 for user in six}
    senders = Counter(re.search(rb"From: .*?(\w+)@", raw)[1].decode() for raw in site.written)
    assert senders == {"ann": 3} | dict.fromkeys(YESES, 2)


def test_a_whole_game_and_its_rematch_need_no_password(site):
    [asked] = site.exchange(write_offer("bob"))
    site.exchange(write_reply(asked, "Yes, 4 turns, one turn a day"))
    site.exchange(write_reply(site.latest("bob", "invitation"), "ok"))
    for _ in range(4):
        site.exchange(*(site.write_order(user, site.bot_orders(user) or "pass") for user in ("ann", "bob")))
    record = site.export()
    assert record["status"] == "over" and record["winners"]

    site.exchange(site.write_order("bob", "gg! rematch?"))
    site.exchange(write_reply(site.latest("ann", "invitation"), "You're on"))
    assert site.export(2)["status"] == "active"
    with site.server.reading() as context:
        assert context.session.scalars(select(Account.password_hash)).all() == ["", ""]
    assert [mail for mail in site.sent if re.search(r"USER PASS|(?<!no )password", mail.words, re.I)] == []
