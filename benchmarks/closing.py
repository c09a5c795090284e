"""Six-player boards closed and reported a second under `serve`, against release 1.0.0 from git history.

Each release deals its own boards, with its own `benchmarks` package, and they take turns on copies of them.
The clock runs from the first report to the last, so that neither is charged for starting up.
"""

import argparse
import compileall
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import NamedTuple

from benchmarks.club import add_boards, open_context, verdict
from benchmarks.deadline_flood import give_orders
from benchmarks.order_mail import cpu_seconds, written

FIRST_RELEASE = "f0de10c"
TARGET, TARGET_IN_FOG = 3, 1
SEATS = 6
CHECKOUT = Path(__file__).parents[1]
# What `deal` does, in the words of 1.0.0.
DEAL_IN_FIRST_RELEASE = """
import sys
from pathlib import Path
from benchmarks import club, deadline_flood
with club.open_club(Path(sys.argv[1])) as server:
    deadline_flood.BOARDS = int(sys.argv[2])
    club.add_boards(server, deadline_flood.BOARDS, deadline=3600)
    server.transact(deadline_flood.give_orders)
"""


class Rate(NamedTuple):
    """Boards a second, by the wall clock and by the server's processor time."""

    wall: float
    cpu: float


def install_first_release(scratch):
    """A folder from which `python -m` finds 1.0.0 and its benchmarks. It uses today's libraries."""
    source, site = scratch / "source", scratch / "site"
    source.mkdir()
    archive = subprocess.check_output(["git", "archive", FIRST_RELEASE], cwd=CHECKOUT)
    subprocess.run(["tar", "-x", "-C", source], input=archive, check=True)
    only_itself = ["--no-deps", "--no-build-isolation", "--no-index", "--target", site]
    subprocess.run([sys.executable, "-m", "pip", "install", "--quiet", *only_itself, source], check=True)
    shutil.copytree(source / "benchmarks", site / "benchmarks")
    found = subprocess.check_output(
        [sys.executable, "-c", "import pbmserv; print(pbmserv.__file__)"], cwd=site
    )
    assert Path(os.fsdecode(found)).is_relative_to(site.resolve()), found
    return site


def deal(home, boards, **terms):
    with open_context(home) as server:
        add_boards(server, boards, deadline=3600, **terms)
        server.transact(lambda context: give_orders(context, boards))
    return home


def rate(release, dealt, boards, pictures_a_board):
    home = shutil.copytree(dealt, dealt.with_name("home"))
    now = (datetime.now(UTC) + timedelta(hours=2)).isoformat()
    serve = [sys.executable, "-m", "pbmserv", "--home", home, "--now", now, "serve"]
    with subprocess.Popen(serve, cwd=release, stdout=subprocess.DEVNULL) as process:

        def when_written(mails):
            while (count := len(written(home))) < mails:
                assert process.poll() is None, "the server has stopped"
                time.sleep(0.02)
            return count / SEATS, time.perf_counter(), cpu_seconds(process)

        try:
            first, last = when_written(1), when_written(SEATS * boards)
        finally:
            process.terminate()
    mails = [path.read_bytes() for path in home.glob("outbox/new/*")]
    pictures = {mail.partition(b'filename="map.png"')[2].partition(b"\n--")[0] for mail in mails}
    assert len(mails) == SEATS * boards and all(b"X-PBM-Kind: report" in mail for mail in mails)
    assert all(pictures) and len(pictures) == pictures_a_board * boards
    shutil.rmtree(home)
    done, wall, cpu = (end - start for start, end in zip(first, last, strict=True))
    return Rate(done / wall, done / cpu)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--boards", type=int, default=100)
    parser.add_argument("--rounds", type=int, default=3)
    arguments = parser.parse_args()
    compileall.compile_dir(CHECKOUT / "pbmserv", quiet=1)
    with tempfile.TemporaryDirectory() as folder:
        scratch, boards = Path(folder), arguments.boards
        site = install_first_release(scratch)
        dealing = [sys.executable, "-c", DEAL_IN_FIRST_RELEASE, scratch / "first", str(boards)]
        subprocess.run(dealing, cwd=site, check=True)
        runs = [
            (site, scratch / "first", boards, 1),
            (CHECKOUT, deal(scratch / "clear", boards), boards, 1),
            (CHECKOUT, deal(scratch / "fog", boards, fog="full"), boards, SEATS),
        ]
        first, clear, in_fog = zip(
            *([rate(*run) for run in runs] for _ in range(arguments.rounds)), strict=True
        )
    return all(
        [compare("closing", clear, first, TARGET), compare("closing in fog", in_fog, first, TARGET_IN_FOG)]
    )


def compare(name, ours, firsts, target):
    pairs = list(zip(ours, firsts, strict=True))
    wall = statistics.median(our.wall / first.wall for our, first in pairs)
    cpu = statistics.median(our.cpu / first.cpu for our, first in pairs)
    our, first = (statistics.median(each.wall for each in rates) for rates in (ours, firsts))
    figure = (
        f"{our:.1f} boards a second against 1.0.0's {first:.1f}, ratio {wall:.2f} ({cpu:.2f} by CPU time)"
    )
    return verdict(name, figure, wall >= target, f"at least {target}")


if __name__ == "__main__":
    sys.exit(not main())
