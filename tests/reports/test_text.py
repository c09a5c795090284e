import pytest

from pbmserv.prose.document import Bullets, Document, Item, Row, Table
from pbmserv.reports.text import as_text
from tests.reports.reading import assert_inert


def listed(words):
    return as_text(Document("Title", [Bullets([Item(words)]), Table([], [Row([], words)])]))


@pytest.mark.parametrize(
    "order", ["mid 4 -> egy", "PASS", "RESIGN 1", "yes", "Turn 3:", "attack Peru with 3"]
)
def test_no_list_is_read_back_wherever_it_breaks(order):
    for width in range(55, 72):
        written = listed(f"{'x' * width}\n{order}")
        assert_inert(written)
        assert max(map(len, written.splitlines())) <= 72


def test_an_item_keeps_every_word_and_each_territory_on_one_line():
    for width in range(40, 69):
        words = f"{'x' * width} has Middle East (mid, 3), Peru (per, 12)"
        item = listed(words).split("\n\n")[2]
        assert item.removeprefix("| ").replace("\n|   ", " ") == words
        assert "Middle East (mid, 3)" in item and "Peru (per, 12)" in item


def test_a_word_that_is_longer_than_a_line_is_cut():
    assert listed("é" * 100).splitlines()[4:6] == [f"| {'é' * 68}", f"|   {'é' * 32}"]
