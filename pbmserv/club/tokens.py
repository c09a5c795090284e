"""Tokens: what lets an answer to a mail act without a password."""

import base64
import re
import secrets
from dataclasses import dataclass, field
from datetime import timedelta
from typing import Any

from sqlalchemy import bindparam, delete, insert, select

from pbmserv.club.context import Context
from pbmserv.store.prepared import Query, Statement
from pbmserv.store.tables import Account, OutboxMail, Purpose, Token

# The fixed start lets a token be known on sight, and blanked wherever a person has quoted one.
_START = "pb"
TOKEN_PATTERN = re.compile(rf"{_START}[a-z2-7]{{24}}", re.IGNORECASE)
CARRIES_TOKEN = OutboxMail.message_id.startswith(f"<{_START}")
LIFETIMES: dict[Purpose, timedelta] = {
    "confirm": timedelta(days=7),
    "adopt": timedelta(days=7),
    "question": timedelta(days=7),
    "reset": timedelta(days=1),
    "invitation": timedelta(days=30),
    "account": timedelta(days=365),
    "season": timedelta(days=365),
}
# Mail with these may go to an address that no account has yet, and an answer to it proves that address.
PROVE_AN_ADDRESS: tuple[Purpose, ...] = ("confirm", "invitation")
_ISSUE = Statement(insert(Token))
_SPELT = select(Token).where(Token.token == bindparam("token"))
_TOKEN, _LOCKED_TOKEN = Query(_SPELT), Query(_SPELT.with_for_update())


@dataclass(frozen=True)
class TokenClaims:
    """What a token will stand for. Each mail gets a token of its own."""

    purpose: Purpose
    details: dict[str, Any] = field(default_factory=dict)


def new_token() -> str:
    return _START + base64.b32encode(secrets.token_bytes(15)).decode().lower()


def issue(context: Context, claims: TokenClaims, account: Account, board_id: int | None) -> str:
    token = new_token()
    row = {"token": token, "purpose": claims.purpose, "issued_at": context.now, "details": claims.details}
    _ISSUE.run(context.session, row | {"account_id": account.id, "board_id": board_id})
    return token


def reissue(context: Context, text: str) -> str | None:
    """Another token that does all that this one does, and for as long. None if this one is gone."""
    if (old := look_up(context, text)) is None:
        return None
    row = {column.name: getattr(old, column.name) for column in Token.__table__.columns}
    _ISSUE.run(context.session, row | {"token": (token := new_token())})
    return token


def look_up(context: Context, text: str, lock: bool = False) -> Token | None:
    """The token so spelt, unless it has expired. `lock` keeps two workers from both spending it."""
    token = (_LOCKED_TOKEN if lock else _TOKEN).first(context.session, token=text)
    if (
        token
        and token.purpose in LIFETIMES
        and context.has_expired(token.issued_at, LIFETIMES[token.purpose])
    ):
        return None
    return token


def revoke(context: Context, account: Account, purpose: Purpose) -> None:
    context.session.execute(delete(Token).where(Token.account_id == account.id, Token.purpose == purpose))
