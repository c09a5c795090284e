"""Site admins."""

import pytest

from tests.club.table import heard, make_admin, only


@pytest.fixture
def admin(site):
    make_admin(site, "root")
    return lambda words: site.command("root", f"admin USER PASS {words}")


@pytest.mark.parametrize("words", ["stats", "ban root", "unban root", "reset root"])
def test_only_an_admin_may(site, admin, words):
    answer = site.command("meg", f"admin USER PASS {words}")
    assert "Only a site admin" in answer.words and site.news == [answer]


def test_a_banned_player_leaves_every_board_and_can_do_nothing_until_it_is_lifted(site, admin, start):
    playing = start("ann bob cy")
    playing.skip_round()
    dealt = start("ann bob cy")
    site.command("bob", "simrisk open USER PASS 2")
    report = site.latest("bob", board=1)
    assert admin("ban bob").kind == "info"
    assert any("banned you" in mail.words for mail in heard(site, "bob", "notice"))
    assert playing.vacancies == {"bob": "resigned"}
    assert [seat.name for seat in dealt["seats"]] == ["ann", "cy"]
    assert site.export(3)["status"] == "over"
    assert "banned" in playing.command("bob", "join").words
    assert site.reply(report, "PROPOSE").kind == "error"
    assert site.mail("ann", "simrisk challenge ann bob").kind == "error"

    admin("unban bob")
    assert "lifted" in only(site, "bob").words
    assert playing.command("bob", "join").kind == "info"


def test_an_admin_gains_no_rating_by_banning_his_opponent(admin, start):
    own, other = start("root bob"), start("ann bob")
    own.expire()
    other.expire()
    admin("ban bob")
    assert (own["rated"], other["rated"]) == (False, True)


def test_a_player_who_was_knocked_out_in_the_open_turn_can_be_banned(admin, start):
    table = start("ann bob cy", game="risk")
    table.play_turn()
    table.knock_out("bob", by="ann", ends_turn=False)
    assert table.lands_of("bob") == []
    assert admin("ban bob").kind == "info"


@pytest.mark.parametrize(
    ("words", "mend"),
    [
        ("ban root", "admin remove"),
        ("unban meg", "No such"),
        ("ban", "ban PLAYER"),
        ("ban nemo", "no player"),
    ],
)
def test_a_mistake_gets_its_mend(admin, words, mend):
    answer = admin(words)
    assert answer.kind == "error" and mend in answer.words


def test_a_reset_goes_to_the_player_and_not_to_the_admin(site, admin):
    answer, reset = admin("reset meg"), only(site, "meg")
    assert site.reply(answer, "PASSWORD stolen").kind == "error"
    site.reply(reset, "PASSWORD another")
    assert site.mail("meg", "set meg another").kind == "info"


def test_stats_count_accounts_and_boards(admin, start):
    start()
    start().does("pause")
    admin("ban meg")
    stats = admin("stats").words
    assert "Accounts: 7 active, 1 banned" in stats and "Boards: 1 active, 1 paused" in stats


def test_an_admin_is_master_of_every_board(site, admin, start):
    for terms in ("--private", ""):
        table = start(terms=terms)
        table.does("process", user="root")
        assert "A site admin, root, ran turn 1" in only(site, "meg", "notice").words
    assert table["rated"]
