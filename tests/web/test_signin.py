"""Signing in: who gets a link, what it is good for, and what ends it."""

import logging
from datetime import timedelta

import pytest

from tests.web.games import view_of
from tests.web.players import link_in, new_device, send, signed_in

URL = "https://games.example.net"


@pytest.fixture
def site(make_site):
    """With the usual limits, and a board."""
    site = make_site(web_url=URL)
    site.start("ann bob")
    return site


@pytest.fixture
def device(site):
    return lambda: new_device(site)


def ask(site, client, **form):
    client.post("/signin", data=form)
    return site.collect()


def is_signed_in(client):
    return client.get("/boards/1/seat.json").status_code == 200


def test_the_link_of_a_report_leads_to_a_seat(site, device):
    phone, colour = device(), view_of(site, "ann").seat
    assert f"{URL}/boards/1?seat={colour}\n" in site.latest("ann").text
    offer = phone.get(f"/boards/1?seat={colour}").text
    assert "Mail me a sign-in link" in offer and "@example.org" not in offer
    [mail] = ask(site, phone, board=1, colour=colour)
    assert mail.to == "ann@example.org"

    for scanner in (device().head, device().get, device().get):
        assert scanner(link_in(mail)).status_code == 200 and not is_signed_in(phone)
    response = phone.post(link_in(mail))
    assert response.headers["Location"] == "../boards/1"
    assert {"HttpOnly", "SameSite=lax", "Secure"} < set(response.headers["Set-Cookie"].split("; "))
    assert phone.get("/boards/1/seat.json").json()["seat"] == colour
    again = device().post(link_in(mail))
    assert again.status_code == 410 and "Set-Cookie" not in again.headers
    assert site.reply(mail, "PASS").kind == "receipt"


def test_no_secret_is_stored_logged_cached_or_referred_to(site, device, caplog):
    caplog.set_level(logging.DEBUG, "pbmserv")
    phone, mail = device(), site.order("ann", "LINK")
    link = link_in(mail)
    site.reply(mail, f"PRESS bob\n{link}\nENDPRESS")
    responses = [phone.get(link), phone.post(link), *map(phone.get, ("/", "/boards/1", "/account"))]
    responses += [phone.get("/boards/1/seat.json"), send(phone, f"PRESS bob\n{link}\nENDPRESS")]
    stored = b"".join(path.read_bytes() for path in site.home.glob("pbmserv.db*"))
    for secret in (link.rpartition("/")[2], phone.cookies["pbmserv"]):
        assert secret.encode() not in stored and secret not in caplog.text
        assert not any(secret in response.text for response in responses)
    for response in responses:
        assert response.headers["Cache-Control"] == "no-store"
        assert response.headers["Referrer-Policy"] == "no-referrer"


def test_a_link_lasts_a_day_and_a_device_for_as_long_as_it_plays(site, device):
    idle, playing = signed_in(site, "ann"), signed_in(site, "ann")
    links = [link_in(site.order("ann", "LINK")) for _ in range(2)]
    site.now += timedelta(hours=23)
    assert device().post(links[0]).status_code == 303
    site.now += timedelta(hours=2)
    assert device().post(links[1]).status_code == 410
    site.now += timedelta(days=170)
    assert is_signed_in(idle) and "Max-Age" in send(playing, "WAIT").headers["Set-Cookie"]
    site.now += timedelta(days=170)
    assert is_signed_in(playing) and not is_signed_in(idle)


def test_a_cookie_is_no_link_and_a_link_no_cookie(site, device):
    phone, thief = signed_in(site, "ann"), device()
    assert thief.post(f"/signin/{phone.cookies['pbmserv']}").status_code == 410
    thief.cookies["pbmserv"] = link_in(site.order("ann", "LINK")).rpartition("/")[2]
    assert not is_signed_in(thief)


def test_link_answers_any_mail_and_is_never_press(site):
    site.order("bob", "PRESS ann\nHello\nENDPRESS")
    site.command("bob", "message USER PASS ann", "Hello")
    receipt = site.order("ann", "WAIT")
    press = [mail for mail in site.sent if mail.kind == "press"]
    answered = [*press, receipt, site.mail("ann", "help"), site.sent[0]]
    assert len(press) == 2
    for mail, words in zip(
        answered, ("LINK", "LINK please", "link", "send me a new link", "Link please!"), strict=True
    ):
        assert link_in(site.reply(mail, words)) and len(site.news) == 1


def test_whoever_answers_a_forwarded_report_gets_no_link(site):
    for sender in ("bob", "eve"):
        site.reply(site.latest("ann"), "LINK", sender=sender)
        assert [mail for mail in site.news if "/signin/" in mail.text and mail.to != "ann@example.org"] == []


def test_a_long_address_is_never_wrapped(make_site):
    site = make_site(web_url=f"https://{'long-' * 10}name.example.net/club")
    site.start("ann bob")
    assert len(link_in(site.order("ann", "LINK")).rpartition("/")[2]) == 26


def test_a_club_with_no_page_offers_none(make_site):
    site = make_site()
    site.start("ann bob")
    assert "no web page" in site.order("ann", "LINK").words
    client = new_device(site)
    assert (
        "signin" not in client.get("/boards/1?seat=red").text.partition("<body>")[2].partition("<script")[0]
    )
    assert client.post("/signin", data={"who": "ann"}).status_code == 404


def test_a_stranger_neither_floods_a_player_nor_spends_his_room(site, device):
    stranger, mails = device(), []
    for _ in range(8):
        for form in (
            {"who": "ann"},
            {"who": "Ann@Example.org "},
            {"board": 1, "colour": view_of(site, "ann").seat},
        ):
            mails += ask(site, stranger, **form) + ask(site, stranger, **form)
        site.now += timedelta(hours=2)
    assert len(mails) == 6
    assert link_in(site.order("ann", "LINK")) and len(ask(site, stranger, who="bob")) == 1
    assert device().post(link_in(mails[0])).status_code == 303
    assert len(ask(site, stranger, who="ann")) == 1


def test_the_answer_tells_nothing(site, device):
    site.start("ann bob", "--private --anonymous")
    client, answers = device(), set()
    forms = [
        {"who": who}
        for who in ("ann", "nobody", "ann@example.org", "x@example.org", "", "\0", "@", "é" * 999)
    ]
    for form in [*forms, *({"colour": colour} for colour in ("red", "pink", *["blue"] * 5))]:
        response = client.post("/signin", data=form | {"board": 2})
        answers.add((response.status_code, str(response.headers), response.text))
    assert len(answers) == 1
    private, absent = (client.get(f"/boards/{number}?seat=red") for number in (2, 987))
    assert private.status_code == 404 and private.text == absent.text.replace("987", "2")


def test_the_offer_of_an_anonymous_board_names_nobody(site, device):
    site.start("zelda quincy", "--anonymous")
    client = device()
    pages = [client.get(f"/boards/2{query}") for query in ("", "?seat=red", "?seat=blue")]
    pages.append(client.post("/signin", data={"board": 2, "colour": "red"}, follow_redirects=True))
    assert all("sign-in link" in page.text for page in pages)
    assert not any(name in page.text for page in pages for name in ("zelda", "quincy"))


def test_signing_out_here_and_everywhere(site, device):
    phone, laptop, tablet, bobs = (signed_in(site, user) for user in ("ann", "ann", "ann", "bob"))
    unused, copied = link_in(site.order("ann", "LINK")), dict(phone.cookies)
    for client, form in ((phone, {}), (laptop, {"everywhere": "yes"})):
        assert is_signed_in(tablet)
        client.post("/signout", data=form | {"guard": client.get("/boards/1/seat.json").json()["guard"]})
        assert not client.cookies
        phone.cookies.update(copied)
        assert not is_signed_in(phone)
    assert not is_signed_in(tablet) and device().post(unused).status_code == 410 and is_signed_in(bobs)


@pytest.mark.parametrize("command", ["change password USER PASS another-one", "signoff USER PASS"])
def test_a_new_password_or_leaving_signs_out(site, device, command):
    phone = signed_in(site, "ann")
    site.command("ann", command)
    assert phone.get("/account").status_code == 303


def test_an_address_that_is_dropped_takes_its_devices_and_links_with_it(site, device):
    site.command("ann", "add USER PASS ally@example.org")
    site.reply(site.latest("ally", "info"), "YES")
    phone, allys = signed_in(site, "ann"), device()
    used, unused = (link_in(site.reply(site.latest("ann"), "LINK", sender="ally")) for _ in range(2))
    allys.post(used)
    assert is_signed_in(allys)
    site.command("ann", "delete USER PASS ally@example.org")
    assert is_signed_in(phone) and not is_signed_in(allys) and device().post(unused).status_code == 410


@pytest.mark.parametrize(
    "headers",
    [{"Origin": "https://other.example"}, {"Sec-Fetch-Site": "cross-site"}, {"Sec-Fetch-Site": "same-site"}],
)
def test_another_site_can_write_nothing(site, device, headers):
    phone, link = signed_in(site, "ann"), link_in(site.order("ann", "LINK"))
    page = phone.get("/boards/1/seat.json").json()
    form = {"stamp": page["stamp"], "orders": "PASS", "to": "all", "text": "Hi", "who": "ann"}
    form |= {"action": "zone", "zone": "Asia/Tokyo"}
    guarded = ("/boards/1/send", "/boards/1/press", "/account", "/signout")
    for path in (*guarded, "/signin", link):
        assert phone.post(path, data=form | {"guard": page["guard"]}, headers=headers).status_code == 403
    for guard in ({}, {"guard": "é"}, {"guard": "0" * 32}):
        assert [phone.post(path, data=form | guard).status_code for path in guarded] == [403] * len(guarded)
    assert phone.get("/boards/1/seat.json").json() == page and site.collect() == []
    assert phone.post(link, headers={"Origin": URL}).status_code == 303
