"""The one gate for secrets: a state to what a seat, or the public, may see."""

from msgspec import to_builtins
from msgspec.structs import replace

from pbmserv.engine.deployment import Deployed
from pbmserv.engine.fog import supposed_board
from pbmserv.engine.holdings import standings
from pbmserv.engine.maps import load_map
from pbmserv.engine.order_sheet import Sheet
from pbmserv.engine.teams import confidants, side_of
from pbmserv.engine.view import HIDDEN, PlayerId, Progress, Teams, Unfogged, View, Viewer, seat_of
from pbmserv.games.simrisk.rules import fog
from pbmserv.games.simrisk.rules.options import variant_of
from pbmserv.games.simrisk.rules.state import Events, SimView, State
from pbmserv.games.simrisk.rules.turn import conquests, deployment_of


def progress(state: State) -> Progress:
    alive = state.alive
    acting = alive if state.winners is None else ()
    waiting = tuple(player for player in acting if not _is_ready(state, player))
    return Progress(
        state.turn,
        state.phase,
        alive,
        acting,
        waiting,
        simultaneous=True,
        winners=state.winners,
        teams=state.teams,
    )


def _is_ready(state: State, player: PlayerId) -> bool:
    sheet = state.sheets.get(player, Sheet())
    if state.phase != "deploy" or not sheet.is_ready():
        return sheet.is_ready()
    deployment = deployment_of(state, player)
    deployment.follow(sheet.orders)
    return sheet.is_ready(deployment.left)


def view(state: State, viewer: Viewer) -> SimView:
    seat = seat_of(viewer)
    public = SimView(
        game="simrisk",
        map=state.map,
        options=to_builtins(state.variant),
        progress=progress(state),
        standings=standings(load_map(state.map), state.board, state.players, state.hands, state.variant.sole),
        board=state.board,
        due=state.due,
    )
    last = state.last
    if state.variant.fog and not isinstance(viewer, Unfogged):
        sight = fog.sight_of(state, seat)
        public, last = fog.veiled(state, public, sight), last and fog.events_seen(last, sight)
    mates = confidants(public.progress, seat) if seat else []
    if last:
        deployments = tuple(
            each if each.player in (seat, *mates) else _face_down(each) for each in last.deployments
        )
        public = with_events(public, replace(last, deployments=deployments))
    if seat is None:
        return public
    return replace(
        public,
        seat=seat,
        hand=state.hands.get(seat, ()),
        sheet=state.sheets.get(seat, Sheet()),
        new_cards=state.new_cards.get(seat, ()),
        mates_hands={mate: state.hands.get(mate, ()) for mate in mates},
        mates_orders={mate: state.sheets[mate].orders for mate in mates if mate in state.sheets},
    )


def state_seen(seen: View) -> State:
    """As much of the state as a view shows, and a guess at what the fog hides, for trying orders on."""
    return State(
        map=seen.map,
        variant=variant_of(seen.options),
        players=tuple(row.player for row in seen.standings),
        teams=seen.progress.teams,
        turn=seen.progress.turn,
        phase="deploy" if seen.progress.phase == "deploy" else "move",
        board=supposed_board(seen),
        due=seen.due,
        hands={seen.seat: seen.hand} if seen.seat else {},
    )


def with_events(base: SimView, events: Events) -> SimView:
    """The view with these events told and drawn."""
    hostile = _hostile_approaches(events, base.progress.teams)
    arrows = tuple(
        replace(march, kind="attack") if (march.player, march.target) in hostile else march
        for march in events.marches
        if HIDDEN not in (march.source, march.target)
    )
    battles = tuple(battle.territory for battle in events.battles)
    placed = {code: count for deployed in events.deployments for code, count in deployed.added.items()}
    return replace(base, last=events, arrows=arrows, battles=battles, placed=placed)


def _hostile_approaches(events: Events, teams: Teams) -> set[tuple[PlayerId, str]]:
    """Each player and target for which a column was an attack, rather than a march or a relief."""
    met = [column for crossing in events.crossings for column in (crossing.larger, crossing.smaller)]
    forces = [(force, battle.territory) for battle in events.battles for force in battle.forces]
    defending = {
        (player, code) for force, code in forces if force.stayed for player in side_of(teams, force.player)
    }
    return (
        {(column.player, column.target) for column in met}
        | ({(force.player, territory) for force, territory in forces} - defending)
        | {(change.after, change.territory) for change in conquests(events.changes, teams) if change.after}
    )


def _face_down(deployed: Deployed) -> Deployed:
    return replace(deployed, trades=tuple(trade.face_down() for trade in deployed.trades))
