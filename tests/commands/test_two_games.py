"""Two games in fog that differ only in what a viewer cannot see show that viewer just the same."""

import json
from difflib import unified_diff

import httpx
import pytest

from pbmserv.club.boards.match import Match, find_match
from pbmserv.engine.orders import Fault
from pbmserv.engine.view import Unfogged
from pbmserv.games.simrisk.rules import turn as simrisk_turn
from pbmserv.service.mailer import Mailer
from pbmserv.web.host import WebHost
from tests.commands.two_games import MASTER, OUTSIDER, WATCHER, WORLD, OneOfTwo
from tests.web.players import send, signin_link

# By channel: who asks, and with what command.
COMMANDS = {
    "show": [("ann", "showas USER PASS 1"), (OUTSIDER, "show 1"), (OUTSIDER, "show 1#2")],
    "history": [("ann", "history 1"), (OUTSIDER, "history 1")],
    "audit": [("ann", "audit 1 USER PASS"), (MASTER, "master 1 USER PASS audit #2")],
    "predict": [(MASTER, "master 1 USER PASS predict")],
    "lists": [(OUTSIDER, "games all"), (MASTER, "master 1 USER PASS status")],
}
# Orders that are refused, most with a mend, and some in words that only a board could settle.
PROBES = (
    "{far} 2 -> {farther}\n{home} 999 -> {next}\n{home} 1 -> {far}\nSAIL n2 {sea}\nSAIL n5 {sea}\n"
    "attack {far}\ntake {farther} from {far} with everything\nput them all in {far}\nmove everything to {far}"
)
PAGES = {
    "page": ("/", "/boards/1", "/boards/1?as=yellow", "/boards/1/turns/2", "/boards/1/turns/2?as=yellow"),
    "public JSON": ("/boards/1.json",),
    "seat.json": ("/boards/1/seat.json",),
}
CHANNELS = {
    *COMMANDS,
    *PAGES,
    "turns",
    "pictures",
    "edit",
    "refusals",
    "mends",
    "previews",
    "drafts",
    "sends",
}


class Spied(OneOfTwo):
    """A game at which every viewer tries every way to look."""

    def play(self, url, turns):
        self.start()
        with (
            httpx.Client(base_url=url, trust_env=False, timeout=60) as own,
            httpx.Client(base_url=url, trust_env=False, timeout=60) as public,
        ):
            self.browsers = {"ann": own, OUTSIDER: public}
            assert own.post(signin_link(self.site, url, "ann")).status_code == 303
            self.site.sent.pop()
            self.guard = own.get("/boards/1/seat.json").json()["guard"].encode()
            for turn in range(1, turns + 1):
                if turn == 2:
                    self.probe()
                self.play_turn(between=lambda: self.browse("public JSON", "seat.json"))
                if turn == 2:
                    self.edit_in_secret()
            self.look()
        self.truth = self.state.board
        return self

    def probe(self):
        far, home = self.far[0], self.home[0]
        farther, beside = (WORLD.borders[code][0] for code in (far, home))
        text = PROBES.format(home=home, next=beside, far=far, farther=farther, sea=self.sea)
        self.site.order("ann", text)
        self.note_mail("refusals")
        offer = self.site.order("ann", f"{home} 999 -> {beside}")
        self.site.reply(offer, "YES")
        self.note_mail("mends")
        for user in ("ann", OUTSIDER):
            self.site.command(user, f"{self.game} preview 1", f"{home} 1 -> {beside}\n{text}")
        self.note_mail("previews")
        with self.site.server.reading() as context:
            draft = {"seat": "red", "opening": find_match(context, 1, lock=False).board.opening, "tap": home}
        for user, browser in self.browsers.items():
            asked = json.dumps(draft | {"own": user == "ann", "lines": [f"{far} 2 -> {farther}"]})
            self.note_page("drafts", user, browser.post("/boards/1/draft", data={"draft": asked}))
        self.note_page("sends", "ann", send(self.browsers["ann"], text))

    def look(self):
        for channel, commands in COMMANDS.items():
            for user, command in commands:
                self.site.command(user, f"{self.game} {command}")
            self.note_mail(channel)
        self.browse(*PAGES)
        self.site.command("ann", "set USER PASS format html")
        self.site.order("ann", "SHOW")
        self.note_mail("show")
        self.note_page("pictures", OUTSIDER, self.browsers[OUTSIDER].get("/boards/1.png"))

    def browse(self, *channels):
        for channel in channels:
            for user, browser in self.browsers.items():
                for path in PAGES[channel]:
                    self.note_page(channel, user, browser.get(path))

    def note_page(self, channel, user, response):
        assert response.status_code == (403 if (channel, user) == ("seat.json", OUTSIDER) else 200)
        self.shown[channel, user].append(response.content.replace(self.guard, b""))


@pytest.fixture
def leaks(reused, monkeypatch, change_settings):
    """Plays two games, and gives what differs between them, by channel."""
    site = reused.after("fog", lambda site: site.signup("ann", "amy", "bob", "cy", MASTER, WATCHER, OUTSIDER))
    web = {"web_url": "http://games.example.net", "listen": {"web": "127.0.0.1:0"}}
    change_settings(site, limits={"mails_per_hour": 10_000}, **web)
    monkeypatch.setattr(site, "mailer", Mailer(site.server))

    def play(game, terms, turns, seed=""):
        one, other = (
            Spied(reused.restore("fog"), monkeypatch, game, terms, terms + seed, which).play(host.url, turns)
            for which in (0, 1)
        )
        assert one.truth != other.truth
        assert {channel for channel, _ in one.shown} == CHANNELS
        return {
            channel: f"{viewer}: {difference(one.shown[channel, viewer], other.shown[channel, viewer])}"
            for channel, viewer in {*one.shown, *other.shown}
            if one.shown[channel, viewer] != other.shown[channel, viewer]
        }

    with WebHost(site.server) as host:
        yield play


def difference(one, other):
    lines = (str(each).split("\\n") for each in (one, other))
    return "\n".join(line[:200] for line in list(unified_diff(*lines, n=1))[:20])


@pytest.mark.parametrize(
    ("game", "terms", "turns"),
    [
        ("simrisk", "-fog -teams=2 -moves=1", 3),
        ("simrisk", "-fog=light -continents=sole", 2),
        ("risk", "-fog -navies -regional -transport -overrun", 3),
    ],
)
def test_no_viewer_can_tell_two_games_apart(leaks, game, terms, turns):
    found = leaks(game, terms, turns)
    assert not found, "\n\n".join(f"{channel}, to {shown}" for channel, shown in found.items())


def test_with_the_gate_left_open_each_channel_is_found_to_leak(leaks, monkeypatch):
    monkeypatch.setattr(Match, "is_in_fog", False)
    monkeypatch.setattr(
        Match, "view_of", lambda match, state, seat: match.rules.view(state, Unfogged(seat and seat.colour))
    )
    faults = simrisk_turn.faults

    def telling_faults(state, *orders):
        return {at: Fault(fault.code, str(state.board)) for at, fault in faults(state, *orders).items()}

    monkeypatch.setattr(simrisk_turn, "faults", telling_faults)
    # The lists of boards and of who is ready read no position.
    assert set(leaks("simrisk", "-fog", 2)) == CHANNELS - {"lists"}
