"""What a mail and an idle tick cost in a large club and in a long game, against a small and a short one."""

import argparse
import statistics
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

from sqlalchemy import func, select

from benchmarks import copies
from benchmarks.club import add_boards, answer, count_as_sent, legal_orders, open_context, verdict
from pbmserv.club.accounts import members
from pbmserv.club.boards import endings, turns
from pbmserv.club.boards.announcements import send_reports
from pbmserv.club.boards.match import find_match
from pbmserv.club.invitations import offers
from pbmserv.club.seasons import finding, ladder, rounds
from pbmserv.games import MAIN_GAME
from pbmserv.mail.incoming.reading import read_mail
from pbmserv.service import ticker
from pbmserv.service.intake import Arrival, receive
from pbmserv.service.mailer import Mailer
from pbmserv.store.tables import Board
from tests.harness import write_mail
from tests.servers.postgres import Postgres

TARGET, SAMPLES, SMALL = 1.3, 200, 100
# A movement turn, like turn 2, and the first such from 500 on.
LATE_TURN = 502


class Subject:
    def __init__(self, server, reports):
        self.server, self.mailer = server, Mailer(server)
        self.answers = [(report, legal_orders(server, report)[:3]) for report in reports]

    def order(self, number):
        raw = answer(*self.answers[number % len(self.answers)])[2]
        assert self._take(raw) == ["receipt"]

    def talk(self, number):
        """Friends talk with the server in Cc, so it looks for their offer by its subject."""
        headers = {"Cc": "player2@example.org", "In-Reply-To": "<unknown@example.org>"}
        raw = write_mail("player1", "Re: Risk, anyone?", f"How was the trip, day {number}?", headers=headers)
        assert self._take(raw) == []

    def tick(self, _):
        self.mailer.flush()
        assert not [*ticker.run_bots(self.server), *ticker.run_due(self.server)]

    def _take(self, raw):
        outcome = receive(self.server, Arrival(read_mail(raw), raw))
        assert outcome.fate == "taken"
        self.mailer.flush()
        return [mail.kind for mail in outcome.queued]


def club_of(home, boards, database):
    """Of each 100 boards, 30 are over, 5 are the ladder's, 2 a running season's and 1 a finished one's."""
    server = open_context(home, database=database)
    reports = add_boards(server, SMALL - 8, seats=2)
    server.transact(arrange)
    list(ticker.run_due(server))
    server.transact(count_as_sent)
    copies.multiply(server, boards // SMALL)
    with server.reading() as context:
        assert context.session.scalar(select(func.count(Board.id))) == boards
    return Subject(server, [board[0] for board in reports[30:]])


def arrange(context):
    players = [members.find(context, f"player{number}") for number in range(20)]

    def offer_to(kind, people):
        offer = offers.new_offer(context, kind)
        for player in people:
            offers.add_member(offer, player).status = "yes"
        offers.make_organiser(offer.invitations[0])
        offer.status, offer.asked_at = "asking", context.now
        return offer

    for number in range(1, 31):
        endings.finish(find_match(context, number), ())
        offer = offer_to("table", players[1:3])
        offer.status, offer.started_board_id, offer.subject = "started", number, "Risk, anyone?"
        offer.invitations[1].address = "player2@example.org"
    offer_to("table", players[3:6]).invitations[1].status = "asked"
    for player in players[10:]:
        ladder.set_games(context, player, MAIN_GAME, 1)
    for name, people in (("winter", players[:4]), ("autumn", players[4:6])):
        offer = offer_to("season", people)
        offer.terms = {"rounds": 1, "seats": 2}
        finding.add_season(context, offer, name)
        context.session.flush()
        rounds.begin(context, offer.season)
    endings.finish(find_match(context, SMALL), ())


def game_at(home, turn):
    def play_on(context):
        match = find_match(context, 1)
        while match.board.turn < turn:
            turns.run_now(match, at_deadline=False)
        send_reports(match)
        reports = [(mail.recipient, mail.message_id, mail.board_id) for mail in context.queued[-6:]]
        count_as_sent(context)
        return reports

    server = open_context(home)
    add_boards(server, 1)
    return Subject(server, server.transact(play_on))


def compare(name, small, large, *actions):
    """The two take turns, so that a busy moment weighs on both."""
    holds = []
    with small.server, large.server:
        for action in actions:
            timings = [
                [seconds(partial(action, subject, number)) for subject in (small, large)]
                for number in range(SAMPLES)
            ]
            before, after = (statistics.median(column) for column in zip(*timings, strict=True))
            figure = f"{after * 1000:.2f} ms against {before * 1000:.2f} ms, ratio {after / before:.2f}"
            holds.append(
                verdict(f"{action.__name__}, {name}", figure, after <= TARGET * before, f"at most {TARGET}")
            )
    return all(holds)


def seconds(work):
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--boards", type=int, default=100_000, help="in the large club; a multiple of 100")
    boards = parser.parse_args().boards
    with tempfile.TemporaryDirectory() as scratch, Postgres(durable=True) as postgres:
        folder = Path(scratch)
        games = [game_at(folder / f"turn{turn}", turn) for turn in (2, LATE_TURN)]
        by_turn = compare(f"turn {LATE_TURN} against 2", *games, Subject.order, Subject.tick)
        small, large = (
            club_of(folder / name, size, postgres.fresh_url()) for name, size in (("a", SMALL), ("b", boards))
        )
        name = f"{boards:,} boards against {SMALL} on PostgreSQL"
        by_boards = compare(name, small, large, Subject.order, Subject.talk, Subject.tick)
    return by_turn and by_boards


if __name__ == "__main__":
    sys.exit(not main())
