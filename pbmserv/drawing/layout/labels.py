"""What stands on a territory: its code, its owner's badge and forces, and what befell it last turn."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from pbmserv.drawing.atlas import Atlas, Point
from pbmserv.drawing.geometry import Box
from pbmserv.drawing.layout.chips import Chip, Icon, counted_icons, room_for
from pbmserv.drawing.layout.space import Space
from pbmserv.drawing.palette import colours_of
from pbmserv.engine.holdings import Board
from pbmserv.engine.view import NEUTRAL, Fog, Holding, Teams, Unseen, View

# A phone shows the map at a third of these sizes.
CODE_SIZE = 31
# By the number of digits, so that the largest army still fits the smallest territory.
ARMY_SIZES = (48, 46, 35, 28, 22, 20)
NOTE_SIZE = 30
UNSEEN_SIZE = 35
UNKNOWN = "?"
_CODE_HEIGHT = 26


class Label(NamedTuple):
    """A territory's code and, unless it is empty, the chip of its armies or of what is known of them."""

    code_box: Box
    garrison: Chip | None
    # The room that the two take.
    boxes: tuple[Box, ...]

    def spots(self, width: float) -> list[Point]:
        """Where a mark of this width may hang: right and left of the code, above it, and below the label."""
        code = self.code_box
        x, y = code.centre
        aside = (code.width + width) / 2 + 2
        return [(x + aside, y - 4), (x - aside, y - 4), (x, code.top - 16), (x, self.boxes[-1].bottom + 16)]


def lay_out_labels(board: Board, atlas: Atlas, fog: Fog | None = None, teams: Teams = ()) -> dict[str, Label]:
    frame = Box(0, 0, *atlas.size).grown(-3)
    team_of = {player: team for team, side in enumerate(teams) for player in side}
    chips = {code: _garrison(holding, team_of.get(holding.owner, 0)) for code, holding in board.items()}
    chips |= {code: _in_fog(each) for code, each in fog.territories.items()} if fog else {}
    return {
        code: _label(code, land.anchor, chips.get(code), frame) for code, land in atlas.territories.items()
    }


def _garrison(holding: Holding, team: int = 0) -> Chip:
    count = str(holding.armies)
    size = ARMY_SIZES[min(len(count), len(ARMY_SIZES)) - 1]
    return Chip("garrison", (Icon(colours_of(holding.owner).shape), count), size, holding.owner, team=team)


def _in_fog(unseen: Unseen) -> Chip:
    """What was last seen, or else a question mark."""
    if _is_remembered(unseen) and unseen.last:
        chip = _garrison(unseen.last)
        return chip._replace(kind="unseen", size=min(chip.size, UNSEEN_SIZE))
    badge = [Icon(colours_of(unseen.owner).shape)] if unseen.owner else []
    words = "0" if _is_remembered(unseen) else UNKNOWN
    return Chip("unseen", (*badge, words), UNSEEN_SIZE, unseen.owner or NEUTRAL)


def _is_remembered(unseen: Unseen) -> bool:
    """Whether it was once seen, and is not known to have changed hands since."""
    return unseen.turn is not None and unseen.owner in (None, unseen.last and unseen.last.owner)


@lru_cache(2048)
def _label(code: str, anchor: Point, garrison: Chip | None, frame: Box) -> Label:
    (x, y), width = anchor, room_for(code.upper(), CODE_SIZE) + 4
    if garrison is None:
        box = Box.around(anchor, width, _CODE_HEIGHT)
        return Label(box, None, (box,))
    box = Box.around((x, y - 23), width, _CODE_HEIGHT)
    chip = garrison.at(garrison.at((x, y + 13)).box.shifted_into(frame).centre)
    return Label(box, chip, (box, chip.box.grown(2)))


def lay_out_battle(label: Label, space: Space) -> Point:
    right, left, *_ = label.spots(18)
    return space.find(20, 20, [left, right])


def lay_out_notes(code: str, label: Label, view: View, space: Space) -> Iterator[Chip]:
    """The chips that hang on a label: its special units, the armies just placed, and when it was seen."""
    holding = view.board.get(code)
    if holding and (units := counted_icons(tank=holding.armour, plane=holding.fighters)):
        *_, above, below = label.spots(0)
        yield space.place(Chip("units", tuple(units), NOTE_SIZE), [below, above])
    if count := view.placed.get(code):
        chip = Chip("placed", (f"+{count}",), NOTE_SIZE)
        yield space.place(chip, label.spots(chip.box.width))
    if (unseen := view.unseen.get(code)) and _is_remembered(unseen):
        chip = Chip("unseen", (f"t{unseen.turn}",), NOTE_SIZE)
        *aside, above, below = label.spots(chip.box.width)
        yield space.place(chip, [below, *aside, above])
