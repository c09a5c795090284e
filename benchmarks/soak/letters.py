"""Mail as a player reads and writes it, with none of the server's code."""

import email
import itertools
import re
from email.header import decode_header, make_header
from email.utils import format_datetime
from functools import cached_property

CLUB = "games@example.net"
_numbers = itertools.count(1)


class Letter:
    """A mail from the server."""

    def __init__(self, raw, recipient):
        self.raw, self.to, self.reader = raw, recipient, recipient.partition("@")[0]
        self._message = email.message_from_bytes(raw)
        self.kind, self.subject = self["X-PBM-Kind"], str(make_header(decode_header(self["Subject"])))
        self.board, self.turn = int(self["X-PBM-Board"] or 0), int(self["X-PBM-Turn"] or 0)
        parts = [part for part in self._message.walk() if not part.is_multipart()]
        texts = [
            part.get_payload(decode=True).decode().replace("\r\n", "\n")
            for part in parts
            if part.get_content_maintype() != "image"
        ]
        # Each item of a list on one line.
        self.text, self.has_picture = texts[0].replace("\n|   ", " "), len(texts) < len(parts)
        self.body = "\n".join([self.subject, *texts])
        self.head = " ".join(map(str, self._message.values()))

    def __getitem__(self, header):
        value = self._message[header]
        return value and " ".join(value.split())

    @cached_property
    def words(self):
        return _unwrapped(self.text)

    @cached_property
    def opening(self):
        """The words before the first heading."""
        return _unwrapped(self.sections[""])

    @cached_property
    def sections(self):
        """The text under each heading. What comes before the first is under ''."""
        pieces = ["", *re.split(r"^== (.*) ==$", self.text, flags=re.MULTILINE)]
        return dict(zip(pieces[::2], pieces[1::2], strict=True))


def _unwrapped(text):
    """A sentence stands behind a bar if it could be taken for an order, as "Mon 5 May" can for Mongolia."""
    return " ".join(text.replace("\n| ", "\n").split())


def write(user, subject, body, now, to=CLUB, headers=()):
    """A mail's Message-ID and bytes."""
    message_id = f"<soak{next(_numbers)}@example.org>"
    lines = [
        f"From: {user}@example.org",
        f"To: {to}",
        f"Subject: {subject}",
        f"Date: {format_datetime(now)}",
        f"Message-ID: {message_id}",
        *headers,
        "",
        *body.splitlines(),
        "",
    ]
    return message_id, "\r\n".join(lines).encode()


def answer(letter, body, now, headers=()):
    """With the top of the letter quoted below."""
    quoted = "".join(f"> {line}\n" for line in letter.text.splitlines()[:6])
    text = f"{body}\n\nOn Monday, pbmserv <{CLUB}> wrote:\n{quoted}"
    headers = (f"In-Reply-To: {letter['Message-ID']}", *headers)
    return write(letter.reader, f"Re: {letter.subject}", text, now, letter["Reply-To"] or CLUB, headers)
