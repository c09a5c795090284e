"""Queues mail in the outbox, inside the transaction that caused it, and charges it to the budget."""

import secrets
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from sqlalchemy import select

from pbmserv.club import budget, tokens, zones
from pbmserv.club.context import Context
from pbmserv.club.payer import Payer
from pbmserv.notices import Kind, Notice, OutboxPayload
from pbmserv.store import allowances
from pbmserv.store.allowances import DAY, Cap
from pbmserv.store.columns import to_json
from pbmserv.store.tables import Account, Board, Priority

_WATCHERS_MAIL_LASTS = timedelta(days=7)
_ALERTS = (Cap("operator alerts", 5), Cap("operator alerts", 20, DAY))


@dataclass(frozen=True)
class OutgoingMail:
    """A mail to be queued. With an `account` it is private, and goes only to its confirmed addresses."""

    notice: Notice
    kind: Kind = "info"
    account: Account | None = None
    board: Board | None = None
    claims: tokens.TokenClaims | None = None
    # The recipient needs it to play the open turn, so the deadline waits for it.
    holds_deadline: bool = False
    postscript: str = ""
    # A seat's report of a new turn, for which the relay's quota is kept back. SHOW's is not one.
    is_turn_report: bool = False
    # It answers a mail that may as well have been spam.
    is_unasked: bool = False
    # It is not sent after this. Without one, it lasts as long as its token, or a reminder as its deadline.
    expires_at: datetime | None = None
    # The requests that it answers, in their writer's words.
    requests: tuple[str, ...] = ()

    @property
    def purpose(self) -> str | None:
        return self.claims.purpose if self.claims else None


def post(context: Context, mail: OutgoingMail, in_reply_to: str = "") -> None:
    """Queue a mail to every working address of its account. Raises OverBudgetError."""
    if mail.account is not None and mail.account.status == "active":
        for row in mail.account.addresses:
            if row.confirmed and not row.suspended:
                post_to(context, row.address, mail, in_reply_to)


def post_to(context: Context, address: str, mail: OutgoingMail, in_reply_to: str = "") -> None:
    """Queue a mail to one address, at the cost of the context's payer. Raises OverBudgetError."""
    payer, board = context.payer, mail.board
    if mail.purpose == "watch":
        # Watching is the watcher's wish, and must not use up the players' room.
        if watcher := budget.charge_watcher(context, address):
            _queue(context, address, mail, in_reply_to, Priority.GUEST, watcher)
        return
    budget.charge_payer(context)
    budget.charge_recipient(context, address, mail.account, mail.purpose)
    name = payer.name if payer else f"board {board.id}" if board else ""
    _queue(context, address, mail, in_reply_to, _priority(payer, address, mail), name)


def post_answer(context: Context, payer: Payer, mail: OutgoingMail, in_reply_to: str) -> None:
    """Queue the one answer to a sender's mail, if `budget.answer_room` has room. A reset can be refused."""
    if mail.purpose == "reset":
        budget.charge_recipient(context, payer.address, mail.account, mail.purpose)
    budget.charge_answer(context, payer)
    _queue(context, payer.address, mail, in_reply_to, _priority(payer, payer.address, mail), payer.name)


def tell_operator(context: Context, notice: Notice) -> bool:
    """Mail the operator and the admins. False if they have been told enough of late."""
    if not allowances.take(context.session, _ALERTS, context.now):
        return False
    admins = context.session.scalars(
        select(Account).where(Account.is_admin, Account.status == "active")
    ).unique()
    addresses = {address for admin in admins for address in admin.confirmed_addresses}
    for address in sorted((addresses | {context.settings.operator}) - {""}):
        _queue(context, address, OutgoingMail(notice, "notice"), "", Priority.REPORT, "operator")
    return True


def new_message_id(context: Context, token: str) -> str:
    return f"<{token or secrets.token_hex(12)}@{context.settings.address.rpartition('@')[2]}>"


def _queue(
    context: Context, address: str, mail: OutgoingMail, in_reply_to: str, priority: Priority, payer: str
) -> None:
    account, board = mail.account, mail.board
    board_id = board.id if board else None
    claims = _claims_of(mail)
    token = tokens.issue(context, claims, account, board_id) if claims and account else ""
    domain = context.settings.address.rpartition("@")[2]
    payload = OutboxPayload(
        notice=mail.notice,
        zone=zones.shown_to(account, board),
        text_only=bool(account and account.text_only),
        wants_json=bool(account and account.wants_json),
        token=token,
        in_reply_to=in_reply_to,
        thread=f"<{'press' if mail.kind == 'press' else 'board'}.{board_id}@{domain}>" if board else "",
        game=board.game if board else "",
        turn=board.turn if board else None,
        for_watcher=mail.purpose == "watch",
        postscript=mail.postscript,
    )
    context.queue(
        message_id=new_message_id(context, token),
        recipient=address,
        kind=mail.kind,
        priority=priority,
        board_id=board_id,
        holds_opening=board.opening if board and mail.holds_deadline else None,
        dispatch=to_json(payload),
        queued_at=context.now,
        payer=payer,
        expires_at=mail.expires_at or _expiry(context, mail),
    )


def _claims_of(mail: OutgoingMail) -> tokens.TokenClaims | None:
    """What the mail's token stands for. A member can answer any mail. A board's names its turn."""
    claims, board = mail.claims, mail.board
    if claims is None and mail.account and mail.account.status == "active":
        claims = tokens.TokenClaims("account")
    if claims and board and claims.purpose in ("account", "question"):
        return replace(claims, details={"opening": board.opening, "turn": board.turn} | claims.details)
    return claims


def _expiry(context: Context, mail: OutgoingMail) -> datetime | None:
    if mail.claims and mail.claims.purpose in tokens.LIFETIMES:
        return context.now + tokens.LIFETIMES[mail.claims.purpose]
    if mail.purpose == "watch":
        return context.now + _WATCHERS_MAIL_LASTS
    return mail.board.deadline if mail.board and mail.kind == "reminder" else None


def _priority(payer: Payer | None, address: str, mail: OutgoingMail) -> Priority:
    # A notice keeps its place, or "resumed" could overtake "paused".
    if mail.is_turn_report or (mail.holds_deadline and mail.kind == "report"):
        return Priority.REPORT
    if payer is None and mail.account and mail.account.status == "invited":
        return Priority.GUEST
    # A question about held orders takes a valid token, whoever sent them.
    if payer is None or mail.purpose == "adopt":
        return Priority.MEMBER
    to_member = mail.account is not None and address in mail.account.confirmed_addresses
    if payer.account:
        return Priority.MEMBER if to_member or address == payer.address else Priority.GUEST
    if payer.is_member:
        return Priority.UNPROVEN
    if address != payer.address or mail.is_unasked:
        return Priority.UNASKED
    if payer.proof == "doubted" or not (to_member or mail.purpose in tokens.PROVE_AN_ADDRESS):
        return Priority.UNASKED if mail.purpose else Priority.STRANGER
    if not to_member:
        return Priority.NEWCOMER
    return Priority.MEMBER if payer.proof == "proved" else Priority.UNPROVEN
