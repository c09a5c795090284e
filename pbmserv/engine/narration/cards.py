"""Words for cards and deployments, in the games that have them."""

from collections.abc import Mapping, Sequence

from pbmserv.engine import cards
from pbmserv.engine.cards import Trade
from pbmserv.engine.holdings import held_by
from pbmserv.engine.maps import GameMap, load_map
from pbmserv.engine.narration.voice import Voice
from pbmserv.engine.orders import JOKER, Cards
from pbmserv.engine.view import PlayerId, View
from pbmserv.prose.document import Block, Bullets, Heading, Item, Paragraph, Verbatim
from pbmserv.prose.words import armies, counted, listed


def card_name(game_map: GameMap, card: str) -> str:
    """A card in words: `Siberia (sib, infantry)`."""
    if card == JOKER:
        return f"a joker ({JOKER})"
    return f"{game_map.territories[card].name} ({card}, {cards.kind_of(game_map, card)})"


def card_names(game_map: GameMap, hand: Sequence[str]) -> str:
    return listed(card_name(game_map, card) for card in hand)


def hand_blocks(view: View) -> list[Block]:
    """A seat's cards under their heading, with the best set and the order that trades it."""
    game_map = load_map(view.map)
    if not view.hand:
        whose = "an enemy's" if view.progress.teams else "another player's"
        hint = f"You have none. A turn in which you take {whose} territory earns you one."
        return [Heading("Your cards"), Paragraph(hint)] if view.options.get("cards") else []
    held = held_by(game_map, view.board, view.seat or "")
    items = [
        Item(card_name(game_map, card) + (", a territory of yours" if card in held else ""))
        for card in cards.in_map_order(game_map, view.hand)
    ]
    blocks: list[Block] = [Heading("Your cards"), Bullets(items)]
    best = cards.best_set(game_map, view.hand, held)
    if best is None:
        return [*blocks, Paragraph("You have no set yet: that takes three of one kind, or one of each.")]
    words = f"Your best set pays {armies(cards.set_value(game_map, best))} when you deploy"
    if any(card in held for card in best):
        words += f", and {cards.HELD_CARD_BONUS} more on each of its territories that is yours"
    words += "."
    if len(view.hand) >= cards.MUST_TRADE_AT:
        words += f" With {counted(len(view.hand), 'card')} you must trade, or the server does it for you."
    return [*blocks, Paragraph(words), Verbatim([str(Cards(best))])]


def trade_sentence(game_map: GameMap, trade: Trade, player: PlayerId, voice: Voice) -> str:
    """Tells of one trade, and names its cards unless they lie face down."""
    what = card_names(game_map, trade.cards) or "a set of cards"
    if trade.forced:
        return f"The server traded {what} for {voice.who(player)}, which paid {armies(trade.armies)}."
    return f"{voice.subject(player)} traded {what} for {armies(trade.armies)}."


def placement_sentence(what: str, where: str, player: PlayerId, by_server: bool, voice: Voice) -> str:
    if player in voice.half_seen:
        return f"{voice.subject(player)} was seen to place {what}: {where}."
    if by_server:
        return f"The server placed {what} for {voice.who(player)}: {where}."
    return f"{voice.subject(player)} placed {what}: {where}."


def gains(game_map: GameMap, added: Mapping[str, int]) -> str:
    """Where armies went: `Egypt (+5) and Peru (+2)`. A bracket is a comment, so this is no placement."""
    codes = sorted(added, key=lambda code: (-added[code], game_map.rank[code]))
    return listed(f"{game_map.territories[code].name} (+{added[code]})" for code in codes)
