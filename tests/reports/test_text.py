import pytest

from pbmserv.engine.notation.reading import read_orders
from pbmserv.games import GAMES
from pbmserv.prose.document import Bullets, Document, Item, Row, Table
from pbmserv.prose.lines import lines_of
from pbmserv.reports import text
from pbmserv.reports.text import as_text

NOTATION = GAMES["simrisk"].notation


def listed(words):
    return as_text(Document("Title", [Bullets([Item(words)]), Table([], [Row([], words)])]), NOTATION)


@pytest.mark.parametrize(
    "order", ["mid 4 -> egy", "PASS", "RESIGN 1", "yes", "Turn 3:", "attack Peru with 3"]
)
def test_no_list_is_read_back_wherever_it_breaks_and_none_is_tried(order, monkeypatch):
    tried = []
    monkeypatch.setattr(text, "is_inert", lambda line, notation: tried.append(line) or True)
    for width in range(55, 72):
        written = listed(f"{'x' * width}\n{order}")
        assert not read_orders(lines_of(written), NOTATION, {}).holds_play
        assert max(map(len, written.splitlines())) <= 72
    assert set(tried) <= {"Title"}


def test_an_item_keeps_every_word_and_each_territory_on_one_line():
    for width in range(40, 69):
        words = f"{'x' * width} has Middle East (mid, 3), Peru (per, 12)"
        item = listed(words).split("\n\n")[1]
        assert item.removeprefix("| ").replace("\n|   ", " ") == words
        assert "Middle East (mid, 3)" in item and "Peru (per, 12)" in item


def test_a_word_that_is_longer_than_a_line_is_cut():
    assert listed("é" * 100).splitlines()[2:4] == [f"| {'é' * 68}", f"|   {'é' * 32}"]
