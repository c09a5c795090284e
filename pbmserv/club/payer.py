"""Whoever causes a transaction's mail, and so is charged for it."""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Literal

from pbmserv.mail.addresses import canonical_mailbox
from pbmserv.store.tables import Account

# `proved` by the provider, a token or a password; `claimed` where the site cannot check senders; `doubted`
# where it can, and this one did not pass. Each has counts of its own, so a forger spends no owner's.
Proof = Literal["proved", "claimed", "doubted"]


@dataclass(frozen=True)
class Payer:
    address: str
    # That the mail is from whoever has that address.
    proof: Proof
    # The address is a member's, and the mail is not doubted.
    is_member: bool
    # The member who has proved himself, perhaps by his password from somewhere else.
    account: Account | None = None

    @cached_property
    def mailbox(self) -> str:
        return mailbox_of(self.address)

    @cached_property
    def sender_name(self) -> str:
        """Names the count of his answers."""
        return f"{self.proof} {'member' if self.is_member else 'stranger'} {self.mailbox}"

    @cached_property
    def name(self) -> str:
        """Names every other count. A member has one, from however many addresses he writes."""
        own = self.account.confirmed_addresses if self.account else ()
        return f"proved member {mailbox_of(own[0])}" if own else self.sender_name


@lru_cache(maxsize=1024)
def mailbox_of(address: str) -> str:
    """An address without its +tags, or the dots that Gmail ignores."""
    return canonical_mailbox(address)[0]
