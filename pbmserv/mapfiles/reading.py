"""From a map's files to the map that is stored, with what its players should be told."""

from collections import Counter
from contextlib import suppress
from typing import NamedTuple, get_args

from pbmserv.charsets import decode
from pbmserv.engine.maps.players import (
    MOST_JOKERS,
    USUAL_JOKERS,
    CardKind,
    PlayerContinent,
    PlayerMap,
    PlayerTerritory,
)
from pbmserv.mapfiles import checking, codes, conquest, domination, own_form
from pbmserv.mapfiles.draft import Draft, Format, lines_in_sections, quoted
from pbmserv.mapfiles.files import Bundle
from pbmserv.mapfiles.problems import LARGEST_TEXT, refusal
from pbmserv.prose.words import counted, territories


class Found(NamedTuple):
    """A map that can be played. `warnings` are of its oddities, and `notes` of files that it did without."""

    map: PlayerMap
    format: Format
    warnings: list[str]
    notes: list[str]


def read_map(bundle: Bundle) -> Found:
    """Raises MapError."""
    text = decode(
        bundle.main.content(LARGEST_TEXT, "a map's file is a short text, so check that this is it")
    ).text
    draft = _draft_of(text, bundle.main.key)
    joined = checking.joined(draft)
    draft.warnings[:0] = checking.oddities(draft, joined)
    notes = [*_take_cards(draft, bundle), *_take_regions(draft, bundle)]
    _complete_deck(draft)
    return Found(_coded(draft, joined), draft.format, draft.warnings, notes)


def _draft_of(text: str, file_name: str) -> Draft:
    sections = {line.section for line in lines_in_sections(text)}
    if own_form.looks_like_it(text) or (
        file_name.endswith(".toml") and sections.isdisjoint(("map", "countries"))
    ):
        return own_form.read(text)
    if "territories" not in sections and sections & domination.SECTIONS:
        return domination.read(text)
    if sections & conquest.SECTIONS:
        return conquest.read(text)
    mend = "a map is plain text, with the line [countries] for Domination or [Territories] for Conquest"
    raise refusal(1, "this is no map" if text.strip() else "the file is empty", mend)


def _take_cards(draft: Draft, bundle: Bundle) -> list[str]:
    if not draft.cards:
        return []
    if not (file := bundle.find(draft.cards)):
        return [f"its cards {quoted(draft.cards)} are not with it, so it gets an even deck"]
    deck = domination.read_cards(decode(file.content(LARGEST_TEXT, "check that it is the deck")).text)
    for land in draft.territories:
        land.card = deck.kinds.get(land.key)
    notes = []
    if missing := sum(land.card is None for land in draft.territories):
        notes.append(
            f"{quoted(file.name)} has no card for {territories(missing)}, so the deck is filled evenly"
        )
    if deck.jokers > MOST_JOKERS:
        notes.append(
            f"{quoted(file.name)} has {counted(deck.jokers, 'wildcard')}, and {USUAL_JOKERS} are played"
        )
    elif deck.kinds:
        draft.jokers = deck.jokers
    return notes


def _complete_deck(draft: Draft) -> None:
    """Give each territory that has no card the kind of which there are fewest."""
    kinds: tuple[CardKind, ...] = get_args(CardKind)
    counts = Counter(land.card for land in draft.territories)
    for land in draft.territories:
        if land.card is None:
            land.card = min(kinds, key=counts.__getitem__)
            counts[land.card] += 1


def _take_regions(draft: Draft, bundle: Bundle) -> list[str]:
    artwork, file = bundle.find(draft.artwork), bundle.find(draft.regions)
    if artwork or file:
        from pbmserv.mapfiles import regions

        if artwork:
            with suppress(regions.UnusablePictureError):
                regions.opened(artwork)
        try:
            outlines = regions.outlines_in(regions.opened(file), draft) if file else []
        except regions.UnusablePictureError as error:
            draft.warnings.append(
                f"the picture {quoted(draft.regions)} {error}, so the map is drawn as a network"
            )
            return []
        for land, own in zip(draft.territories, outlines, strict=False):
            land.outlines = own
    if draft.regions and not file:
        return [f"its picture {quoted(draft.regions)} is not with it, so it is drawn as a network"]
    return []


def _coded(draft: Draft, joined: checking.Joined) -> PlayerMap:
    lands, kept = draft.territories, sorted(joined.members)
    homes = {land: continent for continent, members in joined.members.items() for land in members}
    # Only in our own form is a key the code that its author chose.
    has_codes = draft.format == "TOML"
    home_names = [draft.continents[homes[at]].name if at in homes else "" for at in range(len(lands))]
    land_codes = codes.territory_codes(
        [land.name for land in lands], home_names, [land.key * has_codes for land in lands]
    )
    continents = [draft.continents[at] for at in kept]
    continent_codes = codes.continent_codes(
        [each.name for each in continents], [each.key * has_codes for each in continents]
    )
    code_of_home = dict(zip(kept, continent_codes, strict=True))
    for land, code in zip(lands, land_codes, strict=True):
        if has_codes and land.key not in (code, land.name):
            draft.warnings.append(
                f"line {land.line}: {quoted(land.key)} cannot be a code, so {land.name} is {code}"
            )
    return PlayerMap(
        territories=tuple(
            PlayerTerritory(
                code=land_codes[at],
                name=land.name,
                card=land.card or "infantry",
                borders=tuple(land_codes[other] for other in sorted(joined.borders[at])),
                continent=code_of_home[homes[at]] if at in homes else None,
                aliases=land.aliases,
                at=land.at,
                outlines=land.outlines,
            )
            for at, land in enumerate(lands)
        ),
        continents=tuple(
            PlayerContinent(code, each.name, each.bonus)
            for code, each in zip(continent_codes, continents, strict=True)
        ),
        jokers=USUAL_JOKERS if draft.jokers is None else draft.jokers,
        title=draft.title,
        author=draft.author,
    )
