"""Offers a finished board's table another game on the same terms."""

from sqlalchemy import select

from pbmserv.club.boards.bots import BOT, EASY_BOT
from pbmserv.club.boards.match import Match
from pbmserv.club.context import PlayError
from pbmserv.club.invitations import offers
from pbmserv.engine.teams import TEAMS
from pbmserv.store.tables import Account, Offer, Seat


def standing_offer(match: Match) -> Offer | None:
    """The rematch that someone has asked for already, unless it was called off."""
    query = (
        select(Offer.id).filter_by(board_id=match.board.id, kind="rematch").where(Offer.status != "cancelled")
    )
    number = match.context.session.scalar(query)
    return offers.locked(match.context, number) if number else None


def new_offer(match: Match, asker: Account) -> Offer:
    board = match.board
    seats = _rotated(match)
    if not any(_player_of(seat) is asker for seat in seats) and board.master is not asker:
        raise PlayError("Only the players of a board, and its master, can ask for a rematch.")
    offer = offers.new_offer(match.context, "rematch", board.game)
    offer.board_id, offer.master = board.id, board.master
    offer.terms = board.options | board.settings
    offer.terms |= {"private": board.private, "unrated": _was_unrated(match), "shuffle": False}
    for seat in seats:
        if player := _player_of(seat):
            offers.add_member(offer, player)
        else:
            offers.add_bot(offer, BOT if seat.strong_bot else EASY_BOT)
    plays = any(each.account is asker for each in offer.invitations)
    offers.make_organiser(offers.add_member(offer, asker), plays)
    return offer


def _player_of(seat: Seat) -> Account | None:
    """One who resigned is asked again. A bot keeps the seat of one who was ejected, or has left the club."""
    is_welcome = seat.account and seat.account.status == "active" and seat.vacancy != "ejected"
    return seat.account if is_welcome else None


def _rotated(match: Match) -> list[Seat]:
    """The seats moved on by one, or by a whole side, so that another goes first and the teams stay."""
    seats, sides = match.board.seats, match.board.options.get(TEAMS.name)
    step = len(seats) // sides if sides else 1
    return [*seats[step:], *seats[:step]]


def _was_unrated(match: Match) -> bool:
    """A game with no winner, or with one person, ends unrated whatever its terms were."""
    board = match.board
    if first := match.context.session.scalar(select(Offer).filter_by(started_board_id=board.id).limit(1)):
        return bool(first.terms.get("unrated"))
    return not (board.rated or board.private) and bool(board.winners) and len(match.people) > 1
