"""The board page in Chromium, mostly at a phone's size: whole turns by touch and by keyboard."""

from urllib.parse import parse_qs, urlsplit

import pytest
from playwright.sync_api import expect

from pbmserv.engine.holdings import front_line
from pbmserv.engine.maps import load_map
from tests.harness import ADDRESS
from tests.mapfiles.clubs import add, forget_maps
from tests.mapfiles.samples import ODD
from tests.web.games import play, view_of
from tests.web.players import signin_link

WIDTH, HEIGHT = 390, 700
PHONE = {
    "viewport": {"width": WIDTH, "height": HEIGHT},
    "has_touch": True,
    "is_mobile": True,
    "reduced_motion": "reduce",
}

expect.set_options(timeout=60_000)


def settled(page):
    page.wait_for_selector("#composer[aria-busy=false]", state="attached")
    return page


def tap(page, *names):
    """Taps the composer's buttons by their names, and territories by their codes, as in `@egy`."""
    for name in names:
        if name.startswith("@"):
            page.tap(f".post[data-code={name[1:]}] > rect")
        else:
            page.locator("#composer").get_by_role("button", name=name, exact=True).tap()
        settled(page)


def sit(page, user):
    page.get_by_role("radio", name=user).tap()
    return settled(page)


def slide_to_the_end(page):
    slider = page.locator(".knob input").first
    box = slider.bounding_box()
    slider.tap(position={"x": box["width"] - 2, "y": box["height"] / 2})
    settled(page)


def titles(page):
    return page.locator("#orders b").all_text_contents()


def own_lands(view):
    return [code for code, held in view.board.items() if held.owner == view.seat]


def frontier(view):
    """His strongest territory on a front, and an enemy's beside it."""
    game_map = load_map(view.map)
    source = max(front_line(game_map, view.board, view.seat), key=lambda code: view.board[code].armies)
    return source, next(code for code in game_map.borders[source] if view.board[code].owner != view.seat)


def whose_turn(site):
    user = next(user for user in ("ann", "bob") if site.bot_orders(user))
    return user, view_of(site, user)


def send_mailto(site, page, user):
    tap(page, "Send by mail")
    link = urlsplit(page.get_by_role("link", name="Open as a mail").get_attribute("href"))
    fields = {name: value for name, [value] in parse_qs(link.query).items()}
    assert link.path == ADDRESS
    return site.reply(site.mail(user, fields["subject"], fields["body"]), "YES")


def assert_on_screen(page, *selectors):
    for selector in selectors:
        box = page.locator(selector).bounding_box()
        assert box["y"] >= -1 and box["y"] + box["height"] <= HEIGHT + 1, selector


def assert_accepted(receipt):
    assert receipt.kind == "receipt" and "Refused" not in receipt.text, receipt


def test_simultaneous_turns_by_touch_mixed_with_mail(site, visit_as):
    site.start("ann bob")
    view = view_of(site, "ann")
    first, second, third, *_ = own_lands(view)
    page = settled(visit_as("ann", "boards/1", **PHONE))
    assert_on_screen(page, ".who", "#state", "#task")
    page.tap("#to-map")
    assert_on_screen(page, "#whose", "#hint", "#send")
    assert page.locator("#viewport").evaluate("box => box.scrollHeight - box.clientHeight") <= 1
    label = page.locator(f".post[data-code={first}]").bounding_box()
    assert label["height"] >= 43 and label["width"] >= 28
    assert page.evaluate("document.documentElement.scrollWidth") == WIDTH

    tap(page, f"@{frontier(view)[1]}")
    expect(page.locator("#hint")).to_contain_text("bright places")
    tap(page, f"@{first}", f"@{first}", f"@{first}", "Undo", f"@{second}")
    expect(page.locator("#hint")).to_contain_text(f"{view.due[view.seat] - 3} left")
    slide_to_the_end(page)
    expect(page.locator("#verdict")).to_contain_text("Not sent yet")
    tap(page, "Send", "Go on")
    expect(page.locator("#verdict")).to_contain_text("Sent, and you are ready")
    assert site.export()["orders"]["ann"] == [f"{first} 2", f"{second} {view.due[view.seat] - 2}"]

    # A mail comes while he is changing what he sent. Neither is lost, and he is told.
    tap(page, titles(page)[0], "Armies: fewer")
    changed = [f"{first} 1", f"{second} {view.due[view.seat] - 2}"]
    site.order("ann", f"{third} 1")
    tap(page, "Send")
    expect(page.locator("#clash")).to_be_visible()
    expect(page.locator("#verdict")).to_contain_text("Not sent")
    expect(page.locator("#standing")).to_have_text(f"{third} 1")
    tap(page, "Send both", "Go on")
    assert site.export()["orders"]["ann"] == [f"{third} 1", *changed]

    tap(page, titles(page)[0], "Remove this order")
    play(site, 1, users=["bob"])
    tap(page, "Send")
    expect(page.locator("#answer")).to_contain_text("Not sent Turn 1 is over", use_inner_text=True)
    expect(page.locator("#answer")).to_contain_text("The orders that you had sent before were played")
    with page.expect_navigation():
        page.tap("#go-on")
    assert_on_screen(settled(page), "#new-turn")

    view = view_of(site, "ann")
    source, target = frontier(view)
    tap(settled(page), f"@{source}", f"@{target}")
    expect(page.locator("#order-note")).to_have_text("1 stays behind.")
    tap(page, "Armies: more")
    expect(page.locator("#verdict")).to_contain_text("empty")
    tap(page, "Send", "Go on")
    assert site.export()["orders"]["ann"] == [f"{source} {view.board[source].armies} -> {target}"]
    page.tap("#orders button")
    tap(page, "Remove this order", "Send", "Go on")
    assert not site.export()["orders"].get("ann")

    near, far = sorted(("ala", "kam"), key=lambda code: view.board[code].owner != view.seat)
    tap(page, f"@{near}")
    page.tap(f".sign[data-to={far}]")
    expect(page.locator("#orders b")).to_contain_text(f"→ {load_map(view.map).territories[far].name}")
    expect(page.locator(f".post[data-code={far}]")).to_be_in_viewport()


def test_a_classic_turn_by_touch_shows_each_roll_and_goes_on(site, visit_as):
    site.start("ann bob", "-navies -regional", "risk")
    for user in ("ann", "bob"):
        site.order(user, "PASS")
    user, view = whose_turn(site)
    world = load_map(view.map)
    port, sea, target = next(
        (port, code, target)
        for code, sea in world.seas.items()
        for port in sea.coasts
        for target in world.borders[port]
        if view.board[port].owner == view.seat != view.board[target].owner
    )
    page = settled(visit_as(user, "boards/1", **PHONE))
    tap(page, "Build navy", f"@{port}")
    if not titles(page):
        tap(page, world.seas[sea].name)
    tap(page, "Place")
    expect(page.locator("#hint")).to_contain_text(f"{view.due[view.seat] - 3} left")
    tap(page, f"@{port}")
    slide_to_the_end(page)
    while "left to place" in page.inner_text("#hint"):
        page.locator(".post.open > rect").first.tap()
        settled(page)
    tap(page, f"@{port}", f"@{target}", "Rolls: more")
    expect(page.locator("#order-note")).to_contain_text("to win if you keep rolling; 1 roll")
    tap(page, "Send and roll")
    expect(page.locator("#answer-body pre").first).to_contain_text(" against ")
    tap(page, "Go on")
    assert not titles(page) and view_of(site, user).progress.turn == view.progress.turn

    tap(page, "Sail")
    page.locator(".fleet.open").tap()
    settled(page)
    water = page.locator(f".buoy[data-code={sea}]").first
    water.evaluate("part => part.scrollIntoView({block: 'nearest', inline: 'center'})")
    water.tap(force=True)
    tap(settled(page), "End turn")
    page.tap("#words button")
    tap(settled(page), "Send and end")
    expect(page.locator("#answer-title")).to_contain_text("The turn has now run")
    after = view_of(site, user)
    assert [(navy.sea, navy.port) for navy in after.navies] == [(sea, None)]
    assert (after.progress.turn, after.battles) == (view.progress.turn + 1, (target,))


def test_a_junior_turn_by_touch_is_kept_through_a_reload_and_mailed(site, url, visit):
    site.start("ann bob", "", "junior")
    user, view = whose_turn(site)
    source, target = frontier(view)
    friend = next(code for code in own_lands(view) if code != source)
    page = sit(visit(url + "boards/1", **PHONE), user)
    tap(page, f"@{source}", "Move", f"@{friend}", f"@{source}", "Attack", f"@{source}")
    page.reload()
    tap(settled(page), f"@{target}", "End turn")
    drafted = titles(page)
    page.get_by_role("link", name="Rules").tap()
    page.wait_for_url("**/rules/junior")
    page.go_back()
    expect(page.locator("#orders b")).to_have_text(drafted)

    assert len(drafted) == 4
    assert_accepted(send_mailto(site, page, user))
    expect(page.locator("#mailing")).to_contain_text("mail them only once")
    after = view_of(site, user)
    assert (after.progress.turn, after.battles) == (view.progress.turn + 1, (target,))
    page.get_by_role("button", name="Back", exact=True).tap()
    page.tap("#undo")
    expect(page.locator("#answer-title")).to_have_text("This page is out of date")


@pytest.mark.parametrize(("game", "opening_mails"), [("simrisk", 2), ("risk", 2), ("junior", 0)])
def test_a_whole_turn_by_keyboard(site, visit_as, game, opening_mails):
    site.start("ann bob", "", game)
    play(site, opening_mails)
    user, view = whose_turn(site)
    source, _ = frontier(view)
    page = settled(visit_as(user, "boards/1", viewport=PHONE["viewport"], reduced_motion="reduce"))

    def press(*keys):
        for key in keys:
            page.keyboard.press(key)
            settled(page)

    def tab_to(selector, key="Tab"):
        for _ in range(80):
            if page.evaluate("selector => document.activeElement.matches(selector)", selector):
                return
            page.keyboard.press(key)
        pytest.fail(f"{key} never reaches {selector}")

    tab_to(f".post[data-code={source}]")
    for _ in range(view.due.get(view.seat, 0)):
        page.keyboard.press("Enter")
    press("Enter")
    target = page.evaluate("document.activeElement.dataset.code")
    press("Enter")
    assert len(titles(page)) == 1 + bool(view.due)
    if game == "simrisk":
        tab_to(".knob input")
        press("Home")
    else:
        tab_to("#words button")
        press("Space")
    tab_to("#send")
    press("Enter")
    expect(page.locator("#go-on")).to_be_focused()

    if game == "simrisk":
        assert site.export()["orders"][user] == [f"{source} 1 -> {target}"]
    else:
        after = view_of(site, user)
        assert (after.progress.turn, after.battles) == (view.progress.turn + 1, (target,))


def test_signed_out_a_draft_is_typed_copied_and_too_long_for_a_link(site, url, visit):
    site.start("ann bob")
    first, second, *_ = own_lands(view_of(site, "ann"))
    page = sit(visit(url + "boards/1", permissions=["clipboard-read", "clipboard-write"], **PHONE), "ann")
    tap(page, f"@{first}", "Type…")
    page.fill("#typed", f"{second} 2\nTurn 2:\nPASS")
    tap(page, "Add")
    expect(page.locator("#typing-problem")).to_contain_text("Only orders for this turn")
    page.fill("#typed", f"put 2 armies on {second}")
    tap(page, "Add", "Send by mail", "Copy")
    expect(page.locator("#copy")).to_have_text("Copied")
    expect(page.locator("#mailing")).to_contain_text("A second mail replaces the first")
    assert page.evaluate("navigator.clipboard.readText()") == f"{first} 1\n{second} 2"
    assert page.is_visible("#mail")

    tap(page, "Back", "Type…")
    page.fill("#typed", f"{first} 0\n" * 160)
    tap(page, "Add", "Send by mail")
    expect(page.locator("#copy")).to_be_visible()
    assert not page.is_visible("#mail")
    expect(page.locator("#mailing")).to_contain_text(ADDRESS)


def test_a_draft_goes_with_him_through_a_sign_in_and_is_gone_after_a_sign_out(site, url, visit):
    site.start("ann bob")
    page = sit(visit(url + "boards/1", **PHONE), "ann")
    tap(page, f"@{own_lands(view_of(site, 'ann'))[0]}")
    [drafted] = titles(page)
    page.goto(signin_link(site, url, "ann", board=1))
    page.get_by_role("button", name="Sign in as ann").tap()
    expect(page.locator("#verdict")).to_contain_text("Not sent yet")
    assert titles(page) == [drafted] and page.evaluate("localStorage['/boards/1 draft red']") == "null"

    page.goto(url + "account")
    page.get_by_role("button", name="Sign out here").tap()
    page.wait_for_url(url)
    assert page.evaluate("localStorage.length") == 0


def test_a_tap_that_is_not_answered_loses_nothing_and_earlier_turns_show_no_draft(site, url, visit):
    site.start("ann bob")
    play(site, 2)
    source, target = frontier(view_of(site, "ann"))
    page = sit(visit(url + "boards/1", **PHONE), "ann")
    tap(page, f"@{source}")
    page.route("**/draft", lambda route: route.fulfill(body="The proxy is down."), times=1)
    tap(page, f"@{target}")
    expect(page.locator("#hint")).to_contain_text("did not answer")
    tap(page, f"@{target}")

    page.tap("#back")
    expect(page.locator("#hint")).to_contain_text("earlier turn")
    expect(page.locator("#map .arrow")).to_have_count(0)
    assert_on_screen(page, "#map", "#turns", "#story > :first-child")
    page.tap("#last")
    expect(page.locator("#map .arrow")).not_to_have_count(0)
    assert_accepted(send_mailto(site, page, "ann"))


def test_a_battle_is_rolled_again_a_lost_answer_counts_once_and_defence_is_set_off_turn(site, visit_as):
    site.start("ann bob", "", "risk")
    view = view_of(site, "ann")
    source, target = frontier(view)
    site.order("ann", f"{source} {view.due[view.seat]}")
    site.order("bob", f"{target} {view.due[view.seat]}")
    user, view = whose_turn(site)
    source, target = sorted((source, target), key=lambda code: view.board[code].owner != view.seat)
    page = settled(visit_as(user, "boards/1", **PHONE))
    tap(page, f"@{source}")
    slide_to_the_end(page)
    tap(page, f"@{source}", f"@{target}", "Rolls: more")

    def armies_lost():
        board = view_of(site, user).board
        had = view.board[source].armies + view.due[view.seat] + view.board[target].armies
        return had - board[source].armies - board[target].armies

    def lose_the_answer(route):
        route.fetch()
        route.fulfill(body="The proxy is down.")

    page.route("**/send", lose_the_answer, times=1)
    tap(page, "Send and roll")
    expect(page.locator("#answer .primary")).to_have_text("Try again")
    tap(page, "Try again")
    expect(page.locator("#answer-title")).to_contain_text("counts once")
    assert armies_lost() == 2
    tap(page, "Roll again")
    expect(page.locator("#answer-title")).not_to_contain_text("counts once")
    assert armies_lost() == 4

    tap(page, "Go on", "End turn", "Send and end")
    with page.expect_navigation():
        page.tap("#go-on")
    tap(settled(page), "Change your standing orders", "Defence", "Dice", "At most 1", "Everywhere")
    tap(page, "Send", "Go on")
    assert site.export()["orders"][user] == ["STANDING dice 1"]


def test_taps_give_orders_on_a_map_of_odd_names(site, visit_as):
    add(site, ODD, "odd")
    site.start("ann bob", "-map=odd")
    view = view_of(site, "ann")
    first, second, _ = own_lands(view)
    forget_maps()
    page = settled(visit_as("ann", "boards/1", **PHONE))
    tap(page, f"@{first}", f"@{second}")
    slide_to_the_end(page)
    tap(page, "Send", "Go on")
    assert site.export()["orders"]["ann"] == [f"{first} 1", f"{second} {view.due[view.seat] - 1}"]
