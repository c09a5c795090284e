"""A season under way."""

import re
from collections import Counter
from itertools import combinations

import httpx
import pytest

from pbmserv.club.seasons import finding, rounds, scoring
from pbmserv.web.host import WebHost

NINE = "ann bob cy dan eve fay gus hal ivy"


@pytest.mark.parametrize(
    ("held", "points"),
    [([20, 12, 10], [62.11, 22.36, 15.53]), ([30, 0, 0], [100, 0, 0]), ([0, 0], [50, 50]), ([], [])],
)
def test_points_go_by_the_squares_of_territories(held, points):
    assert list(scoring.shares(dict(enumerate(held))).values()) == pytest.approx(points, abs=0.005)


def test_nine_people_play_three_rounds_and_meet_nobody_twice(league):
    league.start(NINE, "--seats=3")
    met = Counter()
    for number in (1, 2, 3):
        assert league.table()["round"] == number
        met.update(pair for people in league.boards().values() for pair in combinations(sorted(people), 2))
        league.draw()
        tables = [mail for mail in league.site.news if "Tie-breaks" in mail.text]
        assert sorted(mail.to.partition("@")[0] for mail in tables) == [*NINE.split(), "olga"]
    assert set(met.values()) == {1} and len(met) == 27
    table = league.table()
    assert table["status"] == "over" and sum(league.column("points").values()) == pytest.approx(900)
    assert f"{table['winner']} has won" in tables[0].words
    assert [mail.kind for mail in league.site.sent if mail.to == "olga@example.org"].count("report") == 9


def test_swiss_seats_by_standing_and_the_final_has_the_leaders(make_league, postgres):
    league = make_league(database=postgres.fresh_url())
    league.start("ann bob cy dan", "--seats=2 --rounds=2 --swiss --final")

    def win(board, loser):
        (winner,) = league.boards()[board] - {loser}
        league.site.order(loser, f"RESIGN {board}", board), league.site.order(winner, "PROPOSE", board)
        return winner

    winners = {win(board, min(people)) for board, people in league.boards().items()}
    assert league.boards()[3] == winners and set(league.column("points").values()) == {0, 100}
    best = win(3, min(winners))
    win(4, min(league.boards()[4]))
    second = league.table()["table"][1]["player"]
    assert league.boards() == {5: {best, second}}
    win(5, second)
    assert (league.table()["winner"], league.column("points")[best]) == (best, 300)


def test_ties_are_broken_by_wins_then_opponents_then_territories(league):
    league.start("ann bob cy dan eve fay gus hal", "--seats=2")
    results = [
        (50, True, 1),
        (10, False, 9),
        (50, False, 1),
        (60, False, 9),
    ]
    results += [(50, False, 9), (20, False, 9), (50, False, 8), (20, False, 8)]

    def score(context):
        season = finding.named(context, "winter", [])
        scores = scoring.scores_of(context, season)
        for each, result in zip(scores, results, strict=True):
            each.points, each.won, each.territories = result
        players = [each.account_id for each in scores]
        return [players.index(each.account.id) for each in scoring.standings(context, season)]

    assert league.site.server.transact(score) == [3, 0, 2, 4, 6, 5, 7, 1]


def test_the_mail_that_ends_the_last_board_starts_the_next_round(league):
    league.start("ann bob cy dan", "-turns=1")
    league.play()
    assert league.boards() == {2: {"ann", "bob", "cy", "dan"}}
    held = Counter(owner for owner, _ in league.site.export()["board"].values())
    whole = sum(count * count for count in held.values())
    expected = {user: 100 * count * count / whole for user, count in held.items()}
    assert len(set(expected.values())) > 1 and league.column("points") == pytest.approx(expected, abs=1e-4)


def test_a_reserve_takes_the_seat_of_one_who_withdraws(league):
    league.start("ann bob cy", "--rounds=3", reserves="zoe")
    question = league.say("bob", "I have to withdraw from the season, sorry", "report")
    assert league.boards() == {1: {"ann", "bob", "cy"}}
    gone = league.confirm(question)
    assert league.boards() == {1: {"ann", "zoe", "cy"}}
    league.draw()
    assert league.boards() == {2: {"ann", "zoe", "cy"}}
    assert (league.column("points")["bob"], league.column("status")["bob"]) == (0, "withdrawn")
    assert league.column("points")["zoe"] > 30
    league.site.reply(gone, "I am back")
    league.draw()
    assert league.boards() == {3: {"ann", "bob", "zoe", "cy"}}


def test_an_outsider_may_stand_in_and_a_rival_may_not(league):
    league.start("ann bob cy dan eve fay", "--seats=3"), league.enrol("zoe")
    leaver, rival = (min(people) for people in league.boards().values())
    league.site.order(leaver, "RESIGN 1")
    assert "second seat" in league.command(rival, "simrisk join 1").words
    league.command("zoe", "simrisk join 1")
    league.draw()
    assert league.column("status")["zoe"] == "stand-in" and league.column("points")["zoe"] > 0
    assert league.column("points")[leaver] == 0 and league.board_of(leaver) > 2


def test_words_of_leaving_mean_the_season_only_in_an_answer_to_its_mail(league):
    league.start("ann bob cy")
    assert "resign?" in league.say("ann", "I quit", "report").subject
    league.draw()
    assert "withdraw?" in league.say("ann", "I quit").subject
    league.confirm(league.say("bob", "unsubscribe"))
    league.command("cy", "simrisk withdraw winter")
    league.draw()
    assert league.table()["status"] == "over" and "Too few" in league.site.latest("ann", "notice").words


def test_a_vanished_player_stalls_nothing(league):
    league.start("ann bob cy", "-turns=4")
    for _ in range(3):
        league.play(silent="cy"), league.site.tick(days=3)
    league.play()
    assert league.boards() == {2: {"ann", "bob"}}
    assert league.column("status")["cy"] == "vanished" and league.column("points")["cy"] == 0
    assert sum(league.column("points").values()) == pytest.approx(100)
    assert "from the next round" in league.say("cy", "I'm back!", "notice").words


def test_the_organiser_adds_drops_and_ends(league):
    league.start("ann bob cy")
    assert league.say("ann", "drop bob", "invitation").subject.endswith("has begun")
    league.say("olga", "add zoe@example.org as a reserve")
    league.say("zoe", "yes", "invitation")
    league.confirm(league.say("olga", "drop bob"))
    assert league.boards() == {1: {"ann", "cy", "zoe"}}
    assert "only he can put you back" in league.say("bob", "yes", "invitation").words
    league.confirm(league.say("olga", "Let's end the season"))
    league.command("olga", "simrisk master 1 draw")
    assert league.table()["status"] == "over" and not league.boards()


def test_a_fault_in_the_next_round_loses_no_orders(league, monkeypatch):
    league.start("ann bob", "-turns=1")
    with monkeypatch.context() as patch:
        patch.setattr(rounds, "_deal_round", lambda *_: 1 / 0)
        league.play()
    assert league.site.export()["status"] == "over" and not league.boards()
    league.site.tick()
    assert league.boards() == {2: {"ann", "bob"}}


@pytest.mark.parametrize("game", ["risk", "junior"])
def test_any_game_has_seasons(league, game):
    league.start("ann bob", "--rounds=1", game=game)
    league.draw()
    assert sum(league.column("points").values()) == pytest.approx(100)
    record = league.site.export()
    assert record["settings"]["shuffle"] and record["options"].get("even", False) == (game == "risk")


def test_an_organiser_gains_nothing_by_terminating_his_own_board(league):
    league.start("olga ann", "--rounds=1")
    league.confirm(league.site.order("olga", "terminate"))
    assert league.column("points") == {"ann": 100, "olga": 0}


def test_the_table_by_command_by_reply_and_on_the_web(make_league):
    league = make_league(listen={"web": "127.0.0.1:0"})
    league.start("ann bob cy dan", "--anonymous")
    league.draw()
    by_command = league.site.mail("stranger", "simrisk table Winter")
    assert re.findall(r"\d\. (\w+): ", by_command.text) == list(league.column("points"))
    assert "Tie-breaks" in league.say("ann", "What's the table?", "report").text
    assert "winter: Round 2 of 3" in league.site.mail("stranger", "simrisk table").text
    assert "Did you mean winter?" in league.site.mail("stranger", "simrisk table wintre").text
    with WebHost(league.site.server) as host, httpx.Client(base_url=host.url, trust_env=False) as web:
        record, page = web.get("/seasons/winter.json").json(), web.get("/seasons/winter").text
        assert 'href="seasons/winter"' in web.get("/").text and web.get("/seasons/spring").status_code == 404
    assert {row["player"]: row["points"] for row in record["table"]} == league.column("points")
    assert [len(board["points"]) for board in record["boards"]] == [4, 0]
    assert "Tie-breaks" in page and "<b>27.38</b>" in page


def test_a_private_season_is_for_those_who_were_asked(league):
    league.start("ann bob", "--private")
    assert "no such season" in league.site.mail("stranger", "simrisk table winter").words
    assert "winter" not in league.site.mail("stranger", "simrisk table").text
    assert "Board 1: " in league.site.mail("ann", "simrisk table winter").text
