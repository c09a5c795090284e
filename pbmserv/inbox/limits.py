"""The limit on a mail's new text, which bounds the time that reading its orders can take."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from pbmserv.mail import limits
from pbmserv.mail.incoming.incoming_mail import IncomingMail
from pbmserv.prose.lines import BodyLine, Origin, length_of

# Of a quote's two ends, where an order may have been typed by mistake.
_KEPT_OF_EACH_END = 3000


def within_limits(mail: IncomingMail) -> IncomingMail:
    """Refuses a mail with too much new text. A quote of any length is fine, and only loses its middle."""
    if length_of((*mail.lines, *mail.twin)) <= min(limits.NEW_TEXT.most, limits.QUOTE_SEARCHED):
        return mail
    for body in (mail.lines, mail.twin):
        if length_of(line for line in body if line.is_new) > limits.NEW_TEXT.most:
            return replace(mail, lines=(), twin=(), refusal=limits.NEW_TEXT.refusal)
    return replace(
        mail, lines=tuple(_with_ends_of_quote(mail.lines)), twin=tuple(_with_ends_of_quote(mail.twin))
    )


def _with_ends_of_quote(lines: Sequence[BodyLine]) -> Iterator[BodyLine]:
    total = length_of(line for line in lines if line.origin is Origin.UNMARKED_QUOTE)
    kept = total if total <= limits.QUOTE_SEARCHED else _KEPT_OF_EACH_END
    end = 0
    for line in lines:
        if line.origin is Origin.UNMARKED_QUOTE:
            start, end = end, end + len(line.text) + 1
            if end > kept and start < total - kept:
                continue
        yield line
