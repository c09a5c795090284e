import itertools
import os
from types import SimpleNamespace

import pytest

from pbmserv.club.boards import bots, dealing
from pbmserv.games import MAIN_GAME, game_on
from pbmserv.notices import maps_in
from pbmserv.service import rendering
from tests.harness import Site
from tests.reports.reading import assert_inert

pytest_plugins = ["tests.servers.fixtures", "tests.shortcuts", "tests.store.old_sqlite"]


@pytest.fixture(autouse=True)
def no_settings_from_outside(monkeypatch):
    for name in list(os.environ):
        if name.startswith("PBMSERV_"):
            monkeypatch.delenv(name)


@pytest.fixture(autouse=True)
def easy_bots(monkeypatch):
    """Every seat gets the quick bot, unless a test's module puts a fixture of its own in this one's place."""
    monkeypatch.setattr(bots, "searches", lambda match, seat: False)


@pytest.fixture(autouse=True)
def rendered(monkeypatch):
    """Every mail that a test's process renders is read back, though no `Site` may collect it."""
    parts, words_of = [], rendering._words

    def noting(document, payload, text_only):
        text, html = words_of(document, payload, text_only)
        map_key = next(iter(maps_in(payload.notice)), None)
        notation = game_on(payload.game or MAIN_GAME, map_key).notation
        parts.extend((part, kind, notation) for part, kind in ((text, "plain"), (html, "html")) if part)
        return text, html

    monkeypatch.setattr(rendering, "_words", noting)
    yield parts
    for part in parts:
        assert_inert(*part)


@pytest.fixture
def make_site(tmp_path, monkeypatch):
    """Boards get fixed seeds, so that a test deals the same game every time."""
    seeds, sites = itertools.count(1), []
    monkeypatch.setattr(
        dealing, "secrets", SimpleNamespace(token_hex=lambda size: f"{next(seeds):0{2 * size}x}")
    )

    def make(home=None, **settings):
        sites.append(Site(home or tmp_path / f"home{len(sites)}", **settings))
        return sites[-1]

    yield make
    for site in sites:
        site.server.close()


@pytest.fixture
def site(make_site):
    return make_site()


def pytest_addoption(parser):
    parser.addoption("--fail-on-skip", action="store_true", help="fail the run if any test was skipped")


def pytest_sessionfinish(session):
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if session.config.getoption("--fail-on-skip") and reporter and reporter.stats.get("skipped"):
        reporter.write_line("\nA test was skipped, and --fail-on-skip is set.", red=True)
        session.exitstatus = pytest.ExitCode.TESTS_FAILED
