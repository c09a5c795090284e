"""The HTML part: whole, escaped, with nothing remote, and with nothing to read back as an order."""

from typing import get_args

import pytest
from selectolax.lexbor import LexborHTMLParser

from pbmserv.drawing.palette import colours_of
from pbmserv.prose.document import (
    Block,
    Bullets,
    Callout,
    Document,
    Heading,
    Item,
    Link,
    Paragraph,
    Picture,
    Row,
    SmallPrint,
    Table,
    Verbatim,
)
from pbmserv.reports.html import as_html
from pbmserv.reports.manual import manual_page
from pbmserv.reports.text import as_text
from pbmserv.web.rulebook import rule_pages
from tests.reports.reading import assert_inert


def every_block(text):
    return Document(
        f"{text}: {text}",
        [
            Heading(text),
            Paragraph(text),
            Callout(text),
            Callout(text, alarm=True),
            Bullets([Item(text)]),
            Bullets([Item(text, "red"), Item(text)]),
            Verbatim([text, f"  {text}", f"one\n{text}"]),
            Table([text, text], [Row([text, "7"], "", "blue"), Row(["7", text], "")]),
            Picture("map", text, b""),
            Link(text, "https://example.net/"),
            SmallPrint(text),
        ],
    )


def test_the_sample_has_every_kind_of_block():
    assert {type(block) for block in every_block("").blocks} == set(get_args(Block))


@pytest.mark.parametrize(
    "text", ['<script>x</script> & "é" {font}', '"><img src=//example.org/x>', "</style><!-- &amp; {0}"]
)
def test_text_stays_text(text):
    page = LexborHTMLParser(as_html(every_block(text)))
    [image] = page.css("img")
    assert (image.attributes["src"], image.attributes["alt"]) == ("cid:map", text)
    assert not page.css("script, link")
    assert [link.attributes["href"] for link in page.css("a")] == ["https://example.net/"]
    assert page.body.text().count(text) == 18


def test_cells_that_make_an_order_together_are_not_read_back():
    table = Table(["From", "Armies", "To"], [Row(["mid", "4", "-> egy"], "", "red")])
    assert_inert(as_html(Document("Title", [table])), "html")


@pytest.mark.parametrize("name", rule_pages())
def test_no_manual_is_read_back(name):
    assert_inert(as_html(manual_page(name)), "html")
    assert_inert(as_text(manual_page(name)))


def test_an_address_in_prose_is_no_link():
    prose = "See https://example.org/a"
    blocks = [Paragraph(prose), SmallPrint(prose), Link("The board", "https://example.net/b?c=1&d=2")]
    links = LexborHTMLParser(as_html(Document("Title", blocks))).css("a")
    assert [link.attributes["href"] for link in links] == ["https://example.net/b?c=1&d=2"]


def test_a_badge_has_its_shape_and_a_colour_for_light_and_for_dark():
    html = as_html(Document("Title", [Bullets([Item("ann won", "green")])]))
    badge, green = LexborHTMLParser(html).css_first("li b"), colours_of("green")
    assert (badge.text(), badge.attributes["style"]) == (green.glyph, f"color:{green.strong}")
    assert green.fill in html.partition("prefers-color-scheme:dark")[2]
