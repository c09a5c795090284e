"""Falls silent towards a sender whose mails ask for nothing, as an unmarked away-responder's do."""

import hashlib
from dataclasses import replace

from pbmserv.club import maps
from pbmserv.club.context import Context
from pbmserv.club.payer import Payer
from pbmserv.club.post import OutgoingMail
from pbmserv.commands.parser import BLANK, has_login, lacks_login
from pbmserv.commands.prepared import PreparedMail
from pbmserv.engine.notation.reading import BY_COLOUR, read_orders
from pbmserv.games import GAMES, MAIN_GAME, game_on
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
    if mail.new_password or mail.unsubscribes:
        return False
    if answer.requests and answer.kind == "error":
        # He was understood, and refused. An away note may read so too, but it asks the same every time.
        return not _is_new_today(context, answer.requests)
    if mail.commands:
        if is_plain_words(mail):
            return answer.kind == "error" or is_repeated(context, mail, token)
        is_unmet = answer.kind == "error" or answer.purpose == "question"
        return is_unmet and _only_begins_like_command(context, mail)
    if token and token.purpose in ("press", "message"):
        return False
    if answer.kind != "error":
        # An away note may have a sentence that reads as a request.
        return answer.kind == "info" and is_repeated(context, mail, token)
    # An away note can look like a try at an order, but a person does not make the same one again and again.
    return not _tries_orders(context, mail, token, answer) or is_repeated(context, mail, token)


def _only_begins_like_command(context: Context, mail: PreparedMail) -> bool:
    """Whether a command that was not carried out may be the first words of a note: `Help desk is closed`."""
    first = mail.commands[0]
    if (invocation := first.invocation) is None:
        return not _is_new_today(context, first.error)
    if mail.is_multiple or len(invocation.head) > 1 or invocation.verb == "signup":
        return False
    if has_login(invocation):
        # Its words were taken for a userid that nobody has.
        return invocation.words["USER"] == BLANK
    return not lacks_login(invocation) or not _is_new_today(context, invocation)


def _is_new_today(context: Context, said: object) -> bool:
    """Count what a sender says. False if he has said it three times already today."""
    sender = context.payer.sender_name if context.payer else ""
    digest = hashlib.sha256(repr((sender, said)).encode()).hexdigest()
    return allowances.take(context.session, [Cap(f"said {digest}", MOST_RUNNING, DAY)], context.now)


def is_repeated(context: Context, mail: PreparedMail, token: Token | None) -> bool:
    """Count a mail's words. True if its sender has sent them the same way three times already today."""
    if len(mail.body) < _SHORTEST_REPEAT or context.payer is None:
        return False
    way = (token.board_id, token.details.get("to")) if token else None
    return not _is_new_today(context, (way, mail.body))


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
    game = game_on(board.game, maps.key_of(context.session, board.options)) if board else GAMES[MAIN_GAME]
    return read_orders(lines, game.notation, BY_COLOUR).holds_play
