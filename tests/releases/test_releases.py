"""What each release stored must open, whole, and play on."""

import gzip
import json
from datetime import timedelta
from pathlib import Path

import pytest

import pbmserv
from pbmserv import cli
from pbmserv.mail.incoming.reading import read_mail
from pbmserv.service import held
from pbmserv.service.intake import Arrival, receive
from tests.harness import START, Sent, write_mail

RELEASES = sorted(path.parent for path in Path(__file__).parent.glob("*/club.backup"))
each_release = pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.name)


def records(release):
    return [gzip.decompress(path.read_bytes()).decode() for path in sorted(release.glob("board-*.json.gz"))]


def assert_holds(now, then):
    """A later release may add keys, at any depth, and must keep the rest."""
    if isinstance(then, dict):
        for key, value in then.items():
            assert_holds(now[key], value)
    elif isinstance(then, list):
        for new, old in zip(now, then, strict=True):
            assert_holds(new, old)
    else:
        assert now == then


def from_database(release, home):
    home.mkdir()
    (home / "pbmserv.db").write_bytes(gzip.decompress((release / "pbmserv.db.gz").read_bytes()))


def from_backup(release, home):
    assert cli.main(["--home", str(home), "restore", str(release / "club.backup")]) == 0


def test_the_first_release_is_among_them():
    assert "1.0.0" in [release.name for release in RELEASES]


@each_release
@pytest.mark.parametrize("opened", [from_database, from_backup])
def test_its_club_opens_and_plays_on(make_site, tmp_path, release, opened):
    opened(release, tmp_path / "home")
    site = make_site(tmp_path / "home")
    for number, record in enumerate(records(release), 1):
        assert_holds(site.export(number), json.loads(record))

    held.retry(site.server, 1)
    assert sorted(mail.kind for mail in site.collect()) == ["error", "info", "info", "receipt"]
    assert "ann: rating" in site.news[-1].words

    turn = site.export()["turn"]
    assert site.reply(Sent((release / "report.eml").read_bytes()), "PASS").kind == "receipt"
    assert site.export()["turn"] == turn + 1
    assert "2027-07-01" in site.command("bob", "set USER PASS").words
    turns = [site.export(number)["turn"] for number in (2, 3)]
    site.tick(days=4)
    assert [site.export(number)["turn"] for number in (2, 3)] == [turn + 1 for turn in turns]


@each_release
def test_its_records_verify_and_import(make_site, tmp_path, release):
    site = make_site()
    for number, record in enumerate(records(release), 1):
        pbmserv.verify(record)
        (tmp_path / "record.json").write_text(record, encoding="utf-8")
        assert cli.main(["--home", str(site.home), "import", str(tmp_path / "record.json")]) == 0
        assert site.export(number)["board"] == json.loads(record)["board"]


def test_a_folder_that_offers_the_first_releases_mail_again_needs_no_key_to_match(make_site, tmp_path):
    from_database(Path(__file__).parent / "1.0.0", tmp_path / "home")
    site = make_site(tmp_path / "home")

    def fate(days, is_backlog):
        raw = write_mail("cat", "help", date=START + timedelta(days=days))
        return receive(site.server, Arrival(read_mail(raw), raw, is_backlog=is_backlog)).fate

    site.now += timedelta(days=60)
    assert [fate(-1, True), fate(60, True), fate(-1, False)] == ["too old", "taken", "taken"]
