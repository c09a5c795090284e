"""A seat's page: what it shows its holder, and what he sends from it."""

import re
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from selectolax.lexbor import LexborHTMLParser

from pbmserv.club.boards.match import find_match
from pbmserv.engine.maps import load_map
from tests.store.databases import database, fresh_database  # noqa: F401
from tests.web.games import play, view_of
from tests.web.players import new_device, send, signed_in


def seat_json(client, board=1):
    return client.get(f"/boards/{board}/seat.json").json()


def text_of(client, path, selector):
    return " ".join(LexborHTMLParser(client.get(path).text).css_first(selector).text().split())


def places(site, user):
    view = view_of(site, user)
    return [code for code, held in view.board.items() if held.owner == view.seat]


def write_press(client, to, text, page=None):
    page = page or seat_json(client)
    form = {"to": to, "text": text, "stamp": page["stamp"], "guard": page["guard"]}
    return client.post("/boards/1/press", data=form).json()


def test_a_seat_sees_its_own_secrets_and_nobody_else_does(site):
    site.start("ann bob")
    site.signup("eve")
    play(site, 8)
    orders = site.bot_orders("ann")
    site.order("ann", f"{orders}\nWAIT\nTurn 7:\nmad 17")
    ann, bob, eve = (signed_in(site, user) for user in ("ann", "bob", "eve"))
    own, record = seat_json(ann), site.export()

    assert (own["orders"], own["plans"]) == (orders.splitlines(), {"7": ["mad 17"]})
    assert own["hand"] == record["hands"]["ann"] != [] and own["board"] == record["board"]
    card = text_of(ann, "/boards/1", "#own")
    assert all(line in card for line in (*own["orders"], "mad 17", *(f"({code}" for code in own["hand"])))
    assert (seat_json(bob)["orders"], seat_json(bob)["plans"]) == ([], {}) and "mad 17" not in bob.get(
        "/boards/1"
    ).text
    refusals = [
        client.get(f"/boards/{number}/seat.json") for client in (eve, new_device(site)) for number in (1, 9)
    ]
    assert {(each.status_code, each.text) for each in refusals} == {(403, refusals[0].text)}
    assert send(eve, "PASS", own | {"guard": seat_json(bob)["guard"]}).status_code == 403


def test_orders_by_page_and_by_mail_mix(site):
    site.start("ann bob")
    ann, (first, second, third, *_) = signed_in(site, "ann"), places(site, "ann")
    site.now += timedelta(microseconds=700_000)
    page = seat_json(ann)
    assert send(ann, f"{first} 1", page).json()["status"] == "taken"
    site.order("ann", f"ALSO\n{second} 2")
    assert seat_json(ann)["orders"] == [f"{first} 1", f"{second} 2"]

    answer = send(ann, f"{third} 3\nxyz 1", page).json()
    assert answer["seat"]["orders"] == site.export()["orders"]["ann"] == [f"{third} 3"]
    assert [line["text"] for line in answer["refused"]] == ["xyz 1"] and f"{second} 2" in answer["html"]
    site.order("ann", "UNDO")
    assert seat_json(ann)["orders"] == [f"{first} 1", f"{second} 2"]


def test_a_send_that_runs_the_turn_is_reported_and_the_old_page_is_then_refused(site):
    site.start("ann bob")
    ann, orders = signed_in(site, "ann"), site.bot_orders("ann")
    page = seat_json(ann)
    site.order("bob", "PASS")
    first, again = (send(ann, orders, page).json() for _ in range(2))
    assert first["turn_ran"] and again["turn_ran"] and again["repeated"] and not first["repeated"]
    assert sorted((mail.to[:3], mail.kind) for mail in site.collect()) == [
        ("ann", "report"),
        ("bob", "report"),
    ]

    before, stale = site.export(), send(ann, "PASS", page)
    assert (stale.status_code, stale.json()["status"]) == (409, "stale") and site.export() == before


@pytest.mark.parametrize("game", ["simrisk", "risk", "junior"])
def test_receipts_on_the_page_ask_for_no_mail_and_promise_nothing_of_a_turn_that_ran(site, game):
    site.start("ann bob", "", game)
    clients, told = {user: signed_in(site, user) for user in ("ann", "bob")}, []
    for _ in range(3):
        user = next(user for user in clients if site.bot_orders(user))
        assert ("Your die shows" in text_of(clients[user], "/boards/1", "#task")) == (game == "junior")
        told.append(send(clients[user], f"{places(site, user)[0]} 1").json())
        told.append(send(clients[user], "END" if game == "junior" else "PASS").json())
    assert not [each for each in told if re.search(r"mail|Answer|ALSO|send END|PASS", each["html"])]
    ran = [each["html"] for each in told if each["turn_ran"]]
    assert ran and not [html for html in ran if re.search("ready|You may", html)]


def test_the_page_opens_with_losses_and_the_latest_message_and_says_whose_it_is(site):
    site.start("ann bob")
    play(site, 10)
    ann, had = signed_in(site, "ann"), places(site, "ann")
    play(site, 2)
    site.order("bob", "PRESS ann\nSorry about that\nENDPRESS")
    write_press(ann, "bob", "Just wait")
    lands = load_map(view_of(site, "ann").map).territories
    lost, task = set(had) - set(places(site, "ann")), text_of(ann, "/boards/1", "#task")
    assert lost and all(lands[code].name in text_of(ann, "/boards/1", "#news b") for code in lost)
    assert "bob writes: Sorry about that" in task and "Messages (1)" in task
    other = text_of(ann, f"/boards/1?seat={view_of(site, 'bob').seat}", "#other-seat")
    assert "for bob, but you are signed in as ann" in other


def test_a_mailed_receipt_offers_no_change_once_the_turn_has_run(site):
    site.start("ann bob")
    first, last = (site.order(user, "PASS").words for user in ("ann", "bob"))
    assert "Until then" in first and "has now run" in last and "Until then" not in last


def test_a_page_from_before_a_rollback_is_refused(site):
    site.signup("mia")
    site.start("ann bob", "--master=mia")
    ann = signed_in(site, "ann")
    page = seat_json(ann)
    play(site, 2)
    site.command("mia", "simrisk master 1 USER PASS rollback")
    assert seat_json(ann)["turn"] == page["turn"] and send(ann, "PASS", page).status_code == 409


def test_sends_that_race_roll_once_but_he_may_attack_again(make_site, database):  # noqa: F811
    site = make_site(web_url="http://games.example.net", database=database)
    site.start("ann bob", "", "risk")
    play(site, 2)
    user = next(user for user in ("ann", "bob") if site.bot_orders(user))
    client, view = signed_in(site, user), view_of(site, user)
    source, target = next(
        (code, other)
        for code in places(site, user)
        for other in load_map(view.map).borders[code]
        if view.board[other].owner != view.seat
    )

    def reinforce(context):
        match = find_match(context, 1)
        match.save(match.rules.edit(match.state, target, view.board[target].owner, 30))

    def dice():
        with site.server.reading() as context:
            return find_match(context, 1, lock=False).board.dice_counter

    site.server.transact(reinforce)
    send(client, f"{source} {view.due[view.seat]}")
    page, attack, start = seat_json(client), f"{source} all -> {target} ROLLS 1", dice()
    with ThreadPoolExecutor(4) as pool:
        answers = list(pool.map(lambda _: send(client, attack, page).json(), range(4)))
    assert sorted(answer["repeated"] for answer in answers) == [False, True, True, True]
    assert len({answer["html"] for answer in answers}) == 1 and dice() == start + 5
    assert not send(client, attack, answers[0]["seat"]).json()["repeated"] and dice() == start + 10


def test_bad_sends_say_why_and_change_nothing(site):
    site.start("ann bob")
    ann, before = signed_in(site, "ann"), site.export()
    page = seat_json(ann)
    for stamp in ("", "x", "1.0", "1.0.0.0", "9" * 5000):
        assert send(ann, "PASS", page | {"stamp": stamp}).status_code == 400
    assert send(ann, "x" * 600_000, page).status_code == 413
    assert "40,000 characters" in send(ann, "mid 1\n" * 7000, page).json()["message"]
    for text in ("", "\0", "hello <b>there</b>"):
        answer = send(ann, text, page).json()
        assert answer["status"] == "refused" and "<b>" not in answer["html"]
    assert site.export() == before


def test_a_private_board_opens_to_its_players_and_closes_to_a_replaced_one(site):
    site.signup("mia", "eve")
    site.start("ann bob", "--private --master=mia")
    site.order("bob", "PRESS ann\nFor your eyes\nENDPRESS")
    ann, mia, eve = (signed_in(site, user) for user in ("ann", "mia", "eve"))
    paths = ("/boards/1", "/boards/1.json", "/boards/1.png", "/boards/1/turns/0", "/boards/1/seat.json")

    def statuses(client):
        return [client.get(path).status_code for path in paths]

    assert "/boards/1?seat=" in site.latest("ann").text
    assert (statuses(ann), statuses(mia), statuses(eve)) == ([200] * 5, [200] * 4 + [403], [404] * 4 + [403])
    page = seat_json(ann)
    site.command("mia", "simrisk master 1 USER PASS replace ann eve")
    assert (statuses(ann), statuses(eve)) == ([404] * 4 + [403], [200] * 5)
    assert send(ann, "PASS", page).status_code == 403 and "Board 1" not in ann.get("/").text
    assert len(page["press"]) == 1 and seat_json(eve)["press"] == []


def test_whoever_resigns_from_the_page_is_told_so_and_has_no_seat(site):
    site.start("ann bob cat")
    ann, bob = signed_in(site, "ann"), signed_in(site, "bob")
    assert "declined" in send(ann, "RESIGN 1").json()["message"]
    site.collect()
    play(site, 2, ("bob", "cat"))
    answer = send(bob, "RESIGN 1").json()
    assert "resigned" in answer["message"] and answer["seat"] is None
    assert [client.get("/boards/1/seat.json").status_code for client in (ann, bob)] == [403, 403]


def test_press_is_read_and_written_by_those_it_is_for(site):
    site.start("zelda quincy xavier", "--anonymous")
    zelda, quincy, xavier = (signed_in(site, user) for user in ("zelda", "quincy", "xavier"))
    page, words = seat_json(zelda), "</script><i id=x>Truce?\nENDPRESS\nPASS"
    colour = seat_json(quincy)["seat"]
    assert [write_press(zelda, colour, words, page)["repeated"] for _ in range(2)] == [False, True]
    [mail] = site.collect()
    assert mail.to == "quincy@example.org" and seat_json(zelda)["waiting"] == page["waiting"]
    site.reply(mail, "Agreed")
    write_press(xavier, "all", "Good luck")

    said = [(each["from"], each["text"].strip()) for each in seat_json(quincy)["press"]]
    assert said == [(page["seat"], words), (colour, "Agreed"), (seat_json(xavier)["seat"], "Good luck")]
    assert seat_json(zelda)["press"] == seat_json(quincy)["press"] and len(seat_json(xavier)["press"]) == 1
    html = quincy.get("/boards/1").text
    assert LexborHTMLParser(html).css_first("#x") is None and "zelda" not in html
    assert "Truce" not in new_device(site).get("/boards/1").text
    assert [write_press(zelda, *bad)["status"] for bad in (("pink", "Hi"), ("", "Hi"), ("all", " "))] == [
        "refused"
    ] * 3


@pytest.mark.parametrize(("press", "offered"), [("public", ["all"]), ("none", [])])
def test_the_boards_rule_for_press_holds(site, press, offered):
    site.start("ann bob", f"--press={press}")
    ann = signed_in(site, "ann")
    options = LexborHTMLParser(ann.get("/boards/1").text).css("#press option")
    assert [option.attributes["value"] for option in options] == offered
    assert write_press(ann, "bob", "Psst")["status"] == "refused" and site.collect() == []


def test_the_front_page_opens_with_his_move(site):
    for terms in ("", "--private --deadline=1d", ""):
        site.start("ann bob", terms)
    site.order("ann", "PASS", board=3)
    page = LexborHTMLParser(signed_in(site, "ann").get("/").text)
    assert page.css_first("main h2").text() == "Your move"
    links = [[link.attributes["href"] for link in page.css(f"#{name} a")] for name in ("your-move", "yours")]
    assert links == [["boards/2", "boards/1"], ["boards/3"]]
    assert "Waiting for bob." in text_of(new_device(site), "/", "#running a")


def test_he_sets_his_zone_and_days_away(site):
    site.start("ann bob")
    ann = signed_in(site, "ann")

    def change(**form):
        response = ann.post("/account", data=form | {"guard": seat_json(ann)["guard"]}, follow_redirects=True)
        return response.status_code, LexborHTMLParser(response.text).css_first(".callout").text()

    assert change(action="zone", zone=" tokyo")[0] == 200
    assert change(action="zone", zone="Europe/Pariss") == (400, "Did you mean Europe/Paris?")
    assert change(action="away", first="2027-02-01", last="2027-02-03")[0] == 200
    assert "21 a year" in change(action="away", first="2027-03-01", last="2027-03-30")[1]
    assert [change(action="away", first=day)[0] for day in ("", "soon", "9999-12-31", "0001-01-01")] == [
        400
    ] * 4
    told = site.command("ann", "set USER PASS").words
    assert "Asia/Tokyo" in told and "2027-02-01 to 2027-02-03" in text_of(ann, "/account", "#trips")
    assert "JST" in text_of(ann, "/boards/1", "#state") and "JST" in text_of(ann, "/", "#your-move")
    change(action="away", first="2027-04-01")
    change(action="cancel", first="2027-02-01")
    assert text_of(ann, "/account", "#trips") == "2027-04-01 to 2027-04-01 Cancel"
    change(action="cancel")
    assert "no days booked" in site.command("ann", "set USER PASS").words
