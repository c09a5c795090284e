"""A vote on a draw in plain words. It may end the game, so it waits for a YES."""

from pbmserv.club.boards import draws, sides
from pbmserv.club.post import OutgoingMail
from pbmserv.commands.request import Asker, RequestCall, Wish, request
from pbmserv.prose.yes_or_no import yes_or_no

_A_DRAW = r"(?:a|the|this|that|your|\w+'s) (?:draw|tie)(?: offer)?"
_I = r"(?:(?:I|we)(?:'d|'ll|'m)?(?: (?:like|want|happy|willing|ready) to)? |let's )"
_MOST_WORDS_OF_AN_ANSWER = 12


def _is_on_offer(asker: Asker) -> bool:
    return asker.match is not None and any(seat.wants_draw for seat in asker.match.board.seats)


def _is_a_vote(asker: Asker, wish: Wish) -> bool:
    """A bare "agreed" is one only while a draw waits for him, and if it can answer nothing else."""
    match, seat, token = asker.match, asker.seat, asker.token
    if not (match and seat and token and match.board.status in ("active", "paused")):
        return False
    if seat not in sides.voters(match):
        return False
    if not wish.is_bare_answer:
        return True
    is_asked = _is_on_offer(asker) and not seat.wants_draw and token.purpose == "orders"
    is_brief = len(asker.mail.body.split()) <= _MOST_WORDS_OF_AN_ANSWER and not token.details.get("seen")
    is_mixed = yes_or_no(asker.mail.typed_lines) == ("no" if wish["yes"] else "yes")
    return is_asked and is_brief and not is_mixed and not match.read(asker.mail.lines).holds_play


@request(
    "DRAW",
    "Offer a draw, or answer an offer, after a YES. PROPOSE, ACCEPT and REJECT do so at once.",
    rf"{_I}?(?:call it|offer|propose|suggest|accept|take|have|agree (?:to|on)|settle for) {_A_DRAW}",
    rf"{_I}?call it even",
    rf"(?:(?:how|what) about|anyone (?:up )?for|fancy|I'm (?:for|fine with|happy with)) {_A_DRAW}",
    rf"(?:a )?draw(?: anyone| accepted| agreed| it is| is fine)?|(?:yes|ok) to {_A_DRAW}",
    rf"(?P<against>{_I}?(?:reject|refuse|decline|don't want|don't accept|no to) {_A_DRAW}|no draw)",
    r"(?P<yes>yes|yeah|yep|ok|okay|sure|fine(?: by me| with me)?|agreed|deal|accepted|I (?:agree|accept)"
    r"|sounds (?:good|fair)|fair enough|works for me|let's do (?:it|that))",
    r"(?P<no>no|nope|nah|no way|not a chance|no deal|I (?:refuse|reject|decline|disagree)"
    r"|(?:let's )?play on)",
    applies=_is_a_vote,
    takes_questions=True,
    follows_orders=True,
)
def draw(call: RequestCall) -> str | OutgoingMail:
    asker = call.asker
    assert asker.match is not None
    is_against = call.wish["no"] or call.wish["against"]
    word = "reject" if is_against else "accept" if _is_on_offer(asker) else "propose"
    if call.is_confirmed:
        return draws.vote(asker.match, asker.match.seat_held_by(asker.account), word)
    return call.question(
        f"Do you want to {word} {'a' if word == 'propose' else 'the'} draw?",
        f"A draw ends the game once all have agreed to it. The word {word.upper()}, on a line of its own, "
        "needs no such question.",
    )
