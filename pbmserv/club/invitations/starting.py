"""Turns an offer into a game, when all have answered, when its organiser says so, or when its time is up."""

from datetime import datetime, timedelta

from sqlalchemy import select
from sqlalchemy.orm import Session

from pbmserv.club import budget
from pbmserv.club.boards import dealing
from pbmserv.club.boards.bots import BOT, EASY_BOT, BotName
from pbmserv.club.boards.match import Match
from pbmserv.club.context import Context, PlayError
from pbmserv.club.invitations import asking, offers, wording
from pbmserv.club.invitations.wording import TIME_TO_ANSWER
from pbmserv.club.seasons import rounds
from pbmserv.engine.teams import TEAMS
from pbmserv.games import GAMES
from pbmserv.notices import note
from pbmserv.prose.words import listed
from pbmserv.store.tables import Account, Invitation, Offer, Season

REMIND_AFTER = timedelta(days=2)
# With one of these options, the order in which the players were named decides something.
_NEED_NAMED_ORDER = (TEAMS.name, "colours")


def due(session: Session, horizon: datetime) -> list[int]:
    """The offers that have a reminder to send, or whose time is up."""
    reminds = (Offer.status == "asking") & (Offer.asked_at <= horizon - REMIND_AFTER)
    closes = (Offer.status == "reminded") & (Offer.asked_at <= horizon - TIME_TO_ANSWER)
    return list(session.scalars(select(Offer.id).where(reminds | closes).order_by(Offer.id)))


def run_due(context: Context, number: int, horizon: datetime) -> None:
    offer = offers.locked(context, number)
    if offer is None or offer.asked_at is None or number not in due(context.session, horizon):
        return
    if offer.status == "asking":
        offer.asked_at = max(offer.asked_at, asking.last_left(context, offer) or offer.asked_at)
    if horizon < offer.asked_at + REMIND_AFTER:
        return
    if horizon < offer.asked_at + TIME_TO_ANSWER:
        asking.remind(context, offer)
    elif offer.kind == "seat":
        offer.status = "cancelled"
        text = f"{offers.guests_of(offer)[0].name} has not answered, so board {offer.board_id} is as it was."
        asking.tell(context, offers.organiser_of(offer), note("The seat was not taken", text))
    else:
        _start_or_wait(context, offer, tells_organiser=True)


def set_aside_if_still_due(context: Context, number: int, horizon: datetime) -> None:
    """Keep an offer that raised from doing so at every tick. Its organiser can still say START."""
    if number in due(context.session, horizon):
        context.session.get_one(Offer, number).status = "overdue"


def start_if_settled(context: Context, offer: Offer, tells_organiser: bool = True) -> Match | Season | None:
    """Start the game if there is nobody to wait for. Call it after every answer and change."""
    is_full = offer.kind != "season" and len(offers.agreed(offer)) >= dealing.MOST_SEATS
    if offer.status not in offers.ASKING or (
        offers.awaited(offer) and not is_full and offer.status != "overdue"
    ):
        return None
    return _start_or_wait(context, offer, tells_organiser and offer.status != "overdue")


def start(context: Context, offer: Offer) -> Match | Season:
    """Deal a board, or a first round, to those who said yes. Raises PlayError if they are too few."""
    if offer.season:
        rounds.begin(context, offer.season)
        return offer.season
    seated, left_out = _share_out_seats(offer)
    players = _players(offer, seated)
    if len(players) < dealing.FEWEST_SEATS or not any(isinstance(each, Account) for each in players):
        raise PlayError("Too few have said yes, so the game cannot start yet. A bot can fill a seat.")
    by_lot = {"shuffle": not offer.terms.get("colours")}
    match = dealing.new_match(context, GAMES[offer.game], len(players), by_lot | offer.terms)
    match.board.master = offer.master if offer.master and offer.master.status == "active" else None
    offer.status, offer.started_board_id, offer.words = "started", match.board.id, ""
    # Whoever happens to answer last must not be refused for the whole table's reports.
    with budget.never_refused(context):
        dealing.add_seats(match, players)
        missing = _who_is_missing(offer, dealing.has_room_for(match, len(players) + 1))
        dealing.deal(match, [] if match.hides_names else missing)
        for guest in left_out:
            asking.tell(
                context, guest, note("The table is full", "More said yes than there are seats. Sorry.")
            )
        organiser = offers.organiser_of(offer)
        if match.hides_names and any(guest.has_unproved_yes for guest in offers.awaited(offer)):
            asking.tell(context, organiser, note("A yes was not confirmed", *missing))
        if organiser not in seated and organiser.account is not match.board.master:
            asking.tell(
                context, organiser, note("The game has begun", f"Your friends play at {match.title}.")
            )
    return match


def _who_is_missing(offer: Offer, has_room: bool) -> list[str]:
    awaited, news = offers.awaited(offer), []
    if silent := [guest for guest in awaited if not guest.has_unproved_yes]:
        cause = "gave no clear yes" if any(guest.was_asked_again for guest in silent) else "did not answer"
        news.append(f"The game begins without {listed(guest.name for guest in silent)}, who {cause}.")
    if unproved := [guest.name for guest in awaited if guest.has_unproved_yes]:
        news.append(f"{listed(unproved)} said yes to all, but did not confirm it to the server.")
    if news and has_room:
        news[-1] += " A yes to the invitation still gets a seat until this turn runs, by a new deal."
    return news


def cancel(context: Context, offer: Offer) -> None:
    was_asked, offer.status = offer.status != "proposed", "cancelled"
    news = note("The game is called off", f"{offers.organiser_of(offer).name} has called off the game.")
    asking.drop_unsent(context, offer)
    for guest in offers.guests_of(offer) if was_asked else ():
        if guest.status == "yes":
            asking.tell(context, guest, news)


def _start_or_wait(context: Context, offer: Offer, tells_organiser: bool) -> Match | Season | None:
    try:
        with context.attempt():
            return start(context, offer)
    except PlayError as error:
        offer.status = "overdue"
        if tells_organiser:
            news = wording.progress(context, offer, "The game cannot start yet", str(error))
            asking.tell(context, offers.organiser_of(offer), news)
        return None


def _share_out_seats(offer: Offer) -> tuple[list[Invitation], list[Invitation]]:
    """Who gets a seat and who does not. The organiser comes first, and bots last."""
    wanting = sorted(offers.agreed(offer), key=lambda each: (not each.is_organiser, each.account is None))
    return wanting[: dealing.MOST_SEATS], [each for each in wanting[dealing.MOST_SEATS :] if each.account]


def _players(offer: Offer, seated: list[Invitation]) -> list[Account | BotName]:
    """In the order named. Where that matters, a bot keeps the place of anyone who is missing."""
    named = [each for each in offer.invitations if each in seated or not each.is_organiser]
    has_company = any(each in seated for each in offers.guests_of(offer))
    if _keeps_order(offer) and has_company and len(named) <= dealing.MOST_SEATS:
        return [_player_of(each) if each in seated else BOT for each in named]
    return [_player_of(each) for each in named if each in seated]


def _player_of(invitation: Invitation) -> Account | BotName:
    return invitation.account or (EASY_BOT if invitation.name == EASY_BOT else BOT)


def _keeps_order(offer: Offer) -> bool:
    return any(offer.terms.get(name) for name in _NEED_NAMED_ORDER)
