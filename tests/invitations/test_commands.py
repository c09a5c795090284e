"""`invite`, `challenge` and `replace` with addresses, and REMATCH."""

import pytest

from tests.invitations.friends import kinds


@pytest.fixture
def club(make_friends):
    """Ann and Dan are members."""
    friends = make_friends(signup="open")
    friends.site.signup("ann", "dan")
    return friends


@pytest.mark.parametrize(
    "subject",
    [
        "risk invite bob@example.org dan bot -cards=off --deadline=24h",
        "Risk invite ann, Bob Lee <Bob@example.org>, dan and bot —cards=off —deadline 24h",
        "risk challenge ann bob@example.org dan bot -cards=off --deadline=24h",
    ],
)
def test_a_player_is_an_address_a_userid_or_a_bot(club, subject):
    site = club.site
    site.mail("ann", subject)
    assert kinds(site.news) == [("ann", "info"), ("bob", "invitation"), ("dan", "invitation")]
    club.say("bob", "yes"), club.say("dan", "yes")
    assert sorted(club.seats()) == ["ann", "bob", "bot", "dan"]
    assert site.export()["options"]["cards"] is False and "1 day a turn" in site.latest("bob").words


@pytest.mark.parametrize(
    ("players", "told"),
    [
        ("dann", "Did you mean dan?"),
        ("bob@", "no mail address"),
        ("games@example.net", "server's own"),
        ("ann", "2 to 6 seats"),
        ("dan bot bot bot bot bot", "2 to 6 seats"),
        ("dan -mvoes=2", "did you mean -moves"),
    ],
)
def test_a_bad_invitation_mails_nobody(club, players, told):
    answer = club.site.mail("ann", f"simrisk invite {players}")
    assert club.site.news == [answer] and answer.kind == "error" and told in answer.words


def test_a_bare_from_line_mails_no_outsider(friends):
    site = friends.site
    site.reply(site.mail("ann", "signup ann ann-s3cret"), "yes")
    for user in ("ann", "zoe"):
        asked = site.mail(user, f"simrisk invite {user}-pal@example.org")
        assert site.news == [asked]
        site.reply(asked, "yes")
        assert friends.sent_to(f"{user}-pal") == ["invitation"]


@pytest.mark.parametrize("master", ["me", "ann"])
def test_a_master_who_leaves_himself_out_has_no_seat(club, master):
    club.site.mail("ann", f"simrisk invite bob@example.org dan --master={master}")
    club.say("bob", "yes"), club.say("dan", "yes")
    assert sorted(club.seats()) == ["bob", "dan"] and club.site.export()["master"] == "ann"


def test_a_member_who_takes_no_challenges_is_not_asked(club):
    club.site.command("dan", "simrisk reject USER PASS")
    assert "takes no challenges" in club.site.mail("ann", "simrisk invite dan bob@example.org").words
    assert "invitation" not in club.sent_to("dan")


def test_teams_keep_the_named_order_and_a_bot_keeps_a_missing_place(club):
    club.site.mail("ann", "simrisk invite bob@example.org ann cat@example.org dan -teams=2")
    assert "2 teams: bob and ann against cat and dan" in club.site.latest("bob", "invitation").words
    club.say("bob", "yes"), club.say("cat", "no"), club.say("dan", "yes")
    assert club.seats() == ["bob", "ann", "bot", "dan"]


def test_replace_takes_an_address(club):
    site = club.site
    site.start("bob cat", "--master=ann")
    site.command("ann", "simrisk master 1 USER PASS replace bob zoe@example.org")
    assert kinds(site.news) == [("ann", "info"), ("zoe", "invitation")] and club.seats() == ["bob", "cat"]
    site.command("ann", "simrisk master 1 USER PASS replace bob with Eve Lee <Eve@example.org>")
    club.say("zoe", "I'm in")
    assert club.seats() == ["zoe", "cat"] and site.order("zoe", "PASS").kind == "receipt"
    assert "has been taken" in club.say("eve", "yes").words and "eve" not in club.accounts()

    site.command("ann", "simrisk master 1 USER PASS replace cat dan@example.org")
    assert club.seats() == ["zoe", "dan"]


def finished(site, players, terms=""):
    site.start(players, f"-turns=1 {terms}")
    for user in players.replace("bot", "").split():
        site.order(user, "PASS")
    assert site.export()["status"] == "over"


@pytest.mark.parametrize("words", ["REMATCH", "gg! rematch?", "Well played. Anyone up for another game?"])
def test_a_rematch_has_the_same_table_and_terms_with_the_seats_moved_on(club, words):
    site = club.site
    finished(site, "ann dan bot", "-moves=2 -fog --deadline=24h --unrated")
    assert "REMATCH" in site.latest("dan").words
    site.order("dan", words)
    assert kinds(site.news) == [("ann", "invitation"), ("dan", "info")]
    club.say("ann", "You're on")
    first, second = site.export(1), site.export(2)
    assert club.seats(2) == ["dan", "bot", "ann"] and not second["rated"]
    assert (second["options"], second["settings"]) == (first["options"], first["settings"])


def test_two_who_ask_for_a_rematch_get_one(club):
    site = club.site
    finished(site, "ann bob cat dan", "-teams=2")
    for user in ("ann", "ann", "bob", "cat", "dan"):
        site.order(user, "rematch!", board=1)
    assert club.seats(2) == ["cat", "dan", "ann", "bob"]
    assert "at board 2" in site.order("bob", "REMATCH", board=1).words and club.seats(3) is None


def test_a_rematch_against_bots_begins_at_once_but_not_before_the_end(club):
    site = club.site
    site.start("ann bot", "-turns=1")
    assert "game that is over" in site.order("ann", "REMATCH").words
    assert site.order("ann", "PASS\nI want revenge").kind == "receipt"
    site.order("ann", "No rematch, thanks")
    assert club.seats(2) is None
    site.order("ann", "Play again", board=1)
    assert club.seats(2) == ["bot", "ann"]
