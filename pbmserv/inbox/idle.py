"""Falls silent towards a sender whose mails ask for nothing, as an unmarked away-responder's do."""

import hashlib
from dataclasses import replace

from pbmserv.club.context import Context
from pbmserv.club.payer import Payer
from pbmserv.club.post import OutgoingMail
from pbmserv.commands.prepared import PreparedMail
from pbmserv.engine.notation.reading import BY_COLOUR, read_orders
from pbmserv.games import GAMES, MAIN_GAME
from pbmserv.inbox.finding import is_plain_words
from pbmserv.notices import Receipt
from pbmserv.prose.lines import BodyLine
from pbmserv.store import allowances
from pbmserv.store.allowances import DAY, LONGEST_WINDOW, Cap
from pbmserv.store.tables import Board, Token

MOST_RUNNING = 3
# People repeat "ok" and "PASS". Only a program repeats whole sentences.
_SHORTEST_REPEAT = 40
_LINES_READ, _CHARACTERS_READ = 60, 200


def is_idle(context: Context, mail: PreparedMail, token: Token | None, answer: OutgoingMail) -> bool:
    """Whether a mail, which had this answer, held no command and no try at an order."""
    if answer.purpose == "invitation" and is_plain_words(mail):
        # A welcome is, but not an offer: robots do not copy in other people.
        return not mail.others
    if answer.kind != "error" or mail.new_password or mail.unsubscribes:
        return False
    if mail.commands:
        return is_plain_words(mail)
    if token and token.purpose in ("press", "message"):
        return False
    # An away note can look like a try at an order, but a person does not make the same one again and again.
    return not _tries_orders(context, mail, token, answer) or is_repeated(context, mail, token)


def is_repeated(context: Context, mail: PreparedMail, token: Token | None) -> bool:
    """Count a mail's words. True if its sender has sent them the same way three times already today."""
    if len(mail.body) < _SHORTEST_REPEAT or context.payer is None:
        return False
    way = (token.board_id, token.details.get("to")) if token else None
    digest = hashlib.sha256(repr((context.payer.sender_name, way, mail.body)).encode()).hexdigest()
    return not allowances.take(context.session, [Cap(f"said {digest}", MOST_RUNNING, DAY)], context.now)


def count(context: Context, payer: Payer, was_idle: bool) -> int:
    """Count a mail. Returns how many idle ones there have now been running."""
    # A robot's answer has a token only if our mail had one, so what is proved counts for its claims too.
    senders = [payer, replace(payer, proof="claimed")] if payer.proof == "proved" else [payer]
    caps = [Cap(f"idle {each.sender_name}", MOST_RUNNING, LONGEST_WINDOW, True) for each in senders]
    if not was_idle:
        allowances.clear(context.session, caps)
        return 0
    allowances.spend(context.session, caps, context.now)
    return MOST_RUNNING - allowances.rooms(context.session, caps[:1], context.now)[0].left


def _tries_orders(context: Context, mail: PreparedMail, token: Token | None, answer: OutgoingMail) -> bool:
    if isinstance(receipt := answer.notice, Receipt) and (
        receipt.refused or receipt.refused_ahead or receipt.set_aside
    ):
        return True
    board = context.session.get(Board, token.board_id) if token and token.board_id else None
    # The start is enough, and the whole mail has been read once already.
    lines = [BodyLine(line[:_CHARACTERS_READ]) for line in filter(None, mail.typed_lines)][:_LINES_READ]
    return read_orders(lines, GAMES[board.game if board else MAIN_GAME].notation, BY_COLOUR).holds_play
