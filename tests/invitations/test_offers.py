"""The organiser's side: from his mail to friends, to the start."""

import pytest

from pbmserv.club.accounts import members
from tests.harness import ADDRESS, write_mail
from tests.invitations.friends import kinds, named, write_offer


def test_nobody_is_mailed_until_the_organiser_says_yes(friends):
    site = friends.site
    asked = friends.offer("bob", "cat")
    assert site.news == [asked] and asked.kind == "info"
    for words in (
        "Bob Lee (bob@example.org)",
        "Cat Lee (cat@example.org)",
        "Simultaneous Risk",
        "3 days a turn",
    ):
        assert words in asked.words
    assert site.tick(days=4) == []

    assert "You play as ann" in site.reply(asked, "Yes please").words
    assert kinds(site.news) == [("ann", "info"), ("bob", "invitation"), ("cat", "invitation")]
    invitation = site.latest("bob", "invitation")
    for words in ("Ann Lee (ann@example.org) invites you", "Fancy conquering", "few minutes", "NEVER"):
        assert words in invitation.words
    assert "cat@" not in invitation.text and invitation["List-Unsubscribe"]

    assert "You play as bob" in friends.say("bob", "I'm in!").words and friends.seats() is None
    friends.say("cat", "sure")
    assert sorted(friends.seats()) == ["ann", "bob", "cat"]
    assert kinds(site.news) == [("ann", "report"), ("bob", "report"), ("cat", "info"), ("cat", "report")]


@pytest.mark.parametrize(
    "subject",
    [
        "",
        "Risk?",
        "Risk",
        "risk game",
        "Risk challenge!",
        "Risk games anyone?",
        "Help me conquer the world",
        "Join me for Risk",
        "List of players",
        "Fwd: Re: dinner",
        "Set up a game?",
        "Risk open to all",
    ],
)
def test_a_subject_for_friends_is_no_command(friends, subject):
    assert "Shall the server invite Bob Lee?" in friends.offer("bob", subject=subject).subject


def test_a_command_with_a_friend_in_copy_is_still_a_command(friends):
    assert "Manual" in friends.offer("bob", subject="help").subject
    assert friends.offer("bob", subject="simrisk move 3", headers={"Message-ID": "<2@x>"}).kind == "error"


@pytest.mark.parametrize(
    "headers",
    [
        {"To": ADDRESS, "Cc": named("bob")},
        {"To": named("bob"), "Cc": None, "Delivered-To": ADDRESS},
        {"To": named("ann", "bob", "bob", "ann+risk@example.org", "BOB@example.org")},
        {"To": named("bob", "risk-pals@googlegroups.com", "noreply@example.org")},
        {"In-Reply-To": "<dinner@example.org>"},
    ],
    ids=["server in To", "server in Bcc", "named twice", "lists", "in an older thread"],
)
def test_however_it_is_addressed_each_friend_is_asked_once(friends, headers):
    friends.site.reply(friends.offer("bob", headers=headers), "yes")
    assert kinds(friends.site.news) == [("ann", "info"), ("bob", "invitation")]


@pytest.mark.parametrize(
    "headers", [{"List-Id": "<pals.example.org>"}, {"Auto-Submitted": "auto-replied"}, {"Precedence": "bulk"}]
)
def test_robots_and_lists_neither_offer_nor_accept(friends, headers):
    site = friends.site
    assert site.deliver(write_offer("bob", headers=headers | {"Message-ID": "<1@x>"})) == []
    friends.invite("bob")
    assert friends.reply_all("bob", "yes", **headers) == []
    assert friends.say("bob", "OK, I am on holiday. Yes, all month.", headers=headers) is None
    assert friends.say("bob", "Thank you for your email. I am out of the office. OK to call.") is None
    assert friends.seats() is None
    # Some providers mark all of a person's mail as bulk.
    friends.say("bob", "yes", headers=headers)
    assert bool(friends.seats()) == ("Auto-Submitted" not in headers)


def test_changes_come_with_the_yes(friends):
    friends.invite(
        "bob", "cat", saying="Yes, but classic, one turn a day, add a bot and dan@example.org, not Cat"
    )
    site = friends.site
    assert kinds(site.news) == [("ann", "info"), ("bob", "invitation"), ("dan", "invitation")]
    assert all(
        words in site.latest("dan", "invitation").words for words in ("Classic", "1 day a turn", "1 computer")
    )
    friends.say("bob", "yes"), friends.say("dan", "yes")
    assert sorted(friends.seats()) == ["ann", "bob", "bot", "dan"]
    assert site.latest("dan").subject.startswith("[risk 1]") and "1 day a turn" in site.latest("dan").words


@pytest.mark.parametrize(
    ("words", "told"),
    [
        ("yes, but make it snappy", "make it snappy"),
        ("yes -moves=77", "from 1 to 9"),
        ("yes, add 5 bots", "none for a friend"),
        ("yes, two teams", "4 or 6 players"),
        ("classic", "Classic Risk"),
        ("What is this?", "could not tell"),
    ],
)
def test_nobody_is_invited_on_terms_that_are_in_doubt(friends, words, told):
    again = friends.invite("bob", saying=words)
    assert friends.site.news == [again] and told in again.words
    friends.site.reply(again, "yes")
    assert friends.sent_to("bob") == ["invitation"]


def test_a_no_ends_the_offer(friends):
    asked = friends.offer("bob")
    assert "no game" in friends.site.reply(asked, "No, sorry, my mistake").subject
    assert friends.site.reply(asked, "yes").kind == "error" and friends.sent_to("bob") == []


def test_the_organiser_sees_answers_adds_people_and_starts(friends):
    site, sent = friends.site, friends.invite("bob", "cat", "dan")
    assert "Too few" in site.reply(sent, "START").words
    friends.say("bob", "yes"), friends.say("cat", "not this time")
    status = site.reply(sent, "Who has answered?").words
    assert all(words in status for words in ("bob@example.org): said yes", "said no", "no answer yet"))
    site.reply(sent, "add eve@example.org")
    assert kinds(site.news) == [("ann", "info"), ("eve", "invitation")]
    friends.say("eve", "yes")
    assert site.reply(sent, "START", sender="mallory").kind == "error" and friends.seats() is None
    site.reply(sent, "START")
    assert sorted(friends.seats()) == ["ann", "bob", "eve"]
    assert "without Dan Lee" in site.latest("bob").words


def test_the_organiser_is_told_once_how_to_invite_someone_he_copies_in(friends):
    friends.invite("bob")
    copy = {"Cc": f"{ADDRESS}, {named('dan')}"}
    [hint] = friends.reply_all("ann", "Adding Dan", **copy)
    assert "add dan@example.org" in hint.words and friends.reply_all("ann", "Hi Dan", **copy) == []
    friends.site.reply(hint, "add dan@example.org")
    assert friends.sent_to("dan") == ["invitation"]


def test_an_offer_does_not_tell_whose_an_address_is(friends):
    friends.site.reply(friends.site.mail("bob", "signup napoleon bob-s3cret"), "yes")
    friends.invite("bob@example.org")
    assert not any("napoleon" in mail.words for mail in friends.site.sent if mail.to.startswith("ann"))


def test_one_silent_friend_has_one_reminder_and_blocks_nobody(friends):
    site = friends.site
    friends.invite("bob", "cat"), friends.say("bob", "yes")
    assert site.tick(hours=47) == []
    assert kinds(site.tick(hours=2)) == [("ann", "notice"), ("cat", "reminder")]
    assert site.tick(hours=22) == []
    assert kinds(site.tick(hours=2)) == [("ann", "report"), ("bob", "report")]
    assert friends.accounts()["cat@example.org"] == "invited"
    site.tick(days=28), site.tick(days=1)
    assert friends.accounts() == {"ann": "active", "bob": "active"}
    assert friends.sent_to("cat") == ["invitation", "reminder"]
    assert friends.reply_all("bob", "Good game so far") == []


def test_with_too_few_it_waits_for_a_late_yes_or_a_bot(friends):
    site = friends.site
    friends.invite("bob", "cat"), friends.say("bob", "no")
    assert "cannot start yet" in site.tick(days=4)[0].subject and site.tick(days=4) == []
    friends.say("cat", "Sorry, only just saw this. Yes!")
    assert sorted(friends.seats()) == ["ann", "cat"]


def test_cancel_tells_those_who_said_yes(friends):
    sent = friends.invite("bob", "cat")
    friends.say("bob", "yes"), friends.site.reply(sent, "cancel")
    assert kinds(friends.site.news) == [("ann", "info"), ("bob", "notice")]
    assert "called off" in friends.say("cat", "yes").words and friends.site.tick(days=4) == []


def test_the_organiser_may_be_a_master_with_no_seat(friends):
    friends.invite("bob", "cat", saying="yes, but I will only be the master")
    friends.say("bob", "yes"), friends.say("cat", "yes")
    assert sorted(friends.seats()) == ["bob", "cat"]
    assert friends.site.export()["master"] == "ann" and friends.site.latest("ann")["X-PBM-Board"] == "1"


def test_the_first_to_say_yes_get_the_seats(friends):
    seven = ["bob", "cat", "dan", "eve", "fay", "gus", "hal"]
    asked = friends.offer(*seven)
    assert "6 seats" in asked.words
    friends.site.reply(asked, "yes")
    for user in reversed(seven[1:]):
        answer = friends.say(user, "yes")
    assert sorted(friends.seats()) == ["ann", *seven[2:]] and "without you" in answer.words


def test_a_crowd_is_refused_and_its_answers_start_nothing(friends):
    refusal = friends.offer(*(f"pal{number}" for number in range(200)))
    assert refusal.kind == "error" and "At most 12" in refusal.words
    assert friends.reply_all("pal1", "yes") == [] and friends.accounts() == {}


def test_seats_are_drawn_from_the_seed(friends):
    site, firsts = friends.site, set()
    site.reply(site.mail("ann", "hello"), "yes")
    for board in range(2, 8):
        site.reply(site.latest("ann"), "simrisk invite ann bot bot")
        firsts.add(friends.seats(board).index("ann"))
    assert len(firsts) > 1


def test_the_organisers_words_stay_text(friends):
    words = "<script>alert(1)</script>\nmid 4 -> egy\nYES\nsignup ann ann-s3cret"
    asked = friends.offer("bob", body=words, headers={"From": '"<b>Ann</b>" <ann@example.org>'})
    friends.site.reply(asked, "yes")
    invitation = friends.site.latest("bob", "invitation")
    assert "<script>" not in invitation.html and "<b>Ann" not in invitation.html
    assert "| mid 4 -> egy\n| YES" in invitation.text


def test_only_admins_invite_where_signup_is_closed(make_site, make_friends):
    first = make_site()
    first.signup("ann", "dan")
    friends = make_friends(home=first.home, signup="closed")
    site = friends.site
    site.collect()
    assert "only its admins" in friends.offer("bob").words and friends.reply_all("bob", "yes") == []
    assert site.mail("ann", "simrisk invite bob@example.org").kind == "error"
    assert "no new players" in site.answer_to(write_mail("zoe", "hello I want to play")).words

    site.server.transact(lambda context: setattr(members.find(context, "ann"), "is_admin", True))
    site.reply(friends.offer("bob", headers={"Message-ID": "<2@x>"}), "yes")
    friends.say("bob", "yes")
    assert sorted(friends.seats()) == ["ann", "bob"]
