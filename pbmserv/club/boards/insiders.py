"""Who may know a secret of a board. Whoever shares an address with such a person may know it too."""

from pbmserv.club.boards.match import Match
from pbmserv.club.payer import mailbox_of
from pbmserv.engine.view import PlayerId
from pbmserv.store.tables import Account, Seat

# In place of a seat's colour, for a master who has seen a prediction.
EVERY_SEAT = "all"


def add(match: Match, account: Account, secrets_of: PlayerId) -> None:
    entry = [account.id, secrets_of]
    if entry not in match.board.insiders:
        match.board.insiders = [*match.board.insiders, entry]


def has_played(match: Match, account: Account) -> bool:
    """Whether this player has a seat here, or once had."""
    return _is_seated(match, account) or bool(_secrets_known(match, account) - {EVERY_SEAT})


def starters(match: Match) -> dict[Seat, Account]:
    """Whom each seat is rated for, though he may have left it since."""
    session = match.context.session
    return {seat: session.get_one(Account, seat.starter_id) for seat in match.board.seats if seat.starter_id}


def seats_of(match: Match, account: Account) -> list[Seat]:
    """The seats that are rated for this player, or for someone who shares his address."""
    return [seat for seat, starter in starters(match).items() if share_mail(account, starter)]


def is_insider(match: Match, account: Account, apart_from: Seat | None = None) -> bool:
    """Whether this player may know a secret here. Having once held the seat `apart_from` is not counted."""
    harmless = {apart_from.colour} if apart_from else set()
    return _is_seated(match, account) or bool(_secrets_known(match, account) - harmless)


def _is_seated(match: Match, account: Account) -> bool:
    return any(share_mail(account, seat.account) for seat in match.board.seats if seat.account)


def _secrets_known(match: Match, account: Account) -> set[PlayerId]:
    return {
        secrets_of
        for number, secrets_of in match.board.insiders
        if share_mail(account, match.context.session.get_one(Account, number))
    }


def share_mail(one: Account, other: Account) -> bool:
    mailboxes = set(map(mailbox_of, one.confirmed_addresses))
    return one is other or not mailboxes.isdisjoint(map(mailbox_of, other.confirmed_addresses))
