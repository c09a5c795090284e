"""Open tables, declining, resigning, abandoning, taking over, and being knocked out."""

from datetime import timedelta

import pytest

from tests.club.table import Table, heard, only
from tests.harness import address_of, password_of


@pytest.fixture
def open_table(site):
    def open_table(terms="3", game="simrisk"):
        answer = site.command("ann", f"{game} open USER PASS {terms}")
        assert f"{game} join 1" in answer.words
        return Table(site, game, 1)

    return open_table


def test_an_open_table_starts_when_it_is_full(site, open_table, game):
    table = open_table(game=game)
    assert "1 more player has joined" in table.command("bob", "join").words
    assert "bob has joined the table" in only(site, "ann", "notice").words
    assert "already sit" in table.command("bob", "join").words
    assert site.tick(days=99) == [] and table.export()["status"] == "open"

    table.command("cy", "join")
    assert all(heard(site, user, "report") for user in ("ann", "bob", "cy"))
    assert table.export()["status"] == "active" and table.deadline > site.now
    assert "no free seat" in table.command("meg", "join").words


def test_leaving_an_open_table_frees_the_seat_and_the_last_to_leave_closes_it(site, open_table):
    table = open_table()
    table.command("bob", "join")
    table.command("ann", "resign")
    assert "ann has left the table. It starts when 2 more" in only(site, "bob").words
    table.command("bob", "resign")
    assert table.export()["status"] == "over"
    assert "is over" in table.command("cy", "join").words


def test_the_master_of_an_open_table_can_free_a_seat_and_close_it(site, open_table):
    table = open_table("3 --master=meg")
    table.command("bob", "join")
    assert "1 free seat" in table.does("status").words
    assert "ann and bob" in table.master("eject cy").words
    table.does("eject bob")
    assert "ejected bob" in only(site, "bob", "notice").words
    assert "waiting for players" in table.master("pause").words
    table.does("terminate")
    assert table.export()["status"] == "over" and heard(site, "ann", "notice")


@pytest.mark.parametrize("seats", ["1", "7", "two"])
def test_a_table_has_two_to_six_seats(site, seats):
    assert site.command("ann", f"risk open USER PASS {seats}").kind == "error"


def test_declining_deals_the_board_again_without_him(site, start, game):
    table = start("ann bob cy", game=game)
    old_report = site.latest("ann")
    assert "dealt again without you" in table.order("bob", "RESIGN 1").words
    assert "bob has declined" in only(site, "ann", "report").words
    record = table.export()
    assert {owner for owner, _ in record["board"].values()} - {"neutral"} == {"ann", "cy"}
    assert (record["turn"], record["rated"]) == (1, True)
    assert "opened anew" in site.reply(old_report, f"{table.lands_of('ann')[0]} 1").words
    assert table.command("bob", "join").kind == "error"
    table.play_turn()
    assert table.export()["turn"] == 2


@pytest.mark.parametrize("players", ["ann bob", "bob bot bot"])
def test_declining_cancels_a_board_with_no_game_left(site, start, game, players):
    table = start(players, game=game)
    assert "cancelled" in table.command("bob", "resign").words
    record = table.export()
    assert (record["status"], record["winners"], record["rated"]) == ("over", [], False)
    assert "bob has declined, so the board is cancelled" in only(site, "meg", "report").words


@pytest.mark.parametrize(
    ("colours", "leaver", "kept"),
    [
        ("green,red,purple", "bob", {"ann": "green", "cy": "purple"}),
        ("green,red", "ann", {"bob": "red"}),
        ("green", "ann", {}),
    ],
)
def test_junior_players_keep_their_chosen_colours_in_a_new_deal(start, colours, leaver, kept):
    table = start("ann bob cy", f"-colours={colours}", "junior")
    table.command(leaver, "resign")
    assert table.export()["status"] == "active"
    assert {user: table.colour_of(user) for user in kept} == kept


def test_a_junior_player_may_decline_until_his_own_first_turn_is_over(start):
    table = start("ann bob cy dan", game="junior")
    table.play_turn()
    table.play_turn()
    assert "dealt again" in table.command("cy", "resign").words
    assert table.export()["turn"] == 1
    table.play_turn()
    assert "You have resigned" in table.command("ann", "resign").words
    assert table.vacancies == {"ann": "resigned"}


def test_a_bot_plays_a_resigned_seat_and_delays_no_turn(site, start, game):
    table = start("ann bob cy", game=game)
    table.skip_round()
    table.command("bob", "resign")
    for user in ("ann", "cy", "meg"):
        assert "bob has resigned. A bot plays for bob" in only(site, user, "notice").words
    assert "went to a bot" in table.order("bob", "PASS").words
    began, logged = site.now, len(table["log"])
    table.play_turn()
    table.play_turn()
    assert site.now == began
    assert table.colour_of("bob") in [entry.get("player") for entry in table.export()["log"][logged:]]


def test_three_missed_turns_running_abandon_a_seat(site, start, game):
    table = start("ann bob cy", game=game)
    missed = 0
    while not table.vacancies:
        missed += "bob" in table.waiting
        table.play_turn(without=["bob"])
    assert (missed, table.vacancies) == (3, {"bob": "abandoned"})
    assert "I am back" in only(site, "bob", "notice").words
    notice = only(site, "ann", "notice")
    assert "bob has missed 3 turns running" in notice.words
    assert site.reply(notice, "PROPOSE").kind == "info"
    own = [entry["kind"] for entry in table.export()["log"] if entry.get("player") == table.colour_of("bob")]
    assert own == ["handover"]


def test_sending_orders_starts_the_count_again_and_the_last_reminder_warns(site, start):
    table = start()
    table.expire()
    table.expire()
    table.order("ann", "PASS")
    site.tick(hours=48)
    assert "Miss this turn too" in only(site, "bob", "reminder").words
    table.order("bob", "PASS")
    table.expire()
    table.expire()
    assert table.vacancies == {}


def test_forfeittime_counts_silence_across_turns_in_place_of_missed_turns(site, start):
    table = start("ann bob cy", "--deadline=1d --forfeittime=4.5")
    for _ in range(4):
        table.order("ann", "PASS")
        table.order("cy", "PASS")
        table.expire()
    table.order("ann", "PASS")
    table.order("cy", "PASS")
    site.tick(hours=11)
    assert table.vacancies == {}
    site.tick(hours=1)
    assert (table.vacancies, table["turn"]) == ({"bob": "abandoned"}, 6)


def test_totaltime_counts_until_a_seat_is_ready_and_not_while_paused(site, start):
    table = start("ann bob cy", "--totaltime=2")
    table.order("ann", "PASS")
    table.order("cy", "PASS")
    site.tick(hours=30)
    table.order("bob", "PASS")
    table.does("pause")
    site.tick(days=9)
    table.does("resume")
    site.tick(hours=17)
    assert table.vacancies == {}
    site.tick(hours=1)
    assert table.vacancies == {"bob": "abandoned"}
    assert "come back" not in only(site, "bob", "notice").words
    assert "used all the time" in table.command("bob", "join").words
    table.does("set --totaltime=5")
    assert table.command("bob", "join").kind == "info"


def test_leaving_and_coming_back_wins_no_time(site, start):
    table = start("ann bob cy", "--totaltime=2")
    table.play_turn()
    table.order("ann", "PASS")
    table.order("cy", "WAIT")
    site.now += timedelta(hours=40)
    table.command("bob", "resign")
    table.command("bob", "join")
    site.tick(hours=8)
    assert "bob" in table.vacancies


def test_the_last_holder_may_come_back_but_his_old_mails_stay_dead(site, start, game):
    table = start("ann bob cy", game=game)
    table.skip_round()
    old_report = site.latest("cy")
    table.command("cy", "resign")
    assert table.command("cy", "join").kind == "info"
    assert "cy is back" in only(site, "ann", "notice").words
    assert site.reply(old_report, "PROPOSE").kind == "error"
    assert table.order("cy", "PROPOSE").kind == "info"


def test_a_free_seat_goes_only_to_someone_with_no_part_in_the_board(site, start, game):
    table = start("ann bob cy bot", game=game)
    site.mail("ann", f"signup kid {password_of('kid')}")
    table.skip_round()
    assert "no free seat" in table.command("dan", "join").words
    lands = table.lands_of("cy")
    table.command("cy", "resign")
    assert "already sit" in table.command("ann", "join").words
    assert "shares your address" in site.mail("ann", f"{game} join 1 kid {password_of('kid')}").words

    table.command("dan", "join")
    assert heard(site, "dan", "report") and table.lands_of("dan") == lands
    assert "dan takes over the seat of cy" in only(site, "bob", "notice").words
    table.command("bob", "resign")
    assert "has had a part" in table.command("cy", "join").words
    assert table.command("eve", "join").kind == "info"


def test_whoever_takes_over_finds_the_turn_unplayed_and_is_not_blamed_for_missing_it(site, start):
    table = start("ann bob cy")
    table.play_turn()
    table.command("cy", "resign")
    table.command("dan", "join")
    assert "dan" in table.waiting and table["orders"]["dan"] == ()
    table.expire()
    standings = site.mail("dan", "simrisk standings").words
    assert "ann: not rated yet; deadlines met 1 of 2" in standings and "dan" not in standings


def test_the_last_person_may_end_the_game_as_its_winner(site, start, game):
    table = start(game=game)
    table.skip_round()
    table.command("bob", "resign")
    assert "ann is the last person playing" in only(site, "ann", "notice").words
    assert table["status"] == "active"
    table.order("ann", "PROPOSE")
    assert table.export()["winners"] == ["ann"]
    assert table["seed"] in only(site, "bob", "report").text


def test_a_board_with_no_person_left_ends_with_no_winner(site, start, game):
    table = start("ann bob bot", game=game)
    while table["status"] == "active":
        table.expire()
    record = table.export()
    assert (record["winners"], record["rated"]) == ([], False)
    for user in ("ann", "bob", "meg"):
        assert "No person is left in the game. There is no winner." in site.latest(user).words
    assert not any("last person" in mail.words for mail in site.news)


def test_a_bot_that_wins_in_a_resigned_seat_is_named_as_a_bot(start):
    table = start(terms="-turns=2")
    table.play_turn()
    table.command("bob", "resign")
    table.does(body="\n".join(f"edit {land} bob 1" for land in table.lands_of("ann")[:12]))
    table.order("ann", "PASS")
    assert table.export()["ending"] == "The bot in bob's seat wins."


def test_a_player_who_is_knocked_out_is_not_waited_for_and_has_no_say(site, start):
    table = start("ann bob cy")
    table.play_turn()
    table.knock_out("cy", by="ann")
    assert "You are out of the game" in site.latest("cy").words
    assert table.waiting == ["ann", "bob"]
    for attempt in ("PASS", "PROPOSE", "RESIGN 1"):
        assert "out of the game" in table.order("cy", attempt).words
    assert "cy (yellow): out" in table.does("status").words
    assert "out of the game" in table.master("replace cy meg").words

    table.does("rollback")
    assert table.waiting == ["ann", "bob", "cy"]


def test_the_last_person_is_told_when_his_last_opponent_is_knocked_out(site, start):
    table = start("ann bob bot", game="risk")
    table.play_turn()
    table.knock_out("bob", by="ann")
    told = [mail for mail in site.sent if mail.to == address_of("ann") and "last person" in mail.words]
    assert len(told) == 1


def test_a_draw_needs_every_person_and_no_bot(site, start, game):
    table = start("ann bob cy bot", game=game)
    table.command("meg", "subscribe")
    assert "Nobody has proposed" in table.order("bob", "ACCEPT").words
    assert "still needs bob and cy" in table.order("ann", "PROPOSE").words
    assert "ACCEPT" not in only(site, "meg").words
    assert site.reply(only(site, "bob", "notice"), "accept").kind == "info"
    assert table["status"] == "active"
    table.command("cy", "move", "propose")
    record = table.export()
    assert (record["status"], record["winners"]) == ("over", ["ann", "bob", "cy"])
    assert "ann, bob and cy draw" in site.latest("ann").words


def test_one_rejection_ends_the_offer(site, start):
    table = start("ann bob cy")
    table.order("ann", "PROPOSE")
    table.order("bob", "ACCEPT")
    table.play_turn()
    assert "A draw is on offer, backed by ann and bob" in site.latest("cy").words
    table.order("cy", "REJECT")
    assert "cy rejects the draw" in only(site, "ann", "notice").words
    assert "still needs ann and bob" in table.order("cy", "PROPOSE").words


def test_a_resigned_seat_blocks_no_draw(start):
    table = start("ann bob cy")
    table.play_turn()
    table.order("ann", "PROPOSE")
    table.order("bob", "ACCEPT")
    table.command("cy", "resign")
    assert table.export()["winners"] == ["ann", "bob"]


def test_an_offer_of_a_draw_does_not_become_a_win_when_the_other_player_leaves(start):
    table = start()
    table.play_turn()
    table.order("ann", "PROPOSE")
    table.command("bob", "resign")
    assert table["status"] == "active"


def test_an_offer_of_a_draw_falls_when_a_player_is_knocked_out(start):
    table = start("ann bob cy")
    table.play_turn()
    table.order("ann", "PROPOSE")
    table.order("bob", "ACCEPT")
    table.knock_out("cy", by="ann")
    assert "Nobody has proposed" in table.order("ann", "ACCEPT").words
