"""Answers to the server's own mails, which act by their token."""

from collections.abc import Callable
from dataclasses import replace

import msgspec

from pbmserv.club import budget, mending, tokens
from pbmserv.club.accounts import addresses, members
from pbmserv.club.boards.announcements import report_for
from pbmserv.club.boards.match import Match, find_match
from pbmserv.club.budget import OverBudgetError
from pbmserv.club.context import Context, PlayError
from pbmserv.club.post import OutgoingMail, post
from pbmserv.club.tokens import TokenClaims
from pbmserv.commands import ordering
from pbmserv.commands.prepared import PreparedMail
from pbmserv.commands.request import Asker, Wish
from pbmserv.engine.notation.framing.manner import UNCLEAR
from pbmserv.engine.notation.framing.wordings import Says
from pbmserv.engine.notation.reading import read_orders
from pbmserv.engine.notation.table_talk import confirms, consents
from pbmserv.games import GAMES, MAIN_GAME
from pbmserv.inbox import identity, passing_on, requests
from pbmserv.inbox.running import run_commands
from pbmserv.inbox.stored import load_mail
from pbmserv.notices import note
from pbmserv.prose.document import Block, Callout, Verbatim
from pbmserv.prose.lines import BodyLine
from pbmserv.prose.yes_or_no import is_plain_yes, is_retraction
from pbmserv.store.tables import Account, Purpose, Token

MOST_HELD_CHARACTERS = 50_000
_NOT_THE_SEATS = "This address is not the seat's own, so nothing was done. Answer from the seat's address."
_NOT_VOUCHED = (
    "Your mail provider did not prove that this mail is yours (by DKIM, SPF or DMARC), so nothing "
    "was done. Send it through your provider's own server. Or put a command such as "
    '"simrisk move 12" on its first line, above your orders, and the server will ask you for a YES.'
)
NOTHING_ASKED = (
    "Your mail asked for nothing that the server knows, so nothing was done. Orders go in an answer to a "
    "board's report. The word HELP gets the manual."
)
_EXPIRED = (
    "The mail that you answered has expired, or was used already, so nothing was done. Answer the latest "
    "one. If its game ended long ago, write to your friends with the server in Cc for another. To give a "
    'command such as "help", write a new mail to the server\'s plain address.'
)
_NO_ACTION = (
    'Your mail names no action, so nothing was done. As the master you can ask "who has moved?", or for the '
    '"audit" of what became of each mail. You can say "pause", "resume", "give everyone another day" or '
    '"replace NAME with a bot". "help master" explains these and the rest.'
)
_SAY_YES = "Nothing was changed. To agree, answer the mail that asked you with the one word YES."


def answer(context: Context, mail: PreparedMail, token: Token | None) -> OutgoingMail:
    account = context.session.get(Account, token.account_id) if token else None
    if token is None or account is None or account.status in ("banned", "closed"):
        raise PlayError(_EXPIRED)
    if token.purpose == "confirm":
        return _confirm(context, mail, token, account)
    is_own_address = mail.sender in account.confirmed_addresses
    asker = Asker(context, mail, account, token)
    # A question went to his own mailbox so that he could prove himself, and nobody forwards one.
    if token.purpose == "question" and is_own_address:
        return _question(asker, token)
    if not mail.vouched:
        raise PlayError(_NOT_VOUCHED)
    # One whose mail is forwarded to an alias can answer only from there. He has used or named it before.
    is_known_alias = token.purpose == "adopt" and addresses.entry(account, mail.sender)
    if not (is_own_address or is_known_alias):
        return _hold_for_owner(context, mail, token, account)
    if token.purpose in _TAKE_NO_REQUESTS:
        return _TAKE_NO_REQUESTS[token.purpose](context, mail, token, account)
    if token.purpose in ("press", "message"):
        return passing_on.answer(asker, token)
    return _requests_and_orders(asker)


def to_new_mail(context: Context, mail: PreparedMail) -> OutgoingMail | None:
    """The answer to a member's new mail that has requests in place of a command, if it is one."""
    if mail.is_multiple or mail.commands[0].invocation or not (mail.subject or mail.lines):
        return None
    lines = (BodyLine(mail.subject), BodyLine(""), *mail.lines)
    asker = identity.asker_of(context, msgspec.structs.replace(mail, lines=lines))
    if asker is None or not (wishes := requests.wishes_of(asker)).found:
        return None
    return requests.carry_out(asker, wishes, lambda rest: _any_play(replace(asker, mail=rest)))


def _match_of(context: Context, token: Token) -> Match:
    match = find_match(context, token.board_id or 0)
    assert match is not None, "a token goes when its board does"
    return match


def _requests_and_orders(asker: Asker) -> OutgoingMail:
    wishes = requests.wishes_of(asker)
    if wishes.found and not asker.mail.is_replayed:
        return requests.carry_out(asker, wishes, lambda rest: _any_play(replace(asker, mail=rest)))
    if wishes.found:
        asker = replace(asker, mail=msgspec.structs.replace(asker.mail, lines=tuple(wishes.rest)))
    return _play(asker)


def _any_play(asker: Asker) -> OutgoingMail | None:
    """Take the orders and table talk that a mail holds beside its requests, if it holds any."""
    lines = asker.mail.lines
    if asker.match and asker.seat:
        reading = ordering.read_for(asker.match, asker.seat, lines)
    else:
        reading = (
            asker.match.read(lines) if asker.match else read_orders(lines, GAMES[MAIN_GAME].notation, {})
        )
    accepts_mends = asker.token and asker.token.details.get("seen") and mending.yes_in(reading.script)
    has_more = reading.holds_play or reading.set_aside or accepts_mends or asker.mail.unread_attachments
    return _play(asker) if has_more else None


def _play(asker: Asker) -> OutgoingMail:
    match, token = asker.match, asker.token
    if token and token.purpose == "watch":
        return _watch(asker.context, asker.mail, token, asker.account)
    if match and token and (token.purpose == "orders" or match.seat_of(asker.account)):
        return ordering.take_orders(match, match.seat_held_by(asker.account), asker.mail, token)
    if asker.is_master and match:
        raise PlayError(_NO_ACTION)
    raise PlayError(NOTHING_ASKED)


def _question(asker: Asker, token: Token) -> OutgoingMail:
    """Do what waited for a YES. Orders in the same answer count whatever it says."""
    mail, waiting = asker.mail, token.details.get("wish")
    is_yes = is_plain_yes(mail.typed_lines)
    asker = replace(asker, mail=_without_echo(asker))
    if not (is_yes or mail.vouched):
        raise PlayError(_SAY_YES)
    wishes = requests.wishes_of(asker, lambda wish: not waiting or wish.keyword != waiting["keyword"])
    if is_yes:
        asker.context.session.delete(token)
        if waiting is None:
            return _confirmed_commands(asker, load_mail(token.details["mail"]))
        wishes = replace(wishes, found=[msgspec.convert(waiting, Wish), *wishes.found])
    if wishes.found:
        return requests.carry_out(
            asker, wishes, lambda rest: _any_play(replace(asker, mail=rest)), is_confirmed=is_yes
        )
    if answer := _any_play(asker):
        return answer
    if not is_retraction(mail.typed_lines):
        advice = note(
            "One word is needed", "Nothing was changed yet. To go ahead, answer with the one word YES."
        )
        return replace(asker.answer_with(advice, "error"), claims=TokenClaims("question", token.details))
    asker.context.session.delete(token)
    return asker.answer_with(note("Nothing is changed", "You said no, so all stays as it was."))


def _without_echo(asker: Asker) -> PreparedMail:
    """In "Yes, delete it" and "No, forget that", the words are about the question, not about orders."""
    mail = asker.mail
    reading = (
        asker.match.read(mail.lines)
        if asker.match
        else read_orders(mail.lines, GAMES[MAIN_GAME].notation, {})
    )
    if reading.script.lines or reading.framed.ahead:
        return mail
    echoes = {line.number for line in reading.refused if line.code == UNCLEAR}
    if (cue := reading.framed.manner.cue) and cue.says is not Says.UNDO:
        echoes.add(cue.number)
    lines = (BodyLine("") if number in echoes else line for number, line in enumerate(mail.lines, 1))
    return msgspec.structs.replace(mail, lines=tuple(lines))


def _confirmed_commands(asker: Asker, waiting: PreparedMail) -> OutgoingMail:
    postscript = ""
    try:
        if receipt := _any_play(asker):
            with budget.never_refused(asker.context):
                post(asker.context, receipt)
    except PlayError as error:
        postscript = f"The orders beside your YES were not taken. {error}"
    done = run_commands(asker.context, msgspec.structs.replace(waiting, is_confirmed=True))
    return replace(done, postscript=f"{done.postscript} {postscript}".strip())


def _watch(context: Context, mail: PreparedMail, token: Token, account: Account) -> OutgoingMail:
    match = _match_of(context, token)
    wants_report = match.read(mail.lines).asks("show")
    if wants_report and not match.board.private:
        return OutgoingMail(report_for(match, None), "report", account, match.board, TokenClaims("watch"))
    raise PlayError(
        "You only watch this board. Answer its mails with SHOW for the board, or UNSUBSCRIBE to stop."
    )


def _reset(context: Context, mail: PreparedMail, token: Token, account: Account) -> OutgoingMail:
    chosen = mail.new_password
    if chosen is None or chosen.objection:
        problem = chosen.objection if chosen else "There was no new password in your answer."
        advice = "Answer the same mail again, with the word PASSWORD and then the new password on one line."
        raise PlayError(f"{problem} {advice}")
    members.set_password(context, account, chosen.new_hash)
    return OutgoingMail(
        note("Password changed", f"The account {account.name} has its new password."), account=account
    )


def _confirm(context: Context, mail: PreparedMail, token: Token, account: Account) -> OutgoingMail:
    """Confirm an address. Any sender may, since mail programs often answer from an alias."""
    row = addresses.entry(account, token.details["address"])
    if row is None:
        raise PlayError("That address has been taken off the account since, so there is nothing to confirm.")
    if not confirms(mail.typed_lines):
        retry = addresses.confirmation_mail(account, row.address, token.details["keep"])
        if mail.sender != row.address:
            raise PlayError(_SAY_YES)
        advice = "Nothing was changed yet. To confirm your address, answer this mail with the one word YES."
        return OutgoingMail(note("One word is needed", advice), "error", account, claims=retry.claims)
    context.session.delete(token)
    is_new = account.status == "unconfirmed"
    addresses.confirm(account, row, token.details["keep"])
    done = note("Address confirmed", f"Mail for {account.name} now comes to {row.address}.")
    return OutgoingMail(members.welcome(account) if is_new else done, account=account)


def _hold_for_owner(context: Context, mail: PreparedMail, token: Token, account: Account) -> OutgoingMail:
    """Ask a seat's owner about orders from another address. It may be an ally's, so it learns no secret."""
    if token.purpose != "orders":
        raise PlayError(
            "This answer counts only from the address that the mail was sent to. Send it from there."
        )
    held = msgspec.structs.replace(mail, lines=tuple(line for line in mail.lines if not line.is_set_aside))
    if sum(len(line.text) for line in held.lines) > MOST_HELD_CHARACTERS:
        raise PlayError(_NOT_THE_SEATS)
    match = _match_of(context, token)
    question = note(
        "Are these orders yours?",
        f"An answer to your mail for {match.title} came from {mail.sender}, which is not one of your "
        "addresses. It has not been applied.",
        *_what_was_held(context, held),
        "If you sent it, answer this mail with the word YES: the address is added to your account, will get "
        "your private mail, and the orders are applied. If you did not, do nothing.",
    )
    claims = TokenClaims("adopt", {"request": msgspec.to_builtins(held)})
    try:
        with budget.action(context):
            post(context, OutgoingMail(question, "notice", account, match.board, claims))
    except OverBudgetError as error:
        raise PlayError(_NOT_THE_SEATS) from error
    told = (
        "This address is not one of the seat's own, so your orders are held and do not count yet. A mail has "
        "gone to the seat's own address: answer that with YES, and they are applied."
    )
    return OutgoingMail(note("Your orders are held", told), "error")


def _what_was_held(context: Context, held: PreparedMail) -> list[str | Block]:
    """Show held orders, unless they are another player's, who may have answered a forwarded report."""
    if members.at_address(context, held.sender):
        return [Callout("That address is another player's, so the mail is not shown to you.", alarm=True)]
    lines = ordering.echoed(held.typed_lines)
    return ["It says:", Verbatim(lines)] if lines else ["It has no text."]


def _adopt(context: Context, mail: PreparedMail, token: Token, account: Account) -> OutgoingMail:
    """Take the owner's YES to held orders: add their address to his account, and apply them."""
    if not consents(mail.typed_lines):
        raise PlayError(f"{_SAY_YES} To give other orders, answer the board's report.")
    held = load_mail(token.details["request"])
    if (original := tokens.look_up(context, held.token)) is None:
        raise PlayError(_EXPIRED)
    addresses.confirm(account, addresses.add(context, account, held.sender))
    context.session.delete(token)
    match = _match_of(context, original)
    added = f"{held.sender} is now one of your addresses."
    try:
        return ordering.take_orders(match, match.seat_held_by(account), held, original, remark=added)
    except PlayError as error:
        raise PlayError(f"{added} But the orders were not taken. {error}") from error


_TAKE_NO_REQUESTS: dict[Purpose, Callable[[Context, PreparedMail, Token, Account], OutgoingMail]] = {
    "reset": _reset,
    "adopt": _adopt,
}
