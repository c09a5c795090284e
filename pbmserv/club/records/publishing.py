"""A finished board's record for anyone to read: it still replays, but has no order that never ran."""

from collections.abc import Callable, Collection, Iterator, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from msgspec import Raw
from msgspec.structs import replace

from pbmserv.club.boards import log
from pbmserv.club.boards.match import Match
from pbmserv.club.records.record import Record, export, read_record, summarise
from pbmserv.club.records.verification import MismatchError, Replay
from pbmserv.engine.notation.reading import BY_COLOUR
from pbmserv.engine.options import RulesError
from pbmserv.engine.order_sheet import is_word
from pbmserv.engine.view import REFEREE, PlayerId
from pbmserv.store.columns import to_json

# Where a standing order was given: its entry's place in the turn, and its line's in the entry.
Place = tuple[int, int]


class _Step(NamedTuple):
    """An entry that may be shown. Its standing orders, by line, are shown only if the turn needs them."""

    entry: log.Entry
    standing: Collection[int] = ()


def public_json(match: Match) -> str:
    return _public_json(to_json(export(match)))


# It costs a replay, and anyone may ask for it.
@lru_cache(8)
def _public_json(whole: str) -> str:
    record = read_record(whole)
    record = replace(record, seats=tuple(replace(seat, plans=()) for seat in record.seats))
    try:
        return to_json(_Publisher(record).publish())
    except (MismatchError, RulesError):
        # It was played under a rule that has been corrected since. Its stored positions hold secrets.
        return to_json(replace(record, orders={}, state=Raw("null"), log=()))


class _Publisher:
    """Plays each turn twice: as it was played, and as it will be shown."""

    def __init__(self, record: Record) -> None:
        self._record, self._played, self._shown = record, Replay(record), Replay(record)
        self._game, self._rules = self._played.game, self._played.rules
        # The last word of each player on each matter, since one that takes an order back leaves no trace.
        self._given: dict[tuple[PlayerId, tuple[str, ...]], Any] = {}

    def publish(self) -> Record:
        record, shown = self._record, self._shown
        entries = [entry for turn in _turns(record.log) for entry in self._turn(turn)]
        if shown.state is None:
            return record
        summary = summarise(self._game, shown.state, {seat.colour: seat.name for seat in record.seats})
        return replace(record, orders=summary.orders, state=Raw(to_json(shown.state)), log=tuple(entries))

    def _turn(self, entries: Sequence[log.Entry]) -> list[log.Entry]:
        """The entries to show for one turn, with the fewest standing orders that give the same outcome."""
        played, shown = self._played, self._shown
        is_secret = played.progress.simultaneous
        steps = self._hidden_standing_orders(entries[0])
        steps += self._secret_turn(entries) if is_secret else self._open_turn(entries)
        start = shown.state, shown.dice.counter
        result: list[log.Entry] = []

        def is_the_same_with(places: Collection[Place]) -> bool:
            shown.state, shown.dice.counter = start
            result[:] = self._show(steps, places)
            # Who was ready is public, but is all that is left of a secret turn that never ran.
            never_ran = is_secret and not isinstance(entries[-1], log.Opening)
            return never_ran or self._sight(shown) == self._sight(played)

        if not is_the_same_with(()):
            every = [(number, line) for number, step in enumerate(steps) for line in step.standing]
            if not is_the_same_with(_fewest(every, [], is_the_same_with)):
                raise MismatchError("the turn cannot be shown")
        if isinstance(entries[-1], log.Opening):
            shown.openings[log.opens_turn(entries[-1])] = shown.state
        return result

    def _hidden_standing_orders(self, first: log.Entry) -> list[_Step]:
        if not self._given:
            return []
        state = self._played.state
        in_force = {
            (player, order.subjects): order
            for player in self._played.progress.alive
            for order in self._rules.standing_orders(state, player)
        }
        return [
            _Step(log.Orders(first.at, first.turn, first.dice, player, (self._spelt(order),)), (0,))
            for (player, _), order in (self._given | in_force).items()
            if player in self._played.progress.alive
        ]

    def _open_turn(self, entries: Sequence[log.Entry]) -> list[_Step]:
        """Orders run as they come, unless their mail is refused. Of that one, only the fact is shown."""
        steps = []
        for entry in entries:
            self._played.apply(entry)
            if not isinstance(entry, log.Orders):
                steps.append(_Step(entry))
            elif self._played.effect == "nothing":
                steps.append(_Step(replace(entry, orders=(), had_unreadable=True)))
            else:
                steps.append(_Step(entry, self._standing_lines(entry)))
        return steps

    def _secret_turn(self, entries: Sequence[log.Entry]) -> list[_Step]:
        """Only the orders that stood at the end ran. A seat that sent any other has them as one entry."""
        *body, last = entries
        for entry in body:
            self._played.apply(entry)
        ran = {
            player: tuple(
                self._spelt(order)
                for order in self._rules.standing_orders(self._played.state, player)
                if isinstance(last, log.Close) and not self._rules.is_timeless(order)
            )
            for player in self._played.progress.alive
        }
        self._played.apply(last)
        sent: dict[PlayerId, list[str]] = {player: [] for player in ran}
        for entry in body:
            if isinstance(entry, log.Orders):
                self._standing_lines(entry)
                pairs = zip(entry.orders, self._orders(entry), strict=True)
                sent[entry.player] += [line for line, order in pairs if not is_word(order)]
        changed = [player for player in ran if tuple(sent[player]) != ran[player]]
        kept = [
            entry
            for entry in body
            if not (isinstance(entry, log.Orders | log.Undo) and entry.player in changed)
        ]
        sheets = [log.Orders(last.at, last.turn, last.dice, player, ran[player]) for player in changed]
        return [_Step(entry) for entry in (*kept, *(sheet for sheet in sheets if sheet.orders), last)]

    def _show(self, steps: Sequence[_Step], places: Collection[Place]) -> Iterator[log.Entry]:
        shown = self._shown
        for number, (entry, standing) in enumerate(steps):
            entry = replace(entry, dice=shown.dice.counter)
            if isinstance(entry, log.Orders) and standing:
                lines = enumerate(entry.orders)
                told = tuple(text for line, text in lines if line not in standing or (number, line) in places)
                if not told:
                    continue
                entry = replace(entry, orders=told)
            if not isinstance(entry, log.Handover | log.Announcement | log.End):
                shown.state = shown.outcome(entry)
            yield replace(entry, state=Raw(to_json(shown.state))) if isinstance(entry, log.Opening) else entry

    def _standing_lines(self, entry: log.Orders) -> list[int]:
        """Which of an entry's lines are standing orders. They are noted for later turns."""
        found = {
            line: order for line, order in enumerate(self._orders(entry)) if self._rules.is_timeless(order)
        }
        self._given |= {(entry.player, order.subjects): order for order in found.values()}
        return list(found)

    def _orders(self, entry: log.Orders) -> list[Any]:
        return [line.order for line in self._game.notation.read("\n".join(entry.orders), BY_COLOUR).lines]

    def _spelt(self, order: Any) -> str:
        return self._game.notation.spell(order, {})

    def _sight(self, replay: Replay) -> object:
        """All that the public can tell of where a replay has got to."""
        return replay.dice.counter, replay.state and self._rules.view(replay.state, REFEREE)


def _turns(entries: Sequence[log.Entry]) -> Iterator[Sequence[log.Entry]]:
    """The log in pieces, each up to and with the entry that opens the next turn."""
    start = 0
    for end, entry in enumerate(entries, 1):
        if isinstance(entry, log.Opening) or end == len(entries):
            yield entries[start:end]
            start = end


def _fewest(spare: list[Place], sure: list[Place], suffice: Callable[[list[Place]], bool]) -> list[Place]:
    """Those of `spare` that are needed besides `sure`, found by halves."""
    if suffice(sure):
        return []
    if len(spare) <= 1:
        return spare
    first, second = spare[: len(spare) // 2], spare[len(spare) // 2 :]
    of_second = _fewest(second, sure + first, suffice)
    return _fewest(first, sure + of_second, suffice) + of_second
