"""Who sent a mail, and what the store knows of him before the mail's own transaction begins."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from pbmserv.club import maps, tokens
from pbmserv.club.accounts import members
from pbmserv.club.context import Context
from pbmserv.engine.notation.protocol import Notation
from pbmserv.games import MAIN_GAME, game_on
from pbmserv.store.tables import Account, Board, Purpose


@dataclass(frozen=True)
class SenderFacts:
    # The accounts that may be his, by userid.
    password_hashes: dict[str, str]
    # These are of the mail that he answers.
    purpose: Purpose | None = None
    game: str = MAIN_GAME
    map: str | None = None
    # The name of the map that it refused to add.
    refused_map: str = ""

    @property
    def notation(self) -> Notation[Any]:
        return game_on(self.game, self.map).notation


@dataclass(frozen=True)
class Sender:
    address: str
    token: str
    vouched: bool
    reading: Callable[[], AbstractContextManager[Context]]

    @cached_property
    def known(self) -> SenderFacts:
        """The sender's accounts and token, looked up on first use, which plain orders never make."""
        with self.reading() as context:
            token = tokens.look_up(context, self.token) if self.token else None
            accounts = [context.session.get_one(Account, token.account_id)] if token else []
            if not any(self.address in account.confirmed_addresses for account in accounts):
                accounts += members.at_address(context, self.address)
            board = context.session.get(Board, token.board_id) if token and token.board_id else None
            hashes = {account.name: account.password_hash for account in accounts}
            facts = SenderFacts(hashes)
            if token:
                facts = replace(facts, purpose=token.purpose, refused_map=token.details.get("map", ""))
            return (
                replace(facts, game=board.game, map=maps.key_of(context.session, board.options))
                if board
                else facts
            )

    def map_of_board(self, game: str, number: int) -> str | None:
        """For a mail that names its board in a command."""
        with self.reading() as context:
            board = context.session.get(Board, number)
            return maps.key_of(context.session, board.options) if board and board.game == game else None
