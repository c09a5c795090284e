"""`deliver`, as an aliases pipe or procmail starts it."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from pbmserv.bundled import bundled
from pbmserv.errors import TryAgainError
from pbmserv.service import intake
from tests.harness import ADDRESS, write_mail
from tests.service.live import assert_one_line, kinds
from tests.service.nursery import RAISES

AS_MODULE, AS_SCRIPT = [sys.executable, "-m", "pbmserv"], [Path(sys.executable).with_name("pbmserv")]
# As `sitecustomize`, this gives one module the text that an upgrade might have left of it.
HALF_INSTALLED = """
import sys
from importlib.machinery import ModuleSpec

class Finder:
    def find_spec(self, name, path, target=None):
        return ModuleSpec(name, self) if name == {module!r} else None
    def create_module(self, spec):
        return None
    def exec_module(self, module):
        exec(compile({text!r}, module.__name__ + ".py", "exec"), vars(module))

sys.meta_path.insert(0, Finder())
"""
MISSING = "raise ModuleNotFoundError(name=__name__)"


def test_the_program_itself_takes_a_mail_from_a_pipe_into_a_new_home(tmp_path):
    raw = b"From ann@example.org Mon Jan  4 09:00:00 2027\n" + write_mail("ann", "help")
    command = [sys.executable, "-m", "pbmserv", "--home", tmp_path / "new", "deliver"]
    done = subprocess.run(command, input=raw, capture_output=True)
    assert (done.returncode, done.stdout, done.stderr) == (0, b"", b"")
    (answer,) = (tmp_path / "new" / "outbox" / "new").iterdir()
    assert "To: ann@example.org" in answer.read_text()


def test_plain_orders_load_no_english_reader_bot_or_invitations(site):
    site.start()
    raw = write_mail(
        "ann", "Re: turn", f"{site.bot_orders('ann')}\nWAIT", site.latest("ann")["Reply-To"], site.now
    )
    program = "import sys; from pbmserv.__main__ import main; main(); print(*sys.modules)"
    command = [sys.executable, "-c", program, "--home", site.home, "--now", site.now.isoformat(), "deliver"]
    done = subprocess.run(
        command, input=raw, capture_output=True, env=os.environ | {"PBMSERV_ADDRESS": ADDRESS}
    )
    assert [mail.kind for mail in site.collect()] == ["receipt"], done.stderr
    unused = (b".english.reader", b"bot", b".responders", b".ticker", b".forms")
    assert [name for name in done.stdout.split() if name.endswith(unused)] == []


def test_a_token_in_the_envelope_alone_serves(live):
    order = write_mail("ann", "my move", live.bot_orders("ann"), to=ADDRESS)
    assert live.run("deliver", order, environ={"RECIPIENT": live.latest("ann")["Reply-To"]}).status == 0
    assert kinds(live.news) == [("ann", "receipt")]


@pytest.mark.parametrize(
    ("raw", "environ"),
    [
        (b"", {}),
        (bytes(range(256)) * 9, {}),
        (b"From MAILER-DAEMON Mon Jan  4 09:00:00 2027\n" + write_mail("ann", "help"), {}),
        (write_mail("ann", "help"), {"SENDER": ""}),
    ],
    ids=["empty", "binary", "mbox line of a bounce", "null sender"],
)
def test_what_no_person_wrote_is_dealt_with_in_silence(make_live, raw, environ):
    site = make_live()
    done = site.run("deliver", raw, environ=environ)
    assert (done.status, done.err, site.news) == (0, "", [])


@pytest.mark.parametrize(
    ("trouble", "words"),
    [
        ({"environ": {"PBMSERV_SIGNUP": "perhaps"}}, "signup"),
        ({"environ": {"PBMSERV_DATABASE": "sqlite:///no/such/folder/x.db"}}, "database"),
        ({"patches": {"pbmserv.service.server.Server.transact": RAISES}}, "RuntimeError"),
    ],
    ids=["setting", "database", "unforeseen"],
)
def test_a_mail_that_was_not_stored_must_come_again(live, trouble, words):
    order = live.write_order("ann")
    failed = live.run("deliver", order, **trouble)
    assert_one_line(failed, 75, words)
    assert "s3cret" not in failed.err
    assert live.run("deliver", order).status == 0
    assert kinds(live.answers(order)) == [("ann", "receipt")]


def test_a_stored_mail_is_dealt_with_although_its_answer_cannot_leave(live):
    order = live.write_order("ann")
    done = live.run("deliver", order, patches={"pbmserv.service.mailer.Mailer.flush": RAISES})
    assert_one_line(done, 0, "RuntimeError")
    assert kinds(live.cron()) == [("ann", "receipt")]


@pytest.mark.parametrize(
    ("program", "module", "text"),
    [
        (AS_SCRIPT, "pbmserv.cli", MISSING),
        (AS_SCRIPT, "pbmserv.errors", ""),
        (AS_MODULE, "pbmserv.games", "def half("),
        (AS_MODULE, "sqlalchemy", MISSING),
        # These load only once the mail is in hand.
        (AS_MODULE, "pbmserv.games.simrisk.rules", MISSING),
        (AS_MODULE, "pbmserv.games.simrisk", "GAME = of_the_next_release"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_mail_that_meets_an_upgrade_must_come_again(site, tmp_path, program, module, text):
    site.start()
    order = write_mail("ann", "Re: turn 1", site.bot_orders("ann"), to=site.latest("ann")["Reply-To"])
    (tmp_path / "sitecustomize.py").write_text(HALF_INSTALLED.format(module=module, text=text))
    environ = os.environ | {"PYTHONPATH": str(tmp_path), "PBMSERV_ADDRESS": ADDRESS}
    command = [*program, "--home", site.home, "--now", site.now.isoformat(), "deliver"]
    done = subprocess.run(command, input=order, capture_output=True, env=environ)
    assert (done.returncode, done.stderr.count(b"\n")) == (75, 1)
    assert b"install pbmserv again" in done.stderr
    assert kinds(site.deliver(order)) == [("ann", "receipt")]


def test_a_file_of_the_package_that_is_missing_holds_no_mail(site, monkeypatch):
    monkeypatch.setattr(intake, "respond", lambda *_: (bundled("grammar") / "gone.lark").read_text())
    with pytest.raises(TryAgainError, match=r"cannot load .*gone\.lark"):
        site.mail("ann", "list")


@pytest.mark.parametrize(("words", "status"), [("deliver -x", 75), ("deliver --help", 0), ("tick -x", 2)])
def test_a_wrong_flag_bounces_no_mail(words, status):
    assert subprocess.run([*AS_SCRIPT, *words.split()], capture_output=True).returncode == status
