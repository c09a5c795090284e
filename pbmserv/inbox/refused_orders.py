"""Puts into the audit the mails whose orders were refused before any board could read them."""

from pbmserv.club.accounts import members
from pbmserv.club.boards import audit
from pbmserv.club.boards.match import find_match, matches_of
from pbmserv.club.context import Context
from pbmserv.commands import parser
from pbmserv.commands.prepared import PreparedMail
from pbmserv.engine.notation.reading import read_orders
from pbmserv.store.tables import Account, Token


def note_refusal(context: Context, mail: PreparedMail, token: Token | None, is_fault: bool = False) -> None:
    invocation = mail.commands[0].invocation if mail.commands else None
    if invocation and invocation.verb != "move":
        return
    if token and token.purpose == "orders" and token.board_id:
        account, match = (
            context.session.get_one(Account, token.account_id),
            find_match(context, token.board_id),
        )
        matches = [match] if match else []
    elif len(known := members.at_address(context, mail.sender)) == 1 and mail.vouched:
        account, matches = known[0], matches_of(context, known[0])
    else:
        return
    outcome = "fault" if is_fault else _cause(mail, token, account)
    for match in matches if outcome else ():
        seat = match.seat_of(account)
        if not (outcome and seat and seat.is_human and match.board.state):
            continue
        if (token and token.board_id == match.board.id) or (
            seat.colour in match.progress.waiting
            and (
                invocation.game is match.game
                if invocation
                else read_orders(mail.lines, match.game.notation, {}).holds_orders
            )
        ):
            audit.record(match, seat, outcome)


def _cause(mail: PreparedMail, token: Token | None, account: Account) -> audit.Outcome | None:
    """None where the board has read the mail, and made its own entry."""
    answers_board = token is not None and token.purpose == "orders"
    if mail.commands and (invocation := mail.commands[0].invocation):
        is_wrong = parser.has_login(invocation) and not mail.commands[0].check.matched_hash
        return "wrong login" if is_wrong else None
    if not answers_board:
        return None if token and token.board_id else "no answer"
    if mail.commands:
        return "unreadable"
    if not mail.vouched:
        return "not vouched"
    return None if mail.sender in account.confirmed_addresses else "other address"
