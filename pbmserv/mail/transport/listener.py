"""Takes mail by SMTP or LMTP, and says 250 only once it is safely stored."""

import asyncio
import errno
import logging
import os
import re
import socket
from collections.abc import Callable
from functools import partial
from typing import Any, AnyStr

from aiosmtpd import smtp
from aiosmtpd.lmtp import LMTP

from pbmserv.errors import PbmservError
from pbmserv.mail.incoming.incoming_mail import Envelope
from pbmserv.mail.limits import MAX_MAIL_BYTES
from pbmserv.mail.transport.shifts import Shifts
from pbmserv.settings import join_host_port, split_host_port

log = logging.getLogger(__name__)

MAX_RECIPIENTS = 100
_END_OF_DATA = b"\r\n.\r\n"
# Dot-stuffing can make a mail a third longer on the wire.
_MAX_WIRE_BYTES = MAX_MAIL_BYTES * 4 // 3 + 16
_COME_AGAIN = "451 4.3.0 The mail could not be stored; please try again later"
_SHUTTING_DOWN = "4.3.2 Shutting down; please try again later"
_TOO_LARGE = f"552 5.3.4 The mail is over {MAX_MAIL_BYTES >> 20} MiB; send it again without attachments"
# RFC 2033 requires both of an LMTP server.
_EXTENSIONS = ("250-PIPELINING", "250-ENHANCEDSTATUSCODES")
# By RFC 2034 the greeting and 354 have no enhanced code. Most of aiosmtpd's other replies lack theirs.
_LACKS_CODE = re.compile(r"(?!220)[245]\d\d (?![245]\.\d+\.\d+ )")
_PLAIN_PATH = re.compile(r"<([\w+=-]++(?:\.[\w+=-]++)*+@[\w-]++(?:\.[\w-]++)*+)>(?: ++(?=\w)|\Z)", re.ASCII)
_ENHANCED_CODES = {"500": "5.5.2", "501": "5.5.4", "503": "5.5.1", "552": "5.3.4", "555": "5.5.4"}


class Listener:
    """An SMTP or LMTP server on threads of its own. `accepts` must not block; `handle` may."""

    def __init__(
        self,
        address: str,
        lmtp: bool,
        accepts: Callable[[str], bool],
        handle: Callable[[bytes, Envelope], None],
    ) -> None:
        self.host, self.port = split_host_port(address)
        self._lmtp = lmtp
        self._accepts = accepts
        self._handle = handle
        self._running: tuple[_Handler, asyncio.Server] | None = None

    def start(self) -> None:
        """Open the port. If it was 0, `port` now holds the real one."""
        # aiosmtpd logs every command and, at debug level, every line of every mail.
        logging.getLogger("mail.log").disabled = True
        handler = _Handler(self._accepts, self._handle)
        protocol = _LmtpSession if self._lmtp else _SmtpSession
        opening = handler.loop.create_server(lambda: protocol(handler), self.host, self.port, backlog=512)
        try:
            server = asyncio.run_coroutine_threadsafe(opening, handler.loop).result()
        except OSError as error:
            handler.shifts.close()
            raise PbmservError(self._explain(error)) from error
        self.port = server.sockets[0].getsockname()[1]
        self._running = handler, server

    def stop(self) -> None:
        """Take no more mail, and return once each mail in hand is handled and answered."""
        if self._running is not None:
            handler, server = self._running
            self._running = None
            asyncio.run_coroutine_threadsafe(handler.close(server), handler.loop).result()
            handler.shifts.close()

    def _explain(self, error: OSError) -> str:
        key = "listen.lmtp" if self._lmtp else "listen.smtp"
        if error.errno == errno.EADDRINUSE:
            cause = "the port is in use; stop the program that has it (another pbmserv?), or"
        elif error.errno == errno.EACCES:
            cause = "only root may open a port below 1024;"
        elif isinstance(error, socket.gaierror) or error.errno in (None, errno.EADDRNOTAVAIL):
            cause = "that is not an address of this machine;"
        else:
            cause = f"{os.strerror(error.errno or 0)};"
        return f"cannot listen on {join_host_port(self.host, self.port)}: {cause} change {key}"


class _Handler:
    """Takes the mail of all connections. aiosmtpd finds the `handle_` hooks by name."""

    def __init__(self, accepts: Callable[[str], bool], handle: Callable[[bytes, Envelope], None]) -> None:
        self.shifts = Shifts()
        self.loop = self.shifts.loop
        self.sessions: set[_SmtpSession] = set()
        self._accepts = accepts
        self._handle = handle
        self._closing = False

    async def handle_HELO(
        self, server: smtp.SMTP, session: smtp.Session, envelope: smtp.Envelope, name: str
    ) -> bytes:
        session.host_name = name
        return f"250 {server.hostname}".encode()

    async def handle_EHLO(
        self, server: smtp.SMTP, session: smtp.Session, envelope: smtp.Envelope, name: str, lines: list[str]
    ) -> list[bytes]:
        session.host_name = name
        return [line.encode() for line in (*lines[:-1], *_EXTENSIONS, lines[-1])]

    async def handle_RCPT(
        self, server: smtp.SMTP, session: smtp.Session, envelope: smtp.Envelope, address: str, options: object
    ) -> str:
        if not self._accepts(address):
            return "550 5.1.1 No such address here"
        if len(envelope.rcpt_tos) >= MAX_RECIPIENTS:
            return "452 4.5.3 Too many recipients"
        envelope.rcpt_tos.append(address)
        return "250 2.1.5 OK"

    async def handle_exception(self, error: Exception) -> str:
        """Asks the sender to try again. aiosmtpd would refuse for good, and might quote a password."""
        _log_put_off(error)
        return _COME_AGAIN

    async def take(self, raw: bytes, envelope: Envelope) -> str:
        if self._closing:
            return f"451 {_SHUTTING_DOWN}"
        return await self.shifts.submit(partial(self._answer, raw, envelope))

    async def close(self, server: asyncio.Server) -> None:
        self._closing = True
        server.close()
        # Even a mail whose sender has hung up.
        while not self.shifts.is_idle:
            await asyncio.sleep(0.01)
        while others := asyncio.all_tasks() - {asyncio.current_task()}:
            for session in list(self.sessions):
                session.hang_up()
            await asyncio.wait(others, timeout=0.05)

    def _answer(self, raw: bytes, envelope: Envelope) -> str:
        try:
            self._handle(raw, envelope)
        except BaseException as error:
            _log_put_off(error)
            return _COME_AGAIN
        return "250 2.0.0 OK"


class _KeepsReader(asyncio.StreamReaderProtocol):
    """Stands between aiosmtpd and its base class, to learn which stream it reads the commands from."""

    def __init__(self, stream_reader: asyncio.StreamReader, **options: Any) -> None:
        super().__init__(stream_reader, **options)
        self.reader = stream_reader


class _SmtpSession(smtp.SMTP, _KeepsReader):
    # Only the size of the read buffer: `_read_mail` takes lines of any length.
    line_length_limit = 64 * 1024

    def __init__(self, handler: _Handler) -> None:
        # Without a host name aiosmtpd asks DNS for one on every connection.
        super().__init__(
            handler,
            data_size_limit=MAX_MAIL_BYTES,
            enable_SMTPUTF8=True,
            hostname=socket.gethostname(),
            ident="pbmserv",
            loop=handler.loop,
        )
        self._handler = handler

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        super().connection_made(transport)
        self._handler.sessions.add(self)

    def connection_lost(self, error: Exception | None) -> None:
        self._handler.sessions.discard(self)
        super().connection_lost(error)

    async def push(self, status: AnyStr) -> None:
        """Sends a reply, with an enhanced code. Bytes go as they are: the answers to HELO must have none."""
        if isinstance(status, str) and _LACKS_CODE.match(status):
            code, _, text = status.partition(" ")
            status = f"{code} {_ENHANCED_CODES.get(code, f'{code[0]}.0.0')} {text}"
        await super().push(status)

    def _getaddr(self, arg: str) -> tuple[str | None, str | None]:
        """A command's address, and what follows it. aiosmtpd's own way makes a new class at each call."""
        plain = _PLAIN_PATH.match(arg)
        return (plain[1], arg[plain.end() :]) if plain else super()._getaddr(arg)

    def hang_up(self) -> None:
        if isinstance(self.transport, asyncio.Transport) and not self.transport.is_closing():
            self.transport.write(f"421 {_SHUTTING_DOWN}\r\n".encode())
            self.transport.abort()

    def answers_due(self, envelope: Envelope) -> int:
        return 1

    @smtp.syntax("DATA")
    async def smtp_DATA(self, arg: str) -> None:
        """Takes a mail. aiosmtpd's own refuses long lines, is heavy on memory, and answers LMTP once."""
        assert self.envelope is not None
        if arg or not self.envelope.rcpt_tos:
            await self.push("501 Syntax: DATA" if arg else "503 Error: need RCPT command")
            return
        sender = self.envelope.mail_from
        envelope = Envelope("" if sender == "<>" else sender, tuple(self.envelope.rcpt_tos))
        self.envelope = smtp.Envelope()
        await self.push("354 End data with <CR><LF>.<CR><LF>")
        raw = await _read_mail(self.reader)
        answer = _TOO_LARGE if raw is None else await self._handler.take(raw, envelope)
        await self.push("\r\n".join([answer] * self.answers_due(envelope)))


class _LmtpSession(_SmtpSession, LMTP):
    def answers_due(self, envelope: Envelope) -> int:
        return len(envelope.recipients)


async def _read_mail(reader: asyncio.StreamReader) -> bytes | None:
    """Read up to the lone dot. None if the mail is too large."""
    # The line break that ended DATA also begins the first line.
    wire = bytearray(b"\r\n")
    too_large = False
    while not wire.endswith(_END_OF_DATA):
        if len(wire) > _MAX_WIRE_BYTES:
            too_large = True
            del wire[: -len(_END_OF_DATA)]
        try:
            wire += await reader.readuntil(b".\r\n")
        except asyncio.LimitOverrunError as overrun:
            wire += await reader.readexactly(overrun.consumed)
    raw = bytes(wire).replace(b"\n..", b"\n.")[2:-3]
    return None if too_large or len(raw) > MAX_MAIL_BYTES else raw


def _log_put_off(error: BaseException) -> None:
    log.error("a mail was put off: %s", error if isinstance(error, PbmservError) else type(error).__name__)
