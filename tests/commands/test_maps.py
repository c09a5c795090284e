"""Maps that members add, list and remove by mail."""

import email
import email.policy

import pytest

from pbmserv.club.maps import MOST_MAPS_A_MEMBER
from tests.harness import password_of, write_mail, write_reply
from tests.mapfiles.samples import CONQUEST, DOMINATION, TOML, grey_picture, grid, numbered, zipped


def with_files(raw, files):
    message = email.message_from_bytes(raw, policy=email.policy.SMTP)
    for name, content in files.items():
        if isinstance(content, str):
            message.add_attachment(content, filename=name)
        else:
            message.add_attachment(content, "application", "octet-stream", filename=name)
    return message.as_bytes()


def add(site, files, name="vale", user="ann"):
    subject = f"map add {user} {password_of(user)} {name}"
    return site.answer_to(with_files(write_mail(user, subject, date=site.now), files))


@pytest.mark.parametrize(
    "files",
    [
        {"vale.map": DOMINATION.encode("cp1252"), "VALE_MAP.GIF": grey_picture()},
        {"vale.map": CONQUEST, "logo.png": b"a signature's picture"},
        {"vale.map.txt": CONQUEST},
        {"vale.toml": TOML},
        {"Vale.zip": zipped({"vale/vale.map": DOMINATION, "vale/vale_map.gif": grey_picture()})},
    ],
)
def test_a_member_adds_a_map_and_anyone_plays_on_it(club, files):
    answer = add(club, files)
    assert answer.kind == "info" and "Dürrenmoos (dur)" in answer.text and "7 borders" in answer.words
    assert "vale: 6 territories, 2 continents" in club.mail("bob", "maps").words
    club.start("bob bot", "-map=vale")
    assert "Fenwick" in club.latest("bob").text


def test_the_answer_draws_the_map_and_warns(site):
    site.signup("ann", pictures=True)
    answer = add(site, {"trap.map": grid(numbered(8), one_way=[(3, 4), (8, 4)])}, "trap")
    assert "one-way" in answer.words and "turn limit" in answer.words
    assert [part.get_content_type() for part in answer.message.walk()].count("image/png") == 1


def test_a_map_sent_with_no_password_is_kept_until_the_yes(club):
    question = club.answer_to(with_files(write_mail("ann", "map add Vale"), {"vale.map": DOMINATION}))
    assert "vale" not in club.mail("bob", "maps").text
    assert "The map vale is added" in club.reply(question, "yes").words


@pytest.mark.parametrize("typed", ["Middle Sea", "middle-sea.map", '"Middle-Sea"'])
def test_a_name_is_taken_as_people_type_it(club, typed):
    question = club.answer_to(with_files(write_mail("ann", f"map add {typed}"), {"vale.map": DOMINATION}))
    assert "-map=middle-sea" in club.reply(question, "yes").words
    assert "Fenwick" in club.mail("bob", "maps Middle-Sea").text


def test_a_map_can_be_added_in_an_answer(table):
    raw = with_files(write_reply(table.latest("ann"), "map add vale"), {"vale.map": CONQUEST})
    assert "The map vale is added" in table.answer_to(raw).words


@pytest.mark.parametrize(
    ("files", "name", "cause"),
    [
        ({}, "vale", "No file was attached"),
        ({"vale.map": DOMINATION.replace("6 3 5", "6 3 9")}, "vale", "line 27"),
        ({"a.map": DOMINATION, "b.map": CONQUEST}, "vale", "give one at a time"),
        ({"vale.map": grid(numbered(256), across=16)}, "vale", "255"),
        ({"vale.zip": zipped({"vale.map": DOMINATION, "big.bmp": bytes(25 << 20)})}, "vale", "24 MiB"),
        ({"vale.map": DOMINATION}, "world", "ships with the server"),
        ({"vale.map": DOMINATION}, "<b>", "plain letters"),
    ],
)
def test_a_refusal_names_its_cause(club, files, name, cause):
    answer = add(club, files, name)
    assert answer.kind == "error" and cause in answer.words
    assert "vale" not in club.mail("bob", "maps").text


def test_a_stranger_adds_nothing(club):
    assert add(club, {"vale.map": DOMINATION}, user="zed").kind == "error"
    assert "vale" not in club.mail("bob", "map list").text


def test_only_its_owner_replaces_or_removes_a_map(club):
    add(club, {"vale.map": DOMINATION})
    assert "already has" in add(club, {"vale.map": grid(numbered(8))}, user="bob").words
    assert "Only whoever added" in club.command("bob", "map remove USER PASS vale").words
    add(club, {"vale.map": grid(numbered(8))})
    assert "8 territories" in club.mail("bob", "maps vale").words
    assert club.command("ann", "map remove USER PASS vale").kind == "info"
    assert 'There is no map "vale"' in club.mail("bob", "maps vale").words


def test_a_member_has_only_so_many_maps(club):
    answers = [add(club, {"vale.map": DOMINATION}, f"m{number}") for number in range(MOST_MAPS_A_MEMBER + 1)]
    assert [answer.kind for answer in answers] == ["info"] * MOST_MAPS_A_MEMBER + ["error"]
    assert "map remove m0" in answers[-1].words


def test_names_stay_text(site):
    site.signup("ann", pictures=True)
    names = ["<script>x</script>", "a&b", '"q"', "{{7*7}}"]
    sheet = add(site, {"odd.map": grid(names, across=2)}, "odd")
    site.start("ann bot", "-map=odd")
    for mail in (sheet, site.latest("ann")):
        assert all(name in mail.text for name in names)
        assert "<script>" not in mail.html and "&lt;script&gt;" in mail.html


def test_a_map_that_comes_with_no_command_is_told_of_one(club):
    answer = club.answer_to(with_files(write_mail("ann", "my new map", "Enjoy"), {"vale.map": DOMINATION}))
    assert '"map add NAME"' in answer.words


def test_an_open_table_names_its_map_and_keeps_it(club):
    add(club, {"vale.map": DOMINATION})
    club.command("ann", "simrisk open USER PASS 2 -map=vale")
    club.command("ann", "map remove USER PASS vale")
    for subject in ("simrisk games", "simrisk show 1"):
        assert "-map=vale" in club.mail("bob", subject).words.replace(";", " ").split()
    club.command("bob", "simrisk join 1 USER PASS")
    assert "Fenwick" in club.latest("bob").text


def test_a_password_that_names_a_territory_spoils_no_order(club):
    add(club, {"vale.map": DOMINATION})
    club.start("ann bob", "-map=vale")
    lands = {land["code"]: land["name"] for land in club.export()["map"]["territories"]}
    code = next(code for code, (owner, _) in club.export()["board"].items() if owner == "ann")
    secret = lands[code].replace(" ", "-")
    assert club.command("ann", f"change password USER PASS {secret}").kind == "info"
    for armies, (subject, body) in enumerate([("", f"{secret} 1"), (f"{secret} 2", "")], 1):
        club.mail("ann", f"simrisk move 1 ann {secret} {subject}", body)
        assert club.export()["orders"]["ann"] == [f"{code} {armies}"]


@pytest.mark.parametrize("first", [{"vale.map": "[countries]\nnonsense"}, {}])
def test_a_map_that_was_not_added_can_be_sent_in_an_answer(club, first):
    refusal = club.answer_to(with_files(write_mail("ann", "map add vale", CONQUEST), first))
    assert "was not added" in refusal.subject
    mended = with_files(write_reply(refusal, "Here it is again"), {"vale.map": CONQUEST})
    assert "The map vale is added" in club.answer_to(mended).words


def test_a_mail_to_friends_may_name_a_club_map(club):
    add(club, {"vale.map": CONQUEST}, "green-vale")
    offer = club.mail("ann", "Anyone for Risk on the Green Vale map?", headers={"Cc": "sam@example.org"})
    assert "on the map green-vale" in offer.words
