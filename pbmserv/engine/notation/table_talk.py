"""What an answer may hold besides orders, in every game: press, votes, SHOW, RESIGN, YES."""

import re
from bisect import bisect_left
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from itertools import repeat

from pbmserv.engine.notation.cleaning import ends_wrapped_sentence
from pbmserv.patterns import lazy_pattern
from pbmserv.prose.lines import END_PRESS, BodyLine, typed

_END = r"[\s.!]*$"
_WORD = lazy_pattern(rf"\s*(show|propose|accept|reject)(?: (?:a |the )?draw)?{_END}", re.IGNORECASE)
_RESIGN = lazy_pattern(rf"\s*resign(?: +(board\b))?(?: *#?([0-9]{{1,9}}))?{_END}", re.IGNORECASE)
_PRESS = lazy_pattern(r"\s*press(?:\s+to)?(?=[\s:]|$)([^:]*):?(.*)", re.IGNORECASE)
_SAY = lazy_pattern(
    r"\s*(?:@\w|team ?:|(?:please )?tell \w|(?:message |to ){1,2}[\w ,.-]{1,40}:)", re.IGNORECASE
)
_CONSENT = lazy_pattern(
    r"""\s*["'“‘*]*(?:(?:yes|yep|yeah|ok|okay|(?:i\ )?confirm(?:ed)?|ja|oui|sí|sim|tak|да)\b
    |(?:y|si|sure|accept|agreed?|approved?)["'”’*\s.!]*$)""",
    re.IGNORECASE | re.VERBOSE,
)
_REFUSAL = lazy_pattern(r"\W*+(?:no|nope|nein|non|нет)\s*+(?:[,.!]|$)", re.IGNORECASE)
_YES_IN_A_SENTENCE = lazy_pattern(r"\W*+(?:\w++\W++){1,2}yes\b", re.IGNORECASE)
_DOUBT = lazy_pattern(
    r"\?|n['’]t\b|\b(?:no|not|nope|never|nein|non|нет|stop|unsubscribe|remove|cancel|spam|wrong|who|what|why"
    r"|away|office|vacation|holiday|leave|back|received|auto\w*)\b",
    re.IGNORECASE,
)
_AGREEMENT = lazy_pattern(
    r"""\W*+(?:(?P<yes>yes|yep|yeah|yup|y)|ok|okay|sure|correct|right|exactly|confirm(?:ed)?|agreed?
    |(?:that|it)(?:['’]s|\ is)\ (?:right|correct|what\ i\ meant)|go\ ahead|do\ (?:it|that)|ja|oui|s[ií])\b""",
    re.IGNORECASE | re.VERBOSE,
)
_RESERVATION = lazy_pattern(
    r"[?0-9]|n['’]t\b|\b(?:no|not|but|except|only|if|unless|later|wait)\b", re.IGNORECASE
)
_MOST_WORDS_OF_A_YES = 12
_MOST_WORDS_OF_A_BRIEF_ANSWER = 3
NEW_PASSWORD = lazy_pattern(r"\s*(?:new )?password(?: is)?[\s:=]+(\S.*)", re.IGNORECASE)


@dataclass(frozen=True)
class TalkRequest:
    """One piece of table talk: show, propose, accept, reject, resign, press, or a stray endpress.

    `pbmserv.engine.notation.addressing` adds say and unsaid.
    """

    number: int
    text: str
    word: str
    # For resign, the board's number, `board`, or nothing; for press, its recipients.
    names: tuple[str, ...] = ()
    # None for a press block that was left open.
    message: str | None = None

    @property
    def is_left_open(self) -> bool:
        return self.word == "press" and self.message is None


def split_talk(
    body: Sequence[BodyLine], seat_names: Collection[str]
) -> tuple[list[TalkRequest], list[BodyLine]]:
    """The requests that were typed, and the body with blank lines in their place."""
    lines = [line.text if line.is_typed else "" for line in body]
    ends = [number for number, line in enumerate(lines) if END_PRESS.match(line)]
    requests, rest, index = [], list(body), 0
    while index < len(lines):
        line = lines[index]
        request, taken = _single_word(index + 1, line), 1
        if request and index and ends_wrapped_sentence(body[index - 1].text, line):
            request = None
        if request is None and _PRESS.match(line):
            later = bisect_left(ends, index)
            request, taken = _press_block(body, index, ends[later] if later < len(ends) else None, seat_names)
        if request is None and END_PRESS.match(line):
            request = TalkRequest(index + 1, line.strip(), "endpress")
        if request:
            requests.append(request)
            rest[index : index + taken] = repeat(BodyLine(""), taken)
        index += taken
    return requests, rest


def _single_word(number: int, line: str) -> TalkRequest | None:
    if found := _WORD.match(line):
        return TalkRequest(number, line.strip(), found[1].lower())
    if found := _RESIGN.match(line):
        return TalkRequest(number, line.strip(), "resign", ((found[2] or found[1] or "").lower(),))
    return None


def _press_block(
    body: Sequence[BodyLine], start: int, end: int | None, seat_names: Collection[str]
) -> tuple[TalkRequest | None, int]:
    """The block that begins at `start`, if one does, and how many lines it takes."""
    opening = body[start].text
    left_open = TalkRequest(start + 1, opening.strip(), "press", _opening(opening)[0])
    is_plain = _is_plainly_press(opening, seat_names)
    if end is None:
        return (left_open, len(body) - start) if is_plain else (None, 1)
    # A doubtful opening, such as a mistyped name, counts only if the ENDPRESS can be no other's.
    if not is_plain and any(_PRESS.match(body[index].text) for index in range(start + 1, end + 1)):
        return None, 1
    first, *others = [*typed(body[start:end]), _before_end_press(body[end].text)]
    # A second PRESS means that the first was never closed, and bob must not get what was for carl.
    if any(_is_plainly_press(line, seat_names) for line in others):
        return left_open, end + 1 - start
    names, first_words = _opening(first)
    return replace(left_open, names=names, message="\n".join([first_words, *others])), end + 1 - start


def _opening(line: str) -> tuple[tuple[str, ...], str]:
    """The recipients that a PRESS line names, and any words after its colon."""
    found = _PRESS.match(line)
    return (split_names(found[1]), found[2].strip()) if found else ((), "")


def _before_end_press(line: str) -> str:
    found = END_PRESS.match(line)
    return found[1] if found and found[1] else ""


def _is_plainly_press(line: str, seat_names: Collection[str]) -> bool:
    """Whether a line surely opens press. `Press on!` does not, unless in capitals or naming a seat."""
    if not _PRESS.match(line):
        return False
    names, _ = _opening(line)
    return "PRESS" in line or not names or names[0] in (*seat_names, "all", "team", "master")


def split_names(text: str) -> tuple[str, ...]:
    words = re.split(r"[\s,;&]+", text.lower())
    return tuple(word.strip("@.") for word in words if word.strip("@.") not in ("", "and"))


def consents(lines: Sequence[str]) -> bool:
    """Whether the lines say yes, and none says no."""
    return any(map(_CONSENT.match, lines)) and not any(map(_REFUSAL.match, lines))


def agrees(line: str, is_beside_orders: bool) -> bool:
    """Whether a line says YES to a receipt's mends, with no reservation. Beside orders, `ok` is mere talk."""
    found = _AGREEMENT.match(line)
    if found is None or _RESERVATION.search(line):
        return False
    words = len(line[found.end() :].split())
    return (
        words <= _MOST_WORDS_OF_A_YES
        if found["yes"]
        else words < _MOST_WORDS_OF_A_BRIEF_ANSWER and not is_beside_orders
    )


def confirms(lines: Sequence[str]) -> bool:
    """Whether an answer confirms an address. A word or two will do: a robot says more, a stranger objects."""
    text = " ".join(line for line in lines if not line.startswith("|")).strip()
    is_brief = len(text.split()) <= _MOST_WORDS_OF_A_BRIEF_ANSWER and any(map(str.isalpha, text))
    return consents(lines) or bool((is_brief or _YES_IN_A_SENTENCE.match(text)) and not _DOUBT.search(text))


def is_talk(line: str) -> bool:
    """Whether a line could be read as table talk, YES or a password."""
    return any(
        pattern.match(line) for pattern in (_WORD, _RESIGN, _PRESS, END_PRESS, _SAY, _CONSENT, NEW_PASSWORD)
    )
