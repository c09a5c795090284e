"""Any notice as a subject and a document."""

from dataclasses import replace

import msgspec

from pbmserv.games import GAMES
from pbmserv.notices import (
    Bundle,
    LateNews,
    Manual,
    MapSheet,
    Note,
    Notice,
    OutboxPayload,
    Preview,
    Receipt,
    Report,
    SignIn,
)
from pbmserv.prose.document import Block, Callout, Document, Heading, Link, Paragraph, SmallPrint
from pbmserv.prose.words import local_time
from pbmserv.reports.board_mail import BoardMail
from pbmserv.reports.map_sheet import map_sheet
from pbmserv.reports.receipt import ReceiptMail
from pbmserv.reports.recipient import Recipient


def write(notice: Notice, recipient: Recipient) -> tuple[str, Document]:
    match notice:
        case Note():
            return notice.subject, Document(notice.subject, notice.blocks)
        case Manual():
            from pbmserv.reports.manual import manual_page

            page = manual_page(notice.page)
            return f"Manual: {page.title}", Document(page.title, [*page.blocks, *notice.after])
        case Report():
            from pbmserv.reports.report import ReportMail

            return ReportMail(notice, recipient).report(notice)
        case Receipt():
            return ReceiptMail(notice, recipient).receipt(notice)
        case Preview():
            return BoardMail(notice, recipient).preview(notice)
        case SignIn():
            return "Your sign-in link", Document("Your sign-in link", _sign_in(notice, recipient))
        case MapSheet():
            return map_sheet(notice, recipient)
        case Bundle():
            blocks: list[Block] = []
            for number, part in enumerate(notice.parts, 1):
                _, document = write(part, replace(recipient, draw=None))
                blocks += [Heading(f"{number}) {document.title}"), *document.blocks]
            return "Your answers", Document("Your answers", blocks)


def with_late_news(document: Document, payload: OutboxPayload) -> Document:
    """The document with what was added after its notice was made."""
    blocks = list(document.blocks)
    if payload.late:
        blocks.insert(0, Callout(f"This mail was delayed. {_since_then(payload, payload.late)}"))
    if payload.postscript:
        blocks.append(SmallPrint(payload.postscript))
    return Document(document.title, blocks)


def _since_then(payload: OutboxPayload, now: LateNews) -> str:
    if now.status == "over":
        return "The game has ended since."
    if now.turn != payload.turn:
        return f"The board is now at turn {now.turn}, so give any orders in answer to that turn's report."
    if now.deadline is None:
        return "The board is now paused, so no deadline is running."
    due = local_time(now.deadline, payload.zone)
    return f"The board is running, and the deadline for turn {now.turn} is now {due}, whatever it says below."


def _sign_in(notice: SignIn, recipient: Recipient) -> list[Block]:
    assert recipient.new_link is not None, "only a mail that leaves holds a link"
    return [
        Link(
            f"Sign in as {notice.name}", f"{recipient.web_url}/signin/{recipient.new_link(notice.account_id)}"
        ),
        Paragraph(
            "Open it on the device that you play on, which then stays signed in for months. The link works "
            "once, within a day. Do not forward this mail: whoever has it can play for you."
        ),
        SmallPrint("If you did not ask for it, do nothing. Whoever did has learnt nothing about you."),
    ]


def attachments(notice: Notice, wants_json: bool = False) -> dict[str, bytes]:
    if isinstance(notice, Bundle):
        return {name: data for part in notice.parts for name, data in attachments(part, wants_json).items()}
    if isinstance(notice, Note):
        return {name: text.encode() for name, text in notice.attachments.items()}
    if wants_json and isinstance(notice, Report) and not notice.hypothetical:
        game = GAMES[notice.board.game]
        view = msgspec.json.decode(notice.view, type=game.rules.view_type)
        if view.seat and game.position_of:
            return {"position.json": msgspec.json.encode(game.position_of(view, notice.board.names))}
    return {}
