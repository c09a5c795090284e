"""Knows the lines with which a mail program opens a quote, and tells them from a person's own."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import takewhile

from pbmserv.mail.incoming import phrases
from pbmserv.prose.lines import BodyLine, Origin

LONGEST_HEADING = 400
NEARBY_LINES = 60
_ATTRIBUTION_LINES = 5
_WRAPPED_WIDTH = 30
_FIELD_LINES = 10
_SHORTEST_SUBJECT = 5
_MAILBOX = re.compile(r"(?<![\w.+-])([\w.-]++)[\w.+-]*+@")
_RULE = re.compile(r"[-_=‐—]{4,}+(?:[^-_=‐—\d>]{1,40}[-_=‐—]{4,}+)?")


@dataclass(frozen=True)
class Thread:
    """What a program's heading repeats of the mail's own headers, and a person's words seldom do."""

    sender: str = ""
    recipients: tuple[str, ...] = ()
    subject: str = ""
    sender_name: str = ""

    def names_server(self, text: str) -> bool:
        return "pbmserv" in text or (
            "@" in text and bool(_mailboxes(text) & _mailboxes(" ".join(self.recipients)))
        )

    def names_sender(self, text: str) -> bool:
        names = filter(None, (self.sender_name.lower(), self.sender.partition("@")[0]))
        return bool(self.sender and self.sender in text) or any(
            f" {name} " in f" {text[:-1]} " for name in names
        )

    def names_neither(self, text: str) -> bool:
        """False also where it is not known whom the mail is for."""
        return bool(self.recipients) and not self.names_server(text) and not self.names_sender(text)

    def has_subject(self, text: str) -> bool:
        text = text.rpartition("re:")[2].strip(" *")
        return len(text) >= _SHORTEST_SUBJECT and self.subject[-LONGEST_HEADING:].lower().endswith(text)


def _mailboxes(text: str) -> set[str]:
    return set(_MAILBOX.findall(text))


def heading_length(lines: Sequence[BodyLine], index: int, thread: Thread) -> int:
    """How many lines from `index` introduce a quote."""
    text = lines[index].text.strip()
    if not text:
        return 0
    is_title = bool(phrases.QUOTE_TITLE.match(text) or phrases.BARE_QUOTE_TITLE.fullmatch(text.lower()))
    if is_title or _RULE.fullmatch(text):
        start = next_filled(lines, index + 1)
        fields = _fields_length(lines, start, thread, is_title) if start < len(lines) else 0
        return start - index + fields if fields else int(is_title)
    return _fields_length(lines, index, thread) or _attribution_length(lines, index, thread)


def glued_heading(text: str) -> int:
    """Where a heading begins that has lost the line break before it. 0 if there is none."""
    found = phrases.QUOTE_TITLE.search(text) if "--" in text else None
    if not found and ":" in text:
        found = phrases.ATTRIBUTION_OPENING.search(text)
        if found and not _is_sure_attribution(text[found.start() :]):
            return 0
    return found.start() if found and text[: found.start()].strip(" -_") else 0


def may_introduce_quote(text: str) -> bool:
    """Whether a line is like "Bob wrote:". That is enough where what follows is set off in some way."""
    text = text.lower()
    if len(text) > LONGEST_HEADING or not text.endswith(":") or phrases.OWN_WORDS.search(text):
        return False
    return bool(phrases.WROTE.search(text) or (phrases.ADDRESS.search(text) and _is_dated(text)))


def names_sender(text: str) -> bool:
    """Whether a line is the From of a block of headers."""
    field = phrases.FIELD.match(text[:LONGEST_HEADING].strip().lower())
    return bool(field and phrases.FROM_FIELD.fullmatch(field[1]))


def next_filled(lines: Sequence[BodyLine], index: int) -> int:
    """The place of the first line from `index` on that is not blank."""
    nearby = lines[index : index + NEARBY_LINES]
    return index + sum(1 for _ in takewhile(lambda line: not line.text.strip(), nearby))


def _attribution_length(lines: Sequence[BodyLine], index: int, thread: Thread) -> int:
    text = lines[index].text.strip()
    if len(text) > LONGEST_HEADING or phrases.ARROW.search(text):
        return 0
    is_sure = _is_sure_attribution(text)
    may_go_on = len(text) >= _WRAPPED_WIDTH and (
        text.endswith(">") if is_sure else _has_time_or_address(text)
    )
    length = (may_go_on and _wrapped_length(lines, index)) or int(is_sure)
    if not length and not text.endswith(":"):
        return 0
    below = next_filled(lines, index + (length or 1))
    if below < len(lines) and lines[below].origin is Origin.MARKED_QUOTE:
        return length or int(may_introduce_quote(text))
    whole = " ".join(line.text for line in lines[index : index + (length or 1)]).lower()
    if _is_hearsay(whole, thread):
        return 0
    return length or int(_has_shape_of_attribution(text, thread))


def _has_shape_of_attribution(text: str, thread: Thread) -> bool:
    """For a line with a colon at its end, that lacks an address, a time, or a verb that is known."""
    lower = text.lower()
    if phrases.OWN_WORDS.search(lower):
        return False
    if phrases.BRIEF_ATTRIBUTION.fullmatch(text):
        return True
    if stamp := phrases.STAMP.search(text):
        has_name = thread.names_server(lower) or any(map(str.isupper, text[stamp.end() :]))
        return has_name and not phrases.ENGLISH.search(lower)
    return "@" in text and thread.names_server(lower) and _is_dated(lower)


def _is_hearsay(text: str, thread: Thread) -> bool:
    """Whether a person tells what another said. A program gives a date with its time, and says "wrote"."""
    if "@" in text and thread.names_server(text):
        return False
    if phrases.HEARSAY.search(text):
        return True
    if phrases.TIME.search(text):
        return not (phrases.YEAR_OR_DATE.search(text) or "<" in text)
    return "@" in text and thread.names_neither(text)


def _wrapped_length(lines: Sequence[BodyLine], index: int) -> int:
    """How many lines a wrapped attribution takes. It may break even just before its closing `>`."""
    text = lines[index].text.strip()
    for length, line in enumerate(lines[index + 1 : index + _ATTRIBUTION_LINES], start=2):
        rest = line.text.strip()
        is_quote = line.origin is not Origin.TYPED and not _is_unclosed(text)
        # Then the line above is a person's own, though it has an address or a time in it.
        is_whole = _is_sure_attribution(rest) and (_is_dated(rest) or rest.startswith("On "))
        if is_quote or is_whole or phrases.ARROW.search(rest):
            break
        text = f"{text} {rest}".rstrip()
        if _is_sure_attribution(text):
            return length
        if rest and "<" not in rest and not _has_time_or_address(rest):
            break
    return 0


def _is_unclosed(text: str) -> bool:
    return text.count("<") > text.count(">")


def _has_time_or_address(text: str) -> bool:
    return not phrases.ARROW.search(text) and bool(phrases.ADDRESS.search(text) or phrases.TIME.search(text))


def _is_dated(text: str) -> bool:
    return bool(phrases.TIME.search(text) or phrases.YEAR_OR_DATE.search(text))


def _has_full_date(text: str) -> bool:
    return bool(phrases.TIME.search(text) and phrases.YEAR_OR_DATE.search(text))


def _is_sure_attribution(text: str) -> bool:
    """Whether this has the shape of "On DATE, NAME <ADDRESS> wrote:", in whatever language."""
    if len(text) > LONGEST_HEADING or (":" not in text and "@" not in text):
        return False
    opens_with_date = phrases.ATTRIBUTION_OPENING.match(text) and _is_dated(text)
    text = text.lower().rstrip(" -_*")
    has_address = bool(phrases.ADDRESS.search(text))
    has_full_date = _has_full_date(text)
    if not (has_address or has_full_date or opens_with_date) or phrases.OWN_WORDS.search(text):
        return False
    if text.endswith(":"):
        has_sender_and_date = has_address and (has_full_date or (text.endswith(">:") and _is_dated(text)))
        return has_sender_and_date or bool(phrases.WROTE.search(text))
    if field := phrases.FIELD.match(text):
        # A block of headers may have lost its line breaks.
        return has_address and has_full_date and bool(phrases.FROM_FIELD.fullmatch(field[1]))
    ends_with_sender = has_address and has_full_date and text.endswith(">") and not _is_unclosed(text)
    ends_with_verb = has_address and phrases.WROTE.search(text[-12:])
    return bool(ends_with_sender or ends_with_verb or phrases.GMAIL_STAMP.match(text))


def _fields_length(lines: Sequence[BodyLine], index: int, thread: Thread, is_titled: bool = False) -> int:
    """The extent of a block such as From, Sent, To, Subject."""
    if ":" not in lines[index].text:
        return 0
    fields: dict[str, str] = {}
    length = 0
    for offset, line in enumerate(lines[index : index + _FIELD_LINES]):
        text = line.text[:LONGEST_HEADING].strip().lower()
        if line.origin is Origin.TYPED and (field := phrases.FIELD.match(text)):
            value = text[field.end() :]
            if not fields and not _may_open_block(field[1], value):
                return 0
            fields[field[1]] = value
            length = offset + 1
        elif not fields or offset > length or line.origin is not Origin.TYPED:
            break
    return length if len(fields) > 1 and _is_header_block(fields, thread, is_titled) else 0


def _may_open_block(name: str, value: str) -> bool:
    """False for what was typed just above a block, such as `Egypt: 3` or `Orders: none this turn`."""
    if _is_known_field(name) or _has_time_or_address(value):
        return True
    return (
        0 < len(value.split()) <= 3
        and not any(map(str.isdigit, value))
        and not phrases.OWN_FIELD.search(name)
    )


def _is_known_field(name: str) -> bool:
    patterns = (phrases.FROM_FIELD, phrases.SENT_FIELD, phrases.DATE_FIELD, phrases.SUBJECT_FIELD)
    return any(pattern.fullmatch(name) for pattern in patterns)


def _is_header_block(fields: dict[str, str], thread: Thread, is_titled: bool) -> bool:
    """Tells a program's block from a person's memo, which has no time, or nothing of this thread."""
    values = " ".join(fields.values())
    has_address = bool(phrases.ADDRESS.search(values))
    is_of_thread = (
        thread.names_server(values)
        or any(map(thread.has_subject, fields.values()))
        or (has_address and not (thread.sender and thread.sender in values))
    )
    author = next((value for name, value in fields.items() if phrases.FROM_FIELD.fullmatch(name)), None)
    has_stamp = any(map(phrases.STAMP.search, fields.values()))
    if author is None:
        is_form = any(
            value.strip().isdigit() or phrases.OWN_FIELD.search(name) for name, value in fields.items()
        )
        clues = has_stamp + (is_of_thread and (has_stamp or _is_dated(values))) + (len(fields) > 3)
        return len(fields) > 2 and clues > 1 and not is_form
    clues = sum(map(_is_known_field, fields)) + has_address + _is_dated(values) + (len(fields) > 2)
    was_sent = any(map(phrases.SENT_FIELD.fullmatch, fields)) and not phrases.HEARSAY.search(values)
    if is_titled or was_sent or thread.names_server(author):
        return clues > 2
    is_whole = is_of_thread and (len(fields) > 3 or any(map(phrases.SUBJECT_FIELD.fullmatch, fields)))
    return (
        clues > 2 and bool(has_stamp or phrases.TIME.search(values)) and (is_whole or not thread.recipients)
    )
