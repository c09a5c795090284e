"""A mail whose passwords have been checked and taken out. Only this is carried out, echoed or stored."""

from datetime import datetime

from msgspec import Struct

from pbmserv.club.accounts.passwords import PasswordCheck
from pbmserv.engine.game import AnyGame
from pbmserv.engine.maps.players import PlayerMap
from pbmserv.games import GAMES, MAIN_GAME
from pbmserv.mail.incoming.incoming_mail import NamedAddress
from pbmserv.prose.lines import BodyLine, typed


class Invocation(Struct, frozen=True):
    """A line that fits a command: its keywords, and its other words by slot. A REST... slot holds several."""

    head: tuple[str, ...]
    words: dict[str, str]

    @property
    def verb(self) -> str:
        return self.head[-1]

    @property
    def game(self) -> AnyGame:
        return GAMES[self.head[0] if self.head[0] in GAMES else MAIN_GAME]


class PreparedCommand(Struct, frozen=True, omit_defaults=True):
    """One command with its passwords blanked or, with no `invocation`, why a line is none."""

    invocation: Invocation | None = None
    check: PasswordCheck = PasswordCheck()
    error: str = ""


class AttachedMap(Struct, frozen=True, omit_defaults=True):
    """The map that came with a `map add` or, with no `source`, its problems."""

    source: PlayerMap | None = None
    problems: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()


class PreparedMail(Struct, frozen=True, omit_defaults=True, kw_only=True, tag_field="format", tag=2):
    """A mail that is ready to be carried out. Held mail is stored so; see `pbmserv.inbox.stored`."""

    sender: str
    sender_name: str = ""
    # Those in To and then in Cc, but for the server and the sender.
    others: tuple[NamedAddress, ...] = ()
    message_id: str = ""
    # The Message-IDs of In-Reply-To, and then of References from the latest back.
    references: tuple[str, ...] = ()
    # Its subject begins with `Re:`, which is all that some mail programs keep of a thread.
    is_reply: bool = False
    # Of its Date, in minutes.
    utc_offset: int | None = None
    # Its Date, or its arrival if that is earlier.
    written_at: datetime
    # False where the site checks senders, and this one did not pass.
    vouched: bool = True
    # The provider has proved the sender, or he typed it at the operator's terminal.
    is_proved: bool = False
    token: str = ""
    commands: tuple[PreparedCommand, ...] = ()
    is_multiple: bool = False
    # Greetings and the like among the lines of a `multiple`.
    lines_passed_over: int = 0
    # Kept only of a new mail that has no command.
    subject: str = ""
    lines: tuple[BodyLine, ...] = ()
    unread_attachments: tuple[str, ...] = ()
    attached_map: AttachedMap | None = None
    new_password: PasswordCheck | None = None
    # Its subject is that of the List-Unsubscribe link.
    unsubscribes: bool = False
    # It has waited for a YES from its sender's own mailbox, and has had it.
    is_confirmed: bool = False
    # It is read again after a restore, so only its orders count, and they run no turn.
    is_replayed: bool = False

    @property
    def typed_lines(self) -> list[str]:
        return typed(self.lines)

    @property
    def body(self) -> str:
        return "\n".join(self.typed_lines)
