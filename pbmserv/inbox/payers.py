"""Decides whose budget a mail spends. Anyone can write a member's From line, so that alone is not enough."""

from pbmserv.club.accounts import members
from pbmserv.club.context import Context
from pbmserv.club.payer import Payer
from pbmserv.club.tokens import PROVE_AN_ADDRESS
from pbmserv.commands.prepared import PreparedMail
from pbmserv.store.tables import Account, Token


def payer_of(context: Context, mail: PreparedMail, token: Token | None, known: list[Account]) -> Payer:
    """`known` holds the active accounts at the sender's address."""
    signed_in = _signed_in(context, mail)
    if signed_in in known:
        return Payer(mail.sender, "proved", True, signed_in)
    # A report may be forwarded, so its token proves nothing that the provider has denied.
    counts = mail.vouched or (token is not None and token.purpose in ("question", "invitation"))
    answering = [account for account in known if token and counts and account.id == token.account_id]
    confirms = token and token.purpose in PROVE_AN_ADDRESS and token.details["address"] == mail.sender
    if answering or confirms or mail.is_proved:
        return Payer(mail.sender, "proved", bool(known), next(iter(answering or known), signed_in))
    if mail.vouched:
        return Payer(mail.sender, "claimed", bool(known), signed_in)
    return Payer(mail.sender, "doubted", False, signed_in)


def _signed_in(context: Context, mail: PreparedMail) -> Account | None:
    """The first member whose password the mail has. One that the same mail chose proves nothing."""
    for prepared in mail.commands:
        if prepared.invocation and prepared.check.matched_hash:
            account = members.find(context, prepared.invocation.words["USER"])
            if account and (account.status, account.password_hash) == ("active", prepared.check.matched_hash):
                return account
    return None
