"""What the rule books claim of their examples is so, and their subjects work by mail."""

import json
import re
import subprocess
import sys

import pytest

from pbmserv.engine.maps import load_map
from pbmserv.games import GAMES
from pbmserv.games.simrisk.notation import NOTATION
from tests.games.risk.test_docs import blocks, page

WORLD = load_map("world")


def shown_after(name, lead):
    """The block of examples that follows these words."""
    return re.search(rf"{lead}\n\n```\w*\n(.*?)```", page(name), re.DOTALL)[1]


def adjudicated(game, board, orders, **more):
    holdings = {code: [owner, int(count)] for code, owner, count in map(str.split, board.split(","))}
    result = GAMES[game].adjudicate({"board": holdings, "orders": orders, **more})
    assert not result["refused"]
    return result


@pytest.mark.parametrize(
    ("lead", "meaning"), [("These all mean the same:", "mid 4 -> egy"), ("So do these:", "mid 5")]
)
def test_spellings_said_to_be_alike_are(lead, meaning):
    text = shown_after("simrisk", lead)
    assert [str(line.order) for line in NOTATION.read(text, {}).lines] == [meaning] * len(text.splitlines())


def test_several_orders_share_a_line():
    script = NOTATION.read(shown_after("simrisk", "`joker` or `wild`:"), {})
    assert [str(line.order) for line in script.lines] == ["CARDS sib mid jok", "mid 5", "seu 3"]


@pytest.mark.parametrize(
    ("words", "defenders", "brought", "left"),
    [
        ("Ann defends with 4, Bob brings 5 and Cy brings 6. Cy is left with 1.", 4, (0, 5, 6), ["cy", 1]),
        ("defends with 3 and brings 3 more, and Bob brings 5. Ann is left with 1.", 3, (3, 5, 0), ["ann", 1]),
        ("Cy brings 6 as well. Ann ties with Cy, and as the defender she keeps 1.", 3, (3, 5, 6), ["ann", 1]),
        ("with 3, and Bob and Cy bring 5 each. The territory is left empty.", 3, (0, 5, 5), None),
    ],
)
def test_the_four_battles_of_simrisk(words, defenders, brought, left):
    assert words in page("simrisk")
    homes = {"ann": "naf", "bob": "seu", "cy": "mid"}
    orders = {who: f"{homes[who]} {count} -> egy" for who, count in zip(homes, brought, strict=True)}
    board = f"egy ann {defenders}, naf ann 9, seu bob 9, mid cy 9"
    assert adjudicated("simrisk", board, orders, phase="move")["board"].get("egy") == left


@pytest.mark.parametrize(
    ("dice", "taken", "skipped"), [([6, 6, 6, 1], True, []), ([1, 1, 1, 6], False, [4])], ids=["won", "lost"]
)
def test_the_whole_turn_of_risk_runs_and_skips_what_the_dice_spoil(dice, taken, skipped):
    result = adjudicated(
        "risk",
        "mid ann 1, ind ann 3, egy bob 1, eaf bob 1, jap bob 1",
        {"ann": shown_after("risk", "A whole turn looks like this:")},
        player="ann",
        phase="deploy",
        hands={"ann": ["sib", "mid", "jok"]},
        due={"ann": 5},
        dice=dice * 20,
    )
    assert result["ended"]
    assert (result["board"]["eaf"][0] == "ann", result["board"]["ind"]) == (taken, ["ann", 1])
    assert [note["line"] for note in result["notes"]] == skipped


def test_the_overrun_that_is_worked_out():
    assert "14 overrun 9, and roll 1, 4 and 5 against 6 and 3" in page("risk")
    terms = {"player": "ann", "phase": "attack", "options": {"overrun": True}, "dice": [1, 4, 5, 6, 3]}
    result = adjudicated("risk", "mid ann 14, egy bob 9", {"ann": "OVERRUN mid -> egy"}, **terms)
    assert result["board"] == {"mid": ["ann", 1], "egy": ["ann", 4]}


@pytest.mark.parametrize("game", ["risk", "junior"])
def test_each_challenge_starts_a_game(site, game):
    site.signup("ann", "bob", "cy")
    subjects = shown_after(game, "a subject like one of these:").splitlines()
    for number, subject in enumerate(subjects, 1):
        assert site.mail("ann", subject).kind == "info"
        assert site.export(number)["game"] == game


def test_the_subject_for_a_preview_gets_odds(site):
    board = site.start(game="risk")
    for user in ("ann", "bob"):
        site.order(user, "PASS")
    held = site.export(board)["board"]
    source, target = next(
        (source, target)
        for source, (owner, armies) in held.items()
        for target in WORLD.borders[source]
        if armies > 1 and owner == "ann" != held[target][0]
    )
    subject = shown_after("risk", "for board 12:").strip().replace("12", str(board))
    assert "The chance of taking it" in site.mail("ann", subject, f"{source} all -> {target}").words


def test_the_command_for_adjudicate_gives_a_result(tmp_path):
    (command,) = blocks("adjudicate", "sh")
    position, arguments = re.fullmatch(r"echo '(.*)' \|\s+pbmserv (.*)\n", command).groups()
    run = [sys.executable, "-m", "pbmserv", "--home", tmp_path, *arguments.split()]
    printed = subprocess.run(run, input=position, capture_output=True, text=True, check=True).stdout
    assert json.loads(printed)["board"] == {"mid": ["ann", 4], "egy": ["ann", 1]}
