"""Words for players and their forces."""

from pbmserv.engine.view import Holding, Names, PlayerId, Unseen, View
from pbmserv.prose.words import counted


class Voice:
    """Names the players to one reader, who is `you`."""

    def __init__(self, reader: PlayerId | None, names: Names, view: View | None = None) -> None:
        self.reader = reader
        # The players whose deeds the fog may partly hide.
        self.half_seen = {row.player for row in view.standings if row.hidden} if view else set()
        self._names = names

    def who(self, player: PlayerId) -> str:
        return "you" if player == self.reader else self._names.get(player, player)

    def subject(self, player: PlayerId) -> str:
        """The name that begins a sentence. A userid keeps its own spelling."""
        return "You" if player == self.reader else self.who(player)

    def whose(self, player: PlayerId) -> str:
        return "your" if player == self.reader else f"{self.who(player)}'s"


def forces(holding: Holding) -> str:
    """What stands in a territory, in brief: `5 + 1 armour`."""
    units = [str(holding.armies)]
    if holding.armour:
        units.append(f"{holding.armour} armour")
    if holding.fighters:
        units.append(counted(holding.fighters, "fighter"))
    return " + ".join(units)


def last_seen(unseen: Unseen, names: Names) -> str:
    """What stood in a territory before the fog hid it: `last seen in turn 3 with bob's 5`."""
    last = unseen.last
    what = f"{names.get(last.owner, last.owner)}'s {forces(last)}" if last else "no armies"
    return f"last seen in turn {unseen.turn} with {what}"
