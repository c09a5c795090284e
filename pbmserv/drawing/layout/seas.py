"""What stands on a sea: its name, a battle, and the navies at sea and in port."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from pbmserv.drawing.atlas import Atlas, Point
from pbmserv.drawing.geometry import Box
from pbmserv.drawing.layout.chips import Chip, Icon, counted_icons, room_for
from pbmserv.drawing.layout.labels import UNKNOWN
from pbmserv.drawing.layout.space import Space, rings
from pbmserv.drawing.palette import colours_of
from pbmserv.engine.fog import is_named
from pbmserv.engine.view import Navy, PlayerId

SEA_SIZE = 31
FLEET_SIZE = 30
MOST_NAMED = 3


class Fleet(NamedTuple):
    """One player's navies in one place. In port, a line ties the chip to its territory, at `mooring`."""

    chip: Chip
    mooring: Point | None = None
    # The port or sea that they are in.
    place: str = ""


def name_boxes(atlas: Atlas) -> dict[str, list[Box]]:
    """Where each sea's name stands, the main place first."""
    return {
        code: [Box.around(at, room_for(code.upper(), SEA_SIZE) + 6, SEA_SIZE) for at in zone.anchors]
        for code, zone in atlas.seas.items()
    }


def lay_out_sea_battle(name: Box, space: Space) -> Point:
    return space.find(28, 24, [(name.right + 16, name.centre[1])])


def lay_out_unseen_sea(name: Box, space: Space) -> Fleet:
    """A question mark where the fleets would be, so that the sea does not look empty."""
    x, y = name.centre
    return Fleet(space.place(Chip("unseen", (UNKNOWN,), FLEET_SIZE), [(x, y + 32), (x, y - 32)]))


def lay_out_fleets(navies: Sequence[Navy], atlas: Atlas, space: Space) -> Iterator[Fleet]:
    fleets: defaultdict[tuple[str, str | None, PlayerId], list[Navy]] = defaultdict(list)
    for navy in navies:
        fleets[navy.sea, navy.port, navy.owner].append(navy)
    for (sea, port, owner), fleet in fleets.items():
        chip = _chip(owner, fleet)
        if port:
            berths = rings(atlas.ports[port][sea], 48, 12)
            yield Fleet(space.place(chip, berths), atlas.territories[port].anchor, port)
        else:
            x, y = atlas.seas[sea].anchors[0]
            berths = [(x, y + 35 * row) for row in (1, -1, 2, -2, 3)]
            yield Fleet(space.place(chip, [*berths, *rings((x, y), 140, 14)]), place=sea)


def _chip(owner: PlayerId, navies: Sequence[Navy]) -> Chip:
    are_named = len(navies) <= MOST_NAMED and is_named(navies[0].name)
    names = " ".join(navy.name for navy in navies) if are_named else f"×{len(navies)}"
    armies, armour = sum(navy.armies for navy in navies), sum(navy.armour for navy in navies)
    cargo = counted_icons(soldier=armies, tank=armour)
    return Chip("fleet", (Icon(colours_of(owner).shape), Icon("ship"), names, *cargo), FLEET_SIZE, owner)
