"""The README and the general pages of docs/: their examples run, and their links lead somewhere."""

import doctest
import re
import shlex
import subprocess
from pathlib import Path

import pytest

import pbmserv
from pbmserv import cli
from pbmserv.commands import parser
from pbmserv.commands.handlers import reference
from pbmserv.games import GAMES

CHECKOUT = Path(__file__).parents[1]
PAGES = [CHECKOUT / "README.md", *sorted(CHECKOUT.glob("docs/*.md"))]


def fenced(page, language=""):
    blocks = re.findall(r"^```(\w*)\n(.*?)^```", (CHECKOUT / page).read_text(), re.MULTILINE | re.DOTALL)
    return [text.strip() for kind, text in blocks if kind == language]


def test_the_command_reference_is_up_to_date():
    assert (CHECKOUT / "docs/commands.md").read_text() == reference.markdown(), "run `make docs`"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_and_commands_exist(page):
    text = page.read_text()
    for target in re.findall(r'(?:\]\(|src=")(?!https?:)([^)"]+)', text):
        file, _, anchor = target.partition("#")
        path = page.parent / file if file else page
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings]
    for line in re.findall(r"^ *pbmserv ([^>|#\n]+)", "\n".join(fenced(page, "sh")), re.MULTILINE):
        assert cli.build_parser().parse_args(shlex.split(line)).command
    for command in re.findall(rf"^(?:{'|'.join(GAMES)}) \w+ .*", "\n".join(fenced(page)), re.MULTILINE):
        assert parser.command_of(parser.parse(command)).head[0] == "GAME"


def test_the_readme_lists_every_page():
    manual = (CHECKOUT / "README.md").read_text().partition("## Manual")[2]
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in manual] == []


def test_the_python_examples_run():
    outcome = doctest.testfile(str(CHECKOUT / "docs/interface.md"), module_relative=False)
    assert outcome.attempted and not outcome.failed


def test_the_public_names_are_these():
    assert pbmserv.__all__ == ["Orders", "PbmservError", "adjudicate", "parse", "suggest", "verify"]


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: pbmserv.parse("", game="chess"), "one of simrisk"),
        (lambda: pbmserv.adjudicate({"phase": "move", "board": {"xyz": ["ann", 1]}}), "xyz"),
        (lambda: pbmserv.verify("{}"), "not a board's record"),
    ],
)
def test_the_public_functions_raise_one_kind_of_error(call, cause):
    with pytest.raises(pbmserv.PbmservError, match=cause):
        call()


def test_the_orders_of_the_readme_are_read():
    assert pbmserv.parse(fenced("README.md", "text")[1]) == (("mid 4 -> egy", "naf 2 -> egy"), (), ())


def test_the_first_game_is_played_as_the_manual_says(make_site):
    headers, changes, orders, press = fenced("docs/playing.md")
    site = make_site(signup="confirm")
    site.reply(site.answer_to(f"From: ann@example.org\nMessage-ID: <1@x>\n{headers}\n\n".encode()), changes)
    for user in ("bob", "cy"):
        site.reply(site.latest(user, "invitation"), "yes")
    assert (site.export()["game"], len(site.export()["seats"])) == ("risk", 4)
    assert pbmserv.parse(orders).read == ("mid 4 -> egy", "naf 2 -> egy")
    site.order("ann", press)
    assert "Leave Africa to me" in site.latest("bob", "press").words


def test_the_first_turn_that_make_run_prints_can_be_played(tmp_path, capsys):
    plan = subprocess.run(
        ["make", "--dry-run", "run", f"RUN_HOME={tmp_path}"],
        cwd=CHECKOUT,
        capture_output=True,
        text=True,
        check=True,
    )
    commands = re.findall(r"^echo '  \S+/pbmserv (.*)'$", plan.stdout, re.MULTILINE)
    assert [cli.main(shlex.split(command)) for command in commands] == [0] * 3
    assert "Turn 2: send your marches" in capsys.readouterr().out


@pytest.mark.parametrize("mark", [">", "\uff1e", "\ufe65", "\ufeff>", "\u200b \u200e>", "\xa0>"])
def test_parse_takes_no_order_from_a_quote_however_its_mark_is_typed(mark):
    assert pbmserv.parse(f"{mark} mid 4 -> egy") == ((), (), ())


def test_parse_reads_as_the_server_does(tmp_path, capsys):
    text = "mid 1\nPRESS blue\negy 2\nENDPRESS\n> naf 3\nPRESS all\nsib 4"
    orders = pbmserv.parse(text)
    assert orders == (("mid 1",), (("PRESS all", "it has no ENDPRESS"),), ("PRESS blue",))
    (tmp_path / "orders.txt").write_text(text)
    assert (cli.main(["parse", str(tmp_path / "orders.txt")]), capsys.readouterr().out) == (1, "mid 1\n")
