"""Hands mail to an SMTP relay, and says whose trouble a refusal is."""

import math
import re
import selectors
import smtplib
import time
from base64 import b64encode
from contextlib import suppress
from pathlib import Path

from pbmserv.errors import PbmservError
from pbmserv.mail.addresses import wire_address
from pbmserv.mail.refusals import mend_for, names_recipient
from pbmserv.mail.transport import oauth
from pbmserv.mail.transport.connection import (
    AccountError,
    LoginRefusedError,
    explain,
    no_starttls,
    quoted,
    server_of,
    tls_context,
)
from pbmserv.mail.transport.protocol import (
    AnswerLostError,
    MailRejectedError,
    RecipientDeferredError,
    RecipientRefusedError,
    RelayDownError,
)
from pbmserv.settings import RelaySettings

Reply = tuple[int, bytes]

# RFC 5321, 4.5.3.2.6: a relay may take this long over a whole mail, and has most likely kept it.
FINAL_ANSWER_SECONDS = 600.0
_CLOSING = 421
_TOO_BIG = 552
_CHALLENGE = 334
_GO_AHEAD = 354
_LEADING_DOT = re.compile(rb"^\.", re.MULTILINE)
_FAILURES = (OSError, UnicodeError, AccountError, LoginRefusedError)


class Relay:
    """Sends mail through the relay, on one connection that lasts until `close`. For one thread.

    A mail that the relay has not answered after `patience` seconds keeps that connection for itself.
    """

    def __init__(self, settings: RelaySettings, token_file: Path, patience: float = math.inf) -> None:
        self._settings = settings
        self._token_file = token_file
        self._patience = patience
        self._smtp: smtplib.SMTP | None = None

    def send(self, sender: str, recipient: str, raw: bytes) -> "SlowMail | None":
        sender, recipient = wire_address(sender), wire_address(recipient)
        try:
            smtp, reply = self._begin(sender, len(raw), not (sender + recipient).isascii())
        except _FAILURES as error:
            raise self._down(explain(self._settings, error)) from error
        if reply[0] == _TOO_BIG:
            raise self._refusal(recipient, reply)
        if not _is_positive(reply):
            answer = _words(self._settings, reply)
            mend = mend_for(answer) or "if this lasts, check that relay.user may send as `address`"
            raise self._down(f"it refused mail from {sender} ({answer}); {mend}")
        self._write(smtp, recipient, raw)
        mail, self._smtp = SlowMail(self._settings, smtp, recipient), None
        if not mail.is_taken(self._patience):
            return mail
        self._smtp = smtp
        return None

    def check(self) -> None:
        """Connect and log in, sending nothing."""
        self.close()
        try:
            self._connect()
        except _FAILURES as error:
            raise self._down(explain(self._settings, error)) from error
        self.close()

    def settle(self) -> None:
        """A relay has made a mail safe before it says 250."""

    def close(self) -> None:
        if self._smtp is not None:
            with suppress(OSError):
                self._smtp.quit()
        self._drop()

    def _write(self, smtp: smtplib.SMTP, recipient: str, raw: bytes) -> None:
        """Write a mail up to its final dot. `SMTP.data` would wait for the answer as for any other."""
        try:
            reply = smtp.docmd(f"RCPT TO:<{recipient}>")
            if _is_positive(reply):
                reply = smtp.docmd("DATA")
            if reply[0] == _GO_AHEAD:
                smtp.send(_LEADING_DOT.sub(b"..", raw).removesuffix(b"\r\n") + b"\r\n.\r\n")
                return
        except _FAILURES as error:
            self._drop()
            raise _lost(self._settings, recipient, explain(self._settings, error)) from error
        raise self._refusal(recipient, reply)

    def _begin(self, sender: str, size: int, international: bool) -> tuple[smtplib.SMTP, Reply]:
        """Says MAIL FROM, on a new connection if need be. Only at this step is a second try safe."""
        if self._smtp is not None:
            with suppress(OSError):
                reply = self._mail_from(self._smtp, sender, size, international)
                # Relays also limit the mails on one connection, each with a 4xx of its own.
                if not 400 <= reply[0] < 500:
                    return self._smtp, reply
            self._drop()
        smtp = self._connect()
        return smtp, self._mail_from(smtp, sender, size, international)

    def _mail_from(self, smtp: smtplib.SMTP, sender: str, size: int, international: bool) -> Reply:
        options = f" SIZE={size}" if smtp.has_extn("size") else ""
        if international:
            if not smtp.has_extn("smtputf8"):
                cause = "it takes no address with a non-ASCII name (no SMTPUTF8)"
                if not sender.isascii():
                    raise AccountError(f"{cause}; change `address`")
                raise RecipientRefusedError(f"relay {server_of(self._settings)}: {cause}")
            smtp.command_encoding = "utf-8"
            options += " SMTPUTF8 BODY=8BITMIME"
        return smtp.docmd(f"MAIL FROM:<{sender}>{options}")

    def _refusal(self, recipient: str, reply: Reply) -> PbmservError:
        self._reset()
        return _blame(self._settings, recipient, reply)

    def _reset(self) -> None:
        with suppress(OSError):
            if self._smtp is not None and _is_positive(self._smtp.rset()):
                return
        self._drop()

    def _down(self, cause: str) -> RelayDownError:
        self._drop()
        return RelayDownError(f"relay {server_of(self._settings)}: {cause}")

    def _drop(self) -> None:
        if self._smtp is not None:
            self._smtp.close()
            self._smtp = None

    def _connect(self) -> smtplib.SMTP:
        return oauth.log_in(self._settings, self._token_file, self._open)

    def _open(self, secret: str) -> smtplib.SMTP:
        self._drop()
        settings = self._settings
        host, port = settings.host, settings.effective_port
        # Given no name to greet with, smtplib asks DNS for one, which can take many seconds.
        if settings.effective_security == "tls":
            context = tls_context(settings)
            self._smtp = smtplib.SMTP_SSL(host, port, "", timeout=settings.timeout, context=context)
        else:
            self._smtp = smtplib.SMTP(host, port, "", timeout=settings.timeout)
        smtp = self._smtp
        smtp.local_hostname = _address_literal(smtp)
        smtp.ehlo_or_helo_if_needed()
        if settings.effective_security == "starttls":
            if not smtp.has_extn("starttls"):
                raise no_starttls(settings)
            smtp.starttls(context=tls_context(settings))
            smtp.ehlo_or_helo_if_needed()
        if settings.user:
            self._authenticate(smtp, secret)
        return smtp

    def _authenticate(self, smtp: smtplib.SMTP, secret: str) -> None:
        """Logs in. `SMTP.login` cannot send a non-ASCII password, and tries a wrong one several times."""
        user = self._settings.user
        offered = smtp.esmtp_features.get("auth", "").upper().split()
        if self._settings.oauth_refresh_token:
            # A refusal comes as a challenge, which wants an empty line.
            mechanism, steps = "XOAUTH2", [f"user={user}\1auth=Bearer {secret}\1\1", ""]
        elif "PLAIN" in offered:
            mechanism, steps = "PLAIN", [f"\0{user}\0{secret}"]
        else:
            mechanism, steps = "LOGIN", [user, secret]
        if mechanism not in offered:
            raise AccountError(
                f"it offers no login that fits the settings (it offers: {' '.join(offered) or 'none'}); "
                "check relay.security and the OAuth keys, or remove relay.user"
            )
        lines = [b64encode(step.encode()).decode() for step in steps]
        # Microsoft's tokens are too long to go on the AUTH line itself.
        reply = smtp.docmd("AUTH", mechanism)
        for line in lines:
            if reply[0] == _CHALLENGE:
                reply = smtp.docmd(line)
        if not _is_positive(reply):
            raise LoginRefusedError(f"{reply[0]} {quoted(self._settings, reply[1], *lines, secret)}")


class SlowMail:
    """A mail that the relay has in full, and the connection on which its answer will come."""

    def __init__(self, settings: RelaySettings, smtp: smtplib.SMTP, recipient: str) -> None:
        self._settings = settings
        self._smtp = smtp
        self._recipient = recipient
        self._longest = max(FINAL_ANSWER_SECONDS, settings.timeout)
        self._give_up_at = time.monotonic() + self._longest

    def is_taken(self, seconds: float) -> bool:
        try:
            reply = self._answer_within(min(seconds, self._give_up_at - time.monotonic()))
        except OSError as error:
            self.close()
            raise _lost(self._settings, self._recipient, explain(self._settings, error)) from error
        if reply is None and time.monotonic() < self._give_up_at:
            return False
        if reply and _is_positive(reply):
            return True
        self.close()
        if reply:
            raise _blame(self._settings, self._recipient, reply)
        raise _lost(self._settings, self._recipient, f"no answer in {self._longest:g} s")

    def close(self) -> None:
        self._smtp.close()

    def _answer_within(self, seconds: float) -> Reply | None:
        assert self._smtp.sock is not None
        # A read that has timed out cannot be tried again.
        with selectors.DefaultSelector() as selector:
            selector.register(self._smtp.sock, selectors.EVENT_READ)
            return self._smtp.getreply() if selector.select(seconds) else None


def _blame(settings: RelaySettings, recipient: str, reply: Reply) -> PbmservError:
    code, answer, server = reply[0], _words(settings, reply), server_of(settings)
    is_recipients = names_recipient(answer)
    mend = None if is_recipients else mend_for(answer)
    if 400 <= code < 500 and code != _CLOSING and not mend:
        return RecipientDeferredError(f"relay {server} put off the mail to {recipient} ({answer})")
    refused = f"relay {server} refused the mail to {recipient} ({answer})"
    if is_recipients and 500 <= code < 600:
        return RecipientRefusedError(refused)
    return MailRejectedError(f"{refused}; {mend or 'it will be tried again'}")


def _lost(settings: RelaySettings, recipient: str, cause: str) -> AnswerLostError:
    return AnswerLostError(f"relay {server_of(settings)} did not answer the mail to {recipient}: {cause}")


def _words(settings: RelaySettings, reply: Reply) -> str:
    return f"{reply[0]} {quoted(settings, reply[1])}"


def _is_positive(reply: Reply) -> bool:
    return 200 <= reply[0] < 300


def _address_literal(smtp: smtplib.SMTP) -> str:
    assert smtp.sock is not None
    address = smtp.sock.getsockname()[0]
    return f"[IPv6:{address}]" if ":" in address else f"[{address}]"
