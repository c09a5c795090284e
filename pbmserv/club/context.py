"""What every action of one transaction works with."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Literal, TypeVar

from sqlalchemy import Select, insert
from sqlalchemy.orm import Session

from pbmserv.club.payer import Payer
from pbmserv.club.thinking import Thoughts
from pbmserv.settings import Settings
from pbmserv.store.prepared import Statement, row_of
from pbmserv.store.tables import Board, OutboxMail

T = TypeVar("T")
# Of the present action: its payer's room is yet to be checked, has been, or does not matter.
Charging = Literal["unchecked", "allowed", "exempt"]

_QUEUE = Statement(insert(OutboxMail))


class PlayError(Exception):
    """A request that cannot be met. The text, a whole sentence or two, goes to whoever asked."""

    @classmethod
    def from_clause(cls, error: ValueError) -> "PlayError":
        """Make a sentence of an error from the rules or from reading a value, whose text is a clause."""
        text = str(error)
        return cls(text[:1].upper() + text[1:] + ("" if text.endswith(("?", ".")) else "."))


@dataclass
class Context:
    session: Session
    now: datetime
    settings: Settings
    queued: list[OutboxMail] = field(default_factory=list)
    # The boards that this transaction may change, by number.
    locked: dict[int, Board] = field(default_factory=dict)
    # None for the clock and the operator. See `pbmserv.club.budget`.
    payer: Payer | None = None
    charging: Charging = "unchecked"
    thoughts: Thoughts = field(default_factory=Thoughts)
    # Other mail may be waiting behind this one, so a turn that bots must think about is left for later.
    is_in_a_queue: bool = False
    # An outage or a leap of the clock that has only just ended, and is nobody's delay.
    excused: timedelta = timedelta()

    def has_expired(self, since: datetime, lifetime: timedelta) -> bool:
        return self.now - since > lifetime + self.excused

    def queue(self, **columns: object) -> None:
        """Put a mail in the outbox, and a detached copy in `queued`. A flush would cost far more."""
        self.queued.append(row_of(OutboxMail, columns | {"id": _QUEUE.add(self.session, columns)}))

    def fetch(self, query: Select[T], **values: object) -> Sequence[T]:
        """Rows that are chosen by their keys. Changed columns cannot alter which, so they are not flushed."""
        options = {"autoflush": bool(self.session.new or self.session.deleted)}
        return self.session.scalars(query, values, execution_options=options).unique().all()

    @contextmanager
    def attempt(self) -> Iterator[None]:
        """A savepoint: if the block raises, it has changed nothing and sent nothing."""
        already, locked = len(self.queued), set(self.locked)
        try:
            with self.session.begin_nested():
                yield
        except Exception:
            del self.queued[already:]
            for number in self.locked.keys() - locked:
                del self.locked[number]
            raise
