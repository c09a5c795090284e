"""Joins up what a draft refers to, refuses what cannot be played, and warns of what is merely odd."""

from collections import Counter
from collections.abc import Iterable, Sequence
from difflib import get_close_matches
from typing import NamedTuple

from pbmserv.engine.maps import borders as graph
from pbmserv.engine.maps.players import MOST_BORDERS
from pbmserv.mapfiles.draft import Draft, DraftContinent, DraftTerritory, Mention, quoted
from pbmserv.mapfiles.problems import MapError, refusal
from pbmserv.prose.words import counted, listed, territories

_MOST_NAMED = 6
_MOST_MENDS_SOUGHT = 20
_HEADINGS = {"Domination": "[countries]", "Conquest": "[Territories]", "TOML": "[territories]"}


class Joined(NamedTuple):
    """How a draft's territories and continents, each by its position there, belong together."""

    borders: dict[int, list[int]]
    # Only the continents that have a territory.
    members: dict[int, list[int]]


class _Index:
    """Finds the territory or continent that a line refers to, in any letter case if that leaves no doubt."""

    def __init__(self, draft: Draft, kind: str, things: Sequence[DraftTerritory | DraftContinent]) -> None:
        self._draft, self._kind = draft, kind
        self._exact: dict[str, int] = {}
        self._unknown: set[str] = set()
        for position, thing in enumerate(things):
            first = self._exact.setdefault(thing.key, position)
            if first != position:
                cause = (
                    f"{kind} {self._shown(thing.key)} is defined twice, first on line {things[first].line}"
                )
                draft.refuse(thing.line, cause, f"give each {kind} a {self._key_word} of its own")
        cases = Counter(key.casefold() for key in self._exact)
        self._folded = {key.casefold(): at for key, at in self._exact.items() if cases[key.casefold()] == 1}

    def find(self, mention: Mention) -> int | None:
        key = mention.key
        found = self._exact.get(key, self._folded.get(key.casefold()))
        if found is None and key not in self._unknown:
            self._unknown.add(key)
            cause = f"{self._kind} {self._shown(key)} is never defined"
            self._draft.refuse(mention.line, cause, self._mend(key))
        return found

    @property
    def _key_word(self) -> str:
        return "number" if self._draft.format == "Domination" else "name"

    def _shown(self, key: str) -> str:
        return key if self._key_word == "number" else quoted(key)

    def _mend(self, key: str) -> str:
        heading = "[continents]" if self._kind == "continent" else _HEADINGS[self._draft.format]
        if not self._exact:
            return f"the map has no {self._kind} at all, so list them under {heading}"
        may_be_misspelt = self._key_word == "name" and len(self._unknown) <= _MOST_MENDS_SOUGHT
        near = get_close_matches(key[:100], self._exact, n=1, cutoff=0.75) if may_be_misspelt else []
        correct = f"write {quoted(near[0])} if that is meant" if near else f"correct the {self._key_word}"
        return f"{correct}, or add it under {heading}"


def joined(draft: Draft) -> Joined:
    """Raises MapError with all the draft's problems, those of its reading too."""
    lands = draft.territories
    if len(lands) < 2 and not draft.problems:
        cause = f"the map has {'only one territory' if lands else 'no territories'}"
        draft.refuse(lands[0].line if lands else None, cause, f"list them under {_HEADINGS[draft.format]}")
    # A line that could not be read would make every mention of its territory a problem too.
    if draft.problems:
        raise MapError(*draft.problems)
    found = Joined({position: [] for position in range(len(lands))}, {})
    continents, places = _Index(draft, "continent", draft.continents), _Index(draft, "territory", lands)
    for position, land in enumerate(lands):
        home = None if land.continent is None else continents.find(Mention(land.continent, land.line))
        if home is not None:
            found.members.setdefault(home, []).append(position)
    for ends in draft.borders:
        source, target = map(places.find, ends)
        if source is not None and target is not None and target not in (source, *found.borders[source]):
            found.borders[source].append(target)
    if draft.problems:
        raise MapError(*draft.problems)
    _require_playable(draft, found.borders)
    return found


def _require_playable(draft: Draft, borders: dict[int, list[int]]) -> None:
    if len(graph.pairs(borders)) > MOST_BORDERS:
        raise refusal(
            draft.borders[-1][1].line, f"the map has more than {MOST_BORDERS:,} borders", "take some out"
        )
    main, *others = graph.pieces(borders, borders)
    if others:
        cut_off = [draft.territories[position] for position in others[-1]]
        raise refusal(
            cut_off[0].line,
            f"the map is in {len(others) + 1} separate pieces: no border joins "
            f"{_some(land.name for land in cut_off)} to {draft.territories[main[0]].name} and the rest",
            "add a border between the pieces" if draft.borders else "it has no borders at all, so list them",
        )


def oddities(draft: Draft, found: Joined) -> list[str]:
    """What a player should know of a map before he plays it as it is written."""
    borders, names = found.borders, [land.name for land in draft.territories]
    warnings = []
    if one_way := [f"from {names[source]} to {names[target]}" for source, target in graph.one_way(borders)]:
        warnings.append(f"{counted(len(one_way), 'one-way border')}: {_some(one_way, 12)}")
    if ends := [names[land] for land, others in borders.items() if not others]:
        warnings.append(f"{counted(len(ends), 'dead end')}, with no way out: {_some(ends)}")
    if shut := [names[land] for land, others in graph.reversed_borders(borders).items() if not others]:
        warnings.append(f"{territories(len(shut))} with no way in: {_some(shut)}")
    if gap := graph.out_of_reach(borders):
        warnings.append(
            f"no way leads from {names[gap[0]]} to {names[gap[1]]}, "
            "so a player could be out of reach for ever; every game on this map has a turn limit"
        )
    for position, continent in enumerate(draft.continents):
        if position not in found.members:
            warnings.append(f"the continent {continent.name} has no territory, and is left out")
        elif (count := len(graph.pieces(borders, found.members[position]))) > 1:
            warnings.append(f"the continent {continent.name} is in {count} pieces")
    return warnings


def _some(names: Iterable[str], most: int = _MOST_NAMED) -> str:
    every = list(names)
    return listed(every if len(every) <= most else [*every[: most - 1], f"{len(every) - most + 1} more"])
