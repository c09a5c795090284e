"""Fog of war: what a side sees of the board, what it remembers, and what is left of a view."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from itertools import cycle
from typing import Final, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from pbmserv.engine.holdings import Board, living, owner_of
from pbmserv.engine.maps import GameMap
from pbmserv.engine.options import Option, one_of, read_switch
from pbmserv.engine.orders import Fault
from pbmserv.engine.teams import side_of, sides_of
from pbmserv.engine.view import (
    NEUTRAL,
    Fog,
    Holding,
    Names,
    Navy,
    PlayerId,
    Side,
    Standing,
    Teams,
    Unseen,
    View,
)

ViewT = TypeVar("ViewT", bound=View)

# What a territory that was never seen is supposed to hold.
SUPPOSED_ARMIES: Final = 2
# Begins what stands for the name of a rival's navy, since its number would tell how many he has built.
UNNAMED: Final = "?"


def is_named(navy: str) -> bool:
    return not navy.startswith(UNNAMED)


def _read_fog(text: str) -> str | None:
    try:
        return "full" if read_switch(text) else None
    except ValueError:
        return one_of("light", "full")(text)


FOG: Final = Option(
    "fog",
    "-fog=light|full",
    None,
    "you see only your territories and their neighbours; light fog also shows every owner",
    _read_fog,
    sparse=True,
    stands_alone=True,
)


class Glimpse(Struct, frozen=True, array_like=True):
    """A territory as it was last seen."""

    turn: int
    holding: Holding | None


class Memory(Struct, frozen=True, omit_defaults=True):
    """What a side has seen: as the open turn began, at the start or end of the last, and before that."""

    opened: tuple[str, ...] = ()
    watched: tuple[str, ...] = ()
    glimpses: dict[str, Glimpse] = {}


# By the first player of each side. A board without fog has none.
Memories = dict[PlayerId, Memory]


@dataclass(frozen=True)
class Ground:
    """All of a position that decides who sees what."""

    map: GameMap
    board: Board
    players: Sequence[PlayerId]
    teams: Teams
    has_seas: bool = False
    navies: Collection[Navy] = ()

    def seen_by(self, side: Side) -> set[str]:
        """The territories and seas in sight of these players."""
        held = {code for code, holding in self.board.items() if holding.owner in side}
        places = held.union(*(self.map.neighbours[code] for code in held))
        if self.has_seas:
            places.update(code for code, sea in self.map.seas.items() if not held.isdisjoint(sea.coasts))
            for navy in self.navies:
                if navy.owner in side:
                    places.update((navy.sea, *self.map.seas[navy.sea].coasts))
        return places

    def sights(self) -> dict[PlayerId, set[str]]:
        return {side[0]: self.seen_by(side) for side in sides_of(self.teams, self.players)}


def first_memories(dealt: Ground) -> Memories:
    return {side: Memory(tuple(sorted(places))) for side, places in dealt.sights().items()}


def after_orders(memories: Memories, before: Ground, after: Ground, turn: int) -> Memories:
    """Remember what has passed out of sight in the middle of a turn."""
    was = before.sights()
    return {
        side: _glimpsed(memories[side], was[side], now, after, turn) for side, now in after.sights().items()
    }


def after_turn(memories: Memories, after: Ground, turn: int) -> Memories:
    """A side is told all that befell the places that it saw as the turn began, so it knows how they ended."""
    closed = {}
    for side, now in after.sights().items():
        opened = memories[side].opened
        glimpses = _glimpsed(memories[side], opened, now, after, turn).glimpses
        closed[side] = Memory(tuple(sorted(now)), tuple(sorted(now.union(opened))), glimpses)
    return closed


def after_edit(memories: Memories, before: Ground, after: Ground, turn: int, territory: str) -> Memories:
    """What a master has put in a territory is known only to those who now see it."""
    was, edited = before.sights(), {}
    for side, now in after.sights().items():
        opened = now | (set(memories[side].opened) - {territory})
        memory = _glimpsed(memories[side], was[side], now, before, turn)
        edited[side] = replace(memory, opened=tuple(sorted(opened)))
    return edited


def _glimpsed(memory: Memory, was: Collection[str], now: set[str], ground: Ground, turn: int) -> Memory:
    glimpses = {
        code: Glimpse(turn, ground.board.get(code)) if code in was else memory.glimpses[code]
        for code in ground.map.territories
        if code not in now and (code in was or code in memory.glimpses)
    }
    return replace(memory, glimpses=glimpses)


class Sight:
    """What a seat, or with None the public, may know of a position in fog.

    A player who is out is one of the public. But he is still told of the turn in which he fell, if it is
    among the `just_fallen`.
    """

    def __init__(
        self,
        ground: Ground,
        is_light: bool,
        memories: Memories,
        seat: PlayerId | None,
        just_fallen: Collection[PlayerId] = (),
    ) -> None:
        self.ground, self.is_light = ground, is_light
        side = side_of(ground.teams, seat) if seat else ()
        memory = memories.get(side[0], Memory()) if side else Memory()
        self.is_playing = seat is not None and bool(living(ground.board, [seat]))
        # Those whose affairs he knows, and the places that he sees now.
        self.side = side if self.is_playing else (seat,) if seat in just_fallen and seat else ()
        self.places = ground.seen_by(side) if self.is_playing else set()
        # The places whose events he is told: of the last turn, and of the open one.
        self.watched = set(memory.watched if self.side else ())
        self.watching = self.places.union(memory.opened)
        self._glimpses = memory.glimpses if self.is_playing else {}

    def veil(self, view: ViewT) -> ViewT:
        """The view without what the fog hides of the position. Its events are for each game to sift."""
        game_map, board = self.ground.map, self.ground.board
        unseen = {
            code: self._unseen(code)
            for code in game_map.territories
            # Whoever knows every owner knows which territories have none.
            if code not in self.places and (code in board or not self.is_light)
        }
        seas = tuple(code for code in game_map.seas if code not in self.places and self.ground.has_seas)
        return replace(
            view,
            board={
                code: board[code] for code in game_map.territories if code in board and code in self.places
            },
            standings=tuple(
                row if row.player in self.side or row.out else Standing(row.player, 0, 0, 0, hidden=True)
                for row in view.standings
            ),
            due={player: count for player, count in view.due.items() if player in self.side},
            navies=self._navies(view.navies),
            fog=Fog(unseen, seas),
        )

    def _navies(self, navies: Sequence[Navy]) -> tuple[Navy, ...]:
        """His side's; then the rivals' in sight, in an order that does not tell which was built first."""
        seen = [navy for navy in navies if (navy.port or navy.sea) in self.places]
        rivals = sorted((navy for navy in seen if navy.owner not in self.side), key=_looks)
        unnamed = (replace(navy, name=f"{UNNAMED}{number}") for number, navy in enumerate(rivals))
        return (*(navy for navy in seen if navy.owner in self.side), *unnamed)

    def _unseen(self, code: str) -> Unseen:
        owner, glimpse = (
            owner_of(self.ground.board, code) if self.is_light else None,
            self._glimpses.get(code),
        )
        return Unseen(owner, glimpse.turn, glimpse.holding) if glimpse else Unseen(owner)


def _looks(navy: Navy) -> tuple[str | int, ...]:
    return navy.owner, navy.sea, navy.port or "", navy.stacked_with or "", navy.armies, navy.armour


def supposed_board(view: View) -> dict[str, Holding]:
    """The board with a rival's armies in every unseen territory, for bots and for trying orders on."""
    if not view.unseen:
        return view.board
    rivals = [row.player for row in view.standings if row.hidden]
    anyone, board = cycle(rivals or [NEUTRAL]), dict(view.board)
    for code, unseen in view.unseen.items():
        last = unseen.last if unseen.last and unseen.last.owner in rivals else None
        owner = unseen.owner or (last.owner if last else next(anyone))
        board[code] = Holding(owner, max(last.armies, 1) if last and last.owner == owner else SUPPOSED_ARMIES)
    return board


def as_tried(seen: ViewT, board: Mapping[str, Holding], table: Sequence[Standing]) -> ViewT:
    """A view with the board and standings that trying orders on it gave, less all that was only supposed."""
    rows = zip(table, seen.standings, strict=True)
    return replace(
        seen,
        board={code: holding for code, holding in board.items() if code not in seen.unseen},
        standings=tuple(old if old.hidden else replace(new, cards=old.cards) for new, old in rows),
    )


def hidden_fault(view: View, places: Sequence[str]) -> Fault | None:
    """Why an order about these places cannot be tried on this view, if the fog hides one."""
    for code in places:
        if view.fog and (code in view.fog.territories or code in view.fog.seas):
            return Fault("unseen", f"the fog hides {code}, so a preview cannot tell what would happen there")
    return None


def deploying_fault(view: View, territory: str) -> Fault | None:
    """Why a deployment there cannot be tried on this view, if the fog is the cause."""
    if any(row.hidden and row.player == owner_of(view.board, territory) for row in view.standings):
        return Fault(
            "unseen", "the fog hides what a rival has to place; try only his attacks, or your own orders"
        )
    return hidden_fault(view, [territory])


def known_board(view: View, names: Names | None = None) -> dict[str, list[str | int | None]]:
    """A view's owners and armies for JSON, with None for what is not known. Empty ones are left out."""
    known: dict[str, tuple[PlayerId | None, int | None]] = {
        **{code: (holding.owner, holding.armies) for code, holding in view.board.items()},
        **{code: (unseen.owner, None) for code, unseen in view.unseen.items()},
    }
    return {
        code: [owner and (names or {}).get(owner, owner), armies] for code, (owner, armies) in known.items()
    }
