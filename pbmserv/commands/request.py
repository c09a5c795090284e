"""How a request is declared: something that a player asks for in an answer, by keyword or in plain words."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from pbmserv.club.boards.announcements import seat_mail
from pbmserv.club.boards.match import Match, find_match
from pbmserv.club.context import Context
from pbmserv.club.post import OutgoingMail
from pbmserv.club.tokens import TokenClaims
from pbmserv.commands import questions
from pbmserv.commands.prepared import PreparedMail
from pbmserv.notices import Kind, Notice, note
from pbmserv.prose.document import Block
from pbmserv.store.tables import Account, Seat, Token


@dataclass(frozen=True)
class Asker:
    """Whoever wrote a mail that may hold requests, and the mail of ours that he answers."""

    context: Context
    mail: PreparedMail
    account: Account
    token: Token | None
    # False for a new mail that nobody vouches for. Its requests wait for a YES from his own mailbox.
    is_proved: bool = True

    @cached_property
    def match(self) -> Match | None:
        """The board of the mail that he answers."""
        return find_match(self.context, self.token.board_id) if self.token and self.token.board_id else None

    @property
    def is_master(self) -> bool:
        return self.match is not None and (self.match.board.master is self.account or self.account.is_admin)

    @property
    def seat(self) -> Seat | None:
        """The seat that he holds there now."""
        seat = self.match.seat_of(self.account) if self.match else None
        return seat if seat and not seat.vacancy else None

    @property
    def answers_open_turn(self) -> bool:
        return bool(
            self.match and self.token and self.token.details.get("opening") == self.match.board.opening
        )

    def answer_with(self, notice: Notice, kind: Kind = "info") -> OutgoingMail:
        """A mail to him. An answer to it gives orders, as an answer to the earlier one would have."""
        match, seat, token = self.match, self.seat, self.token
        if not (match and seat and token):
            return OutgoingMail(notice, kind, self.account, match.board if match else None)
        if token.purpose == "orders" and self.answers_open_turn and token.details["tenure"] == seat.tenure:
            return OutgoingMail(notice, kind, self.account, match.board, TokenClaims("orders", token.details))
        return seat_mail(match, seat, notice, kind)


@dataclass(frozen=True)
class Wish:
    """A request as it stands in a mail. A question keeps it until the YES, so this is a stored format."""

    keyword: str
    text: str
    # The named groups of the phrase that matched.
    values: dict[str, str] = field(default_factory=dict)
    is_question: bool = False

    def __getitem__(self, name: str) -> str:
        return self.values.get(name, "")

    @property
    def is_bare_answer(self) -> bool:
        """Whether it is a mere yes or no, which asks for something only where a draw is on offer."""
        return self.keyword == "DRAW" and bool(self["yes"] or self["no"])

    @property
    def is_keyword(self) -> bool:
        """Whether it begins with the keyword in capitals, as no ordinary sentence does."""
        return self.text.startswith(self.keyword)


@dataclass(frozen=True)
class RequestCall:
    """One request being carried out."""

    asker: Asker
    wish: Wish
    # He has been asked about it, and has said YES.
    is_confirmed: bool = False

    def question(self, subject: str, *parts: str | Block) -> OutgoingMail:
        """Ask first. A YES runs the handler again, with `is_confirmed`."""
        return questions.about_wish(self.asker.answer_with(note(subject, *parts)), self.wish)


# It returns a sentence, which may go into a receipt, or else a mail of its own. It refuses by PlayError.
RequestHandler = Callable[[RequestCall], str | OutgoingMail]


@dataclass(frozen=True)
class Request:
    """`syntax` begins with its keyword. Each of `phrases` is a pattern for a whole sentence or clause.

    A phrase is tried in any letter case, without greetings, "please", emoji and end marks, and with
    "I am" spelt "I'm". It matches no question but one like "can we ...?", which is then asked about.
    One that takes any words has them in a group named `guess`. It is tried last, and they may be orders too.
    """

    syntax: str
    does: str
    phrases: Sequence[str]
    run: RequestHandler
    # Whether the words are this request, from this asker. If not, they are read as anything else would be.
    applies: Callable[[Asker, Wish], bool]
    # It changes nothing that matters, or its handler asks, so a mere question such as "rematch?" runs it.
    takes_questions: bool = False
    # Where the mail has orders too, they go first.
    follows_orders: bool = False
    # All of a mail's wishes of this kind are one, with a line of text for each.
    is_gathered: bool = False
    # A pattern for the start of a line from which on all of the mail is the request's text.
    opens_text: str = ""

    @property
    def keyword(self) -> str:
        return self.syntax.split()[0]


REQUESTS: dict[str, Request] = {}


def request(
    syntax: str,
    does: str,
    *phrases: str,
    applies: Callable[[Asker, Wish], bool] = lambda asker, wish: True,
    takes_questions: bool = False,
    follows_orders: bool = False,
    is_gathered: bool = False,
    opens_text: str = "",
) -> Callable[[RequestHandler], RequestHandler]:
    def declare(run: RequestHandler) -> RequestHandler:
        declared = Request(
            syntax, does, phrases, run, applies, takes_questions, follows_orders, is_gathered, opens_text
        )
        REQUESTS[declared.keyword] = declared
        return run

    return declare
