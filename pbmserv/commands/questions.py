"""Mails that ask for a YES before something is done. What waits is kept with the mail's token."""

from dataclasses import replace

import msgspec

from pbmserv.club.post import OutgoingMail
from pbmserv.club.tokens import TokenClaims
from pbmserv.commands.prepared import PreparedMail
from pbmserv.notices import Note, note
from pbmserv.prose.document import Verbatim

# A YES to a question is not for the mends that an earlier receipt offered.
_OFFER_OF_MENDS = ("on_yes", "yes_manner", "seen")


def about_wish(mail: OutgoingMail, wish: object) -> OutgoingMail:
    return _asking(mail, {"wish": msgspec.to_builtins(wish)})


def about_command(mail: OutgoingMail, waiting: PreparedMail) -> OutgoingMail:
    return _asking(mail, {"mail": msgspec.to_builtins(waiting)})


def _asking(mail: OutgoingMail, waiting: dict[str, object]) -> OutgoingMail:
    assert isinstance(mail.notice, Note)
    notice = note(
        mail.notice.subject,
        *mail.notice.blocks,
        "To go ahead, answer this mail within a week with this word:",
        Verbatim(["YES"]),
        "Until you do, nothing changes.",
    )
    details = mail.claims.details if mail.claims else {}
    kept = {name: value for name, value in details.items() if name not in _OFFER_OF_MENDS}
    return replace(mail, notice=notice, claims=TokenClaims("question", kept | waiting))
