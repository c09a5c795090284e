"""The lines of a mail that are worth reading. The server and `pbmserv parse` both take them from here."""

import re
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from pbmserv.engine.notation.protocol import Notation
from pbmserv.games import GAMES, MAIN_GAME, game_on
from pbmserv.inbox.limits import within_limits
from pbmserv.inbox.marked_quotes import without_marked_quotes
from pbmserv.inbox.sender import Sender
from pbmserv.inbox.twins import with_one_twin
from pbmserv.mail.incoming.incoming_mail import IncomingMail

_OPENING = 200


def readable(mail: IncomingMail, notation: Callable[[], Notation[Any]]) -> IncomingMail:
    """The mail within the limits and with one body, or its refusal. `notation` is asked if there are two."""
    mail = within_limits(mail)
    if mail.twin:
        mail = with_one_twin(mail, notation())
    lines = tuple(without_marked_quotes(mail.lines))
    return mail if lines == mail.lines else replace(mail, lines=lines)


def notation_for(mail: IncomingMail, sender: Sender) -> Notation[Any]:
    """That of the board that a mail answers, or of a command in its subject or at the top of its body."""
    if sender.token:
        return sender.known.notation
    opening = f"{mail.subject[:_OPENING]} {mail.typed_text[:_OPENING]}".lower()
    game = next((word for word in opening.split() if word in GAMES), MAIN_GAME)
    board = re.search(rf"\b{game}\s+\w+\s+#?([0-9]{{1,9}})\b", opening)
    return game_on(game, sender.map_of_board(game, int(board[1])) if board else None).notation
