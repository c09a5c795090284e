"""Where every label, arrow and fleet stands on the map, for the PNG and the SVG alike. Nothing is drawn."""

from collections.abc import Mapping
from typing import NamedTuple

from pbmserv.drawing.atlas import Atlas, Point
from pbmserv.drawing.geometry import Box
from pbmserv.drawing.layout.arrows import Route, Stop, lay_out_arrows, lay_out_count
from pbmserv.drawing.layout.captions import Caption, lay_out_captions, signposts
from pbmserv.drawing.layout.chips import Chip
from pbmserv.drawing.layout.labels import Label, lay_out_battle, lay_out_labels, lay_out_notes
from pbmserv.drawing.layout.seas import (
    Fleet,
    lay_out_fleets,
    lay_out_sea_battle,
    lay_out_unseen_sea,
    name_boxes,
)
from pbmserv.drawing.layout.space import Space
from pbmserv.engine.maps import load_map
from pbmserv.engine.view import View


class Layout(NamedTuple):
    """The marks on a map, from the lowest to the topmost. `notes` and `labels` are by territory."""

    captions: list[Caption]
    routes: list[Route]
    battles: list[Point]
    counts: list[Chip]
    fleets: list[Fleet]
    notes: dict[str, list[Chip]]
    labels: dict[str, Label]


def lay_out(view: View, atlas: Atlas) -> Layout:
    """The marks for this view's position. What matters most claims its room first."""
    captions = lay_out_captions(load_map(view.map), atlas)
    labels, sea_names = lay_out_labels(view.board, atlas, view.fog, view.progress.teams), name_boxes(atlas)
    routes = lay_out_arrows(view.arrows, arrow_stops(labels, atlas), atlas)

    space = Space(Box(0, 0, *atlas.size))
    space.take(Box.around(link.crossing, 12, 12) for link in atlas.links)
    space.take(caption.box.grown(4) for caption in captions)
    space.take(sign.plate for sign in signposts(atlas))
    space.take(box for label in labels.values() for box in label.boxes)
    space.take(box for boxes in sea_names.values() for box in boxes if view.shows_seas)
    space.take(route.head_box for route in routes)
    battles = [lay_out_battle(labels[code], space) for code in view.battles if code in labels]
    battles += [lay_out_sea_battle(sea_names[code][0], space) for code in view.battles if code in sea_names]
    notes = {code: list(lay_out_notes(code, label, view, space)) for code, label in labels.items()}
    fleets = list(lay_out_fleets(view.navies, atlas, space))
    fleets += [lay_out_unseen_sea(sea_names[code][0], space) for code in (view.fog.seas if view.fog else ())]
    counts = [lay_out_count(route, space) for route in routes if route.arrow.count]
    return Layout(captions, routes, battles, counts, fleets, notes, labels)


def arrow_stops(labels: Mapping[str, Label], atlas: Atlas) -> dict[str, list[Stop]]:
    """Where arrows may end, by territory or sea."""
    seas = {code: [Stop(box.centre, (box,)) for box in boxes] for code, boxes in name_boxes(atlas).items()}
    return seas | {code: [Stop(atlas.territories[code].anchor, each.boxes)] for code, each in labels.items()}
