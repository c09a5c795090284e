"""The parts of `adjudicate`'s JSON that every game reads and writes alike."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import starmap
from typing import Annotated, Any, TypeVar

import msgspec
from msgspec import Meta, Struct

from pbmserv.engine.cards import full_pack
from pbmserv.engine.dice import Dice
from pbmserv.engine.fog import SUPPOSED_ARMIES, known_board
from pbmserv.engine.holdings import Board
from pbmserv.engine.maps import GameMap, add_map, load_map
from pbmserv.engine.maps.choosing import checked
from pbmserv.engine.maps.players import PlayerMap
from pbmserv.engine.options import Option, Options, OptionValue, RulesError, read_options
from pbmserv.engine.orders import JOKER
from pbmserv.engine.script import Refused
from pbmserv.engine.teams import TEAMS
from pbmserv.engine.view import Holding, Names, PlayerId, Teams, View

MOST_ARMIES = 999_999_999

# Holds what the fog hides. No userid is like it.
_SOMEONE = "?"

Player = Annotated[str, Meta(min_length=1)]
Sides = tuple[tuple[Player, ...], ...]
Armies = Annotated[int, Meta(ge=1, le=MOST_ARMIES)]
Count = Annotated[int, Meta(ge=0, le=MOST_ARMIES)]


class Position(Struct, kw_only=True, forbid_unknown_fields=True):
    """The keys that all games have. Each game extends this with its `phase`, its `board` and the rest."""

    game: str = ""
    # The name of a map that ships, or a player's map as a record holds it.
    map: str | PlayerMap | None = None
    options: dict[str, OptionValue] = {}
    hands: dict[Player, tuple[str, ...]] = {}
    due: dict[Player, Count] = {}
    orders: dict[Player, str] = {}
    # Whose view this is, if it is one; and how many cards each player has, where `hands` cannot say.
    seat: str = ""
    cards: dict[Player, Count] = {}

    def all_options(self, declared: Sequence[Option]) -> dict[str, OptionValue]:
        """The options with their defaults, and with the key of the position's map."""
        if self.map is None:
            return read_options(declared, self.options)
        key = self.map if isinstance(self.map, str) else add_map("given", checked(self.map)).name
        return read_options(declared, self.options | {"map": key})


PositionT = TypeVar("PositionT", bound=Position)


class FixedDice(Dice):
    """Gives the listed rolls in order. A shuffle uses none of them, and `counter` counts only rolls."""

    def __init__(self, rolls: Iterable[int]) -> None:
        super().__init__("")
        self._rolls = list(rolls)
        self._shuffler = Dice("")
        for roll in self._rolls:
            if type(roll) is not int or not 1 <= roll <= 6:
                raise RulesError(f"a die cannot show {str(roll)[:20]}; list whole numbers from 1 to 6")

    def below(self, limit: int) -> int:
        return self._shuffler.below(limit)

    def roll(self, count: int) -> list[int]:
        end = self.counter + count
        if end > len(self._rolls):
            raise RulesError(
                f"the dice ran out: {len(self._rolls)} were listed and at least {end} are needed; "
                "list more, or give a seed"
            )
        rolls, self.counter = self._rolls[self.counter : end], end
        return rolls

    def roll_for_highest(self, count: int, compared: int) -> list[int]:
        """Roll every die, since whoever wrote the list counted on where the other side's begin."""
        return self.roll(count)


def dice_from(seed: str | None, rolls: Iterable[int] | None) -> Dice:
    """The dice of a position, which needs neither a seed nor a list if nothing is rolled."""
    if seed is not None and rolls is not None:
        raise RulesError('give "seed" or "dice", not both; leave one out')
    return FixedDice(rolls or ()) if seed is None else Dice(seed)


def read_position(given: Mapping[str, Any], kind: type[PositionT]) -> PositionT:
    try:
        return msgspec.convert(_without_fog(given) if "seat" in given else given, kind)
    except (msgspec.ValidationError, UnicodeError) as error:
        raise RulesError(f"this is no position: {error}") from error


class _InFog(Struct):
    seat: str
    board: dict[str, tuple[Player | None, Count | None]]
    teams: Sides = ()


def _without_fog(given: Mapping[str, Any]) -> dict[str, Any]:
    """A seat's position, with a rival and a few armies supposed for each null on its board."""
    seen = msgspec.convert(given, _InFog)
    rival = next((side[0] for side in seen.teams if side and seen.seat not in side), _SOMEONE)
    board = {
        code: (owner or rival, SUPPOSED_ARMIES if armies is None else armies)
        for code, (owner, armies) in seen.board.items()
    }
    return {**given, "board": board}


def check_territories(game_map: GameMap, codes: Collection[str]) -> None:
    if not codes:
        raise RulesError('the board is empty; write it like {"mid": ["ann", 8]}')
    if unknown := set(codes).difference(game_map.territories):
        raise RulesError(f'no territory "{min(unknown)[:30]}"; use the map\'s codes, in lower case')


def read_board(game_map: GameMap, board: Mapping[str, tuple[PlayerId, int]]) -> dict[str, Holding]:
    check_territories(game_map, board)
    return dict(zip(board, starmap(Holding, board.values()), strict=True))


def check_players(key: str, given: Mapping[PlayerId, object], players: Collection[PlayerId]) -> None:
    """Refuse anything under this key for a player who is not on the board."""
    for player, value in given.items():
        if value and player not in players:
            raise RulesError(f'"{key}" names "{player[:30]}", who has nothing on the board')


def check_teams(teams: Teams, options: Options, players: Collection[PlayerId]) -> None:
    """Sides may be unequal here, and may list fallen members, who have nothing on the board."""
    count = options.get(TEAMS.name)
    if not teams and count is None:
        return
    if len(teams) < 2 or not all(teams):
        raise RulesError('"teams" must list two sides or more, as in [["ann", "bob"], ["cy", "dee"]]')
    if count is not None and str(count) != str(len(teams)):
        raise RulesError(f'"teams" lists {len(teams)} sides, but the option differs; leave the option out')
    members = Counter(player for side in teams for player in side)
    for player in (*members, *players):
        if members[player] != 1:
            fault = "more than once" if members[player] else "on no side"
            raise RulesError(f'"teams" has "{player[:30]}" {fault}; put each player on one side')


def check_hands(
    game_map: GameMap, hands: Mapping[PlayerId, Sequence[str]], players: Collection[PlayerId]
) -> None:
    check_players("hands", hands, players)
    cards = [card for hand in hands.values() for card in hand]
    jokers = cards.count(JOKER)
    if len(game_map.territories.keys() & cards) == len(cards) - jokers and jokers <= game_map.jokers:
        return
    pack = full_pack(game_map)
    for card in Counter(cards) - Counter(pack):
        if card in pack:
            raise RulesError(f'"hands" has {card} more often than the deck does')
        raise RulesError(f'no card "{card[:30]}"; use a territory\'s code or jok')


def check_turn(player: PlayerId, acting: PlayerId) -> None:
    if player != acting:
        raise RulesError(f'it is the turn of "{acting[:30]}", so "{player[:30]}" has nothing to order')


def write_view(view: View, names: Names) -> dict[str, Any]:
    """The keys that every game's position has, as far as a seat's view shows them."""
    seat, progress, game_map = view.seat or "", view.progress, load_map(view.map)
    owners = {held.owner for held in view.board.values()}
    hands = {seat: view.hand, **view.mates_hands}
    position = {
        "game": view.game,
        "seat": names[seat],
        "turn": progress.turn,
        "phase": progress.phase,
        "options": {
            name: value for name, value in view.options.items() if name != "map" and value is not None
        },
        "board": known_board(view, names),
        "hands": {names[player]: hand for player, hand in hands.items() if hand},
        "cards": {names[row.player]: row.cards for row in view.standings if row.cards},
        "due": {names[player]: count for player, count in view.due.items() if player in owners},
        "map": game_map.source or game_map.name,
    }
    if progress.teams:
        position["teams"] = [[names[player] for player in side] for side in progress.teams]
    return position


def write_board(board: Board) -> dict[str, list[str | int]]:
    return {code: [holding.owner, holding.armies] for code, holding in board.items()}


def write_hands(hands: Mapping[PlayerId, Sequence[str]]) -> dict[PlayerId, list[str]]:
    return {player: list(hands[player]) for player in sorted(hands) if hands[player]}


def write_refused(refused: Iterable[Refused]) -> list[dict[str, str | int]]:
    return [{"line": line.number, "reason": line.reason} for line in refused]
