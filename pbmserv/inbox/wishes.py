"""Finds the requests in a mail's own words. Only a whole sentence or clause is one, so no mention is."""

import re
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import islice

from pbmserv.commands.catalogue import REQUESTS
from pbmserv.commands.request import Wish
from pbmserv.engine.notation.cleaning import is_full
from pbmserv.engine.notation.table_talk import split_talk
from pbmserv.prose.lines import BodyLine, typed
from pbmserv.prose.yes_or_no import sounds_automatic

_MOST_SENTENCES = 60
_LONGEST_SENTENCE = 400
_MOST_CLAUSES = 8
_PLAIN_ORDER = re.compile(r"\W*+[a-z]{3} (?:[0-9]++|all)(?: ?-?> ?[a-z]{3})?\s*+", re.IGNORECASE)
# A full stop ends a sentence, but not within a date, a userid or "10 Aug. to".
_SENTENCE = re.compile(
    r"(?:[^.!?\n]|\.(?=[\w/+-])|(?<=[0-9a-z])\.(?= (?:[0-9]{1,2}\b(?! ?-?>)|to |- )))++[.!?]*+"
)
_CLAUSE_BREAK = re.compile(
    r"[,;()…☀-➿🀀-🫿]|:(?![0-9])| [-–—]++ |—| (?=(?:so|but|and|because|as|since)\b)", re.IGNORECASE
)
_DECORATION = re.compile(r"[:;]-?[()DP](?!\w)|[^\w\s,.:/+#=@'–—−-]")
_OPEN_END = re.compile(r"(?:[0-9,]|\b(?:to|from|until|till|with|if|that|then|not|and|or|in|on|me|said))$")
_POLITE = r"(?:can|could|would|will) you|(?:can|could|shall|may) (?:we|i)|is it (?:ok|possible) (?:to|if)"
_LEAD = (
    r"hi|hello|hey|ok|okay|oh|ah|ugh|well|right|sorry|please|pls|plz|kindly|actually|anyway|also|and|but|so|as"
    r"|because|since|just|btw|by the way|fyi|p\.?s\.?|gg|guys|folks|all|everyone|note(?: that)?|heads up"
    r"|(?:so|to let|letting) you know(?: that)?|i think|i guess|i'm afraid|unfortunately|sadly|that's it"
)
_TRAIL = (
    r"please|pls|plz|thanks|thank you|thx|cheers|sorry|guys|folks|all|everyone|then|too|btw|fyi|lol|gg"
    r"|i'm afraid|if (?:that's|that is|it's) (?:ok|okay|al+ ?right|fine)|if possible|if you can"
)
# In another clause, these make a sentence a threat, a report or a guess.
_NOT_MEANT = re.compile(
    r"\b(?:if|unless|otherwise|or|when(?:ever)?|once|said|says?|told|wrote|writes?|asked|typed?|thought"
    r"|suppose|imagine|pretend|maybe|perhaps|example|wish|not$|one more(?! thing)|next time)\b",
    re.IGNORECASE,
)
_JOKE = re.compile(r"\b(?:(?:just|only) (?:kidding|joking)|jk|j/k|not really)\b", re.IGNORECASE)
_SPELLINGS = {
    "[’‘`´]": "'",
    r"\bi ?a?m\b": "I'm",
    r"\bi will\b": "I'll",
    r"\bi would\b": "I'd",
    r"\blets\b|\blet us\b": "let's",
    r"\bdo ?no?t\b": "don't",
}


@dataclass(frozen=True)
class Wishes:
    found: Sequence[Wish]
    # The body without their words.
    rest: Sequence[BodyLine]


def find_wishes(
    body: Sequence[BodyLine],
    applies: Callable[[Wish], bool] = lambda wish: True,
    seat_names: Collection[str] = (),
) -> Wishes:
    """The requests that were typed outside press. Of an away note or a joke, only keywords count."""
    if all(not text or _PLAIN_ORDER.fullmatch(text) for text in typed(body)):
        return Wishes((), body)
    own = _own_words(body, seat_names)
    start, closing = _closing_text(own, applies)
    body, own = [*body[:start], *(line for line in body[start:] if not line.is_typed)], own[:start]
    own += [""] * (len(body) - start)
    is_earnest = not sounds_automatic(own) and not _JOKE.search(" ".join(own))
    text = _unwrapped(own)
    found: list[Wish] = []
    sentences = (each for each in _SENTENCE.finditer(text) if not _PLAIN_ORDER.fullmatch(each[0]))
    spans = []
    for sentence in islice(sentences, _MOST_SENTENCES):
        for start, end, wish in _in_sentence(
            sentence[0], lambda wish: (is_earnest or wish.is_keyword) and applies(wish)
        ):
            spans.append((sentence.start() + start, sentence.start() + end))
            if REQUESTS[wish.keyword].is_gathered or not any(_is_same(wish, each) for each in found):
                found.append(wish)
    return Wishes(_gathered([*found, *closing]), _without(body, own, spans) if found else body)


def _is_same(wish: Wish, other: Wish) -> bool:
    return (wish.keyword, wish.values) == (other.keyword, other.values)


def _closing_text(own: Sequence[str], applies: Callable[[Wish], bool]) -> tuple[int, list[Wish]]:
    """The line from which a request takes all that follows, and that request; or else the end, and none."""
    for declared in REQUESTS.values():
        for index, line in enumerate(own if declared.opens_text else ()):
            if re.match(declared.opens_text, line, re.IGNORECASE) and applies(
                wish := Wish(declared.keyword, "\n".join(own[index:]).strip())
            ):
                return index, [wish]
    return len(own), []


def _gathered(found: Sequence[Wish]) -> list[Wish]:
    wishes: dict[object, Wish] = {}
    for index, wish in enumerate(found):
        key = wish.keyword if REQUESTS[wish.keyword].is_gathered else index
        if earlier := wishes.get(key):
            wish = replace(
                earlier,
                text=f"{earlier.text}\n{wish.text}",
                is_question=earlier.is_question or wish.is_question,
            )
        wishes[key] = wish
    return list(wishes.values())


def _own_words(body: Sequence[BodyLine], seat_names: Collection[str]) -> list[str]:
    """A text for each line, which is empty unless the line was typed, and is no table talk or example."""
    talk, rest = split_talk(body, seat_names)
    own = [line.text if line.is_typed and not line.text.startswith("|") else "" for line in rest]
    for each in talk:
        # Without the board's number it is not enough to resign, and is asked about.
        if (each.word, each.names) == ("resign", ("",)):
            own[each.number - 1] = body[each.number - 1].text
    return own


def _unwrapped(lines: Sequence[str]) -> str:
    """The lines as one text, with a space for each break that a mail program made."""
    pieces = []
    for line, below in zip(lines, [*lines[1:], ""], strict=True):
        word = below.partition(" ")[0]
        goes_on = word and (not word[0].isupper() or _OPEN_END.search(line[-10:]))
        is_wrapped = goes_on and is_full(line, f"{word}        ") and not _PLAIN_ORDER.fullmatch(below)
        pieces += [line, " " if is_wrapped else "\n"]
    return "".join(pieces)


def _in_sentence(sentence: str, applies: Callable[[Wish], bool]) -> Iterator[tuple[int, int, Wish]]:
    """Each request in a sentence, and its span. The longest run of clauses is tried first."""
    breaks = list(_CLAUSE_BREAK.finditer(sentence[:_LONGEST_SENTENCE]))
    if len(sentence) > _LONGEST_SENTENCE or len(breaks) > 2 * _MOST_CLAUSES:
        return
    starts = [0, *(each.end() for each in breaks)]
    ends = [*(each.start() for each in breaks), len(sentence)]
    first = 0
    while first < len(starts):
        for last in reversed(range(first, min(first + _MOST_CLAUSES, len(starts)))):
            start, end = starts[first], ends[last]
            is_asked = sentence.rstrip().endswith(("?", "?!")) and not any(map(str.isalpha, sentence[end:]))
            if _NOT_MEANT.search(_tidied(f"{sentence[:start]} {sentence[end:]}")):
                continue
            if wish := next(filter(applies, _readings(sentence[start:end], is_asked)), None):
                yield start, end, wish
                first = last
                break
        first += 1


def _readings(words: str, is_asked: bool) -> Iterator[Wish]:
    is_quotation = words.strip().startswith(('"', "“")) and not words.strip(' "“”.!').isupper()
    if is_quotation or not (text := _tidied(words)):
        return
    for declared in REQUESTS.values():
        for phrase in declared.phrases:
            found = _pattern(phrase).fullmatch(text)
            if found and (not is_asked or found["polite"] or declared.takes_questions):
                values = {name: value for name, value in found.groupdict().items() if value}
                is_question = bool(values.pop("polite", "")) or is_asked
                yield Wish(declared.keyword, values.pop("said"), values, is_question)


def _tidied(words: str) -> str:
    for pattern, spelling in _SPELLINGS.items():
        words = re.sub(pattern, spelling, words, flags=re.IGNORECASE)
    return " ".join(_DECORATION.sub(" ", words).split()).strip(" .,:'-–—")


@cache
def _pattern(phrase: str) -> re.Pattern[str]:
    lead = rf"(?:(?:{_LEAD})[,:]? ){{0,5}}"
    around = rf"{lead}(?:(?P<polite>{_POLITE}) {lead})?(?P<said>{phrase})(?:,? (?:{_TRAIL})){{0,3}}"
    return re.compile(around, re.IGNORECASE)


def _without(
    body: Sequence[BodyLine], own: Sequence[str], spans: Sequence[tuple[int, int]]
) -> list[BodyLine]:
    text = "\n".join(own)
    for start, end in spans:
        text = text[:start] + re.sub(r"[^\n]", "\0", text[start:end]) + text[end:]
    left = (re.sub(r"[,;:(]? ?\0+[,;:)]?", " ", line).strip() for line in text.split("\n"))
    return [
        line if words == before.strip() else BodyLine(words if any(map(str.isalnum, words)) else "")
        for line, before, words in zip(body, own, left, strict=True)
    ]
