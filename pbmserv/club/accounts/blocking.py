"""NEVER: a mailbox's wish to have no more mail. `club.budget` keeps to it."""

from sqlalchemy import delete, func, select

from pbmserv.club.context import Context
from pbmserv.club.payer import mailbox_of
from pbmserv.store.tables import Account, Address, BlockedMailbox, OutboxMail


def members_at(context: Context, address: str) -> list[Account]:
    """The members who get mail in an address's mailbox, however they spell it."""
    mailbox = mailbox_of(address)
    # Every spelling of a mailbox begins with the same letters, but for dots.
    start = mailbox.rpartition("@")[0].replace(".", "")
    may_be = func.replace(Address.address, ".", "").startswith(start, autoescape=True)
    rows = context.session.execute(
        select(Address.account_id, Address.address).where(Address.confirmed, may_be)
    )
    numbers = sorted({number for number, own in rows if mailbox_of(own) == mailbox})
    accounts = (context.session.get_one(Account, number) for number in numbers)
    return [account for account in accounts if account.status == "active"]


def block(context: Context, address: str) -> None:
    """Block a mailbox, and drop the mail that waits for it. No member may still have it."""
    session, mailbox = context.session, mailbox_of(address)
    session.merge(BlockedMailbox(mailbox=mailbox))
    waiting = session.execute(select(OutboxMail.id, OutboxMail.recipient).filter_by(status="queued")).all()
    theirs = [number for number, recipient in waiting if mailbox_of(recipient) == mailbox]
    session.execute(delete(OutboxMail).where(OutboxMail.id.in_(theirs)))
    context.queued[:] = [mail for mail in context.queued if mail.id not in theirs]


def unblock(context: Context, address: str) -> bool:
    """False if it was not blocked."""
    row = context.session.get(BlockedMailbox, mailbox_of(address))
    if row:
        context.session.delete(row)
    return row is not None
