import logging

import pytest

from pbmserv.club.accounts import passwords
from pbmserv.inbox.redaction import Redactor
from pbmserv.mail.incoming.reading import read_mail
from pbmserv.prose.lines import BodyLine
from pbmserv.service import intake
from tests.commands.steps import lands, news_for, standing, stored_bytes
from tests.harness import write_mail, write_reply

PASSWORD = "ann-s3cret"

# Each is a subject and a body, with PW for the password.
NEW_MAILS = [
    ("simrsk move 1 ann PW", "mid 4"),
    ("simrisk move ann PW", ""),
    ("simrisk move 1 PW ann", "ann PW"),
    ("simrisk move 1 PW", "PASS"),
    ("simrisk move 1 ann wrong PW", "sorry, PW"),
    ("simrisk move 1 ann PW PW", ""),
    ("simrisk move 1 ann PW", "simrisk move 1 ann PW\nPASS\nPW"),
    ("simrisk move 1 ann PW", "PASS\n> simrisk move 1 ann PW\n-- \nmid PW 4"),
    ("simrisk press 1 ann PW bob", "hello\nsimrisk press 1 ann PW bob\nor try PW."),
    ("simrisk press 1 ann PW PW", "hello"),
    ("simrisk chat 1 ann PW", "(PW)"),
    ("message ann PW PW", "hello"),
    ("message ann PW bob", "change pasword ann PW next-s3cret"),
    ("simrisk challenge ann PW bob", ""),
    ("simrisk challenge ann, bob, PW", ""),
    ("simrisk open ann PW 3 --master PW", ""),
    ("simrisk preview 1 ann PW mid 4", ""),
    ("simrisk preview 1", "ann PW mid 4 -> egy"),
    ("simrisk games ann PW", ""),
    ("simrisk show 1 ann PW", ""),
    ("forgot PW", ""),
    ("all show PW", ""),
    ("help ann PW", ""),
    ("set ann PW zone PW", ""),
    ("change password PW ann next-s3cret", ""),
    ("signup ann PW PW", ""),
    ("hello", "ann PW"),
    ("multiple", "set ann PW\nsimrisk mvoe 1 ann PW\nann PW\nsimrisk move 1 ann PW PW\nforgot PW"),
]
ANSWERS = [
    "PASS\nsimrisk move 1 ann PW",
    "simrsk move 1 ann PW\nPASS",
    "simrisk mvoe 1 PW ann mid 4 -> egy",
    "move 1 ann mistyped-s3cret mid 4 -> egy",
    "ann PW\nPASS",
    "PASS\nPW",
    "PASS\nmy password is PW, I think",
    "PASS\nPassword PW",
    "mid PW 4 -> egy",
    "PASS\n-- \nann PW 4 -> egy",
    "PASS\n-- \nPW 4 -> egy",
    "PASS\nSent from my iPhone, ann PW mid 4 to egy",
    "PASS\n> ann PW 4 -> egy\n> PW mid 4 -> egy",
    "PASS\n-----Original Message-----\nann PW 4 -> egy",
    "-----Original Message-----\n| mid 4\nann PW mid 4 to egy",
    "PRESS bob\nI typed simrisk join 2 ann PW\nand then set ann PW zone UTC\nENDPRESS",
    "PASS\n\n-----Original Message-----\nFrom: ann\nSubject: simrsk move 1 ann PW mid 4 -> egy\n\nmid 4",
]


def slips(site):
    for subject, body in NEW_MAILS:
        yield write_mail("ann", subject.replace("PW", PASSWORD), body.replace("PW", PASSWORD))
    for body in ANSWERS:
        yield write_reply(site.latest("ann"), body.replace("PW", PASSWORD))
        yield write_reply(site.latest("ann"), body.replace("PW", PASSWORD), sender="ann@work.example")


def test_no_slip_lets_a_password_into_a_mail_a_log_or_the_home(configure, caplog):
    """The harness refuses any mail that leaves with a password in it."""
    caplog.set_level(logging.DEBUG)
    site = configure(limits={"stranger_replies_per_hour": 99})
    site.start("ann bob")
    for raw in slips(site):
        site.tick(hours=1)
        assert site.answer_to(raw) is not None
    assert "s3cret" not in caplog.text
    assert b"s3cret" not in stored_bytes(site)


def test_no_slip_lets_a_password_into_held_mail(table, monkeypatch, caplog):
    def fail(context, prepared):
        raise RuntimeError(repr(prepared))

    monkeypatch.setattr(intake, "respond", fail)
    for raw in slips(table):
        assert intake.receive(table.server, intake.Arrival(read_mail(raw), raw)).fate == "held"
        assert b"s3cret" not in stored_bytes(table), raw
    assert "s3cret" not in caplog.text


@pytest.mark.parametrize("subject", ["forgot PW", "simrisk preview 1 ann PW mid 4", "simrisk games PW"])
def test_a_slip_from_another_address_is_not_echoed_either(table, subject):
    assert table.mail("eve", subject.replace("PW", PASSWORD)).kind == "error"


def test_a_password_that_is_a_word_of_the_game_spoils_no_order_or_press(club):
    club.start("ann bob")
    land = lands(club, "ann")[0]
    for old, new in [(PASSWORD, land), (land, "the")]:
        club.mail("ann", f"change password ann {old} {new}")
        assert club.mail("ann", f"simrisk move 1 ann {new} {land} 2", "WAIT").kind == "receipt"
        assert standing(club, "ann")[0] == f"{land} 2"
    club.mail("ann", "simrisk chat 1 ann the", "Hold the line")
    assert "Hold the line" in news_for(club, "bob")[0].words


def test_a_password_that_is_a_land_spoils_no_order_that_needs_the_board():
    redactor = Redactor([], ["kamchatka"], "simrisk")
    assert redactor.line(BodyLine("attack kamchatka with 4")).text == "attack kamchatka with 4"
    assert redactor.line(BodyLine("my word is kamchatka")).text == "my word is ********"


def test_a_userid_that_is_a_land_spoils_no_order():
    redactor = Redactor(["peru"], [], "junior")
    assert redactor.line(BodyLine("MOVE peru 2 -> bra")).text == "MOVE peru 2 -> bra"
    assert redactor.line(BodyLine("move 1 peru secret")).text == "move 1 peru ********"


@pytest.mark.parametrize(("line", "chosen"), [("PASSWORD 123", "123"), ("password=abc", "abc")])
def test_a_reset_takes_a_short_password(club, line, chosen):
    club.reply(club.mail("ann", "forgot ann"), line)
    assert club.mail("ann", f"set ann {chosen}").kind == "info"


def test_sentences_that_only_resemble_commands_are_relayed_whole(table):
    words = "I will not risk open war with you.\nSet your armies in line, and add two more.\nAnn Smith"
    table.order("ann", f"PRESS bob\n{words}\nENDPRESS")
    assert " ".join(words.split()) in news_for(table, "bob")[0].words


def test_guessing_is_cut_off_but_the_owner_is_not(table):
    for number in range(passwords.WRONG_AN_HOUR_FROM_OTHERS):
        assert "is wrong" in table.mail(f"eve{number}", f"set ann guess{number}").words
    assert "too many wrong" in table.mail("eve", f"set ann {PASSWORD}").words
    assert table.command("ann", "set USER PASS").kind == "info"
    table.tick(hours=1)
    assert table.mail("eve", f"set ann {PASSWORD}").kind == "info"


def test_forged_guesses_do_not_lock_the_owner_out(table, monkeypatch):
    monkeypatch.setattr(passwords, "WRONG_AN_HOUR_FROM_OWNER", 1)
    for number in range(23):
        table.mail("ann", f"set ann guess{number}")
    assert table.command("ann", "set USER PASS").kind == "info"
    table.mail("ann", "set ann one-more")
    assert "too many wrong" in table.command("ann", "set USER PASS").words
    assert table.order("ann", f"set ann {PASSWORD}").kind == "info"
    assert table.order("ann", "PASS").kind == "receipt"


def test_guesses_that_are_not_vouched_for_are_not_the_owners(configure):
    site = configure(mail={"authserv_id": "mx.example.net"}, limits={"stranger_replies_per_hour": 9})
    passed = {"Authentication-Results": "mx.example.net; dkim=pass header.d=example.org"}
    site.mail("ann", f"signup ann {PASSWORD}", headers=passed)
    for number in range(passwords.WRONG_AN_HOUR_FROM_OTHERS):
        site.mail("ann", f"set ann guess{number}")
    assert "too many wrong" in site.command("ann", "set USER PASS").words
    assert site.mail("ann", f"set ann {PASSWORD}", headers=passed).kind == "info"


def test_one_multiple_is_one_guess(club):
    answer = club.mail("eve", "multiple", f"set ann guess\nset ann {PASSWORD} format html")
    assert "was not tried" in answer.words
    assert "Format: text" in club.command("ann", "set USER PASS").words


def test_guesses_that_get_no_answer_still_count(configure):
    site = configure(limits={"stranger_replies_per_hour": 1})
    site.signup("ann")
    answers = [site.mail("eve", f"set ann guess{number}") for number in range(5)]
    assert answers[1:] == [None] * 4
    assert "too many wrong" in site.mail("mallory", f"set ann {PASSWORD}").words


def test_a_wrong_userid_and_a_wrong_password_read_alike(club):
    assert club.mail("eve", "set ann guess").text == club.mail("eve", "set zed guess").text


def test_a_password_in_press_typed_below_an_unmarked_quote_is_blanked(table):
    report = table.latest("ann")
    heading = "-----Original Message-----\nFrom: pbmserv <games@example.net>\nSent: Monday\nSubject: Turn 1\n"
    body = f"{heading}\n{report.text}\nPRESS bob\nIt is ann {PASSWORD} now\nENDPRESS"
    table.mail("ann", "", body, to=report["Reply-To"])
    assert "It is ann ********" in news_for(table, "bob")[0].words


def test_a_plain_password_in_a_signature_is_not_echoed(table):
    table.mail("ann", f"change password ann {PASSWORD} walrus")
    receipt = table.order("ann", "PASS\n-- \nann walrus 4 -> egy")
    assert "ann ******** 4 -> egy" in receipt.text


DASHES = ["up--down", "up—down", "up–down"]


@pytest.mark.parametrize("chosen", DASHES)
@pytest.mark.parametrize("is_from_1_0_0", [False, True])
def test_two_hyphens_and_a_long_dash_are_one_password(club, monkeypatch, chosen, is_from_1_0_0):
    with monkeypatch.context() as old:
        if is_from_1_0_0:
            old.setattr(passwords, "spellings", lambda password: [password])
        club.mail("dora", f"signup dora {chosen}")
    assert [club.mail("dora", f"set dora {typed}").kind for typed in DASHES] == ["info"] * 3
    assert club.mail("dora", "set dora up-down").kind == "error"


def test_each_spelling_of_a_password_is_blanked(table):
    table.mail("ann", f"change password ann {PASSWORD} up--down")
    table.mail("ann", "simrisk press 1 ann up—down bob", f"Try {' or '.join(DASHES)}")
    assert "Try ******** or ******** or ********" in news_for(table, "bob")[0].words
    table.order("ann", "PRESS bob\nIt is up—down now\nENDPRESS")
    assert "It is ******** now" in news_for(table, "bob")[0].words


def test_one_mail_gets_only_so_many_hashes(club):
    changes = [f"change password ann {PASSWORD if n == 0 else n * 'x'} {(n + 1) * 'x'}" for n in range(18)]
    others = [f"change password {user} {user}-s3cret new--s3cret" for user in ("bob", "carl")]
    assert "22 passwords" in club.mail("ann", "multiple", "\n".join(changes + others)).words
    assert club.mail("bob", "set bob new--s3cret").kind == "info"
    assert club.command("carl", "set USER PASS").kind == "info"
