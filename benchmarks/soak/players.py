"""The club's people. They know only what their mail and the page tell them."""

import heapq
import itertools
import re
from datetime import timedelta

import httpx

from benchmarks.soak import letters, maps
from benchmarks.soak.ledger import OTHER, Send, Turn

STEP = timedelta(hours=3)
_DAY_IN_STEPS = timedelta(days=1) // STEP
WEB = "http://club.test"
ADMIN = "root"
_MEMBERS, _CLIMBERS = 60, 5
_SYLLABLES = ("ba", "de", "fi", "go", "hu", "ka", "le", "mi", "no", "ru", "sa", "ti", "vo", "zu")
_LAND = re.compile(r"\((\w+), (\d+)\) borders (.*)")
_ASKS = re.compile(r"(?:Place (\d+) arm|Send your marches|Play your turn).*Just answer this mail")
_ASKS_NOTHING = re.compile("nothing to do|the game is over|you are out|it runs at once|the board")
_LENGTH = re.compile(r"(\d+) (hour|day)s a turn")
_PERSON = re.compile(r"^\| (\w+) \(\w+(, you|, your mate)?\)", re.MULTILINE)


def _is_simultaneous(report):
    return report.subject.startswith("[simrisk") or (report.subject.startswith("[risk") and report.turn == 1)


class Players:
    """`mail_due` gives what they send, and `read` takes what they get. `page` leads to the web page."""

    def __init__(self, luck, ledger, page, now):
        self.luck, self.ledger, self.now = luck, ledger, now
        self.page_is_up, self.taps_twice = True, False
        self._page, self._devices = page, {}
        names = ["".join(each) + "x" for each in itertools.product(_SYLLABLES, repeat=3)]
        luck.shuffle(names)
        self._names, self.members, self._newcomers = iter(names), [], set()
        self._diary, self._order, self._outgoing, self._follow_ups = [], itertools.count(), [], {}
        self._skipped = set()
        # By board and player: what he was last asked for.
        self._asked = {}

    def found_club(self):
        self.members = list(itertools.islice(self._names, _MEMBERS))
        for number, user in enumerate([*self.members, ADMIN]):
            login = f"{user} {user}-s3cret"
            # One in ten has a password, and one takes pictures.
            self._command(user, f"signup {login if number % 10 == 0 else user}")
            if number != 20:
                self._command(user, "set format text")
        attachment = f'Content-Disposition: attachment; filename="vale.toml"\n\n{maps.vale()}'
        body = f"--b\n\nOur map\n--b\n{attachment}\n--b--"
        headers = ['Content-Type: multipart/mixed; boundary="b"']
        self._command(self.members[0], "map add vale", body, headers)
        self._devices = {user: self._new_device() for user in self.members[::8]}

    def mail_due(self, now):
        """What is sent by now. Whatever they do on the page is done on the way."""
        self.now = now
        while self._diary and self._diary[0][0] <= now:
            _, _, act, arguments = heapq.heappop(self._diary)
            act(*arguments)
        mails, self._outgoing = self._outgoing, []
        return mails

    @property
    def are_idle(self):
        return not self._diary and not self._outgoing

    def start_game(self):
        luck = self.luck
        if luck.random() < 0.04:
            self._start_junior()
            return
        game, seats = luck.choice(("simrisk", "simrisk", "simrisk", "risk")), luck.choice((2, 3, 4, 4, 6))
        first, *others = luck.sample(self.members, seats)
        terms = self._terms(game) + " -teams=2" * (seats > 3 and luck.random() < 0.5)
        way = luck.choices(("challenge", "invite", "cc"), (6, 2, 1))[0]
        self.ledger.counts[f"games asked for by {way}"] += 1
        if way == "challenge":
            others[-1:] = ["bot:easy"] if seats > 2 and luck.random() < 0.3 else others[-1:]
            self._command(first, f"{game} challenge {first} {' '.join(others)} {terms}")
            return
        others[0] = next(self._names)
        self._newcomers.add(others[0])
        addresses = [f"{user}@example.org" for user in others]
        if way == "invite":
            self._command(first, f"{game} invite {' '.join(addresses)} {terms}")
        else:
            offer = self._command(first, "A game?", "Who is in?", [f"Cc: {', '.join(addresses)}"])
            self._follow_ups[offer] = f"yes\n{'classic' if game == 'risk' else ''}\n{terms}"

    def _start_junior(self):
        people = self.luck.sample(self.members, self.luck.choice((2, 3)))
        self.ledger.counts["games asked for by challenge"] += 1
        self._command(people[0], f"junior challenge {' '.join(people)} -clock=12d")

    def set_ladder(self, games):
        for user in self.members[:_CLIMBERS]:
            self._command(user, f"simrisk ladder {games}")

    def start_season(self):
        people = self.luck.sample(self.members, 9)
        terms = f"--rounds=2 --seats=3 {self.luck.choice(('--swiss', '--final'))} {self._terms('simrisk')}"
        self.ledger.counts["seasons"] += 1
        self._command(people[0], f"simrisk season {next(self._names)} {' '.join(people)} {terms}")

    def read(self, letter):
        if text := self._follow_ups.pop(letter["In-Reply-To"], None):
            self._later(1, self._reply, letter, text)
        elif letter.subject.endswith(("Is this what you want?", "Do you want to resign?")):
            self._reply(letter, "YES")
        elif letter.kind == "invitation" and "invites you" in letter.subject:
            self._later(self.luck.randint(1, 4), self._reply, letter, "Yes please!")
        elif letter.kind == "report":
            self._read_report(letter)
        elif letter.subject.endswith("The board has resumed"):
            self._later(self.luck.randrange(1, _DAY_IN_STEPS), self._play_again, letter.board, letter.reader)
        elif link := re.search(rf"{WEB}/signin/\w+", letter.text):
            self._later(1, self._sign_in, letter.reader, link[0])
        elif letter.reader == ADMIN:
            for advice in re.findall(r'"(\w+ master \d+ resume)"', letter.words):
                self._command(ADMIN, advice)

    def _terms(self, game):
        choose = self.luck.choice
        return " ".join(
            [
                f"-map={choose(('quick', 'quick', 'vale', 'europe', 'world'))}",
                f"-turns={self.luck.randint(5, 10) if game == 'simrisk' else self.luck.randint(2, 3)}",
                f"--deadline={choose((48, 72))}h",
                choose(("", "", "-fog=light", "-fog=full")),
                choose(("", "", "", "--grace=12h")),
            ]
        )

    def _read_report(self, report):
        user, luck = report.reader, self.luck
        if user in self._newcomers:
            self._newcomers.remove(user)
            self._command(user, "set format text")
        asks, key = _ASKS.search(report.opening), (report.board, user)
        if not (asks or _ASKS_NOTHING.search(report.subject)):
            self.ledger.find(OTHER, f"{user} cannot tell what to do: {report.opening[:200]}")
        board = self.ledger.boards[report.board]
        turns = board.turns
        if not asks or (report.turn, user) in turns:
            return
        count, unit = _LENGTH.search(report.words).groups()
        length = timedelta(**{f"{unit}s": int(count)})
        self._think_of_resigning(report, board)
        # Never twice at a board, so that no seat is lost by its player's own fault.
        skips = board.leaver == user or (key not in self._skipped and luck.random() < 0.02)
        turn = turns[report.turn, user] = Turn(self.now, length, skips)
        if skips:
            self._skipped.add(key)
            return
        # He counts on a whole turn from when the report reached him, and now and then takes it.
        steps = length // STEP - 1 if luck.random() < 0.06 else luck.randint(1, 5)
        armies = int(asks[1] or 0)
        self._asked[key] = report, turn, armies
        if steps > 1 and report.subject.startswith("[simrisk") and luck.random() < 0.25:
            self._later(luck.randrange(1, steps), self._play, report, turn, armies, False)
        self._later(steps, self._play, report, turn, armies, True)

    def _think_of_resigning(self, report, board):
        """A ladder's game has no last turn, so that is how it ends. A first turn would only decline it."""
        chance = 0.3 * (report.turn > 5) if board.is_on_ladder else 0.003
        has_played = any(user == report.reader and turn.sends for (_, user), turn in board.turns.items())
        # A late yes would get his seat, and the audit knows only one person for each.
        if has_played and not (board.leaver or board.began_short) and self.luck.random() < chance:
            board.leaver = report.reader
            words = self.luck.choice(("I resign", f"RESIGN {report.board}"))
            self._later(self.luck.randint(1, 5), self._reply, report, words)

    def _play(self, report, turn, armies, is_final):
        if turn.is_void:
            return
        lines = self._orders(report, armies)
        if _is_simultaneous(report):
            lines.append("PASS" if is_final else "WAIT")
        send = Send(tuple(lines), is_final)
        turn.sends.append(send)
        if not (report.reader in self._devices and self.page_is_up and self._send_on_page(report, send)):
            press = self._press(report) if self.luck.random() < 0.05 else ""
            self.ledger.sends[self._reply(report, "\n".join([*lines, press]))] = send

    def _play_again(self, board, user):
        """He does as he is told, if a pause kept his orders from running."""
        report, turn, armies = self._asked.get((board, user), (None, None, 0))
        if turn and turn.sends and "Send your orders again once it resumes" in turn.sends[-1].answer:
            self.ledger.counts["orders sent again after a pause"] += 1
            self._play(report, turn, armies, True)

    def _orders(self, report, armies):
        luck = self.luck
        lands = [
            (code, int(count), re.findall(r"(\w+) \((?!mate)", near))
            for code, count, near in _LAND.findall(report.text)
        ]
        fronts = [land for land in lands if land[2]] or lands
        if report.subject.startswith("[junior"):
            code, _, near = luck.choice(fronts)
            return [f"{code} 1", *(f"{code} -> {target}" for target in near[:1]), "END"]
        if not armies:
            chosen = luck.sample(fronts, min(3, len(fronts)))
            return [
                f"{code} {luck.randint(1, max(1, count - 1))} -> {luck.choice(near)}"
                for code, count, near in chosen
                if near
            ]
        code, _, near = luck.choice(fronts)
        if _is_simultaneous(report):
            return [f"{code} {armies}"]
        return [f"{code} {armies}", *(f"{code} all -> {target}" for target in near[:1]), "END"]

    def _press(self, report):
        table = [each for each in _PERSON.findall(report.text) if each[0].endswith("x")]
        mates = [name for name, role in table if role == ", your mate"]
        rivals = [name for name, role in table if not role]
        if not rivals:
            return ""
        readers = mates if mates and self.luck.random() < 0.5 else [self.luck.choice(rivals)]
        word = self.ledger.new_secret([report.reader, *readers])
        return f"PRESS {'team' if readers is mates else readers[0]}\nThe word is {word}\nENDPRESS"

    def _send_on_page(self, report, send):
        """False if he has to sign in first, and answers by mail meanwhile."""
        user, path = report.reader, f"/boards/{report.board}"
        seat = self._visit(user, f"{path}/seat.json")
        if seat.status_code == 403:
            self._visit(user, "/signin", who=user)
            return False
        seat = seat.json()
        self.ledger.note_seat_page(user, seat)
        if seat["turn"] != report.turn:
            return True
        form = {"orders": "\n".join(send.lines), "stamp": seat["stamp"], "guard": seat["guard"]}
        answer = self._visit(user, f"{path}/send", **form)
        send.is_answered, send.is_taken = True, answer.json()["status"] == "taken"
        send.answer = "" if send.is_taken else answer.text
        self.ledger.counts["orders sent on the page"] += 1
        if self.taps_twice:
            self.taps_twice = False
            self._visit(user, f"{path}/send", **form)
        if self.luck.random() < 0.1:
            self._visit(user, path)
            self._visit(self.luck.choice(list(self._devices)), self.luck.choice((path, f"{path}.json")))
        return True

    def _sign_in(self, user, link):
        if self.page_is_up:
            self._visit(user, link, press="")

    def _visit(self, user, path, **form):
        response = self._devices[user].request("POST" if form else "GET", path, data=form or None)
        self.ledger.note_page(user, path, response)
        return response

    def _new_device(self):
        headers = {"Accept-Encoding": "identity"}
        return httpx.Client(transport=self._page, base_url=WEB, headers=headers, trust_env=False)

    def _later(self, steps, act, *arguments):
        heapq.heappush(self._diary, (self.now + steps * STEP, next(self._order), act, arguments))

    def _command(self, user, subject, body="", headers=()):
        return self._post(*letters.write(user, subject, body, self.now, headers=headers))

    def _reply(self, letter, text):
        return self._post(*letters.answer(letter, text, self.now))

    def _post(self, message_id, raw):
        self._outgoing.append(raw)
        self.ledger.answers[message_id] = 0
        return message_id
