"""Our own mail, as a player and his mail program take it."""

from functools import lru_cache
from io import BytesIO

from PIL import Image
from selectolax.lexbor import LexborHTMLParser

from pbmserv.engine.notation.reading import read_orders
from pbmserv.games import GAMES, MAIN_GAME
from pbmserv.inbox.reading import readable
from pbmserv.mail.incoming.reading import read_mail
from pbmserv.prose.lines import BodyLine, typed


def come_back(content, kind="plain"):
    """The lines of a mail that holds just this, with nothing of a mail program's to show a quote."""
    head = f"From: ann@example.org\nContent-Type: text/{kind}; charset=utf-8\n\n"
    return readable(read_mail((head + content).encode()), notation=None).lines


# Seeds are fixed, so most tests begin with the very same mails.
@lru_cache(8192)
def assert_inert(content, kind="plain", notation=None):
    """No line is taken for the player's, and none is even named in his receipt as an order in a quote.

    Even of a copy that has lost its marks, nothing is carried out.
    """
    lines, notation = come_back(content, kind), notation or GAMES[MAIN_GAME].notation
    assert not any(typed(lines)), content
    reading = read_orders(lines, notation, {})
    assert not reading.holds_play and not reading.set_aside, (reading, content)
    if kind == "plain":
        bare = read_orders([BodyLine(line.text) for line in lines if line.text[:1] != "|"], notation, {})
        assert not bare.script.lines and not bare.requests, (bare.script.lines, bare.requests, content)


def pictures(mail):
    """By content id, in the order in which the HTML shows them."""
    parts = {part["Content-ID"]: part.get_content() for part in mail.message.walk() if part["Content-ID"]}
    shown = [image.attributes["src"] for image in LexborHTMLParser(mail.html or "").css("img")]
    assert len(shown) == len(parts)
    return {name: parts[f"<{name}>"] for name in (source.removeprefix("cid:") for source in shown)}


def width_of(png):
    return Image.open(BytesIO(png)).width


def html_words(mail):
    return " ".join(LexborHTMLParser(mail.html).body.text(separator=" ").split())
