"""The game master's actions."""

from datetime import UTC, datetime, timedelta

import pytest

from tests.club.table import heard, make_admin, only
from tests.harness import START, password_of

HOUR = timedelta(hours=1)
# Each action, what the table is told, and whether it unrates the game when its master has a seat.
ACTIONS = [
    ("deadline +24h", "made the deadline 1 day later", False),
    ("deadline -1h", "made the deadline 1 hour earlier", True),
    ("announce Good luck", "Good luck", False),
    ("set --grace=1h", "changed the settings: --grace=1h", True),
    ("process", "with the orders that stood", True),
    ("replace cy dan", "gave the seat of cy to dan", True),
    ("eject bob", "ejected bob", True),
    ("pause", "paused the board", False),
    ("draw", "declared a draw", True),
]
ALWAYS_UNRATING = [
    ("rollback", "rolled the board back"),
    ("edit ala bob 5", "edited ala to hold 5 armies of bob"),
    ("predict", "saw a prediction"),
    ("terminate", "ended the game"),
]


def assert_announced(table, told, readers):
    record = table.export()
    for user in readers:
        notice = only(table.site, user, "notice")
        assert told in notice.words and "The master, meg," in notice.words
        assert ("now unrated" in notice.words) != record["rated"]
        assert notice["X-PBM-Turn"] == str(record["turn"])
    assert any(told in entry.get("text", "") for entry in record["log"])


def test_every_action_is_logged_and_announced_and_most_leave_a_game_rated(start, game):
    table = start("ann bob cy", game=game)
    table.command("wes", "subscribe")
    while "bob" not in table.waiting:
        table.play_turn()
    table.play("bob")
    for action, told, _ in ACTIONS:
        table.does(action)
        assert_announced(table, told, ["ann", "wes"])
    assert table["rated"]


@pytest.mark.parametrize(("action", "told"), ALWAYS_UNRATING)
def test_some_actions_always_make_a_game_unrated(start, action, told):
    table = start()
    table.expire()
    table.does(action)
    assert_announced(table, told, ["ann", "bob"])
    assert not table["rated"]


@pytest.mark.parametrize(("action", "unrates"), [(action, unrates) for action, _, unrates in ACTIONS])
def test_a_master_with_a_seat_unrates_the_game_by_more_than_keeping_it_going(site, start, action, unrates):
    table = start("ann bob cy", "--master=ann")
    table.does(action, user="ann")
    assert table["rated"] != unrates
    assert ("now unrated" in only(site, "cy", "notice").words) == unrates


def test_an_admin_with_a_seat_may_resume_and_fill_an_abandoned_seat(site, start):
    table = start("ann bob cy")
    make_admin(site, "ann")
    table.play_turn()
    table.command("cy", "resign")
    table.does(body="pause\nreplace cy with dan\nresume", user="ann")
    assert "A site admin, ann, resumed the board" in site.latest("bob", "notice").words
    assert table["rated"]
    table.does("process", user="ann")
    assert not table["rated"]


def test_the_first_report_names_the_master_and_nobody_else_may_act(site, start, game):
    table = start(game=game)
    assert "master is meg" in site.latest("bob").words
    before = table.export()
    assert "not the master" in table.master("terminate", user="ann").words
    assert site.mail("meg", f"{game} master 1 meg wrong terminate").kind == "error"
    assert table.export() == before


def test_status_tells_who_is_late_and_is_not_announced(site, start):
    table = start("ann bob cy bot")
    table.play_turn(without=["cy"])
    table.order("ann", "PASS")
    table.order("bob", "WAIT")
    before = table.export()
    status = table.does()
    assert "ann (red): ready" in status.words and "bot (green): a bot" in status.words
    assert "bob (blue): has sent orders, but is not ready" in status.words
    assert "cy (yellow): has sent nothing; 1 turn missed running; 3 days used" in status.words
    assert site.news == [status] and table.export() == before


@pytest.mark.parametrize(
    ("action", "expected"),
    [
        ("deadline +24h", START + 96 * HOUR),
        ("Deadline+1d.", START + 96 * HOUR),
        ("deadline by 2 days", START + 120 * HOUR),
        ("deadline –12h", START + 60 * HOUR),
        ("deadline 2027-01-20 18:00", datetime(2027, 1, 20, 17, tzinfo=UTC)),
        ("deadline to 20 Jan 2027, 6pm", datetime(2027, 1, 20, 17, tzinfo=UTC)),
        ("deadline 2027-01-20T18:00Z", datetime(2027, 1, 20, 18, tzinfo=UTC)),
        ("deadline 2027-07-20", datetime(2027, 7, 20, 21, 59, tzinfo=UTC)),
    ],
)
def test_a_deadline_moves_by_a_time_or_to_a_date_in_the_boards_zone(start, action, expected):
    table = start(terms="--zone=Europe/Paris")
    table.does(action)
    assert table.deadline == expected


def test_a_deadline_that_has_passed_is_extended_from_now_and_grace_starts_afresh(site, start):
    table = start(terms="--grace=24h")
    table.expire()
    site.now += 5 * HOUR
    table.does("deadline +48h")
    assert table.deadline == site.now + 48 * HOUR
    table.expire()
    assert table["turn"] == 1 and "late" in only(site, "ann").subject


def test_a_refused_action_says_why_and_changes_nothing(site, start):
    table = start("ann bob bot")
    before = table.export()
    for action, mend in [
        ("deadline", "2027-07-31"),
        ("deadline -72h", '"process"'),
        ("deadline 2020-01-01", "coming year"),
        ("deadline 9999-12-31", "coming year"),
        ("deadline +0h", "already"),
        ("resume", "not paused"),
        ("process #0", "by its number"),
        ("rollback", "no earlier turn"),
        ("rolback", 'Did you mean "rollback"'),
        ("draw your own conclusions", "stands alone"),
        ("replace ann", "replace OLD NEW"),
        ("replace ann bob", "has had a part"),
        ("replace ann nemo", "no player"),
        ("eject", "eject USER"),
        ("eject nemo", "ann, bob and bot"),
        ("eject bot", "No person"),
        ("edit atlantis ann 5", "no such territory"),
        ("edit mid ann -5", "whole number"),
        ("edit mid neutral 5", "still in the game"),
        ("set", "--deadline=48h"),
        ("set --anonymous", "fixed"),
        ("set --grace=1h --master=nemo", "no player"),
        ("set -cards=off", "no option"),
        ("announce", "empty"),
    ]:
        answer = table.master(action)
        assert answer.kind == "error" and mend in answer.words, action
        assert site.news == [answer]
    assert table.export() == before


def test_resume_gives_back_the_time_that_was_left(site, start, game):
    table = start(game=game)
    left = table.deadline - site.now - 10 * HOUR
    site.now += 10 * HOUR
    table.does("pause")
    assert (table.export()["status"], table.deadline) == ("paused", None)
    assert "already paused" in table.master("pause").words
    assert site.tick(days=200) == []
    table.does("deadline +2h")
    assert "paused" in table.master("deadline 2027-12-01").words
    table.does("resume")
    assert table.deadline == site.now + left + 2 * HOUR
    assert site.tick(hours=1) == []


def test_a_paused_board_keeps_secret_orders_and_runs_them_when_it_resumes(start):
    table = start()
    table.does("pause")
    table.order("ann", "PASS")
    table.order("bob", "PASS")
    assert table["turn"] == 1
    table.does("resume")
    assert table["turn"] == 2


@pytest.mark.parametrize("game", ["risk", "junior"])
def test_a_paused_board_runs_no_script(site, start, game):
    table = start(game=game)
    table.play_turn()
    [player] = table.waiting
    orders = site.bot_orders(player)
    table.does("pause")
    before = table.export()
    assert "paused" in table.order(player, orders).words
    assert table.export() == before


def test_process_runs_one_turn_of_a_paused_board_which_stays_paused(site, start):
    table = start()
    table.does("pause")
    site.now += 100 * HOUR
    table.does("process")
    assert (table["turn"], table["status"]) == (2, "paused")
    site.now += 100 * HOUR
    table.does("resume")
    assert table.deadline == site.now + 72 * HOUR


@pytest.mark.parametrize(
    ("game", "action"), [("simrisk", "process #1"), ("risk", "process#1"), ("junior", "PROCESS turn 1")]
)
def test_process_with_a_number_sent_twice_runs_one_turn(start, game, action):
    table = start(game=game)
    table.does(action)
    assert "Turn 2 is open, not turn 1" in table.master(action).words
    assert table["turn"] == 2


def test_process_counts_against_nobody_and_its_notice_can_be_answered(site, start):
    table = start()
    table.does(body="process\nprocess\nprocess")
    table.does("process")
    assert table.vacancies == {}
    assert site.reply(only(site, "ann", "notice"), "PASS").kind == "receipt"


def test_rollback_reopens_earlier_turns_with_dead_tokens_and_fresh_dice(site, start, game):
    table = start(game=game)
    openings, reports = [], []
    for _ in range(3):
        openings.append(table.export())
        reports.append(site.latest(table.waiting[0]))
        table.play_turn()
    for turn in (3, 2):
        dice = table["dice"]
        table.does("rollback")
        record = table.export()
        for field in ("turn", "phase", "board", "hands", "due", "orders"):
            assert record[field] == openings[turn - 1][field]
        assert record["dice"] == dice
        orders = site.bot_orders(table.waiting[0])
        assert "opened anew" in site.reply(reports[turn - 1], orders).words
    table.play_turn()
    assert table.export()["turn"] == 3


@pytest.mark.parametrize("game", ["risk", "junior"])
def test_rollback_goes_past_the_turns_of_bots(start, game):
    table = start("ann bot bot", game=game)
    table.play_turn()
    turn = table["turn"]
    table.play_turn()
    assert table["turn"] == turn + 3
    table.does("rollback")
    assert table.export()["turn"] == turn


def test_a_turn_that_is_rolled_back_is_not_missed_twice(start):
    table = start()
    table.expire()
    table.expire()
    table.does("rollback")
    table.expire()
    assert table.vacancies == {}


def test_edit_keeps_the_orders_that_are_still_legal(site, start):
    table = start()
    table.play_turn()
    table.does(body="edit mid ann 5\nedit North Africa ann 9\nedit ukraine 0")
    assert len(heard(site, "ann", "report")) == 1 and len(heard(site, "ann", "notice")) == 3
    assert "ukr" not in table["board"]
    table.order("ann", "mid 4 -> egy\nnaf 8 -> bra")
    table.does("edit mid bob 2")
    record = table.export()
    assert (record["board"]["mid"], record["orders"]["ann"]) == (["bob", 2], ["naf 8 -> bra"])
    assert table.waiting == ["ann", "bob"]


def test_edit_cannot_put_a_player_out(start):
    table = start(game="junior")
    answer = table.master(body="\n".join(f"edit {land} neutral 2" for land in table.lands_of("bob")))
    assert "Action 4 failed" in answer.words and "last territory" in answer.words
    assert len(table.lands_of("bob")) == 1 and table.export()["status"] == "active"


def test_predict_shows_the_outcome_to_the_master_alone_and_changes_nothing(site, start, game):
    table = start("ann bob bot", game=game)
    land = table.lands_of("ann")[0]
    table.order("ann", f"{land} {table['due']['ann']}")
    before = table.export()
    prediction = table.does("predict")
    assert "If turn 1 ran now" in prediction.words
    assert land not in only(site, "bob").words.split()
    after = table.export()
    assert {field for field in before if before[field] != after[field]} == {"log", "rated"}
    assert table.does("predict").kind == "info"
    table.skip_round()
    table.command("bob", "resign")
    assert "has had a part" in table.command("meg", "join").words
    assert "has had a part" in table.master("replace bob meg").words


def test_a_prediction_has_the_secret_orders_in_it(start):
    table = start()
    land = table.lands_of("ann")[0]
    table.order("ann", f"{land} 19")
    assert f"({land}, 20)" in table.does("predict").words


@pytest.mark.parametrize("first", ["status", "eject ann", "replace ann dan"])
def test_a_master_who_has_had_a_seat_learns_no_secret(site, start, first):
    table = start("ann bob cy", "--master=ann")
    table.order("bob", "WAIT")
    table.does(first, user="ann")
    assert "no seat" in table.master("predict", user="ann").words
    assert "bob (blue): not ready" in table.does("status", user="ann").words
    assert "has had a part" in table.master("replace bob ann", user="ann").words


def test_a_master_who_shares_a_players_address_counts_as_playing(site, start):
    table = start()
    site.mail("ann", f"signup mum {password_of('mum')}")
    table.does("set --master=mum")
    assert "The master, meg, changed" in site.latest("bob", "notice").words
    assert "not the master" in table.master("pause").words
    assert "no seat" in site.mail("ann", f"simrisk master 1 mum {password_of('mum')} predict").words


def test_a_master_who_takes_a_seat_for_himself_has_one_at_once(start):
    table = start()
    answer = table.master(body="replace ann meg\npredict")
    assert "now unrated" in answer.words and "Action 2 failed" in answer.words


def test_replace_takes_effect_at_once_and_can_be_undone(site, start, game):
    table = start(game=game)
    old_report, orders = site.latest("ann"), site.bot_orders("ann")
    table.does("replace ann dan")
    assert "no longer play" in only(site, "ann").words
    assert "no seat" in site.reply(old_report, orders).words
    assert "no seat" in table.command("ann", "move", body=orders).words
    assert "dan" in table.waiting

    table.does("replace dan ann")
    assert site.reply(old_report, orders).kind == "error"
    assert table.order("ann", orders).kind == "receipt"


def test_an_ejected_player_comes_back_only_by_the_master(site, start, game):
    table = start("ann bob cy", game=game)
    table.does("eject cy")
    assert "come back" not in only(site, "cy").words
    assert "ejected" in table.command("cy", "join").words
    table.does("replace cy cy")
    assert table.vacancies == {} and heard(site, "cy", "report")


def test_set_changes_later_turns_and_never_rates_a_game_again(site, start):
    table = start()
    assert "keeps its deadline" in table.does("set --deadline=1d --press=none --unrated").words
    assert table.deadline == START + 72 * HOUR
    table.expire()
    assert table.deadline == site.now + 24 * HOUR
    assert "no press; unrated" in site.latest("ann").words
    assert "stays so" in table.master("set --unrated=off").words


def test_actions_in_a_body_run_in_order_and_announce_takes_the_rest(site, start):
    table = start()
    answer = table.does(body="Hello,\n\npause\nSent late\nstatus\nannounce Back soon.\nresume\nmeans go on")
    assert "is paused, at turn 1" in answer.words and "Hello, Sent late" in answer.words
    assert "Back soon. resume means go on" in site.latest("ann", "notice").words
    assert table["status"] == "paused"


def test_a_failed_action_keeps_those_before_it_and_stops_those_after(site, start):
    table = start()
    answer = table.master(body="edit mid ann 7\nset --grace=1h --private --master=nemo\nprocess")
    assert answer.kind == "error" and "Action 2 failed" in answer.words
    record = table.export()
    assert (record["turn"], record["board"]["mid"]) == (1, ["ann", 7])
    assert (record["private"], record["settings"]["grace"]) == (False, 0)
    assert "grace" not in only(site, "ann", "report").words


@pytest.mark.parametrize(
    ("body", "mend"),
    [("Please help", "names no action"), ("pause\n" * 51, "at most 50"), ("procss", "process")],
)
def test_a_body_that_cannot_be_run_does_nothing(site, start, body, mend):
    answer = start().master(body=body)
    assert answer.kind == "error" and mend in answer.words and site.news == [answer]


def test_draw_is_shared_by_the_people_and_terminate_has_no_winner(start, game):
    drawn, ended = start("ann bob bot", game=game), start(game=game)
    drawn.does("draw")
    ended.does("terminate")
    assert (drawn.export()["winners"], ended.export()["winners"]) == (["ann", "bob"], [])


def test_once_a_game_is_over_only_status_and_announce_work(start):
    table = start()
    table.play_turn()
    table.does("draw")
    before = table.export()
    for action in (
        "resume",
        *(action for action, *_ in ACTIONS + ALWAYS_UNRATING if "announce" not in action),
    ):
        assert "is over" in table.master(action).words, action
    assert table.export() == before
    assert "ann and bob draw" in table.does("status").words
    table.does("announce Well played")
    assert table.export()["rated"]
