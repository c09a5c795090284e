"""Making an offer, finding it again, and changing its people and terms."""

from collections.abc import Mapping, Sequence

from sqlalchemy import select

from pbmserv.club.accounts import members
from pbmserv.club.boards import dealing, terms
from pbmserv.club.boards.bots import BOT, EASY_BOT, BotName
from pbmserv.club.boards.settings import SETTINGS
from pbmserv.club.context import Context, PlayError
from pbmserv.club.invitations import newcomers
from pbmserv.club.payer import mailbox_of
from pbmserv.club.seasons import terms as season_terms
from pbmserv.engine.maps.choosing import QUICK_MAP
from pbmserv.engine.options import Option, OptionValue
from pbmserv.engine.view import Progress
from pbmserv.games import GAMES, MAIN_GAME
from pbmserv.store.tables import Account, Invitation, Offer, OfferKind, OfferStatus

# More may be asked than there are seats. The first to say yes then play.
MOST_INVITED = 12
NO_BOTS_IN_A_SEASON = "A season is for people. Its boards are made to fit them, so it needs no bot."
LONGEST_NAME, LONGEST_SUBJECT = 40, 100
_MOST_LINES_PASSED_ON, _MOST_CHARACTERS_PASSED_ON = 12, 800
ASKING: tuple[OfferStatus, ...] = ("asking", "reminded", "overdue")
OPEN: tuple[OfferStatus, ...] = ("proposed", *ASKING)

# The short game that a newcomer who writes alone is offered.
_FIRST_GAME = MAIN_GAME
_FIRST_GAME_TERMS: Mapping[str, OptionValue] = {"map": QUICK_MAP, "turns": 12}
_FIRST_GAME_BOTS = 2


def new_offer(context: Context, kind: OfferKind, game: str = MAIN_GAME) -> Offer:
    """An offer with nobody in it yet, not even its organiser."""
    offer = Offer(kind=kind, status="proposed", created_at=context.now, game=game, terms={}, invitations=[])
    context.session.add(offer)
    context.session.flush()
    return offer


def first_game(context: Context, address: str, name: str) -> Offer:
    offer = new_offer(context, "first game", _FIRST_GAME)
    offer.terms = dict(_FIRST_GAME_TERMS)
    make_organiser(add_address(context, offer, address, name))
    set_bots(offer, _FIRST_GAME_BOTS)
    return offer


def started_at(context: Context, board_id: int) -> Offer | None:
    """The offer that became this board."""
    number = context.session.scalar(select(Offer.id).filter_by(started_board_id=board_id).limit(1))
    return locked(context, number) if number else None


def open_to_friends(offer: Offer) -> None:
    """Turn a first game into an ordinary offer, once its player names people to play with."""
    if offer.kind == "first game":
        offer.kind, offer.game, offer.terms = "table", MAIN_GAME, {}
        offer.master = organiser_of(offer).account
        set_bots(offer, 0)


def keep_mail(offer: Offer, message_id: str, subject: str, lines: Sequence[str]) -> None:
    """Keep what is needed of the organiser's own mail. The invitations quote the start of it."""
    words = "\n".join(list(filter(str.strip, lines))[:_MOST_LINES_PASSED_ON])
    offer.message_id, offer.subject = message_id, subject[:LONGEST_SUBJECT]
    offer.words = (
        words if len(words) <= _MOST_CHARACTERS_PASSED_ON else f"{words[:_MOST_CHARACTERS_PASSED_ON]}..."
    )


def locked(context: Context, number: int) -> Offer | None:
    """Load an offer. Its invitations are read later, and so only once the lock is held."""
    return context.session.scalar(select(Offer).where(Offer.id == number).with_for_update())


def require_may_invite(context: Context, organiser: Invitation) -> None:
    account = organiser.account
    if (
        account is None
        or account.status not in ("active", "invited")
        or newcomers.is_banned(context, organiser.address)
    ):
        raise PlayError("This address cannot start a game at this server. Ask its organiser.")
    if context.settings.signup == "closed" and not account.is_admin:
        raise PlayError(
            "This server takes no new players at present, so only its admins can invite people. "
            f'Members start a game with "{MAIN_GAME} challenge" and their userids.'
        )


# Who is in it


def organiser_of(offer: Offer) -> Invitation:
    return next(each for each in offer.invitations if each.is_organiser)


def guests_of(offer: Offer) -> list[Invitation]:
    return [each for each in offer.invitations if each.account and not each.is_organiser]


def bots_of(offer: Offer) -> list[Invitation]:
    return [each for each in offer.invitations if each.account is None]


def awaited(offer: Offer) -> list[Invitation]:
    return [each for each in guests_of(offer) if each.status in ("unasked", "asked", "reminded")]


def agreed(offer: Offer) -> list[Invitation]:
    """Those who would have a seat if the game began now, bots included."""
    playing = (each for each in offer.invitations if each.status == "yes")
    return [each for each in playing if not each.account or each.account.status in ("active", "invited")]


def at_address(offer: Offer, address: str) -> Invitation | None:
    mailbox = mailbox_of(address)
    exact = (each for each in offer.invitations if address in addresses_of(each))
    alike = (each for each in offer.invitations if mailbox in map(mailbox_of, addresses_of(each)))
    return next(exact, None) or next(alike, None)


def addresses_of(invitation: Invitation) -> list[str]:
    own = invitation.account.confirmed_addresses if invitation.account else []
    return list(filter(None, (invitation.address, *own)))


def add_address(
    context: Context, offer: Offer, address: str, name: str = "", member: Account | None = None
) -> Invitation:
    """Add whoever has that address, unless he is in the offer already. `member` picks one of a family."""
    if known := None if member else at_address(offer, address):
        return known
    if mailbox_of(address) == mailbox_of(context.settings.address):
        raise PlayError("That is the server's own address. Name a friend's.")
    account = member or next(iter(members.at_address(context, address)), None)
    # Never his userid: anyone can name an address, and must not learn whose it is.
    shown = name if name and "@" not in name else address.rpartition("@")[0]
    return _add(offer, account or newcomers.invited_account(context, address), address, shown)


def add_named(context: Context, offer: Offer, name: str) -> Invitation:
    """Add a player by his address or his userid."""
    if "@" not in name:
        return add_member(offer, members.player_named(context, name))
    return add_address(context, offer, name)


def add_reserve(context: Context, offer: Offer, name: str) -> None:
    add_named(context, offer, name).part = "reserve"


def add_member(offer: Offer, account: Account) -> Invitation:
    known = next((each for each in offer.invitations if each.account is account), None)
    return known or _add(offer, account, "", account.name)


def add_bot(offer: Offer, name: BotName = BOT) -> None:
    """A newcomer's first game has only easy ones."""
    name = EASY_BOT if offer.kind == "first game" else name
    offer.invitations.append(Invitation(name=name, status="yes", is_organiser=False))


def set_bots(offer: Offer, count: int, added: BotName = BOT) -> None:
    if count >= dealing.MOST_SEATS:
        raise PlayError(f"A board has {dealing.MOST_SEATS} seats, and one at least must be a person's.")
    for spare in bots_of(offer)[count:]:
        offer.invitations.remove(spare)
    for _ in range(count - len(bots_of(offer))):
        add_bot(offer, added)


def make_organiser(invitation: Invitation, plays: bool = True) -> None:
    invitation.is_organiser, invitation.status = True, "yes" if plays else "no"


def _add(offer: Offer, account: Account, address: str, name: str) -> Invitation:
    if offer.kind == "season":
        if len(offer.invitations) > season_terms.MOST_ENTRANTS:
            raise PlayError(season_terms.TOO_MANY)
    elif len(offer.invitations) - len(bots_of(offer)) > MOST_INVITED:
        raise PlayError(
            f"At most {MOST_INVITED} people can be asked to one game, which has {dealing.MOST_SEATS} seats."
        )
    invitation = Invitation(
        account=account, address=address, name=name[:LONGEST_NAME], status="unasked", is_organiser=False
    )
    offer.invitations.append(invitation)
    return invitation


# Its terms


def seats_hoped_for(offer: Offer) -> int:
    """How many would play if everyone who has yet to answer said yes."""
    most = season_terms.format_of(offer).seats if offer.kind == "season" else dealing.MOST_SEATS
    return min(most, len(agreed(offer)) + len(awaited(offer)))


def terms_of(offer: Offer, game: str) -> list[Option]:
    """The options and settings that it could have with this game."""
    return [*GAMES[game].rules.options, *SETTINGS, *season_terms.SEASON_SETTINGS * (offer.kind == "season")]


def change_terms(context: Context, offer: Offer, game: str, given: dict[str, OptionValue]) -> None:
    """Choose the game, and lay options and settings as they were typed over the present ones."""
    declared = terms_of(offer, game)
    values = terms.read_terms(declared, given)
    if "master" in values:
        offer.master = _master_named(context, offer, values.pop("master"))
    names = {option.name for option in declared}
    offer.game = game
    offer.terms = {name: value for name, value in offer.terms.items() if name in names} | values
    if offer.kind == "season":
        offer.terms = season_terms.usual_terms(game) | offer.terms


def require_playable(context: Context, offer: Offer) -> None:
    """Raise PlayError if the game could not start even with a yes from everyone."""
    if offer.kind == "season":
        _require_playable_season(context, offer)
        return
    if guests_of(offer) and len(bots_of(offer)) + (organiser_of(offer).status == "yes") >= dealing.MOST_SEATS:
        raise PlayError(
            f"A board has {dealing.MOST_SEATS} seats, so those bots would leave none for a friend."
        )
    if offer.status == "proposed" and not guests_of(offer) and organiser_of(offer).status != "yes":
        raise PlayError("A game needs one person at least. Take a seat, or add a friend's address.")
    try_out(context, offer)


def _require_playable_season(context: Context, offer: Offer) -> None:
    if bots_of(offer):
        raise PlayError(NO_BOTS_IN_A_SEASON)
    if offer.master is None or (
        offer.master.status == "active" and offer.master is not organiser_of(offer).account
    ):
        raise PlayError("A season's organiser is the master of all its boards, so leave --master out.")
    if offer.status == "proposed" and len(agreed(offer)) + len(awaited(offer)) < dealing.FEWEST_SEATS:
        raise PlayError(
            "A season needs two players at least. After its name come their addresses or userids, "
            "and your own if you play."
        )
    season_terms.require_playable(context, offer)


def try_out(context: Context, offer: Offer) -> Progress:
    seats = max(seats_hoped_for(offer), dealing.FEWEST_SEATS)
    return dealing.try_out(context, GAMES[offer.game], seats, offer.terms)


def _master_named(context: Context, offer: Offer, name: OptionValue) -> Account | None:
    organiser = organiser_of(offer)
    if name in ("me", organiser.address):
        return organiser.account
    return members.player_named(context, str(name)) if name else None
