"""What a mail did: every roll, how the board now stands, and what is left to do."""

from pbmserv.engine.maps import load_map
from pbmserv.engine.narration.blocks import twice_ordered
from pbmserv.engine.narration.cards import hand_blocks
from pbmserv.engine.order_sheet import Sheet
from pbmserv.engine.orders import Place
from pbmserv.engine.teams import is_one_side, mates_of
from pbmserv.engine.view import Names
from pbmserv.games.risk.narrator import belongings, guidance
from pbmserv.games.risk.narrator.naming import Teller, garrison
from pbmserv.games.risk.narrator.sentences import narrate
from pbmserv.games.risk.rules import events
from pbmserv.games.risk.rules.opening import unplaced
from pbmserv.games.risk.rules.state import RiskView, Turn
from pbmserv.prose.document import Block, Heading, Paragraph, Verbatim
from pbmserv.prose.words import armies, listed


def receipt(view: RiskView, names: Names, advises: bool = True) -> list[Block]:
    standing = belongings.standing_orders(view, names)
    if view.sheet is not None:
        return [*_opening(view, view.sheet, advises), *standing, *belongings.mates_orders(view, names)]
    if view.turn is None or view.turn.player != view.seat:
        return standing or [Paragraph("You have no standing orders.")]
    return [*_script(view, view.turn, names, advises), *standing]


def _opening(view: RiskView, sheet: Sheet[Place], advises: bool) -> list[Block]:
    left = unplaced(view.due[str(view.seat)], sheet)
    if sheet.is_ready(left):
        status = "You are ready: play starts as soon as everybody is. Until then you may change your orders."
    elif sheet.had_refusals:
        status = "You are not ready, because a line was refused. Answer with that line mended."
    elif sheet.waits:
        status = "You are not ready, because you asked to wait. Send PASS when you need no more time."
    else:
        status = "You are not ready. Add the rest below the word ALSO, or PASS to leave it to the server."
    rest = f"You have {armies(left)} unplaced, which the server would put on your borders."
    said = " ".join([rest] * bool(left) + [status] * advises)
    kept = Verbatim(list(map(str, sheet.orders))) if sheet.orders else Paragraph("You have placed nothing.")
    return [Heading("Your orders"), kept, *map(Paragraph, filter(None, [*twice_ordered(sheet.orders), said]))]


def _script(view: RiskView, turn: Turn, names: Names, advises: bool) -> list[Block]:
    happened = narrate(view.events, Teller(view.seat, names, view), lambda _: True)
    blocks: list[Block] = [Heading("What your orders did"), *happened] if happened else []
    if is_one_side(view.progress.teams, view.progress.alive):
        whose = "your team's" if view.progress.teams else "yours"
        return [*blocks, Paragraph(f"The whole map is {whose}.")]
    if turn.ended:
        card = " You have earned a card." if turn.conquered and view.options["cards"] else ""
        return [*blocks, Paragraph(f"Your turn is over.{card}")]
    blocks += [
        Heading("Your turn goes on"),
        *map(Paragraph, [*_battlefield(view), guidance.what_is_left(view, turn, advises)]),
    ]
    if advises and not happened:
        whole = "A mail runs whole or not at all, so if you put a line right yourself, send all of it again."
        blocks.append(Paragraph(whole))
    if any(isinstance(event, events.Eliminated) and event.cards for event in view.events):
        blocks += hand_blocks(view)
    return [*blocks, *belongings.navies(view, names)]


def _battlefield(view: RiskView) -> list[str]:
    """What he needs for his next mail: the places that this one changed, and the enemies next to them."""
    touched: list[str] = []
    for event in view.events:
        if isinstance(event, events.Battle):
            touched += [*event.sources, event.target]
        elif isinstance(event, events.Moved):
            touched += [event.source, event.target]
        elif isinstance(event, events.Placed):
            touched += event.counts
    board, game_map = view.board, load_map(view.map)
    own = [code for code in dict.fromkeys(touched) if code in board and board[code].owner == view.seat]
    strong = (code for code in own if board[code].armies + board[code].armour > 1)
    near = dict.fromkeys([*touched, *(other for code in strong for other in game_map.borders[code])])
    side = (view.seat, *mates_of(view.progress.teams, view.seat))
    foreign = [code for code in near if code in board and board[code].owner not in side]
    against = "Against you stands" if len(foreign) == 1 else "Against you stand"
    lands = game_map.territories
    return [
        f"{opening} {listed(f'{lands[code].name} ({garrison(board[code])})' for code in codes)}."
        for opening, codes in (("You now hold", own), (against, foreign))
        if codes
    ]
