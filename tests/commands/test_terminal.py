"""`pbmserv parse` and `pbmserv send`."""

import json
import re
import shlex
from pathlib import Path

import pytest

from pbmserv.cli import main

CASES = Path(__file__).parents[1] / "cases" / "mail"
EXPECTED = json.loads((CASES / "expected.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize("name", EXPECTED)
def test_parse_reads_each_sample_mail(name, capsys):
    status = main(["parse", "--mail", str(CASES / name)])
    assert (capsys.readouterr().out.splitlines(), status) == (
        EXPECTED[name]["orders"],
        EXPECTED[name]["exit"],
    )


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_parse_reads_a_file_however_it_was_saved(tmp_path, capsys, encoding, newline):
    lines = ["Hello", "Middle East 4 → Egypt", "PRESS bob", "naf 9", "ENDPRESS", "naf 2 -> egt"]
    (tmp_path / "orders.txt").write_bytes(newline.join(lines).encode(encoding))
    assert main(["parse", str(tmp_path / "orders.txt")]) == 1
    out, err = capsys.readouterr()
    assert out == "mid 4 -> egy\n"
    remarks = [line.split(": ")[:2] for line in err.splitlines()]
    assert remarks == [["line 1", "ignored"], ["line 3", "not an order"], ["line 6", "refused"]]


def test_the_steps_that_make_run_prints_play_a_first_turn(tmp_path, capsys):
    for step in re.findall(r"\$\(SEND\) (.*)'", (Path(__file__).parents[2] / "Makefile").read_text()):
        assert main(["--home", str(tmp_path), "send", "--from", "ann@example.org", *shlex.split(step)]) == 0
    assert "Turn 2:" in capsys.readouterr().out


def test_a_first_turn_is_played_from_the_terminal(tmp_path, capsys):
    def send(*words):
        assert main(["--home", str(tmp_path), "send", "--from", "ann@example.org", *words]) == 0
        return capsys.readouterr().out

    assert "YES" in send("signup ann secret")
    assert "Welcome, ann" in send("--reply", "yes")
    send("set ann secret format text")
    assert "Turn 1: place" in send("simrisk challenge ann bot")
    assert "Turn 2:" in send("--reply", "PASS")
    assert "Turn 3:" in send("--reply", "PASS")


@pytest.mark.parametrize(
    ("words", "mend"),
    [
        (["--from", "ann", "help"], "mail address"),
        (["--from", "a@b.org"], "SUBJECT"),
        (["--from", "a@b.org", "--reply", "yes"], "awaits"),
    ],
)
def test_send_names_what_is_missing(tmp_path, capsys, words, mend):
    assert main(["--home", str(tmp_path), "send", *words]) != 0
    assert mend in capsys.readouterr().err
