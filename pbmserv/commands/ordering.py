"""Orders that came by mail: checks that they are for the open turn, and writes their receipt."""

import re
import zlib
from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import datetime
from typing import Any

import msgspec

from pbmserv.club import budget
from pbmserv.club.boards import audit, orders
from pbmserv.club.boards.announcements import encode_view, orders_claims, report_for, seat_mail
from pbmserv.club.boards.match import Match
from pbmserv.club.post import OutgoingMail, post
from pbmserv.club.revising import Followup
from pbmserv.club.submission import OrderSubmission, Outcome
from pbmserv.club.tokens import TokenClaims
from pbmserv.commands.prepared import PreparedMail
from pbmserv.engine.notation.addressing import read_with_addresses
from pbmserv.engine.notation.cleaning import shortened
from pbmserv.engine.notation.framing.manner import UNCLEAR
from pbmserv.engine.notation.reading import Reading
from pbmserv.notices import Kind, Receipt, note
from pbmserv.prose import document
from pbmserv.prose.document import Callout
from pbmserv.prose.lines import BodyLine
from pbmserv.prose.words import listed
from pbmserv.store.tables import Seat, Token

MOST_LINES_ECHOED = 20
_SCRAP_THAT = re.compile(r"\b(?:scrap|scratch|cancel|ignore|disregard) (?:that|those)\W*$", re.IGNORECASE)


def take_orders(
    match: Match, seat: Seat, mail: PreparedMail, token: Token | None, remark: str = ""
) -> OutgoingMail:
    """Carry out a seat's mail, and return the answer. `token` is that of the mail it answers, if any."""
    if match.board.state is None:
        match.require_running()
    reading = read_for(match, seat, mail.lines)
    if mail.is_replayed:
        reading = replace(reading, requests=())
    is_current = token is None or _is_current(match, seat, token)
    if not is_current and not (orders.is_timeless(match, reading.script) and not reading.requests):
        if not (reading.script.lines or reading.framed.ahead) and [
            request.word for request in reading.requests
        ] == ["show"]:
            return seat_mail(match, seat, report_for(match, seat), "report")
        return wrong_turn(match, seat, token.details["turn"] if token else 0, remark, reading.holds_orders)
    if token and is_current and _scraps_last_mail(seat, token, reading):
        reading = match.read([BodyLine("UNDO")])
    # Made before the turn can run, so that an answer to the receipt is not taken for the next.
    claims = orders_claims(match, seat)
    answers = msgspec.convert(token.details, Followup) if token and is_current else Followup()
    written_at = _written_at(mail, token)
    outcome = OrderSubmission(match, seat, reading, written_at, answers, by_page=not mail.sender).take(
        may_run=not mail.is_replayed
    )
    remarks = [*filter(None, [remark]), *outcome.done]
    if outcome.orders is None:
        return _answer_to_talk(match, seat, outcome, remarks, reading.asks("show"))
    if reading.asks("show") and not outcome.turn_ran:
        with budget.if_room(match.context):
            post(match.context, seat_mail(match, seat, report_for(match, seat), "report"))
    taken = outcome.orders
    receipt = Receipt(
        match.facts(),
        encode_view(taken.view.for_receipt()),
        taken.effect,
        refused=(*taken.refused, *outcome.failed),
        ignored=echoed(line.text for line in reading.script.ignored if line != taken.yes),
        set_aside=echoed(reading.set_aside),
        remarks=(*remarks, *outcome.unsent, *_unread_attachments(mail)),
        answer_mends=taken.followup.mends,
        turn_ran=outcome.turn_ran,
        refused_ahead=taken.refused_ahead,
        withdrawn=taken.withdrawn,
        plans=taken.plans,
    )
    is_accepted = taken.effect not in ("nothing", "older") or outcome.done
    details = claims.details | msgspec.structs.asdict(taken.followup)
    if taken.effect in ("replaced", "mended", "added") and not receipt.refused and not receipt.refused_ahead:
        details["last_mail"] = _last_mail(seat)
    if taken.effect == "older":
        details["was_older"] = True
    claims = TokenClaims(claims.purpose, details)
    # Until he reads it he cannot mend his orders, or go on with a turn that he plays alone.
    is_needed = receipt.refused or not is_accepted or not match.progress.simultaneous
    holds = bool(is_needed) and not outcome.turn_ran and _is_awaited(match, seat)
    kind: Kind = "receipt" if is_accepted else "error"
    return OutgoingMail(receipt, kind, seat.account, match.board, claims, holds)


def _is_awaited(match: Match, seat: Seat) -> bool:
    return match.board.status != "over" and seat.colour in match.progress.waiting


def _written_at(mail: PreparedMail, token: Token | None) -> datetime:
    """An answer to the news that a mail was too old is newer than that news, whichever clock is wrong."""
    if token and token.details.get("was_older"):
        return max(mail.written_at, token.issued_at)
    return mail.written_at


def read_for(match: Match, seat: Seat, lines: Sequence[BodyLine]) -> Reading[Any]:
    """A seat's own lines, in which some may address another player."""
    return read_with_addresses(lines, match.read, match.game.notation, match.names, seat.colour)


def wrong_turn(
    match: Match, seat: Seat, turn: int, remark: str = "", has_orders: bool = True
) -> OutgoingMail:
    """The answer to orders for a turn that is not open: why nothing was done, and the present report."""
    if has_orders:
        audit.record(match, seat, "other turn", audit.Details(for_turn=turn))
    headline = "your mail was for another turn"
    if match.board.status == "over":
        cause = "The game is over, so your mail changed nothing."
    elif turn == match.board.turn:
        headline = "it has begun anew, so please answer again"
        cause = f"Turn {turn} was opened anew after the mail that you answered, so nothing in yours was done."
    else:
        cause = (
            f"Your mail was for turn {turn}, but turn {match.board.turn} is open, so nothing in it was done."
        )
    if match.board.status != "over":
        cause += " Here is the board as it stands: answer this mail instead."
    alarm = Callout(f"{remark} {cause}".strip(), alarm=True)
    report = report_for(match, seat, [alarm], headline)
    return seat_mail(match, seat, report, "error", has_orders and _is_awaited(match, seat))


def echoed(lines: Iterable[str]) -> tuple[str, ...]:
    """The first few of these lines, shortened, for an answer to repeat."""
    kept = [line.strip() for line in lines if line.strip()]
    shown = [shortened(line) for line in kept[:MOST_LINES_ECHOED]]
    return (*shown, "... and more") if len(kept) > len(shown) else tuple(shown)


def _is_current(match: Match, seat: Seat, token: Token) -> bool:
    """Only a token for orders names a tenure: any other mail held none of the seat's secrets."""
    tenure = token.details.get("tenure", seat.tenure)
    return bool(token.details["opening"] == match.board.opening and tenure == seat.tenure)


def _scraps_last_mail(seat: Seat, token: Token, reading: Reading[Any]) -> bool:
    """Alone in answer to the receipt of his last orders, "scrap that" can mean only those."""
    if reading.script.lines or reading.requests or reading.framed.ahead or len(reading.refused) != 1:
        return False
    [said] = reading.refused
    is_scrap = said.code == UNCLEAR and _SCRAP_THAT.search(said.text) is not None
    return is_scrap and bool(seat.before_last_mail) and token.details.get("last_mail") == _last_mail(seat)


def _last_mail(seat: Seat) -> int:
    """Tells one of a turn's mails from another, by what UNDO would bring back."""
    return zlib.crc32((seat.before_last_mail or "").encode())


def _unread_attachments(mail: PreparedMail) -> list[str]:
    names = listed(shortened(name, 40) for name in mail.unread_attachments[:3])
    return (
        [f"The attachment {names} was not read. Put orders in the mail, or in a .txt file."] if names else []
    )


def _answer_to_talk(
    match: Match, seat: Seat, outcome: Outcome, remarks: list[str], shows: bool
) -> OutgoingMail:
    reasons = (*(fault.reason for fault in outcome.failed), *outcome.unsent)
    problems = list(document.remarks(reasons, alarm=True))
    if seat.vacancy or seat not in match.board.seats:
        return OutgoingMail(
            note("You have left the board", *remarks, *problems), "info", seat.account, match.board
        )
    if shows:
        return seat_mail(match, seat, report_for(match, seat, [*problems, *map(Callout, remarks)]), "report")
    standing = "Your orders are as they were."
    if match.board.status == "active" and seat.sent_orders and seat.colour in match.progress.waiting:
        standing += " The turn is still waiting for you."
        standing += " Answer with PASS if you have nothing to add." * match.progress.simultaneous
    notice = note("That worked" if outcome.done else "That did not work", *problems, *remarks, standing)
    return seat_mail(match, seat, notice, "info" if outcome.done else "error")
