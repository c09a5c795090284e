"""What a queued mail will say, frozen when its cause is committed. The JSON is a stored format."""

from datetime import datetime
from typing import Literal

from msgspec import Raw, Struct

from pbmserv.engine.maps.players import PlayerMap
from pbmserv.engine.rules import Effect
from pbmserv.engine.script import Refused
from pbmserv.engine.view import PlayerId, Standing
from pbmserv.prose.document import Block, Paragraph

Kind = Literal["report", "receipt", "error", "reminder", "notice", "press", "info", "invitation"]
BoardStatus = Literal["open", "active", "paused", "over"]
# older: orders that were written later already stand.  planned: all that was taken is for later turns.
ReceiptEffect = Effect | Literal["older", "planned", "undone"]


class BoardFacts(Struct, frozen=True, omit_defaults=True, kw_only=True):
    """What anyone who may see a board may know of it, beside the game's own view."""

    number: int
    game: str
    # Its key, unless it is the game's usual one.
    map: str | None = None
    status: BoardStatus
    names: dict[PlayerId, str]
    # The people, not the bots, who are not yet ready.
    waiting: tuple[PlayerId, ...] = ()
    bots: tuple[PlayerId, ...] = ()
    vacant: tuple[PlayerId, ...] = ()
    want_draw: tuple[PlayerId, ...] = ()
    deadline: datetime | None = None
    master: str | None = None
    rated: bool = False
    # "ladder" or "season", where leaving is never free.
    arranged_by: str | None = None
    private: bool = False
    press: str = "open"
    terms: tuple[str, ...] = ()
    seed_hash: str = ""
    # These three are set once the game is over.
    seed: str | None = None
    winners: tuple[PlayerId, ...] = ()
    ending: str = ""


class Note(Struct, frozen=True, tag="Note", omit_defaults=True):
    subject: str
    blocks: tuple[Block, ...]
    # File name to JSON text.
    attachments: dict[str, str] = {}


class Manual(Struct, frozen=True, tag="Manual"):
    """A page of docs/."""

    page: str
    after: tuple[Block, ...] = ()


class Report(Struct, frozen=True, tag="Report", omit_defaults=True):
    board: BoardFacts
    view: Raw
    preface: tuple[Block, ...] = ()
    # Stands after the turn's number in the subject, in place of what the reader must do.
    headline: str = ""
    # Not the present position: an earlier turn, or a prediction.
    hypothetical: bool = False
    history: tuple[tuple[int, tuple[Standing, ...]], ...] = ()
    # The reader's views of the turns that others have played since his own, but for the last of them.
    earlier_views: tuple[Raw, ...] = ()
    # His orders for later turns; and, if a plan has just become his orders, its refused lines.
    plans: dict[int, tuple[str, ...]] = {}
    plan_refused: tuple[Refused, ...] | None = None
    knows_orders: bool = False
    own_turns_only: bool = False


class Receipt(Struct, frozen=True, tag="Receipt", omit_defaults=True):
    """The answer to orders. `board` is as it stands afterwards, and `view` as before any turn ran."""

    board: BoardFacts
    view: Raw
    effect: ReceiptEffect
    refused: tuple[Refused, ...] = ()
    ignored: tuple[str, ...] = ()
    # Lines that look like orders, but stood in a quote or signature.
    set_aside: tuple[str, ...] = ()
    remarks: tuple[str, ...] = ()
    answer_mends: bool = False
    turn_ran: bool = False
    # By turn: the refused lines of plans, the orders that this mail withdrew, and those that wait.
    refused_ahead: dict[int, tuple[Refused, ...]] = {}
    withdrawn: dict[int, tuple[str, ...]] = {}
    plans: dict[int, tuple[str, ...]] = {}


class Preview(Struct, frozen=True, tag="Preview"):
    board: BoardFacts
    view: Raw
    refused: tuple[Refused, ...] = ()


class SignIn(Struct, frozen=True, tag="SignIn"):
    """A link that signs a player in to the web page. Its token is made only as the mail leaves."""

    account_id: int
    name: str


class MapSheet(Struct, frozen=True, tag="MapSheet"):
    """A map drawn, with its codes. A player's is held whole, since it may be removed meanwhile."""

    name: str
    source: PlayerMap | None
    preface: tuple[Block, ...] = ()


class Bundle(Struct, frozen=True, tag="Bundle"):
    """The answers to several commands of one mail."""

    parts: tuple["Notice", ...]


Notice = Note | Manual | Report | Receipt | Preview | SignIn | MapSheet | Bundle


class LateNews(Struct, frozen=True):
    """How a board stands, if that has changed while its mail waited to leave."""

    status: BoardStatus
    turn: int
    deadline: datetime | None


class OutboxPayload(Struct, frozen=True, omit_defaults=True, kw_only=True):
    """A notice, and all else that its mail needs."""

    notice: Notice
    zone: str = "UTC"
    text_only: bool = False
    wants_json: bool = False
    token: str = ""
    in_reply_to: str = ""
    thread: str = ""
    game: str = ""
    turn: int | None = None
    for_watcher: bool = False
    postscript: str = ""
    # Seconds, by which its Date follows that of mail which was queued with it.
    dated_later_by: int = 0
    late: LateNews | None = None


def maps_in(notice: Notice) -> list[str]:
    """The keys of the maps that a notice's boards have chosen."""
    if isinstance(notice, Bundle):
        return [key for part in notice.parts for key in maps_in(part)]
    key = notice.board.map if isinstance(notice, Report | Receipt | Preview) else None
    return [key] if key else []


def note(subject: str, *parts: str | Block) -> Note:
    return Note(subject, tuple(Paragraph(part) if isinstance(part, str) else part for part in parts))
