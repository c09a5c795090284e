"""How long a player's order takes while 40 readers load pages without pause, against when none does."""

import argparse
import asyncio
import itertools
import json
import multiprocessing
import smtplib
import statistics
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlencode
from urllib.request import Request, urlopen

from benchmarks.club import PBMSERV, add_boards, answer, legal_orders, open_context, verdict
from benchmarks.order_mail import free_port, running, written
from pbmserv.club.accounts import members, signin

TARGET, READERS, BOARDS = 3, 40, 20
PAGES = ("/", "/boards/{}", "/boards/{}/turns/1", "/boards/{}.json", "/boards/{}.png", "/rules/simrisk")


async def read(port, first, loaded):
    incoming, outgoing = await asyncio.open_connection("127.0.0.1", port)
    paths = [page.format(board) for board in range(1, BOARDS + 1) for page in PAGES]
    for path in itertools.islice(itertools.cycle(paths), first, None):
        outgoing.write(f"GET {path} HTTP/1.1\r\nHost: bench\r\nAccept-Encoding: gzip\r\n\r\n".encode())
        head = (await incoming.readuntil(b"\r\n\r\n")).lower()
        assert head.startswith(b"http/1.1 200"), head
        await incoming.readexactly(int(head.partition(b"content-length:")[2].split()[0]))
        loaded.value += 1


def read_for_ever(port, loaded):
    async def crowd():
        await asyncio.gather(*(read(port, 7 * number, loaded) for number in range(READERS)))

    asyncio.run(crowd())


@contextmanager
def readers(port):
    """Gives the count of the pages that they have loaded."""
    loaded = multiprocessing.Value("i", 0, lock=False)
    process = multiprocessing.Process(target=read_for_ever, args=(port, loaded))
    process.start()
    try:
        while loaded.value < BOARDS * len(PAGES) and process.is_alive():
            time.sleep(0.1)
        yield loaded
        assert process.is_alive(), "a page failed"
    finally:
        process.terminate()
        process.join()


class Player:
    def __init__(self, server, report, smtp_port, web_port):
        def sign_in(context):
            (account,) = members.at_address(context, report[0])
            return signin.use_link(context, signin.new_link(context, account.id, report[0], None)).secret

        self._home, self._report, self._smtp_port = server.home, report, smtp_port
        self._orders = legal_orders(server, report)
        self._url = f"http://127.0.0.1:{web_port}/boards/{report[2]}"
        self._cookie = {"Cookie": f"pbmserv={server.transact(sign_in)}"}

    def by_mail(self):
        """From connecting until the receipt is written."""
        mail, before, began = (
            answer(self._report, self._orders),
            len(written(self._home)),
            time.perf_counter(),
        )
        with smtplib.SMTP("127.0.0.1", self._smtp_port, "bench") as smtp:
            smtp.sendmail(*mail)
        while len(written(self._home)) == before:
            time.sleep(0.001)
        return time.perf_counter() - began

    def by_page(self):
        seat = self._ask("seat.json")
        form = {"guard": seat["guard"], "stamp": seat["stamp"], "orders": "\n".join([*self._orders, "WAIT"])}
        began = time.perf_counter()
        assert self._ask("send", urlencode(form).encode())["status"] == "taken"
        return time.perf_counter() - began

    def _ask(self, path, form=None):
        with urlopen(Request(f"{self._url}/{path}", form, self._cookie)) as response:
            return json.load(response)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=3, help="each of 10 orders by mail and 10 by the page")
    rounds = parser.parse_args().rounds
    ways = (Player.by_mail, Player.by_page)
    quiet, crowded, page_rates = {way: [] for way in ways}, {way: [] for way in ways}, []

    def give_orders(timings):
        for _, way in itertools.product(range(10), ways):
            time.sleep(0.2)
            timings[way].append(way(player))

    with tempfile.TemporaryDirectory() as scratch:
        home, smtp_port, web_port = Path(scratch, "home"), free_port(), free_port()
        with open_context(home, smtp_port, web=f"127.0.0.1:{web_port}") as server:
            player = Player(server, add_boards(server, BOARDS, turn=4)[0][0], smtp_port, web_port)
        with running([*PBMSERV, "--home", home, "serve"], smtp_port):
            for _ in range(rounds):
                with readers(web_port) as loaded:
                    before, began = loaded.value, time.perf_counter()
                    give_orders(crowded)
                    page_rates.append((loaded.value - before) / (time.perf_counter() - began))
                # For the pages that were still asked for.
                time.sleep(2)
                give_orders(quiet)
        for name in written(home):
            assert b"X-PBM-Kind: receipt" in (home / "outbox" / "new" / name).read_bytes()
    holds = []
    for way in ways:
        alone, beside = statistics.median(quiet[way]), statistics.median(crowded[way])
        figure = (
            f"{beside * 1000:.0f} ms against {alone * 1000:.0f} ms, ratio {beside / alone:.2f}; "
            f"{statistics.median(page_rates):.0f} pages a second"
        )
        name = f"an order {way.__name__.replace('_', ' ')} beside {READERS} readers"
        holds.append(verdict(name, figure, beside <= TARGET * alone, f"at most {TARGET}"))
    return all(holds)


if __name__ == "__main__":
    sys.exit(not main())
