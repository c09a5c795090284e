"""Carries out a prepared mail, and queues its one answer."""

import logging
from dataclasses import replace

from pbmserv.club import budget, tokens
from pbmserv.club.accounts import addresses, members
from pbmserv.club.budget import AnswerRoom, OverBudgetError
from pbmserv.club.context import Context, PlayError
from pbmserv.club.payer import Payer
from pbmserv.club.post import OutgoingMail, post, post_answer
from pbmserv.club.tokens import TokenClaims
from pbmserv.commands.prepared import PreparedMail
from pbmserv.inbox import idle, replies
from pbmserv.inbox.invitations import routing
from pbmserv.inbox.payers import payer_of
from pbmserv.inbox.refused_orders import note_refusal
from pbmserv.inbox.running import count_wrong_passwords, may_go_to, outcome_of, refusal, run_commands
from pbmserv.notices import note
from pbmserv.store.tables import Board, Token

log = logging.getLogger(__name__)

_LAST_ANSWER = (
    "This address has had all the answers that it can have for the next {}. Orders still count, but may get "
    "no receipt."
)
_FALLING_SILENT = (
    "Three mails running from this address held no command and no order, so they may be automatic. Such mail "
    'now gets no answer. Orders, and commands such as "help", are answered as usual.'
)
_REPEATED = "You have sent these same words three times today, so they were not passed on again."


def respond(context: Context, mail: PreparedMail) -> None:
    token = tokens.look_up(context, mail.token, lock=True) if mail.token else None
    known = members.at_address(context, mail.sender)
    for account in known if mail.vouched else ():
        addresses.note_heard_from(account, mail.sender)
        members.note_offset(account, mail.utc_offset)
    payer = context.payer = payer_of(context, mail, token, known)
    room = budget.answer_room(context, payer)
    counts_unanswered = (
        payer.is_member or payer.account or (token and token.purpose in tokens.PROVE_AN_ADDRESS)
    )
    if room.for_other.left <= 0 and not counts_unanswered:
        count_wrong_passwords(context, mail)
        return
    if _repeats_itself(context, mail, token):
        answer, is_idle = refusal(_REPEATED), True
    elif given := _answer(context, mail, token):
        answer, is_idle = given, idle.is_idle(context, mail, token, given)
    else:
        return
    if answer.kind == "error" and answer.account is None:
        note_refusal(context, mail, token)
    idle_mails = idle.count(context, payer, is_idle)
    if idle_mails == idle.MOST_RUNNING:
        answer = _with_postscript(answer, _FALLING_SILENT)
    if idle_mails <= idle.MOST_RUNNING:
        _send(context, mail, payer, room, _for_member(context, mail, token, answer))


def answer_only(context: Context, mail: PreparedMail, answer: OutgoingMail) -> None:
    """Answer a mail that is not carried out, if its sender has room."""
    token = tokens.look_up(context, mail.token) if mail.token else None
    payer = payer_of(context, mail, token, members.at_address(context, mail.sender))
    _send(context, mail, payer, budget.answer_room(context, payer), answer)


def _repeats_itself(context: Context, mail: PreparedMail, token: Token | None) -> bool:
    """Whether a robot is answering a player's words. Two of them would pass their notes to and fro."""
    is_passed_on = token is not None and token.purpose in ("press", "message") and not mail.commands
    return is_passed_on and idle.is_repeated(context, mail, token)


def _answer(context: Context, mail: PreparedMail, token: Token | None) -> OutgoingMail | None:
    """None for what gets no answer, such as friends' talk with the server in Cc."""
    try:
        if about_offer := routing.responder_for(context, mail, token):
            return about_offer()
        if mail.commands:
            return replies.to_new_mail(context, mail) or run_commands(context, mail)
        return replies.answer(context, mail, token)
    except PlayError as error:
        return refusal(str(error))


def _for_member(
    context: Context, mail: PreparedMail, token: Token | None, answer: OutgoingMail
) -> OutgoingMail:
    """Let a member answer a refusal, or a mail such as the manual, as he could the mail before it."""
    if answer.board or answer.claims or not (answer.account or answer.kind == "error"):
        return answer
    known = members.at_address(context, mail.sender)
    own = next((each for each in known if token and mail.vouched and each.id == token.account_id), None)
    if (
        own
        and answer.account in (None, own)
        and token
        and token.board_id
        and token.purpose in ("orders", "account")
    ):
        board = context.session.get(Board, token.board_id)
        return replace(answer, account=own, board=board, claims=TokenClaims(token.purpose, token.details))
    return replace(answer, account=answer.account or own or (known[0] if len(known) == 1 else None))


def _send(context: Context, mail: PreparedMail, payer: Payer, room: AnswerRoom, answer: OutgoingMail) -> None:
    """Queue the answer, if there is room. A private one goes to its account, whoever asked for it."""
    left, until = room.for_receipt if answer.kind == "receipt" else room.for_other
    if left <= 0:
        return
    if not may_go_to(mail.sender, answer):
        answer = _send_elsewhere(context, mail, answer)
    if left == 1:
        log.info("%s gets no more answers for now, by limits.mails_per_hour", mail.sender)
        answer = _with_postscript(answer, _LAST_ANSWER.format(budget.wait_until(context, until)))
    try:
        post_answer(context, payer, answer, mail.message_id)
    except OverBudgetError as error:
        post_answer(context, payer, refusal(str(error)), mail.message_id)


def _send_elsewhere(context: Context, mail: PreparedMail, answer: OutgoingMail) -> OutgoingMail:
    """Send a private answer to its account, and return what the sender is told instead."""
    details = "The details are private, and the account's own address has had enough mail for now."
    with budget.if_room(context):
        post(context, answer, mail.message_id)
        details = "The details are private, so they went to the account's own address."
    told = note("Answered elsewhere", f"Your mail {outcome_of(answer)}. {details}")
    return OutgoingMail(told, "error" if answer.kind == "error" else "info")


def _with_postscript(answer: OutgoingMail, text: str) -> OutgoingMail:
    return replace(answer, postscript=f"{answer.postscript} {text}".strip())
