"""From the command to the first round."""

import pytest

from pbmserv.store.tables import OutboxMail
from tests.invitations.friends import kinds


def test_each_is_asked_and_the_last_answer_starts_it(league):
    site = league.site
    league.enrol("bob")
    asked = site.mail("olga", "simrisk season Winter bob cy@example.org dan@example.org", "Come and play!")
    assert site.news == [asked] and league.table() is None
    site.reply(asked, "yes, two rounds, boards of three, with a final, and add eve@example.org as a reserve")
    assert kinds(site.news)[:4] == [(user, "invitation") for user in ("bob", "cy", "dan", "eve")]
    told = site.latest("eve", "invitation").words
    for phrase in (
        "winter, a season",
        "Come and play!",
        "2 rounds at boards of up to 3",
        "final",
        "as a reserve",
    ):
        assert phrase in told
    for user, words in (("bob", "Count me in"), ("cy", "sorry, not this time"), ("eve", "sure!")):
        league.say(user, words, "invitation")
    assert not league.boards() and league.table()["status"] == "asking"
    league.say("dan", "yes please", "invitation")
    assert league.boards() == {1: {"bob", "dan", "eve"}}
    record = site.export()
    assert (record["master"], record["options"]["turns"], record["rated"]) == ("olga", 20, True)
    assert "round 1 of 2 of the season winter" in site.latest("dan").words


@pytest.mark.parametrize(
    ("subject", "body", "asked"),
    [
        ("simrisk season winter", "bob\ncy\ndan@example.org\n\nDo come!\n\nOlga", "bob cy dan"),
        ("", "simrisk season winter bob,\ncy and dan@example.org\n--rounds=2\n\nDo come!", "bob cy dan"),
        ("simrisk season winter bob cy", "Do come!\n\nOlga\nolga@example.org", "bob cy"),
        (
            "simrisk season winter",
            "Do come!\nThe players:\nBob Lee <bob@example.org>, Cy Wu <cy@example.org>\n"
            "Reserves: dan@example.org",
            "bob cy dan",
        ),
    ],
)
def test_the_list_may_be_in_the_body(league, subject, body, asked):
    league.enrol("olga bob cy")
    answer = league.command("olga", subject, body)
    invitations = [mail for mail in league.site.news if mail.kind == "invitation"]
    assert kinds(invitations) == [(user, "invitation") for user in asked.split()]
    assert "You take no seat" in answer.words
    assert "Do come!" in invitations[0].text and "dan@example.org" not in invitations[0].text


@pytest.mark.parametrize(
    ("words", "told"),
    [
        ("bob cy olga", "bob is a player"),
        ("cy@example.org bob", "name comes first"),
        ("winter bob", "two players at least"),
        ("winter bob cyy", "Did you mean cy?"),
        ("winter bob cy bot", "needs no bot"),
        ("winter bob cy --seats=7", "from 2 to 6"),
        ("winter bob cy --round=2", "did you mean --rounds"),
        ("winter bob cy -teams=2", "cannot have -teams"),
        ("winter bob cy --master=bob", "leave --master out"),
        pytest.param(
            "winter " + " ".join(f"{n}@a-department.of-some-university.example.org" for n in range(201)),
            "room for 200",
            id="201",
        ),
    ],
)
def test_a_bad_season_mails_nobody(league, words, told):
    league.enrol("olga bob cy")
    answer = league.site.mail("olga", f"simrisk season {words}")
    assert league.site.news == [answer] and answer.kind == "error" and told in answer.words


def test_a_name_is_taken_only_while_its_season_stands(league):
    league.site.mail("zoe", "simrisk season winter a@example.org b@example.org")
    going = league.offer("bob cy")
    assert "already" in league.offer("bob cy").words
    league.site.reply(going, "cancel")
    assert league.offer("dan eve").kind == "info"


def test_the_silent_are_not_waited_for_and_can_come_later(league):
    league.offer("bob cy dan", "--rounds=2")
    league.say("bob", "yes", "invitation"), league.say("cy", "yes", "invitation")
    assert ("dan", "reminder") in kinds(league.site.tick(days=2))
    league.site.tick(days=1)
    assert league.boards() == {1: {"bob", "cy"}}
    assert "from the next round" in league.say("dan", "yes", "invitation").words
    assert "still in the season" in league.say("bob", "no", "invitation").words
    league.draw()
    assert league.boards() == {2: {"bob", "cy", "dan"}}


def test_a_season_waits_for_invitations_that_leave_slowly(make_league):
    league = make_league(relay={"per_day": 16})
    site, users = league.site, [f"pat{letter}" for letter in "abcdefghijklmnopqrst"]
    league.offer(" ".join(users))
    days = 0
    while len([mail for mail in site.sent if mail.kind == "invitation"]) < len(users):
        site.tick(days=1, minutes=1)
        days += 1
        assert days < 10 and not any(mail.kind == "reminder" for mail in site.news)
    assert days > 3
    for user in users[-2:]:
        league.say(user, "yes", "invitation")
    site.tick(days=2, minutes=1)
    assert not league.boards()
    site.tick(days=1)
    assert league.boards() == {1: set(users[-2:])}


def test_invitations_that_have_not_left_are_called_off_too(make_league):
    league = make_league(relay={"per_day": 16})
    league.site.reply(league.offer(" ".join(f"p{number}" for number in range(8))), "cancel")
    with league.site.server.reading() as context:
        assert not context.session.query(OutboxMail).filter_by(status="queued", kind="invitation").count()
