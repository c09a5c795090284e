"""What the fog leaves of a view, and of a turn's events."""

from collections import Counter

from msgspec.structs import replace

from pbmserv.engine.deployment import Deployed
from pbmserv.engine.fog import Ground, Sight, supposed_board
from pbmserv.engine.holdings import standings
from pbmserv.engine.maps import load_map
from pbmserv.engine.view import HIDDEN, Arrow, PlayerId
from pbmserv.games.simrisk.rules.state import Events, Fall, SimView, State


def ground_of(state: State) -> Ground:
    return Ground(load_map(state.map), state.board, state.players, state.teams)


def sight_of(state: State, seat: PlayerId | None) -> Sight:
    fallen = [fall.player for fall in state.last.falls] if state.last else []
    return Sight(ground_of(state), state.variant.fog == "light", state.memories, seat, fallen)


def veiled(state: State, view: SimView, sight: Sight) -> SimView:
    view = sight.veil(view)
    if not state.variant.sole:
        return view
    # Whether he is alone in a continent that he cannot see all of, he learns only from the armies due.
    known = standings(sight.ground.map, supposed_board(view), state.players, state.hands, sole=True)
    rows = (
        replace(row, income=view.due.get(row.player, sure.income), continents=sure.continents)
        if row.player in sight.side
        else row
        for row, sure in zip(view.standings, known, strict=True)
    )
    return replace(view, standings=tuple(rows))


def events_seen(events: Events, sight: Sight) -> Events:
    """The events as far as they touched a watched territory. A side always watches its own armies."""
    watched, side = sight.watched, sight.side
    deployments = (
        each if each.player in side else _placed_in_sight(each, sight) for each in events.deployments
    )
    return Events(
        events.phase,
        deployments=tuple(each for each in deployments if each.added or each.player in side),
        marches=_marches_seen(events, sight),
        crossings=tuple(each for each in events.crossings if _is_whole(each.larger, sight)),
        battles=tuple(battle for battle in events.battles if battle.territory in watched),
        changes=tuple(change for change in events.changes if change.territory in watched),
        earned=tuple(player for player in events.earned if player in side),
        falls=tuple(
            fall if fall.player in side or fall.heir in side else Fall(fall.player, None, 0)
            for fall in events.falls
        ),
        unseen_changes=tuple(
            change for change in events.changes if sight.is_light and change.territory not in watched
        ),
    )


def _placed_in_sight(deployed: Deployed, sight: Sight) -> Deployed:
    codes = sorted(sight.watched.intersection(deployed.added))
    return Deployed(deployed.player, 0, {code: deployed.added[code] for code in codes})


def _is_whole(march: Arrow, sight: Sight) -> bool:
    return march.source in sight.watched and march.target in sight.watched


def _marches_seen(events: Events, sight: Sight) -> tuple[Arrow, ...]:
    """Whole marches; then, for each territory, all who left it for the fog and all who arrived from there."""
    fallen = {
        column: crossing.smaller.count
        for crossing in events.crossings
        for column in (crossing.larger, crossing.smaller)
    }
    halves: Counter[tuple[PlayerId, str, str]] = Counter()
    for march in events.marches:
        if march.source in sight.watched and march.target not in sight.watched:
            halves[march.player, march.source, HIDDEN] += march.count
        elif march.target in sight.watched and march.source not in sight.watched:
            halves[march.player, HIDDEN, march.target] += march.count - fallen.get(march, 0)
    return (
        *(march for march in events.marches if _is_whole(march, sight)),
        *(Arrow(*route, count) for route, count in sorted(halves.items()) if count),
    )
