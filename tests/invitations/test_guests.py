"""The friends' side: their answers, however and wherever they give them."""

import pytest

from pbmserv.club.accounts import blocking, members
from tests.harness import write_mail
from tests.invitations.friends import kinds

AUTHSERV = {"mail": {"authserv_id": "mx.example.net"}}
PROVED = {"Authentication-Results": "mx.example.net; dkim=pass header.d=example.org"}


def test_the_userid_comes_from_the_name_that_he_gives_himself(friends):
    friends.invite("Dad <bob@example.org>")
    friends.say(
        "bob", "Count me in! 🎲\n\nSent from my iPhone", headers={"From": "Robert Lee <bob@example.org>"}
    )
    assert sorted(friends.seats()) == ["ann", "robert"]


def test_one_whose_answer_was_unclear_is_not_called_silent(friends):
    friends.invite("bob", "cat")
    friends.say("bob", "yes")
    friends.say("cat", "yse please")
    friends.site.tick(days=3)
    assert "without Cat Lee, who gave no clear yes" in friends.site.latest("ann").words


def test_an_unclear_answer_is_asked_about_once(friends):
    friends.invite("bob")
    question = friends.say("bob", "What is this?")
    assert "yes or a no" in question.subject and friends.site.reply(question, "hmm") is None
    friends.site.reply(question, "ok then, yes")
    assert friends.seats()


def test_a_quote_that_nothing_marks_answers_nothing(friends):
    site, asked = friends.site, friends.offer("bob", "cat", "dan", body="Yes or no?\nNEVER\nadd a bot")

    def answer(mail, words):
        return site.mail(mail.to, "Re: Risk", f"{words}\n\n{mail.text}", to=mail["Reply-To"])

    sent = answer(asked, "sure")
    told = {
        user: answer(site.latest(user, "invitation"), words)
        for user, words in [("bob", "sure"), ("cat", "no"), ("dan", "")]
    }
    assert [mail.subject[10:] for mail in told.values()] == [
        "You are in",
        "You will not play",
        "Is that a yes or a no?",
    ]
    answer(sent, "Thanks")
    assert friends.seats() is None
    answer(sent, "START")
    assert sorted(friends.seats()) == ["ann", "bob"]


def test_he_may_answer_twice_and_change_his_mind(friends):
    friends.invite("bob", "cat", "dan")
    for user, words in [
        ("bob", "yes"),
        ("bob", "yes!"),
        ("bob", "Sorry, I can't"),
        ("cat", "no"),
        ("cat", "ok, yes"),
    ]:
        assert friends.say(user, words).kind == "info"
    assert friends.say("cat", "Thanks, see you") is None
    friends.say("dan", "yes")
    assert sorted(friends.seats()) == ["ann", "cat", "dan"]
    assert "has begun" in friends.say("dan", "yes").subject and friends.seats(2) is None


def test_orders_in_answer_to_the_invitation_count_in_the_first_turn(friends):
    site = friends.site
    friends.invite("bob")
    welcome = friends.say("bob", "yes")
    assert site.reply(welcome, site.bot_orders("bob")).kind == "receipt"
    site.order("ann", "PASS")
    assert "answered no report" in site.reply(welcome, "PASS").words


def test_a_request_may_come_with_the_yes(friends):
    friends.invite("bob", "cat")
    answer = friends.say("bob", "Yes, but I'm away until 12 January.\nNAME Bobby")
    assert "12 Jan" in answer.words and friends.accounts()["bobby"] == "active"
    assert "called bobby" in answer.words and "play as bob" not in answer.words
    assert "In so far: Ann Lee and Bob Lee." in friends.say("bob", "Who else is in?").words
    assert friends.site.reply(friends.site.latest("ann", "info"), "NAME Annie").kind == "info"


def test_one_who_answers_from_an_alias_can_play_from_it(friends):
    site = friends.site
    friends.invite("bob")
    answer = friends.say("bob", "yes", sender="bob@home.example")
    assert "will go to bob@example.org" in answer.words and friends.sent_to("bob@home.example") == ["info"]
    site.reply(site.latest("bob"), "PASS", sender="bob@home.example")
    assert site.reply(site.latest("bob", "notice"), "yes", sender="bob@home.example").kind == "receipt"


def test_a_member_who_was_invited_at_another_address_plays_as_himself(friends):
    friends.site.reply(friends.site.mail("bob", "signup robert bob-s3cret"), "yes")
    friends.invite("bob@work.example")
    friends.say("bob@work.example", "yes", sender="bob")
    assert sorted(friends.seats()) == ["ann", "robert"]


def test_a_friend_in_copy_of_an_answer_does_not_answer_for_its_writer(friends):
    friends.invite("bob", "cat")
    assert friends.say("bob", "Yes, great!", sender="ann") is None
    friends.say("cat", "yes")
    assert friends.seats() is None


def test_a_late_yes_is_told_so_or_gets_a_seat_that_is_free(friends):
    site, sent = friends.site, friends.invite("bob", "cat", "dan", "eve")
    friends.say("bob", "yes"), friends.say("cat", "yes"), site.reply(sent, "START")
    for user in ("ann", "bob", "cat"):
        site.order(user, "PASS")
    sorry = friends.say("dan", "Yes!")
    assert "begun without you" in sorry.words and "too late" in site.latest("ann", "notice").subject
    site.reply(sorry, "yes")
    assert sorted(friends.seats(2)) == ["bot1", "bot2", "dan"]
    site.order("cat", "RESIGN 1"), friends.say("eve", "yes")
    assert sorted(friends.seats()) == ["ann", "bob", "eve"]


def test_a_vouched_yes_to_all_counts_even_before_the_organisers(make_friends):
    friends = make_friends(**AUTHSERV)
    asked = friends.offer("bob", "cat", "dan")
    assert (
        friends.reply_all("bob", "I'm in!", **PROVED)
        == friends.reply_all("dan", "Can't, sorry", **PROVED)
        == []
    )
    friends.site.reply(asked, "yes")
    assert kinds(friends.site.news) == [("ann", "info"), ("bob", "invitation"), ("cat", "invitation")]
    assert "said yes already" in friends.site.latest("bob", "invitation").words
    friends.reply_all("cat", "Sure", **PROVED)
    assert sorted(friends.seats()) == ["ann", "bob", "cat"]


@pytest.mark.parametrize("settings", [AUTHSERV, {}], ids=["not vouched", "not checked"])
def test_any_other_yes_to_all_must_be_confirmed(make_friends, settings):
    friends = make_friends(**settings)
    friends.invite("bob")
    assert friends.reply_all("bob", "no") == []
    [question] = friends.reply_all("bob", "I'm in!")
    assert friends.seats() is None and friends.reply_all("bob", "yes yes") == []
    friends.site.reply(question, "yes")
    assert friends.seats()


def test_other_talk_among_friends_gets_no_answer(make_friends):
    friends = make_friends(signup="open")
    friends.invite("bob", "cat"), friends.say("cat", "yes")
    talk = [
        ("bob", "Haha, I can't believe you still have that board"),
        ("bob", "help"),
        ("bob", "Never!"),
        ("cat", "No way, Bob always cheats"),
        ("ann", "Yes, let's start soon"),
        ("zed", "Yes, it was a fine evening"),
    ]
    assert [friends.reply_all(*each) for each in talk] == [[]] * len(talk)
    assert friends.reply_all("bob", "Who is bringing snacks?", **{"In-Reply-To": None}) == []
    friends.reply_all("ann", "START")
    assert sorted(friends.seats()) == ["ann", "cat"]


@pytest.mark.parametrize("parent", [None, "<a-friends-mail@example.org>"])
def test_talk_that_does_not_name_the_first_mail_starts_no_second_offer(friends, parent):
    sent = friends.invite("bob", "cat")
    friends.say("bob", "yes")
    for step in ("STATUS", "START"):
        friends.site.reply(sent, step)
        for user in ("ann", "bob", "cat", "zed"):
            assert friends.reply_all(user, f"Pizza before {step}?", **{"In-Reply-To": parent}) == []
    again = friends.offer("bob", headers={"Message-ID": "<2@x>"})
    elsewhere = friends.offer("gus", subject="Re: Anyone for Risk?", headers={"Message-ID": "<3@x>"})
    assert "invite Bob Lee?" in again.subject and "invite Gus Lee?" in elsewhere.subject


def test_a_new_mail_can_answer_too(make_friends):
    friends = make_friends(signup="open")
    friends.invite("bob", "cat")
    friends.site.mail("bob", "I'm in"), friends.site.mail("ann", "START")
    assert sorted(friends.seats()) == ["ann", "bob"]


@pytest.mark.parametrize(
    "words",
    [
        "NEVER",
        "never.",
        "No. Please don't email me again",
        "Unsubscribe",
        "STOP",
        "Who is this? Do not ever send me these invitations again",
    ],
)
def test_never_stops_all_mail_to_that_mailbox_for_good(friends, words):
    site = friends.site
    friends.invite("bob", "cat"), friends.say("cat", "yes")
    assert friends.say("bob", words) is None and sorted(friends.seats()) == ["ann", "cat"]
    site.tick(days=60), site.tick(days=1)
    refusal = site.reply(site.latest("ann"), "simrisk invite Bob+risk@example.org")
    assert "is not playing." in refusal.words and "no mail" not in refusal.words
    site.mail("zoe", "signup zoe zoe-s3cret bob@example.org"), site.mail("bob", "help")
    assert [mail.kind for mail in site.sent if mail.to.startswith("bob")] == ["invitation"]


@pytest.mark.parametrize("words", ["Never played, but I'm in", "Played it? Never. But yes!"])
def test_not_every_never_is_one(friends, words):
    friends.invite("bob"), friends.say("bob", words)
    assert friends.seats()


def test_a_members_never_asks_first_and_an_admin_can_lift_it(make_friends):
    site = make_friends(signup="open").site
    site.start("ann bob cat")
    question = site.order("bob", "NEVER")
    assert "closes the account of bob" in question.words
    goodbye = site.reply(question, "yes")
    assert [mail for mail in site.news if mail.to == goodbye.to] == [goodbye] and site.mail(
        "bob", "help"
    ) is None
    site.server.transact(lambda context: setattr(members.find(context, "ann"), "is_admin", True))
    site.command("ann", "admin USER PASS unblock bob@example.org")
    assert site.mail("bob", "help")


def test_a_mailbox_has_its_members_however_they_spell_it(site):
    own = {"ann": "a.n_n+risk@googlemail.com", "bob": "an_n@gmail.com", "cat": "an_nie@gmail.com"}
    for name, address in own.items():
        site.mail(address, f"signup {name} {name}-s3cret")
    with site.server.reading() as context:
        assert [each.name for each in blocking.members_at(context, "an_.n+x@gmail.com")] == ["ann", "bob"]


def test_an_outsider_has_two_mails_a_week_whoever_asks(friends):
    site = friends.site
    for number in range(3):
        asked = friends.offer("bob", headers={"Message-ID": f"<{number}@x>"})
        answer = site.reply(asked, "yes")
        friends.say("bob", "who is this?")
    site.tick(days=2, hours=1)
    assert "Add the address again in 7 days" in answer.words
    assert [kind for kind in friends.sent_to("bob") if kind != "info"] == ["invitation"] * 2


@pytest.mark.parametrize(
    ("subject", "body"),
    [
        ("hello I want to play", ""),
        ("", ""),
        ("Risk?", "Hi,\nhow does this work?"),
        ("join", ""),
        ("Junior", "For my son, please"),
        ("", "yes"),
    ],
)
def test_a_stranger_who_writes_alone_is_offered_a_short_game(friends, subject, body):
    site = friends.site
    welcome = site.answer_to(write_mail("Rita Jones <rj@example.org>", subject, body))
    assert (welcome.kind, friends.seats()) == ("info", None) and "Welcome" in welcome.subject
    site.reply(welcome, "yes please")
    assert sorted(friends.seats()) == ["bot1", "bot2", "rita"] and "12" in site.latest("rj").words
    assert site.reply(welcome, "yes") and friends.seats(2) is None
    assert "on the map quick" in welcome.words and len(site.export()["board"]) == 18


@pytest.mark.parametrize(("answer", "territories"), [("yes, classic", 18), ("yes, on europe", 36)])
def test_a_stranger_may_change_his_first_game(friends, answer, territories):
    friends.site.reply(friends.site.mail("rita", "hello"), answer)
    assert len(friends.site.export()["board"]) == territories


def test_a_stranger_may_name_friends_instead(friends):
    friends.site.reply(friends.site.mail("ann", "hello"), "yes, and add bob@example.org")
    friends.say("bob", "yes")
    assert sorted(friends.seats()) == ["ann", "bob"] and len(friends.site.export()["board"]) == 42


def test_a_robot_that_nothing_marks_is_not_answered_for_ever(friends):
    site = friends.site
    answer, answers = site.mail("desk", "Ticket 1", "We have opened a ticket."), 0
    while answer:
        answer, answers = site.reply(answer, f"We have opened ticket {answers}."), answers + 1
    assert answers == 4 and friends.seats() is None
