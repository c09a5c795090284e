"""Reports as they leave: their parts, their order and their size."""

import re

import pytest

from pbmserv.club.boards.match import find_match
from pbmserv.drawing import png
from pbmserv.engine.maps import load_map
from pbmserv.games import GAMES
from pbmserv.reports.fitting import LARGEST_REPORT
from tests.reports.reading import assert_inert, html_words, pictures, width_of

WORLD = load_map("world")
LONG_NAMES = [letter * 24 for letter in "abcdef"]


@pytest.fixture
def drawn(monkeypatch):
    """Each view that is drawn."""
    views, draw = [], png.draw_board
    monkeypatch.setattr(png, "draw_board", lambda view, names: views.append(view) or draw(view, names))
    return views


def public_view(site):
    with site.server.reading() as context:
        match = find_match(context, 1, lock=False)
        return match.view(None), match.names


def reinforce(site, armies, colours):
    def edit(context):
        match = find_match(context, 1)
        for code, held in match.view(None).board.items():
            if held.owner in colours:
                match.save(match.rules.edit(match.state, code, held.owner, armies))

    site.server.transact(edit)


def march_everywhere(site):
    """Every border is crossed both ways, by forces that differ, so that every territory has its battle."""
    view, names = public_view(site)
    for colour, user in names.items():
        held = [code for code, holding in view.board.items() if holding.owner == colour]
        routes = [(code, target) for code in held for target in WORLD.borders[code]]
        site.order(user, "\n".join(f"{a} {10 + WORLD.rank[a] * 7 % 41} -> {b}" for a, b in routes))


def test_format_text_has_no_html_and_no_picture(site, drawn):
    site.start("ann bob")
    assert site.latest("ann").message.get_content_type() == "text/plain"
    assert drawn == []


def test_a_board_is_drawn_once_a_turn(site, drawn):
    site.signup("ann", "bob", "carl", pictures=True)
    site.start("ann bob carl")
    site.order("ann", "PASS")
    site.order("bob", "SHOW")
    site.order("bob", "PASS")
    site.order("carl", "PASS")
    assert [view.progress.turn for view in drawn] == [1, 2]
    assert len({pictures(site.latest(user))["map"] for user in ("ann", "bob", "carl")}) == 1


def test_a_preview_shows_only_its_senders_arrows(site, drawn):
    site.signup("ann", pictures=True)
    site.start("ann bob")
    for user in ("ann", "bob"):
        site.order(user, "PASS")
    site.order("bob", site.bot_orders("bob"))
    view, names = public_view(site)
    source = next(code for code, held in view.board.items() if names[held.owner] == "ann")
    target = WORLD.borders[source][0]

    answer = site.mail("ann", f"simrisk preview 1 {source} 1 -> {target}")
    assert [(arrow.source, arrow.count, arrow.target) for arrow in drawn[-1].arrows] == [(source, 1, target)]
    assert pictures(answer)["map"] != pictures(site.latest("ann"))["map"]


def test_a_report_gives_its_facts_in_order_in_both_parts(make_site):
    site = make_site(web_url="https://games.example.net")
    site.signup("ann", pictures=True)
    site.command("ann", "set USER PASS zone Europe/Paris")
    site.start("ann bob")
    for user in ("ann", "bob"):
        site.order(user, "PASS")
    reinforce(site, 9, [colour for colour, name in public_view(site)[1].items() if name == "ann"])
    site.order("ann", site.bot_orders("ann"))
    site.order("bob", "PASS")

    report = site.latest("ann")
    facts = [
        "Send your marches by Thu 7 Jan 2027, 10:00 CET",
        "Or use the web page",
        "Your territories and their neighbours",
        "Your cards",
        "What happened to you",
        "Battles in turn 2",
        " = ",
        "How everyone stands",
        "The board",
        "Eastern Australia (eau, ",
    ]
    for words in (report.words, html_words(report)):
        for fact in facts:
            assert fact in words
            words = words.partition(fact)[2]
    [link] = re.findall(r"https://\S+", report.text)
    assert link.startswith("https://games.example.net/boards/1?seat=") and f'href="{link}"' in report.html


@pytest.mark.parametrize(
    ("game", "terms"), [("simrisk", ""), ("risk", "-enhanced -navies -regional"), ("junior", "-clock=7d")]
)
def test_no_html_of_a_game_is_read_back(site, game, terms):
    site.signup("ann", pictures=True)
    site.start("ann bot", terms, game)
    site.order("ann", "mid 999 -> nowhere\nhello")
    for _ in range(4):
        site.order("ann", site.bot_orders("ann"))
    mails = [mail for mail in site.sent if mail["X-PBM-Board"]]
    assert {mail.kind for mail in mails} >= {"report", "receipt", "error"}
    for mail in mails:
        assert_inert(mail.html, "html", GAMES[game].notation)


def test_a_last_report_after_the_busiest_turn_keeps_its_map_and_chart(site):
    site.signup(LONG_NAMES[0], pictures=True)
    site.start(" ".join(LONG_NAMES), "-turns=2")
    for user in LONG_NAMES:
        site.order(user, "PASS")
    reinforce(site, 400, public_view(site)[1])
    march_everywhere(site)

    report = site.latest(LONG_NAMES[0])
    assert len(public_view(site)[0].arrows) == 166
    assert len(report.raw) <= LARGEST_REPORT
    assert list(pictures(report)) == ["map", "chart"]
    assert width_of(pictures(report)["map"]) >= 480


def test_an_onlookers_text_lists_the_navies(site):
    site.start("ann bob", "-navies", "risk")
    for user in ("ann", "bob"):
        site.order(user, "PASS")
    view, names = public_view(site)
    [colour] = view.progress.acting
    port = next(code for code in WORLD.seas["nao"].coasts if view.board[code].owner == colour)
    site.order(names[colour], f"BUILD {port} nao")
    navy = f"{names[colour]}'s n1 is in port in {WORLD.territories[port].name}, facing North Atlantic"
    assert navy in site.mail("ann", "risk show 1").words


def test_a_rampage_with_every_option_keeps_its_pictures(site):
    site.signup(LONG_NAMES[0], pictures=True)
    site.start(" ".join(LONG_NAMES), "-enhanced -navies -regional", "risk")
    for user in LONG_NAMES:
        site.order(user, "PASS")
    view, names = public_view(site)
    [colour] = view.progress.acting
    reinforce(site, 5000, [colour])
    while orders := site.bot_orders(names[colour]):
        site.order(names[colour], orders)

    report = site.latest(LONG_NAMES[0])
    assert len(public_view(site)[0].battles) >= 25
    assert len(report.raw) <= LARGEST_REPORT
    assert "map" in pictures(report)
