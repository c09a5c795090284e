"""How much mail a sender may cause, and how much a mailbox may be sent unasked.

`club.post` charges each mail here as it is queued. What the relay's quota then lets leave is decided in
`service.quota`. Every cap grows with `limits.mails_per_hour`, but for the two a week to an outsider.
"""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import datetime

from pbmserv.club.context import Charging, Context, PlayError
from pbmserv.club.payer import Payer, mailbox_of
from pbmserv.prose.durations import MINUTE, spell_duration
from pbmserv.settings import LimitSettings, Settings
from pbmserv.store import allowances
from pbmserv.store.allowances import DAY, WEEK, Cap, Room
from pbmserv.store.tables import Account, BlockedMailbox

TO_AN_OUTSIDER_A_WEEK = 2
# Mails that ask their recipient to agree to something, by their token's purpose: how many in an hour.
_QUESTIONS_AN_HOUR = {"confirm": 6, "adopt": 5, "reset": 3}
# Sign-in links that visitors to the page may have mailed to one player, until he uses one.
_UNUSED_LINKS_AN_HOUR = 3
# A club that allows few answers can still start a game, and talk a little.
_LEAST_TO_OTHERS_AN_HOUR = 12


class OverBudgetError(PlayError):
    """A mail may not be queued now. The text says when to try again."""


class UnwantedMailError(OverBudgetError):
    """A mail's recipient has had enough: until `wait` has passed or, with none, for good."""

    def __init__(self, wait: str = "") -> None:
        self.wait = wait
        super().__init__(
            "That would mail an address that has been asked too often, so it was not done. A mail that it "
            f"has had can still be answered. Or try again in {wait}."
            if wait
            else "That would mail an address that wants no mail from this server, so it was not done."
        )


@dataclass(frozen=True)
class AnswerRoom:
    for_receipt: Room
    for_other: Room


@contextmanager
def action(context: Context) -> Iterator[None]:
    """One thing that the payer asks for, which is done whole or not at all.

    If he has any room left it is done, however many mails it takes: a broadcast may need hundreds.
    """
    with _charging(context, "unchecked"), context.attempt():
        yield


@contextmanager
def if_room(context: Context) -> Iterator[None]:
    """An action that is left out if there is no room for it."""
    with suppress(OverBudgetError), action(context):
        yield


@contextmanager
def never_refused(context: Context) -> Iterator[None]:
    """What a player may always do, whatever mail it brings on: give orders, and leave."""
    with _charging(context, "exempt"):
        yield


@contextmanager
def at_clubs_cost(context: Context) -> Iterator[None]:
    """What all have agreed to, such as a season's next round, is charged as the clock's mail is."""
    payer, context.payer = context.payer, None
    try:
        yield
    finally:
        context.payer = payer


def answer_room(context: Context, payer: Payer) -> AnswerRoom:
    """How many more answers a sender may have. His receipts go on after the other answers have stopped."""
    if not payer.is_member and _is_blocked(context, payer.mailbox):
        return AnswerRoom(Room(0, context.now), Room(0, context.now))
    caps = _answer_caps(context.settings.limits, payer)
    allowances.lock(context.session, caps[0])
    hour, day = allowances.rooms(context.session, caps, context.now)
    receipts = Room(day.left + caps[1].most, day.until)
    return AnswerRoom(allowances.tightest((hour, receipts)), allowances.tightest((hour, day)))


def charge_answer(context: Context, payer: Payer) -> None:
    allowances.spend(context.session, _answer_caps(context.settings.limits, payer), context.now)


def charge_payer(context: Context) -> None:
    """Charge for a mail that is not the sender's one answer. Raises OverBudgetError at an action's first."""
    payer = context.payer
    if payer is None or context.charging == "exempt" or (payer.account and payer.account.is_admin):
        return
    caps = _further_caps(context.settings, payer)
    if context.charging == "unchecked":
        if until := allowances.full_until(context.session, caps, context.now):
            cause = "The server has sent all the mail that it can for you just now, so this was not done."
            raise OverBudgetError(f"{cause} Try again in {wait_until(context, until)}. Orders always count.")
        context.charging = "allowed"
    allowances.spend(context.session, caps, context.now)


def charge_watcher(context: Context, address: str) -> str | None:
    """Charge a watcher for a mail of a board that he watches. Returns his name as payer, if he had room."""
    name, most = f"watcher {mailbox_of(address)}", context.settings.limits.mails_per_hour
    return (
        name if allowances.take(context.session, _hour_and_day(name, most, 2 * most), context.now) else None
    )


def charge_recipient(context: Context, address: str, account: Account | None, purpose: str | None) -> None:
    """Count a mail against its mailbox, if that may not want it. Raises UnwantedMailError."""
    payer, mailbox, caps = context.payer, mailbox_of(address), []
    own_addresses = account.confirmed_addresses if account else []
    if address not in own_addresses and _is_blocked(context, mailbox):
        raise UnwantedMailError
    trusted = payer if payer and payer.proof != "doubted" else None
    is_senders = trusted is not None and trusted.mailbox == mailbox
    # To turn down one invitation is not to ask for more.
    is_invited = account is not None and account.status == "invited"
    if not (address in own_addresses or is_senders or (not is_invited and _has_written(context, address))):
        caps.append(Cap(f"outsider {mailbox}", TO_AN_OUTSIDER_A_WEEK, WEEK, from_last=True))
    if purpose in _QUESTIONS_AN_HOUR and not (purpose == "confirm" and payer and payer.address == address):
        # Counted apart, so that other people cannot use up the owner's own.
        asker = trusted.name if trusted and (is_senders or trusted.address in own_addresses) else "others"
        most = _scaled(context.settings.limits, _QUESTIONS_AN_HOUR[purpose])
        caps += _hour_and_day(f"{purpose} {mailbox} for {asker}", most, 2 * most)
    if not caps:
        return
    if until := allowances.full_until(context.session, caps, context.now):
        raise UnwantedMailError(wait_until(context, until))
    allowances.spend(context.session, caps, context.now)


def take_link(context: Context, account: Account) -> bool:
    """Count a sign-in link that a visitor asked for, if there is room. If not, a good one has been sent."""
    return allowances.take(context.session, _link_caps(context, account), context.now)


def forgive_links(context: Context, account: Account) -> None:
    """A player has used a link, so it was he who wanted them."""
    allowances.clear(context.session, _link_caps(context, account))


def wait_until(context: Context, moment: datetime) -> str:
    """The time until then in words, rounded up so that nobody comes back too early."""
    seconds = (moment - context.now).total_seconds()
    step = 60 * MINUTE if seconds > DAY.total_seconds() else MINUTE
    return spell_duration(int(-(-seconds // step) * step))


@contextmanager
def _charging(context: Context, charging: Charging) -> Iterator[None]:
    before, context.charging = context.charging, charging
    try:
        yield
    finally:
        context.charging = before


def _answer_caps(limits: LimitSettings, payer: Payer) -> list[Cap]:
    if payer.is_member:
        hour, day = limits.mails_per_hour, 2 * limits.mails_per_hour
    else:
        hour = limits.stranger_replies_per_hour
        day = max(2 * hour, _scaled(limits, 20))
    return _hour_and_day(f"answers {payer.sender_name}", hour, day)


def _further_caps(settings: Settings, payer: Payer) -> list[Cap]:
    limits, quota, name = settings.limits, settings.relay.per_day, f"further {payer.name}"
    if not (payer.is_member or payer.account):
        hour = max(limits.stranger_replies_per_hour, _scaled(limits, 8))
        return _hour_and_day(name, hour, 2 * hour)
    hour = max(_LEAST_TO_OTHERS_AN_HOUR, limits.mails_per_hour * 2 // 3)
    if quota is None:
        return _hour_and_day(name, hour, 3 * hour)
    day = min(3 * hour, max(hour, quota // 5))
    # A forger can claim to be every member in turn, so all claims together get no more than one of them.
    shared = [] if payer.account else [Cap("further claimed", max(hour, quota // 5), DAY)]
    return _hour_and_day(name, hour, day) + shared


def _link_caps(context: Context, account: Account) -> list[Cap]:
    most = _scaled(context.settings.limits, _UNUSED_LINKS_AN_HOUR)
    return _hour_and_day(f"links {account.id}", most, 2 * most)


def _is_blocked(context: Context, mailbox: str) -> bool:
    """Whether its owner has said NEVER. No member has such a mailbox, so reports are spared the question."""
    return context.session.get(BlockedMailbox, mailbox) is not None


def _has_written(context: Context, address: str) -> bool:
    """Whether a mailbox has lately had an answer from us, to mail that was not doubted."""
    senders = [Payer(address, proof, member) for proof in ("proved", "claimed") for member in (True, False)]
    days = [_answer_caps(context.settings.limits, sender)[1] for sender in senders]
    return allowances.was_used(context.session, days)


def _hour_and_day(name: str, hour: int, day: int) -> list[Cap]:
    return [Cap(name, hour), Cap(name, day, DAY)]


def _scaled(limits: LimitSettings, usual: int) -> int:
    """A cap that is `usual` by default, and grows as `mails_per_hour` is raised."""
    return max(usual, usual * limits.mails_per_hour // LimitSettings().mails_per_hour)
