import tomllib
from pathlib import Path

import pytest

from pbmserv.prose.yes_or_no import is_plain_yes, yes_or_no

CASES = tomllib.loads((Path(__file__).parents[1] / "cases" / "yes_or_no.toml").read_text())


@pytest.mark.parametrize("meaning", ["yes", "no", "unclear"])
def test_an_answer_is_read_as_it_was_meant(meaning):
    assert [text for text in CASES[meaning] if yes_or_no(text.split("\n")) != meaning] == []


def test_only_a_yes_without_reservation_is_plain():
    texts = CASES["plain"] + CASES["not_plain"]
    assert [text for text in texts if is_plain_yes(text.split("\n"))] == CASES["plain"]
