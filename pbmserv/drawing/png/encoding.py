"""PNG within a budget of bytes."""

import math
from collections.abc import Callable, Iterable
from io import BytesIO

from PIL import Image, ImageColor

Blend = tuple[str, str, int]
# Few zooms, so that letters drawn for one picture serve the next.
ZOOM_STEPS = 40
# zlib's usual 6 takes twice as long to save an eighth. A mail that needs those bytes is packed anew.
_QUICK_LEVEL = 4


def palette_of(blends: Iterable[Blend]) -> Image.Image:
    """A palette with each two colours that meet in a picture, and so many shades between them."""
    colours: dict[bytes, None] = {}
    for first, second, shades in blends:
        channels = list(zip(ImageColor.getrgb(first), ImageColor.getrgb(second), strict=True))
        for step in range(shades + 2):
            colours[bytes(a + (b - a) * step // (shades + 1) for a, b in channels)] = None
    palette = Image.new("P", (1, 1))
    palette.putpalette(b"".join(colours))
    return palette


def encode(paint: Callable[[float], Image.Image], zoom: float, palette: Image.Image, budget: int) -> bytes:
    """Paint at this zoom or, if the picture is too crowded for its budget, as near to it as will fit."""
    while True:
        output = BytesIO()
        picture = paint(zoom).quantize(palette=palette, dither=Image.Dither.NONE)
        picture.save(output, "PNG", compress_level=_QUICK_LEVEL)
        if output.tell() <= budget:
            return output.getvalue()
        # Bytes are spent on edges, so they fall with the width and not with the area.
        zoom = stepped_zoom(zoom * budget / output.tell())


def stepped_zoom(zoom: float) -> float:
    return math.floor(zoom * ZOOM_STEPS) / ZOOM_STEPS
