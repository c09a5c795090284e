"""Our own mail comes back with no quote marks and no heading, and no line of it is the player's."""

import textwrap

import pytest

from pbmserv.engine.notation.parser import OrderParser
from pbmserv.engine.notation.reading import read_orders
from pbmserv.games import GAMES
from pbmserv.prose.lines import OWN_MARK, lines_of, typed
from pbmserv.reports import receipt
from pbmserv.reports import text as text_module
from pbmserv.reports.html import as_html
from pbmserv.reports.text import as_text
from pbmserv.service.rendering import Renderer
from tests.commands.steps import lands, standing
from tests.harness import write_mail
from tests.reports.reading import assert_inert, come_back
from tests.reports.test_html import every_block

UNSAFE = [
    *("mid 4 -> egy", "PASS", "END", "yes", "RESIGN 1", "PRESS bob", "ENDPRESS", "Next turn:", "UNDO"),
    "A draw is on offer, backed by mid. Answer with ACCEPT or REJECT.",
    "The master, meg, edited bra to hold 5 armies of bob, and then put 3 in Peru.",
    f"pbmserv\n{OWN_MARK}\nper 3",
]


def wrapped_anew(text, width):
    """With each line broken by itself, and with each paragraph filled again."""
    for gap in ("\n", "\n\n"):
        yield gap.join(textwrap.fill(piece, width) for piece in text.split(gap))


def answer_with(site, mail, body, **more):
    return site.answer_to(write_mail(mail.to, "Re: turn", body, mail["Reply-To"], site.now, **more))


@pytest.mark.parametrize("words", UNSAFE)
def test_no_wording_in_any_block_is_typed_however_it_is_wrapped(words):
    text, html = as_text(every_block(words)), as_html(every_block(words))
    html_as_text = "\n\n".join(line.text for line in come_back(html, "html"))
    copies = [
        *(come_back(html, "html"), come_back(text), lines_of(text)),
        *(come_back(each) for width in (20, 60, 200) for each in wrapped_anew(text, width)),
        *(come_back(each) for each in wrapped_anew(html_as_text, 40)),
    ]
    for lines in copies:
        assert not any(typed(lines))
        assert not read_orders(lines, GAMES["risk"].notation, {}).holds_play


def test_orders_count_above_and_below_a_copy_and_one_within_it_is_named(site):
    site.start()
    report = site.latest("ann")
    above, within, below = (f"{land} 1" for land in lands(site, "ann")[:3])
    copy = report.text.replace("\n== ", f"\n{within}\n\n== ", 1)
    answer = answer_with(site, report, f"{above}\n\n{copy}\n{below}")
    assert sorted(standing(site, "ann")) == sorted([above, below])
    assert f"stand in a quote or signature ==\n\n| {within}\n\n" in answer.text


def test_a_copy_that_has_lost_its_end_is_a_quote_to_its_last_bar():
    lines = come_back(f"{OWN_MARK}\nPASS\n| mid 4\nnaf 2")
    assert typed(lines) == ["naf 2"]


def test_a_robot_that_sends_our_words_back_is_no_person(site):
    site.start()
    report = site.latest("ann")
    copy = report.text.replace("\n== ", "\nPASS\n\n== ", 1)
    assert answer_with(site, report, copy, headers={"Precedence": "bulk"}) is None


def test_no_order_is_parsed_as_a_mail_is_rendered(site, monkeypatch):
    render, rendered = Renderer.draft, []

    def without_parser(self, mail, **more):
        with monkeypatch.context() as patch:
            patch.delattr(OrderParser, "read_lines")
            rendered.append(mail.kind)
            return render(self, mail, **more)

    monkeypatch.setattr(Renderer, "draft", without_parser)
    site.start()
    site.order("ann", "PASS")
    assert set(rendered) == {"info", "report", "receipt"}


def test_the_check_of_every_mail_finds_a_planted_order(site, monkeypatch, rendered):
    site.start()
    monkeypatch.setitem(receipt._EFFECTS, "replaced", "Your orders are in. Next, try mid 4 -> egy.")
    with pytest.raises(AssertionError, match=r"set_aside=\[.*mid 4 -> egy"):
        site.order("ann", site.bot_orders("ann") + "\nWAIT")
    with pytest.raises(AssertionError):
        assert_inert(*rendered.pop())


def test_the_check_of_every_mail_finds_one_without_its_marks(site, monkeypatch, rendered):
    monkeypatch.setattr(text_module, "OWN_MARK", "")
    with pytest.raises(AssertionError, match="Your account is ready"):
        site.signup("ann")
    rendered.clear()


@pytest.mark.parametrize(
    "quote", ["", "From: pbmserv <games@example.net>\nSent: today\nTo: ann\nSubject: turn\n\n"]
)
def test_a_copy_that_is_pasted_into_press_is_passed_on(site, quote):
    site.start()
    report, order = site.latest("ann"), f"{lands(site, 'ann')[0]} 1"
    press = f"PRESS bob\nLook:\n{report.text}\nENDPRESS\n{order}\n\n"
    assert answer_with(site, report, press + (quote and quote + report.text)).kind == "receipt"
    assert standing(site, "ann") == [order]
    passed_on = site.latest("bob", "press").text
    assert "Look:" in passed_on and "== How to order ==" in passed_on


@pytest.mark.parametrize("kind", ["plain", "html"])
def test_a_piece_of_a_report_that_is_pasted_above_an_order_changes_nothing(site, kind):
    site.signup("ann", pictures=True)
    site.start()
    report, order = site.latest("ann"), f"{lands(site, 'ann')[0]} 1"
    shown = [line.text for line in come_back(report.html if kind == "html" else report.text, kind)]
    start = next(at for at, line in enumerate(shown) if "How everyone stands" in line)
    piece = "\n".join(line for line in shown[start:] if line != OWN_MARK)
    answer = answer_with(site, report, f"{piece}\n\n{order}")
    assert answer["Subject"].endswith("orders received") and "Your orders are in." in answer.text
    assert standing(site, "ann") == [order]


def test_the_answer_to_mended_press_says_that_the_turn_still_waits(site):
    site.start()
    site.order("ann", site.bot_orders("ann"))
    refusal = site.order("ann", "PRESS bob\nGang up on cy?")
    answer = site.reply(refusal, "PRESS bob\nGang up on cy?\nENDPRESS")
    assert "The turn is still waiting for you. Answer with PASS" in answer.words
