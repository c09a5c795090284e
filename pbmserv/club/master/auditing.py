"""The audit, which settles "I sent orders and they were ignored". No viewer sees more than he may know."""

from collections.abc import Iterator

from pbmserv.club.boards import audit, insiders
from pbmserv.club.boards.match import Match
from pbmserv.club.context import PlayError
from pbmserv.club.zones import shown_to
from pbmserv.notices import Note, note
from pbmserv.prose.document import Block, Heading, Paragraph, SmallPrint, Verbatim
from pbmserv.prose.words import local_time
from pbmserv.store.tables import Account, AuditEntry

# Of one seat in one turn.
MOST_MAILS_SHOWN = 12
_DEADLINES = {
    "missed": "The deadline passed with no orders, and counts as missed.",
    "forgiven": "The deadline passed with no orders. A rollback has taken that back.",
}


def audit_for(match: Match, viewer: Account, turn: int | None) -> Note:
    """The audit of one turn, or of the latest two. Only a master gets that of other seats."""
    board, report = match.board, _Audit(match, viewer)
    if not (report.is_master or match.seat_of(viewer) or insiders.has_played(match, viewer)):
        raise PlayError(f"Only the players of board {board.id} and its master can have an audit.")
    if board.state is None:
        match.require_running()
    if board.ended_at and match.context.now > board.ended_at + audit.KEPT_AFTER_THE_END:
        raise PlayError(
            f"Board {board.id} ended more than {audit.KEPT_AFTER_THE_END.days} days ago, so its audit is no "
            "longer kept. Its record is."
        )
    if turn is not None and not 0 < turn <= board.turn and not audit.entries(match, turn, turn):
        raise PlayError(f"Board {board.id} has had turns 1 to {board.turn}.")
    turns = [turn] if turn else range(max(1, board.turn - 1), board.turn + 1)
    blocks = [block for each in turns for block in report.of_turn(each)]
    subject = f"The audit of turn {turn}" if turn else "The audit"
    return note(subject, *blocks, SmallPrint(f'{report.scope()} For another turn, write "AUDIT #1".'))


class _Audit:
    def __init__(self, match: Match, viewer: Account) -> None:
        self._match, self._viewer, self._zone = match, viewer, shown_to(viewer, match.board)
        self.is_master = match.board.master is viewer or viewer.is_admin
        self._is_impartial = not insiders.has_played(match, viewer) and not match.is_in_fog

    def scope(self) -> str:
        if not self.is_master:
            return "Only your own mails are listed."
        if not self._is_impartial:
            cause = "The board is in fog" if self._match.is_in_fog else "You play here"
            return f"{cause}, so of other seats you see only times and outcomes."
        return (
            "Order lines are shown once their turn has run, but for plans, standing orders and refused cards."
        )

    def of_turn(self, turn: int) -> Iterator[Block]:
        match = self._match
        entries = [
            entry
            for entry in audit.entries(match, turn)
            if turn in (entry.turn, audit.details_of(entry).for_turn)
            and (self.is_master or entry.account_id == self._viewer.id)
        ]
        yield Heading(f"What came in turn {turn}")
        for colour, name in match.names.items():
            seat, own = match.seat_called(colour), [entry for entry in entries if entry.colour == colour]
            if not (own or (seat.is_human and (self.is_master or seat.account is self._viewer))):
                continue
            has_mail = any(entry.outcome not in _DEADLINES for entry in own)
            yield Paragraph(f"From {name}:" if has_mail else f"From {name}, no mail is on record.")
            if len(own) > MOST_MAILS_SHOWN:
                yield Paragraph(f"These are the last {MOST_MAILS_SHOWN} of {len(own)} entries.")
            for entry in own[-MOST_MAILS_SHOWN:]:
                yield Paragraph(self._sentence(entry, is_holders=entry.account_id == seat.account_id))
                yield from self._lines(entry)

    def _sentence(self, entry: AuditEntry, is_holders: bool) -> str:
        what = "A sending from the web page" if audit.details_of(entry).by_page else "A mail"
        told = _DEADLINES.get(entry.outcome) or f"{what} {audit.in_words(entry)}."
        whose = "" if is_holders else " That was an earlier player of this seat."
        return f"{local_time(entry.at, self._zone)}: {told}{whose}"

    def _lines(self, entry: AuditEntry) -> Iterator[Block]:
        details, board = audit.details_of(entry), self._match.board
        if entry.account_id == self._viewer.id:
            read = [*details.read, *details.secret_read]
            refused = [f"{text} ({reason})" for text, reason in (*details.refused, *details.secret_refused)]
        elif self._is_impartial and (entry.turn < board.turn or board.status == "over"):
            # A reason may name a card.
            read, refused = list(details.read), [text for text, _ in details.refused]
        else:
            return
        if read or refused:
            yield Verbatim([*(f"read: {line}" for line in read), *(f"refused: {line}" for line in refused)])
