"""Where a command may stand, and how it may be spelt."""

import pytest

from pbmserv.commands import parser
from pbmserv.commands.handlers.help import topics
from pbmserv.commands.parser import NotACommandError
from tests.commands.steps import lands, news_for, standing
from tests.harness import write_mail


@pytest.mark.parametrize(
    "subject",
    [
        "SIMRISK Games",
        "Re: simrisk games",
        "AW: Fwd: RE[2]: simrisk games",
        "[EXTERNAL] Re : [club] simrisk games",
        "回复: simrisk games",
        '"simrisk games"',
        "| simrisk  games.",
        "simrisk: games",
    ],
)
def test_a_subject_is_read_after_its_prefixes(subject):
    assert parser.parse(parser.without_prefixes(subject)).head == ("simrisk", "games")


@pytest.mark.parametrize(
    "header", [b"simrisk\r\n games", b"=?utf-8?q?simrisk=C2=A0?=\r\n =?utf-8?b?Z2FtZXM=?="]
)
def test_a_subject_may_be_folded_or_encoded(site, header):
    answer = site.answer_to(write_mail("ann", "SUBJECT").replace(b"SUBJECT", header))
    assert "Boards of simrisk" in answer.subject


@pytest.mark.parametrize("subject", ["", "(no subject)", "Re: [pbmserv] Message sent", "a question"])
@pytest.mark.parametrize("body", ["\n\nsimrisk games\nThanks", "Hi there,\n\nsimrisk games"])
def test_the_first_line_serves_where_the_subject_is_no_command(site, subject, body):
    assert "Boards of simrisk" in site.mail("ann", subject, body).subject


@pytest.mark.parametrize(
    "subject", ["", "Re: [pbmserv] Message sent", "Re: [simrisk 1] Turn 1: place 21 armies"]
)
def test_a_mail_with_no_command_is_told_what_to_do(site, subject):
    assert "were not taken" in site.mail("ann", subject, "mid 4 -> egy").words
    site.signup("ann")
    answer = site.mail("ann", subject, "mid 4 -> egy")
    assert (answer.kind, "holds no command" in answer.words) == ("error", True)


@pytest.mark.parametrize(
    ("typed", "advice"),
    [
        ("simrsk move 1 ann pw", '"simrisk move BOARD [ORDERS'),
        ("risk chalenge ann bob", '"risk challenge PLAYER'),
        ("challenge junior ann bob", '"junior challenge PLAYER'),
        ("move 1 ann pw", '"simrisk move BOARD'),
        ("sign up ann pw", '"signup [USERID]'),
        ("risk signup ann pw", '"signup [USERID]'),
        ("change pasword ann a b", '"change password NEW"'),
        ("hlep", '"help [TOPIC'),
        ("junior", '"junior help"'),
        ("simrisk move ann pw", "board's number"),
        ("simrisk join 1 ann", '"simrisk join BOARD"'),
        ("signoff ann two words", "no spaces"),
        ("buy cheap watches", '"help" gets the list'),
        ("help " + "x" * 8000, "at most 8,000"),
    ],
)
def test_a_mistyped_command_gets_the_nearest_right_one(typed, advice):
    with pytest.raises(NotACommandError) as refusal:
        parser.parse(typed)
    assert advice in str(refusal.value)


@pytest.mark.parametrize("typed", ["12#3", "12 #3", "board 12 turn 3", "#12#3"])
def test_a_board_and_its_turn_are_spelt_freely(typed):
    assert parser.parse(f"risk show {typed}").words["BOARD"].lstrip("#") == "12#3"


def test_with_a_token_the_subject_is_never_a_command(table):
    report = table.latest("ann")
    answer = table.mail("ann", "simrisk resign 1 ann ann-s3cret", "PASS", to=report["Reply-To"])
    assert answer.kind == "receipt"


@pytest.mark.parametrize(
    ("body", "subject"),
    [
        ("help", "Manual"),
        ("simrisk games\n\nThanks,\nAnn", "Boards of simrisk"),
        ("set ann ann-s3cret zone Europe/Paris", "Your preferences"),
        ("message ann ann-s3cret bob\nSee you soon", "Message sent"),
        ("multiple\nlist\nhelp move", "Your answers"),
    ],
)
def test_an_answer_to_a_report_may_be_a_command(table, body, subject):
    assert subject in table.order("ann", body).subject


@pytest.mark.parametrize("talk", ["help me", "List of my orders", "Risk games are fun", "set them up so"])
def test_talk_that_begins_like_a_command_hides_no_order(table, talk):
    order = f"{lands(table, 'ann')[0]} 2"
    assert table.order("ann", f"{talk}\n{order}").kind == "receipt"
    assert standing(table, "ann") == [order]


def test_multiple_gives_one_answer_and_passes_over_courtesies(club):
    body = "Hello,\n\nset USER zone Asia/Tokyo\nsimrisk challenge ann bob\nsimrisk games\n\nThanks!\nAnn"
    answer = club.mail("ann", "multiple", body.replace("USER", "ann ann-s3cret"))
    assert answer.kind == "info"
    assert "Board 1 (ann and bob)" in answer.words
    assert "3 lines were no commands" in answer.words
    assert sorted(mail.kind for mail in news_for(club, "ann")) == ["info", "report"]


def test_multiple_goes_on_after_a_failure(club):
    answer = club.mail("ann", "", "multiple\nsimrisk chalenge ann bob\nmultiple x\nsimrisk challenge ann bob")
    assert answer.kind == "error"
    assert "Did you mean" in answer.words
    assert "You have started simrisk board 1" in answer.words


def test_what_must_be_answered_leaves_a_multiple_as_its_own_mail(table):
    table.mail("ann", "multiple", "simrisk move 1 ann ann-s3cret mid 999\nforgot ann")
    refusal = next(mail for mail in table.news if "no order accepted" in mail.subject)
    reset = next(mail for mail in table.news if "new password" in mail.subject)
    assert table.reply(refusal, "PASS").kind == "receipt"
    assert table.reply(reset, "PASSWORD new-s3cret").kind == "info"


def test_a_multiple_from_elsewhere_shows_its_sender_nothing_private(table):
    answer = table.mail("eve", "multiple", "simrisk showas ann ann-s3cret 1\nset ann ann-s3cret")
    assert "example.org" not in answer.text
    assert "Your cards" not in answer.text
    assert len(news_for(table, "ann")) == 2


@pytest.mark.parametrize("body", ["", "Thanks", "simrisk challenge ann bob\n" * 21])
def test_a_multiple_that_is_empty_or_too_long_runs_nothing(club, body):
    assert "None was run" in club.mail("ann", "multiple", body).words
    assert len(club.news) == 1


def test_every_topic_and_command_has_help_that_cannot_be_read_as_orders(club):
    verbs = {verb for each in parser.COMMANDS for verb in each.head[-1].split("|")}
    for topic in ["", *topics(), *sorted(verbs)]:
        answer = club.mail("ann", f"help {topic}")
        assert (answer.kind, len(answer.words) > 60) == ("info", True), topic


def test_help_names_every_command_and_a_games_help_is_its_rules(site):
    manual = site.mail("eve", "help")
    assert [each.usage for each in parser.COMMANDS if each.usage not in manual.words] == []
    assert "Manual: Junior" in site.mail("eve", "junior help").subject
    assert '"help ratings"' in site.mail("eve", "help ratngs").words
