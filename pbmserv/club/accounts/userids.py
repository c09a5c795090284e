"""What may be a userid. None may pose as the server, its staff or another player."""

import re
import unicodedata
from contextlib import suppress
from functools import cache
from itertools import chain, count

import idna
from sqlalchemy import func, select

from pbmserv.club.context import Context, PlayError
from pbmserv.club.payer import mailbox_of
from pbmserv.engine.view import COLOURS, NEUTRAL
from pbmserv.store.tables import Account

LONGEST_NAME = 24
BOT_NAME = re.compile(r"bot[0-9]*")
_NAME = re.compile(r"[^\W_][\w.-]*(?<![.-])")
# Words that a command would not read as a userid.
_RESERVED = {
    *COLOURS,
    NEUTRAL,
    *("all", "active", "inactive", "next", "master", "none", "nobody", "off"),
    *("and", "vs", "to", "with", "by"),
}
# Refused as any part of a userid, as in `site-admin` or `pbmserv2`.
_OFFICES = ("admin", "admins", "administrator", "moderator", "operator", "pbmserv", "postmaster", "sysop")
# Refused only as the whole of one.
_TITLES = (
    *(
        "abuse",
        "bot",
        "gamemaster",
        "hostmaster",
        "mailerdaemon",
        "master",
        "noreply",
        "organiser",
        "organizer",
    ),
    *("server", "siteadmin", "staff", "support", "sysadmin", "system", "theadmin", "theserver", "webmaster"),
)
# These go with any script: digits and marks, and the scripts that East Asia mixes.
_MIXABLE = {"COMMON", "INHERITED", "HAN", "HIRAGANA", "KATAKANA", "HANGUL", "BOPOMOFO", "Unknown"}
_HONORIFICS = {"mr", "mrs", "ms", "miss", "mx", "dr", "prof", "rev", "sir", "jr", "sr", "phd", "md", "the"}
_SMALL_CAPITAL = "LATIN LETTER SMALL CAPITAL "


def is_reserved(name: str) -> bool:
    return name in _RESERVED or BOT_NAME.fullmatch(name) is not None


def require_valid(context: Context, name: str, apart_from: str = "") -> None:
    """Raise PlayError unless an account may take this lower-case name, if nobody has just that one."""
    if objection := _objection(context, name):
        raise PlayError(objection)
    look = _look_of(name)
    for other, others_look in zip(*_names_and_looks(context), strict=True):
        if others_look == look and other not in (name, apart_from):
            raise PlayError(f'That userid looks too much like "{other}", which is taken. Choose another.')


def _names_and_looks(context: Context) -> tuple[list[str], list[str]]:
    """Of every account. No column has the looks, so all are worked out, and as one text that is quick."""
    names = context.session.scalar(select(func.aggregate_strings(Account.name, "\n")))
    return (names.split("\n"), _look_of(names).split("\n")) if names else ([], [])


def _objection(context: Context, name: str) -> str:
    from confusable_homoglyphs.categories import unique_aliases

    # Many scripts write their vowels as marks on a letter.
    if len(name) > LONGEST_NAME or not _NAME.fullmatch(name[:1] + _without_marks(name[1:])):
        return f"A userid has at most {LONGEST_NAME} letters or digits, with _ . or - only between them."
    look = _look_of(name)
    if is_reserved(name) or not look or look in map(_look_of, COLOURS) or _is_official(context, name):
        return "That userid is, or looks like, a word that the server itself uses. Choose another."
    if len(unique_aliases(name) - _MIXABLE) > 1:
        return "That userid mixes alphabets, such as Latin and Cyrillic. Keep to one."
    return ""


def free_for(context: Context, display_name: str, address: str) -> str:
    """A userid for a newcomer: `rita`, else `rita-j`, `rita-jones` or `rita2`; or one from his address."""
    words = _words_of(display_name) or _words_of(
        re.sub(r"[\d._]+", " ", address.partition("@")[0].split("+")[0])
    )
    first, last = (words[0], words[-1]) if words else ("player", "player")
    plain = [first, f"{first}-{last[0]}", f"{first}-{last}"] if len(words) > 1 else [first]
    taken = set(_names_and_looks(context)[1])
    # `admin2` is refused as `admin` is, so numbers may never help.
    numbered = [f"{first[: LONGEST_NAME - 3]}{number}" for number in range(2, 100)]
    candidates = chain(plain, numbered, (f"player{number}" for number in count(1)))
    return next(name for name in candidates if _look_of(name) not in taken and not _objection(context, name))


def from_words(name: str) -> str:
    """A name as people write theirs, such as `Rita O'Neill`, in the letters of a userid."""
    return "-".join(re.sub(r"['’]", "", name).lower().split())


def _words_of(display_name: str) -> list[str]:
    """The words of a display name, with the given name first, and without titles, initials or remarks."""
    name = re.sub(r"\(.*?\)|\[.*?\]|['’]|(?: via | [|/-] ).*", "", unicodedata.normalize("NFC", display_name))
    family, _, given = name.lower().partition(",")
    letters = (
        each if unicodedata.category(each)[0] in "LM" or each == "-" else " " for each in f"{given} {family}"
    )
    words = [word.strip("-")[:LONGEST_NAME] for word in "".join(letters).split() if word.strip("-")]
    return [word for word in words if word not in _HONORIFICS and (len(word) > 1 or not word.isascii())]


def _is_official(context: Context, name: str) -> bool:
    own = mailbox_of(context.settings.address).partition("@")[0]
    parts = re.split(r"[_.-]", name)
    # A digit may stand for a letter, as in `adm1n`, or only number the name.
    parts += [part.strip("0123456789") for part in parts]
    wholes = {_roughly(name), _roughly(name.rstrip("0123456789"))}
    is_title = not wholes.isdisjoint(map(_roughly, (*_OFFICES, *_TITLES)))
    is_office = not set(map(_roughly, parts)).isdisjoint(map(_roughly, _OFFICES))
    return is_title or is_office or _roughly(name) == _roughly(own)


def _roughly(name: str) -> str:
    """A name's look without accents or separators, and with i as l. Real names differ by as little."""
    return re.sub(r"[_.-]", "", _without_marks(_look_of(name))).replace("i", "l")


def _look_of(name: str) -> str:
    """One spelling for all names that look alike: their skeleton, as Unicode's report 39 has it."""
    # The data takes 0 for O, and a Cyrillic в for a small capital B, so one round is not enough.
    for _ in range(2):
        name = unicodedata.normalize("NFKD", name).lower()
        name = name.translate({ord(each): _look_of_character(each) for each in set(name)})
    return name


@cache
def _look_of_character(character: str) -> str:
    # Domain names have the same trouble, so their tables know which characters show nothing.
    with suppress(idna.InvalidCodepoint):
        if not idna.uts46_remap(character, std3_rules=False):
            return ""
    if len(letter := unicodedata.name(character, "").removeprefix(_SMALL_CAPITAL)) == 1:
        character = letter.lower()
    return _prototypes().get(character, character).lower()


@cache
def _prototypes() -> dict[str, str]:
    """What each character can be taken for. The library lists each pair both ways round."""
    from confusable_homoglyphs.confusables import confusables_data

    def rank(text: str) -> tuple[int, bool, int, str]:
        return len(confusables_data[text]), text.isascii(), len(text), text

    pairs = ((text, alike[0]["c"]) for text, alike in confusables_data.items() if len(alike) == 1)
    # Right-to-left letters stand between direction marks there.
    return {text.strip("\u200e"): other.strip("\u200e") for text, other in pairs if rank(other) > rank(text)}


def _without_marks(text: str) -> str:
    return "".join(each for each in text if unicodedata.category(each)[0] != "M")
