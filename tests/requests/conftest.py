import pytest

from tests.commands.conftest import (  # noqa: F401
    change_settings,
    club,
    configure,
    one_server,
    reused,
    site,
    table,
)


def with_master(empty):
    empty.signup("ann", "bob", "carl", "meg")
    empty.start("ann bob carl", "--master=meg")


@pytest.fixture
def mastered(reused):  # noqa: F811
    """Board 1 of ann, bob and carl, with meg as its master."""
    return reused.after("mastered", with_master)
