"""Names for places and pieces. No number stands next to a place, so no wrapped line is an order."""

from collections.abc import Sequence

from pbmserv.engine.fog import is_named
from pbmserv.engine.maps import load_map
from pbmserv.engine.narration.voice import Voice
from pbmserv.engine.view import HIDDEN, Holding, Names, PlayerId, View
from pbmserv.games.risk.rules.events import Counts
from pbmserv.games.risk.rules.orders import PLURALS
from pbmserv.prose.words import counted, listed


class Teller(Voice):
    """Names the players and the places of a view to one reader."""

    def __init__(self, reader: PlayerId | None, names: Names, view: View) -> None:
        super().__init__(reader, names, view)
        self.map = load_map(view.map)

    def place(self, code: str) -> str:
        if code == HIDDEN:
            return "the fog"
        return f"the {self.map.seas[code].name}" if code in self.map.seas else self.map.territories[code].name

    def with_code(self, code: str) -> str:
        return self.place(code) if code == HIDDEN else f"{self.place(code)} ({code})"


def navy_name(navy: str) -> str:
    return navy if is_named(navy) else "a navy"


def fleet_names(navies: Sequence[str]) -> str:
    """One player's navies by name or, where the fog hides those, by their number."""
    return listed(navies) if is_named(navies[0]) else pieces({"navy": len(navies)})


def pieces(counts: Counts) -> str:
    """Pieces in words: `3 armies and 1 armour`."""
    return listed(counted(counts[kind], kind, many) for kind, many in PLURALS.items() if counts.get(kind))


def force(counts: Counts) -> str:
    """A side's pieces in words, or a bare number if they are all armies."""
    if any(counts[kind] for kind in counts if kind != "army"):
        return pieces(counts)
    return str(counts.get("army") or "none")


def garrison(holding: Holding) -> str:
    return force({"army": holding.armies, "armour": holding.armour, "fighter": holding.fighters})
