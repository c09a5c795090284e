"""Writes an outgoing mail as bytes. `email` only encodes: its generator would take a picture line by line."""

import re
from base64 import b64encode
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from email.charset import QP, Charset
from email.header import Header
from email.utils import encode_rfc2231, format_datetime, quote
from functools import lru_cache
from typing import NamedTuple

from pbmserv.mail.addresses import wire_address
from pbmserv.mail.text import one_line

_MAX_LINE = 998
_BASE64_LINE = 76
_MAX_NAME = 200
_MAX_REFERENCES = 20
# Quoted-printable and base64 cannot produce this. A random boundary would cost a search of every part.
_BOUNDARY_MARK = "=_"
_PRINTABLE = b"\t\n" + bytes(range(0x20, 0x7F))
_NAME = re.compile(r"[A-Za-z0-9_.-]+")
_MESSAGE_ID = re.compile(r"<[!-;=?-~]{1,980}>")
_QUOTING = Charset("utf-8")
_QUOTING.body_encoding = QP


class _Part(NamedTuple):
    content_type: str
    # Written as given. To fold them again would double the time, and could split a Message-ID.
    headers: list[tuple[str, str]]
    body: bytes

    def as_bytes(self) -> bytes:
        headers = [("Content-Type", self.content_type), ("MIME-Version", "1.0"), *self.headers]
        return (
            "".join(f"{name}: {value}\r\n" for name, value in headers if value).encode() + b"\r\n" + self.body
        )


@dataclass(frozen=True)
class Draft:
    """A mail to be written. Any of its text may come from a user."""

    sender: str
    sender_name: str
    recipient: str
    subject: str
    message_id: str
    date: datetime
    text: str
    html: str | None = None
    # Content id to PNG. The HTML refers to each as `cid:ID`.
    images: Mapping[str, bytes] = field(default_factory=dict)
    # File name to JSON.
    attachments: Mapping[str, bytes] = field(default_factory=dict)
    reply_to: str = ""
    in_reply_to: str = ""
    references: tuple[str, ...] = ()
    headers: Mapping[str, str] = field(default_factory=dict)


def compose(draft: Draft) -> bytes:
    """The mail with CRLF endings, in 7 bits unless an address has a non-ASCII local part."""
    body = _body(draft)
    return body._replace(headers=[*body.headers, *_headers(draft)]).as_bytes()


def _headers(draft: Draft) -> Iterator[tuple[str, str]]:
    yield "From", _named_address(draft.sender_name, draft.sender)
    yield "To", wire_address(draft.recipient)
    yield "Reply-To", draft.reply_to and wire_address(draft.reply_to)
    yield "Subject", _free_text("Subject", draft.subject)
    yield "Date", format_datetime(draft.date)
    yield "Message-ID", _message_ids((draft.message_id,))
    yield "In-Reply-To", _message_ids((draft.in_reply_to,))
    # The first names the thread and the last ones place the mail in it.
    yield "References", _message_ids(draft.references[:1] + draft.references[1:][1 - _MAX_REFERENCES :])
    for name, value in draft.headers.items():
        if not _NAME.fullmatch(name):
            raise ValueError(f"{name!r} cannot name a header")
        yield name, _free_text(name, value)


def _free_text(name: str, text: str) -> str:
    line = one_line(text)
    # A reader would decode a literal `=?`, perhaps to a line break.
    if line.isascii() and "=?" not in line and len(name) + 2 + len(line) <= _MAX_LINE:
        return line
    return Header(line, "utf-8", maxlinelen=76, header_name=name).encode(linesep="\r\n")


def _named_address(name: str, address: str) -> str:
    phrase = _free_text("From", name[:_MAX_NAME])
    if phrase and not phrase.startswith("=?") and not phrase.replace(" ", "").isalnum():
        phrase = f'"{quote(phrase)}"'
    return f"{phrase} <{wire_address(address)}>".lstrip()


def _message_ids(ids: tuple[str, ...]) -> str:
    """The ids one a line, without any that is unfit for a header."""
    bracketed = (each if each.startswith("<") else f"<{each}>" for each in ids)
    return "\r\n ".join(each for each in bracketed if _MESSAGE_ID.fullmatch(each))


def _body(draft: Draft) -> _Part:
    text = _text_part("plain", draft.text)
    images = [_image_part(content_id, png) for content_id, png in draft.images.items()]
    files = [_file_part("application/json", "attachment", *each) for each in draft.attachments.items()]
    if draft.html is None:
        return _multipart("mixed", [text, *images, *files])
    page = _multipart("related", [_text_part("html", draft.html), *images], '; type="text/html"')
    return _multipart("mixed", [_multipart("alternative", [text, page]), *files])


def _multipart(kind: str, parts: list[_Part], parameters: str = "") -> _Part:
    if len(parts) == 1:
        return parts[0]
    line = f"--{_BOUNDARY_MARK}{kind}".encode()
    body = b"".join(b"%b\r\n%b\r\n" % (line, part.as_bytes()) for part in parts)
    content_type = f'multipart/{kind}{parameters}; boundary="{_BOUNDARY_MARK}{kind}"'
    return _Part(content_type, [], b"%b%b--\r\n" % (body, line))


def _text_part(subtype: str, text: str) -> _Part:
    body = text.replace("\r\n", "\n").replace("\r", "\n").removesuffix("\n").encode(errors="replace") + b"\n"
    lines, encoding = body.split(b"\n"), "7bit"
    if body.translate(None, _PRINTABLE) or max(map(len, lines)) > _MAX_LINE or f"--{_BOUNDARY_MARK}" in text:
        # Not base64, which nobody can read in a Maildir.
        lines, encoding = _QUOTING.body_encode(body.decode()).encode().split(b"\n"), "quoted-printable"
    headers = [("Content-Transfer-Encoding", encoding)]
    return _Part(f'text/{subtype}; charset="utf-8"', headers, b"\r\n".join(lines))


# A board's readers share one picture.
@lru_cache(2)
def _image_part(content_id: str, png: bytes) -> _Part:
    if not _MESSAGE_ID.fullmatch(f"<{content_id}>"):
        raise ValueError(f"{content_id!r} cannot be a content id")
    part = _file_part("image/png", "inline", content_id.partition("@")[0].removesuffix(".png") + ".png", png)
    return part._replace(headers=[*part.headers, ("Content-ID", f"<{content_id}>")])


def _file_part(content_type: str, disposition: str, name: str, content: bytes) -> _Part:
    named = f'="{name}"' if _NAME.fullmatch(name) else f"*={encode_rfc2231(one_line(name), 'utf-8')}"
    headers = [
        ("Content-Transfer-Encoding", "base64"),
        ("Content-Disposition", f"{disposition}; filename{named}"),
    ]
    encoded = b64encode(content)
    lines = [encoded[start : start + _BASE64_LINE] for start in range(0, len(encoded), _BASE64_LINE)]
    return _Part(content_type, headers, b"\r\n".join([*lines, b""]))
