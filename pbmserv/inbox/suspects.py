"""Finds the words of a mail that stand where a password might, though no command asks for one there."""

import re
from collections.abc import Collection, Iterator, Sequence

from pbmserv.commands.parser import heads_with_password
from pbmserv.engine.notation.table_talk import NEW_PASSWORD, is_talk
from pbmserv.patterns import lazy_pattern
from pbmserv.prose.lines import BodyLine, Origin


def any_of(texts: Collection[str]) -> str:
    return "|".join(re.escape(text) for text in sorted(texts, key=len, reverse=True))


PASSWORD_VERBS = any_of({head[-1] for head in heads_with_password()})
_PUNCTUATION = "\"'“”‘’`()<>,;:"
_SIGN_OF_AN_ORDER = lazy_pattern(r"[\d>]")
_VERB = lazy_pattern(rf"\b(?:{PASSWORD_VERBS}) ", re.IGNORECASE)
# A word, and after it neither an arrow nor a count.
_TWO_WORDS = lazy_pattern(r"(?<!\S)[^\W\d]\S*+ ++(?![-=]*+>|[0-9]{1,3}(?!\S))\S")
_ODD_WORD = lazy_pattern(r"\s*+(?=[^\s\d]*+\d)([^\s>]{6,128}+)\s*+")
# Letters with a digit or a sign, as no order, address or link has them.
ODD_WORD_IN_LINE = lazy_pattern(
    r"(?<!\S)(?=\S{0,127}[^\W\d])(?=\S{0,127}?(?:[\d#$%&+^—–]|--))[^\s>@/:,;()]{6,128}+(?!\S)"
)


def may_hold_password(lines: Sequence[BodyLine]) -> bool:
    """Whether a body needs a search for passwords. Plain orders do not, which saves a look at the account."""
    return any(_is_wordy(line.text) and (line.is_new or _may_be_echoed(line.text)) for line in lines)


def _may_be_echoed(quoted: str) -> bool:
    is_attribution = quoted.endswith(":")
    return bool(_VERB.search(quoted) or (_SIGN_OF_AN_ORDER.search(quoted) and not is_attribution))


def _is_wordy(text: str) -> bool:
    return bool(
        _TWO_WORDS.search(text)
        or ODD_WORD_IN_LINE.search(text)
        or _ODD_WORD.fullmatch(text)
        or NEW_PASSWORD.match(text)
    )


def unread_origins(lines: Sequence[BodyLine]) -> set[Origin]:
    """Those whose suspects are blanked unseen, since they are not worth a hash. Press must stay whole."""
    has_talk_below = any(is_talk(line.text) for line in lines if line.origin is Origin.BELOW_QUOTE)
    return {Origin.SIGNATURE, Origin.UNMARKED_QUOTE, *([] if has_talk_below else [Origin.BELOW_QUOTE])}


def suspects(lines: Sequence[str], userids: Collection[str]) -> Iterator[str]:
    """Words that stand where a password might: beside a userid; and then any that look like one."""
    # First what is shaped like a command, since only a few are tried.
    for line in sorted(lines, key=lambda line: not _VERB.search(line)):
        if found := _ODD_WORD.fullmatch(line):
            yield found[1]
        words = line.split()
        for index, word in enumerate(words):
            if word.strip(_PUNCTUATION).lower() not in userids:
                continue
            yield from (after.strip(_PUNCTUATION) for after in words[index + 1 : index + 2])
            if index > 1 and not words[index - 1].endswith(","):
                yield words[index - 1]
    for line in lines:
        yield from ODD_WORD_IN_LINE.findall(line)
