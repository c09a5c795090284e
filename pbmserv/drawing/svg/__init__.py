"""The board as SVG, for the web page, whose style sheet colours it."""

from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from pbmserv.drawing.atlas import Line
from pbmserv.drawing.atlases import MAPS_REMEMBERED, atlas_of
from pbmserv.drawing.layout import captions, lay_out
from pbmserv.drawing.layout.arrows import Route
from pbmserv.drawing.symbols import FIGURES
from pbmserv.engine.maps import load_map
from pbmserv.engine.narration.voice import forces, last_seen
from pbmserv.engine.view import Names, View

_TEMPLATES = Environment(
    loader=FileSystemLoader(Path(__file__).parent),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    auto_reload=False,
)


@lru_cache(MAPS_REMEMBERED)
def scenery(map_name: str, shows_seas: bool) -> Markup:
    """The shapes that every turn's drawing refers to."""
    return _render("scenery.svg", map_name, shows_seas=shows_seas, figures=FIGURES, captions=captions)


def draw(view: View, names: Names) -> Markup:
    layout = lay_out(view, atlas_of(view.map))
    helpers = {"forces": forces, "last_seen": last_seen, "shaft": _shaft, "signposts": captions.signposts}
    return _render("map.svg", view.map, view=view, names=names, layout=layout, **helpers)


def _render(template: str, map_name: str, **context: object) -> Markup:
    context |= {"atlas": atlas_of(map_name), "map": load_map(map_name), "path_of": _path_of}
    return Markup(_TEMPLATES.get_template(template).render(context))


def _path_of(lines: Iterable[Line], closed: bool = False, digits: int = 1) -> str:
    return "".join(
        "M" + " ".join(f"{round(x, digits):g},{round(y, digits):g}" for x, y in line) + "Z" * closed
        for line in lines
    )


def _shaft(route: Route) -> str:
    """A route's path, which stops short of the tip, since the head is a marker that reaches past it."""
    return _path_of([(*route.path[:-6:5], route.path[-3])])
