import dataclasses
import tomllib
from pathlib import Path

import pytest

from pbmserv.inbox.invitations.changes import read_changes, terms_mentioned
from pbmserv.inbox.invitations.phrases import Changes
from pbmserv.prose.yes_or_no import yes_or_no

CASES = tomllib.loads((Path(__file__).parents[1] / "cases/offer_changes.toml").read_text())["case"]
NAMES = ("bob jones", "bob", "bob@example.org", "carl", "carl@example.org")
MAPS = ("world", "quick", "europe", "rome", "twin-volcano")


def read(text):
    """What differs from a mail that says nothing."""
    changes = read_changes(text.splitlines(), NAMES, "dave".__eq__, "Ann Lee", maps=MAPS)
    found = dataclasses.asdict(changes) | {"unread": bool(changes.unread), "says": yes_or_no(changes.rest)}
    usual = dataclasses.asdict(Changes()) | {
        "unread": False,
        "says": "unclear",
        "rest": changes.rest,
        "passed_over": changes.passed_over,
    }
    return {name: value for name, value in found.items() if value != usual[name]}


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["text"][:40])
def test_an_organisers_words(case):
    assert read(case["text"]) | {"text": case["text"]} == case


@pytest.mark.parametrize(
    ("text", "game", "terms"),
    [
        ("Who is up for classic Risk? About one move a day.", "risk", {"deadline": "1440m"}),
        ("No excuses! 2v2 with fog of war", "", {"teams": "2", "fog": True}),
        ("Classic risk on the Europe map, light fog?", "risk", {"map": "europe", "fog": "light"}),
        ("A quick one, without fog. Let us take on the world, and then Europe", "", {}),
        ("It is not classic Risk", "", {}),
        ("Risk is a classic. I am back in 2 days, and my junior is 9.", "", {}),
    ],
)
def test_only_plain_mentions_in_a_mail_to_friends_are_terms(text, game, terms):
    assert terms_mentioned([text]) == Changes(game, terms)
