"""What people who have read no manual write about seasons, and what they are told."""

from tests.harness import address_of


def subjects(league, user):
    return " / ".join(mail.subject for mail in league.site.sent if mail.to == address_of(user))


def test_who_has_left_gets_the_final_table_unless_he_wants_no_mail(league):
    league.start("ann bob cy dan", "--rounds=1")
    assert "you score nothing at this board" in league.site.latest("dan").words
    league.confirm(league.site.order("dan", "WITHDRAW"))
    league.confirm(league.site.order("cy", "UNSUBSCRIBE"))
    league.draw()
    assert "final table" in subjects(league, "dan") and "final table" not in subjects(league, "cy")
    assert league.column("status")["cy"] == "withdrawn"


def test_a_wish_for_a_tournament_gets_a_command_that_works(league):
    wish = "I want to run a small tournament of two rounds for ann@example.org, bob@example.org "
    wish += "and cy@example.org."
    league.enrol("meg")
    for user in ("meg", "olga"):
        answer = league.command(user, "Hello", wish)
        line, *people = (each[2:] for each in answer.text.splitlines()[1:-1] if each.startswith("| "))
        assert line == "simrisk season cup-2027-01 --rounds=2" and len(people) == 3
    league.command("olga", line, "\n".join(people))
    assert "cup-2027-01" in league.site.latest("cy", "invitation").words


def test_questions_about_a_season(league):
    league.start("ann bob eve", "--rounds=1 -turns=9 --deadline=24h")
    for words in ("what are the standings in the tournament?", "Who is winning?"):
        assert league.say("olga", words).subject.endswith("the table")
    assert league.site.order("ann", "Who is winning?").kind == "report"
    assert league.site.order("ann", "Who is winning the tournament?").subject.endswith("the table")
    assert "the one word PASS" in league.site.order("ann", "you choose for me").words
    assert "Whom do you mean" in league.say("olga", "ann says eve has gone. Take her out").words
    league.confirm(league.say("olga", "eve has disappeared, please take her out"))
    assert league.boards() == {1: {"ann", "bob"}}
    league.draw()
    for mail in (league.site.latest("olga", "notice"), league.site.latest("olga")):
        again = league.site.reply(mail, "Can we do the same again next month?").words
        assert "simrisk season winter-2027-01" in again and "--rounds=1" in again and "-turns=9" in again
    assert league.command("ann", "Hi", "Who is winning?").subject.endswith("the table")
    line = again[again.index("simrisk season") : again.index(" The word after")]
    league.command("olga", line, "ann\nbob")
    assert "winter-2027-01" in league.site.latest("bob", "invitation").words


def test_a_members_other_wishes(league):
    league.enrol("ann")
    assert "position attached" in league.command("ann", "Hi", "can I get my reports in JSON?").words
    assert "no web page" in league.command("ann", "Hi", "where can I see this on the web?").words
    for topic, title in (("json", "Bots"), ("bots", "Bots"), ("tournament", "Seasons and the ladder")):
        assert league.site.mail("ann", f"help {topic}").subject.endswith(title)
    offer = league.site.mail("ann", "Hi", "I want to play against the computer, an easy one please")
    assert "an easy computer player" in offer.words
    league.confirm(offer)
    assert league.boards() == {1: {"ann"}}
    league.draw()
    assert "REMATCH" in league.site.order("ann", "Can we do the same again next month?").words
    assert not league.boards()
