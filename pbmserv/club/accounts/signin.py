"""Signing in to the web page: a mailed link is traded, once, for a secret that the device keeps."""

import hashlib
from datetime import timedelta
from typing import Literal, NamedTuple

from sqlalchemy import delete

from pbmserv.club import budget, tokens
from pbmserv.club.context import Context
from pbmserv.store.tables import Account, WebKey

KeyKind = Literal["link", "device"]

LIFETIMES: dict[KeyKind, timedelta] = {"link": timedelta(days=1), "device": timedelta(days=180)}


class Opened(NamedTuple):
    """What a link was traded for: the device's secret, and the board that the link leads to."""

    secret: str
    board_id: int | None


def new_link(context: Context, account_id: int, address: str, board_id: int | None) -> str:
    """The token of a link. Call it as the mail leaves, so that not even the outbox holds one."""
    return _issue(context, "link", account_id, address, board_id)


def holder(context: Context, kind: KeyKind, secret: str) -> Account | None:
    """Whose link or device this is, unless it has expired, or he has lost its address or his account."""
    if (key := _key(context, kind, secret)) is None:
        return None
    account = context.session.get_one(Account, key.account_id)
    return account if account.status == "active" and key.address in account.confirmed_addresses else None


def use_link(context: Context, token: str) -> Opened | None:
    key = _key(context, "link", token, lock=True)
    if key is None or (account := holder(context, "link", token)) is None:
        return None
    context.session.delete(key)
    budget.forgive_links(context, account)
    return Opened(_issue(context, "device", account.id, key.address, None), key.board_id)


def renew(context: Context, secret: str) -> None:
    """Start a device's time again, so that whoever plays from it is never signed out."""
    if key := _key(context, "device", secret):
        key.issued_at = context.now


def sign_out(context: Context, secret: str) -> None:
    context.session.execute(delete(WebKey).where(WebKey.digest == _digest(secret), WebKey.kind == "device"))


def sign_out_everywhere(context: Context, account: Account) -> None:
    """Sign out every device, and void the links that are still unused."""
    context.session.execute(delete(WebKey).where(WebKey.account_id == account.id))


def sign_out_everybody(context: Context) -> None:
    context.session.execute(delete(WebKey))


def _issue(context: Context, kind: KeyKind, account_id: int, address: str, board_id: int | None) -> str:
    # In the shape of a mail's token, so it is blanked like one wherever somebody quotes it.
    secret = tokens.new_token()
    whose = {"account_id": account_id, "address": address, "board_id": board_id}
    context.session.add(WebKey(digest=_digest(secret), kind=kind, issued_at=context.now, **whose))
    return secret


def _key(context: Context, kind: KeyKind, secret: str, lock: bool = False) -> WebKey | None:
    key = context.session.get(WebKey, _digest(secret), with_for_update=lock or None)
    return (
        key if key and key.kind == kind and not context.has_expired(key.issued_at, LIFETIMES[kind]) else None
    )


def _digest(secret: str) -> str:
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()
