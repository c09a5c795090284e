"""What mail programs do to a player's words, and what they send with no word of his."""

import json
import textwrap
import tomllib
from pathlib import Path

import pytest

from pbmserv.cli.arguments import build_parser
from pbmserv.cli.parse import parse
from pbmserv.engine.notation.reading import read_orders
from pbmserv.games import GAMES
from pbmserv.inbox.reading import readable
from pbmserv.mail.incoming.reading import read_mail
from tests.commands.steps import finish_turn, lands, news_for, position, standing, turn
from tests.harness import write_mail, write_reply
from tests.mail.incoming.mails import multipart, part

FOLDER = Path(__file__).parents[1] / "cases/mail-faults"
EXPECTED = json.loads((FOLDER / "expected.json").read_text())
KINDS = tomllib.loads((FOLDER / "variations.toml").read_text(encoding="utf-8"))
VARIATIONS = {f"{kind}: {name}": case for kind, cases in KINDS.items() for name, case in cases.items()}
HEAD = b"From: Ann <ann@example.org>\nTo: pbmserv+tag@example.net\nSubject: Re: [simrisk 1] Turn 2\n"
WROTE = "On Mon, 4 Jan 2027 at 09:03, pbmserv <pbmserv@example.net> wrote:"
REPORT = "<div>Simultaneous Risk</div><div><tt>| </tt>ont 13</div>"


def reading_of(raw, game="simrisk"):
    mail = readable(read_mail(raw), lambda: GAMES[game].notation)
    return mail, read_orders(mail.lines, GAMES[game].notation, {})


def content_of(text=None, html=None):
    parts = [part(text.replace("WROTE", WROTE))] if text else []
    if html:
        page = html.replace("WROTE", WROTE.replace("<", "&lt;")).replace("REPORT", REPORT)
        parts.append(part(page, "text/html; charset=utf-8"))
    return multipart("alternative", *parts) if parts[1:] else parts[0]


def answer_to(mail, content):
    return f"From: {mail.to}\nTo: {mail['Reply-To']}\nSubject: Re: {mail.subject}\n".encode() + content


@pytest.mark.parametrize("name", sorted(EXPECTED))
def test_parse_gives_each_mail_s_orders(name, capsys):
    expected = EXPECTED[name]
    status = parse(build_parser().parse_args(["parse", "--mail", str(FOLDER / name)]))
    out, err = capsys.readouterr()
    is_other = out.splitlines() == expected.get("or_orders")
    assert is_other or (out.splitlines(), status) == (expected["orders"], expected["exit"])
    assert is_other or all(text in err for text in expected.get("stderr_has", ()))
    assert not any(text in err for text in expected.get("stderr_lacks", ()))


@pytest.mark.parametrize("name", VARIATIONS)
def test_others_of_the_same_kinds(name):
    case = VARIATIONS[name]
    mail, reading = reading_of(HEAD + content_of(case.get("text"), case.get("html")))
    if "refusal" in case:
        assert case["refusal"] in mail.refusal
        return
    assert mail.refusal is None
    orders = [str(line.order) for line in reading.script.lines]
    assert orders == case.get("orders", ["mid 4 -> egy", "naf 2 -> egy"])
    for key, texts in (("refused", [line.text for line in reading.refused]), ("named", reading.set_aside)):
        assert len(texts) == len(case.get(key, ())), texts
        assert all(map(str.__contains__, texts, case.get(key, ()))), texts


@pytest.mark.parametrize("game", ["simrisk", "risk", "junior"])
def test_nothing_of_our_own_quoted_mail_is_named_however_it_is_wrapped(site, game):
    site.signup("ann", pictures=True)
    site.start("ann bob", game=game)
    for user in ("ann", "bob"):
        site.order(user, f"{site.bot_orders(user) or 'SHOW'}\nmid 4 -> egt")
    for mail in site.sent:
        pages = [f"WROTE<blockquote type=cite>{mail.html}</blockquote>"] if mail.html else []
        contents = [content_of(html=page) for page in pages]
        for width in (60, 66, 72):
            pieces = (
                piece for line in mail.text.splitlines() for piece in textwrap.wrap(line, width) or [""]
            )
            contents.append(content_of("WROTE\n" + "".join(f"> {piece}\n" for piece in pieces)))
        for content in contents:
            reading = reading_of(HEAD + content, game)[1]
            assert (reading.holds_play, reading.set_aside) == (False, []), mail


def test_the_twin_is_chosen_by_the_board_s_own_game(site):
    site.start("ann bob", game="junior")
    user = "ann" if site.bot_orders("ann") else "bob"
    orders = site.bot_orders(user)
    content = content_of("This mail came from outside. " * 20, orders.replace("\n", "<br>"))
    assert site.answer_to(answer_to(site.latest(user), content)) is None
    assert "orders received" in next(mail for mail in site.news if mail.kind == "receipt").subject


@pytest.mark.parametrize("start", ["{}", "put all of my armies in {} but"])
def test_twins_that_clash_change_nothing(table, start):
    start = start.format(lands(table, "ann")[0])
    (answer,) = table.deliver(answer_to(table.latest("ann"), content_of(f"{start} 2", f"{start} 3")))
    assert (answer.kind, standing(table, "ann")) == ("error", [])
    assert "different orders" in answer.words


def test_the_turn_waits_for_an_order_in_a_footer(table):
    finish_turn(table, "bob", "carl")
    receipt = table.order("ann", f"PASS\n\nSent from my iPhone {lands(table, 'ann')[0]} 2")
    assert (turn(table), "refused" in receipt.subject) == (1, True)


GMAIL_LINK = "<https://www.google.com/gmail/about/?utm_medium=et&utm_campaign=emojireactionemail#app>"
OUTLOOK_QUOTE = "\n____________\nFrom: pbmserv\nSent: Monday, 4 January 2027 9:03\nSubject: Press\n\n| Hello"
OUTLOOK_PICTURE = '<img alt="laugh" src="https://outlook-1.cdn.office.net/assets/reaction/laugh.png">'
REACTIONS = [
    b"Content-Type" + (FOLDER / "reaction.eml").read_bytes().split(b"Content-Type", 1)[1],
    content_of(f"🎉\n\nРеакция пользователя Ann Smith через Gmail\n{GMAIL_LINK}\n\nWROTE\n> Hello"),
    content_of(html='<p>💖</p><p>Ann Smith reacted via <a href="https://example.org">Gmail</a></p>'),
    content_of(f"[like]      Ann Smith reacted to your message:{OUTLOOK_QUOTE}"),
    content_of(f"[heart] Ann Smith a réagi à votre message :{OUTLOOK_QUOTE}"),
    content_of(html=f"<table><tr><td>{OUTLOOK_PICTURE}<td><b>Ann Smith</b> har reageret:</table>"),
    part("👍", "text/plain; charset=utf-8", "Content-Disposition: reaction"),
]


def test_a_reaction_goes_nowhere_and_gets_no_answer(table):
    table.order("bob", "PRESS ann\nHello\nENDPRESS")
    for mail in (table.latest("ann", "press"), table.latest("ann")):
        for content in REACTIONS:
            assert table.deliver(answer_to(mail, content)) == [], content
            assert table.outcome.fate == "screened (reaction)"


def test_words_beside_a_reaction_go_on_without_its_name(table):
    table.order("bob", "PRESS ann\nHello\nENDPRESS")
    table.reply(table.latest("ann", "press"), "Agreed.\n[like] Ann Smith reacted to your message:")
    (press,) = news_for(table, "bob")
    assert "Agreed." in press.text and "Smith" not in press.text


@pytest.mark.parametrize(
    ("words", "keeps_seat"), [("I am away.", False), ("Back on 4 March -> ask Bob", False), ("WAIT", True)]
)
def test_only_an_order_shows_that_a_player_is_there(table, words, keeps_seat):
    for _ in range(3):
        finish_turn(table, "bob", "carl")
        table.order("ann", words)
        table.tick(days=3)
    assert all(seat.vacancy is None for seat in position(table).seats) is keeps_seat


@pytest.mark.parametrize(
    "headers",
    [
        {"Precedence": "bulk"},
        {"List-Id": "<all.example.org>", "List-Unsubscribe": "<mailto:off@example.org>"},
        {"Return-Path": "<postmaster@relay.example.org>"},
    ],
)
def test_bulk_mail_counts_only_with_a_token_and_an_order(table, headers):
    report, order = table.latest("ann"), f"{lands(table, 'ann')[0]} 2"
    table.order("bob", "PRESS ann\nHello\nENDPRESS")
    for mail in (report, table.latest("ann", "press")):
        assert table.deliver(write_reply(mail, "I am away. Ann Smith", headers=headers)) == []
    assert table.deliver(write_mail("ann", "", order, f"games+pb{'a' * 24}@example.net", None, headers)) == []
    assert table.reply(report, order, headers=headers).kind == "receipt"
    assert standing(table, "ann") == [order]


def test_bulk_mail_can_confirm_an_address(configure):
    site = configure(signup="confirm")
    question = site.mail("ann", "signup ann ann-s3cret") or site.news[0]
    assert site.reply(question, "I am away.", headers={"Precedence": "bulk"}) is None
    assert site.reply(question, "YES", headers={"Precedence": "bulk"}).kind == "info"


def test_a_robot_that_only_its_report_and_envelope_give_away_gets_no_answer(site):
    raw = (FOLDER / "robot-answered.eml").read_bytes().replace(b"pbmserv@", b"games@")
    assert site.deliver(raw) == []


def test_apple_mail_s_unsubscribe_button_works(table):
    table.signup("dora")
    table.command("dora", "simrisk subscribe 1 USER PASS")
    finish_turn(table)
    address = table.latest("dora")["List-Unsubscribe"].removeprefix("<mailto:").partition("?")[0]
    headers = {"Auto-Submitted": "auto-replied", "X-Apple-Unsubscribe": "true"}
    body = "Apple Mail sent this email to unsubscribe from the message “Turn 2”."
    assert "no longer watch" in table.mail("dora", "unsubscribe", body, to=address, headers=headers).words


def test_a_signature_that_only_the_text_marks_stays_out_of_press(table):
    table.order("bob", "PRESS ann\nHello\nENDPRESS")
    content = content_of("Agreed.\n-- \nAnn Smith", "Agreed.<div>--</div><div>Ann Smith</div>")
    table.deliver(answer_to(table.latest("ann", "press"), content))
    (press,) = news_for(table, "bob")
    assert "Agreed." in press.text and "Smith" not in press.text
