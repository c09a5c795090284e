"""Checking and hashing passwords. It is slow on purpose, so it happens before a mail's transaction."""

from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from msgspec import Struct

from pbmserv.club import tokens
from pbmserv.club.accounts import addresses, members
from pbmserv.club.budget import wait_until
from pbmserv.club.context import Context, PlayError
from pbmserv.store import allowances
from pbmserv.store.allowances import DAY, Cap
from pbmserv.store.tables import Account

if TYPE_CHECKING:
    from argon2 import PasswordHasher

LONGEST_PASSWORD = 128
# Counted apart, so that guesses from elsewhere cannot lock the owner out.
WRONG_AN_HOUR_FROM_OWNER = 20
WRONG_AN_HOUR_FROM_OTHERS = 5
_FORBIDDEN = set("\"'“”‘’:")


class PasswordCheck(Struct, frozen=True, omit_defaults=True):
    """The result of checking a command's passwords, which is all that is kept of them."""

    matched_hash: str = ""
    new_hash: str = ""
    # Why a password was not checked, or cannot be chosen.
    objection: str = ""


class Guesser(NamedTuple):
    """Who tries a password: his mail's From, whether that is undoubted, and the token that it answers."""

    address: str
    vouched: bool
    token: str


@cache
def _hasher() -> "PasswordHasher":
    from argon2 import PasswordHasher

    # OWASP's figures for Argon2id: light enough for a small machine.
    return PasswordHasher(time_cost=2, memory_cost=19 * 1024, parallelism=1)


def spellings(password: str) -> list[str]:
    """The password with `--` for each long dash, which is how it is hashed; and as it may also be typed.

    A phone turns `--` into a dash, and so does Word. Release 1.0.0 hashed whichever of them came.
    """
    plain = password.replace("—", "--").replace("–", "--")
    return list(dict.fromkeys((plain, password, plain.replace("--", "—"), plain.replace("--", "–"))))


def matches(password_hash: str, password: str) -> bool:
    from argon2.exceptions import InvalidHashError, VerificationError

    try:
        return _hasher().verify(password_hash, password)
    except (VerificationError, InvalidHashError):
        return False


def choose(password: str, matched_hash: str = "") -> PasswordCheck:
    """Hash a new password, or say why it cannot be one."""
    is_one_word = len(password.split()) == 1 and bool(password.strip("."))
    if not is_one_word or len(password) > LONGEST_PASSWORD or _FORBIDDEN & set(password):
        rule = f"A password is one word of at most {LONGEST_PASSWORD} characters, with no quotes or colons."
        return PasswordCheck(matched_hash, objection=rule)
    return PasswordCheck(matched_hash, _hasher().hash(spellings(password)[0]))


def _guess_cap(context: Context, account: Account, guesser: Guesser) -> Cap:
    """The cap that a wrong password from this sender counts against."""
    name = f"guesses {account.id}"
    if guesser.address not in account.confirmed_addresses:
        return Cap(f"{name} other", WRONG_AN_HOUR_FROM_OTHERS)
    if guesser.vouched and context.settings.mail.authserv_id:
        return Cap(f"{name} vouched", WRONG_AN_HOUR_FROM_OWNER)
    token = tokens.look_up(context, guesser.token) if guesser.token else None
    if token and token.account_id == account.id:
        return Cap(f"{name} answering", WRONG_AN_HOUR_FROM_OWNER)
    if not guesser.vouched:
        return Cap(f"{name} other", WRONG_AN_HOUR_FROM_OTHERS)
    # This may be the owner or a forger. A guesser gets no more in a day, and a few forgeries lock nobody out.
    return Cap(f"{name} claimed", 24 * WRONG_AN_HOUR_FROM_OWNER, DAY)


def objection_to_checking(context: Context, account: Account, guesser: Guesser) -> str:
    """Why this sender's password will not be tried just now; empty if it will."""
    (room,) = allowances.rooms(context.session, [_guess_cap(context, account, guesser)], context.now)
    if room.left > 0:
        return ""
    return (
        "There have been too many wrong passwords, so this one was not tried. Wait "
        f"{wait_until(context, room.until)}, or put the command on the first line of an answer to a report, "
        "from the account's own address. Orders in such an answer need no password."
    )


def sign_in(context: Context, name: str, check: PasswordCheck, guesser: Guesser) -> Account:
    """The account whose password was checked, or PlayError. Do not roll back: a wrong one is counted."""
    account = members.find_locked(context, name)
    if account is None or not check.matched_hash or check.matched_hash != account.password_hash:
        if account and not check.objection:
            allowances.spend(context.session, [_guess_cap(context, account, guesser)], context.now)
        raise PlayError(
            check.objection
            or "The userid or the password is wrong. From your own address you can leave out both. For a new "
            'password, mail "forgot USER".'
        )
    if account.status == "banned":
        raise PlayError("This account is banned. Only a site admin can lift that.")
    addresses.note_heard_from(account, guesser.address)
    return account
