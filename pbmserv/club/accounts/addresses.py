"""An account's addresses, and their confirmation."""

from collections.abc import Sequence

from pbmserv.club.context import Context, PlayError
from pbmserv.club.post import OutgoingMail
from pbmserv.club.tokens import TokenClaims
from pbmserv.notices import note
from pbmserv.prose.document import Verbatim
from pbmserv.store.tables import Account, Address

MOST_ADDRESSES = 8


def entry(account: Account, address: str) -> Address | None:
    return next((row for row in account.addresses if row.address == address), None)


def add(context: Context, account: Account, address: str) -> Address:
    if row := entry(account, address):
        row.added_at = row.added_at if row.confirmed else context.now
        return row
    if len(account.addresses) >= MOST_ADDRESSES:
        raise PlayError(f'An account has at most {MOST_ADDRESSES} addresses. Use "delete" to drop one first.')
    row = Address(address=address, confirmed=False, added_at=context.now)
    account.addresses.append(row)
    return row


def confirmation_mail(account: Account, address: str, keep_only: Sequence[str] | None) -> OutgoingMail:
    request = note(
        "Please confirm your address",
        f"Someone asked that mail for the player {account.name} should come to {address}. "
        "If that was you, answer this mail within a week with this word:",
        Verbatim(["YES"]),
        "If it was not you, do nothing, and you will hear no more.",
    )
    return OutgoingMail(
        request, account=account, claims=TokenClaims("confirm", {"address": address, "keep": keep_only})
    )


def confirm(account: Account, row: Address, keep_only: Sequence[str] | None = None) -> None:
    """Mark an address as confirmed. `keep_only` finishes a change of address, by dropping all others."""
    row.confirmed = True
    if account.status == "unconfirmed":
        account.status = "active"
    if keep_only is not None:
        account.addresses = [kept for kept in account.addresses if kept.address in keep_only]


def remove(account: Account, addresses: Sequence[str]) -> None:
    if any(entry(account, address) is None for address in addresses):
        raise PlayError('One of those addresses is not yours. The command "set" lists them.')
    if not set(account.confirmed_addresses) - set(addresses):
        raise PlayError('That would leave you no confirmed address. Use "change address", or "signoff".')
    account.addresses = [row for row in account.addresses if row.address not in addresses]


def note_heard_from(account: Account, address: str) -> None:
    """Forget the bounces of an address that has written to us, since it plainly works."""
    for row in account.addresses:
        if row.address == address and (row.bounces or row.suspended):
            row.bounces, row.suspended = 0, False
