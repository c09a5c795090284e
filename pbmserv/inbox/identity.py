"""Whose a command is that has no password, and whether that is sure enough to carry it out."""

from msgspec.structs import replace

from pbmserv.club import tokens
from pbmserv.club.accounts import members
from pbmserv.club.boards.match import find_match
from pbmserv.club.context import Context, PlayError
from pbmserv.club.post import OutgoingMail
from pbmserv.commands import parser, questions
from pbmserv.commands.call import BOARD_WORD
from pbmserv.commands.ordering import echoed
from pbmserv.commands.prepared import Invocation, PreparedCommand, PreparedMail
from pbmserv.commands.request import Asker
from pbmserv.notices import note
from pbmserv.prose.document import Block, Verbatim
from pbmserv.prose.words import listed
from pbmserv.store.tables import Account, Token

_NO_ACCOUNT = (
    "No account has this address, so nothing was done. Write from the address that gets your reports. New "
    'here? Mail "help".'
)
_UNPROVED = (
    "Anyone could put your address on a mail, so the server asks. Answers to its own mails count at once."
)


def acting_account(context: Context, mail: PreparedMail, invocation: Invocation) -> Account:
    """The account for which a command without a password may now be carried out. Raises PlayError."""
    account = _account_meant(context, mail, invocation)
    if _must_ask(context, mail, invocation, account):
        raise PlayError("The server has to ask you about that command first. Send it in a mail of its own.")
    return account


def question_for(context: Context, mail: PreparedMail) -> OutgoingMail | None:
    """The one question about all of a mail's commands, if any of them must wait for a YES."""
    for invocation in filter(None, (each.invocation for each in mail.commands)):
        if not parser.lacks_login(invocation):
            continue
        try:
            account = _account_meant(context, mail, invocation)
        except PlayError:
            continue
        if _must_ask(context, mail, invocation, account) and not any(
            each.check.objection for each in mail.commands
        ):
            return _question(Asker(context, mail, account, _own_token(context, mail)))
    return None


def asker_of(context: Context, mail: PreparedMail) -> Asker | None:
    """The member who wrote a new mail, if just one has its address."""
    known = members.at_address(context, mail.sender)
    return Asker(context, mail, known[0], None, mail.is_proved) if len(known) == 1 else None


def _own_token(context: Context, mail: PreparedMail) -> Token | None:
    """The token that the mail answers, if it was sent to an account at the sender's address."""
    token = tokens.look_up(context, mail.token) if mail.token else None
    known = [account.id for account in members.at_address(context, mail.sender)]
    return token if token and token.account_id in known else None


def _account_meant(context: Context, mail: PreparedMail, invocation: Invocation) -> Account:
    known = members.at_address(context, mail.sender)
    if name := invocation.words.get("USER", "").lower():
        known = [account for account in known if account.name == name]
    if len(known) > 1 and (token := _own_token(context, mail)):
        known = [account for account in known if account.id == token.account_id]
    if len(known) > 1 and (number := BOARD_WORD.fullmatch(invocation.words.get("BOARD", ""))):
        match = find_match(context, int(number[1]), lock=False)
        known = [
            each for each in known if match and (match.seat_of(each) or match.board.master is each)
        ] or known
    if len(known) > 1:
        raise PlayError(
            f"This address is shared by {listed(account.name for account in known)}. Put the command on the "
            "first line of an answer to a mail that was for the one you mean."
        )
    if not known or not (account := members.find_locked(context, known[0].name)):
        raise PlayError(_NO_ACCOUNT)
    return account


def _must_ask(context: Context, mail: PreparedMail, invocation: Invocation, account: Account) -> bool:
    has_no_map = invocation.head == ("map", "add") and not (mail.attached_map and mail.attached_map.source)
    if mail.is_confirmed or has_no_map:
        return False
    token = _own_token(context, mail)
    is_proved = mail.is_proved or (mail.vouched and token is not None and token.account_id == account.id)
    return not is_proved or parser.command_of(invocation).asks_first


def _question(asker: Asker) -> OutgoingMail:
    mail = asker.mail
    commands = tuple(_for_open_turn(asker, each) for each in mail.commands)
    waiting = replace(mail, commands=commands, lines=tuple(line for line in mail.lines if line.is_typed))
    given = [each.invocation for each in commands if each.invocation]
    grave = {parser.command_of(each).does: None for each in given if parser.command_of(each).asks_first}
    parts: list[str | Block] = [
        f"A mail from this address asks for this, as {asker.account.name}:",
        Verbatim(echoed([*map(parser.spelt, given), *waiting.typed_lines])),
        *(f"That means: {does}" for does in grave),
        *[_UNPROVED] * (not grave),
    ]
    return questions.about_command(asker.answer_with(note("Is this what you want?", *parts)), waiting)


def _for_open_turn(asker: Asker, command: PreparedCommand) -> PreparedCommand:
    """Tie orders, and a master's `process`, to the turn that is open now, since the YES may come after it."""
    invocation = command.invocation
    if invocation is None or invocation.verb not in ("move", "master"):
        return command
    number = BOARD_WORD.fullmatch(invocation.words["BOARD"])
    match = find_match(asker.context, int(number[1]), lock=False) if number and not number[2] else None
    if match is None or (not match.admits(asker.account)):
        return command
    words = invocation.words | {"BOARD": f"{match.board.id}#{match.board.turn}"}
    return replace(command, invocation=replace(invocation, words=words))
