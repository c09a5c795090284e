import pytest

from tests.commands.steps import addresses, finish_turn, news_for, position


@pytest.fixture
def strict(configure):
    return configure(signup="confirm")


def test_an_account_works_once_its_address_is_confirmed(strict):
    confirmation = strict.command("ann", "signup USER PASS")
    assert "confirm your address" in confirmation.subject
    assert "not confirmed yet" in strict.command("ann", "set USER PASS").words
    assert strict.mail("ann", "simrisk challenge ann bot").kind == "error"
    assert "Welcome, ann" in strict.reply(confirmation, "Yes!").subject
    assert strict.mail("ann", "simrisk challenge ann bot").kind == "info"
    assert "used already" in strict.reply(confirmation, "yes").words


@pytest.mark.parametrize("word", ["YES", "yes please", "Hi,\nok", "confirm", '"YES"', "Oui"])
def test_a_typed_word_confirms(strict, word):
    strict.reply(strict.command("ann", "signup USER PASS"), word)
    assert addresses(strict, "ann") == ["ann@example.org"]


@pytest.mark.parametrize("text", ["", "I am away until Monday.", "| YES", "No, that was not me.\nOk?"])
def test_a_blank_or_unrelated_answer_does_not_confirm_and_can_be_put_right(strict, text):
    again = strict.reply(strict.command("ann", "signup USER PASS"), text)
    assert (again.kind, addresses(strict, "ann")) == ("error", [])
    assert "Welcome" in strict.reply(again, "yes").subject


def test_an_automatic_answer_does_not_confirm(strict):
    confirmation = strict.command("ann", "signup USER PASS")
    assert strict.reply(confirmation, "yes", headers={"Auto-Submitted": "auto-replied"}) is None
    assert addresses(strict, "ann") == []


def test_an_unconfirmed_account_expires_and_frees_its_userid(strict):
    confirmation = strict.command("ann", "signup USER PASS")
    assert "taken" in strict.mail("eve", "signup ann other").words
    strict.tick(days=8)
    assert "expired" in strict.reply(confirmation, "yes").words
    assert "confirm your address" in strict.mail("eve", "signup ann other").subject


def test_a_signup_that_was_never_confirmed_can_be_made_again_from_its_address(strict):
    first = strict.mail("ann", "signup ann mistyped")
    second = strict.command("ann", "signup USER PASS")
    assert strict.reply(first, "yes").kind == "error"
    strict.reply(second, "yes")
    assert strict.command("ann", "set USER PASS").kind == "info"


def test_open_signup_trusts_only_the_senders_own_address(site):
    site.command("ann", "signup USER PASS ann@example.org, <Ann@Work.example>")
    assert addresses(site, "ann") == ["ann@example.org"]
    site.reply(news_for(site, "ann@work.example")[0], "yes")
    assert addresses(site, "ann") == ["ann@example.org", "ann@work.example"]


def test_closed_signup_makes_no_account(configure):
    site = configure(signup="closed")
    assert "no new players" in site.command("ann", "signup USER PASS").words
    assert "none yet" in site.mail("ann", "list").words


def test_a_family_shares_an_address_and_each_token_finds_its_own_seat(site):
    for user in ("mum", "kid"):
        site.mail("home", "multiple", f"signup {user} {user}-s3cret\nset {user} {user}-s3cret format text")
    site.mail("home", "simrisk challenge mum kid")
    reports = [mail for mail in site.news if mail.kind == "report"]
    assert site.reply(reports[0], "PASS").kind == "receipt"
    assert position(site).turn == 1
    site.reply(reports[1], "PASS")
    assert position(site).turn == 2


@pytest.mark.parametrize(
    ("subject", "mend"),
    [
        ("signup ANN other", "taken"),
        ("signup bot other", "server itself uses"),
        ("signup red other", "server itself uses"),
        ("signup and other", "server itself uses"),
        ("signup a:b other", "letters or digits"),
        ("signup <b>x</b> other", "letters or digits"),
        (f"signup {'x' * 25} other", "at most 24"),
        ("signup dan it's", "no quotes or colons"),
        ("signup dan two words", "no spaces"),
        ("signup dan other games+x@example.net", "server's own address"),
    ],
)
def test_a_bad_signup_says_what_to_mend(site, subject, mend):
    site.signup("ann")
    answer = site.mail("dan", subject)
    assert (answer.kind, mend in answer.words) == ("error", True), answer
    assert "Players: ann." in site.mail("ann", "list").words


@pytest.mark.parametrize(
    ("userids", "mend"),
    [
        ("admin Administrator adm1n adrnin ádmin аdmin site-admin admin2 a.d.m.i.n", "server itself uses"),
        ("postmaster PBMserv pbmserv_team mailer-daemon no-reply games gаmes b0t rеd", "server itself uses"),
        ("аnn dаvid", "mixes alphabets"),
        ("ɑnn ᴀɴɴ b0b вов car1", "looks too much like"),
        ("ａｎｎ 𝐚nn ann\u034f ann\ufe0f ann\u3164", "is taken"),
    ],
)
def test_a_userid_may_not_pose_as_the_server_or_a_player(club, userids, mend):
    for number, userid in enumerate(userids.split()):
        assert mend in club.mail(f"eve{number}", f"signup {userid} pw").words, userid


def test_names_that_only_resemble_others_are_allowed(club):
    names = "anna ánn ali ian badminton master-yoda root сара Νίκος محمد דוד 田中たろう 민준 li明"
    club.mail("eve", "multiple", "\n".join(f"signup {name} pw" for name in names.split()))
    assert club.news[0].kind == "info"


@pytest.mark.parametrize("userid", ["Zoë", "Иван", "राम", "明", "mary-jo.2"])
def test_a_userid_may_be_in_any_script(site, userid):
    site.mail("one", "multiple", f"signup {userid} wörd-s3cret\nset {userid.upper()} wörd-s3cret format text")
    assert site.mail("one", f"simrisk challenge {userid} bot").kind == "info"
    assert f"{userid.lower()} (red)" in site.latest("one").words


def test_an_added_address_gets_reports_only_once_confirmed(table):
    table.command("ann", "add USER PASS ann@work.example")
    (confirmation,) = news_for(table, "ann@work.example")
    finish_turn(table)
    assert not news_for(table, "ann@work.example")
    table.reply(confirmation, "yes")
    finish_turn(table)
    assert [mail.kind for mail in news_for(table, "ann@work.example")] == ["report"]


def test_old_addresses_stay_until_a_new_one_is_confirmed(club):
    club.command("ann", "change address USER PASS ann@new.example")
    assert addresses(club, "ann") == ["ann@example.org"]
    club.reply(news_for(club, "ann@new.example")[0], "yes")
    assert addresses(club, "ann") == ["ann@new.example"]


def test_an_address_can_be_deleted_but_not_the_last(club):
    assert "no confirmed address" in club.command("ann", "delete USER PASS ann@example.org").words
    club.mail("ann@work.example", "add ann ann-s3cret ann@work.example")
    assert "not yours" in club.command("ann", "delete USER PASS bob@example.org").words
    club.command("ann", "delete USER PASS ann@example.org")
    assert addresses(club, "ann") == ["ann@work.example"]


def test_a_changed_password_replaces_the_old(club):
    assert club.command("ann", "change password USER PASS new-s3cret").kind == "info"
    assert club.command("ann", "set USER PASS").kind == "error"
    assert club.mail("ann", "set ANN new-s3cret").kind == "info"
    assert club.mail("ann", "set ann NEW-S3CRET").kind == "error"


def test_a_reset_goes_to_the_account_and_works_once(club):
    told = club.mail("eve", "forgot ann")
    (reset,) = news_for(club, "ann")
    assert told["Reply-To"] is None
    assert club.reply(reset, "PASSWORD eve-s3cret", sender="eve").kind == "error"
    assert "no new password" in club.reply(reset, "thanks").words
    assert "one word" in club.reply(reset, "PASSWORD ......").words
    assert club.reply(reset, "Password: new-s3cret").kind == "info"
    assert "used already" in club.reply(reset, "PASSWORD third-s3cret").words
    assert club.mail("ann", "set ann new-s3cret").kind == "info"


def test_a_reset_expires_and_leaves_the_old_password(club):
    reset = club.mail("ann", "forgot ann")
    club.tick(hours=25)
    assert "expired" in club.reply(reset, "PASSWORD new-s3cret").words
    assert club.command("ann", "set USER PASS").kind == "info"


def test_strangers_cannot_use_up_the_owners_resets(club):
    answers = [club.mail(f"eve{number}", "forgot ann") for number in range(4)]
    assert [answer.kind for answer in answers] == ["info", "info", "info", "error"]
    assert "new password" in club.mail("ann", "forgot ann").subject


def test_signing_off_resigns_and_ends_all_mail(table):
    finish_turn(table)
    report = table.latest("ann")
    assert "Goodbye" in table.command("ann", "signoff USER PASS").subject
    finish_turn(table, "bob", "carl")
    assert position(table).turn == 3
    assert not news_for(table, "ann")
    assert table.reply(report, "PASS").kind == "error"
    assert "taken" in table.command("ann", "signup USER PASS").words


def test_preferences_change_the_reports(table):
    table.command("ann", "set USER PASS zone Europe/Paris")
    table.command("ann", "set USER PASS format: HTML")
    report = table.command("ann", "simrisk showas USER PASS")
    assert "10:00 CET" in report.words
    assert "<img" in report.html
    table.command("ann", "set USER PASS format text")
    assert table.command("ann", "simrisk showas USER PASS").html is None


def test_days_away_are_listed_and_limited(club):
    assert "2027-02-01 to 2027-02-03" in club.command("ann", "set USER PASS away 2027-02-01 2027-02-03").words
    assert "21" in club.command("ann", "set USER PASS away 2027-03-01 to 2027-03-25").words
    assert "no days booked" in club.command("ann", "set USER PASS away off").words


@pytest.mark.parametrize("wish", ["colour blue", "zone Atlantis", "format pdf", "away soon", "away"])
def test_a_bad_preference_is_answered_with_its_form(club, wish):
    answer = club.command("ann", f"set USER PASS {wish}")
    assert answer.kind == "error"
    assert any(form in answer.words for form in ("zone Europe/Paris", "format text|html", "away DAYS"))
