"""Clubs of any size for the server's benchmarks, and the mail that their players would send."""

import itertools
import sys
from datetime import UTC, datetime
from email.utils import format_datetime

from sqlalchemy import update

from pbmserv.club.accounts import addresses, members
from pbmserv.club.boards import dealing, turns
from pbmserv.club.boards.match import find_match
from pbmserv.engine.dice import Dice
from pbmserv.games import GAMES, MAIN_GAME
from pbmserv.service.server import Server
from pbmserv.store.tables import OutboxMail

PBMSERV = [sys.executable, "-m", "pbmserv"]
SETTINGS = """
address = "games@example.net"
database = "{database}"
listen = {{ smtp = "127.0.0.1:{port}", web = "{web}" }}
limits = {{ mails_per_hour = 1000000 }}
"""
PLAYERS = 60
_numbers = itertools.count()


def make_home(home, port=0, database="", web="off"):
    home.mkdir()
    (home / "pbmserv.toml").write_text(SETTINGS.format(port=port, database=database, web=web))


def open_context(home, port=0, **settings):
    make_home(home, port, **settings)
    server = Server(home)
    server.transact(_sign_up)
    return server


def _sign_up(context):
    for number in range(PLAYERS):
        account = members.create(context, f"player{number}", "", "")
        addresses.confirm(account, addresses.add(context, account, f"player{number}@example.org"))


def add_boards(server, count, seats=6, turn=2, **terms):
    """Boards at `turn`, with their reports counted as sent. Returns each one's last reports."""
    reports = []

    def add(context, numbers):
        players = [members.find(context, f"player{number}") for number in range(PLAYERS)]
        for number in numbers:
            match = dealing.new_match(context, GAMES[MAIN_GAME], seats, terms)
            dealing.add_seats(match, [players[(number * seats + seat) % PLAYERS] for seat in range(seats)])
            dealing.deal(match)
            while match.board.turn < turn:
                turns.run_now(match, at_deadline=False)
            reports.append(
                [(mail.recipient, mail.message_id, mail.board_id) for mail in context.queued[-seats:]]
            )
        count_as_sent(context)

    for start in range(0, count, 50):
        server.transact(lambda context, start=start: add(context, range(start, min(count, start + 50))))
    return reports


def count_as_sent(context):
    waiting = update(OutboxMail).where(OutboxMail.status == "queued")
    context.session.flush()
    context.session.execute(waiting.values(status="sent", finished_at=context.now, dispatch=""))
    # Or they would be queued again as the transaction ends, to put each player's reports in order.
    context.queued.clear()


def legal_orders(server, report):
    address, _, board = report
    with server.reading() as context:
        match = find_match(context, board, lock=False)
        seat = next(seat for seat in match.board.seats if address.startswith(f"{seat.name}@"))
        orders = match.game.bot(match.view(seat), Dice(address))
        return [match.game.notation.spell(order, {}) for order in orders]


def answer(report, orders):
    """The sender, the recipient and the bytes of an answer that keeps the turn open."""
    address, message_id, board = report
    to = f"games+{message_id[1:].partition('@')[0]}@example.net"
    lines = [
        f"From: {address}",
        f"To: {to}",
        f"Subject: Re: [simrisk {board}] Turn 2",
        f"Date: {format_datetime(datetime.now(UTC))}",
        f"Message-ID: <bench{next(_numbers)}@example.org>",
        f"In-Reply-To: {message_id}",
        "Content-Type: text/plain; charset=utf-8",
        "",
        *orders,
        "WAIT",
        "",
    ]
    return address, to, "\r\n".join(lines).encode()


def verdict(name, figure, holds, target):
    print(f"{name}: {figure} (target: {target}) {'holds' if holds else 'MISSED'}", flush=True)
    return holds
