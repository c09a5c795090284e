"""Words what came of a send, for the page."""

import msgspec

from pbmserv.games import GAMES
from pbmserv.notices import Note, Receipt, Report
from pbmserv.prose.document import Block, Callout, Paragraph, remarks
from pbmserv.prose.words import counted
from pbmserv.reports.order_lists import echo, refusals
from pbmserv.service.page_sends import Answer
from pbmserv.web.pages import render

_EFFECTS = {
    "older": "Orders that were written later already stand, so these were not taken.",
    "nothing": "No order was taken. Your earlier orders, if any, still stand.",
    "replaced": "Your orders are in. They replace any that you sent before, here or by mail.",
    "mended": "Your orders are mended. Those that you did not change still stand.",
    "added": "Your orders are added to the earlier ones, and all of them count.",
    "readiness": "That is noted. Your earlier orders, if any, still stand.",
    "planned": "That is noted for a later turn.",
    "undone": "Your orders are back as they were before you last sent any.",
    "ran": "Your orders are done.",
}
_READY = "You are ready: the turn runs when everybody is. Until then you may change your orders."
_NOT_READY = "You are not ready yet, so the turn waits for you until its deadline."
_REPEATED = "That had been sent already, and counts once."


def told(answer: Answer) -> dict[str, object]:
    """The answer as JSON: `message` says in a sentence or two what happened, and `html` gives the rest."""
    notice, blocks = answer.notice, list[Block]()
    refused = []
    if isinstance(notice, Receipt):
        refused = [*notice.refused, *(line for lines in notice.refused_ahead.values() for line in lines)]
        message, blocks = _verdict(notice, len(refused)), _details(notice)
    else:
        said = (
            notice.blocks
            if isinstance(notice, Note)
            else notice.preface
            if isinstance(notice, Report)
            else ()
        )
        message = " ".join(block.text for block in said if isinstance(block, Paragraph | Callout))
    return {
        "status": answer.status,
        "repeated": answer.repeated,
        "turn_ran": answer.turn_ran,
        "refused": [msgspec.structs.asdict(line) for line in refused],
        "message": f"{_REPEATED} {message}" if answer.repeated else message or "The board is as shown.",
        "html": render("blocks.html", document=blocks),
    }


def _verdict(receipt: Receipt, refused: int) -> str:
    words = GAMES[receipt.board.game].narrator.vocabulary
    one, many = words.refused
    count = counted(refused, f"line {one}", f"lines {many}")
    is_past = receipt.turn_ran and receipt.effect == "replaced"
    sentences = ["Your orders are in." if is_past else _EFFECTS[receipt.effect]]
    if refused:
        sentences.append(f"{count}." if receipt.effect == "nothing" else f"But {count}.")
    if receipt.turn_ran:
        sentences.append(
            "The game is now over." if receipt.board.status == "over" else "The turn has now run."
        )
    return " ".join(sentences)


def _details(receipt: Receipt) -> list[Block]:
    game = GAMES[receipt.board.game]
    view, words = msgspec.json.decode(receipt.view, type=game.rules.view_type), game.narrator.vocabulary
    blocks = [*remarks(receipt.remarks), *refusals(words.refusals_heading, receipt.refused)]
    for turn, refused in receipt.refused_ahead.items():
        blocks += refusals(f"Refused, of turn {turn}", refused)
    for turn, lines in receipt.withdrawn.items():
        blocks += echo(f"Withdrawn from turn {turn}", lines)
    if receipt.effect not in ("nothing", "older"):
        outcome = game.narrator.receipt(view, receipt.board.names, advises=False)
        if not view.progress.simultaneous:
            blocks += outcome
        elif receipt.turn_ran:
            # Its paragraphs warn of what is yet to happen.
            blocks += [block for block in outcome if not isinstance(block, Paragraph)]
        else:
            blocks += [*outcome, Paragraph(_NOT_READY if view.seat in receipt.board.waiting else _READY)]
    return [*blocks, *echo(words.ignored_heading, receipt.ignored)]
