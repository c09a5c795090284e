"""The club's own map, and each map's borders as its file has them."""

import tomllib
from functools import cache
from pathlib import Path

_SHIPPED = Path(__file__).parents[2] / "pbmserv" / "engine" / "maps"
_WIDTH = 6
_ROWS = ("Ash", "Birch", "Cedar", "Hazel")
_COLUMNS = ("ford", "wick", "dale", "mere", "holt", "combe")


def vale():
    """A grid of 24 territories, with a continent for each row."""
    lines = ["[continents]", *(f'{row[:2].upper()} = {{ name = "{row}", bonus = 3 }}' for row in _ROWS)]
    lines.append("[territories]")
    for y, row in enumerate(_ROWS):
        for x, column in enumerate(_COLUMNS):
            near = ((x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1))
            borders = [f"v{b * _WIDTH + a + 1}" for a, b in near if 0 <= a < _WIDTH and 0 <= b < len(_ROWS)]
            lines.append(
                f'v{y * _WIDTH + x + 1} = {{ name = "{row}{column}", continent = "{row[:2].upper()}", '
                f"at = [{x * 100}, {y * 100}], borders = {borders} }}"
            )
    return "\n".join(lines)


@cache
def territories(name):
    text = vale() if name.startswith("vale") else (_SHIPPED / f"{name}.toml").read_text()
    return tomllib.loads(text)["territories"]
