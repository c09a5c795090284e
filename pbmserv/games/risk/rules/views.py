"""What a seat, or the public, sees of a game."""

from collections import Counter
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from pbmserv.engine.cards import in_map_order
from pbmserv.engine.fog import supposed_board
from pbmserv.engine.teams import confidants
from pbmserv.engine.view import HIDDEN, Arrow, PlayerId, Progress, Unfogged, Viewer, seat_of
from pbmserv.games.risk.rules import fog, opening
from pbmserv.games.risk.rules.events import Battle, Event, Moved, Placed, Sailed, SeaBattle, Traded
from pbmserv.games.risk.rules.options import is_on
from pbmserv.games.risk.rules.orders import Ally
from pbmserv.games.risk.rules.state import RiskView, State
from pbmserv.games.risk.rules.turns import standings


def progress(state: State) -> Progress:
    alive, teams = state.alive, state.teams
    if state.opening:
        waiting = opening.waiting(state, state.opening)
        return Progress(state.number, "deploy", alive, alive, waiting, True, teams=teams)
    if state.turn is None:
        return Progress(state.number, "attack", alive, (), (), False, winners=state.winners, teams=teams)
    acting = (state.turn.player,)
    phase = "deploy" if state.turn.has_unplaced else "attack"
    return Progress(
        state.number, phase, alive, acting, () if state.turn.ended else acting, False, teams=teams
    )


def view(state: State, viewer: Viewer) -> RiskView:
    seat = seat_of(viewer)
    turn, last, now = state.turn, state.last, progress(state)
    mates = confidants(now, seat) if seat else []
    due = state.opening.due if state.opening else {turn.player: turn.left} if turn and turn.left else {}
    seen = RiskView(
        game="risk",
        map=state.map.name,
        options=state.options,
        progress=now,
        standings=standings(state),
        board=state.board,
        due=due,
        navies=tuple(state.navies.values()),
        shows_seas=is_on(state.options, "navies"),
        round=state.round,
        units=state.units,
        navies_built=state.navies_built,
        next_navies=state.next_navies,
        turn=turn,
        last=last
        and replace(last, events=tuple(_as_seen_by(event, (seat, *mates)) for event in last.events)),
        events=state.events[state.latest :] if turn and turn.player == seat else (),
    )
    if state.options.get("fog") and not isinstance(viewer, Unfogged):
        seen = fog.veiled(seen, fog.sight_of(state, seat))
    public = with_marks(seen, seen.last.events if seen.last else ())
    if seat is None:
        return public
    return replace(
        public,
        seat=seat,
        hand=in_map_order(state.map, state.hands.get(seat, ())),
        sheet=state.opening.sheets.get(seat) if state.opening else None,
        standing=state.standing.get(seat, ()),
        hosts=tuple(
            host for host in now.alive if host in mates or Ally(seat) in state.standing.get(host, ())
        ),
        mates_hands={mate: state.hands.get(mate, ()) for mate in mates},
        mates_orders={mate: state.kept_orders(mate) for mate in mates},
    )


def state_seen(seen: RiskView) -> State:
    """As much of the state as a view shows, and a guess at what the fog hides, for trying orders on."""
    return State(
        options=seen.options,
        players=tuple(row.player for row in seen.standings),
        teams=seen.progress.teams,
        board=supposed_board(seen),
        units=seen.units,
        navies={navy.name: navy for navy in seen.navies},
        navies_built=seen.navies_built,
        next_navies=seen.next_navies,
        hands={seen.seat: seen.hand} if seen.seat else {},
    )


def with_marks(plain: RiskView, events: Sequence[Event]) -> RiskView:
    """The view with the arrows, battles and placements that show these events on the map."""
    placed: Counter[str] = Counter()
    for event in events:
        if isinstance(event, Placed) and event.kind == "army":
            placed.update(event.counts)
    fields = [event.target for event in events if isinstance(event, Battle)]
    fields += [event.sea for event in events if isinstance(event, SeaBattle)]
    return replace(plain, arrows=_merged(events), battles=tuple(dict.fromkeys(fields)), placed=dict(placed))


def _as_seen_by(event: Event, side: Sequence[PlayerId | None]) -> Event:
    if isinstance(event, Traded) and event.player not in side:
        return replace(event, trade=event.trade.face_down())
    return event


def _merged(events: Sequence[Event]) -> tuple[Arrow, ...]:
    """One arrow a route. Repeated attacks are mostly the same armies, so the largest stands for them."""
    routes: dict[Arrow, list[int]] = {}
    for event in events:
        for arrow in _arrows(event):
            if HIDDEN not in (arrow.source, arrow.target):
                routes.setdefault(replace(arrow, count=0), []).append(arrow.count)
    return tuple(
        replace(route, count=max(counts) if route.kind == "attack" else sum(counts))
        for route, counts in routes.items()
    )


def _arrows(event: Event) -> Iterator[Arrow]:
    if isinstance(event, Battle):
        for source, count in event.sources.items():
            yield Arrow(event.player, source, event.target, count, "attack")
    elif isinstance(event, Moved):
        yield Arrow(event.player, event.source, event.target, event.count)
    elif isinstance(event, Sailed) and event.source != event.target:
        yield Arrow(event.player, event.source, event.target, 1, "sail")
