"""Tells a person whose provider marks all his mail as bulk from a robot that answers with a token."""

import re

from pbmserv.engine.notation.reading import read_orders
from pbmserv.engine.notation.table_talk import NEW_PASSWORD, consents
from pbmserv.inbox.redaction import is_unsubscribe_link
from pbmserv.inbox.sender import Sender
from pbmserv.inbox.wishes import find_wishes
from pbmserv.mail.incoming.incoming_mail import IncomingMail
from pbmserv.patterns import lazy_pattern
from pbmserv.prose.lines import BodyLine, typed
from pbmserv.prose.yes_or_no import sounds_automatic, yes_or_no

_MAY_BE_A_ROBOTS = ("AWAY", "ZONE", "NAME", "DRAW")
_LINES_READ = 40
_LONGEST_LINE = 200
_MOST_WORDS_WITHOUT_A_QUOTE = 40
# "I'll be out of Peru by Friday" and "your ticket to win" are a player's words.
_TELLS_OF_ABSENCE = lazy_pattern(
    r"(?:\b(?:I(?: am|['’]m|['’]ll be| will be)|we(?: are|['’]re)|currently)) "
    r"(?:away|out|travell?ing|unavailable|absent|on (?:vacation|holiday|leave))"
    r"(?: (?:until|till|through|today|this week|from (?:[0-9]|my desk|the office|\w+day|\w+ [0-9])"
    r"|and will)|\.|$)"
    r"|\bticket\b[^.]{0,20}[0-9]|\b(?:automatisch|automatique|abwesen|urlaub|congé|ausente|vacaciones|assente"
    r"|afwezig|je suis absent)",
    re.IGNORECASE,
)


def is_a_persons_answer(mail: IncomingMail, sender: Sender) -> bool:
    """Whether a mail has a valid token, and holds what that token is for. An away note does not."""
    if not sender.token or (purpose := sender.known.purpose) is None:
        return False
    own = (text for body in (mail.lines, mail.twin) for text in list(filter(None, typed(body)))[:_LINES_READ])
    lines = [BodyLine(text[:_LONGEST_LINE]) for text in own]
    if purpose == "reset":
        return any(map(NEW_PASSWORD.match, typed(lines)))
    if purpose in ("confirm", "adopt"):
        return consents(typed(lines))
    if is_unsubscribe_link(mail.subject):
        return True
    if purpose in ("press", "message"):
        return _is_talk(mail)
    if purpose in ("question", "invitation") and yes_or_no(typed(lines)) != "unclear" and _is_talk(mail):
        return True
    # Days away in plain words, and a bare OK, are just what a robot tells.
    if find_wishes(lines, lambda wish: wish.is_keyword or wish.keyword not in _MAY_BE_A_ROBOTS).found:
        return True
    return bool(mail.refusal) or read_orders(lines, sender.known.notation, {}).holds_play


def _is_talk(mail: IncomingMail) -> bool:
    """Whether free words are a person's. An away note has its stock words, and seldom a quote."""
    words = mail.typed_text
    if sounds_automatic(words.split("\n")):
        return False
    has_quote = not all(line.is_new for line in mail.lines)
    is_brief = len(words.split()) <= _MOST_WORDS_WITHOUT_A_QUOTE
    return bool(words) and not _TELLS_OF_ABSENCE.search(words) and (has_quote or is_brief)
