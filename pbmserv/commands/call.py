"""One command being carried out: its words, who gave it, and its board."""

import re
from dataclasses import dataclass
from functools import cached_property

from pbmserv.club.accounts import members
from pbmserv.club.accounts.passwords import PasswordCheck
from pbmserv.club.boards.announcements import seat_mail
from pbmserv.club.boards.match import Match, find_match
from pbmserv.club.context import Context, PlayError
from pbmserv.club.post import OutgoingMail
from pbmserv.commands.prepared import Invocation, PreparedMail
from pbmserv.engine.game import AnyGame
from pbmserv.notices import Kind, Notice, note
from pbmserv.prose.document import Block
from pbmserv.store.tables import Account, Seat

BOARD_WORD = re.compile(r"#?([0-9]{1,12})(?:#([0-9]{1,6}))?[.,]?")


@dataclass
class Call:
    context: Context
    mail: PreparedMail
    invocation: Invocation
    check: PasswordCheck
    signed_in: Account | None

    def __getitem__(self, slot: str) -> str:
        return self.invocation.words.get(slot, "")

    @property
    def game(self) -> AnyGame:
        return self.invocation.game

    @property
    def account(self) -> Account:
        assert self.signed_in is not None, "only a command with a password has an account"
        return self.signed_in

    @cached_property
    def senders(self) -> list[Account]:
        """The accounts that may have sent this. With no password that is safe: the answer goes to them."""
        return [self.signed_in] if self.signed_in else members.at_address(self.context, self.mail.sender)

    @cached_property
    def match(self) -> Match:
        found = BOARD_WORD.fullmatch(self["BOARD"])
        match = find_match(self.context, int(found[1])) if found else None
        if match is None or (match.game.name != self.game.name and not self.may_see(match)):
            raise self._no_such_board()
        if match.game.name != self.game.name:
            raise PlayError(
                f'Board {match.board.id} plays {match.game.name}: begin with "{match.game.name}".'
            )
        return match

    @property
    def visible_match(self) -> Match:
        if not self.may_see(self.match):
            raise self._no_such_board()
        return self.match

    def may_see(self, match: Match) -> bool:
        return not match.board.private or any(map(match.admits, self.senders))

    @property
    def turn(self) -> int | None:
        found = BOARD_WORD.fullmatch(self["BOARD"])
        return int(found[2]) if found and found[2] else None

    @property
    def seat(self) -> Seat:
        return self.match.seat_held_by(self.account)

    def answer(self, subject: str, *parts: str | Block) -> OutgoingMail:
        return self.answer_with(note(subject, *parts))

    def answer_with(self, notice: Notice, kind: Kind = "info", match: Match | None = None) -> OutgoingMail:
        """The answer, in the sender's zone and format; with a seat's token if he holds one at the board."""
        if match is None and self["BOARD"]:
            match = self.match
        seats = [seat for seat in match.people if seat.account in self.senders] if match else []
        if match and len(seats) == 1:
            return seat_mail(match, seats[0], notice, kind)
        recipient = next((sender for sender in self.senders if sender.status == "active"), None)
        return OutgoingMail(notice, kind, recipient, match.board if match else None)

    def _no_such_board(self) -> PlayError:
        return PlayError(
            f'There is no such board, or it is private. "{self.game.name} games" lists the boards.'
        )
