"""A map by itself: its picture, and each territory's code and borders."""

from collections.abc import Iterator

from pbmserv.engine.maps import GameMap, add_map, load_map
from pbmserv.engine.maps.borders import pairs
from pbmserv.engine.view import bare_view
from pbmserv.notices import MapSheet
from pbmserv.prose.document import Block, Document, Heading, Paragraph, Picture, Verbatim
from pbmserv.prose.words import counted, territories
from pbmserv.reports.recipient import Recipient


def map_sheet(notice: MapSheet, recipient: Recipient) -> tuple[str, Document]:
    game_map = add_map(notice.name, notice.source) if notice.source else load_map(notice.name)
    alt = "The map, with each territory's code. The text below lists them all."
    picture = [Picture("map", alt, recipient.draw(bare_view(game_map.name), {}))] if recipient.draw else []
    title = f"The map {notice.name}"
    return title, Document(title, [*notice.preface, *picture, *about(game_map)])


def about(game_map: GameMap) -> Iterator[Block]:
    """Its names are a player's words, so they stand behind bars."""
    borders = counted(len(pairs(game_map.borders)), "border")
    continents = counted(len(game_map.continents), "continent")
    yield Heading("Its territories")
    yield Paragraph(f"It has {territories(len(game_map.territories))}, {continents} and {borders}.")
    author = game_map.source.author if game_map.source else ""
    if credit := ", ".join(filter(None, (game_map.title, author and f"by {author}"))):
        yield Verbatim([credit])
    for code, continent in [*game_map.continents.items(), (None, None)]:
        lines = [
            f"{land.name} ({key}): {' '.join(land.borders) or 'no way out'}"
            for key, land in game_map.territories.items()
            if land.continent == code
        ]
        heading = f"{continent.name}, with a bonus of {continent.bonus}" if continent else "In no continent"
        if lines:
            yield Verbatim([f"== {heading} ==", *lines])
