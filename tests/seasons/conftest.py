from types import SimpleNamespace

import pytest

from pbmserv.club.seasons import finding
from tests.invitations.conftest import no_pictures  # noqa: F401
from tests.seasons.league import League


@pytest.fixture
def make_league(make_site, monkeypatch):
    monkeypatch.setattr(finding, "secrets", SimpleNamespace(token_hex=lambda size: "5eed"))
    return lambda **settings: League(make_site(**{"signup": "confirm"} | settings))


@pytest.fixture
def league(make_league):
    return make_league()
