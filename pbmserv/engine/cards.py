"""Cards: what a set pays, which set the server trades, and drawing."""

from collections import Counter
from collections.abc import Container, Iterable, Sequence
from itertools import combinations

from msgspec import Struct

from pbmserv.engine.dice import Dice
from pbmserv.engine.maps import GameMap
from pbmserv.engine.orders import JOKER, Fault

SET_SIZE = 3
MUST_TRADE_AT = 5
HELD_CARD_BONUS = 2
THREE_OF_A_KIND = {"infantry": 4, "cavalry": 6, "artillery": 8}
ONE_OF_EACH = 10


class Trade(Struct, frozen=True, omit_defaults=True):
    """A set traded for armies. `held` are its cards that gave a bonus; `forced`, that the server chose."""

    cards: tuple[str, ...]
    armies: int
    held: tuple[str, ...] = ()
    forced: bool = False

    def face_down(self) -> "Trade":
        return Trade((), self.armies, (), self.forced)


def full_pack(game_map: GameMap) -> tuple[str, ...]:
    return (*game_map.territories, *[JOKER] * game_map.jokers)


def kind_of(game_map: GameMap, card: str) -> str:
    return "joker" if card == JOKER else str(game_map.territories[card].card)


def in_map_order(game_map: GameMap, cards: Iterable[str]) -> tuple[str, ...]:
    """The cards sorted as the map lists their territories, with jokers last."""
    return tuple(sorted(cards, key=lambda card: game_map.rank.get(card, len(game_map.rank))))


def set_value(game_map: GameMap, cards: Sequence[str]) -> int:
    """The armies that these cards pay, or 0 if they are no set."""
    if len(cards) != SET_SIZE:
        return 0
    kinds = [kind_of(game_map, card) for card in cards if card != JOKER]
    if len(set(kinds)) == len(kinds):
        return ONE_OF_EACH
    return THREE_OF_A_KIND[kinds[0]] if len(set(kinds)) == 1 else 0


def best_set(game_map: GameMap, hand: Iterable[str], held: Container[str]) -> tuple[str, ...] | None:
    """The set that pays most, then has most held territories, then is earliest in map order."""
    best = max(
        combinations(in_map_order(game_map, hand), SET_SIZE),
        key=lambda cards: (set_value(game_map, cards), sum(card in held for card in cards)),
        default=None,
    )
    return best if best and set_value(game_map, best) else None


def trade_fault(game_map: GameMap, hand: Sequence[str], cards: Sequence[str]) -> Fault | None:
    if missing := Counter(cards) - Counter(hand):
        left = f"your cards to trade are {' '.join(hand)}" if hand else "you have no cards to trade"
        return Fault("card-not-held", f"you have no card {' or '.join(missing)} to spare; {left}")
    if not set_value(game_map, cards):
        kinds = ", ".join(kind_of(game_map, card) for card in cards)
        return Fault("no-set", f"these are no set ({kinds}); a set is three of one kind, or one of each")
    return None


def draw(
    pack: Sequence[str], hands: Iterable[Iterable[str]], discards: Sequence[str], dice: Dice
) -> tuple[str | None, tuple[str, ...]]:
    """A card, or None if all are in hands, and the discards as they then are.

    The deck is whatever is in no hand and not discarded. It has no order until the dice pick from it, so
    neither a stored state nor a rollback gives away the next card.
    """
    unheld = Counter(pack) - Counter(card for hand in hands for card in hand)
    deck = list((unheld - Counter(discards)).elements())
    if not deck:
        deck, discards = list(unheld.elements()), ()
    return (deck[dice.below(len(deck))] if deck else None), tuple(discards)
