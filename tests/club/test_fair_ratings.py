"""Ways of taking a rating that is not earned, or of escaping a loss."""

import json
from datetime import timedelta

import pytest

import pbmserv
from tests.club.test_ratings import expected, ratings
from tests.harness import password_of

DAY = timedelta(days=1)


def outlast(table, winner="bob"):
    """He passes until everyone else has missed too many turns, and then claims the game."""
    while len(table.vacancies) < len(table["seats"]) - 1:
        table.order(winner, "PASS")
        table.expire()
    table.order(winner, "PROPOSE")
    assert table["winners"] == (winner,)


def test_a_challenge_that_is_ignored_rates_nobody(site, start):
    table = start("bob ann", "--deadline=1m")
    outlast(table)
    assert ratings(site) == {} and not table["rated"]


@pytest.mark.parametrize(("order", "is_rated"), [("PASS", True), ("nowhere 99", False), ("hello", False)])
def test_an_accepted_order_is_agreement(site, start, order, is_rated):
    table = start("bob ann")
    table.order("ann", order)
    outlast(table)
    assert ratings(site) == (expected(bob=1, ann=2) if is_rated else {})


def test_the_challenger_has_agreed(site, start):
    outlast(start("ann bob"))
    assert ratings(site) == expected(bob=1, ann=2)


def test_a_stand_in_does_not_agree_for_the_one_who_was_dealt_the_seat(site, start):
    table = start("bob ann")
    table.skip_round()
    table.command("ann", "resign")
    table.command("cy", "join")
    table.play_turn()
    table.command("cy", "resign")
    table.order("bob", "PROPOSE")
    assert ratings(site) == {}


@pytest.mark.parametrize("game", ["simrisk", "risk"])
def test_a_short_game_is_unrated_from_the_start(site, start, game):
    assert [start("ann bob", f"-turns={turns}", game)["rated"] for turns in (1, 4, 5)] == [False, False, True]


def test_a_game_whose_clock_runs_out_at_once_is_unrated(site, start):
    table = start("ann bob", "-clock=1m", "junior")
    table.play_turn()
    table.play_turn()
    site.now += DAY
    while table["status"] != "over":
        table.play_turn()
    assert ratings(site, "junior") == {} and not table["rated"]


@pytest.mark.parametrize("address", ["ann@example.org", "ann+two@example.org"])
def test_accounts_that_share_a_mailbox_gain_nothing_from_each_other(site, start, address):
    asked = site.mail(address, f"signup twin {password_of('twin')}")
    if asked.kind == "confirm":
        site.reply(asked, "YES")
    assert not start("ann twin")["rated"]
    table = start("ann twin bob")
    site.mail(address, f"simrisk move 2 twin {password_of('twin')}", "PASS")
    table.order("bob", "PASS")
    table.expire()
    site.mail(address, f"simrisk resign 2 twin {password_of('twin')}")
    table.does("draw")
    assert ratings(site)["ann"] == expected(ann=1, bob=1)["ann"]
    assert ratings(site)["twin"] == expected(bob=1, twin=2)["twin"]


def test_the_pauses_and_extensions_of_a_master_who_plays_end_after_14_days(site, start):
    table = start("ann bob", "--master=ann")
    table.does("deadline +4d", user="ann")
    table.does("pause", user="ann")
    site.tick(days=3)
    table.does("resume", user="ann")
    assert "in 7 days at the latest" in table.does("pause", user="ann").words
    assert "7 days left" in table.master("deadline +8d", user="ann").words
    table.does("deadline +1d", user="ann")
    site.tick(days=5, hours=23)
    assert table["status"] == "paused"
    site.tick(hours=1)
    assert table["status"] == "active" and table.deadline == site.now + (3 + 4 + 1) * DAY
    assert "The clock runs again" in site.latest("bob", "notice").words
    for action in ("pause", "deadline +1h"):
        assert "no time left" in table.master(action, user="ann").words
    assert table["rated"]


@pytest.mark.parametrize(("terms", "master"), [("", "meg"), ("--master=ann --unrated", "ann")])
def test_a_master_with_no_rating_to_lose_pauses_as_long_as_he_likes(site, start, terms, master):
    table = start("ann bob", terms)
    table.does("pause", user=master)
    site.tick(days=20)
    assert table["status"] == "paused"


def test_a_master_who_plays_loses_by_terminating(site, start):
    table = start("ann bob cy", "--master=ann")
    table.play_turn()
    assert "counts as a loss" in table.does("terminate", user="ann").words
    assert ratings(site) == expected(bob=1, cy=1, ann=3)


def test_in_turn_1_he_may_still_call_the_game_off(site, start):
    table = start("ann bob", "--master=ann")
    table.order("bob", "PASS")
    table.does("terminate", user="ann")
    assert ratings(site) == {}


@pytest.mark.parametrize("actions", ["draw", "set --unrated\nterminate"])
def test_he_cannot_end_it_unrated_for_himself(site, start, actions):
    table = start("ann bob", "--master=ann")
    table.play_turn()
    table.does(body=actions, user="ann")
    assert ratings(site) == {"ann": expected(bob=1, ann=2)["ann"]} and not table["rated"]


@pytest.mark.parametrize(("loser", "winner"), [("ann", "bob"), ("bob", "ann")])
def test_a_game_that_he_made_unrated_counts_for_him_only_if_he_loses(site, start, loser, winner):
    table = start("ann bob", "--master=ann")
    table.play_turn()
    table.does("process", user="ann")
    table.command(loser, "resign")
    table.order(winner, "PROPOSE")
    assert ratings(site) == ({"ann": expected(bob=1, ann=2)["ann"]} if loser == "ann" else {})


@pytest.mark.parametrize("order", ["STANDING dice 2", "nowhere 99\nala 999", "UNDO"])
def test_only_playing_a_turn_keeps_a_seat(site, start, order):
    table = start("ann bob", game="risk")
    while not table.vacancies and table["turn"] < 10:
        table.order("bob", order)
        if "ann" in table.waiting:
            table.order("ann", "PASS")
        table.expire()
    assert table.vacancies == {"bob": "abandoned"}


def test_shuffle_draws_the_seats_by_lot(start):
    assert {start("ann bob", "--shuffle", "risk").colour_of("ann") for _ in range(8)} == {"red", "blue"}


def test_even_gives_later_seats_more_armies(start):
    assert start("ann bob", "-even", "risk")["due"] == {"ann": 19, "bob": 28}


def with_winners(record, *names):
    colours = {seat["name"]: seat["colour"] for seat in record["seats"]}
    log = [
        entry | {"winners": [colours[name] for name in names]} if entry["kind"] == "end" else entry
        for entry in record["log"]
    ]
    return record | {"winners": list(names), "log": log}


def test_verify_checks_how_a_game_was_ended(start):
    table = start("ann bob cy bot")
    table.play_turn()
    table.command("bob", "resign")
    table.order("ann", "PROPOSE")
    table.order("cy", "ACCEPT")
    record = table.export()
    without_vacancies = record | {"seats": [seat | {"vacancy": None} for seat in record["seats"]]}
    for forged, cause in (
        (with_winners(record, "bob"), "had left"),
        (with_winners(without_vacancies, "ann", "bob", "cy"), "had left"),
        (with_winners(record, "ann", "cy", "bot"), "is a bot"),
        (with_winners(record, "ann"), "left out"),
        (with_winners(record), "its words and its winners"),
    ):
        with pytest.raises(pbmserv.PbmservError, match=cause):
            pbmserv.verify(json.dumps(forged))
