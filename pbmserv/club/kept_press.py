"""The press that the web page shows: each player's own copies of what he wrote, and of what he was mailed."""

from collections.abc import Iterable, Sequence

from sqlalchemy import select

from pbmserv.club.boards.match import Match
from pbmserv.store.tables import Account, Press

MOST_SHOWN = 200


def keep(match: Match, author: str, to: Sequence[str], text: str, readers: Iterable[Account | None]) -> None:
    """A club with no page keeps none. Copies are by account, so a seat's next holder inherits none."""
    context, board = match.context, match.board
    if context.settings.web_url:
        said = {"sent_at": context.now, "turn": board.turn, "author": author, "recipients": list(to)}
        context.session.add_all(
            Press(board_id=board.id, reader_id=reader.id, text=text.strip("\n"), **said)
            for reader in dict.fromkeys(readers)
            if reader
        )


def of(match: Match, reader: Account) -> list[Press]:
    """His latest press at this board, oldest first."""
    query = select(Press).filter_by(board_id=match.board.id, reader_id=reader.id).order_by(Press.id.desc())
    return list(match.context.session.scalars(query.limit(MOST_SHOWN)))[::-1]
