"""The route that checks a draft: it tells nobody a secret, changes nothing, and refuses what is no draft."""

import json

import pytest
from msgspec.structs import replace

from pbmserv.club.boards.match import find_match
from pbmserv.engine.maps import load_map
from tests.web.games import play, view_of
from tests.web.players import send


def ask(site, client, user="ann", **fields):
    with site.server.reading() as context:
        opening = find_match(context, 1, lock=False).board.opening
    question = {"seat": view_of(site, user).seat, "opening": opening} | fields
    return client.post("/boards/1/draft", data={"draft": json.dumps(question)})


def own_land(site, user):
    view = view_of(site, user)
    return next(code for code, held in view.board.items() if held.owner == view.seat)


def test_sent_orders_are_told_only_to_their_seat(site, web, web_as):
    site.start("ann bob")
    home, ann, bob = own_land(site, "ann"), web_as("ann"), web_as("bob")
    before = ask(site, web, tap=home).json()
    site.order("ann", f"{home} 7")
    assert ask(site, ann, own=True).json()["standing"] == [f"{home} 7"]
    for stranger in (web, bob):
        assert ask(site, stranger, tap=home).json() == before
        assert ask(site, stranger, own=True).json().keys() == {"stale", "has_run"}
    assert "signed out" in ask(site, web, own=True).json()["stale"]
    assert "signed in as bob" in ask(site, bob, own=True).json()["stale"]
    rolled_back = ask(site, ann, own=True, opening=0, made_in=1).json()
    assert "open anew" in rolled_back["stale"] and not rolled_back["has_run"]


def test_a_private_board_is_checked_only_for_its_players(site, web, web_as):
    site.start("ann bob", "--private")
    assert ask(site, web).status_code == 404
    assert ask(site, web_as("ann"), own=True).json()["form"] == "Place"


def test_checking_an_attack_rolls_no_die_and_stores_nothing(site, web_as):
    site.start("ann bob", "", "risk")
    play(site, 2)
    user = next(user for user in ("ann", "bob") if site.bot_orders(user))
    client, before = web_as(user), site.export()
    answer = ask(site, client, user, own=True, typed=site.bot_orders(user)).json()
    assert answer["rolls"] and "% to win" in str(answer["rows"])
    assert site.export() == before

    at = next(at for at, row in enumerate(answer["rows"]) if "% to win" in row["note"])
    again = {"own": True, "lines": [*answer["lines"][: at + 1], "END"], "selected": at}
    one_roll = ask(site, client, user, **again, turn=["Rolls", 1]).json()
    assert one_roll["rows"][at]["note"].split("%")[0] == answer["rows"][at]["note"].split("%")[0]
    assert [knob["label"] for knob in one_roll["knobs"] if not knob["folded"]] == ["Rolls", "Move in"]
    assert one_roll["advice"] == "Now press Send, and your turn ends."


def test_a_set_in_hand_is_named_once_all_is_placed(site, web_as):
    site.start("ann bob")

    def deal(context):
        match = find_match(context, 1)
        match.save(replace(match.state, hands={seat: ("sib", "jok", "jok")}))

    seat, home = view_of(site, "ann").seat, own_land(site, "ann")
    site.server.transact(deal)
    ann, due = web_as("ann"), view_of(site, "ann").due[seat]
    first, last = (ask(site, ann, own=True, lines=[f"{home} {n}"]).json()["advice"] for n in (1, due))
    assert not first and "a set worth 10" in last


def test_a_tap_on_two_navies_picks_neither_and_a_turn_under_way_shows_no_old_marks(site, web):
    site.start("ann bob", "-navies", "risk")
    play(site, 2)
    user = next(user for user in ("ann", "bob") if site.bot_orders(user))
    view = view_of(site, user)
    seas = load_map(view.map).seas
    port, sea = next(
        (at, sea) for sea in seas for at in seas[sea].coasts if view.board[at].owner == view.seat
    )
    left = view.due[view.seat] - 6
    lines = [f"BUILD {port} {sea}"] * 2 + [f"{port} {left}"]
    answer = ask(site, web, user, lines=lines, form="Sail", tap=port).json()
    assert "More than one" in answer["problem"] and not answer["picked"]
    assert [choice["key"] for choice in answer["choices"]] == ["n1", "n2"]

    assert "past placed" in ask(site, web, user).json()["map"]
    site.order(user, "\n".join(lines))
    assert "past placed" not in ask(site, web, user).json()["map"]


def test_withdrawing_every_order_keeps_the_plans(site, web_as):
    site.start("ann bob")
    site.order("ann", f"{own_land(site, 'ann')} 7\nTurn 2:\nPASS")
    ann = web_as("ann")
    after = send(ann, ask(site, ann, own=True, lines=["WAIT"]).json()["text"]).json()["seat"]
    assert (after["orders"], after["plans"]) == ([], {"2": ["PASS"]}) and "ann" in after["waiting"]


@pytest.mark.parametrize(
    ("fields", "status"),
    [
        ({"lines": ["hello"]}, 400),
        ({"lines": ["mid 1; egy 1"]}, 400),
        ({"lines": ["PASS"] * 301}, 400),
        ({"hand": ["jok"]}, 400),
        ({"tap": "<b>", "picks": ["x", "y"], "form": "Fly"}, 200),
        ({"lines": ["mid 999999", "mid 4 -> ala", "CLEAR"], "selected": -1, "turn": ["Armies", 5]}, 200),
    ],
)
def test_a_request_that_the_page_would_not_make(site, web, fields, status):
    site.start("ann bob")
    assert ask(site, web, **fields).status_code == status
