"""Our own mail, as a player and his mail program take it."""

from io import BytesIO

from PIL import Image
from selectolax.lexbor import LexborHTMLParser

from pbmserv.engine.notation.table_talk import is_talk
from pbmserv.games import GAMES
from pbmserv.mail.incoming.reading import read_mail


def html_as_typed(html):
    """As if the HTML came back alone, with nothing to show that it is a quote."""
    head = b"From: ann@example.org\nContent-Type: text/html; charset=utf-8\n\n"
    return "\n".join(line.text for line in read_mail(head + html.encode()).lines)


def assert_inert(html, game):
    lines = html_as_typed(html).splitlines()
    script = GAMES[game].notation.read("\n".join(lines), {})
    assert lines
    assert (script.lines, script.unreadable, list(filter(is_talk, lines))) == ((), (), [])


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
