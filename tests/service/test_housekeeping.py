"""What `tick` clears away, and what it must keep."""

from sqlalchemy import func, select

from pbmserv.club.accounts import members
from pbmserv.store.tables import Account, Allowance, OutboxMail, Token
from tests.harness import password_of, write_mail
from tests.service.live import kinds


def count(site, table):
    with site.server.reading() as context:
        return context.session.scalar(select(func.count()).select_from(table))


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


def test_sent_mail_is_forgotten_but_received_mail_is_still_known(site):
    raw = write_mail("cat", "help")
    site.deliver(raw)
    site.tick(days=29)
    assert count(site, OutboxMail) == 1
    site.tick(days=400)
    site.tick(days=1)
    assert (count(site, OutboxMail), count(site, Allowance), site.deliver(raw)) == (0, 0, [])


def test_housekeeping_that_raises_stops_no_deadline(site, monkeypatch):
    site.start()
    monkeypatch.setattr(members, "drop_unconfirmed", lambda context: 1 / 0)
    assert kinds(site.tick(days=3)) == [("ann", "report"), ("bob", "report")]
