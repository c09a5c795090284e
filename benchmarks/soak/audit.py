"""Holds a finished game's exported record against the ledger. Of the server it calls only `verify`."""

import copy
import hashlib
import json
import re
from collections import Counter
from datetime import datetime, timedelta

import pbmserv
from benchmarks.soak import maps
from benchmarks.soak.ledger import ORDERS, RECORDS, SECRETS, TURNS

# The players' clock moves in steps, and the server's a few minutes within each.
_SLACK = timedelta(minutes=30)


class Audit:
    def __init__(self, ledger, text):
        self.ledger, self.text, self.record = ledger, text, json.loads(text)
        record, self.counts = self.record, ledger.counts
        self.board, self.log = ledger.boards[record["number"]], record["log"]
        self.colours = {seat["name"]: seat["colour"] for seat in record["seats"] if not seat["bot"]}
        self.handovers = [entry for entry in self.log if entry["kind"] == "handover"]
        # The turn in which a bot took each seat that was given up.
        self.left_in = {entry["player"]: entry["turn"] for entry in self.handovers}
        self.deals = [entry for entry in self.log if entry["kind"] == "deal"]
        self.closes = {entry["turn"]: entry for entry in self.log if entry["kind"] == "close"}
        # The position as each turn opened.
        self.states = {1: self.deals[-1]["state"]} | {
            turn + 1: each["state"] for turn, each in self.closes.items()
        }
        self.territories = maps.territories(record["options"].get("map") or "world")
        self.fog = record["options"].get("fog")

    def run(self):
        self._check_orders()
        self._check_turns()
        self._check_secrets()
        self._check_record()
        options, game = self.record["options"], self.record["game"]
        self.counts.update(["games", f"games of {game}"])
        self.counts["games in fog"] += bool(self.fog)
        self.counts["games of teams"] += bool(options.get("teams"))
        self.counts["games on a player's map"] += bool(self.record["map"])
        self.counts["games in seasons"] += self.board.is_in_season
        self.counts["games on the ladder"] += self.board.is_on_ladder
        self.counts["games that were dealt again"] += len(self.deals) > 1
        self.counts["resignations"] += len(self.handovers)

    def _find(self, kind, text):
        self.ledger.find(kind, f"{self.record['game']} {self.record['number']}: {text}")

    def _check_orders(self):
        names = {colour: name for name, colour in self.colours.items()}
        logged, taken = Counter(), Counter()
        last_deal = self.log.index(self.deals[-1])
        # Colours change with a deal, so the orders that it made void are known by their lines alone.
        logged.update(tuple(entry["orders"]) for entry in self.log[:last_deal] if entry["kind"] == "orders")
        taken.update(send.lines for turn in self.board.void_turns for send in turn.sends if send.is_taken)
        for entry in self.log[last_deal:]:
            if entry["kind"] == "handover":
                names.pop(entry["player"], None)
            elif entry["kind"] == "orders" and entry["player"] in names:
                logged[entry["turn"], names[entry["player"]], tuple(entry["orders"])] += 1
        for (number, user), turn in self.board.turns.items():
            taken.update((number, user, send.lines) for send in turn.sends if send.is_taken)
            if turn.sends and turn.sends[-1].is_taken and number in self.closes:
                self._check_placed(number, user, turn.sends[-1].lines)
        self.counts["acknowledged orders"] += taken.total()
        for order in taken - logged:
            self._find(ORDERS, f"acknowledged, but lost: {order}")
        for order in logged - taken:
            self._find(ORDERS, f"applied more often than acknowledged: {order}")

    def _check_placed(self, number, user, lines):
        """A simultaneous deployment has no battle, so its last orders show in the position."""
        if self.record["game"] == "simrisk" or (self.record["game"], number) == ("risk", 1):
            for code, count in (line.split() for line in lines if line.count(" ") == 1):
                before, after = (self.states[each]["board"][code][1] for each in (number, number + 1))
                if after - before < int(count):
                    self._find(ORDERS, f"turn {number}: {user} placed {count} on {code}, and got fewer")

    def _check_turns(self):
        left = [(entry["player"], entry["vacancy"]) for entry in self.handovers]
        wanted = [(self.colours[self.board.leaver], "resigned")] if self.board.leaver else []
        if left != wanted:
            self._find(TURNS, f"the seats that went to a bot are {left}, and not {wanted}")
        for number, close in self.closes.items():
            self.counts["turns"] += 1
            state = self.states[number]
            acting = {holding[0] for holding in state["board"].values()}
            if isinstance(state.get("turn"), dict):
                acting = {state["turn"]["player"]}
            for user, colour in self.colours.items():
                if (
                    colour in acting
                    and self._holds(colour, number + 1)
                    and (loss := self._loss(number, user, close))
                ):
                    self._find(TURNS, f"turn {number}: {user} {loss}")

    def _holds(self, colour, turn):
        """Whether its first holder still had a seat as that turn opened."""
        return turn <= self.left_in.get(colour, turn)

    def _loss(self, number, user, close):
        turn = self.board.turns.get((number, user))
        self.counts["seats' turns"] += 1
        if turn is None:
            return "was never asked for orders"
        if turn.is_skipped:
            self.counts["seats' turns skipped on purpose"] += 1
            # A wrong clock would put a wrong time in the log, so the next report's arrival counts too.
            told_of_next = self.board.first_told.get(number + 1, self.board.ended_at)
            had = min(datetime.fromisoformat(close["at"]), told_of_next) - turn.told_at
            return f"had only {had} of {turn.length}" if had < turn.length - _SLACK else None
        if not any(send.is_final and send.is_taken for send in turn.sends):
            return f"was told at {turn.told_at}, answered in time, and did not count: {turn.sends[-1:]}"
        return None

    def _check_secrets(self):
        for reader in self.board.readers - {*self.colours, self.record["master"]}:
            self._find(SECRETS, f"{reader} has no seat, and got its mail")
        shown = self.ledger.seeds_shown.get(self.record["seed"])
        if shown and shown < min(datetime.fromisoformat(self.log[-1]["at"]), self.board.ended_at) - _SLACK:
            self._find(SECRETS, f"its seed was shown at {shown}")
        for sight in self.board.sights:
            for what, codes in self._too_much(sight).items():
                if codes and not self._is_of_an_earlier_deal(sight):
                    self._find(SECRETS, f"turn {sight.turn}: {sight.reader} saw {what} of {sorted(codes)}")

    def _is_of_an_earlier_deal(self, sight):
        """Whether it shows no more than its reader might see before the board was dealt again."""
        his = zip(reversed(self.deals), reversed(self.board.colours.get(sight.reader, ())), strict=False)
        for deal, colour in list(his)[1:] if sight.turn == 1 else ():
            then = copy.copy(self)
            then.states, then.colours, then.counts = {1: deal["state"]}, {sight.reader: colour}, Counter()
            if not any(then._too_much(sight).values()):
                return True
        return False

    def _too_much(self, sight):
        state, side = self.states[sight.turn], self._side(sight.reader)
        if not self._holds(self.colours.get(sight.reader), sight.turn):
            side = []
        hands = {card for colour in side for card in state.get("hands", {}).get(colour, ())}
        extra = {
            "the orders": set(sight.ordered_from) - self._held(state, side),
            "the cards": set(sight.cards) - hands,
        }
        self.counts["order lines checked"] += len(sight.ordered_from)
        self.counts["cards checked"] += len(sight.cards)
        if not self.fog:
            return extra
        self.counts["views in fog checked"] += bool(sight.armies)
        seen = self._seen(state, side)
        extra["the armies"] = set(sight.armies) - seen
        if self.record["game"] == "simrisk":
            extra["a memory"] = {
                code
                for code, turn in sight.remembered
                if code not in self._seen(self.states[int(turn)], side)
            }
        if self.fog == "full":
            extra["the owners"] = set(sight.owners) - seen
        if self.fog == "full" and self.record["game"] == "simrisk" and sight.story:
            self.counts["stories in fog checked"] += 1
            seen |= self._seen(self.states[max(1, sight.turn - 1)], side)
            extra["the events"] = self._named_in(sight.story) - seen
        return extra

    def _side(self, user):
        colour = self.colours.get(user)
        return next((team for team in self.states[1].get("teams", ()) if colour in team), [colour])

    def _held(self, state, side):
        return {code for code, holding in state["board"].items() if holding[0] in side}

    def _seen(self, state, side):
        held = self._held(state, side)
        return held.union(*(self.territories[code]["borders"] for code in held))

    def _named_in(self, story):
        codes = {each["name"]: code for code, each in self.territories.items()}
        longest_first = "|".join(map(re.escape, sorted(codes, key=len, reverse=True)))
        return {codes[name] for name in re.findall(rf"\b(?:{longest_first})\b", story)}

    def _check_record(self):
        try:
            pbmserv.verify(self.text)
        except pbmserv.PbmservError as error:
            self._find(RECORDS, f"does not verify: {error}")
        if self.board.seed_hashes != {hashlib.sha256(self.record["seed"].encode()).hexdigest()}:
            self._find(RECORDS, "its seed is not the one that was promised")
        closed = [entry["turn"] for entry in self.log if entry["kind"] == "close"]
        if closed != list(range(1, len(closed) + 1)):
            self._find(RECORDS, f"its turns closed as {closed}")
        armies = {code: count for code, (_, count) in self.record["board"].items()}
        for user in self.colours:
            if self.board.last_armies.get(user) != armies:
                self._find(RECORDS, f"{user} was not sent the record's last position")
