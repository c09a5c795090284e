"""What each route shows, and what none may."""

import re
from urllib.parse import urljoin

import pytest
from selectolax.lexbor import LexborHTMLParser

from pbmserv.club.boards.match import find_match
from pbmserv.club.records import record, verification
from pbmserv.club.tokens import TOKEN_PATTERN
from pbmserv.engine.maps.choosing import SHIPPED
from pbmserv.web import front
from pbmserv.web.rulebook import rule_page, rule_pages
from tests.reports.reading import pictures
from tests.web.games import agree_to_draw, play, view_of

BOARD_PATHS = ("/boards/1", "/boards/1.json", "/boards/1.png", "/boards/1/turns/1", "/boards/1?turn=1")


def page_of(response):
    assert response.status_code == 200
    return LexborHTMLParser(response.text)


def everything(web):
    return [web.get(path).content for path in ("/", *BOARD_PATHS)]


def text_of(web):
    return "\n".join(web.get(path).text for path in ("/", *BOARD_PATHS) if not path.endswith(".png"))


def armies_shown(page):
    posts = [(post.attributes["data-code"], post.css("rect ~ text")) for post in page.css("#map .post")]
    return {code: int(counts[0].text()) for code, counts in posts if counts}


@pytest.mark.parametrize(("game", "terms"), [("simrisk", ""), ("risk", "-navies -regional"), ("junior", "")])
def test_a_running_board_shows_its_position_and_no_secret(site, web, game, terms):
    site.start("ann bob", terms, game)
    play(site, 6)
    whole, public = site.export(), web.get("/boards/1.json").json()

    assert public == {field: whole[field] for field in public}
    assert {"format", "game", "turn", "phase", "status", "deadline", "board", "winners"} <= public.keys()
    assert not {"hands", "orders", "seed", "state", "log", "dice"} & public.keys()
    assert armies_shown(page_of(web.get("/boards/1"))) == {code: n for code, (_, n) in whole["board"].items()}
    text = text_of(web)
    assert whole["seed"] not in text and "@example.org" not in text and not TOKEN_PATTERN.search(text)


def test_orders_and_cards_change_nothing_that_is_shown(site, web):
    site.start("ann bob")
    play(site, 6)
    before = everything(web)
    assert site.order("ann", site.bot_orders("ann") + "\nWAIT").kind == "receipt"

    def swap_card(context):
        match = find_match(context, 1)
        hands = match.state.hands
        assert any(hands.values())
        hands.update({colour: ("jok",) * len(hand) for colour, hand in hands.items()})
        match.save(match.state)

    site.server.transact(swap_card)
    assert everything(web) == before


def test_a_finished_boards_record_verifies(site, web):
    site.start("ann bob")
    play(site, 4)
    agree_to_draw(site)
    response = web.get("/boards/1.json")
    verification.verify(record.read_record(response.text))
    assert response.json() == site.export()
    assert page_of(web.get("/boards/1")).css_first("#composer") is None
    assert "ann" in page_of(web.get("/")).css_first("table").text()


def test_a_private_board_is_absent_even_when_over(site, web):
    absent = everything(web)
    site.start("ann bob", "--private --unrated")
    assert everything(web) == absent
    agree_to_draw(site)
    assert site.export()["status"] == "over"
    assert [web.get(path).status_code for path in BOARD_PATHS] == [404] * len(BOARD_PATHS)


def test_an_anonymous_board_names_colours_until_the_end(site, web):
    site.start("zelda quincy", "--anonymous")
    play(site, 4, ("zelda", "quincy"))
    assert not re.search("zelda|quincy", text_of(web))
    assert [seat["name"] for seat in web.get("/boards/1.json").json()["seats"]] == ["blue", "red"]
    site.order("zelda", "PROPOSE")
    site.order("quincy", "ACCEPT")
    assert "zelda" in web.get("/boards/1").text


@pytest.mark.parametrize(("terms", "is_named"), [("", True), ("--anonymous", False)])
def test_an_open_table_says_how_to_join(site, web, terms, is_named):
    site.signup("zelda")
    site.command("zelda", f"simrisk open USER PASS 3 {terms}")
    assert "<pre>simrisk join 1</pre>" in web.get("/boards/1").text
    assert "2 seats are free" in web.get("/").text
    assert web.get("/boards/1.json").json()["status"] == "open"
    assert web.get("/boards/1.png").status_code == 404
    assert ("zelda" in text_of(web)) == is_named


def test_each_frame_shows_and_tells_its_own_turn(site, web):
    site.start("ann bob", "-turns=3")
    boards = []
    for _ in range(4):
        boards.append({code: held.armies for code, held in view_of(site, "ann").board.items()})
        play(site, 2)
    frames = [page_of(web.get(f"/boards/1/turns/{number}")) for number in range(4)]
    assert list(map(armies_shown, frames)) == boards
    assert [frame.css_first("#caption").text() for frame in frames] == [
        "The deal",
        "After turn 1",
        "After turn 2",
        "After turn 3",
    ]
    assert "in turn 2" in frames[2].css_first("#story").text()
    assert web.get("/boards/1/turns/4").status_code == 404


def test_a_turn_that_was_rolled_back_is_gone(site, web):
    site.signup("mia")
    site.start("ann bob", "--master=mia")
    play(site, 4)
    assert web.get("/boards/1/turns/2").status_code == 200
    site.command("mia", "simrisk master 1 USER PASS rollback")
    assert web.get("/boards/1/turns/2").status_code == 404


def test_the_picture_is_the_one_in_the_report(site, web):
    site.signup("ann", pictures=True)
    site.start("ann bob")
    response = web.get("/boards/1.png")
    assert response.headers["Content-Type"] == "image/png"
    assert response.content == pictures(site.latest("ann"))["map"]


def test_odd_numbers_and_names_are_not_found(site, web):
    site.start("ann bob")
    numbers = ("00", "2", "-1", "1.0", "1e0", "١", "²", "x", "1%00", str(2**31), "9" * 5000)
    shapes = ("/boards/{}", "/boards/{}.json", "/boards/{}.png", "/boards/1/turns/{}", "/boards/1?turn={}")
    paths = [shape.format(number) for shape in shapes for number in numbers]
    paths += ["/?before=x", "/rules/operating", "/rules/simrisk.md", "/rules/..%2FREADME", "/nothing"]
    assert [path for path in paths if web.get(path).status_code != 404] == []
    assert web.post("/boards/1").status_code == 405


def test_users_text_stays_text(site, web):
    site.start("ann bob")
    play(site, 4)
    name = '</script><i id="x">'

    def rename(context):
        find_match(context, 1).board.seats[0].name = name

    site.server.transact(rename)
    for path in ("/", "/boards/1", "/boards/1/turns/2"):
        page = page_of(web.get(path))
        assert page.css_first("#x") is None and name in page.body.text()


def test_pages_forbid_what_is_not_their_own(web):
    for path in ("/", "/rules/simrisk", "/nothing"):
        policy = web.get(path).headers["Content-Security-Policy"]
        assert policy.startswith("default-src 'none'") and "unsafe" not in policy


def test_the_front_page_is_paged(site, web, monkeypatch):
    monkeypatch.setattr(front, "BOARDS_A_PAGE", 2)
    for terms in ("", "", "--private", "", ""):
        site.start("ann bob", terms)
    first = page_of(web.get("/"))
    second = page_of(web.get("/" + first.css_first("[rel=next]").attributes["href"]))
    links = [[link.attributes["href"] for link in page.css(".boards a")] for page in (first, second)]
    assert links == [["boards/5", "boards/4"], ["boards/2", "boards/1"]]
    assert second.css_first("[rel=next]") is None


def test_open_tables_and_finished_boards_push_no_running_board_off(site, web, monkeypatch):
    monkeypatch.setattr(front, "BOARDS_A_PAGE", 2)
    monkeypatch.setattr(front, "BOARDS_AT_A_GLANCE", 1)
    site.start("ann bob")
    agree_to_draw(site, site.start("ann bob"))
    for _ in range(3):
        site.command("ann", "simrisk open USER PASS 3")

    def links(page):
        return [link.attributes["href"] for link in page.css(".boards a")]

    page = page_of(web.get("/"))
    assert links(page) == ["boards/1", "boards/5", "boards/2"]
    assert links(page_of(web.get(page.css_first("#open [rel=next]").attributes["href"]))) == [
        "boards/4",
        "boards/3",
    ]


def test_a_page_that_tells_of_mail_gives_the_address_and_no_comment(site, web):
    site.signup("ann")
    site.command("ann", "simrisk open USER PASS 3")
    for path in ("/", "/boards/1", "/signin?asked", *(f"/rules/{name}" for name in rule_pages())):
        page = page_of(web.get(path))
        page.strip_tags(["script"])
        assert "games@example.net" in page.body.text() and "<!--" not in page.body.text()


def test_every_link_in_the_rules_leads_somewhere(web):
    paths = ["/", "/signin", "/maps", *(f"/maps/{name}" for name in SHIPPED)]
    paths += [f"/rules/{name}" for name in rule_pages()]
    pages = {path: page_of(web.get(path)) for path in paths}
    for path, page in pages.items():
        for link in page.css("a:not([href*=':'], [href$='.png'])"):
            target, _, anchor = urljoin(path, link.attributes["href"]).partition("#")
            assert target in pages and (not anchor or pages[target].css_first(f"[id='{anchor}']")), link.html


def test_rules_link_only_to_pages_that_are_served():
    page = rule_page("# A title!\n[one](risk.md#navies) [two](operating.md) ![three](images/a.png) <b>")
    assert (
        page.body == '<h1 id="a-title">A title!</h1>\n<p><a href="risk#navies">one</a> two  &lt;b&gt;</p>\n'
    )
