"""The names on a map, and the words that nearly are one."""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cached_property, lru_cache
from itertools import pairwise, product

from pbmserv.engine.maps import GameMap, Sea, Territory
from pbmserv.engine.notation.cleaning import letters_of
from pbmserv.engine.notation.odd_names import OddNames

_LONGEST_WORD = 30
_SHORTEST_PREFIX = 4
# The share of their pairs of letters that `Brasilien` has in common with `Brazil`, and a little less.
_ALIKE = 0.42
_WORDS_REMEMBERED = 4096
# The ways to write each word that many names begin with.
_SHORT_FORMS = {
    word: forms
    for forms in (
        ("northern", "north", "n", "nth"),
        ("southern", "south", "s", "sth"),
        ("eastern", "east", "e"),
        ("western", "west", "w"),
        ("northwest", "northwestern", "nw"),
        ("northeast", "northeastern", "ne"),
        ("southwest", "southwestern", "sw"),
        ("southeast", "southeastern", "se"),
        ("central", "cent", "c"),
        ("middle", "mid", "m"),
        ("great", "gt", "g"),
        ("new", "n"),
    )
    for word in forms
    if len(word) > 2
}


class TypoFinder:
    """Finds the words that are one typo away: a letter added, lost, changed, or swapped with the next."""

    def __init__(self, words: Iterable[str]) -> None:
        self._patterns: dict[str, list[str]] = {}
        for word in words:
            for pattern in (word, *(f"{word[:at]}?{word[at + 1 :]}" for at in range(len(word)))):
                self._patterns.setdefault(pattern, []).append(word)

    def near(self, typed: str) -> list[str]:
        if len(typed) > _LONGEST_WORD:
            return []
        cuts = [(typed[:at], typed[at:]) for at in range(len(typed) + 1)]
        patterns = (
            *(head + tail[1::-1] + tail[2:] for head, tail in cuts),
            *(head + tail[1:] for head, tail in cuts),
            *(f"{head}?{tail}" for head, tail in cuts),
            *(f"{head}?{tail[1:]}" for head, tail in cuts),
        )
        return list(dict.fromkeys(word for pattern in patterns for word in self._patterns.get(pattern, ())))


class PlaceNames:
    """Every code, name, alias and short name of a map's territories and, if asked, its seas."""

    def __init__(self, game_map: GameMap, with_seas: bool, odd: OddNames | None = None) -> None:
        """`odd` is for a player's map, of whose names only the plain ones are known here."""
        self.map, self.odd = game_map, odd
        seas = game_map.seas if with_seas else {}
        places: dict[str, Territory | Sea] = {**game_map.territories, **seas}
        self._titles = (
            odd.plain
            if odd
            else {
                title: code
                for code, place in places.items()
                for title in (place.name, *getattr(place, "aliases", ()))
            }
        )
        self._places = places
        short = _grouped((name, code) for title, code in self._titles.items() for name in _short_names(title))
        self.names = {name: codes[0] for name, codes in short.items() if len(codes) == 1}
        if odd:
            self.names = {name: code for name, code in self.names.items() if not odd.is_spoken_for(name)}
        self.names |= {letters_of(title): code for title, code in self._titles.items()}
        self.codes = self.names | {code: code for code in places}
        self.beginnings = {name[:length] for name in self.names for length in range(1, len(name))}
        self.last_words = {letters_of(title.split()[-1]) for title in self._titles}
        # `Atlantic` is every sea with that word in its name.
        self.oceans = _grouped(
            (word, code)
            for code, sea in seas.items()
            for word in map(letters_of, sea.name.split())
            if word not in _SHORT_FORMS and word not in ("ocean", "sea")
        )
        self.suggestions = lru_cache(_WORDS_REMEMBERED)(self._suggestions)

    def _suggestions(self, typed: str) -> tuple[str, ...]:
        """The codes that a word which is no name most likely means, best first."""
        word = letters_of(typed[: 2 * _LONGEST_WORD])
        if word in self._regions:
            return self._regions[word]
        found = self._typos.near(word)
        if not found and len(word) >= _SHORTEST_PREFIX:
            found = self._begun.get(word) or self._alike(word) * (len(word) > _SHORTEST_PREFIX)
        return tuple(dict.fromkeys(self._spellings[name] for name in found))

    def _alike(self, word: str) -> list[str]:
        """The two names that have most pairs of letters in common with the word, if they have enough."""
        pairs = _pairs(word)
        shared = Counter(name for pair in pairs for name in self._by_pair.get(pair, ()))
        scores = {
            name: 2 * count / (len(word) + len(name) + 2) for name, count in shared.items() if count > 2
        }
        best = max(scores.values(), default=0)
        return [name for name, score in scores.items() if score >= max(_ALIKE, best - 0.05)][:2]

    @cached_property
    def _spellings(self) -> dict[str, str]:
        """The codes and full names, but not the short ones: `UK` is one slip from too many words."""
        titles = {letters_of(title): code for title, code in self._titles.items() if len(title) > 3}
        odd = {name: code for name, code in self.odd.lettered().items() if len(name) > 3} if self.odd else {}
        return {code: code for code in self._places if code.isalpha()} | odd | titles

    @cached_property
    def _typos(self) -> TypoFinder:
        return TypoFinder(self._spellings)

    @cached_property
    def _begun(self) -> dict[str, list[str]]:
        begun: dict[str, list[str]] = {}
        for name in self._spellings:
            for length in range(_SHORTEST_PREFIX, len(name)):
                begun.setdefault(name[:length], []).append(name)
        return begun

    @cached_property
    def _by_pair(self) -> dict[str, tuple[str, ...]]:
        return _grouped((pair, name) for name in self._spellings if len(name) > 3 for pair in _pairs(name))

    @cached_property
    def _regions(self) -> dict[str, tuple[str, ...]]:
        """The territories of each continent, of each place nearby, and with each last word in their names."""
        game_map = self.map
        named = [(title.split()[-1], code) for title, code in self._titles.items() if " " in title]
        named += [(name, code) for code, names in game_map.nearby.items() for name in names]
        for key, continent in game_map.continents.items():
            named += [(continent.name, code) for code in game_map.members[key]]
        return _grouped((letters_of(name), code) for name, code in named if len(name) > 2)


def _short_names(title: str) -> Iterator[str]:
    """`Western Europe` is also `West Europe` and `W Europe`."""
    *firsts, last = map(letters_of, title.split())
    for forms in product(*(_SHORT_FORMS.get(word, (word,)) for word in firsts[:2])):
        yield "".join((*forms, *firsts[2:], last))


def _pairs(word: str) -> list[str]:
    return list(dict.fromkeys(map("".join, pairwise(f" {word} "))))


def _grouped(pairs: Iterable[tuple[str, str]]) -> dict[str, tuple[str, ...]]:
    groups: dict[str, dict[str, None]] = {}
    for key, value in pairs:
        groups.setdefault(key, {})[value] = None
    return {key: tuple(values) for key, values in groups.items()}
