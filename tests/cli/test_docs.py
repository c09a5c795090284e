"""The operator's pages name all that there is, and what they show is true."""

import re
from pathlib import Path
from typing import get_args

import pytest

from pbmserv.cli.arguments import build_parser
from pbmserv.club.boards.log import Entry
from pbmserv.club.records.record import Record
from pbmserv.notices import Kind
from pbmserv.settings.loading import load_settings
from pbmserv.settings.values import KEYS

DOCS = Path(__file__).parents[2] / "docs"
PAGES = ("operating.md", "deploying.md", "postgresql.md", "interface.md")


def text_of(page):
    return (DOCS / page).read_text(encoding="utf-8")


def test_the_interface_names_every_command_flag_setting_gauge_and_key():
    page = text_of("interface.md")
    [commands] = [action.choices for action in build_parser()._actions if action.dest == "command"]
    flags = {flag for each in commands.values() for flag in each._option_string_actions} - {"-h"}
    gauges = re.findall(r'"(pbmserv_\w+)"', (DOCS.parent / "pbmserv/web/health.py").read_text())
    keys = [key for key in KEYS if f"`{key}`" not in page]
    shared = [key.partition(".")[2] for key in keys if f"imap.{key.partition('.')[2]}" in KEYS]
    wanted = [*(f"| `{name}" for name in commands), *flags]
    wanted += [f"`{name}`" for name in (*gauges, *shared, *Record.__struct_fields__)]
    assert [name for name in wanted if name not in page] == []
    assert len(shared) == len(keys)


def test_the_interface_names_every_route_kind_of_mail_and_entry_of_the_log():
    page = text_of("interface.md")
    source = "".join(path.read_text() for path in DOCS.parent.glob("pbmserv/web/*.py"))
    routes = [
        re.sub(r"\\{\w+\\}", "[A-Z]+", re.escape(each)) for each in re.findall(r'Route\("(.*?)"', source)
    ]
    assert routes and [route for route in routes if not re.search(f"`{route}`", page)] == []
    entries = get_args(Entry)
    names = [*get_args(Kind), *(entry.__struct_config__.tag for entry in entries)]
    names += [key for entry in entries for key in entry.__struct_fields__]
    assert [name for name in names if f"`{name}`" not in page] == []


@pytest.mark.parametrize("page", PAGES)
def test_examples_of_settings_are_accepted(page, tmp_path):
    for example in re.findall(r"```toml\n(.*?)```", text_of(page), re.DOTALL):
        (tmp_path / "pbmserv.toml").write_text(example)
        load_settings(tmp_path)
