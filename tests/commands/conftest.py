"""One server serves every test, put back to a saved state each time: that is far quicker than a new one."""

import shutil
import sqlite3
from contextlib import closing
from functools import partial

import msgspec
import pytest

from pbmserv.settings import Settings
from tests.harness import START, Site


class ReusedSite:
    def __init__(self, home):
        self.site = Site(home)
        self._saved = {}
        self._save("empty")

    def restore(self, name):
        database, sent = self._saved[name]
        with self._database() as live:
            database.backup(live)
        shutil.rmtree(self.site.home / "outbox", ignore_errors=True)
        self.site.now, self.site.sent, self.site.news = START, list(sent), []
        return self.site

    def after(self, name, set_up):
        if name not in self._saved:
            set_up(self.restore("empty"))
            self._save(name)
        return self.restore(name)

    def close(self):
        self.site.server.close()
        for database, _ in self._saved.values():
            database.close()

    def _save(self, name):
        self._saved[name] = (sqlite3.connect(":memory:"), list(self.site.sent))
        with self._database() as live:
            live.backup(self._saved[name][0])

    def _database(self):
        return closing(sqlite3.connect(self.site.server.database.engine.url.database))


@pytest.fixture(scope="session")
def one_server(tmp_path_factory):
    reused = ReusedSite(tmp_path_factory.mktemp("home"))
    yield reused
    reused.close()


@pytest.fixture
def reused(one_server, make_site):
    """Asks for `make_site` because that fixes the boards' seeds."""
    return one_server


@pytest.fixture
def site(reused):
    return reused.restore("empty")


@pytest.fixture
def club(reused):
    """Three players, and no board."""
    return reused.after("club", lambda site: site.signup("ann", "bob", "carl"))


@pytest.fixture
def table(reused):
    """Board 1, in its first deployment."""
    return reused.after("table", lambda site: site.start("ann bob carl"))


@pytest.fixture
def change_settings(monkeypatch):
    def change(site, **changes):
        settings = msgspec.to_builtins(site.server.settings) | changes
        monkeypatch.setattr(site.server, "settings", msgspec.convert(settings, Settings))
        return site

    return change


@pytest.fixture
def configure(site, change_settings):
    """The empty site, with other settings."""
    return partial(change_settings, site)
