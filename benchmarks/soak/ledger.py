"""What the players sent and were shown, written down as it happens. It imports nothing of the server."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta

ORDERS, SECRETS, TURNS, RECORDS, OTHER = KINDS = ("orders", "secrets", "turns", "records", "other")
_TOKEN = re.compile(r"\bpb[a-z2-7]{24}\b")
_PRESS_WORD = re.compile(r"zq\d+qz")
_SEED = re.compile(r"\b[0-9a-f]{32}\b")
_SEED_HASH = re.compile(r"\b[0-9a-f]{64}\b")
_COUNTED = re.compile(r"\((\w+), (\d+)\)|(\w+) \((?:mate )?\w+ (\d+)\)")
_OWNED = re.compile(r"\((\w+)\)")
_CARD = re.compile(r"\((\w+), (?:infantry|cavalry|artillery)\)")
_REMEMBERED = re.compile(r"\((\w+), last seen in turn (\d+)")
_ORDER = re.compile(r"^\| (\w+) \d+(?: -> \w+)?(?:  \(.*)?$", re.MULTILINE)
_COLOUR = re.compile(r"You are (red|blue|yellow|green|purple|orange)\b")
_TAKEN = re.compile("Your orders are (in|done)|That is noted")


@dataclass
class Send:
    lines: tuple[str, ...]
    is_final: bool
    is_answered: bool = False
    is_taken: bool = False
    answer: str = ""


@dataclass
class Turn:
    """One player's part in a turn."""

    told_at: datetime
    length: timedelta
    is_skipped: bool
    sends: list[Send] = field(default_factory=list)
    is_void: bool = False


@dataclass
class Sight:
    """What one mail or page showed of a running board. Territories and cards go by their codes."""

    reader: str
    turn: int
    armies: dict[str, int]
    owners: list[str]
    ordered_from: list[str]
    cards: list[str]
    story: str = ""
    # With the turn in which he is said to have seen each.
    remembered: Sequence[tuple[str, str]] = ()


@dataclass
class Board:
    turns: dict[tuple[int, str], Turn] = field(default_factory=dict)
    sights: list[Sight] = field(default_factory=list)
    readers: set[str] = field(default_factory=set)
    seed_hashes: set[str] = field(default_factory=set)
    first_told: dict[int, datetime] = field(default_factory=dict)
    last_armies: dict[str, dict[str, int]] = field(default_factory=dict)
    ended_at: datetime | None = None
    # A late yes has the board dealt again: the first turns that it undid, and each player's colours.
    void_turns: list[Turn] = field(default_factory=list)
    colours: dict[str, list[str]] = field(default_factory=dict)
    began_short: bool = False
    is_on_ladder: bool = False
    is_in_season: bool = False
    # Who has made up his mind to resign.
    leaver: str = ""


class Ledger:
    def __init__(self, now):
        self.now, self.counts, self.findings = now, Counter(), []
        self.boards = defaultdict(Board)
        # By the Message-ID of a player's mail.
        self.sends, self.answers = {}, {}
        # When each word that could be a seed was first shown to anybody.
        self.seeds_shown = {}
        self._recipients, self._token_owners, self._press_readers = {}, {}, {}

    def find(self, kind, text):
        self.findings.append((kind, text))
        print(f"FOUND ({kind}) on {self.now:%d %b %Y, %H:%M}: {text}", flush=True)

    def new_secret(self, readers):
        word = f"zq{len(self._press_readers)}qz"
        self._press_readers[word] = set(readers)
        return word

    def note_letter(self, letter):
        """False for a copy of one that has come before."""
        self._search(letter.reader, letter.body, letter.subject, letter.head)
        message_id = letter["Message-ID"]
        if message_id in self._recipients:
            self.counts["copies with the same Message-ID"] += 1
            return False
        self._recipients[message_id] = letter.reader
        self.counts["mails out"] += 1
        self.counts["mails with a picture"] += letter.has_picture
        self.counts["press delivered"] += letter.kind == "press"
        self._note_answer(letter)
        if letter.board and letter.kind in ("report", "reminder", "receipt", "press"):
            self._note_board(letter, self.boards[letter.board])
        return True

    def note_page(self, user, path, response):
        self.counts["page requests"] += 1
        self._search(user, response.text, path)
        if response.status_code >= 500:
            self.find(OTHER, f"{path} gave {response.status_code}")

    def note_seat_page(self, user, seat):
        if seat["status"] != "over":
            armies = {code: count for code, (_, count) in seat["board"].items() if count is not None}
            owners = [code for code, (owner, _) in seat["board"].items() if owner]
            ordered_from = [line.split()[0] for line in seat["orders"] if " " in line]
            sight = Sight(user, seat["turn"], armies, owners, ordered_from, seat["hand"])
            self.boards[seat["number"]].sights.append(sight)

    def _search(self, reader, text, place, head=""):
        for token in _TOKEN.findall(f"{head} {text}"):
            if (owner := self._token_owners.setdefault(token, reader)) != reader:
                self.find(SECRETS, f"{reader} got a token of {owner} in {place}")
        for word in _PRESS_WORD.findall(text):
            if reader not in self._press_readers[word]:
                self.find(SECRETS, f"{reader} read the press {word} in {place}")
        if "-s3cret" in text:
            self.find(SECRETS, f"{reader} got a password in {place}")
        for word in _SEED.findall(text):
            self.seeds_shown.setdefault(word, self.now)

    def _note_answer(self, letter):
        asked = letter["In-Reply-To"]
        if asked not in self.answers or letter.kind in ("invitation", "press"):
            return
        if letter.kind == "error" and "fault of its own" in letter.words:
            self.counts["mails held and retried"] += 1
            return
        self.answers[asked] += 1
        if self.answers[asked] > 1:
            self.find(ORDERS, f"{asked} was answered twice: {letter.subject}: {letter.words[:200]}")
        if send := self.sends.pop(asked, None):
            send.is_answered, send.answer = True, letter.words[:300]
            send.is_taken = letter.kind == "receipt" and bool(_TAKEN.search(letter.opening))
        elif letter.kind == "error":
            self.find(OTHER, f"{asked} was refused: {letter.words[:300]}")

    def _note_deal(self, report, board):
        board.began_short |= "The game begins without" in report.opening
        if report.turn == 1 and (colour := _COLOUR.search(report.opening)):
            board.colours.setdefault(report.reader, []).append(colour[1])
        if "the board is dealt again" in report.opening and (
            turn := board.turns.pop((1, report.reader), None)
        ):
            turn.is_void = True
            board.void_turns.append(turn)

    def _note_board(self, letter, board):
        board.readers.add(letter.reader)
        if letter.kind == "press":
            return
        lines = letter.text.splitlines()
        seen = "\n".join(line for line in lines if not line.startswith("| In the fog"))
        armies = {a or c: int(b or d) for a, b, c, d in _COUNTED.findall(seen)}
        if letter.kind == "report":
            board.first_told.setdefault(letter.turn, self.now)
            board.is_on_ladder |= "This game is from the ladder" in letter.opening
            board.is_in_season |= "of the season" in letter.opening
            board.seed_hashes.update(_SEED_HASH.findall(letter.text) if letter.turn == 1 else ())
            self._note_deal(letter, board)
            if "the game is over" in letter.subject:
                board.ended_at = board.ended_at or self.now
                board.last_armies[letter.reader] = armies
                return
        sections = letter.sections.items()
        orders = "".join(text for heading, text in sections if heading != "How to order")
        events = "".join(text for heading, text in sections if " turn " in heading).splitlines()
        # The header of a receipt that closed a turn names the next.
        named = re.search(r"\] Turn (\d+)", letter.subject)
        sight = Sight(
            letter.reader,
            int(named[1]) if named else letter.turn,
            armies,
            owners=_OWNED.findall(" ".join(line for line in lines if line.startswith("| In the fog,"))),
            ordered_from=_ORDER.findall(orders),
            # Cards that have been traded are public.
            cards=_CARD.findall(" ".join(line for line in lines if "traded" not in line)),
            story=" ".join(event for event in events if not _CARD.search(event)),
            remembered=_REMEMBERED.findall(letter.text),
        )
        board.sights.append(sight)
