"""An answer to press, which is press in its turn unless it was plainly meant for someone else."""

import re
from collections.abc import Sequence
from typing import Any

from pbmserv.club import press
from pbmserv.club.boards import audit
from pbmserv.club.boards.announcements import seat_mail
from pbmserv.club.boards.match import Match
from pbmserv.club.context import PlayError
from pbmserv.club.post import OutgoingMail
from pbmserv.commands.prepared import PreparedMail
from pbmserv.commands.request import Asker
from pbmserv.engine.notation.english.interpreter import NEEDS_BOARD
from pbmserv.engine.notation.reading import Reading
from pbmserv.engine.notation.statements import is_bare
from pbmserv.engine.script import Script
from pbmserv.inbox.sender import Sender
from pbmserv.notices import note
from pbmserv.prose.lines import BodyLine, Origin
from pbmserv.store.tables import Seat

_COURTESIES = frozenset(
    {"hi", "hello", "thanks", "thank", "you", "cheers", "best", "kind", "regards", "wishes"}
    | {"here", "are", "my", "orders", "moves"}
)
_MOST_WORDS_OF_A_MISTYPED_ORDER = 5
_MOST_WORDS_OF_A_NAME = 3
_COUNT_OR_ARROW = re.compile(r"[0-9>→]|\b(?:all|cards)\b", re.IGNORECASE)
_ONLY_ORDERS = (
    "You answered a press mail with nothing but orders. They were sent to nobody, and were not taken as "
    "orders either. To give them, send them in answer to this mail or to the board's report."
)
_HAS_BLOCK = (
    "Your answer holds a PRESS line, so it may not all be meant for the same reader, and nothing was sent. "
    "Answer press with your words alone. PRESS blocks go in an answer to this mail or to the board's report."
)


def take(match: Match, seat: Seat, mail: PreparedMail, recipient_id: int | str | None) -> OutgoingMail:
    """Send an answer on as press, to the account that wrote, the team, the master or, with None, all."""
    reading = match.read([line for line in mail.lines if not line.is_set_aside])
    if refusal := _refusal(match, seat, reading):
        return refusal
    outcome = [press.send_press(match, seat, _recipients(match, recipient_id), mail.body)]
    if reading.script.lines or reading.framed.ahead or reading.requests:
        outcome.append("It was press only: no line of it counts as an order or a vote.")
    return seat_mail(match, seat, note("Your press is sent", *outcome), "info")


def take_from_master(asker: Asker, match: Match, recipient_id: int) -> OutgoingMail:
    """Send a master's answer on to the player who wrote to her."""
    own_words = [line for line in asker.mail.lines if not line.is_set_aside]
    if asker.seat and (refusal := _refusal(match, asker.seat, match.read(own_words))):
        return refusal
    told = press.answer_as_master(match, asker.account, recipient_id, asker.mail.body)
    return asker.answer_with(note("Your press is sent", told))


def _refusal(match: Match, seat: Seat, reading: Reading[Any]) -> OutgoingMail | None:
    """The answer to what must not be sent on. A master may later be asked what became of its orders."""
    is_only_orders = _is_only_orders([reading.script, *reading.framed.ahead.values()], seat.name)
    if is_only_orders:
        audit.record(match, seat, "press")
    if reading.asks("press"):
        return seat_mail(match, seat, note("Your press was not sent", _HAS_BLOCK), "error")
    return (
        seat_mail(match, seat, note("Orders go to the report", _ONLY_ORDERS), "error")
        if is_only_orders
        else None
    )


def with_press_quoted(body: Sequence[BodyLine], sender: Sender) -> Sequence[BodyLine]:
    """Marks a bare copy of press as a quote, where it lacks the server's own marks, as that of 1.0.0 does."""
    lines = [line.text if line.is_typed else "" for line in body]
    start = next((at for at, line in enumerate(lines) if line.startswith(press.TITLE)), len(lines))
    end = next((at + 1 for at in range(start, len(lines)) if _ends_press(lines[at])), None)
    if end is None or sender.known.purpose != "press":
        return body
    quote = [BodyLine(line.text, Origin.UNMARKED_QUOTE) for line in body[start:end]]
    return [*body[:start], *quote, *body[end:]]


def _ends_press(line: str) -> bool:
    return not line.startswith("|") and line.rstrip().endswith(press.LAST_WORD)


def _is_only_orders(scripts: Sequence[Script[Any]], userid: str) -> bool:
    """Whether an answer is just orders, even mistyped ones, with at most a greeting and a name."""
    # `Done` and `I pass` give nothing away, and are likelier answers to an offer.
    lines = [line for script in scripts for line in script.lines]
    numbers = [
        line.number for line in lines if not is_bare(line.order) or line.text.upper() == str(line.order)
    ]
    refused = [bad for script in scripts for bad in script.unreadable]
    unreadable = [bad for bad in refused if bad.code != NEEDS_BOARD]
    numbers += [bad.number for bad in refused if _COUNT_OR_ARROW.search(bad.text)]
    if not numbers or any(len(bad.text.split()) > _MOST_WORDS_OF_A_MISTYPED_ORDER for bad in unreadable):
        return False
    last, polite = max(numbers), {*_COURTESIES, *re.split(r"[.-]", userid)}
    ignored = (line for script in scripts for line in script.ignored)
    return all(_says_nothing(line.text, polite, may_sign=line.number > last) for line in ignored)


def _says_nothing(text: str, polite: set[str], may_sign: bool) -> bool:
    words = [word for word in re.findall(r"[^\s,.:!~-]+", text) if word.lower() not in polite]
    is_name = len(words) <= _MOST_WORDS_OF_A_NAME and all(
        word.isalpha() and word[0].isupper() for word in words
    )
    return not words or (may_sign and is_name)


def _recipients(match: Match, recipient_id: int | str | None) -> list[str]:
    if recipient_id is None:
        return [press.WHOLE_TABLE]
    if isinstance(recipient_id, str):
        return [recipient_id]
    colours = [other.colour for other in match.people if other.account_id == recipient_id]
    if not colours:
        raise PlayError("The player who wrote to you has left the table, so nothing was sent.")
    return colours
