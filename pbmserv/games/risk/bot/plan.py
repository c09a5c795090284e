"""A script in the making, and the board as it will be if the dice are average."""

from pbmserv.engine.dice import Dice
from pbmserv.engine.vetting import RefusalError, SkipError
from pbmserv.games.risk.bot.chances import expected_loss
from pbmserv.games.risk.rules.actions.dispatch import play
from pbmserv.games.risk.rules.combat import Combat, Outcome
from pbmserv.games.risk.rules.orders import Attacking, RiskOrder
from pbmserv.games.risk.rules.state import RiskView, Turn
from pbmserv.games.risk.rules.table import Table
from pbmserv.games.risk.rules.views import state_seen


def _average_luck(combat: Combat) -> Outcome:
    """A referee by whom the bot wins with average losses: it starts only battles that it should win."""
    return Outcome((min(max(0, expected_loss(combat.defenders)), combat.attackers - 1), combat.defenders))


class Plan:
    def __init__(self, view: RiskView, turn: Turn, luck: Dice) -> None:
        self.table = Table(state_seen(view), turn)
        self.luck = luck
        self.orders: list[RiskOrder] = []

    def order(self, order: RiskOrder) -> bool:
        """Add the order, unless the rules would refuse or skip it."""
        if self.table.turn.ended:
            return False
        try:
            play(self.table, order, _average_luck)
        except (RefusalError, SkipError):
            return False
        self.orders.append(order)
        return True

    @property
    def has_fought(self) -> bool:
        return any(isinstance(order, Attacking) for order in self.orders)

    def front(self) -> list[str]:
        """The bot's territories next to an enemy's or, if there are none, next to an empty one."""
        bordering = self.table.front_line()
        return bordering or [code for code in self.table.held() if self.foreign(code)]

    def foreign(self, territory: str) -> list[str]:
        return [code for code in self.table.map.borders[territory] if not self.table.is_friendly(code)]

    def strength(self, territory: str) -> int:
        holding = self.table.board.get(territory)
        return holding.armies + holding.armour + holding.fighters if holding else 0
