"""A seat's cards and standing orders, and the navies and special units on the board."""

from pbmserv.engine.fog import is_named
from pbmserv.engine.narration import teams
from pbmserv.engine.narration.blocks import section
from pbmserv.engine.narration.cards import hand_blocks
from pbmserv.engine.view import Names, Navy
from pbmserv.games.risk.narrator.naming import Teller, pieces
from pbmserv.games.risk.notation import NOTATION
from pbmserv.games.risk.rules.actions.sea import cargo_of
from pbmserv.games.risk.rules.state import RiskView
from pbmserv.prose.document import Block, Heading, Item, Paragraph, Verbatim
from pbmserv.prose.words import counted, listed


def belongings(view: RiskView, names: Names) -> list[Block]:
    if view.seat not in view.progress.alive:
        return []
    return [
        *hand_blocks(view),
        *navies(view, names),
        *standing_orders(view, names),
        *teams.mates_cards(view, names),
        *mates_orders(view, names),
    ]


def navies(view: RiskView, names: Names) -> list[Block]:
    """Every navy: the reader's own, and then the others', against which he must guard his coasts."""
    voice = Teller(view.seat, names, view)
    blocks: list[Block] = []
    for title, is_own in (("Your navies", True), ("Other navies", False)):
        fleet = [navy for navy in view.navies if (navy.owner == view.seat) == is_own]
        blocks += section(title, (Item(_navy(view, navy, voice), navy.owner) for navy in fleet))
    if view.hosts and view.shows_seas:
        blocks.append(Paragraph(f"Your navies may stack with those of {listed(map(voice.who, view.hosts))}."))
    return blocks


def standing_orders(view: RiskView, names: Names) -> list[Block]:
    lines = [NOTATION.spell(order, names) for order in view.standing]
    return [Heading("Your standing orders"), Verbatim(lines)] if lines else []


def mates_orders(view: RiskView, names: Names) -> list[Block]:
    lines = {mate: [NOTATION.spell(order, names) for order in own] for mate, own in view.mates_orders.items()}
    return teams.mates_orders(lines, names)


def _navy(view: RiskView, navy: Navy, voice: Teller) -> str:
    name = navy.name if is_named(navy.name) else "navy"
    label = f"Navy {name}" if navy.owner == view.seat else f"{voice.whose(navy.owner)} {name}"
    where = f"in port in {voice.place(navy.port)}, facing" if navy.port else "at sea in"
    words = f"{label} is {where} {voice.with_code(navy.sea)}"
    if cargo := cargo_of(navy):
        words += f", carrying {pieces(cargo)}"
    if navy.stacked_with:
        words += f", stacked with {voice.whose(navy.stacked_with)} fleet"
    turn = view.turn
    if turn and not turn.ended and navy.name in turn.points_spent.keys() | set(turn.navies_done):
        points = f"It has {counted(turn.points_left(navy.name), 'point')} left"
        done = "It can only go on with its battle" if navy.name in turn.engaged else "Its turn is over"
        words += f". {done if navy.name in turn.navies_done else points}"
    return f"{words}."
