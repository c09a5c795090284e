"""People who are no members yet. Each has an `invited` account, named by his address, to hold his tokens."""

from sqlalchemy import select

from pbmserv.club.accounts import addresses, members, userids
from pbmserv.club.context import Context
from pbmserv.store.tables import Account, Address, Invitation


def invited_account(context: Context, address: str) -> Account:
    account = members.find(context, address) or Account(name=address, password_hash="", status="invited")
    account.created_at = context.now
    context.session.add(account)
    context.session.flush()
    return account


def admit(context: Context, invitation: Invitation, own_name: str = "") -> Account:
    """The member who takes up an invitation. Its address must have been proved."""
    account = invitation.account
    assert account is not None, "a bot answers no invitation"
    if account.status != "invited":
        return account
    # He may have signed up since he was asked.
    taken = [other.account for other in invitation.offer.invitations]
    if member := next(
        (each for each in members.at_address(context, invitation.address) if each not in taken), None
    ):
        invitation.account = member
        return member
    account.name = userids.free_for(context, own_name or invitation.name, invitation.address)
    account.status, account.created_at = "active", context.now
    addresses.confirm(account, addresses.add(context, account, invitation.address))
    context.session.flush()
    return account


def is_banned(context: Context, address: str) -> bool:
    banned = select(Account.id).join(Address).where(Account.status == "banned", Address.confirmed)
    return context.session.scalar(banned.where(Address.address == address).limit(1)) is not None
