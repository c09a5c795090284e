"""Chooses which parts of a mail to read, and gathers their lines."""

import re
from collections.abc import Sequence

from pbmserv.charsets import decode
from pbmserv.mail import limits
from pbmserv.mail.incoming.excerpts import Excerpt, excerpt_of
from pbmserv.mail.incoming.headers import first, keyword_of
from pbmserv.mail.incoming.headings import Thread
from pbmserv.mail.incoming.mime import MESSAGE_TYPES, SMIME_TYPES, Part
from pbmserv.mail.incoming.plain import as_shown, plain_excerpt, without_armour
from pbmserv.mail.incoming.quotes import with_origins
from pbmserv.mail.incoming.twins import has_lost_breaks, is_page_better, typed_words
from pbmserv.prose.lines import BodyLine, Origin, length_of

_TEXT_SUFFIXES = (".txt", ".text", ".md", ".csv", ".orders")
_OF_A_MAP = re.compile(r"\.(?:map|cards|toml)(?:\.txt)?$", re.IGNORECASE)
_SAMPLE_LENGTH = 1024
_NEVER_ORDERS = re.compile(
    r"image/|audio/|video/|text/(?:x-)?(?:vcard|calendar|directory|css|rfc822-headers|watch-html|amp-html)"
    r"|application/(?:x-)?(?:pgp-signature|pgp-keys|pkcs7-signature|ics|applefile)|message/"
    r"|text/vnd.google.email-reaction"
)
_NOT_PLAIN = ("text/rtf", "text/richtext", "text/enriched")
_ENCRYPTED = (
    "Your mail is encrypted, and this server has no key to read it. "
    "Send it again without encryption; signing it is fine."
)
_ARMOURED_MESSAGE = BodyLine("-----BEGIN PGP MESSAGE-----", Origin.SIGNATURE)
_CUT = "[...]"


class Body:
    """The lines of a mail's text parts. Raises UnreadableMail if it is encrypted or past a limit.

    `twin` is the same body with the other of each pair of text and HTML, wherever they may differ in sense.
    """

    def __init__(self, root: Part, thread: Thread) -> None:
        self.lines: list[BodyLine] = []
        self.twin: list[BodyLine] = []
        self.unread_attachments: list[str] = []
        self._thread = thread
        self._fullness = 0.0
        self._pages_with_strokes = 0
        self._attached_mails_open = 0
        self._is_encrypted = False
        self._follows_picture = False
        self._add(root)
        if self._is_encrypted:
            if not typed_words(self.lines):
                raise limits.UnreadableMail(_ENCRYPTED)
            self.unread_attachments.append("encrypted part")

    def _add(self, part: Part) -> None:
        kind = part.content_type
        if kind == "multipart/encrypted" or (kind in SMIME_TYPES and not part.children):
            self._is_encrypted = True
        elif kind == "multipart/alternative" and part.children:
            self._add_alternatives(part.children)
        elif kind in MESSAGE_TYPES:
            self._attached_mails_open += 1
            self._add(part.children[0])
            self._attached_mails_open -= 1
        elif part.children:
            for child in part.children:
                self._add(child)
        elif keyword_of(first(part.headers, "content-disposition")) != "reaction":
            self._add_leaf(part)

    def _append(self, lines: Sequence[BodyLine], twin: Sequence[BodyLine] | None = None) -> None:
        self.lines += lines
        self.twin += lines if twin is None else twin

    def _add_alternatives(self, twins: list[Part]) -> None:
        text = self._lines_in([twin for twin in twins if twin.content_type == "text/plain"][:1])
        rich = [twin for twin in reversed(twins) if twin.content_type not in ("text/plain", *_NOT_PLAIN)]
        strokes = self._pages_with_strokes
        page: list[BodyLine] = []
        for twin in rich:
            page = self._lines_in([twin]) or page
            if self._pages_with_strokes > strokes:
                # The text has what was struck out, with no sign of it.
                return self._append(page)
            if typed_words(page):
                break
        if not typed_words(text):
            return self._append(page if typed_words(page) or not any(line.text for line in text) else text)
        # Apple Mail puts attachments inside the HTML twin.
        text += self._lines_in([child for twin in rich for child in twin.children if child.file_name])
        if typed_words(page) in ([], typed_words(text)):
            return self._append(text)
        if has_lost_breaks(text, page):
            return self._append(page)
        return self._append(page, text) if is_page_better(text, page) else self._append(text, page)

    def _lines_in(self, parts: list[Part]) -> list[BodyLine]:
        start, twin_start = len(self.lines), len(self.twin)
        for part in parts:
            self._add(part)
        lines = self.lines[start:]
        del self.lines[start:], self.twin[twin_start:]
        return lines

    def _add_leaf(self, part: Part) -> None:
        if excerpt := self._excerpt_of(part):
            lines = self._with_origins(excerpt, self._attached_mails_open > 0 or self._continues_quote(part))
            self._is_encrypted |= _ARMOURED_MESSAGE in lines
            limits.NEW_TEXT.check(length_of(line for line in lines if line.is_new))
            self._append(lines)
        elif not _NEVER_ORDERS.match(part.content_type):
            self.unread_attachments.append(part.file_name or "unnamed attachment")
        self._follows_picture = part.content_type.startswith("image/")

    def _continues_quote(self, part: Part) -> bool:
        """Whether this is the rest of a quote that a picture cut in two, and so has no heading."""
        if not self._follows_picture or part.file_name or not self.lines:
            return False
        return self.lines[-1].origin is Origin.UNMARKED_QUOTE

    def _excerpt_of(self, part: Part) -> Excerpt | None:
        """None if the part is not text."""
        if part.content_type != "text/html" and not _is_plain_text(part):
            return None
        keywords = {name: keyword_of(value) for name, value in part.parameters.items()}
        text = decode(part.content(), keywords.get("charset", "")).text
        if part.content_type != "text/html":
            return plain_excerpt(text, keywords.get("format") == "flowed", keywords.get("delsp") == "yes")
        from pbmserv.mail.incoming.markup import html_excerpt

        excerpt, has_strokes = html_excerpt(text)
        self._pages_with_strokes += has_strokes
        return excerpt

    def _with_origins(self, read: Excerpt, is_quote: bool) -> list[BodyLine]:
        """The lines of a part. What was cut from it must be the middle of a quote, or the mail is refused."""
        # Cleaning can make text longer, and HTML has only now become lines.
        excerpt = excerpt_of(read.lines)
        self._fullness += max(read.fullness, excerpt.fullness)
        limits.FULL_PARTS.check(self._fullness)
        lines, limit = list(map(as_shown, excerpt.lines)), read.limit or excerpt.limit
        if any(line.text.startswith("-----BEGIN PGP ") for line in lines):
            lines = list(without_armour(lines))
        if limit:
            is_in_quote = any(line.origin is Origin.UNMARKED_QUOTE for line in lines[-1:])
            lines.append(BodyLine(_CUT, Origin.UNMARKED_QUOTE if is_in_quote else Origin.TYPED))
        lines = with_origins(_as_quote(lines) if is_quote else lines, self._thread)
        if limit and lines[-1].origin is not Origin.UNMARKED_QUOTE:
            raise limits.UnreadableMail(limit.refusal)
        return lines + with_origins(_as_quote(excerpt_of(read.end or excerpt.end).lines), self._thread)


def _as_quote(lines: Sequence[BodyLine]) -> list[BodyLine]:
    return [
        line if line.origin is Origin.MARKED_QUOTE else BodyLine(line.text, Origin.UNMARKED_QUOTE)
        for line in lines
    ]


def _is_plain_text(part: Part) -> bool:
    kind = part.content_type
    if _NEVER_ORDERS.match(kind) or kind in _NOT_PLAIN or _OF_A_MAP.search(part.file_name):
        return False
    # A multipart that has no parts is read as the text that it is.
    if kind.startswith(("text/", "multipart/")):
        return True
    if "." in (name := part.file_name):
        return name.lower().endswith(_TEXT_SUFFIXES)
    if kind != "application/octet-stream":
        return False
    return "".join(decode(part.content()[: 4 * _SAMPLE_LENGTH]).text[:_SAMPLE_LENGTH].split()).isprintable()
