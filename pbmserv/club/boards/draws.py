"""Agreeing a draw. Each function returns what to tell the voter."""

from pbmserv.club.boards import attendance, endings, sides
from pbmserv.club.boards.announcements import announce, notify, put_on_record
from pbmserv.club.boards.match import Match
from pbmserv.club.context import PlayError
from pbmserv.notices import note
from pbmserv.prose.words import listed
from pbmserv.store.tables import Seat


def vote(match: Match, seat: Seat, word: str) -> str:
    """Count a seat's vote on a draw. `word` is propose, accept or reject."""
    match.require_running()
    if seat not in sides.voters(match):
        raise PlayError("You are out of the game, so you have no say in a draw.")
    on_offer = any(other.wants_draw for other in match.board.seats)
    if word != "propose" and not on_offer:
        raise PlayError("Nobody has proposed a draw. To offer one, write PROPOSE.")
    return _reject(match, seat) if word == "reject" else _accept(match, seat, on_offer)


def _accept(match: Match, seat: Seat, on_offer: bool) -> str:
    is_news, seat.wants_draw = not seat.wants_draw, True
    if endings.finish_if_decided(match):
        return match.board.ending
    voters = sides.voters(match)
    undecided = [other for other in voters if not other.wants_draw]
    needs = f"It still needs {listed(map(match.name_of, undecided))}."
    # Mates who have only bots against them are not drawing.
    ending = "draw" if sides.are_opposed(match, voters) else "win over the bots"
    if is_news:
        deed = f"{match.name_of(seat)} {'accepts the' if on_offer else 'proposes a'} {ending}"
        put_on_record(match, f"{deed}.")
        advice = {other.colour: "Answer this mail with ACCEPT or REJECT." for other in undecided}
        notify(match, note(deed, f"{deed}. {needs} Meanwhile play goes on."), seat.account, advice=advice)
    return f"You are for a {ending}. {needs}"


def _reject(match: Match, seat: Seat) -> str:
    attendance.withdraw_draw(match)
    text = f"{match.name_of(seat)} rejects the draw, and play goes on."
    announce(match, "The draw is rejected", text, skipping=seat.account)
    return "You have rejected the draw."
