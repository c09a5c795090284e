"""Fills the templates. A page carries its own style and script, so it needs no other file or host."""

import hashlib
from base64 import b64encode
from datetime import datetime
from functools import cache
from pathlib import Path

import msgspec
from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from pbmserv.drawing.palette import SEAT_COLOURS, colours_of
from pbmserv.prose import words

_HERE = Path(__file__).parent
_STYLES = ("page.css", "seat.css", "map.css", "fog.css", "composer.css")
# Joined into one module, so each may use what those before it declare.
_SCRIPTS = (
    "viewport.js",
    "turns.js",
    "seat.js",
    "draft.js",
    "editor.js",
    "sending.js",
    "composer.js",
    "start.js",
)


def _joined(names: tuple[str, ...]) -> str:
    return "\n".join((_HERE / "static" / name).read_text(encoding="utf-8") for name in names)


@cache
def _style() -> str:
    sides = (
        f".{player}{{--fill:{each.fill};--strong:{each.strong}}}" for player, each in SEAT_COLOURS.items()
    )
    return _joined(_STYLES) + "".join(sides)


@cache
def _script() -> str:
    return _joined(_SCRIPTS)


def _hash(source: str) -> str:
    return f"'sha256-{b64encode(hashlib.sha256(source.encode()).digest()).decode()}'"


@cache
def content_policy() -> str:
    """The policy that lets only our style and script run. Pages hold it too, as a replay must."""
    return (
        f"default-src 'none'; style-src {_hash(_style())}; script-src {_hash(_script())}; "
        "img-src 'self' data:; connect-src 'self'; base-uri 'none'; form-action 'self'"
    )


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(_HERE / "templates"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.globals |= {
        "style": Markup(_style()),
        "script": Markup(_script()),
        "policy": content_policy(),
        "colours_of": colours_of,
        "words": words,
        # Where there is none: in a replay, and on the page for an error.
        "visit": None,
    }
    environment.filters["kind"] = lambda block: type(block).__name__
    environment.filters["moment"] = lambda text: msgspec.convert(text, datetime)
    environment.filters["name_at"] = lambda colour, facts: facts.names[colour]
    return environment


def render(template: str, **context: object) -> str:
    return _environment().get_template(template).render(context)
