"""The words of Simultaneous Risk's mails."""

from collections.abc import Sequence

from pbmserv.engine.narration.protocol import Vocabulary
from pbmserv.engine.view import Names
from pbmserv.games.simrisk.narrator import guidance, receipts
from pbmserv.games.simrisk.narrator.story import Story
from pbmserv.games.simrisk.rules.state import SimView
from pbmserv.prose.document import Block


class SimriskNarrator:
    vocabulary = Vocabulary()
    task = staticmethod(guidance.task)
    belongings = staticmethod(receipts.belongings)

    def dealt(self, view: SimView) -> Sequence[Block]:
        return []

    def receipt(self, view: SimView, names: Names, advises: bool = True) -> Sequence[Block]:
        return [*receipts.receipt(view, names, advises), *receipts.mates_orders(view, names)]

    def instructions(self, view: SimView, names: Names, brief: bool = False) -> Sequence[Block]:
        """The orders that stand, once he has sent any, and how to write others."""
        has_sent = view.sheet and (view.sheet.sent or view.sheet.planned)
        return [
            *(receipts.receipt(view, names) if has_sent else []),
            *guidance.instructions(view, names, brief),
        ]

    def story(self, view: SimView, names: Names) -> Sequence[Block]:
        return Story(view, view.last, names).as_report() if view.last else []

    def preview(self, view: SimView, names: Names) -> Sequence[Block]:
        return Story(view, view.last, names).as_preview() if view.last else []
