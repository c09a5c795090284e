"""Random games with random commands from everyone: no mail may show its reader what is another's."""

import itertools
import random
import re

import pytest
from msgspec.structs import replace

from pbmserv.club import press
from pbmserv.club.boards.match import Match
from pbmserv.club.tokens import TOKEN_PATTERN
from pbmserv.commands.request import Asker
from pbmserv.engine.view import PUBLIC
from pbmserv.inbox import dispatch, replies
from pbmserv.store.tables import Account, Token
from tests.commands.steps import position
from tests.harness import address_of

PLAYERS = ("annika", "bobby", "carlos")
MASTER, WATCHER, OUTSIDER, STRANGER = "meg", "wes", "olga", "eve"
EVERYONE = (*PLAYERS, MASTER, WATCHER, OUTSIDER)
LOOKS = (
    *("GAME show 1", "GAME show 1#1", "GAME history 1", "GAME showas USER PASS", "GAME games all"),
    *("GAME games OTHER", "GAME games OTHER next", "all show OTHER", "list", "GAME preview 1 PASS"),
    "GAME master 1 USER PASS status",
)
DEEDS = (
    *("GAME subscribe 1 USER PASS", "GAME join 1 USER PASS", "GAME move 1 USER PASS propose"),
    *("GAME move 1 USER PASS reject", "GAME move 1 OTHER guess pass", "GAME master 1 USER PASS process"),
    *("GAME master 1 USER PASS deadline +1h", "GAME master 1 USER PASS announce Play on"),
)
_MARK = re.compile(r"whisper[a-z]+")
_CARD = re.compile(r"\(([a-z]{3}), (?:infantry|cavalry|artillery)\)")


class LeakError(AssertionError):
    pass


class RandomGame:
    def __init__(self, site, game, terms, seed):
        self.site, self.game, self.terms, self.luck = site, game, terms, random.Random(seed)
        self.marks = (f"whisper{''.join(letters)}" for letters in itertools.product("bcdfg", repeat=4))
        self.may_read = {}
        self.cards_checked = self.orders_checked = self._read_up_to = 0
        site.signup(MASTER, WATCHER, OUTSIDER)
        site.start(" ".join(PLAYERS), f"--master={MASTER} {terms}", game)
        self.colours = {seat.name: seat.colour for seat in position(site).seats}
        self._before = position(site)
        self.run(WATCHER, "GAME subscribe 1 USER PASS")

    def play(self, steps):
        moves = (self.give_orders, self.command, self.talk, self.answer_anything, self.wait, self.change_mind)
        for _ in range(steps):
            if self._before.status != "over":
                self.luck.choices(moves, weights=(12, 5, 2, 2, 1, 0.5))[0]()

    def mark(self, *readers):
        """A word that only these people may ever be shown."""
        word = next(self.marks)
        self.may_read[word] = set(readers)
        return word

    def give_orders(self):
        waiting = [(user, text) for user in PLAYERS if (text := self.site.bot_orders(user)) is not None]
        if waiting:
            user, text = self.luck.choice(waiting)
            self.site.order(user, f"{text or 'PASS'}\n\nHere goes, {self.mark(user)}")
            self.inspect()

    def run(self, user, form, body="", other=PLAYERS[0]):
        answer = self.site.command(user, form.replace("GAME", self.game).replace("OTHER", other), body)
        self.inspect(asked_about=other if "OTHER" in form else None)
        return answer

    def command(self):
        self.run(
            self.luck.choice((*EVERYONE, STRANGER)),
            self.luck.choice(LOOKS + DEEDS),
            other=self.luck.choice(PLAYERS),
        )

    def talk(self):
        author, reader = self.luck.sample(PLAYERS, 2)
        self.site.order(author, f"PRESS {self.colours[reader]}\n{self.mark(author, reader)}\nENDPRESS")
        self.inspect()
        self.run(author, "GAME chat 1 USER PASS", self.mark(*PLAYERS, MASTER))

    def answer_anything(self):
        """Anyone answers a player's report, as if it had been forwarded to him."""
        owner, sender = self.luck.choice(PLAYERS), self.luck.choice((*EVERYONE, STRANGER))
        readers = (sender, owner) if sender == STRANGER else (sender,)
        if sender == owner or "--anonymous" not in self.terms:
            self.site.reply(self.site.latest(owner), f"SHOW\n{self.mark(*readers)}", sender=sender)
            self.inspect()

    def wait(self):
        self.site.tick(hours=50 if self.game != "junior" else 0)
        self.inspect()

    def change_mind(self):
        """Whatever its wording, what others are shown must not depend on a player's secret orders."""
        user, onlooker = self.luck.choice(PLAYERS), self.luck.choice(EVERYONE)
        text = self.site.bot_orders(user)
        is_secret = self.game == "simrisk" or (self.game, self._before.turn) == ("risk", 1)
        if text and onlooker != user and is_secret:
            views = []
            for orders in ("CLEAR", text):
                self.site.order(user, f"{orders}\nWAIT")
                self.inspect()
                views.append([self.run(onlooker, look).text for look in LOOKS[:5]])
            if views[0] != views[1]:
                raise LeakError(f"orders of {user} change what {onlooker} sees")

    def inspect(self, asked_about=None):
        now = position(self.site)
        for mail in self.site.sent[self._read_up_to :]:
            reader, text = mail.to.partition("@")[0], f"{mail.subject} {mail.words}"
            leak = (
                self._words(reader, text)
                or self._tokens(mail)
                or self._orders(reader, mail, now)
                or self._cards(reader, text, now)
                or self._board(reader, mail, text)
                or self._names(reader, text, now, asked_about)
            )
            if leak:
                raise LeakError(f"{leak} in {mail}")
        self._before, self._read_up_to = now, len(self.site.sent)

    def _words(self, reader, text):
        return "chatter" if any(reader not in self.may_read[word] for word in _MARK.findall(text)) else None

    def _tokens(self, mail):
        with self.site.server.reading() as context:
            for token in set(TOKEN_PATTERN.findall(" ".join(mail.message.values()))):
                owner = context.session.get_one(Account, context.session.get_one(Token, token).account_id)
                if address_of(owner.name) != mail.to:
                    return "token"
        return None

    def _orders(self, reader, mail, now):
        shown = {line.removeprefix("| ").partition("  ")[0] for line in mail.text.splitlines()}
        secret = {
            line for user, lines in now.orders.items() if user != reader for line in lines if " " in line
        }
        self.orders_checked += len(secret)
        return "orders" if shown & secret else None

    def _cards(self, reader, text, now):
        if now.status == "over":
            return None
        hidden = {
            card
            for user, hand in now.hands.items()
            if user != reader
            for card in hand
            if card not in self._before.hands.get(reader, ())
        }
        self.cards_checked += len(hidden)
        return "cards" if hidden & set(_CARD.findall(text)) else None

    def _board(self, reader, mail, text):
        is_outsider = "--private" in self.terms and reader not in (*PLAYERS, MASTER)
        return "private board" if is_outsider and (mail["X-PBM-Board"] or "Board 1 (" in text) else None

    def _names(self, reader, text, now, asked_about):
        """The club's list of players is public, and a master with no seat knows who plays."""
        if "--anonymous" not in self.terms or now.status == "over" or reader == MASTER:
            return None
        text = re.sub(r"Players: [^.]*", "", text)
        if asked_about not in (None, reader) and "Board 1 (" in text:
            return "name"
        return "name" if any(user in text for user in set(PLAYERS) - {reader, asked_about}) else None


@pytest.mark.parametrize(
    ("game", "terms"),
    [
        ("simrisk", ""),
        ("simrisk", "--anonymous"),
        ("simrisk", "--private --press=public"),
        ("risk", "--anonymous -enhanced"),
        ("risk", "--private"),
        ("junior", "--anonymous --private"),
    ],
)
def test_no_mail_shows_its_reader_anothers_secrets(site, game, terms):
    played = RandomGame(site, game, terms, seed=f"{game} {terms}")
    played.play(steps=36)
    assert position(site).turn > 3
    assert game == "junior" or (played.orders_checked and played.cards_checked)


def show_the_public_the_first_seat(monkeypatch):
    view = Match.view
    monkeypatch.setattr(Match, "view", lambda match, seat: view(match, seat or match.board.seats[0]))


def send_press_to_all(monkeypatch):
    monkeypatch.setattr(press, "_recipients", lambda match, author, names: match.people)


def answer_whoever_asks(monkeypatch):
    def play(context, mail, token, account):
        return replies._play(Asker(context, mail, account, token))

    monkeypatch.setattr(replies, "_hold_for_owner", play)
    monkeypatch.setattr(dispatch, "may_go_to", lambda address, answer: True)


def name_every_seat(monkeypatch):
    monkeypatch.setattr(Match, "hides_names", False)


def admit_everyone(monkeypatch):
    monkeypatch.setattr(Match, "admits", lambda match, account: True)


def deal_cards_face_up(monkeypatch):
    def view(match, seat):
        seen = match.rules.view(match.state, seat.colour if seat else PUBLIC)
        return replace(seen, hand=match.rules.view(match.state, "red").hand) if seat else seen

    monkeypatch.setattr(Match, "view", view)


@pytest.mark.parametrize(
    ("plant", "terms", "found"),
    [
        (show_the_public_the_first_seat, "-cards=off", "orders"),
        (deal_cards_face_up, "", "cards"),
        (send_press_to_all, "", "chatter"),
        (answer_whoever_asks, "", "token"),
        (name_every_seat, "--anonymous", "name"),
        (admit_everyone, "--private", "private board"),
    ],
)
def test_a_planted_leak_is_found(site, monkeypatch, plant, terms, found):
    plant(monkeypatch)
    with pytest.raises(LeakError, match=f"^{found}"):
        RandomGame(site, "simrisk", terms, seed=1).play(steps=150)
