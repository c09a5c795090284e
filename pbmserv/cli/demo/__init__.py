"""`demo`: bots sign up and play a whole game, each order travelling as mail over loopback SMTP."""

import shlex
import tempfile
import time
from argparse import Namespace
from datetime import datetime, timedelta
from pathlib import Path

from pbmserv.cli.demo.mail_program import MailProgram, Received
from pbmserv.cli.home import program
from pbmserv.club.boards.match import Match, find_match
from pbmserv.club.context import Context
from pbmserv.club.records import record
from pbmserv.engine.dice import Dice
from pbmserv.engine.game import AnyGame
from pbmserv.engine.view import REFEREE
from pbmserv.errors import PbmservError
from pbmserv.games import GAMES
from pbmserv.service.daemon import Daemon
from pbmserv.service.mailer import MAILDIR
from pbmserv.service.server import Server, real_time
from pbmserv.settings import OFF, LimitSettings, ListenSettings, Settings
from pbmserv.store.columns import to_json
from pbmserv.web.board import BoardPage

PLAYERS = ("ann", "bob", "cyd", "dee", "eve", "fay")
# The operator's own settings are left out, so that no mail can leave the machine.
SETTINGS = Settings(
    listen=ListenSettings(smtp="127.0.0.1:0", web=OFF),
    limits=LimitSettings(mails_per_hour=100_000),
)
# Divided among the players, for a game that takes `-turns`.
TURNS_IN_ALL = 180
# On a slow machine the players then agree a draw.
LONGEST_PLAY_SECONDS = 22
# Each order takes this long on the server's clock, so that a game with a clock of its own runs out.
TIME_TO_THINK = timedelta(seconds=12)


def demo(arguments: Namespace) -> int:
    home = Path(tempfile.mkdtemp(prefix="pbmserv-demo-"))
    table = _Table(GAMES[arguments.game], PLAYERS[: arguments.players], arguments.now or real_time())
    with Server(home, table.clock, SETTINGS) as server, Daemon(server) as daemon:
        port = daemon.listeners["SMTP"].port
        print(f"{table.game.title}, played by mail to 127.0.0.1:{port}", flush=True)
        with MailProgram(port, server.settings.address, home / MAILDIR, table.clock) as mail:
            table.sign_up(mail)
            table.play(server, mail, arguments.options)
        with server.reading() as context:
            match = _the_match(context)
            print(f"\n{match.board.ending}\n")
            (home / "replay.html").write_text(BoardPage(match).standalone(), encoding="utf-8")
            (home / "record.json").write_text(to_json(record.export(match)), encoding="utf-8")
    print(f"The {mail.received} mails that the players got are in the Maildir {home / MAILDIR}")
    print(f"Watch the game:  {(home / 'replay.html').as_uri()}")
    print(f"Check it:        {shlex.join([*program(), 'verify', str(home / 'record.json')])}")
    return 0


def _the_match(context: Context) -> Match:
    match = find_match(context, 1, lock=False)
    assert match is not None
    return match


class _Table:
    def __init__(self, game: AnyGame, players: tuple[str, ...], start: datetime) -> None:
        self.game, self._players, self._now = game, players, start
        self._began = time.monotonic()

    def clock(self) -> datetime:
        return self._now

    def sign_up(self, mail: MailProgram) -> None:
        for player in self._players:
            mail.reply(player, mail.write(player, f"signup {player} {player}-demo-password"), "yes")
        print(f"Signed up and confirmed: {', '.join(self._players)}", flush=True)

    def play(self, server: Server, mail: MailProgram, options: str) -> None:
        if any(option.name == "turns" for option in self.game.rules.options):
            options = f"-turns={TURNS_IN_ALL // len(self._players)} {options}"
        _accepted(
            mail.write(self._players[0], f"{self.game.name} challenge {' '.join(self._players)} {options}")
        )
        shown = 0
        while True:
            with server.reading() as context:
                match = _the_match(context)
                turn, mails = match.board.turn, self._orders_due(match)
                if turn != shown:
                    print(_progress(match), flush=True)
            shown = turn
            for player, orders in mails:
                self._now += TIME_TO_THINK
                _accepted(mail.reply(player, mail.report(player, turn), orders))
            if not mails:
                for player in self._players:
                    mail.report(player, turn, is_last=True)
                return

    def _orders_due(self, match: Match) -> list[tuple[str, str]]:
        """Each awaited player's next mail. A bot cannot read a report, so it gets the report's view."""
        if match.board.status == "over":
            return []
        if time.monotonic() - self._began > LONGEST_PLAY_SECONDS:
            return [(seat.name, "PROPOSE") for seat in match.people_among(match.progress.alive)]
        mails = []
        for seat in match.people_among(match.progress.waiting):
            orders = self.game.bot(match.view(seat), Dice(f"{seat.name} {match.board.log_length}"))
            mails.append(
                (seat.name, "\n".join(self.game.notation.spell(order, match.names) for order in orders))
            )
        return mails


def _accepted(answer: Received) -> None:
    if answer.kind == "error":
        raise PbmservError(f"the server refused a mail of the demo: {answer.gist}")


def _progress(match: Match) -> str:
    scores = (
        f"{match.names[each.player]} {each.territories:2} lands {each.armies:3} armies"
        for each in match.rules.view(match.state, REFEREE).standings
        if not each.out
    )
    return f"Turn {match.board.turn:3}  {' | '.join(scores)}"
