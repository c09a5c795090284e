"""Starting, listing, looking at and watching boards."""

import json

import pytest

from pbmserv.club.records import record, verification
from tests.commands.steps import finish_turn, lands, news_for, position, standing
from tests.harness import write_mail


@pytest.mark.parametrize(
    "typed",
    [
        "simrisk challenge ann bob -turns=9 --deadline=48h",
        "Simrisk Challenge ANN, Bob -Turns=9 --Deadline=48H",
        "simrisk challenge -turns=9 -deadline=48h ann bob",
        "simrisk challenge ann and bob –turns=9 —deadline=2d",
        "simrisk challenge ann vs. bob -turns 9 -- deadline = 48h",
        "simrisk challenge ann,bob turns=9, deadline=48h.",
        "simrisk challenge ann bob - turns=9 --deadline 48 hours",
    ],
)
def test_a_challenge_is_read_however_it_is_typed(club, typed):
    assert club.mail("ann", typed).kind == "info", club.news
    assert "-turns=9; 2 days a turn" in club.latest("bob").words


@pytest.mark.parametrize(
    ("sender", "typed", "mend"),
    [
        ("eve", "ann bob", "address of one of its players"),
        ("carl", "ann bob", "address of one of its players"),
        ("ann", "ann", "2 to 6 seats"),
        ("ann", "ann bot bot bot bot bot bot", "2 to 6 seats"),
        ("ann", "ann bob ann", "only one seat"),
        ("ann", "ann bbob", "Did you mean bob?"),
        ("ann", "ann bob --dedline=3h", "did you mean --deadline=72h?"),
        ("ann", "ann bob --deadline=soon", "cannot take that value"),
        ("ann", "ann bob --master=zed", 'no player "zed"'),
    ],
)
def test_a_bad_challenge_starts_nothing(club, sender, typed, mend):
    answer = club.mail(sender, f"simrisk challenge {typed}")
    assert (answer.kind, mend in answer.words, len(club.news)) == ("error", True, 1), answer
    assert "No boards" in club.mail("ann", "simrisk games all").words


def test_a_player_says_whether_he_may_be_challenged(club):
    club.command("bob", "simrisk reject USER PASS")
    assert "takes no challenges" in club.mail("ann", "simrisk challenge ann bob").words
    assert club.mail("ann", "junior challenge ann bob").kind == "info"
    club.command("bob", "simrisk accept USER PASS")
    club.command("bob", "simrisk limit USER PASS 1")
    assert club.mail("ann", "simrisk challenge ann bob").kind == "info"
    assert "at most 1 board" in club.mail("ann", "simrisk challenge ann bob").words
    assert club.mail("bob", "simrisk challenge ann bob").kind == "info"
    club.command("bob", "simrisk limit USER PASS 0")
    assert club.mail("ann", "simrisk challenge ann bob").kind == "info"


def test_an_open_table_starts_when_it_is_full(club):
    assert "simrisk join 1" in club.command("ann", "simrisk open USER PASS 3 --unrated").words
    assert "2 free seats" in club.mail("eve", "simrisk games").words
    assert "already sit" in club.command("ann", "simrisk join 1 USER PASS").words
    assert "waiting for players" in club.command("ann", "simrisk move 1 USER PASS pass").words
    club.command("bob", "simrisk join board 1 USER PASS")
    assert "Seated: ann and bob" in club.mail("eve", "simrisk show 1").words
    club.command("carl", "simrisk join 1 USER PASS")
    assert sum(mail.kind == "report" for mail in club.news) == 3


@pytest.mark.parametrize("typed", ["three", "1", "3 bob"])
def test_an_open_table_needs_a_number_of_seats(club, typed):
    answer = club.command("ann", f"simrisk open USER PASS {typed}")
    assert (answer.kind, "seats" in answer.words) == ("error", True)


def test_listings_name_players_and_boards(table):
    table.start("ann bob", game="risk")
    table.order("ann", "PASS", board=1)
    everything = table.mail("eve", "list").words
    assert "Players: ann, bob, carl." in everything
    assert "Board 1 (ann, bob and carl): turn 1, due Thu 7 Jan 2027, 09:00 UTC" in everything
    assert "Board 1" not in table.mail("eve", "list risk").words
    assert "Board 2" not in table.mail("eve", "all show carl").words
    assert "Board 1" in table.mail("bob", "simrisk games next").words
    assert "No boards" in table.mail("bob", "simrisk games ann next").words
    assert "No boards" in table.mail("bob", "simrisk games ann inactive").words
    assert "example.org" not in everything


def test_a_private_board_is_hidden_from_outsiders(club):
    club.start("ann bob", "--private")
    nowhere = club.mail("carl", "simrisk show 99").text
    for subject in ("show 1", "history 1", "preview 1 mid 1", "subscribe 1 USER PASS"):
        assert club.command("carl", f"simrisk {subject}").text == nowhere
    assert "no such board" in club.mail("carl", "risk show 1").words
    assert "Board 1" not in club.mail("carl", "list").words
    assert "The board" in club.mail("bob", "simrisk show 1").words


def test_show_is_public_and_showas_is_the_seats_own(table):
    order = f"{lands(table, 'ann')[0]} 17"
    table.order("ann", order)
    public = table.mail("eve", "simrisk show 1")
    assert (order in public.words, "Your cards" in public.words, public["Reply-To"]) == (False, False, None)
    own = table.command("ann", "simrisk showas USER PASS 1")
    assert order in own.words
    assert table.reply(own, "PASS").kind == "receipt"


def test_showas_from_elsewhere_goes_to_the_accounts_address(table):
    answer = table.mail("ann@cafe.example", "simrisk showas ann ann-s3cret")
    assert ("Your cards" in answer.words, answer["Reply-To"]) == (False, None)
    assert [mail.kind for mail in news_for(table, "ann")] == ["report"]


def test_showas_with_no_board_sends_every_report(table):
    table.start("ann bot")
    table.command("ann", "simrisk showas USER PASS")
    assert sorted(mail["X-PBM-Board"] for mail in table.news) == ["1", "2"]


def test_an_earlier_turn_can_be_shown(table):
    finish_turn(table)
    assert "14 territories, 14 armies" in table.mail("eve", "simrisk show 1#1").words
    assert "14 territories, 35 armies" in table.mail("eve", "simrisk show 1").words
    assert "turns 1 to 2" in table.mail("eve", "simrisk show 1#9").words


def test_the_history_has_the_whole_record_only_once_the_game_is_over(table):
    finish_turn(table)
    during = table.mail("eve", "simrisk history 1")
    assert "Before turn 2: ann 14/35" in during.words
    assert not list(during.message.iter_attachments())
    for user in ("ann", "bob", "carl"):
        table.command(user, "simrisk move 1 USER PASS propose")
    (attached,) = table.mail("eve", "simrisk history 1").message.iter_attachments()
    text = attached.get_payload(decode=True).decode()
    verification.verify(record.read_record(text))
    assert json.loads(text)["status"] == "over"
    assert "Board 1" in table.mail("eve", "simrisk history").words
    assert "1 drawn" in table.mail("eve", "simrisk ratings").words


def test_a_preview_stores_nothing(table):
    before = position(table)
    answer = table.mail("bob", f"simrisk preview 1 {lands(table, 'ann')[0]} 3", "xyz 4 -> egy")
    assert (answer.kind, "(+3)" in answer.words, "Refused" in answer.words) == ("info", True, True)
    assert position(table) == before
    assert "no orders to try" in table.mail("bob", "simrisk preview 1").words


@pytest.mark.parametrize(
    "subject",
    [
        "move 1 USER PASS pass",
        "resign 1 USER PASS",
        "chat 1 USER PASS",
        "showas USER PASS 1",
        "master 1 USER PASS pause",
        "join 1 USER PASS",
        "move 1 ann dan-s3cret pass",
    ],
)
def test_a_command_from_someone_with_no_right_changes_nothing(table, subject):
    table.signup("dan")
    before = position(table)
    assert table.command("dan", f"simrisk {subject}", "hello").kind == "error"
    assert (len(table.news), position(table)) == (1, before)


def test_the_wrong_game_is_named(table):
    assert 'begin with "simrisk"' in table.command("ann", "risk move 1 USER PASS pass").words
    assert standing(table, "ann") == []


def test_a_watcher_gets_public_reports_until_he_unsubscribes(table):
    table.signup("dan")
    table.command("dan", "simrisk subscribe 1 USER PASS")
    finish_turn(table)
    report = table.latest("dan")
    assert "Your cards" not in report.words
    assert "only watch" in table.reply(report, "PASS").words
    assert table.reply(report, "show").kind == "report"
    address, _, subject = (
        report["List-Unsubscribe"].strip("<>").removeprefix("mailto:").partition("?subject=")
    )
    assert "no longer watch" in table.answer_to(write_mail("dan", subject, to=address)).words
    finish_turn(table)
    assert not news_for(table, "dan")
    assert "do not watch" in table.command("dan", "simrisk unsubscribe 1 USER PASS").words
