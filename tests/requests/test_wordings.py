import tomllib
from pathlib import Path

import pytest

from tests.requests.conftest import with_master
from tests.requests.outcomes import outcome

CASES = tomllib.loads((Path(__file__).parents[1] / "cases" / "requests.toml").read_text())
USERS = {"player": "ann", "master": "meg"}


@pytest.mark.parametrize(("role", "meant"), [(role, meant) for role in CASES for meant in CASES[role]])
def test_an_answer_does_what_it_asks_and_no_more(reused, role, meant):
    came = {
        text: outcome(reused.after("mastered", with_master), USERS[role], text) for text in CASES[role][meant]
    }
    assert {text: each for text, each in came.items() if each != meant} == {}
