"""Plays a record again from its seed and its inputs, and compares every outcome."""

from typing import Any

import msgspec
from msgspec import Raw

from pbmserv.club.accounts.userids import BOT_NAME
from pbmserv.club.boards import log, orders
from pbmserv.club.boards.endings import NO_WINNER
from pbmserv.club.boards.match import seed_hash
from pbmserv.club.records.record import Record, Summary, summarise
from pbmserv.engine.dice import Dice
from pbmserv.engine.maps import add_map, name_in
from pbmserv.engine.maps.choosing import checked, chosen_map, key_in
from pbmserv.engine.options import RulesError, read_options
from pbmserv.engine.rules import Effect
from pbmserv.engine.script import Script
from pbmserv.engine.teams import with_mates
from pbmserv.engine.view import REFEREE, PlayerId, Progress
from pbmserv.errors import PbmservError
from pbmserv.games import GAMES, game_on
from pbmserv.notices import BoardStatus


class MismatchError(PbmservError):
    """The first place at which a record differs from its replay."""


def verify(record: Record) -> None:
    """Replay a record. Raises MismatchError at the first difference."""
    _run(Replay(record))


def check_for_import(record: Record) -> bool:
    """Check a record: True if it replays, and False if only a rule corrected since can explain why not.

    Such a record is then taken on its stored positions. Raises MismatchError for any other difference.
    """
    try:
        verify(record)
    except MismatchError:
        revisions = [entry.revision for entry in record.log if isinstance(entry, log.Deal | log.Close)]
        if not revisions or min(revisions) >= GAMES[record.game].rules.revision:
            raise
        _run(_StoredPositions(record))
        return False
    return True


class Replay:
    """A record, as far as it has been played again."""

    def __init__(self, record: Record) -> None:
        self.record = record
        self.game = game_on(record.game, _map_key(record))
        self.rules = self.game.rules
        self.dice = Dice(record.seed)
        self.state: Any = None
        self.deal: log.Deal | None = None
        self.openings: dict[int | None, Any] = {}
        self.end: log.End | None = None
        # Of the latest orders.
        self.effect: Effect = "nothing"

    @property
    def progress(self) -> Progress:
        if self.state is None:
            return Progress(turn=0, phase="", alive=(), acting=(), waiting=(), simultaneous=False)
        return self.rules.progress(self.state)

    def apply(self, entry: log.Entry) -> None:
        _require(entry.dice == self.dice.counter, "the dice counter differs")
        _require(entry.turn == self.progress.turn, "the turn differs")
        if isinstance(entry, log.Handover | log.Announcement):
            return
        _require(self.end is None, "play goes on after the end")
        if isinstance(entry, log.End):
            self._finish(entry)
            return
        _require(self.state is not None or isinstance(entry, log.Deal), "play begins before the deal")
        self.state = self.outcome(entry)
        if isinstance(entry, log.Deal | log.Close | log.Rollback):
            self._compare_opening(entry)

    def outcome(
        self, entry: log.Deal | log.Orders | log.Undo | log.Close | log.Edit | log.Delay | log.Rollback
    ) -> Any:
        match entry:
            case log.Deal():
                self.deal = entry
                _require(key_in(entry.options) == key_in(self.record.options), "the map differs")
                options = read_options(self.rules.options, entry.options)
                return self.rules.start(entry.seats, options, self.dice, entry.at)
            case log.Orders():
                _require(entry.player in self.progress.alive, "its player is not in the game")
                script = self._script(entry)
                submitted = self.rules.submit(
                    self.state, entry.player, script, self.dice, entry.at, entry.mends
                )
                self.effect = submitted.effect
                return submitted.state
            case log.Undo():
                keeper, progress = self.game.keeper, self.progress
                if keeper is None or not progress.simultaneous or entry.player not in progress.alive:
                    raise MismatchError("its player has no orders to take back")
                return keeper.with_sheet(self.state, entry.player, orders.read_sheet(self.game, entry.sheet))
            case log.Close():
                return self.rules.close(self.state, self.dice, entry.at)
            case log.Edit():
                return self.rules.edit(self.state, entry.territory, entry.owner, entry.armies)
            case log.Delay():
                return self.rules.extend_clock(self.state, entry.seconds)
            case log.Rollback():
                is_earlier = entry.to_turn < entry.turn and entry.to_turn in self.openings
                _require(is_earlier, "it goes back to a turn that was never played")
                return self.openings[entry.to_turn]

    def _script(self, entry: log.Orders) -> Script[Any]:
        colours = {colour: colour for colour in self._players()}
        script = self.game.notation.read("\n".join(entry.orders), colours)
        _require(len(script.lines) == len(entry.orders), "its orders cannot be read")
        return orders.as_logged(self.game, script, entry)

    def _compare_opening(self, entry: log.Opening) -> None:
        difference = "the position differs"
        if not isinstance(entry, log.Rollback) and entry.revision != self.rules.revision:
            difference += " (it was played under another revision of the rules)"
        _require(self._is_current(entry.state), difference)
        self.openings[log.opens_turn(entry)] = self.state

    def _finish(self, entry: log.End) -> None:
        """Check the winners. If the rules have not ended a game, its players or its master may have."""
        by_rule = self.progress.winners
        if by_rule is None:
            _require(set(entry.winners) <= self._in_the_game(), "a winner is not in the game")
        else:
            _require(entry.winners == by_rule, "the winners differ")
        _require(bool(entry.winners) != entry.text.endswith(NO_WINNER), "its words and its winners differ")
        self.end = entry

    def _in_the_game(self) -> set[PlayerId]:
        return set(with_mates(self.progress.teams, self.progress.alive))

    def _check_agreement(self, winners: set[PlayerId]) -> None:
        """A game that is ended early goes to every side that is still in it and has a person."""
        teams, seats = self.progress.teams, self.record.seats
        handovers = {each.player: each.vacancy for each in self.record.log if isinstance(each, log.Handover)}
        held = [seat for seat in seats if not (seat.vacancy or handovers.get(seat.colour))]
        # An import gives bots the seats that it was told nothing of, but keeps their names.
        possible = [seat.colour for seat in held if not (seat.bot and BOT_NAME.fullmatch(seat.name))]
        _require(winners <= set(with_mates(teams, possible)), "a winner had left the game, or is a bot")
        people = with_mates(teams, [seat.colour for seat in held if not seat.bot])
        _require(
            self._in_the_game() & set(people) <= winners, "a player who was still in the game is left out"
        )

    def compare_end(self) -> None:
        record, end = self.record, self.end
        names = {seat.colour: seat.name for seat in record.seats}
        _require(record.status in self._possible_statuses(), "`status` differs")
        summary = Summary()
        if self.deal:
            _require(self._is_current(record.state), "`state` differs")
            _require(self.deal.options == record.options, "`options` differs")
            _require(sorted(seat.colour for seat in record.seats) == self._players(), "`seats` differs")
            if end and end.winners and self.progress.winners is None:
                self._check_agreement(set(end.winners))
            summary = summarise(self.game, self.state, names)
        replayed = msgspec.structs.asdict(summary) | {
            "dice": self.dice.counter,
            "winners": tuple(names[colour] for colour in end.winners) if end else (),
            "ending": end.text if end else "",
        }
        for field, value in replayed.items():
            _require(getattr(record, field) == value, f"`{field}` differs")

    def _possible_statuses(self) -> tuple[BoardStatus, ...]:
        if self.end:
            return ("over",)
        if self.state is None:
            return ("open",)
        _require(self.progress.winners is None, "the game is won, but the log has no end")
        return ("active", "paused")

    def _players(self) -> list[PlayerId]:
        return sorted(standing.player for standing in self.rules.view(self.state, REFEREE).standings)

    def _is_current(self, stored: Raw) -> bool:
        try:
            return bool(msgspec.json.decode(stored, type=self.rules.state_type) == self.state)
        except msgspec.DecodeError:
            return False


class _StoredPositions(Replay):
    """Checks all that a replay does, but believes each stored position rather than work it out."""

    def apply(self, entry: log.Entry) -> None:
        if isinstance(entry, log.Deal):
            self.deal = entry
        if isinstance(entry, log.Opening):
            _require(self.deal is not None, "play begins before the deal")
            self._take_on_trust(entry.state)
        elif isinstance(entry, log.End):
            self._take_on_trust(self.record.state)
            self._finish(entry)

    def compare_end(self) -> None:
        self._take_on_trust(self.record.state)
        self.dice.counter = max(self.record.dice, *(entry.dice for entry in self.record.log))
        super().compare_end()

    def _take_on_trust(self, stored: Raw) -> None:
        try:
            self.state = msgspec.json.decode(stored, type=self.rules.state_type)
            self.rules.view(self.state, REFEREE)
        except (msgspec.DecodeError, LookupError, OSError, ValueError) as error:
            raise MismatchError("it holds a position that the game cannot have") from error


def _map_key(record: Record) -> str | None:
    """The key of the record's map, if it chose one. The rules then know that map."""
    key = key_in(record.options)
    try:
        if record.map or key != name_in(key):
            is_its_own = record.map and add_map(name_in(key), checked(record.map)).name == key
            _require(bool(is_its_own), "its map is not the one that it was played on")
        return chosen_map(record.options).name if "map" in record.options else None
    except RulesError as error:
        raise MismatchError(str(error)) from error


def _run(replay: Replay) -> None:
    record = replay.record
    _require(seed_hash(record.seed) == record.seed_hash, "the seed does not have the recorded hash")
    for number, entry in enumerate(record.log, 1):
        try:
            replay.apply(entry)
        except (MismatchError, RulesError) as error:
            raise MismatchError(f"log entry {number} (turn {entry.turn}): {error}") from error
    replay.compare_end()


def _require(holds: bool, difference: str) -> None:
    if not holds:
        raise MismatchError(difference)
