"""What reports, receipts and previews share, and the preview itself. Each gives a subject and a document."""

from collections.abc import Iterator, Sequence

import msgspec
from msgspec import Raw

from pbmserv.engine.options import spell_options
from pbmserv.engine.view import PlayerId, View
from pbmserv.games import GAMES, game_on
from pbmserv.notices import BoardFacts, Preview, Receipt, Report
from pbmserv.prose.document import Block, Callout, Document, Picture
from pbmserv.prose.words import listed
from pbmserv.reports.order_lists import refusals
from pbmserv.reports.recipient import Recipient


class BoardMail:
    """Writes one notice about a board for one recipient."""

    def __init__(self, notice: Report | Receipt | Preview, recipient: Recipient) -> None:
        self._facts, self._recipient = notice.board, recipient
        self._game = game_on(notice.board.game, notice.board.map)
        self._narrator, self._words = self._game.narrator, self._game.narrator.vocabulary
        self._view = self._decoded(notice.view)
        self._turn = self._view.progress.turn

    def preview(self, notice: Preview) -> tuple[str, Document]:
        return "A preview", self._document(
            Callout("This is only a preview. Nothing was stored, and your real orders are as they were."),
            *refusals(self._words.refusals_heading, notice.refused),
            *self._narrator.preview(self._view, self._facts.names),
            *self._map(),
        )

    def _document(self, *blocks: Block) -> Document:
        title = f"{self._game.title}: board {self._facts.number}, turn {self._turn}"
        return Document(title, list(blocks))

    def _named(self, players: Sequence[PlayerId]) -> str:
        return listed(self._facts.names[player] for player in players)

    def _decoded(self, stored: Raw) -> View:
        view: View = msgspec.json.decode(stored, type=self._game.rules.view_type)
        return view

    def _map(self) -> Iterator[Block]:
        if draw := self._recipient.draw:
            shown = f"Map of board {self._facts.number} at turn {self._turn}"
            png = draw(self._view, self._facts.names)
            yield Picture("map", f"{shown}. The text below lists every territory.", png)


def terms_of(facts: BoardFacts, view: View) -> list[str]:
    options = spell_options(GAMES[facts.game].rules.options, view.options | {"map": view.map})
    terms = [*options, *facts.terms, "rated" if facts.rated else "unrated"]
    if facts.private:
        terms.append("private")
    if facts.master:
        terms.append(f"master {facts.master}")
    return terms
