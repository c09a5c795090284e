"""Carries out a mail's commands, and makes one answer of theirs."""

from pbmserv.club import budget
from pbmserv.club.accounts import members, passwords
from pbmserv.club.budget import OverBudgetError
from pbmserv.club.context import Context, PlayError
from pbmserv.club.post import OutgoingMail, post, post_to
from pbmserv.club.tokens import PROVE_AN_ADDRESS
from pbmserv.commands import parser
from pbmserv.commands.call import Call
from pbmserv.commands.prepared import Invocation, PreparedCommand, PreparedMail
from pbmserv.inbox import identity
from pbmserv.notices import Bundle, Kind, Receipt, Report, note
from pbmserv.prose.words import counted
from pbmserv.store.tables import Account

_TO_ADD_A_MAP = ' To add the attached map, send it again with the subject "map add NAME".'


def run_commands(context: Context, mail: PreparedMail) -> OutgoingMail:
    if question := identity.question_for(context, mail):
        return question
    return _run_several(context, mail) if mail.is_multiple else _run(context, mail, mail.commands[0])


def _run(context: Context, mail: PreparedMail, prepared: PreparedCommand) -> OutgoingMail:
    if (invocation := prepared.invocation) is None:
        has_map = any(name.lower().endswith(".map") for name in mail.unread_attachments)
        return refusal(prepared.error + _TO_ADD_A_MAP * has_map)
    command = parser.command_of(invocation)
    try:
        account = sign_in(context, mail, invocation, prepared) if command.password else None
        if prepared.check.objection:
            raise PlayError(prepared.check.objection)
        with budget.action(context):
            answer = command.run(Call(context, mail, invocation, prepared.check, account))
            return _as_part(context, mail, invocation, answer) if mail.is_multiple else answer
    except PlayError as error:
        return refusal(str(error))


def sign_in(
    context: Context, mail: PreparedMail, invocation: Invocation, prepared: PreparedCommand
) -> Account:
    if parser.lacks_login(invocation):
        return identity.acting_account(context, mail, invocation)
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
        if may_go_to(mail.sender, answer):
            post_to(context, mail.sender, answer)
        else:
            post(context, answer)
    except OverBudgetError:
        if answer.purpose in ("confirm", "reset") or answer.kind == "report":
            raise
        # The command was done for its own sake, and may have been orders.
        fate = f"It {outcome_of(answer)}, but there is no room for its answer. Send it alone to get one."
    return OutgoingMail(
        note(f'Your "{" ".join(invocation.head)}"', fate), "error" if answer.kind == "error" else "info"
    )


def _must_leave_apart(answer: OutgoingMail, sender: str) -> bool:
    """Whether an answer needs a mail of its own: it is not for the sender's eyes, or needs its token."""
    if answer.account and sender not in answer.account.confirmed_addresses:
        return True
    is_for_play = isinstance(answer.notice, Receipt | Report) and answer.kind != "info"
    return is_for_play or answer.purpose in ("reset", "invitation")


def outcome_of(answer: OutgoingMail) -> str:
    return "was not accepted" if answer.kind == "error" else "was carried out"


def may_go_to(address: str, answer: OutgoingMail) -> bool:
    account = answer.account
    return account is None or answer.purpose in PROVE_AN_ADDRESS or address in account.confirmed_addresses


def count_wrong_passwords(context: Context, mail: PreparedMail) -> None:
    """Count the wrong passwords of a mail that gets no answer, since they are guesses all the same."""
    for prepared in mail.commands:
        if prepared.invocation and parser.has_login(prepared.invocation) and not prepared.check.matched_hash:
            _run(context, mail, prepared)


def refusal(text: str) -> OutgoingMail:
    return OutgoingMail(note("That did not work", text), "error")
