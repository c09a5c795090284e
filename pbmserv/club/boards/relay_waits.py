"""How long the mail that players need for an open turn has waited to leave.

A report counts whatever keeps it. Anyone can bring on other mail at will, so that counts only while the relay
is down: the outbox takes its `holds_opening` away once it is refused, or finds no room in the quota.
"""

from datetime import datetime, timedelta

from sqlalchemy import bindparam, select

from pbmserv.club.boards.match import Match
from pbmserv.store.tables import OutboxMail

LONGEST_FOR_ONE_RECIPIENT = timedelta(days=1)
SHORTEST = timedelta(minutes=1)
_NEEDED = select(OutboxMail.queued_at, OutboxMail.reached_relay_at, OutboxMail.finished_at).where(
    OutboxMail.board_id == bindparam("board"), OutboxMail.holds_opening == bindparam("opening")
)

Span = tuple[datetime, datetime]


def seconds_by(match: Match, moment: datetime) -> int:
    """The whole minutes up to `moment` in which any was waiting. Of recipients' own troubles, one counts."""
    board = match.board
    for_relay: list[Span] = []
    for_recipient: list[Span] = []
    mails = match.context.session.execute(_NEEDED, {"board": board.id, "opening": board.opening})
    for queued, reached, finished in mails:
        end = min(finished or moment, moment)
        for_relay.append((queued, min(reached or end, end)))
        if reached:
            for_recipient.append((reached, min(end, reached + LONGEST_FOR_ONE_RECIPIENT)))
    longest = sorted(for_recipient, key=_length)[-1:]
    covered = _covered([span for span in (*for_relay, *longest) if _length(span) >= SHORTEST])
    return covered // SHORTEST * int(SHORTEST.total_seconds())


def _length(span: Span) -> timedelta:
    return span[1] - span[0]


def _covered(spans: list[Span]) -> timedelta:
    """Time that lies in several spans counts once."""
    total, reached = timedelta(), None
    for start, end in sorted(spans):
        since = max(start, reached or start)
        reached = max(end, since)
        total += reached - since
    return total
