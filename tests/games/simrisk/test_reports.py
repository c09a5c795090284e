"""The narrator's words, and what the notation makes of them when they come back in a reply."""

import re
import textwrap
from itertools import islice

import pytest
from msgspec.structs import replace

from benchmarks.simrisk_baselines import greedy_player, play, random_player
from pbmserv.bundled import bundled
from pbmserv.engine.view import PUBLIC, Holding
from pbmserv.games.simrisk import GAME
from pbmserv.games.simrisk.narrator import guidance
from pbmserv.games.simrisk.notation import NOTATION
from pbmserv.prose.document import Bullets, Verbatim
from tests.games.simrisk.test_game import DEPLOYING, MARCHING, close, mail, preview

NAMES = {"red": "ann", "blue": "bob", "yellow": "cy"}
PARTS = (GAME.narrator.instructions, GAME.narrator.story, GAME.narrator.belongings, GAME.narrator.receipt)


def prose(blocks):
    pieces = (piece for block in blocks for piece in (block.items if isinstance(block, Bullets) else [block]))
    return [piece.text for piece in pieces if not isinstance(piece, Verbatim)]


def printed(blocks):
    return [line for block in blocks if isinstance(block, Verbatim) for line in block.lines]


@pytest.fixture(scope="module")
def states():
    return list(islice(play([greedy_player, random_player, greedy_player], "words"), 120))


def test_no_wrapped_line_of_prose_is_an_order(states):
    for state in states[:9] + states[-3:]:
        for seat in ("red", "blue", PUBLIC):
            for text in (text for part in PARTS for text in prose(part(GAME.rules.view(state, seat), NAMES))):
                assert NOTATION.read(textwrap.fill(text, 40 + state.turn % 33), NAMES).lines == (), text


def test_every_example_is_legal_and_every_printed_order_fits_a_line(states):
    for state in states[:-1]:
        for seat in GAME.rules.progress(state).acting:
            view = GAME.rules.view(state, seat)
            examples = printed(guidance.instructions(view, NAMES))
            submitted = mail(state, "\n".join(examples), seat)
            assert (submitted.effect, submitted.refused) == ("replaced", ())
            receipt = printed(GAME.narrator.receipt(view, NAMES))
            assert [line.order for line in NOTATION.read("\n".join(receipt), NAMES).lines] == [
                *view.sheet.orders
            ]
            assert max(map(len, examples + receipt)) <= 70


def test_a_turn_is_told_with_its_arithmetic_and_the_reader_first():
    board = MARCHING.board | {"eaf": Holding("blue", 3), "con": Holding("red", 3)}
    state = mail(replace(MARCHING, board=board), "mid 7 -> egy, con all -> eaf").state
    state = close(mail(state, "egy 1 -> mid, ala all -> kam", "blue").state)
    assert prose(GAME.narrator.story(GAME.rules.view(state, "blue"), NAMES)) == [
        "What happened to you in turn 6",
        "You lost Egypt to ann.",
        "You occupied Kamchatka.",
        "You lost Alaska, now empty.",
        "You held East Africa.",
        "The fighting cost you 5 armies.",
        "Clashes on the borders in turn 6",
        "Between Middle East and Egypt, ann's 7 met your 1. ann marched on with 7 - 1 = 6.",
        "Battles in turn 6",
        "Egypt (egy): ann's 6 (from Middle East) against your 2 (defending). ann took it with 6 - 2 = 4.",
        "East Africa (eaf): your 3 (defending) against ann's 3 (from Congo)."
        " Level at 3, so as the defender you held it with 1.",
        "Without a battle in turn 6",
        "ann marched out of Congo.",
        "You walked into Kamchatka, and marched out of Alaska.",
    ]


def test_a_deployment_names_cards_to_their_owner_only_and_says_what_the_server_did():
    state = close(mail(DEPLOYING, "CARDS sib ura yak, naf 14").state)
    own, public = (
        " ".join(prose(GAME.narrator.story(GAME.rules.view(state, seat), NAMES))) for seat in ("red", PUBLIC)
    )
    assert "You traded Siberia (sib, infantry), Ural (ura, artillery) and Yakutsk" in own
    assert "ann traded a set of cards for 10 armies. ann placed 15 armies: North Africa (+15)." in public
    assert "The server chose where 1 of them went." in public
    assert "The server placed 3 armies for bob: Egypt (+3)." in public


@pytest.mark.parametrize(
    ("state", "text", "words"),
    [
        (MARCHING, "mid 4 -> egy", "You are ready"),
        (MARCHING, "mid all -> egy", "This leaves Middle East empty"),
        (MARCHING, "mid 4 -> egt", "a line was refused"),
        (MARCHING, "WAIT", "you asked to wait"),
        (MARCHING, "Hello", "no order has come"),
        (DEPLOYING, "mid 4", "1 army still to place"),
    ],
)
def test_a_receipt_says_what_is_left_to_do(state, text, words):
    assert words in " ".join(
        prose(GAME.narrator.receipt(GAME.rules.view(mail(state, text).state, "red"), NAMES))
    )


@pytest.mark.parametrize(
    ("state", "text", "words"),
    [
        (MARCHING, "mid 5 -> egy", "Egypt (egy) would have 2 of ann's."),
        (
            DEPLOYING,
            "CARDS mid ala nwt, naf 4",
            "North Africa (+4) and Middle East (+2), with 11 armies left",
        ),
    ],
)
def test_a_preview_is_told(state, text, words):
    assert words in " ".join(prose(GAME.narrator.preview(preview(state, text).view, NAMES)))


def test_the_manual_shows_only_orders_that_can_be_read_and_every_option():
    manual = (bundled("docs") / "simrisk.md").read_text(encoding="utf-8")
    lines = [line for block in re.findall(r"```\n(.*?)```", manual, re.DOTALL) for line in block.splitlines()]
    assert lines
    for line in lines:
        script = NOTATION.read(line, {})
        assert script.lines, line
        assert not script.unreadable
    assert all(option.syntax in manual for option in GAME.rules.options)
