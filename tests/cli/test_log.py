import logging
import re

from pbmserv.cli import log_file
from pbmserv.club.tokens import TOKEN_PATTERN
from tests.harness import write_mail, write_reply


def test_a_mail_can_be_followed_to_its_answers_and_no_secret_is_logged(run, site):
    site.start("ann bot")
    orders = site.bot_orders("ann")
    raw = write_reply(site.latest("ann"), orders, headers={"Message-ID": "<follow-me@example.org>"})
    for mail in (raw, raw, write_mail("ann", "simrisk showas ann ann-s3cret")):
        run(site, "deliver", stdin=mail)

    log = (site.home / "pbmserv.log").read_text()
    taken, repeated = [line for line in log.splitlines() if "<follow-me@example.org>" in line]
    answers = re.findall(r"(report|receipt) (\d+)", taken)
    assert "from ann@example.org: taken" in taken and "duplicate" in repeated and len(answers) == 2
    for kind, number in answers:
        assert log.count(f"outbox {number} ({kind}) to ann@example.org: sent") == 1
    assert not TOKEN_PATTERN.search(log)
    assert not any(secret in log for secret in ("s3cret", "showas", orders.splitlines()[0]))


def test_the_log_stays_small_and_its_writers_follow_it(tmp_path, monkeypatch):
    monkeypatch.setattr(log_file, "LARGEST_LOG", 100)
    writers = [log_file.LogFile(tmp_path / "log") for _ in range(2)]
    for number in range(100):
        writers[number % 2].handle(logging.makeLogRecord({"msg": f"line {number:04}", "created": number + 1}))
    for writer in writers:
        writer.close()

    assert sorted(path.name for path in tmp_path.iterdir()) == ["log", "log.1"]
    lines = ((tmp_path / "log.1").read_text() + (tmp_path / "log").read_text()).splitlines()
    assert lines == [f"line {number:04}" for number in range(88, 100)]
