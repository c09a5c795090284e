"""What the fog leaves of a view, and of a turn's events."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain

from msgspec.structs import replace

from pbmserv.engine.fog import UNNAMED, Ground, Sight
from pbmserv.engine.view import HIDDEN, PlayerId
from pbmserv.games.risk.rules import events
from pbmserv.games.risk.rules.events import Battle, Eliminated, Event, Fleet, Moved, Placed
from pbmserv.games.risk.rules.options import is_on
from pbmserv.games.risk.rules.orders import Kind
from pbmserv.games.risk.rules.state import RiskView, State, Turn, Unit


def ground_of(state: State) -> Ground:
    has_seas = is_on(state.options, "navies")
    return Ground(state.map, state.board, state.players, state.teams, has_seas, state.navies.values())


def first_navies(players: Sequence[PlayerId]) -> dict[PlayerId, int]:
    """The number of each player's first navy. With one series for all, his own would count the others'."""
    return {player: number for number, player in enumerate(players, 1)}


def sight_of(state: State, seat: PlayerId | None) -> Sight:
    fallen = [each.victim for each in state.last.events if isinstance(each, Eliminated)] if state.last else []
    return Sight(ground_of(state), state.options["fog"] == "light", state.memories, seat, fallen)


def veiled(view: RiskView, sight: Sight) -> RiskView:
    """The view without what the fog hides. Its marks on the map are yet to be made."""
    view, turn, last = sight.veil(view), view.turn, view.last
    if turn and turn.player not in sight.side:
        # How far another has got with his turn would tell what he is doing.
        view = replace(view, turn=Turn(turn.player), progress=replace(view.progress, phase="deploy"))
    own_navies = [navy.name for navy in view.navies if navy.owner in sight.side]
    return replace(
        view,
        units={
            place: units if place in own_navies or view.board[place].owner in sight.side else _bare(units)
            for place in (*view.board, *own_navies)
            if (units := view.units.get(place))
        },
        next_navies={player: number for player, number in view.next_navies.items() if player in sight.side},
        last=last and replace(last, events=_Witness(sight, sight.watched).account(last.events)),
        events=_Witness(sight, sight.watching).account(view.events),
    )


def _bare(units: Sequence[Unit]) -> tuple[Unit, ...]:
    """A rival's units, without the continents that gave them or what they have done."""
    return tuple(Unit(kind, HIDDEN) for kind in sorted(unit.kind for unit in units))


class _Witness:
    """Tells events as far as they touched these places, or the pieces of the side that sees them."""

    def __init__(self, sight: Sight, places: set[str]) -> None:
        self._sight, self._side, self._places = sight, sight.side, places

    def account(self, history: Sequence[Event]) -> tuple[Event, ...]:
        """In the order that they happened, but for what would tell more in that order than it should."""
        told: list[Event] = []
        for event in chain.from_iterable(map(self._parts, history)):
            was = told[-1] if told else None
            if isinstance(was, Moved) and isinstance(event, Moved) and _look_like_one(was, event):
                told[-1] = replace(was, count=was.count + event.count)
            else:
                told.append(event)
        ends = [event for event in told if isinstance(event, events.Closed)]
        deeds = [event for event in told if not isinstance(event, events.Closed)]
        return (*self._placements(history), *deeds, *self._unwitnessed(history), *ends)

    def _placements(self, history: Sequence[Event]) -> Iterator[Placed]:
        """Rivals' placements as sums, since their pieces would tell of cards and of orders left out."""
        sums: dict[tuple[PlayerId, Kind], Counter[str]] = {}
        for event in history:
            if isinstance(event, Placed) and event.player not in self._side:
                for code in self._places.intersection(event.counts):
                    sums.setdefault((event.player, event.kind), Counter())[code] += event.counts[code]
        for (player, kind), counts in sorted(sums.items()):
            yield Placed(player, dict(sorted(counts.items())), kind)

    def _unwitnessed(self, history: Sequence[Event]) -> Iterator[events.Unwitnessed]:
        battles = [event for event in history if isinstance(event, Battle) and not self._sees(event)]
        taken = [battle for battle in battles if battle.advanced and self._sight.is_light]
        falls = [event for event in history if isinstance(event, Eliminated) and not self._is_party(event)]
        if taken or falls:
            territories = tuple(sorted(battle.target for battle in taken))
            victims = tuple(sorted(fall.victim for fall in falls))
            yield events.Unwitnessed((taken or falls)[0].player, territories, victims)

    def _parts(self, event: Event) -> Iterator[Event]:
        is_own = event.player in self._side
        match event:
            case events.SeaBattle(_, sea, attacker, defenders):
                if is_own or sea in self._places or any(fleet.owner in self._side for fleet in defenders):
                    yield replace(
                        event, attacker=self._fleet(attacker), defenders=tuple(map(self._fleet, defenders))
                    )
            case Eliminated():
                if self._is_party(event):
                    yield event if event.victim in self._side else replace(event, navies=0)
            case _ if is_own:
                yield event
            case Battle():
                yield from self._battle(event)
            case Moved() | events.Retreated() | events.Sailed():
                yield from self._journey(event)
            case events.Built() | events.Loaded() | events.Unloaded() if event.port in self._places:
                yield replace(event, navy=UNNAMED)
            case events.Stacked() | events.Unstacked() if event.sea in self._places:
                yield replace(event, navy=UNNAMED)
            case events.Closed():
                yield replace(event, drew_card=False)

    def _journey(self, event: Moved | events.Retreated | events.Sailed) -> Iterator[Event]:
        seen = replace(event, source=self._named(event.source), target=self._named(event.target))
        if isinstance(seen, events.Sailed):
            seen = replace(seen, navy=UNNAMED)
        elif isinstance(seen, Moved) and not seen.target:
            seen = replace(seen, taker=None)
        if seen.source or seen.target:
            yield seen

    def _battle(self, battle: Battle) -> Iterator[Event]:
        sources: Counter[str] = Counter()
        for place, count in battle.sources.items():
            sources[self._named(place)] += count
        if self._sees(battle):
            yield replace(battle, sources=dict(sorted(sources.items())))
        else:
            yield from (events.Sortie(battle.player, *party) for party in sorted(sources.items()) if party[0])

    def _sees(self, battle: Battle) -> bool:
        return battle.target in self._places or battle.player in self._side or battle.defender in self._side

    def _is_party(self, fall: Eliminated) -> bool:
        return fall.player in self._side or fall.victim in self._side

    def _fleet(self, fleet: Fleet) -> Fleet:
        if fleet.owner in self._side:
            return fleet
        return replace(fleet, navies=(UNNAMED,) * len(fleet.navies), sunk=(UNNAMED,) * len(fleet.sunk))

    def _named(self, place: str) -> str:
        return place if place in self._places else HIDDEN


def _look_like_one(move: Moved, other: Moved) -> bool:
    return HIDDEN in (move.source, move.target) and replace(move, count=other.count) == other
