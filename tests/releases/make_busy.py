"""Makes all of a release's fixtures: `python -m tests.releases.make_busy VERSION`.

Beside the club of `make` comes one with a player's map, fog, teams, a plan, a season, the ladder
and an open invitation.
"""

import gzip
import json
import sys
import tempfile
from pathlib import Path

from pbmserv import cli
from tests.commands.test_maps import add
from tests.harness import Site
from tests.invitations.friends import Friends
from tests.mapfiles.samples import DOMINATION, grey_picture
from tests.releases import make
from tests.seasons.league import League

BOARDS = 5


def play(site):
    league = League(site)
    league.start("dan eve fay", "--rounds=2 --seats=3 -map=quick")
    league.draw()
    site.signup("ann", "bob", "cy")
    add(site, {"vale.map": DOMINATION, "vale_map.gif": grey_picture()})
    site.start("ann bob", "-map=vale --shuffle")
    site.start("ann bot bob cy", "-fog -teams=2 -navies -even", "risk")
    for _ in range(8):
        user = next(user for user in ("ann", "bob", "cy") if site.bot_orders(user, 4))
        site.order(user, site.bot_orders(user, 4), 4)
    site.order("ann", "PASS\nNext turn:\nPASS", 3)
    site.order("ann", "PRESS bob\nPeace?\nENDPRESS", 3)
    site.command("cy", "risk resign 4 USER PASS")
    for user in ("ann", "bob"):
        site.command(user, "simrisk ladder USER PASS 1")
    site.tick(minutes=1)
    Friends(site).invite("gus")


def main(version):
    # Its last board is there to leave ratings, for which two turns are too few.
    make.BOARDS[-1] = ("simrisk", "-turns=5", 10)
    make.main(version)
    folder = Path(__file__).parent / version
    with tempfile.TemporaryDirectory() as scratch:
        site = Site(Path(scratch, "home"))
        play(site)
        kept = {
            "records": [site.export(number) for number in range(1, BOARDS + 1)],
            "table": League(site).table(),
            "invitation": site.latest("gus", "invitation").raw.decode(),
            "report": site.latest("bob", board=3).raw.decode(),
        }
        (folder / "busy.json.gz").write_bytes(gzip.compress(json.dumps(kept, separators=(",", ":")).encode()))
        assert cli.main(["--home", str(site.home), "backup", str(folder / "busy.backup")]) == 0


if __name__ == "__main__":
    main(sys.argv[1])
