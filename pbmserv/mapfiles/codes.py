"""Gives each territory a short code that recalls its name: `per` for Peru, and `z36` for Territory36."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, combinations, count, product
from string import ascii_lowercase

from pbmserv.engine.maps.players import CODE, CONTINENT_CODE
from pbmserv.engine.notation.english.terms import vocabulary
from pbmserv.engine.notation.odd_names import TAKEN_STEMS
from pbmserv.engine.notation.reserved import reserved_words

# A code that is an everyday word would turn talk into orders, and nobody wants to defend a rude one.
_SHUNNED = """act age ago aid aim air ale ant ape arc arm art ash ask ass ate awe axe bad bag ban bar bat
    bay bed bee beg bet bid big bin bit boo bow box boy bud bug bum bun bus cab can cap car cat cop cow cry
    cum cup cut dad dam den dew dig dim dip doc dog dot dry due dug ear eat egg ego era err etc eve eye fad
    fag fan far fat fed fee few fit fix flu foe fog fox fry fun fur fyi gap gas gay get gin god gun gut gym
    ham hat hen hid hip hop hot hub hug hut ice ill imo ink inn jam jap jar jaw jet jew job jog joy key kid
    kit lab lad lag lap law led leg let lid lie lip lit log lot low mad mat met mix mom mop mud mug mum nag
    nap net nig nil nod nun nut oak odd oil old omg ore owe owl pad pal pan pay pea pee pen per pet pie pig
    pin pit poo pot pro pub rag ram ran rap rat raw rid rim rip rob rod rot row rub rug run sad saw set sew
    sex shy sin sip sir six ski sky sly sob sod son spy sum tab tag tan tap tax tea tie tin tip tit toe ton
    toy tub tug two ugh van vet via vow wag war wax way web wet wig win wit wog wop wow wtf yay zip zoo ann
    ben bob dan eve ian jan jim joe jon kim lee liz ned pat ray ron roy sam sue ted tim tom anal anus cock
    cunt dick fuck nazi piss rape shit slut twat wank"""
# For names that are only numbered: a zone.
_ANY_STEM = "z"
_LITTLE_WORDS = frozenset({"of", "the", "and", "de", "do", "da", "du", "la", "le", "am", "an", "s"})
_COMMON_BEGINNINGS = re.compile(r"(?:nor|sou|eas|wes|cen|mid|upp|low|gre|ost|sud|sai)\w*|new|old|san|.{1,2}")
_NUMBERED = re.compile(r"([a-z ]*?) ?0*([0-9]{1,4}) ?([a-z]?)")
_PLAIN_LETTERS = str.maketrans(
    {"ß": "ss", "æ": "ae", "œ": "oe", "ø": "o", "ł": "l", "đ": "d", "ð": "d", "þ": "th"}
)


def territory_codes(names: Sequence[str], continents: Sequence[str], wishes: Sequence[str]) -> list[str]:
    """A code for each territory, given its name, its continent's, and the code that it would like."""
    spelt = [" ".join(_words(name)) for name in names]
    codes = {at: wish for at, wish in enumerate(wishes) if may_be_a_code(wish)}
    taken = {*codes.values(), *reserved_words(), *_SHUNNED.split()}
    taken.update(word for phrase in vocabulary().phrases for word in phrase.split())
    owners: dict[str, set[int]] = {}
    for at, name in enumerate(spelt):
        owners.setdefault(name.replace(" ", ""), set()).add(at)

    def give(at: int, offers: Iterable[str]) -> None:
        # No code may be another territory's name.
        free = (code for code in offers if code not in taken and at in owners.get(code, (at,)))
        if at not in codes and (code := next(free, None)):
            codes[at] = code
            taken.add(code)

    for at, offers in _numbered_offers(spelt, continents):
        give(at, offers)
    # `ala` would be taken for Alabama as readily as for Alaska, so neither gets it.
    beginnings = Counter(name.replace(" ", "")[:3] for name in spelt)
    lettered = [_lettered_offers(re.findall("[a-z]+", name), beginnings) for name in spelt]
    for turn in range(max(map(len, lettered))):
        for at, choices in enumerate(lettered):
            give(at, choices[turn : turn + 1])
    for at in range(len(names)):
        give(at, (f"{_ANY_STEM}{number}" for number in count(at + 1, 1000)))
    return [codes[at] for at in range(len(names))]


def may_be_a_code(word: str) -> bool:
    """Whether a code that a map's author chose can stand in orders: letters, or a short stem and a number."""
    numbered = re.fullmatch(r"([a-z]{1,2})[0-9]+[a-z]?", word)
    is_shaped = _may_be_a_stem(numbered[1]) if numbered else word.isalpha()
    return bool(re.fullmatch(CODE, word)) and is_shaped and word not in reserved_words()


def continent_codes(names: Sequence[str], wishes: Sequence[str]) -> list[str]:
    codes = {at: wish for at, wish in enumerate(wishes) if re.fullmatch(CONTINENT_CODE, wish)}
    for at, name in enumerate(names):
        offers = chain(
            (stem for stem in _stems(_words(name)) if len(stem) > 1), (f"c{number}" for number in count(1))
        )
        codes.setdefault(at, next(code for code in map(str.upper, offers) if code not in codes.values()))
    return [codes[at] for at in range(len(names))]


def _words(name: str) -> list[str]:
    """A name's words and numbers in plain lower case. `StannCreek` is two words."""
    parted = re.sub(r"(?<=[a-z])(?=[A-Z][a-z])", " ", name).lower().translate(_PLAIN_LETTERS)
    bare = re.sub(r"[\u0300-\u036f\ufffd'’]", "", unicodedata.normalize("NFKD", parted))
    return re.findall("[a-z]+|[0-9]+", bare)


def _numbered_offers(spelt: Sequence[str], continents: Sequence[str]) -> Iterator[tuple[int, list[str]]]:
    """Codes for the names that end in a number. Those that differ only in it share their first letters."""
    repeats = any(name.isdecimal() and times > 1 for name, times in Counter(spelt).items())
    families: dict[str, list[tuple[int, str, str]]] = {}
    for at, name in enumerate(spelt):
        if found := _NUMBERED.fullmatch(name):
            family = found[1] or (" ".join(_words(continents[at])) if repeats else _ANY_STEM)
            family = _ANY_STEM if family in ("t", "territory") else family
            families.setdefault(family, []).append((at, found[2], found[3]))
    stems: set[str] = set()
    # The shortest first, so that a name such as `a1` is its own code.
    for family in sorted(families, key=lambda family: min(len(family), 3)):
        stem = next(stem for stem in _stems(family.split()) if stem not in stems and _may_be_a_stem(stem))
        stems.add(stem)
        for at, number, letter in families[family]:
            codes = (f"{stem}{number}{suffix}" for suffix in (letter, *"bcdefgh"))
            yield at, [code for code in codes if re.fullmatch(CODE, code)]


def _may_be_a_stem(stem: str) -> bool:
    return stem not in TAKEN_STEMS and (len(stem) == 1 or stem not in reserved_words())


def _stems(words: Sequence[str]) -> Iterator[str]:
    """One or two letters for these words, the best first, and in the end any two."""
    lettered = [word for word in words if word.isalpha()]
    letters = "".join(lettered)
    if len(letters) in (1, 2):
        yield letters
    if lettered:
        yield "".join(word[0] for word in lettered[:2])
        yield from (letters[0] + letter for letter in letters[1:])
    yield from map("".join, product(dict.fromkeys(letters[:1] + ascii_lowercase), ascii_lowercase))


def _lettered_offers(words: Sequence[str], beginnings: Counter[str]) -> list[str]:
    """Codes of three letters and then of four, the most memorable first."""
    own = "".join(words)[:3]
    words = [word for word in words if word not in _LITTLE_WORDS] or words
    letters = "".join(words)
    if len(letters) < 2:
        return []
    first, last = words[0], words[-1]
    offers = [letters[:3]]
    if len(words) > 1:
        initials = ["".join(word[0] for word in words[:3])] * (len(words) > 2)
        joined = [*initials, first[0] + last[:2], first[:2] + last[0]]
        offers = joined + offers if _COMMON_BEGINNINGS.fullmatch(first) else offers + joined
    consonants = letters[0] + re.sub(r"[aeiou]|(.)(?=\1)", "", letters[1:])
    offers += [consonants[:3], letters[:4], letters[:2] + letters[-1]]
    offers += [letters[0] + "".join(pair) for pair in combinations((consonants[1:] + letters[1:])[:8], 2)]
    offers += [letters[:2] + letter for letter in ascii_lowercase]
    clear = (
        code for code in offers if len(code) > 2 and (code == letters or beginnings[code] <= (code == own))
    )
    return list(dict.fromkeys(clear))
