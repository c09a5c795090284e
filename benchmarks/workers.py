"""Two `serve` processes against one, on PostgreSQL, when many six-player boards fall due at once."""

import argparse
import os
import statistics
import sys
import tempfile
import time
from contextlib import ExitStack
from datetime import timedelta
from pathlib import Path

from sqlalchemy import update

from benchmarks.club import PBMSERV, add_boards, make_home, open_context, verdict
from benchmarks.deadline_flood import give_orders
from benchmarks.order_mail import cpu_seconds, free_port, running, wait_for, written
from pbmserv.prose.durations import DAY
from pbmserv.service.server import real_time
from pbmserv.store.tables import Board
from tests.servers.postgres import Postgres

TARGET = 1.5


def busy_seconds():
    """The processor time that the whole machine has spent."""
    user, nice, system, _, _, *interrupts = map(int, Path("/proc/stat").read_text().split()[1:8])
    return (user + nice + system + sum(interrupts)) / os.sysconf("SC_CLK_TCK")


def flood(folder, database, workers, boards):
    """Returns boards a second; and for each board, the seconds of processor in the workers and elsewhere."""
    folder.mkdir()
    homes = [folder / f"worker{number}" for number in range(workers)]

    def fall_due(context):
        past = real_time() - timedelta(minutes=1)
        context.session.execute(update(Board).values(deadline=past, wake_at=past, remind_at=None))

    def reports():
        return sum(len(written(home)) for home in homes)

    with ExitStack() as stack:
        server = stack.enter_context(open_context(folder / "filler", database=database))
        add_boards(server, boards, deadline=DAY)
        server.transact(lambda context: give_orders(context, boards))
        processes = []
        for home in homes:
            make_home(home, port := free_port(), database)
            processes.append(stack.enter_context(running([*PBMSERV, "--home", home, "serve"], port)))
        server.transact(fall_due)

        def readings():
            return reports(), time.perf_counter(), sum(map(cpu_seconds, processes)), busy_seconds()

        # Each has then found the boards due, and has loaded what it draws with.
        wait_for(lambda: time.sleep(0.05) or all(map(written, homes)))
        first = readings()
        wait_for(lambda: time.sleep(0.05) or reports() >= 6 * boards, seconds=600)
        sent, seconds, own, in_all = (end - start for start, end in zip(first, readings(), strict=True))
    mails = [(home / "outbox" / "new" / name).read_bytes() for home in homes for name in written(home)]
    assert len(mails) == 6 * boards and all(b"image/png" in mail for mail in mails)
    return sent / 6 / seconds, own / (sent / 6), (in_all - own) / (sent / 6)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--boards", type=int, default=200)
    parser.add_argument("--rounds", type=int, default=2)
    arguments = parser.parse_args()
    runs = {1: [], 2: []}
    with tempfile.TemporaryDirectory() as scratch, Postgres(durable=True) as postgres:
        for number in range(arguments.rounds):
            for workers, figures in runs.items():
                folder = Path(scratch, f"{number}-{workers}")
                figures.append(flood(folder, postgres.fresh_url(), workers, arguments.boards))
    rates = []
    for workers, figures in runs.items():
        rate, own, rest = map(statistics.median, zip(*figures, strict=True))
        rates.append(rate)
        print(
            f"  with {workers}: {rate:.1f} boards a second, "
            f"each for {own * 1000:.0f} ms of processor in a worker and {rest * 1000:.0f} ms elsewhere; "
            f"{rate * (own + rest):.2f} of {os.cpu_count()} cores busy"
        )
    ratio = rates[1] / rates[0]
    return verdict("two workers against one", f"ratio {ratio:.2f}", ratio >= TARGET, f"at least {TARGET}")


if __name__ == "__main__":
    sys.exit(not main())
