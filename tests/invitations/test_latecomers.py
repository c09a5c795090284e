"""A yes that cannot count at once, and what the organiser can do once the game has begun."""

import pytest


def begin(friends, *users, saying="yes"):
    """Ann starts with Bob, before the others have answered."""
    sent = friends.invite("bob", *users, saying=saying)
    friends.say("bob", "yes"), friends.site.reply(sent, "START")
    return friends.site


def test_an_unproved_yes_before_the_organisers_is_not_lost(friends):
    site, asked = friends.site, friends.offer("bob", "cat")
    assert friends.reply_all("cat", "Ooh yes, count me in!") == []
    assert "(cat@example.org): said yes to all" in site.reply(asked, "yes").words
    assert "You said yes to all" in site.latest("cat", "invitation").words
    friends.say("bob", "yes"), site.tick(hours=49), site.tick(hours=24)
    assert "You said yes to all" in site.latest("cat", "reminder").words
    assert friends.sent_to("cat") == ["invitation", "reminder"]
    report = site.latest("ann").words
    assert "Cat Lee said yes to all, but did not confirm" in report and "did not answer" not in report


def test_an_unproved_yes_after_a_maybe_is_asked_about_too(friends):
    friends.invite("bob"), friends.say("bob", "hmm maybe")
    [question] = friends.reply_all("bob", "OK fine, I am in too")
    friends.site.reply(question, "yes")
    assert friends.seats()


def test_a_yes_to_all_after_a_no_is_asked_about(make_friends):
    friends = make_friends(signup="open")
    friends.invite("bob", "cat"), friends.say("bob", "no")
    assert friends.reply_all("bob", "Yes, those were the days") == []
    [question] = friends.reply_all("bob", "Go on then, count me in")
    assert "You are in" in friends.site.reply(question, "yes").subject


def test_the_organiser_hears_of_a_few_yeses_from_other_addresses(friends):
    friends.invite("bob")
    [news] = friends.reply_all("bob@home.example", "I'm in!")
    assert news.to == "ann@example.org" and "add bob@home.example" in news.words
    more = ["bob@home.example", "zed", "yan", "xi"]
    assert [len(friends.reply_all(user, "I'm in!")) for user in more] == [0, 1, 1, 0]


@pytest.mark.parametrize("terms", ["", "classic, anonymous"])
def test_a_late_yes_is_dealt_in_until_the_first_turn_runs(friends, terms):
    site = begin(friends, "cat", "dan", saying=f"yes, {terms}")
    old = site.latest("bob")
    assert "just in time" in friends.say("cat", "Wait, I said yes! Can I still play?").words
    assert "dealt again" in site.latest("bob").words and "opened anew" in site.reply(old, "PASS").words
    [question] = friends.reply_all("dan", "I'm in")
    site.reply(question, "yes")
    assert sorted(friends.seats()) == ["ann", "bob", "cat", "dan"] and site.export()


def test_a_late_yes_breaks_no_teams(friends):
    sent = friends.invite("bob", "cat", "dan", saying="yes, teams of two")
    assert "2 teams: Ann Lee and Bob Lee against" in sent.words
    friends.say("bob", "yes"), friends.site.reply(sent, "START")
    assert "without you" in friends.say("cat", "yes").words and len(friends.seats()) == 4


@pytest.mark.parametrize(("saying", "master"), [("yes", "ann"), ("yes, no master", None)])
def test_the_organiser_is_the_master_unless_he_says_otherwise(friends, saying, master):
    site = begin(friends, "cat", saying=saying)
    assert ("the master is Ann Lee" in site.latest("bob", "invitation").words) == bool(master)
    assert ("You paused" in site.order("ann", "Please pause the game").words) == bool(master)
    assert site.export()["master"] == master


def test_the_organiser_adds_people_in_the_first_turn(friends):
    site = begin(friends, "cat")
    site.order("bob", "Please add zed@example.org to the game")
    told = site.order("ann", "Cat and Dan both said yes. Please add them: cat@example.org dan@example.org")
    assert "Cat Lee has had an invitation already. dan is invited." in told.words
    assert [friends.sent_to(user) for user in ("cat", "dan", "zed")] == [["invitation"], ["invitation"], []]
    friends.say("dan", "yes")
    assert sorted(friends.seats()) == ["ann", "bob", "dan"]
    for user in ("ann", "bob", "dan"):
        site.order(user, "PASS")
    assert "no room for one more" in site.order("ann", "invite eve@example.org").words


def test_a_bare_add_is_not_mistaken_for_an_invitation(friends):
    site = begin(friends, "cat")
    question = site.order("ann", "add sam@example.org")
    assert "addresses of your own" in question.words
    assert "sam is invited" in site.reply(question, "invite sam@example.org").words


def test_the_organiser_scraps_the_game_and_starts_again(friends):
    site = begin(friends, "cat")
    question = site.order("ann", "Can we scrap this game and start again?")
    assert "REMATCH" in question.words and "ended the game" in site.reply(question, "Yes, scrap it").words
    site.order("ann", "REMATCH"), friends.say("bob", "yes")
    assert sorted(friends.seats(2)) == ["ann", "bob"]


def test_a_master_who_closes_his_account_is_the_master_no_more(friends):
    site = begin(friends, "cat", saying="yes, add a bot")
    site.reply(site.order("ann", "delete my account"), "yes")
    assert site.export()["master"] is None
