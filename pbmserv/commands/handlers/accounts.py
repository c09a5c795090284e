"""Commands for an account, its addresses and its password."""

import re
from collections.abc import Sequence
from dataclasses import replace

from pbmserv.club.accounts import addresses, members, userids
from pbmserv.club.boards import seating
from pbmserv.club.context import Context, PlayError
from pbmserv.club.post import OutgoingMail, post_to
from pbmserv.commands.call import Call
from pbmserv.commands.declaration import command
from pbmserv.mail.addresses import canonical_mailbox, read_address
from pbmserv.notices import Note, note
from pbmserv.prose.words import listed
from pbmserv.store.tables import Account


@command(
    "signup [USER] [PASS] [ADDRESS...]",
    "Make an account, at the address that you write from unless you name others. Each address is confirmed "
    "by answering one mail, within a week. A family may share an address. Only scripts need a password.",
    "accounts",
    new_password="PASS",
)
def signup(call: Call) -> OutgoingMail:
    if call.context.settings.signup == "closed":
        raise PlayError("This server takes no new players at present. Ask its organiser.")
    wanted = _addresses(call) or [call.mail.sender]
    if not call["USER"] and call.senders:
        raise PlayError(
            f"You have an account already, as {call.senders[0].name}. For another, name its userid."
        )
    name = call["USER"] or userids.free_for(call.context, call.mail.sender_name, call.mail.sender)
    account = members.create(call.context, name, call.check.new_hash, call.mail.sender)
    members.note_offset(account, call.mail.utc_offset)
    answer = _ask_to_confirm(call, account, wanted) or OutgoingMail(members.welcome(account), account=account)
    if not call["PASS"]:
        return answer
    assert isinstance(answer.notice, Note)
    taken = (
        f"Your userid is {account.name}, and the word after it was taken as your password. You will hardly "
        'need it, but "change password" sets another.'
    )
    return replace(answer, notice=note(answer.notice.subject, *answer.notice.blocks, taken))


@command(
    "add USER PASS ADDRESS...",
    "Add addresses of your own: your secret reports go to all of them. To bring in another player, a "
    'master writes "invite" and the address instead.',
    "accounts",
    allows_unconfirmed=True,
    asks_first=True,
)
def add(call: Call) -> OutgoingMail:
    return _ask_to_confirm(call, call.account, _addresses(call)) or _addresses_now(call)


@command("delete USER PASS ADDRESS...", "Drop some of your addresses.", "accounts", asks_first=True)
def delete(call: Call) -> OutgoingMail:
    addresses.remove(call.account, _addresses(call))
    return _addresses_now(call)


@command(
    "change address USER PASS ADDRESS...",
    "Replace your addresses. The old ones stay until a new one is confirmed.",
    "accounts",
    allows_unconfirmed=True,
    asks_first=True,
)
def change_address(call: Call) -> OutgoingMail:
    wanted = _addresses(call)
    return _ask_to_confirm(call, call.account, wanted, keep_only=wanted) or _addresses_now(call)


@command(
    "change password USER OLD NEW",
    "Set or change your password.",
    "accounts",
    new_password="NEW",
    asks_first=True,
)
def change_password(call: Call) -> OutgoingMail:
    members.set_password(call.context, call.account, call.check.new_hash)
    return call.answer("Password changed", f"The account {call.account.name} has its new password.")


@command(
    "forgot USER",
    "Get a mail, at the account's addresses, that lets you set a new password once.",
    "accounts",
)
def forgot(call: Call) -> OutgoingMail:
    context, account = call.context, members.player_named(call.context, call["USER"], may_repeat=False)
    is_owner = call.mail.sender in account.confirmed_addresses
    members.offer_reset(context, account, skipping=call.mail.sender)
    if is_owner:
        return members.reset_mail(account)
    return OutgoingMail(
        note("A reset is on its way", "A mail that sets a new password has gone to the account's address.")
    )


@command(
    "signoff USER PASS",
    "Close your account: you resign every game, and your addresses are forgotten. The userid stays taken.",
    "accounts",
    allows_unconfirmed=True,
    asks_first=True,
)
def signoff(call: Call) -> OutgoingMail:
    return close_account(call.context, call.account)


def close_account(context: Context, account: Account) -> OutgoingMail:
    seating.leave_all(context, account)
    members.close(context, account)
    return OutgoingMail(
        note("Goodbye", "Your account is closed, and its addresses are forgotten. Thank you for playing.")
    )


def _addresses(call: Call) -> list[str]:
    words = [word for word in re.findall(r"[^\s,;]+", call["ADDRESS"]) if word.lower() != "and"]
    found = [read_address(word) for word in words]
    if None in found or (call["ADDRESS"] and not found):
        raise PlayError(
            "That command ends with mail addresses, such as ann@example.org. "
            "A userid or password has no spaces."
        )
    wanted = list(dict.fromkeys(address for address in found if address))
    own_mailbox, _ = canonical_mailbox(call.context.settings.address)
    if any(canonical_mailbox(address)[0] == own_mailbox for address in wanted):
        raise PlayError("That is the server's own address. Name one of yours.")
    return wanted


def _ask_to_confirm(
    call: Call, account: Account, wanted: Sequence[str], keep_only: Sequence[str] | None = None
) -> OutgoingMail | None:
    """Add addresses, and ask each to confirm. Returns the answer, or None if all are confirmed already."""
    context, sender = call.context, call.mail.sender
    trusted = context.settings.signup == "open" and call.mail.vouched
    rows = [addresses.add(context, account, address) for address in wanted]
    unconfirmed = [
        row.address for row in rows if not row.confirmed and not (trusted and row.address == sender)
    ]
    # Old addresses go once a new one works, or at once if none of those named is new.
    for row in rows:
        is_newly_trusted = not row.confirmed and row.address not in unconfirmed
        if is_newly_trusted or not unconfirmed:
            addresses.confirm(account, row, keep_only)
    others = [address for address in unconfirmed if address != sender]
    for address in others:
        post_to(context, address, addresses.confirmation_mail(account, address, keep_only))
    if sender in unconfirmed:
        return addresses.confirmation_mail(account, sender, keep_only)
    if others:
        return OutgoingMail(
            note("One more step", f"A mail has gone to {listed(others)}. Answer it to confirm the address.")
        )
    return None


def _addresses_now(call: Call) -> OutgoingMail:
    return call.answer("Your addresses", f"Your mail goes to {listed(call.account.confirmed_addresses)}.")
