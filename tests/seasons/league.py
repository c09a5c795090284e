"""A club whose organiser is Olga, and whose players have no passwords."""

import msgspec
from sqlalchemy import select

from pbmserv.club.accounts import addresses
from pbmserv.club.boards import endings
from pbmserv.club.boards.match import find_match
from pbmserv.club.seasons import finding
from pbmserv.club.seasons.table import table_of
from pbmserv.store.tables import Account, Board
from tests.harness import address_of


class League:
    def __init__(self, site):
        self.site = site

    def enrol(self, names, address=None):
        def add(context):
            for name in names.split():
                account = Account(
                    name=name, password_hash="", created_at=context.now, status="active", text_only=True
                )
                context.session.add(account)
                addresses.confirm(account, addresses.add(context, account, address or address_of(name)))

        self.site.server.transact(add)

    def command(self, user, subject, body=""):
        """Says yes if he is asked whether the mail was his."""
        answer = self.site.mail(user, subject, body)
        return self.site.reply(answer, "yes") if answer.subject.endswith("?") else answer

    def offer(self, players, terms="", game="simrisk"):
        return self.command(
            "olga", f"{game} season winter {' '.join(map(address_of, players.split()))} {terms}"
        )

    def start(self, players, terms="", reserves="", game="simrisk"):
        self.enrol(" ".join(dict.fromkeys(f"olga {players} {reserves}".split())))
        named = f"--reserves={','.join(map(address_of, reserves.split()))}" * bool(reserves)
        self.offer(players, f"{terms} {named}", game)
        for user in f"{reserves} {players}".split():
            if user != "olga":
                self.say(user, "yes", "invitation")

    def say(self, user, words, kind=None):
        """An answer to his latest mail of that kind, or to his latest table."""
        if kind:
            return self.site.reply(self.site.latest(user, kind), words)
        own = (mail for mail in reversed(self.site.sent) if mail.to == address_of(user))
        return self.site.reply(next(mail for mail in own if "Tie-breaks" in mail.text), words)

    def confirm(self, question):
        assert question.subject.endswith("?"), question
        return self.site.reply(question, "yes")

    def boards(self):
        """The people at each running board, by its number."""
        with self.site.server.reading() as context:
            running = context.session.scalars(select(Board).where(Board.status != "over").order_by(Board.id))
            return {each.id: {seat.name for seat in each.seats if seat.is_human} for each in running}

    def board_of(self, user):
        return next(number for number, people in self.boards().items() if user in people)

    def play(self, words="PASS", silent=""):
        """Everyone sends the same to his board."""
        for number, people in self.boards().items():
            for user in sorted(people - set(silent.split())):
                self.site.order(user, words, number)

    def draw(self):
        """End every board as it stands, which takes far less mail than playing it out."""

        def finish(context):
            for match in (find_match(context, number) for number in numbers):
                endings.finish(match, match.progress.alive)

        numbers = self.boards()
        self.site.server.transact(finish)
        self.site.tick()

    def table(self):
        with self.site.server.reading() as context:
            organiser = context.session.scalars(select(Account).filter_by(name="olga")).unique().all()
            season = finding.named(context, "winter", organiser)
            return season and msgspec.to_builtins(table_of(context, season))

    def column(self, key):
        return {row["player"]: row[key] for row in self.table()["table"]}
