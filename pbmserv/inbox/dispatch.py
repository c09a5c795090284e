"""Carries out a prepared mail, and queues its one answer."""

from dataclasses import replace

from pbmserv.club import budget, tokens
from pbmserv.club.accounts import addresses, members, passwords
from pbmserv.club.budget import AnswerRoom, OverBudgetError
from pbmserv.club.context import Context, PlayError
from pbmserv.club.payer import Payer
from pbmserv.club.post import OutgoingMail, post, post_answer, post_to
from pbmserv.commands import parser
from pbmserv.commands.call import Call
from pbmserv.commands.prepared import Invocation, PreparedCommand, PreparedMail
from pbmserv.inbox import idle, replies
from pbmserv.inbox.payers import payer_of
from pbmserv.notices import Bundle, Kind, Receipt, Report, note
from pbmserv.prose.words import counted
from pbmserv.store.tables import Account, Token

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
    counts_unanswered = payer.is_member or payer.account or (token and token.purpose == "confirm")
    if room.for_other.left <= 0 and not counts_unanswered:
        _count_wrong_passwords(context, mail)
        return
    if _repeats_itself(context, mail, token):
        answer, is_idle = _error(_REPEATED), True
    else:
        answer = _answer(context, mail, token)
        is_idle = idle.is_idle(context, mail, token, answer)
    idle_mails = idle.count(context, payer, is_idle)
    if idle_mails == idle.MOST_RUNNING:
        answer = _with_postscript(answer, _FALLING_SILENT)
    if idle_mails <= idle.MOST_RUNNING:
        _send(context, mail, payer, room, answer)


def answer_only(context: Context, mail: PreparedMail, answer: OutgoingMail) -> None:
    """Answer a mail that is not carried out, if its sender has room."""
    token = tokens.look_up(context, mail.token) if mail.token else None
    payer = payer_of(context, mail, token, members.at_address(context, mail.sender))
    _send(context, mail, payer, budget.answer_room(context, payer), answer)


def _repeats_itself(context: Context, mail: PreparedMail, token: Token | None) -> bool:
    """Whether a robot is answering a player's words. Two of them would pass their notes to and fro."""
    is_passed_on = token is not None and token.purpose in ("press", "message") and not mail.commands
    return is_passed_on and idle.is_repeated(context, mail, token)


def _answer(context: Context, mail: PreparedMail, token: Token | None) -> OutgoingMail:
    if mail.is_multiple:
        return _run_several(context, mail)
    if mail.commands:
        return _run(context, mail, mail.commands[0])
    try:
        return replies.answer(context, mail, token)
    except PlayError as error:
        return _error(str(error))


def _run(context: Context, mail: PreparedMail, prepared: PreparedCommand) -> OutgoingMail:
    if (invocation := prepared.invocation) is None:
        return _error(prepared.error)
    command = parser.command_of(invocation)
    try:
        account = _sign_in(context, mail, invocation, prepared) if command.password else None
        if prepared.check.objection:
            raise PlayError(prepared.check.objection)
        with budget.action(context):
            answer = command.run(Call(context, mail, invocation, prepared.check, account))
            return _as_part(context, mail, invocation, answer) if mail.is_multiple else answer
    except PlayError as error:
        return _error(str(error))


def _sign_in(
    context: Context, mail: PreparedMail, invocation: Invocation, prepared: PreparedCommand
) -> Account:
    guesser = passwords.Guesser(mail.sender, mail.vouched, mail.token)
    account = passwords.sign_in(context, invocation.words["USER"], prepared.check, guesser)
    if account.status == "unconfirmed" and not parser.command_of(invocation).allows_unconfirmed:
        raise PlayError('The account is not confirmed yet. Answer the mail "Please confirm your address".')
    return account


def _run_several(context: Context, mail: PreparedMail) -> OutgoingMail:
    answers = [_run(context, mail, prepared) for prepared in mail.commands]
    kind: Kind = "error" if any(answer.kind == "error" for answer in answers) else "info"
    recipient = next(iter(members.at_address(context, mail.sender)), None)
    passed_over = counted(mail.lines_passed_over, "line was no command", "lines were no commands")
    postscript = f"{passed_over}, and did nothing." if mail.lines_passed_over else ""
    return OutgoingMail(
        Bundle(tuple(each.notice for each in answers)), kind, recipient, postscript=postscript
    )


def _as_part(
    context: Context, mail: PreparedMail, invocation: Invocation, answer: OutgoingMail
) -> OutgoingMail:
    """What stands for one command in the answer to several. Its own answer may have to leave apart."""
    if not _must_leave_apart(answer, mail.sender):
        return answer
    fate = "Its answer comes in a mail of its own."
    try:
        if _may_go_to(mail.sender, answer):
            post_to(context, mail.sender, answer)
        else:
            post(context, answer)
    except OverBudgetError:
        if answer.purpose in ("confirm", "reset") or answer.kind == "report":
            raise
        # The command was done for its own sake, and may have been orders.
        fate = f"It {_outcome_of(answer)}, but there is no room for its answer. Send it alone to get one."
    return OutgoingMail(
        note(f'Your "{" ".join(invocation.head)}"', fate), "error" if answer.kind == "error" else "info"
    )


def _must_leave_apart(answer: OutgoingMail, sender: str) -> bool:
    """Whether an answer needs a mail of its own: it is not for the sender's eyes, or needs its token."""
    if answer.account and sender not in answer.account.confirmed_addresses:
        return True
    is_for_play = isinstance(answer.notice, Receipt | Report) and answer.kind != "info"
    return is_for_play or answer.purpose == "reset"


def _send(context: Context, mail: PreparedMail, payer: Payer, room: AnswerRoom, answer: OutgoingMail) -> None:
    """Queue the answer, if there is room. A private one goes to its account, whoever asked for it."""
    left, until = room.for_receipt if answer.kind == "receipt" else room.for_other
    if left <= 0:
        return
    if not _may_go_to(mail.sender, answer):
        answer = _send_elsewhere(context, mail, answer)
    if left == 1:
        answer = _with_postscript(answer, _LAST_ANSWER.format(budget.wait_until(context, until)))
    try:
        post_answer(context, payer, answer, mail.message_id)
    except OverBudgetError as error:
        post_answer(context, payer, _error(str(error)), mail.message_id)


def _send_elsewhere(context: Context, mail: PreparedMail, answer: OutgoingMail) -> OutgoingMail:
    """Send a private answer to its account, and return what the sender is told instead."""
    details = "The details are private, and the account's own address has had enough mail for now."
    with budget.if_room(context):
        post(context, answer, mail.message_id)
        details = "The details are private, so they went to the account's own address."
    told = note("Answered elsewhere", f"Your mail {_outcome_of(answer)}. {details}")
    return OutgoingMail(told, "error" if answer.kind == "error" else "info")


def _outcome_of(answer: OutgoingMail) -> str:
    return "was not accepted" if answer.kind == "error" else "was carried out"


def _with_postscript(answer: OutgoingMail, text: str) -> OutgoingMail:
    return replace(answer, postscript=f"{answer.postscript} {text}".strip())


def _may_go_to(address: str, answer: OutgoingMail) -> bool:
    account = answer.account
    return account is None or answer.purpose == "confirm" or address in account.confirmed_addresses


def _count_wrong_passwords(context: Context, mail: PreparedMail) -> None:
    """Count the wrong passwords of a mail that gets no answer, since they are guesses all the same."""
    for prepared in mail.commands:
        if (
            prepared.invocation
            and parser.command_of(prepared.invocation).password
            and not prepared.check.matched_hash
        ):
            _run(context, mail, prepared)


def _error(text: str) -> OutgoingMail:
    return OutgoingMail(note("That did not work", text), "error")
