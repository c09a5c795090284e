"""Offers a seat at a running board to someone who is no member yet."""

from pbmserv.club.boards.match import Match, find_match
from pbmserv.club.context import Context, PlayError
from pbmserv.club.invitations import asking, offers
from pbmserv.club.master import powers
from pbmserv.club.master.authority import Master
from pbmserv.club.post import OutgoingMail, post
from pbmserv.notices import note
from pbmserv.store.tables import Account, Offer, Seat


def offer_seat(master: Master, seat: Seat, address: str) -> str:
    """Invite an address to a seat, which stays as it is until the yes. Returns what to tell the master."""
    match, context = master.running_match, master.match.context
    if seat.colour not in match.progress.alive:
        raise PlayError("That seat is out of the game.")
    offer = offers.new_offer(context, "seat", match.board.game)
    offer.board_id, offer.colour = match.board.id, seat.colour
    offer.terms = match.board.options | match.board.settings | {"tenure": seat.tenure}
    organiser = offers.add_member(offer, master.account)
    organiser.address = master.account.confirmed_addresses[0]
    offers.make_organiser(organiser, plays=False)
    offers.require_may_invite(context, organiser)
    if offers.add_address(context, offer, address) is organiser:
        raise PlayError("That address is your own. To take the seat yourself, name your userid.")
    if problems := asking.invite(context, offer):
        raise PlayError(problems[0])
    return f"{address} is invited to the seat of {match.name_of(seat)}, which changes hands on a yes."


def take_seat(context: Context, offer: Offer, newcomer: Account) -> Match:
    match, organiser = find_match(context, offer.board_id or 0), offers.organiser_of(offer).account
    assert match and organiser, "an offer goes when its board does"
    match.require_running()
    seat = match.seat_called(offer.colour)
    if seat.tenure != offer.terms["tenure"]:
        raise PlayError("That seat has been taken since you were asked. Sorry.")
    master = Master(match, organiser)
    told = powers.replace(master, seat, newcomer)
    offer.status = "started"
    # One with a seat hears of it with the table.
    if not master.has_seat:
        news = note("A seat has changed hands", f"{newcomer.name} said yes. {told}")
        post(context, OutgoingMail(news, "notice", organiser, match.board))
    return match
