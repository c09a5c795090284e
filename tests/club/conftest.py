"""One server for all these tests, put back as it was before each: opening one costs more than most tests."""

import sqlite3
from contextlib import closing

import pytest

from pbmserv.service.mailer import Mailer
from tests.club.table import MEMBERS, Table
from tests.harness import START, Site


def connect(site):
    return closing(sqlite3.connect(site.server.database.engine.url.database))


@pytest.fixture(scope="session")
def club_and_snapshot(tmp_path_factory):
    site = Site(tmp_path_factory.mktemp("club"), limits={"mails_per_hour": 10_000})
    site.signup(*MEMBERS)
    with site.server, closing(sqlite3.connect(":memory:")) as snapshot:
        with connect(site) as live:
            live.backup(snapshot)
        yield site, snapshot


@pytest.fixture
def site(club_and_snapshot, make_site):
    """With its members signed up, and no boards. `make_site` fixes the boards' seeds."""
    site, snapshot = club_and_snapshot
    with connect(site) as live:
        snapshot.backup(live)
    for mail in (site.home / "outbox" / "new").iterdir():
        mail.unlink()
    site.now, site.sent, site.news, site.mailer = START, [], [], Mailer(site.server)
    return site


@pytest.fixture(params=["simrisk", "risk", "junior"])
def game(request):
    return request.param


@pytest.fixture
def start(site):
    """Starts a board whose master is meg, unless its terms name another."""

    def start(players="ann bob", terms="", game="simrisk"):
        clock = "-clock=180d" if game == "junior" and "-clock" not in terms else ""
        answer = site.mail(players.split()[0], f"{game} challenge {players} --master=meg {clock} {terms}")
        assert answer.kind == "info", answer
        return Table(site, game, int(answer["X-PBM-Board"]))

    return start
