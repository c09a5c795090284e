"""Reads the values of headers: encoded words, keywords, Message-IDs and dates. Nothing here raises."""

import re
from datetime import UTC, datetime, timedelta
from email.errors import HeaderParseError
from email.header import decode_header
from email.utils import parsedate_to_datetime

from pbmserv.mail.addresses import addresses_in
from pbmserv.mail.incoming.incoming_mail import NamedAddress
from pbmserv.mail.text import decode_text

# Lower-case name to unfolded values, topmost first.
Headers = dict[str, list[str]]

_WORD = r"=\?[!->@-~]{1,60}\?[bBqQ]\?[ ->@-~]*+\?="
# `decode_header` gets only these runs: it garbles other text, and takes quadratic time over a long value.
_ENCODED_WORDS = re.compile(rf"{_WORD}(?: *+{_WORD}){{0,200}}")
_MOST_RUNS = 100
_KEYWORD = re.compile(r"[; (]")
_MESSAGE_ID = re.compile(r"<[!-;=?-~]{1,900}+>")
_MAILBOX = re.compile(r'(?:"(?:[^"\\]|\\.)*+"|\([^()]*+\)|[^,;])++')
_COMMENT = re.compile(r"\(([^()]*)\)")
_LONGEST_NAME = 200


def first(headers: Headers, name: str) -> str:
    return headers.get(name, [""])[0]


def keyword_of(value: str) -> str:
    """The lower-case first word of a value such as `Text/Plain; charset=x`."""
    return _KEYWORD.split(value, maxsplit=1)[0].strip('"').lower()


def decode_words(value: str) -> str:
    """One line of text from a value that may hold encoded words (RFC 2047)."""
    return _ENCODED_WORDS.sub(_decoded_run, value, _MOST_RUNS).replace("\n", " ").strip()


def _decoded_run(run: re.Match[str]) -> str:
    try:
        pieces = decode_header(run[0])
    except HeaderParseError:
        return run[0]
    return "".join(decode_text(data, (label or "").partition("*")[0]) for data, label in pieces)


def message_ids_in(value: str) -> tuple[str, ...]:
    """The Message-IDs in a value, each with its angle brackets and safe to put in a header."""
    if "<" not in value and "@" in value:
        value = f"<{value}>"
    # A long identifier may have been folded, or wrongly encoded, on its way.
    found = _MESSAGE_ID.findall(decode_words(value).replace(" ", ""))
    return tuple(dict.fromkeys(identifier for identifier in found if "=?" not in identifier))


def named_addresses_in(value: str) -> tuple[NamedAddress, ...]:
    """The addresses that `addresses_in` finds, each with its display name."""
    names = {address: _name_in(each) for each in _MAILBOX.findall(value) for address in addresses_in(each)}
    return tuple(NamedAddress(address, names.get(address, "")) for address in addresses_in(value))


def _name_in(mailbox: str) -> str:
    """The name before an address in angle brackets, or else in a comment. A copy of the address is none."""
    phrase = mailbox.rpartition("<")[0] or " ".join(_COMMENT.findall(mailbox))
    name = decode_words(phrase.strip()[: 4 * _LONGEST_NAME]).replace("\\", "").strip("\"' ")
    return "" if "@" in name else name[:_LONGEST_NAME]


def read_date(value: str) -> tuple[datetime | None, int | None]:
    """The time of a Date header in UTC, and its offset from that in minutes. With no zone it is in UTC."""
    try:
        date = parsedate_to_datetime(value[:100])
        if (offset := date.utcoffset()) is None:
            return date.replace(tzinfo=UTC), None
        return date.astimezone(UTC), offset // timedelta(minutes=1)
    except (ValueError, OverflowError, IndexError):
        return None, None
