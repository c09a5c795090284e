"""The orders that stand for a seat, and what is left to do."""

from pbmserv.engine.cards import MUST_TRADE_AT, set_value
from pbmserv.engine.deployment import Deployment
from pbmserv.engine.holdings import held_by, owner_of
from pbmserv.engine.maps import load_map
from pbmserv.engine.narration import teams
from pbmserv.engine.narration.blocks import Example, explained, twice_ordered
from pbmserv.engine.narration.cards import hand_blocks
from pbmserv.engine.order_sheet import Sheet
from pbmserv.engine.orders import Cards, Move, Place
from pbmserv.engine.teams import mates_of
from pbmserv.engine.view import Names
from pbmserv.games.simrisk.rules.movement import Columns
from pbmserv.games.simrisk.rules.state import SimOrder, SimView
from pbmserv.prose.document import Block, Heading, Paragraph, remarks
from pbmserv.prose.words import armies, listed

_MOST_IN_A_SENTENCE = 3


def receipt(view: SimView, names: Names, advises: bool = True) -> list[Block]:
    if view.sheet is None or view.seat not in view.progress.acting:
        return []
    sheet = view.sheet
    if view.progress.phase == "deploy":
        lines, notes, unplaced = _deployment(view, sheet)
    else:
        (lines, notes), unplaced = _marches(view, sheet), 0
    orders = explained(lines) if lines else Paragraph("No orders of yours stand for this turn.")
    notes += twice_ordered(sheet.orders)
    notes += [_readiness(sheet, unplaced)] * advises
    return [Heading("Your orders"), orders, *remarks(notes)]


def belongings(view: SimView, names: Names) -> list[Block]:
    if view.seat not in view.progress.alive:
        return []
    return [*hand_blocks(view), *teams.mates_cards(view, names), *mates_orders(view, names)]


def mates_orders(view: SimView, names: Names) -> list[Block]:
    lines = {mate: list(map(str, orders)) for mate, orders in view.mates_orders.items()}
    return teams.mates_orders(lines, names)


def _deployment(view: SimView, sheet: Sheet[SimOrder]) -> tuple[list[Example], list[str], int]:
    game_map, seat = load_map(view.map), view.seat or ""
    deployment = Deployment(game_map, view.board, seat, view.due.get(seat, 0), view.hand)
    deployment.follow(sheet.orders)
    lines: list[Example] = []
    for order in sheet.orders:
        if isinstance(order, Cards):
            lines.append((order, f"pays {armies(set_value(game_map, order.cards))}"))
        elif isinstance(order, Place):
            total = view.board[order.territory].armies + deployment.added[order.territory]
            lines.append((order, f"{game_map.territories[order.territory].name} will have {total}"))
    notes = []
    if deployment.left:
        notes.append(
            f"You have {armies(deployment.left)} still to place. What is unplaced when the turn runs,"
            " the server spreads along your front line."
        )
    if len(deployment.hand) >= MUST_TRADE_AT:
        notes.append(
            "You would keep five cards or more, so the server will trade a set and place its armies."
        )
    return lines, notes, deployment.left


def _marches(view: SimView, sheet: Sheet[SimOrder]) -> tuple[list[Example], list[str]]:
    game_map = load_map(view.map)
    columns = Columns(game_map, view.board, view.seat or "")
    mates = mates_of(view.progress.teams, view.seat)
    lines: list[Example] = []
    for move in (order for order in sheet.orders if isinstance(order, Move)):
        all_left = columns.left.get(move.source, view.board[move.source].armies)
        columns.march(move)
        there = view.board.get(move.target)
        whose = (
            "empty" if there is None else "yours" if there.owner == view.seat else f"held by {there.armies}"
        )
        if there and there.owner in mates:
            whose = "your mate's"
        size = f"{all_left} march; " if move.count is None else ""
        lines.append((move, f"{size}{game_map.territories[move.target].name}, {whose}"))
    targets = dict.fromkeys(target for _, target in columns.counts)
    mates_moves = (order for orders in view.mates_orders.values() for order in orders)
    entered = {*targets, *(order.target for order in mates_moves if isinstance(order, Move))}
    emptied = [
        game_map.territories[code].name
        for code, left in columns.left.items()
        if not left and code not in entered
    ]
    warning = f"This leaves {listed(emptied)} empty, and an empty territory is nobody's."
    if len(emptied) > _MOST_IN_A_SENTENCE:
        warning = f"This leaves these empty, and an empty territory is nobody's:\n{listed(emptied)}"
    notes = [warning] if emptied else []
    if given := [game_map.territories[code].name for code in targets if owner_of(view.board, code) in mates]:
        notes.append(f"If any of your mate's armies stay in {listed(given)}, those that you send become his.")
        held = held_by(game_map, view.board, view.seat or "")
        if len(given) == len(targets) and not any(columns.left.get(code, 1) for code in held):
            notes.append("You would then have no army left, and be out of the game.")
    return lines, notes


def _readiness(sheet: Sheet[SimOrder], unplaced: int) -> str:
    if sheet.is_ready(unplaced):
        return "You are ready: the turn runs when everybody is. Until then you may change your orders."
    if sheet.planned and sheet.had_refusals:
        cause = (
            "a line of your plan was refused. Send the mended line below the word ALSO, or PASS to go without"
        )
    elif sheet.planned and not sheet.waits:
        cause = "your plan had no PASS. Answer with that word if these orders are still right"
    elif sheet.had_refusals:
        cause = "a line was refused. Put it right in an answer to the refusal, or say PASS to go without"
    elif sheet.waits:
        cause = "you asked to wait for the deadline. Answer with PASS when you need no more time"
    elif unplaced and sheet.sent:
        cause = (
            "armies are left over. Place them below the word ALSO, or send PASS to leave them to the server"
        )
    else:
        cause = "no order has come from you. Send some, or PASS if you have none"
    return f"You are not ready yet, because {cause}."
