"""The master by reply: her actions, press to her, and the audit."""

import pytest

from pbmserv.club.accounts import members
from pbmserv.club.boards import careers
from tests.commands.steps import finish_turn, lands, news_for, position, standing, turn
from tests.requests.outcomes import facts


def missed(site, user):
    with site.server.reading() as context:
        return dict(careers.standings(context, "simrisk", 10))[user].deadlines_missed


def test_she_answers_any_mail_of_the_board_even_the_answer_to_her_last(mastered):
    paused = mastered.order("meg", "pause")
    assert "paused" in news_for(mastered, "bob")[0].subject
    mastered.order("ann", "PRESS all\nWhy?\nENDPRESS")
    assert "resumed" in mastered.reply(news_for(mastered, "meg")[0], "resume").words
    assert "1 day later" in mastered.reply(paused, "deadline +24h").words


def test_actions_that_follow_one_that_asks_wait_with_it(mastered):
    finish_turn(mastered)
    land = lands(mastered, "ann")[0]
    question = mastered.order("meg", f"rollback\nedit {land} ann 9\nannounce\nI resign myself to it.\npause")
    assert (turn(mastered), mastered.news) == (2, [question])
    mastered.reply(question, "yes")
    assert (turn(mastered), position(mastered).board[land][1], facts(mastered)["board"]) == (1, 9, "active")
    assert any("I resign myself to it. pause" in mail.words for mail in news_for(mastered, "bob"))


def test_process_in_answer_to_an_old_mail_runs_no_later_turn(mastered):
    old = mastered.latest("meg")
    finish_turn(mastered)
    refusal = mastered.reply(old, "process")
    assert (refusal.kind, turn(mastered)) == ("error", 2)
    mastered.reply(refusal, "process")
    assert turn(mastered) == 3


def test_a_master_who_plays_gives_orders_and_actions_in_one_mail(club):
    club.start("ann bob", "--master=ann")
    order = f"{lands(club, 'ann')[0]} 2"
    assert club.order("ann", f"{order}\ngive everyone another day").kind == "receipt"
    assert standing(club, "ann") == [order]
    assert "1 day later" in news_for(club, "bob")[0].words


def test_press_reaches_the_master_whatever_the_board_allows_and_she_answers(club):
    club.start("ann bob", "--master=carl --press=none --anonymous")
    club.order("ann", "Press master\nI need more time\nENDPRESS")
    [asked] = news_for(club, "carl")
    assert (
        "I need more time" in asked.words and "ann" not in asked.words.split() and not news_for(club, "bob")
    )
    club.reply(asked, "Of course, get well soon.\ndeadline +24h")
    answer = next(mail for mail in news_for(club, "ann") if mail.kind == "press")
    assert "get well soon" in answer.words
    assert [mail.subject for mail in news_for(club, "bob")] == ["[simrisk 1] The deadline has moved"]
    club.reply(answer, "Thank you")
    assert "Thank you" in news_for(club, "carl")[0].words


def test_status_shows_days_away(mastered):
    mastered.order("bob", "AWAY 10 July to 24 July")
    assert "away Sat 10 Jul to Sat 24 Jul 2027" in mastered.order("meg", "status").words


def to_press(site):
    site.order("ann", "PRESS bob\nPeace?\nENDPRESS")
    site.reply(news_for(site, "bob")[0], "mid 4 -> egy")


@pytest.mark.parametrize(
    ("send", "told"),
    [
        (lambda site: site.order("bob", "xyzzy 4 -> qqq"), "none of its orders"),
        (lambda site: site.order("bob", "Looks fun!"), "held no orders"),
        (lambda site: site.reply(site.latest("bob"), "PASS", sender="bob@work.example"), "not the seat's"),
        (lambda site: site.mail("bob", "my orders", "mid 4"), "did not answer a mail"),
        (lambda site: site.mail("bob", "simrisk move 1 bob wrong PASS"), "wrong password"),
        (lambda site: site.order("bob", "word " * 9000), "too long"),
        (lambda site: site.command("bob", "simrisk move 1 USER PASS PASS #7"), "was for turn 7"),
        (to_press, "answered press"),
    ],
)
def test_status_reminder_and_audit_tell_of_a_refused_mail(mastered, send, told):
    send(mastered)
    status = mastered.order("meg", "status").words
    assert told in status and status.count("has sent nothing") == 2
    assert mastered.order("meg", "audit").words.count(told) == 1
    mastered.tick(hours=50)
    assert told in mastered.latest("bob", "reminder").words
    assert "no orders have come" in mastered.latest("carl", "reminder").words


def test_the_audit_shows_each_viewer_only_what_he_may_know(club):
    club.start("ann bob", "--master=carl")
    club.server.transact(lambda context: setattr(members.find(context, "ann"), "is_admin", True))
    order, ahead = (f"{land} 2" for land in lands(club, "bob")[:2])
    club.order(
        "bob",
        f"Ann is a fool\n{order}\nxyzzy 4 -> qqq\nPRESS ann\nsweet nothings\nENDPRESS\nTurn 3:\n{ahead}",
    )

    def seen(user):
        words = club.order(user, "audit #1").words
        assert "accepted in part" in words
        return [each for each in (order, "xyzzy", ahead, "fool", "sweet") if each in words]

    assert [seen(user) for user in ("bob", "carl", "ann")] == [[order, "xyzzy", ahead], [], []]
    club.tick(days=3)
    assert [seen(user) for user in ("bob", "carl", "ann")] == [[order, "xyzzy", ahead], [order, "xyzzy"], []]


@pytest.mark.parametrize("game", ["simrisk", "risk"])
def test_the_audit_shows_nobody_the_orders_of_another_seat_in_fog(club, game):
    club.start("ann bob", "--master=carl -fog", game)
    user = next(user for user in ("ann", "bob") if club.bot_orders(user))
    club.order(user, f"{club.bot_orders(user)}\nxyzzy 4 -> qqq")
    club.tick(days=3)
    seen = {each: club.command(each, f"{game} audit 1 USER PASS #1").words for each in ("ann", "bob", "carl")}
    assert [each for each in seen if "xyzzy" in seen[each] or "read:" in seen[each]] == [user]
    assert f"From {user}:" in seen["carl"]


def test_a_player_has_only_his_own_audit_and_an_outsider_none(mastered):
    mastered.order("bob", "PASS")
    for command in ("simrisk audit 1 USER PASS #1", "simrisk master 1 USER PASS audit"):
        assert "bob" not in mastered.command("ann", command).words
        assert "was accepted" in mastered.command("bob", command).words
    mastered.signup("eve")
    assert mastered.command("eve", "simrisk audit 1 USER PASS").kind == "error"


def test_orders_that_came_late_are_in_the_audit_of_their_turn(mastered):
    old = mastered.latest("bob")
    mastered.tick(days=3)
    mastered.reply(old, "PASS")
    words = mastered.order("meg", "audit #1").words
    assert "counts as missed" in words and "it was for turn 1, and turn 2 was open" in words


def test_a_rollback_takes_back_a_missed_deadline_and_the_seat_that_it_cost(mastered):
    for _ in range(3):
        finish_turn(mastered, "bob", "carl")
        mastered.tick(days=3)
    assert (missed(mastered, "ann"), facts(mastered)["seats"][0]) == (3, "abandoned")
    mastered.reply(mastered.order("meg", "rollback"), "YES")
    assert (missed(mastered, "ann"), facts(mastered)["seats"][0]) == (2, None)
    assert mastered.order("ann", "PASS").kind == "receipt"
    mastered.export()
