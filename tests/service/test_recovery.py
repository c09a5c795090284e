"""A restore with IMAP, whose mailbox still holds all mail since the backup."""

from datetime import timedelta

import pytest

from tests.cli.conftest import run
from tests.harness import password_of, write_mail, write_reply

__all__ = ["run"]


class Club:
    """Ann and Bob at board 1, backed up as it began."""

    def __init__(self, site, run, imap_account, game):
        self.site, self._run, self._imap, self._file = (
            site,
            run,
            imap_account,
            site.home.with_suffix(".backup"),
        )
        site.start(game=game)
        self.does("backup", self._file)

    def does(self, *command):
        result = self._run(self.site, *command, environ=self._imap.environ())
        assert (result.status, result.err) == (0, "")
        return result.out

    def mails(self, *raws):
        """They come, and a tick reads them. Returns all that has left since the last call."""
        self.site.now += timedelta(minutes=10)
        self._imap.append(*raws, arrived=self.site.now)
        self.does("tick")
        return self.site.collect()

    def answer(self, user, text, kind="report"):
        return write_reply(self.site.latest(user, kind), text, date=self.site.now)

    def command(self, user, subject, body=""):
        signed = subject.replace("USER PASS", f"{user} {password_of(user)}")
        return write_mail(user, signed, body, date=self.site.now)

    def restore(self, *flags, disk_was_lost=False):
        if disk_was_lost:
            self.site.server.close()
            for file in self.site.home.glob("pbmserv.db*"):
                file.unlink()
        return self.does("restore", self._file, *flags)


@pytest.fixture
def make_club(site, run, imap_account):
    return lambda game="simrisk": Club(site, run, imap_account, game)


def kinds(mails):
    return sorted((mail.to.partition("@")[0], mail.kind, mail["X-PBM-Turn"]) for mail in mails)


@pytest.mark.parametrize("disk_was_lost", [False, True])
def test_orders_come_back_but_the_announced_turn_stays_open_and_nothing_is_sent_again(
    make_club, site, disk_was_lost
):
    club, sent = make_club(), {user: site.bot_orders(user) for user in ("ann", "bob")}
    club.mails(
        club.command("ann", "message USER PASS bob", "Meet me in Egypt"),
        club.answer("ann", f"{sent['ann']}\nPRESS bob\nPeace?\nENDPRESS\nSHOW"),
        club.command("bob", "simrisk move 1 USER PASS", sent["bob"]),
    )
    club.mails(club.answer("ann", "PASS"), club.command("bob", "simrisk move 1 USER PASS", "CLEAR"))
    club.restore("--announce", disk_was_lost=disk_was_lost)

    news = club.mails(write_mail("cat", "help"))

    told = [(user, kind, "1") for user in sent for kind in ("notice", "report")]
    assert kinds(news) == [*told, ("cat", "info", None)]
    assert {user: "\n".join(lines) for user, lines in site.export()["orders"].items()} == sent
    assert "answer with PASS" in site.latest("ann", "notice").words
    assert kinds(club.mails(club.answer("ann", "PASS"))) == [("ann", "receipt", "1")]
    club.mails(club.answer("bob", "PASS", "notice"))
    assert site.export()["turn"] == 2


def test_a_club_that_is_still_there_knows_its_receipts_and_what_it_had_not_read(
    make_club, site, imap_account
):
    club = make_club()
    first, second = (line.split()[0] + " 1" for line in site.bot_orders("ann").splitlines()[:2])
    club.mails(club.answer("ann", first))
    club.mails(club.answer("ann", second, "receipt"))
    imap_account.append(club.command("ann", "message USER PASS bob", "Are you there?"))
    club.restore()
    club.restore("--announce")
    news = club.mails()
    assert site.export()["orders"]["ann"] == [second]
    assert sum("Are you there?" in mail.words for mail in news) == 1


def test_a_club_that_only_moves_house_carries_out_all_mail_since(make_club, site, imap_account):
    club = make_club()
    imap_account.append(club.answer("ann", "PASS"), club.answer("bob", "PASS"))
    assert "restore again with --announce" in club.restore(disk_was_lost=True)
    assert [mail.kind for mail in club.mails()].count("receipt") == 2 and site.export()["turn"] == 2


def test_a_mail_that_ended_a_players_turn_is_asked_for_again(make_club, site):
    club = make_club("junior")
    whole_turn = site.bot_orders("ann").splitlines()[0] + "\nEND"
    club.mails(club.answer("ann", whole_turn))
    club.restore("--announce")
    club.mails()
    assert site.export()["turn"] == 1 and "must come again" in site.latest("ann", "notice").words
    club.mails(club.answer("ann", whole_turn))
    assert site.export()["turn"] == 2
