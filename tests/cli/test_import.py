import json

import pytest

from pbmserv import cli
from pbmserv.engine import deployment
from pbmserv.games import GAMES

POSITION = ("game", "turn", "phase", "board", "hands", "due", "orders", "winners", "state", "log", "dice")


@pytest.fixture
def file(tmp_path):
    return tmp_path / "board.json"


def exported(run, site, file):
    file.write_text(run(site, "export", 1).out, encoding="utf-8")
    return site.export()


def position(record):
    return {name: record[name] for name in POSITION}


@pytest.fixture
def original(run, make_site, file):
    """In its second turn, with ann's orders in."""
    site = make_site()
    site.start("ann bob bot", "--at=23:30 --zone=Europe/Paris --days=mon-fri --grace=1h")
    for user in ("ann", "bob", "ann"):
        site.order(user, site.bot_orders(user))
    site.record = exported(run, site, file)
    return site


def test_a_game_with_no_people_waits_and_seats_nobody(run, make_site, database, original, file):
    site = make_site(database=database)
    site.start("ann bob")

    assert "board 2" in run(site, "import", file).out

    assert site.collect() == []
    assert site.reply(original.latest("ann"), "pass").kind == "error"
    for subject in ("move 2 USER PASS pass", "showas USER PASS 2", "join 2 USER PASS"):
        assert site.command("ann", f"simrisk {subject}").kind == "error"
    assert site.mail("ann", "simrisk show 2").kind != "error"
    site.tick(days=400)
    record = site.export(2)
    assert position(record) == position(original.record)
    assert (record["status"], record["rated"], record["number"]) == ("paused", False, 2)


def test_a_game_with_all_its_people_goes_on(run, site, original, file):
    site.signup("anna", "bob")
    assert "active" in run(site, "import", file, "--seat", "Ann=anna", "--seat", "bob=bob").out
    assert sorted(mail.to for mail in site.collect()) == ["anna@example.org", "bob@example.org"]
    assert site.export()["orders"]["anna"] == original.record["orders"]["ann"]

    for each in (site, original):
        each.order("bob", each.bot_orders("bob"))

    assert site.export()["turn"] == 3 and site.export()["state"] == original.export()["state"]


def test_a_game_cannot_be_run_before_anyone_is_seated(run, site, original, file):
    site.signup("max")
    run(site, "import", file, "--master", "max")
    for action in ("resume", "process", "rollback", "edit mid ann 5", "draw"):
        assert "No person sits" in site.command("max", f"simrisk master 1 USER PASS {action}").words
    assert site.export()["status"] == "paused"


def test_a_master_seats_the_rest_and_resumes(run, site, original, file):
    site.signup("ann", "cat", "max")
    assert "paused" in run(site, "import", file, "--seat=ann=ann", "--master", "max").out
    for action in ("replace bob cat", "resume"):
        assert site.command("max", f"simrisk master 1 USER PASS {action}").kind != "error"
    site.order("cat", site.bot_orders("cat"))
    assert site.export()["turn"] == 3


@pytest.mark.parametrize(("game", "is_over"), [("simrisk", True), ("risk", False), ("junior", False)])
def test_every_game_comes_back_as_it_left(run, site, file, game, is_over):
    site.start("ann bot", game=game)
    site.order("ann", site.bot_orders("ann"))
    if is_over:
        site.order("ann", "propose")
    record = exported(run, site, file)

    said = run(site, "import", file).out

    assert position(site.export(2)) == position(record)
    assert site.export(2)["status"] == ("over" if is_over else "paused")
    assert ("the same seed" in said) != is_over


def test_a_wrong_record_or_seat_adds_no_board(run, site, original, file):
    site.signup("ann", "cat")
    for flags, complaint in [
        ("--seat eve=cat", 'no seat "eve"'),
        ("--seat ann=nobody2", "no player"),
        ("--seat ann", "ann=anna"),
        ("--seat ann=ann --seat ann=cat", "given twice"),
        ("--seat ann=cat --seat bob=cat", "called cat"),
        ("--seat bob=ann", "called ann"),
        ("--master nobody2", "no player"),
    ]:
        assert complaint in run(site, "import", file, *flags.split()).complaint
    record = original.record
    for change, complaint in [
        ({"board": record["board"] | {"mid": ["ann", 999]}}, "does not replay"),
        ({"format": 99}, "newer pbmserv"),
        ({"settings": record["settings"] | {"zone": "Mars/Olympus"}}, "`zone`"),
        ({"settings": record["settings"] | {"deadline": 0}}, "`deadline`"),
        ({"settings": record["settings"] | {"grace": 10**15}}, "`grace`"),
    ]:
        file.write_text(json.dumps(record | change))
        assert complaint in run(site, "import", file).complaint
    file.write_text(json.dumps(record).replace('"bob"', '"b\\nob"'))
    assert "no userid" in run(site, "import", file).complaint
    assert "no board 1" in run(site, "export", 1).complaint


def test_a_table_that_was_never_dealt_is_refused(run, site, file):
    site.signup("ann")
    site.command("ann", "simrisk open USER PASS 3")
    exported(run, site, file)
    assert "never dealt" in run(site, "import", file).complaint


@pytest.fixture
def corrected_rule(monkeypatch):
    """As if a later release gave the server's own placing another outcome."""

    def correct(revision):
        monkeypatch.setattr(type(GAMES["simrisk"].rules), "revision", revision)
        monkeypatch.setattr(deployment, "front_line", lambda *where: deployment.held_by(*where[:3])[::-1])

    return correct


@pytest.mark.parametrize("is_over", [False, True])
def test_a_record_of_an_earlier_revision_is_imported_from_its_positions(
    site, file, corrected_rule, capsys, is_over
):
    def run(*words):
        return cli.main(["--home", str(site.home), *words]), "".join(capsys.readouterr())

    site.start("ann bob")
    for user in ("ann", "bob"):
        site.order(user, "pass")
    if is_over:
        site.order("ann", "resign 1")
        site.order("bob", "propose")
    record = site.export()
    file.write_text(json.dumps(record))

    corrected_rule(revision=1)
    assert run("import", str(file))[0] == 1

    corrected_rule(revision=2)
    status, said = run("verify", str(file))
    assert (status, "another revision" in said) == (1, True)
    status, said = run("import", str(file), "--seat=ann=ann", "--seat=bob=bob")
    assert (status, "earlier revision" in said) == (0, True)
    assert position(json.loads(run("export", "2")[1])) == position(record)
    if not is_over:
        site.collect()
        for user in ("ann", "bob"):
            site.order(user, "pass", board=2)
        assert json.loads(run("export", "2")[1])["turn"] == 3

    for change in ({"board": {}}, {"state": {"map": "atlantis"}}, {"seed": "00"}, {"dice": 0}):
        file.write_text(json.dumps(record | change))
        assert run("import", str(file))[0] == 1, change
