"""1,000 six-player boards fall due at once under `serve`, while a player goes on mailing."""

import argparse
import smtplib
import statistics
import sys
import tempfile
import time
from datetime import timedelta
from pathlib import Path

from sqlalchemy import func, select

from benchmarks.club import PBMSERV, add_boards, answer, count_as_sent, legal_orders, open_context, verdict
from benchmarks.order_mail import free_port, running, wait_for, written
from pbmserv.club.boards import orders
from pbmserv.club.boards.match import find_match
from pbmserv.engine.dice import Dice
from pbmserv.engine.orders import Wait
from pbmserv.prose.durations import DAY, HOUR
from pbmserv.service.server import real_time
from pbmserv.store.tables import OutboxMail

BOARDS, MOST_MEGABYTES = 1000, 200


def give_orders(context, boards):
    """So that every report has marches and battles to tell and to draw."""
    for number in range(1, boards + 1):
        match = find_match(context, number)
        for seat in match.people:
            marches = match.game.bot(match.view(seat), Dice(seat.name))
            orders.give(match, seat, orders.script_of([*marches, Wait()]), context.now, mends=False)
    count_as_sent(context)


def count(server, *conditions):
    with server.reading() as context:
        return context.session.scalar(select(func.count()).select_from(OutboxMail).where(*conditions))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--boards", type=int, default=BOARDS)
    boards = parser.parse_args().boards
    with tempfile.TemporaryDirectory() as scratch:
        home, port = Path(scratch, "home"), free_port()
        server = open_context(home, port)
        add_boards(server, boards, deadline=HOUR)
        server.transact(lambda context: give_orders(context, boards))
        other = add_boards(server, 1, deadline=300 * DAY)[0][0]
        marches, waits = legal_orders(server, other), []
        now = (real_time() + timedelta(hours=2)).isoformat()
        with running([*PBMSERV, "--home", home, "--now", now, "serve"], port) as process:
            began = time.perf_counter()
            while len(written(home)) - len(waits) < 6 * boards:
                asked = time.perf_counter()
                with smtplib.SMTP("127.0.0.1", port, "bench") as smtp:
                    smtp.sendmail(*answer(other, marches))
                receipt = (OutboxMail.status == "queued", OutboxMail.kind == "receipt")
                wait_for(lambda receipt=receipt: time.sleep(0.05) or not count(server, *receipt))
                waits.append(time.perf_counter() - asked)
                time.sleep(1)
            seconds = time.perf_counter() - began
            status = Path(f"/proc/{process.pid}/status").read_text()
        megabytes = int(status.split("VmHWM:")[1].split()[0]) * 1024 / 1e6
        mails = [(home / "outbox" / "new" / name).read_bytes() for name in written(home)]
    reports = [mail for mail in mails if b"X-PBM-Kind: report" in mail]
    assert len(reports) == 6 * boards and all(b"image/png" in report for report in reports)
    figure = (
        f"{len(reports)} reports with maps in {seconds:.0f} s, {boards / seconds:.1f} boards a second; "
        f"peak {megabytes:.0f} MB; largest report {max(map(len, reports)) / 1024:.0f} KiB; {len(waits)} new "
        f"mails answered in {statistics.median(waits):.1f} s (median), {max(waits):.1f} s at worst"
    )
    return verdict("deadline flood", figure, megabytes < MOST_MEGABYTES, f"under {MOST_MEGABYTES} MB")


if __name__ == "__main__":
    sys.exit(not main())
