"""The words that only a game can supply for its mails."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol, TypeVar

from pbmserv.engine.view import Names, View
from pbmserv.prose.document import Block

ViewT_contra = TypeVar("ViewT_contra", bound=View, contravariant=True)


@dataclass(frozen=True)
class Vocabulary:
    """How a game would have the server word the parts of its mails that all games share."""

    place: str = "territory"
    places: str = "territories"
    neutrals: str = "neutrals"
    tells_income: bool = True
    # Follows "1 line" or "2 lines".
    refused: tuple[str, str] = ("was refused", "were refused")
    refusals_heading: str = "Refused"
    ignored_heading: str = "Ignored, as they are no orders"
    # Leads the count of refused lines, when a mail had no effect.
    none_accepted: str = "No order was accepted:"
    nothing_ran: str = "Nothing was run."
    # `{}` stands for the turn's number.
    turn_ran: str = "Turn {} has now run. From here on answer the newest report, not this mail."
    seed_hash_lead: str = "Every shuffle and die comes from a seed with this SHA-256:"


class Narrator(Protocol[ViewT_contra]):
    """Words a game's own parts of a mail. The server adds the deadline, board, standings and refusals."""

    @property
    def vocabulary(self) -> Vocabulary: ...

    def task(self, view: ViewT_contra) -> str:
        """What an acting seat must do, to stand before ` by Monday 18:00`: `Place 5 armies`."""

    def instructions(self, view: ViewT_contra, names: Names, brief: bool = False) -> Sequence[Block]:
        """How a living seat orders now, with examples that are legal for him. `brief` once he knows how."""

    def story(self, view: ViewT_contra, names: Names) -> Sequence[Block]:
        """The last turn, under headings: what happened to the reader, then every battle. Also public."""

    def belongings(self, view: ViewT_contra, names: Names) -> Sequence[Block]:
        """A seat's cards, navies and standing orders, under headings."""

    def dealt(self, view: ViewT_contra) -> Sequence[Block]:
        """What chance has given a seat for the open turn alone, such as a die. The web page opens with it."""

    def receipt(self, view: ViewT_contra, names: Names, advises: bool = True) -> Sequence[Block]:
        """The orders that now stand, or every roll of his last script. It `advises` on his next mail."""

    def preview(self, view: ViewT_contra, names: Names) -> Sequence[Block]:
        """What previewed orders would do."""
