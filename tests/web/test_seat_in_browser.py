"""A phone signs in and talks, in Chromium. Giving orders by taps is in test_browser.py."""

from playwright.sync_api import expect

from tests.web.games import play, view_of
from tests.web.players import awaited_mail, link_in

PHONE = {"viewport": {"width": 390, "height": 800}, "has_touch": True, "is_mobile": True}

expect.set_options(timeout=30_000)


def test_a_phone_signs_in_talks_votes_and_signs_out(site, url, visit):
    site.start("ann bob")
    site.order("bob", "PROPOSE")
    phone = visit(f"{url}boards/1?seat={view_of(site, 'ann').seat}", timezone_id="Asia/Tokyo", **PHONE)
    phone.get_by_role("button", name="Mail me a sign-in link").tap()
    expect(phone.locator("h1")).to_have_text("Look in your mail")
    link = link_in(awaited_mail(site)[0]).replace(f"{site.server.settings.web_url}/", url)
    scanner = visit(link)
    scanner.wait_for_load_state("networkidle")
    assert scanner.context.cookies() == []

    with phone.expect_request(f"{url}boards/1") as arrival:
        phone.goto(link)
        phone.get_by_role("button", name="Sign in as ann").tap()
    assert not arrival.value.all_headers().get("referer")
    expect(phone.locator("#task")).to_contain_text("Your move")
    assert phone.evaluate("[document.cookie, document.documentElement.scrollWidth]") == ["", 390]

    phone.get_by_label("Your words").fill("No draw yet")
    phone.reload()
    phone.get_by_role("button", name="Send message").dblclick()
    expect(phone.get_by_label("Your words")).to_be_empty()
    expect(phone.locator("#said")).to_contain_text("No draw yet")
    assert [mail.kind for mail in site.collect()] == ["press"]
    phone.get_by_role("button", name="Reject the draw").tap()
    expect(phone.locator("#own")).not_to_contain_text("A draw is on offer")

    phone.get_by_role("link", name="Your account").tap()
    phone.get_by_role("button", name="Use this device's").tap()
    expect(phone.locator("main")).to_contain_text("Your mails and pages give times in Asia/Tokyo")
    phone.get_by_role("button", name="Sign out everywhere").tap()
    expect(phone.get_by_role("link", name="Sign in", exact=True)).to_be_visible()


def test_press_from_an_old_page_does_not_make_its_orders_current(site, visit_as):
    site.start("ann bob")
    page = visit_as("ann", "boards/1")
    old = page.request.get(f"{page.url}/seat.json").json()["stamp"]
    play(site, 2)
    for words in ("One", "Two"):
        page.get_by_label("Your words").fill(words)
        with page.expect_request("**/press") as sent:
            page.get_by_role("button", name="Send message").click()
        expect(page.get_by_label("Your words")).to_be_empty()
        assert sent.value.post_data_json["stamp"] == old
    expect(page.locator("#said")).to_contain_text("Two")
    expect(page.locator("#outdated")).to_be_visible()
