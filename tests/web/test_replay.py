"""The replay: each step tells all that its map shows, and has an address of its own."""

import re
from itertools import pairwise

import pytest
from msgspec.structs import replace
from playwright.sync_api import expect
from selectolax.lexbor import LexborHTMLParser

from pbmserv.club.boards.match import find_match
from pbmserv.engine.maps import load_map
from pbmserv.engine.view import Navy
from pbmserv.web.board import BoardPage
from pbmserv.web.replay import _Changes
from tests.web.games import agree_to_draw, play, view_of
from tests.web.players import new_device

expect.set_options(timeout=30_000)


def steps(client):
    last = int(LexborHTMLParser(client.get("/boards/1").text).css_first("#slider").attributes["max"])
    assert client.get(f"/boards/1?turn={last + 1}").status_code == 404
    return [LexborHTMLParser(client.get(f"/boards/1/turns/{step}").text) for step in range(last + 1)]


def told(step):
    return step.css_first("#caption").text(), " ".join(step.css_first("#story").text().split())


def drawn(step):
    return {post.attributes["data-code"]: post.css_first("title").text() for post in step.css("#map .post")}


def conquer(site):
    """Whoever is to play takes a territory, and does not end his turn. Returns his name and its."""
    user = next(user for user in ("ann", "bob") if site.bot_orders(user))
    before = view_of(site, user)
    site.order(user, "\n".join(line for line in site.bot_orders(user).splitlines() if line != "END"))
    after = view_of(site, user)
    assert after.progress.turn == before.progress.turn
    taken = next(code for code, held in after.board.items() if held.owner != before.board[code].owner)
    return user, load_map(after.map).territories[taken].name


@pytest.mark.parametrize(("game", "terms"), [("simrisk", ""), ("risk", "-navies -regional"), ("junior", "")])
def test_every_change_on_the_map_is_told_under_its_own_turn(site, game, terms):
    site.start("ann bob", terms, game)
    play(site, 7)
    frames, lands = steps(new_device(site)), load_map(view_of(site, "ann").map).territories
    assert len(frames) >= 3
    for number, (before, after) in enumerate(pairwise(frames), 1):
        caption, story = told(after)
        changed = [code for code in lands if drawn(before).get(code) != drawn(after).get(code)]
        assert changed and all(lands[code].name in story for code in changed)
        assert set(re.findall(r"[Tt]urn (\d+)", f"{caption} {story}")) == {str(number)}


def test_a_running_turn_is_told_and_so_is_an_end_in_the_middle_of_it(site):
    site.start("ann bob", "", "risk")
    play(site, 2)
    client = new_device(site)
    assert told(steps(client)[-1])[0] == "After turn 1"
    user, place = conquer(site)
    *_, closed, running = steps(client)
    assert told(running)[0] == "Turn 2 so far" and f"{place} has passed to {user}" in told(running)[1]
    assert drawn(closed) != drawn(running)
    agree_to_draw(site)
    caption, story = told(steps(client)[-1])
    assert caption == "Turn 2, the last" and f"{place} has passed to {user}" in story and "draw" in story


def test_an_edit_is_told_in_its_turn_until_it_is_rolled_back(site):
    site.signup("mia")
    site.start("ann bob", "--master=mia")
    client, owner = new_device(site), "bob" if site.export()["board"]["mid"][0] == "ann" else "ann"
    site.command("mia", f"simrisk master 1 USER PASS edit mid {owner} 9")
    edit = f"In turn 1 the master edited Middle East to hold 9 armies of {owner}."
    assert [edit in told(step)[1] for step in steps(client)] == [False, True]
    play(site, 2)
    assert [edit in told(step)[1] for step in steps(client)] == [False, True]
    site.command("mia", "simrisk master 1 USER PASS rollback")
    play(site, 2)
    assert [edit in told(step)[1] for step in steps(client)] == [False, False]


def test_each_step_has_its_address_with_or_without_javascript(site, url, visit):
    site.start("ann bob")
    play(site, 4)
    for has_script in (True, False):
        page = visit(f"{url}boards/1", java_script_enabled=has_script)
        for button, query, caption in (("back", "1", "After turn 1"), ("first", "0", "The deal")):
            page.click(f"#{button}")
            page.wait_for_url(f"{url}boards/1?turn={query}")
            expect(page.locator("#caption")).to_have_text(caption)
            page.reload()
            expect(page.locator("#caption")).to_have_text(caption)


def test_a_replay_opens_from_a_file(site, visit, tmp_path):
    site.start("ann bob", "-turns=3")
    play(site, 6)
    path = tmp_path / "alone" / "replay.html"
    path.parent.mkdir()
    with site.server.reading() as context:
        path.write_text(BoardPage(find_match(context, 1, lock=False)).standalone(), encoding="utf-8")

    page = visit(path.as_uri())
    caption = page.locator("#caption")
    page.keyboard.press("ArrowRight")
    expect(caption).to_have_text("After turn 1")
    page.locator("#slider").fill("2")
    page.wait_for_url("**/replay.html#turn=2")
    page.reload()
    expect(page.locator("#story")).to_contain_text("in turn 2")
    assert page.locator("#map .arrow").count() > 0
    page.click("#play")
    expect(caption).to_have_text("After turn 3")


def test_once_the_fog_has_lifted_the_replay_shows_any_seats_view(site, url, web, visit, tmp_path):
    site.start("ann bob bot bot bot bot", "-fog")
    play(site, 4)
    hidden = len(view_of(site, "bob").unseen)
    assert hidden and "Whose view" not in web.get("/boards/1").text
    for path in ("/boards/1", "/boards/1/turns/2"):
        assert web.get(f"{path}?as=blue").text == web.get(path).text
    agree_to_draw(site)
    assert web.get("/boards/1?as=nobody").text == web.get("/boards/1").text
    with site.server.reading() as context:
        alone = BoardPage(find_match(context, 1, lock=False)).standalone()
    (tmp_path / "replay.html").write_text(alone, encoding="utf-8")

    for address, has_script in ((f"{url}boards/1", False), (f"{url}boards/1", True), ("", True)):
        page = visit(
            address or f"{(tmp_path / 'replay.html').as_uri()}#turn=2", java_script_enabled=has_script
        )
        fogged, bobs = page.locator("#map .land.fog"), page.get_by_role("link", name="As bob saw it")
        expect(page.locator("#caption")).to_have_text("After turn 2")
        expect(fogged).to_have_count(0)
        bobs.click()
        expect(fogged).to_have_count(hidden)
        page.click("#back")
        expect(page.locator("#caption")).to_have_text("After turn 1")
        page.reload()
        expect(bobs).to_have_attribute("aria-current", "true")
        expect(page.locator("#standings")).to_contain_text("ann (red)???")
        page.get_by_role("link", name="The whole truth").click()
        expect(fogged).to_have_count(0)


def test_a_rivals_navy_that_leaves_in_fog_is_told_without_a_name(site):
    site.start("ann bob bot", "-fog -navies", "risk")
    before = replace(view_of(site, "ann"), navies=(Navy("?0", "blue", "nao"), Navy("?1", "yellow", "nao")))
    after = replace(before, navies=(Navy("?0", "yellow", "nao"),))
    with site.server.reading() as context:
        *_, gone = _Changes(find_match(context, 1, lock=False), before, after).told()
    assert gone.text == "No longer on the map: a navy of bob."
