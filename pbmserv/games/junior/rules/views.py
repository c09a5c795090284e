"""What a seat or the public sees of a junior game, and of orders tried on it."""

from collections import Counter
from collections.abc import Sequence

from msgspec.structs import replace

from pbmserv.engine import holdings
from pbmserv.engine.holdings import owner_of
from pbmserv.engine.orders import End, Place
from pbmserv.engine.rules import Previewed
from pbmserv.engine.script import Script
from pbmserv.engine.vetting import RefusalError, SkipError, vet_script
from pbmserv.engine.view import NEUTRAL, Arrow, PlayerId, Progress, Standing, Viewer, seat_of
from pbmserv.games.junior.rules.battle import FACES, chance_to_win
from pbmserv.games.junior.rules.options import MAP, clock_seconds
from pbmserv.games.junior.rules.orders import Attack, JuniorOrder, Walk
from pbmserv.games.junior.rules.play import Play, land
from pbmserv.games.junior.rules.state import Foreseen, Fought, JuniorView, Placed, State, Turn, Walked
from pbmserv.games.junior.rules.turns import NEW_ARMIES
from pbmserv.games.junior.rules.vetting import Vetter, check_shape

TURNS_IN_A_CLOCK = 6


def progress(state: State) -> Progress:
    turn = state.turn
    acting = () if state.winner else (turn.player,)
    return Progress(
        turn=state.number,
        phase="deploy" if turn.to_place else "attack",
        alive=state.alive,
        acting=acting,
        waiting=() if turn.ended else acting,
        simultaneous=False,
        seconds_allowed=clock_seconds(state.options) // TURNS_IN_A_CLOCK,
        winners=(state.winner,) if state.winner else None,
    )


def view(state: State, viewer: Viewer) -> JuniorView:
    seat = seat_of(viewer)
    turn = state.turn
    seen = JuniorView(
        game="junior",
        map=MAP.name,
        options=state.options,
        progress=progress(state),
        standings=_standings(state.board, state.players),
        board=state.board,
        due={turn.player: turn.to_place} if turn.to_place else {},
        seat=seat,
        turn=_as_seen(turn, seat),
        last=_as_seen(state.last, seat) if state.last else None,
        final_battle=state.final_battle,
    )
    return _with_marks(seen, state.last) if state.last else seen


def _as_seen(turn: Turn, seat: PlayerId | None) -> Turn:
    return turn if seat == turn.player else replace(turn, move_die=0, moves_left=0, notes=())


def _standings(board: holdings.Board, players: Sequence[PlayerId]) -> tuple[Standing, ...]:
    rows = holdings.standings(MAP, board, players, {})
    return tuple(replace(row, income=0 if row.out else NEW_ARMIES) for row in rows)


def _with_marks(seen: JuniorView, turn: Turn) -> JuniorView:
    """The view with the arrows, battles and placements that show this turn on the map."""
    placed: Counter[str] = Counter()
    arrows = []
    for event in turn.events:
        if isinstance(event, Placed):
            placed[event.territory] += event.count
        elif isinstance(event, Walked):
            arrows.append(Arrow(turn.player, event.source, event.target, event.count))
        else:
            most = min(FACES, seen.board[event.source].armies - 1) if event.source in seen.board else 0
            count = event.attackers if isinstance(event, Fought) else most
            arrows.append(Arrow(turn.player, event.source, event.target, count, "attack"))
    battles = tuple(dict.fromkeys(arrow.target for arrow in arrows if arrow.kind == "attack"))
    return replace(seen, placed=dict(placed), arrows=tuple(arrows), battles=battles)


def preview(public: JuniorView, script: Script[JuniorOrder]) -> Previewed[JuniorView]:
    """Try orders for the holder of the first territory named. His die is secret, and counts as a six."""
    starts = (_start_of(line.order) for line in script.lines if not isinstance(line.order, End))
    owners = (owner_of(public.board, code) for code in starts)
    player = next((owner for owner in owners if owner and owner != NEUTRAL), public.turn.player)
    play = Play(public.board, Turn(player, to_place=NEW_ARMIES, moves_left=FACES))
    refused = vet_script(script, lambda order: _try_order(play, order))
    players = [row.player for row in public.standings]
    shown = replace(public, board=play.board, standings=_standings(play.board, players), turn=play.turn)
    return Previewed(_with_marks(shown, play.turn), refused)


def _start_of(order: Place | Attack | Walk) -> str:
    return order.territory if isinstance(order, Place) else order.source


def _try_order(play: Play, order: JuniorOrder) -> None:
    if isinstance(order, End):
        return
    check_shape(order)
    for code in (_start_of(order), *([order.target] if isinstance(order, Walk) else [])):
        if owner_of(play.board, code) != play.turn.player:
            raise RefusalError("not-held", f"{land(code)} is not yours yet, so this line cannot be tried")
    try:
        if isinstance(order, Place):
            Vetter(play.board, play.turn)(order)
            play.place(order)
        elif isinstance(order, Walk):
            play.walk(order)
        else:
            spare, defence = play.check_attack(order)
            percent = round(100 * chance_to_win(spare + 1, defence.armies))
            play.record(Foreseen(order.source, order.target, percent))
    except SkipError as error:
        raise RefusalError("would-be-skipped", str(error)) from error
