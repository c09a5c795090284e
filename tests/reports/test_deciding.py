"""Reports to decide from: which mail is newest, how much they explain, and which turns they tell."""

import re
from email.utils import parsedate_to_datetime

from pbmserv.mail.transport.maildir import MaildirTransport
from tests.harness import Sent


def test_the_report_is_the_newest_mail_of_whoever_closes_the_turn(site, monkeypatch):
    site.start("ann bot bot", game="risk")
    left = []
    monkeypatch.setattr(MaildirTransport, "send", lambda self, sender, to, raw: left.append(Sent(raw)))
    site.order("ann", "PASS\nSHOW")
    site.reply(left[-1], site.bot_orders("ann").partition("\n")[0] + "\nEND")
    kinds = [mail.kind for mail in left]
    last = left[len(kinds) - kinds[::-1].index("receipt") - 1 :]
    assert [mail.kind for mail in last] == ["receipt", "report", "report", "report"]
    dates = [parsedate_to_datetime(mail["Date"]) for mail in last]
    assert dates == sorted(set(dates))
    assert "play your turn" in last[-1].subject


def test_the_how_to_is_shorter_once_good_orders_have_come(site):
    site.start("ann bob")
    for _ in range(2):
        site.order("ann", site.bot_orders("ann"))
        site.order("bob", "PASS")
    ann, bob = (re.search("How to order ==(.*?)==", site.latest(user).words)[1] for user in ("ann", "bob"))
    assert len(ann) < len(bob) / 2 and " -> " in ann and "CLEAR" in ann


def play_classic(site, turns):
    while int(site.export()["turn"]) < turns:
        user = next(user for user in ("ann", "bob") if site.bot_orders(user))
        site.order(user, site.bot_orders(user))


def test_in_classic_the_report_that_asks_tells_every_turn_since_and_may_be_the_only_one(site):
    site.start("ann bob bot bot", game="risk")
    assert "Reports: mine" in site.command("ann", "set USER PASS reports mine").words
    play_classic(site, 9)
    reports = {
        user: {
            int(mail["X-PBM-Turn"]): mail
            for mail in site.sent
            if (mail.kind, mail.to[:3]) == ("report", user)
        }
        for user in ("ann", "bob")
    }
    assert (list(reports["ann"]), list(reports["bob"])) == ([1, 2, 6, 10], list(range(1, 11)))

    def told(mail):
        return [int(turn) for turn in re.findall(r"(?:did|Deployments) in turn (\d+)", mail.words)]

    assert [told(reports["ann"][turn]) for turn in (2, 6, 10)] == [[1], [3, 4, 5], [7, 8, 9]]
    assert [told(reports["bob"][turn]) for turn in (3, 4, 7)] == [[1, 2], [3], [4, 5, 6]]
    assert told(site.order("ann", "SHOW")) == [7, 8, 9]
    assert "REPORTS mine" in reports["bob"][3].words
