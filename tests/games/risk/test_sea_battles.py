"""A sea battle that goes on over several mails, and the records from before it could."""

import gzip
import json
from pathlib import Path

import pytest

import pbmserv
from pbmserv.club.records.verification import MismatchError
from pbmserv.engine.maps import load_map
from pbmserv.engine.view import Navy
from pbmserv.games.risk import GAME
from pbmserv.games.risk.rules.state import NAVY_COST
from tests.games.risk.games import NAMES, after, midgame

WORLD = load_map("world")
# Played on release 1.0.0, which skipped bob's second ENGAGE, in a closed turn and in the open one.
OLD_RECORD = gzip.decompress((Path(__file__).parent / "engaged-twice-1.0.0.json.gz").read_bytes()).decode()


def test_the_attacker_sees_the_dice_and_goes_on_in_his_next_mail():
    navies = {"n1": Navy("n1", "red", "nao"), "n2": Navy("n2", "blue", "nao")}
    state = midgame("mid red 1, egy blue 1", {"navies": True}, navies=navies)
    state = after(state, "red", "ENGAGE nao bob n1 ROLLS 1", [1, 1])
    assert "can only go on with its battle" in str(
        GAME.narrator.receipt(GAME.rules.view(state, "red"), NAMES)
    )
    state = after(state, "red", "ENGAGE nao bob n1 ROLLS 1", [6, 1])
    assert list(state.navies) == ["n1"]
    assert "Its turn is over" in str(GAME.narrator.receipt(GAME.rules.view(state, "red"), NAMES))


def test_a_record_in_which_a_second_engage_was_skipped_still_verifies():
    pbmserv.verify(OLD_RECORD)
    record = json.loads(OLD_RECORD)
    next(entry for entry in record["log"] if "ROLLS" in str(entry.get("orders")))["corrected"] = True
    with pytest.raises(MismatchError):
        pbmserv.verify(json.dumps(record))


def test_only_the_entry_that_needs_it_is_marked_as_corrected(site):
    site.start("ann bob", "-navies", "risk")
    for user in ("ann", "bob"):
        site.order(user, "PASS")
    board = site.export()["board"]
    port = {owner: code for code, (owner, _) in board.items() if "nao" in WORLD.seas_of(code)}
    for user, rest in (("ann", "SAIL n1 nao\nEND"), ("bob", "SAIL n2 nao\nENGAGE nao ann n2 ROLLS 1")):
        left = site.export()["state"]["turn"]["left"] - NAVY_COST
        site.order(user, f"BUILD {port[user]} nao\n{port[user]} {left}\n{rest}")
    marks = [entry.get("corrected") for entry in site.export()["log"] if entry["kind"] == "orders"]
    assert marks == [None, None, None, True]
