"""The rule cases in tests/cases/risk-*.toml.

A case is a position for `adjudicate` and what must come of it. It is player a's turn, in the attack phase
unless it says otherwise, and b also holds `elsewhere`, so that a conquest does not end the game.
`changes` lists the territories that change. `refused`, `cut` and `skipped` are line numbers, and every
refusal (with none, every note) must contain `because`.
`KEY_after`, `earned`, `ended`, `out` and `winners` must match where given.
Every listed die must be used, and pieces that a case does not mention must stay as they were.
"""

import tomllib
from pathlib import Path

import pytest

from pbmserv.games.risk.position import adjudicate

POSITION = {"player", "phase", "options", "board", "hands", "due", "orders", "dice", "standing", "teams"}
PIECES = {"armour", "fighters", "navies"}
DEFAULTS = {"player": "a", "phase": "attack", "elsewhere": {"jap": ["b", 1]}}


def all_cases():
    for path in sorted((Path(__file__).parents[2] / "cases").glob("risk-*.toml")):
        data = tomllib.loads(path.read_text(encoding="utf-8"))
        for case in data["case"]:
            yield pytest.param(DEFAULTS | data["defaults"] | case, id=f"{path.stem}: {case['name']}")


@pytest.mark.parametrize("case", list(all_cases()))
def test_rule_case(case):
    position = {key: case[key] for key in (POSITION | PIECES) & case.keys()}
    position["board"] = case["elsewhere"] | case["board"]
    untouched = adjudicate(position | {"orders": {}})
    result = adjudicate(position)

    refusals = [refusal for refused in result["refused"].values() for refusal in refused]
    assert [refusal["line"] for refusal in refusals] == case.get("refused", []), refusals
    reasons = [line["reason"] for line in refusals or result["notes"]]
    assert all(case.get("because", "") in reason for reason in reasons), reasons
    for kind in ("cut", "skipped"):
        assert [note["line"] for note in result["notes"] if note["kind"] == kind] == case.get(kind, [])
    assert result["board"] == position["board"] | case.get("changes", {})
    assert result["dice_used"] == len(case.get("dice", ()))

    expected = {key: untouched[key] for key in PIECES}
    for key in case.keys() - POSITION - PIECES - {"name", "elsewhere", "changes", "refused", "because"}:
        if key not in ("cut", "skipped"):
            expected[key.removesuffix("_after")] = case[key]
    assert {key: result[key] for key in expected} == expected
