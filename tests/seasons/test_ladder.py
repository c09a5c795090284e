import pytest

from pbmserv.store.tables import Account, Career


def rate(league, **ratings):
    def run(context):
        for name, rating in ratings.items():
            number = context.session.query(Account).filter_by(name=name).one().id
            context.session.add(
                Career(account_id=number, game="simrisk", mu=3 + (rating - 1000) / 40, sigma=1)
            )

    league.site.server.transact(run)


def climb(league, users, games=1):
    return [league.command(user, f"simrisk ladder {games}") for user in users.split()][-1]


def pairs(league):
    return sorted(" ".join(sorted(people)) for people in league.boards().values())


def resign(league, user):
    board = league.board_of(user)
    league.site.order(user, f"RESIGN {board}", board)


def test_near_ratings_meet_at_once_and_others_after_a_wait(league):
    league.enrol("ann bob cy dan eve fay")
    rate(league, ann=1900, bob=900, cy=1850, dan=980, eve=1300, fay=1550)
    climb(league, "ann bob cy dan eve fay")
    league.site.tick(hours=6)
    assert pairs(league) == ["ann cy", "bob dan"]
    league.site.tick(hours=6)
    assert pairs(league) == ["ann cy", "bob dan", "eve fay"]


def test_each_is_kept_in_as_many_games_as_he_asked_for(league):
    league.enrol("ann bob cy dan")
    climb(league, "ann", 2), climb(league, "bob cy dan")
    assert pairs(league) == ["ann bob", "ann cy"]
    league.site.order("bob", "PROPOSE"), league.site.order("ann", "ACCEPT", 1)
    assert len(pairs(league)) == 2 and "ann bob" not in pairs(league) and "dan" in " ".join(pairs(league))
    assert league.site.export()["rated"]


def test_two_do_not_meet_again_within_a_week(league):
    league.enrol("ann bob")
    climb(league, "ann bob", 2)
    resign(league, "bob")
    assert (league.site.export()["winners"], league.site.export()["rated"]) == (["ann"], True)
    league.site.tick(days=6, hours=23)
    assert not pairs(league)
    league.site.tick(hours=1)
    assert pairs(league) == ["ann bob"]


def test_who_misses_his_turns_drops_off_and_can_come_back(league):
    league.enrol("ann bob cy")
    climb(league, "ann bob")
    for _ in range(3):
        league.play(silent="bob"), league.site.tick(days=3)
    assert league.site.export()["winners"] == ["ann"]
    assert "bob" not in climb(league, "cy", "").text
    told = {mail.subject.split("] ")[1]: mail for mail in league.site.sent if mail.to == "bob@example.org"}
    assert "You have lost your seat" in told and "A player has left" not in told
    league.site.reply(told["You are off the ladder"], "Sorry I was ill, I am back"), climb(league, "cy")
    league.site.tick(days=1)
    assert len(pairs(league)) == 1 and "bob: rating" in climb(league, "cy", "").text


@pytest.mark.parametrize("words", ["Please take me off the ladder", "simrisk ladder 0"])
def test_he_leaves_by_reply_and_his_game_goes_on(league, words):
    league.enrol("ann bob cy")
    climb(league, "ann bob", 2)
    assert "not on the ladder" in league.site.order("ann", words).words
    climb(league, "cy", 2)
    assert pairs(league) == ["ann bob", "bob cy"]


def test_people_who_share_a_mailbox_or_are_away_get_no_game(league):
    league.enrol("ann cy"), league.enrol("kid", "ann+kid@example.org")
    league.command("cy", "set away 2027-01-04 2027-01-06")
    climb(league, "ann ann+kid@example.org cy")
    assert not pairs(league)
    league.site.tick(days=4)
    assert len(pairs(league)) == 1 and "cy" in pairs(league)[0]


@pytest.mark.parametrize("games", ["11", "many", "-1"])
def test_a_bad_number_is_refused(league, games):
    league.enrol("ann")
    assert climb(league, "ann", games).kind == "error"


def test_the_reports_tell_what_resigning_costs(league):
    league.enrol("ann bob")
    climb(league, "ann bob")
    first = league.site.latest("bob").words
    assert "you lose this game at once, and it is rated as a loss" in first and "RESIGN 1" not in first
    resign(league, "bob")
    last = league.site.latest("ann").words
    assert "rating of ann was 1000, and is now 1" in last and "rating of bob was 1000" in last


@pytest.mark.parametrize(
    ("subject", "body", "games"),
    [("ladder", "", 1), ("simrisk ladder 2", "", 2), ("Hello", "I would like to join the ladder please", 1)],
)
def test_a_stranger_gets_on_with_one_yes(league, subject, body, games):
    question = league.site.mail("gus", subject, body)
    assert "join the ladder" in question.subject
    again = league.site.reply(question, "What is this?")
    assert f"keeps you in {games} game" in league.site.reply(again, "yes please").words
    assert league.site.reply(question, "yes").kind == "error"


def test_a_closed_club_puts_no_stranger_on(make_league):
    assert "no new players" in make_league(signup="closed").site.mail("gus", "simrisk ladder 1").words


@pytest.mark.parametrize("words", ["add me to the ladder", "Sign me up for the ladder please"])
def test_a_member_gets_on_in_plain_words(make_league, words):
    league = make_league(signup="open")
    league.site.signup("ann", "bob"), league.enrol("cy")
    assert "keeps you in 1 game" in league.site.reply(league.site.latest("ann", "info"), words).words
    assert "keeps you in 1 game" in league.command("bob", words).words
    assert "ann: rating" in league.command("cy", "ladder").words
    assert "ann: rating" in league.site.mail("cy", "Hi", "Who is on the ladder?").words
    assert "would leave" in league.site.order("ann", "Can I leave the ladder?").words
    assert "keeps you in 1 game" in league.command("cy", "Hi", words).words
