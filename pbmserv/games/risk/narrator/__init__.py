"""The words of Classic Risk's mails."""

from pbmserv.engine.narration.protocol import Vocabulary
from pbmserv.games.risk.narrator import belongings, guidance, last_turn, receipt
from pbmserv.games.risk.rules.state import RiskView
from pbmserv.prose.document import Block


class RiskNarrator:
    vocabulary = Vocabulary()
    task = staticmethod(guidance.task)
    instructions = staticmethod(guidance.instructions)
    story = staticmethod(last_turn.story)
    belongings = staticmethod(belongings.belongings)
    receipt = staticmethod(receipt.receipt)
    preview = staticmethod(last_turn.preview)

    def dealt(self, view: RiskView) -> list[Block]:
        return []
