"""A way for mail to leave, and the ways in which it can fail."""

from typing import Protocol

from pbmserv.errors import PbmservError


class RelayDownError(PbmservError):
    """Nothing can leave for now, and no recipient is to blame."""


class MailRejectedError(RelayDownError):
    """This mail was refused, and its recipient is not to blame. Others may still leave."""


class AnswerLostError(RelayDownError):
    """The relay fell silent over this mail, and may have sent it all the same. Others may still leave."""


class RecipientDeferredError(PbmservError):
    """This mail should be tried again later. Others may still leave."""


class RecipientRefusedError(PbmservError):
    """The recipient's address or mailbox will never take this mail. Others may still leave."""


class PendingMail(Protocol):
    """A mail that has been handed over in full, and is not yet answered."""

    def is_taken(self, seconds: float) -> bool:
        """Wait so long for the answer. False if there is none yet; raises as `Transport.send` does."""

    def close(self) -> None:
        """Stop waiting."""


class Transport(Protocol):
    def send(self, sender: str, recipient: str, raw: bytes) -> PendingMail | None:
        """Return None once the mail is handed over, or raise one of the errors above."""

    def settle(self) -> None:
        """Make all that was handed over safe from a crash, before it counts as sent. Any thread may ask."""

    def close(self) -> None:
        """End a batch. A later `send` starts another."""
