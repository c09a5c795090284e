"""Who may act as a board's master, what an action costs the game's rating, and how it is announced."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import Enum, auto

from pbmserv.club.boards import insiders
from pbmserv.club.boards.announcements import notify, put_on_record
from pbmserv.club.boards.match import Match
from pbmserv.club.context import PlayError
from pbmserv.engine.view import PlayerId
from pbmserv.notices import note
from pbmserv.prose.document import Verbatim
from pbmserv.store.tables import Account, Seat


class Unrates(Enum):
    NEVER = auto()
    IF_SEATED = auto()
    ALWAYS = auto()


@dataclass(frozen=True)
class Announcement:
    """The wording of a master's action: `news` for the table, and `answer` for himself."""

    news: str
    answer: str
    quote: Verbatim | None = None


def require_master(match: Match, account: Account) -> None:
    if match.board.master is not account and not account.is_admin:
        raise PlayError(f"You are not the master of board {match.board.id}.")


class Master:
    def __init__(self, match: Match, account: Account) -> None:
        require_master(match, account)
        self.match, self.account = match, account
        role = "The master" if match.board.master is account else "A site admin"
        self._title = role if match.hides_names else f"{role}, {account.name},"

    @property
    def has_seat(self) -> bool:
        """Whether he plays here, or once did: giving his seat away does not make him impartial."""
        return insiders.has_played(self.match, self.account)

    @property
    def rated_seats(self) -> list[Seat]:
        """His seats at which he still has a rating to lose."""
        seats = insiders.seats_of(self.match, self.account)
        return [seat for seat in seats if self.match.board.rated or seat.rated_if_lost]

    @property
    def running_match(self) -> Match:
        self.match.require_running()
        return self.match

    @property
    def match_with_people(self) -> Match:
        """The running board, if anyone sits at it: an imported one may have nobody yet."""
        match = self.running_match
        if not match.people_among(match.progress.alive):
            raise PlayError('No person sits at this board yet. Seat one with "replace" first.')
        return match

    @property
    def unless_seated(self) -> Account | None:
        """Whom to skip in an announcement: a master with no seat has only his own answer to read."""
        return None if self.has_seat else self.account

    def describe(self, did: str, unrates: Unrates, quote: Verbatim | None = None) -> Announcement:
        """Word an action, and unrate the game if it calls for that. `did` follows the master's name."""
        board, sentence = self.match.board, f"{did}."
        if board.rated and (unrates is Unrates.ALWAYS or (unrates is Unrates.IF_SEATED and self.has_seat)):
            board.rated = False
            for seat in insiders.seats_of(self.match, self.account):
                seat.rated_if_lost = True
            sentence += " The game is now unrated."
        return Announcement(f"{self._title} {sentence}", f"You {sentence}", quote)

    def record(self, did: str, unrates: Unrates, quote: Verbatim | None = None) -> Announcement:
        action = self.describe(did, unrates, quote)
        put_on_record(self.match, "\n".join([action.news, *(quote.lines if quote else ())]))
        return action

    def announce(
        self, subject: str, action: Announcement, details: Mapping[PlayerId, str] | None = None
    ) -> str:
        """Tell the table, with `details` for the seats that it names.

        Call it last, so that an answer counts for the turn that is then open.
        """
        notice = note(subject, action.news, action.quote) if action.quote else note(subject, action.news)
        notify(
            self.match, notice, self.unless_seated, with_deadline=True, advice=details, holds_deadline=True
        )
        return action.answer
