"""Boards with teams, played by mail."""

import pytest
from sqlalchemy import select

from pbmserv.store.tables import Account, Career
from tests.club.table import heard, only

FOUR = "ann bob cy dan"
with_teams = pytest.mark.parametrize("game", ["simrisk", "risk"])


def careers(site):
    with site.server.reading() as context:
        rows = context.session.execute(select(Account.name, Career).join(Career))
        return {name: (career.mu, career.wins, career.draws) for name, career in rows if career.rated_games}


def sides(table):
    names = {seat.colour: seat.name for seat in table["seats"]}
    return {frozenset(map(names.get, side)) for side in table.export()["state"]["teams"]}


def agree(table, *users):
    return [table.order(user, "ACCEPT" if at else "PROPOSE") for at, user in enumerate(users)][-1]


@with_teams
def test_the_sides_are_as_named_and_are_dealt_alike(site, start, game):
    table = start(FOUR, "-teams=2", game)
    line_up = "You play with cy (yellow), as Team B. Team A is ann (red) and bob (blue)."
    assert line_up in site.latest("dan").words
    assert "TEAM A: 21 territories" in site.latest("meg").words
    assert "-teams=2" in site.latest("ann").words
    assert sides(table) == {frozenset(("ann", "bob")), frozenset(("cy", "dan"))}


@pytest.mark.parametrize(
    ("challenge", "cause"),
    [
        ("simrisk challenge ann bob cy -teams=2", "need 4 or 6 players, not 3"),
        ("risk challenge ann bob cy dan -teams=3", "need 6 players, not 4"),
        ("simrisk challenge ann bob cy dan -teams=2v2", "2 for 2v2"),
        ("simrisk challenge ann bob cy dan -teams", "number of sides"),
        ("junior challenge ann bob cy dan -teams=2", "no option"),
    ],
)
def test_sides_that_cannot_be_made_are_refused(site, challenge, cause):
    answer = site.mail("ann", challenge)
    assert (answer.kind, cause in answer.words) == ("error", True), answer


def test_an_anonymous_board_keeps_mates_together_but_not_their_colours(start):
    tables = [start(FOUR, "-teams=2 --anonymous") for _ in range(4)]
    assert all(sides(table) == {frozenset(("ann", "bob")), frozenset(("cy", "dan"))} for table in tables)
    assert {table.colour_of("ann") for table in tables} - {"red", "blue"}


@with_teams
def test_only_mates_see_the_orders_that_stand(site, start, game):
    table = start(FOUR, "-teams=2", game)
    order = f"{table.lands_of('ann')[-1]} 17"
    table.order("ann", order)
    for user, sees in (("bob", True), ("cy", False)):
        assert (order in table.order(user, "WAIT").text) == sees
        table.order(user, "SHOW")
        assert any(order in mail.text for mail in heard(site, user)) == sees
    assert order not in site.mail("wes", f"{game} show {table.number}").text


def test_press_to_the_team_and_its_answer_reach_nobody_else(site, start):
    table = start("ann bob cy dan eve wes", "-teams=2 --press=public")
    table.order("ann", "press team\nEgypt is next.\nendpress")
    assert sorted(mail.to for mail in site.news if "Egypt is next" in mail.words) == [
        "bob@example.org",
        "cy@example.org",
    ]
    site.reply(only(site, "bob"), "With pleasure.")
    assert sorted(mail.to for mail in site.news if mail.kind == "press") == [
        "ann@example.org",
        "cy@example.org",
    ]
    assert "only to the whole table" in table.order("ann", "PRESS team dan\nHello\nENDPRESS").words


@pytest.mark.parametrize(
    ("players", "terms", "cause"),
    [
        ("ann bob", "", "has no teams"),
        ("ann bot cy dan", "-teams=2", "Only bots"),
        (FOUR, "-teams=2 --press=none", "allows no press"),
    ],
)
def test_press_that_no_team_can_get_is_refused(site, start, players, terms, cause):
    assert cause in start(players, terms).order("ann", "PRESS team\nHello\nENDPRESS").words
    assert not [mail for mail in site.news if mail.kind == "press"]


def test_a_side_wins_with_its_fallen_member(site, start):
    table = start(FOUR, "-teams=2")
    table.skip_round()
    table.knock_out("bob", by="cy")
    assert "If your team wins, you win with it." in site.latest("bob").words
    table.does(body="edit ala cy 1\nedit kam ann 1\nedit jap dan 1")
    table.knock_out("cy", by="ann")
    table.knock_out("dan", by="ann")
    assert table.export()["winners"] == ["ann", "bob"]
    assert "Your team wins! The game is over. ann and bob win as a team." in site.latest("bob").words
    assert "wins!" not in site.latest("cy").words


def test_a_win_is_rated_by_teams_and_a_leaver_loses_alone(site, start):
    table = start(FOUR, "-teams=2 -turns=5")
    table.play_turn()
    for user in ("bob", "dan"):
        table.command(user, "resign")
    while table["status"] != "over":
        table.does("process")
    (winner, leaver), rated = table.export()["winners"], careers(site)
    assert rated.pop(winner)[1:] == (1, 0) and careers(site)[winner][0] > 25
    assert leaver in rated
    assert [(mu < 25, wins, draws) for mu, wins, draws in rated.values()] == [(True, 0, 0)] * 3


def test_a_draw_is_shared_by_whole_sides(site, start):
    table = start("ann bot cy dan", "-teams=2")
    assert "It still needs dan" in agree(table, "ann", "cy").words
    table.order("dan", "ACCEPT")
    assert table.export()["ending"].endswith("ann and bot draw with cy and dan.")
    assert careers(site) == dict.fromkeys(("ann", "cy", "dan"), (25, 0, 1))


def test_an_offer_of_a_draw_does_not_become_a_win_when_the_enemy_resigns(site, start):
    table = start(FOUR, "-teams=2")
    table.play_turn()
    agree(table, "ann", "bob")
    for user in ("cy", "dan"):
        table.command(user, "resign")
    assert "ann and bob are the last people playing" in only(site, "ann").words
    assert "for a win over the bots" in table.order("bob", "PROPOSE").words
    table.order("ann", "ACCEPT")
    assert table.export()["winners"] == ["ann", "bob"]
    assert {user: wins for user, (_, wins, _) in careers(site).items()} == {
        "ann": 1,
        "bob": 1,
        "cy": 0,
        "dan": 0,
    }


def test_one_who_is_out_has_a_vote_only_if_no_other_person_speaks_for_his_side(site, start):
    table = start("ann bob cy bot", "-teams=2")
    table.skip_round()
    table.knock_out("bob", by="cy")
    table.knock_out("cy", by="ann")
    assert "no say" in table.order("bob", "PROPOSE").words
    assert "It still needs cy" in table.order("ann", "PROPOSE").words
    table.order("cy", "ACCEPT")
    assert table.export()["winners"] == ["ann", "bob", "cy", "bot"]


def test_declining_leaves_the_seat_to_a_bot_and_costs_no_rating(site, start):
    table = start(FOUR, "-teams=2")
    board = table["board"]
    assert "The teams must stay equal" in table.command("bob", "resign").words
    assert "bob has declined" in only(site, "ann").words
    assert (table["board"], table.vacancies) == (board, {"bob": "resigned"})
    agree(table, "ann", "cy", "dan")
    assert sorted(careers(site)) == ["ann", "cy", "dan"]


def test_people_who_are_all_on_one_side_are_not_rated(site, start):
    table = start("ann bob bot bot", "-teams=2")
    agree(table, "ann", "bob")
    assert (table.export()["winners"], careers(site)) == (["ann", "bob"], {})
