import pytest

from tests.invitations.friends import Friends


@pytest.fixture
def make_friends(make_site):
    return lambda **settings: Friends(make_site(**{"signup": "confirm"} | settings))


@pytest.fixture
def friends(make_friends):
    return make_friends()


@pytest.fixture(autouse=True)
def no_pictures(monkeypatch):
    """Drawing the maps would take most of these tests' time."""
    monkeypatch.setattr("pbmserv.service.rendering.Renderer._drawer", lambda *_: None)
