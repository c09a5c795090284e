"""A year in a club, through faults. Fails if an order, a secret, a turn or a record came to harm.

Needs Dovecot.
"""

import argparse
import logging
import signal
import sys
import tempfile
import time
from collections import Counter
from contextlib import nullcontext
from pathlib import Path

from benchmarks.soak.faults import FAULTS, possible_in
from benchmarks.soak.ledger import KINDS
from benchmarks.soak.plants import PLANTS
from benchmarks.soak.year import OWN_POSTGRES, Year
from pbmserv.cli.home import LOG_FILE, log_to
from pbmserv.cli.log_file import LogFile

_DAYS_TO_FINISH = 150
_REPORT_EVERY_DAYS = 15


def play(year, faults, faults_wanted, names, planted):
    """Counts in `faults` how often each one bit."""
    told = 0
    year.begin()
    while year.day < year.days + _DAYS_TO_FINISH:
        is_fault_due = faults.total() < faults_wanted * min(1, year.day / year.days)
        is_all_done = year.players.are_idle and len(year.audited) == len(year.ledger.boards)
        if is_all_done and year.day >= year.days and year.mails >= year.mails_wanted:
            break
        with planted():
            if is_fault_due:
                (name,) = year.luck.choices(names, [FAULTS[name][0] for name in names])
                logging.getLogger("pbmserv").info("FAULT at %s: %s", year.now, name)
                faults[name] += FAULTS[name][1](year)
                year.tick()
            else:
                year.calm()
        year.audit_finished()
        if year.day >= told + _REPORT_EVERY_DAYS:
            told = year.day
            print(
                f"day {told:.0f}: {year.mails} mails, {faults.total()} faults, {len(year.audited)} games, "
                f"{len(year.ledger.findings)} findings, {time.process_time():.0f} s of CPU",
                flush=True,
            )
    year.close_books()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--mails", type=int, default=100_000, help="in and out together")
    parser.add_argument("--faults", type=int, default=1000)
    parser.add_argument("--days", type=int, default=365, help="games that are running then are played out")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--only", default="", help="the faults whose names hold this word, such as `kill`")
    parser.add_argument("--plant", choices=PLANTS, help="break the server so, and fail unless that is caught")
    parser.add_argument("--home", type=Path, help="a new folder, in which the club and its log are kept")
    parser.add_argument(
        "--database",
        default="",
        metavar="URL",
        help=f"an empty database, or `{OWN_POSTGRES}` for a throw-away one that is also made to crash",
    )
    arguments = parser.parse_args()
    # So that its servers are stopped too.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    planted, expected, needed = PLANTS.get(arguments.plant, (nullcontext, None, None))

    with tempfile.TemporaryDirectory() as scratch:
        home = arguments.home or Path(scratch, "club")
        if home.exists():
            parser.error(f"{home} exists; name a new folder")
        with Year(home, arguments.seed, arguments.mails, arguments.days, arguments.database) as year:
            names = [name for name in possible_in(year) if (needed or arguments.only).lower() in name.lower()]
            if not names:
                parser.error(f"the faults are: {', '.join(possible_in(year))}")
            log_to(LogFile(home / LOG_FILE))
            faults = Counter()
            try:
                play(year, faults, arguments.faults, names, planted)
            finally:
                found = report(year, faults)
    return not found[expected] if expected else bool(found)


def report(year, faults):
    """Returns the findings, counted by kind."""
    landings = {f"{work}: {place}": count for (work, place), count in year.kills.landings.items()}
    for title, counts in (
        (f"{year.mails} mails in {year.day:.0f} days", year.ledger.counts),
        (f"{faults.total()} faults", faults),
        (f"{year.kills.landings.total()} kills, by where they landed", landings),
    ):
        print(title, *(f"{count:8}  {name}" for name, count in sorted(counts.items())), sep="\n")
    found = Counter(kind for kind, _ in year.ledger.findings)
    print("findings:", ", ".join(f"{kind} {found[kind]}" for kind in KINDS))
    return found


if __name__ == "__main__":
    sys.exit(main())
