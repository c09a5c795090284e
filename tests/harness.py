"""A whole server in the test's process, played as its users play it: raw mail in, a Maildir out."""

import email
import email.policy
import itertools
import re
from datetime import UTC, datetime, timedelta
from email.message import EmailMessage
from email.utils import format_datetime

import msgspec

from pbmserv.club.boards.match import find_match
from pbmserv.club.records import record, verification
from pbmserv.club.tokens import TOKEN_PATTERN
from pbmserv.engine.dice import Dice
from pbmserv.games import GAMES, game_on
from pbmserv.mail.incoming.reading import read_mail
from pbmserv.service import ticker
from pbmserv.service.intake import Arrival, receive
from pbmserv.service.mailer import Mailer
from pbmserv.service.server import Server
from pbmserv.settings import Settings
from pbmserv.store.columns import to_json
from tests.reports.reading import assert_inert

ADDRESS = "games@example.net"
START = datetime(2027, 1, 4, 9, 0, tzinfo=UTC)
_ADDRESS_ALONE = re.compile(r"https?://\S+")
_numbers = itertools.count(1)


def address_of(user):
    return user if "@" in user else f"{user}@example.org"


def password_of(user):
    return f"{user}-s3cret"


def write_mail(sender, subject="", body="", to=ADDRESS, date=None, headers=None):
    message = EmailMessage(email.policy.SMTP.clone(max_line_length=998))
    standard = {
        "From": address_of(sender),
        "To": to,
        "Subject": subject,
        "Message-ID": f"<m{next(_numbers)}@example.org>",
    }
    for name, value in (standard | {"Date": date and format_datetime(date)} | (headers or {})).items():
        if value is not None:
            message[name] = value
    message.set_content(body)
    return message.as_bytes()


def write_reply(mail, body, sender=None, date=None, headers=None):
    """As a mail program would: to Reply-To, with the whole mail quoted below."""
    quoted = "".join(f"> {line}\n" for line in mail.text.splitlines())
    text = f"{body}\n\nOn Monday, pbmserv <{mail['Reply-To'] or ADDRESS}> wrote:\n{quoted}"
    headers = {"In-Reply-To": mail["Message-ID"], **(headers or {})}
    return write_mail(
        sender or mail.to, f"Re: {mail.subject}", text, mail["Reply-To"] or ADDRESS, date, headers
    )


class Sent:
    """A mail that the server sent."""

    def __init__(self, raw):
        self.raw = raw
        self.message = email.message_from_bytes(raw, policy=email.policy.default)
        self.to, self.kind, self.subject = self["To"], self["X-PBM-Kind"], self["Subject"]
        self.text = self.message.get_body(("plain",)).get_content().replace("\r\n", "\n")
        html = self.message.get_body(("html",))
        self.html = html.get_content() if html else None
        # On one line, for finding a sentence wherever it was wrapped.
        self.words = " ".join(self.text.replace("\n| ", "\n").split())

    def __getitem__(self, header):
        value = self.message[header]
        return None if value is None else str(value).strip()

    def __repr__(self):
        return f"<{self.kind} to {self.to}: {self.subject}\n{self.text}>"


def check_rules_for_all_mail(mail, map_key=None):
    largest = 300_000 if map_key or "] The map " in mail.subject else 150 * 1024
    assert len(mail.raw) <= largest or list(mail.message.iter_attachments())
    assert all(len(line) <= 72 or _ADDRESS_ALONE.fullmatch(line) for line in mail.text.splitlines()), mail
    words = mail.text + (mail.html or "")
    is_link = mail.subject.endswith("Your sign-in link")
    assert not TOKEN_PATTERN.search(words.replace("/signin/pb", "") if is_link else words), mail
    assert "-s3cret" not in mail.subject + mail.text + (mail.html or ""), mail
    game = GAMES.get(mail.subject[1:].split()[0], GAMES["simrisk"])
    notation = game_on(game.name, map_key).notation
    assert_inert(mail.text, "plain", notation)
    if mail.html:
        assert_inert(mail.html.replace("\r\n", "\n").rstrip(), "html", notation)


class Site:
    """`mail`, `reply` and `command` return the one answer; `news` is all that the last step sent."""

    def __init__(self, home, **settings):
        self.home, self.now = home, START
        values = {"address": ADDRESS, "signup": "open"} | settings
        self.server = Server(home, lambda: self.now, msgspec.convert(values, Settings))
        self.mailer = Mailer(self.server)
        self.sent, self.news, self._seen = [], [], set()
        self._boards_on_maps = set()

    def deliver(self, raw):
        self.outcome = receive(self.server, Arrival(read_mail(raw), raw))
        assert self.outcome.fate != "held", self.outcome.queued[-1].dispatch if self.outcome.queued else ""
        return self.collect()

    def collect(self):
        self.mailer.flush()
        fresh = sorted(set((self.home / "outbox" / "new").glob("*")) - self._seen)
        self._seen.update(fresh)
        self.news = [Sent(path.read_bytes()) for path in fresh]
        for mail in self.news:
            check_rules_for_all_mail(mail, self._map_of(mail))
        self.sent += self.news
        return self.news

    def _map_of(self, mail):
        """The key of its board's map. The store is asked only once a report has named one."""
        board = mail["X-PBM-Board"]
        if "-map=" in mail.text:
            self._boards_on_maps.add(board)
        if board is None or board not in self._boards_on_maps:
            return None
        with self.server.reading() as context:
            return find_match(context, int(board), lock=False).map_key

    def answer_to(self, raw):
        """None if there was no answer."""
        incoming = read_mail(raw)
        self.deliver(raw)
        answers = [
            mail
            for mail in self.news
            if (mail.to, mail["In-Reply-To"]) == (incoming.sender, incoming.message_id)
        ]
        assert len(answers) <= 1, answers
        return answers[0] if answers else None

    def mail(self, sender, subject="", body="", **more):
        return self.answer_to(write_mail(sender, subject, body, **{"date": self.now} | more))

    def reply(self, mail, body, **more):
        return self.answer_to(write_reply(mail, body, **{"date": self.now} | more))

    def command(self, user, subject, body=""):
        """`USER PASS` in the subject stands for the user's own."""
        return self.mail(user, subject.replace("USER PASS", f"{user} {password_of(user)}"), body)

    def signup(self, *users, pictures=False):
        for user in users:
            text_only = [] if pictures else [f"set {user} {password_of(user)} format text"]
            answer = self.mail(
                user, "multiple", "\n".join([f"signup {user} {password_of(user)}", *text_only])
            )
            assert answer.kind == "info", answer

    def start(self, players="ann bob", terms="", game="simrisk"):
        """Sign up whoever is new, start a board, and return its number."""
        known = {mail.to for mail in self.sent}
        self.signup(*(user for user in players.split() if user != "bot" and address_of(user) not in known))
        answer = self.mail(players.split()[0], f"{game} challenge {players} {terms}")
        assert answer.kind == "info", answer
        return int(answer["X-PBM-Board"])

    def tick(self, **wait):
        self.now += timedelta(**wait)
        list(ticker.run_due(self.server))
        return self.collect()

    def latest(self, user, kind="report", board=None):
        wanted = (mail for mail in reversed(self.sent) if (mail.to, mail.kind) == (address_of(user), kind))
        return next(mail for mail in wanted if board is None or mail["X-PBM-Board"] == str(board))

    def order(self, user, text, board=None):
        return self.reply(self.latest(user, board=board), text)

    def bot_orders(self, user, board=1):
        """What the game's bot would mail from this user's seat, or None if the turn does not wait for him."""
        with self.server.reading() as context:
            return bot_orders(find_match(context, board, lock=False), user)

    def export(self, board=1):
        """Also checks that the record replays."""
        with self.server.reading() as context:
            text = to_json(record.export(find_match(context, board, lock=False)))
        verification.verify(record.read_record(text))
        return msgspec.json.decode(text)


def bot_orders(match, user):
    seat = next(seat for seat in match.board.seats if seat.name == user)
    if match.board.status != "active" or seat.colour not in match.progress.waiting:
        return None
    orders = match.game.bot(match.view(seat), Dice(f"{user} {match.board.log_length}"))
    return "\n".join(match.game.notation.spell(order, match.names) for order in orders)
