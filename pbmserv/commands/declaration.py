"""How a command is declared. Its syntax line drives the parser, the help and the docs alike."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import takewhile
from typing import Generic, Literal, TypeVar

from pbmserv.club.post import OutgoingMail
from pbmserv.commands.call import Call

ActorT = TypeVar("ActorT")
OutcomeT = TypeVar("OutcomeT")
Handler = Callable[[Call], OutgoingMail]
Topic = Literal["accounts", "boards", "seasons", "playing", "looking", "talking", "maps", "master", "admin"]
_LOGIN = re.compile(" USER (?:PASS|OLD)")


@dataclass(frozen=True)
class Slot:
    name: str
    optional: bool
    takes_rest: bool


@dataclass(frozen=True)
class Command:
    """A mail command. Its `syntax` has lower-case words and GAME, and then SLOT, [OPTIONAL] and REST..."""

    syntax: str
    does: str
    topic: Topic
    run: Handler
    # The slot that chooses a password, rather than proves one.
    new_password: str | None = None
    reads_body: bool = False
    allows_unconfirmed: bool = False
    # Without a password it waits for a YES, however sure its sender is.
    asks_first: bool = False

    @cached_property
    def without_login(self) -> "Command":
        """The command as a person types it, whom the server knows by his address."""
        return replace(self, syntax=_LOGIN.sub("", self.syntax)) if self.password else self

    @property
    def usage(self) -> str:
        """Its syntax as players are shown it. They would take PASS for the order."""
        return self.without_login.syntax.replace("[USER] [PASS]", "[USERID] [PASSWORD]")

    @cached_property
    def head(self) -> tuple[str, ...]:
        return tuple(takewhile(lambda word: word == "GAME" or word[0].islower(), self.syntax.split()))

    @property
    def keywords(self) -> set[str]:
        return {keyword for word in self.head if word != "GAME" for keyword in word.split("|")}

    @cached_property
    def slots(self) -> tuple[Slot, ...]:
        """The places for the command's arguments. What the syntax shows after a REST... is only for help."""
        slots = []
        for word in self.syntax.split()[len(self.head) :]:
            name = re.findall(r"[A-Za-z0-9]+", word)[0].upper()
            slots.append(Slot(name, optional=word.startswith("["), takes_rest="..." in word))
            if "..." in word:
                break
        return tuple(slots)

    @cached_property
    def password(self) -> str | None:
        """The slot that must hold the account's password."""
        names = {slot.name for slot in self.slots} - {self.new_password}
        return next((name for name in ("PASS", "OLD") if name in names), None)

    @property
    def secret_slots(self) -> set[str]:
        return {name for name in (self.password, self.new_password) if name}


@dataclass(frozen=True)
class Choice(Generic[ActorT, OutcomeT]):
    """A preference, or a master's action. `run` gets the words after its name, and may raise ValueError."""

    syntax: str
    does: str
    run: Callable[[ActorT, str], OutcomeT]


DECLARED: list[Command] = []


def command(
    syntax: str,
    does: str,
    topic: Topic,
    new_password: str | None = None,
    reads_body: bool = False,
    allows_unconfirmed: bool = False,
    asks_first: bool = False,
) -> Callable[[Handler], Handler]:
    def declare(run: Handler) -> Handler:
        DECLARED.append(
            Command(syntax, does, topic, run, new_password, reads_body, allows_unconfirmed, asks_first)
        )
        return run

    return declare
