"""Ratings, and the record of deadlines met."""

import re

import pytest
from openskill.models import PlackettLuce

from pbmserv.store.tables import Board


def ratings(site, game="simrisk"):
    text = site.mail("meg", f"{game} standings").words
    return {name: int(rating) for name, rating in re.findall(r"(\w+): rating (-?\d+)", text)}


def expected(**places):
    model = PlackettLuce()
    rated = model.rate([[model.rating()] for _ in places], ranks=list(places.values()))
    return {name: round(1000 + 40 * after.ordinal()) for name, [after] in zip(places, rated, strict=True)}


def test_a_win_is_rated_in_its_own_game_only(site, start, game):
    table = start(game=game)
    table.play_turn()
    table.play_turn()
    table.command("bob", "resign")
    table.order("ann", "PROPOSE")
    assert list(ratings(site, game).items()) == list(expected(ann=1, bob=2).items())
    assert "1 game, 1 won, 0 drawn" in site.mail("ann", f"{game} ratings").words
    assert ratings(site, "risk" if game == "junior" else "junior") == {}


def test_drawers_are_level_a_leaver_is_last_and_bots_and_stand_ins_are_not_rated(site, start):
    table = start("ann bob cy bot")
    table.play_turn()
    table.command("cy", "resign")
    table.command("dan", "join")
    table.does("draw")
    assert ratings(site) == expected(ann=1, bob=1, cy=3)
    assert site.mail("ann", "simrisk standings").words.count("0 won, 1 drawn") == 2


def test_whoever_lasts_longer_is_placed_higher(site, start):
    table = start("ann bob cy dan")
    table.play_turn()
    table.command("dan", "resign")
    table.knock_out("bob", by="ann")
    table.knock_out("cy", by="ann")

    def rate_again(context):
        # The edits that set the scene made the game unrated.
        context.session.get_one(Board, 1).rated = True

    site.server.transact(rate_again)
    table.order("ann", "PROPOSE")
    assert ratings(site) == expected(ann=1, cy=2, bob=3, dan=4)


def test_a_second_game_builds_on_the_first(site, start):
    history = []
    for _ in range(2):
        table = start()
        table.play("bob")
        table.does("eject bob")
        table.order("ann", "PROPOSE")
        history.append(ratings(site))
    assert history[1]["ann"] > history[0]["ann"] and history[1]["bob"] < history[0]["bob"]


@pytest.mark.parametrize(
    ("players", "terms", "actions"),
    [
        ("ann bob", "--unrated", "draw"),
        ("ann bot", "", "draw"),
        ("ann bob", "", "terminate"),
        ("ann bob", "", "edit mid ann 3\ndraw"),
        ("ann bob", "", "replace bob dan\ndraw"),
    ],
)
def test_some_games_are_not_rated(site, start, players, terms, actions):
    table = start(players, terms)
    table.does(body=actions)
    assert "unrated" in site.latest("ann").words
    assert ratings(site) == {}


@pytest.mark.parametrize(("terms", "action"), [("--private", "status"), ("", "set --private")])
def test_a_private_board_leaves_no_trace_in_the_standings(site, start, terms, action):
    before = site.mail("wes", "simrisk standings").words
    table = start(terms=terms)
    assert ("now unrated" in table.does(action).words) == (not terms)
    table.play_turn(without=["bob"])
    table.command("bob", "resign")
    table.order("ann", "PROPOSE")
    assert table["winners"] == ("ann",)
    assert site.mail("wes", "simrisk standings").words == before


def test_the_record_counts_the_turns_that_asked_for_orders(site, start, game):
    table = start(terms="--unrated", game=game)
    asked = {"ann": 0, "bob": 0}
    for _ in range(2):
        for user in table.waiting:
            asked[user] += 1
        table.play_turn(without=["bob"])
    standings = site.mail("ann", f"{game} standings").words
    assert f"ann: not rated yet; deadlines met {asked['ann']} of {asked['ann']}" in standings
    assert f"bob: not rated yet; deadlines met 0 of {asked['bob']}" in standings


def test_running_out_of_time_is_a_missed_deadline_at_once(site, start):
    table = start(terms="--forfeittime=1")
    table.order("ann", "WAIT")
    site.tick(days=1)
    assert "bob: not rated yet; deadlines met 0 of 1" in site.mail("ann", "simrisk standings").words


def test_help_explains_the_rating(site):
    assert "OpenSkill" in site.mail("ann", "help ratings").words
