"""Plays one of two games in fog that differ only in what ann and the onlookers cannot see.

Ann holds a corner of the map. All that is `near` it, which she may come to see, is dealt and ordered by luck
that both games share. All that is `far`, and whatever else is secret, is each game's own.
"""

import random
from collections import defaultdict
from contextlib import contextmanager
from types import SimpleNamespace

from pbmserv.club.boards import dealing
from pbmserv.club.boards.match import Match, find_match
from pbmserv.engine.maps import load_map
from pbmserv.engine.teams import side_of
from pbmserv.engine.view import Holding
from pbmserv.games.risk.rules import game as risk
from pbmserv.games.simrisk.rules import game as simrisk
from tests.reports.reading import pictures

WORLD = load_map("world")
MASTER, WATCHER, OUTSIDER = "meg", "wes", "olga"
VIEWERS = ("ann", MASTER, WATCHER, OUTSIDER)
CORNERS = ("arg", "ven", "eau", "mad", "jap", "ala", "ice")


def around(codes):
    return {*codes, *(other for code in codes for other in WORLD.borders[code])}


class OneOfTwo:
    def __init__(self, site, monkeypatch, game, terms, seed, which):
        self.site, self.game, self.terms = site, game, terms
        self.shared, self.secret = random.Random(seed), random.Random(f"{seed} {which}")
        self.is_light, self.has_navies = "light" in terms, "-navies" in terms
        self.players = ("ann", "amy", "bob", "cy") if "-teams" in terms else ("ann", "bob", "cy")
        self.rivals = self.players[-2:]
        # Whatever was shown, in order, by channel and viewer.
        self.shown = defaultdict(list)
        corner = self.shared.choice(CORNERS)
        self.home = [corner, *WORLD.borders[corner][:2]]
        self.sea = next(code for code, sea in WORLD.seas.items() if corner in sea.coasts)
        in_reach = around(around(self.home)) | set(WORLD.seas[self.sea].coasts if self.has_navies else ())
        self.near = [code for code in WORLD.territories if code in in_reach]
        self.far = [code for code in WORLD.territories if code not in in_reach]
        self._rig(monkeypatch)
        self._read = len(site.sent)

    def _rig(self, monkeypatch):
        monkeypatch.setattr(dealing, "secrets", SimpleNamespace(token_hex=lambda size: "ab" * size))
        for rules in (simrisk, risk):
            monkeypatch.setattr(rules, "deal", self._deal)
        dice = _REAL_DICE

        @contextmanager
        def same_dice_each_turn(match):
            """Or else an unseen battle would use up dice, and the next in sight would go another way."""
            match.board.dice_counter = 10_000 * match.board.turn
            with dice(match) as given:
                yield given

        monkeypatch.setattr(Match, "dice", same_dice_each_turn)

    def _deal(self, game_map, colours, dice):
        own, rivals = ("red", "blue")[: len(colours) - 2], sorted(colours, key=_COLOURS.index)[-2:]
        board = {}
        for codes, luck in ((self.near, self.shared), (self.far, self.secret)):
            owners = (self.shared if self.is_light else luck).sample(rivals * len(codes), len(codes))
            for code, owner in zip(codes, [*rivals, *owners], strict=False):
                board[code] = Holding(owner, luck.randint(2, 9))
        # The last is weak, so that she may lose it, and with it some of her sight.
        for code, owner, armies in zip(self.home, ("red", own[-1], "red"), (30, 30, 1), strict=True):
            board[code] = Holding(owner, armies)
        return {code: board[code] for code in WORLD.territories}

    def start(self):
        self.site.start(" ".join(self.players), f"--master={MASTER} {self.terms}", self.game)
        self.site.command(WATCHER, f"{self.game} subscribe 1 USER PASS")
        self.note_mail("turns")

    @property
    def state(self):
        with self.site.server.reading() as context:
            return find_match(context, 1, lock=False).state

    def held(self, user, codes):
        board, colour = self.state.board, _COLOURS[self.players.index(user)]
        return [code for code in codes if code in board and board[code].owner == colour]

    def play_turn(self, between=lambda: None):
        """Everyone who is to play does so. In risk, `between` runs before the player ends his turn."""
        with self.site.server.reading() as context:
            progress = find_match(context, 1, lock=False).progress
        for user in (self.players[_COLOURS.index(colour)] for colour in progress.acting):
            lines = self._placements(user) if progress.phase == "deploy" else []
            if progress.phase == "move" or not progress.simultaneous:
                lines += self._marches(user, progress.turn)
            answer = self.site.order(user, "\n".join(lines or ["PASS"]))
            assert "refused" not in answer.subject and "no order" not in answer.subject, answer
            if not progress.simultaneous:
                between()
                self.site.order(user, "END")
        self.note_mail("turns")

    def _placements(self, user):
        state = self.state
        turn = state.turn if self.game == "risk" else None
        due = turn.left if turn else (state.opening if self.game == "risk" else state).due[self._colour(user)]
        near, far = self.held(user, self.near), self.held(user, self.far)
        if user not in self.rivals:
            builds = turn and self.has_navies and user == "ann"
            return [f"BUILD {self.home[0]} {self.sea}"] * bool(builds) + [
                f"{near[0]} {due - 3 * bool(builds)}"
            ]
        lines = []
        if turn and self.has_navies:
            for codes, luck, chance in ((far, self.secret, 0.6), (near, self.shared, 1)):
                ports = [
                    (code, name) for name, sea in WORLD.seas.items() for code in codes if code in sea.coasts
                ]
                if ports and luck.random() < chance and (codes is near or due >= 7):
                    lines.append("BUILD {} {}".format(*luck.choice(ports)))
                    due -= 3
        elif near:
            lines.append(f"{self.shared.choice(near)} 2")
            due -= 2
        for unit in turn.awards if turn else ():
            code = min(WORLD.members[unit.home], key=lambda code: code not in far)
            lines.append(f"{code} 1 {unit.kind}")
        return [*lines, f"{self.secret.choice(far)} {due}"]

    def _marches(self, user, turn):
        if user not in self.rivals:
            # Only in turn 2, since later the card that she earned would depend on who else had earned one.
            targets = sorted(around(self.home) - set(self.home)) if (user, turn) == ("ann", 2) else []
            return self._some_marches(user, self.home[:1], targets, self.shared)
        near = self._some_marches(user, self.near, self.near, self.shared)
        far = self.held(user, self.far) if self.is_light else self.far
        return near + self._some_marches(user, self.far, far, self.secret)

    def _some_marches(self, user, sources, targets, luck):
        board, own, lines = self.state.board, self.held(user, WORLD.territories), []
        side = side_of(self.state.teams, self._colour(user))
        for source in (code for code in sources if code in own and board[code].armies > 1):
            ways = [code for code in WORLD.borders[source] if code in targets]
            if self.game == "risk":
                ways = [code for code in ways if board[code].owner not in side]
            if ways and (user == "ann" or luck.random() < 0.6):
                lines.append(f"{source} {luck.randint(1, board[source].armies - 1)} -> {luck.choice(ways)}")
        return lines

    def _colour(self, user):
        return _COLOURS[self.players.index(user)]

    def edit_in_secret(self):
        """The master changes what is far, and what is next to ann. His own answer repeats what he typed."""
        rival = self.rivals[0]
        far = self.secret.choice(self.held(rival, self.far))
        seen = min(around(self.home) - set(self.home))
        edits = f"edit {far} {rival} {self.secret.randint(10, 99)}\nedit {seen} {rival} 6"
        answer = self.site.command(MASTER, f"{self.game} master 1 USER PASS", edits)
        assert f"edited {far}" in answer.words, answer
        self.site.sent.remove(answer)
        self.note_mail("edit")

    def note_mail(self, channel):
        for mail in self.site.sent[self._read :]:
            reader = mail.to.partition("@")[0]
            if reader in VIEWERS:
                self.shown[channel, reader].append((mail.subject, mail.text, mail.html))
                if drawn := pictures(mail):
                    self.shown["pictures", reader].append(drawn)
        self._read = len(self.site.sent)


_COLOURS = ("red", "blue", "yellow", "green")
_REAL_DICE = Match.dice
