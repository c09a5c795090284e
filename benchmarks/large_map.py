"""A turn with its six reports on 255 territories, against one on the world, in processor time.

`serve` lays a map out once. Under cron each turn has a new process, which must do so again.
"""

import os
import subprocess
import sys
import tempfile
from email import message_from_bytes
from pathlib import Path
from statistics import mean

from benchmarks.club import PBMSERV, add_boards, open_context, verdict
from pbmserv.club import maps
from pbmserv.club.boards import orders, turns
from pbmserv.club.boards.match import find_match
from pbmserv.engine.dice import Dice
from pbmserv.service.mailer import Mailer
from tests.mapfiles.samples import largest, read

TURNS, SEATS, MOST_TIMES = 12, 6, 6


def turn_cost(server, send, board):
    """Taking a bot's choice of orders from every seat, which closes the turn, and writing the reports."""
    with server.reading() as context:
        match = find_match(context, board, lock=False)
        chosen = {seat.name: match.game.bot(match.view(seat), Dice(seat.name)) for seat in match.people}
        turn = match.board.turn

    def play(context):
        match = find_match(context, board)
        for seat in match.people:
            orders.give(match, seat, orders.script_of(chosen[seat.name]), context.now, mends=False)
        turns.run_now(match, at_deadline=False)
        assert match.board.turn == turn + 1

    began = sum(os.times()[:4])
    server.transact(play)
    send()
    return sum(os.times()[:4]) - began


def measure(server, send):
    """The mean cost of a turn on a new board of each kind. The two take turns."""
    boards = [add_boards(server, 1, SEATS, turn=1, **terms)[0][0][2] for terms in ({}, {"map": "large"})]
    costs = [[turn_cost(server, send, board) for board in boards] for _ in range(TURNS)]
    return [mean(each) for each in zip(*costs, strict=True)]


def main():
    with tempfile.TemporaryDirectory() as scratch:
        home, holds = Path(scratch, "home"), True
        server = open_context(home)
        server.transact(lambda context: maps.add(context, "large", read(largest()).map, None))
        senders = {
            "in one process": Mailer(server).flush,
            "under cron": lambda: subprocess.check_output([*PBMSERV, "--home", home, "tick"]),
        }
        for name, send in senders.items():
            world, large = measure(server, send)
            figure = f"{large:.2f} s against {world:.2f} s, or {large / world:.1f} times"
            holds &= verdict(f"large map, {name}", figure, large <= MOST_TIMES * world, f"{MOST_TIMES} times")
        mails = [path.read_bytes() for path in (home / "outbox" / "new").iterdir()]
    assert len(mails) == 2 * len(senders) * TURNS * SEATS and all(b"image/png" in mail for mail in mails)
    parts = (part for mail in mails for part in message_from_bytes(mail).walk())
    html = max(len(part.get_payload()) for part in parts if part.get_content_subtype() == "html")
    print(f"largest report {max(map(len, mails)) / 1000:.0f} KB, and HTML {html / 1000:.0f} KB")
    return holds


if __name__ == "__main__":
    sys.exit(not main())
