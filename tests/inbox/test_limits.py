"""A long quote is cut and the mail still read. Anything else past a limit refuses the whole mail."""

import pytest

from pbmserv.engine.notation.reading import read_orders
from pbmserv.games import GAMES
from pbmserv.inbox.reading import readable
from pbmserv.mail import limits
from tests.mail.incoming.mails import multipart, part, read

PROSE = "and so the long tale goes on, verse upon verse, to its end\n"
PAGES = PROSE * 10_000
MARKUP = f"<p><span>{PROSE}</span></p>" * 10_000
HEADING = "-----Original Message-----\n"


def html(page):
    return part(page, "text/html")


def outcome(content):
    mail = readable(read(content), lambda: GAMES["simrisk"].notation)
    reading = read_orders(mail.lines, GAMES["simrisk"].notation, {})
    return mail.refusal or ([str(line.order) for line in reading.script.lines], list(reading.set_aside))


BOTH_READ, LAST_NAMED = (["mid 5", "seu 3"], []), (["mid 5"], ["seu 3"])
LONG_QUOTES = {
    "marked": (part(f"mid 5\n{PAGES.replace('and', '> and')}seu 3"), BOTH_READ),
    "marked, with gaps": (part("mid 5\n" + "> a\n\n" * 10_000 + "seu 3"), BOTH_READ),
    "one marked line": (part(f"mid 5\n\n>{'a ' * 200_000}\nseu 3"), BOTH_READ),
    "unmarked": (part(f"mid 5\n{HEADING}{PAGES}seu 3"), LAST_NAMED),
    "unmarked, and not cut at first": (part(f"mid 5\n{HEADING}{PROSE * 900}seu 3"), LAST_NAMED),
    "under a signature": (part(f"mid 5\n-- \n{PAGES}seu 3"), LAST_NAMED),
    "blockquotes": (
        html(f"mid 5{'<blockquote type=cite>' * 9}{MARKUP}{'</blockquote>' * 9}seu 3"),
        BOTH_READ,
    ),
    "preformatted": (html(f"mid 5<blockquote type=cite><pre>{PAGES}</pre></blockquote>seu 3"), BOTH_READ),
    "Word's": (html(f"<p>mid 5<p>{HEADING}{MARKUP}<p>seu 3"), LAST_NAMED),
    "Yahoo's": (html(f"mid 5<div class=yahoo_quoted>{MARKUP}</div>seu 3"), LAST_NAMED),
    "an attached mail": (
        multipart("mixed", part("mid 5"), part(part(PAGES), "message/rfc822"), part("seu 3")),
        BOTH_READ,
    ),
    "a picture in the HTML": (
        html(f'mid 5<br><img src="data:image/png;base64,{"A" * 10**6}">seu 3'),
        BOTH_READ,
    ),
}
TOO_MUCH = {
    "text": (part("mid 5\n" + PROSE * 700), "40,000 characters"),
    "text in two parts": (multipart("mixed", *[part(PROSE * 400)] * 2), "40,000 characters"),
    "text in the other twin": (
        multipart("alternative", part("mid 5"), html(PROSE * 700)),
        "40,000 characters",
    ),
    "text between two quotes": (part(f"> a\n{PAGES}> b\nmid 5"), "40,000 characters"),
    "text below a long blockquote": (html(f"<blockquote type=cite>{MARKUP}</blockquote>{MARKUP}"), "HTML"),
    "twins": (multipart("alternative", part("other words\n" * 900), html(PROSE * 200)), "15,000 characters"),
    "lines": (part("mid 5\n" + "a\n" * limits.PART_LINES.most), "3,000 lines"),
    "tags": (html("mid 5" + "<b>" * limits.PART_TAGS.most + "seu 3"), "20,000 pieces of HTML"),
    "markup": (html(f"mid 5<!--{'a' * limits.PART_MARKUP.most}-->seu 3"), "500,000 characters of HTML"),
    "parts": (multipart("mixed", *[part(HEADING + PROSE * 2000)] * 4), "3 times"),
}


@pytest.mark.parametrize("name", LONG_QUOTES)
def test_no_order_is_lost_at_either_end_of_a_long_quote(name):
    content, expected = LONG_QUOTES[name]
    assert outcome(content) == expected


@pytest.mark.parametrize("name", TOO_MUCH)
def test_a_mail_past_a_limit_is_refused_with_the_limit(name):
    content, limit = TOO_MUCH[name]
    assert limit in outcome(content)


def test_long_twins_are_compared_by_the_lines_in_which_they_differ():
    page = html(f"mid 5<p>{PROSE * 300}<p>seu 3")
    assert (
        outcome(multipart("alternative", part(f"Scanned, and all is well\nmid 5\n{PROSE * 300}"), page))
        == BOTH_READ
    )
    assert "different orders" in outcome(multipart("alternative", part(f"mid 4\n{PROSE * 300}"), page))
