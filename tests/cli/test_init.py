"""No test here runs `check` on a preset, since that would call the provider."""

import os
import pty
import subprocess

import pytest

from pbmserv.settings.loading import load_settings
from tests.cli.processes import PBMSERV
from tests.harness import ADDRESS, write_mail


@pytest.fixture
def home(tmp_path):
    return tmp_path / "home"


@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_gmail_needs_an_address_and_an_app_password(run, home, end):
    answers = end.join(["\ufeffClub <Games@Gmail.com> ", "", "abcd efgh ijkl mnop"])
    result = run(home, "init", stdin=answers.encode())
    settings = load_settings(home)
    assert result.status == 0 and "abcd" not in result.out
    assert (settings.address, settings.imap.host, settings.relay.host) == (
        "games@gmail.com",
        "imap.gmail.com",
        "smtp.gmail.com",
    )
    assert (settings.relay.user, settings.relay.password) == ("games@gmail.com", "abcdefghijklmnop")
    assert (settings.relay.per_day, settings.mail.authserv_id) == (500, "mx.google.com")
    assert (home / "pbmserv.toml").stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize(
    ("address", "relay", "per_day"),
    [("g@outlook.com", "smtp-mail.outlook.com", 300), ("g@example.org", "smtp.office365.com", 10_000)],
)
def test_microsoft_is_set_up_for_oauth(run, home, address, relay, per_day):
    said = run(home, "init", "--address", address, "--provider", "Microsoft", stdin=b"client-1\nrefresh-1\n")
    assert ("cannot register" in said.out) == ("outlook" in address)
    found = load_settings(home).relay
    assert (found.host, found.oauth_client_id, found.oauth_refresh_token) == (relay, "client-1", "refresh-1")
    assert found.per_day == per_day
    assert "SMTP.Send" in found.oauth_scope and "microsoftonline" in found.oauth_token_url


@pytest.mark.parametrize(
    ("words", "has_tags"),
    [("g@example.org", True), ("g@example.org --no-plus-addressing", False), ("g@yahoo.co.uk", False)],
)
def test_plus_addressing_is_explained_and_can_be_left_out(run, home, words, has_tags):
    said = run(home, "init", "--imap", "in", "--relay", "out", "--address", *words.split(), stdin=b"pw\n").out
    assert "plus addressing" in said.lower() and "check --round-trip" in said
    assert ("g+TOKEN@" in said, load_settings(home).mail.plus_addressing) == (has_tags, has_tags)


@pytest.mark.parametrize("word", ["none", "None", "no"])
def test_a_club_may_have_no_mailbox(run, home, word):
    said = run(home, "init", stdin=f"{ADDRESS}\nother\n{word}\n127.0.0.1:2525\n\nsecret\n".encode())
    settings = load_settings(home)
    assert (settings.imap.host, settings.relay.port) == ("", 2525) and "`deliver`" in said.out


def test_a_club_at_yahoo_has_no_tags_unless_it_asks(home):
    at_yahoo = {"PBMSERV_ADDRESS": "g@yahoo.com"}
    assert not load_settings(home, at_yahoo).mail.plus_addressing
    assert load_settings(home, at_yahoo | {"PBMSERV_MAIL__PLUS_ADDRESSING": "on"}).mail.plus_addressing


@pytest.mark.parametrize("password", ['a"b\\c', " spaced # out ", "pässwörd🎲\x7f", "0123"])
def test_another_provider_keeps_any_password(run, home, password):
    run(home, "init", stdin=f"g@example.org\n\n\n[::1]:465\nlogin\n{password}\n".encode())
    settings = load_settings(home)
    assert (settings.imap.host, settings.imap.user, settings.imap.password) == (
        "imap.example.org",
        "login",
        password,
    )
    assert (settings.relay.host, settings.relay.effective_security) == ("::1", "tls")


@pytest.mark.parametrize(
    ("flags", "stdin", "environ"),
    [(["--no-secret"], b"", {}), ([], b"\n", {}), ([], b"", {"PBMSERV_IMAP__PASSWORD": "s3cret"})],
)
def test_the_password_can_stay_out_of_the_file(run, home, flags, stdin, environ):
    result = run(home, "init", "--address", "g@gmail.com", *flags, stdin=stdin, environ=environ)
    variables = dict.fromkeys(("PBMSERV_IMAP__PASSWORD", "PBMSERV_RELAY__PASSWORD"), "s3cret")
    assert all(name in result.out for name in variables)
    assert "s3cret" not in (home / "pbmserv.toml").read_text()
    assert load_settings(home, variables).relay.password == "s3cret"


@pytest.mark.parametrize(
    ("stdin", "complaint"),
    [
        (b"", "ended before the address"),
        (b"g@gmail.com\n\n", "ended before its app password"),
        (b"games\n", "must be one mail address"),
        (b"\n", "must be given"),
        (b"g@example.org\nyahoo\n", "gmail, microsoft or other"),
        (b"g@example.org\n\nhost:99999\n", "IMAP server must be"),
        (b"g@gmail.com\n\np\xe4ss\n", "UTF-8"),
    ],
)
def test_a_missing_or_wrong_answer_writes_nothing(run, home, stdin, complaint):
    assert complaint in run(home, "init", stdin=stdin).complaint
    assert list(home.iterdir()) == []


def test_settings_are_replaced_only_by_force_and_then_kept(run, home):
    home.mkdir()
    (home / "pbmserv.toml").write_text("not even TOML")
    flags = ("init", "--address", "g@gmail.com")
    assert "--force" in run(home, *flags, stdin=b"pw\n").complaint
    assert "old-pbmserv.toml" in run(home, *flags, "--force", stdin=b"pw\n").out
    assert (home / "old-pbmserv.toml").read_text() == "not even TOML"
    assert load_settings(home).address == "g@gmail.com"


def test_a_person_is_asked_again_and_his_password_is_not_shown(home):
    ours, theirs = pty.openpty()
    dialogue = [
        ("write to: ", "games"),
        ("write to: ", "g@gmail.com"),
        ("[gmail]: ", ""),
        ("file): ", "s3cret"),
    ]
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), theirs)
    with subprocess.Popen([*PBMSERV, "--home", home, "init"], start_new_session=True, **streams) as process:
        screen = ""
        for prompt, answer in [*dialogue, (" tick\r\n", "")]:
            seen = len(screen)
            while not screen[seen:].endswith(prompt):
                screen += os.read(ours, 4096).decode()
            os.write(ours, f"{answer}\n".encode())
    os.close(ours)
    os.close(theirs)
    assert process.returncode == 0 and "must be one mail address" in screen and "s3cret" not in screen
    assert load_settings(home).imap.password == "s3cret"


def test_the_cron_line_works_from_anywhere(run, tmp_path, monkeypatch, imap_account, smtp_sink):
    monkeypatch.chdir(tmp_path)
    servers = ["--imap", f"127.0.0.1:{imap_account.server.port}", "--relay", f"127.0.0.1:{smtp_sink.port}"]
    said = run(
        "ann's 100% club",
        "init",
        "--address",
        ADDRESS,
        *servers,
        "--user",
        imap_account.user,
        stdin=b"secret",
    )
    line = said.out.splitlines()[-1]
    assert line.startswith("* * * * * /") and "%" not in line.replace(r"\%", "")
    imap_account.append(write_mail("ann", "help"))
    no_tls = {"PBMSERV_IMAP__SECURITY": "none", "PBMSERV_RELAY__SECURITY": "none"}
    no_login = {"PBMSERV_RELAY__USER": "", "PBMSERV_RELAY__PASSWORD": ""}

    command = line.removeprefix("* * * * * ").replace(r"\%", "%")
    done = subprocess.run(["/bin/sh", "-c", command], cwd="/", env=no_tls | no_login, capture_output=True)

    assert (done.returncode, done.stdout, done.stderr) == (0, b"", b"")
    assert [mail.recipient for mail in smtp_sink.received] == ["ann@example.org"]
