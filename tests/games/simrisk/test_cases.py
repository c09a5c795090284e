import json
import tomllib
from pathlib import Path

import pytest

from pbmserv import cli
from pbmserv.engine.options import RulesError
from pbmserv.games.simrisk.position import adjudicate

CASES = [
    case
    for name in ("simrisk.toml", "simrisk_edges.toml", "simrisk_teams.toml")
    for case in tomllib.loads((Path(__file__).parents[2] / "cases" / name).read_text(encoding="utf-8"))[
        "case"
    ]
]
GIVEN = ("phase", "turn", "options", "board", "hands", "due", "orders", "teams")
VALID = {"game": "simrisk", "phase": "move", "board": {"mid": ["ann", 8], "egy": ["bob", 3]}}


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_rule_case(case):
    result = adjudicate({key: case[key] for key in GIVEN if key in case})
    assert result["board"] == case["after"]
    refused = {player: [entry["line"] for entry in entries] for player, entries in result["refused"].items()}
    assert refused == case.get("refused", {})
    for key in {"hands_after", "earned", "out", "winners"} & case.keys():
        assert result[key.removesuffix("_after")] == case[key]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"phase": "attack"}, "phase"),
        ({"phase": None}, "phase"),
        ({"borad": {}}, "borad"),
        ({"board": {}}, "empty"),
        ({"board": []}, "board"),
        ({"board": {"egt": ["ann", 1]}}, "egt"),
        ({"board": {"mid": ["ann"]}}, "board"),
        ({"board": {"mid": ["ann", 1, 1]}}, "board"),
        ({"board": {"mid": ["", 1]}}, "board"),
        *(({"board": {"mid": ["ann", count]}}, "board") for count in (0, -1, 1.5, True, "3", None, 10**30)),
        ({"hands": {"ann": "sib"}}, "hands"),
        ({"hands": {"ann": ["xyz"]}}, "xyz"),
        ({"hands": {"ann": ["sib"], "bob": ["sib"]}}, "sib more often"),
        ({"hands": {"ann": ["jok"] * 3}}, "jok more often"),
        ({"hands": {"cy": ["sib"]}}, "cy"),
        ({"due": {"ann": -1}}, "due"),
        ({"due": {"cy": 3}}, "cy"),
        ({"orders": {"ann": ["mid 1"]}}, "orders"),
        ({"teams": [["ann", "bob"]]}, "two sides"),
        ({"teams": [["ann", "bob"], []]}, "two sides"),
        ({"teams": ["ann", "bob"]}, "teams"),
        ({"teams": [["ann", "cy"], ["dee"]]}, '"bob" on no side'),
        ({"teams": [["ann", "bob"], ["bob"]]}, '"bob" more than once'),
        ({"teams": [["ann"], ["bob"]], "options": {"teams": 3}}, "option differs"),
        ({"options": {"teams": 2}}, "two sides"),
        ({"options": {"crosing": "pass"}}, "-crossing"),
        ({"options": {"moves": 0}}, "1 to 9"),
        ({"options": {"moves": [1]}}, "options"),
    ],
    ids=str,
)
def test_an_invalid_position_names_its_fault(change, cause):
    with pytest.raises(RulesError, match=cause):
        adjudicate(VALID | change)


def test_orders_from_a_player_with_no_armies_are_refused():
    result = adjudicate(VALID | {"orders": {"cy": "mid 1 -> egy"}})
    assert (result["board"], list(result["refused"])) == (VALID["board"], ["cy"])


def test_the_command_answers_each_line_and_goes_on_after_a_bad_one(tmp_path, capsysbinary):
    good = json.dumps(VALID | {"orders": {"ann": "mid 4 → egy\nmid 9 -> eaf"}}).encode()
    bad = [b"{", b"[]", b"\xff", b'{"game": "chess"}', b'{"game": []}', b"{}", b'{"a":' + b"[" * 100_000]
    (tmp_path / "in").write_bytes(b"\xef\xbb\xbf" + b"\r\n".join([good, b"", *bad, b"  ", good]))
    assert cli.main(["adjudicate", str(tmp_path / "in")]) == 0
    first, *errors, last = map(json.loads, capsysbinary.readouterr().out.splitlines())
    assert [list(error) for error in errors] == [["error"]] * len(bad)
    assert first == last
    assert first == {
        "board": {"egy": ["ann", 1], "mid": ["ann", 4]},
        "hands": {},
        "refused": {
            "ann": [
                {"line": 2, "reason": "your other orders leave 4 of the 8 in mid; the most is mid 4 -> eaf"}
            ]
        },
        "earned": ["ann"],
        "out": ["bob"],
        "winners": ["ann"],
    }


def test_the_command_names_a_missing_file(tmp_path, capsys):
    assert cli.main(["adjudicate", str(tmp_path / "nowhere")]) == 1
    assert f"cannot read {tmp_path / 'nowhere'}" in capsys.readouterr().err
