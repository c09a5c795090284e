"""Order mails a second over SMTP, answered by token and with the receipt written, against the floor."""

import os
import smtplib
import socket
import statistics
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from itertools import cycle, starmap
from pathlib import Path

from benchmarks.club import PBMSERV, add_boards, answer, legal_orders, open_context, verdict

TARGET = 0.65
BOARDS, ROUNDS, MAILS_A_ROUND = 100, 5, 300


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def wait_for(condition, seconds=120):
    end = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > end:
            raise TimeoutError(condition)
        time.sleep(0.005)


@contextmanager
def running(command, port):
    def is_listening():
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        try:
            wait_for(is_listening)
            yield process
        finally:
            process.terminate()


def written(home):
    folder = home / "outbox" / "new"
    return os.listdir(folder) if folder.exists() else []  # noqa: PTH208


def cpu_seconds(process):
    user, system = Path(f"/proc/{process.pid}/stat").read_text().rpartition(")")[2].split()[11:13]
    return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")


def rate(home, port, mails, clients):
    def send(share):
        with smtplib.SMTP("127.0.0.1", port, "bench") as smtp:
            for mail in share:
                smtp.sendmail(*mail)

    expected, began = len(written(home)) + len(mails), time.perf_counter()
    with ThreadPoolExecutor(clients) as pool:
        list(pool.map(send, [mails[index::clients] for index in range(clients)]))
    wait_for(lambda: len(written(home)) >= expected)
    return len(mails) / (time.perf_counter() - began)


def main():
    with tempfile.TemporaryDirectory() as scratch:
        ours, floor, our_port, floor_port = Path(scratch, "ours"), Path(scratch), free_port(), free_port()
        with open_context(ours, our_port) as server:
            reports = [report for board in add_boards(server, BOARDS) for report in board]
            plans = [(report, legal_orders(server, report)) for report in reports]
        # A seat's mails drop an order and bring it back in turn: a mere repeat would leave less to write.
        answers = starmap(answer, cycle([*plans, *((report, orders[1:]) for report, orders in plans)]))
        holds = []
        with (
            running([*PBMSERV, "--home", ours, "serve"], our_port),
            running([sys.executable, "-m", "benchmarks.floor", floor, str(floor_port)], floor_port),
        ):
            for clients in (1, 4):
                rounds = []
                for _ in range(ROUNDS):
                    mails = [next(answers) for _ in range(MAILS_A_ROUND)]
                    rounds.append(
                        (rate(ours, our_port, mails, clients), rate(floor, floor_port, mails, clients))
                    )
                ratio = statistics.median(our / least for our, least in rounds)
                our, least = (statistics.median(rates) for rates in zip(*rounds, strict=True))
                figure = f"{our:.0f} a second against the floor's {least:.0f}, ratio {ratio:.2f}"
                holds.append(
                    verdict(f"order mail, {clients} at a time", figure, ratio >= TARGET, f"at least {TARGET}")
                )
        for name in written(ours):
            assert b"X-PBM-Kind: receipt" in (ours / "outbox" / "new" / name).read_bytes()
    return all(holds)


if __name__ == "__main__":
    sys.exit(not main())
