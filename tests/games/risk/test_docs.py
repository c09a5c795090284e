"""The examples in docs/risk.md and docs/adjudicate.md are true."""

import json
import re

import pytest

from pbmserv.bundled import bundled
from pbmserv.engine.maps import load_map
from pbmserv.engine.options import RulesError, read_options
from pbmserv.games import GAMES
from pbmserv.games.risk import GAME
from pbmserv.games.risk.rules.legality import check_legal
from pbmserv.games.risk.rules.orders import Fortify
from tests.games.risk.games import EVERYTHING, read

WORLD = load_map("world")


def page(name):
    return (bundled("docs") / f"{name}.md").read_text(encoding="utf-8")


def blocks(name, language):
    found = re.findall(r"^```(\w*)\n(.*?)^```", page(name), re.DOTALL | re.MULTILINE)
    return [text for label, text in found if label == language]


@pytest.mark.parametrize("block", blocks("risk", ""), ids=lambda block: block.split("\n")[0])
def test_each_order_in_the_rules_is_canonical_and_fits_the_map(block):
    lines = read(block).lines
    assert len(lines) == len(block.splitlines())
    for line in lines:
        assert str(line.order).replace("red", "ann").replace("blue", "bob") == line.text
        options = EVERYTHING | {"enhanced": not isinstance(line.order, Fortify)}
        check_legal(line.order, read_options(GAME.rules.options, options))


def test_the_rules_list_the_seas_of_the_map():
    text = " ".join(page("risk").split())
    for code, sea in WORLD.seas.items():
        assert f"{sea.name} ({code}): {', '.join(sea.coasts)}. Next to {', '.join(sea.borders)}." in text


EXAMPLES = list(map(json.loads, blocks("adjudicate", "json")))


@pytest.mark.parametrize(("position", "shown"), list(zip(EXAMPLES[::2], EXAMPLES[1::2], strict=True)))
def test_each_position_gives_the_result_shown(position, shown):
    try:
        result = GAMES[position["game"]].adjudicate(position)
    except RulesError as error:
        result = {"error": str(error)}
    assert {key: result.get(key) for key in shown} == shown
