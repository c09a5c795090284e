"""Finds the requests in a mail's own words. Only a whole sentence or clause is one, so no mention is."""

import re
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import islice, product

from pbmserv.commands.catalogue import REQUESTS
from pbmserv.commands.request import Wish
from pbmserv.engine.notation.addressing import address_in
from pbmserv.engine.notation.cleaning import is_full
from pbmserv.engine.notation.table_talk import split_talk
from pbmserv.patterns import lazy_pattern
from pbmserv.prose.lines import BodyLine, typed
from pbmserv.prose.yes_or_no import sounds_automatic

_MOST_SENTENCES = 60
_LONGEST_SENTENCE = 400
_MOST_CLAUSES = 12
_MOST_TRIES = 150
_PLAIN_ORDER = lazy_pattern(r"\W*+[a-z]{3} (?:[0-9]++|all)(?: ?-?> ?[a-z]{3})?\s*+", re.IGNORECASE)
_ASKS_NOTHING = lazy_pattern(
    rf"(?:{_PLAIN_ORDER.pattern}|pass|wait|cards(?: [a-z]{{3}}){{3}})?", re.IGNORECASE
)
# A full stop ends a sentence, but not within a date, a userid or "10 Aug. to".
_SENTENCE = lazy_pattern(
    r"(?:[^.!?\n]|\.(?=[\w/+-])|(?<=[0-9a-z])\.(?= (?:[0-9]{1,2}\b(?! ?-?>)|to |- )))++[.!?]*+"
)
_CLAUSE_BREAK = lazy_pattern(
    r"[,;()…☀-➿🀀-🫿]|:(?![0-9])| [-–—]++ |—| (?=(?:so|but|and|because|as|since)\b)", re.IGNORECASE
)
_DECORATION = lazy_pattern(r"[:;]-?[()DP](?!\w)|[^\w\s,.:/+#=@'–—−-]")
_OPEN_END = lazy_pattern(r"(?:[0-9,]|\b(?:to|from|until|till|with|if|that|then|not|and|or|in|on|me|said))$")
_POLITE = (
    r"(?:can|could|would|will) (?:you|someone|somebody)|(?:can|could|shall|may) (?:we|i)|how (?:do|can) i"
    r"|(?:is it|would it be) (?:ok|possible) (?:to|if)|is there a way to"
)
_LEAD = (
    r"hi|hello|hey|ok|okay|oh|ah|ugh|well|right|sorry|please|kindly|actually|anyway|also|and|but|so|as"
    r"|because|since|just|btw|by the way|fyi|p\.?s\.?|gg|guys|folks|all|everyone|note(?: that)?|heads up"
    r"|(?:so|to let|letting) you know(?: that)?|i think|i guess|i'm afraid|unfortunately|sadly|how about you"
    r"|that's it"
)
_TRAIL = (
    r"please|thanks|thank you|thx|cheers|sorry|guys|folks|all|everyone|then|too|btw|by the way|fyi|lol|gg"
    r"|i'm afraid|if (?:that's|that is|it's) (?:ok|okay|al+ ?right|fine)|if possible|if you can"
    r"|for me|(?:right )?now|asap|immediately|at once|permanently|completely|for good"
)
_COURTESIES = lazy_pattern(rf"(?:(?:{_LEAD}|{_TRAIL})\b\W*+){{0,6}}", re.IGNORECASE)
# In another clause, these make a sentence a threat, a report or a guess.
_NOT_MEANT = lazy_pattern(
    r"\b(?:if|unless|otherwise|or|when(?:ever)?|once|said|says?|told|wrote|writes?|asked|typed?|thought"
    r"|suppose|imagine|pretend|maybe|perhaps|example|wish|not$|one more(?! thing)|next time)\b",
    re.IGNORECASE,
)
_JOKE = lazy_pattern(
    r"(?:\b(?:(?:just|only) (?:kidding|joking)|jk|j/k|not really)|\? (?:never|no way|not a chance))\b",
    re.IGNORECASE,
)
_OF_HIMSELF = lazy_pattern(r" ?(?:i|we|my)\b", re.IGNORECASE)
_SPELLINGS = {
    "[’‘`´]": "'",
    r"\bi ?a?m\b": "I'm",
    r"\bi (?:will|shall)\b": "I'll",
    r"\bi have(?= (?:just |got |booked |moved |had |been |decided |come ))": "I've",
    r"\bpl[sz]\b": "please",
    r"\bwk\b": "week",
    r"\bhols\b": "holiday",
    r"\bi would\b": "I'd",
    r"\bhalf a day\b": "12 hours",
    r"\bwanna\b": "want to",
    r"\bit is\b": "it's",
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
    applies: Callable[[Wish], bool] = lambda wish: not wish.is_bare_answer,
    seat_names: Collection[str] = (),
) -> Wishes:
    """The requests that were typed outside press. Of an away note or a joke, only keywords count."""
    if all(map(_ASKS_NOTHING.fullmatch, typed(body))):
        return Wishes((), body)
    own = _own_words(body, seat_names)
    start, closing = _closing_text(own, applies)
    body, own = [*body[:start], *(line for line in body[start:] if not line.is_typed)], own[:start]
    own += [""] * (len(body) - start)
    is_earnest = not sounds_automatic(own) and not _JOKE.search(" ".join(own))
    clauses = list(islice(_clauses(_unwrapped(own), seat_names), _MOST_TRIES))
    taken: dict[tuple[int, int], Wish] = {}
    for guessing, (start, end, words, is_asked) in product((False, True), clauses):
        if any(start < other_end and other_start < end for other_start, other_end in taken):
            continue
        readings = (wish for wish in _readings(words, is_asked, guessing) if is_earnest or wish.is_keyword)
        if wish := next(filter(applies, readings), None):
            taken[start, end] = wish
    found: list[Wish] = []
    for _, wish in sorted(taken.items()):
        if REQUESTS[wish.keyword].is_gathered or not any(_is_same(wish, each) for each in found):
            found.append(wish)
    # A guess may have an order among its words, so they stay.
    spans = [span for span, wish in taken.items() if not wish["guess"]]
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
    for at, line in enumerate(own if seat_names else ()):
        if (address := address_in(line, seat_names)) and address.is_sure:
            own[at] = ""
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
        is_cut = is_full(line, f"{word}        ") or line.endswith(
            (" from", " until", " to", " not", " never")
        )
        is_wrapped = goes_on and is_cut and not _PLAIN_ORDER.fullmatch(below)
        pieces += [line, " " if is_wrapped else "\n"]
    return "".join(pieces)


def _clauses(text: str, seat_names: Collection[str]) -> Iterator[tuple[int, int, str, bool]]:
    """Each run of clauses that may be a request, longest first: its span, its words, and whether it asks."""
    sentences = (each for each in _SENTENCE.finditer(text) if not _PLAIN_ORDER.fullmatch(each[0]))
    for found in islice(sentences, _MOST_SENTENCES):
        sentence = found[0]
        breaks = list(islice(_CLAUSE_BREAK.finditer(sentence), _MOST_CLAUSES))
        if len(sentence) > _LONGEST_SENTENCE or len(breaks) == _MOST_CLAUSES:
            continue
        ends = [len(sentence), *(each.start() for each in reversed(breaks))]
        for start, end in product([0, *(each.end() for each in breaks)], ends):
            before, clause, after = sentence[:start], sentence[start:end], sentence[end:]
            # As in "Bob, leave the game".
            if before.strip(" ,:").lower() in seat_names and not _OF_HIMSELF.match(clause):
                continue
            if start < end and (words := _meant(clause, f"{before} {after}")):
                is_asked = "?" in sentence[-3:] and not any(map(str.isalpha, after))
                yield found.start() + start, found.start() + end, words, is_asked


def _meant(clause: str, around: str) -> str:
    """The clause's words, tidied; or none, if the rest of its sentence shows that they ask for nothing."""
    is_quotation = clause.strip().startswith(('"', "“")) and not clause.strip(' "“”.!').isupper()
    if is_quotation or ">" in clause or _NOT_MEANT.search(around := _tidied(around)):
        return ""
    words = _tidied(clause)
    # As in "Bob, resign!", and in a list.
    is_fragment = " " not in words and not words.isupper()
    return "" if is_fragment and not _COURTESIES.fullmatch(around) else words


def _readings(text: str, is_asked: bool, guessing: bool) -> Iterator[Wish]:
    for declared in REQUESTS.values():
        for phrase in declared.phrases:
            found = ("<guess>" in phrase) == guessing and _pattern(phrase).fullmatch(text)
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
