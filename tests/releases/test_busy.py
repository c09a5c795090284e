"""Maps, fog, teams, plans, seasons and invitations that a release stored must play on."""

import gzip
import json
from pathlib import Path

import pytest

import pbmserv
from pbmserv import cli
from tests.harness import Sent
from tests.invitations.friends import Friends
from tests.releases.test_releases import assert_holds
from tests.seasons.league import League

BACKUPS = sorted(Path(__file__).parent.glob("*/busy.backup"))


@pytest.mark.parametrize("backup", BACKUPS, ids=lambda path: path.parent.name)
def test_its_busy_club_opens_and_plays_on(make_site, tmp_path, backup):
    kept = json.loads(gzip.decompress(backup.with_name("busy.json.gz").read_bytes()))
    assert cli.main(["--home", str(tmp_path / "home"), "restore", str(backup)]) == 0
    site = make_site(tmp_path / "home")
    site.tick(minutes=2)
    for number, record in enumerate(kept["records"], 1):
        assert_holds(site.export(number), record)
        pbmserv.verify(json.dumps(record))
    assert_holds(json.loads(json.dumps(League(site).table())), kept["table"])

    site.reply(Sent(kept["report"].encode()), "PASS")
    site.order("bob", "PASS", 3)
    assert site.export(3)["turn"] == 3
    site.reply(Sent(kept["invitation"].encode()), "yes")
    assert sorted(Friends(site).seats(len(kept["records"]) + 1)) == ["ann", "gus"]
