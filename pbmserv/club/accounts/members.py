"""Making, finding and closing accounts."""

from difflib import get_close_matches

from sqlalchemy import bindparam, case, delete, func, select
from sqlalchemy.orm.attributes import set_committed_value

from pbmserv.club import tokens
from pbmserv.club.accounts import signin, userids
from pbmserv.club.accounts.userids import LONGEST_NAME
from pbmserv.club.context import Context, PlayError
from pbmserv.club.post import OutgoingMail, post_to
from pbmserv.engine.maps.choosing import QUICK_MAP
from pbmserv.games import MAIN_GAME
from pbmserv.notices import Note, note
from pbmserv.prose.document import Verbatim
from pbmserv.store.prepared import Query
from pbmserv.store.tables import Account, Address, Watcher

_NAMES_COMPARED = 1000
_AT_ADDRESS = Query(
    select(Account)
    .where(Account.status == "active")
    .where(
        Account.id.in_(
            select(Address.account_id).where(Address.address == bindparam("address"), Address.confirmed)
        )
    )
    .order_by(Account.id)
)
_ADDRESSES = Query(
    select(Address).where(Address.account_id == bindparam("account")).order_by(Address.address)
)


def find(context: Context, name: str) -> Account | None:
    return context.session.scalars(select(Account).where(Account.name == name.lower())).unique().one_or_none()


def find_locked(context: Context, name: str) -> Account | None:
    """Find an account and lock it, so that no other worker closes it or changes its addresses meanwhile."""
    named = Account.name == name.lower()
    context.session.execute(select(Account.id).where(named).with_for_update(key_share=True))
    fresh = select(Account).where(named).execution_options(populate_existing=True)
    return context.session.scalars(fresh).unique().one_or_none()


def is_taken(context: Context, name: str) -> bool:
    return userids.is_reserved(name.lower()) or find(context, name) is not None


def player_named(context: Context, name: str, may_repeat: bool = True) -> Account:
    """The active account so named, or PlayError. Turn `may_repeat` off if `name` could be a password."""
    account = find_locked(context, name)
    if account and account.status == "active":
        return account
    if account and account.status == "unconfirmed":
        raise PlayError(f"{account.name} has not yet answered the mail that confirms the account.")
    near = _nearest_names(context, name.lower()[:LONGEST_NAME])
    mend = f"Did you mean {near[0]}?" if near else 'The command "list" names the players.'
    who = f'player "{name[:LONGEST_NAME]}"' if may_repeat else "such player"
    raise PlayError(f"There is no {who}. {mend}")


def _nearest_names(context: Context, name: str) -> list[str]:
    """Comparing names is slow, so the database first picks those that share the most pairs of letters."""
    pairs = {name[start : start + 2] for start in range(len(name) - 1)}
    shared = (case((Account.name.contains(pair, autoescape=True), 1), else_=0) for pair in sorted(pairs))
    likeness = sum(shared, -func.abs(func.length(Account.name) - len(name)))
    active = select(Account.name).where(Account.status == "active")
    names = context.session.scalars(active.order_by(likeness.desc(), Account.id).limit(_NAMES_COMPARED))
    return get_close_matches(name, names.all(), n=1)


def at_address(context: Context, address: str) -> list[Account]:
    """The active accounts at an address: several, where a family shares it."""
    accounts = _AT_ADDRESS.all(context.session, address=address)
    for account in accounts:
        if "addresses" not in vars(account):
            set_committed_value(account, "addresses", _ADDRESSES.all(context.session, account=account.id))
    return accounts


def create(context: Context, name: str, password_hash: str, sender: str) -> Account:
    name = name.lower()
    userids.require_valid(context, name)
    if earlier := find_locked(context, name):
        is_own_attempt = any(row.address == sender for row in earlier.addresses)
        expired = context.has_expired(earlier.created_at, tokens.LIFETIMES["confirm"])
        if earlier.status != "unconfirmed" or not (is_own_attempt or expired):
            raise PlayError('That userid is taken. Choose another or, if it is yours, mail "forgot USER".')
        context.session.delete(earlier)
        context.session.flush()
    account = Account(name=name, password_hash=password_hash, created_at=context.now, status="unconfirmed")
    context.session.add(account)
    context.session.flush()
    return account


def note_offset(account: Account, minutes: int | None) -> None:
    """Keep the offset from UTC of a mail that he wrote, to show him times by. No clock is 15 hours off."""
    # Even the same value would cost a flush.
    if minutes is not None and abs(minutes) < 15 * 60 and minutes != account.utc_offset:
        account.utc_offset = minutes


def welcome(account: Account) -> Note:
    return note(
        f"Welcome, {account.name}",
        "Your account is ready. For a game at once against two bots, send a new mail with this subject:",
        Verbatim([f"{MAIN_GAME} challenge {account.name} bot:easy bot:easy -map={QUICK_MAP}"]),
        "To play friends, write to them, and put this server in Cc. From here on you can just answer its "
        'mails. The word HELP gets the manual, and "NAME Rita" or "ZONE Europe/Paris" sets your name or '
        "time zone.",
    )


def set_password(context: Context, account: Account, password_hash: str) -> None:
    account.password_hash = password_hash
    tokens.revoke(context, account, "reset")
    signin.sign_out_everywhere(context, account)


def reset_mail(account: Account) -> OutgoingMail:
    offer = note(
        "Choosing a new password",
        f"Someone asked for a new password for the account {account.name}. To set one, answer this mail "
        "within a day with a line like this, putting your own new password for the dots:",
        Verbatim(["PASSWORD ......"]),
        "This works once. If you did not ask, do nothing: the old password stands.",
    )
    return OutgoingMail(offer, account=account, claims=tokens.TokenClaims("reset"))


def offer_reset(context: Context, account: Account, skipping: str = "") -> None:
    for address in account.confirmed_addresses:
        if address != skipping:
            post_to(context, address, reset_mail(account))


def close(context: Context, account: Account) -> None:
    account.status, account.password_hash, account.is_admin = "closed", "", False
    account.addresses.clear()
    context.session.execute(delete(Watcher).where(Watcher.account_id == account.id))
