"""A wrong setting, a missing file or an unreachable server gives one clear line."""

import os

import pytest

from pbmserv.cli import cron
from pbmserv.cli.arguments import build_parser
from tests.cli.conftest import Ran
from tests.cli.processes import pbmserv
from tests.harness import write_mail
from tests.servers.system import free_port

WITH_A_HOME = {
    "check": "",
    "serve": "",
    "deliver": "",
    "poll": "",
    "tick": "",
    "send": "--from ann@example.org help",
    "export": "1",
    "import": "board.json",
    "backup": "new.backup",
    "restore": "club.backup",
    "queue": "",
    "admin": "add ann",
    "map": "list",
}
WITH_A_FILE = ("parse", "adjudicate", "verify", "import", "restore")


@pytest.fixture
def files(run, site, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    site.start("ann bot")
    (tmp_path / "board.json").write_text(run(site, "export", 1).out)
    run(site, "backup", "club.backup")


@pytest.fixture
def faults(tmp_path, files):
    """Each as a home, its variables, and what the line must say."""
    for name, content in [("toml/pbmserv.toml", "[imap\n"), ("junk/pbmserv.db", "junk" * 999), ("file", "")]:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(content)
    (tmp_path / "log" / "pbmserv.log").mkdir(parents=True)
    nowhere = f"postgresql://u:s3cret@127.0.0.1:{free_port()}/club"
    return [
        ("toml", {}, "pbmserv.toml, line 1"),
        ("home", {"PBMSERV_IMAP__HOTS": "x"}, "PBMSERV_IMAP__HOST"),
        ("home", {"PBMSERV_DATABASE": nowhere}, "the setting `database`"),
        ("home", {"PBMSERV_DATABASE": f"{nowhere}?colour=red"}, "colour"),
        ("home", {"PBMSERV_DATABASE": nowhere.replace(":s3", ":@s3")}, "%40"),
        ("home", {"PBMSERV_DATABASE": "mysql://u:s3cret@127.0.0.1/club"}, "PostgreSQL"),
        ("home", {"PBMSERV_DATABASE": "sqlite:///no/such/folder.db"}, "folder.db"),
        ("file", {}, "file"),
        ("log", {}, "pbmserv.log"),
        ("junk", {}, "not a database"),
    ]


def test_no_command_is_left_out_here():
    [commands] = [action.choices for action in build_parser()._actions if action.dest == "command"]
    assert set(commands) == {*WITH_A_HOME, *WITH_A_FILE, "init", "demo"}


def test_every_fault_of_a_home_in_every_command(run, faults, monkeypatch):
    monkeypatch.setattr("signal.signal", lambda *_: None)
    for command, words in WITH_A_HOME.items():
        # A damaged database is what `restore` is for.
        for home, environ, cause in faults[: -1 if command == "restore" else None]:
            result = run(home, command, *words.split(), environ=environ)
            assert cause in result.complaint and "s3cret" not in result.err, command
            assert (result.status == os.EX_TEMPFAIL) or command != "deliver"


def test_a_file_that_is_missing_a_folder_or_junk(run, tmp_path):
    (tmp_path / "junk").write_bytes(bytes(range(256)))
    (tmp_path / "deep").write_text('{"format": 1, "game": "simrisk", "state": ' + "[" * 100_000)
    for command in WITH_A_FILE:
        for file in (tmp_path / "missing", tmp_path):
            assert str(file) in run(tmp_path / "home", command, file).complaint
    for command in ("verify", "import", "restore"):
        for name in ("junk", "deep"):
            assert "pbmserv" in run(tmp_path / "home", command, tmp_path / name).complaint[8:]
    assert "cannot write" in run(tmp_path / "home", "backup", tmp_path / "missing" / "club.backup").complaint


def test_each_command_as_a_process(faults):
    cases = [
        (["--home", home, command, *words.split()], environ, cause)
        for (command, words), (home, environ, cause) in zip(
            WITH_A_HOME.items(), faults[::-1] * 2, strict=False
        )
    ]
    cases += [([command, "missing"], {}, "missing") for command in ("parse", "adjudicate", "verify")]
    cases += [(["--home", "home", "init"], {}, "input ended"), (["demo", "--game", "chess"], {}, "simrisk")]
    for arguments, environ, cause in cases:
        done = pbmserv(*arguments, environ=environ)
        assert cause in Ran(done.returncode, "", done.stderr.decode()).complaint, arguments


def test_an_unreachable_mail_server(run, site, imap_account, smtp_sink):
    for command in ("poll", "tick"):
        assert "imap.port" in run(site, command, environ=imap_account.environ(port=free_port())).complaint
    result = run(
        site, "deliver", stdin=write_mail("ann", "help"), environ=smtp_sink.environ(port=free_port())
    )
    assert (result.status, result.err.count("\n")) == (0, 1) and "relay.port" in result.err


def test_a_fault_of_our_own_is_one_line_and_the_mail_comes_again(run, site, monkeypatch):
    monkeypatch.setattr(cron, "receive", lambda *_: {}["s3cret"])
    result = run(site, "deliver", stdin=write_mail("ann", "help"))
    assert (result.status, result.err.count("\n")) == (os.EX_TEMPFAIL, 1)
    assert "KeyError" in result.err and "s3cret" not in result.err


def test_verify_needs_no_home(run, files, tmp_path):
    result = run(tmp_path / "none", "verify", "board.json", environ={"PBMSERV_DATABASE": "wrong"})
    assert result.status == 0 and not (tmp_path / "none").exists()


def test_an_admin_is_made_and_unmade(run, site):
    site.signup("ann")
    assert "no confirmed player" in run(site, "admin", "add", "bob").complaint
    for action, kind in (("add", "info"), ("remove", "error")):
        assert run(site, "admin", action, "Ann").status == 0
        assert site.command("ann", "admin USER PASS stats").kind == kind
